//! The typed view of a fit. Users take fits apart and alter them, so all is read from the list.

use super::decomposition::{Decomposition, stored_triangle, weighted_rows};
use super::streamed::object::{Totals, needs_rows};
use crate::eval::{Call, FromValue, converted};
use crate::formula::{ModelFrame, ModelMatrix, Terms, are_alike};
use crate::library::matrix::qr::QrView;
use crate::library::models::origin;
use crate::library::models::own_rows::data_changed;
use crate::linalg::least_squares::Triangle;
use crate::linalg::sum;
use crate::value::elementwise::zip;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{Error, Matrix, Result, Text, Value, Vector, subset};
use crate::{bail, error};
use nalgebra::DMatrix;
use std::rc::Rc;

#[derive(Clone)]
pub struct LinearFit {
    pub value: Value,
    /// A column for each response, with NA for a dependent column of the design.
    pub coefficients: Matrix,
    /// A column for each response, unweighted.
    pub residuals: Matrix,
    pub weights: Option<Vector<f64>>,
    pub rank: usize,
    pub residual_df: f64,
    /// What a fit from a stream has in place of rows.
    pub totals: Option<Rc<Totals>>,
}

/// A plain vector if there is one response, and otherwise a matrix.
pub fn by_response(columns: Matrix) -> Value {
    if columns.columns == 1 {
        Value::Reals(columns.elements().clone().bare()).with_names(columns.row_names())
    } else {
        columns.into()
    }
}

impl FromValue for LinearFit {
    const EXPECTED: &'static str = "a fit from lm(), aov() or glm()";

    fn from_value(value: &Value) -> Option<Self> {
        Self::new(value, Matrix::from_value(value.field("residuals")?)?, None)
    }

    fn objection(value: &Value) -> Option<Error> {
        Totals::of(value).map(|_| needs_rows("this function"))
    }
}

impl LinearFit {
    fn new(value: &Value, residuals: Matrix, totals: Option<Rc<Totals>>) -> Option<Self> {
        let coefficients = Matrix::from_value(value.field("coefficients")?)?;
        let weights = value
            .field("weights")
            .filter(|weights| !weights.is_null())
            .map(|weights| weights.coerce::<f64>())
            .transpose()
            .ok()?;
        let (rank, residual_df) =
            (usize::from_value(value.field("rank")?)?, value.field("df.residual")?.first()?);
        let agree = rank <= coefficients.rows
            && coefficients.columns == residuals.columns
            && residuals.columns > 0;
        (agree && weights.as_ref().is_none_or(|weights| weights.len() == residuals.rows)).then(
            || Self {
                value: value.clone(),
                coefficients,
                residuals,
                weights,
                rank,
                residual_df,
                totals,
            },
        )
    }

    /// A fit for a caller that reads none of its rows, so that it may come from a stream.
    pub fn with_or_without_rows(value: Value, name: &str) -> Result<Self> {
        let streamed =
            |totals| Self::new(&value, Matrix::new(Vec::new(), 0, 1), Some(Rc::new(totals)));
        Totals::of(&value).and_then(streamed).map_or_else(|| converted(value, name), Ok)
    }

    /// The same for the argument `object`.
    pub fn of_object(call: &mut Call) -> Result<Self> {
        Self::with_or_without_rows(call.value("object")?, "object")
    }

    /// An argument that must be a fit with one response.
    pub fn single(call: &mut Call, name: &str) -> Result<Self> {
        call.arg::<Self>(name)?.of_one_response(call)
    }

    pub fn of_one_response(self, call: &Call) -> Result<Self> {
        if self.residuals.columns > 1 {
            bail!(
                "betahat's {}() takes a fit with one response, and this has {}",
                call.generic(),
                self.residuals.columns
            );
        }
        Ok(self)
    }

    /// A component, or NULL.
    pub fn field(&self, name: &str) -> Value {
        self.value.field(name).into()
    }

