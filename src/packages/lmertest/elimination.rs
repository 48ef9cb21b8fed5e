//! Likelihood-ratio tests of random effects, and backward elimination of all kinds of term.

use super::inference::{Inference, method, p_value};
use super::tables::{deletions, with_tests};
use crate::args;
use crate::eval::{Builtin, Call, component};
use crate::formula::{Formula, sum_of};
use crate::library::models::lm::anova::{anova_table, chi_squared_test};
use crate::packages::lme4::anova::{deletions_heading, without_term};
use crate::packages::lme4::bars::{self, Bar};
use crate::packages::lme4::fit::{Fit, slot};
use crate::print::deparse::one_line;
use crate::value::{Arg, Error, Language, NA_REAL, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("ranova(model, reduce.terms = TRUE, ...)", ranova)
        .help("Tests each random effect, by fitting the model without it.")
        .example("ranova(lmer(Reaction ~ Days + (Days | Subject), sleepstudy))"),
    Builtin::new("rand(model, reduce.terms = TRUE, ...)", ranova)
        .help("The same as ranova().")
        .example("rand(lmer(Yield ~ (1 | Batch), Dyestuff))"),
    Builtin::generic("step(object, ...)")
        .help(
            "Takes out the random effects and then the fixed ones that are not significant. \
             Other fits go to R's step().",
        )
        .example("step(lmer(angle ~ recipe + temp + (1 | recipe:replicate), cake))"),
    Builtin::new("step.default(object, ...)", |call| {
        let arguments = call.all_args().to_vec();
        call.invoke("stats::step", arguments)
    })
    .lazy()
    .transparent(),
    Builtin::new(
        "step.lmerModLmerTest(object, ddf, alpha.random = 0.1, alpha.fixed = 0.05, \
         reduce.fixed = TRUE, reduce.random = TRUE, keep, ...)",
        step,
    ),
    Builtin::new("print.step_list(x, ...)", print),
    Builtin::new("get_model(x, ...)", |call| slot(&call.value("x")?, "model"))
        .help("The model that step() ended with.")
        .example(
            "fixef(get_model(step(lmer(angle ~ recipe + temp + (1 | recipe:replicate), cake))))",
        ),
];

/// A fit with fewer random effects, and its test against the one that it came from.
struct Reduction {
    label: String,
    fit: Fit,
    gain: f64,
    df: f64,
}

impl Reduction {
    fn p_value(&self) -> f64 {
        if self.df > 0.0 { chi_squared_test(self.gain, self.df) } else { NA_REAL }
    }
}

/// The ways to make a bar one step simpler: each a label, and what then stands in its place.
fn simpler(call: &mut Call, bar: &Bar, by_effect: bool) -> Result<Vec<(String, Option<Bar>)>> {
    let (terms, whole) = (bar.terms(call.env)?, one_line(&bar.in_parentheses()));
    if !by_effect || terms.terms.is_empty() {
        return Ok(vec![(whole, None)]);
    }
    let mut ways = Vec::new();
    for label in &call.invoke("drop.scope", args![terms.to_value()])?.into_vector::<Text>()? {
        let others: Vec<Value> = terms
            .labels()
            .iter()
            .filter(|own| *own != label)
            .map(|own| Value::parse(own.as_str()))
            .collect::<Result<_>>()?;
        let effects = match sum_of(others) {
            Some(others) if !terms.intercept => Language::call("+", [0.0.into(), others]),
            others => others.unwrap_or(1.0.into()),
        };
        ways.push((
            format!("{label} in {whole}"),
            Some(Bar { effects, groups: bar.groups.clone() }),
        ));
    }
    Ok(ways)
}

fn reductions(call: &mut Call, fit: &Fit, by_effect: bool) -> Result<Vec<Reduction>> {
    let (fixed, all) = bars::split(&fit.model.formula)?;
    let mut found = Vec::new();
    for (position, bar) in all.iter().enumerate() {
        for (label, replacement) in simpler(call, bar, by_effect)? {
            let mut kept = all.clone();
            kept.remove(position);
            kept.extend(
                replacement.filter(|new| !kept.iter().any(|old| old.code().identical(&new.code()))),
            );
            let smaller = fit.model.with_formula(call, bars::joined(&fixed, &kept))?.fit(None)?;
            let df = fit.model.parameters() as f64 - smaller.model.parameters() as f64;
            found.push(Reduction {
                label,
                gain: (smaller.estimates.criterion - fit.estimates.criterion).max(0.0),
                df,
                fit: smaller,
            });
        }
    }
    Ok(found)
}

