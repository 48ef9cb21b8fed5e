//! The Kalman filter for an ARIMA process, in Harvey's (1993) form: the state is that of the
//! differences' ARMA process, and then the latest values of the series.

use super::arma::{Arma, lag_polynomial};
use nalgebra::{DMatrix, DVector};

/// Beside the errors' variance of 1, this is rounding.
const NO_VARIANCE: f64 = 1e-14;

pub struct Filter {
    pub process: Arma,
    /// x[t] is its difference plus `sums` · (x[t-1], ...).
    pub sums: Vec<f64>,
    pub state: DVector<f64>,
    pub covariance: DMatrix<f64>,
}

/// An error of predicting one step ahead, and its variance.
#[derive(Clone, Copy)]
pub struct Innovation {
    pub error: f64,
    pub variance: f64,
}

impl Arma {
    pub fn state_size(&self) -> usize {
        self.ar.len().max(self.ma.len() + 1)
    }

    /// The covariance of the state. Its first row follows from the autocovariances, and each other
    /// element from the one below and to the right.
    fn state_covariance(&self) -> Option<DMatrix<f64>> {
        let (size, theta) = (self.state_size(), lag_polynomial(&self.ma, 1, 1.0));
        let (covariances, responses) = (self.autocovariances(size + 1)?, self.responses(size));
        let later = |a: &[f64], from: usize, b: &[f64]| {
            a.iter().skip(from).zip(b).map(|(a, b)| a * b).sum::<f64>()
        };
        let first: Vec<f64> = (0..=size)
            .map(|j| later(&self.ar, j, &covariances[1..]) + later(&theta, j, &responses))
            .collect();
        let at = |x: &[f64], i: usize| x.get(i).copied().unwrap_or(0.0);
        let mut covariance = DMatrix::zeros(size + 1, size + 1);
        for j in (0..size).rev() {
            for i in (0..size).rev() {
                let (a, b) = (at(&self.ar, i), at(&self.ar, j));
                covariance[(i, j)] = covariance[(i + 1, j + 1)]
                    + a * b * first[0]
                    + (a * first[j + 1] + b * first[i + 1])
                    + at(&theta, i) * at(&theta, j);
            }
        }
        Some(covariance.resize(size, size, 0.0))
    }
}

impl Filter {
    /// Ready for the first observation. The values before it have the variance `diffuse`.
    pub fn new(process: Arma, sums: Vec<f64>, diffuse: f64) -> Option<Self> {
        let (own, size) = (process.state_size(), process.state_size() + sums.len());
        let mut covariance = process.state_covariance()?.resize(size, size, 0.0);
        for i in own..size {
            covariance[(i, i)] = diffuse;
        }
        Some(Self { process, sums, state: DVector::zeros(size), covariance })
    }

    /// The series' value in a state.
    pub fn observed(&self, state: &[f64]) -> f64 {
        let past = &state[self.process.state_size()..];
        self.sums.iter().zip(past).fold(state[0], |sum, (weight, x)| sum + weight * x)
    }

    /// Moves a state on by one step, with no new error.
    pub fn advance(&self, state: &mut [f64]) {
        let (own, first, value) = (self.process.state_size(), state[0], self.observed(state));
        // Carrying each element by hand is faster than a call to move so few.
        let mut carried = 0.0;
        for (i, x) in state[..own].iter_mut().enumerate().rev() {
            let moved = std::mem::replace(&mut carried, *x);
            *x = self.process.ar.get(i).map_or(moved, |weight| moved + weight * first);
        }
        let mut carried = value;
        for x in &mut state[own..] {
            std::mem::swap(x, &mut carried);
        }
    }

    /// What one error adds to the state.
    pub fn loadings(&self) -> DVector<f64> {
        DVector::from_vec(lag_polynomial(&self.process.ma, 1, 1.0))
            .resize_vertically(self.state.len(), 0.0)
    }

    fn advance_covariance(&self, covariance: &mut DMatrix<f64>, loadings: &DVector<f64>) {
        for _side in 0..2 {
            covariance
                .as_mut_slice()
                .chunks_mut(loadings.len())
                .for_each(|column| self.advance(column));
            covariance.transpose_mut();
        }
        covariance.ger(1.0, loadings, loadings, 1.0);
    }

    fn covariance_with_value(&self, covariance: &DMatrix<f64>) -> DVector<f64> {
        let columns = covariance.as_slice().chunks(covariance.nrows());
        DVector::from_iterator(covariance.nrows(), columns.map(|column| self.observed(column)))
    }

    /// Takes in `x`, from before its first observation to after its last. A value that is NaN has
    /// an innovation whose error is NaN.
    pub fn run(&mut self, x: &[f64]) -> Vec<Innovation> {
        let (mut state, mut covariance) = (self.state.clone(), self.covariance.clone());
        let (loadings, mut with_value, mut variance) = (self.loadings(), state.clone(), 0.0);
        let mut innovations = Vec::with_capacity(x.len());
        // Once the state is known exactly, its covariance stays zero until a value is missing.
        let mut is_steady = false;
        for (t, value) in x.iter().enumerate() {
            if t > 0 {
                self.advance(state.as_mut_slice());
            }
            if !is_steady || value.is_nan() {
                let was_known = t > 0 && covariance.iter().all(|x| x.abs() < NO_VARIANCE);
                is_steady = was_known && !value.is_nan();
                if t > 0 {
                    self.advance_covariance(&mut covariance, &loadings);
                }
                with_value = self.covariance_with_value(&covariance);
                variance = self.observed(with_value.as_slice());
                if !value.is_nan() {
                    covariance.ger(-1.0 / variance, &with_value, &with_value, 1.0);
                }
            }
            let error = value - self.observed(state.as_slice());
            if !value.is_nan() {
                let gain = error / variance;
                for (x, covariance) in state.as_mut_slice().iter_mut().zip(with_value.as_slice()) {
                    *x += gain * covariance;
                }
            }
            innovations.push(Innovation { error, variance });
        }
        (self.state, self.covariance) = (state, covariance);
        innovations
    }

    /// The covariance of the next state, given what has been taken in.
    pub fn next_covariance(&self) -> DMatrix<f64> {
        let mut covariance = self.covariance.clone();
        self.advance_covariance(&mut covariance, &self.loadings());
        covariance
    }

    /// Moves on by one step with no observation, and gives the value's mean and variance.
    pub fn forecast(&mut self) -> (f64, f64) {
        let mut state = self.state.clone();
        self.advance(state.as_mut_slice());
        (self.state, self.covariance) = (state, self.next_covariance());
        let with_value = self.covariance_with_value(&self.covariance);
        (self.observed(self.state.as_slice()), self.observed(with_value.as_slice()))
    }
}
