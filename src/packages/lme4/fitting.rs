//! `lmer` and `glmer`, and fitting a model again.

use super::bars;
use super::fit::{Fit, factors_of};
use super::model::{Criterion, Model, Outcome};
use crate::eval::{Builtin, Call};
use crate::formula::Formula;
use crate::formula::update::names_in;
use crate::library::models::arguments::Specification;
use crate::library::models::formulas::with_arguments;
use crate::library::models::glm::family::Family;
use crate::print::deparse::one_line;
use crate::stats::glm::{Errors, Link};
use crate::stats::mixed::Method;
use crate::stats::optimise::minimise;
use crate::value::subscript::Positions;
use crate::value::{Argument, DataFrame, Error, Result, Value, Vector};
use crate::{args, bail, error};
use nalgebra::DVector;

pub const LMER: &str = "lmer(formula, data = NULL, REML = TRUE, control = lmerControl(), \
    start = NULL, verbose = 0L, subset, weights, na.action, offset, contrasts = NULL, \
    devFunOnly = FALSE)";

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(LMER, lmer)
        .lazy()
        .help(
            "Fits a linear mixed model. Random effects are terms such as (1 | group) or (x | \
             group).",
        )
        .example("lmer(Reaction ~ Days + (Days | Subject), sleepstudy)"),
    Builtin::new(
        "glmer(formula, data = NULL, family = gaussian, control = glmerControl(), start = NULL, \
         verbose = 0L, nAGQ = 1L, subset, weights, na.action, offset, contrasts = NULL, mustart, \
         etastart, devFunOnly = FALSE)",
        glmer,
    )
    .lazy()
    .help("Fits a generalised linear mixed model, by Laplace's approximation or by quadrature.")
    .example("glmer(cbind(incidence, size - incidence) ~ period + (1 | herd), cbpp, binomial)"),
    Builtin::new(
        "glmer.nb(formula, data = NULL, control = glmerControl(), nAGQ = 1L, subset, weights, \
         na.action, offset, contrasts = NULL)",
        negative_binomial,
    )
    .lazy()
    .help("Fits a negative binomial mixed model, and estimates its shape.")
    .example("fixef(glmer.nb(incidence ~ period + (1 | herd), cbpp))"),
    Builtin::new("lmerControl(optimizer = \"nloptwrap\", ...)", |call| {
        control(call, "lmerControl")
    })
    .help("Chooses which checks lmer() makes. betahat has one optimiser, whichever is named.")
    .example("lmerControl(check.conv.singular = \"ignore\")$check.conv.singular"),
    Builtin::new("glmerControl(optimizer = c(\"bobyqa\", \"Nelder_Mead\"), ...)", |call| {
        control(call, "glmerControl")
    })
    .help("Chooses which checks glmer() makes. betahat has one optimiser, whichever is named.")
    .example("glmerControl(optimizer = \"bobyqa\")$optimizer"),
    Builtin::new(".makeCC(action, tol, relTol, ...)", |call| {
        Ok(Value::record([("action", call.value("action")?)]))
    })
    .inert(&["tol", "relTol", "..."]),
    Builtin::generic("refit(object, newresp, ...)")
        .help("Fits a mixed model again, to a new response.")
        .example("fit <- lmer(Yield ~ (1 | Batch), Dyestuff); fixef(refit(fit, Dyestuff2$Yield))"),
    Builtin::new(
        "refit.merMod(object, newresp = NULL, newweights = NULL, rename.response = FALSE, \
         maxit = 100L, ...)",
        refit,
    )
    .unsupported(&["newweights", "rename.response"])
    .inert(&["maxit"]),
    Builtin::generic("refitML(x, ...)")
        .help("Fits a mixed model again, by maximum likelihood.")
        .example("logLik(refitML(lmer(Yield ~ (1 | Batch), Dyestuff)))"),
    Builtin::new("refitML.merMod(x, optimizer, ...)", |call| {
        let object = call.value("x")?;
        Fit::read(call, &object)?.unrestricted()?.to_value(Some(&object))
    })
    .inert(&["optimizer"]),
    Builtin::new(".devianceAt(object, theta)", deviance_at),
];

/// The options of a search. Those that only steer an optimiser are kept, and change nothing.
fn control(call: &mut Call, class: &str) -> Result<Value> {
    const STEERING: [&str; 11] = [
        "restart_edge",
        "boundary.tol",
        "calc.derivs",
        "use.last.params",
        "sparseX",
        "standardize.X",
        "autoscale",
        "optCtrl",
        "tolPwrss",
        "compDev",
        "nAGQ0initStep",
    ];
    let mut options = vec![("optimizer", call.value("optimizer")?)];
    for option in call.dots()? {
        match option.name.map(|name| name.name()) {
            Some(name) if name.starts_with("check.") || STEERING.contains(&name) => {
                options.push((name, option.value))
            }
            _ => bail!("unused argument ({})", one_line(option.expr())),
        }
    }
    Ok(Value::record(options).with_class(&[class, "merControl"]))
}

