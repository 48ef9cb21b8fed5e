//! Calling a function that was written in R.

use super::Session;
use super::arguments::match_arguments;
use super::code::Code;
use super::compile::{Scope, Survey, compile};
use super::dispatch::Method;
use super::machine::too_deep;
use crate::system::interrupt;
use crate::value::{
    Arg, Closure, Compiled, Definition, Env, Jump, Language, Layout, Promise, Result, Symbol,
    Value, collector, sym,
};
use std::rc::Rc;

/// R's default for `options(expressions)`.
const MAX_CALL_DEPTH: usize = 5000;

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
}

impl Frame {
    /// The call as `sys.call` and errors show it: a method stands under its own name.
    pub fn shown_call(&self) -> Value {
        let name = self.method.as_ref().and_then(|method| method.name(&self.env));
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

/// A function, compiled. Its parameters have the first slots.
struct Routine {
    layout: Rc<Layout>,
    body: Code,
    defaults: Vec<Default>,
}

enum Default {
    /// The same for every call: nothing, or the kept promise of a constant.
    Fixed(Value),
    Code(Value, Compiled),
}

impl Routine {
    #[inline]
    fn of(definition: &Definition) -> Rc<Self> {
        let kept = definition
            .compiled
            .borrow()
            .clone()
            .and_then(|routine| routine.downcast::<Self>().ok());
        kept.filter(|routine| routine.body.epoch == Symbol::epoch()).unwrap_or_else(|| {
            let routine = Rc::new(Self::compile(definition));
            definition.compiled.replace(Some(routine.clone()));
            routine
        })
    }

    #[cold]
    fn compile(Definition { formals, body, .. }: &Definition) -> Self {
        let mut layout = Layout::default();
        let locals = Survey::of(formals.defaults.iter().chain([body])).assigned;
        formals.names.iter().chain(&locals).for_each(|&name| _ = layout.reserve(name));
        let scope = Scope { layout: &layout, lazy_slots: formals.names.len() };
        let default = |expr: &Value| match expr {
            Value::Missing => Default::Fixed(Value::Missing),
            Value::Symbol(_) | Value::Language(_) => {
                Default::Code(expr.clone(), Rc::new(compile(expr, scope, false)))
            }
            _ => Default::Fixed(
                Promise { is_default: true, ..Promise::kept(expr.clone(), expr.clone()) }.into(),
            ),
        };
        Self {
            body: compile(body, scope, true),
            defaults: formals.defaults.iter().map(default).collect(),
            layout: Rc::new(layout),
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
        interrupt::poll()?;
        if self.frames.len() >= MAX_CALL_DEPTH {
            return Err(self.raise(too_deep(), &Value::Null));
        }
        let routine = Routine::of(&closure.definition);
        let env = self.spare_frames.pop().unwrap_or_else(Env::unwatched);
        bind(&routine, closure, &args, method.as_ref(), &env)
            .map_err(|error| self.raise(error, call))?;
        self.frames.push(Frame {
            call: call.clone(),
            function: closure.clone(),
            env: env.clone(),
            caller: caller.clone(),
            args,
            method,
            on_exit: Vec::new(),
        });

        let mut result =
            self.run(&routine.body, &env).or_else(|error| error.land(&Jump::Return(env.clone())));
        while let Some(expr) = self
            .frames
            .last_mut()
            .filter(|frame| !frame.on_exit.is_empty())
            .map(|frame| frame.on_exit.remove(0))
        {
            let visible = self.visible;
            match self.eval(&expr, &env) {
                Ok(_) => self.visible = visible,
                Err(error) => result = error.land(&Jump::Return(env.clone())),
            }
        }

        if let Some(Frame { args, .. }) = self.frames.pop() {
            self.recycle_args(args);
        }
        self.retire(env);
        result
    }

    /// Keeps a finished frame for the next call, unless something still refers to it.
    #[inline]
    fn retire(&mut self, frame: Env) {
        if collector::holds_only_itself(&frame) {
            frame.clear();
            self.spare_frames.push(frame);
        } else {
            collector::watch(&frame);
            drop(frame);
            collector::collect_if_due();
        }
    }

    /// The innermost call whose variables are in `env`, and its position among the frames.
    pub fn frame_of(&self, env: &Env) -> Option<(usize, &Frame)> {
        self.frames.iter().enumerate().rev().find(|(_, frame)| frame.env == *env)
    }

    /// The call of the function whose variables are in `env`, or NULL at top level.
    pub fn call_of(&self, env: &Env) -> Value {
        self.frame_of(env).map_or(Value::Null, |(_, frame)| frame.shown_call())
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
    let plan = match_arguments(formals, args)?;
    env.set_parent(Some(closure.env.clone()));
    let mut slots = env.slots_mut();
    slots.layout = routine.layout.clone();
    slots.values.resize_with(routine.layout.slot_count().max(formals.names.len()), || None);
    let mut dots = Vec::new();
    for (arg, &formal) in args.iter().zip(&plan) {
        if Some(formal as usize) == formals.dots {
            dots.push(arg.clone());
        } else if !arg.value.is_missing() {
            slots.values[formal as usize] = Some(arg.binding());
        }
    }
    if let Some(position) = formals.dots {
        slots.values[position] = Some(Value::Dots(Rc::new(dots)));
    }
    for (slot, default) in slots.values.iter_mut().zip(&routine.defaults) {
        slot.get_or_insert_with(|| match default {
            Default::Fixed(value) => value.clone(),
            Default::Code(expr, code) => {
                Promise { is_default: true, ..Promise::new(expr.clone(), Some(code.clone()), env) }
                    .into()
            }
        });
    }
    if let Some((method, slot)) =
        method.and_then(|method| Some((method, routine.layout.slot(sym::GENERIC)?)))
    {
        slots.values[slot] = Some(method.generic.name().into());
    }
    Ok(())
}
