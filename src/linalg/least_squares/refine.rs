//! Stage 3: iterative refinement, b += (R'R)⁻¹X'r, with the residual r and X'r in double-double.

use super::blocks::{BLOCK, Tasks, blocks, linear_combination};
use super::{FitError, Problem, Solution, Triangle};
use crate::linalg::design::Design;
use crate::linalg::kernels::{norm, vectorised};
use crate::linalg::sum::Sum;
use crate::system::interrupt;
use crate::system::memory::filled;
use nalgebra::DMatrix;

pub const MOST_STEPS: usize = 5;
/// A step this small beside its coefficient leaves an error below the last digit.
const SETTLED: f64 = 1e-9;
/// A change this small beside the residuals is not worth another pass over a large design.
const UNSEEN: f64 = 1e-13;

pub fn refined(problem: &Problem, triangle: Triangle) -> Result<Solution, FitError> {
    let (rows, design) = (problem.design.rows, &problem.design.select(triangle.independent()));
    let mut coefficients = DMatrix::zeros(problem.design.width(), problem.responses.len());
    let mut residuals = filled(rows.saturating_mul(problem.responses.len()), 0.0)?;
    for (k, (y, residuals)) in
        problem.responses.iter().zip(residuals.chunks_mut(rows.max(1))).enumerate()
    {
        let mut b: Vec<Sum> = triangle
            .regression_of(problem.design.width() + k)
            .iter()
            .copied()
            .map(Sum::of)
            .collect();
        let mut previous = f64::INFINITY;
        for round in 1..=MOST_STEPS {
            interrupt::poll()?;
            let (step, size) =
                correction(&triangle, &gradient(design, y, problem.weights, &b, residuals));
            // Past the limits of conditioning, steps grow and would only do harm.
            if size >= previous || size.is_nan() {
                break;
            }
            previous = size;
            b.iter_mut().zip(&step).for_each(|(b, &step)| b.add(step));
            if round == MOST_STEPS
                || b.iter().zip(&step).all(|(b, step)| step.abs() <= SETTLED * b.high.abs())
            {
                if rows <= BLOCK || size > UNSEEN * norm(residuals) {
                    linear_combination(design, (-step).as_slice(), residuals);
                }
                break;
            }
        }
        coefficients.column_mut(k).copy_from_slice(&triangle.spread(b.into_iter().map(Sum::value)));
    }
    Ok(Solution { triangle, coefficients, residuals })
}

/// Many running sums side by side, so that vector units can add to them.
struct Lanes {
    high: Vec<f64>,
    low: Vec<f64>,
}

const LANES: usize = 128;

impl Lanes {
    fn total(&self) -> Sum {
        self.high.iter().zip(&self.low).map(|(&high, &low)| Sum { high, low }).collect()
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
    triangle.factor().solve(&mut step, true);
    let size = step.norm();
    triangle.factor().solve(&mut step, false);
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
    let parts = Tasks::new(design.rows, 16 * design.width(), BLOCK).map_into(
        residuals,
        &|rows, residuals| {
            let height = BLOCK.min(rows.len());
            let lanes =
                || Lanes { high: vec![0.0; LANES.min(height)], low: vec![0.0; LANES.min(height)] };
            let (mut gradient, mut space): (Vec<Lanes>, _) =
                (b.iter().map(|_| lanes()).collect(), vec![0.0; 3 * height]);
            let (scratch, halves) = space.split_at_mut(height);
            vectorised(
                #[inline(always)]
                || {
                    for (block, residuals) in blocks(rows, BLOCK).zip(residuals.chunks_mut(BLOCK)) {
                        let (high, low) = halves[..2 * block.len()].split_at_mut(block.len());
                        high.copy_from_slice(&y[block.clone()]);
                        low.fill(0.0);
                        for (j, &b) in b.iter().enumerate() {
                            subtract_multiple(high, low, b, design.read(j, block.clone(), scratch));
                        }
                        round_and_weigh(
                            high,
                            low,
                            residuals,
                            weights.map(|weights| &weights[block.clone()]),
                        );
                        for (j, sum) in gradient.iter_mut().enumerate() {
                            add_products(sum, high, low, design.read(j, block.clone(), scratch));
                        }
                    }
                },
            );
            gradient.iter().map(Lanes::total).collect::<Vec<Sum>>()
        },
    );
    (0..b.len()).map(|j| parts.iter().map(|part| part[j]).collect()).collect()
}

#[inline(always)]
fn subtract_multiple(high: &mut [f64], low: &mut [f64], b: Sum, x: &[f64]) {
    for ((high, low), &x) in high.iter_mut().zip(low).zip(x) {
        let mut residual = Sum { high: *high, low: x.mul_add(-b.low, *low) };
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
        let product = *high * weight;
        (*high, *low) = if weight == 0.0 {
            (0.0, 0.0)
        } else {
            (product, low.mul_add(weight, high.mul_add(weight, -product)))
        };
    }
}

#[inline(always)]
fn add_products(sums: &mut Lanes, high: &[f64], low: &[f64], x: &[f64]) {
    for ((high, low), x) in high.chunks(LANES).zip(low.chunks(LANES)).zip(x.chunks(LANES)) {
        let lanes = sums.high.iter_mut().zip(&mut sums.low);
        for ((sum_high, sum_low), ((high, low), x)) in lanes.zip(high.iter().zip(low).zip(x)) {
            let mut sum = Sum { high: *sum_high, low: x.mul_add(*low, *sum_low) };
            sum.add_product(*x, *high);
            (*sum_high, *sum_low) = (sum.high, sum.low);
        }
    }
}
