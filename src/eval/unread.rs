//! Arguments that a built-in was given and never looked at. None is dropped in silence.

use super::{Builtin, Call};
use crate::error;
use crate::value::{Arg, Error, Kind, Result, Value};
use std::cell::Cell;

/// A set of positions. Those too high to have a bit count as members.
#[derive(Default)]
pub(super) struct Marks(Cell<u64>);

impl Marks {
    #[inline]
    pub fn insert(&self, position: usize) {
        self.0.update(|bits| bits | 1u64.unbounded_shl(position as u32));
    }

    pub fn insert_all(&self) {
        self.0.set(u64::MAX);
    }

    #[inline]
    fn contains(&self, position: usize) -> bool {
        (!self.0.get()).unbounded_shr(position as u32) & 1 == 0
    }
}

impl Call<'_> {
    /// Refuses an argument for a parameter that was never read, unless the declaration calls it
    /// inert. One that `...` swallowed earns a hint, since R often ignores those too.
    #[inline]
    pub fn account_for_arguments(&mut self) -> Result<()> {
        for position in 0..self.args.len() {
            let formal = self.plan[position] as usize;
            if !self.formals_read.contains(formal) {
                self.account_for(position, formal)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn account_for(&mut self, position: usize, formal: usize) -> Result<()> {
        let &Builtin { inert, unsupported, .. } = self.session.declaration(self.id);
        let parameter = self.signature.names[formal];
        if inert.contains(&parameter) || self.has_no_data() {
            return Ok(());
        } else if Some(formal) != self.signature.formals.dots {
            // Looking at the argument may evaluate it, which must not show a hidden result.
            let was_visible = self.session.visible;
            self.refuse(parameter)?;
            self.session.visible = was_visible;
            return Ok(());
        }
        let Arg { name: Some(name), .. } = self.args[position] else { return Ok(()) };
        // What is passed along to every method through `...` is nobody's slip.
        let is_typed = self.written.as_language().is_some_and(|call| {
            call.span().is_some() && call.arguments.iter().any(|it| it.name == Some(name))
        });
        if !is_typed || self.dots_read.contains(position) || inert.contains(&name.name()) {
            return Ok(());
        } else if unsupported.contains(&"...") {
            return Err(self.refusal(name.name()));
        }
        self.advise_on_ignored(name);
        Ok(())
    }

    pub(super) fn refusal(&self, argument: &str) -> Error {
        error!("betahat does not support the argument '{argument}' of {}()", self.name())
    }

    /// Given an empty vector, a function may return at once: no setting has anything to act on.
    fn has_no_data(&self) -> bool {
        let mut leading = self.args.iter().zip(&self.plan).filter(|(_, formal)| **formal == 0);
        leading.next().is_some_and(|(arg, _)| {
            arg.value.at_hand().is_some_and(|x| x.kind() != Kind::Other && x.is_empty())
        })
    }

    /// A default that is worked out from other parameters has read them.
    pub(super) fn note_parameters_in(&self, default: &Value) {
        match default {
            Value::Symbol(name) => {
                let names = &self.signature.formals.names;
                if let Some(formal) = names.iter().position(|known| known == name) {
                    self.formals_read.insert(formal);
                }
            }
            Value::Language(call) => call.operands().for_each(|part| self.note_parameters_in(part)),
            _ => {}
        }
    }
}
