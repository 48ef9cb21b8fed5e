//! The process x[t] = ar · (x[t-1], ...) + e[t] + ma · (e[t-1], ...), with errors of variance 1.

use super::filter::recursion;
use crate::linalg::polynomial::{product, roots};
use nalgebra::{Complex, DMatrix, DVector};
use std::iter::{once, repeat};

#[derive(Clone)]
pub struct Arma {
    pub ar: Vec<f64>,
    pub ma: Vec<f64>,
}

/// 1 + `sign` (c[0] B^step + c[1] B^(2 step) + ...), from the constant up.
pub fn lag_polynomial(coefficients: &[f64], step: usize, sign: f64) -> Vec<f64> {
    let mut polynomial = vec![0.0; coefficients.len() * step + 1];
    polynomial[0] = 1.0;
    for (i, coefficient) in coefficients.iter().enumerate() {
        polynomial[(i + 1) * step] = sign * coefficient;
    }
    polynomial
}

/// The roots of such a polynomial, with a step of 1.
pub fn lag_roots(coefficients: &[f64], sign: f64) -> Option<Vec<Complex<f64>>> {
    roots(&lag_polynomial(coefficients, 1, sign).into_iter().map(Complex::from).collect::<Vec<_>>())
}

/// The moving average with the same autocorrelations and no root inside the unit circle.
pub fn invertible(ma: &[f64]) -> Vec<f64> {
    let Some(roots) = lag_roots(ma, 1.0).filter(|roots| roots.iter().any(|root| root.norm() < 1.0))
    else {
        return ma.to_vec();
    };
    let factor =
        |root: &Complex<f64>| [1.0.into(), if root.norm() < 1.0 { -root } else { -root.inv() }];
    let whole =
        roots.iter().fold(vec![Complex::from(1.0)], |whole, root| product(&whole, &factor(root)));
    whole[1..].iter().map(|z| z.re).chain(repeat(0.0)).take(ma.len()).collect()
}

impl Arma {
    /// The effect of one error at lags 0, 1, 2...: the psi weights.
    pub fn responses(&self, count: usize) -> Vec<f64> {
        let impulse: Vec<f64> =
            once(1.0).chain(self.ma.iter().copied()).chain(repeat(0.0)).take(count).collect();
        recursion(&impulse, &self.ar, &[])
    }

    /// At lags 0, 1, 2..., by Brockwell and Davis's (1991) equations 3.3.8. `None` at a unit root.
    pub fn autocovariances(&self, count: usize) -> Option<Vec<f64>> {
        let (order, theta) = (self.ar.len(), lag_polynomial(&self.ma, 1, 1.0));
        let responses = self.responses(theta.len());
        let driven =
            |lag: usize| theta.iter().skip(lag).zip(&responses).map(|(a, b)| a * b).sum::<f64>();
        let mut equations = DMatrix::<f64>::identity(order + 1, order + 1);
        for lag in 0..=order {
            for (j, weight) in self.ar.iter().enumerate() {
                equations[(lag, lag.abs_diff(j + 1))] -= weight;
            }
        }
        let first = equations.lu().solve(&DVector::from_fn(order + 1, |lag, _| driven(lag)))?;
        let latest_first: Vec<f64> = first.iter().rev().copied().collect();
        let later =
            recursion(&(order + 1..count).map(driven).collect::<Vec<_>>(), &self.ar, &latest_first);
        Some(first.iter().copied().chain(later).take(count).collect())
    }

    /// The errors, if those before `start` are zero. `x` must be known for `ar.len()` steps before.
    pub fn conditional_errors(&self, x: &[f64], start: usize) -> Vec<f64> {
        let mut errors = vec![0.0; x.len()];
        let weighted = |weights: &[f64], past: &[f64]| {
            weights.iter().zip(past.iter().rev()).map(|(weight, x)| weight * x).sum::<f64>()
        };
        for t in start..x.len() {
            errors[t] = x[t] - weighted(&self.ar, &x[..t]) - weighted(&self.ma, &errors[..t]);
        }
        errors
    }
}
