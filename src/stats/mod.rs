//! Distributions, generators and tests, on plain numbers.

pub mod bandwidth;
pub mod covariance;
pub mod density;
pub mod distance;
pub mod distributions;
pub mod gauss_newton;
pub mod glm;
pub mod growth_curves;
pub mod hypothesis;
pub mod interpolation;
pub mod loess;
pub mod lowess;
pub mod moments;
pub mod multivariate;
pub mod optimise;
pub mod quadrature;
pub mod quantile;
pub mod random;
pub mod ranks;
mod recent;
pub mod resistant;
pub mod running;
pub mod serial;
pub mod smoothing_spline;
pub mod special;
pub mod spline_basis;
pub mod super_smoother;
