//! Interned names, which compare as integers.

use super::Text;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::fmt;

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

// Each name that the compiler inlines must be here, so that binding it changes the epoch.
well_known! {
    NAMES "names" DIM "dim" DIMNAMES "dimnames" CLASS "class" LEVELS "levels"
    ROW_NAMES "row.names" CONTRASTS "contrasts" COMMENT "comment" ENVIRONMENT ".Environment"
    DOTS "..." VALUE "value" EXACT "exact" TEMPORARY "*tmp*"
    BRACE "{" PAREN "(" IF "if" FOR "for" WHILE "while" REPEAT "repeat" BREAK "break" NEXT "next"
    FUNCTION "function" RETURN "return" SWITCH "switch" QUOTE "quote" TILDE "~"
    ASSIGN "<-" ASSIGN_EQUALS "=" ASSIGN_OUTER "<<-" ASSIGN_BY_NAME "assign"
    SET_INDEX "[<-" SET_INDEX_ONE "[[<-"
    INDEX "[" INDEX_ONE "[[" DOLLAR "$" AT "@" NAMESPACE "::" NAMESPACE_INTERNAL ":::"
    PLUS "+" MINUS "-" TIMES "*" DIVIDE "/" POWER "^" MODULO "%%" QUOTIENT "%/%" COLON ":"
    EQUAL "==" UNEQUAL "!=" LESS "<" GREATER ">" AT_MOST "<=" AT_LEAST ">="
    NOT "!" AND "&" OR "|" AND_THEN "&&" OR_ELSE "||"
    PRODUCT "%*%" TRANSPOSE "t" SQRT "sqrt" ABS "abs" EXP "exp" LOG "log" FLOOR "floor" LENGTH "length"
    GENERIC ".Generic" DIGITS "digits" WIDTH "width" SCIPEN "scipen" MAX_PRINT "max.print"
}

struct Table {
    by_name: FxHashMap<&'static str, Symbol>,
    names: Vec<&'static str>,
    /// The names as strings of R, each made on first use.
    texts: FxHashMap<Symbol, Text>,
    shadowed: Vec<bool>,
    shadowings: u32,
}

impl Table {
    fn new() -> Self {
        let by_name = FxHashMap::with_capacity_and_hasher(3000, Default::default());
        let mut table = Self {
            by_name,
            names: Vec::new(),
            texts: FxHashMap::default(),
            shadowed: Vec::new(),
            shadowings: 0,
        };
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

    /// Whether any environment but the base one has ever bound this name. If not, a lookup can go
    /// straight there, and the compiler can inline the built-in.
    #[inline]
    pub fn is_shadowed(self) -> bool {
        TABLE.with_borrow(|table| table.shadowed[self.0 as usize])
    }

    pub fn mark_shadowed(self) {
        TABLE.with_borrow_mut(|table| {
            let first_time = !std::mem::replace(&mut table.shadowed[self.0 as usize], true);
            table.shadowings += u32::from(first_time && (self.0 as usize) < WELL_KNOWN.len());
        });
    }

    /// Changes when a well-known name is first shadowed, which outdates compiled code.
    #[inline]
    pub fn epoch() -> u32 {
        TABLE.with_borrow(|table| table.shadowings)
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
