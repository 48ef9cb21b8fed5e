//! A loop's instructions with cells in place of registers and slots.

use crate::eval::code::{Bank, Binary, Instruction, Place, Subscripts, Unary};
use crate::value::arithmetic::Arithmetic;
use crate::value::compare::Comparison;
use crate::value::{Symbol, Value};
use std::ops::Range;

/// The number of a cell. There are 256, so none needs checking.
pub type Id = u8;

/// A position counted from the loop's start. One outside the loop leaves it.
pub type Target = i32;

#[derive(Clone, Copy)]
pub struct Operands {
    pub to: Id,
    pub left: Id,
    pub right: Id,
}

#[derive(Clone, Copy)]
pub struct Element {
    pub array: Id,
    pub row: Id,
    pub column: Option<Id>,
}

#[derive(Clone, Copy)]
pub enum Op {
    // The commonest operators are ops of their own, which spares them a second jump.
    Add(Operands),
    Subtract(Operands),
    Multiply(Operands),
    Divide(Operands),
    Arithmetic(Arithmetic, Operands),
    Compare(Comparison, Operands),
    Unary {
        operation: Unary,
        to: Id,
        from: Id,
    },
    /// `home` is a cell of its own, whose array the range becomes.
    Range {
        operands: Operands,
        home: Id,
    },
    Move {
        to: Id,
        from: Id,
    },
    /// Unlike `Move`, this may copy an array, because nothing writes to one from outside.
    Load {
        to: Id,
        from: Id,
    },
    Force(Id),
    /// Leaves the loop unless the cell holds an array.
    ExpectArray(Id),
    Null(Id),
    Get {
        to: Id,
        element: Element,
        ignores_names: bool,
    },
    Set {
        element: Element,
        value: Id,
        skip: u8,
    },
    Jump(Target),
    Branch {
        operator: Comparison,
        left: Id,
        right: Id,
        target: Target,
    },
    JumpUnless {
        condition: Id,
        target: Target,
    },
    ShortCircuit {
        to: Id,
        from: Id,
        decisive: bool,
        target: Target,
    },
    Connect {
        to: Id,
        from: Id,
    },
    ForStart {
        sequence: Id,
        position: Id,
    },
    ForNext {
        variable: Id,
        sequence: Id,
        position: Id,
        body: Target,
    },
    Pass,
    Leave,
}

/// What a cell stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Place(Place),
    /// A variable that is found by name, which no op can assign to.
    Variable(Symbol),
    /// The range that the instruction at this position makes.
    Range(usize),
}

#[derive(Default)]
pub struct Translation {
    pub ops: Vec<Op>,
    pub sources: Vec<Source>,
    /// For each cell, whether some op puts a new value in it.
    pub is_assigned: Vec<bool>,
}

impl Translation {
    /// `None` if the loop needs too many cells.
    pub fn of(instructions: &[Instruction], positions: Range<usize>) -> Option<Self> {
        // A jump to the top of a loop goes past its `NumericLoop`.
        let target = |at: usize| {
            let is_top = matches!(instructions.get(at), Some(Instruction::Numeric(_)));
            (at + usize::from(is_top)).wrapping_sub(positions.start) as Target
        };
        let mut translation = Self::default();
        for at in positions.clone() {
            let op = translation.op(&instructions[at], at, &target)?;
            translation.ops.push(op);
        }
        Some(translation)
    }

    fn cell(&mut self, source: Source) -> Option<Id> {
        let known = self.sources.iter().position(|&known| known == source);
        let position = known.unwrap_or_else(|| {
            self.sources.push(source);
            self.is_assigned.push(false);
            self.sources.len() - 1
        });
        Id::try_from(position).ok()
    }

    fn id(&mut self, place: Place) -> Option<Id> {
        self.cell(Source::Place(place))
    }

    fn destination(&mut self, place: Place) -> Option<Id> {
        self.id(place).inspect(|&cell| self.is_assigned[usize::from(cell)] = true)
    }

    fn operands(&mut self, Binary { to, left, right }: Binary) -> Option<Operands> {
        Some(Operands { to: self.destination(to)?, left: self.id(left)?, right: self.id(right)? })
    }

    fn element(&mut self, array: Place, subscripts: Subscripts) -> Option<Element> {
        let column = subscripts.second.map_or(Some(None), |second| self.id(second).map(Some))?;
        Some(Element { array: self.id(array)?, row: self.id(subscripts.first)?, column })
    }

    fn op(
        &mut self,
        instruction: &Instruction,
        at: usize,
        aim: &dyn Fn(usize) -> Target,
    ) -> Option<Op> {
        Some(match *instruction {
            Instruction::Arithmetic(operator, places) => match (operator, self.operands(places)?) {
                (Arithmetic::Add, operands) => Op::Add(operands),
                (Arithmetic::Subtract, operands) => Op::Subtract(operands),
                (Arithmetic::Multiply, operands) => Op::Multiply(operands),
                (Arithmetic::Divide, operands) => Op::Divide(operands),
                (_, operands) => Op::Arithmetic(operator, operands),
            },
            Instruction::Compare(operator, places) => Op::Compare(operator, self.operands(places)?),
            Instruction::Unary { operation, to, from } => {
                Op::Unary { operation, to: self.destination(to)?, from: self.id(from)? }
            }
            Instruction::Range(places) => {
                Op::Range { operands: self.operands(places)?, home: self.cell(Source::Range(at))? }
            }
            Instruction::Move { to, from } => {
                Op::Move { to: self.destination(to)?, from: self.id(from)? }
            }
            Instruction::Load { to, name, .. } => {
                Op::Load { to: self.destination(to)?, from: self.cell(Source::Variable(name))? }
            }
            Instruction::SkipSubscripts { object: Some(object), .. } => {
                Op::ExpectArray(self.id(object)?)
            }
            Instruction::Force(place) => Op::Force(self.id(place)?),
            Instruction::Constant { to, value: Value::Null } => Op::Null(self.destination(to)?),
            Instruction::Index { to, from, subscripts } => Op::Get {
                to: self.destination(to)?,
                element: self.element(from, subscripts)?,
                ignores_names: subscripts.double,
            },
            Instruction::TrySetElement {
                target: target @ Place { bank: Bank::Slot, .. },
                subscripts,
                value,
                skip,
            } => {
                Op::Set { element: self.element(target, subscripts)?, value: self.id(value)?, skip }
            }
            Instruction::Jump(target) => Op::Jump(aim(target)),
            Instruction::TryBranch { operator, left, right, target } => Op::Branch {
                operator,
                left: self.id(left)?,
                right: self.id(right)?,
                target: aim(target),
            },
            Instruction::JumpUnless { condition, target } => {
                Op::JumpUnless { condition: self.id(condition)?, target: aim(target) }
            }
            Instruction::ShortCircuit { to, from, decisive, target } => Op::ShortCircuit {
                to: self.destination(to)?,
                from: self.id(from)?,
                decisive,
                target: aim(target),
            },
            Instruction::Connect { to, from, .. } => {
                Op::Connect { to: self.destination(to)?, from: self.id(from)? }
            }
            Instruction::ForStart { sequence, position, .. } => {
                Op::ForStart { sequence: self.id(sequence)?, position: self.destination(position)? }
            }
            Instruction::ForNext { variable, sequence, position, body } => Op::ForNext {
                variable: self.destination(variable)?,
                sequence: self.id(sequence)?,
                position: self.destination(position)?,
                body: aim(body),
            },
            Instruction::Numeric(_) => Op::Pass,
            _ => Op::Leave,
        })
    }
}
