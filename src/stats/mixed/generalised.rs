//! The generalised linear mixed model. The effects are integrated out round their modes, by
//! Laplace's approximation or by adaptive Gauss-Hermite quadrature (Liu and Pierce, 1994).

use super::Stopped;
use super::design::Basis;
use super::modes::{Climber, Modes, Peak, Working};
use super::search::{FULL_PRECISION, Minimum, hessian, minimise};
use super::{Design, Estimates, SINGULAR, is_singular, triangular_root};
use crate::linalg::penalised::{ByTerm, Factor, Products};
use crate::stats::glm::{Errors, Link};
use crate::stats::optimise::Point;
use crate::stats::special::{digamma, ln_gamma};
use nalgebra::{DMatrix, DVector};
use std::f64::consts::TAU;

pub struct Observations<'a> {
    pub y: &'a [f64],
    pub trials: Option<&'a [f64]>,
    pub weights: &'a [f64],
    pub offset: &'a [f64],
    pub errors: Errors,
    pub link: Link,
}

/// The factors of the effects' variances, and the coefficients where they are held fixed.
type Parameters = (ByTerm, Option<DVector<f64>>);

/// How closely the modes are sought, and how the variance of the coefficients is found.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The search for the modes ends when the penalised deviance changes by less than this share.
    pub tolerance: f64,
    /// Whether that variance comes from the deviance's curvature in all the parameters. If not,
    /// or if the fit is singular, the variances of the effects are taken as known.
    pub uses_curvature: bool,
}

pub struct Generalised<'a> {
    pub(super) design: &'a Design,
    data: Observations<'a>,
    /// With 0, β is found with the modes. With 1, this is Laplace's approximation.
    points: usize,
    rule: Vec<(f64, f64)>,
    /// Minus twice the log-likelihood of a perfect fit, for a family with no dispersion.
    saturated: f64,
    /// The last modes that were found, from which the next search starts.
    last: Modes,
    shortcut: Option<Shortcut>,
    /// The size of a working error, over σ.
    pub(super) unit: f64,
}

/// lme4 seeks the modes by a few steps from one linear predictor, and takes the determinant from
/// before the last of them. That moves standard errors by about 1%, so its figures need the same.
struct Shortcut {
    start: Working,
    steps: usize,
}

/// The nodes and weights for the standard normal density (Golub and Welsch, 1969).
fn hermite_rule(points: usize) -> Vec<(f64, f64)> {
    let recurrence =
        |i: usize, j: usize| if i.abs_diff(j) == 1 { (i.max(j) as f64).sqrt() } else { 0.0 };
    let spectrum = DMatrix::from_fn(points, points, recurrence).symmetric_eigen();
    (0..points).map(|i| (spectrum.eigenvalues[i], spectrum.eigenvectors[(0, i)].powi(2))).collect()
}

impl Observations<'_> {
    pub fn has_dispersion(&self) -> bool {
        matches!(self.errors, Errors::Gaussian | Errors::Gamma | Errors::InverseGaussian)
    }

    /// Minus twice the log-likelihood of a perfect fit, if the dispersion is `phi`.
    fn saturated_at(&self, phi: f64) -> f64 {
        let term = |(&y, &weight): (&f64, &f64)| match self.errors {
            Errors::Gamma => {
                let shape = weight / phi;
                2.0 * (ln_gamma(shape) - shape * shape.ln() + shape + y.ln())
            }
            _ => (TAU * phi * self.errors.variance().at(y) / weight).ln(),
        };
        self.y.iter().zip(self.weights).filter(|(_, weight)| **weight > 0.0).map(term).sum()
    }

    /// The best dispersion for a penalised deviance.
    fn dispersion(&self, deviance: f64) -> f64 {
        let used = || self.weights.iter().filter(|&&weight| weight > 0.0);
        let mut phi = deviance / used().count() as f64;
        if self.errors == Errors::Gamma {
            // The score equation is deviance = Σ 2w(ln a - ψ(a)) with a = w/φ, nearly linear in φ.
            let excess = |shape: f64| shape.ln() - digamma(shape);
            for _ in 0..8 {
                phi *= deviance / used().map(|w| 2.0 * w * excess(w / phi)).sum::<f64>();
            }
        }
        phi
    }
}

impl<'a> Generalised<'a> {
    /// More than one point needs a design with one term of one column.
    pub fn new(design: &'a Design, data: Observations<'a>, points: usize) -> Self {
        let (n, p) = design.fixed.shape();
        let mean = |i: usize| data.errors.starting_mean(data.y[i], data.weights[i]);
        let mu: Vec<f64> = (0..n).map(mean).collect();
        let saturated = if data.has_dispersion() {
            0.0
        } else {
            let deviance = data.errors.variance().deviance(data.y, &mu, data.weights).value();
            data.errors.aic(data.y, data.trials, &mu, data.weights, deviance).unwrap_or(f64::NAN)
                - deviance
        };
        // The search starts with every mean as near as may be to the mean of all.
        let overall = mu.iter().sum::<f64>() / n as f64;
        let eta = vec![data.link.predictor(overall); n];
        let wanted = DVector::from_fn(n, |i, _| eta[i] - data.offset[i]);
        let unit = if data.has_dispersion() {
            (n as f64 / Working::at(&data, eta, 0.0).weights.iter().sum::<f64>()).sqrt()
        } else {
            1.0
        };
        let coefficients =
            if p == 0 { DVector::zeros(0) } else { design.fixed.tr_mul(&wanted) / n as f64 };
        let last = Modes { coefficients, spherical: design.layout.no_effects() };
        let rule = if points > 1 { hermite_rule(points) } else { Vec::new() };
        Self { design, data, points, rule, saturated, last, shortcut: None, unit }
    }

