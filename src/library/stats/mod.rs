//! Distributions, random numbers, descriptive statistics and tests.

mod covariance;
mod covariance_matrices;
mod density;
mod distances;
mod distributions;
mod interpolation;
mod noise;
mod quantiles;
pub mod random;
mod recycling;
pub mod sample;
mod sampling;
mod smoothers;
mod special;
pub mod step_functions;

pub const TABLES: super::Tables = &[
    covariance_matrices::BUILTINS,
    distances::BUILTINS,
    step_functions::BUILTINS,
    interpolation::BUILTINS,
    smoothers::BUILTINS,
    density::BUILTINS,
    covariance::BUILTINS,
    distributions::BUILTINS,
    distributions::TUKEY,
    noise::BUILTINS,
    random::BUILTINS,
    sampling::BUILTINS,
    special::BUILTINS,
    quantiles::BUILTINS,
];
