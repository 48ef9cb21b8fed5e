//! Distributions, generators and tests, on plain numbers.

pub mod covariance;
pub mod density;
pub mod distance;
pub mod interpolation;
pub mod lowess;
pub mod quantile;
pub mod ranks;
pub mod running;
