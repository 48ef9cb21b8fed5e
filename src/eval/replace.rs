//! Assignment to a part of a variable: `x[i] <- v`, `names(x$a)[2] <- v`.

use super::call_site::{CallSite, Passing};
use super::code::Place;
use super::machine::Machine;
use super::operators::promised_operands;
use crate::system::with_stack;
use crate::value::frame_row::{assign_in_row, assign_label};
use crate::value::{
    Arg, DataFrame, Env, Factor, Language, Result, Symbol, Text, Value, Warnings, assign,
    subscript, sym,
};
use smallvec::SmallVec;
use std::rc::Rc;

pub struct Replacement {
    pub variable: Symbol,
    pub outer: bool,
    /// From the variable outwards.
    pub steps: Vec<Step>,
    pub value: Place,
}

impl Replacement {
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let subscripts = self.steps.iter().flat_map(|step| match &step.access {
            Access::Brackets { places, .. } => &places[..],
            _ => &[],
        });
        subscripts.copied().chain([self.value])
    }
}

/// One call in the target of an assignment.
pub struct Step {
    pub call: Rc<Language>,
    pub getter: Symbol,
    pub setter: Symbol,
    pub access: Access,
}

pub enum Access {
    Brackets {
        places: Vec<Place>,
        double: bool,
    },
    Member(Symbol),
    /// Any other function, with its arguments after the first.
    Function(CallSite),
}

/// A step with its subscripts evaluated.
struct Stage<'a> {
    step: &'a Step,
    subscripts: SmallVec<[Value; 2]>,
    /// They were not evaluated after all, and go to a method as promises.
    is_lazy: bool,
}

/// A variable that is out of its environment. It goes back when dropped, so even after a panic.
struct Lent<'a> {
    env: &'a Env,
    name: Symbol,
    value: Value,
}

impl Drop for Lent<'_> {
    #[inline]
    fn drop(&mut self) {
        self.env.set(self.name, std::mem::take(&mut self.value));
    }
}

