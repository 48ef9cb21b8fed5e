//! Running compiled code: each instruction in full, after `scalars.rs` has tried its quick case.

use super::call_site::CallSite;
use super::code::{Bank, Binary, Code, Goal, Instruction, Origin, Place, Showing};
use super::operators::{condition, condition_operand};
use super::scalars::{self, Stop};
use super::variables::is_absent;
use super::{Session, banks};
use crate::bail;
use crate::system::interrupt;
use crate::value::{Env, Error, Factor, Jump, Kind, Logical, Result, Value, collector};
use std::ops::ControlFlow;

impl Session {
    pub(super) fn run_here(&mut self, code: &Code, env: &Env) -> Result<Value> {
        let spare = code.spare_registers.borrow_mut().pop();
        let mut registers = spare.unwrap_or_else(|| code.registers[..].into());
        let result = Machine { session: self, code, env, registers: &mut registers, at: 0 }.run();
        for register in &mut registers {
            if register.as_ref().is_some_and(|value| !value.is_inline()) {
                *register = None;
            }
        }
        code.spare_registers.borrow_mut().push(registers);
        result
    }
}

/// One run of some code.
pub(super) struct Machine<'a> {
    pub session: &'a mut Session,
    pub code: &'a Code,
    pub env: &'a Env,
    registers: &'a mut [Option<Value>],
    /// The instruction being done.
    at: usize,
}

impl<'a> Machine<'a> {
    /// Calls and returns are done here, and the rest in [`Self::step`], whose large frame is then
    /// not on the stack during calls.
    #[inline(always)]
    fn run(&mut self) -> Result<Value> {
        loop {
            let next = match self.code.instructions[self.at] {
                _ if self.session.doubts(self.code)
                    && self.session.needs_care(self.code, self.env) =>
                {
                    match self.step_with_care() {
                        Ok(ControlFlow::Break(value)) => return Ok(value),
                        Ok(ControlFlow::Continue(next)) => Ok(next),
                        Err(error) => Err(error),
                    }
                }
                Instruction::Call { to, ref site } => self.call(to, site),
                Instruction::Return { from, showing, unwind } => {
                    match self.leave(from, showing, unwind) {
                        Ok(value) => return Ok(value),
                        Err(error) => Err(error),
                    }
                }
                _ => match scalars::run(
                    self.code,
                    &mut self.at,
                    self.registers,
                    self.env,
                    self.session.fast_paths.numeric_loops,
                ) {
                    Stop::CallOrReturn => continue,
                    Stop::Promise(slot) => self.keep_promise(slot),
                    Stop::General => self.step(),
                },
            };
            self.at = match next {
                Ok(next) => next,
                Err(error) => self.recover(error)?,
            };
        }
    }

    #[inline(always)]
    fn call(&mut self, to: Place, site: &CallSite) -> Result<usize> {
        let function = site.function.map(|place| self.take(place)).transpose()?;
        let result = self.session.call_from(site, function, self.env)?;
        match result {
            Value::Real(x) if to.bank == Bank::Register => {
                banks::overwrite(&mut self.registers[to.index as usize], || Value::Real(x))
            }
            other => self.put(to, other),
        }
        Ok(self.at + 1)
    }

    /// Does one instruction, or one inlined call, taking nothing for granted. See `rebinding.rs`.
    #[cold]
    #[inline(never)]
    fn step_with_care(&mut self) -> Result<ControlFlow<Value, usize>> {
        let (site, function, goal, next) =
            match self.session.rebound_at(self.code, self.at, self.env) {
                Some(inlined) => (inlined.site(), None, inlined.goal, inlined.instructions.end),
                None => match self.code.instructions[self.at] {
                    Instruction::Call { to, ref site } => {
                        let function = site.function.map(|place| self.take(place)).transpose()?;
                        (&**site, function, Goal::Into(to), self.at + 1)
                    }
                    Instruction::Return { from, showing, unwind } => {
                        return self.leave(from, showing, unwind).map(ControlFlow::Break);
                    }
                    _ => return self.step().map(ControlFlow::Continue),
                },
            };
        let called = self.session.call_in_full(site, function, self.env, false);
        let value = called.map_err(|error| self.session.raise(error, &site.expr))?;
        match goal {
            Goal::Return => return Ok(ControlFlow::Break(value)),
            Goal::Into(to) => self.assign(to, value)?,
            Goal::Discard => {}
        }
        Ok(ControlFlow::Continue(next))
    }

