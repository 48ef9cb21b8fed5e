//! A compiled call: finding its function and preparing its arguments.

use super::Session;
use super::banks::overwrite;
use super::call::empty_symbol;
use super::code::{Code, Place};
use super::compile::{Scope, compile};
use super::dispatch::Method;
use super::quick::Quick;
use super::scalars::Number;
use crate::value::{
    Arg, Argument, BuiltinId, Env, Error, Language, NameSet, Promise, Result, Symbol, Value,
    combine, sym,
};
use crate::{bail, error};
use std::cell::Cell;
use std::rc::Rc;

pub struct CallSite {
    pub expr: Value,
    pub name: Option<Symbol>,
    /// Where the function is, if it is not called by name.
    pub function: Option<Place>,
    arguments: Box<[SiteArgument]>,
    /// The function may be a user's, and every argument may turn out to be a plain number.
    is_quick: bool,
    is_subscripting: bool,
    /// For `x <- c(x, ...)` and `x <- append(x, ...)`, the slot of `x`.
    pub extends: Option<usize>,
    /// What the name means as long as nobody has rebound it.
    builtin: Cell<Option<BuiltinId>>,
}

/// What a function is given for arguments that are code.
#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Promises,
    Values,
    /// Values, of which [`Quick`] works out those that it can.
    QuickValues,
}

struct SiteArgument {
    name: Option<Symbol>,
    expr: Value,
    code: Option<Rc<Code>>,
    quick: Option<Quick>,
}

impl CallSite {
    /// Appends the arguments as numbers, if they all are and getting them evaluates nothing.
    #[inline(always)]
    pub fn numbers(&self, env: &Env, count: usize, numbers: &mut Vec<Option<Value>>) -> Option<()> {
        let slots = env.slots();
        if self.arguments.len() != count {
            return None;
        }
        for argument in &self.arguments {
            numbers.push(None);
            match argument.quick.as_ref()?.number(&slots.values)? {
                Number::Real(x) => overwrite(numbers.last_mut()?, || Value::Real(x)),
                Number::Integer(x) => overwrite(numbers.last_mut()?, || Value::Integer(x)),
                Number::Logical(_) => return None,
            }
        }
        Some(())
    }

    /// The operators of the arguments that may be worked out without running their code.
    pub fn assumes(&self) -> NameSet {
        let quick = self.arguments.iter().filter(|argument| argument.quick.is_some());
        let operators = quick.filter_map(|argument| argument.expr.as_language()?.name());
        operators.fold(NameSet::EMPTY, |names, operator| names | NameSet::of(operator))
    }

    pub fn new(call: &Rc<Language>, function: Option<Place>, scope: Scope) -> Self {
        let prepare = |argument: &Argument| SiteArgument {
            name: argument.name,
            quick: Quick::of(&argument.value, scope),
            expr: argument.value.clone(),
            code: argument
                .value
                .as_language()
                .map(|_| Rc::new(compile(&argument.value, scope, false))),
        };
        let arguments: Box<[SiteArgument]> = call.arguments.iter().map(prepare).collect();
        let is_quick = call.name().is_some_and(Symbol::is_shadowed)
            && arguments.iter().all(|argument| argument.quick.is_some() && argument.name.is_none());
        Self {
            expr: Value::Language(call.clone()),
            name: call.name(),
            function,
            arguments,
            is_quick,
            is_subscripting: matches!(
                call.name(),
                Some(sym::INDEX | sym::INDEX_ONE | sym::SET_INDEX | sym::SET_INDEX_ONE)
            ),
            extends: None,
            builtin: Cell::new(None),
        }
    }
}

impl Session {
    #[inline(always)]
    pub(super) fn call_from(
        &mut self,
        site: &CallSite,
        function: Option<Value>,
        env: &Env,
    ) -> Result<Value> {
        if site.is_quick
            && let Some(closure) = site.name.and_then(|name| env.nearby_closure(name))
            && let Some(result) = self.call_with_numbers(&closure, site, env)
        {
            return result;
        }
        self.call_in_full(site, function, env, self.fast_paths.early_arguments)
    }

    /// Unless `may_be_quick`, every argument is worked out by running its code.
    #[inline(never)]
    pub(super) fn call_in_full(
        &mut self,
        site: &CallSite,
        function: Option<Value>,
        env: &Env,
        may_be_quick: bool,
    ) -> Result<Value> {
        let function = match (site.name, site.builtin.get()) {
            (Some(name), Some(id))
                if !name.is_shadowed() && self.fast_paths.remembered_builtins =>
            {
                Value::Builtin(id)
            }
            (Some(name), _) => self.function(name, env)?,
            (None, _) => function.unwrap_or_default(),
        };
        let mut args = self.spare_args();
        if let Value::Builtin(id) = function {
            // What an unshadowed name means is the same from anywhere, if it is one of R's own.
            if site.builtin.get().is_none() && self.packages.is_default(id) {
                site.builtin.set(Some(id));
            }
            let passing = match may_be_quick {
                _ if self.declaration(id).is_lazy() => Passing::Promises,
                true => Passing::QuickValues,
                false => Passing::Values,
            };
            self.gather_arguments(site, passing, env, &mut args)?;
            if let Some(slot) = site.extends.filter(|_| may_be_quick)
                && let Some(longer) = extended(id, &mut args, &mut env.slots_mut().values[slot])?
            {
                self.recycle_args(args);
                return Ok(longer);
            }
            return self.call_builtin(id, args, &site.expr, env, None);
        }
        self.gather_arguments(site, Passing::Promises, env, &mut args)?;
        self.call_function(&function, args, &site.expr, env)
    }

