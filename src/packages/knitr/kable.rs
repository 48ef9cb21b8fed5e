//! knitr's `kable`: a data frame or a matrix as a Markdown table.

use super::knitting::{as_literal, strings};
use crate::eval::{Builtin, Call};
use crate::value::{Result, Value};
use crate::{args, bail};
use unicode_width::UnicodeWidthStr;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("kable(x, format, digits = getOption(\"digits\"), row.names = NA, col.names = NA, align = NULL, caption = NULL, label = NULL, format.args = list(), escape = TRUE, ...)", kable)
        .unsupported(&["label"])
        .inert(&["booktabs", "longtable", "linesep", "table.attr", "valign", "position", "centering", "vline", "toprule", "bottomrule", "midrule", "format.args"])
        .help("A data frame or matrix as a table for a report.")
        .example("kable(head(cars), caption = \"Stopping distances\")"),
];

struct Column {
    /// The heading comes first.
    cells: Vec<String>,
    align: char,
}

fn kable(call: &mut Call) -> Result<Value> {
    let on_page = call.session.console.takes_more_than_text();
    match call.optional::<String>("format")?.as_deref() {
        None | Some("pipe" | "markdown") => {}
        // On a page, these give the same table.
        Some("html" | "simple" | "pandoc") if on_page => {}
        Some(other) => {
            bail!("betahat does not support format = \"{other}\" of kable(), only \"pipe\"")
        }
    }
    let (mut columns, rows) = formatted(call)?;
    let variables = columns.len();
    let align = call.value("align")?;
    let align = strings(call, &align)?.concat();
    columns.iter_mut().zip(align.chars().cycle()).for_each(|(column, side)| column.align = side);
    let are_named =
        rows.iter().zip(1..).any(|(name, number): (_, usize)| *name != number.to_string());
    let shows_rows =
        if call.value("row.names")?.any_missing() { are_named } else { call.arg("row.names")? };
    if shows_rows {
        columns.insert(0, Column { cells: [vec![String::new()], rows].concat(), align: 'l' });
    }
    let escapes: bool = call.arg("escape")?;
    for cell in columns.iter_mut().flat_map(|column| &mut column.cells) {
        *cell = if escapes { as_literal(cell) } else { cell.replace('|', "\\|") };
    }
    rename(call, &mut columns, variables)?;
    let caption = call.value("caption")?;
    let mut lines: Vec<String> = strings(call, &caption)?
        .iter()
        .flat_map(|text| [format!("Table: {text}"), String::new()])
        .collect();
    lines.extend(pipe_table(&columns));
    Ok(Value::texts(lines.iter().map(String::as_str)).with_class(&["knitr_kable"]))
}

/// The columns of `x`, and the names of its rows.
fn formatted(call: &mut Call) -> Result<(Vec<Column>, Vec<String>)> {
    let mut x = call.value("x")?;
    if x.matrix_shape().is_some() && !x.inherits("data.frame") {
        x = x.unclassed();
    }
    let frame = call.invoke("as.data.frame", args![&x])?;
    let headings = strings(call, &frame.names().unwrap_or_default().into())?;
    let digits = call.value("digits")?;
    let digits = call.invoke("rep_len", args![digits, headings.len() as f64])?;
    let mut columns = Vec::new();
    let values = frame.elements::<Value>().unwrap_or_default();
    for (at, (values, heading)) in values.iter().zip(&headings).enumerate() {
        let is_numeric = values.is_numeric() && !values.is_object();
        let shown = if is_numeric {
            let digits = call.invoke("[", args![&digits, (at + 1) as f64])?;
            let rounded = call.invoke("round", args![values, digits])?;
            let settings = call.value("format.args")?;
            let settings = call.invoke("c", args![Value::list([rounded]), settings])?;
            call.invoke("do.call", args!["format", settings])?
        } else {
            call.invoke("as.character", args![values])?
        };
        let heading = match x.dim() {
            None if x.is_atomic() => "x",
            Some([_, _]) if x.is_atomic() && x.dimnames().along(1).is_none() => "",
            _ => heading,
        };
        let cells = [vec![heading.into()], strings(call, &shown)?].concat();
        columns.push(Column { cells, align: if is_numeric { 'r' } else { 'l' } });
    }
    let rows = call.invoke("rownames", args![&frame])?;
    Ok((columns, strings(call, &rows)?))
}

/// Headings that the author gives are Markdown, so they may hold mathematics.
fn rename(call: &mut Call, columns: &mut [Column], variables: usize) -> Result<()> {
    let given = call.value("col.names")?;
    if given.len() == 1 && given.any_missing() {
        return Ok(());
    }
    if !given.is_null() && given.len() != variables && given.len() != columns.len() {
        bail!("'col.names' has {} names for {variables} columns", given.len());
    }
    let mut names = strings(call, &given)?;
    for column in columns.iter_mut().rev() {
        column.cells[0] = names.pop().unwrap_or_default().replace('|', "\\|");
    }
    Ok(())
}

fn pipe_table(columns: &[Column]) -> Vec<String> {
    let height = columns.first().map_or(0, |column| column.cells.len() + 1);
    let mut lines = vec![String::from("|"); height];
    for Column { cells, align } in columns {
        let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0).max(2) + 1;
        let pad = |cell: &String| {
            let room = width - cell.width();
            let before = match align {
                'r' => room,
                'c' => room / 2,
                _ => 0,
            };
            format!("{}{cell}{}", " ".repeat(before), " ".repeat(room - before))
        };
        let mut padded: Vec<String> = cells.iter().map(pad).collect();
        let (left, right) =
            (if *align == 'r' { '-' } else { ':' }, if *align == 'l' { '-' } else { ':' });
        padded.insert(1, format!("{left}{}{right}", "-".repeat(width - 2)));
        lines.iter_mut().zip(padded).for_each(|(line, cell)| *line += &(cell + "|"));
    }
    lines
}
