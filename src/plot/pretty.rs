//! Round numbers that cover a range: multiples of 1, 2 or 5 times a power of ten.

/// More than any sensible request gives.
const MOST_INTERVALS: f64 = 1e7;

/// How a step is chosen. The names are explained on the help page of R's `pretty`.
#[derive(Clone, Copy)]
pub struct Taste {
    pub intervals: usize,
    pub least_intervals: usize,
    /// What a range of no width is shrunk by.
    pub shrink: f64,
    /// The preference for larger steps, and for 5 over 2.
    pub high_bias: f64,
    pub five_bias: f64,
}

impl Taste {
    /// That of `pretty(x, n)`: the defaults on its help page.
    pub fn usual(intervals: usize) -> Self {
        Self {
            intervals,
            least_intervals: intervals / 3,
            shrink: 0.75,
            high_bias: 1.5,
            five_bias: 2.75,
        }
    }

    /// That of the ticks of an axis, which the same page gives under Details.
    pub fn of_axes(intervals: usize) -> Self {
        Self { intervals, least_intervals: 1, shrink: 0.25, high_bias: 0.8, five_bias: 1.7 }
    }

    fn step(self, low: f64, high: f64) -> f64 {
        let (width, size) = (high - low, low.abs().max(high.abs()));
        // What counts as no width, and the size that stands in for it, were fitted to R's output.
        let is_narrow = width <= size * self.intervals.max(1) as f64 * 4.0 * f64::EPSILON;
        let wanted = if is_narrow {
            let size = if size == 0.0 {
                1.0
            } else if size > 10.0 {
                9.0 + size / 10.0
            } else {
                size
            };
            size * self.shrink / self.least_intervals.max(1) as f64
        } else {
            let intervals = self.intervals.max(1) as f64;
            if width.is_finite() { width / intervals } else { high / intervals - low / intervals }
        }
        .clamp(f64::MIN_POSITIVE, f64::MAX / 10.0);
        let base = 10f64.powf(wanted.log10().floor());
        let larger = [(2.0, self.high_bias), (5.0, self.five_bias), (10.0, self.high_bias)];
        larger.into_iter().fold(base, |step, (multiple, bias)| {
            if multiple * base - wanted < bias * (wanted - step) { multiple * base } else { step }
        })
    }

    /// The multiples that reach from `low` to `high`, which are finite.
    pub fn cover(self, low: f64, high: f64) -> Multiples {
        /// An end may stick out by this share of a step. Fitted to R's output.
        const SLACK: f64 = 1e-10;
        let step = self.step(low, high);
        let (mut first, mut last) = ((low / step + SLACK).floor(), (high / step - SLACK).ceil());
        let lacking = self.least_intervals as f64 - (last - first);
        if lacking > 0.0 {
            let (more, fewer) = ((lacking / 2.0).ceil(), (lacking / 2.0).floor());
            let (below, above) = if first >= 0.0 { (more, fewer) } else { (fewer, more) };
            (first, last) = (first - below, last + above);
        }
        Multiples { step, first, last }
    }
}

/// `first * step` to `last * step`.
#[derive(Clone, Copy)]
pub struct Multiples {
    pub step: f64,
    pub first: f64,
    pub last: f64,
}

impl Multiples {
    pub fn values(self) -> Vec<f64> {
        let intervals = (self.last - self.first).clamp(0.0, MOST_INTERVALS) as usize;
        evenly(self.first * self.step, self.last * self.step, intervals)
    }
}

/// The ends of `intervals` equal steps. What should be zero is exactly zero.
pub fn evenly(from: f64, to: f64, intervals: usize) -> Vec<f64> {
    let step = (to - from) / intervals.max(1) as f64;
    let value = |i: usize| match from + i as f64 * step {
        _ if i == intervals => to + 0.0,
        x if x.abs() < 1e-14 * step.abs() => 0.0,
        x => x,
    };
    (0..=intervals).map(value).collect()
}

/// The least and the greatest of the finite numbers, if there are any.
pub fn finite_range(numbers: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = numbers.into_iter().filter(|x| x.is_finite());
    let [low, high] = finite.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], x| {
        [if x < low { x } else { low }, if x > high { x } else { high }]
    });
    (low <= high).then_some([low, high])
}
