//! Distributions, generators and tests, on plain numbers.

pub mod covariance;
pub mod quantile;
pub mod ranks;
