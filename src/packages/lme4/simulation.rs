//! New responses drawn from a fitted mixed model, in the order in which lme4 draws them.

use super::fit::Fit;
use super::prediction::{Rows, terms_named, with_new_parameters};
use crate::eval::{Builtin, Call};
use crate::library::distributions::random::with_generator;
use crate::library::models::lm::simulate::{like_response, seeded};
use crate::packages::nlme::parts::add_effects;
use crate::stats::glm::Errors;
use crate::system::memory::allocate;
use crate::value::{DataFrame, Dimnames, Result, Text, Value};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "simulate.merMod(object, nsim = 1, seed = NULL, use.u = FALSE, re.form = NA, newdata = NULL, \
     newparams = NULL, family = NULL, allow.new.levels = FALSE, ...)",
    simulate,
)
.unsupported(&["family"])
.inert(&["allow.new.levels"])];

fn normal_draws(call: &mut Call, count: usize) -> Result<Vec<f64>> {
    let mut draws = allocate(count)?;
    with_generator(call.session, |generator| draws.extend((0..count).map(|_| generator.normal())))?;
    Ok(draws)
}

/// Which terms keep their predicted effects, by the call's `use.u` or `re.form`.
pub fn terms_kept(call: &mut Call, fit: &Fit) -> Result<Vec<bool>> {
    let form = call.value("re.form")?;
    let form = if call.arg("use.u")? { Value::Null } else { form };
    terms_named(call, fit, &form)
}

/// The linear predictors of `count` simulations, one after another.
fn predictors(
    call: &mut Call,
    fit: &Fit,
    rows: &Rows,
    kept: &[bool],
    count: usize,
) -> Result<Vec<f64>> {
    let mut all = allocate(count.saturating_mul(rows.offset.len()))?;
    let (fixed, predicted) = (rows.fixed_part(fit), fit.effects());
    for _ in 0..count {
        let mut eta = fixed.clone();
        for (term, own) in rows.random.iter().enumerate() {
            let Some(own) = own else { continue };
            if kept[term] {
                add_effects(&mut eta, &own.columns, &own.levels, &predicted[term], 0.0);
                continue;
            }
            let groups = own.groups.without_unused_levels();
            let (width, levels) = (own.columns.columns, groups.levels().len());
            let spherical = DMatrix::from_vec(width, levels, normal_draws(call, width * levels)?);
            let effects = &fit.estimates.factors[term] * spherical * fit.estimates.sigma;
            add_effects(
                &mut eta,
                &own.columns,
                &groups.indices().collect::<Vec<_>>(),
                &effects,
                0.0,
            );
        }
        all.extend(eta);
    }
    Ok(all)
}

/// A response for each of `count` simulations, in the form that the model's own has.
pub fn responses(
    call: &mut Call,
    fit: &Fit,
    rows: &Rows,
    kept: &[bool],
    count: usize,
) -> Result<Vec<Value>> {
    let ((link, errors), sigma, length) =
        (fit.model.criterion.law()?, fit.estimates.sigma, rows.offset.len());
    let means: Vec<f64> = predictors(call, fit, rows, kept, count)?
        .iter()
        .map(|&eta| link.mean_and_slope(eta).0)
        .collect();
    let mut weights = fit.model.outcome.weights_or_ones();
    if weights.len() != length {
        if weights.iter().any(|&weight| weight != 1.0) {
            bail!("the model has weights or numbers of trials, which are not known for 'newdata'");
        }
        weights = vec![1.0; length].into();
    }
    let total = means.len() as f64;
    let for_each = |of: &dyn Fn(f64, f64) -> f64| {
        means
            .iter()
            .zip(weights.iter().cycle())
            .map(|(&mean, &weight)| of(mean, weight))
            .collect::<Value>()
    };
    let all = match errors {
        Errors::Gaussian => call.invoke(
            "rnorm",
            args![total, means.clone(), for_each(&|_, weight| sigma / weight.sqrt())],
        )?,
        Errors::Binomial => call.invoke("rbinom", args![total, weights.clone(), means.clone()])?,
        Errors::Poisson => call.invoke("rpois", args![total, means.clone()])?,
        Errors::NegativeBinomial(shape) => {
            call.invoke("rnbinom", args![total, shape, "mu" => means.clone()])?
        }
        Errors::Gamma => {
            let shapes = for_each(&|_, weight| weight / sigma.powi(2));
            call.invoke(
                "rgamma",
                args![total, shapes, for_each(&|mean, weight| weight / sigma.powi(2) / mean)],
            )?
        }
        _ => bail!("simulation is not implemented for this family"),
    };
    let mut own = Value::from(fit.model.whole()?.response());
    if let Some(headers) = own.dimnames().along(1) {
        let named = |(j, header): (usize, &Text)| {
            if header.is_empty() { format!("V{}", j + 1).into() } else { header.clone() }
        };
        own = own.with_dimnames(Dimnames::of_matrix(
            None,
            Some(headers.iter().enumerate().map(named).collect()),
        ));
    }
    let one = |k: usize| {
        let draws = all.gather(&Vec::from_iter(k * length..(k + 1) * length).into());
        if errors == Errors::Binomial {
            like_response(call, &own, weights.clone().into(), draws)
        } else {
            Ok(draws)
        }
    };
    (0..count).map(one).collect()
}

fn simulate(call: &mut Call) -> Result<Value> {
    let (fit, count) = (with_new_parameters(call)?, call.arg("nsim")?);
    let kept = terms_kept(call, &fit)?;
    let rows = Rows::for_call(call, &fit, &vec![true; kept.len()])?;
    let (drawn, seed) =
        seeded(call, &mut |call| responses(call, &fit, &rows, &kept, count).map(Value::list))?;
    let padded = |column: Value| if rows.are_new { Ok(column) } else { fit.padded(column) };
    let mut columns = Vec::new();
    for (number, column) in (1..).zip(&drawn.into_vector::<Value>()?) {
        columns.push((format!("sim_{number}"), padded(column.clone())?));
    }
    let names = padded(Value::from(rows.offset.clone()).with_names(rows.names.clone()))?
        .names()
        .filter(|_| count > 0);
    let frame = names.into_iter().fold(DataFrame::from_columns(columns), DataFrame::with_row_names);
    Ok(Value::from(frame).with_attribute("seed", seed))
}
