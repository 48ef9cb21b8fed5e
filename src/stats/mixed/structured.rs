//! A linear model, mixed or not, whose errors are correlated within groups or of unequal variance
//! (Pinheiro and Bates, 2000, chapter 5). It is whitened, and then fitted as any other.

use super::correlation::{Correlation, Pattern, Whitener};
use super::satterthwaite::positive_inverse;
use super::search::{FULL_PRECISION, hessian, minimise};
use super::{Design, Estimates, Linear, Method, Stopped};
use crate::linalg::penalised::ByTerm;
use crate::stats::optimise::{Point, moved};
use crate::stats::quantile::extremes;
use crate::system::memory::OutOfMemory;
use nalgebra::DMatrix;

/// How an error's standard deviation depends on a covariate v.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Law {
    /// exp(a), whatever v is.
    Constant,
    /// The square root of v.
    Fixed,
    /// |v| to the power a.
    Power,
    /// exp(av).
    Exponential,
    /// exp(a) + |v| to the power b.
    ConstantPlusPower,
}

impl Law {
    pub fn parameters(self) -> usize {
        match self {
            Self::Fixed => 0,
            Self::ConstantPlusPower => 2,
            _ => 1,
        }
    }
}

/// A variance function. Each stratum has its own coefficients.
#[derive(Clone)]
pub struct Spread {
    pub law: Law,
    pub strata: Vec<usize>,
    pub covariate: Vec<f64>,
    /// The covariate is the fitted values, and so changes as the fit does.
    pub follows_fit: bool,
    /// One stratum's after another's.
    pub coefficients: Vec<f64>,
    /// Which of those are estimated.
    pub is_free: Vec<bool>,
}

pub struct Serial {
    pub correlation: Correlation,
    pub patterns: Vec<Pattern>,
    pub free: Vec<f64>,
    pub is_fixed: bool,
}

#[derive(Default)]
pub struct Structure {
    pub serial: Option<Serial>,
    /// Their standard deviations multiply.
    pub spreads: Vec<Spread>,
}

pub struct Whitening<'a> {
    pub deviations: Option<Vec<f64>>,
    whiteners: Vec<(Whitener, &'a Pattern)>,
}

impl Spread {
    pub fn deviations(&self) -> impl Iterator<Item = f64> {
        let count = self.law.parameters();
        self.strata.iter().zip(&self.covariate).map(move |(stratum, v)| {
            let own = &self.coefficients[stratum * count..];
            match self.law {
                Law::Constant => own[0].exp(),
                Law::Fixed => v.abs().sqrt(),
                Law::Power => v.abs().powf(own[0]),
                Law::Exponential => (own[0] * v).exp(),
                Law::ConstantPlusPower => own[0].exp() + v.abs().powf(own[1]),
            }
        })
    }

    pub fn estimated(&self) -> impl Iterator<Item = f64> {
        self.coefficients
            .iter()
            .zip(&self.is_free)
            .filter(|(_, is_free)| **is_free)
            .map(|(x, _)| *x)
    }

    /// The size that a coefficient may be expected to have.
    fn unit(&self) -> f64 {
        let (least, most) = extremes(&self.covariate);
        if self.law == Law::Exponential && most > least { 1.0 / (most - least) } else { 1.0 }
    }
}

impl Whitening<'_> {
    pub fn apply(&self, matrix: &mut DMatrix<f64>) {
        let rows = matrix.nrows().max(1);
        for column in matrix.as_mut_slice().chunks_mut(rows) {
            if let Some(deviations) = &self.deviations {
                column.iter_mut().zip(deviations).for_each(|(x, deviation)| *x /= deviation);
            }
            for (whitener, pattern) in &self.whiteners {
                whitener.apply(&pattern.groups, column);
            }
        }
    }

    pub(super) fn log_determinant(&self) -> f64 {
        let of_pattern = |(whitener, pattern): &(Whitener, &Pattern)| {
            whitener.log_determinant() * pattern.groups.len() as f64
        };
        self.whiteners.iter().map(of_pattern).sum::<f64>()
            + self.deviations.iter().flatten().map(|x| 2.0 * x.ln()).sum::<f64>()
    }
}

impl Structure {
    fn parameters(&self) -> Vec<f64> {
        let serial = self
            .serial
            .iter()
            .filter(|serial| !serial.is_fixed)
            .flat_map(|serial| serial.free.clone());
        serial
            .chain(
                self.spreads
                    .iter()
                    .flat_map(|spread| spread.estimated().map(|x| x / spread.unit())),
            )
            .collect()
    }

