//! Doing the ops. One that cannot be done changes nothing.

use super::cells::{ARRAY, Array, Cells, INTEGER, LOGICAL, NULL, OTHER, REAL, whole};
use super::ops::{Id, Op, Operands, Target};
use crate::eval::code::{Unary, branch};
use crate::system::interrupt;
use crate::value::arithmetic::{Arithmetic, stepping_by_one};
use crate::value::compare::Comparison;

/// Gives the position of the first op that is not done, and how many rounds were begun.
#[inline(never)]
pub fn run(ops: &[Op], cells: &mut Cells) -> (usize, u64) {
    let (mut at, mut rounds) = (0, 0);
    while let Some(following) = ops.get(at).and_then(|op| cells.step(op, at, &mut rounds)) {
        at = following;
    }
    (at, rounds)
}

impl Cells {
    #[inline(always)]
    fn step(&mut self, op: &Op, at: usize, rounds: &mut u64) -> Option<usize> {
        let unless = |truth: bool, target: Target, following: usize| {
            Some(branch(truth, following, target as usize))
        };
        match *op {
            Op::Add(ref operands) => self.arithmetic(Arithmetic::Add, operands)?,
            Op::Subtract(ref operands) => self.arithmetic(Arithmetic::Subtract, operands)?,
            Op::Multiply(ref operands) => self.arithmetic(Arithmetic::Multiply, operands)?,
            Op::Divide(ref operands) => self.arithmetic(Arithmetic::Divide, operands)?,
            Op::Arithmetic(operator, ref operands) => self.arithmetic(operator, operands)?,
            Op::Compare(operator, Operands { to, left, right }) => {
                self.set(to, (self.compare(operator, left, right)?.into(), LOGICAL))
            }
            Op::Unary { operation, to, from } => self.unary(operation, to, from)?,
            Op::Range { operands, home } => self.range(operands, home)?,
            Op::Move { to, from } => self.set(to, self.number(from)?),
            Op::Load { to, from } => {
                self.set(to, Some(self.get(from)).filter(|&(_, kind)| kind != OTHER)?);
                self.homes[usize::from(to)] = from;
            }
            Op::Force(cell) if self.get(cell).1 == OTHER => return None,
            Op::Force(_) => {}
            Op::ExpectArray(cell) => _ = self.array(cell)?,
            Op::Null(to) => self.set(to, (0.0, NULL)),
            Op::Get { to, ref element, ignores_names } => {
                let (array, offset) = self.element(element)?;
                let found = array.get(offset).filter(|_| array.is_bare || ignores_names)?;
                self.set(to, found);
            }
            Op::Set { ref element, value, skip } => {
                let (number, kind) = self.get(value);
                let (array, offset) = self.element(element)?;
                return array.set(offset, number, kind).map(|()| at + 1 + usize::from(skip));
            }
            Op::Jump(target) => {
                *rounds += u64::from(target <= at as Target);
                return interrupt::poll().ok().map(|()| target as usize);
            }
            Op::Branch { operator, left, right, target } => {
                return unless(self.compare(operator, left, right)?, target, at + 3);
            }
            Op::JumpUnless { condition, target } => {
                return unless(self.truth(condition)?, target, at + 1);
            }
            Op::ShortCircuit { to, from, decisive, target } => {
                let truth = self.truth(from)?;
                self.set(to, (truth.into(), LOGICAL));
                return unless(truth != decisive, target, at + 1);
            }
            Op::Connect { to, from } => {
                self.set(to, (self.truth(to).and(self.truth(from))?.into(), LOGICAL))
            }
            Op::ForStart { sequence, position } => {
                self.array(sequence)?;
                self.set(position, (0.0, INTEGER));
            }
            Op::ForNext { variable, sequence, position, body } => {
                interrupt::poll().ok()?;
                let (done, sequence) = (self.get(position).0, self.array(sequence)?);
                let element = match sequence.counting {
                    (first, length) if done < length => (first + done, INTEGER),
                    _ if whole(done)? >= sequence.value.len() => return Some(at + 1),
                    _ => sequence.get(whole(done)?)?,
                };
                self.set(variable, element);
                self.set(position, (done + 1.0, INTEGER));
                *rounds += 1;
                return Some(body as usize);
            }
            Op::Pass => {}
            Op::Leave => return None,
        }
        Some(at + 1)
    }

    /// Doubles hold the sum or product of two integers well enough to show that it overflowed.
    #[inline(always)]
    fn arithmetic(
        &mut self,
        operator: Arithmetic,
        &Operands { to, left, right }: &Operands,
    ) -> Option<()> {
        let ((a, left), (b, right)) = (self.get(left), self.get(right));
        let result = operator.on_reals(a, b);
        let kind = left | right | if operator.keeps_integers() { INTEGER } else { REAL };
        if kind == REAL {
            self.set(to, (result, REAL));
            return Some(());
        }
        // An integer zero has no sign.
        (kind == INTEGER && result.abs() <= i32::MAX.into())
            .then(|| self.set(to, (result + 0.0, INTEGER)))
    }

    #[inline(always)]
    fn compare(&self, operator: Comparison, left: Id, right: Id) -> Option<bool> {
        let ((a, left), (b, right)) = (self.get(left), self.get(right));
        operator.on_reals(a, b).filter(|_| left | right <= REAL)
    }

    #[inline(always)]
    fn unary(&mut self, operation: Unary, to: Id, from: Id) -> Option<()> {
        let result = match (operation, self.get(from)) {
            (Unary::Length, (_, ARRAY)) => (self.array(from)?.value.len() as f64, INTEGER),
            (Unary::Not, _) => (f64::from(!self.truth(from)?), LOGICAL),
            (Unary::Negate | Unary::Abs, (x, LOGICAL | INTEGER)) => {
                (operation.on_real(x)? + 0.0, INTEGER)
            }
            (Unary::Floor, (_, LOGICAL | INTEGER)) => return None,
            _ => (operation.on_real(self.number(from)?.0)?, REAL),
        };
        self.set(to, result);
        Some(())
    }

    fn range(&mut self, Operands { to, left, right }: Operands, home: Id) -> Option<()> {
        let range = stepping_by_one(self.number(left)?.0, self.number(right)?.0).ok();
        self.arrays[usize::from(home)] = Array::new(range.filter(|range| range.len() > 1)?);
        (self.kinds[usize::from(to)], self.homes[usize::from(to)]) = (ARRAY, home);
        Some(())
    }
}
