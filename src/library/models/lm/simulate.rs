//! New responses drawn from a fitted model.

use super::fit::{LinearFit, padded};
use crate::eval::{Builtin, Call, component};
use crate::value::elementwise::zip;
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Dimnames, Factor, Result, Symbol, Value, is_na_real};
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

/// Counts of successes in the form that `response` has: a factor, two columns, or proportions.
pub fn like_response(
    call: &mut Call,
    response: &Value,
    trials: Value,
    successes: Value,
) -> Result<Value> {
    if let Some(factor) = Factor::view(response) {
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

/// What `draw` gives from the call's `seed`, and the state that it started from.
pub fn seeded(
    call: &mut Call,
    draw: &mut dyn FnMut(&mut Call) -> Result<Value>,
) -> Result<(Value, Value)> {
    let seed = call.optional::<Value>("seed")?;
    let (variable, global) = (Symbol::new(".Random.seed"), call.session.global.clone());
    if global.get(variable).is_none() {
        call.invoke("runif", args![1.0])?;
    }
    let before = Value::from(global.get(variable));
    let Some(seed) = seed else { return Ok((draw(call)?, before)) };
    call.invoke("set.seed", args![&seed])?;
    let kinds = call.invoke("RNGkind", Vec::new())?.coerce::<Value>()?;
    let drawn = draw(call);
    // A seed of the call's own leaves the session's stream where it was.
    global.set(variable, before);
    Ok((drawn?, seed.with_attribute("kind", kinds)))
}

fn simulate(call: &mut Call) -> Result<Value> {
    let (fit, count) = (LinearFit::single(call, "object")?, call.arg::<usize>("nsim")?);
    let rows = fit.residuals.rows;
    let (all, start) = seeded(call, &mut |call| draws(call, &fit, count as f64 * rows as f64))?;
    let mut columns = Vec::new();
    for k in 0..count {
        let mut column = all.gather(&Positions::from(Vec::from_iter(k * rows..(k + 1) * rows)));
        if fit.family_name() == *"binomial" {
            let response = Value::from(fit.frame(call)?.response());
            column = like_response(call, &response, fit.field("prior.weights").bare(), column)?;
        }
        columns.push((format!("sim_{}", k + 1), padded(&fit.value, column)?));
    }
    let labels = call.invoke("fitted", args![&fit.value])?.names().filter(|_| count > 0);
    Ok(Value::from(
        labels.into_iter().fold(DataFrame::from_columns(columns), DataFrame::with_row_names),
    )
    .with_attribute("seed", start))
}
