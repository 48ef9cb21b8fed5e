//! The cells of one printed column, for each type of vector.

use super::numbers;
use super::page::Settings;
use super::types::{element_label, size_label};
use crate::args;
use crate::eval::Call;
use crate::packages::tibble::vectors::{is_list, leaves};
use crate::print::text::{Align, escaped, widest, width};
use crate::value::group::match_values;
use crate::value::{Arg, Factor, Kind, Result, Text, Value};

/// What cells do where there is too little room.
pub enum Narrowing {
    Never,
    /// They are cut, down to this width.
    Cut(usize),
    /// They have a shorter form.
    Instead(Vec<String>),
}

pub struct Cells {
    pub texts: Vec<String>,
    pub narrowing: Narrowing,
    pub align: Align,
}

impl Cells {
    pub fn of(call: &mut Call, x: &Value, settings: &Settings) -> Result<Self> {
        let is_plain = !x.is_object() || x.inherits("ts") || x.class()[..] == [Text::from("AsIs")];
        if x.dim().is_some_and(|dim| dim.len() > 1) || x.inherits("data.frame") {
            Self::of_array(call, x, settings)
        } else if x.inherits("vctrs_list_of") {
            let size = |element: &Value| format!("[{}]", size_label(element));
            let texts = x.coerce::<Value>()?.iter().map(size).collect();
            Ok(Self { texts, narrowing: Narrowing::Never, align: Align::Right })
        } else if is_list(x) {
            Self::of_list(call, x)
        } else if x.inherits("haven_labelled") {
            Self::of_labelled(call, x, settings)
        } else if x.kind() == Kind::Text || Factor::is(x) {
            let texts = words(&Factor::spelled_out(x.clone()).into_vector()?);
            Ok(Self::flush_left(texts, Narrowing::Cut(settings.least_text)))
        } else if is_plain && x.is_numeric() {
            Ok(Self::of_numbers(&x.coerce::<f64>()?, settings))
        } else if x.inherits("hms") {
            Self::of_times_of_day(call, x)
        } else if x.inherits("POSIXct") {
            let texts = formatted(call, args![x, "format" => "%Y-%m-%d %H:%M:%S"])?;
            Ok(Self::flush_left(texts, Narrowing::Never))
        } else if is_plain || x.inherits("Date") {
            let texts = formatted(call, args![x])?.iter().map(|it| it.trim().into()).collect();
            Ok(Self::flush_left(texts, Narrowing::Never))
        } else {
            Ok(Self::flush_left(formatted(call, args![x])?, Narrowing::Cut(settings.least_text)))
        }
    }

    fn flush_left(texts: Vec<String>, narrowing: Narrowing) -> Self {
        Self { texts, narrowing, align: Align::Left }
    }

    /// An array shows only its first slice.
    fn of_array(call: &mut Call, x: &Value, settings: &Settings) -> Result<Self> {
        let first = match leaves(std::slice::from_ref(x)).first() {
            Some(first) if first.dim().is_none() => Self::of(call, first, settings)?,
            _ => Self::flush_left(vec![String::new(); x.row_count()], Narrowing::Never),
        };
        let texts = first.texts.into_iter().map(|text| text + " …").collect();
        Ok(Self { texts, narrowing: Narrowing::Never, align: first.align })
    }

    fn of_list(call: &mut Call, x: &Value) -> Result<Self> {
        let (mut long, mut short) = (Vec::new(), Vec::new());
        for element in &x.coerce::<Value>()? {
            let summary = match element.is_object() {
                true => call.invoke("obj_sum", args![element])?.first().unwrap_or_default(),
                false => Text::from(element_label(element)),
            };
            let summary = escaped(summary.as_str(), None);
            short.push(format!("<{}>", summary.split(" [").next().unwrap_or_default()));
            long.push(format!("<{summary}>"));
        }
        Ok(Self::flush_left(long, Narrowing::Instead(short)))
    }

    /// Each value with its label, of which a few letters always show.
    fn of_labelled(call: &mut Call, x: &Value, settings: &Settings) -> Result<Self> {
        const LEAST_LABEL: usize = 6;
        let (values, labels) = (x.clone().bare(), x.attribute("labels").unwrap_or_default());
        let names = labels.names().unwrap_or_default();
        let mut texts = Self::of(call, &values, settings)?.texts;
        let mut least = widest(&texts);
        for (text, place) in texts.iter_mut().zip(match_values(&values, &labels)?) {
            if let Some(label) = names.get(place) {
                let value = text.trim_end();
                least = least.max(width(value) + LEAST_LABEL);
                *text = format!("{value} [{}]", escaped(label.as_str(), None));
            }
        }
        Ok(Self::flush_left(texts, Narrowing::Cut(least)))
    }

    fn of_numbers(values: &[f64], settings: &Settings) -> Self {
        let decimal = numbers::decimal(values, settings.digits);
        let scientific = numbers::scientific(values, settings.digits);
        let (texts, narrowing) = match widest(&decimal) > settings.widest_decimal {
            true => (scientific, Narrowing::Never),
            false => (decimal, Narrowing::Instead(scientific)),
        };
        Self { texts, narrowing, align: Align::Right }
    }

    /// They go without their seconds if none has any.
    fn of_times_of_day(call: &mut Call, x: &Value) -> Result<Self> {
        let mut texts = formatted(call, args![x])?;
        if x.coerce::<f64>()?.iter().all(|time| time.is_nan() || time % 60.0 == 0.0) {
            for text in &mut texts {
                *text =
                    text.strip_suffix(":00").or(text.strip_prefix("   ")).unwrap_or(text).into();
            }
        }
        Ok(Self::flush_left(texts, Narrowing::Never))
    }
}

fn formatted(call: &mut Call, args: Vec<Arg>) -> Result<Vec<String>> {
    let texts = call.invoke("format", args)?.into_vector::<Text>()?;
    Ok(texts.iter().map(|text| escaped(text.as_str(), None)).collect())
}

/// All strings are quoted if any could be misread without.
fn words(texts: &[Text]) -> Vec<String> {
    let needs_quotes = |text: &str| {
        text.is_empty()
            || text.starts_with(' ')
            || text.ends_with(' ')
            || escaped(text, None) != text
            || text.contains('"')
    };
    let is_quoted = texts.iter().filter_map(Text::get).any(needs_quotes);
    let spell = |text: &Text| match text.get() {
        Some(text) => escaped(text, is_quoted.then_some('"')),
        None if is_quoted && texts.iter().filter_map(Text::get).any(|it| width(it) > 2) => {
            " <NA>".into()
        }
        None => "<NA>".into(),
    };
    texts.iter().map(spell).collect()
}
