//! Confidence intervals for the parameters of a mixed model.

use super::bootstrap::{self, applied, limits_table, replicates};
use super::fit::Fit;
use super::model::Criterion;
use crate::eval::{Builtin, Call};
use crate::library::models::lm::summary::confidence_level;
use crate::stats::distributions::{Distribution, Normal, Tail};
use crate::stats::mixed::lower_positions;
use crate::stats::mixed::profile::{self, Model, Optimum, Parameter};
use crate::value::{Arg, Error, Kind, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "confint.merMod(object, parm, level = 0.95, method = c(\"profile\", \"Wald\", \"boot\"), \
         zeta, nsim = 500, boot.type = c(\"perc\", \"basic\", \"norm\"), FUN = NULL, quiet = FALSE, \
         oldNames, signames = TRUE, boot.scale = \"sdcor\", ...)",
        confint,
    )
    .unsupported(&["zeta", "boot.scale"])
    .inert(&["nsim", "boot.type", "FUN", "quiet"]),
    // The limits are roots of the profile, so it is worked out only when they are asked for.
    Builtin::new("profile.merMod(fitted, which = NULL, signames = TRUE, ...)", |call| {
        Fit::of(call, "fitted")?;
        let parts = [
            ("fit", call.value("fitted")?),
            ("which", call.value("which")?),
            ("signames", call.value("signames")?),
        ];
        Ok(Value::record(parts).with_class(&["thpr"]))
    }),
    Builtin::new("confint.thpr(object, parm, level = 0.95, ...)", |call| {
        let profile = call.value("object")?;
        let chosen = call.given::<Value>("parm")?.unwrap_or_else(|| profile.field("which").into());
        let mut arguments = args![profile.field("fit"), "level" => call.value("level")?];
        arguments.extend(args!["signames" => profile.field("signames"), "quiet" => true]);
        arguments.extend(chosen.non_null().map(|chosen| Arg::named("parm", chosen)));
        call.invoke("confint", arguments)
    }),
    Builtin::new("print.thpr(x, ...)", |_| Err(no_points())),
    Builtin::new("as.data.frame.thpr(x, ...)", |_| Err(no_points())),
];

fn no_points() -> Error {
    error!("betahat does not keep the points of a mixed model's profile")
        .hint("confint() gives its intervals")
}

/// The lower and upper limit of each parameter.
type Limits = Vec<[f64; 2]>;

/// Every parameter with its name: the deviations and correlations, σ, and the fixed effects.
fn parameters(fit: &Fit, are_numbered: bool) -> Vec<(Text, Parameter)> {
    let mut all: Vec<(String, Parameter)> = Vec::new();
    for (term, effects) in fit.model.effects().enumerate() {
        let (group, names) = (&effects.name, effects.names());
        all.extend((0..names.len()).map(|effect| {
            (format!("sd_{}|{group}", names[effect]), Parameter::Deviation { term, effect })
        }));
        for (i, j) in lower_positions(names.len()).filter(|(i, j)| i != j) {
            all.push((
                format!("cor_{}.{}|{group}", names[i], names[j]),
                Parameter::Correlation { term, effects: (i, j) },
            ));
        }
    }
    if are_numbered {
        (1..).zip(&mut all).for_each(|(number, (name, _))| *name = format!(".sig{number:02}"));
    }
    if fit.model.has_dispersion() {
        all.push((if are_numbered { ".sigma" } else { "sigma" }.into(), Parameter::Sigma));
    }
    all.extend(
        fit.model
            .fixed
            .names()
            .iter()
            .enumerate()
            .map(|(j, name)| (name.to_string(), Parameter::Coefficient(j))),
    );
    all.into_iter().map(|(name, parameter)| (name.into(), parameter)).collect()
}

fn chosen(all: Vec<(Text, Parameter)>, wanted: Option<Value>) -> Result<Vec<(Text, Parameter)>> {
    let Some(wanted) = wanted else { return Ok(all) };
    let is_text = wanted.kind() == Kind::Text;
    let wanted: Vector<Text> = wanted.into_vector()?;
    let picks = |word: &Text, position: usize| match (word.as_str(), &all[position]) {
        ("beta_", (_, parameter)) => matches!(parameter, Parameter::Coefficient(_)),
        ("theta_", (_, parameter)) => !matches!(parameter, Parameter::Coefficient(_)),
        (_, (name, _)) if is_text => name == word,
        (number, _) => number == (position + 1).to_string(),
    };
    if let Some(stray) =
        wanted.iter().find(|word| !(0..all.len()).any(|position| picks(word, position)))
    {
        bail!("the model has no parameter {stray}");
    }
    let positions =
        (0..all.len()).filter(|&position| wanted.iter().any(|word| picks(word, position)));
    Ok(positions.map(|position| all[position].clone()).collect())
}

