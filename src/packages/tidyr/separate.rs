//! Splitting a column of strings into several, and pasting several into one.

use super::arguments::{converted, new_name};
use super::pieces::{Cutter, as_columns, wrong_rows};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::packages::dplyr::data::{Data, FRAMES};
use crate::packages::tibble::Tibble;
use crate::packages::tidyselect::{one_column, selected_dots};
use crate::value::{Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "separate(data, col, into, sep = \"[^[:alnum:]]+\", remove = TRUE, convert = FALSE, \
         extra = c(\"warn\", \"drop\", \"merge\"), fill = c(\"warn\", \"right\", \"left\"), ...)",
        separate,
    )
    .lazy()
    .serving(FRAMES)
    .help("Splits a column into several, at a pattern or at positions.")
    .example("separate(table3, rate, c(\"cases\", \"population\"), convert = TRUE)"),
    Builtin::new(
        "extract(data, col, into, regex = \"([[:alnum:]]+)\", remove = TRUE, \
         convert = FALSE, ...)",
        extract,
    )
    .lazy()
    .help("Makes a column of each group in a regular expression.")
    .example("extract(table3, rate, \"cases\", \"([0-9]+)/\")"),
    Builtin::new("unite(data, col, ..., sep = \"_\", remove = TRUE, na.rm = FALSE)", unite)
        .lazy()
        .serving(FRAMES)
        .help("Pastes several columns into one.")
        .example("unite(table5, year, century, year, sep = \"\")"),
];

/// The data with new columns after the one at `source`. They replace any of the same name.
fn with_new(call: &mut Call, data: &Data, source: usize, new: Vec<(Text, Value)>) -> Result<Value> {
    let (removes, converts): (bool, bool) = (call.arg("remove")?, call.arg("convert")?);
    let mut table = Tibble::with_rows(data.table.rows);
    for (j, (name, column)) in data.table.entries().enumerate() {
        if !(removes && j == source) && new.iter().all(|(other, _)| other != name) {
            table.push(name.clone(), column.clone());
        }
        for (name, column) in new.iter().filter(|_| j == source).cloned() {
            table.set(&name, if converts { converted(call, column)? } else { column });
        }
    }
    data.with_columns(table)
}

fn separate(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?.plain();
    let (source, names) =
        (one_column(call, "col", &data.table)?, call.arg::<Vector<Text>>("into")?);
    let (extra, fill, separator) =
        (call.choice("extra")?, call.choice("fill")?, call.value("sep")?);
    let (texts, count) = (call.as_texts(&data.table.columns[source])?, names.len());
    let pieces =
        Cutter::of_separator(call, &separator, if extra == "merge" { count } else { usize::MAX })?
            .all(&texts)?;
    if let Some(rows) = wrong_rows(&texts, &pieces, &|found| extra == "warn" && found > count) {
        call.warn(format!("Expected {count} pieces. Additional pieces discarded in {rows}."))?;
    }
    if let Some(rows) = wrong_rows(&texts, &pieces, &|found| fill == "warn" && found < count) {
        call.warn(format!("Expected {count} pieces. Missing pieces filled with `NA` in {rows}."))?;
    }
    with_new(call, &data, source, as_columns(&pieces, &names, fill == "left"))
}

fn extract(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "data")?.plain();
    let (source, names) =
        (one_column(call, "col", &data.table)?, call.arg::<Vector<Text>>("into")?);
    let pattern: String = call.arg("regex")?;
    let pieces =
        Cutter::of_groups(call, &pattern)?.all(&call.as_texts(&data.table.columns[source])?)?;
    if let Some(row) = pieces.iter().find(|row| !row.is_empty() && row.len() != names.len()) {
        bail!("`regex` should define {} groups; {} found.", names.len(), row.len());
    }
    with_new(call, &data, source, as_columns(&pieces, &names, false))
}

fn unite(call: &mut Call) -> Result<Value> {
    let (data, name) = (Data::of(call, "data")?.plain(), new_name(call, "col")?);
    let columns = selected_dots(call, &data.table)?.unwrap_or((0..data.table.width()).collect());
    let (separator, skips_missing, removes): (String, bool, bool) =
        (call.arg("sep")?, call.arg("na.rm")?, call.arg("remove")?);
    let texts = columns
        .iter()
        .map(|&j| call.as_texts(&data.table.columns[j]))
        .collect::<Result<Vec<_>>>()?;
    let pasted = |row: usize| {
        let cells = texts
            .iter()
            .map(|column| &column[row])
            .filter(|cell| !skips_missing || cell.get().is_some());
        Vec::from_iter(cells.map(Text::as_str)).join(&separator)
    };
    let is_kept = |j: &usize| data.table.names[*j] != name && !(removes && columns.contains(j));
    let kept = Vec::from_iter((0..data.table.width()).filter(is_kept));
    let first = columns.iter().copied().min().unwrap_or(usize::MAX);
    let mut table = data.table.pick(&kept);
    table.insert(
        kept.partition_point(|&j| j < first),
        Tibble::new([(name, Value::texts((0..table.rows).map(pasted)))]),
    );
    data.with_columns(table)
}
