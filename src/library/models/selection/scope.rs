//! Which terms may leave or join a model, so that an interaction never lacks its margins.

use crate::error;
use crate::eval::{Builtin, Call};
use crate::formula::{Formula, Term, Terms, TermsOptions, sum_of, update};
use crate::library::models::formulas::terms_argument;
use crate::value::{Language, Result, Text, Value, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("drop.scope(terms1, terms2)", |call| {
        let lower = if call.supplied("terms2") {
            listed(&terms_argument(call, "terms2")?)
        } else {
            Vec::new()
        };
        Ok(labels(&droppable(&listed(&terms_argument(call, "terms1")?), &lower)?))
    })
    .help("The terms of a model that no interaction in it needs, apart from those of terms2.")
    .example("drop.scope(~ a * b + c)"),
    Builtin::new("add.scope(terms1, terms2)", |call| {
        let upper = listed(&terms_argument(call, "terms2")?);
        Ok(labels(&addable(&listed(&terms_argument(call, "terms1")?), &upper)?))
    })
    .help("The terms of terms2 that a model lacks, and whose margins it has.")
    .example("add.scope(~ a, ~ a * b + c)"),
];

/// A term apart from any formula. Two are equal if their variables are, as a:b and b:a.
#[derive(Clone)]
pub struct Effect {
    pub label: Text,
    /// Sorted.
    variables: Vec<Text>,
}

impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        self.variables == other.variables
    }
}

impl Effect {
    fn is_margin_of(&self, other: &Self) -> bool {
        self.variables.len() < other.variables.len()
            && self.variables.iter().all(|variable| other.variables.contains(variable))
    }
}

pub fn listed(terms: &Terms) -> Vec<Effect> {
    let effect = |term: &Term| {
        let mut variables: Vec<Text> = term
            .parts
            .iter()
            .map(|(variable, _)| terms.variable_labels[*variable].clone())
            .collect();
        variables.sort_by(|a, b| a.as_str().cmp(b.as_str()));
        Effect { label: term.label.clone(), variables }
    };
    terms.terms.iter().map(effect).collect()
}

fn labels(effects: &[Effect]) -> Value {
    effects.iter().map(|effect| effect.label.clone()).collect()
}

fn outside<'a>(effects: &'a [Effect], others: &[Effect]) -> Vec<&'a Effect> {
    effects.iter().filter(|effect| !others.contains(effect)).collect()
}

pub fn droppable(model: &[Effect], lower: &[Effect]) -> Result<Vec<Effect>> {
    if let Some(absent) = outside(lower, model).first() {
        return Err(error!("lower scope has term ‘{}’ not included in model", absent.label)
            .hint("the search must start from a model that has every term of the lower scope"));
    }
    let free = outside(model, lower);
    let is_needed = |effect: &Effect| free.iter().any(|other| effect.is_margin_of(other));
    Ok(free.iter().copied().filter(|effect| !is_needed(effect)).cloned().collect())
}

pub fn addable(model: &[Effect], upper: &[Effect]) -> Result<Vec<Effect>> {
    if let Some(absent) = outside(model, upper).first().filter(|_| !upper.is_empty()) {
        return Err(error!("upper scope has term ‘{}’ not included in model", absent.label).hint(
            "the scope must hold every term of the model too, as in ~ . + x, \
             where . stands for those",
        ));
    }
    let absent = outside(upper, model);
    let must_wait = |effect: &Effect| absent.iter().any(|other| other.is_margin_of(effect));
    Ok(absent.iter().copied().filter(|effect| !must_wait(effect)).cloned().collect())
}

fn expanded(model: &Terms, change: &Formula) -> Result<Terms> {
    Terms::new(update::update(&model.formula, change)?, &TermsOptions::default())
}

/// The terms of a scope: a formula in which `.` is the model, a fit, or labels.
pub fn read(call: &Call, model: &Terms, scope: &Value) -> Result<Vec<Effect>> {
    match scope.elements::<Text>() {
        _ if scope.is_null() => Ok(Vec::new()),
        Some(labels) if !labels.iter().any(|label| label.as_str().contains('~')) => {
            let one = |label: &Text| {
                let alone = Formula {
                    response: None,
                    predictors: Value::parse(label.as_str())?,
                    env: call.env.clone(),
                };
                Ok(listed(&Terms::new(alone, &TermsOptions::default())?))
            };
            Ok(labels.iter().map(one).collect::<Result<Vec<_>>>()?.concat())
        }
        _ => Ok(listed(&expanded(model, &Formula::of(scope, call.env)?)?)),
    }
}

/// The model with `effects` added or, if `dropping`, taken out.
pub fn changed(model: &Terms, effects: &[Effect], dropping: bool) -> Result<Terms> {
    let parts = effects.iter().map(|effect| Value::parse(effect.label.as_str()));
    let Some(sum) = sum_of(parts.collect::<Result<Vec<_>>>()?) else { return Ok(model.clone()) };
    let predictors =
        Language::call(if dropping { sym::MINUS } else { sym::PLUS }, [Value::symbol("."), sum]);
    expanded(model, &Formula { response: None, predictors, env: model.formula.env.clone() })
}
