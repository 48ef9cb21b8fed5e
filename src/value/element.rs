//! The kinds of element, and how each spells NA.

use super::complex::{self, NA_COMPLEX, is_na_complex, parse_complex};
use super::{Complex, Data, Kind, Symbol, Value, Vector, number, parse_logical, parse_real};
use std::fmt;
use std::rc::Rc;

pub const NA_INTEGER: i32 = i32::MIN;

/// The NaN that R keeps for NA. Arithmetic carries its payload through.
pub const NA_REAL: f64 = f64::from_bits(0x7FF8_0000_0000_07A2);

/// Whether `x` is NA, and not some other NaN.
#[inline]
pub fn is_na_real(x: f64) -> bool {
    x.is_nan() && x.to_bits() as u32 == NA_REAL.to_bits() as u32
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[repr(u8)]
pub enum Logical {
    #[default]
    False,
    True,
    Na,
}

impl Logical {
    #[inline]
    pub fn get(self) -> Option<bool> {
        (self != Self::Na).then_some(self == Self::True)
    }

    #[inline]
    pub fn is_true(self) -> bool {
        self == Self::True
    }

    /// Like `contains`, but whole blocks are tested without a branch, on vector units.
    pub fn is_among(self, truths: &[Self]) -> bool {
        truths.chunks(256).any(|block| block.iter().fold(false, |found, &x| found | (x == self)))
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        if self == Self::False || other == Self::True { self } else { other }
    }

    #[inline]
    pub fn or(self, other: Self) -> Self {
        if self == Self::True || other == Self::False { self } else { other }
    }
}

impl std::ops::Not for Logical {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.get().map(|truth| !truth).into()
    }
}

impl From<bool> for Logical {
    #[inline]
    fn from(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
    }
}

impl From<Option<bool>> for Logical {
    #[inline]
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Na, Self::from)
    }
}

/// A UTF-8 string or NA. Cloning shares the bytes. The default is the empty string.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Text(Option<Rc<str>>);

impl Text {
    pub const NA: Self = Self(None);

    /// `None` for NA.
    #[inline]
    pub fn get(&self) -> Option<&str> {
        self.0.as_deref()
    }

    /// The string, with NA spelled "NA" as `paste` spells it.
    #[inline]
    pub fn as_str(&self) -> &str {
        self.get().unwrap_or("NA")
    }

    /// Whether this is the empty string, which as a name means no name.
    pub fn is_empty(&self) -> bool {
        self.get() == Some("")
    }

    /// This text as an argument's name.
    pub fn as_name(&self) -> Option<Symbol> {
        (!self.is_empty()).then(|| Symbol::new(self.as_str()))
    }
}

