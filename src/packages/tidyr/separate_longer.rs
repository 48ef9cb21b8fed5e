//! Giving each piece of a string a row.

use super::arguments::{as_tibble_like, converted};
use super::pieces::{Cutter, Cutting};
use super::unnest::unchopped;
use crate::eval::{Builtin, Call};
use crate::packages::dplyr::data::Data;
use crate::packages::tibble::Tibble;
use crate::packages::tidyselect::{selected, selected_dots};
use crate::value::{Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("separate_rows(data, ..., sep = \"[^[:alnum:].]+\", convert = FALSE)", at_pattern)
        .lazy()
        .help("Gives each piece of a string a row. Superseded by separate_longer_delim.")
        .example("separate_rows(tibble(x = c(\"a,b\", \"c\")), x)"),
    Builtin::new("separate_longer_delim(data, cols, delim, ...)", at_delimiter)
        .lazy()
        .help("Gives each piece of a string, between delimiters, a row.")
        .example("separate_longer_delim(tibble(x = c(\"a,b\", \"c\")), x, \",\")"),
    Builtin::new("separate_longer_position(data, cols, width, ..., keep_empty = FALSE)", by_width)
        .lazy()
        .help("Gives each stretch of so many characters a row.")
        .example("separate_longer_position(tibble(x = \"abcd\"), x, 2)"),
];

fn at_pattern(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?;
    let columns = selected_dots(call, &data.table)?.unwrap_or_default();
    let separator = call.value("sep")?;
    let cutter = Cutter::of_separator(call, &separator, usize::MAX)?;
    let mut table = in_rows(call, &data.table, &columns, &|text| cutter.pieces(text))?;
    if call.arg("convert")? {
        for j in columns {
            table.columns[j] = converted(call, table.columns[j].clone())?;
        }
    }
    as_tibble_like(&data, table)
}

fn at_delimiter(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?;
    let columns = selected(call, "cols", &data.table)?;
    let cutter = Cutter::of_delimiter(call, usize::MAX)?;
    data.rebuilt(in_rows(call, &data.table, &columns, &|text| cutter.pieces(text))?)
}

fn by_width(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?;
    let columns = selected(call, "cols", &data.table)?;
    let width = call.arg::<usize>("width")?.max(1);
    let keeps_empty: bool = call.arg("keep_empty")?;
    let pieces = |text: &Text| {
        if keeps_empty && text.is_empty() {
            return Ok(vec![Text::NA]);
        }
        let characters = Vec::from_iter(text.as_str().chars());
        Ok(characters.chunks(width).map(|piece| String::from_iter(piece).into()).collect())
    };
    data.rebuilt(in_rows(call, &data.table, &columns, &pieces)?)
}

fn in_rows(call: &mut Call, table: &Tibble, columns: &[usize], cut: Cutting) -> Result<Tibble> {
    let mut table = table.clone();
    for &j in columns {
        let cell = |text: &Text| {
            if text.get().is_none() { Ok(Text::NA.into()) } else { cut(text).map(Value::from) }
        };
        table.columns[j] =
            call.as_texts(&table.columns[j])?.iter().map(cell).collect::<Result<_>>()?;
    }
    unchopped(&table, columns, false)
}
