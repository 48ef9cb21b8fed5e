//! The chance that correlated normal or t variables all fall between their limits.
//!
//! The variables are separated as in Genz (1992) and Genz and Bretz (2002), which leaves an
//! integral over a unit cube. Up to two dimensions it is done by quadrature, and past that on
//! Richtmyer's points. Nothing is random.

use super::distributions::{Distribution, Gamma, Normal, Tail, standard_normal_quantile};
use super::quadrature::{Estimate, Quadrature};
use crate::system::interrupt::{self, Interrupted};
use nalgebra::{DMatrix, DMatrixView};
use std::f64::consts::FRAC_1_SQRT_2;

/// A variance this small is rounding: the variable is a combination of others.
const NO_VARIANCE: f64 = 1e-10;
/// Copies of the points, each shifted. Their disagreement measures the error.
const COPIES: usize = 8;

/// Where (Z + `centre`) / S must fall. Z is standard normal, and S is the root of a mean square.
#[derive(Clone, Copy)]
pub struct Range {
    pub lower: f64,
    pub upper: f64,
    pub centre: f64,
}

#[derive(Clone, Copy)]
pub struct Effort {
    pub most_points: usize,
    pub absolute_error: f64,
    pub relative_error: f64,
}

/// A range for a combination of independent normals.
struct Constraint {
    range: Range,
    /// Of the earlier normals, and last of the one that it limits.
    weights: Vec<f64>,
}

pub struct Rectangle {
    /// For each independent normal in turn, what limits it.
    stages: Vec<Vec<Constraint>>,
    /// Of the mean square; infinite for normal variables.
    df: f64,
}

fn below(z: f64) -> f64 {
    0.5 * libm::erfc(-z * FRAC_1_SQRT_2)
}

impl Constraint {
    fn limits(&self, earlier: &[f64], scale: f64) -> (f64, f64) {
        let own = self.weights[earlier.len()];
        let known: f64 = self.weights.iter().zip(earlier).map(|(weight, z)| weight * z).sum();
        let limit = |end: f64| (end * scale - self.range.centre - known) / own;
        let (first, second) = (limit(self.range.lower), limit(self.range.upper));
        if own > 0.0 { (first, second) } else { (second, first) }
    }
}

/// The mean of a standard normal between two limits, or near enough to order variables by.
fn truncated_mean((low, high): (f64, f64)) -> f64 {
    let mean = (Normal::STANDARD.density(low) - Normal::STANDARD.density(high))
        / (below(high) - below(low));
    if mean.is_finite() { mean } else { 0.0_f64.max(low).min(high).clamp(-40.0, 40.0) }
}

impl Rectangle {
    /// `None` unless `correlations` is positive semidefinite. It is factored by Cholesky's method,
    /// with the most confined variable first, which makes the integrand flattest.
    pub fn new(ranges: &[Range], correlations: DMatrixView<f64>, df: f64) -> Option<Self> {
        let is_limited =
            |&i: &usize| ranges[i].lower > f64::NEG_INFINITY || ranges[i].upper < f64::INFINITY;
        let mut waiting: Vec<usize> = (0..ranges.len()).filter(is_limited).collect();
        let mut left: DMatrix<f64> = correlations.into_owned();
        let mut weights = vec![Vec::new(); ranges.len()];
        let (mut stages, mut expected) = (Vec::new(), Vec::new());
        loop {
            let limits = |i: usize| {
                let weights = [&weights[i][..], &[left[(i, i)].sqrt()]].concat();
                Constraint { range: ranges[i], weights }.limits(&expected, 1.0)
            };
            let room = |&i: &usize| below(limits(i).1) - below(limits(i).0);
            let Some(next) = waiting.iter().copied().min_by(|i, j| room(i).total_cmp(&room(j)))
            else {
                return Some(Self { stages, df });
            };
            expected.push(truncated_mean(limits(next)));
            let column = left.column(next) / left[(next, next)].sqrt();
            left -= &column * column.transpose();
            if waiting.iter().any(|&i| left[(i, i)] < -NO_VARIANCE.sqrt()) {
                return None;
            }
            for &i in &waiting {
                weights[i].push(column[i]);
            }
            let settled = waiting.extract_if(.., |&mut i| left[(i, i)] < NO_VARIANCE);
            let constraint =
                |i: usize| Constraint { range: ranges[i], weights: weights[i].clone() };
            stages.push(settled.map(constraint).collect());
        }
    }

    pub fn chance(&self, effort: Effort) -> Result<Estimate, Interrupted> {
        let dimensions = self.stages.len().saturating_sub(1);
        if dimensions + usize::from(self.df.is_finite()) > 2 {
            return self.by_points(effort);
        }
        // More constraints put corners in the integrand, where each digit is dear.
        let is_smooth = self.stages.iter().flatten().count() <= 2;
        let tolerance = if is_smooth { 1e-10 } else { 1e-7 };
        let rule =
            Quadrature { absolute_tolerance: 0.0, relative_tolerance: tolerance, most_pieces: 50 };
        if self.df.is_infinite() {
            return self.by_quadrature(&rule, 1.0, &[]);
        }
        over_unit_interval(&rule, |share| self.by_quadrature(&rule, self.scale_at(share), &[]))
    }

