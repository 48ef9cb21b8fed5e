//! The machine's inner loop: every instruction's scalar case.
//!
//! It borrows the environment once and runs until an instruction needs more, which `machine.rs`
//! then does in full. Nothing here can fail, warn or call R.

use super::code::{Bank, Binary, Code, Instruction, Place, Subscripts, Unary};
use crate::system::interrupt;
use crate::value::arithmetic::Arithmetic;
use crate::value::{Element, Env, Layout, Logical, Slots, Symbol, Value, sym};

/// Runs from `next`, and gives the position of the first instruction that it cannot do.
#[inline]
pub fn run(code: &Code, mut next: usize, registers: &mut [Option<Value>], env: &Env) -> usize {
    if matches!(code.instructions[next], Instruction::Call { .. } | Instruction::Return { .. }) {
        return next;
    }
    let Slots { layout, values } = &mut *env.slots_mut();
    let mut banks = Banks([registers, values]);
    while let Some(following) = banks.step(&code.instructions[next], next + 1, layout, env) {
        next = following;
    }
    next
}

/// Indexed by [`Bank`].
struct Banks<'a>([&'a mut [Option<Value>]; 2]);

impl Banks<'_> {
    #[inline(always)]
    fn step(
        &mut self,
        instruction: &Instruction,
        following: usize,
        layout: &Layout,
        env: &Env,
    ) -> Option<usize> {
        match *instruction {
            Instruction::Add(places) => self.arithmetic(Arithmetic::Add, places)?,
            Instruction::Subtract(places) => self.arithmetic(Arithmetic::Subtract, places)?,
            Instruction::Multiply(places) => self.arithmetic(Arithmetic::Multiply, places)?,
            Instruction::Divide(places) => self.arithmetic(Arithmetic::Divide, places)?,
            Instruction::Arithmetic(operator, places) => self.arithmetic(operator, places)?,
            Instruction::Compare(operator, Binary { to, left, right }) => {
                let truth = operator.on_numbers(self.real(left)?, self.real(right)?);
                self.set(to, Value::Logical(truth))?;
            }
            Instruction::Unary { operation, to, from } => self.unary(operation, to, from)?,
            Instruction::Constant { to, value: Value::Null } => self.set(to, Value::Null)?,
            Instruction::Move { to, from } => {
                let value = self.peek(from).filter(|value| !value.is_missing())?.clone();
                self.use_up(from);
                self.set(to, value)?;
            }
            Instruction::Force(place) => {
                _ = self.peek(place).filter(|value| !value.is_missing())?
            }
            Instruction::Load { to, name, .. } => self.load(to, name, layout, env)?,
            Instruction::Index { to, from, subscripts } => {
                let vector = self.peek(from)?;
                let element = vector.element(self.offset(vector, subscripts)?)?;
                self.use_up(from);
                self.set(to, element)?;
            }
            Instruction::TrySetElement { target, subscripts, value } => {
                return Some(
                    following + usize::from(self.set_element(target, subscripts, value).is_some()),
                );
            }
            Instruction::Jump(target) => return interrupt::poll().ok().map(|()| target),
            Instruction::JumpUnless { condition, target } => {
                return Some(if self.truth(condition)? { following } else { target });
            }
            Instruction::ShortCircuit { to, from, decisive, target } => {
                let truth = self.truth(from)?;
                self.set(to, truth.into())?;
                return Some(if truth == decisive { target } else { following });
            }
            Instruction::Connect { to, from, .. } => {
                self.truth(to)?;
                self.set(to, self.truth(from)?.into())?;
            }
            Instruction::ForNext { variable, sequence, position, body } => {
                interrupt::poll().ok()?;
                let &Value::Integer(done) = self.peek(position)? else { return None };
                let element = match self.peek(sequence)? {
                    Value::Integers(integers) => integers.at(done as usize).map(Value::Integer),
                    other => other.element(done as usize),
                };
                let Some(element) = element else { return Some(following) };
                self.set(variable, element)?;
                self.set(position, Value::Integer(done + 1))?;
                return Some(body);
            }
            _ => return None,
        }
        Some(following)
    }

    #[inline(always)]
    fn held(&self, place: Place) -> Option<&Value> {
        self.0[place.bank as usize].get(place.index as usize)?.as_ref()
    }

    /// The value at `place`, unless getting it means evaluating something.
    #[inline(always)]
    fn peek(&self, place: Place) -> Option<&Value> {
        match self.held(place)? {
            Value::Promise(promise) => promise.value.get(),
            value => Some(value),
        }
    }

    #[inline(always)]
    fn set(&mut self, place: Place, value: Value) -> Option<()> {
        let old = self.0[place.bank as usize].get_mut(place.index as usize)?;
        // Sparing a scalar the call to the destructor keeps this loop free of calls.
        if old.as_ref().is_none_or(Value::is_inline) {
            std::mem::forget(old.replace(value));
        } else {
            *old = Some(value);
        }
        Some(())
    }

    /// Lets go of a temporary, so that what it held is not counted as shared.
    #[inline(always)]
    fn use_up(&mut self, place: Place) {
        if place.bank == Bank::Register && self.held(place).is_some_and(|value| !value.is_inline())
        {
            self.set(place, Value::Null);
        }
    }

    #[inline(always)]
    fn real(&self, place: Place) -> Option<f64> {
        match *self.peek(place)? {
            Value::Real(x) => Some(x),
            Value::Integer(x) => Some(f64::from_integer(x)),
            _ => None,
        }
    }

    #[inline(always)]
    fn truth(&self, place: Place) -> Option<bool> {
        match *self.peek(place)? {
            Value::Logical(truth) => truth.get(),
            _ => None,
        }
    }

    #[inline(always)]
    fn arithmetic(
        &mut self,
        operator: Arithmetic,
        Binary { to, left, right }: Binary,
    ) -> Option<()> {
        if let (&Value::Real(a), &Value::Real(b)) = (self.held(left)?, self.held(right)?) {
            return self.set(to, Value::Real(operator.on_reals(a, b)));
        }
        match (self.peek(left)?, self.peek(right)?) {
            (&Value::Integer(a), &Value::Integer(b)) if operator.keeps_integers() => self.set(
                to,
                Value::Integer(Some(operator.on_integers(a, b)).filter(|result| !result.is_na())?),
            ),
            _ => self.set(to, Value::Real(operator.on_reals(self.real(left)?, self.real(right)?))),
        }
    }

    #[inline(always)]
    fn unary(&mut self, operation: Unary, to: Place, from: Place) -> Option<()> {
        let result = match (operation, self.peek(from)?) {
            (Unary::Length, value) if !value.is_object() && !value.is_missing() => {
                value.len().into()
            }
            (Unary::Not, &Value::Logical(truth)) => Value::Logical(!truth),
            (Unary::Negate, &Value::Integer(x)) => Value::Integer(x.wrapping_neg()),
            (Unary::Abs, &Value::Integer(x)) => Value::Integer(x.wrapping_abs()),
            (Unary::Negate, &Value::Real(x)) => Value::Real(-x),
            (Unary::Abs, &Value::Real(x)) => Value::Real(x.abs()),
            (Unary::Floor, &Value::Real(x)) => Value::Real(x.floor()),
            (Unary::Exp, _) => Value::Real(self.real(from)?.exp()),
            (Unary::Sqrt, _) => Value::Real(self.real(from).filter(|&x| x >= 0.0)?.sqrt()),
            (Unary::Log, _) => Value::Real(self.real(from).filter(|&x| x >= 0.0)?.ln()),
            _ => return None,
        };
        self.use_up(from);
        self.set(to, result)
    }

    fn load(&mut self, to: Place, name: Symbol, layout: &Layout, env: &Env) -> Option<()> {
        let own = layout.slot(name).and_then(|slot| self.0[Bank::Slot as usize].get(slot)?.clone());
        match own.or_else(|| env.parent()?.find(name))? {
            Value::Missing | Value::Dots(_) => None,
            Value::Promise(promise) => self.set(to, promise.value.get()?.clone()),
            value => self.set(to, value),
        }
    }

    /// A positive subscript, counted from 0.
    #[inline(always)]
    fn position(&self, place: Place) -> Option<usize> {
        match *self.peek(place)? {
            Value::Integer(i @ 1..) => Some(i as usize - 1),
            Value::Real(x @ 1.0..2e9) => Some(x as i32 as usize - 1),
            _ => None,
        }
    }

    /// Where the subscripts point, if the element there is all that indexing would give.
    #[inline(always)]
    fn offset(
        &self,
        vector: &Value,
        Subscripts { first, second, double }: Subscripts,
    ) -> Option<usize> {
        let attributes = match vector {
            Value::Reals(reals) => reals.attributes(),
            Value::List(_) | Value::Expressions(_) if !double => return None,
            other => other.attributes(),
        };
        let only_dim = || attributes.iter().all(|(name, _)| name == sym::DIM);
        if !attributes.is_empty() && !only_dim() && (!double || vector.is_object()) {
            return None;
        }
        let row = self.position(first)?;
        let Some(second) = second else { return Some(row) };
        let Value::Integers(dim) = attributes.get(sym::DIM)? else { return None };
        let &[rows, _] = &dim[..] else { return None };
        (row < rows as usize).then_some(self.position(second)? * rows as usize + row)
    }

    #[inline(always)]
    fn set_element(&mut self, target: Place, subscripts: Subscripts, value: Place) -> Option<()> {
        /// Appending is allowed only where no attribute would have to follow.
        fn put<T: Element>(
            vector: &mut crate::value::Vector<T>,
            offset: usize,
            element: T,
        ) -> Option<()> {
            let may_append = vector.attributes().is_empty();
            let elements = vector.unshared()?;
            if may_append && offset == elements.len() {
                elements.push(element);
            } else {
                *elements.get_mut(offset)? = element;
            }
            Some(())
        }
        // Names do not matter to an assignment, just as they do not to `[[`.
        let offset = self.offset(self.held(target)?, Subscripts { double: true, ..subscripts })?;
        let (real, logical, integer) = match *self.peek(value)? {
            Value::Real(x) => (x, None, None),
            Value::Integer(x) => (f64::from_integer(x), None, Some(x)),
            Value::Logical(x) => (f64::from_logical(x), Some(x), Some(i32::from_logical(x))),
            _ => return None,
        };
        match self.0[Bank::Slot as usize].get_mut(target.index as usize)?.as_mut()? {
            Value::Reals(vector) => put(vector, offset, real),
            Value::Integers(vector) => put(vector, offset, integer?),
            Value::Logicals(vector) => put::<Logical>(vector, offset, logical?),
            _ => None,
        }
    }
}