/// Refuses random effects that cannot be told from the errors, unless `control` says to go on.
fn check_identified(call: &mut Call, model: &Model) -> Result<()> {
    let control = &model.control;
    let mut object = |check: &str, fault: Error| match control.field(check).and_then(Value::as_str)
    {
        Some("ignore") => Ok(()),
        Some("warning" | "message") => {
            call.warn(fault.failure().map(|it| it.message.clone()).unwrap_or_default())
        }
        _ => Err(fault),
    };
    let rows = model.rows();
    for (bar, effects) in &model.terms {
        let (levels, name) = (effects.groups.levels().len(), &effects.name);
        let count = levels * effects.width();
        if levels < 2 {
            object(
                "check.nlev.gtr.1",
                error!("grouping factors must have > 1 sampled level")
                    .hint(format!("{name} has one")),
            )?;
        } else if model.is_linear() && levels >= rows {
            let fault = error!(
                "number of levels of each grouping factor must be < number of observations \
                 (problems: {name})"
            );
            object(
                "check.nobs.vs.nlev",
                fault.hint("with one row in each group, a group's effect is just the error"),
            )?;
        } else if count > rows || model.is_linear() && count == rows {
            let (sign, term) = (if model.is_linear() { "<=" } else { "<" }, one_line(&bar.code()));
            let fault = error!(
                "number of observations (={rows}) {sign} number of random effects (={count}) \
                 for term ({term}); the random-effects parameters and the residual variance (or \
                 scale parameter) are probably unidentifiable"
            );
            object(
                "check.nobs.vs.nRE",
                fault.hint(
                    "each group needs more rows than it has effects; try fewer random slopes",
                ),
            )?;
        }
    }
    if rows <= model.fixed.columns.columns {
        bail!("the model has as many fixed effects as rows");
    }
    Ok(())
}

/// The model that the arguments describe.
fn specified(call: &mut Call, criterion: Criterion) -> Result<Model> {
    let mut specification = Specification::read(call, "formula")?;
    let given = Formula::of(&specification.formula, call.env)?;
    let mut formula = bars::expanded(&given)?;
    let (fixed, random) = bars::split(&formula)?;
    if random.is_empty() {
        return Err(error!("No random effects terms specified in formula")
            .hint("add a term such as (1 | group), or fit the model with lm() or glm()"));
    }
    if names_in(&fixed.predictors).iter().any(|name| name.name() == ".") {
        formula =
            bars::joined(&specification.request.terms(&fixed.into(), call.env)?.formula, &random);
    }
    specification.formula = bars::as_sums(&formula)?.into();
    let whole = specification.frame(call)?;
    let change = vec![Argument::named("formula", formula.call())];
    let made_by = with_arguments(&call.matched()?, change);
    let contrasts = call.value("contrasts")?;
    let mut model = Model::new(call, made_by, formula, &whole, &contrasts, criterion)?;
    model.control = call.given("control")?.unwrap_or_default();
    check_identified(call, &model)?;
    if let Some(note) = model.fixed.note() {
        call.invoke("message", args![note])?;
    }
    Ok(model)
}

fn fit(call: &mut Call, criterion: Criterion) -> Result<Value> {
    let model = specified(call, criterion)?;
    let start = call.value("start")?;
    let theta =
        start.field("theta").or(start.field("par")).or(Some(&start).filter(|it| it.is_numeric()));
    let start = theta.map(|theta| factors_of(&model, &theta.coerce::<f64>()?)).transpose()?;
    let fit = model
        .fit(start.as_deref().filter(|start| start.iter().flatten().all(|x| x.is_finite())))?;
    if call.arg::<f64>("verbose")? > 0.0 {
        let (criterion, theta) = (fit.estimates.criterion, fit.theta());
        call.session
            .console
            .report(&format!("The search ended at {criterion}, with theta = {theta:?}\n"));
    }
    if call.arg("devFunOnly")? {
        return deviance_function(call, fit.to_value(None)?);
    }
    fit.review(call)?.to_value(None)
}

pub fn lmer(call: &mut Call) -> Result<Value> {
    let method = if call.arg("REML")? { Method::Restricted } else { Method::MaximumLikelihood };
    fit(call, Criterion::Linear(method))
}

