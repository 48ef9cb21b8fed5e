//! The methods that read one thing from a fitted mixed model.

use super::bars;
use super::components::random_matrix;
use super::fit::{Fit, slot};
use super::model::Criterion;
use crate::eval::{Builtin, Call};
use crate::formula::Formula;
use crate::library::models::likelihood::log_likelihood;
use crate::linalg::triangular::Triangular;
use crate::packages::nlme::parts::{correlations, subframe};
use crate::stats::mixed::{Method, SINGULAR};
use crate::value::{Arg, Factor, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("fixef.merMod(object, add.dropped = FALSE, ...)", fixef),
    Builtin::new("sigma.merMod(object, ...)", |call| {
        Ok(Fit::of(call, "object")?.estimates.sigma.into())
    }),
    Builtin::new(
        "vcov.merMod(object, correlation = TRUE, sigm = sigma(object), use.hessian = NULL, \
         full = FALSE, ...)",
        vcov,
    )
    .unsupported(&["sigm", "full"])
    .inert(&["correlation"]),
    Builtin::new("print.dpoMatrix(x, ...)", print_matrix),
    Builtin::new("as.matrix.dpoMatrix(x, ...)", |call| Ok(plain(&call.value("x")?))),
    Builtin::new("Ops.dpoMatrix(e1, e2)", |call| {
        let operands =
            call.all_args().iter().map(|operand| Arg::positional(plain(&operand.value))).collect();
        call.invoke(call.generic().name(), operands)
    }),
    Builtin::new("logLik.merMod(object, REML = NULL, ...)", |call| {
        let fit = Fit::of(call, "object")?;
        Ok(likelihood(&fit, criterion_for(call, &fit)?))
    }),
    Builtin::new("deviance.merMod(object, REML = NULL, ...)", deviance),
    Builtin::new("REMLcrit(object)", |call| {
        let fit = Fit::of(call, "object")?;
        Ok(criterion_by(&fit, Method::Restricted)?.into())
    })
    .help("Minus twice the restricted log-likelihood of a linear mixed model.")
    .example("REMLcrit(lmer(Yield ~ (1 | Batch), Dyestuff))"),
    Builtin::new("extractAIC.merMod(fit, scale = 0, k = 2, ...)", |call| {
        let fit = Fit::of(call, "fit")?.unrestricted()?;
        let count = fit.model.parameters() as f64;
        Ok(vec![count, fit.estimates.criterion + call.arg::<f64>("k")? * count].into())
    })
    .inert(&["scale"]),
    Builtin::new("nobs.merMod(object, ...)", |call| {
        Ok(Fit::of(call, "object")?.model.rows().into())
    }),
    Builtin::new("df.residual.merMod(object, ...)", |call| {
        let model = Fit::of(call, "object")?.model;
        Ok((model.rows() as i32 - model.parameters() as i32).into())
    }),
    Builtin::new("fitted.merMod(object, ...)", |call| {
        let fit = Fit::of(call, "object")?;
        fit.by_row(fit.means()?)
    }),
    Builtin::new("residuals.merMod(object, type, scaled = FALSE, ...)", residuals),
    Builtin::new("weights.merMod(object, type = c(\"prior\", \"working\"), ...)", |call| {
        let fit = Fit::of(call, "object")?;
        let is_prior = call.choice("type")? == "prior";
        fit.padded(if is_prior {
            fit.model.outcome.weights_or_ones().into()
        } else {
            fit.working_weights()?.into()
        })
    }),
    Builtin::new("getCall.merMod(x, ...)", |call| slot(&call.value("x")?, "call")),
    Builtin::new("formula.merMod(x, fixed.only = FALSE, random.only = FALSE, ...)", |call| {
        let fit = Fit::of(call, "x")?;
        Ok(part_of_formula(call, &fit)?.into())
    }),
    Builtin::new("terms.merMod(x, fixed.only = TRUE, random.only = FALSE, ...)", terms),
    Builtin::new("model.frame.merMod(formula, fixed.only = FALSE, ...)", |call| {
        let model = Fit::of(call, "formula")?.model;
        if !call.arg("fixed.only")? {
            return Ok(model.frame);
        }
        model.fixed_frame().map(|frame| frame.to_value(&frame.terms.to_value()))
    }),
    Builtin::new("model.matrix.merMod(object, type = c(\"fixed\", \"random\"), ...)", |call| {
        let fit = Fit::of(call, "object")?;
        if call.choice("type")? == "fixed" {
            Ok(fit.fixed_matrix())
        } else {
            Ok(random_matrix(&fit)?.into())
        }
    }),
    Builtin::new("na.action.merMod(object, ...)", |call| {
        Ok(Fit::of(call, "object")?.model.frame.attribute("na.action").into())
    }),
    Builtin::new("family.merMod(object, ...)", |call| {
        match Fit::of(call, "object")?.model.criterion {
            Criterion::Generalised(family, _) => Ok(family),
            Criterion::Linear(_) => call.invoke("gaussian", Vec::new()),
        }
    }),
    Builtin::new("getData.merMod(object)", |call| {
        let model = Fit::of(call, "object")?.model;
        let data = model.call.as_language().and_then(|made_by| made_by.argument_named("data"));
        call.session.eval(&data.into(), &model.formula.env)
    }),
    Builtin::new("ngrps(object, ...)", |call| Ok(group_counts(&Fit::of(call, "object")?)))
        .help("The number of levels of each grouping factor.")
        .example("ngrps(lmer(Yield ~ (1 | Batch), Dyestuff))"),
    Builtin::new("isREML(x, ...)", |call| Ok(Fit::of(call, "x")?.model.is_restricted().into()))
        .help("Whether a mixed model was fitted by restricted maximum likelihood.")
        .example("isREML(lmer(Yield ~ (1 | Batch), Dyestuff))"),
    Builtin::new("isLMM(x, ...)", |call| Ok(Fit::of(call, "x")?.model.is_linear().into()))
        .help("Whether a fit is a linear mixed model.")
        .example("isLMM(lmer(Yield ~ (1 | Batch), Dyestuff))"),
    Builtin::new("isGLMM(x, ...)", |call| Ok((!Fit::of(call, "x")?.model.is_linear()).into()))
        .help("Whether a fit is a generalised linear mixed model.")
        .example("isGLMM(lmer(Yield ~ (1 | Batch), Dyestuff))"),
    Builtin::new("isNLMM(x, ...)", |call| Fit::of(call, "x").map(|_| false.into()))
        .help("Whether a fit is a nonlinear mixed model, which none of betahat's is.")
        .example("isNLMM(lmer(Yield ~ (1 | Batch), Dyestuff))"),
    Builtin::new("isSingular(x, tol = 1e-4)", |call| {
        Ok(Fit::of(call, "x")?.is_singular(call.given("tol")?.unwrap_or(SINGULAR)).into())
    })
    .help(
        "Whether a variance is estimated as 0, or a correlation as 1 or -1. Such a fit is \
         valid, but the data cannot support all its random effects.",
    )
    .example("isSingular(lmer(Yield ~ (1 | Batch), Dyestuff))"),
    Builtin::new("findbars(term)", |call| {
        let (_, bars) = bars::split(&formula_in(call, "term")?)?;
        Ok((!bars.is_empty()).then(|| Value::list(bars.iter().map(bars::Bar::code))).into())
    })
    .help("The terms of a formula that give random effects.")
    .example("findbars(y ~ x + (1 | a/b))"),
    Builtin::new("nobars(term)", |call| Ok(bars::split(&formula_in(call, "term")?)?.0.into()))
        .help("A formula without its random effects.")
        .example("nobars(y ~ x + (1 | g))"),
    Builtin::new("subbars(term)", |call| Ok(bars::as_sums(&formula_in(call, "term")?)?.into()))
        .help("A formula with + in place of each bar.")
        .example("subbars(y ~ x + (1 | g))"),
    Builtin::new("dummy(f, levelsToKeep)", dummy)
        .help("Columns of 0 and 1 for some levels of a factor; by default, for all but the first.")
        .example("dummy(c(\"a\", \"b\", \"c\"))"),
];

