//! A function's compiled form, which all its closures and calls share.

use super::code::{Bank, Binary, Code, Instruction, Place};
use super::compile::{Scope, compile};
use super::survey::Survey;
use crate::value::{Arg, Compiled, Definition, Layout, Promise, Symbol, Value, sym};
use std::rc::Rc;

/// A function, compiled. Its parameters have the first slots.
pub struct Routine {
    pub layout: Rc<Layout>,
    pub body: Code,
    pub defaults: Vec<Fallback>,
    /// `None` if it needs its arguments as promises. Otherwise, the user's functions that it calls.
    helpers: Option<Vec<Symbol>>,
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
        kept.filter(|routine| routine.body.epoch == Symbol::epoch()).unwrap_or_else(|| {
            let routine = Rc::new(Self::compile(definition));
            definition.compiled.replace(Some(routine.clone()));
            routine
        })
    }

    /// Whether nothing could tell numbers from promises of them, in a call by the name `own`. Any
    /// other function that it calls might look into its frame.
    #[inline(always)]
    pub fn takes_numbers(&self, own: Symbol) -> bool {
        self.helpers.as_ref().is_some_and(|helpers| helpers.iter().all(|&helper| helper == own))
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
        Self {
            helpers: helpers_of(body).filter(|_| {
                formals.dots.is_none() && reads_before_acting(&code, formals.names.len())
            }),
            body: code,
            defaults: formals.names.iter().zip(&formals.defaults).map(default).collect(),
            layout: Rc::new(layout),
        }
    }
}

/// Whether the code reads all its parameters before it does anything that could change a caller's
/// variables, or let a promise outlive the call.
fn reads_before_acting(code: &Code, parameters: usize) -> bool {
    let (mut unread, mut branched) = (vec![true; parameters], false);
    for instruction in &code.instructions {
        let reads: &[Place] = match *instruction {
            Instruction::Arithmetic(_, Binary { left, right, .. })
            | Instruction::Compare(_, Binary { left, right, .. })
            | Instruction::Range(Binary { left, right, .. }) => &[left, right],
            Instruction::Unary { from, .. }
            | Instruction::Move { from, .. }
            | Instruction::Force(from) => &[from],
            Instruction::Call { .. }
            | Instruction::Store { .. }
            | Instruction::Replace(_)
            | Instruction::Closure { .. } => return !unread.contains(&true),
            Instruction::Jump(_)
            | Instruction::JumpUnless { .. }
            | Instruction::Switch { .. }
            | Instruction::ShortCircuit { .. } => {
                branched = true;
                &[]
            }
            _ => &[],
        };
        for place in reads.iter().filter(|place| place.bank == Bank::Slot && !branched) {
            unread.get_mut(place.index as usize).into_iter().for_each(|unread| *unread = false);
        }
    }
    true
}

/// The functions in `body` that are not built in, unless it mentions something that sees arguments
/// as they were written.
fn helpers_of(body: &Value) -> Option<Vec<Symbol>> {
    const REFLECTIVE: [&str; 10] = [
        "substitute",
        "hasArg",
        "nargs",
        "match.call",
        "UseMethod",
        "NextMethod",
        "environment",
        "sys.",
        "eval",
        "do.call",
    ];
    let (mut pending, mut helpers) = (vec![body], Vec::new());
    while let Some(expr) = pending.pop() {
        match expr {
            Value::Symbol(name)
                if REFLECTIVE.iter().any(|start| name.name().starts_with(start)) =>
            {
                return None;
            }
            Value::Language(call) => {
                helpers.extend(Some(call.name()?).filter(|name| name.is_shadowed()));
                pending.extend(call.operands().chain([&call.function]));
            }
            _ => {}
        }
    }
    Some(helpers)
}
