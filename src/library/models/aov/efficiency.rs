//! How the information on each term is shared among the strata.

use super::strata::Strata;
use crate::error;
use crate::eval::{Builtin, Call};
use crate::library::models::lm::fit::LinearFit;
use crate::value::subscript::Positions;
use crate::value::{Matrix, Result, Value};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[Builtin::new("eff.aovlist(aovlist)", efficiencies)
    .help("The share of the information on each term that lies in each stratum.")
    .example("eff.aovlist(aov(yield ~ N * P * K + Error(block), npk))")];

const ROUNDING: f64 = 1e-8;

/// A row for each stratum and a column for each term, the intercept first. It is an error unless
/// the design is generally balanced: all the contrasts of a term have one efficiency in a stratum,
/// and are orthogonal there to those of other terms.
pub fn shares(call: &mut Call, strata: &Strata, pooled: &LinearFit) -> Result<DMatrix<f64>> {
    let (matrix, triangle) = (pooled.model_matrix(call)?, pooled.triangle()?);
    let terms: Vec<usize> = triangle.independent().iter().map(|&j| matrix.assign[j]).collect();
    let basis = matrix.design().select(triangle.independent()).to_matrix()? * triangle.inverse();
    let rotated = strata.qr.rotate(basis, true);
    let mut shares = DMatrix::zeros(strata.fits.len(), strata.frame.terms.terms.len() + 1);
    for (number, stratum) in strata.fits.iter().enumerate() {
        let part = rotated.rows(stratum.start, stratum.fit.residuals.rows);
        let mut information = part.tr_mul(&part);
        for (j, &term) in terms.iter().enumerate().filter(|(j, _)| information[(*j, *j)] > ROUNDING)
        {
            let share = information[(j, j)];
            shares[(number, term)] = if share > 1.0 - ROUNDING { 1.0 } else { share };
        }
        for (j, &term) in terms.iter().enumerate() {
            information[(j, j)] -= shares[(number, term)];
        }
        if !information.is_empty() && information.amax() > ROUNDING {
            return Err(error!("design is unbalanced so cannot proceed")
                .hint(format!(
                    "the terms do not share the stratum '{}' evenly, \
                     as when a plot is missing or there is a covariate",
                    stratum.name
                ))
                .hint("a mixed model has no need of balance: see lmer() in lme4"));
        }
    }
    Ok(shares)
}

fn efficiencies(call: &mut Call) -> Result<Value> {
    let fit = call.value("aovlist")?;
    let strata = Strata::of(call, &fit)?;
    let pooled = strata.pooled(call)?;
    let shares = shares(call, &strata, &pooled)?.remove_column(0);
    let rows: Vec<usize> = (0..shares.nrows()).filter(|&i| shares.row(i).sum() > 0.0).collect();
    let terms: Vec<usize> = (0..shares.ncols()).filter(|&j| shares.column(j).sum() > 0.0).collect();
    let table = Matrix::from(shares.select_rows(&rows).select_columns(&terms));
    if terms.is_empty() {
        return Ok(table.into());
    }
    let names = rows.iter().map(|&i| strata.fits[i].name.clone()).collect();
    let labels = Positions::from(terms).gather(&strata.frame.terms.labels());
    Ok(table.labelled(Some(names), Some(labels)).into())
}
