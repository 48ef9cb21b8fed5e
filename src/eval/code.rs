//! The instructions of the register machine.

use super::call_site::CallSite;
use super::numeric::NumericLoop;
use super::replace::Replacement;
use super::switch::SwitchTable;
use crate::value::arithmetic::Arithmetic;
use crate::value::compare::Comparison;
use crate::value::{Definition, Language, Span, Symbol, Value};
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

/// A compiled function body, argument or statement.
#[derive(Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// What each instruction was compiled from, for errors and for dispatch.
    pub origins: Vec<Origin>,
    /// How the registers start: scalar constants in some, nothing in the temporaries.
    pub registers: Vec<Option<Value>>,
    /// The slots that the instructions name are below this.
    pub slot_count: usize,
    /// Copies of `registers` that earlier runs have finished with.
    pub spare_registers: RefCell<Vec<Box<[Option<Value>]>>>,
    /// Inner loops come first.
    pub loops: Vec<Loop>,
    /// The [`Symbol::epoch`] that inlined operators were checked against.
    pub epoch: u32,
}

#[derive(Clone, Default)]
pub struct Origin {
    pub call: Option<Rc<Language>>,
    /// Which of the call's arguments the instruction is about, if not the whole.
    pub argument: Option<usize>,
}

impl Origin {
    pub fn span(&self) -> Option<Span> {
        let call = self.call.as_ref()?;
        self.argument.map_or_else(|| call.span(), |position| call.argument_span(position))
    }

    pub fn expr(&self) -> Value {
        self.call.clone().map_or(Value::Null, Value::Language)
    }
}

/// Where a `break` or `next` inside an argument lands.
pub struct Loop {
    pub body: Range<usize>,
    pub next: usize,
    pub exit: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bank {
    /// Belongs to one run of the code. Reading a temporary uses it up.
    Register,
    /// A variable of the environment.
    Slot,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub bank: Bank,
    pub index: u32,
}

impl Place {
    #[inline(always)]
    pub fn slot(index: usize) -> Self {
        Self { bank: Bank::Slot, index: index as u32 }
    }
}

#[derive(Clone, Copy)]
pub struct Binary {
    pub to: Place,
    pub left: Place,
    pub right: Place,
}

/// The functions of one argument that have instructions of their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Unary {
    Negate,
    Not,
    Length,
    Sqrt,
    Abs,
    Exp,
    Log,
    Floor,
}

impl Unary {
    /// The function of a double, unless that is no double or would warn.
    #[inline(always)]
    pub fn on_real(self, x: f64) -> Option<f64> {
        match self {
            Self::Negate => Some(-x),
            Self::Abs => Some(x.abs()),
            Self::Floor => Some(x.floor()),
            Self::Exp => Some(x.exp()),
            Self::Sqrt => (x >= 0.0).then(|| x.sqrt()),
            Self::Log => (x >= 0.0).then(|| x.ln()),
            Self::Not | Self::Length => None,
        }
    }
}

/// One or two subscripts, between single or double brackets.
#[derive(Clone, Copy)]
pub struct Subscripts {
    pub first: Place,
    pub second: Option<Place>,
    pub double: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    Visible,
    Invisible,
    /// As the function that was just called left it.
    AsLeft,
}

/// A factor of a matrix product.
pub struct Link {
    pub place: Place,
    /// It was written `t(...)`, and `place` holds what was inside.
    pub transposed: bool,
    /// The `%*%` that has it as an operand.
    pub product: Rc<Language>,
}

#[repr(u8)]
pub enum Instruction {
    Constant {
        to: Place,
        value: Value,
    },
    Move {
        to: Place,
        from: Place,
    },
    /// Evaluates the promise in a slot, so that side effects happen from left to right.
    Force(Place),
    /// Reads a variable by name: one that has no slot, or a subscript that later ones may change.
    /// A subscript may be a missing argument.
    Load {
        to: Place,
        name: Symbol,
        is_subscript: bool,
    },
    /// Assigns to a variable that has no slot, or with `<<-`.
    Store {
        name: Symbol,
        from: Place,
        outer: bool,
    },

    Arithmetic(Arithmetic, Binary),
    Compare(Comparison, Binary),
    Range(Binary),
    Unary {
        operation: Unary,
        to: Place,
        from: Place,
    },
    Product {
        to: Place,
        links: Box<[Link]>,
    },

    Index {
        to: Place,
        from: Place,
        subscripts: Subscripts,
    },
    Member {
        to: Place,
        from: Place,
        name: Symbol,
    },
    /// Skips the `Replace` after it, with any clearing up, if it can overwrite one number in place.
    TrySetElement {
        target: Place,
        subscripts: Subscripts,
        value: Place,
        skip: u8,
    },
    Replace(Box<Replacement>),

    /// At the top of each loop.
    Numeric(Box<NumericLoop>),
    Jump(usize),
    /// Does at once what the `Compare` and `JumpUnless` after it do, if it is of two numbers.
    TryBranch {
        operator: Comparison,
        left: Place,
        right: Place,
        target: usize,
    },
    JumpUnless {
        condition: Place,
        target: usize,
    },
    /// Ends `&&` or `||` early if the left operand decides it.
    ShortCircuit {
        to: Place,
        from: Place,
        decisive: bool,
        target: usize,
    },
    /// Joins the left operand's truth, which is in `to`, with the right one's.
    Connect {
        to: Place,
        from: Place,
        decisive: bool,
    },
    Switch {
        key: Place,
        table: Box<SwitchTable>,
    },
    ForStart {
        from: Place,
        sequence: Place,
        position: Place,
    },
    /// Goes to `body` with the next element, if there is one.
    ForNext {
        variable: Place,
        sequence: Place,
        position: Place,
        body: usize,
    },
    /// `break` or `next` in an argument, whose loop is in other code.
    LeaveLoop {
        resume: bool,
    },

    Closure {
        to: Place,
        definition: Rc<Definition>,
    },
    Call {
        to: Place,
        site: Box<CallSite>,
    },
    /// Ends this code with a value. From an argument, `return` must also `unwind` to its function.
    Return {
        from: Place,
        showing: Showing,
        unwind: bool,
    },
}

/// One of two positions, by a real branch. A conditional move would make every later instruction
/// wait for the test, which halves the speed of a loop.
#[inline(always)]
pub fn branch(truth: bool, if_true: usize, if_false: usize) -> usize {
    if truth {
        return if_true;
    }
    std::hint::black_box(());
    if_false
}