impl Machine<'_> {
    pub(super) fn replace(&mut self, replacement: &Replacement) -> Result<()> {
        let value = self.copy(replacement.value)?;
        let name = replacement.variable;
        let home = self.session.assignment_target(name, replacement.outer, self.env)?;
        // If the variable is an argument, it is evaluated before the subscripts.
        let is_lazy = self.reaches_method_in_r(&home, replacement)?;
        let mut stages = SmallVec::<[Stage; 2]>::new();
        for step in &replacement.steps {
            let mut subscripts = SmallVec::new();
            if let Access::Brackets { places, .. } = &step.access
                && !is_lazy
            {
                for &place in places {
                    subscripts.push(self.take_subscript(place)?);
                }
            }
            stages.push(Stage { step, subscripts, is_lazy });
        }
        let mut warnings = Warnings::new();
        if !is_lazy && self.edit_variable(&home, name, &stages, &value, &mut warnings)? {
            return self.signal(warnings);
        }
        let current = self.session.variable(name, &home)?;
        let changed = self.rebuild(current, &stages, value)?;
        self.session.assign(name, changed, false, &home)
    }

    pub(super) fn has_lazy_subscripts(&mut self, replacement: &Replacement) -> Result<bool> {
        let home =
            self.session.assignment_target(replacement.variable, replacement.outer, self.env)?;
        self.reaches_method_in_r(&home, replacement)
    }

    /// Whether the first brackets in the target go to a method that is written in R.
    fn reaches_method_in_r(&mut self, home: &Env, replacement: &Replacement) -> Result<bool> {
        let mut part = self.session.variable(replacement.variable, home)?;
        for (position, step) in replacement.steps.iter().enumerate() {
            part = match (&step.access, &part) {
                (Access::Brackets { .. }, _) => {
                    let is_last = position + 1 == replacement.steps.len();
                    let generic = if is_last { step.setter } else { step.getter };
                    return self.session.has_method_in_r(generic, &part, self.env);
                }
                _ if position + 1 == replacement.steps.len() => break,
                (Access::Member(name), Value::Environment(env)) => {
                    env.get(*name).unwrap_or_default()
                }
                (Access::Member(name), _) => part.field(name.name()).into(),
                (Access::Function(_), _) => break,
            };
        }
        Ok(false)
    }

    /// Takes a variable out of its environment while it is edited, so that it has one owner.
    fn edit_variable(
        &mut self,
        env: &Env,
        name: Symbol,
        stages: &[Stage],
        value: &Value,
        warnings: &mut Warnings,
    ) -> Result<bool> {
        if env.active_function(name).is_some() {
            return Ok(false);
        }
        let Some(held) = env.remove(name) else { return Ok(false) };
        match &mut (Lent { env, name, value: held }).value {
            Value::Promise(_) => Ok(false),
            held => self.edit(held, stages, value, warnings),
        }
    }

    /// Assigns in place if that runs no R code, and says whether it could.
    fn edit(
        &mut self,
        x: &mut Value,
        stages: &[Stage],
        value: &Value,
        warnings: &mut Warnings,
    ) -> Result<bool> {
        let [stage @ Stage { step, subscripts, .. }, inner @ ..] = stages else { return Ok(false) };
        let is_own = |name| self.session.means_builtin(name, self.env);
        // An environment with locks may have an active binding, which is R code.
        let has_locks =
            matches!(x, Value::Environment(env) if env.slots().layout.locks().is_some());
        if !is_own(step.setter)
            || !inner.is_empty() && !is_own(step.getter)
            || has_locks && inner.is_empty()
        {
            return Ok(false);
        }
        let has_methods = self.session.has_method(step.setter, x, self.env)?
            || !inner.is_empty() && self.session.has_method(step.getter, x, self.env)?;
        if has_methods && (value.is_null() || !keeps_frame_whole(x, inner)) {
            let is_cells =
                inner.is_empty() && matches!(step.access, Access::Brackets { double: false, .. });
            let assign = if Factor::is(x) { assign_label } else { assign_in_row };
            return if is_cells { assign(x, subscripts, value) } else { Ok(false) };
        }
        match (&step.access, inner) {
            (Access::Function(_), _) => return Ok(rename(x, step, inner, value)),
            (Access::Brackets { double: false, .. }, []) => {
                assign::assign_subset(x, subscripts, value, warnings)?
            }
            (Access::Brackets { double: true, .. }, []) => {
                assign::assign_element(x, subscripts, value)?
            }
            (Access::Member(name), []) => assign::assign_member(x, *name, value, warnings)?,
            _ => {
                return with_stack(|| match (stage.existing_position(x), stage.variable(), x) {
                    (Some(position), _, Value::List(list)) => {
                        self.edit(&mut list.make_mut()[position], inner, value, warnings)
                    }
                    (_, Some(name), Value::Environment(env)) => {
                        env.check_unlocked(name)?;
                        self.edit_variable(env, name, inner, value, warnings)
                    }
                    _ => Ok(false),
                });
            }
        }
        Ok(true)
    }

    /// R's general rule: get each part on the way in, and set each on the way out.
    fn rebuild(&mut self, x: Value, stages: &[Stage], value: Value) -> Result<Value> {
        let [stage, inner @ ..] = stages else { return Ok(value) };
        let part = if inner.is_empty() {
            value
        } else {
            let old = self.call_step(stage, x.clone(), None)?;
            with_stack(|| self.rebuild(old, inner, value))?
        };
        self.call_step(stage, x, Some(part))
    }

    fn call_step(
        &mut self,
        Stage { step, subscripts, is_lazy }: &Stage,
        x: Value,
        value: Option<Value>,
    ) -> Result<Value> {
        let name = if value.is_some() { step.setter } else { step.getter };
        let function = match step.call.function.as_call_to(sym::NAMESPACE) {
            Some(qualified) => {
                let package = qualified.arguments[0].value.clone();
                let code = Language::call(sym::NAMESPACE, [package, Value::Symbol(name)]);
                self.session.eval(&code, self.env)?
            }
            None => self.session.function(name, self.env)?,
        };
        let mut args = self.session.spare_args();
        args.push(Arg::positional(x).written_as(sym::TEMPORARY.into()));
        match &step.access {
            Access::Member(name) => args.push(Arg::positional(name.name())),
            Access::Brackets { .. } if *is_lazy => {
                args.extend(
                    promised_operands(&Value::Language(step.call.clone()), self.env).skip(1),
                );
            }
            Access::Brackets { .. } => {
                let written = subscripts.iter().zip(step.call.operands().skip(1));
                args.extend(
                    written.map(|(subscript, code)| {
                        Arg::positional(subscript).written_as(code.clone())
                    }),
                );
            }
            Access::Function(site) => {
                self.session.gather_arguments(site, Passing::Promises, self.env, &mut args)?
            }
        }
        args.extend(value.map(|value| Arg::named(sym::VALUE, value)));
        self.session.call_function(&function, args, &self.origin().expr(), self.env)
    }
}

