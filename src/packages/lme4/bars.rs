//! The terms of a formula that have a bar in them, such as `(x | g)`.

use crate::formula::{Formula, Terms, TermsOptions, sum_of};
use crate::packages::nlme::parts::chain;
use crate::print::deparse::one_line;
use crate::system::with_stack;
use crate::value::{Env, Language, Result, Value};
use crate::{bail, error};

#[derive(Clone)]
pub struct Bar {
    pub effects: Value,
    pub groups: Value,
}

impl Bar {
    fn written(code: &Value, operator: &str) -> Option<Self> {
        let call = code.as_call_to(operator).filter(|call| call.arguments.len() == 2)?;
        Some(Self { effects: call.operand(0)?.clone(), groups: call.operand(1)?.clone() })
    }

    pub fn of(code: &Value) -> Option<Self> {
        Self::written(code, "|")
    }

    pub fn code(&self) -> Value {
        Language::call("|", [self.effects.clone(), self.groups.clone()])
    }

    pub fn in_parentheses(&self) -> Value {
        Language::call("(", [self.code()])
    }

    pub fn terms(&self, env: &Env) -> Result<Terms> {
        let formula =
            Formula { response: None, predictors: self.effects.clone(), env: env.clone() };
        Terms::new(formula, &TermsOptions::default())
    }

    /// With `a/b` as `b:a` and `a`, and `a + b` as `a` and `b`.
    fn unnested(self) -> Vec<Self> {
        let mut bars = Vec::new();
        for part in chain(&self.groups, "+") {
            let nest = chain(&part, "/");
            for depth in (1..=nest.len()).rev() {
                let inwards = nest[..depth].iter().rev().cloned();
                let groups = inwards.reduce(|inner, outer| Language::call(":", [inner, outer]));
                bars.extend(groups.map(|groups| Self { effects: self.effects.clone(), groups }));
            }
        }
        bars
    }

    /// A bar for each term, which is what `||` means.
    fn uncorrelated(&self, env: &Env) -> Result<Vec<Self>> {
        let terms = self.terms(env)?;
        let mut parts = Vec::from_iter(terms.intercept.then_some(Value::from(1.0)));
        for term in &terms.terms {
            parts.push(Language::call("+", [0.0.into(), Value::parse(term.label.as_str())?]));
        }
        Ok(parts.into_iter().map(|effects| Self { effects, groups: self.groups.clone() }).collect())
    }
}

/// Rebuilds the right side of a formula with each bar replaced, or left out for `None`.
fn replaced(
    code: &Value,
    change: &mut dyn FnMut(Bar, bool) -> Result<Option<Value>>,
) -> Result<Option<Value>> {
    let bare = code.as_call_to("(").and_then(|call| call.operand(0)).unwrap_or(code);
    for (operator, is_double) in [("|", false), ("||", true)] {
        if let Some(bar) = Bar::written(bare, operator) {
            return change(bar, is_double);
        }
    }
    let Some(call) = code.as_language() else { return Ok(Some(code.clone())) };
    let name = call.name().map_or("", |name| name.name());
    let has_bar = |operand: &Value| Bar::of(operand).is_some();
    if ["us", "cs", "diag", "ar1"].contains(&name) && call.operands().any(has_bar) {
        return Err(error!("betahat does not support the covariance structure {name}()")
            .hint("(x || g) gives uncorrelated effects, and nlme's lme() has other structures"));
    }
    if !["+", "-", "(", "*", ":"].contains(&name) {
        return Ok(Some(code.clone()));
    }
    let parts: Vec<Option<Value>> =
        with_stack(|| call.operands().map(|part| replaced(part, change)).collect::<Result<_>>())?;
    Ok(match &parts[..] {
        [None, Some(right)] if name == "-" => Some(Language::call("-", [right.clone()])),
        [Some(only), None] | [None, Some(only)] => Some(only.clone()),
        _ => parts.into_iter().collect::<Option<Vec<_>>>().map(|parts| Language::call(name, parts)),
    })
}

fn with_bars(
    formula: &Formula,
    change: &mut dyn FnMut(Bar, bool) -> Result<Option<Value>>,
) -> Result<Formula> {
    let predictors = replaced(&formula.predictors, change)?.unwrap_or(1.0.into());
    Ok(Formula { predictors, ..formula.clone() })
}

/// The formula with each `||` written out.
pub fn expanded(formula: &Formula) -> Result<Formula> {
    if Bar::of(&formula.predictors).is_some() {
        return Ok(formula.clone());
    }
    with_bars(formula, &mut |bar, is_double| {
        if !is_double {
            return Ok(Some(bar.in_parentheses()));
        }
        let parts = bar.uncorrelated(&formula.env)?;
        Ok(sum_of(parts.iter().map(Bar::in_parentheses)).map(|sum| Language::call("(", [sum])))
    })
}

/// The formula without its bars, and those, each with one grouping.
pub fn split(formula: &Formula) -> Result<(Formula, Vec<Bar>)> {
    let mut bars = Vec::new();
    let fixed = with_bars(formula, &mut |bar, is_double| {
        let parts = if is_double { bar.uncorrelated(&formula.env)? } else { vec![bar] };
        bars.extend(parts.into_iter().flat_map(Bar::unnested));
        Ok(None)
    })?;
    Ok((fixed, bars))
}

/// The formula with `+` for each bar, which names every variable.
pub fn as_sums(formula: &Formula) -> Result<Formula> {
    with_bars(formula, &mut |bar, _| {
        if Bar::of(&bar.effects).is_some() {
            bail!("the term {} has more than one bar", one_line(&bar.code()));
        }
        Ok(Some(Language::call("(", [Language::call("+", [bar.effects, bar.groups])])))
    })
}

/// The fixed part of a formula with these bars after it.
pub fn joined(fixed: &Formula, bars: &[Bar]) -> Formula {
    let is_bare = fixed.predictors.first::<f64>() == Some(1.0) && !bars.is_empty();
    let first = (!is_bare).then(|| fixed.predictors.clone());
    let predictors = sum_of(first.into_iter().chain(bars.iter().map(Bar::in_parentheses)));
    Formula { predictors: predictors.unwrap_or(1.0.into()), ..fixed.clone() }
}
