//! The search that `multinom` and `nnet` share, with its report.

use crate::eval::Call;
use crate::stats::multinomial::Multinomial;
use crate::stats::network::Lesson;
use crate::stats::optimise::{Limits, Objective, Point, Search, Stop, variable_metric};
use crate::system::interrupt;
use crate::value::{Error, Result};
use nalgebra::DMatrix;

/// A model whose misfit and gradient both come from one pass through the cases.
pub trait Trainable {
    fn pass(&self, weights: &Point) -> DMatrix<f64>;
    fn misfit(&self, weights: &Point, pass: &DMatrix<f64>) -> f64;
    fn gradient(&self, weights: &Point, pass: &DMatrix<f64>) -> Point;
}

impl Trainable for Multinomial {
    fn pass(&self, weights: &Point) -> DMatrix<f64> {
        self.cases.probabilities(weights.as_slice())
    }

    fn misfit(&self, weights: &Point, pass: &DMatrix<f64>) -> f64 {
        Multinomial::misfit(self, weights, pass)
    }

    fn gradient(&self, weights: &Point, pass: &DMatrix<f64>) -> Point {
        Multinomial::gradient(self, weights, pass)
    }
}

impl Trainable for Lesson {
    fn pass(&self, weights: &Point) -> DMatrix<f64> {
        self.network.activities(weights.as_slice(), &self.x)
    }

    fn misfit(&self, weights: &Point, pass: &DMatrix<f64>) -> f64 {
        Lesson::misfit(self, weights, pass)
    }

    fn gradient(&self, weights: &Point, pass: &DMatrix<f64>) -> Point {
        Lesson::gradient(self, weights, pass)
    }
}

struct Training<'a, 'c> {
    call: &'a mut Call<'c>,
    model: &'a dyn Trainable,
    is_traced: bool,
    /// At the last point whose value was asked for, which is where a gradient is wanted.
    pass: DMatrix<f64>,
}

impl Training<'_, '_> {
    fn say(&mut self, line: &str) -> Result<()> {
        if self.is_traced { self.call.write(line) } else { Ok(()) }
    }
}

impl Objective for Training<'_, '_> {
    type Error = Error;

    fn value(&mut self, x: &Point) -> Result<f64> {
        interrupt::poll()?;
        self.pass = self.model.pass(x);
        Ok(self.model.misfit(x, &self.pass))
    }

    fn gradient(&mut self, x: &Point) -> Result<Point> {
        Ok(self.model.gradient(x, &self.pass))
    }

    fn progress(&mut self, iteration: usize, value: f64) -> Result<()> {
        match iteration.is_multiple_of(10) {
            true => self.say(&format!("iter{iteration:4} value {value:.6}\n")),
            false => Ok(()),
        }
    }
}

/// Reads `maxit`, `abstol`, `reltol` and `trace` from `...`, with the defaults of `nnet`'s help page.
pub fn train(
    call: &mut Call,
    model: &dyn Trainable,
    start: Point,
    heading: &str,
) -> Result<(Search, Stop)> {
    let limits = Limits {
        iterations: call.dot("maxit")?.unwrap_or(100),
        absolute: call.dot("abstol")?.unwrap_or(1e-4),
        relative: call.dot("reltol")?.unwrap_or(1e-8),
    };
    let is_traced = call.dot("trace")?.unwrap_or(true);
    let mut training = Training { call, model, is_traced, pass: DMatrix::zeros(0, 0) };
    training.say(heading)?;
    let mut search = Search::start(&mut training, start)?;
    if limits.iterations == 0 {
        return Ok((search, Stop::SmallGain));
    }
    training.say(&format!("initial  value {:.6} \n", search.value))?;
    let stop = variable_metric(&mut training, &mut search, limits)?;
    let verdict = if stop == Stop::IterationLimit {
        training.progress(search.iterations, search.value)?;
        format!("stopped after {} iterations", search.iterations)
    } else {
        "converged".into()
    };
    training.say(&format!("final  value {:.6} \n{verdict}\n", search.value))?;
    Ok((search, stop))
}
