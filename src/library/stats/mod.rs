//! Distributions, random numbers, descriptive statistics and tests.

mod bandwidths;
mod component_reports;
mod components;
mod covariance;
mod covariance_matrices;
mod density;
mod distances;
mod distributions;
mod hypothesis;
mod interpolation;
mod noise;
mod loess;
mod loess_reports;
mod quantiles;
pub mod random;
mod recycling;
pub mod sample;
mod sampling;
mod smoothers;
mod smoothing_spline;
mod special;
pub mod step_functions;

pub const TABLES: super::Tables = &[
    smoothing_spline::BUILTINS,
    bandwidths::BUILTINS,
    loess_reports::BUILTINS,
    loess::BUILTINS,
    component_reports::BUILTINS,
    components::BUILTINS,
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
    hypothesis::association::BUILTINS,
    hypothesis::distribution::BUILTINS,
    hypothesis::groups::BUILTINS,
    hypothesis::means::BUILTINS,
    hypothesis::pairwise::BUILTINS,
    hypothesis::power::BUILTINS,
    hypothesis::proportions::BUILTINS,
    hypothesis::result::BUILTINS,
    hypothesis::tables::BUILTINS,
    hypothesis::wilcoxon::BUILTINS,
];
