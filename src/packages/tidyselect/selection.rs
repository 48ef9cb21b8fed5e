//! Evaluating a selection such as `c(a:c, -b, new = starts_with("x"))`.

use super::helpers::{HELPERS, with_table};
use crate::eval::{Call, describe, dots_in};
use crate::packages::rlang::{Dot, Quosure, as_function, pronoun_column, quosures};
use crate::packages::tibble::{Tibble, no_such_column};
use crate::system::with_stack;
use crate::value::{Arg, Element, Env, Factor, Kind, Promise, Result, Symbol, Text, Value, sym};
use crate::{args, bail, error};

/// A column that was chosen, and the new name that it was given, if any.
#[derive(Clone, PartialEq)]
pub struct Choice {
    pub position: usize,
    pub name: Option<Text>,
}

impl From<usize> for Choice {
    fn from(position: usize) -> Self {
        Self { position, name: None }
    }
}

/// What some arguments choose together, as if they were in `c()`.
pub fn chosen(call: &mut Call, dots: &[Dot], table: &Tibble) -> Result<Vec<Choice>> {
    with_table(call, table, |call| Selector { call, table }.all(dots))
}

/// The positions of the columns that some code chooses.
pub fn positions(call: &mut Call, code: &Quosure, table: &Tibble) -> Result<Vec<usize>> {
    let choices = chosen(call, &[Dot { name: None, quosure: code.clone() }], table)?;
    Ok(choices.into_iter().map(|choice| choice.position).collect())
}

/// The positions of the columns that a lazy built-in's argument chooses.
pub fn selected(call: &mut Call, parameter: &str, table: &Tibble) -> Result<Vec<usize>> {
    let code = Quosure::of(call, parameter)?;
    positions(call, &code, table)
}

/// The positions of the columns that `...` chooses, unless it is empty.
pub fn selected_dots(call: &mut Call, table: &Tibble) -> Result<Option<Vec<usize>>> {
    let dots = quosures(call)?;
    let all = chosen(call, &dots, table)?.into_iter().map(|choice| choice.position);
    Ok((!dots.is_empty()).then(|| all.collect()))
}

/// The one column that an argument names or numbers. A negative number counts from the right.
pub fn one_column(call: &mut Call, parameter: &str, table: &Tibble) -> Result<usize> {
    let code = Quosure::of(call, parameter)?;
    let negated = code.expr.as_call_to(sym::MINUS).filter(|it| it.arguments.len() == 1);
    let from_right = negated.and_then(|it| it.operand(0)?.first::<f64>());
    if let Some(place) = from_right.filter(|&it| it >= 1.0 && it <= table.width() as f64) {
        return Ok(table.width() - place as usize);
    }
    match positions(call, &code, table)?[..] {
        [only] => Ok(only),
        _ => bail!("`{parameter}` must select exactly one column."),
    }
}

struct Selector<'a, 'b> {
    call: &'a mut Call<'b>,
    table: &'a Tibble,
}

/// Adds what is not there yet. A new name goes to a column that has none.
fn unite(choices: &mut Vec<Choice>, more: Vec<Choice>, width: usize) {
    let mut is_chosen = vec![false; width];
    choices.iter().for_each(|choice| is_chosen[choice.position] = true);
    for new in more {
        let agrees = |old: &&mut Choice| {
            old.position == new.position
                && (old.name.is_none() || new.name.is_none() || **old == new)
        };
        if is_chosen[new.position]
            && let Some(old) = choices.iter_mut().find(agrees)
        {
            old.name = new.name.or(old.name.take());
            continue;
        }
        is_chosen[new.position] = true;
        choices.push(new);
    }
}

fn negated(code: &Quosure) -> Option<Quosure> {
    match &code.expr.as_call_to(sym::MINUS)?.arguments[..] {
        [only] => Some(code.with(&only.value)),
        _ => None,
    }
}