fn by_profile(fit: Fit, parameters: &[Parameter], quantile: f64) -> Result<Limits> {
    let Fit { model, estimates, .. } = fit.unrestricted()?;
    let optimum = Optimum {
        factors: estimates.factors,
        sigma: estimates.sigma,
        coefficients: estimates.coefficients,
        covariance: estimates.covariance,
        deviance: estimates.criterion,
    };
    let design = model.design()?;
    let all = |mut likelihood: Model| -> Result<Limits> {
        parameters
            .iter()
            .map(|&it| Ok(profile::limits(&mut likelihood, &optimum, it, quantile)?))
            .collect()
    };
    match model.criterion {
        Criterion::Linear(_) => all(Model::Linear(&model.linear(&design)?)),
        Criterion::Generalised(_, 0) => bail!("can't (yet) profile a fit with nAGQ = 0"),
        Criterion::Generalised(_, points) => all(Model::Generalised {
            model: &mut model.generalised(&design, points)?,
            has_dispersion: model.has_dispersion(),
        }),
    }
}

fn by_bootstrap(
    call: &mut Call,
    fit: &Fit,
    parameters: &[Parameter],
    level: f64,
) -> Result<(Option<Vector<Text>>, Limits)> {
    let (count, kind, function) =
        (call.arg("nsim")?, call.choice("boot.type")?, call.optional::<Value>("FUN")?);
    if let Some(seed) = call.dot::<Value>("seed")? {
        call.invoke("set.seed", args![seed])?;
    }
    let statistic = |call: &mut Call, fit: &Fit| match &function {
        Some(function) => applied(call, function, fit.to_value(None)?),
        None => Ok(parameters
            .iter()
            .map(|it| {
                it.value(&fit.estimates.factors, fit.estimates.sigma, &fit.estimates.coefficients)
            })
            .collect()),
    };
    let (original, kept) = (statistic(call, fit)?, vec![false; fit.model.terms.len()]);
    let numbers =
        &mut |call: &mut Call, fit: &Fit| Ok(statistic(call, fit)?.coerce::<f64>()?.to_vec());
    let draws = replicates(call, fit, &kept, (count, original.len()), numbers)?;
    let limits = original
        .coerce::<f64>()?
        .iter()
        .zip(draws.each_column())
        .map(|(&x, draws)| bootstrap::limits(x, draws, level, kind))
        .collect();
    Ok((original.names(), limits))
}

fn confint(call: &mut Call) -> Result<Value> {
    let (fit, level, method) =
        (Fit::of(call, "object")?, confidence_level(call)?, call.choice("method")?);
    let are_numbered = call.given("oldNames")?.unwrap_or(call.arg("signames")?);
    let (names, parameters): (Vec<Text>, Vec<Parameter>) =
        chosen(parameters(&fit, are_numbered), call.given("parm")?)?.into_iter().unzip();
    let quantile = Normal { mean: 0.0, sd: 1.0 }.quantile((1.0 + level) / 2.0, Tail::LOWER);
    if method != "Wald" && !call.arg::<bool>("quiet")? {
        let what = if method == "boot" { "bootstrap" } else { "profile" };
        call.invoke("message", args![format!("Computing {what} confidence intervals ...")])?;
    }
    let wald = |parameter: &Parameter| match *parameter {
        Parameter::Coefficient(j) => [-1.0, 1.0].map(|side| {
            fit.estimates.coefficients[j]
                + side * quantile * fit.estimates.covariance[(j, j)].sqrt()
        }),
        _ => [NA_REAL; 2],
    };
    let (own_names, limits) = match method {
        "Wald" => (None, parameters.iter().map(wald).collect()),
        "boot" => by_bootstrap(call, &fit, &parameters, level)?,
        _ => (None, by_profile(fit, &parameters, quantile)?),
    };
    let names = own_names.or((names.len() == limits.len()).then(|| names.into()));
    Ok(limits_table(names, &limits, level))
}
