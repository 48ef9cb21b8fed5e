//! Matrices, arrays and linear algebra.

mod binding;
mod building;
pub mod dimensions;
mod margins;
mod outer;
mod patterns;
pub mod slices;
mod totals;
pub mod transposing;

pub const TABLES: super::Tables = &[
    binding::BUILTINS,
    building::BUILTINS,
    dimensions::BUILTINS,
    margins::BUILTINS,
    outer::BUILTINS,
    patterns::BUILTINS,
    totals::BUILTINS,
    transposing::BUILTINS,
];
