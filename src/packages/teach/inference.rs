//! Intervals and tests for combinations of a fit's coefficients, one by one or as a family.

use super::geometry::Geometry;
use crate::eval::Call;
use crate::library::models::glm::family::Family;
use crate::library::models::lm::anova::{chi_squared_test, f_test};
use crate::library::models::lm::summary::confidence_level;
use crate::linalg::{norm, sum};
use crate::stats::distributions::{Distribution, FisherF, StudentT, StudentizedRange, Tail};
use crate::stats::hypothesis::multiplicity::Adjustment;
use crate::value::{Matrix, NA_REAL, Result, Value};
use crate::{args, bail, error};
use nalgebra::{DMatrix, DVector};
use std::f64::consts::SQRT_2;

#[derive(Clone, Copy)]
enum Rule {
    /// One that needs only the p-values.
    General(Adjustment),
    Scheffe,
    Tukey,
}

pub struct Method {
    pub level: f64,
    /// Infinite if the dispersion is known.
    pub df: f64,
    rule: Rule,
    /// The square root of the dispersion.
    sigma: f64,
    /// The user's, for the independent columns.
    covariance: Option<DMatrix<f64>>,
}

/// For each combination that was asked about. The numbers are NA if it is not estimable.
pub struct Inference {
    pub verdicts: Vec<bool>,
    pub estimates: Vec<f64>,
    pub errors: Vec<f64>,
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
    pub p_values: Vec<f64>,
    pub adjusted: Vec<f64>,
}

/// The argument `vcov`: a matrix, or a function that gives one for the fit.
fn given_covariance(call: &mut Call, geometry: &Geometry) -> Result<Option<DMatrix<f64>>> {
    let Some(mut given) = call.optional::<Value>("vcov")? else { return Ok(None) };
    if given.is_function() {
        given = call.apply(&given, args![&geometry.fit.value])?;
    }
    let (independent, names) = (geometry.triangle.independent(), &geometry.names);
    let size = given.matrix_shape().filter(|(rows, columns)| given.is_numeric() && rows == columns);
    let matrix = match size {
        Some((rows, _)) if rows == names.len() || rows == independent.len() => Matrix::of(&given)?,
        _ => {
            return Err(error!("'vcov' must be a square matrix with a row for each coefficient")
                .hint("a function of the fit will do too, such as sandwich::vcovHC"));
        }
    };
    let labels = matrix.row_names();
    let place = |(k, &j): (usize, &usize)| match &labels {
        Some(labels) if labels[..] != names[..] => (labels.iter().position(|it| *it == names[j]))
            .ok_or_else(|| error!("'vcov' has no row for the coefficient {}", names[j])),
        _ => Ok(if matrix.rows == names.len() { j } else { k }),
    };
    let places: Vec<usize> = independent.iter().enumerate().map(place).collect::<Result<_>>()?;
    Ok(Some(matrix.view().select_rows(&places).select_columns(&places)))
}

/// How many of `rows` are linearly independent.
fn rank(rows: &[DVector<f64>]) -> usize {
    let mut basis: Vec<DVector<f64>> = Vec::new();
    for row in rows {
        let rest = basis.iter().fold(row.clone(), |rest, unit| &rest - unit * unit.dot(&rest));
        if rest.norm() > 1e-8 * row.norm() {
            basis.push(rest.normalize());
        }
    }
    basis.len()
}

impl Method {
    pub fn of(call: &mut Call, geometry: &Geometry) -> Result<Self> {
        let fit = &geometry.fit;
        let known = match fit.is_generalised() {
            true => Family::of_fit(call, &fit.value)?.fixed_dispersion(),
            false => None,
        };
        let rule = match call.choice("adjust")? {
            "holm" => Rule::General(Adjustment::Holm),
            "bonferroni" => Rule::General(Adjustment::Bonferroni),
            "BH" => Rule::General(Adjustment::BenjaminiHochberg),
            "scheffe" => Rule::Scheffe,
            "tukey" => Rule::Tukey,
            _ => Rule::General(Adjustment::None),
        };
        Ok(Self {
            level: confidence_level(call)?,
            df: if known.is_some() { f64::INFINITY } else { fit.residual_df },
            rule,
            sigma: known.unwrap_or_else(|| fit.residual_variance()).sqrt(),
            covariance: given_covariance(call, geometry)?,
        })
    }

