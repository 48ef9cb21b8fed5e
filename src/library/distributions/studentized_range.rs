//! The distribution of the studentized range.

use super::families::tail;
use crate::eval::{Builtin, Call};
use crate::library::vectors::recycling::{self, Vectors, numbers};
use crate::stats::distributions::*;
use crate::system::interrupt;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("ptukey(q, nmeans, df, nranges = 1, lower.tail = TRUE, log.p = FALSE)", |call| {
        studentized_range(call, "q", StudentizedRange::probability)
    })
    .help("The probability of q or less for the studentized range of nmeans means.")
    .example("ptukey(3.5, nmeans = 3, df = 12)"),
    Builtin::new("qtukey(p, nmeans, df, nranges = 1, lower.tail = TRUE, log.p = FALSE)", |call| {
        studentized_range(call, "p", StudentizedRange::quantile)
    })
    .help("The quantiles of the studentized range of nmeans means.")
    .example("qtukey(0.95, nmeans = 3, df = 12)"),
];

fn studentized_range(
    call: &mut Call,
    first: &str,
    f: fn(&StudentizedRange, f64, Tail) -> f64,
) -> Result<Value> {
    let names = [first, "nmeans", "df", "nranges"];
    let arguments: Vectors = names.iter().map(|name| numbers(call, name)).collect::<Result<_>>()?;
    let tail = tail(call)?;
    recycling::apply(call, &arguments, &|row, stretch| {
        let range = StudentizedRange { means: row[0], df: row[1], ranges: row[2] };
        let until_interrupted = stretch.iter_mut().take_while(|_| interrupt::poll().is_ok());
        until_interrupted.for_each(|x| *x = f(&range, *x, tail));
    })
}