    fn set(&mut self, parameters: &[f64]) {
        let mut given = parameters.iter();
        for serial in self.serial.iter_mut().filter(|serial| !serial.is_fixed) {
            serial.free.iter_mut().zip(&mut given).for_each(|(own, new)| *own = *new);
        }
        for spread in &mut self.spreads {
            let unit = spread.unit();
            let own = spread
                .coefficients
                .iter_mut()
                .zip(&spread.is_free)
                .filter(|(_, is_free)| **is_free);
            own.zip(&mut given).for_each(|((own, _), new)| *own = new * unit);
        }
    }

    /// Each error's standard deviation, over σ, unless they are all 1.
    pub fn deviations(&self) -> Option<Vec<f64>> {
        let each = self.spreads.iter().map(|spread| spread.deviations().collect::<Vec<f64>>());
        each.reduce(|product, own| product.iter().zip(own).map(|(a, b)| a * b).collect())
    }

    /// `None` if the errors' variance is not positive definite.
    pub fn whitening(&self) -> Result<Option<Whitening<'_>>, OutOfMemory> {
        let mut whiteners = Vec::new();
        if let Some(Serial { correlation, patterns, free, .. }) = &self.serial {
            let natural = correlation.natural(free);
            for pattern in patterns {
                let Some(whitener) = Whitener::new(*correlation, &natural, &pattern.positions)?
                else {
                    return Ok(None);
                };
                whiteners.push((whitener, pattern));
            }
        }
        Ok(Some(Whitening { deviations: self.deviations(), whiteners }))
    }
}

/// Some functions of the factors, the structure and σ.
pub type Functions<'a> = dyn Fn(&[DMatrix<f64>], &Structure, f64) -> Point + 'a;

pub struct Structured<'a> {
    model: Linear<'a>,
    pub structure: Structure,
    method: Method,
    /// The parameters of the effects, and then those of the errors.
    at: Point,
    /// Where they began.
    origin: Point,
    effects: usize,
    /// The errors' parameters for which the model is whitened now.
    whitened_for: Option<Vec<f64>>,
}

impl<'a> Structured<'a> {
    pub fn new(model: Linear<'a>, structure: Structure, method: Method) -> Self {
        let start = model.start();
        let at: Point = [start.as_slice(), &structure.parameters()].concat().into();
        let origin = at.clone();
        Self { effects: start.len(), model, structure, method, at, origin, whitened_for: None }
    }

    /// Whitens the model for these parameters, and gives their factors, if they are possible.
    fn move_to(&mut self, x: &[f64]) -> Result<Option<ByTerm>, OutOfMemory> {
        let own = &x[self.effects..self.at.len()];
        if self.whitened_for.as_deref() != Some(own) {
            self.whitened_for = None;
            self.structure.set(own);
            let Some(whitening) = self.structure.whitening()? else { return Ok(None) };
            self.model.whiten(&whitening)?;
            self.whitened_for = Some(own.to_vec());
        }
        Ok(Some(self.model.factors(x)))
    }

    fn deviance(&mut self, x: &Point) -> Result<f64, Stopped> {
        let deviance =
            self.move_to(x.as_slice())?.map(|factors| self.model.deviance(&factors, self.method));
        Ok(deviance.filter(|deviance| deviance.is_finite()).unwrap_or(f64::INFINITY))
    }

    /// Starts from whichever is best of these values of the first parameter of the correlation.
    pub fn start_from_best(&mut self, candidates: &[f64]) -> Result<(), Stopped> {
        let mut best = (self.deviance(&self.at.clone())?, self.at.clone());
        for &candidate in candidates {
            let x = moved(&self.at, self.effects, candidate);
            let deviance = self.deviance(&x)?;
            if deviance < best.0 {
                best = (deviance, x);
            }
        }
        self.at = best.1;
        Ok(())
    }

    fn search(&mut self) -> Result<Option<Estimates>, Stopped> {
        let (start, count) = (self.at.clone(), self.effects);
        let minimum = minimise(&mut |x| self.deviance(x), start, FULL_PRECISION)?;
        let x = Design::settle(&mut |x| self.deviance(x), minimum.x, minimum.value, count)?;
        let factors = self.move_to(x.as_slice())?.filter(|_| minimum.value.is_finite());
        self.at = x;
        Ok(factors
            .and_then(|factors| self.model.estimates(&factors, self.method, minimum.converged)))
    }

