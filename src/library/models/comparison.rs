//! Several fits side by side: whether they can be compared, and which steps from one to the next
//! can be tested.

use super::lm::anova::decreases;
use super::nesting::Subspace;
use crate::eval::{Call, converted};
use crate::formula::Formula;
use crate::print::deparse::{Deparser, one_line};
use crate::value::{NA_REAL, Result, Value, Vector};
use crate::{args, error};

/// Fits to one response in as many rows.
pub struct Comparison {
    pub fits: Vec<Value>,
    pub formulas: Vec<Formula>,
    pub residual_df: Vec<f64>,
}

/// The fits in the arguments `object` and `...`.
pub fn given_fits(call: &mut Call) -> Result<Vec<Value>> {
    let mut fits = vec![call.value("object")?];
    for other in call.dots()? {
        if !other.value.is_object() {
            let name = other.name.map_or_else(|| one_line(other.expr()), |name| name.to_string());
            let error = error!("anova compares fits, and '{name}' is not one");
            return Err(match name.as_str() {
                "type" | "typ" => error.hint(
                    "anova() tests terms in order (type I); for types II and III, \
                     use car::Anova(fit, type = 2)",
                ),
                _ => error,
            });
        }
        fits.push(other.value);
    }
    Ok(fits)
}

/// The one number that a generic such as `deviance` gives for each fit.
pub fn of_each(call: &mut Call, generic: &str, fits: &[Value]) -> Result<Vec<f64>> {
    fits.iter().map(|fit| converted(call.invoke(generic, args![fit])?, generic)).collect()
}

fn rows_of(call: &mut Call, fit: &Value) -> Result<usize> {
    match fit.field("fitted.values") {
        Some(fitted) => Ok(fitted.row_count()),
        None => converted(call.invoke("nobs", args![fit])?, "nobs"),
    }
}

fn check_sizes(call: &mut Call, fits: &[Value]) -> Result<()> {
    let sizes: Vec<usize> = fits.iter().map(|fit| rows_of(call, fit)).collect::<Result<_>>()?;
    let Some(odd) = sizes.iter().find(|&&size| size != sizes[0]) else { return Ok(()) };
    let error = error!("models were not all fitted to the same size of dataset")
        .hint(format!("one used {} rows and another {odd}", sizes[0]));
    if fits.iter().all(|fit| fit.field("na.action").is_none()) {
        return Err(error);
    }
    Err(error.hint(
        "each fit drops the rows with missing values in its own variables; fit them all to \
         na.omit() of the data",
    ))
}

impl Comparison {
    /// Fails unless the fits have the same response and number of rows. There is at least one.
    pub fn new(call: &mut Call, fits: Vec<Value>) -> Result<Self> {
        check_sizes(call, &fits)?;
        let mut formulas = Vec::new();
        for fit in &fits {
            formulas.push(Formula::of(&call.invoke("formula", args![fit])?, call.env)?);
        }
        let comparison = Self { residual_df: of_each(call, "df.residual", &fits)?, fits, formulas };
        let response = comparison.response();
        if let Some(odd) = comparison.formulas.iter().map(response_of).find(|own| *own != response)
        {
            return Err(error!("models have different responses: {response} and {odd}")
                .hint("sums of squares can be compared only for one response"));
        }
        Ok(comparison)
    }

    /// The same, with the fits in order of size.
    pub fn smallest_first(call: &mut Call, fits: Vec<Value>) -> Result<Self> {
        let mut sized: Vec<_> =
            of_each(call, "df.residual", &fits)?.into_iter().zip(fits).collect();
        sized.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        Self::new(call, sized.into_iter().map(|(_, fit)| fit).collect())
    }

    pub fn response(&self) -> String {
        response_of(&self.formulas[0])
    }

    /// "Model 1: y ~ x" for each.
    pub fn listing(&self) -> String {
        let width = self.fits.len().to_string().len();
        let line = |(number, formula): (usize, &Formula)| {
            let text = Deparser::default().lines(&formula.call()).join("\n");
            format!("Model {number:>width$}: {text}")
        };
        (1..).zip(&self.formulas).map(line).collect::<Vec<_>>().join("\n")
    }

    /// The position of the fit with the most coefficients.
    pub fn largest(&self) -> usize {
        let df = &self.residual_df;
        (0..df.len()).min_by(|&a, &b| df[a].total_cmp(&df[b])).unwrap_or(0)
    }

    /// How many more coefficients each has than the one before.
    pub fn df_gained(&self) -> Vec<f64> {
        decreases(&self.residual_df)
    }

    /// The steps that can have no test, with a warning for each. `scale_from` is the fit whose
    /// variance all tests use, if one is, and must then contain the others.
    pub fn untestable(&self, call: &mut Call, scale_from: Option<usize>) -> Result<Untestable> {
        let spaces: Vec<Subspace> =
            self.fits.iter().map(|fit| Subspace::of(call, fit)).collect::<Result<_>>()?;
        let (df, mut steps) = (&self.residual_df, Vec::new());
        for step in (1..spaces.len()).filter(|&step| df[step] != df[step - 1]) {
            let (smaller, larger) =
                if df[step] < df[step - 1] { (step - 1, step) } else { (step, step - 1) };
            let outer = scale_from.filter(|&outer| outer != larger).map(|outer| (larger, outer));
            for (inner, outer) in [(smaller, larger)].into_iter().chain(outer) {
                if let Some(reason) = spaces[inner].why_not_within(&spaces[outer])? {
                    call.warn(format!(
                        "models {} and {} {reason}, so row {} has no test",
                        inner.min(outer) + 1,
                        inner.max(outer) + 1,
                        step + 1
                    ))?;
                    steps.push(step);
                    break;
                }
            }
        }
        Ok(Untestable(steps))
    }
}

fn response_of(formula: &Formula) -> String {
    one_line(formula.response.as_ref().unwrap_or(&Value::Null))
}

/// Rows of a table of fits, counted from 0.
pub struct Untestable(Vec<usize>);

impl Untestable {
    /// A column of statistics or p-values, with NA in these rows.
    pub fn blank(&self, column: impl Into<Value>) -> Result<Value> {
        let mut numbers: Vector<f64> = column.into().into_vector()?;
        for &row in &self.0 {
            if let Some(cell) = numbers.make_mut().get_mut(row) {
                *cell = NA_REAL;
            }
        }
        Ok(numbers.into())
    }

    pub fn blank_all<'a>(&self, columns: Vec<(&'a str, Value)>) -> Result<Vec<(&'a str, Value)>> {
        columns.into_iter().map(|(header, column)| Ok((header, self.blank(column)?))).collect()
    }
}
