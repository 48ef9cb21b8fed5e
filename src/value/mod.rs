//! R's values, and the operations that every built-in shares.

pub mod arithmetic;
pub mod assign;
mod attribute_rules;
mod attributes;
mod coerce;
pub mod collation;
pub mod collector;
pub mod combine;
pub mod compare;
pub mod complex;
pub mod digits;
mod directory;
mod element;
pub mod elementwise;
mod environment;
mod error;
mod factor;
mod frame;
pub mod frame_row;
mod function;
pub mod group;
mod identical;
mod language;
mod matrix;
pub mod names;
pub mod number;
pub mod order;
mod positions;
pub mod rounding;
pub mod slices;
mod source;
pub mod subscript;
pub mod subset;
mod symbol;
mod time;
mod vector;

pub use attributes::{Attributes, Dimnames};
pub use coerce::{parse_logical, parse_real};
pub use complex::Complex;
pub use element::{Element, Logical, NA_INTEGER, NA_REAL, Text, is_na_real};
pub use environment::{Env, Layout, Slots};
pub use error::{Error, Failure, Jump, Result, Unwind, Warnings};
pub use factor::{Factor, join_factors};
pub use frame::{DataFrame, spread_over_columns};
pub use function::{Arg, BuiltinId, Closure, Compiled, Definition, Formals, Promise, as_args};
pub use language::{Argument, Language};
pub use matrix::{Diagonal, Matrix};
pub use source::{Source, Span};
pub use symbol::{NameSet, Symbol, sym};
pub use time::is_time;
pub use vector::{Recipe, Run, Vector};

use crate::system::threads::{WORTH_SHARING, map_pieces};
use std::rc::Rc;

/// Any R value, in 16 bytes.
///
/// A lone logical, integer or double with no attributes is held inline, which only the evaluator
/// needs to know. Everything else reads a vector through [`Value::data`] or [`Value::coerce`].
#[derive(Clone, Default)]
// With a whole word for the tag, a value moves as two words and not in odd, overlapping pieces.
#[repr(u64)]
pub enum Value {
    #[default]
    Null,
    Logical(Logical),
    Integer(i32),
    Real(f64),
    Symbol(Symbol),
    Builtin(BuiltinId),
    /// The empty argument, as in `x[, 1]`.
    Missing,
    Logicals(Vector<Logical>),
    Integers(Vector<i32>),
    Reals(Vector<f64>),
    Complexes(Vector<Complex>),
    Raws(Vector<u8>),
    Texts(Vector<Text>),
    List(Vector<Value>),
    Expressions(Vector<Value>),
    Language(Rc<Language>),
    Closure(Rc<Closure>),
    Environment(Env),
    /// An argument not yet evaluated. Found only in variables and argument lists.
    Promise(Rc<Promise>),
    /// What `...` is bound to.
    Dots(Rc<Vec<Arg>>),
}

const _: () = assert!(size_of::<Value>() == 16 && size_of::<Option<Value>>() == 16);

