//! Stage 3: iterative refinement, b += (R'R)⁻¹X'r, with the residual r and X'r in double-double.

use super::blocks::{BLOCK, Tasks, blocks, by_slot, linear_combination};
use super::{FitError, Problem, Solution, Triangle};
use crate::linalg::bridge::worth_sharing;
use crate::linalg::design::{Design, MISSING, Piece};
use crate::linalg::kernels::{multiply_add, norm, product_error, vectorised};
use crate::linalg::sum::Sum;
use crate::system::interrupt::{self, Interrupted};
use crate::system::memory::filled;
use crate::system::threads::map_each;
use nalgebra::DMatrix;
use std::ops::Range;

pub const MOST_STEPS: usize = 5;
/// A step this small beside its coefficient leaves an error below the last digit.
const SETTLED: f64 = 1e-9;
/// A change this small beside the residuals is not worth another pass over a large design.
const UNSEEN: f64 = 1e-13;
/// What setting up for one response costs, in multiplications.
const LEAST_WORK: usize = 2000;
const TASKS: usize = 16;

pub fn refined(problem: &Problem, triangle: Triangle) -> Result<Solution, FitError> {
    let (rows, design) = (problem.design.rows, &problem.design.select(triangle.independent()));
    let count = problem.responses.len();
    let mut residuals = filled(rows.saturating_mul(count), 0.0)?;
    // Long responses share out their rows instead.
    let work = rows.saturating_mul(16 * design.width()).max(LEAST_WORK);
    let shared = !worth_sharing(work) && worth_sharing(work.saturating_mul(count));
    let (width, per_task) = (problem.design.width(), count.div_ceil(TASKS).max(1));
    let tasks = residuals.chunks_mut(per_task * rows.max(1));
    let solved = map_each(tasks, shared, &|task, residuals| {
        let mut coefficients = Vec::with_capacity(per_task * width);
        for (residuals, k) in residuals.chunks_mut(rows.max(1)).zip(task * per_task..) {
            let (start, y) = (triangle.regression_of(width + k), problem.responses[k]);
            let b = refine(&triangle, design, (y, problem.weights), start.as_slice(), residuals)?;
            coefficients.extend(triangle.spread(b.into_iter().map(Sum::value)));
        }
        Ok(coefficients)
    });
    let mut all = solved.into_iter().collect::<Result<Vec<_>, Interrupted>>()?.concat();
    all.resize(width * count, 0.0);
    let coefficients = DMatrix::from_vec(width, count, all);
    Ok(Solution { triangle, coefficients, residuals })
}

fn refine(
    triangle: &Triangle,
    design: &Design,
    (y, weights): (&[f64], Option<&[f64]>),
    start: &[f64],
    residuals: &mut [f64],
) -> Result<Vec<Sum>, Interrupted> {
    let mut b: Vec<Sum> = start.iter().copied().map(Sum::of).collect();
    let mut previous = f64::INFINITY;
    for round in 1..=MOST_STEPS {
        interrupt::poll()?;
        let (step, size) = correction(triangle, &gradient(design, y, weights, &b, residuals));
        // Past the limits of conditioning, steps grow and would only do harm.
        if size >= previous || size.is_nan() {
            break;
        }
        previous = size;
        b.iter_mut().zip(&step).for_each(|(b, &step)| b.add(step));
        if round == MOST_STEPS
            || b.iter().zip(&step).all(|(b, step)| step.abs() <= SETTLED * b.high.abs())
        {
            if design.rows <= BLOCK || size > UNSEEN * norm(residuals) {
                linear_combination(design, (-step).as_slice(), residuals);
            }
            break;
        }
    }
    Ok(b)
}

/// Running sums side by side, so that vector units can add to them.
#[derive(Clone, Copy, Default)]
struct Lanes {
    high: [f64; LANES],
    low: [f64; LANES],
}

const LANES: usize = 32;

impl Lanes {
    /// Adds one half to the other until one sum is left, which vector units can do too.
    #[inline(always)]
    fn total(mut self) -> Sum {
        for half in (0..LANES.ilog2()).rev().map(|power| 1 << power) {
            for lane in 0..half {
                let mut sum =
                    Sum { high: self.high[lane], low: self.low[lane] + self.low[lane + half] };
                sum.add(self.high[lane + half]);
                (self.high[lane], self.low[lane]) = (sum.high, sum.low);
            }
        }
        Sum { high: self.high[0], low: self.low[0] }
    }
}

/// Solves R'R step = `gradient`, and gives the length of the change in the fitted values too.
pub fn correction(triangle: &Triangle, gradient: &[Sum]) -> (DMatrix<f64>, f64) {
    let of_shifted = |position: usize, _| {
        let mut product = gradient[position];
        product.add_product(-triangle.shift(position), gradient[0].high);
        product.value() - triangle.shift(position) * gradient[0].low
    };
    let mut step = DMatrix::from_fn(gradient.len(), 1, of_shifted);
    triangle.solve(&mut step, true);
    let size = step.norm();
    triangle.solve(&mut step, false);
    triangle.unshift(&mut step);
    (step, size)
}

