//! Taking off what a file said about its columns.

use super::labelled::CLASS;
use crate::eval::{Builtin, Call};
use crate::value::{DataFrame, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("zap_labels(x)", |call| {
        each_column(call, |x| if x.inherits(CLASS) { without(x, &["labels", "class"]) } else { x })
    })
    .help("A vector or data frame without the labels of its values.")
    .example("zap_labels(labelled(1:2, c(no = 1L)))"),
    Builtin::new("zap_label(x)", |call| each_column(call, |x| without(x, &["label"])))
        .help("A vector or data frame without the labels of its variables.")
        .example("zap_label(labelled(1:2, label = \"Answer\"))"),
    Builtin::new("zap_formats(x)", |call| {
        each_column(call, |x| without(x, &["format.stata", "format.spss", "format.sas"]))
    })
    .help("A vector or data frame without the formats that its file had.")
    .example("zap_formats(structure(1, format.spss = \"F8.2\"))"),
    Builtin::new("zap_widths(x)", |call| each_column(call, |x| without(x, &["display_width"])))
        .help("A vector or data frame without the widths that SPSS showed it in.")
        .example("zap_widths(structure(1, display_width = 10L))"),
    Builtin::new("zap_empty(x)", |call| {
        let texts: Vector<Text> = call.arg("x")?;
        Ok(texts.iter().map(|text| if text.is_empty() { Text::NA } else { text.clone() }).collect())
    })
    .help("Strings, with NA for those that are empty.")
    .example("zap_empty(c(\"a\", \"\"))"),
];

fn without(x: Value, attributes: &[&str]) -> Value {
    attributes.iter().fold(x, |x, &name| x.with_attribute(name, Value::Null))
}

fn each_column(call: &mut Call, change: fn(Value) -> Value) -> Result<Value> {
    let x = call.value("x")?;
    Ok(match DataFrame::view(&x) {
        Some(frame) => {
            frame.with_columns(frame.columns().iter().cloned().map(change).collect()).into()
        }
        None => change(x),
    })
}
