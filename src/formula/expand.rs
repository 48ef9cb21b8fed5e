//! The algebra of formulas: what `+ - : * / ^ %in%` make of sets of variables.

use crate::print::deparse::Deparser;
use crate::syntax::is_syntactic_name;
use crate::system::with_stack;
use crate::value::group::Groups;
use crate::value::{Language, Result, Symbol, Text, Value, sym};
use crate::{bail, error};
use rustc_hash::FxHashMap;

/// The positions of a term's variables, in ascending order.
pub type Set = Vec<usize>;

const MOST_TERMS: usize = 100_000;

/// The state of the expansion of one formula.
pub struct Expansion {
    /// In order of first appearance.
    pub variables: Vec<Value>,
    pub labels: Vec<Text>,
    pub intercept: bool,
    positions: FxHashMap<Text, usize>,
}

/// A variable as it is written in a term's label.
pub fn label_of(variable: &Value) -> Text {
    match variable {
        Value::Symbol(name) if is_syntactic_name(name.name()) => (*name).into(),
        // R drops the L of an integer here: poly(x, 2L) is labelled poly(x, 2).
        _ => {
            let mut deparser = Deparser::with_cutoff(500);
            deparser.exact = false;
            deparser.lines(variable).join(" ").into()
        }
    }
}

impl Expansion {
    pub fn new() -> Self {
        Self {
            variables: Vec::new(),
            labels: Vec::new(),
            intercept: true,
            positions: FxHashMap::default(),
        }
    }

    pub fn variable(&mut self, variable: &Value) -> usize {
        *self.positions.entry(label_of(variable)).or_insert_with_key(|label| {
            self.variables.push(variable.clone());
            self.labels.push(label.clone());
            self.variables.len() - 1
        })
    }

    /// The terms of `expr`, which may repeat. Under a minus, `adding` is false.
    pub fn terms(&mut self, expr: &Value, adding: bool) -> Result<Vec<Set>> {
        match expr {
            Value::Null => Ok(Vec::new()),
            Value::Language(call) => match with_stack(|| self.operation(call, adding))? {
                Some(terms) => Ok(terms),
                None => Ok(vec![vec![self.variable(expr)]]),
            },
            Value::Symbol(_) => Ok(vec![vec![self.variable(expr)]]),
            _ => match expr.first::<f64>().filter(|_| expr.is_number_like()) {
                Some(number @ (0.0 | 1.0)) => {
                    self.intercept = (number == 1.0) == adding;
                    Ok(Vec::new())
                }
                _ => Err(error!("invalid model formula in ExtractVars").hint(
                    "in a formula + and * combine terms; to do arithmetic, wrap it in I(), \
                     as in I(2 * x)",
                )),
            },
        }
    }

    fn operation(&mut self, call: &Language, adding: bool) -> Result<Option<Vec<Set>>> {
        let Some(name) = call.name().filter(|&name| is_operator(name)) else { return Ok(None) };
        let (mut left, right) = match (call.operand(0), call.operand(1)) {
            (Some(only), None) if name == sym::MINUS => {
                return self.terms(only, !adding).map(|_| Some(Vec::new()));
            }
            (Some(only), None) => return self.terms(only, adding).map(Some),
            (Some(base), Some(exponent)) if name == sym::POWER => {
                return power(&self.terms(base, adding)?, exponent).map(Some);
            }
            (Some(left), Some(right)) => {
                (self.terms(left, adding)?, self.terms(right, adding != (name == sym::MINUS))?)
            }
            _ => bail!("invalid model formula"),
        };
        let merged = |terms: &[Set]| [terms.iter().fold(Set::new(), |all, term| union(&all, term))];
        let added = match name {
            sym::PLUS => right,
            sym::TIMES => [right.clone(), products(&left, &right)?].concat(),
            sym::DIVIDE => products(&merged(&left), &right)?,
            sym::COLON => return products(&left, &right).map(Some),
            sym::MINUS => {
                return Ok(Some(left.into_iter().filter(|term| !right.contains(term)).collect()));
            }
            _ => return products(&left, &merged(&right)).map(Some),
        };
        left.extend(added);
        Ok(Some(left))
    }
}

/// Whether a formula gives this function a meaning of its own.
pub fn is_operator(name: Symbol) -> bool {
    matches!(
        name,
        sym::PLUS | sym::MINUS | sym::TIMES | sym::DIVIDE | sym::COLON | sym::POWER | sym::PAREN
    ) || name.name() == "%in%"
}

fn union(a: &Set, b: &Set) -> Set {
    let mut union = [&a[..], &b[..]].concat();
    union.sort_unstable();
    union.dedup();
    union
}

pub fn distinct(terms: Vec<Set>) -> Vec<Set> {
    if terms.len() < 2 {
        return terms;
    }
    let groups = Groups::by_key(terms.iter());
    terms
        .into_iter()
        .zip(groups.duplicated())
        .filter(|(_, repeats)| !repeats)
        .map(|(term, _)| term)
        .collect()
}

fn products(left: &[Set], right: &[Set]) -> Result<Vec<Set>> {
    let all = left.iter().flat_map(|a| right.iter().map(move |b| union(a, b)));
    // Many may be the same, so the limit on those that are made is looser.
    (left.len() * right.len() <= 10 * MOST_TERMS)
        .then(|| distinct(all.collect()))
        .filter(|products| products.len() <= MOST_TERMS)
        .ok_or_else(|| error!("this formula expands to too many terms; the limit is {MOST_TERMS}"))
}

fn power(base: &[Set], exponent: &Value) -> Result<Vec<Set>> {
    let Some(exponent @ 2..) = exponent.first::<i32>().filter(|_| exponent.is_numeric()) else {
        return Err(error!("invalid power in formula")
            .hint("to raise a variable to a power, write I(x^0.5)"));
    };
    (1..base.len().min(exponent as usize))
        .try_fold(base.to_vec(), |so_far, _| products(base, &so_far))
}