    /// Evaluates an argument that the scalar loop needs, so that it can try again.
    #[inline(always)]
    fn keep_promise(&mut self, slot: usize) -> Result<usize> {
        let promise = match &self.env.slots().values[slot] {
            Some(held @ Value::Promise(promise))
                if !promise.is_active && !is_absent(held, false) =>
            {
                Some(promise.clone())
            }
            _ => None,
        };
        match promise {
            Some(promise) => self.session.keep(&promise).map(|_| self.at),
            None => self.step(),
        }
    }

    #[inline(always)]
    fn show(&mut self, showing: Showing) {
        if showing != Showing::AsLeft {
            self.session.visible = showing == Showing::Visible;
        }
    }

    #[inline(always)]
    fn leave(&mut self, from: Place, showing: Showing, unwind: bool) -> Result<Value> {
        let number = match (from.bank, self.env.slots().values.get(from.index as usize)) {
            (Bank::Slot, Some(&Some(Value::Real(x)))) => Some(x),
            _ => None,
        };
        // An argument that is evaluated only now has the last word on whether it shows.
        self.show(showing);
        let value = number.map_or_else(|| self.take(from), |x| Ok(Value::Real(x)))?;
        if unwind { Err(Error::jump(Jump::Return(self.env.clone()), value)) } else { Ok(value) }
    }

