//! What users write for colours, line types and symbols.

use crate::plot::colour::Colour;
use crate::plot::display::{Dashes, Mark};
use crate::value::{Data, Result, Text, Value};
use crate::{bail, error};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// One or more values, which repeat for as long as they are needed.
pub struct Cycle<T>(Vec<T>);

impl<T> Cycle<T> {
    pub fn new(mut values: Vec<T>, if_none: T) -> Self {
        if values.is_empty() {
            values.push(if_none);
        }
        Self(values)
    }

    pub fn period(&self) -> usize {
        self.0.len()
    }
}

impl<T> std::ops::Index<usize> for Cycle<T> {
    type Output = T;

    fn index(&self, i: usize) -> &T {
        &self.0[i % self.0.len()]
    }
}

/// The colours that numbers stand for.
#[derive(Clone)]
pub struct Palette(pub Rc<[Colour]>);

pub const USUAL_PALETTE: &str = "#000000 #DF536B #61D04F #2297E6 #28E2E5 #CD0BBC #F5C710 #9E9E9E";

impl Default for Palette {
    fn default() -> Self {
        Self(USUAL_PALETTE.split(' ').filter_map(Colour::parse).collect())
    }
}

impl Palette {
    fn numbered(&self, number: f64) -> Result<Colour> {
        if number < 0.0 {
            bail!("numerical color values must be >= 0, found {}", number as i64);
        }
        Ok((number as usize)
            .checked_sub(1)
            .map_or(Colour::TRANSPARENT, |i| self.0[i % self.0.len()]))
    }

    fn named(&self, name: &str) -> Result<Colour> {
        match Colour::parse(name) {
            Some(colour) => Ok(colour),
            None if name.starts_with('#') => bail!("invalid RGB specification"),
            None => match name.parse::<u32>() {
                Ok(number) => self.numbered(number.into()),
                Err(_) => Err(error!("invalid color name '{name}'").hint(
                    "colors() lists the names; to colour by group, give a factor, \
                     as in col = factor(group)",
                )),
            },
        }
    }

    /// Names, codes, or numbers in this palette. A factor gives its codes. NA is transparent.
    pub fn colours(&self, value: &Value) -> Result<Vec<Colour>> {
        let Data::Text(names) = value.data() else {
            return value.coerce::<f64>()?.iter().map(|&number| self.numbered(number)).collect();
        };
        let mut known = FxHashMap::default();
        let colour = |name: &'_ Text| match known.get(name.as_str()) {
            Some(&colour) => Ok(colour),
            None => self
                .named(name.as_str())
                .inspect(|&colour| _ = known.insert(name.as_str().to_owned(), colour)),
        };
        names.iter().map(colour).collect()
    }
}

const LINE_TYPES: [(&str, &str); 6] = [
    ("solid", ""),
    ("dashed", "44"),
    ("dotted", "13"),
    ("dotdash", "1343"),
    ("longdash", "73"),
    ("twodash", "2262"),
];

fn dashes(digits: &str) -> Result<Dashes> {
    if digits.len() > 8 || digits.len() % 2 == 1 {
        return Err(error!("invalid line type: must be length 2, 4, 6 or 8")
            .hint(format!("the named types are {}", LINE_TYPES.map(|(name, _)| name).join(", "))));
    }
    let mut dashes = Dashes::default();
    for (length, digit) in dashes.0.iter_mut().zip(digits.chars()) {
        let digit = digit.to_digit(16).filter(|&digit| digit > 0);
        *length = digit.ok_or_else(|| error!("invalid hex digit in 'color' or 'lty'"))? as u8;
    }
    Ok(dashes)
}

/// `None` is the blank line.
pub fn line_types(value: &Value) -> Result<Vec<Option<Dashes>>> {
    let named = |name: &Text| match name.get() {
        None | Some("blank") => Ok(None),
        Some(name) => {
            dashes(LINE_TYPES.iter().find(|known| known.0 == name).map_or(name, |known| known.1))
                .map(Some)
        }
    };
    let numbered = |&number: &f64| {
        (number as usize).checked_sub(1).map(|i| dashes(LINE_TYPES[i % 6].1)).transpose()
    };
    match value.data() {
        Data::Text(names) => names.iter().map(named).collect(),
        _ => value.coerce::<f64>()?.iter().map(numbered).collect(),
    }
}

pub fn line_type_name(line_type: Option<Dashes>) -> String {
    let Some(Dashes(lengths)) = line_type else { return "blank".into() };
    let digits: String = lengths
        .iter()
        .take_while(|&&length| length > 0)
        .map(|length| format!("{length:X}"))
        .collect();
    LINE_TYPES.iter().find(|known| known.1 == digits).map_or(digits, |known| known.0.into())
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symbol {
    None,
    Shape(u8),
    Character(char),
}

pub fn symbols(value: &Value) -> Result<Vec<Symbol>> {
    let character = |character: Option<char>| match character {
        None => Symbol::None,
        Some('.') => Symbol::Shape(Mark::DOT),
        Some(character) => Symbol::Character(character),
    };
    let numbered = |&number: &i32| match number {
        0..=25 => Symbol::Shape(number as u8),
        26..32 => Symbol::None,
        _ => character(char::from_u32(number.unsigned_abs())),
    };
    Ok(match value.data() {
        Data::Text(texts) => texts
            .iter()
            .map(|text| character(text.get().and_then(|text| text.chars().next())))
            .collect(),
        _ => value.coerce::<i32>()?.iter().map(numbered).collect(),
    })
}

/// A string of several letters stands for one letter to a series.
pub fn letters(value: Value) -> Value {
    value.as_str().map(|text| Value::texts(text.chars().map(String::from))).unwrap_or(value)
}