/// Writes r = y - Xb to `residuals`, and gives X'Wr.
pub fn gradient(
    design: &Design,
    y: &[f64],
    weights: Option<&[f64]>,
    b: &[Sum],
    residuals: &mut [f64],
) -> Vec<Sum> {
    let pieces = design.pieces();
    let by_slot = by_slot(&pieces, b, Sum::default(), Sum::of(MISSING));
    let task = |rows: Range<usize>, residuals: &mut [f64]| {
        let height = BLOCK.min(rows.len());
        let mut space = vec![0.0; 3 * height];
        let (scratch, halves) = space.split_at_mut(height);
        let mut of_columns = vec![Lanes::default(); pieces.len()];
        let mut of_slots: Vec<_> = by_slot.iter().map(|b| vec![Sum::default(); b.len()]).collect();
        vectorised(
            #[inline(always)]
            || {
                for (block, residuals) in blocks(rows, BLOCK).zip(residuals.chunks_mut(BLOCK)) {
                    let (high, low) = halves[..2 * block.len()].split_at_mut(block.len());
                    high.copy_from_slice(&y[block.clone()]);
                    low.fill(0.0);
                    for (piece, by_slot) in pieces.iter().zip(&by_slot) {
                        match piece {
                            &Piece::Column(j) => {
                                let x = design.read(j, block.clone(), scratch);
                                subtract_multiple(high, low, b[j], x);
                            }
                            Piece::Indicators(factor) => {
                                subtract(high, low, block.clone().map(|i| by_slot[factor.slot(i)]))
                            }
                        }
                    }
                    round_and_weigh(high, low, residuals, weights.map(|all| &all[block.clone()]));
                    for (k, piece) in pieces.iter().enumerate() {
                        match piece {
                            &Piece::Column(j) => {
                                let x = design.read(j, block.clone(), scratch);
                                add_products(&mut of_columns[k], high, low, x);
                            }
                            Piece::Indicators(factor) => {
                                for ((row, &high), &low) in block.clone().zip(&*high).zip(&*low) {
                                    of_slots[k][factor.slot(row)].merge(Sum { high, low });
                                }
                            }
                        }
                    }
                }
                let mut totals = Vec::with_capacity(b.len());
                for (k, piece) in pieces.iter().enumerate() {
                    match piece {
                        Piece::Column(_) => totals.push(of_columns[k].total()),
                        Piece::Indicators(factor) => {
                            totals.extend(factor.marked.iter().map(|&level| of_slots[k][level]))
                        }
                    }
                }
                totals
            },
        )
    };
    let parts = Tasks::new(design.rows, 16 * design.width(), BLOCK).map_into(residuals, &task);
    (0..b.len()).map(|j| parts.iter().map(|part| part[j]).collect()).collect()
}

#[inline(always)]
fn subtract(high: &mut [f64], low: &mut [f64], terms: impl Iterator<Item = Sum>) {
    for ((high, low), term) in high.iter_mut().zip(low).zip(terms) {
        let mut residual = Sum { high: *high, low: *low - term.low };
        residual.add(-term.high);
        (*high, *low) = (residual.high, residual.low);
    }
}

#[inline(always)]
fn subtract_multiple(high: &mut [f64], low: &mut [f64], b: Sum, x: &[f64]) {
    for ((high, low), &x) in high.iter_mut().zip(low).zip(x) {
        let mut residual = Sum { high: *high, low: multiply_add(x, -b.low, *low) };
        residual.add_product(x, -b.high);
        (*high, *low) = (residual.high, residual.low);
    }
}

/// Rounds the residuals into `rounded`, and leaves them weighted in `high` and `low`.
#[inline(always)]
fn round_and_weigh(
    high: &mut [f64],
    low: &mut [f64],
    rounded: &mut [f64],
    weights: Option<&[f64]>,
) {
    for ((high, low), rounded) in high.iter_mut().zip(low.iter_mut()).zip(rounded) {
        let mut residual = Sum::of(*high);
        residual.add(*low);
        (*rounded, *high, *low) = (residual.high, residual.high, residual.low);
    }
    for ((high, low), &weight) in high.iter_mut().zip(low).zip(weights.unwrap_or_default()) {
        (*high, *low) = if weight == 0.0 {
            (0.0, 0.0)
        } else {
            (*high * weight, multiply_add(*low, weight, product_error(*high, weight)))
        };
    }
}

#[inline(always)]
fn add_products(sums: &mut Lanes, high: &[f64], low: &[f64], x: &[f64]) {
    #[inline(always)]
    fn add(sums: &mut Lanes, high: &[f64], low: &[f64], x: &[f64]) {
        let lanes = sums.high.iter_mut().zip(&mut sums.low);
        for ((sum_high, sum_low), ((high, low), x)) in lanes.zip(high.iter().zip(low).zip(x)) {
            let mut sum = Sum { high: *sum_high, low: multiply_add(*x, *low, *sum_low) };
            sum.add_product(*x, *high);
            (*sum_high, *sum_low) = (sum.high, sum.low);
        }
    }
    let [high, low, x] = [high, low, x].map(<[f64]>::as_chunks::<LANES>);
    for ((high, low), x) in high.0.iter().zip(low.0).zip(x.0) {
        add(sums, high, low, x);
    }
    add(sums, high.1, low.1, x.1);
}
