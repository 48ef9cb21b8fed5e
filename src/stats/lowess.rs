//! Robust locally weighted regression: Cleveland (1979), with the short cuts of Cleveland (1981).

use super::quantile::median;
use crate::linalg::sum::{mean, sum_by};
use crate::system::interrupt::{self, Interrupted};
use crate::system::threads::{WORTH_SHARING, map_tasks};

#[derive(Debug, Clone, Copy)]
pub struct Lowess {
    /// The share of the points that each local line rests on.
    pub span: f64,
    /// How many times the fit is repeated with outliers weighted down.
    pub iterations: usize,
    /// Points this close to a fitted one are interpolated. By default, 1% of the range of x.
    pub delta: Option<f64>,
}

impl Default for Lowess {
    fn default() -> Self {
        Self { span: 2.0 / 3.0, iterations: 3, delta: None }
    }
}

impl Lowess {
    /// The finite points' x in order, and the smooth at each.
    pub fn smooth(self, x: &[f64], y: &[f64]) -> Result<(Vec<f64>, Vec<f64>), Interrupted> {
        let mut points: Vec<(f64, f64)> = x.iter().copied().zip(y.iter().copied()).collect();
        points.retain(|(x, y)| x.is_finite() && y.is_finite());
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (x, y): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
        let n = x.len();
        if n < 2 {
            return Ok((x, y));
        }
        let neighbours = ((self.span * n as f64 + 1e-7) as usize).clamp(2, n);
        let anchors = anchors(&x, self.delta.unwrap_or(0.01 * (x[n - 1] - x[0])));
        let (mut fitted, mut robustness) = (vec![0.0; n], vec![1.0; n]);
        for iteration in 0..=self.iterations {
            let at_anchors =
                map_tasks(anchors.len(), anchors.len() * neighbours > WORTH_SHARING, &|k| {
                    interrupt::poll()
                        .map(|()| local_line(&x, &y, &robustness, anchors[k], neighbours))
                });
            let at_anchors: Vec<f64> = at_anchors.into_iter().collect::<Result<_, _>>()?;
            let mut k = 0;
            for (fitted, &at) in fitted.iter_mut().zip(&x) {
                k += usize::from(x[anchors[k]] < at);
                *fitted = at_anchors[k];
                if at < x[anchors[k]] {
                    let share = (at - x[anchors[k - 1]]) / (x[anchors[k]] - x[anchors[k - 1]]);
                    *fitted = share * at_anchors[k] + (1.0 - share) * at_anchors[k - 1];
                }
            }
            if iteration == self.iterations {
                break;
            }
            let errors: Vec<f64> = y.iter().zip(&fitted).map(|(y, fit)| (y - fit).abs()).collect();
            let cutoff = 6.0 * median(&mut errors.clone());
            // Weights from residuals that are mostly rounding error would be arbitrary.
            let rounding = 1e-14 * sum_by(&y, f64::abs).divided_by(n as f64);
            if cutoff <= rounding.max(1e-7 * mean(&errors)) {
                break;
            }
            robustness = errors.iter().map(|error| taper(error / cutoff, 2)).collect();
        }
        Ok((x, fitted))
    }
}

/// The points at which lines are fitted: each is the last within `delta` of the one before.
fn anchors(x: &[f64], delta: f64) -> Vec<usize> {
    let (mut anchors, mut at) = (vec![0], x[0]);
    while at < x[x.len() - 1] {
        let next = x.partition_point(|&x| x <= at).max(x.partition_point(|&x| x <= at + delta) - 1);
        anchors.push(next);
        at = x[next];
    }
    anchors
}

/// The biweight for power 2 and the tricube for power 3, flat within 0.1% of either end.
#[inline]
pub(super) fn taper(u: f64, power: i32) -> f64 {
    let raised = |x: f64| if power == 2 { x * x } else { x * x * x };
    let inner = if u <= 0.001 { 1.0 } else { raised(1.0 - raised(u)) };
    if u <= 0.999 { inner } else { 0.0 }
}

/// The height at `x[i]` of the weighted least-squares line through its neighbours.
fn local_line(x: &[f64], y: &[f64], robustness: &[f64], i: usize, neighbours: usize) -> f64 {
    let (at, range) = (x[i], x[x.len() - 1] - x[0]);
    let (mut first, mut last_start) = (0, x.len() - neighbours);
    while first < last_start {
        let middle = first.midpoint(last_start);
        if at - x[middle] > x[middle + neighbours] - at {
            first = middle + 1;
        } else {
            last_start = middle;
        }
    }
    let radius = (at - x[first]).max(x[first + neighbours - 1] - at);
    let end = (first + neighbours).max(x.partition_point(|&x| x <= at));
    let scale = if radius > 0.0 { radius.recip() } else { 0.0 };
    let [total, sum_x, sum_xx, sum_y, sum_xy] =
        weighted_moments([x, y, robustness].map(|values| &values[first..end]), at, scale);
    if total <= 0.0 {
        return y[i];
    }
    let (mean_x, mean_y) = (sum_x / total, sum_y / total);
    let spread = sum_xx / total - mean_x * mean_x;
    // Points that are bunched together give no slope worth having.
    if spread.sqrt() > 0.001 * range {
        mean_y - mean_x * (sum_xy / total - mean_x * mean_y) / spread
    } else {
        mean_y
    }
}

/// The weighted sums of 1, x, x², y and xy, with x measured from `at`.
fn weighted_moments([x, y, robustness]: [&[f64]; 3], at: f64, scale: f64) -> [f64; 5] {
    const LANES: usize = 8;
    let mut sums = [[0.0; LANES]; 5];
    let mut add = |lane: usize, x: f64, y: f64, robustness: f64| {
        let offset = x - at;
        let weight = taper(offset.abs() * scale, 3) * robustness;
        let terms =
            [weight, weight * offset, weight * offset * offset, weight * y, weight * offset * y];
        sums.iter_mut().zip(terms).for_each(|(sum, term)| sum[lane] += term);
    };
    let [x, y, robustness] = [x, y, robustness].map(<[f64]>::as_chunks::<LANES>);
    for ((x, y), robustness) in x.0.iter().zip(y.0).zip(robustness.0) {
        (0..LANES).for_each(|lane| add(lane, x[lane], y[lane], robustness[lane]));
    }
    (0..x.1.len()).for_each(|lane| add(lane, x.1[lane], y.1[lane], robustness.1[lane]));
    sums.map(|lanes| lanes.iter().sum())
}