    /// `None` if the likelihood cannot be found.
    pub fn fit(&mut self) -> Result<Option<Estimates>, Stopped> {
        let first = self.search_until_settled()?;
        let is_singular = self.at.as_slice()[..self.effects].contains(&0.0);
        if !is_singular || self.structure.serial.is_none() {
            return Ok(first);
        }
        // A long correlation can stand in for the effects, at a peak that is not the highest. So
        // the effects get a turn to explain what they can before it moves.
        let first_end = std::mem::replace(&mut self.at, self.origin.clone());
        self.search_effects_alone()?;
        let second = self.search_until_settled()?;
        let criterion = |fit: &Option<Estimates>| fit.as_ref().map_or(f64::MAX, |it| it.criterion);
        if criterion(&second) < criterion(&first) - 1e-6 {
            return Ok(second);
        }
        self.at = first_end;
        self.search_until_settled()
    }

    fn search_effects_alone(&mut self) -> Result<(), Stopped> {
        let (start, errors) = self.at.as_slice().split_at(self.effects);
        let (start, errors) = (Point::from_column_slice(start), errors.to_vec());
        let with_errors = |effects: &Point| Point::from([effects.as_slice(), &errors].concat());
        let minimum = minimise(&mut |x| self.deviance(&with_errors(x)), start, FULL_PRECISION)?;
        self.at = with_errors(&minimum.x);
        Ok(())
    }

    /// Variances that depend on the fitted values are held at those of the last fit, until the
    /// two agree.
    fn search_until_settled(&mut self) -> Result<Option<Estimates>, Stopped> {
        if !self.structure.spreads.iter().any(|spread| spread.follows_fit) {
            return self.search();
        }
        let Some(mut last) = self.model.fit(self.method, None)? else { return Ok(None) };
        for _ in 0..200 {
            for spread in self.structure.spreads.iter_mut().filter(|spread| spread.follows_fit) {
                spread.covariate.clone_from(&last.predictor);
            }
            self.whitened_for = None;
            let Some(next) = self.search()? else { return Ok(None) };
            let gap =
                |(a, b): (&f64, &f64)| (a - b).abs() / (a.abs() + b.abs() + f64::MIN_POSITIVE);
            if next.predictor.iter().zip(&last.predictor).all(|pair| gap(pair) < 1e-8) {
                return Ok(Some(next));
            }
            last = next;
        }
        Ok(Some(Estimates { converged: false, ..last }))
    }

    /// The approximate variance of `functions`, from the curvature of the likelihood. `None` unless
    /// that is positive definite.
    pub fn variance_of(
        &mut self,
        sigma: f64,
        functions: &Functions,
    ) -> Result<Option<DMatrix<f64>>, Stopped> {
        // The last coordinate is the logarithm of the size of an error, whatever its variance
        // function, which keeps it from being confounded with the others.
        let (at, last, size) = (self.at.push(0.0), self.at.len(), sigma * self.model.unit);
        let sigma_at = |model: &Linear, x: &Point| size * x[last].exp() / model.unit;
        let deviance = &mut |x: &Point| {
            let solution =
                self.move_to(x.as_slice())?.and_then(|factors| self.model.solve(&factors));
            Ok(solution.map_or(f64::NAN, |it| {
                it.deviance_at(sigma_at(&self.model, x).powi(2), self.method)
            }))
        };
        let curvature = hessian(deviance, &at)?;
        let mut values_at = |x: &Point| {
            let factors = self.move_to(x.as_slice())?;
            Ok::<_, Stopped>(
                factors
                    .map(|factors| functions(&factors, &self.structure, sigma_at(&self.model, x))),
            )
        };
        let mut slopes = Vec::new();
        for i in 0..=last {
            const STEP: f64 = 1e-6;
            let ends = values_at(&moved(&at, i, at[i] + STEP))?.zip(values_at(&moved(
                &at,
                i,
                at[i] - STEP,
            ))?);
            slopes.extend(ends.map(|(above, below)| (above - below) / (2.0 * STEP)));
        }
        let is_inside = values_at(&at)?.is_some_and(|values| values.iter().all(|x| x.is_finite()));
        if !is_inside || slopes.len() <= last || curvature.clone().cholesky().is_none() {
            return Ok(None);
        }
        let slopes = DMatrix::from_columns(&slopes);
        Ok(Some(&slopes * positive_inverse(curvature) * slopes.transpose() * 2.0))
    }
}