/// A value's elements.
#[derive(Clone, Copy)]
pub enum Data<'a> {
    Null,
    Logical(&'a [Logical]),
    Integer(&'a [i32]),
    Real(&'a [f64]),
    Complex(&'a [Complex]),
    Raw(&'a [u8]),
    Text(&'a [Text]),
    /// A list or an expression vector.
    List(&'a [Value]),
    Other,
}

/// The type of a vector's elements, in the order in which R coerces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Null,
    Raw,
    Logical,
    Integer,
    Real,
    Complex,
    Text,
    List,
    /// Not a vector.
    Other,
}

/// Runs `$body` with `$element` standing for the element type of a [`Kind`], so that an operation
/// is written once for all vectors. NULL and non-vectors take the last arm.
#[macro_export]
macro_rules! with_element {
    ($kind:expr, $element:ident => $body:expr, _ => $otherwise:expr $(,)?) => {
        match $kind {
            $crate::value::Kind::Logical => {
                type $element = $crate::value::Logical;
                $body
            }
            $crate::value::Kind::Integer => {
                type $element = i32;
                $body
            }
            $crate::value::Kind::Real => {
                type $element = f64;
                $body
            }
            $crate::value::Kind::Complex => {
                type $element = $crate::value::Complex;
                $body
            }
            $crate::value::Kind::Raw => {
                type $element = u8;
                $body
            }
            $crate::value::Kind::Text => {
                type $element = $crate::value::Text;
                $body
            }
            $crate::value::Kind::List => {
                type $element = $crate::value::Value;
                $body
            }
            $crate::value::Kind::Null | $crate::value::Kind::Other => $otherwise,
        }
    };
}

impl Value {
    pub const NA: Self = Self::Logical(Logical::Na);

    pub fn list(elements: impl IntoIterator<Item = Value>) -> Self {
        Self::List(elements.into_iter().collect())
    }

    /// A list with names.
    pub fn record<N: Into<Text>>(fields: impl IntoIterator<Item = (N, Value)>) -> Self {
        Self::named(fields)
    }

    /// The list as a pairlist, which when empty is NULL. It differs from a list only in its type.
    pub fn into_pairlist(self) -> Self {
        match self {
            Self::List(list) if list.is_empty() => Self::Null,
            Self::List(list) => Self::List(list.marked_as_pairlist()),
            other => other,
        }
    }

    /// A vector with names.
    pub fn named<N: Into<Text>, T: Element>(entries: impl IntoIterator<Item = (N, T)>) -> Self {
        let (names, elements): (Vec<Text>, Vec<T>) =
            entries.into_iter().map(|(name, x)| (name.into(), x)).unzip();
        Self::from(elements).with_names(Some(names.into()))
    }

    /// A character vector.
    pub fn texts<S: Into<Text>>(texts: impl IntoIterator<Item = S>) -> Self {
        Self::Texts(texts.into_iter().map(Into::into).collect())
    }

    pub fn symbol(name: &str) -> Self {
        Self::Symbol(Symbol::new(name))
    }

    #[inline]
    pub fn data(&self) -> Data<'_> {
        use std::slice::from_ref;
        match self {
            Self::Null => Data::Null,
            Self::Logical(x) => Data::Logical(from_ref(x)),
            Self::Integer(x) => Data::Integer(from_ref(x)),
            Self::Real(x) => Data::Real(from_ref(x)),
            Self::Logicals(x) => Data::Logical(x),
            Self::Integers(x) => Data::Integer(x),
            Self::Reals(x) => Data::Real(x),
            Self::Complexes(x) => Data::Complex(x),
            Self::Raws(x) => Data::Raw(x),
            Self::Texts(x) => Data::Text(x),
            Self::List(x) | Self::Expressions(x) => Data::List(x),
            _ => Data::Other,
        }
    }

    /// The elements, if they are of type `T`.
    #[inline]
    pub fn elements<T: Element>(&self) -> Option<&[T]> {
        T::slice(self)
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        match self {
            Self::Null => Kind::Null,
            Self::Logical(_) | Self::Logicals(_) => Kind::Logical,
            Self::Integer(_) | Self::Integers(_) => Kind::Integer,
            Self::Real(_) | Self::Reals(_) => Kind::Real,
            Self::Complexes(_) => Kind::Complex,
            Self::Raws(_) => Kind::Raw,
            Self::Texts(_) => Kind::Text,
            Self::List(_) | Self::Expressions(_) => Kind::List,
            _ => Kind::Other,
        }
    }

    /// R's `length`, without dispatch. Deferred elements stay deferred.
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Null => 0,
            Self::Logicals(x) => x.len(),
            Self::Integers(x) => x.len(),
            Self::Reals(x) => x.len(),
            Self::Complexes(x) => x.len(),
            Self::Raws(x) => x.len(),
            Self::Texts(x) => x.len(),
            Self::List(x) | Self::Expressions(x) => x.len(),
            Self::Language(call) => 1 + call.arguments.len(),
            Self::Environment(env) => env.names().len(),
            _ => 1,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the 16 bytes are the whole value, with nothing on the heap.
    #[inline(always)]
    pub fn is_inline(&self) -> bool {
        use Value::{Builtin, Integer, Logical, Missing, Null, Real, Symbol};
        matches!(self, Null | Logical(_) | Integer(_) | Real(_) | Symbol(_) | Builtin(_) | Missing)
    }

    /// Whether both are the very same vector, and not merely equal.
    pub fn is_same_vector(&self, other: &Self) -> bool {
        // A vector's attributes lie in the part that its owners share.
        !self.is_inline()
            && self.kind() != Kind::Other
            && std::ptr::eq(self.attributes(), other.attributes())
    }

    /// What a variable with this binding is, if nothing has to be evaluated to know.
    #[inline(always)]
    pub fn at_hand(&self) -> Option<&Self> {
        match self {
            Self::Promise(promise) => promise.value.get(),
            Self::Missing | Self::Dots(_) => None,
            value => Some(value),
        }
        .filter(|value| !value.is_missing())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    /// `None` for NULL.
    pub fn non_null(self) -> Option<Self> {
        (!self.is_null()).then_some(self)
    }

    pub fn is_atomic(&self) -> bool {
        (Kind::Raw..=Kind::Text).contains(&self.kind())
    }

    /// Logical, integer or double, and not a factor: what arithmetic accepts.
    pub fn is_number_like(&self) -> bool {
        (Kind::Logical..=Kind::Real).contains(&self.kind()) && !Factor::is(self)
    }

    /// Integer or double, and not a factor.
    pub fn is_numeric(&self) -> bool {
        self.kind() != Kind::Logical && self.is_number_like()
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Self::Closure(_) | Self::Builtin(_))
    }

    /// An S4 object has its slots as attributes, and a class that says which package defined it.
    /// One that holds nothing but slots is an empty list.
    pub fn is_s4(&self) -> bool {
        self.attribute(sym::CLASS).is_some_and(|class| class.attribute(sym::PACKAGE).is_some())
    }

    /// The string, if this is exactly one.
    pub fn as_str(&self) -> Option<&str> {
        match self.elements::<Text>()? {
            [text] => text.get(),
            _ => None,
        }
    }

    /// The name that a symbol or a single string spells.
    pub fn as_symbol(&self) -> Option<Symbol> {
        match self {
            Self::Symbol(symbol) => Some(*symbol),
            _ => self.as_str().map(Symbol::new),
        }
    }

    pub fn as_language(&self) -> Option<&Rc<Language>> {
        match self {
            Self::Language(call) => Some(call),
            _ => None,
        }
    }

    /// The list element with exactly this name.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.elements::<Value>()?.get(self.position_of(name)?)
    }

    /// Where the first element with exactly this name is.
    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.names()?.iter().position(|candidate| candidate == name)
    }

    /// Which elements are NA or NaN. In a list, that is the elements that are a single NA.
    pub fn missing_mask(&self) -> Vec<bool> {
        with_element!(self.kind(),
            T => self.elements::<T>().unwrap_or_default().iter().map(Element::is_na).collect(),
            _ => vec![false; self.len()])
    }

    pub fn any_missing(&self) -> bool {
        // Whole blocks are tested without a branch, which lets the loop use vector units.
        let in_block = |block: &[f64]| block.iter().fold(false, |found, x| found | x.is_nan());
        match self.data() {
            Data::Real(reals) if reals.len() < WORTH_SHARING => reals.chunks(1024).any(in_block),
            Data::Real(reals) => {
                map_pieces(reals.len(), &|piece| in_block(&reals[piece])).contains(&true)
            }
            _ => with_element!(self.kind(),
                T => self.elements::<T>().unwrap_or_default().iter().any(Element::is_na),
                _ => false),
        }
    }

    /// R's `typeof`.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Expressions(_) => "expression",
            Self::List(list) if list.is_pairlist() => "pairlist",
            Self::List(list) if list.is_empty() && self.is_s4() => "S4",
            Self::Symbol(_) | Self::Missing => "symbol",
            Self::Language(_) => "language",
            Self::Builtin(id) if id.primitive => "builtin",
            Self::Builtin(_) | Self::Closure(_) => "closure",
            Self::Environment(_) => "environment",
            Self::Promise(_) => "promise",
            Self::Dots(_) => "...",
            _ => self.kind().name(),
        }
    }

    /// R's `mode`.
    pub fn mode(&self) -> &'static str {
        match self.type_name() {
            "integer" | "double" => "numeric",
            "builtin" | "closure" => "function",
            "symbol" => "name",
            "language" => "call",
            other => other,
        }
    }
}
