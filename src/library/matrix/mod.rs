//! Matrices, arrays and linear algebra.

mod binding;
mod building;
pub mod dimensions;
mod margins;
mod outer;
mod patterns;
pub mod qr;
pub mod slices;
pub mod solve;
mod spectral;
mod totals;
pub mod transposing;

pub const TABLES: super::Tables = &[
    binding::BUILTINS,
    building::BUILTINS,
    dimensions::BUILTINS,
    margins::BUILTINS,
    outer::BUILTINS,
    patterns::BUILTINS,
    qr::BUILTINS,
    solve::BUILTINS,
    spectral::BUILTINS,
    totals::BUILTINS,
    transposing::BUILTINS,
];