    pub fn names(&self) -> Vector<Text> {
        self.coefficients.row_names().unwrap_or_else(|| Vector::counting(self.coefficients.rows))
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// The rows whose weight is not zero.
    pub fn rows_used(&self) -> Positions {
        weighted_rows(self.residuals.rows, self.weights.as_deref())
    }

    /// How many of those there are.
    pub fn observations(&self) -> usize {
        match self.totals {
            Some(_) => (self.residual_df as usize).saturating_add(self.rank),
            None => self.rows_used().len(),
        }
    }

    /// The weighted sum of `term` over a column with one number for each row.
    pub fn weighted_sum(&self, column: &[f64], term: impl Fn(f64) -> f64 + Sync) -> f64 {
        match &self.weights {
            Some(weights) => {
                sum::sum_pairs(
                    column,
                    weights,
                    |x, weight| if weight == 0.0 { 0.0 } else { weight * term(x) },
                )
            }
            None => sum::sum_by(column, term),
        }
        .value()
    }

    pub fn residual_sum_of_squares(&self, response: usize) -> f64 {
        match &self.totals {
            Some(totals) => totals.deviance,
            None => self.weighted_sum(self.residuals.column(response), |r| r * r),
        }
    }

    /// That of a generalised linear model, or else the first response's residual sum of squares.
    pub fn deviance(&self) -> f64 {
        self.field("deviance").first().unwrap_or_else(|| self.residual_sum_of_squares(0))
    }

    /// The estimate of σ² for the first response.
    pub fn residual_variance(&self) -> f64 {
        self.residual_sum_of_squares(0) / self.residual_df
    }

    pub fn fitted(&self) -> Result<Matrix> {
        let fitted = Matrix::from_value(&self.field("fitted.values"));
        fitted
            .filter(|fitted| {
                (fitted.rows, fitted.columns) == (self.residuals.rows, self.residuals.columns)
            })
            .ok_or_else(|| {
                error!("invalid 'lm' object: its fitted values do not match its residuals")
            })
    }

    pub fn offset(&self) -> Option<Vector<f64>> {
        self.field("offset")
            .into_vector()
            .ok()
            .filter(|offset: &Vector<f64>| offset.len() == self.residuals.rows)
    }

    /// The triangle that rides on the fit's `qr`, or else the one in that matrix.
    pub fn triangle(&self) -> Result<Triangle> {
        let (qr, columns) = (self.field("qr"), self.coefficients.rows);
        let triangle = match Decomposition::behind(&qr) {
            Some(decomposition) => Some(decomposition.triangle.clone()),
            None if self.totals.is_some() => self.totals.as_ref().map(|it| it.triangle.clone()),
            None if qr.field("levels").is_some() => stored_triangle(&qr, self.residuals.columns),
            None if self.rank == 0 => Some(Triangle::from_parts(
                DMatrix::zeros(0, columns + self.residuals.columns),
                (0..columns).collect(),
            )),
            None => QrView::of(&qr)
                .zip(Matrix::from_value(&self.field("effects")))
                .filter(|(qr, effects)| {
                    effects.rows >= qr.rank && effects.columns == self.residuals.columns
                })
                .map(|(qr, effects)| {
                    let width = qr.pivot.len();
                    let entry = |i: usize, j: usize| {
                        if j >= width {
                            effects.at(i, j - width)
                        } else if i <= j {
                            qr.compact.at(i, j)
                        } else {
                            0.0
                        }
                    };
                    Triangle::from_parts(
                        DMatrix::from_fn(qr.rank, width + effects.columns, entry),
                        qr.pivot.clone(),
                    )
                }),
        };
        triangle
            .filter(|triangle| triangle.pivot().len() == columns && triangle.rank() == self.rank)
            .ok_or_else(|| {
                error!(
                    "lm object does not have a proper 'qr' component.\n Rank zero or should not \
                     have used lm(.., qr=FALSE)."
                )
            })
    }

    pub fn terms(&self, call: &Call) -> Result<Terms> {
        origin::terms_of(call, &self.value)
    }

    pub fn is_generalised(&self) -> bool {
        self.value.inherits("glm")
    }

    pub fn family_name(&self) -> Text {
        self.field("family").field("family").and_then(Value::first).unwrap_or("gaussian".into())
    }

    /// The names of the coefficients at these positions.
    pub fn names_at(&self, columns: &[usize]) -> Vector<Text> {
        Positions::from(columns.to_vec()).gather(&self.names())
    }

    /// Whether the model has an intercept term.
    pub fn has_intercept(&self) -> bool {
        self.field("terms").attribute("intercept").and_then(|flag| flag.first::<i32>()) == Some(1)
    }

    /// The term of each coefficient, counted from 1; the intercept's is 0.
    pub fn assign(&self, call: &mut Call) -> Result<Vec<usize>> {
        match self.field("assign").into_vector::<i32>() {
            Ok(assign) if assign.len() == self.coefficients.rows => {
                Ok(assign.iter().map(|&term| term as usize).collect())
            }
            _ => Ok(self.model_matrix(call)?.assign),
        }
    }

    /// The model frame that the fit kept, or else one that is made again from its call.
    pub fn frame(&self, call: &mut Call) -> Result<ModelFrame> {
        if self.totals.is_some() {
            return Err(needs_rows(&format!("this use of {}()", call.generic())));
        }
        let frame = origin::frame_of(call, &self.value)?;
        // A frame that was made again from the call must have the response that was fitted.
        if self.value.field("model").is_none()
            && let Some(response) = frame.response().filter(|y| y.is_number_like())
        {
            let fitted = match self.value.field("y") {
                Some(y) => Some(y.clone()).filter(|_| response.column_count() == y.column_count()),
                None if self.is_generalised() => None,
                None => Some(self.responses()?.into()),
            };
            if fitted.is_some_and(|fitted| !are_alike(&fitted, response)) {
                return Err(data_changed());
            }
        }
        Ok(frame)
    }

    /// The responses of a linear model, one after another, to within rounding.
    fn responses(&self) -> Result<Vec<f64>> {
        zip(self.fitted()?.elements(), self.residuals.elements(), |fitted, left| fitted + left)
    }

    /// Whether a response has no variation to explain, so that any share of it is rounding noise.
    pub fn has_constant_response(&self, effects: &[f64], unexplained: f64) -> bool {
        let Some((level, others)) = effects.split_first().filter(|_| self.has_intercept()) else {
            return false;
        };
        (sum::dot(others, others) + unexplained).sqrt() <= 2.0 * f64::EPSILON * level.abs()
    }

    pub fn model_matrix(&self, call: &mut Call) -> Result<ModelMatrix> {
        let matrix = match Decomposition::behind(&self.field("qr")) {
            Some(decomposition) => decomposition.matrix.clone(),
            None => {
                let frame = self.frame(call)?;
                ModelMatrix::new(call, &frame, &self.field("contrasts"))?
            }
        };
        if (matrix.rows(), matrix.names.len()) != (self.residuals.rows, self.coefficients.rows) {
            bail!("this fit no longer matches its data");
        }
        Ok(matrix)
    }
}

/// R's `naresid`: under `na.exclude`, puts NA back in the rows that a fit left out.
pub fn padded(fit: &Value, by_row: Value) -> Result<Value> {
    let Some(omitted) = fit.field("na.action").filter(|omitted| omitted.inherits("exclude")) else {
        return Ok(by_row);
    };
    let (left_out, rows) = (omitted.coerce::<i32>()?, by_row.row_count());
    let mut sources = vec![0; rows + left_out.len()];
    for &row in &left_out {
        *sources
            .get_mut((row as usize).wrapping_sub(1))
            .ok_or_else(|| error!("invalid argument 'omit'"))? = NOWHERE;
    }
    sources
        .iter_mut()
        .filter(|source| **source != NOWHERE)
        .zip(0..)
        .for_each(|(source, row)| *source = row);
    let mut whole = subset::rows_of(&by_row, &sources.into())?;
    let (mut dimnames, omitted_names) = (whole.dimnames(), omitted.names());
    if let Some((mut labels, names)) = whole.names().or(dimnames.along(0)).zip(omitted_names) {
        left_out
            .iter()
            .zip(&names)
            .for_each(|(&row, name)| labels.make_mut()[row as usize - 1] = name.clone());
        match dimnames.labels.first_mut() {
            Some(rows) => {
                *rows = Some(labels);
                whole = whole.with_dimnames(dimnames);
            }
            None => whole = whole.with_names(Some(labels)),
        }
    }
    Ok(whole)
}
