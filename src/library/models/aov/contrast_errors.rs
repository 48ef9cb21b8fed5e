//! Standard errors of contrasts among the means of an analysis of variance.

use super::experiment::Experiment;
use crate::eval::{Builtin, Call};
use crate::library::models::lm::fit::LinearFit;
use crate::linalg::sum::{dot, sum};
use crate::value::{Logical, Matrix, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("se.contrast(object, ...)")
        .help("The standard error of a contrast between groups of rows, in an aov fit.")
        .example("se.contrast(aov(yield ~ block + N, npk), list(N == 0, N == 1), data = npk)"),
    Builtin::new("se.contrast.lm(object, contrast.obj, coef, data = NULL, ...)", of_fit)
        .lazy()
        .inert(&["coef"]),
    Builtin::new("se.contrast.aovlist(object, contrast.obj, coef, data = NULL, ...)", of_strata)
        .lazy()
        .inert(&["coef"]),
];

/// A weight for each row, from the groups in a list and a coefficient for the mean of each.
fn of_groups(call: &mut Call, groups: &[Value], rows: usize) -> Result<Matrix> {
    let first_two = || (0..groups.len()).map(|k| *[-1.0, 1.0].get(k).unwrap_or(&0.0)).collect();
    let coefficients: Vector<f64> = call.optional("coef")?.unwrap_or_else(first_two);
    if coefficients.len() != groups.len() {
        bail!("'coef' must have same length as 'contrast.obj'");
    }
    let mut weights = vec![0.0; rows];
    for (group, coefficient) in groups.iter().zip(&coefficients) {
        let Some(members) = group.elements::<Logical>().filter(|members| members.len() == rows)
        else {
            bail!("each element of 'contrast.obj' must be logical, with a value for each row")
        };
        let share = coefficient / members.iter().filter(|member| member.is_true()).count() as f64;
        weights
            .iter_mut()
            .zip(members)
            .filter(|(_, member)| member.is_true())
            .for_each(|(weight, _)| *weight += share);
    }
    Ok(Matrix::new(weights, rows, 1))
}

/// A column of weights for each contrast.
fn contrasts(call: &mut Call, rows: usize) -> Result<Matrix> {
    let data = call.value("data")?;
    let scope = call.data_env(&data, &call.env_of("contrast.obj"))?;
    let given = call.session.eval(&call.expr("contrast.obj"), &scope)?;
    let contrasts = match given.elements::<Value>() {
        Some(groups) => of_groups(call, groups, rows)?,
        None => {
            let matrix = Matrix::of(&given)?;
            let numbered = (1..=matrix.columns).map(|k| format!("Contrast {k}").into()).collect();
            let names = matrix.column_names().unwrap_or(numbered);
            matrix.labelled(None, Some(names))
        }
    };
    if contrasts.each_column().any(|weights| sum(weights).abs() > 1e-8) {
        bail!("the weights must define a contrast, i.e., sum to zero");
    }
    Ok(contrasts)
}

/// `variances` has one for each of the fit's orthonormal effects.
fn standard_errors(call: &mut Call, fit: &LinearFit, variances: &[f64]) -> Result<Value> {
    let contrasts = contrasts(call, fit.residuals.rows)?;
    let names = contrasts.column_names();
    let rotated = Matrix::of(&call.invoke("qr.qty", args![fit.field("qr"), contrasts])?)?;
    let error = |column: &[f64]| {
        // A stratum with no degrees of freedom for error matters only to contrasts that reach it.
        let negligible = f64::EPSILON * dot(column, column);
        let parts = column.iter().map(|z| z * z).zip(variances);
        let parts = parts.filter(|(square, _)| *square > negligible);
        parts.fold(0.0, |total, (square, variance)| total + square * variance).sqrt()
    };
    Ok(rotated.each_column().map(error).collect::<Value>().with_names(names))
}

fn of_fit(call: &mut Call) -> Result<Value> {
    let fit = LinearFit::single(call, "object")?;
    standard_errors(call, &fit, &vec![fit.residual_variance(); fit.rank])
}

fn of_strata(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let Experiment { pooled, effects, .. } = Experiment::of(call, &fit)?;
    let assign = pooled.assign(call)?;
    let variance = |&j: &usize| {
        effects.iter().find(|effect| effect.term == assign[j]).map_or(f64::NAN, |it| it.variance)
    };
    let variances: Vec<f64> = pooled.triangle()?.independent().iter().map(variance).collect();
    standard_errors(call, &pooled, &variances)
}