impl Selector<'_, '_> {
    fn everything(&self) -> Vec<Choice> {
        (0..self.table.width()).map(Choice::from).collect()
    }

    /// Those of `choices` that are among `others`, or with `are_among` false, that are not.
    fn filtered(
        &self,
        mut choices: Vec<Choice>,
        others: &[Choice],
        are_among: bool,
    ) -> Vec<Choice> {
        let mut is_other = vec![false; self.table.width()];
        others.iter().for_each(|other| is_other[other.position] = true);
        choices.retain(|choice| is_other[choice.position] == are_among);
        choices
    }

    fn all(&mut self, dots: &[Dot]) -> Result<Vec<Choice>> {
        let mut choices = Vec::new();
        for (i, dot) in dots.iter().enumerate() {
            if let Some(unwanted) = negated(&dot.quosure) {
                let unwanted = self.one(&unwanted)?;
                let start = if i == 0 { self.everything() } else { choices };
                choices = self.filtered(start, &unwanted, false);
                continue;
            }
            let mut more = self.one(&dot.quosure)?;
            let is_single = more.len() == 1;
            for (choice, number) in more.iter_mut().zip(1..) {
                choice.name = match (dot.name, choice.name.take()) {
                    (None, inner) => inner,
                    (Some(outer), Some(inner)) => Some(format!("{outer}...{inner}").into()),
                    (Some(outer), None) if is_single => Some(outer.into()),
                    (Some(outer), None) => Some(format!("{outer}{number}").into()),
                };
            }
            unite(&mut choices, more, self.table.width());
        }
        Ok(choices)
    }

    fn one(&mut self, code: &Quosure) -> Result<Vec<Choice>> {
        if let Some(name) = pronoun_column(&code.expr) {
            return Ok(vec![self.table.find(name.name())?.into()]);
        }
        let operation = match &code.expr {
            Value::Symbol(name) => return self.named(*name, code),
            Value::Language(operation) => operation,
            constant => return self.of_value(constant),
        };
        let operands = Vec::from_iter(operation.operands().map(|operand| code.with(operand)));
        with_stack(|| match (operation.name().map_or("", Symbol::name), &operands[..]) {
            ("(", [inner]) => self.one(inner),
            ("c", _) => {
                let mut args = Vec::new();
                for argument in &operation.arguments {
                    match argument.value {
                        Value::Symbol(sym::DOTS) => {
                            args.extend(dots_in(&code.env)?.iter().cloned())
                        }
                        _ => args.push(Arg::new(
                            argument.name,
                            Promise::new(argument.value.clone(), None, &code.env),
                        )),
                    }
                }
                let dots = Dot::all_of(self.call, &args)?;
                self.all(&dots)
            }
            ("-" | "!", [inner]) => {
                let unwanted = self.one(inner)?;
                Ok(self.filtered(self.everything(), &unwanted, false))
            }
            (":", [from, to]) => self.range(from, to),
            ("|", [left, right]) => {
                let mut choices = self.one(left)?;
                unite(&mut choices, self.one(right)?, self.table.width());
                Ok(choices)
            }
            (operator @ ("&" | "/" | "-"), [left, right])
                if operator != "-" || self.names_column(left) =>
            {
                let (left, right) = (self.one(left)?, self.one(right)?);
                Ok(self.filtered(left, &right, operator == "&"))
            }
            (operator @ ("&&" | "||"), _) => {
                bail!("Can't use scalar `{operator}` in selections: use `{}`.", &operator[1..])
            }
            _ => self.evaluated(code),
        })
    }

    fn names_column(&self, code: &Quosure) -> bool {
        matches!(code.expr, Value::Symbol(name) if self.table.position(name.name()).is_some())
    }

