//! The function that a map is given, and the elements that it goes through.

use super::plucking::{plucked, steps_of};
use crate::eval::{Call, describe};
use crate::packages::rlang::as_function;
use crate::system::interrupt;
use crate::value::subset::subset;
use crate::value::{Arg, Kind, Language, Logical, Result, Symbol, Text, Value, Vector};
use crate::{bail, error};

/// The elements of a vector, the columns of a data frame, or the parts of anything else.
pub struct Elements {
    pub values: Vector<Value>,
    pub names: Option<Vector<Text>>,
}

impl Elements {
    pub fn of(call: &mut Call, x: &Value, parameter: &str) -> Result<Self> {
        if x.is_function() || matches!(x, Value::Environment(_) | Value::Symbol(_)) {
            bail!("`{parameter}` must be a vector, and is {}.", describe(x));
        }
        let is_bare_list = x.kind() == Kind::List && !x.inherits("POSIXlt");
        let list = if is_bare_list { x.clone() } else { call.as_list(x)? };
        Ok(Self { values: list.coerce::<Value>()?.bare(), names: list.names() })
    }

    pub fn argument(call: &mut Call, parameter: &str) -> Result<Self> {
        let x = call.value(parameter)?;
        Self::of(call, &x, parameter)
    }

    /// Other values under the same names.
    pub fn with(&self, values: Vec<Value>) -> Value {
        Value::from(values).with_names(self.names.clone())
    }
}

enum Action {
    Function(Value),
    /// The path to a part of each element, and what stands in where there is none.
    Path(Vec<Value>, Value),
}

pub struct Mapper {
    action: Action,
    /// These follow the arguments of each call.
    extra: Vec<Arg>,
    /// The call as `sys.call` shows it, and each leading argument as `substitute` does.
    written: Value,
    shown: [Value; 2],
}

impl Mapper {
    pub fn new(call: &mut Call, f: &Value, extra: Vec<Arg>) -> Result<Self> {
        let action = if f.is_function() || f.as_language().is_some() {
            Action::Function(as_function(call, f)?)
        } else if matches!(f.kind(), Kind::Integer | Kind::Real | Kind::Text | Kind::List) {
            let default = extra.iter().find(|arg| arg.name == Some(".default".into()));
            let default = default.map(|arg| call.session.force(arg.value.clone())).transpose()?;
            Action::Path(steps_of(f)?, default.unwrap_or_default())
        } else {
            return Err(error!("Can't convert `.f` to a function: it is {}.", describe(f))
                .hint("give a function, a formula such as ~ .x + 1, a name or a position"));
        };
        let element = |name| Language::call("[[", [Value::symbol(name), Value::symbol("i")]);
        let shown = [element(".x"), element(".y")];
        let written = Language::call(".f", [shown[0].clone(), Value::symbol("...")]);
        Ok(Self { action, extra, written, shown })
    }

    /// The argument `parameter`, to be called with what `...` took.
    pub fn argument(call: &mut Call, parameter: &str) -> Result<Self> {
        let (f, extra) = (call.value(parameter)?, call.raw_dots().cloned().collect());
        Self::new(call, &f, extra)
    }

    pub fn call(&self, call: &mut Call, values: impl IntoIterator<Item = Value>) -> Result<Value> {
        self.call_named(call, values.into_iter().map(|value| (None, value)))
    }

    pub fn call_named(
        &self,
        call: &mut Call,
        values: impl IntoIterator<Item = (Option<Symbol>, Value)>,
    ) -> Result<Value> {
        interrupt::poll()?;
        let mut values = values.into_iter();
        match &self.action {
            Action::Path(steps, default) => {
                let whole = values.next().map(|(_, value)| value).unwrap_or_default();
                Ok(plucked(call, whole, steps)?.unwrap_or(default.clone()))
            }
            Action::Function(function) => {
                let leading = values.enumerate().map(|(i, (name, value))| {
                    Arg::new(name, value).written_as(self.shown[i.min(1)].clone())
                });
                let args = leading.chain(self.extra.iter().cloned()).collect();
                call.session.call_function(function, args, &self.written, call.env)
            }
        }
    }

    /// The result for each element. An error says which element it came from.
    pub fn each(&self, call: &mut Call, elements: &Elements) -> Result<Vec<Value>> {
        let one =
            |(i, x): (usize, &Value)| at_index(self.call(call, [x.clone()]), i, &elements.names);
        elements.values.iter().enumerate().map(one).collect()
    }

    /// The answer of a predicate, which may be NA.
    pub fn answer(&self, call: &mut Call, x: &Value) -> Result<Option<bool>> {
        let answer = self.call(call, [x.clone()])?;
        match answer.elements::<Logical>() {
            Some([truth]) => Ok(truth.get()),
            _ => bail!("`.p()` must return a single `TRUE` or `FALSE`, not {}.", describe(&answer)),
        }
    }

    pub fn holds(&self, call: &mut Call, x: &Value) -> Result<bool> {
        let answer = self.answer(call, x)?;
        answer.ok_or_else(|| error!("`.p()` must return a single `TRUE` or `FALSE`, not `NA`."))
    }
}

pub fn at_index<T>(result: Result<T>, index: usize, names: &Option<Vector<Text>>) -> Result<T> {
    result.map_err(|error| {
        let name = names.as_ref().and_then(|names| names.at(index)).filter(|it| !it.is_empty());
        let name = name.map(|name| format!(", named {name}")).unwrap_or_default();
        error.hint(format!("this is at element {}{name}", index + 1))
    })
}

/// Which elements the argument `.p` holds for. It may also be the answers themselves.
pub fn satisfying(call: &mut Call, elements: &Elements, extra: Vec<Arg>) -> Result<Vec<bool>> {
    let test = call.value(".p")?;
    if let Some(answers) = test.elements::<Logical>() {
        if answers.len() != elements.values.len() {
            bail!("`.p` must be as long as `.x`.");
        }
        return Ok(answers.iter().map(|answer| answer.is_true()).collect());
    }
    let test = Mapper::new(call, &test, extra)?;
    let one = |(i, x)| at_index(test.holds(call, x), i, &elements.names);
    elements.values.iter().enumerate().map(one).collect()
}

/// Which elements an argument picks: by names, by positions, or by a function of the names.
pub fn picked(call: &mut Call, elements: &Elements, parameter: &str) -> Result<Vec<bool>> {
    let (mut at, count) = (call.value(parameter)?, elements.values.len());
    if at.is_function() || at.as_language().is_some() {
        at = Mapper::new(call, &at, Vec::new())?.call(call, [elements.names.clone().into()])?;
    }
    if let Some(wanted) = at.elements::<Text>() {
        let names = elements.names.clone().unwrap_or_default();
        return Ok((0..count)
            .map(|i| names.get(i).is_some_and(|it| wanted.contains(it)))
            .collect());
    }
    let chosen = subset(&Vector::<i32>::counting(count).into(), &[at], true)?.coerce::<i32>()?;
    let mut are_picked = vec![false; count];
    for &number in chosen.iter().filter(|&&number| number > 0) {
        are_picked[number as usize - 1] = true;
    }
    Ok(are_picked)
}
