//! Standard errors of contrasts among the means of an analysis of variance.

use crate::eval::{Builtin, Call};
use crate::library::models::lm::fit::LinearFit;
use crate::linalg::sum::{dot, sum};
use crate::value::{Logical, Matrix, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("se.contrast(object, contrast.obj, coef, data = NULL, ...)", standard_errors)
        .lazy()
        .help(
            "The standard error of a contrast between groups of rows, in an aov with one stratum.",
        )
        .example("se.contrast(aov(yield ~ block + N, npk), list(N == 0, N == 1), data = npk)")];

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

fn standard_errors(call: &mut Call) -> Result<Value> {
    let (fit, data) = (LinearFit::single(call, "object")?, call.value("data")?);
    let scope = call.data_env(&data, &call.env_of("contrast.obj"))?;
    let given = call.session.eval(&call.expr("contrast.obj"), &scope)?;
    let (contrasts, names) = match given.elements::<Value>() {
        Some(groups) => (of_groups(call, groups, fit.residuals.rows)?, None),
        None => {
            let matrix = Matrix::of(&given)?;
            let numbered = (1..=matrix.columns).map(|k| format!("Contrast {k}").into()).collect();
            (matrix.clone(), matrix.column_names().or(Some(numbered)))
        }
    };
    if contrasts.each_column().any(|weights| sum(weights).abs() > 1e-8) {
        bail!("the weights must define a contrast, i.e., sum to zero");
    }
    let projected = Matrix::of(&call.invoke("qr.fitted", args![fit.field("qr"), contrasts])?)?;
    let variance = fit.residual_variance();
    let error = |column: &[f64]| (dot(column, column) * variance).sqrt();
    Ok(projected.each_column().map(error).collect::<Value>().with_names(names))
}
