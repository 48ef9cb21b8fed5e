//! Correlations among the errors of one group (Pinheiro and Bates, 2000, section 5.3).
//!
//! Each has *natural* parameters, such as φ, and *free* ones that may take any values.

use super::lower_positions;
use crate::linalg::triangular::{Triangular, cholesky};
use crate::system::memory::{OutOfMemory, room_for};
use nalgebra::{DMatrix, DVector};
use rustc_hash::FxHashMap;
use std::f64::consts::PI;

/// How a correlation falls with distance.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kernel {
    Exponential,
    Gaussian,
    Linear,
    Rational,
    Spherical,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Metric {
    Euclidean,
    Maximum,
    Manhattan,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Correlation {
    /// With so many autoregressive and moving-average coefficients, at whole times.
    Arma(usize, usize),
    ContinuousAr1,
    /// With the least correlation that the largest group allows.
    CompoundSymmetric(f64),
    /// A correlation for each pair of the positions 1, 2, ..., up to this.
    General(usize),
    /// A range, and perhaps a nugget.
    Spatial {
        kernel: Kernel,
        metric: Metric,
        has_nugget: bool,
    },
}

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

fn logit(p: f64) -> f64 {
    (p / (1.0 - p)).ln()
}

/// log((1 + r) / (1 - r)), the scale on which a correlation is free.
pub fn stretched(r: f64) -> f64 {
    2.0 * r.atanh()
}

pub fn squeezed(x: f64) -> f64 {
    (x / 2.0).tanh()
}

/// The coefficients with these stretched partial autocorrelations (Jones, 1980). `sign` is -1 for
/// an autoregression and 1 for a moving average.
fn from_partial(free: &[f64], sign: f64) -> Vec<f64> {
    let mut coefficients: Vec<f64> = Vec::new();
    for partial in free.iter().map(|&x| squeezed(x)) {
        let pairs = coefficients.iter().zip(coefficients.iter().rev());
        coefficients = pairs.map(|(own, mirror)| own + sign * partial * mirror).collect();
        coefficients.push(partial);
    }
    coefficients
}

fn to_partial(coefficients: &[f64], sign: f64) -> Vec<f64> {
    let (mut rest, mut free) = (coefficients.to_vec(), Vec::new());
    while let Some(partial) = rest.pop() {
        let pairs = rest.iter().zip(rest.iter().rev());
        rest = pairs
            .map(|(own, mirror)| (own - sign * partial * mirror) / (1.0 - partial * partial))
            .collect();
        free.insert(0, stretched(partial));
    }
    free
}

/// The autocorrelations up to lag `last` (Brockwell and Davis, 1991, section 3.3).
fn autocorrelations(ar: &[f64], ma: &[f64], last: usize) -> Vec<f64> {
    let theta = [&[1.0], ma].concat();
    let mut psi: Vec<f64> = Vec::new();
    for own in &theta {
        psi.push(own + ar.iter().zip(psi.iter().rev()).map(|(phi, psi)| phi * psi).sum::<f64>());
    }
    let shock =
        |lag: usize| theta.iter().skip(lag).zip(&psi).map(|(theta, psi)| theta * psi).sum::<f64>();
    let order = ar.len() + 1;
    let mut system = DMatrix::<f64>::identity(order, order);
    for (lag, j) in (0..order).flat_map(|lag| (1..order).map(move |j| (lag, j))) {
        system[(lag, lag.abs_diff(j))] -= ar[j - 1];
    }
    let first = system.lu().solve(&DVector::from_fn(order, |lag, _| shock(lag)));
    let mut covariances = first.map_or(vec![f64::NAN; order], |it| it.as_slice().to_vec());
    for lag in order..=last {
        let carried: f64 =
            ar.iter().zip(covariances.iter().rev()).map(|(phi, gamma)| phi * gamma).sum();
        covariances.push(carried + shock(lag));
    }
    covariances.iter().map(|gamma| gamma / covariances[0]).collect()
}

/// The correlations whose Cholesky factor has these spherical coordinates (Pinheiro and Bates, 1996).
fn from_angles(order: usize, free: &[f64]) -> Vec<f64> {
    let (mut lower, mut angles) =
        (DMatrix::zeros(order, order), free.iter().map(|&x| PI * logistic(x)));
    for i in 0..order {
        let mut length = 1.0;
        for (j, angle) in (0..i).zip(&mut angles) {
            lower[(i, j)] = length * angle.cos();
            length *= angle.sin();
        }
        lower[(i, i)] = length;
    }
    below_diagonal(order).map(|(i, j)| lower.row(i).dot(&lower.row(j))).collect()
}

fn to_angles(order: usize, correlations: &[f64]) -> Vec<f64> {
    let Some(lower) = general_matrix(order, correlations).cholesky().map(|it| it.unpack()) else {
        return vec![f64::NAN; correlations.len()];
    };
    let angle =
        |(i, j): (usize, usize)| (lower[(i, j)] / lower.view((i, j), (1, i - j + 1)).norm()).acos();
    (0..order).flat_map(|i| (0..i).map(move |j| (i, j))).map(|at| logit(angle(at) / PI)).collect()
}

pub fn below_diagonal(order: usize) -> impl Iterator<Item = (usize, usize)> {
    lower_positions(order).filter(|(i, j)| i != j)
}

pub fn general_matrix(order: usize, correlations: &[f64]) -> DMatrix<f64> {
    let mut matrix = DMatrix::identity(order, order);
    below_diagonal(order).zip(correlations).for_each(|(at, &r)| matrix[at] = r);
    matrix.fill_upper_triangle_with_lower_triangle();
    matrix
}

impl Kernel {
    fn at(self, x: f64) -> f64 {
        match self {
            Self::Exponential => (-x).exp(),
            Self::Gaussian => (-x * x).exp(),
            Self::Rational => 1.0 / (1.0 + x * x),
            Self::Linear | Self::Spherical if x >= 1.0 => 0.0,
            Self::Linear => 1.0 - x,
            Self::Spherical => 1.0 - 1.5 * x + 0.5 * x.powi(3),
        }
    }
}

impl Metric {
    /// The distance between two rows of `positions`.
    pub fn between(self, positions: &DMatrix<f64>, i: usize, j: usize) -> f64 {
        let gaps = (0..positions.ncols()).map(|k| (positions[(i, k)] - positions[(j, k)]).abs());
        match self {
            Self::Euclidean => gaps.map(|gap| gap * gap).sum::<f64>().sqrt(),
            Self::Maximum => gaps.fold(0.0, f64::max),
            Self::Manhattan => gaps.sum(),
        }
    }
}

impl Correlation {
    pub fn parameters(self) -> usize {
        match self {
            Self::Arma(p, q) => p + q,
            Self::ContinuousAr1 | Self::CompoundSymmetric(_) => 1,
            Self::General(order) => order * order.saturating_sub(1) / 2,
            Self::Spatial { has_nugget, .. } => 1 + usize::from(has_nugget),
        }
    }

    pub fn natural(self, free: &[f64]) -> Vec<f64> {
        match self {
            Self::Arma(p, _) => {
                [from_partial(&free[..p], -1.0), from_partial(&free[p..], 1.0)].concat()
            }
            Self::ContinuousAr1 => vec![logistic(free[0])],
            Self::CompoundSymmetric(least) => vec![least + (1.0 - least) * logistic(free[0])],
            Self::General(order) => from_angles(order, free),
            Self::Spatial { .. } => {
                [free[0].exp()].into_iter().chain(free.get(1).copied().map(logistic)).collect()
            }
        }
    }

    /// Not all are finite if the natural parameters are impossible.
    pub fn free(self, natural: &[f64]) -> Vec<f64> {
        match self {
            Self::Arma(p, _) => {
                [to_partial(&natural[..p], -1.0), to_partial(&natural[p..], 1.0)].concat()
            }
            Self::ContinuousAr1 => vec![logit(natural[0])],
            Self::CompoundSymmetric(least) => vec![logit((natural[0] - least) / (1.0 - least))],
            Self::General(order) => to_angles(order, natural),
            Self::Spatial { .. } => {
                [natural[0].ln()].into_iter().chain(natural.get(1).copied().map(logit)).collect()
            }
        }
    }

    /// The correlations of errors at these positions, a row for each.
    pub fn matrix(
        self,
        natural: &[f64],
        positions: &DMatrix<f64>,
    ) -> Result<DMatrix<f64>, OutOfMemory> {
        let order = positions.nrows();
        room_for::<f64>(order.saturating_mul(order))?;
        let gap = |i: usize, j: usize| (positions[i] - positions[j]).abs();
        let with = |of: &dyn Fn(usize, usize) -> f64| {
            DMatrix::from_fn(order, order, |i, j| if i == j { 1.0 } else { of(i, j) })
        };
        Ok(match self {
            Self::Arma(1, 0) | Self::ContinuousAr1 => with(&|i, j| natural[0].powf(gap(i, j))),
            Self::Arma(p, _) => {
                let longest = (positions.max() - positions.min()) as usize;
                room_for::<f64>(longest)?;
                let by_lag = autocorrelations(&natural[..p], &natural[p..], longest);
                with(&|i, j| by_lag[gap(i, j) as usize])
            }
            Self::CompoundSymmetric(_) => with(&|_, _| natural[0]),
            Self::General(all) => {
                let whole = general_matrix(all, natural);
                with(&|i, j| whole[(positions[i] as usize - 1, positions[j] as usize - 1)])
            }
            Self::Spatial { kernel, metric, .. } => {
                let share = 1.0 - natural.get(1).unwrap_or(&0.0);
                with(&|i, j| share * kernel.at(metric.between(positions, i, j) / natural[0]))
            }
        })
    }

    /// For a Markov process, the correlation of errors this far apart.
    fn markov(self, natural: &[f64], dimensions: usize, gap: f64) -> Option<f64> {
        match self {
            Self::Arma(1, 0) | Self::ContinuousAr1 if gap == 1.0 => Some(natural[0]),
            Self::Arma(1, 0) | Self::ContinuousAr1 => Some(natural[0].powf(gap)),
            Self::Spatial { kernel: Kernel::Exponential, has_nugget: false, .. }
                if dimensions == 1 =>
            {
                Some((-gap / natural[0]).exp())
            }
            _ => None,
        }
    }
}

/// Groups whose rows have the same positions, and so the same correlations.
pub struct Pattern {
    pub positions: DMatrix<f64>,
    /// The rows of each group.
    pub groups: Vec<Vec<usize>>,
}

/// The groups, by pattern. Within a group, rows that have one coordinate go in its order.
pub fn patterns(groups: Vec<Vec<usize>>, positions: &DMatrix<f64>) -> Vec<Pattern> {
    let (mut patterns, mut seen) = (Vec::<Pattern>::new(), FxHashMap::default());
    for mut rows in groups.into_iter().filter(|rows| !rows.is_empty()) {
        if positions.ncols() == 1 {
            rows.sort_by(|&a, &b| positions[a].total_cmp(&positions[b]));
        }
        let own = positions.select_rows(&rows);
        let place = *seen
            .entry(own.iter().map(|x| x.to_bits()).collect::<Vec<_>>())
            .or_insert(patterns.len());
        if place == patterns.len() {
            patterns.push(Pattern { positions: own, groups: Vec::new() });
        }
        patterns[place].groups.push(rows);
    }
    patterns
}

/// A way to make the errors of one pattern independent, with variance 1.
pub enum Whitener {
    /// Each error, less a multiple of the one before it, over a standard deviation.
    Markov(Vec<(f64, f64)>),
    /// The sum of so many errors, and then Helmert's contrasts: with the variance of each kind.
    Exchangeable { count: usize, of_sum: f64, of_contrast: f64 },
    /// The upper Cholesky factor. Only this kind takes more than linear time.
    Dense(DMatrix<f64>),
}

impl Whitener {
    /// `None` if the correlations are not positive definite.
    pub fn new(
        correlation: Correlation,
        natural: &[f64],
        positions: &DMatrix<f64>,
    ) -> Result<Option<Self>, OutOfMemory> {
        let count = positions.nrows();
        if let Correlation::CompoundSymmetric(_) = correlation {
            let (of_sum, of_contrast) = (1.0 + (count - 1) as f64 * natural[0], 1.0 - natural[0]);
            return Ok((of_sum > 0.0 && of_contrast > 0.0).then_some(Self::Exchangeable {
                count,
                of_sum,
                of_contrast,
            }));
        }
        let step = |i: usize| {
            let gap = positions[i] - positions[i.saturating_sub(1)];
            let r = correlation.markov(natural, positions.ncols(), gap)?;
            Some(if i == 0 { (0.0, 1.0) } else { (r, (1.0 - r * r).sqrt()) })
        };
        Ok(match (0..count).map(step).collect::<Option<Vec<_>>>() {
            Some(steps) => steps.iter().all(|step| step.1 > 0.0).then_some(Self::Markov(steps)),
            None => {
                cholesky(correlation.matrix(natural, positions)?.as_view()).ok().map(Self::Dense)
            }
        })
    }

    /// Of one group's correlations.
    pub fn log_determinant(&self) -> f64 {
        match self {
            Self::Markov(steps) => steps
                .chunk_by(|a, b| a.1 == b.1)
                .map(|run| 2.0 * run.len() as f64 * run[0].1.ln())
                .sum(),
            Self::Exchangeable { count, of_sum, of_contrast } => {
                of_sum.ln() + (count - 1) as f64 * of_contrast.ln()
            }
            Self::Dense(upper) => upper.diagonal().iter().map(|pivot| 2.0 * pivot.ln()).sum(),
        }
    }

    /// Whitens these groups' rows of a column.
    pub fn apply(&self, groups: &[Vec<usize>], column: &mut [f64]) {
        match self {
            Self::Markov(steps) => {
                for rows in groups {
                    let mut before = 0.0;
                    for (&row, (slope, deviation)) in rows.iter().zip(steps) {
                        (column[row], before) =
                            ((column[row] - slope * before) / deviation, column[row]);
                    }
                }
            }
            Self::Exchangeable { count, of_sum, of_contrast } => {
                for rows in groups {
                    let mut sum = column[rows[0]];
                    for (before, &row) in (1..).map(f64::from).zip(&rows[1..]) {
                        let deviation = (before * (before + 1.0) * of_contrast).sqrt();
                        (column[row], sum) =
                            ((before * column[row] - sum) / deviation, sum + column[row]);
                    }
                    column[rows[0]] = sum / (*count as f64 * of_sum).sqrt();
                }
            }
            Self::Dense(upper) => {
                let rows = || groups.iter().flatten();
                let mut block = DMatrix::from_iterator(
                    upper.nrows(),
                    groups.len(),
                    rows().map(|&row| column[row]),
                );
                Triangular::upper(upper, upper.nrows()).solve(&mut block, true);
                rows().zip(&block).for_each(|(&row, &whitened)| column[row] = whitened);
            }
        }
    }
}
