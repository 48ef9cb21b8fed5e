//! Lasso, ridge and elastic-net regression along a path of penalties, by coordinate descent
//! (Friedman, Hastie and Tibshirani, 2010) with the strong rule (Tibshirani and others, 2012).
//!
//! Descent stops well short of the optimum, so where it stops shows in printed results. The order
//! of the sweeps, and the rules that end them and the path, are fitted to R's output.

mod descent;
mod least_squares;
mod likelihood;
mod path;
mod scaling;
pub mod validation;

pub use path::{Path, Shortfall, Step};

use crate::linalg::least_squares::FitError;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Gaussian,
    Binomial,
    Poisson,
    Multinomial,
}

/// The rows of a problem, by column.
#[derive(Clone)]
pub struct Data<'a> {
    pub x: Vec<&'a [f64]>,
    /// A column for each linear predictor. For classes, it holds shares of the row's weight.
    pub y: Vec<&'a [f64]>,
    pub weights: &'a [f64],
    /// A column for each linear predictor, or none.
    pub offset: Vec<&'a [f64]>,
}

/// The values of λ.
#[derive(Clone)]
pub enum Penalties {
    /// In falling order.
    Given(Vec<f64>),
    /// Evenly spaced in the logarithm, from the least that keeps every variable out down to a
    /// share of that.
    Spaced { count: usize, least_share: Option<f64> },
}

/// What is asked of one variable.
#[derive(Clone, Copy)]
pub struct Variable {
    pub is_excluded: bool,
    /// Multiplies λ.
    pub factor: f64,
    pub lower: f64,
    pub upper: f64,
}

#[derive(Clone)]
pub struct Settings {
    pub family: Family,
    /// The lasso's share of the penalty. The rest is the ridge's.
    pub alpha: f64,
    pub penalties: Penalties,
    pub variables: Vec<Variable>,
    pub standardise: bool,
    pub intercept: bool,
    /// Least squares works from the cross-products of the variables, and not from the rows.
    pub by_products: bool,
    /// Descent ends when no step gains this share of the null deviance.
    pub threshold: f64,
    pub most_passes: usize,
    /// The path ends once it has more variables than this.
    pub most_variables: usize,
    /// The path is cut short before more variables than this have ever been in it.
    pub most_entered: usize,
    /// The path ends when a step explains less than this...
    pub least_gain: f64,
    /// ...or when more than this share of the deviance is explained...
    pub most_explained: f64,
    /// ...but not before it has this many steps.
    pub least_steps: usize,
}

#[derive(Debug)]
pub enum Failure {
    ConstantResponse,
    NothingVaries,
    Stopped(FitError),
}

impl<E: Into<FitError>> From<E> for Failure {
    fn from(cause: E) -> Self {
        Self::Stopped(cause.into())
    }
}

pub fn fit(data: &Data, settings: &Settings) -> Result<Path, Failure> {
    match settings.family {
        Family::Gaussian => least_squares::fit(data, settings),
        _ => likelihood::fit(data, settings),
    }
}

impl Family {
    /// Turns one row's linear predictors into means.
    #[inline]
    pub fn to_means(self, row: &mut [f64]) {
        match self {
            Self::Gaussian => {}
            Self::Binomial => row[0] = 1.0 / (1.0 + (-row[0]).exp()),
            Self::Poisson => row[0] = row[0].exp(),
            Self::Multinomial => super::multinomial::to_probabilities(row),
        }
    }

    /// One row's deviance, at unit weight.
    #[inline]
    fn deviance(self, y: &[f64], means: &[f64]) -> f64 {
        let divergence = |y: f64, mean: f64| if y > 0.0 { 2.0 * y * (y / mean).ln() } else { 0.0 };
        match self {
            Self::Gaussian => (y[0] - means[0]).powi(2),
            Self::Binomial => divergence(y[0], means[0]) + divergence(1.0 - y[0], 1.0 - means[0]),
            Self::Poisson => divergence(y[0], means[0]) - 2.0 * (y[0] - means[0]),
            Self::Multinomial => y.iter().zip(means).map(|(&y, &mean)| divergence(y, mean)).sum(),
        }
    }
}
