//! A call to a built-in, as the built-in sees it: typed arguments, found by name.

use super::Session;
use super::arguments::{Plan, match_into, matched_call, with_dots_numbered};
use super::builtin::{Builtin, Dispatch, Signature, Visibility};
use super::convert::{FromValue, converted};
use super::dispatch::Method;
use super::unknown::nearest;
use super::unread::Marks;
use super::variables::{is_absent, missing_argument};
use crate::error;
use crate::print::deparse::one_line;
use crate::value::{
    Arg, Argument, BuiltinId, Env, Language, Promise, Result, Symbol, Text, Value, collector,
};
use std::rc::Rc;

pub struct Call<'a> {
    pub session: &'a mut Session,
    /// Where the call was made: the built-in's `parent.frame()`.
    pub env: &'a Env,
    /// The call as it was written.
    pub written: &'a Value,
    pub(super) id: BuiltinId,
    pub signature: Rc<Signature>,
    pub(super) args: Vec<Arg>,
    pub(super) method: Option<Method>,
    pub(super) visibility: Visibility,
    pub(super) plan: Plan,
    pub(super) formals_read: Marks,
    /// The arguments in `...` that were asked for by name.
    pub(super) dots_read: Marks,
}

impl Session {
    pub(super) fn call_builtin(
        &mut self,
        id: BuiltinId,
        mut args: Vec<Arg>,
        written: &Value,
        env: &Env,
        method: Option<Method>,
    ) -> Result<Value> {
        self.settle_early_frames();
        let builtin = self.declaration(id);
        // Most calls have nothing left to evaluate and nothing to dispatch on.
        let is_plain =
            |arg: &Arg| !matches!(arg.value, Value::Promise(_)) && !arg.value.is_object();
        let is_ready = match builtin.dispatch {
            Dispatch::None if builtin.is_lazy() => true,
            Dispatch::Always => false,
            _ => args.iter().all(is_plain),
        };
        if !is_ready {
            match self.prepare(id, &mut args, env, method.as_ref()) {
                Ok(None) => {}
                Ok(Some(chosen)) => return self.call_chosen(chosen, args, written, env),
                Err(error) => return Err(self.raise(error, written)),
            }
        }
        let signature = self.signature(id)?;
        let mut call = Call {
            session: self,
            env,
            written,
            id,
            signature,
            args,
            method,
            visibility: builtin.visibility,
            plan: Plan::new(),
            formals_read: Marks::default(),
            dots_read: Marks::default(),
        };
        call.run(builtin).map_err(|error| call.session.raise(error, written))
    }

    /// Evaluates what a built-in needs evaluated, and gives the method to call in its place.
    fn prepare(
        &mut self,
        id: BuiltinId,
        args: &mut Vec<Arg>,
        env: &Env,
        reached_as: Option<&Method>,
    ) -> Result<Option<(Value, Method)>> {
        let builtin = self.declaration(id);
        // A generic that is reached as its own last method runs without dispatching again.
        let dispatches = builtin.dispatch != Dispatch::None
            && reached_as.is_none_or(|method| method.generic != id.name);
        // The first argument chooses the method, which then evaluates the others if it wants them.
        let waits = dispatches && matches!(builtin.dispatch, Dispatch::OnObjects { .. });
        if !builtin.is_lazy() && !waits {
            args.iter_mut().try_for_each(|arg| self.evaluate(arg))?;
        }
        if !dispatches {
            return Ok(None);
        }
        let chosen = self.choose_method(id, builtin.dispatch, args, env)?;
        if chosen.is_none() && !builtin.is_lazy() && waits {
            args.iter_mut().try_for_each(|arg| self.evaluate(arg))?;
        }
        if chosen.is_some()
            && builtin.dispatch == (Dispatch::OnObjects { group: Some("Summary") })
            && args.iter().all(|arg| arg.name.is_none_or(|name| name.name() != "na.rm"))
        {
            args.push(Arg::named("na.rm", false));
        }
        Ok(chosen)
    }

