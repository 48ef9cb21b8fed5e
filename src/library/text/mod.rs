//! Strings: formatting, searching and changing them.

pub mod ruler;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod abbreviate;
        mod case;
        mod distance;
        mod encoding;
        mod format;
        mod format_c;
        mod marks;
        mod measure;
        mod names;
        mod numerals;
        mod p_values;
        mod partial;
        mod paste;
        pub mod quotes;
        mod sprintf;
        mod substrings;
        mod symnum;
        mod wrap;
    }
    folders {
        pub mod regex;
    }
}

use crate::eval::Call;
use crate::value::{Result, Text, Value, Vector};

/// An argument as text. Text keeps its attributes; anything else goes through `as.character`.
pub fn texts(call: &mut Call, name: &str) -> Result<Vector<Text>> {
    match call.value(name)? {
        Value::Texts(texts) => Ok(texts),
        other => call.as_texts(&other),
    }
}

/// Each string as `write` rewrites it, given its position. NA and attributes stay.
pub fn rewritten(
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
