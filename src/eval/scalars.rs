//! Every instruction's scalar case.
//!
//! It borrows the environment once and runs until an instruction needs more, which `machine.rs`
//! then does in full. Nothing here can fail, warn or call R. Nor does it put a function in a
//! variable, which could change what the next instruction means.

use super::banks::{Banks, overwrite};
use super::code::{Binary, Code, Instruction, Place, Subscripts, Unary, branch};
use crate::system::interrupt;
use crate::value::arithmetic::Arithmetic;
use crate::value::{Element, Env, Layout, Logical, Slots, Symbol, Text, Value, Vector, sym};

/// Why the loop could not go on.
pub enum Stop {
    CallOrReturn,
    /// The instruction needs the promise in this slot kept first.
    Promise(usize),
    General,
}

/// Runs from `next`, and leaves it at the first instruction that cannot be done here.
#[inline(never)]
pub fn run(
    code: &Code,
    next: &mut usize,
    registers: &mut [Option<Value>],
    env: &Env,
    tries_numeric: bool,
) -> Stop {
    let Slots { layout, values } = &mut *env.slots_mut();
    let mut banks = Banks::new(code, registers, values);
    banks.tries_numeric = tries_numeric;
    let (instructions, mut at) = (&code.instructions[..], *next);
    while let Some(following) = banks.step(instructions, at, layout, env) {
        at = following;
    }
    *next = at;
    match (&instructions[at], banks.unkept.get()) {
        (Instruction::Call { .. } | Instruction::Return { .. }, _) => Stop::CallOrReturn,
        (_, Some(slot)) => Stop::Promise(slot as usize),
        _ => Stop::General,
    }
}

#[derive(Clone, Copy)]
pub enum Number {
    Real(f64),
    Integer(i32),
    Logical(Logical),
}

impl Number {
    /// Arithmetic on two plain numbers, unless it would warn.
    #[inline(always)]
    pub fn of(operator: Arithmetic, left: &Value, right: &Value) -> Option<Self> {
        let (a, b) = match (left, right) {
            (&Value::Real(a), &Value::Real(b)) => (a, b),
            (&Value::Integer(a), &Value::Real(b)) => (f64::from_integer(a), b),
            (&Value::Real(a), &Value::Integer(b)) => (a, f64::from_integer(b)),
            (&Value::Integer(a), &Value::Integer(b)) if operator.keeps_integers() => {
                return Some(operator.on_integers(a, b))
                    .filter(|result| !result.is_na())
                    .map(Self::Integer);
            }
            (&Value::Integer(a), &Value::Integer(b)) => {
                (f64::from_integer(a), f64::from_integer(b))
            }
            (&Value::Real(a), &Value::Logical(b)) => (a, f64::from_logical(b)),
            (&Value::Logical(a), &Value::Real(b)) => (f64::from_logical(a), b),
            _ => return None,
        };
        Some(Self::Real(operator.on_reals(a, b)))
    }
}

