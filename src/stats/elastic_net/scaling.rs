//! Putting the variables on one scale, and taking the coefficients back from it.

use super::{Data, Failure, Settings, Variable};
use crate::linalg::{dot, vectorised};
use crate::system::memory::{OutOfMemory, allocate};

/// A weighted mean, and the mean square about it.
#[derive(Clone, Copy)]
pub struct Spread {
    pub mean: f64,
    pub variance: f64,
}

impl Spread {
    /// `shares` are weights that sum to 1. A constant has no variance at all.
    pub fn of(x: &[f64], shares: &[f64]) -> Self {
        let first = shares.iter().position(|&share| share > 0.0).map_or(0.0, |row| x[row]);
        let mut deviations: Vec<f64> = x.iter().map(|x| x - first).collect();
        let mean = first + product(&deviations, shares);
        deviations.iter_mut().zip(x).for_each(|(square, x)| *square = (x - mean) * (x - mean));
        Self { mean, variance: product(&deviations, shares) }
    }
}

pub fn product(x: &[f64], y: &[f64]) -> f64 {
    vectorised(
        #[inline(always)]
        || dot(x, y),
    )
}

impl Data<'_> {
    pub(super) fn total_weight(&self) -> f64 {
        self.weights.iter().sum()
    }

    pub(super) fn shares(&self) -> Vec<f64> {
        let total = self.total_weight();
        self.weights.iter().map(|weight| weight / total).collect()
    }
}

pub struct Scaling {
    pub centres: Vec<f64>,
    pub units: Vec<f64>,
    /// What is asked of each on the new scale. One that does not vary is excluded.
    pub variables: Vec<Variable>,
    pub response_unit: f64,
}

impl Scaling {
    pub fn new(x: &[Spread], response_unit: f64, settings: &Settings) -> Result<Self, Failure> {
        let centre = |x: &Spread| if settings.intercept { x.mean } else { 0.0 };
        let unit = |x: &Spread| {
            if settings.standardise && x.variance > 0.0 { x.variance.sqrt() } else { 1.0 }
        };
        let factors: f64 = settings.variables.iter().map(|variable| variable.factor).sum();
        let rescaled = |(given, x): (&Variable, &Spread)| Variable {
            is_excluded: given.is_excluded || x.variance <= 0.0,
            factor: given.factor * settings.variables.len() as f64 / factors,
            lower: given.lower * unit(x) / response_unit,
            upper: given.upper * unit(x) / response_unit,
        };
        let variables: Vec<Variable> = settings.variables.iter().zip(x).map(rescaled).collect();
        if variables.iter().all(|variable| variable.is_excluded) {
            return Err(Failure::NothingVaries);
        }
        let centres = x.iter().map(centre).collect();
        Ok(Self { centres, units: x.iter().map(unit).collect(), variables, response_unit })
    }

    /// The variables on the new scale, one after another.
    pub fn columns(&self, data: &Data) -> Result<Vec<f64>, OutOfMemory> {
        let mut columns = allocate(data.weights.len() * data.x.len())?;
        for (j, x) in data.x.iter().enumerate() {
            let (centre, unit) = (self.centres[j], self.units[j]);
            columns.extend(x.iter().map(|x| (x - centre) / unit));
        }
        Ok(columns)
    }

    /// The intercept and then the slopes, on the scale of the data.
    pub fn restored(&self, intercept: f64, slopes: &[f64]) -> Vec<f64> {
        let restore = |(slope, unit): (&f64, &f64)| slope * self.response_unit / unit;
        let slopes: Vec<f64> = slopes.iter().zip(&self.units).map(restore).collect();
        [&[intercept - product(&slopes, &self.centres)], &slopes[..]].concat()
    }
}
