//! Starting a piece of code inside others: compiling it if need be, and bounding the depth.

use super::Session;
use super::closure::MAX_CALL_DEPTH;
use super::code::{Code, Goal};
use super::compile::{Compiler, Scope, compile};
use super::survey::Survey;
use crate::system::{is_stack_spent, with_stack};
use crate::value::{Env, Error, Language, Layout, Result, Symbol, Value};
use crate::{bail, error};
use std::rc::Rc;

/// How many pieces of code may be running inside one another: bodies, arguments and `eval`s.
const MAX_NESTING: usize = 40_000;

pub fn too_deep() -> Error {
    error!("evaluation nested too deeply: infinite recursion / options(expressions=)?")
        .with_classes(&["expressionStackOverflowError", "stackOverflowError"])
}

impl Session {
    /// Evaluates any value as code.
    pub fn eval(&mut self, expr: &Value, env: &Env) -> Result<Value> {
        self.visible = true;
        match expr {
            Value::Symbol(name) => self.variable(*name, env),
            Value::Language(call) => self.run(&compile_for(call, env), env),
            _ => self.force(expr.clone()),
        }
    }

    /// Evaluates a call to `if`, `<-` or the like as syntax, whoever has rebound the name.
    pub fn eval_as_syntax(&mut self, call: Language, env: &Env) -> Result<Value> {
        let call = Rc::new(call);
        let layout = reserve(&Survey::of([&Value::Language(call.clone())]), env);
        let mut compiler =
            Compiler::new(Scope { layout: &layout, lazy_slots: layout.slot_count() }, false);
        compiler.origin.call = Some(call.clone());
        if !compiler.inline(&call, Goal::Return) {
            match call.name().map_or("", Symbol::name) {
                "<-" | "<<-" | "=" => {
                    return Err(error!("invalid (do_set) left-hand side to assignment").hint(
                        "only a name can be given a value, as in x <- 3; to compare, write ==",
                    ));
                }
                name => bail!("invalid arguments to '{name}'"),
            }
        }
        self.run(&compiler.code.checked(), env)
    }

    #[inline]
    pub(super) fn run(&mut self, code: &Code, env: &Env) -> Result<Value> {
        self.settle_early_frames();
        self.run_unsettled(code, env)
    }

    #[inline]
    pub(super) fn run_unsettled(&mut self, code: &Code, env: &Env) -> Result<Value> {
        /// The stack's reserve covers this many levels, so only one in so many checks it.
        const UNCHECKED: usize = 8;
        if self.nesting >= MAX_NESTING || is_stack_spent() {
            return Err(too_deep());
        }
        self.nesting += 1;
        let result = if self.nesting.is_multiple_of(UNCHECKED) {
            with_stack(|| self.run_here(code, env))
        } else {
            self.run_here(code, env)
        };
        self.nesting -= 1;
        result
    }

    /// Runs a call that one built-in makes to another, which no R code in between would count.
    pub(super) fn nested(
        &mut self,
        call: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        /// So many levels for each make the limit the same as for functions written in R.
        const LEVELS: usize = MAX_NESTING / MAX_CALL_DEPTH;
        if self.nesting >= MAX_NESTING || is_stack_spent() {
            return Err(too_deep());
        }
        self.nesting += LEVELS;
        let result = with_stack(|| call(self));
        self.nesting -= LEVELS;
        result
    }
}

/// Code with a loop is compiled for the slots of `env`. Other code finds its variables by name,
/// so it can be kept and run anywhere.
fn compile_for(call: &Rc<Language>, env: &Env) -> Rc<Code> {
    let kept = call.compiled.borrow().clone().and_then(|code| code.downcast::<Code>().ok());
    kept.unwrap_or_else(|| {
        // Code refers to the call that it came from. A copy keeps that from being a cycle.
        let expr = Value::from(Language::clone(call));
        let survey = Survey::of([&expr]);
        if survey.has_loop {
            let layout = reserve(&survey, env);
            let has_promises =
                env.slots().values.iter().flatten().any(|value| matches!(value, Value::Promise(_)));
            return Rc::new(compile(
                &expr,
                Scope { layout: &layout, lazy_slots: if has_promises { usize::MAX } else { 0 } },
                false,
            ));
        }
        let code =
            Rc::new(compile(&expr, Scope { layout: &Layout::default(), lazy_slots: 0 }, false));
        call.compiled.replace(Some(code.clone()));
        code
    })
}

fn reserve(survey: &Survey, env: &Env) -> Rc<Layout> {
    let mut slots = env.slots_mut();
    survey.assigned.iter().for_each(|&name| _ = slots.reserve(name));
    slots.layout.clone()
}
