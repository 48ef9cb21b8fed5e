//! What betahat adds to R, for learning.

pub mod help;

pub const TABLES: super::Tables = &[help::BUILTINS, help::variables::BUILTINS];
mod check;
mod combination;
mod compare;
mod estimable;
mod explain;
mod geometry;
mod meanings;
mod page;
mod projection;
mod solutions;
mod trends;

pub const TABLES: super::Tables = &[
    check::BUILTINS,
    compare::BUILTINS,
    estimable::BUILTINS,
    explain::BUILTINS,
    page::BUILTINS,
    projection::BUILTINS,
    solutions::BUILTINS,
];
