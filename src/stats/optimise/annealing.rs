//! Simulated annealing with a logarithmic schedule (Bélisle, 1992).

use super::{Objective, Point, Search};

/// An objective that also supplies the chance in a search.
pub trait Landscape: Objective {
    /// A point to try next. `spread` falls from 1 as the search cools.
    fn neighbour(&mut self, x: &Point, spread: f64) -> Result<Point, Self::Error>;

    fn uniform(&mut self) -> Result<f64, Self::Error>;
}

pub struct Annealing {
    pub start_temperature: f64,
    pub tries_at_each_temperature: usize,
    pub evaluations: usize,
}

impl Annealing {
    pub fn minimise<F: Landscape>(&self, f: &mut F, search: &mut Search) -> Result<(), F::Error> {
        let computable = |value: f64| if value.is_finite() { value } else { 1e35 };
        search.value = computable(search.value);
        let (mut x, mut value) = (search.x.clone(), search.value);
        while search.evaluations < self.evaluations {
            // e - 1, to the digits that give R's seeded paths.
            let cooling = (search.evaluations as f64 + 1.7182818).ln();
            let temperature = self.start_temperature / cooling;
            for _ in 0..self.tries_at_each_temperature.min(self.evaluations - search.evaluations) {
                let trial = f.neighbour(&x, 1.0 / cooling)?;
                let trial_value = computable(search.value_at(f, &trial)?);
                let rise = trial_value - value;
                if rise <= 0.0 || f.uniform()? < (-rise / temperature).exp() {
                    (x, value) = (trial, trial_value);
                    if value <= search.value {
                        (search.x, search.value) = (x.clone(), value);
                    }
                }
            }
            search.iterations += 1;
            f.progress(search.evaluations - 1, search.value)?;
        }
        Ok(())
    }
}
