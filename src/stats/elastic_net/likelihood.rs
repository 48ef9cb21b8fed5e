//! The path for classes or counts: descent on one quadratic approximation after another.

use super::descent::{Descent, Quadratic, Rows};
use super::path::Model;
use super::scaling::{Scaling, Spread, product};
use super::{Data, Failure, Family, Path, Settings, Shortfall};
use crate::linalg::{add_multiple, vectorised};

/// `pmin` and `exmx` on the help page of `glmnet.control`.
const LEAST_PROBABILITY: f64 = 1e-9;
const LARGEST_EXPONENT: f64 = 250.0;

/// One linear predictor, with the approximation to the likelihood as it alone changes.
struct Predictor<'a> {
    rows: Rows<'a>,
    slopes: Vec<f64>,
    eta: Vec<f64>,
}

struct Likelihood<'a> {
    data: &'a Data<'a>,
    family: Family,
    shares: Vec<f64>,
    scaling: &'a Scaling,
    descent: Descent<'a>,
    predictors: Vec<Predictor<'a>>,
    /// For each unit of weight.
    null_deviance: f64,
}

pub fn fit(data: &Data, settings: &Settings) -> Result<Path, Failure> {
    let (rows, count, shares) = (data.weights.len(), data.x.len(), data.shares());
    let spreads: Vec<Spread> = data.x.iter().map(|x| Spread::of(x, &shares)).collect();
    let scaling = Scaling::new(&spreads, 1.0, settings)?;
    let x = scaling.columns(data)?;
    let predictor = |y: &&[f64]| {
        let mean = product(y, &shares);
        let odds = if settings.family == Family::Binomial { mean / (1.0 - mean) } else { mean };
        let rows = Rows {
            x: &x,
            weights: vec![0.0; rows],
            residuals: vec![0.0; rows],
            curvatures: vec![0.0; count],
            intercept: settings.intercept.then(|| odds.ln()),
        };
        Predictor { eta: rows.weights.clone(), rows, slopes: vec![0.0; count] }
    };
    let predictors: Vec<Predictor> = data.y.iter().map(predictor).collect();
    if predictors.iter().any(|it| it.rows.intercept.is_some_and(|at| !at.is_finite())) {
        return Err(Failure::ConstantResponse);
    }
    let mut model = Likelihood {
        data,
        family: settings.family,
        shares,
        scaling: &scaling,
        descent: Descent::new(settings, &scaling.variables, 0.0),
        predictors,
        null_deviance: 0.0,
    };
    model.fit_intercepts();
    model.null_deviance = model.deviance();
    if model.null_deviance <= f64::EPSILON {
        return Err(Failure::ConstantResponse);
    }
    model.descent.tolerance = settings.threshold * model.null_deviance / 2.0;
    model.descent.measure_others(|j| strongest_pull(&model.predictors, j));
    let path = Path::walk(&mut model, &scaling, settings, rows)?;
    let null_deviance = model.null_deviance * data.total_weight();
    Ok(Path { null_deviance, passes: model.descent.passes, ..path })
}

fn strongest_pull(predictors: &[Predictor], j: usize) -> f64 {
    predictors.iter().map(|predictor| predictor.rows.pull(j).abs()).fold(0.0, f64::max)
}

