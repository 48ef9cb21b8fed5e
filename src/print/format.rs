//! A vector's elements as strings of one width, in one notation.

use super::deparse::Deparser;
use super::elements::push_element;
use super::environment_label;
use super::marks::Marks;
use super::text::{Align, checked_width, escaped, padded, widest, width};
use crate::bail;
use crate::system::memory::room_for;
use crate::system::with_stack;
use crate::value::combine::combine;
use crate::value::complex::spell_together;
use crate::value::number::{NumberFormat, scipen};
use crate::value::{Data, Element, Kind, Result, Text, Value};

/// The settings of `format.default`.
#[derive(Clone)]
pub struct Format {
    pub digits: usize,
    /// The fewest decimals in fixed notation.
    pub nsmall: usize,
    pub scipen: i32,
    /// The least width.
    pub width: usize,
    /// Numbers are not padded to a common width.
    pub trim: bool,
    /// How strings are padded, if they are.
    pub justify: Option<Align>,
    /// A missing string becomes "NA".
    pub spells_na: bool,
    pub marks: Marks,
}

/// R's `format(x, digits =, nsmall =)`.
pub fn format_reals(x: &[f64], digits: usize, nsmall: usize) -> Vec<String> {
    Format { nsmall, ..Format::new(digits) }.reals(x)
}

impl Format {
    pub fn new(digits: usize) -> Self {
        Self {
            digits,
            nsmall: 0,
            scipen: scipen(),
            width: 0,
            trim: false,
            justify: Some(Align::Left),
            spells_na: true,
            marks: Marks::default(),
        }
    }

    pub fn with_layout(
        self,
        nsmall: Option<i32>,
        width: Option<i32>,
        scientific: Option<Value>,
    ) -> Result<Self> {
        let Ok(nsmall @ 0..=20) = usize::try_from(nsmall.unwrap_or(0)) else {
            bail!("invalid 'nsmall' argument")
        };
        let scipen = match scientific.as_ref().map(|given| (given.kind(), given.first::<i32>())) {
            Some((Kind::Logical, Some(1))) => -100,
            Some((Kind::Logical, Some(0))) => 310,
            Some((Kind::Integer | Kind::Real, Some(penalty))) if !penalty.is_na() => penalty,
            None | Some((Kind::Logical | Kind::Integer | Kind::Real, _)) => self.scipen,
            Some(_) => bail!("invalid 'scientific' parameter"),
        };
        Ok(Self {
            nsmall,
            scipen,
            width: checked_width(width.unwrap_or(0).max(0) as usize)?,
            ..self
        })
    }

    pub fn reals(&self, x: &[f64]) -> Vec<String> {
        let notation = NumberFormat::fit(x, self.digits, self.scipen, self.nsmall);
        self.aligned(x.iter().map(|&x| notation.spell(x)).collect(), notation.width)
    }

    fn aligned(&self, mut numbers: Vec<String>, common_width: usize) -> Vec<String> {
        let columns = if self.trim { self.width } else { self.width.max(common_width) };
        for number in numbers.iter_mut().filter(|number| number.len() < columns) {
            *number = padded(number, columns, Align::Right);
        }
        self.marks.apply(numbers, if self.trim { "individual" } else { "common" })
    }

    /// Strings are padded so that they line up when printed, escapes included.
    pub fn texts(&self, x: &[Text]) -> Vec<Text> {
        let printed_width = |text: &str| match text.contains(|c: char| c == '\\' || c.is_control())
        {
            true => width(&escaped(text, None)),
            false => width(text),
        };
        let is_spelled = |text: &Text| self.spells_na || !text.is_na();
        let widest =
            x.iter().filter(|text| is_spelled(text)).map(|text| printed_width(text.as_str())).max();
        let columns = self.width.max(widest.unwrap_or(0));
        let pad = |text: &Text| match (self.justify, text.as_str()) {
            _ if !is_spelled(text) => Text::NA,
            (Some(align), text) => {
                padded(text, columns + width(text) - printed_width(text), align).into()
            }
            (None, text) => text.into(),
        };
        x.iter().map(pad).collect()
    }

    /// The elements of an atomic vector, whatever its class.
    pub fn strings(&self, x: &Value) -> Vec<String> {
        match x.data() {
            Data::Real(reals) => self.reals(reals),
            Data::Text(texts) => self.texts(texts).iter().map(Text::to_string).collect(),
            Data::Complex(z) => {
                let spelled = spell_together(z, self.digits);
                let widest = widest(&spelled);
                self.aligned(spelled, widest)
            }
            Data::Logical(_) | Data::Integer(_) | Data::Raw(_) => {
                let mut spelled = vec![String::new(); x.len()];
                spelled
                    .iter_mut()
                    .enumerate()
                    .for_each(|(i, out)| push_element(out, x.data(), i, self.digits));
                let widest = spelled.iter().map(String::len).max().unwrap_or(0);
                self.aligned(spelled, widest)
            }
            _ => Vec::new(),
        }
    }

    /// Any value, whatever its class, in its shape.
    pub fn value(&self, x: &Value) -> Result<Value> {
        checked_width(self.width.saturating_mul(x.len()))?;
        // Each string is built on the heap, and then copied to where it is shared.
        room_for::<[u64; 11]>(x.len())?;
        let formatted = match x {
            Value::Null => return Ok("NULL".into()),
            Value::Environment(env) => return Ok(environment_label(env).into()),
            Value::Symbol(name) => return Ok(name.name().into()),
            Value::Texts(texts) => self.texts(texts).into(),
            Value::List(elements) => {
                elements.iter().map(|element| self.listed(element)).collect::<Result<_>>()?
            }
            _ if x.is_atomic() => Value::texts(self.strings(x)),
            _ => return Ok(Value::texts(Deparser::default().lines(&x.clone().bare()))),
        };
        Ok(formatted.with_attributes(x.attributes().shape()))
    }

    /// An element of a list, on one line.
    fn listed(&self, element: &Value) -> Result<Text> {
        let flat = match element.elements::<Value>() {
            Some(parts) => combine(parts, None, true, false)?,
            None => element.clone(),
        };
        let parts = with_stack(|| self.value(&flat))?.into_vector::<Text>()?;
        Ok(parts.iter().map(Text::as_str).collect::<Vec<_>>().join(", ").into())
    }
}
