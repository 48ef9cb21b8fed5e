//! Strings: formatting, searching and writing them.

mod abbreviate;
mod case;
mod cat;
pub mod conversion;
mod distance;
mod encoding;
pub mod format;
mod format_c;
mod marks;
mod measure;
pub mod names;
mod numerals;
pub mod p_values;
mod partial;
mod paste;
mod paths;
mod quotes;
pub mod regex;
mod ruler;
mod sprintf;
mod substrings;
mod symnum;
pub mod wrap;

pub use abbreviate::abbreviate;
pub use conversion::general;
pub use format::{Format, format_reals};
pub use marks::Marks;

pub use names::{distinct, make_names};
pub use p_values::format_pval;
pub use quotes::requoted;
pub use wrap::{Paragraph, wrap};

use crate::eval::Call;
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::{Result, Text, Value, Vector};

pub const TABLES: super::Tables = &[
    abbreviate::BUILTINS,
    case::BUILTINS,
    cat::BUILTINS,
    distance::BUILTINS,
    encoding::BUILTINS,
    format::BUILTINS,
    format_c::BUILTINS,
    marks::BUILTINS,
    measure::BUILTINS,
    names::BUILTINS,
    numerals::BUILTINS,
    p_values::BUILTINS,
    partial::BUILTINS,
    paste::BUILTINS,
    paths::BUILTINS,
    quotes::BUILTINS,
    regex::capture::BUILTINS,
    regex::matches::BUILTINS,
    regex::positions::BUILTINS,
    regex::replace::BUILTINS,
    regex::search::BUILTINS,
    regex::split::BUILTINS,
    sprintf::BUILTINS,
    substrings::BUILTINS,
    symnum::BUILTINS,
    wrap::BUILTINS,
];

/// An argument as text. Text keeps its attributes; anything else goes through `as.character`.
fn texts(call: &mut Call, name: &str) -> Result<Vector<Text>> {
    match call.value(name)? {
        Value::Texts(texts) => Ok(texts),
        other => call.as_texts(&other),
    }
}

/// Each string as `write` rewrites it, given its position. NA and attributes stay.
fn rewritten(
    x: &Vector<Text>,
    mut write: impl FnMut(&mut String, &str, usize) -> Result<()>,
) -> Result<Value> {
    let mut out = String::new();
    let mut results = Vec::with_capacity(x.len());
    for (i, old) in x.iter().enumerate() {
        out.clear();
        if let Some(text) = old.get() {
            write(&mut out, text, i)?;
        }
        results.push(if old.get().is_none_or(|text| text == out) {
            old.clone()
        } else {
            out.as_str().into()
        });
    }
    Ok(Vector::from(results).with_attributes(x.attributes().clone()).into())
}

/// A width that the user chose, if a string could be that wide.
fn checked_width(width: usize) -> Result<usize> {
    interrupt::poll()?;
    // A string is built in one place, and then copied to where it is shared.
    room_for::<[u8; 2]>(width)?;
    Ok(width)
}
