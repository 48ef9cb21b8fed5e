//! New responses drawn from a fitted model.

use super::fit::{LinearFit, padded};
use crate::eval::component;
use crate::eval::{Builtin, Call};
use crate::value::elementwise::zip;
use crate::value::is_na_real;
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Dimnames, Factor, Result, Symbol, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("simulate(object, nsim = 1, seed = NULL, ...)")
        .help("Draws new responses from a fitted model, a column for each simulation.")
        .example("head(simulate(lm(dist ~ speed, cars), 2, seed = 1))"),
    Builtin::new("simulate.lm(object, nsim = 1, seed = NULL, ...)", simulate),
];

/// All the draws, one simulation after another.
fn draws(call: &mut Call, fit: &LinearFit, count: f64) -> Result<Value> {
    let means = fit.fitted()?.elements().clone().bare();
    let weights = fit.value.field(if fit.is_generalised() { "prior.weights" } else { "weights" });
    let weights = weights.map_or(Ok(vec![1.0].into()), Value::coerce::<f64>)?.bare();
    match fit.family_name().as_str() {
        "gaussian" => {
            let variance = fit.residual_variance();
            let spreads: Value = weights
                .iter()
                .cycle()
                .take(means.len())
                .map(|weight| (variance / weight).sqrt())
                .collect();
            // R draws a number for each row that na.exclude left out, too.
            let spreads = padded(&fit.value, spreads)?.into_vector::<f64>()?;
            let (rows, all_rows) = (means.len(), spreads.len());
            let errors = call
                .invoke("rnorm", args![count / rows as f64 * all_rows as f64])?
                .into_vector::<f64>()?;
            let used = errors
                .iter()
                .zip(spreads.iter().cycle())
                .filter(|(_, spread)| !is_na_real(**spread));
            Ok(used
                .zip(means.iter().cycle())
                .map(|((error, spread), mean)| mean + spread * error)
                .collect())
        }
        "poisson" => call.invoke("rpois", args![count, means]),
        "binomial" => call.invoke("rbinom", args![count, weights, means]),
        "Gamma" => {
            let unit: f64 =
                component(&call.invoke("MASS::gamma.shape", args![&fit.value])?, "alpha")?;
            let shapes: Vec<f64> = weights.iter().map(|weight| unit * weight).collect();
            let rates = zip(&shapes, &means, |shape, mean| shape / mean)?;
            call.invoke("rgamma", args![count, shapes, rates])
        }
        _ if fit.value.inherits("negbin") => {
            call.invoke("MASS::rnegbin", args![count, means, fit.field("theta")])
        }
        family => bail!("family '{family}' not implemented"),
    }
}

/// Counts of successes in the form that the response had: a factor, two columns, or proportions.
fn like_response(call: &mut Call, fit: &LinearFit, successes: Value) -> Result<Value> {
    let (response, trials) =
        (Value::from(fit.frame(call)?.response()), fit.field("prior.weights").bare());
    if let Some(factor) = Factor::view(&response) {
        let codes =
            successes.coerce::<i32>()?.iter().map(|&count| 1 + i32::from(count > 0)).collect();
        Ok(Factor::new(codes, factor.levels().iter().take(2).cloned().collect(), false).into())
    } else if response.column_count() == 2 {
        let failures = call.invoke("-", args![trials, &successes])?;
        Ok(call
            .invoke("cbind", args![successes, failures])?
            .with_dimnames(Dimnames::of_matrix(None, response.dimnames().along(1))))
    } else {
        call.invoke("/", args![successes, trials])
    }
}

fn simulate(call: &mut Call) -> Result<Value> {
    let (fit, count, seed): (_, usize, _) =
        (LinearFit::single(call, "object")?, call.arg("nsim")?, call.optional::<Value>("seed")?);
    let (variable, global, rows) =
        (Symbol::new(".Random.seed"), call.session.global.clone(), fit.residuals.rows);
    if global.get(variable).is_none() {
        call.invoke("runif", args![1.0])?;
    }
    let before = Value::from(global.get(variable));
    let start = match &seed {
        Some(seed) => {
            call.invoke("set.seed", args![seed])?;
            seed.clone()
                .with_attribute("kind", call.invoke("RNGkind", Vec::new())?.coerce::<Value>()?)
        }
        None => before.clone(),
    };
    let all = draws(call, &fit, count as f64 * rows as f64);
    // A seed of the call's own leaves the session's stream where it was.
    if seed.is_some() {
        global.set(variable, before);
    }
    let (all, mut columns) = (all?, Vec::new());
    for k in 0..count {
        let mut column = all.gather(&Positions::from(Vec::from_iter(k * rows..(k + 1) * rows)));
        if fit.family_name() == *"binomial" {
            column = like_response(call, &fit, column)?;
        }
        columns.push((format!("sim_{}", k + 1), padded(&fit.value, column)?));
    }
    let labels = call.invoke("fitted", args![&fit.value])?.names().filter(|_| count > 0);
    Ok(Value::from(
        labels.into_iter().fold(DataFrame::from_columns(columns), DataFrame::with_row_names),
    )
    .with_attribute("seed", start))
}
