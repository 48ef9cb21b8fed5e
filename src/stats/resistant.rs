//! Regression that resists up to half of the points being wild: each candidate is the exact fit to
//! a few of them (Rousseeuw and Leroy, 1987).

use super::distributions::{Distribution, Normal, standard_normal_quantile};
use super::quantile::middle_pair;
use super::random::Generator;
use crate::linalg::design::Design;
use crate::linalg::least_squares::{Problem, TOLERANCE};
use crate::system::interrupt::{self, Interrupted};
use nalgebra::{DMatrixView, DVector, DVectorView};

#[derive(Clone, Copy)]
pub enum Criterion {
    /// The sum of so many of the smallest squared residuals.
    Trimmed(usize),
    /// The squared residual of this rank.
    Quantile(usize),
    /// The scale at which Tukey's biweight with this cutoff averages one half.
    Scale(f64),
}

pub struct Resistant<'a> {
    pub x: DMatrixView<'a, f64>,
    pub y: &'a [f64],
    pub criterion: Criterion,
    /// The first column is an intercept, to be chosen afresh for each candidate.
    pub adjust: bool,
}

pub struct Candidate {
    pub coefficients: DVector<f64>,
    pub criterion: f64,
    pub rows: Vec<usize>,
}

/// The subset that follows `rows` in dictionary order.
pub fn next_subset(rows: &[usize], count: usize) -> Option<Vec<usize>> {
    let size = rows.len();
    let last = (0..size).rfind(|&k| rows[k] + size - k < count)?;
    Some(rows[..last].iter().copied().chain(rows[last] + 1..).take(size).collect())
}

/// Different rows, drawn as MASS draws them: by rounding uniform numbers, whatever `sample` does.
pub fn random_subset(count: usize, size: usize, generator: &mut Generator) -> Vec<usize> {
    let mut rows = Vec::from_iter(0..count);
    (0..size)
        .map(|_| rows.swap_remove((rows.len() as f64 * generator.uniform()) as usize))
        .collect()
}

/// Tukey's loss, rising from 0 to 1 as |u| does.
fn biweight_loss(u: f64) -> f64 {
    let t = (u * u).min(1.0);
    t * (3.0 + t * (t - 3.0))
}

