//! Many responses on one well-conditioned design. Projecting them on its orthonormal basis loses
//! about a digit at most, so they are spared refinement, and each is read once.

use super::blocks::Centres;
use super::{FitError, Problem, Solution};
use crate::linalg::bridge::{as_faer, worth_sharing, zeros};
use crate::linalg::kernels::{dot, vectorised};
use crate::linalg::product::multiply;
use crate::system::memory::filled;
use crate::system::threads::map_each;
use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, Par};
use nalgebra::DMatrix;

const MANY: usize = 256;
/// The most that the variance inflation factors may be on average.
const MOST_INFLATION: f64 = 10.0;
const ELEMENTS_IN_CACHE: usize = 32_000;

/// `None` if the problem is not of this kind, or if some response is not finite.
pub fn projected(problem: &Problem) -> Result<Option<Solution>, FitError> {
    let (rows, width, count) =
        (problem.design.rows, problem.design.width(), problem.responses.len());
    if count < MANY.max(width) {
        return Ok(None);
    }
    let triangle = Problem { responses: &[], ..*problem }.factorise()?;
    let rank = triangle.rank();
    if rank == 0 || triangle.factor().inflation() > MOST_INFLATION * rank as f64 {
        return Ok(None);
    }
    let (design, mut x) = (&problem.design.select(triangle.independent()), zeros(rows, rank)?);
    let shifts: Vec<f64> = (0..rank).map(|position| triangle.shift(position)).collect();
    let unweighted = Problem { design, responses: &[], weights: None, ..*problem };
    unweighted.fill(0..rows, Centres::Shifts(&shifts), x.as_mut_slice(), rows);
    let basis = multiply((&x).into(), (&triangle.factor().inverse()).into())?;
    let weights = problem.weights.map_or_else(|| vec![1.0; rows], <[f64]>::to_vec);
    let weighted_basis = basis.map_with_location(|row, _, q| q * weights[row]);
    let total: f64 = weights.iter().sum();

    let mut residuals = filled(rows.saturating_mul(count), 0.0)?;
    let per_task = (ELEMENTS_IN_CACHE / rows).max(16);
    let tasks = residuals.chunks_mut(per_task * rows).zip(problem.responses.chunks(per_task));
    let parts =
        map_each(tasks, worth_sharing(rows * count * rank), &|_, (residuals, responses)| {
            let mut means = Vec::with_capacity(responses.len());
            vectorised(
                #[inline(always)]
                || {
                    for (centred, y) in residuals.chunks_mut(rows).zip(responses) {
                        let mean = if problem.intercept { dot(y, &weights) / total } else { 0.0 };
                        centred.iter_mut().zip(*y).for_each(|(centred, y)| *centred = y - mean);
                        means.push(mean);
                    }
                },
            );
            let mut effects = vec![0.0; rank * responses.len()];
            let mut z = MatMut::from_column_major_slice_mut(&mut effects, rank, responses.len());
            let y = MatMut::from_column_major_slice_mut(residuals, rows, responses.len());
            let across = as_faer(weighted_basis.as_view()).transpose();
            matmul(z.as_mut(), Accum::Replace, across, y.as_ref(), 1.0, Par::Seq);
            matmul(y, Accum::Add, as_faer(basis.as_view()), z.as_ref(), -1.0, Par::Seq);
            (effects, means)
        });
    let (effects, means): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let (effects, means) = (DMatrix::from_vec(rank, count, effects.concat()), means.concat());
    if effects.iter().any(|effect| !effect.is_finite()) {
        return Ok(None);
    }

    let mut estimates = effects.clone();
    triangle.solve(&mut estimates, false);
    triangle.unshift(&mut estimates);
    estimates.row_mut(0).iter_mut().zip(&means).for_each(|(intercept, mean)| *intercept += mean);
    let mut coefficients = zeros(width, count)?;
    for (&j, estimates) in triangle.independent().iter().zip(estimates.row_iter()) {
        coefficients.set_row(j, &estimates);
    }
    let triangle = triangle.with_responses(&effects, &means);
    Ok(Some(Solution { triangle, coefficients, residuals }))
}
