//! Making a tibble from its columns or its rows.

use super::combining::combined;
use super::repair::repaired_as;
use super::vectors::{check_vector, is_vector, recycled};
use super::{CLASSES, Tibble};
use crate::eval::{Builtin, Call};
use crate::packages::rlang::{Dot, Mask, dynamic_dots, quosures};
use crate::value::{Kind, Result, Text, Value, Vector, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tibble(..., .rows = NULL, .name_repair = \"check_unique\")", tibble)
        .lazy()
        .help("Makes a data frame that prints briefly. A column may use those before it.")
        .example("tibble(x = 1:3, y = x^2)"),
    Builtin::new("data_frame(..., .rows = NULL, .name_repair = \"check_unique\")", tibble)
        .lazy()
        .help("The old name of tibble.")
        .example("data_frame(x = 1:3)"),
    Builtin::new("tibble_row(..., .name_repair = \"check_unique\")", tibble_row)
        .lazy()
        .help("Makes a tibble with one row.")
        .example("tibble_row(a = 1, fit = lm(dist ~ speed, cars))"),
    Builtin::new("tribble(...)", tribble)
        .lazy()
        .help("Makes a tibble row by row, after a heading of ~names.")
        .example("tribble(~x, ~y, \"a\", 1, \"b\", 2)"),
    Builtin::new("lst(...)", lst)
        .lazy()
        .help("Makes a list whose elements are named after their code, and may use earlier ones.")
        .example("lst(n = 2, x = 1:n)"),
    Builtin::new("new_tibble(x, ..., nrow = NULL, class = NULL)", new_tibble)
        .help("Makes a tibble of a list, with further attributes and classes.")
        .example("new_tibble(list(a = 1:2), class = \"mine\")"),
];

/// A value as a column holds it.
pub fn as_column(call: &mut Call, value: Value, name: &str) -> Result<Value> {
    check_vector(&value, name)?;
    if value.inherits("POSIXlt") { call.invoke("as.POSIXct", args![value]) } else { Ok(value) }
}

/// The table that `tibble` makes of some arguments, before its names are repaired.
pub fn assembled(call: &mut Call, dots: &[Dot], mut rows: Option<usize>) -> Result<Tibble> {
    let mask = Mask::new(call, &Value::Null)?;
    let mut table = Tibble::default();
    for dot in dots {
        let Some(value) = mask.eval(call, &dot.quosure)?.non_null() else { continue };
        let title = dot.title();
        let mut value = as_column(call, value, title.as_str())?;
        let first_new = match rows {
            Some(rows) => {
                value = recycled(value, rows, title.as_str())?;
                table.width()
            }
            None if value.row_count() == 1 => table.width(),
            None => {
                rows = Some(value.row_count());
                for column in &mut table.columns {
                    *column = recycled(column.clone(), value.row_count(), "")?;
                }
                0
            }
        };
        table.rows = value.row_count();
        match Tibble::view(&value).filter(|_| dot.name.is_none()) {
            Some(unpacked) => table = table.beside(unpacked),
            None => table.push(title, value),
        }
        for (name, column) in table.entries().skip(first_new) {
            mask.set(name.as_str(), column.clone());
        }
    }
    table.rows = rows.unwrap_or(table.rows);
    Ok(table)
}

fn tibble(call: &mut Call) -> Result<Value> {
    let (dots, rows) = (quosures(call)?, call.optional(".rows")?);
    let mut table = assembled(call, &dots, rows)?;
    table.names = repaired_as(call, ".name_repair", &table.names)?;
    Ok(table.into())
}

/// Each argument's value under its title, evaluated with those before it in sight.
fn in_sequence(call: &mut Call) -> Result<Vec<(Text, Value)>> {
    let mask = Mask::new(call, &Value::Null)?;
    let mut entries = Vec::new();
    for dot in quosures(call)? {
        let (title, value) = (dot.title(), mask.eval(call, &dot.quosure)?);
        mask.set(title.as_str(), value.clone());
        entries.push((title, value));
    }
    Ok(entries)
}

fn lst(call: &mut Call) -> Result<Value> {
    in_sequence(call).map(Value::record)
}

/// A table of one row. What cannot be a column goes into a list.
pub fn one_row(entries: Vec<(Text, Value)>) -> Result<Tibble> {
    let mut table = Tibble::with_rows(1);
    for (name, value) in entries {
        let cell = if is_vector(&value) { value } else { Value::list([value]) };
        table.push(name.clone(), recycled(cell, 1, name.as_str())?);
    }
    Ok(table)
}

fn tibble_row(call: &mut Call) -> Result<Value> {
    let mut table = one_row(in_sequence(call)?)?;
    table.names = repaired_as(call, ".name_repair", &table.names)?;
    Ok(table.into())
}

fn tribble(call: &mut Call) -> Result<Value> {
    let values = Vec::from_iter(dynamic_dots(call)?.into_iter().map(|it| it.value));
    let heading = |value: &Value| match &value.as_call_to(sym::TILDE)?.arguments[..] {
        [name] => name.value.as_symbol().map(Text::from),
        _ => None,
    };
    let names = Vec::from_iter(values.iter().map_while(heading));
    let (cells, width) = (&values[names.len()..], names.len());
    if width == 0 && !cells.is_empty() {
        bail!("Must specify at least one column using the `~name` syntax.");
    } else if !cells.len().is_multiple_of(width) {
        bail!(
            "Data must be rectangular: {} cells do not fill rows of {width} columns.",
            cells.len()
        );
    }
    let mut table = Tibble::with_rows(cells.len() / width.max(1));
    for (j, name) in names.into_iter().enumerate() {
        let own = Vec::from_iter(cells.iter().skip(j).step_by(width).cloned());
        let is_single = |cell: &Value| cell.kind() < Kind::List && cell.row_count() == 1;
        let column = match own.iter().all(is_single) {
            true if own.is_empty() => Value::NA.recycle(0)?,
            true => {
                combined(&own).map_err(|it| it.hint(format!("this is in the column {name}")))?
            }
            false => Value::list(own),
        };
        table.push(name, column);
    }
    Ok(table.into())
}

fn new_tibble(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let columns = x.coerce::<Value>()?.to_vec();
    let rows = call.optional("nrow")?.or(columns.first().map(Value::row_count)).unwrap_or(0);
    let names = x.names().unwrap_or_default().to_vec();
    if names.len() != columns.len() {
        bail!("Columns must be named.");
    }
    let own = call.optional::<Vector<Text>>("class")?.unwrap_or_default();
    let classes = own.iter().map(Text::as_str).filter(|class| !CLASSES.contains(class));
    let mut table = Tibble { names, columns, rows }.like(&x);
    for arg in call.dots()? {
        if let Some(name) = arg.name {
            table = table.with_attribute(name, arg.value);
        }
    }
    Ok(table.with_class(&Vec::from_iter(classes.chain(CLASSES.iter().copied()))))
}
