//! `lmer`, and its summary and analyses of variance with p-values.

use super::hypotheses::{Hypotheses, Type};
use super::inference::{CLASS, Inference, method};
use crate::eval::{Builtin, Call, choose};
use crate::library::models::lm::anova::anova_table;
use crate::packages::lme4::accessors::variance_matrix;
use crate::packages::lme4::anova::{self, deletions_heading, terms_to_drop};
use crate::packages::lme4::fit::Fit;
use crate::packages::lme4::fitting::{LMER, lmer};
use crate::packages::lme4::summary::{summarise, summary_of};
use crate::packages::nlme::tables::matrix_of;
use crate::stats::mixed::FTest;
use crate::value::{Result, Text, Value};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(LMER, |call| {
        // Unlike lme4, lmerTest keeps the formula as it was written.
        let fit = with_tests(lmer(call)?);
        Ok(if fit.is_function() { fit } else { fit.with_attribute("call", call.matched()?) })
    })
    .lazy()
    .help("Fits a linear mixed model whose summary and analysis of variance have p-values.")
    .example("anova(lmer(Reaction ~ Days + (Days | Subject), sleepstudy))"),
    Builtin::new("as_lmerModLmerTest(model, tol = 1e-8)", |call| {
        Fit::of(call, "model")?;
        call.value("model").map(with_tests)
    })
    .inert(&["tol"])
    .help("Turns a fit from lme4's lmer() into one whose summary has p-values.")
    .example("coef(summary(as_lmerModLmerTest(lme4::lmer(Yield ~ (1 | Batch), Dyestuff))))"),
    Builtin::new("summary.lmerModLmerTest(object, ..., ddf)", summary),
    Builtin::new(
        "anova.lmerModLmerTest(object, ..., type = \"III\", ddf, refit = TRUE, model.names = \
         NULL, test)",
        analyse,
    )
    .inert(&["test", "refit", "model.names", "type"]),
    Builtin::new(
        "drop1.lmerModLmerTest(object, scope, ddf, force_get_contrasts = FALSE, test, ...)",
        drop1,
    )
    .inert(&["force_get_contrasts", "test"]),
];

pub fn with_tests(object: Value) -> Value {
    let class = Value::texts(CLASS).with_attribute("package", "lmerTest");
    if object.inherits("lmerMod") { object.with_attribute("class", class) } else { object }
}

fn summary(call: &mut Call) -> Result<Value> {
    let (object, method) = (call.value("object")?, method(call)?);
    let fit = Fit::read(call, &object)?;
    let mut shows_correlation = None;
    for name in ["correlation", "corr", "cor"] {
        shows_correlation = shows_correlation.or(call.dot(name)?);
    }
    let mut fields = summarise(&fit, &object, shows_correlation)?;
    if method == "lme4" {
        return Ok(summary_of(fields));
    }
    let (inference, count) = (Inference::new(&fit, method)?, fit.estimates.coefficients.len());
    for (name, value) in &mut fields {
        *value = match *name {
            "methTitle" => {
                format!("{}. t-tests use {method}'s method", value.as_str().unwrap_or_default())
                    .into()
            }
            "coefficients" => matrix_of(
                Some(fit.model.fixed.names()),
                inference.t_columns(&DMatrix::identity(count, count), 0.0, None),
            )
            .into(),
            "vcov" => variance_matrix(&fit, &fit.estimates.covariance),
            _ => continue,
        };
    }
    Ok(summary_of(fields).with_class(&["summary.lmerModLmerTest", "summary.merMod"]))
}

fn analyse(call: &mut Call) -> Result<Value> {
    const NAMES: [&str; 6] = ["I", "II", "III", "1", "2", "3"];
    let method = method(call)?;
    if method == "lme4" || call.raw_dots().count() > 0 {
        return anova::anova(call);
    }
    let (fit, number) =
        (Fit::of(call, "object")?, choose(call.arg::<Text>("type")?.as_str(), &NAMES)? % 3);
    let kind = [Type::Sequential, Type::Hierarchical, Type::Marginal][number];
    let (inference, hypotheses) = (Inference::new(&fit, method)?, Hypotheses::new(&fit)?);
    let (mut labels, mut tests) = (Vec::new(), Vec::new());
    for (term, label) in hypotheses.terms() {
        tests.push(inference.joint(&hypotheses.contrasts(call, &fit, term, kind)?, &[]));
        labels.push(label);
    }
    let title = format!("Type {} Analysis of Variance Table with {method}'s method", NAMES[number]);
    Ok(anova_table(inference.f_columns(&tests), labels.into(), vec![title]))
}

/// The test of each of these terms that has a coefficient, with its label.
pub fn deletions(
    fit: &Fit,
    inference: &Inference,
    labels: &[Text],
) -> Result<(Vec<Text>, Vec<FTest>)> {
    let hypotheses = Hypotheses::new(fit)?;
    let wanted = hypotheses.terms().into_iter().filter(|(_, label)| labels.contains(label));
    Ok(wanted
        .map(|(term, label)| (label, inference.joint(&hypotheses.own_coefficients(term), &[])))
        .unzip())
}

fn drop1(call: &mut Call) -> Result<Value> {
    let (fit, method) = (Fit::of(call, "object")?, method(call)?);
    if method == "lme4" {
        let (object, scope, test) =
            (call.value("object")?, call.given::<Value>("scope")?, call.given::<Value>("test")?);
        return call
            .invoke("lme4::drop1.merMod", crate::args![object, "scope" => scope, "test" => test]);
    }
    let inference = Inference::new(&fit, method)?;
    let (labels, tests) = deletions(&fit, &inference, &terms_to_drop(call, &fit)?)?;
    let heading =
        deletions_heading(&format!("Single term deletions using {method}'s method:"), &fit)?;
    Ok(anova_table(inference.f_columns(&tests), labels.into(), heading))
}
