//! A fit from a stream: what it holds in place of its rows, and what it says when asked for them.

use crate::error;
use crate::eval::{Builtin, Call, FromValue};
use crate::library::matrix::qr::pivot_value;
use crate::library::models::components::Components;
use crate::linalg::least_squares::Triangle;
use crate::value::{Error, Matrix, Result, Symbol, Value, subset};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("$.streamed_lm(x, name)", |call| component(&call.value("x")?, call.arg("name")?)),
    Builtin::new("[[.streamed_lm(x, i, exact = TRUE)", by_subscript),
];

pub const CLASS: &str = "streamed_lm";

/// The components of other fits that have an element for each row.
const BY_ROW: [&str; 6] = ["residuals", "fitted.values", "effects", "weights", "qr", "model"];

#[derive(Clone)]
pub struct Totals {
    /// The weighted residual sum of squares.
    pub deviance: f64,
    /// How many rows were left out for missing values.
    pub omitted: usize,
    pub log_weights: f64,
    pub triangle: Triangle,
}

impl Totals {
    pub fn components(&self) -> Components {
        let (shifted, shifts) = self.triangle.as_shifted();
        let triangle = Value::record([
            ("R", Matrix::from(shifted.clone()).into()),
            ("pivot", pivot_value(self.triangle.pivot())),
            ("shifts", shifts.to_vec().into()),
        ]);
        vec![
            ("deviance", self.deviance.into()),
            ("omitted", self.omitted.into()),
            ("log.weights", self.log_weights.into()),
            ("triangle", triangle),
        ]
    }

    pub fn of(fit: &Value) -> Option<Self> {
        let triangle = fit.field("triangle").filter(|_| fit.inherits(CLASS))?;
        let pivot = triangle.field("pivot")?.coerce::<i32>().ok()?;
        let triangle = Triangle::from_shifted(
            Matrix::from_value(triangle.field("R")?)?.view().into_owned(),
            pivot.iter().map(|&j| (j as usize).wrapping_sub(1)).collect(),
            triangle.field("shifts")?.coerce::<f64>().ok()?.to_vec(),
        )?;
        Some(Self {
            deviance: fit.field("deviance")?.first()?,
            omitted: usize::from_value(fit.field("omitted")?)?,
            log_weights: fit.field("log.weights")?.first()?,
            triangle,
        })
    }
}

pub fn needs_rows(what: &str) -> Error {
    error!("{what} needs every row, and a fit from a stream keeps none")
        .hint("it has coef, summary, anova, vcov, confint, logLik and predict with newdata")
        .hint("for the rest, read the data or a sample of them with read.csv()")
}

/// `object$name`. For a part that a streamed fit lacks, NULL would pass for no rows at all.
pub fn component(object: &Value, name: Symbol) -> Result<Value> {
    let found = subset::member(object, name)?;
    match BY_ROW.iter().find(|part| part.starts_with(name.name())) {
        Some(part) if found.is_null() && object.inherits(CLASS) => {
            Err(needs_rows(&format!("'{part}'")))
        }
        _ => Ok(found),
    }
}

fn by_subscript(call: &mut Call) -> Result<Value> {
    let (fit, subscript) = (call.value("x")?, call.value("i")?);
    subscript.as_str().map(|name| component(&fit, Symbol::new(name))).transpose()?;
    subset::extract(&fit, &[subscript], call.arg("exact")?)
}
