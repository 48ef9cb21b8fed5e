//! A formula's variables and terms, and the `terms` object that R keeps them in.

use super::expand::{Expansion, Set, distinct, is_operator, label_of};
use super::{Formula, sum_of, update};
use crate::syntax::operators::Precedence;
use crate::system::with_stack;
use crate::value::{Dimnames, Env, Language, Result, Symbol, Text, Value, Vector, group, sym};
use crate::{bail, error};

/// How a factor enters a term.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coding {
    Contrasts = 1,
    /// By all its levels, because the term that it would be measured against is not in the model.
    Indicators = 2,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    pub label: Text,
    /// Positions among the variables, ascending.
    pub parts: Vec<(usize, Coding)>,
}

impl Term {
    /// Whether every variable of `other` is in this term.
    pub fn contains(&self, other: &Term) -> bool {
        other
            .parts
            .iter()
            .all(|(wanted, _)| self.parts.iter().any(|(variable, _)| variable == wanted))
    }
}

#[derive(Clone)]
pub struct Terms {
    /// With any `.` spelled out.
    pub formula: Formula,
    /// The response, if there is one, comes first.
    pub variables: Vec<Value>,
    /// Each variable as it is written in labels.
    pub variable_labels: Vec<Text>,
    pub terms: Vec<Term>,
    pub intercept: bool,
    pub offsets: Vec<usize>,
    /// The variables with what they learned from the fitting data written in: R's `predvars`.
    pub frozen: Option<Vec<Value>>,
    /// The kind of each variable in the fitting data, by name: R's `dataClasses`.
    pub classes: Option<Value>,
    /// The functions whose calls among the variables are pointed out.
    pub specials: Option<Vector<Text>>,
}

#[derive(Default)]
pub struct TermsOptions {
    /// The names that `.` stands for.
    pub columns: Option<Vector<Text>>,
    pub keep_order: bool,
    pub dot_is_name: bool,
}

const VARIABLES: &str = "variables";
const FACTORS: &str = "factors";
const LABELS: &str = "term.labels";
const SPECIALS: &str = "specials";
const FROZEN: &str = "predvars";
const CLASSES: &str = "dataClasses";

impl Terms {
    pub fn new(mut formula: Formula, options: &TermsOptions) -> Result<Self> {
        if !options.dot_is_name && has_dot(&formula.predictors) {
            let Some(columns) = &options.columns else {
                bail!("'.' in formula and no 'data' argument")
            };
            let in_response = formula.response.as_ref().map(update::names_in).unwrap_or_default();
            let others = columns
                .iter()
                .map(|name| Symbol::new(name.as_str()))
                .filter(|name| !in_response.contains(name));
            formula.predictors = update::replace_dot(
                &formula.predictors,
                &sum_of(others.map(Value::from)).unwrap_or_default(),
                true,
            )?;
        }
        let mut expansion = Expansion::new();
        formula.response.iter().for_each(|response| _ = expansion.variable(response));
        let mut sets = distinct(expansion.terms(&formula.predictors, true)?);
        let Expansion { variables, labels, intercept, .. } = expansion;
        let offsets = offsets_among(&variables);
        sets.retain(|set| !set.iter().any(|variable| offsets.contains(variable)));
        if !options.keep_order {
            sets.sort_by_key(Vec::len);
        }
        let terms = (0..sets.len()).map(|i| term(&sets[i], &sets[..i], &labels)).collect();
        Ok(Self {
            formula,
            variables,
            variable_labels: labels,
            terms,
            intercept,
            offsets,
            frozen: None,
            classes: None,
            specials: None,
        })
    }

    /// The terms that `value` is or holds, or else those of the formula that it is.
    pub fn of(value: &Value, options: &TermsOptions, env: &Env) -> Result<Self> {
        match Self::held_by(value) {
            Some(terms) => Self::read(&terms, env).ok_or_else(|| error!("invalid 'terms' object")),
            None => Self::new(Formula::of(value, env)?, options),
        }
    }

    /// The `terms` object that `value` is, or that a fit or a model frame has.
    pub fn held_by(value: &Value) -> Option<Value> {
        let is_terms = |value: &Value| value.inherits("terms");
        Some(value.clone())
            .filter(is_terms)
            .or_else(|| value.field("terms").cloned().filter(is_terms))
            .or_else(|| value.attribute("terms"))
    }

