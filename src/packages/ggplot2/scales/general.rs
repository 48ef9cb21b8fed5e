//! Scales for any aesthetic, from which other packages make theirs.

use super::declarations::{Kind, declare};
use crate::eval::Builtin;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("discrete_scale(aesthetics, scale_name, palette, ...)", |call| {
        declare(call, "", Kind::Discrete, "")
    })
    .help("A scale for groups, from a function that takes their number.")
    .example("ggplot() + discrete_scale(\"colour\", palette = rainbow)"),
    Builtin::new("continuous_scale(aesthetics, scale_name, palette, ...)", |call| {
        declare(call, "", Kind::Continuous, "")
    })
    .help("A scale of colours for numbers, from a function that takes shares from 0 to 1.")
    .example("ggplot() + continuous_scale(\"fill\", palette = grey)"),
    Builtin::new("scale_discrete_manual(aesthetics, ..., values)", |call| {
        declare(call, "", Kind::Discrete, "manual")
    })
    .help("Values of your own for groups, for several aesthetics at once.")
    .example("ggplot() + scale_discrete_manual(c(\"colour\", \"fill\"), values = 1:2)"),
];