fn formula_in(call: &mut Call, parameter: &str) -> Result<Formula> {
    Formula::of(&call.value(parameter)?, call.env)
}

fn fixef(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    let fixed = &fit.model.fixed;
    let mut all: Vec<(Text, f64)> =
        fixed.names().iter().cloned().zip(fit.estimates.coefficients.iter().copied()).collect();
    if call.arg("add.dropped")? {
        let names = fixed.dropped.names().unwrap_or_default();
        for (name, &position) in names.iter().zip(&fixed.dropped.coerce::<i32>()?) {
            all.insert(
                (position as usize).saturating_sub(1).min(all.len()),
                (name.clone(), NA_REAL),
            );
        }
    }
    Ok(Value::named(all))
}

pub fn group_counts(fit: &Fit) -> Value {
    let groupings = fit.model.groupings();
    Value::named(groupings.iter().map(|it| (it.name.clone(), it.groups.levels().len() as f64)))
}

/// A variance of the coefficients. It prints as the package Matrix would print it, and is
/// otherwise an ordinary matrix.
pub fn variance_matrix(fit: &Fit, variance: &DMatrix<f64>) -> Value {
    let labelled = |matrix| {
        Matrix::from(matrix).labelled(Some(fit.model.fixed.names()), Some(fit.model.fixed.names()))
    };
    let correlation = Value::from(labelled(correlations(variance)))
        .with_attribute("sd", variance.diagonal().iter().map(|x| x.sqrt()).collect::<Value>())
        .with_class(&["corMatrix", "dpoMatrix", "matrix", "array"]);
    Value::from(labelled(variance.clone()))
        .with_attribute("factors", Value::record([("correlation", correlation)]))
        .with_class(&["dpoMatrix", "matrix", "array"])
}