impl Resistant<'_> {
    pub fn residuals(&self, coefficients: &DVector<f64>) -> Vec<f64> {
        (DVectorView::from_slice(self.y, self.y.len()) - self.x * coefficients).data.into()
    }

    fn least_squares(
        x: DMatrixView<f64>,
        y: &[f64],
        weights: Option<&[f64]>,
    ) -> Option<DVector<f64>> {
        let x = x.into_owned();
        let design = &Design::of_columns(y.len(), x.as_slice().chunks(y.len()));
        let problem =
            Problem { design, intercept: false, responses: &[y], weights, tolerance: TOLERANCE };
        let triangle =
            problem.factorise().ok().filter(|triangle| triangle.dependent().is_empty())?;
        Some(triangle.coefficients(0).into())
    }

    /// One step towards the scale that the S-estimate's equation asks for.
    fn rescaled(&self, residuals: &[f64], cutoff: f64, scale: f64) -> f64 {
        let loss: f64 = residuals.iter().map(|r| biweight_loss(r / (cutoff * scale))).sum();
        scale * (2.0 * loss / (self.y.len() - self.x.ncols()) as f64).sqrt()
    }

    /// The criterion, and the shift of the intercept that gives it.
    fn judged(&self, mut residuals: Vec<f64>, best: Option<f64>) -> (f64, f64) {
        let (Criterion::Trimmed(size) | Criterion::Quantile(size)) = self.criterion else {
            return (self.scale_of(&residuals, best), 0.0);
        };
        let is_trimmed = matches!(self.criterion, Criterion::Trimmed(_));
        if !self.adjust {
            residuals.iter_mut().for_each(|r| *r *= *r);
            let (smaller, &mut last, _) =
                residuals.select_nth_unstable_by(size - 1, f64::total_cmp);
            return (if is_trimmed { smaller.iter().sum::<f64>() + last } else { last }, 0.0);
        }
        residuals.sort_by(f64::total_cmp);
        let (mut sum, mut squares, mut found) = (0.0, 0.0, (f64::INFINITY, 0.0));
        // Measured from the middle, the running sums lose little to wild points.
        let (middle, n) = (residuals[residuals.len() / 2], size as f64);
        for (end, r) in residuals.iter().map(|r| r - middle).enumerate() {
            (sum, squares) = (sum + r, squares + r * r);
            let Some(first) = (end + 1).checked_sub(size).map(|start| residuals[start] - middle)
            else {
                continue;
            };
            let own = match is_trimmed {
                true => (squares - sum * sum / n, middle + sum / n),
                false => (((r - first) / 2.0).powi(2), middle + (r + first) / 2.0),
            };
            found = if own.0 < found.0 { own } else { found };
            (sum, squares) = (sum - first, squares - first * first);
        }
        found
    }

    fn scale_of(&self, residuals: &[f64], best: Option<f64>) -> f64 {
        let Criterion::Scale(cutoff) = self.criterion else { return f64::NAN };
        let typical =
            || middle_pair(&mut Vec::from_iter(residuals.iter().map(|r| r.abs()))).1 / 0.6745;
        let mut scale = best.unwrap_or_else(typical);
        for step in 0..30 {
            let next = self.rescaled(residuals, cutoff, scale);
            if next.is_nan() || step == 0 && best.is_some() && next > scale {
                return if scale == 0.0 && best.is_none() { 0.0 } else { f64::INFINITY };
            } else if (next / std::mem::replace(&mut scale, next) - 1.0).abs() < 1e-4 {
                break;
            }
        }
        scale
    }

    /// The best of the fits to each subset, and how many of those were singular.
    pub fn search(
        &self,
        subsets: &mut dyn Iterator<Item = Vec<usize>>,
    ) -> Result<(Option<Candidate>, usize), Interrupted> {
        let (mut best, mut singular): (Option<Candidate>, _) = (None, 0);
        for rows in subsets {
            interrupt::poll()?;
            let y: Vec<f64> = rows.iter().map(|&i| self.y[i]).collect();
            let Some(mut coefficients) =
                Self::least_squares(self.x.select_rows(&rows).as_view(), &y, None)
            else {
                singular += 1;
                continue;
            };
            let least = best.as_ref().map(|best| best.criterion);
            let (criterion, shift) = self.judged(self.residuals(&coefficients), least);
            if least.is_none_or(|least| criterion < least) {
                coefficients[0] += shift;
                best = Some(Candidate { coefficients, criterion, rows });
            }
        }
        Ok((best, singular))
    }

    /// The coefficients, which for an S-estimate are polished by reweighting, and the estimates
    /// of σ: from the criterion, and then from the points that this does not call outliers.
    pub fn finish(&self, best: &Candidate) -> (DVector<f64>, Vec<f64>) {
        let (mut coefficients, n) = (best.coefficients.clone(), self.y.len() as f64);
        let mut residuals = self.residuals(&coefficients);
        let reach = |size: usize| standard_normal_quantile((n + size as f64) / (2.0 * n));
        let first = match self.criterion {
            Criterion::Quantile(size) => best.criterion.sqrt() / reach(size),
            Criterion::Trimmed(size) => {
                let (z, size) = (reach(size), size as f64);
                let variance = 1.0 - 2.0 * n / size * z * Normal::STANDARD.density(z);
                (best.criterion / size / variance).sqrt()
            }
            Criterion::Scale(cutoff) => {
                let mut scale = best.criterion;
                for _ in 0..30 {
                    let weight = |r: &f64| (1.0 - (r / (cutoff * scale)).powi(2).min(1.0)).powi(2);
                    let weights: Vec<f64> = residuals.iter().map(weight).collect();
                    let Some(next) = Self::least_squares(self.x, self.y, Some(&weights)) else {
                        break;
                    };
                    (residuals, coefficients) = (self.residuals(&next), next);
                    let rescaled = self.rescaled(&residuals, cutoff, scale);
                    if rescaled.is_nan() || (rescaled / scale - 1.0).abs() < 1e-5 {
                        break;
                    }
                    scale = rescaled;
                }
                return (coefficients, vec![scale]);
            }
        };
        residuals.retain(|r| r.abs() <= 2.5 * first);
        let df = residuals.len() as f64 - self.x.ncols() as f64;
        (coefficients, vec![first, (residuals.iter().map(|r| r * r).sum::<f64>() / df).sqrt()])
    }
}
