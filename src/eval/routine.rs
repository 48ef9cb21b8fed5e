//! A function's compiled form, which all its closures and calls share.

use super::code::Code;
use super::compile::{Scope, compile};
use super::early::takes_numbers;
use super::survey::Survey;
use crate::value::{Arg, Compiled, Definition, Layout, Promise, Symbol, Value, sym};
use std::rc::Rc;

/// A function, compiled. Its parameters have the first slots.
pub struct Routine {
    pub layout: Rc<Layout>,
    pub body: Code,
    pub defaults: Vec<Fallback>,
    /// Whether it may be given numbers in place of promises.
    pub takes_numbers: bool,
}

/// What a parameter is bound to if it gets no argument. All but code are shared among calls.
pub enum Fallback {
    Missing,
    NoDots(Rc<Vec<Arg>>),
    Constant(Rc<Promise>),
    Code(Value, Compiled),
}

impl Routine {
    #[inline(always)]
    pub fn of(definition: &Definition) -> Rc<Self> {
        let kept = definition
            .compiled
            .borrow()
            .clone()
            .and_then(|routine| routine.downcast::<Self>().ok());
        kept.unwrap_or_else(|| {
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
        let default = |(&name, expr): (&Symbol, &Value)| match expr {
            _ if name == sym::DOTS => Fallback::NoDots(Rc::default()),
            Value::Missing => Fallback::Missing,
            Value::Symbol(_) | Value::Language(_) => {
                Fallback::Code(expr.clone(), Rc::new(compile(expr, scope, false)))
            }
            _ => Fallback::Constant(Rc::new(Promise {
                is_default: true,
                ..Promise::kept(expr.clone(), expr.clone())
            })),
        };
        let code = compile(body, scope, true);
        // The promises are made later from what the parameters hold, so that must not change.
        let keeps_parameters =
            formals.dots.is_none() && !locals.iter().any(|it| formals.names.contains(it));
        Self {
            takes_numbers: keeps_parameters && takes_numbers(&code, formals.names.len()),
            body: code,
            defaults: formals.names.iter().zip(&formals.defaults).map(default).collect(),
            layout: Rc::new(layout),
        }
    }
}