    fn range(&mut self, from: &Quosure, to: &Quosure) -> Result<Vec<Choice>> {
        if let (Some(from), Some(to)) = (negated(from), negated(to)) {
            let unwanted = self.range(&from, &to)?;
            return Ok(self.filtered(self.everything(), &unwanted, false));
        }
        let mut end = |code: &Quosure| match self.one(code)?.first() {
            Some(choice) => Ok(choice.position),
            None if code.expr.first() == Some(0.0) => Ok(0),
            None => Err(error!("`{}` selects no column, so it cannot end a range.", code.label())),
        };
        Ok(match (end(from)?, end(to)?) {
            (from, to) if from <= to => (from..=to).map(Choice::from).collect(),
            (from, to) => (to..=from).rev().map(Choice::from).collect(),
        })
    }

    /// A column, or else a variable that holds names, positions or a predicate.
    fn named(&mut self, name: Symbol, code: &Quosure) -> Result<Vec<Choice>> {
        if let Some(position) = self.table.position(name.name()) {
            return Ok(vec![position.into()]);
        }
        let variable = code.env.find(name).map(|it| self.call.session.force(it)).transpose()?;
        let is_predicate = |it: &Value| it.is_function() && name.name().starts_with("is");
        match variable.filter(|it| it.is_atomic() || it.is_null() || is_predicate(it)) {
            Some(value) => self.of_value(&value),
            None => Err(no_such_column(name.name(), &self.table.names)),
        }
    }

    /// The helpers are found even if no package that exports them is attached.
    fn evaluated(&mut self, code: &Quosure) -> Result<Vec<Choice>> {
        let env = Env::new(&code.env);
        for helper in HELPERS {
            env.set(*helper, self.call.session.builtin_named(&format!("tidyselect::{helper}"))?);
        }
        let value = Quosure { expr: code.expr.clone(), env }.eval(self.call)?;
        self.of_value(&value)
    }

    fn of_value(&mut self, value: &Value) -> Result<Vec<Choice>> {
        let (table, names) = (self.table, value.names().unwrap_or_default());
        let positions: Vec<usize> = match value.kind() {
            _ if value.is_null() || value.is_missing() => Vec::new(),
            _ if value.any_missing() => bail!("Selections can't have missing values."),
            _ if value.is_function() || value.inherits("formula") => return self.satisfying(value),
            _ if value.kind() == Kind::Text || Factor::is(value) => {
                let wanted = Factor::spelled_out(value.clone()).into_vector::<Text>()?;
                wanted.iter().map(|name| table.find(name.as_str())).collect::<Result<_>>()?
            }
            Kind::Integer | Kind::Real => {
                let numbers = value.coerce::<f64>()?;
                if let Some(past) = numbers.iter().find(|it| it.abs() > table.width() as f64) {
                    bail!(
                        "Can't select columns past the end: location {} doesn't exist, \
                         and there are only {}.",
                        past.abs(),
                        table.width()
                    );
                }
                let places = numbers.iter().filter(|it| it.abs() >= 1.0);
                let places = Vec::from_iter(places.map(|it| it.abs() as usize - 1));
                if numbers.iter().any(|&it| it < 0.0) { table.others(&places) } else { places }
            }
            _ => bail!("A selection must be numeric or character, and is {}.", describe(value)),
        };
        let choice = |(i, position)| Choice {
            position,
            name: names.at(i).filter(|it| !it.is_empty() && !it.is_na()),
        };
        Ok(positions.into_iter().enumerate().map(choice).collect())
    }

    fn satisfying(&mut self, predicate: &Value) -> Result<Vec<Choice>> {
        let predicate = as_function(self.call, predicate)?;
        let mut choices = Vec::new();
        for (position, column) in self.table.columns.iter().enumerate() {
            let answer = self.call.apply(&predicate, args![column])?;
            if answer.kind() != Kind::Logical || answer.len() != 1 || answer.any_missing() {
                bail!("Predicate must return `TRUE` or `FALSE`, not {}.", describe(&answer));
            } else if answer.is_true() {
                choices.push(position.into());
            }
        }
        Ok(choices)
    }
}
