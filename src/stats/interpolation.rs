//! Steps, lines and cubic splines through points whose x are in order.

/// `count` points from `from` to exactly `to`.
pub fn evenly_spaced(from: f64, to: f64, count: usize) -> Vec<f64> {
    let step = (to - from) / (count.max(2) - 1) as f64;
    (0..count).map(|i| if i > 0 && i + 1 == count { to } else { from + i as f64 * step }).collect()
}

/// The last point at or before `at`, or else the first.
fn interval(x: &[f64], at: f64) -> usize {
    x.partition_point(|&x| x <= at).saturating_sub(1)
}

/// The broken line through the points, level beyond them.
pub fn linear(x: &[f64], y: &[f64], at: f64) -> f64 {
    let i = interval(x, at);
    if at <= x[i] || i + 1 == x.len() {
        return y[i];
    }
    y[i] + (y[i + 1] - y[i]) * ((at - x[i]) / (x[i + 1] - x[i]))
}

/// A step function which between two points gives `share` of its weight to the one on the right.
pub fn step(x: &[f64], y: &[f64], share: f64, at: f64) -> f64 {
    let i = interval(x, at);
    match share {
        _ if share == 0.0 || at <= x[i] || i + 1 == x.len() => y[i],
        1.0 => y[i + 1],
        _ => y[i] * (1.0 - share) + y[i + 1] * share,
    }
}

/// What settles an interpolating spline at its ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ends {
    /// The third derivative is that of the cubic through four points (Forsythe, Malcolm and Moler).
    Cubic,
    Natural,
    Periodic,
}

/// The slopes at the points of the cubic spline through them.
pub fn spline_slopes(x: &[f64], y: &[f64], ends: Ends) -> Vec<f64> {
    let (n, chords) = (x.len(), chords(x, y));
    if n < 3 {
        return vec![chords.first().copied().unwrap_or(0.0); n];
    }
    let gaps: Vec<f64> = x.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let continuity = |left: usize, right: usize| {
        let (a, b) = (gaps[left], gaps[right]);
        [b, 2.0 * (a + b), a, 3.0 * (b * chords[left] + a * chords[right])]
    };
    let with_ends = |first: [f64; 4], last: [f64; 4]| -> Vec<[f64; 4]> {
        [first].into_iter().chain((1..n - 1).map(|i| continuity(i - 1, i))).chain([last]).collect()
    };
    let (first, last) = (chords[0], chords[n - 2]);
    match ends {
        Ends::Natural => {
            solve_tridiagonal(with_ends([0.0, 2.0, 1.0, 3.0 * first], [1.0, 2.0, 0.0, 3.0 * last]))
        }
        Ends::Cubic => {
            let second = |i: usize| (chords[i + 1] - chords[i]) / (x[i + 2] - x[i]);
            let third = |i: usize| (second(i + 1) - second(i)) / (x[i + 3] - x[i]);
            let (left, right) = if n > 3 { (third(0), third(n - 4)) } else { (0.0, 0.0) };
            solve_tridiagonal(with_ends(
                [0.0, 1.0, 1.0, 2.0 * first + gaps[0].powi(2) * left],
                [1.0, 1.0, 0.0, 2.0 * last + gaps[n - 2].powi(2) * right],
            ))
        }
        // The slopes are linear in the one that both ends share, which continuity there settles.
        Ends::Periodic => {
            let given =
                |end| solve_tridiagonal(with_ends([0.0, 1.0, 0.0, end], [0.0, 1.0, 0.0, end]));
            let [before, own, after, target] = continuity(n - 2, 0);
            let excess = |m: &[f64]| before * m[n - 2] + own * m[0] + after * m[1] - target;
            let (at_zero, at_one) = (excess(&given(0.0)), excess(&given(1.0)));
            given(at_zero / (at_zero - at_one))
        }
    }
}

fn chords(x: &[f64], y: &[f64]) -> Vec<f64> {
    x.windows(2).zip(y.windows(2)).map(|(x, y)| (y[1] - y[0]) / (x[1] - x[0])).collect()
}