    #[inline]
    pub(super) fn gather_arguments(
        &mut self,
        site: &CallSite,
        mut passing: Passing,
        env: &Env,
        args: &mut Vec<Arg>,
    ) -> Result<()> {
        for (position, SiteArgument { name, expr, code, quick }) in
            site.arguments.iter().enumerate()
        {
            // A method for `[` gets its subscripts unevaluated.
            if position == 1
                && site.is_subscripting
                && args.first().is_some_and(|x| x.value.is_object())
            {
                passing = Passing::Promises;
            }
            if passing == Passing::QuickValues
                && let Some(value) = quick.as_ref().and_then(|it| it.value(&env.slots().values))
            {
                push_with(args, || Arg::new(*name, value).written_as(expr.clone()));
                continue;
            }
            let value = match (expr, code) {
                (Value::Symbol(sym::DOTS), _) if !quotes_dots(&site.expr) => {
                    args.extend(dots_in(env)?.iter().cloned());
                    continue;
                }
                (Value::Symbol(_) | Value::Language(_), _) if passing == Passing::Promises => {
                    let promise =
                        || Promise::new(expr.clone(), code.clone().map(|code| code as _), env);
                    push_with(args, || Arg::new(*name, promise()));
                    continue;
                }
                (Value::Symbol(variable), _) => self.variable_or_missing(*variable, env),
                (_, Some(code)) => self.run(code, env),
                (_, None) => {
                    push_with(args, || Arg::new(*name, expr));
                    continue;
                }
            };
            let value = value.map_err(|error| {
                error.at(site.expr.as_language().and_then(|call| call.argument_span(position)))
            })?;
            if let (Value::Missing, Value::Symbol(variable)) = (&value, expr)
                && self.is_missing(*variable, env) == Some(false)
            {
                args.push(empty_symbol(*name, expr));
                continue;
            }
            push_with(args, || Arg::new(*name, value).written_as(expr.clone()));
        }
        Ok(())
    }

    /// Calls any function. `expr` is what `sys.call` and errors show, and `env` is the caller.
    #[inline]
    pub fn call_function(
        &mut self,
        function: &Value,
        args: Vec<Arg>,
        expr: &Value,
        env: &Env,
    ) -> Result<Value> {
        self.call_method(function, args, expr, env, None)
    }

    #[inline]
    pub(super) fn call_method(
        &mut self,
        function: &Value,
        args: Vec<Arg>,
        expr: &Value,
        env: &Env,
        method: Option<Method>,
    ) -> Result<Value> {
        match function {
            Value::Closure(closure) => self.call_closure(closure, args, expr, env, method),
            Value::Builtin(id) => self.call_builtin(*id, args, expr, env, method),
            _ => Err(not_a_function(expr)),
        }
    }
}

#[cold]
fn not_a_function(call: &Value) -> Error {
    let is_part = call.as_language().is_some_and(|call| call.function.as_call_to("$").is_some());
    error!("attempt to apply non-function").hint(match is_part {
        true => "what $ gives here is data, not a function: leave out the ( ), or index with [ ]",
        false => "a product needs its *, as in 2 * (x + 1)",
    })
}

/// The result of `x <- c(x, ...)` or `x <- append(x, v)`, if it can be had without copying `x`.
fn extended(
    id: BuiltinId,
    args: &mut [Arg],
    variable: &mut Option<Value>,
) -> Result<Option<Value>> {
    const CHEAP_TO_COPY: usize = 32;
    let joins = id.name.name() == "c" || id.name.name() == "append" && args.len() == 2;
    let (true, Some(x), [first, others @ ..]) = (joins, variable, args) else { return Ok(None) };
    // A later argument may have assigned to the variable.
    if x.len() <= CHEAP_TO_COPY || !x.is_same_vector(&first.value) {
        return Ok(None);
    }
    first.value = Value::Null;
    let is_done = combine::append(x, others.iter().map(|arg| &arg.value))?;
    if !is_done {
        first.value = x.clone();
    }
    Ok(is_done.then(|| x.clone()))
}

/// Builds an argument in the list. Moving one just after its parts were written stalls the processor.
#[inline(always)]
fn push_with(args: &mut Vec<Arg>, make: impl FnOnce() -> Arg) {
    args.extend(std::iter::once_with(make));
}

/// What `...` holds where `env` can see it.
pub fn dots_in(env: &Env) -> Result<Rc<Vec<Arg>>> {
    match env.find(sym::DOTS) {
        Some(Value::Dots(dots)) => Ok(dots),
        _ => bail!("'...' used in an incorrect context"),
    }
}

/// In `... ~ x` and `quote(...)`, the dots are only a name.
fn quotes_dots(call: &Value) -> bool {
    matches!(call.as_language().and_then(|call| call.name()), Some(sym::TILDE | sym::QUOTE))
}