    pub fn origin(&self) -> &'a Origin {
        &self.code.origins[self.at]
    }

    /// Lands a `break` or `next` that an argument made, and signals any new error.
    #[cold]
    fn recover(&mut self, error: Error) -> Result<usize> {
        let enclosing = self.code.loops.iter().find(|enclosing| enclosing.body.contains(&self.at));
        match (error.target(), enclosing) {
            (Some(Jump::Break(env)), Some(enclosing)) if env == self.env => Ok(enclosing.exit),
            (Some(Jump::Next(env)), Some(enclosing)) if env == self.env => Ok(enclosing.next),
            _ => Err(self.session.raise(error.at(self.origin().span()), &self.origin().expr())),
        }
    }

    /// The value at `place`. A temporary is used up, so its buffer can be reused.
    #[inline(always)]
    pub fn take(&mut self, place: Place) -> Result<Value> {
        match (place.bank, place.index as usize) {
            (Bank::Slot, slot) => self.session.slot_variable(slot, self.env),
            (Bank::Register, index) => Ok(match &mut self.registers[index] {
                Some(Value::Real(x)) => Value::Real(*x),
                Some(constant) if constant.is_inline() => constant.clone(),
                temporary => temporary.take().unwrap_or_default(),
            }),
        }
    }

    /// The value at `place`, which stays there.
    pub fn copy(&mut self, place: Place) -> Result<Value> {
        match place.bank {
            Bank::Slot => self.take(place),
            Bank::Register => Ok(self.registers[place.index as usize].clone().unwrap_or_default()),
        }
    }

    /// Like [`Self::take`], but a missing argument is the empty subscript.
    pub fn take_subscript(&mut self, place: Place) -> Result<Value> {
        let slots = self.env.slots();
        let name = match (place.bank, slots.values.get(place.index as usize)) {
            (
                Bank::Slot,
                Some(None | Some(Value::Missing | Value::Promise(_) | Value::Dots(_))),
            ) => Some(slots.layout.name(place.index as usize)),
            _ => None,
        };
        drop(slots);
        match name {
            Some(name) => self.session.variable_or_missing(name, self.env),
            None => self.take(place),
        }
    }

    #[inline(always)]
    fn put(&mut self, place: Place, value: Value) {
        match place.bank {
            Bank::Register => banks::overwrite(&mut self.registers[place.index as usize], || value),
            Bank::Slot => self.env.slots_mut().values[place.index as usize] = Some(value),
        }
    }

    /// Like [`Self::put`], but a variable that has since been locked or made active is respected.
    #[inline]
    fn assign(&mut self, place: Place, value: Value) -> Result<()> {
        if place.bank == Bank::Slot && self.env.slots().layout.locks().is_some() {
            let name = self.env.slots().layout.name(place.index as usize);
            return self.session.assign(name, value, false, self.env);
        }
        self.put(place, value);
        Ok(())
    }

    /// The next element of a `for` loop's sequence, which is then counted as done.
    fn next_element(&mut self, sequence: Place, position: Place) -> Result<Option<Value>> {
        interrupt::poll()?;
        let done = self.copy(position)?.first::<i32>().unwrap_or_default();
        self.put(position, Value::Integer(done.wrapping_add(1)));
        Ok(self.copy(sequence)?.element(done as usize))
    }

    /// Does one instruction in full, and gives the position of the next.
    #[inline(never)]
    fn step(&mut self) -> Result<usize> {
        let following = self.at + 1;
        let (to, result) = match self.code.instructions[self.at] {
            Instruction::Constant { to, ref value } => (to, self.session.force(value.clone())?),
            Instruction::Move { to, from } => (to, self.take(from)?),
            Instruction::Force(place) => return self.take(place).map(|_| following),
            Instruction::Load { to, name, is_subscript: false } => {
                (to, self.session.variable(name, self.env)?)
            }
            Instruction::Load { to, name, is_subscript: true } => {
                (to, self.session.variable_or_missing(name, self.env)?)
            }
            Instruction::Store { name, from, outer } => {
                let value = self.copy(from)?;
                self.session.assign(name, value, outer, self.env)?;
                return Ok(following);
            }
            Instruction::Arithmetic(operator, places) => {
                (places.to, self.arithmetic(operator, places)?)
            }
            Instruction::Compare(operator, places) => (places.to, self.compare(operator, places)?),
            Instruction::Range(places @ Binary { to, .. }) => (to, self.range(places)?),
            Instruction::Unary { operation, to, from } => (to, self.unary(operation, from)?),
            Instruction::Product { to, ref links } => (to, self.product(links)?),
            Instruction::Index { to, from, subscripts } => (to, self.index(from, subscripts)?),
            Instruction::Member { to, from, name } => (to, self.member(from, name)?),
            Instruction::Replace(ref replacement) => {
                return self.replace(replacement).map(|()| following);
            }
            Instruction::Closure { to, ref definition } => (to, definition.close_over(self.env)),
            Instruction::Jump(target) => return Ok(interrupt::poll().map(|()| target)?),
            Instruction::JumpUnless { condition: place, target } => {
                return Ok(if condition(&self.take(place)?)? { following } else { target });
            }
            Instruction::ShortCircuit { to, from, decisive, target } => {
                let truth = condition_operand(&self.take(from)?, 'x', decisive)?;
                self.put(to, truth.into());
                return Ok(if truth == decisive.into() { target } else { following });
            }
            Instruction::Connect { to, from, decisive } => {
                let left = self.take(to)?.first().unwrap_or(Logical::Na);
                let right = condition_operand(&self.take(from)?, 'y', decisive)?;
                (to, if decisive { left.or(right) } else { left.and(right) }.into())
            }
            Instruction::Switch { key, ref table } => {
                let key = self.take(key)?;
                return self.warning(|warnings| table.target(&key, warnings));
            }
            Instruction::ForStart { from, sequence, position } => {
                self.put(position, Value::Integer(0));
                (sequence, loop_sequence(self.take(from)?)?)
            }
            Instruction::ForNext { variable, sequence, position, body } => {
                let Some(element) = self.next_element(sequence, position)? else {
                    return Ok(following);
                };
                return self.assign(variable, element).map(|()| body);
            }
            Instruction::SkipSubscripts { target, .. } => {
                let is_lazy = match self.code.instructions[target] {
                    Instruction::Index { from, subscripts, .. } => {
                        let object = self.copy(from)?;
                        self.session.has_method_in_r(subscripts.getter(), &object, self.env)?
                    }
                    Instruction::Replace(ref replacement) => {
                        self.has_lazy_subscripts(replacement)?
                    }
                    _ => false,
                };
                return Ok(if is_lazy { target } else { following });
            }
            Instruction::LeaveLoop { resume } => {
                let target = if resume { Jump::Next } else { Jump::Break };
                return Err(Error::jump(target(self.env.clone()), Value::Null));
            }
            Instruction::TrySetElement { .. }
            | Instruction::Numeric(_)
            | Instruction::TryBranch { .. }
            | Instruction::Call { .. }
            | Instruction::Return { .. } => return Ok(following),
        };
        self.assign(to, result)?;
        collector::collect_if_due();
        Ok(following)
    }
}

fn loop_sequence(sequence: Value) -> Result<Value> {
    match sequence {
        Value::Language(call) => Ok(call.to_list()),
        _ if sequence.kind() == Kind::Other => bail!("invalid for() loop sequence"),
        _ => Ok(Factor::spelled_out(sequence)),
    }
}