    fn scale_at(&self, share: f64) -> f64 {
        if self.df.is_infinite() {
            return 1.0;
        }
        let square = Gamma::chi_squared(self.df).quantile(share, Tail::LOWER) / self.df;
        square.sqrt().clamp(f64::MIN_POSITIVE, f64::MAX)
    }

    fn by_quadrature(
        &self,
        rule: &Quadrature,
        scale: f64,
        shares: &[f64],
    ) -> Result<Estimate, Interrupted> {
        if shares.len() + 1 >= self.stages.len() {
            return Ok(Estimate {
                value: self.integrand(scale, shares, &mut Vec::new()),
                error: 0.0,
            });
        }
        over_unit_interval(rule, |share| {
            self.by_quadrature(rule, scale, &[shares, &[share]].concat())
        })
    }

    /// The product of each normal's chance of its range, given those before it. Each stands at its
    /// share of the way through its range.
    fn integrand(&self, scale: f64, shares: &[f64], normals: &mut Vec<f64>) -> f64 {
        normals.clear();
        let mut product = 1.0;
        for (i, stage) in self.stages.iter().enumerate() {
            let (low, high) = stage
                .iter()
                .map(|constraint| constraint.limits(normals, scale))
                .fold((f64::NEG_INFINITY, f64::INFINITY), |a, b| (a.0.max(b.0), a.1.min(b.1)));
            // A range far to the right is mirrored, where its chance has all its digits.
            let (sign, low, high) = if low > 0.0 { (-1.0, -high, -low) } else { (1.0, low, high) };
            let start = below(low);
            let width = below(high) - start;
            if width <= 0.0 {
                return 0.0;
            }
            product *= width;
            if let Some(share) = shares.get(i) {
                let p = (start + share * width).clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON);
                normals.push(sign * standard_normal_quantile(p));
            }
        }
        product
    }

    fn by_points(&self, effort: Effort) -> Result<Estimate, Interrupted> {
        let most = (effort.most_points / COPIES).max(1);
        let mut count = most.min(256);
        loop {
            let estimate = self.on_points(count)?;
            // The usual allowance is loose for a p-value, so a tenth of it is the aim.
            let aim = effort.absolute_error.max(effort.relative_error * estimate.value) / 10.0;
            if estimate.error <= aim || count == most {
                return Ok(estimate);
            }
            count = most.min(count.saturating_mul(4));
        }
    }

    fn on_points(&self, count: usize) -> Result<Estimate, Interrupted> {
        let is_prime = |n: &usize| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
        let mut roots = (2..).filter(is_prime).map(|prime| (prime as f64).sqrt());
        let steps: Vec<f64> = roots.by_ref().take(self.stages.len() - 1).collect();
        let shifts: Vec<f64> = roots.take(steps.len()).collect();
        let (mut shares, mut normals) = (vec![0.0; steps.len()], Vec::new());
        let mut means = [0.0; COPIES];
        for point in 0..count {
            interrupt::poll()?;
            let scale = self.scale_at((point as f64 + 0.5) / count as f64);
            for (copy, mean) in means.iter_mut().enumerate() {
                for ((share, step), shift) in shares.iter_mut().zip(&steps).zip(&shifts) {
                    // Folding the interval makes the integrand periodic.
                    *share = (2.0 * ((point + 1) as f64 * step + copy as f64 * shift).fract()
                        - 1.0)
                        .abs();
                }
                *mean += self.integrand(scale, &shares, &mut normals) / count as f64;
            }
        }
        let value = means.iter().sum::<f64>() / COPIES as f64;
        let squares: f64 = means.iter().map(|mean| (mean - value).powi(2)).sum();
        // The 99% point of t on 7 degrees of freedom.
        let error = 3.5 * (squares / (COPIES * (COPIES - 1)) as f64).sqrt();
        Ok(Estimate { value: value.min(1.0), error })
    }
}

fn over_unit_interval(
    rule: &Quadrature,
    f: impl Fn(f64) -> Result<Estimate, Interrupted>,
) -> Result<Estimate, Interrupted> {
    interrupt::poll()?;
    // A quantile function is steep at both ends. This change of variable flattens it there.
    let weighted = |&t: &f64| {
        let (share, slope) =
            (t.powi(3) * (10.0 - 15.0 * t + 6.0 * t * t), 30.0 * (t - t * t).powi(2));
        Ok(slope * f(share.min(1.0))?.value)
    };
    let Estimate { value, error } =
        rule.integrate(&mut |ts| ts.iter().map(weighted).collect(), 0.0, 1.0)?.estimate;
    Ok(Estimate { value: value.clamp(0.0, 1.0), error })
}