impl Default for Text {
    fn default() -> Self {
        thread_local!(static EMPTY: Text = "".into());
        EMPTY.with(Self::clone)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl PartialEq<str> for Text {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        self.get() == Some(other)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(Some(text.into()))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<S: Into<Text>> From<Option<S>> for Text {
    fn from(text: Option<S>) -> Self {
        text.map_or(Self::NA, Into::into)
    }
}

/// What a vector can hold. `Default` is the element that `vector()` fills with.
pub trait Element: Clone + Default + 'static {
    const KIND: Kind;

    /// What a subscript out of range gives: NA, or NULL in a list.
    fn na() -> Self;
    /// As `is.na` sees it, so NaN counts.
    fn is_na(&self) -> bool;

    fn from_logical(x: Logical) -> Self;
    fn from_integer(x: i32) -> Self;
    fn from_real(x: f64) -> Self;
    fn from_text(x: &Text) -> Self;
    fn from_complex(z: Complex) -> Self {
        Self::from_real(if z.im.is_nan() { z.im } else { z.re })
    }
    fn from_raw(byte: u8) -> Self {
        Self::from_integer(byte.into())
    }

    /// A vector of just this element; in a list, the element itself.
    fn into_value(self) -> Value;
    fn wrap(vector: Vector<Self>) -> Value;
    /// The vector inside `value`, which an inline scalar does not have.
    fn unwrap(value: Value) -> Result<Vector<Self>, Value>;
    fn slice(value: &Value) -> Option<&[Self]>;
}

macro_rules! stored_as {
    ($kind:ident, $variant:ident $(| $other:ident)?) => {
        const KIND: Kind = Kind::$kind;

        #[inline]
        fn wrap(vector: Vector<Self>) -> Value {
            Value::$variant(vector)
        }

        #[inline]
        fn unwrap(value: Value) -> Result<Vector<Self>, Value> {
            match value {
                Value::$variant(vector) $(| Value::$other(vector))? => Ok(vector),
                other => Err(other),
            }
        }

        #[inline]
        fn slice(value: &Value) -> Option<&[Self]> {
            match (value.kind() == Self::KIND).then(|| value.data()) {
                Some(Data::$kind(elements)) => Some(elements),
                _ => None,
            }
        }
    };
}

impl Element for Logical {
    stored_as!(Logical, Logicals);

    fn na() -> Self {
        Self::Na
    }
    #[inline]
    fn is_na(&self) -> bool {
        *self == Self::Na
    }
    fn from_logical(x: Logical) -> Self {
        x
    }
    #[inline]
    fn from_integer(x: i32) -> Self {
        (!x.is_na()).then_some(x != 0).into()
    }
    #[inline]
    fn from_real(x: f64) -> Self {
        (!x.is_nan()).then_some(x != 0.0).into()
    }
    fn from_text(x: &Text) -> Self {
        x.get().and_then(parse_logical).into()
    }
    fn from_complex(z: Complex) -> Self {
        Self::from_real(z.norm())
    }
    fn into_value(self) -> Value {
        Value::Logical(self)
    }
}

impl Element for i32 {
    stored_as!(Integer, Integers);

    fn na() -> Self {
        NA_INTEGER
    }
    #[inline]
    fn is_na(&self) -> bool {
        *self == NA_INTEGER
    }
    #[inline]
    fn from_logical(x: Logical) -> Self {
        x.get().map_or(NA_INTEGER, Self::from)
    }
    fn from_integer(x: i32) -> Self {
        x
    }
    #[inline]
    fn from_real(x: f64) -> Self {
        if x.abs() < 2_147_483_648.0 { x as i32 } else { NA_INTEGER }
    }
    fn from_text(x: &Text) -> Self {
        Self::from_real(f64::from_text(x))
    }
    fn into_value(self) -> Value {
        Value::Integer(self)
    }
}

impl Element for f64 {
    stored_as!(Real, Reals);

    fn na() -> Self {
        NA_REAL
    }
    #[inline]
    fn is_na(&self) -> bool {
        self.is_nan()
    }
    #[inline]
    fn from_logical(x: Logical) -> Self {
        x.get().map_or(NA_REAL, Self::from)
    }
    #[inline]
    fn from_integer(x: i32) -> Self {
        if x.is_na() { NA_REAL } else { x.into() }
    }
    fn from_real(x: f64) -> Self {
        x
    }
    fn from_text(x: &Text) -> Self {
        x.get().and_then(parse_real).unwrap_or(NA_REAL)
    }
    fn into_value(self) -> Value {
        Value::Real(self)
    }
}

impl Element for Complex {
    stored_as!(Complex, Complexes);

    fn na() -> Self {
        NA_COMPLEX
    }
    fn is_na(&self) -> bool {
        self.is_nan()
    }
    fn from_logical(x: Logical) -> Self {
        f64::from_logical(x).into()
    }
    fn from_integer(x: i32) -> Self {
        f64::from_integer(x).into()
    }
    fn from_real(x: f64) -> Self {
        x.into()
    }
    fn from_text(x: &Text) -> Self {
        x.get().and_then(parse_complex).unwrap_or(NA_COMPLEX)
    }
    fn from_complex(z: Complex) -> Self {
        z
    }
    fn into_value(self) -> Value {
        Value::Complexes(vec![self].into())
    }
}

/// A byte has no NA. Zero stands for whatever is out of range.
impl Element for u8 {
    stored_as!(Raw, Raws);

    fn na() -> Self {
        0
    }
    fn is_na(&self) -> bool {
        false
    }
    fn from_logical(x: Logical) -> Self {
        x.is_true().into()
    }
    fn from_integer(x: i32) -> Self {
        Self::try_from(x).unwrap_or(0)
    }
    fn from_real(x: f64) -> Self {
        Self::from_integer(i32::from_real(x))
    }
    fn from_text(x: &Text) -> Self {
        Self::from_integer(i32::from_text(x))
    }
    fn into_value(self) -> Value {
        Value::Raws(vec![self].into())
    }
}

impl Element for Text {
    stored_as!(Text, Texts);

    fn na() -> Self {
        Self::NA
    }
    #[inline]
    fn is_na(&self) -> bool {
        self.0.is_none()
    }
    fn from_logical(x: Logical) -> Self {
        x.get().map(|truth| if truth { "TRUE" } else { "FALSE" }).into()
    }
    fn from_integer(x: i32) -> Self {
        (!x.is_na()).then(|| x.to_string()).into()
    }
    fn from_real(x: f64) -> Self {
        (!is_na_real(x)).then(|| number::as_text(x)).into()
    }
    fn from_text(x: &Text) -> Self {
        x.clone()
    }
    fn from_complex(z: Complex) -> Self {
        (!is_na_complex(z)).then(|| complex::spell(z, 15)).into()
    }
    fn from_raw(byte: u8) -> Self {
        format!("{byte:02x}").into()
    }
    fn into_value(self) -> Value {
        Value::Texts(vec![self].into())
    }
}

impl Element for Value {
    stored_as!(List, List | Expressions);

    fn na() -> Self {
        Self::Null
    }
    fn is_na(&self) -> bool {
        self.is_atomic() && self.len() == 1 && self.any_missing()
    }
    fn from_logical(x: Logical) -> Self {
        x.into_value()
    }
    fn from_integer(x: i32) -> Self {
        x.into_value()
    }
    fn from_real(x: f64) -> Self {
        x.into_value()
    }
    fn from_text(x: &Text) -> Self {
        x.clone().into_value()
    }
    fn from_complex(z: Complex) -> Self {
        z.into_value()
    }
    fn from_raw(byte: u8) -> Self {
        byte.into_value()
    }
    fn into_value(self) -> Value {
        self
    }
}
