//! Exponential smoothing of a level, a trend and a season (Holt, 1957; Winters, 1960).

use crate::stats::optimise::{LimitedMemory, Objective, Point, Search, minimise, moved};
use crate::system::interrupt::{self, Interrupted};

/// What is known at some time. With no season, `seasons` is one neutral value.
#[derive(Clone)]
pub struct State {
    pub level: f64,
    pub trend: f64,
    /// Starting with that of the next observation.
    pub seasons: Vec<f64>,
}

pub struct Smoothing<'a> {
    pub y: &'a [f64],
    pub start: State,
    pub multiplies: bool,
    /// How fast the level, the trend and the season follow the data, unless that is to be found.
    pub rates: [Option<f64>; 3],
}

/// A prediction of one observation, and its parts.
pub struct Prediction {
    pub value: f64,
    pub level: f64,
    pub trend: f64,
    pub season: f64,
}

impl Smoothing<'_> {
    /// Shows each prediction to `see`. Gives the last state, and the sum of squared errors.
    pub fn run(
        &self,
        [alpha, beta, gamma]: [f64; 3],
        see: &mut dyn FnMut(Prediction),
    ) -> (State, f64) {
        let State { mut level, mut trend, mut seasons } = self.start.clone();
        let without = |y: f64, part: f64| if self.multiplies { y / part } else { y - part };
        let (period, mut squares) = (seasons.len(), 0.0);
        for (t, &y) in self.y.iter().enumerate() {
            let (base, season) = (level + trend, seasons[t % period]);
            let value = if self.multiplies { base * season } else { base + season };
            see(Prediction { value, level, trend, season });
            squares += (y - value) * (y - value);
            let next = alpha * without(y, season) + (1.0 - alpha) * base;
            trend = beta * (next - level) + (1.0 - beta) * trend;
            level = next;
            seasons[t % period] = gamma * without(y, level) + (1.0 - gamma) * season;
        }
        seasons.rotate_left(self.y.len() % period);
        (State { level, trend, seasons }, squares)
    }

    fn with_free(&self, free: &[f64]) -> [f64; 3] {
        let mut free = free.iter().copied();
        self.rates.map(|given| given.or_else(|| free.next()).unwrap_or(f64::NAN))
    }

    /// The rates with the least squared error, by the searches of `optimize` and `optim`.
    pub fn best_rates(&mut self, start: [f64; 3]) -> Result<[f64; 3], Interrupted> {
        let start: Vec<f64> =
            (0..3).filter(|&k| self.rates[k].is_none()).map(|k| start[k]).collect();
        let free = match start.len() {
            0 => Vec::new(),
            1 => {
                let squares = &mut |rate| self.value(&Point::repeat(1, rate));
                vec![minimise(squares, (0.0, 1.0), f64::EPSILON.powf(0.25))?]
            }
            count => {
                let method = LimitedMemory {
                    lower: Point::zeros(count),
                    upper: Point::repeat(count, 1.0),
                    memory: 5,
                    iterations: 100,
                    least_gain: 1e7 * f64::EPSILON,
                    least_gradient: 0.0,
                };
                let mut search = Search::start(self, method.clamped(&start.into()))?;
                method.minimise(self, &mut search)?;
                search.x.as_slice().to_vec()
            }
        };
        Ok(self.with_free(&free))
    }
}

impl Objective for Smoothing<'_> {
    type Error = Interrupted;

    fn value(&mut self, free: &Point) -> Result<f64, Interrupted> {
        interrupt::poll()?;
        Ok(self.run(self.with_free(free.as_slice()), &mut drop).1.min(f64::MAX))
    }

    fn gradient(&mut self, free: &Point) -> Result<Point, Interrupted> {
        const STEP: f64 = 1e-3;
        let mut gradient = free.clone();
        for (k, rate) in free.iter().enumerate() {
            let (low, high) = ((rate - STEP).max(0.0), (rate + STEP).min(1.0));
            let rise = self.value(&moved(free, k, high))? - self.value(&moved(free, k, low))?;
            gradient[k] = rise / (high - low);
        }
        Ok(gradient)
    }

    fn progress(&mut self, _: usize, _: f64) -> Result<(), Interrupted> {
        Ok(())
    }
}
