//! Cumulative link models for an ordered response: P(Y ≤ k) = F(ζₖ - x'β) (McCullagh, 1980).

use super::Link;
use crate::linalg::design::Design;
use crate::linalg::least_squares::linear_combination;
use crate::linalg::sum::{Sum, dot};
use crate::stats::optimise::{Limits, Objective, Point, Search, Stop, moved, variable_metric};
use crate::system::interrupt::{self, Interrupted};
use nalgebra::DMatrix;

/// The distribution of the unseen variable that the categories cut up.
#[derive(Clone, Copy)]
pub struct Latent {
    pub link: Link,
    /// It is the mirror image of the link's.
    pub mirrored: bool,
}

impl Latent {
    fn probability_and_density(self, x: f64) -> (f64, f64) {
        if x.is_infinite() {
            return (f64::from(x > 0.0), 0.0);
        }
        let (p, density) = self.link.mean_and_slope(if self.mirrored { -x } else { x });
        (if self.mirrored { 1.0 - p } else { p }, density)
    }

    /// The probability of a category, and the densities at its lower and upper ends.
    pub fn category(self, cuts: &[f64], k: usize, eta: f64) -> (f64, [f64; 2]) {
        let lower = cuts.get(k.wrapping_sub(1)).unwrap_or(&f64::NEG_INFINITY);
        let [below, above] = [lower, cuts.get(k).unwrap_or(&f64::INFINITY)]
            .map(|cut| self.probability_and_density(cut - eta));
        (above.0 - below.0, [below.1, above.1])
    }
}

/// Minus the log-likelihood. Its parameters are the slopes, the first cut, and the logarithms of
/// the gaps between cuts, which keeps those in order.
pub struct Ordinal<'a> {
    pub design: Design<'a>,
    /// Counted from 0.
    pub categories: &'a [usize],
    pub weights: &'a [f64],
    pub offset: Vec<f64>,
    pub latent: Latent,
}

pub struct Estimate {
    pub slopes: Vec<f64>,
    pub cuts: Vec<f64>,
    pub search: Search,
    pub converged: bool,
}

impl Ordinal<'_> {
    pub fn predictors(&self, slopes: &[f64]) -> Vec<f64> {
        let mut eta = self.offset.clone();
        linear_combination(&self.design, slopes, &mut eta);
        eta
    }

    fn cuts(&self, x: &Point) -> Vec<f64> {
        let mut cuts = x.as_slice()[self.design.width()..].to_vec();
        (1..cuts.len()).for_each(|k| cuts[k] = cuts[k - 1] + cuts[k].exp());
        cuts
    }

    /// Each row's weight, and its category's probability and densities.
    fn rows<'s>(
        &'s self,
        x: &Point,
        cuts: &'s [f64],
    ) -> impl Iterator<Item = (f64, f64, [f64; 2])> + use<'s> {
        let eta = self.predictors(&x.as_slice()[..self.design.width()]);
        eta.into_iter().zip(self.categories).zip(self.weights).map(|((eta, &k), &weight)| {
            let (p, densities) = self.latent.category(cuts, k, eta);
            (weight, p, densities)
        })
    }

    /// `None` if the start has no likelihood.
    pub fn fit(
        &mut self,
        slopes: &[f64],
        cuts: &[f64],
        limits: Limits,
    ) -> Result<Option<Estimate>, Interrupted> {
        let mut search = Search::start(self, search_point(slopes, cuts))?;
        if !search.value.is_finite() {
            return Ok(None);
        }
        let converged = variable_metric(self, &mut search, limits)? != Stop::IterationLimit;
        let slopes = search.x.as_slice()[..slopes.len()].to_vec();
        Ok(Some(Estimate { slopes, cuts: self.cuts(&search.x), search, converged }))
    }

    /// The second derivatives, by differences.
    pub fn hessian(&mut self, x: &Point) -> Result<DMatrix<f64>, Interrupted> {
        const STEP: f64 = 1e-3;
        let mut hessian = DMatrix::zeros(x.len(), x.len());
        for i in 0..x.len() {
            let rise = self.gradient(&moved(x, i, x[i] + STEP))?
                - self.gradient(&moved(x, i, x[i] - STEP))?;
            hessian.set_column(i, &(rise / (2.0 * STEP)));
        }
        Ok((&hessian + hessian.transpose()) * 0.5)
    }
}

pub fn search_point(slopes: &[f64], cuts: &[f64]) -> Point {
    let gaps = cuts.windows(2).map(|pair| (pair[1] - pair[0]).ln());
    Point::from_vec(slopes.iter().chain(cuts.first()).copied().chain(gaps).collect())
}

/// The derivatives of the slopes and cuts by the parameters of the search.
pub fn jacobian(slopes: usize, cuts: &[f64]) -> DMatrix<f64> {
    let size = slopes + cuts.len();
    DMatrix::from_fn(size, size, |i, j| match j.checked_sub(slopes) {
        None => f64::from(i == j),
        Some(_) if i < j => 0.0,
        Some(0) => 1.0,
        Some(k) => cuts[k] - cuts[k - 1],
    })
}

impl Objective for Ordinal<'_> {
    type Error = Interrupted;

    fn value(&mut self, x: &Point) -> Result<f64, Interrupted> {
        interrupt::poll()?;
        let cuts = self.cuts(x);
        let total: Sum = self.rows(x, &cuts).map(|(weight, p, _)| -weight * p.ln()).collect();
        Ok(Some(total.value()).filter(|total| total.is_finite()).unwrap_or(f64::INFINITY))
    }

    fn gradient(&mut self, x: &Point) -> Result<Point, Interrupted> {
        interrupt::poll()?;
        let (cuts, width) = (self.cuts(x), self.design.width());
        // With a place for each of the two infinite cuts.
        let (mut by_cut, mut by_eta) = (vec![0.0; cuts.len() + 2], Vec::new());
        for ((weight, p, [lower, upper]), &k) in self.rows(x, &cuts).zip(self.categories) {
            by_cut[k] += weight * lower / p;
            by_cut[k + 1] -= weight * upper / p;
            by_eta.push(weight * (upper - lower) / p);
        }
        let mut scratch = vec![0.0; by_eta.len()];
        let slopes =
            (0..width).map(|j| dot(self.design.read(j, 0..by_eta.len(), &mut scratch), &by_eta));
        let plain = slopes.chain(by_cut[1..=cuts.len()].iter().copied());
        Ok(jacobian(width, &cuts).tr_mul(&Point::from_iterator(x.len(), plain)))
    }

    fn progress(&mut self, _: usize, _: f64) -> Result<(), Interrupted> {
        Ok(())
    }
}