    fn read(value: &Value, env: &Env) -> Option<Self> {
        let listed = |name: &str| {
            Some(value.attribute(name)?.as_language()?.operands().cloned().collect::<Vec<_>>())
        };
        let variables = listed(VARIABLES)?;
        let (labels, factors) = (
            value.attribute(LABELS)?.into_vector::<Text>().ok()?,
            value.attribute(FACTORS)?.into_vector::<i32>().ok()?,
        );
        let term = |(label, column): (&Text, &[i32])| {
            let part = |(variable, &code): (usize, &i32)| {
                (code != 0).then_some((
                    variable,
                    if code == 2 { Coding::Indicators } else { Coding::Contrasts },
                ))
            };
            Term {
                label: label.clone(),
                parts: column.iter().enumerate().filter_map(part).collect(),
            }
        };
        Some(Self {
            formula: Formula::of(value, env)
                .ok()
                .filter(|formula| formula.response.is_none() || !variables.is_empty())?,
            terms: labels.iter().zip(factors.chunks(variables.len().max(1))).map(term).collect(),
            intercept: value.attribute("intercept")?.first::<i32>()? == 1,
            offsets: offsets_among(&variables),
            frozen: listed(FROZEN).filter(|frozen| frozen.len() == variables.len()),
            classes: value.attribute(CLASSES),
            specials: value.attribute(SPECIALS).and_then(|specials| specials.names()),
            variable_labels: variables.iter().map(label_of).collect(),
            variables,
        })
        .filter(|terms| {
            terms
                .terms
                .iter()
                .flat_map(|term| &term.parts)
                .all(|(variable, _)| *variable < terms.variables.len())
        })
    }

    /// Whether a variable is in any term. One that was subtracted still drops its missing rows.
    pub fn uses(&self, variable: usize) -> bool {
        self.terms.iter().any(|term| term.parts.iter().any(|(part, _)| *part == variable))
    }

    pub fn has_response(&self) -> bool {
        self.formula.response.is_some()
    }

    pub fn labels(&self) -> Vector<Text> {
        self.terms.iter().map(|term| term.label.clone()).collect()
    }

    /// The name of a variable's column in a model frame: its label, without backticks round it.
    pub fn column_name(&self, variable: usize) -> Text {
        match self.variables[variable] {
            Value::Symbol(name) if self.variable_labels[variable].as_str().starts_with('`') => {
                name.into()
            }
            _ => self.variable_labels[variable].clone(),
        }
    }

    /// R's `delete.response`.
    pub fn without_response(mut self) -> Self {
        if self.formula.response.take().is_none() {
            return self;
        }
        self.terms.iter_mut().for_each(|term| term.parts.retain(|(variable, _)| *variable != 0));
        self.terms.retain(|term| !term.parts.is_empty());
        self.terms
            .iter_mut()
            .flat_map(|term| &mut term.parts)
            .for_each(|(variable, _)| *variable -= 1);
        self.variables.remove(0);
        self.variable_labels.remove(0);
        self.frozen.iter_mut().for_each(|frozen| _ = frozen.remove(0));
        self.offsets = offsets_among(&self.variables);
        self
    }

    /// The formula with its operators multiplied out, as `update` leaves it.
    pub fn simplified(&self) -> Formula {
        let enclosed = |variable: usize| {
            update::as_operand(self.variables[variable].clone(), Precedence::Range)
        };
        let product = |term: &Term| {
            term.parts
                .iter()
                .map(|(variable, _)| enclosed(*variable))
                .reduce(|a, b| Language::call(sym::COLON, [a, b]))
        };
        let parts = self
            .terms
            .iter()
            .filter_map(product)
            .chain(self.offsets.iter().map(|&offset| enclosed(offset)));
        let sum = sum_of(parts).unwrap_or(1.0.into());
        Formula {
            predictors: if self.intercept {
                sum
            } else {
                Language::call(sym::MINUS, [sum, 1.0.into()])
            },
            ..self.formula.clone()
        }
    }