/// The row names and columns of a table with `fit` in its first row.
fn random_table(fit: &Fit, reductions: &[Reduction]) -> (Vector<Text>, Vec<(&'static str, Value)>) {
    let of_fits = |figure: fn(&Fit) -> f64| {
        [fit].into_iter().chain(reductions.iter().map(|it| &it.fit)).map(figure).collect()
    };
    let of_tests = |figure: fn(&Reduction) -> f64| {
        [NA_REAL].into_iter().chain(reductions.iter().map(figure)).collect()
    };
    let labels =
        ["<none>"].into_iter().chain(reductions.iter().map(|it| it.label.as_str())).map(Text::from);
    let columns = vec![
        ("npar", of_fits(|fit| fit.model.parameters() as f64)),
        ("logLik", of_fits(|fit| -fit.estimates.criterion / 2.0)),
        ("AIC", of_fits(|fit| fit.estimates.criterion + 2.0 * fit.model.parameters() as f64)),
        ("LRT", of_tests(|it| it.gain)),
        ("Df", of_tests(|it| it.df)),
        ("Pr(>Chisq)", of_tests(Reduction::p_value)),
    ];
    (labels.collect(), columns)
}

fn ranova(call: &mut Call) -> Result<Value> {
    let (fit, by_effect) = (Fit::of(call, "model")?, call.arg("reduce.terms")?);
    let (labels, columns) = random_table(&fit, &reductions(call, &fit, by_effect)?);
    Ok(anova_table(
        columns,
        labels,
        deletions_heading("ANOVA-like table for random-effects: Single term deletions", &fit)?,
    ))
}

/// The position of the largest p-value, if that is above `alpha`.
fn weakest(p_values: impl Iterator<Item = f64>, alpha: f64) -> Option<usize> {
    p_values
        .enumerate()
        .filter(|(_, p)| *p > alpha)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(position, _)| position)
}

/// 1 to `dropped`, and then 0 for each term that stayed.
fn order_of_leaving(dropped: usize, rows: usize) -> impl Iterator<Item = f64> {
    (1..=rows).map(move |row| if row <= dropped { row as f64 } else { 0.0 })
}

fn eliminate_random(call: &mut Call, first: &Fit, alpha: f64) -> Result<(Fit, Value)> {
    let (mut fit, mut rows) = (first.clone(), Vec::new());
    let staying = loop {
        let mut tried = reductions(call, &fit, true)?;
        let Some(position) = weakest(tried.iter().map(Reduction::p_value), alpha) else {
            break tried;
        };
        fit = tried[position].fit.clone();
        rows.push(tried.swap_remove(position));
    };
    let dropped = rows.len();
    rows.extend(staying);
    let (labels, mut columns) = random_table(first, &rows);
    columns.insert(
        0,
        (
            "Eliminated",
            [NA_REAL].into_iter().chain(order_of_leaving(dropped, rows.len())).collect(),
        ),
    );
    Ok((fit, anova_table(columns, labels, vec!["Backward reduced random-effect table:\n".into()])))
}

fn eliminate_fixed(call: &mut Call, mut fit: Fit, alpha: f64) -> Result<(Fit, Value)> {
    let (method, keep) = (method(call)?, call.given::<Vector<Text>>("keep")?.unwrap_or_default());
    let mut parts = Vec::new();
    loop {
        let scope = call.invoke("drop.scope", args![fit.model.fixed_frame()?.terms.to_value()])?;
        let inference = Inference::new(&fit, method)?;
        let (mut labels, mut tests) = deletions(&fit, &inference, &scope.into_vector::<Text>()?)?;
        let p_values = labels
            .iter()
            .zip(&tests)
            .map(|(label, test)| if keep.contains(label) { 0.0 } else { p_value(test) });
        let leaving = weakest(p_values, alpha);
        if let Some(position) = leaving {
            (labels, tests) =
                (vec![labels.swap_remove(position)], vec![tests.swap_remove(position)]);
        }
        let order = if leaving.is_some() { parts.len() + 1 } else { 0 };
        let columns = [
            vec![("Eliminated", vec![order as f64; tests.len()].into())],
            inference.f_columns(&tests),
        ]
        .concat();
        parts.push(Arg::positional(anova_table(columns, labels.clone().into(), Vec::new())));
        if leaving.is_none() {
            break;
        }
        fit = without_term(call, &fit, &labels[0])?;
    }
    let heading = [
        "Backward reduced fixed-effect table:".into(),
        format!("Degrees of freedom method: {method} \n"),
    ];
    Ok((fit, call.invoke("rbind", parts)?.with_attribute("heading", Value::texts(heading))))
}

fn step(call: &mut Call) -> Result<Value> {
    let first = Fit::of(call, "object")?;
    let mut threshold = |alpha: &str, reduces: &str| {
        Ok::<f64, Error>(if call.arg(reduces)? {
            call.arg(alpha)?
        } else {
            call.arg::<f64>(alpha)?.max(1.0)
        })
    };
    let (for_random, for_fixed) =
        (threshold("alpha.random", "reduce.random")?, threshold("alpha.fixed", "reduce.fixed")?);
    let (fit, random) = eliminate_random(call, &first, for_random)?;
    let (fit, fixed) = eliminate_fixed(call, fit, for_fixed)?;
    let model = if fit.model.terms.is_empty() {
        let (formula, frame) = (
            Value::from(fit.model.formula.clone()),
            fit.model.frame.clone().with_attribute("terms", Value::Null),
        );
        let data = fit
            .model
            .call
            .as_language()
            .and_then(|it| it.argument_named("data"))
            .cloned()
            .unwrap_or(Value::symbol("data"));
        call.invoke(
            "lm",
            vec![Arg::positional(formula), Arg::named("data", frame).written_as(data)],
        )?
    } else {
        with_tests(fit.to_value(None)?)
    };
    Ok(Value::record([("random", random), ("fixed", fixed)])
        .with_attribute("model", model)
        .with_class(&["step_list", "list"]))
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    for table in ["random", "fixed"] {
        call.print(&component(&x, table)?)?;
        call.write("\n")?;
    }
    let formula =
        Formula::of(&call.invoke("formula", args![slot::<Value>(&x, "model")?])?, call.env)?;
    call.write(&format!("Model found:\n{}\n", one_line(&formula.call())))?;
    call.invisibly(x)
}
