//! Calling a function that was written in R.

use super::Session;
use super::arguments::{Plan, match_arguments, match_into};
use super::banks::overwrite;
use super::dispatch::Method;
use super::nesting::too_deep;
use super::routine::{Fallback, Routine};
use crate::system::interrupt;
use crate::value::{Arg, Closure, Env, Jump, Language, Promise, Result, Value, collector, sym};
use std::rc::Rc;

/// R's default for `options(expressions)`.
pub(super) const MAX_CALL_DEPTH: usize = 5000;

/// A call that is under way.
pub struct Frame {
    pub call: Value,
    pub function: Rc<Closure>,
    pub env: Env,
    pub caller: Env,
    pub args: Vec<Arg>,
    /// How the function was chosen, if it is a method.
    pub method: Option<Method>,
    pub on_exit: Vec<Value>,
    /// It is one of `eval`, so `env` was there before it and may be another frame's.
    pub is_borrowed: bool,
}

impl Frame {
    /// The arguments, with the new values of the parameters that the function has assigned to.
    pub fn current_arguments(&self) -> Result<Vec<Arg>> {
        let formals = &self.function.definition.formals;
        let current =
            |(arg, formal): (&Arg, u32)| match self.env.get(formals.names[formal as usize]) {
                None | Some(Value::Promise(_) | Value::Dots(_)) => arg.clone(),
                Some(assigned) => Arg::new(arg.name, assigned),
            };
        Ok(self.args.iter().zip(match_arguments(formals, &self.args)?).map(current).collect())
    }

    /// The call as `sys.call` and errors show it: a method stands under its own name.
    pub fn shown_call(&self) -> Value {
        let name = self.method.as_ref().and_then(|method| method.name);
        match (name, &self.call) {
            (Some(name), Value::Language(call)) => {
                let mut renamed = Language::clone(call);
                renamed.function = name.into();
                renamed.into()
            }
            _ => self.call.clone(),
        }
    }
}

impl Session {
    pub(super) fn call_closure(
        &mut self,
        closure: &Rc<Closure>,
        args: Vec<Arg>,
        call: &Value,
        caller: &Env,
        method: Option<Method>,
    ) -> Result<Value> {
        self.settle_early_frames();
        let routine = Routine::of(&closure.definition);
        let env = self.spare_frames.pop().unwrap_or_else(Env::unwatched);
        bind(&routine, closure, &args, method.as_ref(), &env)
            .map_err(|error| self.raise(error, call))?;
        self.enter::<false>(closure, &routine, env, args, call, caller, method)
    }

