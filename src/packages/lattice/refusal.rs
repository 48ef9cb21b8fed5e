//! What showing a lattice plot does.

use crate::error;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("plot.trellis(x, ...)", refuse).inert(&["x"]),
    Builtin::new("print.trellis(x, ...)", refuse).inert(&["x"]),
];

fn refuse(_: &mut Call) -> Result<Value> {
    Err(error!("betahat does not draw the plots of lattice, nor those that rest on them")
        .hint("for a panel for each group, use coplot(y ~ x | g), or ggplot2's facet_wrap(~ g)"))
}