impl Banks<'_> {
    #[inline(always)]
    fn step(
        &mut self,
        instructions: &[Instruction],
        at: usize,
        layout: &Layout,
        env: &Env,
    ) -> Option<usize> {
        let following = at + 1;
        match instructions[at] {
            Instruction::Numeric(ref numeric) if numeric.is_due() && self.tries_numeric => {
                return Some(numeric.run(instructions, following, self, (layout, env)));
            }
            Instruction::Numeric(_) => {}
            Instruction::Arithmetic(operator, ref places) => self.arithmetic(operator, places)?,
            Instruction::Compare(operator, Binary { to, left, right }) => {
                let truth = match (self.peek(left)?, self.peek(right)?) {
                    (Value::Texts(a), Value::Texts(b)) => {
                        let truth = operator.on_text(lone(a)?, lone(b)?);
                        [left, right].into_iter().for_each(|operand| self.use_up(operand));
                        truth
                    }
                    _ => operator.on_reals(self.real(left)?, self.real(right)?).into(),
                };
                self.set_logical(to, truth);
            }
            Instruction::TryBranch { operator, left, right, target } => {
                let truth = self.real(left).and_then(|a| operator.on_reals(a, self.real(right)?));
                return match truth {
                    Some(truth) => Some(branch(truth, following + 2, target)),
                    None => self.unkept.get().is_none().then_some(following),
                };
            }
            Instruction::Unary { operation, to, from } => self.unary(operation, to, from)?,
            Instruction::Constant { to, value: Value::Null } => {
                overwrite(self.place(to), || Value::Null)
            }
            Instruction::Constant { to, value: ref text @ Value::Texts(_) } => {
                self.put(to, text.clone())
            }
            Instruction::Member { to, from, name } => self.member(to, from, name)?,
            Instruction::Move { to, from } => match *self.peek(from)? {
                Value::Real(x) => self.set_real(to, x),
                Value::Integer(x) => self.set_integer(to, x),
                _ => self.move_other(to, from)?,
            },
            Instruction::Force(place) => {
                _ = self.peek(place).filter(|value| !value.is_missing())?
            }
            Instruction::Load { to, name, .. } => self.load(to, name, layout, env)?,
            Instruction::SkipSubscripts { object, .. } => {
                _ = self.peek(object?).filter(|object| !object.is_object())?
            }
            Instruction::Index { to, from, ref subscripts } => self.index(to, from, subscripts)?,
            Instruction::TrySetElement { target, ref subscripts, value, skip } => {
                let done = self.set_element(target, subscripts, value).is_some();
                self.unkept.set(None);
                if done && skip > 1 {
                    self.use_up(value);
                }
                return Some(if done { following + skip as usize } else { following });
            }
            Instruction::Jump(target) => return interrupt::poll().ok().map(|()| target),
            Instruction::JumpUnless { condition, target } => {
                return Some(branch(self.truth(condition)?, following, target));
            }
            Instruction::Switch { key, ref table } => {
                let plain = self.peek(key).filter(|key| !key.is_object())?;
                return table.target(plain, &mut Vec::new()).ok().inspect(|_| self.use_up(key));
            }
            Instruction::ShortCircuit { to, from, decisive, target } => {
                let truth = self.truth(from)?;
                self.set_logical(to, truth.into());
                return Some(branch(truth == decisive, target, following));
            }
            Instruction::Connect { to, from, .. } => {
                self.truth(to)?;
                self.set_logical(to, self.truth(from)?.into());
            }
            Instruction::ForNext { variable, sequence, position, body } => {
                interrupt::poll().ok()?;
                return Some(if self.next_element(variable, sequence, position)? {
                    body
                } else {
                    following
                });
            }
            _ => return None,
        }
        Some(following)
    }

    #[inline(always)]
    fn set(&mut self, place: Place, number: Number) {
        match number {
            Number::Real(x) => self.set_real(place, x),
            Number::Integer(x) => self.set_integer(place, x),
            Number::Logical(x) => self.set_logical(place, x),
        }
    }

    /// A lone string is a vector, which is used again if nothing shares it.
    fn set_text(&mut self, place: Place, text: Text) {
        if let Some(Value::Texts(old)) = self.place(place)
            && old.attributes().is_empty()
            && let Some([only]) = old.unshared().map(|elements| &mut elements[..])
        {
            return *only = text;
        }
        self.put(place, text.into_value());
    }

    #[inline(always)]
    fn real(&self, place: Place) -> Option<f64> {
        if let Value::Real(x) = *self.held(place)? {
            return Some(x);
        }
        match *self.peek(place)? {
            Value::Integer(x) if !x.is_na() => Some(x.into()),
            Value::Real(x) => Some(x),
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
    fn arithmetic(&mut self, operator: Arithmetic, places: &Binary) -> Option<()> {
        let result = Number::of(operator, self.peek(places.left)?, self.peek(places.right)?)?;
        self.set(places.to, result);
        Some(())
    }

    fn unary(&mut self, operation: Unary, to: Place, from: Place) -> Option<()> {
        let result = match (operation, self.peek(from)?) {
            (Unary::Length, value)
                if !value.is_object()
                    && !value.is_missing()
                    && !matches!(value, Value::Environment(_)) =>
            {
                Number::Integer(value.len() as i32)
            }
            (Unary::Not, &Value::Logical(truth)) => Number::Logical(!truth),
            (Unary::Negate, &Value::Integer(x)) => Number::Integer(x.wrapping_neg()),
            (Unary::Abs, &Value::Integer(x)) => Number::Integer(x.wrapping_abs()),
            (Unary::Floor, Value::Integer(_)) => return None,
            _ => Number::Real(operation.on_real(self.real(from)?)?),
        };
        self.use_up(from);
        self.set(to, result);
        Some(())
    }

    fn move_other(&mut self, to: Place, from: Place) -> Option<()> {
        let value = self.peek(from).filter(|value| is_data(value))?.clone();
        self.use_up(from);
        self.put(to, value);
        Some(())
    }

    fn load(&mut self, to: Place, name: Symbol, layout: &Layout, env: &Env) -> Option<()> {
        match layout.slot(name).and_then(|slot| self.slot(slot).cloned()) {
            Some(own) => self.copy_in(to, &own),
            None => env.with_inherited(name, |found| self.copy_in(to, found))?,
        }
    }

    #[inline(always)]
    fn copy_in(&mut self, to: Place, binding: &Value) -> Option<()> {
        let value = binding.at_hand()?;
        match *value {
            Value::Real(x) => self.set_real(to, x),
            Value::Integer(x) => self.set_integer(to, x),
            Value::Reals(ref vector) => overwrite(self.place(to), || Value::Reals(vector.clone())),
            _ if value.is_function() => return None,
            _ => self.put(to, value.clone()),
        }
        Some(())
    }

    fn member(&mut self, to: Place, from: Place, name: Symbol) -> Option<()> {
        let list @ Value::List(_) = self.peek(from).filter(|list| !list.is_object())? else {
            return None;
        };
        let element = list.field(name.name()).filter(|it| is_data(it))?.clone();
        self.use_up(from);
        self.put(to, element);
        Some(())
    }

    /// Gives a loop's variable its next value, and says whether there was one.
    fn next_element(&mut self, variable: Place, sequence: Place, position: Place) -> Option<bool> {
        let &Value::Integer(done) = self.held(position)? else { return None };
        let next = done as usize;
        let stored = match self.held(sequence)? {
            Value::Integers(integers) => integers.at(next).map(|x| self.set_integer(variable, x)),
            Value::Reals(reals) => reals.at(next).map(|x| self.set_real(variable, x)),
            Value::Texts(texts) => texts.at(next).map(|text| self.set_text(variable, text)),
            other => match other.element(next) {
                Some(function) if function.is_function() => return None,
                element => element.map(|x| self.put(variable, x)),
            },
        };
        self.set_integer(position, done.wrapping_add(1));
        Some(stored.is_some())
    }

    /// Where the subscripts point, if the element there is all that indexing would give. Names
    /// are in the way unless they are ignored, as by `[[` and by assignment.
    #[inline(always)]
    fn offset<T: Element>(
        &self,
        vector: &Vector<T>,
        subscripts: &Subscripts,
        names_are_ignored: bool,
    ) -> Option<usize> {
        let mut dim = None;
        for (name, value) in vector.attributes().iter() {
            match (name, value) {
                (sym::DIM, Value::Integers(extents)) => dim = Some(extents),
                _ if !names_are_ignored || name == sym::CLASS => return None,
                _ => {}
            }
        }
        let row = position(self.peek(subscripts.first)?)?;
        let Some(second) = subscripts.second else { return Some(row) };
        let &[rows, _] = &dim?[..] else { return None };
        (row < rows as usize).then_some(position(self.peek(second)?)? * rows as usize + row)
    }

    fn index(&mut self, to: Place, from: Place, subscripts: &Subscripts) -> Option<()> {
        let element = match self.peek(from)? {
            Value::Reals(vector) => {
                Number::Real(vector.at(self.offset(vector, subscripts, subscripts.double)?)?)
            }
            Value::Integers(vector) => {
                Number::Integer(vector.at(self.offset(vector, subscripts, subscripts.double)?)?)
            }
            Value::Logicals(vector) => {
                Number::Logical(vector.at(self.offset(vector, subscripts, subscripts.double)?)?)
            }
            Value::Texts(texts) => {
                let element = texts.at(self.offset(texts, subscripts, subscripts.double)?)?;
                self.use_up(from);
                self.set_text(to, element);
                return Some(());
            }
            Value::List(list) if subscripts.double => {
                let element = list.at(self.offset(list, subscripts, true)?).filter(is_data)?;
                self.use_up(from);
                self.put(to, element);
                return Some(());
            }
            _ => return None,
        };
        self.use_up(from);
        self.set(to, element);
        Some(())
    }

    fn set_element(&mut self, target: Place, subscripts: &Subscripts, value: Place) -> Option<()> {
        let (offset, number) = match (self.held(target)?, self.peek(value)?) {
            (Value::Reals(vector), _) => {
                (self.offset(vector, subscripts, true)?, Number::Real(self.real(value)?))
            }
            (Value::Integers(vector), &Value::Integer(x)) => {
                (self.offset(vector, subscripts, true)?, Number::Integer(x))
            }
            (Value::Logicals(vector), &Value::Logical(x)) => {
                (self.offset(vector, subscripts, true)?, Number::Logical(x))
            }
            (Value::List(list), element) if subscripts.double && !element.is_null() => {
                let (offset, element) = (self.offset(list, subscripts, true)?, element.clone());
                let Value::List(list) = self.place(target).as_mut()? else { return None };
                return Some(element)
                    .filter(|it| !it.is_missing())
                    .and_then(|it| put(list, offset, it));
            }
            _ => return None,
        };
        match (self.place(target).as_mut()?, number) {
            (Value::Reals(vector), Number::Real(x)) => put(vector, offset, x),
            (Value::Integers(vector), Number::Integer(x)) => put(vector, offset, x),
            (Value::Logicals(vector), Number::Logical(x)) => put(vector, offset, x),
            _ => None,
        }
    }
}

/// Whether a value can be put in a variable with no more ado.
#[inline(always)]
fn is_data(value: &Value) -> bool {
    !matches!(value, Value::Missing | Value::Promise(_) | Value::Closure(_) | Value::Builtin(_))
}

/// A positive subscript, counted from 0.
#[inline(always)]
fn position(subscript: &Value) -> Option<usize> {
    match *subscript {
        Value::Integer(i @ 1..) => Some(i as usize - 1),
        Value::Real(x @ 1.0..2e9) => Some(x as i32 as usize - 1),
        _ => None,
    }
}

/// The element of a vector that has one, and no attributes.
fn lone<T: Element>(vector: &Vector<T>) -> Option<&T> {
    vector.held().first().filter(|_| vector.len() == 1 && vector.attributes().is_empty())
}

/// Appending is allowed only where no attribute would have to follow.
#[inline(always)]
pub fn put<T: Element>(vector: &mut Vector<T>, offset: usize, element: T) -> Option<()> {
    let may_append = vector.attributes().is_empty();
    let elements = vector.unshared()?;
    if may_append && offset == elements.len() {
        elements.push(element);
    } else {
        *elements.get_mut(offset)? = element;
    }
    Some(())
}