    fn call_chosen(
        &mut self,
        (function, method): (Value, Method),
        args: Vec<Arg>,
        written: &Value,
        env: &Env,
    ) -> Result<Value> {
        let go_on =
            |session: &mut Self| session.call_method(&function, args, written, env, Some(method));
        let result =
            if let Value::Builtin(_) = function { self.nested(go_on) } else { go_on(self) };
        result.map_err(|error| self.raise(error, written))
    }

    /// Replaces a promise by its value, or by the empty argument if it passes on a missing one.
    #[inline]
    pub(super) fn evaluate(&mut self, arg: &mut Arg) -> Result<()> {
        if let Value::Promise(_) = arg.value {
            if is_absent(&arg.value, false) {
                arg.fulfil(Value::Missing);
                return Ok(());
            }
            let value = self.force(arg.value.clone())?;
            arg.fulfil(value);
            if arg.value.is_missing() {
                *arg = empty_symbol(arg.name, arg.expr());
            }
        }
        Ok(())
    }
}

/// An argument whose value is the empty symbol, and which must not pass for one that was left out.
#[cold]
pub(super) fn empty_symbol(name: Option<Symbol>, code: &Value) -> Arg {
    Arg::new(name, Value::Missing).written_as(Language::call("(", [code.clone()]))
}

/// Whether an evaluated argument was left out. Code such as `quote(expr = )` gives the empty name
/// as a value.
#[inline]
fn is_empty(arg: &Arg) -> bool {
    arg.value.is_missing() && arg.expr().as_language().is_none()
}

