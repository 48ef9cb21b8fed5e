//! Passing plain numbers to a function in place of promises of them.
//!
//! Two things could tell the difference, and neither is left to chance. One is *when* the argument
//! is worked out, so a function qualifies only if it reads all its parameters before it does
//! anything else. The other is looking at the argument's code, as `substitute` does. Only a
//! built-in can do that, so the promises are made before any built-in or any other code runs.

use super::Session;
use super::call_site::CallSite;
use super::code::{Bank, Binary, Code, Instruction, Place};
use super::routine::Routine;
use crate::value::{Arg, Closure, Env, Promise, Result, Value};
use std::rc::Rc;

/// Whether a function with this body may be given numbers for its first `parameters` slots.
pub fn takes_numbers(body: &Code, parameters: usize) -> bool {
    let is_parameter =
        |place: Place| place.bank == Bank::Slot && (place.index as usize) < parameters;
    let mut unread = vec![true; parameters];
    for instruction in &body.instructions {
        let reads: &[Place] = match *instruction {
            Instruction::Arithmetic(_, Binary { left, right, .. })
            | Instruction::Compare(_, Binary { left, right, .. })
            | Instruction::Range(Binary { left, right, .. }) => &[left, right],
            Instruction::Unary { from, .. }
            | Instruction::Move { from, .. }
            | Instruction::Force(from) => &[from],
            // It only anticipates the `Compare` that follows it.
            Instruction::TryBranch { .. } => &[],
            _ => break,
        };
        // Any other variable may be an object, whose methods could do anything.
        if reads.iter().any(|&place| place.bank == Bank::Slot && !is_parameter(place)) {
            break;
        }
        for place in reads.iter().filter(|place| place.bank == Bank::Slot) {
            unread[place.index as usize] = false;
        }
    }
    // A closure would carry the frame out of reach of `make_promises`.
    let makes_closure = |it: &Instruction| matches!(it, Instruction::Closure { .. });
    !unread.contains(&true) && !body.instructions.iter().any(makes_closure)
}

impl Session {
    /// Calls `closure` with numbers for its arguments, if the call allows that.
    #[inline(always)]
    pub(super) fn call_with_numbers(
        &mut self,
        closure: &Rc<Closure>,
        site: &CallSite,
        caller: &Env,
    ) -> Option<Result<Value>> {
        let routine = Routine::of(&closure.definition);
        if !routine.takes_numbers || !self.fast_paths.early_arguments || self.doubts(&routine.body)
        {
            return None;
        }
        let mut slots = self.spare_frames.last()?.slots_mut();
        if site.numbers(caller, routine.defaults.len(), &mut slots.values).is_none() {
            slots.values.clear();
            return None;
        }
        slots.adopt(&routine.layout);
        drop(slots);
        let env = self.spare_frames.pop()?;
        env.set_parent(Some(closure.env.clone()));
        Some(self.enter::<true>(closure, &routine, env, Vec::new(), &site.expr, caller, None))
    }

    /// Everything that runs code which could look at a frame calls this first.
    #[inline(always)]
    pub(super) fn settle_early_frames(&mut self) {
        if self.early_frames > 0 {
            self.make_promises();
        }
    }

    /// Leaves the frames that were given numbers as if they had been given promises and kept them.
    /// They are the innermost ones, since any other call settles those before it.
    #[inline(never)]
    fn make_promises(&mut self) {
        let first = self.frames.len() - std::mem::take(&mut self.early_frames);
        for position in first..self.frames.len() {
            let mut args = self.spare_args();
            let frame = &mut self.frames[position];
            let Some(call) = frame.call.as_language() else { continue };
            for (slot, code) in frame.env.slots_mut().values.iter_mut().zip(call.operands()) {
                let mut argument = slot.take().unwrap_or_default();
                if matches!(code, Value::Symbol(_) | Value::Language(_)) {
                    argument = Promise::kept(code.clone(), argument).into();
                }
                args.push(Arg::positional(&argument));
                *slot = Some(argument);
            }
            frame.args = args;
        }
    }
}
