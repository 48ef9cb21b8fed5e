//! Tests for what is left in the residuals: a bend, or a spread that changes.

use crate::formula::ModelMatrix;
use crate::library::models::lm::anova::{chi_squared_test, f_test};
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::regression::explained;
use crate::linalg::design::Part;
use crate::linalg::least_squares::{Problem, TOLERANCE, Triangle};
use crate::linalg::sum;
use crate::system::memory::allocate;
use crate::value::{Result, Text};

const FITTED: &str = "the fitted values";

/// A p-value for each direction in which there was something to test.
pub type Tests = Vec<(Text, f64)>;

pub struct Trends<'a> {
    fit: &'a LinearFit,
    matrix: &'a ModelMatrix,
    /// The numeric columns, and the fitted values unless they are one of those over again.
    directions: Vec<(Text, &'a [f64])>,
}

impl<'a> Trends<'a> {
    pub fn new(
        fit: &'a LinearFit,
        matrix: &'a ModelMatrix,
        triangle: &Triangle,
        fitted: &'a [f64],
    ) -> Self {
        let design = matrix.design();
        let numeric = |&j: &usize| match design.columns[j][..] {
            [Part::Numbers(x)] => Some((matrix.names[j].clone(), x)),
            _ => None,
        };
        let mut directions: Vec<_> = triangle.independent().iter().filter_map(numeric).collect();
        if fit.rank > usize::from(matrix.intercept) + directions.len().min(1) {
            directions.push((FITTED.into(), fitted));
        }
        Self { fit, matrix, directions }
    }

    /// The F test for adding the square of each direction to the model, or the score test if the
    /// `dispersion` is known.
    pub fn curvature(&self, dispersion: Option<f64>) -> Result<Tests> {
        let (fit, mut squares) = (self.fit, Vec::new());
        for (_, x) in &self.directions {
            let centre = if self.matrix.intercept { sum::mean(x) } else { 0.0 };
            let mut square = allocate(x.len())?;
            square.extend(x.iter().map(|x| (x - centre).powi(2)));
            squares.push(square);
        }
        let problem = Problem {
            design: &self.matrix.design(),
            intercept: self.matrix.intercept,
            responses: &squares.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            weights: fit.weights.as_deref(),
            tolerance: TOLERANCE,
        };
        let triangle = problem.factorise().map_err(|cause| explained(cause, self.matrix))?;
        let (rotated, unexplained) = (triangle.unshifted(), fit.residual_sum_of_squares(0));
        let pulls: Vec<f64> =
            fit.residuals.column(0).iter().enumerate().map(|(i, e)| e * fit.weight(i)).collect();
        let test = |(k, square): (usize, &Vec<f64>)| {
            let whole = fit.weighted_sum(square, |z| z * z);
            let outside = whole - rotated.column(self.matrix.names.len() + k).norm_squared();
            let (gain, df) = (sum::dot(&pulls, square).powi(2) / outside, fit.residual_df - 1.0);
            let p = match dispersion {
                Some(known) => chi_squared_test(gain / known, 1.0),
                None => f_test(gain * df / (unexplained - gain).max(0.0), 1.0, df),
            };
            (outside > 1e-9 * whole).then(|| (self.directions[k].0.clone(), p))
        };
        Ok(squares.iter().enumerate().filter_map(test).collect())
    }

    /// `residuals` are weighted, and only of the rows that were used.
    pub fn spread(&self, residuals: &[f64]) -> Tests {
        let used = self.fit.rows_used();
        let test = |(name, x): &(Text, &[f64])| {
            Some((name.clone(), spread_p_value(residuals, used.iter().map(|i| x[i]).collect())?))
        };
        self.directions.iter().filter_map(test).collect()
    }
}

/// Koenker's form of the Breusch-Pagan test: n r² for the squared residuals and `x`, if both vary.
pub fn spread_p_value(residuals: &[f64], x: Vec<f64>) -> Option<f64> {
    let centred = |mut x: Vec<f64>| {
        let (mean, whole) = (sum::mean(&x), sum::dot(&x, &x));
        x.iter_mut().for_each(|x| *x -= mean);
        let spread = sum::dot(&x, &x);
        (spread > 1e-24 * whole).then_some((x, spread))
    };
    let (squares, own) = centred(residuals.iter().map(|e| e * e).collect())?;
    let (x, spread) = centred(x)?;
    Some(chi_squared_test(x.len() as f64 * sum::dot(&squares, &x).powi(2) / (own * spread), 1.0))
}
