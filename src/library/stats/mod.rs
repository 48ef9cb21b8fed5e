//! Distributions, random numbers, descriptive statistics and tests.

mod covariance;
mod quantiles;
pub mod sample;

pub const TABLES: super::Tables = &[covariance::BUILTINS, quantiles::BUILTINS];
