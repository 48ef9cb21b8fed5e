//! A fit's structures as functions of their free parameters. emmeans differentiates these to find
//! Satterthwaite's degrees of freedom for `gls`.

use super::correlations::Correlated;
use super::covariates::sides;
use super::weights::Weighted;
use crate::eval::{Builtin, Call, component};
use crate::formula::Formula;
use crate::library::models::components::entries;
use crate::linalg::triangular::Triangular;
use crate::stats::mixed::structured::Structure;
use crate::stats::mixed::{Design, Linear, Method};
use crate::value::{Matrix, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("coef<-(object, ..., value)", |call| {
        let (object, numbers) = (call.value("object")?, call.arg::<Vector<f64>>("value")?);
        let mut rest = &numbers[..];
        let changed = with_coefficients(&object, &mut rest, 3).filter(|_| rest.is_empty());
        changed.ok_or_else(|| {
            error!(
                "cannot change the length of the parameter of a \"{}\" object",
                object.class()[0]
            )
        })
    })
    .help("Sets the free parameters of a correlation structure or a variance function.")
    .example(
        "weights <- Initialize(varPower(form = ~ speed), cars); coef(weights) <- 0.5; weights",
    ),
    Builtin::new("coef.modelStruct(object, unconstrained = TRUE, ...)", |call| {
        let (object, are_free) = (call.value("object")?, call.value("unconstrained")?);
        let of_part =
            |(name, part): (_, Value)| Ok((name, call.invoke("coef", args![part, &are_free])?));
        let parts: Vec<_> = entries(&object).into_iter().map(of_part).collect::<Result<_>>()?;
        call.invoke("unlist", args![Value::record(parts)])
    }),
    Builtin::new("coef.reStruct(object, unconstrained = TRUE, ...)", |call| {
        let bare =
            entries(&call.value("object")?).into_iter().map(|(name, form)| (name, form.bare()));
        call.invoke("unlist", args![Value::record(bare)])
    }),
    Builtin::new("getCovariateFormula(object)", |call| {
        let object = call.value("object")?;
        let formula = Formula::of(&object.attribute("formula").unwrap_or(object), call.env)?;
        Ok(Formula { response: None, predictors: sides(&formula).0, ..formula }.into())
    })
    .help("The right side of a formula or of a fit's, without any groups.")
    .example("getCovariateFormula(y ~ x | g)"),
    Builtin::new("glsEstimate(object, conLin)", estimate)
        .help(
            "Generalised least squares of the last column of conLin$Xy on the others, \
             with a fit's structures held.",
        )
        .example(
            "fit <- gls(dist ~ speed, cars, corAR1()); glsEstimate(fit$modelStruct, \
             list(Xy = cbind(1, cars$speed, cars$dist)))$beta",
        ),
];

/// The object with the first of `numbers` in place of its own, in lists up to `depth` deep.
fn with_coefficients(object: &Value, numbers: &mut &[f64], depth: usize) -> Option<Value> {
    let changed = match object.elements::<Value>() {
        Some(parts) => {
            let depth = depth.checked_sub(1)?;
            Value::list(
                parts
                    .iter()
                    .map(|part| with_coefficients(part, numbers, depth))
                    .collect::<Option<Vec<_>>>()?,
            )
        }
        None if object
            .attribute("fixed")
            .is_some_and(|fixed| fixed.is_atomic() && fixed.is_true()) =>
        {
            return Some(object.clone());
        }
        None => numbers.split_off(..object.len())?.to_vec().into(),
    };
    Some(changed.with_attributes(object.attributes().clone()))
}

fn estimate(call: &mut Call) -> Result<Value> {
    let (structures, given) = (call.value("object")?, call.value("conLin")?);
    let columns: Matrix = component(&given, "Xy")?;
    let correlation = structures.field("corStruct").map(Correlated::read).transpose()?;
    let weights = Weighted::all_in(call, &structures.field("varStruct").into())?;
    let structure = Structure {
        serial: correlation.as_ref().map(Correlated::serial).transpose()?,
        spreads: weights.into_iter().filter_map(|part| part.spread).collect(),
    };
    let mut lengths =
        structure.spreads.iter().map(|it| it.strata.len()).chain(correlation.map(|it| it.rows()));
    if !(2..columns.rows).contains(&columns.columns) || lengths.any(|rows| rows != columns.rows) {
        bail!("'conLin$Xy' must have the rows that the structures were made for");
    }
    let p = columns.columns - 1;
    let design = Design::new(&columns.view().columns(0, p).into_owned(), &[])?;
    let (mut model, singular) = (Linear::new(&design, columns.column(p), None)?, || {
        error!("computed \"gls\" fit is singular")
    });
    model.whiten(&structure.whitening()?.ok_or_else(singular)?)?;
    let estimates = model.estimates(&[], Method::Restricted, true).ok_or_else(singular)?;
    let root = Triangular::upper(&estimates.triangle, p).inverse().transpose();
    Ok(Value::record([
        ("logLik", (-estimates.criterion / 2.0).into()),
        ("beta", Value::from(estimates.coefficients.as_slice().to_vec())),
        ("sigma", component(&given, "sigma").unwrap_or(estimates.sigma).into()),
        ("varBeta", Matrix::from(root).into()),
    ]))
}
