//! Finding variables and functions, and keeping promises.

use super::call_site::dots_in;
use super::closure::MAX_CALL_DEPTH;
use super::code::Code;
use super::{Session, Unattached};
use crate::system::with_stack;
use crate::value::{Env, Error, Promise, Result, Symbol, Value};
use crate::{args, bail, error};

pub(super) fn missing_argument(name: impl std::fmt::Display) -> Error {
    error!("argument \"{name}\" is missing, with no default").with_classes(&["missingArgError"])
}

/// A flag that goes down when this is dropped, so even after a panic.
struct Lowered<'a>(&'a std::cell::Cell<bool>);

impl Drop for Lowered<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.set(false);
    }
}

impl Session {
    /// The value of a promise; any other value as it is.
    #[inline]
    pub fn force(&mut self, value: Value) -> Result<Value> {
        match &value {
            Value::Promise(promise) => match promise.value.get() {
                Some(kept) => Ok(kept.clone()),
                None if promise.is_active => self.eval(&promise.expr, &self.global.clone()),
                None => self.keep(promise).cloned(),
            },
            _ => Ok(value),
        }
    }

    #[inline]
    pub(super) fn keep<'p>(&mut self, promise: &'p Promise) -> Result<&'p Value> {
        let Some(env) = promise.env.borrow().clone().filter(|_| !promise.evaluating.get()) else {
            bail!(
                "promise already under evaluation: recursive default argument reference or \
                 earlier problems?"
            );
        };
        promise.evaluating.set(true);
        let evaluating = Lowered(&promise.evaluating);
        let result = match promise.compiled.as_ref().and_then(|code| code.downcast_ref::<Code>()) {
            Some(code) => self.run(code, &env),
            None => with_stack(|| self.eval(&promise.expr, &env)),
        };
        drop(evaluating);
        let value = result?;
        promise.env.take();
        Ok(promise.value.get_or_init(|| value))
    }

    #[inline]
    fn binding(&self, name: Symbol, env: &Env) -> Option<Value> {
        env.find_with_shortcut(name, &self.packages.first_default, &self.packages.defaults)
    }

    /// A built-in that is not on the search path, for code that found nothing else by this name.
    #[cold]
    pub fn last_resort(&mut self, name: Symbol, env: &Env) -> Option<Value> {
        env.ancestry().find(|env| *env == self.packages.first_default)?;
        if let Some(unexported) = self.packages.defaults.get(name) {
            return Some(unexported);
        }
        let Some((package, binding)) = self.packages.last_resort(name) else {
            return (self.packages.supplier)(self, name);
        };
        if package.unattached == Unattached::FoundWithHint && package.exports(name.name()) {
            let advice = format!("in GNU R, {name} needs library({}) first", package.name);
            self.advise(&advice, &Value::Null);
        }
        Some(binding)
    }

    /// The value of the variable `name`, as seen from `env`.
    #[inline]
    pub fn variable(&mut self, name: Symbol, env: &Env) -> Result<Value> {
        match self.binding(name, env) {
            None | Some(Value::Missing | Value::Dots(_)) => self.unusual_variable(name, env),
            Some(value) => self.force(value),
        }
    }

    #[inline]
    pub(super) fn slot_variable(&mut self, slot: usize, env: &Env) -> Result<Value> {
        let held = env.slots().values[slot].clone();
        match held {
            None | Some(Value::Missing | Value::Dots(_)) => {
                let name = env.slots().layout.name(slot);
                self.variable(name, env)
            }
            Some(value) => self.force(value),
        }
    }

    #[cold]
    fn unusual_variable(&mut self, name: Symbol, env: &Env) -> Result<Value> {
        let error = match (env.find(name), name.dots_position()) {
            (Some(Value::Missing), _) => missing_argument(name),
            (Some(_), _) => error!("'...' used in an incorrect context"),
            (None, Some(n)) => match dots_in(env)?.get(n.wrapping_sub(1)) {
                Some(arg) => return self.force(arg.value.clone()),
                None => error!(
                    "the ... list contains fewer than {n} element{}",
                    if n == 1 { "" } else { "s" }
                ),
            },
            (None, None) => match self.last_resort(name, env) {
                Some(binding) => return self.force(binding),
                None => self.unknown_variable(name, env),
            },
        };
        Err(self.raise_within(error, env))
    }

    /// Like [`Self::variable`], but an argument that nobody gave is [`Value::Missing`].
    #[inline]
    pub(super) fn variable_or_missing(&mut self, name: Symbol, env: &Env) -> Result<Value> {
        match self.binding(name, env) {
            None | Some(Value::Dots(_)) => self.unusual_variable(name, env),
            Some(value) if is_absent(&value, false) => Ok(Value::Missing),
            Some(value) => self.force(value),
        }
    }

    /// R's `missing`.
    pub fn is_missing(&self, name: Symbol, env: &Env) -> Option<bool> {
        env.get(name).map(|value| is_absent(&value, true))
    }

    /// The function `name`, as seen from `env`. Variables that are not functions are passed over.
    #[inline]
    pub fn function(&mut self, name: Symbol, env: &Env) -> Result<Value> {
        self.find_function(name, env)?.ok_or_else(|| self.unknown_function(name, env))
    }

    #[inline]
    pub fn find_function(&mut self, name: Symbol, env: &Env) -> Result<Option<Value>> {
        match self.binding(name, env) {
            Some(nearest) if nearest.is_function() => Ok(Some(nearest)),
            Some(Value::Promise(kept)) if kept.value.get().is_some_and(Value::is_function) => {
                Ok(kept.value.get().cloned())
            }
            _ => self.find_hidden_function(name, env),
        }
    }

    fn find_hidden_function(&mut self, name: Symbol, env: &Env) -> Result<Option<Value>> {
        for held in env.ancestry().filter_map(|env| env.get(name)) {
            if held.is_missing() {
                return Err(missing_argument(name));
            }
            let value = self.force(held)?;
            if value.is_function() {
                return Ok(Some(value));
            }
        }
        Ok(self.last_resort(name, env).filter(Value::is_function))
    }

    /// Assigns as `<-` does, or `<<-` if `outer`: locks hold, and an active binding is called.
    pub fn assign(&mut self, name: Symbol, value: Value, outer: bool, env: &Env) -> Result<()> {
        let target = self.assignment_target(name, outer, env)?;
        match target.active_function(name) {
            Some(function) => _ = self.call_function(&function, args![value], &Value::Null, env)?,
            None => target.set(name, value),
        }
        Ok(())
    }

    /// The environment in which `<-`, or `<<-` if `outer`, assigns to `name`.
    pub(super) fn assignment_target(&self, name: Symbol, outer: bool, env: &Env) -> Result<Env> {
        let target = if outer {
            env.parent().and_then(|parent| parent.holder(name))
        } else {
            Some(env.clone())
        };
        let target = target.unwrap_or_else(|| self.global.clone());
        target.check_unlocked(name).map(|()| target)
    }
}

/// Whether a binding stands for an argument that was not given, here or by the callers that
/// passed it on. One that fell back on a default counts only here, and only if `or_default`.
#[inline]
pub(super) fn is_absent(binding: &Value, or_default: bool) -> bool {
    matches!(binding, Value::Missing | Value::Dots(_) | Value::Promise(_))
        && leads_to_absence(binding, or_default)
}

fn leads_to_absence(binding: &Value, or_default: bool) -> bool {
    let mut passed_on = None;
    // Promises from `delayedAssign` may name one another in a circle.
    for _ in 0..=MAX_CALL_DEPTH {
        passed_on = match passed_on.as_ref().unwrap_or(binding) {
            Value::Missing => return true,
            Value::Dots(dots) => return dots.is_empty(),
            Value::Promise(promise) if promise.is_default => {
                return or_default && passed_on.is_none();
            }
            Value::Promise(promise) => match (&promise.expr, &*promise.env.borrow()) {
                (Value::Symbol(name), Some(env)) if env.label().is_none() => env.get(*name),
                _ => None,
            },
            _ => None,
        };
        if passed_on.is_none() {
            break;
        }
    }
    false
}