fn quadrature_points(call: &mut Call) -> Result<usize> {
    match call.arg("nAGQ")? {
        points @ 0..=100 => Ok(points),
        _ => bail!("nAGQ must be at most 100"),
    }
}

fn glmer(call: &mut Call) -> Result<Value> {
    let family = call.value("family")?;
    let criterion =
        Criterion::Generalised(Family::of(call, family)?.value, quadrature_points(call)?);
    if criterion.law()? == (Link::Identity, Errors::Gaussian) {
        call.warn(
            "calling glmer() with family=gaussian (identity link) as a shortcut to lmer() is \
             deprecated; please call lmer() directly",
        )?;
        return fit(call, Criterion::Linear(Method::Restricted));
    }
    fit(call, criterion)
}

fn negative_binomial(call: &mut Call) -> Result<Value> {
    let points = quadrature_points(call)?;
    let criterion = |call: &mut Call, shape: f64| {
        Ok::<_, Error>(Criterion::Generalised(
            call.invoke("MASS::negative.binomial", args![shape])?,
            points,
        ))
    };
    let first = criterion(call, 1.0)?;
    let model = specified(call, first)?;
    let mut fit_at = |log_shape: f64| {
        Model { criterion: criterion(call, log_shape.exp())?, ..model.clone() }.fit(None)
    };
    let best = minimise(
        &mut |log_shape| fit_at(log_shape).map(|fit| fit.estimates.criterion),
        (-8.0, 14.0),
        1e-7,
    )?;
    fit_at(best)?.review(call)?.to_value(None)
}

pub fn deviance_function(call: &mut Call, object: Value) -> Result<Value> {
    let captured = [("object", object), ("deviance_at", call.builtin_named("lme4::.devianceAt")?)];
    call.session.closure("function(theta) deviance_at(object, theta)", captured)
}

/// For a generalised model, the fixed effects may follow θ.
fn deviance_at(call: &mut Call) -> Result<Value> {
    let (model, given) = (Fit::of(call, "object")?.model, call.arg::<Vector<f64>>("theta")?);
    let (theta, beta) = given.split_at(given.len().min(model.variance_parameters()));
    let (design, factors) = (model.design()?, factors_of(&model, theta)?);
    let held = (!beta.is_empty()).then(|| DVector::from_column_slice(beta));
    Ok(match model.criterion {
        Criterion::Linear(method) if beta.is_empty() => {
            model.linear(&design)?.deviance(&factors, method)
        }
        Criterion::Generalised(_, points)
            if beta.is_empty() || beta.len() == model.fixed.columns.columns =>
        {
            model.generalised(&design, points)?.deviance(&factors, held.as_ref())?
        }
        _ => bail!("theta size mismatch"),
    }
    .into())
}

/// The fit to a new response, which may have the rows that were left out for missing values.
pub fn with_response(call: &mut Call, fit: &Fit, mut response: Value) -> Result<Fit> {
    if let Some(frame) = DataFrame::view(&response) {
        let [only] = frame.columns() else {
            bail!(
                "refit not implemented for 'newresp' lists with length > 1: consider \
                 ‘lapply(object, refit)’"
            )
        };
        response = only.clone();
    }
    let mut whole = fit.model.whole()?;
    let omitted = Value::from(whole.omitted()).coerce::<i32>()?;
    if !omitted.is_empty() && response.row_count() == whole.rows() + omitted.len() {
        let kept = (1..=response.row_count() as i32).map(|row| !omitted.contains(&row));
        response = response.select_rows(&Positions::of_true(kept))?;
    }
    if response.row_count() != whole.rows() {
        bail!(
            "the new response has {} rows, and the model has {}",
            response.row_count(),
            whole.rows()
        );
    }
    let outcome = Outcome::new(call, &whole, &response, &fit.model.criterion)?;
    whole.frame = whole.frame.with_columns(
        [response].into_iter().chain(whole.frame.columns().iter().skip(1).cloned()).collect(),
    );
    let frame = Value::from(whole.frame).with_attributes(fit.model.frame.attributes().clone());
    Model { outcome, frame, ..fit.model.clone() }.fit(None)
}

fn refit(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    let mut fit = Fit::read(call, &object)?;
    if let Some(control) = call.dot("control")? {
        fit.model.control = control;
    }
    let fit = match call.optional("newresp")? {
        Some(response) => with_response(call, &fit, response)?,
        None => fit.model.fit(Some(&fit.estimates.factors))?,
    };
    fit.review(call)?.to_value(Some(&object))
}
