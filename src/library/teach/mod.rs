//! What betahat adds to R, for learning.

mod check;
mod combination;
mod compare;
mod estimable;
mod explain;
mod geometry;
pub mod help;
mod kable;
pub mod knitr;
mod meanings;
mod page;
mod projection;
mod solutions;
mod trends;

pub const TABLES: super::Tables = &[
    check::BUILTINS,
    compare::BUILTINS,
    estimable::BUILTINS,
    kable::BUILTINS,
    knitr::BUILTINS,
    explain::BUILTINS,
    help::BUILTINS,
    help::variables::BUILTINS,
    page::BUILTINS,
    projection::BUILTINS,
    solutions::BUILTINS,
];