fn vcov(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    if call.optional("use.hessian")? == Some(false) {
        let triangle = &fit.estimates.triangle;
        let root = Triangular::upper(triangle, triangle.ncols()).inverse() * fit.estimates.sigma;
        return Ok(variance_matrix(&fit, &(&root * root.transpose())));
    }
    Ok(variance_matrix(&fit, &fit.estimates.covariance))
}

fn plain(matrix: &Value) -> Value {
    if matrix.inherits("dpoMatrix") {
        matrix.clone().with_attributes(matrix.attributes().shape())
    } else {
        matrix.clone()
    }
}

fn print_matrix(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let (rows, columns) = (x.row_count(), x.column_count());
    call.write(&format!("{rows} x {columns} Matrix of class \"{}\"\n", x.class()[0]))?;
    let digits: Option<Value> = call.dot("digits")?;
    call.invoke("print", args![plain(&x), "digits" => digits])?;
    call.invisibly(x)
}

/// One criterion of a linear model, at the variances that were estimated by either.
fn criterion_by(fit: &Fit, method: Method) -> Result<f64> {
    match fit.model.criterion {
        Criterion::Linear(own) if own == method => Ok(fit.estimates.criterion),
        Criterion::Linear(_) => {
            Ok(fit.model.linear(&fit.model.design()?)?.deviance(&fit.estimates.factors, method))
        }
        Criterion::Generalised(..) if method == Method::Restricted => {
            bail!("can't compute REML deviance for a non-LMM")
        }
        Criterion::Generalised(..) => Ok(fit.estimates.criterion),
    }
}

fn criterion_for(call: &mut Call, fit: &Fit) -> Result<f64> {
    let is_restricted = call.optional("REML")?.unwrap_or(fit.model.is_restricted());
    criterion_by(fit, if is_restricted { Method::Restricted } else { Method::MaximumLikelihood })
}

pub fn likelihood(fit: &Fit, criterion: f64) -> Value {
    let value = Value::from(-criterion / 2.0)
        .with_attribute("nobs", fit.model.rows())
        .with_attribute("nall", fit.model.rows());
    log_likelihood(value, fit.model.rows(), fit.model.parameters())
}

fn deviance(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    let criterion = criterion_for(call, &fit)?;
    if !fit.model.is_linear() {
        return Ok(fit.residuals("deviance")?.iter().map(|r| r * r).sum::<f64>().into());
    } else if fit.model.is_restricted() && !call.supplied("REML") {
        call.warn(
            "deviance() is deprecated for REML fits; use REMLcrit for the REML criterion or \
             deviance(.,REML=FALSE) for deviance calculated at the REML fit",
        )?;
    }
    Ok(criterion.into())
}

fn residuals(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "object")?;
    let usual =
        if fit.model.is_linear() { ["response", "deviance"] } else { ["deviance", "response"] };
    let kind = call.choice_among("type", &[usual[0], usual[1], "pearson", "working"])?;
    let scale = if call.arg("scaled")? { fit.estimates.sigma } else { 1.0 };
    fit.by_row(fit.residuals(kind)?.iter().map(|residual| residual / scale).collect())
}

fn part_of_formula(call: &mut Call, fit: &Fit) -> Result<Formula> {
    let (fixed, bars) = bars::split(&fit.model.formula)?;
    let is_fixed = call.arg("fixed.only")?;
    Ok(if call.arg("random.only")? {
        bars::joined(&Formula { predictors: 1.0.into(), ..fixed }, &bars)
    } else if is_fixed {
        fixed
    } else {
        fit.model.formula.clone()
    })
}

fn terms(call: &mut Call) -> Result<Value> {
    let fit = Fit::of(call, "x")?;
    if !call.arg::<bool>("fixed.only")? && !call.arg::<bool>("random.only")? {
        return slot(&fit.model.frame, "terms");
    }
    let formula = bars::as_sums(&part_of_formula(call, &fit)?)?;
    let mut terms = subframe(&fit.model.whole()?, formula.response, formula.predictors)?.terms;
    terms.classes = None;
    Ok(terms.to_value())
}

fn dummy(call: &mut Call) -> Result<Value> {
    let factor: Factor = call.arg("f")?;
    let kept = match call.given::<Vector<Text>>("levelsToKeep")? {
        Some(kept) => kept.bare(),
        None => factor.levels().iter().skip(1).cloned().collect(),
    };
    let labels = factor.labels();
    let elements: Vec<f64> = kept
        .iter()
        .flat_map(|level| labels.iter().map(move |own| f64::from(own == level)))
        .collect();
    let rows = Vector::counting(labels.len());
    Ok(Matrix::new(elements, labels.len(), kept.len()).labelled(Some(rows), Some(kept)).into())
}
