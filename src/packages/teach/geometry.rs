//! The column space and the null space of a fit's design, read from its triangle.

use super::combination::spelled;
use crate::eval::Call;
use crate::library::models::lm::fit::LinearFit;
use crate::linalg::least_squares::Triangle;
use crate::linalg::norm;
use crate::print::deparse::one_line;
use crate::value::{Matrix, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

/// A part that is less than this share of the whole is what rounding left of zero.
const ROUNDING: f64 = 1e-11;

pub struct Geometry {
    pub fit: LinearFit,
    pub triangle: Triangle,
    pub names: Vector<Text>,
    /// A basis of the null space. Column k has 1 for dependent column k, and 0 for the others.
    pub null_space: DMatrix<f64>,
}

/// Refuses the fits that are not one least-squares problem.
pub fn least_squares(call: &Call, fit: LinearFit) -> Result<LinearFit> {
    if fit.value.inherits("glm") {
        return Err(error!("{}() is about least squares, and this fit is from glm()", call.name())
            .hint("summary(), check() and compare() describe a generalised linear model"));
    } else if fit.residuals.columns > 1 {
        bail!(
            "{}() takes a fit with one response, and this has {}",
            call.name(),
            fit.residuals.columns
        );
    }
    Ok(fit)
}

pub fn formula_of(call: &Call, fit: &LinearFit) -> Result<String> {
    Ok(one_line(&fit.terms(call)?.formula.call()))
}

/// Xb, which leaves out any offset.
pub fn linear_predictor(fit: &LinearFit) -> Result<Vec<f64>> {
    let mut values = match fit.field("linear.predictors").into_vector::<f64>() {
        Ok(values) if values.len() == fit.residuals.rows => values.to_vec(),
        _ => fit.fitted()?.column(0).to_vec(),
    };
    if let Some(offset) = fit.offset() {
        values.iter_mut().zip(&offset).for_each(|(y, offset)| *y -= offset);
    }
    Ok(values)
}

/// `x`, or the whole number that only rounding in a sum of size `scale` keeps it from.
pub fn tidied(x: f64, scale: f64) -> f64 {
    let whole = if x.abs() <= ROUNDING * scale { 0.0 } else { x.round() };
    if (x - whole).abs() <= ROUNDING * if whole == 0.0 { scale } else { 1.0 } { whole } else { x }
}

impl Geometry {
    /// Of the argument `fit`.
    pub fn of(call: &mut Call) -> Result<Self> {
        Self::new(call.arg("fit").and_then(|fit| least_squares(call, fit))?)
    }

    pub fn new(fit: LinearFit) -> Result<Self> {
        let (triangle, names) = (fit.triangle()?, fit.names());
        let (r, made_of) = (triangle.unshifted(), triangle.dependencies());
        let lengths: Vec<f64> = (0..names.len()).map(|k| norm(r.column(k).as_slice())).collect();
        let mut null_space = DMatrix::zeros(names.len(), made_of.ncols());
        for (k, &dependent) in triangle.dependent().iter().enumerate() {
            null_space[(dependent, k)] = 1.0;
            for (i, &j) in triangle.independent().iter().enumerate() {
                null_space[(j, k)] = tidied(-made_of[(i, k)], lengths[fit.rank + k] / lengths[i]);
            }
        }
        Ok(Self { fit, triangle, names, null_space })
    }

    /// The solution that `lm` reports, with 0 for NA.
    pub fn solution(&self) -> Vec<f64> {
        self.triangle
            .spread(self.triangle.independent().iter().map(|&j| self.fit.coefficients.at(j, 0)))
    }

    pub fn named(&self, numbers: Vec<f64>) -> Value {
        Value::from(numbers).with_names(Some(self.names.clone()))
    }

    pub fn null_space_value(&self) -> Value {
        Matrix::from(self.null_space.clone()).labelled(Some(self.names.clone()), None).into()
    }

    /// "X3 = X1 - X2", for each dependent column.
    pub fn dependencies(&self) -> Vec<String> {
        let equation = |(k, &j): (usize, &usize)| {
            let mut multiples: Vec<f64> = self.null_space.column(k).iter().map(|x| -x).collect();
            multiples[j] = 0.0;
            format!("{} = {}", self.names[j], spelled(&multiples, &self.names))
        };
        self.triangle.dependent().iter().enumerate().map(equation).collect()
    }

    /// The combination of the parameters that the coefficient of independent column `j` estimates.
    pub fn estimated_by(&self, j: usize) -> Vec<f64> {
        let mut combination = vec![0.0; self.names.len()];
        combination[j] = 1.0;
        for (k, &dependent) in self.triangle.dependent().iter().enumerate() {
            combination[dependent] -= self.null_space[(j, k)];
        }
        combination
    }

    /// Whether parameter `j` is the same in every solution.
    pub fn is_determined(&self, j: usize) -> bool {
        self.null_space.row(j).iter().all(|&x| x == 0.0)
    }

    /// The first direction of the null space along which `combination` changes, and how fast.
    pub fn drift(&self, combination: &[f64]) -> Option<(usize, f64)> {
        self.null_space.column_iter().enumerate().find_map(|(k, direction)| {
            let terms = direction.iter().zip(combination).map(|(n, l)| n * l);
            let (change, size) = terms.fold((0.0, 0.0), |(sum, size), x| (sum + x, size + x.abs()));
            (f64::abs(change) > 1e-8 * size).then_some((k, change))
        })
    }
}