    /// Expands what is left after some terms were taken out. Its variables keep what they learned.
    pub fn rebuilt(&self) -> Result<Self> {
        let mut kept = Self::new(self.simplified(), &TermsOptions::default())?;
        let positions = group::locate(&kept.variable_labels, &self.variable_labels);
        kept.frozen = self
            .frozen
            .as_ref()
            .and_then(|frozen| positions.iter().map(|&i| frozen.get(i).cloned()).collect());
        kept.classes = self.classes.as_ref().map(|classes| {
            let names = (0..kept.variables.len()).map(|variable| kept.column_name(variable));
            let positions: Vec<usize> =
                names.filter_map(|name| classes.position_of(name.as_str())).collect();
            classes.select(&positions.into())
        });
        kept.specials.clone_from(&self.specials);
        Ok(kept)
    }

    /// The `terms` object.
    pub fn to_value(&self) -> Value {
        let list = |variables: &[Value]| Language::call("list", variables.iter().cloned());
        let offsets = (!self.offsets.is_empty())
            .then(|| self.offsets.iter().map(|&offset| offset as i32 + 1).collect::<Value>());
        let labels = self.labels();
        self.formula
            .call()
            .with_attribute(VARIABLES, list(&self.variables))
            .with_attribute("offset", offsets)
            .with_attribute(FACTORS, self.factors(labels.clone()))
            .with_attribute(LABELS, labels)
            .with_attribute(SPECIALS, self.special_positions())
            .with_attribute(
                "order",
                self.terms.iter().map(|term| term.parts.len() as i32).collect::<Value>(),
            )
            .with_attribute("intercept", i32::from(self.intercept))
            .with_attribute("response", i32::from(self.has_response()))
            .with_class(&["terms", "formula"])
            .with_attribute(sym::ENVIRONMENT, self.formula.env.clone())
            .with_attribute(FROZEN, self.frozen.as_deref().map(list))
            .with_attribute(CLASSES, self.classes.clone())
    }

    fn special_positions(&self) -> Option<Value> {
        let positions_of = |special: &Text| {
            let is_call =
                |(_, variable): &(i32, &Value)| variable.as_call_to(special.as_str()).is_some();
            let found: Vec<i32> =
                (1..).zip(&self.variables).filter(is_call).map(|(position, _)| position).collect();
            (special.clone(), (!found.is_empty()).then_some(found).into())
        };
        Some(Value::record(self.specials.as_ref()?.iter().map(positions_of)))
    }

    /// The table of which variable is in which term, and how.
    fn factors(&self, labels: Vector<Text>) -> Value {
        let height = self.variables.len();
        let mut table = vec![0; height * self.terms.len()];
        for (j, term) in self.terms.iter().enumerate() {
            term.parts
                .iter()
                .for_each(|&(variable, coding)| table[j * height + variable] = coding as i32);
        }
        if table.is_empty() {
            return table.into();
        }
        Value::from(table).with_dim(&[height, self.terms.len()]).with_dimnames(Dimnames::of_matrix(
            Some(self.variable_labels.clone().into()),
            Some(labels),
        ))
    }
}

fn offsets_among(variables: &[Value]) -> Vec<usize> {
    (0..variables.len()).filter(|&i| variables[i].as_call_to("offset").is_some()).collect()
}

fn has_dot(expr: &Value) -> bool {
    match expr {
        Value::Symbol(name) => name.name() == ".",
        Value::Language(call) => {
            call.name().is_some_and(is_operator) && with_stack(|| call.operands().any(has_dot))
        }
        _ => false,
    }
}

fn term(set: &Set, earlier: &[Set], labels: &[Text]) -> Term {
    let coding = |variable: usize| {
        let covers_margin =
            |other: &Set| set.iter().all(|part| *part == variable || other.contains(part));
        if set.len() == 1 || earlier.iter().any(covers_margin) {
            Coding::Contrasts
        } else {
            Coding::Indicators
        }
    };
    let label = match set[..] {
        [only] => labels[only].clone(),
        _ => set
            .iter()
            .map(|&variable| labels[variable].as_str())
            .collect::<Vec<_>>()
            .join(":")
            .into(),
    };
    Term { label, parts: set.iter().map(|&variable| (variable, coding(variable))).collect() }
}