    fn climber<'b>(
        &'b self,
        factors: &'b [DMatrix<f64>],
        held: Option<&'b DVector<f64>>,
    ) -> Climber<'b> {
        Climber::new(self.design, &self.data, factors, held)
    }

    fn peak(
        &mut self,
        factors: &[DMatrix<f64>],
        held: Option<&DVector<f64>>,
    ) -> Result<Option<Peak>, Stopped> {
        let climber = self.climber(factors, held);
        if let Some(Shortcut { start, steps }) = &self.shortcut {
            return climber.after_steps(start, *steps);
        }
        let mut peak = climber.converged(self.last.clone())?;
        if peak.is_none() {
            let afresh = Modes { spherical: self.design.layout.no_effects(), ..self.last.clone() };
            peak = climber.converged(afresh)?;
        }
        if let Some(peak) = &peak {
            self.last = peak.modes.clone();
        }
        Ok(peak)
    }

    /// What quadrature adds to Laplace's approximation of the deviance.
    fn correction(&self, peak: &Peak, factors: &[DMatrix<f64>], phi: f64) -> f64 {
        let (data, variance) = (&self.data, self.data.errors.variance());
        let scale = self.design.standard(factors)[0][0];
        let (codes, z) = (&self.design.layout.groupings[0].codes, &self.design.random[0]);
        let by_level = |node: f64| {
            let shifts: Vec<f64> =
                peak.pivots.iter().map(|pivot| node * phi.sqrt() / pivot).collect();
            let modes = peak.modes.spherical[0].iter().zip(&shifts);
            let mut deviances: Vec<f64> = modes.map(|(u, shift)| (u + shift).powi(2)).collect();
            for (i, level) in codes.iter().map(|&code| code as usize).enumerate() {
                let (mu, _) = data.link.mean_and_slope(peak.eta[i] + scale * z[i] * shifts[level]);
                deviances[level] += data.weights[i] * variance.unit_deviance(data.y[i], mu);
            }
            deviances
        };
        let at_modes = by_level(0.0);
        let mut integrals = vec![0.0; at_modes.len()];
        for &(node, weight) in &self.rule {
            for ((integral, there), here) in integrals.iter_mut().zip(by_level(node)).zip(&at_modes)
            {
                *integral += weight * ((node * node - (there - here) / phi) / 2.0).exp();
            }
        }
        -2.0 * integrals.iter().map(|integral| integral.ln()).sum::<f64>()
    }

    fn dispersion(&self, peak: &Peak) -> f64 {
        if self.data.has_dispersion() { self.data.dispersion(peak.penalised_deviance) } else { 1.0 }
    }

    fn deviance_of(&self, peak: &Peak, factors: &[DMatrix<f64>], phi: f64) -> f64 {
        let constant =
            if self.data.has_dispersion() { self.data.saturated_at(phi) } else { self.saturated };
        let laplace = peak.penalised_deviance / phi + peak.log_determinant;
        match self.points {
            0 | 1 => laplace + constant,
            // lme4 leaves the constant out, and so its figures can be compared with ours.
            _ if !self.data.has_dispersion() => laplace + self.correction(peak, factors, phi),
            _ => laplace + constant + self.correction(peak, factors, phi),
        }
    }

    /// The deviance for these coefficients of the standard X, or for the modes of them, and for
    /// this dispersion or the best.
    pub(super) fn deviance_at(
        &mut self,
        factors: &[DMatrix<f64>],
        held: Option<&DVector<f64>>,
        phi: Option<f64>,
    ) -> Result<f64, Stopped> {
        Ok(self.peak(factors, held)?.map_or(f64::INFINITY, |peak| {
            self.deviance_of(&peak, factors, phi.unwrap_or_else(|| self.dispersion(&peak)))
        }))
    }

    /// The deviance for these coefficients, or for the modes of them.
    pub fn deviance(
        &mut self,
        factors: &[DMatrix<f64>],
        coefficients: Option<&DVector<f64>>,
    ) -> Result<f64, Stopped> {
        let held = coefficients.map(|given| &self.design.fixed_basis.triangle * given);
        self.deviance_at(factors, held.as_ref(), None)
    }

    /// The least deviance from `start`, where `model_at` says what the parameters mean. Near it,
    /// the modes are sought from the linear predictor `anchor`.
    fn search(
        &mut self,
        model_at: &dyn Fn(&Point) -> Parameters,
        start: Point,
        anchor: &[f64],
        tolerance: f64,
    ) -> Result<Minimum, Stopped> {
        let deviance = |model: &mut Self, x: &Point| {
            let (factors, held) = model_at(x);
            model.deviance_at(&factors, held.as_ref(), None)
        };
        self.shortcut = None;
        let near = minimise(&mut |x| deviance(self, x), start, 1e-5)?.x;
        if !self.data.has_dispersion() {
            let (factors, held) = model_at(&near);
            let start = Working::at(&self.data, anchor.to_vec(), 0.0);
            let steps = self.climber(&factors, held.as_ref()).steps_needed(&start, tolerance)?;
            self.shortcut = steps.map(|steps| Shortcut { start, steps });
        }
        minimise(&mut |x| deviance(self, x), near, FULL_PRECISION)
    }

    /// First the coefficients are found with the modes, and then, unless there are no points of
    /// quadrature, with the variances. `None` if the modes cannot be found.
    pub fn fit(
        mut self,
        start: Option<&[DMatrix<f64>]>,
        effort: Effort,
    ) -> Result<Option<Estimates>, Stopped> {
        let (design, unit) = (self.design, self.unit);
        let identity =
            |basis: &Basis| DMatrix::identity(basis.triangle.nrows(), basis.triangle.nrows());
        let anchored = start.map_or_else(|| design.bases.iter().map(identity).collect(), Vec::from);
        let start = start.map_or_else(|| design.start(), |it| design.parameters(it, unit));
        let (count, p) = (start.len(), design.fixed.ncols());
        let factors_at = |x: &Point| design.factors(&x.as_slice()[..count], unit);
        let anchor = match self.climber(&anchored, None).converged(self.last.clone())? {
            Some(peak) => Some(peak),
            None => self.peak(&factors_at(&start), None)?,
        };
        let Some(anchor) = anchor else { return Ok(None) };
        let mut minimum =
            self.search(&|x| (factors_at(x), None), start, &anchor.eta, effort.tolerance)?;
        let Some(rough) = self.peak(&factors_at(&minimum.x), None)? else { return Ok(None) };
        let reach = unit * self.dispersion(&rough).sqrt();
        let held_at = |x: &Point| {
            (x.len() > count).then(|| &rough.modes.coefficients + x.rows(count, p) * reach)
        };
        if self.points > 0 {
            let start = minimum.x.resize_vertically(count + p, 0.0);
            let model_at = |x: &Point| (factors_at(x), held_at(x));
            minimum = self.search(&model_at, start, &rough.eta, effort.tolerance)?;
        }
        let deviance = &mut |x: &Point| self.deviance_at(&factors_at(x), held_at(x).as_ref(), None);
        let x = Design::settle(deviance, minimum.x, minimum.value, count)?;
        let factors: ByTerm = factors_at(&x).iter().map(triangular_root).collect();
        let curvature =
            if x.len() > count && effort.uses_curvature && !is_singular(&factors, SINGULAR) {
                hessian(deviance, &x)?.cholesky()
            } else {
                None
            };
        let Some(peak) = self.peak(&factors, held_at(&x).as_ref())? else { return Ok(None) };
        let Some(triangle) = self.information(&peak, &factors)? else { return Ok(None) };
        let (phi, back) = (self.dispersion(&peak), &design.fixed_basis.inverse);
        let covariance = match curvature {
            Some(curvature) => {
                let whole = curvature.inverse() * (2.0 * reach * reach);
                back * whole.view((count, count), (p, p)) * back.transpose()
            }
            None => design.covariance(&triangle) * phi,
        };
        Ok(Some(Estimates {
            coefficients: back * &peak.modes.coefficients,
            covariance,
            triangle: triangle * &design.fixed_basis.triangle,
            predictor: design.predictor(&peak.modes.coefficients, &factors, &peak.modes.spherical),
            sigma: phi.sqrt(),
            criterion: self.deviance_of(&peak, &factors, phi),
            log_determinant: peak.log_determinant,
            spherical: peak.modes.spherical,
            factors,
            converged: minimum.converged,
        }))
    }

    /// The Cholesky factor of X'V⁻¹X, with the working weights at a peak.
    fn information(
        &self,
        peak: &Peak,
        factors: &[DMatrix<f64>],
    ) -> Result<Option<DMatrix<f64>>, Stopped> {
        let design = self.design;
        if peak.triangle.nrows() == design.fixed.ncols() {
            return Ok(Some(peak.triangle.clone()));
        }
        let weights = Working::at(&self.data, peak.eta.clone(), 0.0).weights;
        let products =
            Products::new(&design.layout, &design.random, &design.fixed, Some(&weights))?;
        let factor = Factor::new(&design.layout, &products, design.standard(factors));
        Ok(factor.and_then(|factor| factor.corner.cholesky()).map(|root| root.l().transpose()))
    }
}
