//! Variance inflation factors, in the generalised form of Fox and Monette (1992).

use crate::eval::{Builtin, Call};
use crate::library::models::components::labels;
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::summary::Estimates;
use crate::library::models::selection::changes::columns_of;
use crate::linalg::lu::Lu;
use crate::value::{Matrix, Result, Value};
use crate::{args, bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("vif(mod, ...)")
        .help("How many times collinearity multiplies the variance of each term's coefficients.")
        .example("vif(lm(mpg ~ wt + hp + disp, mtcars))"),
    Builtin::new("vif.lm(mod, type = \"terms\", ...)", vif).unsupported(&["type"]),
];

/// Fails if some coefficient is NA.
pub fn refuse_aliased(fit: &LinearFit) -> Result<()> {
    match fit.triangle()?.dependent().first() {
        Some(&j) => Err(error!("there are aliased coefficients in the model").hint(format!(
            "{} is a combination of other columns; alias() shows which",
            fit.names()[j]
        ))),
        None => Ok(()),
    }
}

fn vif(call: &mut Call) -> Result<Value> {
    let fit = LinearFit::single(call, "mod")?;
    let (terms, assign) = (fit.terms(call)?, fit.assign(call)?);
    refuse_aliased(&fit)?;
    if terms.terms.len() < 2 {
        bail!("model contains fewer than 2 terms");
    } else if terms.terms.iter().any(|term| term.parts.len() > 1) {
        call.invoke("message", args!["there are higher-order terms (interactions) in this model"])?;
    }
    if !terms.intercept {
        call.warn("No intercept: vifs may not be sensible.")?;
    }
    // The inverse of the slopes' covariance is the cross-product of the centred columns.
    let (covariance, rows) = (Estimates::of(&fit, 0)?.covariance, fit.triangle()?.unshifted());
    let centred = rows.rows_range(usize::from(terms.intercept).min(fit.rank)..);
    let log_volume = |square: DMatrix<f64>| Lu::new(square.as_view()).log_determinant().0;
    let inflation = |term: usize| {
        let own = columns_of(&assign, term);
        let (spread, columns) = (
            covariance.view().select_rows(&own).select_columns(&own),
            centred.select_columns(&own),
        );
        ((log_volume(spread) + log_volume(columns.tr_mul(&columns))).exp(), own.len() as f64)
    };
    let (factors, df): (Vec<f64>, Vec<f64>) = (1..=terms.terms.len()).map(inflation).unzip();
    if df.iter().all(|&df| df == 1.0) {
        return Ok(Value::from(factors).with_names(Some(terms.labels())));
    }
    let per_dimension = factors.iter().zip(&df).map(|(factor, df)| factor.powf(0.5 / df)).collect();
    let headers = labels(&["GVIF", "Df", "GVIF^(1/(2*Df))"]);
    Ok(Matrix::new([factors, df, per_dimension].concat(), terms.terms.len(), 3)
        .labelled(Some(terms.labels()), headers)
        .into())
}
