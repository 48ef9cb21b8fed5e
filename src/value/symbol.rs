//! Interned names, which compare as integers.

use super::Text;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::{BitAnd, BitOr};

/// A name. It has meaning only on the thread that made it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

macro_rules! well_known {
    ($($constant:ident $name:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),* }
        const WELL_KNOWN: &[&str] = &[$($name),*];
        /// The names that the core spells, usable as patterns.
        pub mod sym {
            $(pub const $constant: super::Symbol = super::Symbol(super::Position::$constant as u32);)*
        }
    };
}

// The names that the compiler inlines come first, because a `NameSet` has room for only 63.
well_known! {
    BRACE "{" PAREN "(" IF "if" FOR "for" WHILE "while" REPEAT "repeat" BREAK "break" NEXT "next"
    FUNCTION "function" RETURN "return" SWITCH "switch" QUOTE "quote"
    ASSIGN "<-" ASSIGN_EQUALS "=" ASSIGN_OUTER "<<-" SET_INDEX "[<-" SET_INDEX_ONE "[[<-"
    INDEX "[" INDEX_ONE "[[" DOLLAR "$"
    PLUS "+" MINUS "-" TIMES "*" DIVIDE "/" POWER "^" MODULO "%%" QUOTIENT "%/%" COLON ":"
    EQUAL "==" UNEQUAL "!=" LESS "<" GREATER ">" AT_MOST "<=" AT_LEAST ">="
    NOT "!" AND_THEN "&&" OR_ELSE "||"
    PRODUCT "%*%" TRANSPOSE "t" SQRT "sqrt" ABS "abs" EXP "exp" LOG "log" FLOOR "floor" LENGTH "length"

    AND "&" OR "|" TILDE "~" AT "@" NAMESPACE "::" NAMESPACE_INTERNAL ":::"
    NAMES "names" DIM "dim" DIMNAMES "dimnames" CLASS "class" LEVELS "levels"
    TSP "tsp" ROW_NAMES "row.names" CONTRASTS "contrasts" COMMENT "comment" ENVIRONMENT ".Environment"
    DOTS "..." VALUE "value" TEMPORARY "*tmp*" GENERIC ".Generic" METHOD ".Method"
    DIGITS "digits" WIDTH "width" SCIPEN "scipen" MAX_PRINT "max.print"
    PACKAGE "package" RANDOM_SEED ".Random.seed"
}

/// A set of the names that the compiler inlines.
#[derive(Clone, Copy, Default)]
pub struct NameSet(u64);

impl NameSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);
    /// No name, but a member that is "bound" once any variable has been locked or made active.
    pub const LOCKS: Self = Self(1 << 63);

    /// Empty if the name is not one that the compiler inlines.
    pub fn of(name: Symbol) -> Self {
        Self(if name.0 <= sym::LENGTH.0 { 1 << name.0 } else { 0 })
    }

    /// Those that some environment has had a variable of, whatever its value.
    #[inline(always)]
    pub fn ever_bound() -> Self {
        EVER_BOUND.get()
    }

    pub(super) fn note_as_bound(self) {
        EVER_BOUND.set(EVER_BOUND.get() | self);
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn names(self) -> impl Iterator<Item = Symbol> {
        let without_lowest = |bits: &u64| Some(bits & bits.wrapping_sub(1));
        let remaining = std::iter::successors(Some(self.0 & !Self::LOCKS.0), without_lowest);
        remaining.take_while(|&bits| bits != 0).map(|bits| Symbol(bits.trailing_zeros()))
    }
}

impl BitOr for NameSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for NameSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

struct Table {
    by_name: FxHashMap<&'static str, Symbol>,
    names: Vec<&'static str>,
    /// The names as strings of R, each made on first use.
    texts: FxHashMap<Symbol, Text>,
    shadowed: Vec<bool>,
}

impl Table {
    fn new() -> Self {
        let by_name = FxHashMap::with_capacity_and_hasher(3000, Default::default());
        let mut table =
            Self { by_name, names: Vec::new(), texts: FxHashMap::default(), shadowed: Vec::new() };
        for name in WELL_KNOWN {
            table.intern(name, || name);
        }
        table
    }

    fn intern(&mut self, name: &str, keep: impl FnOnce() -> &'static str) -> Symbol {
        self.by_name.get(name).copied().unwrap_or_else(|| {
            let (symbol, name) = (Symbol(self.names.len() as u32), keep());
            self.by_name.insert(name, symbol);
            self.names.push(name);
            self.shadowed.push(false);
            symbol
        })
    }
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::new(Table::new());
    static EVER_BOUND: Cell<NameSet> = const { Cell::new(NameSet::EMPTY) };
}

impl Symbol {
    pub fn new(name: &str) -> Self {
        TABLE.with_borrow_mut(|table| table.intern(name, || String::from(name).leak()))
    }

    pub fn from_static(name: &'static str) -> Self {
        TABLE.with_borrow_mut(|table| table.intern(name, || name))
    }

    /// The symbol for `name`, if anything has ever used it.
    pub fn existing(name: &str) -> Option<Self> {
        TABLE.with_borrow(|table| table.by_name.get(name).copied())
    }

    pub fn name(self) -> &'static str {
        TABLE.with_borrow(|table| table.names[self.0 as usize])
    }

    /// Whether any environment has ever bound this name, other than to the built-in that declares
    /// it. If not, a call can go straight to the built-in.
    #[inline]
    pub fn is_shadowed(self) -> bool {
        TABLE.with_borrow(|table| table.shadowed[self.0 as usize])
    }

    pub fn mark_shadowed(self) {
        TABLE.with_borrow_mut(|table| table.shadowed[self.0 as usize] = true);
        NameSet::of(self).note_as_bound();
    }

    /// The `n` of `..n`.
    pub fn dots_position(self) -> Option<usize> {
        self.name().strip_prefix("..")?.parse().ok()
    }

    /// This name's bit in a 64-bit filter of names.
    #[inline]
    pub(super) fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }
}

impl From<Symbol> for Text {
    fn from(symbol: Symbol) -> Self {
        TABLE.with_borrow_mut(|Table { texts, names, .. }| {
            texts.entry(symbol).or_insert_with(|| names[symbol.0 as usize].into()).clone()
        })
    }
}

impl From<&str> for Symbol {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