/// Each row holds the entries below, on and above the diagonal, and the right-hand side.
fn solve_tridiagonal(mut rows: Vec<[f64; 4]>) -> Vec<f64> {
    for i in 1..rows.len() {
        let factor = rows[i][0] / rows[i - 1][1];
        rows[i][1] -= factor * rows[i - 1][2];
        rows[i][3] -= factor * rows[i - 1][3];
    }
    let (mut solution, mut next) = (vec![0.0; rows.len()], 0.0);
    for (unknown, [_, on, above, target]) in solution.iter_mut().zip(rows).rev() {
        next = (target - above * next) / on;
        *unknown = next;
    }
    solution
}

/// Slopes that keep monotone data monotone: Fritsch and Carlson (1980).
pub fn monotone_slopes(x: &[f64], y: &[f64]) -> Vec<f64> {
    let chords = chords(x, y);
    let Some(last) = chords.len().checked_sub(1) else { return vec![0.0; x.len()] };
    let mut slopes: Vec<f64> =
        (0..x.len()).map(|i| chords[i.saturating_sub(1)].midpoint(chords[i.min(last)])).collect();
    for (i, &chord) in chords.iter().enumerate() {
        let (a, b) = (slopes[i] / chord, slopes[i + 1] / chord);
        let (left, right) = (2.0 * a + b - 3.0, a + 2.0 * b - 3.0);
        let shrinkage = match chord {
            0.0 => 0.0,
            _ if left > 0.0 && right > 0.0 && a * (left + right) < left * left => 3.0 / a.hypot(b),
            _ => 1.0,
        };
        slopes[i] *= shrinkage;
        slopes[i + 1] *= shrinkage;
    }
    slopes
}

/// Hyman's (1983) filter: limits the slopes of a spline through monotone data.
pub fn limit_slopes(x: &[f64], y: &[f64], slopes: &mut [f64]) {
    let chords = chords(x, y);
    let Some(last) = chords.len().checked_sub(1) else { return };
    for (i, slope) in slopes.iter_mut().enumerate() {
        let (before, after) = (chords[i.saturating_sub(1)], chords[i.min(last)]);
        let sign = if before * after > 0.0 { after.signum() } else { slope.signum() };
        *slope = sign * (sign * *slope).max(0.0).min(3.0 * before.abs().min(after.abs()));
    }
}

/// The piecewise cubic with given heights and slopes at the points.
pub struct Hermite<'a> {
    pub x: &'a [f64],
    pub y: &'a [f64],
    pub slopes: &'a [f64],
    pub ends: Ends,
}

impl Hermite<'_> {
    /// The curve, or its derivative of the given order.
    pub fn at(&self, mut at: f64, order: usize) -> f64 {
        let Self { x, y, slopes, ends } = *self;
        let last = x.len() - 1;
        if ends == Ends::Periodic && last > 0 {
            at = x[0] + (at - x[0]).rem_euclid(x[last] - x[0]);
        }
        let (mut i, mut quadratic, mut cubic) = (interval(x, at), 0.0, 0.0);
        if last > 0 && (ends != Ends::Natural || (x[0]..x[last]).contains(&at)) {
            i = i.min(last - 1);
            let gap = x[i + 1] - x[i];
            let chord = (y[i + 1] - y[i]) / gap;
            quadratic = (3.0 * chord - 2.0 * slopes[i] - slopes[i + 1]) / gap;
            cubic = (slopes[i] + slopes[i + 1] - 2.0 * chord) / (gap * gap);
        }
        let t = at - x[i];
        match order {
            0 => y[i] + t * (slopes[i] + t * (quadratic + t * cubic)),
            1 => slopes[i] + t * (2.0 * quadratic + 3.0 * t * cubic),
            2 => 2.0 * quadratic + 6.0 * t * cubic,
            _ => 6.0 * cubic,
        }
    }
}
