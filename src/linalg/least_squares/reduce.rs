//! Stage 1: from the rows of [X y] to an upper triangle with the same inner products.

use super::blocks::{Centres, Tasks, blocks};
use super::{FitError, Problem};
use crate::linalg::bridge::zeros;
use crate::linalg::householder::Qr;
use crate::linalg::product::accumulate;
use crate::linalg::triangular::{Triangular, cholesky};
use crate::system::interrupt;
use crate::system::memory::room_for;
use faer::{MatRef, Par};
use nalgebra::DMatrix;
use std::ops::Range;

/// Below this many elements, QR is quick enough to need no rival.
const LARGE: usize = 20_000;
/// Cross-products lose as many digits as the variance inflation factors have. This leaves 12.
pub const MOST_INFLATION: f64 = 2000.0;

/// A row for each column of the design, or for each of its rows if those are fewer.
pub fn to_triangle(problem: &Problem, centres: Centres) -> Result<DMatrix<f64>, FitError> {
    let (rows, columns) = (problem.design.rows, problem.design.width());
    room_for::<[f64; 20]>(problem.width().saturating_mul(rows.min(columns + 1)))?;
    let is_safe = |triangle: Triangular| triangle.inflation() <= MOST_INFLATION;
    if rows * columns >= LARGE
        && rows >= 2 * (columns + 1)
        && let Some(triangle) = from_products(&cross_products(problem, centres)?, columns, is_safe)
    {
        return Ok(triangle);
    }
    let triangle = by_reflections(problem, centres)?;
    match triangle.column_iter().position(|column| column.iter().any(|x| !x.is_finite())) {
        Some(column) => Err(FitError::NotFinite(column)),
        None if triangle.nrows() > columns => Ok(triangle.rows(0, columns).into_owned()),
        None => Ok(triangle),
    }
}

/// The upper triangle of X'X, beside X'y, and below them one response's products if there is any.
pub fn cross_products(problem: &Problem, centres: Centres) -> Result<DMatrix<f64>, FitError> {
    const ELEMENTS_IN_CACHE: usize = 48_000;
    let (width, columns) = (problem.width(), problem.design.width());
    // The products of later responses with one another are not needed.
    let square = width.min(columns + 1);
    let height = (ELEMENTS_IN_CACHE / width).clamp(256, 4096).next_multiple_of(8);
    let partial_sums =
        Tasks::new(problem.design.rows, square * (width - square / 2) + 4 * width, height).map(
            &|rows| {
                // A stride of a power of two would put every column in the same few cache lines.
                let stride = height + 8;
                let mut buffer = vec![0.0; stride * width];
                let (mut sum, mut others) =
                    (DMatrix::zeros(square, square), DMatrix::zeros(width - square, square));
                for block in blocks(rows, height).take_while(|_| interrupt::poll().is_ok()) {
                    problem.fill(block.clone(), centres, &mut buffer, stride);
                    let block = MatRef::from_column_major_slice(&buffer, stride, width)
                        .subrows(0, block.len());
                    let (leading, later) = block.split_at_col(square);
                    accumulate(&mut sum, leading.transpose(), leading, true, Par::Seq);
                    accumulate(&mut others, later.transpose(), leading, false, Par::Seq);
                }
                DMatrix::from_fn(square, width, |i, j| {
                    if j < square { sum[(j, i)] } else { others[(j - square, i)] }
                })
            },
        );
    interrupt::poll()?;
    Ok(partial_sums.into_iter().fold(DMatrix::zeros(square, width), |total, part| total + part))
}

/// The Cholesky factor of some `products` beside the effects, if it can be had and `is_safe`.
pub fn from_products(
    products: &DMatrix<f64>,
    columns: usize,
    is_safe: impl Fn(Triangular) -> bool,
) -> Option<DMatrix<f64>> {
    let in_range = (0..products.nrows()).all(|j| (1e-200..1e200).contains(&products[(j, j)]))
        && products.iter().all(|x| x.is_finite());
    let factor = cholesky(products.view((0, 0), (columns, columns))).ok().filter(|_| in_range)?;
    let (triangle, width) = (Triangular::upper(&factor, columns), products.ncols());
    let mut effects = products.view((0, columns), (columns, width - columns)).into_owned();
    triangle.solve(&mut effects, true);
    let joined =
        |i: usize, j: usize| if j < columns { factor[(i, j)] } else { effects[(i, j - columns)] };
    is_safe(triangle).then(|| DMatrix::from_fn(columns, width, joined))
}

/// Tall-skinny QR: each block of rows is reduced together with the triangle so far.
fn by_reflections(problem: &Problem, centres: Centres) -> Result<DMatrix<f64>, FitError> {
    // One row more than the design needs shows a response that is not finite, even with no design.
    let (width, kept) = (problem.width(), problem.width().min(problem.design.width() + 1));
    let height = (8 * kept).max(1000);
    let task = |rows: Range<usize>| {
        blocks(rows, height).try_fold(DMatrix::zeros(0, width), |above: DMatrix<f64>, block| {
            interrupt::poll()?;
            let (top, total) = (above.nrows(), above.nrows() + block.len());
            let mut stack = zeros(total, width)?;
            stack.rows_mut(0, top).copy_from(&above);
            problem.fill(
                block,
                centres,
                &mut stack.as_mut_slice()[top.min(total * width)..],
                total,
            );
            Ok::<_, FitError>(Qr::top_of_triangle(stack, kept))
        })
    };
    let mut triangles =
        Tasks::new(problem.design.rows, width * kept, height).map(&task).into_iter();
    let first = triangles.next().unwrap_or_else(|| Ok(DMatrix::zeros(0, width)))?;
    triangles.try_fold(first, |above, below| Ok(merged(&above, &below?, kept)))
}

/// The triangle for the rows of two others together.
pub fn merged(above: &DMatrix<f64>, below: &DMatrix<f64>, most_rows: usize) -> DMatrix<f64> {
    let top = above.nrows();
    let entry = |i: usize, j: usize| if i < top { above[(i, j)] } else { below[(i - top, j)] };
    Qr::top_of_triangle(DMatrix::from_fn(top + below.nrows(), above.ncols(), entry), most_rows)
}
