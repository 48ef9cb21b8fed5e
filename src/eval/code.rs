//! The instructions of the register machine.

use super::call_site::CallSite;
use super::numeric::NumericLoop;
use super::replace::Replacement;
use super::switch::SwitchTable;
use crate::value::arithmetic::Arithmetic;
use crate::value::compare::Comparison;
use crate::value::{Definition, Language, NameSet, Span, Symbol, Value, sym};
use smallvec::{SmallVec, smallvec};
use std::cell::{OnceCell, RefCell};
use std::ops::{Deref, Range};
use std::rc::Rc;

/// A compiled function body, argument or statement. All its places exist, and it cannot be changed.
pub struct Code(Draft);

/// Code that is still being compiled.
#[derive(Default)]
pub struct Draft {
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
    /// In the order of their first instructions, and outer calls first.
    pub inlined: Vec<Inlined>,
    /// The names that the instructions take to mean the built-ins.
    pub assumes: NameSet,
}

impl Draft {
    /// This is the only way to make [`Code`], and is what `banks.rs` rests on.
    pub fn checked(self) -> Code {
        let exists = |place: &Place| match place.bank {
            Bank::Register => (place.index as usize) < self.registers.len(),
            Bank::Slot => (place.index as usize) < self.slot_count,
        };
        let is_sound = |instruction: &Instruction| instruction.places().iter().all(exists);
        assert!(self.instructions.iter().all(is_sound), "an instruction names a place that is not");
        Code(self)
    }
}

impl Deref for Code {
    type Target = Draft;

    #[inline(always)]
    fn deref(&self) -> &Draft {
        &self.0
    }
}

/// A call that became instructions, and how to make it after all if its function is rebound.
pub struct Inlined {
    pub call: Rc<Language>,
    /// Its own function's name, and those of any that were merged into its instructions.
    pub names: NameSet,
    pub instructions: Range<usize>,
    pub goal: Goal,
    pub site: OnceCell<Box<CallSite>>,
}

/// What is to become of an expression's value.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Discard,
    Into(Place),
    Return,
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

impl Subscripts {
    pub fn getter(self) -> Symbol {
        if self.double { sym::INDEX_ONE } else { sym::INDEX }
    }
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

    /// Goes straight to the `Index` or `Replace` at `target` if that will call a method written in R,
    /// which must get its subscripts unevaluated. A plain value at `object` shows that it will not.
    SkipSubscripts {
        object: Option<Place>,
        target: usize,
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

impl Instruction {
    /// Every place that it reads or writes.
    fn places(&self) -> SmallVec<[Place; 4]> {
        let and = |places: [Place; 2], Subscripts { first, second, .. }| {
            places.into_iter().chain([first]).chain(second).collect()
        };
        match *self {
            Self::Numeric(_) | Self::Jump(_) | Self::LeaveLoop { .. } => smallvec![],
            Self::Constant { to: only, .. }
            | Self::Force(only)
            | Self::Load { to: only, .. }
            | Self::Store { from: only, .. }
            | Self::JumpUnless { condition: only, .. }
            | Self::Switch { key: only, .. }
            | Self::Closure { to: only, .. }
            | Self::Return { from: only, .. } => smallvec![only],
            Self::Move { to, from }
            | Self::Unary { to, from, .. }
            | Self::Member { to, from, .. }
            | Self::ShortCircuit { to, from, .. }
            | Self::Connect { to, from, .. } => smallvec![to, from],
            Self::Arithmetic(_, Binary { to, left, right })
            | Self::Compare(_, Binary { to, left, right })
            | Self::Range(Binary { to, left, right }) => smallvec![to, left, right],
            Self::TryBranch { left, right, .. } => smallvec![left, right],
            Self::ForStart { from: first, sequence, position }
            | Self::ForNext { variable: first, sequence, position, .. } => {
                smallvec![first, sequence, position]
            }
            Self::SkipSubscripts { object, .. } => object.into_iter().collect(),
            Self::Index { to, from, subscripts } => and([to, from], subscripts),
            Self::TrySetElement { target, subscripts, value, .. } => {
                and([target, value], subscripts)
            }
            Self::Product { to, ref links } => {
                links.iter().map(|it| it.place).chain([to]).collect()
            }
            Self::Replace(ref replacement) => replacement.places().collect(),
            Self::Call { to, ref site } => site.function.into_iter().chain([to]).collect(),
        }
    }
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