impl Stage<'_> {
    /// The variable of an environment that `$` or `[[` names.
    fn variable(&self) -> Option<Symbol> {
        match (&self.step.access, &self.subscripts[..]) {
            (Access::Member(name), _) => Some(*name),
            (Access::Brackets { double: true, .. }, [name]) => Symbol::existing(name.as_str()?),
            _ => None,
        }
    }

    /// The one existing element, of `length`, that `[i]` numbers.
    fn single_position(&self, length: usize) -> Option<usize> {
        let (Access::Brackets { double: false, .. }, [number]) =
            (&self.step.access, &self.subscripts[..])
        else {
            return None;
        };
        let number = number.first::<f64>().filter(|_| number.is_numeric() && number.len() == 1)?;
        (1.0..=length as f64).contains(&number).then(|| number as usize - 1)
    }

    /// The position of the element that `$` or `[[` names exactly.
    fn existing_position(&self, list: &Value) -> Option<usize> {
        match (&self.step.access, &self.subscripts[..]) {
            (Access::Member(name), _) => list.position_of(name.name()),
            (Access::Brackets { double: true, .. }, [subscript]) => {
                subscript::resolve_one(subscript, list.len(), list.names().as_ref()).ok()
            }
            _ => None,
        }
        .filter(|&position| position < list.len())
    }
}

/// `d$x[i] <- v` on an existing row needs none of a plain data frame's methods, and going round
/// them saves copying the column.
fn keeps_frame_whole(x: &Value, inner: &[Stage]) -> bool {
    DataFrame::is(x)
        && x.class().len() == 1
        && matches!(inner, [row] if row.single_position(x.row_count()).is_some())
}

/// `names(x)[i] <- "a"` in place, so that naming in a loop copies nothing. Says whether it could.
fn rename(x: &mut Value, step: &Step, inner: &[Stage], name: &Value) -> bool {
    let is_names = step.getter == sym::NAMES && step.call.arguments.len() == 1;
    let (true, [stage], Some([name])) = (is_names, inner, name.elements::<Text>()) else {
        return false;
    };
    let has_own_names = !x.is_object() && x.attributes().get(sym::NAMES).is_some();
    let Some(position) = stage.single_position(x.len()).filter(|_| has_own_names) else {
        return false;
    };
    let mut renamed = false;
    x.edit_attributes(|attributes| {
        if let Some(Value::Texts(names)) = attributes.get_mut(sym::NAMES)
            && let Some(old) = names.make_mut().get_mut(position)
        {
            (*old, renamed) = (name.clone(), true);
        }
    });
    renamed
}
