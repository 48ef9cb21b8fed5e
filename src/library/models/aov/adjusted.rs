//! The means that a fit gives to the cells of a term when all else is equal.
//!
//! Covariates are at their means, and the levels of other factors count equally: these are
//! often called least-squares means. Where a term is orthogonal to the rest, its plain
//! means need no such adjustment.

use super::cells::{Cells, is_categorical, is_factor, variables_of};
use crate::eval::Call;
use crate::formula::{ModelFrame, ModelMatrix, Term};
use crate::library::factors::crossing::{coordinates, indices_along};
use crate::library::models::lm::fit::LinearFit;
use crate::linalg::sum::sum;
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::{DataFrame, Factor, Kind, Matrix, NA_REAL, Result, Value};
use nalgebra::{DMatrix, DVector};

/// Differences below this share of the numbers that they come from are rounding.
const ROUNDING: f64 = 1e-9;
/// A mean can be estimated if the coefficients that are NA have less than this weight in it.
const ESTIMABLE: f64 = 1e-6;

/// Whether no other term is spread unevenly over the cells of `term`, apart from what the
/// variables that they share bring about. One that is nested in it has no other way to be.
pub fn is_orthogonal(
    call: &mut Call,
    fit: &LinearFit,
    frame: &ModelFrame,
    term: &Term,
) -> Result<bool> {
    let mut others = (1..).zip(&frame.terms.terms).filter(|(_, it)| !term.contains(it)).peekable();
    if others.peek().is_none() {
        return Ok(true);
    }
    let (matrix, triangle) = (fit.model_matrix(call)?, fit.triangle()?);
    let own = variables_of(term);
    let cells = Cells::of(call, frame, &own)?;
    let design = matrix.design();
    let mut scratch = vec![0.0; design.rows];
    for (number, other) in others {
        let mut variables = variables_of(other);
        if is_categorical(frame, other)
            && Cells::of(call, frame, &variables)?.nesting_in(&cells).is_some()
        {
            continue;
        }
        variables.retain(|variable| own.contains(variable));
        let margin = Cells::of(call, frame, &variables)?;
        let holders = cells.nesting_in(&margin).unwrap_or_default();
        for &j in triangle.independent().iter().filter(|&&j| matrix.assign[j] == number) {
            interrupt::poll()?;
            let column = design.read(j, 0..design.rows, &mut scratch);
            let (least, greatest) =
                column.iter().fold((f64::MAX, f64::MIN), |(a, b), &x| (a.min(x), b.max(x)));
            let expected = margin.means(|row| column[row] - least);
            let strays = |(mean, holder): (f64, &Option<usize>)| {
                holder.is_some_and(|at| (mean - expected[at]).abs() > ROUNDING * (greatest - least))
            };
            if cells.means(|row| column[row] - least).into_iter().zip(&holders).any(strays) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Says that the `results` for these terms were adjusted, if there are any.
pub fn note_adjustment(call: &mut Call, terms: &[&str], results: &str) {
    if !terms.is_empty() {
        call.advise(&format!(
            "the terms of this fit are not orthogonal, so the {results} for {} are those of the \
             fitted model,\n      with covariates at their means and other factors' levels \
             weighted equally. GNU R's differ.",
            terms.join(", ")
        ));
    }
}

/// A row for each combination of the levels of some factors, with the covariates at their means.
fn grid(frame: &ModelFrame, factors: &[usize], extents: &[usize]) -> Result<ModelFrame> {
    let rows: usize = extents.iter().product();
    let column = |variable: usize| -> Result<_> {
        let name = frame.terms.column_name(variable);
        let column = Value::from(frame.frame.column(name.as_str()));
        if column.is_numeric() {
            let numbers = Matrix::of(&column)?;
            let mean = |x: &[f64]| std::iter::repeat_n(sum(x) / x.len() as f64, rows);
            let means: Vec<f64> = numbers.each_column().flat_map(mean).collect();
            return Ok((name, Matrix::new(means, rows, numbers.columns).into()));
        }
        let factor = match column.kind() {
            Kind::Logical => Factor::of_logical(&column)?,
            _ => Factor::of(&column)?,
        };
        let codes = match factors.iter().position(|&varied| varied == variable) {
            Some(d) => indices_along(extents, d).map(|level| level as i32 + 1).collect(),
            None => vec![1; rows],
        };
        Ok((name, Value::from(Factor::new(codes, factor.levels().clone(), false))))
    };
    let columns = (0..frame.terms.variables.len()).map(column).collect::<Result<Vec<_>>>()?;
    Ok(ModelFrame { terms: frame.terms.clone(), frame: DataFrame::from_columns(columns) })
}

/// For each cell of a crossing of `variables`, its place in that of the `shared` ones.
pub fn places_in_margin(variables: &[usize], extents: &[usize], shared: &[usize]) -> Vec<usize> {
    let place = |cell: usize| {
        let axes = coordinates(cell, extents).zip(extents).zip(variables);
        axes.filter(|(_, variable)| shared.contains(variable))
            .fold(0, |place, ((level, extent), _)| place * extent + level)
    };
    (0..extents.iter().product()).map(place).collect()
}

/// Whether `inner` and all that it is made of, apart from `outer` itself, lie within `cells`.
fn is_nested(
    call: &mut Call,
    frame: &ModelFrame,
    inner: &Term,
    (outer, cells): (&Term, &Cells),
) -> Result<bool> {
    for part in frame.terms.terms.iter().filter(|it| inner.contains(it) && !outer.contains(it)) {
        if !is_categorical(frame, part)
            || Cells::of(call, frame, &variables_of(part))?.nesting_in(cells).is_none()
        {
            return Ok(false);
        }
    }
    Ok(!outer.contains(inner))
}

/// A row for each cell of `term`: the weights of the coefficients in its mean.
fn combinations(
    call: &mut Call,
    fit: &LinearFit,
    frame: &ModelFrame,
    (term, cells): (&Term, &Cells),
) -> Result<DMatrix<f64>> {
    room_for::<f64>(cells.len().saturating_mul(fit.coefficients.rows))?;
    let mut weights = DMatrix::zeros(cells.len(), fit.coefficients.rows);
    if frame.terms.intercept {
        weights.column_mut(0).fill(1.0);
    }
    let own = variables_of(term);
    for (number, other) in (1..).zip(&frame.terms.terms) {
        let mut factors = variables_of(other);
        factors.retain(|&variable| is_factor(frame, variable));
        let others = Cells::of(call, frame, &factors)?;
        let extents = others.crossing.extents();
        // A cell takes the average of the rows of the grid that have its key.
        let (keys, grid_keys) = if is_nested(call, frame, other, (term, cells))? {
            ((0..cells.len()).collect(), others.nesting_in(cells).unwrap_or_default())
        } else {
            let places = places_in_margin(&factors, &extents, &own);
            (
                places_in_margin(&own, &cells.crossing.extents(), &factors),
                places.into_iter().map(Some).collect(),
            )
        };
        let grid = grid(frame, &factors, &extents)?;
        let matrix = ModelMatrix::new(call, &grid, &fit.field("contrasts"))?;
        let (design, mut scratch) = (matrix.design(), vec![0.0; grid.rows()]);
        for j in
            (0..matrix.assign.len().min(weights.ncols())).filter(|&j| matrix.assign[j] == number)
        {
            let mut totals = vec![(0.0, 0.0); cells.len()];
            for (x, key) in design.read(j, 0..design.rows, &mut scratch).iter().zip(&grid_keys) {
                if let Some(key) = *key {
                    totals[key] = (totals[key].0 + x, totals[key].1 + 1.0);
                }
            }
            for (cell, &key) in keys.iter().enumerate() {
                weights[(cell, j)] = totals[key].0 / totals[key].1;
            }
        }
    }
    Ok(weights)
}

pub struct AdjustedMeans {
    /// With 0 for each coefficient that is NA, so that only what can be estimated has a meaning.
    estimates: DVector<f64>,
    /// A column for each cell, whose squared length is its mean's variance over that of the errors.
    loadings: DMatrix<f64>,
    /// A column for each cell: how far its mean rests on coefficients that are NA.
    unknowns: DMatrix<f64>,
}

impl AdjustedMeans {
    pub fn of(
        call: &mut Call,
        fit: &LinearFit,
        frame: &ModelFrame,
        term: &Term,
        cells: &Cells,
    ) -> Result<Self> {
        let weights = combinations(call, fit, frame, (term, cells))?;
        let triangle = fit.triangle()?;
        let known = weights.select_columns(triangle.independent());
        let coefficients = fit.coefficients.view().column(0).select_rows(triangle.independent());
        let unknowns =
            weights.select_columns(triangle.dependent()) - &known * triangle.dependencies();
        Ok(Self {
            estimates: &known * coefficients,
            loadings: (&known * triangle.inverse()).transpose(),
            unknowns: unknowns.transpose(),
        })
    }

    /// NA for a cell whose mean the data cannot tell.
    pub fn means(&self) -> Vec<f64> {
        let mean = |cell: usize| {
            let is_known = self.unknowns.column(cell).norm() < ESTIMABLE;
            if is_known { self.estimates[cell] } else { NA_REAL }
        };
        (0..self.estimates.len()).map(mean).collect()
    }

    /// The mean of `b` less that of `a`, and its variance over that of the errors.
    pub fn difference(&self, a: usize, b: usize) -> Option<(f64, f64)> {
        let distance = |of: &DMatrix<f64>| of.column(b).metric_distance(&of.column(a));
        (distance(&self.unknowns) < ESTIMABLE)
            .then(|| (self.estimates[b] - self.estimates[a], distance(&self.loadings).powi(2)))
    }
}
