//! `summary` of vectors, factors and lists.

use crate::eval::Builtin;

pub const BUILTINS: &[Builtin] = &[Builtin::generic("summary(object, ...)")
    .help("The main facts about a variable, a data frame or a fit.")
    .example("summary(c(2, 3, 5, 7))")];