impl Call<'_> {
    #[inline(always)]
    fn run(&mut self, builtin: &Builtin) -> Result<Value> {
        match_into(&mut self.plan, &self.signature.formals, &self.args)?;
        for name in builtin.unsupported.iter().filter(|name| **name != "...") {
            self.refuse(name)?;
        }
        if builtin.watches_dots && self.args.iter().any(|arg| arg.name.is_some()) {
            self.advise_on_swallowed();
        }
        let result = (builtin.function)(self)?;
        self.account_for_arguments()?;
        if self.visibility != Visibility::AsLeft {
            self.session.visible = self.visibility == Visibility::Visible;
        }
        self.session.recycle_args(std::mem::take(&mut self.args));
        Ok(result)
    }

    /// Fails if `name` was given anything but its default.
    pub fn refuse(&mut self, name: &str) -> Result<()> {
        if !self.supplied(name) {
            return Ok(());
        }
        let (given, default) = (self.value(name)?, self.default(self.formal(name)));
        let is_default = |default: Value| {
            let number =
                |x: &Value| x.first::<f64>().filter(|_| x.len() == 1 && x.is_number_like());
            given.identical(&default)
                || number(&given).is_some() && number(&given) == number(&default)
                || given.as_str().is_some() && given.first::<Text>() == default.first()
        };
        if given.is_null() || default.ok().flatten().is_some_and(is_default) {
            return Ok(());
        }
        Err(self.refusal(name))
    }

    /// The built-in's name, for messages. Its declaration tells it which variant it is.
    pub fn name(&self) -> &'static str {
        self.id.name.name()
    }

    /// The generic that chose this method: "+" in `Ops.factor`.
    pub fn generic(&self) -> Symbol {
        self.method.as_ref().map_or(self.id.name, |method| method.generic)
    }

    /// For a method whose generic has no dot in its name: that name, even if the method was called
    /// by its own, as in `mean.Date(x)`.
    pub fn generic_name(&self) -> &'static str {
        self.generic().name().split('.').next().unwrap_or_default()
    }

    /// The parameter whose name a slip would turn into `name`.
    pub fn parameter_like(&self, name: Symbol) -> Option<Symbol> {
        nearest(name, self.signature.formals.names.iter().copied()).first().copied()
    }

    pub fn has_parameter(&self, name: &str) -> bool {
        self.signature.names.contains(&name)
    }

    #[inline]
    pub(super) fn formal(&self, name: &str) -> usize {
        let position = self.signature.names.iter().position(|&formal| formal == name);
        let formal =
            position.unwrap_or_else(|| panic!("{} declares no parameter {name}", self.name()));
        self.formals_read.insert(formal);
        formal
    }

    /// The position among the arguments of the one that `formal` took.
    #[inline]
    fn position(&self, formal: usize) -> Option<usize> {
        self.plan.iter().position(|&target| target as usize == formal)
    }

    /// The opposite of R's `missing`.
    pub fn supplied(&self, name: &str) -> bool {
        self.position(self.formal(name)).is_some_and(|i| !is_absent(&self.args[i].value, false))
    }

    #[inline]
    fn given_or_default(&mut self, formal: usize) -> Result<Option<Value>> {
        if let Some(i) = self.position(formal) {
            self.session.evaluate(&mut self.args[i])?;
            if !is_empty(&self.args[i]) {
                return Ok(Some(self.args[i].value.clone()));
            }
        }
        self.default(formal)
    }

    #[inline]
    fn default(&mut self, formal: usize) -> Result<Option<Value>> {
        match &self.signature.formals.defaults[formal] {
            Value::Missing => Ok(None),
            code @ (Value::Symbol(_) | Value::Language(_)) => {
                self.worked_out(code.clone()).map(Some)
            }
            constant => Ok(Some(constant.clone())),
        }
    }

    fn worked_out(&mut self, default: Value) -> Result<Value> {
        if default.as_call_to("parent.frame").is_some() {
            return Ok(self.env.clone().into());
        }
        self.note_parameters_in(&default);
        let scope = self.scope_for_defaults();
        let value = self.session.eval(&default, &scope);
        if collector::holds_only_itself(&scope) {
            scope.clear();
        }
        value
    }

    /// An environment in which a default such as `ncol = length(x)` sees the other parameters.
    fn scope_for_defaults(&self) -> Env {
        let scope = Env::unwatched();
        scope.set_parent(Some(self.namespace()));
        let formals = &self.signature.formals;
        for (formal, (&name, default)) in formals.names.iter().zip(&formals.defaults).enumerate() {
            let given = self
                .position(formal)
                .map(|i| &self.args[i].value)
                .filter(|value| !value.is_missing());
            let fallback = || {
                Promise { is_default: true, ..Promise::new(default.clone(), None, &scope) }.into()
            };
            scope.set(
                name,
                given.cloned().unwrap_or_else(|| {
                    if default.is_missing() { Value::Missing } else { fallback() }
                }),
            );
        }
        scope
    }

    /// An argument, or its default.
    #[inline]
    pub fn value(&mut self, name: &str) -> Result<Value> {
        let formal = self.formal(name);
        self.given_or_default(formal)?.ok_or_else(|| {
            match self.position(formal).map(|i| self.args[i].expr()) {
                Some(Value::Symbol(passed_on)) => missing_argument(passed_on),
                _ => missing_argument(name),
            }
        })
    }

    /// An argument or its default, converted to `T`.
    #[inline]
    pub fn arg<T: FromValue>(&mut self, name: &str) -> Result<T> {
        converted(self.value(name)?, name)
    }

    /// Like [`Self::arg`], but `None` for NULL, and for an argument that is missing with no default.
    pub fn optional<T: FromValue>(&mut self, name: &str) -> Result<Option<T>> {
        self.given_or_default(self.formal(name))?
            .and_then(Value::non_null)
            .map(|value| converted(value, name))
            .transpose()
    }

    /// Like [`Self::optional`], but the signature's default is only documentation: the built-in
    /// works it out itself, which is quicker than evaluating it.
    pub fn given<T: FromValue>(&mut self, name: &str) -> Result<Option<T>> {
        if self.supplied(name) { self.optional(name) } else { Ok(None) }
    }

    /// Moves an argument out of the call, so that a temporary can be changed without a copy.
    pub fn take(&mut self, name: &str) -> Result<Value> {
        let value = self.value(name)?;
        if let Some(i) = self.position(self.formal(name)) {
            self.args[i].value = Value::Null;
        }
        Ok(value)
    }

    /// An argument as it came, unevaluated if the built-in is lazy, for passing on.
    pub fn raw(&self, name: &str) -> Option<&Arg> {
        Some(&self.args[self.position(self.formal(name))?]).filter(|arg| !arg.expr().is_missing())
    }

    /// R's `substitute`: the code of an argument, or of its default.
    pub fn expr(&self, name: &str) -> Value {
        self.raw(name)
            .map_or(&self.signature.formals.defaults[self.formal(name)], Arg::expr)
            .clone()
    }

    /// R's `deparse1(substitute(name))`.
    pub fn deparsed(&self, name: &str) -> String {
        one_line(&self.expr(name))
    }

    /// The environment in which a lazy argument was written.
    pub fn env_of(&self, name: &str) -> Env {
        match self.raw(name).map(|arg| &arg.value) {
            Some(Value::Promise(promise)) => promise.env.borrow().clone(),
            _ => None,
        }
        .unwrap_or_else(|| self.env.clone())
    }

    /// All the arguments as they came, in the order of the call.
    pub fn all_args(&self) -> &[Arg] {
        self.formals_read.insert_all();
        &self.args
    }

    /// What `...` took, as it came: promises stay promises, and empty arguments stay.
    pub fn raw_dots(&self) -> impl Iterator<Item = &Arg> + Clone {
        if let Some(dots) = self.signature.formals.dots {
            self.formals_read.insert(dots);
        }
        self.placed_dots().map(|(_, arg)| arg)
    }

    /// The arguments in `...` with their positions. This does not count as reading them.
    pub(super) fn placed_dots(&self) -> impl Iterator<Item = (usize, &Arg)> + Clone {
        let is_dots =
            |position: usize| Some(self.plan[position] as usize) == self.signature.formals.dots;
        self.args.iter().enumerate().filter(move |(position, _)| is_dots(*position))
    }

    /// What `...` took, evaluated.
    pub fn dots(&mut self) -> Result<Vec<Arg>> {
        self.evaluate_dots()?;
        Ok(self.raw_dots().cloned().collect())
    }

    /// The values that `...` took, where they are: quicker than [`Self::dots`].
    #[inline]
    pub fn dot_values(&mut self) -> Result<impl Iterator<Item = &Value> + Clone> {
        self.evaluate_dots()?;
        Ok(self.raw_dots().map(|arg| &arg.value))
    }

    fn evaluate_dots(&mut self) -> Result<()> {
        for (i, arg) in self
            .args
            .iter_mut()
            .enumerate()
            .filter(|(i, _)| Some(self.plan[*i] as usize) == self.signature.formals.dots)
        {
            self.session.evaluate(arg)?;
            match (&arg.value, arg.expr()) {
                (Value::Missing, Value::Symbol(name)) => return Err(missing_argument(name)),
                (Value::Missing, Value::Missing) => {
                    return Err(
                        error!("argument {} is empty", i + 1).hint("there is a comma too many")
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What `...` took, as R's `list(...)`.
    pub fn dots_list(&mut self) -> Result<Value> {
        let dots = self.dots()?;
        let names = Argument::names(dots.iter().map(|arg| arg.name));
        Ok(Value::list(dots.into_iter().map(|arg| arg.value)).with_names(names))
    }

    /// The argument in `...` with exactly this name, unless it is NULL.
    pub fn dot<T: FromValue>(&mut self, name: &str) -> Result<Option<T>> {
        let is_named = |(_, arg): &(usize, &Arg)| arg.name.is_some_and(|it| it.name() == name);
        let Some((position, arg)) = self.placed_dots().find(is_named) else { return Ok(None) };
        self.dots_read.insert(position);
        let value = self.session.force(arg.value.clone())?;
        value.non_null().map(|value| converted(value, name)).transpose()
    }

    /// R's `match.call()`.
    pub fn matched(&self) -> Result<Language> {
        let written = self
            .written
            .as_language()
            .map(|call| call.function.clone())
            .filter(|function| !function.is_function());
        let args = with_dots_numbered(self.written, &self.args);
        matched_call(written.unwrap_or(self.id.name.into()), &self.signature.formals, &args)
    }
}
