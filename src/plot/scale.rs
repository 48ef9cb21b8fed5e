//! One direction of a plot: the range that it shows, and where its ticks go.

use super::pretty::{Taste, evenly};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    /// The values at the two edges of the plot; on a logarithmic scale, their logarithms.
    pub edges: [f64; 2],
    pub log: bool,
    /// R's `xaxp`: the outer ticks and the number of intervals. On a logarithmic scale that number
    /// is negative for even steps, and 1, 2 or 3 for that many ticks to a decade.
    pub ticks: [f64; 3],
}

impl Default for Scale {
    fn default() -> Self {
        Self { edges: [0.0, 1.0], log: false, ticks: [0.0, 1.0, 5.0] }
    }
}

impl Scale {
    /// A scale that shows finite `limits`, with 4% to spare at each end if it is `padded`.
    pub fn showing(limits: [f64; 2], log: bool, padded: bool, intervals: usize) -> Self {
        let [from, to] = if log { limits.map(f64::log10) } else { limits };
        let size = from.abs().max(to.abs());
        let widening = match (to - from).abs() {
            _ if size == 0.0 => 1.0,
            0.0 => 0.4 * size,
            width if width < 16.0 * f64::EPSILON * size => 0.01 * size,
            _ => 0.0,
        };
        let (from, to) = (from - widening, to + widening);
        let spare = if padded { 0.08 * (to / 2.0 - from / 2.0) } else { 0.0 };
        Self::between(
            [from - spare, to + spare].map(|edge| edge.clamp(f64::MIN, f64::MAX)),
            log,
            intervals,
        )
    }

    pub fn between(edges: [f64; 2], log: bool, intervals: usize) -> Self {
        let (low, high) = (edges[0].min(edges[1]), edges[0].max(edges[1]));
        let mut ticks =
            if log { decade_ticks(low, high, intervals) } else { even_ticks(low, high, intervals) };
        if edges[0] > edges[1] {
            ticks.swap(0, 1);
        }
        Self { edges, log, ticks }
    }

    /// How far across the plot a value lies.
    #[inline]
    pub fn fraction(&self, value: f64) -> f64 {
        let position = if self.log { value.log10() } else { value };
        // Halving keeps the widest range finite.
        (position / 2.0 - self.edges[0] / 2.0) / (self.edges[1] / 2.0 - self.edges[0] / 2.0)
    }

    /// The inverse of [`Self::fraction`].
    pub fn value(&self, fraction: f64) -> f64 {
        let position = self.edges[0] + fraction * self.span();
        if self.log { 10f64.powf(position) } else { position }
    }

    pub fn span(&self) -> f64 {
        self.edges[1] - self.edges[0]
    }

    pub fn shows(&self, value: f64) -> bool {
        (-1e-7..=1.0 + 1e-7).contains(&self.fraction(value))
    }

    /// Where the ticks are. Over many decades there are about `intervals` of them.
    pub fn tick_values(&self, intervals: usize) -> Vec<f64> {
        const MOST_INTERVALS: f64 = 1e5;
        let [first, last, code] = self.ticks;
        if !self.log || code < 0.0 {
            return evenly(first, last, code.abs().min(MOST_INTERVALS) as usize);
        }
        let [low, high] = [first.min(last), first.max(last)]
            .map(|tick| tick.log10().round().clamp(-308.0, 308.0) as i32);
        let (multiples, stride): (&[f64], usize) = match code as u8 {
            2 => (&[1.0, 5.0], 1),
            3 => (&[1.0, 2.0, 5.0], 1),
            _ => (&[1.0], ((high - low) as usize / intervals.max(1)).max(1)),
        };
        let decades = (low - stride as i32..=high + 1).step_by(stride);
        let candidates =
            decades.flat_map(|decade| multiples.iter().map(move |m| m * 10f64.powf(decade.into())));
        // As in R, they begin no later than the first of `self.ticks`, which may be out of view.
        let is_wanted = |&tick: &f64| {
            self.shows(tick)
                || (first.min(last)..first.midpoint(last)).contains(&tick)
                    && self.fraction(tick) < 0.0
        };
        let mut ticks: Vec<f64> = candidates.filter(is_wanted).collect();
        if first > last {
            ticks.reverse();
        }
        ticks
    }
}

fn even_ticks(low: f64, high: f64, intervals: usize) -> [f64; 3] {
    let cover = Taste::of_axes(intervals).cover(low, high);
    let step = cover.step;
    let mut first = cover.first;
    let mut last = cover.last;
    if last > first && first * step < low - 1e-10 * step {
        first += 1.0;
    }
    if last > first + 1.0 && last * step > high + 1e-10 * step {
        last -= 1.0;
    }
    [first * step, last * step, last - first]
}

/// `low` and `high` are logarithms.
fn decade_ticks(low: f64, high: f64, intervals: usize) -> [f64; 3] {
    let (low, high) = (low.clamp(-307.0, 307.0), high.clamp(-306.0, 308.0));
    let (mut first, mut last) = (low.ceil(), high.floor());
    if last <= first && high - low > 1.0 {
        (first, last) = ((low - 0.5).ceil(), (high + 0.5).floor());
    }
    if last <= first {
        let [first, last, count] = even_ticks(10f64.powf(low), 10f64.powf(high), intervals);
        return [first, last, -count];
    }
    [10f64.powf(first), 10f64.powf(last), (5.0 - (last - first)).clamp(1.0, 3.0)]
}
