//! Order statistics and sample quantiles, found by selection. No observation may be NaN.

/// Reorders `x` so that each of `positions` holds what it would hold if `x` were sorted.
pub fn select(x: &mut [f64], positions: impl IntoIterator<Item = usize>) {
    let mut positions: Vec<usize> = positions.into_iter().collect();
    positions.sort_unstable();
    positions.dedup();
    select_from(x, 0, &positions);
}

fn select_from(x: &mut [f64], offset: usize, positions: &[usize]) {
    let middle = positions.len() / 2;
    let Some(&position) = positions.get(middle) else { return };
    let (below, _, above) = x.select_nth_unstable_by(position - offset, f64::total_cmp);
    select_from(below, offset, &positions[..middle]);
    select_from(above, position + 1, &positions[middle + 1..]);
}

/// One of the nine sample quantiles of Hyndman and Fan (1996).
#[derive(Debug, Clone, Copy)]
pub struct QuantileType {
    number: i32,
    /// A rank this close to a whole number is taken as whole.
    pub fuzz: f64,
}

impl QuantileType {
    /// Type 7, which is R's default.
    pub const USUAL: Self = Self { number: 7, fuzz: 0.0 };

    pub fn numbered(number: i32) -> Option<Self> {
        let fuzz = if number == 7 { 0.0 } else { 4.0 * f64::EPSILON };
        (1..=9).contains(&number).then_some(Self { number, fuzz })
    }

    /// Whether every quantile is one of the observations.
    pub fn never_averages(self) -> bool {
        matches!(self.number, 1 | 3)
    }

    /// The two order statistics that the quantile lies between, and the weight of the second.
    fn bracket(self, n: usize, p: f64) -> (usize, usize, f64) {
        let n = n as f64;
        let interpolated = |a: f64, b: f64| a + p * (n + 1.0 - a - b);
        let rank = match self.number {
            1 | 2 | 4 => n * p,
            3 => n * p - 0.5,
            5 => interpolated(0.5, 0.5),
            6 => interpolated(0.0, 0.0),
            7 => interpolated(1.0, 1.0),
            8 => interpolated(1.0 / 3.0, 1.0 / 3.0),
            _ => interpolated(0.375, 0.375),
        };
        let slack = self.fuzz * rank.max(1.0);
        let whole = (rank + slack).floor();
        let is_whole = rank - whole <= slack;
        let weight = match self.number {
            2 if is_whole => 0.5,
            3 if is_whole => whole.rem_euclid(2.0),
            _ if is_whole => 0.0,
            1..=3 => 1.0,
            _ => rank - whole,
        };
        let position = |rank: f64| rank.clamp(1.0, n) as usize - 1;
        (position(whole), position(whole + 1.0), weight)
    }

    /// The quantiles of `x`, which is reordered. They are NaN if it is empty.
    pub fn quantiles(self, x: &mut [f64], probabilities: &[f64]) -> Vec<f64> {
        if x.is_empty() {
            return vec![f64::NAN; probabilities.len()];
        }
        let bracket = |&p: &f64| if p.is_nan() { (0, 0, p) } else { self.bracket(x.len(), p) };
        let brackets: Vec<_> = probabilities.iter().map(bracket).collect();
        select(x, brackets.iter().flat_map(|&(below, above, _)| [below, above]));
        let between = |(below, above, weight): (usize, usize, f64)| match weight {
            _ if weight.is_nan() => weight,
            _ if weight == 0.0 || x[below] == x[above] => x[below],
            1.0 => x[above],
            _ => (1.0 - weight) * x[below] + weight * x[above],
        };
        brackets.into_iter().map(between).collect()
    }
}

/// The usual quantiles of `x`, which is reordered.
pub fn quantiles(x: &mut [f64], probabilities: &[f64]) -> Vec<f64> {
    QuantileType::USUAL.quantiles(x, probabilities)
}

pub fn interquartile_range(x: &mut [f64], kind: QuantileType) -> f64 {
    let quartiles = kind.quantiles(x, &[0.25, 0.75]);
    quartiles[1] - quartiles[0]
}

/// The two middle observations, which are the same one if their number is odd.
pub fn middle_pair(x: &mut [f64]) -> (f64, f64) {
    let n = x.len();
    if n == 0 {
        return (f64::NAN, f64::NAN);
    }
    let (below, &mut high, _) = x.select_nth_unstable_by(n / 2, f64::total_cmp);
    let low = if n % 2 == 1 { high } else { below.iter().copied().fold(-f64::INFINITY, f64::max) };
    (low, high)
}

/// The median of `x`, which is reordered.
pub fn median(x: &mut [f64]) -> f64 {
    let (low, high) = middle_pair(x);
    low.midpoint(high)
}

/// For each of Tukey's five numbers, the two order statistics that it averages.
pub fn five_number_positions(n: usize) -> [(usize, usize); 5] {
    let (last, hinge) = (n.saturating_sub(1), n.saturating_sub(1) / 2);
    // These are twice the positions, so that halves are whole.
    [0, hinge, last, 2 * last - hinge, 2 * last].map(|twice| (twice / 2, twice.div_ceil(2)))
}

/// The least, the lower hinge, the median, the upper hinge and the greatest. `x` is reordered.
pub fn five_numbers(x: &mut [f64]) -> [f64; 5] {
    if x.is_empty() {
        return [f64::NAN; 5];
    }
    let pairs = five_number_positions(x.len());
    select(x, pairs.into_iter().flat_map(|(below, above)| [below, above]));
    pairs.map(|(below, above)| x[below].midpoint(x[above]))
}

/// The usual offset of plotting positions: Blom's for small samples, else Hazen's.
pub fn plotting_offset(n: usize) -> f64 {
    if n <= 10 { 0.375 } else { 0.5 }
}

/// The probabilities at which a Q-Q plot places `n` observations.
pub fn plotting_positions(n: usize, offset: f64) -> impl ExactSizeIterator<Item = f64> {
    (0..n).map(move |i| ((i + 1) as f64 - offset) / (n as f64 + 1.0 - 2.0 * offset))
}

/// The least and the greatest of `x`.
pub fn extremes(x: &[f64]) -> (f64, f64) {
    x.iter().fold((f64::INFINITY, -f64::INFINITY), |(low, high), &x| (low.min(x), high.max(x)))
}
