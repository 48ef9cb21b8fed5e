//! Sequences of fits: along a penalty, or by the number of predictors.

use super::columns::{each_repeated, labelled, numbers, part, parts, table};
use crate::args;
use crate::eval::{Builtin, Call, converted};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::stacked;
use crate::value::subscript::Positions;
use crate::value::{Matrix, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tidy.ridgelm(x, ...)", |call| {
        let fit = call.value("x")?;
        let (estimates, scales) = (part(&fit, "coef"), part(&fit, "scales"));
        let rows = table([
            ("lambda", each_repeated(&part(&fit, "lambda"), scales.len())),
            ("GCV", each_repeated(&part(&fit, "GCV"), scales.len())),
            ("term", Value::from(scales.names()).recycle(estimates.len())?),
            ("estimate", estimates.clone().bare()),
            ("scale", scales.recycle(estimates.len())?),
        ])?;
        Ok(rows.into())
    }),
    Builtin::new("glance.ridgelm(x, ...)", |call| {
        let fit = call.value("x")?;
        let best = call.invoke("which.min", args![part(&fit, "GCV")])?;
        let best = call.invoke("[", args![part(&fit, "lambda"), best.bare()])?;
        Ok(parts(&fit, &["kHKB", "kLW"])?.beside(table([("lambdaGCV", best)])?).into())
    }),
    Builtin::new("tidy.regsubsets(x, ...)", |call| {
        let search = call.value("x")?;
        let summary = call.invoke("summary", args![search])?;
        let chosen = call.invoke("as.data.frame", args![part(&summary, "which")])?;
        let scores = [
            ("r.squared", "rsq"),
            ("adj.r.squared", "adjr2"),
            ("BIC", "bic"),
            ("mallows_cp", "cp"),
        ];
        let scores = table(scores.map(|(new, old)| (new, part(&summary, old))))?;
        Ok(converted::<Tibble>(chosen, "x")?.beside(scores).into())
    }),
    Builtin::new("tidy.glmnet(x, return_zeros = FALSE, ...)", tidy_path),
    Builtin::new("glance.glmnet(x, ...)", |call| {
        Ok(parts(&call.value("x")?, &["nulldev", "npasses", "nobs"])?.into())
    }),
    Builtin::new("tidy.cv.glmnet(x, ...)", |call| {
        let trials = call.value("x")?;
        let columns = [
            ("lambda", "lambda"),
            ("estimate", "cvm"),
            ("std.error", "cvsd"),
            ("conf.low", "cvlo"),
            ("conf.high", "cvup"),
            ("nzero", "nzero"),
        ];
        Ok(table(columns.map(|(new, old)| (new, part(&trials, old))))?.into())
    }),
    Builtin::new("glance.cv.glmnet(x, ...)", |call| {
        let trials = call.value("x")?;
        let count = parts(&part(&trials, "glmnet.fit"), &["nobs"])?;
        Ok(parts(&trials, &["lambda.min", "lambda.1se"])?.beside(count).into())
    }),
];

fn tidy_path(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let coefficients = call.invoke("coef", args![&fit])?;
    let rows = if fit.inherits("multnet") {
        let mut classes = Vec::new();
        for class in &coefficients.names().unwrap_or_default() {
            let path = path_by_term(call, &fit, part(&coefficients, class.as_str()))?;
            classes.push(labelled("class", class.clone(), path)?);
        }
        stacked(&classes)?
    } else {
        path_by_term(call, &fit, coefficients)?
    };
    let keeps_zeros: bool = call.arg("return_zeros")?;
    let estimates = numbers(&rows, "estimate")?;
    let kept = Positions::of_true(estimates.iter().map(|&it| keeps_zeros || it != 0.0));
    Ok(rows.rows_at(&kept)?.into())
}

fn path_by_term(call: &mut Call, fit: &Value, coefficients: Value) -> Result<Tibble> {
    let dense = call.invoke("as.matrix", args![coefficients])?;
    let by_term = Matrix::of(&call.invoke("t", args![dense])?)?;
    let (steps, count) = (part(fit, "lambda").len(), by_term.elements().len());
    table([
        ("term", each_repeated(&by_term.column_names().into(), steps)),
        ("step", (1..=steps).map(|step| step as f64).collect::<Value>().recycle(count)?),
        ("estimate", by_term.elements().clone().bare().into()),
        ("lambda", part(fit, "lambda").recycle(count)?),
        ("dev.ratio", part(fit, "dev.ratio").recycle(count)?),
    ])
}