impl Likelihood<'_> {
    /// The null model. With no offset, the intercepts are right from the start.
    fn fit_intercepts(&mut self) {
        const MOST_STEPS: usize = 100;
        let count = self.predictors.len();
        if let (Family::Poisson, Some(offset)) = (self.family, self.data.offset.first())
            && let Some(intercept) = &mut self.predictors[0].rows.intercept
        {
            let exposures: Vec<f64> = offset.iter().map(|offset| offset.exp()).collect();
            *intercept -= product(&exposures, &self.shares).ln();
        }
        (0..count).for_each(|k| self.evaluate(k));
        for _ in 0..MOST_STEPS {
            let mut gain = 0.0;
            for k in 0..count {
                self.approximate(k);
                let before = self.predictors[k].rows.intercept.unwrap_or(0.0);
                gain += self.predictors[k].rows.centre();
                // Far from the answer, a whole Newton step overshoots.
                if let Some(intercept) = &mut self.predictors[k].rows.intercept {
                    *intercept = intercept.max(before - 1.0).min(before + 1.0);
                }
                self.evaluate(k);
            }
            if gain < 1e-20 {
                break;
            }
        }
        (0..count).for_each(|k| self.approximate(k));
    }

    /// Brings a linear predictor up to date with its coefficients.
    fn evaluate(&mut self, k: usize) {
        let Predictor { rows, slopes, eta } = &mut self.predictors[k];
        eta.fill(rows.intercept.unwrap_or(0.0));
        vectorised(
            #[inline(always)]
            || {
                add_multiple(eta, 1.0, self.data.offset.get(k).copied().unwrap_or_default());
                for &j in self.descent.entered.iter().filter(|&&j| slopes[j] != 0.0) {
                    add_multiple(eta, slopes[j], rows.column(j));
                }
            },
        );
    }

    /// Writes a row's mean for each linear predictor.
    #[inline]
    fn find_means(&self, row: usize, means: &mut [f64]) {
        for (mean, predictor) in means.iter_mut().zip(&self.predictors) {
            *mean = predictor.eta[row].clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT);
        }
        self.family.to_means(means);
        if self.family != Family::Poisson {
            for mean in means {
                *mean = mean.clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
            }
        }
    }

    fn approximate(&mut self, k: usize) {
        let mut means = vec![0.0; self.predictors.len()];
        for row in 0..self.shares.len() {
            self.find_means(row, &mut means);
            let (mean, share, rows) = (means[k], self.shares[row], &mut self.predictors[k].rows);
            let variance = if self.family == Family::Poisson { mean } else { mean * (1.0 - mean) };
            rows.weights[row] = share * variance;
            rows.residuals[row] = share * (self.data.y[k][row] - mean);
        }
    }

    fn deviance(&self) -> f64 {
        let mut means = vec![0.0; self.predictors.len()];
        let mut y = means.clone();
        let of_row = |(row, share): (usize, &f64)| {
            self.find_means(row, &mut means);
            y.iter_mut().zip(&self.data.y).for_each(|(y, column)| *y = column[row]);
            share * self.family.deviance(&y, &means)
        };
        self.shares.iter().enumerate().map(of_row).sum()
    }

    /// One Newton step in one linear predictor. Gives the most that any coefficient gained.
    fn improve(&mut self, k: usize) -> Result<f64, Shortfall> {
        let Predictor { rows, slopes, .. } = &mut self.predictors[k];
        let (old_intercept, old_slopes) = (rows.intercept.unwrap_or(0.0), slopes.clone());
        rows.find_curvatures(self.descent.candidates());
        self.descent.settle(rows, slopes)?;
        let gain = |&j: &usize| rows.curvatures[j] * (slopes[j] - old_slopes[j]).powi(2);
        let of_slopes = self.descent.entered.iter().map(gain).fold(0.0, f64::max);
        let step = rows.intercept.unwrap_or(0.0) - old_intercept;
        self.evaluate(k);
        let next = (k + 1) % self.predictors.len();
        self.approximate(next);
        let weight: f64 = self.predictors[k].rows.weights.iter().sum();
        Ok(of_slopes.max(weight * step * step))
    }

    /// Adding one number to a variable's slope for every class changes no probability, so each
    /// gets the number that makes its penalty least.
    fn recentre_classes(&mut self, alpha: f64) {
        for &j in &self.descent.entered {
            let slopes: Vec<f64> = self.predictors.iter().map(|it| it.slopes[j]).collect();
            let variable = self.scaling.variables[j];
            let centre = cheapest_centre(&slopes, if variable.factor > 0.0 { alpha } else { 0.0 });
            if slopes.iter().all(|b| (variable.lower..=variable.upper).contains(&(b - centre))) {
                self.predictors.iter_mut().for_each(|it| it.slopes[j] -= centre);
            }
        }
        let count = self.predictors.len();
        (0..count).for_each(|k| self.evaluate(k));
        (0..count).for_each(|k| self.approximate(k));
    }
}

/// The c that minimises the sum of (1 - α)(b - c)²/2 + α|b - c|.
fn cheapest_centre(slopes: &[f64], alpha: f64) -> f64 {
    if alpha == 1.0 {
        let mut sorted = slopes.to_vec();
        sorted.sort_by(f64::total_cmp);
        return sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2]);
    }
    let count = slopes.len() as f64;
    let mean = slopes.iter().sum::<f64>() / count;
    let cost = |c: f64| -> f64 {
        slopes.iter().map(|b| (1.0 - alpha) * (b - c).powi(2) / 2.0 + alpha * (b - c).abs()).sum()
    };
    // The least is at a slope, or else where the derivative vanishes between two of them.
    let between = |below: usize| mean + alpha / (1.0 - alpha) * (1.0 - 2.0 * below as f64 / count);
    let candidates = slopes.iter().copied().chain((1..slopes.len()).map(between));
    candidates.fold(0.0, |best, c| if cost(c) < cost(best) * (1.0 - 1e-14) { c } else { best })
}

impl Model for Likelihood<'_> {
    fn solve(&mut self, lambda: f64, before: f64) -> Result<(), Shortfall> {
        self.descent.aim_at(lambda, before);
        loop {
            let mut largest_gain = 0.0_f64;
            for k in 0..self.predictors.len() {
                largest_gain = largest_gain.max(self.improve(k)?);
            }
            if self.family == Family::Multinomial {
                self.recentre_classes(self.descent.settings.alpha);
            }
            if largest_gain < self.descent.tolerance
                && !self.descent.admit_overlooked(|j| strongest_pull(&self.predictors, j))
            {
                return Ok(());
            }
        }
    }

    fn pull(&self, j: usize) -> f64 {
        strongest_pull(&self.predictors, j)
    }

    fn coefficients(&self) -> Vec<Vec<f64>> {
        let restored =
            |it: &Predictor| self.scaling.restored(it.rows.intercept.unwrap_or(0.0), &it.slopes);
        let mut all: Vec<Vec<f64>> = self.predictors.iter().map(restored).collect();
        if self.family == Family::Multinomial {
            let mean = all.iter().map(|own| own[0]).sum::<f64>() / all.len() as f64;
            all.iter_mut().for_each(|own| own[0] -= mean);
        }
        all
    }

    fn explained(&self) -> f64 {
        1.0 - self.deviance() / self.null_deviance
    }
}
