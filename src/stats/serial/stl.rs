//! Seasonal decomposition by loess (Cleveland, Cleveland, McRae and Terpenning, 1990).

use crate::stats::quantile::median;
use crate::system::interrupt::{self, Interrupted};

/// Loess on equally spaced values.
#[derive(Clone, Copy)]
pub struct Smoother {
    /// How many values each local fit uses. Odd, and at least 3.
    pub window: usize,
    pub is_linear: bool,
    /// Only every so many values are fitted, and the rest are interpolated.
    pub jump: usize,
}

pub struct Stl {
    pub period: usize,
    pub seasonal: Smoother,
    pub trend: Smoother,
    pub low_pass: Smoother,
    pub inner: usize,
    pub outer: usize,
}

pub struct Parts {
    pub seasonal: Vec<f64>,
    pub trend: Vec<f64>,
    pub weights: Vec<f64>,
}

impl Smoother {
    /// The local fit at a position, which may be outside `y`. `None` if nothing near has weight.
    fn at(&self, y: &[f64], robustness: &[f64], at: f64) -> Option<f64> {
        let (n, count) = (y.len(), self.window.min(y.len()));
        let first = (at.max(0.0) as usize).saturating_sub(self.window / 2).min(n - count);
        let beyond = (self.window.saturating_sub(n) / 2) as f64;
        let reach = (at - first as f64).max((first + count - 1) as f64 - at) + beyond;
        let [mut total, mut x_total, mut squares, mut y_total, mut products] = [0.0; 5];
        for i in first..first + count {
            let x = i as f64 - at;
            let weight = robustness[i] * (1.0 - (x.abs() / reach).powi(3)).max(0.0).powi(3);
            total += weight;
            x_total += weight * x;
            squares += weight * x * x;
            y_total += weight * y[i];
            products += weight * x * y[i];
        }
        let (centre, mean) = (x_total / total, y_total / total);
        let variance = squares / total - centre * centre;
        // The least spread that is given a slope is fitted to R's output.
        let has_slope = self.is_linear && variance.sqrt() > 1e-3 * (n - 1) as f64;
        let slope = if has_slope { (products / total - centre * mean) / variance } else { 0.0 };
        (total > 0.0).then_some(mean - slope * centre)
    }

    fn smooth(&self, y: &[f64], robustness: &[f64]) -> Vec<f64> {
        let fitted = |i: usize| self.at(y, robustness, i as f64).unwrap_or(y[i]);
        let mut smooth = vec![fitted(0)];
        while smooth.len() < y.len() {
            let from = smooth.len() - 1;
            let steps = self.jump.min(y.len() - 1 - from);
            let (start, end) = (smooth[from], fitted(from + steps));
            smooth
                .extend((1..=steps).map(|step| start + (end - start) * step as f64 / steps as f64));
        }
        smooth
    }
}

fn moving_means(x: &[f64], width: usize) -> Vec<f64> {
    let mut total: f64 = x[..width].iter().sum();
    let mut means = vec![total / width as f64];
    for (leaving, entering) in x.iter().zip(&x[width..]) {
        total += entering - leaving;
        means.push(total / width as f64);
    }
    means
}

fn less(x: &[f64], part: &[f64]) -> Vec<f64> {
    x.iter().zip(part).map(|(x, part)| x - part).collect()
}

/// Tukey's biweight of each residual, over six times their median size.
fn robustness(residuals: &[f64]) -> Vec<f64> {
    let limit = 6.0 * median(&mut residuals.iter().map(|r| r.abs()).collect::<Vec<_>>());
    let weight =
        |&r: &f64| if r == 0.0 { 1.0 } else { (1.0 - (r / limit).powi(2)).max(0.0).powi(2) };
    residuals.iter().map(weight).collect()
}

impl Stl {
    /// Each season's values smoothed, and carried one period beyond each end.
    fn smooth_seasons(&self, y: &[f64], weights: &[f64]) -> Vec<f64> {
        let mut cycles = vec![0.0; y.len() + 2 * self.period];
        for season in 0..self.period {
            let own = |x: &[f64]| Vec::from_iter(x[season..].iter().step_by(self.period).copied());
            let (y, weights) = (own(y), own(weights));
            let smooth = self.seasonal.smooth(&y, &weights);
            let before = self.seasonal.at(&y, &weights, -1.0).unwrap_or(smooth[0]);
            let after =
                self.seasonal.at(&y, &weights, y.len() as f64).unwrap_or(smooth[y.len() - 1]);
            let values = [before].into_iter().chain(smooth).chain([after]);
            for (place, value) in cycles[season..].iter_mut().step_by(self.period).zip(values) {
                *place = value;
            }
        }
        cycles
    }

    /// `y` has more than two periods.
    pub fn decompose(&self, y: &[f64]) -> Result<Parts, Interrupted> {
        let ones = vec![1.0; y.len()];
        let (mut seasonal, mut trend) = (vec![0.0; y.len()], vec![0.0; y.len()]);
        let mut weights = ones.clone();
        for round in 0..=self.outer {
            interrupt::poll()?;
            if round > 0 {
                weights = robustness(&less(&less(y, &seasonal), &trend));
            }
            for _ in 0..self.inner {
                interrupt::poll()?;
                let cycles = self.smooth_seasons(&less(y, &trend), &weights);
                let level = moving_means(&moving_means(&cycles, self.period), self.period);
                let level = self.low_pass.smooth(&moving_means(&level, 3), &ones);
                seasonal = less(&cycles[self.period..], &level);
                trend = self.trend.smooth(&less(y, &seasonal), &weights);
            }
        }
        Ok(Parts { seasonal, trend, weights })
    }
}
