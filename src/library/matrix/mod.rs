//! Matrices, arrays and linear algebra.

mod binding;
mod building;
pub mod dimensions;
mod margins;
mod slices;
pub mod transposing;

pub const TABLES: super::Tables = &[
    binding::BUILTINS,
    building::BUILTINS,
    dimensions::BUILTINS,
    margins::BUILTINS,
    transposing::BUILTINS,
];
