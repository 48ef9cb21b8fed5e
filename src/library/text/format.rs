//! `format`: a vector's elements as strings of one width, in one notation.

use super::checked_width;
use super::marks::Marks;
use super::paste::push_element;
use crate::eval::{Builtin, Call};
use crate::print::deparse::Deparser;
use crate::print::environment_label;
use crate::print::text::{Align, escaped, padded, width};
use crate::system::with_stack;
use crate::value::combine::combine;
use crate::value::number::{NumberFormat, scipen};
use crate::value::{Arg, Data, Element, Factor, Kind, Result, Text, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("format(x, ...)")
        .help("Values as strings of one width. Takes digits, nsmall, width, justify, big.mark and scientific.")
        .example("format(c(1234.5, 2), nsmall = 2, big.mark = \",\")"),
    Builtin::new("format.default(x, trim = FALSE, digits = NULL, nsmall = 0L, justify = c(\"left\", \"right\", \"centre\", \"none\"), width = NULL, na.encode = TRUE, scientific = NA, big.mark = \"\", big.interval = 3L, small.mark = \"\", small.interval = 5L, decimal.mark = getOption(\"OutDec\"), zero.print = NULL, drop0trailing = FALSE, ...)", format_default),
    Builtin::new("format.factor(x, ...)", format_factor),
];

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

    fn of(call: &mut Call) -> Result<Self> {
        let digits = call.optional::<f64>("digits")?.filter(|digits| !digits.is_nan());
        let format = Self {
            trim: call.arg("trim")?,
            justify: justification(call)?,
            spells_na: call.arg("na.encode")?,
            marks: Marks::of(call)?,
            ..Self::new(checked_digits(call, digits)?)
        };
        format.with_layout(
            call.optional("nsmall")?,
            call.optional("width")?,
            call.optional("scientific")?,
        )
    }

    /// For a function that passes its `...` on to `format`.
    pub fn from_dots(call: &mut Call) -> Result<Self> {
        let digits = call.dot("digits")?;
        Self::new(checked_digits(call, digits)?).with_layout(
            call.dot("nsmall")?,
            call.dot("width")?,
            call.dot("scientific")?,
        )
    }

    fn with_layout(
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
            Data::Logical(_) | Data::Integer(_) => {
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

pub(super) fn justification(call: &mut Call) -> Result<Option<Align>> {
    Ok(match call.choice_among("justify", &["left", "right", "centre", "none"])? {
        "left" => Some(Align::Left),
        "right" => Some(Align::Right),
        "centre" => Some(Align::Centre),
        _ => None,
    })
}

fn checked_digits(call: &Call, digits: Option<f64>) -> Result<usize> {
    match digits {
        None => Ok(call.style().digits),
        Some(digits @ 0.0..23.0) => Ok(digits as usize),
        Some(digits) => bail!("invalid value {digits} for 'digits' argument"),
    }
}

fn format_default(call: &mut Call) -> Result<Value> {
    let (x, mut format) = (call.value("x")?, Format::of(call)?);
    format.trim |= x.kind() == Kind::List && !call.supplied("trim");
    format.value(&labelled(x))
}

fn format_factor(call: &mut Call) -> Result<Value> {
    let args: Vec<Arg> = [args![labelled(call.value("x")?)], call.dots()?].concat();
    call.invoke("format.default", args)
}

/// A factor's labels in its shape; anything else as it is.
fn labelled(x: Value) -> Value {
    match Factor::view(&x) {
        Some(factor) => Value::from(factor.labels()).with_attributes(x.attributes().shape()),
        None => x,
    }
}
