//! A data table as text.

use super::assigning::JustAssigned;
use super::ordering::key_of;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::frames::printing::Formatter;
use crate::print::text::{Align, justified};
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Dimnames, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "print.data.table(x, topn = 5, nrows = 100, class = TRUE, row.names = TRUE, \
         print.keys = TRUE, digits = NULL, ...)",
        print,
    )
    .invisible()
    .inert(&["topn", "nrows", "class", "row.names", "print.keys", "digits"]),
    // The real package keeps a pointer on each table.
    Builtin::new("str.data.table(object, ..., give.attr = TRUE)", |call| {
        call.next_method()?;
        if call.arg("give.attr")? {
            call.write(" - attr(*, \".internal.selfref\")=<externalptr> \n")?;
        }
        Ok(Value::Null)
    })
    .invisible()
    .inert(&["object"]),
];

/// The names of the columns stand under the table too from this many rows on.
const ROWS_FOR_A_FOOTER: usize = 20;
/// How many columns of an empty table, or elements of a list's cell, are shown.
const MOST_LISTED: usize = 6;

fn class_label(column: &Value) -> String {
    let class = column.class();
    let short = match class[0].as_str() {
        "character" => "char",
        "numeric" => "num",
        "integer" => "int",
        "logical" => "lgcl",
        "factor" => "fctr",
        "ordered" => "ord",
        "complex" => "cplx",
        "POSIXct" => "POSc",
        "IDate" => "IDat",
        other => other,
    };
    format!("<{short}>")
}

fn list_cell(call: &mut Call, formatter: &Formatter, item: &Value) -> Result<String> {
    if item.is_null() {
        return Ok("[NULL]".into());
    } else if let Some(frame) = DataFrame::view(item) {
        return Ok(format!("<{}[{}x{}]>", item.class()[0], frame.rows(), item.len()));
    } else if !item.is_atomic() {
        return Ok(format!("<{}[{}]>", item.class()[0], item.len()));
    }
    let first = item.select_rows(&Positions::all(item.row_count().min(MOST_LISTED)))?;
    let cells = formatter.cells(call, &first)?;
    let listed = Vec::from_iter(cells.iter().map(Text::as_str)).join(",");
    Ok(if item.len() > MOST_LISTED { format!("{listed},...[{}]", item.len()) } else { listed })
}

fn cells(call: &mut Call, formatter: &Formatter, column: &Value) -> Result<Vec<String>> {
    if let Some(items) = column.elements::<Value>() {
        return items.iter().map(|item| list_cell(call, formatter, item)).collect();
    }
    let cells = formatter.cells(call, column)?;
    Ok(cells.iter().map(|cell| cell.get().unwrap_or("<NA>").into()).collect())
}

fn empty_table(frame: &DataFrame) -> String {
    let names = frame.names();
    if names.is_empty() {
        return "Null data.table (0 rows and 0 cols)\n".into();
    }
    let listed = Vec::from_iter(names.iter().take(MOST_LISTED).map(Text::as_str)).join(",");
    let more = if names.len() > MOST_LISTED { "..." } else { "" };
    format!("Empty data.table (0 rows and {} cols): {listed}{more}\n", names.len())
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, frame): (Value, DataFrame) = (call.value("x")?, call.arg("x")?);
    let assigned = std::mem::take(call.session.state::<JustAssigned>()).0;
    let is_asked_for = call.written.as_language().is_some_and(|written| written.span().is_some());
    if assigned.is_same_vector(&x) && !is_asked_for {
        return Ok(x);
    }
    let key = key_of(&frame)?;
    if !key.is_empty() && call.arg("print.keys")? {
        call.write(&format!(
            "Key: <{}>\n",
            Vec::from_iter(key.iter().map(Text::as_str)).join(", ")
        ))?;
    }
    if frame.rows() == 0 || frame.columns().is_empty() {
        call.write(&empty_table(&frame))?;
    } else {
        let text = laid_out(call, &frame)?;
        call.invoke("print.default", args![text, "quote" => false, "right" => true])?;
    }
    Ok(x)
}

/// A matrix of text with the classes as its first row.
fn laid_out(call: &mut Call, frame: &DataFrame) -> Result<Value> {
    let (rows, ends): (usize, usize) = (frame.rows(), call.arg("topn")?);
    let is_long = rows as f64 > call.arg::<f64>("nrows")? || call.supplied("topn");
    let is_cut = is_long && rows > ends.saturating_mul(2).saturating_add(1);
    let shown = Vec::from_iter((0..rows).filter(|&i| !is_cut || i < ends || i >= rows - ends));
    let has_classes: bool = call.arg("class")?;
    let framed = |mut lines: Vec<String>, gap: &str, name: &str, class: String| {
        if is_cut {
            lines.insert(ends, gap.into());
        } else if rows >= ROWS_FOR_A_FOOTER {
            lines.push(name.into());
            lines.extend(has_classes.then(|| class.clone()));
        }
        has_classes.then_some(class).into_iter().chain(lines).map(Text::from)
    };
    let mut numbers = Vec::from_iter(shown.iter().map(|i| format!("{}:", i + 1)));
    if !call.arg::<bool>("row.names")? {
        numbers.fill(String::new());
    }
    let labels = Vec::from_iter(framed(numbers, "---", "", String::new()));
    let labels = justified(&Vec::from_iter(labels.iter().map(Text::as_str)), Align::Right);
    let formatter = Formatter { style: call.style_with_digits()?, settings: Vec::new() };
    let mut text = Vec::new();
    for (name, column) in frame.select_rows(&shown.into())?.named_columns() {
        text.extend(framed(
            cells(call, &formatter, column)?,
            "",
            name.as_str(),
            class_label(column),
        ));
    }
    let shape = [labels.len(), frame.columns().len()];
    let labels = labels.into_iter().map(Text::from).collect();
    let dimnames = Dimnames::of_matrix(Some(labels), Some(frame.names()));
    Ok(Value::from(text).with_dim(&shape).with_dimnames(dimnames))
}
