//! What a cell's text stands for: a number, a truth value, nothing, or itself.

use crate::syntax::parse_hexadecimal;
use crate::value::{Element, Kind, Logical, Text, Value, parse_logical};
use smallvec::SmallVec;

/// What a spreadsheet shows where a formula has no value.
pub const SPREADSHEET_ERRORS: &[&str] =
    &["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// Whether a cell, if it stood among numbers, could only mean that one is missing.
pub fn means_missing(cell: &[u8]) -> bool {
    let is_it = |word: &&str| cell.trim_ascii().eq_ignore_ascii_case(word.as_bytes());
    ["NA", "n/a", "n.a."].iter().chain(SPREADSHEET_ERRORS).any(is_it)
}

/// How a file spells its values.
#[derive(Clone)]
pub struct Spelling {
    pub decimal: u8,
    pub missing: Vec<String>,
    pub tries_logical: bool,
    pub numerals: Numerals,
}

/// Which numbers stay text, because a double would not hold all their digits.
#[derive(Clone, Copy, PartialEq)]
pub enum Numerals {
    RoundAll,
    /// Whole numbers that would come back as other ones, as identifiers do.
    KeepWhole,
    /// Any whose digits make a number of 2⁵³ or more: R's "no.loss".
    KeepLong,
}

/// From here on, not every whole number is a double.
pub const EXACT_LIMIT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

impl Spelling {
    /// With no words for a missing value, and no truth values.
    pub fn of_numbers(decimal: u8) -> Self {
        Self { decimal, missing: Vec::new(), tries_logical: false, numerals: Numerals::RoundAll }
    }

    /// Like [`Self::real`], unless the cell is to stay text for the sake of its digits.
    pub fn lossless_real(&self, cell: &[u8]) -> Option<f64> {
        let (x, cell) = (self.real(cell)?, cell.trim_ascii());
        let unsigned = cell.strip_prefix(b"-").or(cell.strip_prefix(b"+")).unwrap_or(cell);
        let mantissa = unsigned.iter().take_while(|byte| !byte.is_ascii_alphabetic());
        let digits =
            mantissa.filter(|byte| byte.is_ascii_digit()).skip_while(|&&byte| byte == b'0');
        let loses_digits = match self.numerals {
            Numerals::RoundAll => false,
            Numerals::KeepWhole => {
                // Programs write a large double with all its digits, or with as few as tell it apart.
                let is_spelled = |spelled: String| digits.clone().eq(spelled.as_bytes());
                x.abs() >= EXACT_LIMIT
                    && unsigned.iter().all(u8::is_ascii_digit)
                    && !is_spelled(format!("{:.0}", x.abs()))
                    && !is_spelled(x.abs().to_string())
            }
            Numerals::KeepLong => {
                digits.fold(0.0, |sum, digit| 10.0 * sum + f64::from(digit - b'0')) >= EXACT_LIMIT
            }
        };
        (!loses_digits).then_some(x)
    }

    pub fn is_na(&self, cell: &[u8]) -> bool {
        self.missing.iter().any(|word| word.as_bytes() == cell)
    }

    /// Whether a cell is NA in any column but one of text.
    pub fn is_absent(&self, cell: &[u8]) -> bool {
        cell.trim_ascii().is_empty() || self.is_na(cell)
    }

    pub fn real(&self, cell: &[u8]) -> Option<f64> {
        match cell.trim_ascii() {
            cell if self.decimal == b'.' => real_with_point(cell),
            cell if cell.contains(&b'.') => None,
            cell => {
                let pointed =
                    cell.iter().map(|&byte| if byte == self.decimal { b'.' } else { byte });
                real_with_point(&pointed.collect::<SmallVec<[u8; 32]>>())
            }
        }
    }

    /// The narrowest kind of column that can hold a cell.
    pub fn kind_of(&self, cell: &[u8]) -> Kind {
        match cell {
            _ if self.is_absent(cell) => Kind::Null,
            _ if self.tries_logical && logical(cell).is_some() => Kind::Logical,
            _ if integer(cell).is_some() => Kind::Integer,
            _ if self.lossless_real(cell).is_some() => Kind::Real,
            _ => Kind::Text,
        }
    }

    /// `cell` as an element of a column whose kind the user named, unless it is not one.
    pub fn declared<T: Element>(&self, cell: &[u8]) -> Option<T> {
        let cell = cell.trim_ascii();
        match T::KIND {
            _ if self.is_absent(cell) => Some(T::na()),
            Kind::Logical => {
                parse_logical(str::from_utf8(cell).ok()?).map(|x| T::from_logical(x.into()))
            }
            Kind::Integer => integer(cell).map(T::from_integer),
            _ => self.real(cell).map(T::from_real),
        }
    }

    /// R's `type.convert`: `cells` as logicals or numbers, unless some are text.
    pub fn convert(&self, cells: &[Text]) -> Option<Value> {
        let mut present = cells.iter().filter_map(Text::get);
        let kind = present.try_fold(Kind::Null, |kind, cell| {
            Some(widest(kind, self.kind_of(cell.as_bytes()))).filter(|&kind| kind != Kind::Text)
        })?;
        match kind {
            Kind::Integer => self.all_as::<i32>(cells),
            Kind::Real => self.all_as::<f64>(cells),
            _ => self.all_as::<Logical>(cells),
        }
    }

    pub fn all_as<T: Element>(&self, cells: &[Text]) -> Option<Value> {
        let element = |cell: &Text| match cell.get() {
            Some(cell) if !self.is_na(cell.as_bytes()) => self.declared::<T>(cell.as_bytes()),
            _ => Some(T::na()),
        };
        cells.iter().map(element).collect()
    }
}

/// The narrowest kind of column that can hold cells of both kinds.
pub fn widest(a: Kind, b: Kind) -> Kind {
    if a != b && a.min(b) == Kind::Logical { Kind::Text } else { a.max(b) }
}

pub fn logical(cell: &[u8]) -> Option<Logical> {
    match cell {
        b"T" | b"TRUE" => Some(Logical::True),
        b"F" | b"FALSE" => Some(Logical::False),
        _ => None,
    }
}

pub fn integer(cell: &[u8]) -> Option<i32> {
    str::from_utf8(cell.trim_ascii_start()).ok()?.parse().ok().filter(|whole: &i32| !whole.is_na())
}

fn real_with_point(cell: &[u8]) -> Option<f64> {
    fast_float2::parse(cell).ok().or_else(|| parse_hexadecimal(str::from_utf8(cell).ok()?))
}

/// Whether `mark` may set off thousands in `cell`, as the comma does in 1,234.
pub fn could_be_grouped(cell: &[u8], mark: u8) -> bool {
    let cell = cell.trim_ascii();
    let mut groups = cell.strip_prefix(b"-").unwrap_or(cell).split(|&byte| byte == mark);
    let is_digits = |group: &[u8]| group.iter().all(u8::is_ascii_digit);
    groups.next().is_some_and(|first| {
        matches!(first, [b'1'..=b'9', ..]) && first.len() <= 3 && is_digits(first)
    }) && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The decimal mark that `decimal` is not.
pub fn other_mark(decimal: u8) -> u8 {
    if decimal == b'.' { b',' } else { b'.' }
}