    /// Runs a function in a frame whose parameters are bound: if `EARLY`, to plain numbers.
    #[inline(always)]
    #[expect(
        clippy::too_many_arguments,
        reason = "they are the fields of a frame, which is built in place"
    )]
    pub(super) fn enter<const EARLY: bool>(
        &mut self,
        closure: &Rc<Closure>,
        routine: &Routine,
        env: Env,
        args: Vec<Arg>,
        call: &Value,
        caller: &Env,
        method: Option<Method>,
    ) -> Result<Value> {
        interrupt::poll()?;
        if self.frames.len() >= MAX_CALL_DEPTH {
            return Err(self.raise(too_deep(), &Value::Null));
        }
        self.frames.push(Frame {
            call: call.clone(),
            function: closure.clone(),
            env: env.clone(),
            caller: caller.clone(),
            args,
            method,
            on_exit: Vec::new(),
            is_borrowed: false,
        });

        self.early_frames += usize::from(EARLY);
        let mut result = self.run_unsettled(&routine.body, &env);
        if result.is_err() || self.frames.last().is_some_and(|frame| !frame.on_exit.is_empty()) {
            result = self.wind_up(result, &env);
        }
        if let Some(frame) = self.frames.last_mut().filter(|frame| !frame.args.is_empty()) {
            let args = std::mem::take(&mut frame.args);
            self.recycle_args(args);
        }
        if EARLY {
            self.early_frames = self.early_frames.saturating_sub(1);
        }
        self.frames.truncate(self.frames.len().saturating_sub(1));
        self.retire(env);
        result
    }

    /// Lands a `return` from inside an argument, and runs what `on.exit` left.
    pub(super) fn wind_up(&mut self, result: Result<Value>, env: &Env) -> Result<Value> {
        let mut result = result.or_else(|error| error.land(&Jump::Return(env.clone())));
        while let Some(expr) = self
            .frames
            .last_mut()
            .filter(|frame| !frame.on_exit.is_empty())
            .map(|frame| frame.on_exit.remove(0))
        {
            let visible = self.visible;
            match self.eval(&expr, env) {
                Ok(_) => self.visible = visible,
                Err(error) => result = error.land(&Jump::Return(env.clone())),
            }
        }
        result
    }

    /// Keeps a finished frame for the next call, unless something still refers to it.
    #[inline(always)]
    fn retire(&mut self, frame: Env) {
        if frame.owners() == 1 || collector::holds_only_itself(&frame) {
            frame.clear();
            self.spare_frames.push(frame);
        } else {
            collector::watch(&frame);
            drop(frame);
            collector::collect_if_due();
        }
    }

    /// The call whose own variables are in `env`, and its position among the frames.
    pub fn frame_of(&self, env: &Env) -> Option<(usize, &Frame)> {
        self.frames.iter().enumerate().rfind(|(_, frame)| frame.env == *env && !frame.is_borrowed)
    }

    /// The position of the innermost frame that runs in `env`, which may be one of `eval`.
    pub fn position_in(&self, env: &Env) -> Option<usize> {
        self.frames.iter().rposition(|frame| frame.env == *env)
    }

    /// The call of the function whose variables are in `env`, or NULL at top level.
    pub fn call_of(&self, env: &Env) -> Value {
        self.position_in(env).map_or(Value::Null, |position| self.frames[position].shown_call())
    }

    /// The innermost call that is under way, which is the one that `stop` blames.
    pub fn innermost_call(&self) -> Value {
        match &self.catcher {
            Some((depth, call)) if *depth == self.frames.len() => call.clone(),
            _ => self.frames.last().map_or(Value::Null, Frame::shown_call),
        }
    }
}

#[inline]
fn bind(
    routine: &Routine,
    closure: &Closure,
    args: &[Arg],
    method: Option<&Method>,
    env: &Env,
) -> Result<()> {
    let formals = &closure.definition.formals;
    env.set_parent(Some(closure.env.clone()));
    let mut slots = env.slots_mut();
    // The commonest call gives every parameter a value by position, and needs no matching.
    let is_plain = |arg: &Arg| arg.name.is_none() && !arg.value.is_missing();
    if args.len() == formals.names.len()
        && formals.dots.is_none()
        && method.is_none()
        && args.iter().all(is_plain)
    {
        args.iter().for_each(|arg| slots.values.push(Some(arg.binding())));
        slots.adopt(&routine.layout);
        return Ok(());
    }
    let mut plan = Plan::new();
    match_into(&mut plan, formals, args)?;
    slots.adopt(&routine.layout);
    let mut dots = Vec::new();
    for (arg, &formal) in args.iter().zip(&plan) {
        if Some(formal as usize) == formals.dots {
            dots.push(arg.clone());
        } else if !arg.value.is_missing() {
            slots.values[formal as usize] = Some(arg.binding());
        }
    }
    if let Some(position) = formals.dots.filter(|_| !dots.is_empty()) {
        slots.values[position] = Some(Value::Dots(Rc::new(dots)));
    }
    for (slot, default) in slots.values.iter_mut().zip(&routine.defaults) {
        match default {
            _ if slot.is_some() => {}
            Fallback::Missing => overwrite(slot, || Value::Missing),
            Fallback::NoDots(none) => overwrite(slot, || Value::Dots(none.clone())),
            Fallback::Constant(kept) => overwrite(slot, || Value::Promise(kept.clone())),
            Fallback::Code(expr, code) => {
                let promise = Promise::new(expr.clone(), Some(code.clone()), env);
                overwrite(slot, || Promise { is_default: true, ..promise }.into())
            }
        }
    }
    if let Some(method) = method {
        if let Some(slot) = routine.layout.slot(sym::GENERIC) {
            slots.values[slot] = Some(method.generic.name().into());
        }
        if let Some(slot) = routine.layout.slot(sym::METHOD) {
            slots.values[slot] = Some(method.names_by_operand(args));
        }
    }
    Ok(())
}
