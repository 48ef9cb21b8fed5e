//! Minimising functions and finding their roots. A function may fail, and its error is passed on.
//!
//! Where a search stops shows in printed results, so each must take R's steps. The methods are
//! those that the help pages of `optim`, `nlm`, `optimize` and `uniroot` cite. Their shrinking
//! factors, thresholds and safeguards are fitted to R's output: the values with which a search tries
//! the points that R's tries, which `tests/golden/stats/search_paths.R` holds. Stand-ins for
//! infinity, such as 1e35, only need to be large.

mod annealing;
mod bounded;
mod brent;
mod descent;
mod line_search;
mod newton;
mod simplex;

pub use annealing::{Annealing, Landscape};
pub use bounded::LimitedMemory;
pub use brent::{Root, find_root, minimise};
pub use descent::{Conjugacy, conjugate_gradients, variable_metric};
pub use newton::{Newton, Smooth};
pub use simplex::Simplex;

pub type Point = nalgebra::DVector<f64>;

/// A function of several variables.
pub trait Objective {
    type Error;

    fn value(&mut self, x: &Point) -> Result<f64, Self::Error>;

    fn gradient(&mut self, x: &Point) -> Result<Point, Self::Error>;

    /// Hears how a search is going.
    fn progress(&mut self, iteration: usize, value: f64) -> Result<(), Self::Error>;

    /// Hears a line of a search's own report, which is written only if it is wanted.
    fn report(&mut self, _line: &dyn Fn() -> String) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// When to stop.
#[derive(Clone, Copy)]
pub struct Limits {
    pub iterations: usize,
    /// A value this low is low enough.
    pub absolute: f64,
    /// A relative gain this small is no gain.
    pub relative: f64,
}

/// Why a search ended.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Stop {
    SmallGain,
    SmallGradient,
    SmallStep,
    IterationLimit,
    /// No step was found that helps.
    Stuck,
    /// The steps stay as long as they may be.
    Unbounded,
}

/// A search: where it stands, and what that has cost.
pub struct Search {
    pub x: Point,
    pub value: f64,
    pub iterations: usize,
    pub evaluations: usize,
    pub gradients: usize,
}

impl Search {
    pub fn start<F: Objective>(f: &mut F, x: Point) -> Result<Self, F::Error> {
        Ok(Self { value: f.value(&x)?, x, iterations: 0, evaluations: 1, gradients: 0 })
    }

    fn value_at<F: Objective>(&mut self, f: &mut F, x: &Point) -> Result<f64, F::Error> {
        self.evaluations += 1;
        f.value(x)
    }

    fn gradient<F: Objective>(&mut self, f: &mut F) -> Result<Point, F::Error> {
        self.gradients += 1;
        f.gradient(&self.x)
    }
}

/// A dot product summed from left to right, since a search can turn on its last bit.
fn dot<'a>(a: impl IntoIterator<Item = &'a f64>, b: &Point) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `x` with one coordinate changed.
pub fn moved(x: &Point, i: usize, to: f64) -> Point {
    let mut moved = x.clone();
    moved[i] = to;
    moved
}
