//! A least-squares problem, solved and given the components of a fit.

use super::decomposition::Decomposition;
use super::fit::by_response;
use crate::eval::Call;
use crate::formula::{ModelFrame, ModelMatrix};
use crate::library::models::arguments::{checked_weights, no_cases, required_response};
use crate::library::models::components::Components;
use crate::linalg::least_squares::{FitError, Problem, Solution, TOLERANCE, Triangle};
use crate::system::interrupt::Interrupted;
use crate::value::elementwise::zip;
use crate::value::{Error, Factor, Kind, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{bail, error};

/// A least-squares problem with the names that its results take.
pub struct Regression {
    pub matrix: ModelMatrix,
    pub responses: Matrix,
    pub weights: Option<Vector<f64>>,
    pub offset: Option<Vector<f64>>,
    pub tolerance: f64,
    pub singular_ok: bool,
}

impl Regression {
    /// The problem in a model frame, whose response must be numeric.
    pub fn of_frame(call: &mut Call, frame: &ModelFrame, contrasts: &Value) -> Result<Self> {
        let response = required_response(frame)?;
        if Factor::is(response) || response.kind() == Kind::Text {
            let (name, kind) = (
                frame.terms.column_name(0),
                if Factor::is(response) { "a factor" } else { "text" },
            );
            return Err(error!("the response '{name}' is {kind}, and least squares needs numbers")
                .hint(
                    "for two categories, use glm(..., family = binomial); \
                     for numbers that were read as text, look for a stray word among them",
                ));
        } else if frame.rows() == 0 {
            return Err(no_cases());
        }
        let matrix = ModelMatrix::new(call, frame, contrasts)?;
        let responses = Matrix::of(response)?;
        let responses =
            responses.clone().labelled(Some(matrix.row_names.clone()), responses.column_names());
        Ok(Self {
            matrix,
            responses,
            weights: frame.weights().map(checked_weights).transpose()?,
            offset: frame.offset()?,
            tolerance: TOLERANCE,
            singular_ok: true,
        })
    }

    /// The responses with the offset taken off.
    pub fn adjusted(&self) -> Result<Matrix> {
        let Matrix { rows, columns, .. } = self.responses;
        if rows != self.matrix.rows()
            || self.weights.as_ref().is_some_and(|weights| weights.len() != rows)
            || columns == 0
        {
            bail!("incompatible dimensions");
        }
        match &self.offset {
            None => Ok(self.responses.clone()),
            Some(offset) if offset.len() == rows || offset.len() == rows * columns => {
                Ok(Matrix::new(
                    zip(self.responses.elements(), offset, |y, offset| y - offset)?,
                    rows,
                    columns,
                )
                .with_dimnames(self.responses.dimnames.clone()))
            }
            Some(offset) => bail!(
                "number of offsets is {}, should equal {rows} (number of observations)",
                offset.len()
            ),
        }
    }

    /// What `lm.fit` gives.
    pub fn fit(self, call: &mut Call) -> Result<Components> {
        let (adjusted, design) = (self.adjusted()?, self.matrix.design());
        let Matrix { rows, columns, .. } = adjusted;
        let problem = Problem {
            design: &design,
            intercept: self.matrix.intercept,
            responses: &adjusted.each_column().collect::<Vec<_>>(),
            weights: self.weights.as_deref(),
            tolerance: self.tolerance,
        };
        let Solution { triangle, mut coefficients, mut residuals } =
            problem.solve().map_err(|cause| explained(cause, &self.matrix))?;
        check_rank(call, &triangle, &self.matrix, self.singular_ok)?;
        triangle.dependent().iter().for_each(|&j| coefficients.row_mut(j).fill(NA_REAL));

        let (rank, assign) = (triangle.rank(), self.matrix.assign_value());
        let coefficients = Matrix::from(coefficients).labelled(
            Some(self.matrix.names.clone()).filter(|names| !names.is_empty()),
            adjusted.column_names(),
        );
        let decomposition =
            Decomposition::new(self.matrix, triangle, adjusted, self.weights.clone());
        if rank == decomposition.rows_used() {
            // The fit is exact, and what rounding leaves would make σ infinite in place of NaN.
            let has_weight =
                |i: usize| self.weights.as_ref().is_none_or(|weights| weights[i % rows] != 0.0);
            residuals
                .iter_mut()
                .enumerate()
                .filter(|(i, _)| has_weight(*i))
                .for_each(|(_, residual)| *residual = 0.0);
        }
        let by_row = |numbers: Vector<f64>| {
            by_response(
                Matrix::new(numbers, rows, columns).with_dimnames(self.responses.dimnames.clone()),
            )
        };
        let (y, residuals) = (self.responses.elements().clone(), Vector::from(residuals));
        let fitted = by_row(if columns == 1 {
            zip(&y, &residuals, |y, residual| y - residual)?.into()
        } else {
            // Those of many responses are seldom wanted.
            let residuals = residuals.clone();
            Vector::from_recipe(y.len(), move || {
                y.iter().zip(&residuals).map(|(y, r)| y - r).collect()
            })
        });
        let decomposed = coefficients.rows > 0;
        let mut components =
            vec![("coefficients", by_response(coefficients)), ("residuals", by_row(residuals))];
        let (effects, fitted) = (
            ("effects", decomposed.then(|| decomposition.effects()).into()),
            ("fitted.values", fitted),
        );
        match self.weights {
            None => components.extend([effects, ("rank", rank.into()), fitted]),
            Some(weights) => components.extend([
                fitted,
                effects,
                ("weights", weights.into()),
                ("rank", rank.into()),
            ]),
        }
        components.extend([
            ("assign", decomposed.then_some(assign).into()),
            ("qr", decomposed.then(|| decomposition.qr(self.tolerance)).into()),
            ("df.residual", (decomposition.rows_used() - rank).into()),
        ]);
        Ok(components)
    }
}

/// The engine's complaint, with the column named.
/// The triangle of a matrix with no response and no weights.
pub fn factorised(matrix: &ModelMatrix) -> Result<Triangle> {
    let (design, intercept) = (&matrix.design(), matrix.intercept);
    let problem =
        Problem { design, intercept, responses: &[], weights: None, tolerance: TOLERANCE };
    problem.factorise().map_err(|cause| explained(cause, matrix))
}

pub fn explained(cause: FitError, matrix: &ModelMatrix) -> Error {
    not_finite(cause, &matrix.names)
}

pub fn not_finite(cause: FitError, column_names: &[Text]) -> Error {
    const CAUSES: &str = "is not finite in some row; log(0) and division by 0 are the usual causes";
    match cause {
        FitError::Interrupted => Interrupted.into(),
        FitError::OutOfMemory(request) => request.into(),
        FitError::NotFinite(j) => match column_names.get(j) {
            Some(name) => error!("NA/NaN/Inf in 'x'").hint(format!("{name} {CAUSES}")),
            None => error!("NA/NaN/Inf in 'y'").hint(format!("the response {CAUSES}")),
        },
    }
}

pub fn check_rank(
    call: &mut Call,
    triangle: &Triangle,
    matrix: &ModelMatrix,
    singular_ok: bool,
) -> Result<()> {
    if let Some(&j) = triangle.dependent().first().filter(|_| !singular_ok) {
        return Err(error!("singular fit encountered")
            .hint(format!("{} is a combination of the columns before it", matrix.names[j])));
    }
    if let Some(&j) = triangle.nearly_dependent.first() {
        call.advise(&format!(
            "{} is nearly, but not exactly, a combination of the columns before it, \
             so its coefficient is NA.\n      To keep it, give a smaller tol, \
             such as tol = 1e-12; for powers of one variable, use poly().",
            matrix.names[j]
        ));
    }
    Ok(())
}
