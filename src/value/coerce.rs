//! Conversion between kinds of vector, and from Rust's types.

use super::{
    Complex, Data, Element, Env, Kind, Logical, NA_REAL, Result, Run, Symbol, Text, Value, Vector,
};
use crate::system::memory::room_for;
use crate::{bail, error, syntax, with_element};

/// Long enough that spelling every number would be noticed.
pub(super) const WORTH_DEFERRING: usize = 1000;

impl Value {
    /// The elements as `T`, with the attributes. What does not convert becomes NA, silently.
    ///
    /// A list converts only if each element is a single value; deparsing is `print`'s job.
    pub fn coerce<T: Element>(&self) -> Result<Vector<T>> {
        self.clone().into_vector()
    }

    /// Like [`Value::coerce`], but a vector that nothing else shares stays unshared.
    pub fn into_vector<T: Element>(self) -> Result<Vector<T>> {
        match T::unwrap(self) {
            Ok(vector) => Ok(vector),
            Err(other) => Ok(other.converted()?.with_attributes(other.attributes().clone())),
        }
    }

    fn converted<T: Element>(&self) -> Result<Vector<T>> {
        match self {
            Self::Integers(integers) => match integers.run() {
                Some(run) if T::KIND < Kind::List => {
                    return Ok(Vector::from_run(Run { automatic: false, ..run }));
                }
                None if T::KIND == Kind::Text && integers.len() > WORTH_DEFERRING => {
                    let integers = integers.clone();
                    let spell = move || integers.iter().map(|&x| T::from_integer(x)).collect();
                    return Ok(Vector::from_recipe(self.len(), spell));
                }
                _ => {}
            },
            Self::Symbol(name) if T::KIND == Kind::Text => {
                return Ok(vec![T::from_text(&(*name).into())].into());
            }
            _ => {}
        }
        room_for::<T>(self.len())?;
        Ok(match self.data() {
            Data::Null => Vector::default(),
            Data::Logical(elements) => elements.iter().map(|&x| T::from_logical(x)).collect(),
            Data::Integer(elements) => elements.iter().map(|&x| T::from_integer(x)).collect(),
            Data::Real(elements) => elements.iter().map(|&x| T::from_real(x)).collect(),
            Data::Complex(elements) => {
                // Code that expects real numbers must not go on with half of each.
                let loses = |z: &Complex| z.im != 0.0 && !z.im.is_nan();
                if matches!(T::KIND, Kind::Integer | Kind::Real) && elements.iter().any(loses) {
                    return Err(error!("complex numbers are not allowed here")
                        .hint("Re() gives their real parts, and Mod() their sizes"));
                }
                elements.iter().map(|&z| T::from_complex(z)).collect()
            }
            Data::Raw(elements) => elements.iter().map(|&byte| T::from_raw(byte)).collect(),
            Data::Text(elements) => elements.iter().map(T::from_text).collect(),
            Data::List(elements) => {
                let single = |x: &Self| match x.len() {
                    0 if x.is_atomic() && !x.is_null() => Some(T::na()),
                    1 => x.first(),
                    _ => None,
                };
                match elements.iter().map(single).collect() {
                    Some(singles) => singles,
                    None => bail!("'list' object cannot be coerced to type '{}'", T::KIND.name()),
                }
            }
            Data::Other if T::KIND == Kind::List => {
                return Self::list([self.clone()]).into_vector();
            }
            Data::Other => bail!(
                "cannot coerce type '{}' to vector of type '{}'",
                self.type_name(),
                T::KIND.name()
            ),
        })
    }

    /// [`Value::coerce`] to a kind that is known only at run time.
    pub fn coerce_to(self, kind: Kind) -> Result<Value> {
        if self.kind() == kind {
            return Ok(self);
        }
        with_element!(kind, T => Ok(self.into_vector::<T>()?.into()), _ => Ok(self))
    }

    /// The first element of an atomic vector, as `T`.
    #[inline]
    pub fn first<T: Element>(&self) -> Option<T> {
        match self.data() {
            Data::Logical([x, ..]) => Some(T::from_logical(*x)),
            Data::Integer([x, ..]) => Some(T::from_integer(*x)),
            Data::Real([x, ..]) => Some(T::from_real(*x)),
            Data::Complex([z, ..]) => Some(T::from_complex(*z)),
            Data::Raw([byte, ..]) => Some(T::from_raw(*byte)),
            Data::Text([x, ..]) => Some(T::from_text(x)),
            _ => match self {
                Self::Symbol(name) if T::KIND == Kind::Text => Some(T::from_text(&(*name).into())),
                _ => None,
            },
        }
    }

    /// R's `isTRUE`.
    pub fn is_true(&self) -> bool {
        self.elements() == Some(&[Logical::True][..])
    }
}

impl Kind {
    /// Whether a lone element is held in the [`Value`] itself.
    #[inline(always)]
    pub const fn has_inline_form(self) -> bool {
        matches!(self, Self::Logical | Self::Integer | Self::Real)
    }

    /// R's `typeof`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Null => "NULL",
            Self::Logical => "logical",
            Self::Integer => "integer",
            Self::Real => "double",
            Self::Complex => "complex",
            Self::Raw => "raw",
            Self::Text => "character",
            Self::List | Self::Other => "list",
        }
    }
}

/// Reads a number as `as.numeric` does.
pub fn parse_real(text: &str) -> Option<f64> {
    let text = text.trim();
    fast_float2::parse(text).ok().or_else(|| match text.strip_prefix('-') {
        Some(magnitude) => syntax::parse_hexadecimal(magnitude).map(|x| -x),
        None if text == "NA" => Some(NA_REAL),
        None => syntax::parse_hexadecimal(text.strip_prefix('+').unwrap_or(text)),
    })
}

/// Reads a truth value as `as.logical` does.
pub fn parse_logical(text: &str) -> Option<bool> {
    match text {
        "TRUE" | "true" | "True" | "T" => Some(true),
        "FALSE" | "false" | "False" | "F" => Some(false),
        _ => None,
    }
}

macro_rules! value_from {
    ($($from:ty: $x:ident => $value:expr;)*) => {$(
        impl From<$from> for Value {
            #[inline]
            fn from($x: $from) -> Self {
                $value
            }
        }
    )*};
}

value_from! {
    bool: x => Self::Logical(x.into());
    Logical: x => Self::Logical(x);
    i32: x => Self::Integer(x);
    usize: x => i32::try_from(x).map_or(Self::Real(x as f64), Self::Integer);
    f64: x => Self::Real(x);
    Text: x => x.into_value();
    &str: x => Text::from(x).into_value();
    String: x => Text::from(x).into_value();
    Symbol: x => Self::Symbol(x);
    Env: x => Self::Environment(x);
    &Value: x => x.clone();
}

/// `None` is NULL.
impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