    /// What is done about there being `count` tests, if anything.
    pub fn adjustment_of(&self, count: usize) -> Option<String> {
        const EACH: &str = "Each interval holds alone";
        const ALL: &str = "The intervals hold all at once";
        let (name, intervals) = match self.rule {
            _ if count < 2 => return None,
            Rule::General(Adjustment::Holm) => ("Holm's", EACH),
            Rule::General(Adjustment::Bonferroni) => ("Bonferroni's", ALL),
            Rule::General(Adjustment::BenjaminiHochberg) => ("Benjamini and Hochberg's", EACH),
            Rule::General(_) => return None,
            Rule::Scheffe => ("Scheffé's", ALL),
            Rule::Tukey => ("Tukey's", ALL),
        };
        Some(format!("Adj. p allows for {count} tests, by {name} method. {intervals}."))
    }

    pub fn apply(&self, geometry: &Geometry, combinations: &[&[f64]]) -> Result<Inference> {
        let (independent, solution) = (geometry.triangle.independent(), geometry.solution());
        let inverse = geometry.triangle.inverse();
        let (mut verdicts, mut estimates, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        // The estimable ones, in coordinates in which the estimates are uncorrelated.
        let mut family = Vec::new();
        for l in combinations {
            let is_estimable = geometry.drift(l).is_none();
            verdicts.push(is_estimable);
            if !is_estimable {
                estimates.push(NA_REAL);
                errors.push(NA_REAL);
                continue;
            }
            let own = DVector::from_iterator(independent.len(), independent.iter().map(|&j| l[j]));
            let rotated = inverse.column_iter().map(|r| sum::dot(r.as_slice(), own.as_slice()));
            let rotated = DVector::from_iterator(own.len(), rotated);
            estimates.push(sum::dot(l, &solution));
            errors.push(match &self.covariance {
                Some(covariance) => own.dot(&(covariance * &own)).sqrt(),
                None => self.sigma * norm(rotated.as_slice()),
            });
            family.push(rotated);
        }
        let ratios: Vec<f64> =
            estimates.iter().zip(&errors).map(|(b, se)| (b / se).abs()).collect();
        let p_values = where_known(&ratios, |t| self.p_of_ratio(t * t, 1.0));
        let (critical, adjusted) = self.for_family(&family, &ratios, &p_values)?;
        let end = |side: f64| {
            estimates.iter().zip(&errors).map(|(b, se)| b + side * critical * se).collect()
        };
        let (lower, upper) = (end(-1.0), end(1.0));
        Ok(Inference { verdicts, estimates, errors, lower, upper, p_values, adjusted })
    }

    /// For a squared ratio that is the largest in `dimensions` directions.
    fn p_of_ratio(&self, square: f64, dimensions: f64) -> f64 {
        match self.df.is_finite() {
            true => f_test(square / dimensions, dimensions, self.df),
            false => chi_squared_test(square, dimensions),
        }
    }

    /// The multiple of a standard error that the intervals take, and the adjusted p-values.
    fn for_family(
        &self,
        family: &[DVector<f64>],
        ratios: &[f64],
        p_values: &[f64],
    ) -> Result<(f64, Vec<f64>)> {
        let (count, df, alpha) = (family.len(), self.df, 1.0 - self.level);
        if df == 0.0 || count == 0 {
            return Ok((f64::NAN, p_values.to_vec()));
        }
        Ok(match self.rule {
            Rule::General(adjustment) => {
                let mut adjusted = p_values.to_vec();
                adjustment.apply(&mut adjusted, count);
                let shares = if adjustment == Adjustment::Bonferroni { count as f64 } else { 1.0 };
                (StudentT { df }.quantile(alpha / 2.0 / shares, Tail::UPPER), adjusted)
            }
            Rule::Scheffe => {
                let dimensions = rank(family).max(1) as f64;
                let f = FisherF { df1: dimensions, df2: df }.quantile(alpha, Tail::UPPER);
                (
                    (dimensions * f).sqrt(),
                    where_known(ratios, |t| self.p_of_ratio(t * t, dimensions)),
                )
            }
            Rule::Tukey => {
                let means = rank(family) + 1;
                if count != means * (means - 1) / 2 {
                    bail!("Tukey's method is for the differences of all pairs of some means");
                }
                let range = StudentizedRange { means: means as f64, df, ranges: 1.0 };
                let adjusted = where_known(ratios, |t| range.probability(SQRT_2 * t, Tail::UPPER));
                (range.quantile(alpha, Tail::UPPER) / SQRT_2, adjusted)
            }
        })
    }
}

fn where_known(x: &[f64], f: impl Fn(f64) -> f64) -> Vec<f64> {
    x.iter().map(|&x| if x.is_nan() { NA_REAL } else { f(x) }).collect()
}
