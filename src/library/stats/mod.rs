//! Distributions, random numbers, descriptive statistics and tests.

mod autocorrelation;
mod bandwidths;
mod component_reports;
mod components;
mod covariance;
mod covariance_matrices;
mod density;
mod distances;
mod distributions;
mod fitted_distributions;
mod hypothesis;
mod interpolation;
mod joint_density;
mod loess;
mod loess_reports;
mod nlm;
mod noise;
mod objective;
mod optim;
mod ordination;
mod quantiles;
pub mod random;
mod recycling;
mod resistant;
pub mod sample;
mod sampling;
mod smoothers;
mod smoothing_spline;
mod special;
pub mod step_functions;
mod univariate;

pub const TABLES: super::Tables = &[
    autocorrelation::BUILTINS,
    fitted_distributions::BUILTINS,
    ordination::BUILTINS,
    resistant::BUILTINS,
    bandwidths::BUILTINS,
    component_reports::BUILTINS,
    components::BUILTINS,
    covariance::BUILTINS,
    covariance_matrices::BUILTINS,
    density::BUILTINS,
    distances::BUILTINS,
    distributions::BUILTINS,
    distributions::TUKEY,
    hypothesis::association::BUILTINS,
    hypothesis::distribution::BUILTINS,
    hypothesis::groups::BUILTINS,
    hypothesis::means::BUILTINS,
    hypothesis::pairwise::BUILTINS,
    hypothesis::power::BUILTINS,
    hypothesis::proportions::BUILTINS,
    hypothesis::result::BUILTINS,
    hypothesis::strata::BUILTINS,
    hypothesis::tables::BUILTINS,
    hypothesis::wilcoxon::BUILTINS,
    interpolation::BUILTINS,
    joint_density::BUILTINS,
    loess::BUILTINS,
    loess_reports::BUILTINS,
    noise::BUILTINS,
    optim::BUILTINS,
    nlm::BUILTINS,
    univariate::BUILTINS,
    quantiles::BUILTINS,
    random::BUILTINS,
    sampling::BUILTINS,
    smoothers::BUILTINS,
    smoothing_spline::BUILTINS,
    special::BUILTINS,
    step_functions::BUILTINS,
];
