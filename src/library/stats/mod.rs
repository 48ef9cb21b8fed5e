//! Distributions, random numbers, descriptive statistics and tests.

mod covariance;
mod covariance_matrices;
mod density;
mod distances;
mod interpolation;
mod quantiles;
pub mod sample;
mod smoothers;
pub mod step_functions;

pub const TABLES: super::Tables = &[
    covariance_matrices::BUILTINS,
    distances::BUILTINS,
    step_functions::BUILTINS,
    interpolation::BUILTINS,
    smoothers::BUILTINS,
    density::BUILTINS,
    covariance::BUILTINS,
    quantiles::BUILTINS,
];
