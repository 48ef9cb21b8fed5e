//! A neural network with one hidden layer of logistic units (Ripley, 1996, chapter 5).

use super::multinomial::to_probabilities;
use super::optimise::Point;
use nalgebra::DMatrix;

/// What the output units give, and so how misfit is measured.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    /// Sums, fitted by least squares.
    Linear,
    /// Logistic values, fitted by least squares.
    Logistic,
    /// Logistic values, fitted as the chances of separate events.
    Entropy,
    /// The chances of classes.
    Softmax,
}

/// The units are numbered: the constant 0, the inputs, the hidden units, the outputs.
#[derive(Clone, Copy)]
pub struct Network {
    pub inputs: usize,
    pub hidden: usize,
    pub outputs: usize,
    /// Whether inputs also lead straight to outputs.
    pub skips: bool,
    pub output: Output,
}

/// Beyond 15, R's units give exactly 0 or 1. Fitted to R's output.
fn logistic(sum: f64) -> f64 {
    if sum.abs() > 15.0 { f64::from(sum > 0.0) } else { 1.0 / (1.0 + (-sum).exp()) }
}

impl Network {
    pub fn first_output(&self) -> usize {
        1 + self.inputs + self.hidden
    }

    pub fn units(&self) -> usize {
        self.first_output() + self.outputs
    }

    /// For each hidden and output unit, the units that lead to it. The weights are in this order.
    pub fn links(&self) -> Vec<Vec<usize>> {
        let inputs = 1..1 + self.inputs;
        let to_hidden: Vec<usize> = [0].into_iter().chain(inputs.clone()).collect();
        let mut to_output: Vec<usize> =
            [0].into_iter().chain(inputs.end..self.first_output()).collect();
        to_output.extend(inputs.filter(|_| self.skips));
        [vec![to_hidden; self.hidden], vec![to_output; self.outputs]].concat()
    }

    /// The value of every unit. `x` and the result have a column for each case.
    pub fn activities(&self, weights: &[f64], x: &DMatrix<f64>) -> DMatrix<f64> {
        let links = self.links();
        let mut all = DMatrix::from_element(self.units(), x.ncols(), 1.0);
        all.rows_mut(1, self.inputs).copy_from(x);
        let is_squashed = matches!(self.output, Output::Logistic | Output::Entropy);
        for units in all.as_mut_slice().chunks_mut(self.units()) {
            let mut weights = weights.iter();
            for (unit, sources) in (1 + self.inputs..).zip(&links) {
                let sum: f64 =
                    sources.iter().zip(&mut weights).map(|(&from, w)| units[from] * w).sum();
                units[unit] =
                    if unit < self.first_output() || is_squashed { logistic(sum) } else { sum };
            }
            if self.output == Output::Softmax {
                to_probabilities(&mut units[self.first_output()..]);
            }
        }
        all
    }
}

/// A network, and the cases that it is to fit. Each matrix has a column for each case.
pub struct Lesson {
    pub network: Network,
    pub x: DMatrix<f64>,
    pub targets: DMatrix<f64>,
    pub case_weights: Vec<f64>,
    /// The penalty on the sum of squared weights.
    pub decay: f64,
}

impl Lesson {
    pub fn misfit(&self, weights: &Point, activities: &DMatrix<f64>) -> f64 {
        // The least chance is fitted to R's output.
        let surprise = |share: f64, chance: f64| {
            if share > 0.0 { -share * chance.max(1e-80).ln() } else { 0.0 }
        };
        let miss = |(&target, &y): (&f64, &f64)| match self.network.output {
            Output::Linear | Output::Logistic => (y - target) * (y - target),
            Output::Softmax => surprise(target, y),
            Output::Entropy => {
                surprise(target, y / target) + surprise(1.0 - target, (1.0 - y) / (1.0 - target))
            }
        };
        let outputs = activities.rows(self.network.first_output(), self.network.outputs);
        let of_case = |(i, weight): (usize, &f64)| {
            weight
                * self.targets.column(i).iter().zip(outputs.column(i).iter()).map(miss).sum::<f64>()
        };
        self.case_weights.iter().enumerate().map(of_case).sum::<f64>()
            + self.decay * weights.norm_squared()
    }

    /// By back-propagation.
    pub fn gradient(&self, weights: &Point, activities: &DMatrix<f64>) -> Point {
        let network = &self.network;
        let (links, first_output) = (network.links(), network.first_output());
        let mut gradient = weights * (2.0 * self.decay);
        let (slopes, weights) = (gradient.as_mut_slice(), weights.as_slice());
        // The derivative of a case's misfit in each unit's value.
        let mut blame = vec![0.0; network.units()];
        for (i, units) in activities.as_slice().chunks(network.units()).enumerate() {
            blame.fill(0.0);
            let targets = self.targets.column(i);
            let mut end = weights.len();
            for (unit, sources) in (1 + network.inputs..network.units()).zip(&links).rev() {
                let y = units[unit];
                let error = match (unit.checked_sub(first_output), network.output) {
                    (None, _) => blame[unit] * y * (1.0 - y),
                    (Some(k), Output::Linear) => 2.0 * (y - targets[k]),
                    (Some(k), Output::Logistic) => 2.0 * (y - targets[k]) * y * (1.0 - y),
                    (Some(k), Output::Entropy) => y - targets[k],
                    (Some(k), Output::Softmax) => targets.sum() * y - targets[k],
                };
                end -= sources.len();
                for (link, &from) in (end..).zip(sources) {
                    blame[from] += error * weights[link];
                    slopes[link] += self.case_weights[i] * error * units[from];
                }
            }
        }
        gradient
    }
}
