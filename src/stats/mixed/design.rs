//! The columns of a mixed model, and the parameters of the variances of its effects.
//!
//! Each set of columns is made orthogonal and of unit size. So cross-products lose few digits, and
//! the search takes the same path whatever the units and origins of the predictors are.

use super::Stopped;
use super::search::Criterion;
use crate::linalg::penalised::{ByTerm, Grouping, Layout};
use crate::linalg::product::{Operand, multiply};
use crate::linalg::triangular::Triangular;
use crate::stats::optimise::Point;
use crate::system::memory::OutOfMemory;
use nalgebra::DMatrix;

/// The form of the variance matrix of one level's effects.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Shape {
    General,
    Diagonal,
    /// A multiple of the identity.
    Identity,
    CompoundSymmetric,
}

impl Shape {
    pub fn parameters(self, width: usize) -> usize {
        match self {
            Self::General => width * (width + 1) / 2,
            Self::Diagonal => width,
            Self::Identity => 1,
            Self::CompoundSymmetric => width.min(2),
        }
    }
}

#[derive(Clone)]
pub struct RandomTerm {
    /// The level of each row, counted from 0.
    pub codes: Vec<u32>,
    pub levels: usize,
    pub columns: DMatrix<f64>,
    pub shape: Shape,
}

/// How the columns as given relate to the standard ones: given = standard × `triangle`.
pub struct Basis {
    pub triangle: DMatrix<f64>,
    pub inverse: DMatrix<f64>,
}

impl Basis {
    /// The standard columns, and the way back.
    fn of(columns: &DMatrix<f64>) -> Result<(DMatrix<f64>, Self), OutOfMemory> {
        let mut squares = multiply(Operand::from(columns).t(), columns.into())?;
        squares /= columns.nrows() as f64;
        // Any triangle would be right, so a ridge may make one for columns that are dependent.
        squares.set_diagonal(
            &squares.diagonal().map(|x| if x > 0.0 { x * (1.0 + 1e-11) } else { 1.0 }),
        );
        let order = squares.nrows();
        let triangle = match squares.cholesky() {
            Some(factor) => factor.l().transpose(),
            None => DMatrix::identity(order, order),
        };
        let inverse = Triangular::upper(&triangle, order).inverse();
        Ok((multiply(columns.into(), (&inverse).into())?, Self { triangle, inverse }))
    }

    /// The root mean square of each given column.
    fn sizes(&self) -> Point {
        Point::from_iterator(self.triangle.ncols(), self.triangle.column_iter().map(|it| it.norm()))
    }
}

pub struct Design {
    pub(super) layout: Layout,
    pub(super) fixed: DMatrix<f64>,
    pub(super) fixed_basis: Basis,
    pub(super) random: ByTerm,
    pub(super) bases: Vec<Basis>,
    pub(super) shapes: Vec<Shape>,
}

/// The lower triangular matrix with these elements, column by column.
pub fn lower_triangle(order: usize, elements: &[f64]) -> DMatrix<f64> {
    let mut matrix = DMatrix::zeros(order, order);
    lower_positions(order).zip(elements).for_each(|(at, &element)| matrix[at] = element);
    matrix
}

/// The rows and columns of a lower triangle, column by column.
pub fn lower_positions(order: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..order).flat_map(move |column| (column..order).map(move |row| (row, column)))
}

/// The lower triangular L, with no negative diagonal element, for which LL' = FF'.
pub fn triangular_root(factor: &DMatrix<f64>) -> DMatrix<f64> {
    let mut lower = factor.transpose().qr().r().transpose();
    for j in 0..lower.ncols() {
        let sign = lower[(j, j)].signum();
        // Adding zero turns -0 into 0.
        lower.column_mut(j).apply(|x| *x = *x * sign + 0.0);
    }
    lower
}

impl Design {
    /// `fixed` has full rank.
    pub fn new(fixed: &DMatrix<f64>, terms: &[RandomTerm]) -> Result<Self, OutOfMemory> {
        let (fixed, fixed_basis) = Basis::of(fixed)?;
        let (random, bases) = terms
            .iter()
            .map(|term| Basis::of(&term.columns))
            .collect::<Result<(Vec<_>, Vec<_>), _>>()?;
        let grouping = |term: &RandomTerm| Grouping {
            codes: term.codes.clone(),
            levels: term.levels,
            width: term.columns.ncols(),
        };
        let layout = Layout::new(terms.iter().map(grouping).collect());
        let shapes = terms.iter().map(|term| term.shape).collect();
        Ok(Self { layout, fixed, fixed_basis, random, bases, shapes })
    }

    fn forms(&self) -> impl Iterator<Item = (Shape, &Basis, usize)> {
        self.shapes
            .iter()
            .zip(&self.bases)
            .map(|(&shape, basis)| (shape, basis, basis.triangle.nrows()))
    }

    /// Parameters for effects that are about as large as the errors.
    pub(super) fn start(&self) -> Point {
        let mut start = Vec::new();
        for (shape, _, width) in self.forms() {
            match shape {
                Shape::General => {
                    start.extend(lower_positions(width).map(|(i, j)| f64::from(i == j)))
                }
                _ => start.extend(vec![1.0; shape.parameters(width)]),
            }
        }
        start.into()
    }

    /// For each term, an F such that σ²FF' is the variance of a level's effects.
    pub(super) fn factors(&self, mut parameters: &[f64], unit: f64) -> ByTerm {
        let factor = |(shape, basis, width): (Shape, &Basis, usize)| {
            let own;
            (own, parameters) = parameters.split_at(shape.parameters(width));
            let identity = || DMatrix::identity(width, width);
            unit * match shape {
                Shape::General => &basis.inverse * lower_triangle(width, own),
                Shape::Diagonal => DMatrix::from_diagonal(
                    &Point::from_column_slice(own).component_div(&basis.sizes()),
                ),
                Shape::Identity | Shape::CompoundSymmetric => {
                    let shared = (own[own.len() - 1] - own[0]) / width as f64;
                    (identity() * own[0]).add_scalar(shared) / basis.sizes().mean()
                }
            }
        };
        self.forms().map(factor).collect()
    }

    /// The parameters of these factors, if every term is of the general shape.
    pub(super) fn parameters(&self, factors: &[DMatrix<f64>], unit: f64) -> Point {
        let mut parameters = Vec::new();
        for factor in self.standard(factors) {
            let lower = triangular_root(&factor) / unit;
            parameters.extend(lower_positions(lower.nrows()).map(|at| lower[at]));
        }
        parameters.into()
    }

    /// The factors for the standard columns that give the same model.
    pub(super) fn standard(&self, factors: &[DMatrix<f64>]) -> ByTerm {
        self.bases.iter().zip(factors).map(|(basis, factor)| &basis.triangle * factor).collect()
    }

    /// Sets to zero those of the first `count` parameters that are zero but for rounding.
    pub(super) fn settle(
        f: &mut Criterion,
        x: Point,
        value: f64,
        count: usize,
    ) -> Result<Point, Stopped> {
        for nearly_zero in [1e-3, 1e-5] {
            let settled =
                x.map_with_location(
                    |i, _, x| if i < count && x.abs() < nearly_zero { 0.0 } else { x },
                );
            if settled == x || f(&settled)? <= value + 1e-12 * (value.abs() + 100.0) {
                return Ok(settled);
            }
        }
        Ok(x)
    }
}
