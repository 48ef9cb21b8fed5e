//! A data frame as a picture.

use crate::args;
use crate::eval::{Builtin, Call, spelled};
use crate::packages::ggplot2::grobs::grob;
use crate::packages::ggplot2::output::show;
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tableGrob(d, rows = rownames(d), cols = colnames(d), theme = NULL)", table)
        .help("A data frame or a matrix as a picture, to arrange beside plots.")
        .example("grid.arrange(tableGrob(head(cars), rows = NULL))"),
    Builtin::new("grid.table(d, rows = rownames(d), cols = colnames(d), theme = NULL)", |call| {
        let table = table(call)?;
        show(call, &table).map(|()| Value::Null)
    })
    .invisible()
    .help("Draws a data frame or a matrix.")
    .example("grid.table(head(cars))"),
    Builtin::new("ttheme_default(base_size = 12, ...)", |call| theme(call, false))
        .help("Shaded rows, for tableGrob.")
        .example("grid.table(head(cars), theme = ttheme_default(8))"),
    Builtin::new("ttheme_minimal(base_size = 12, ...)", |call| theme(call, true))
        .help("Text alone, for tableGrob.")
        .example("grid.table(head(cars), theme = ttheme_minimal())"),
];

fn theme(call: &mut Call, is_plain: bool) -> Result<Value> {
    if !call.dots()?.is_empty() {
        call.warn("betahat takes only `base_size` for the theme of a table.")?;
    }
    Ok(Settings::supplied(call)?.with("is_plain", is_plain).into())
}

fn table(call: &mut Call) -> Result<Value> {
    let data = call.value("d")?;
    let frame = call.invoke(
        "as.data.frame",
        args![if data.inherits("table") { data.unclassed() } else { data }],
    )?;
    let (rows, headings) = (call.value("rows")?, spelled(&call.value("cols")?)?);
    let under = |heading: Text, cells: &[Text]| [&[heading], cells].concat().into();
    let mut columns: Vec<Value> = Vec::new();
    if !rows.is_null() {
        columns.push(under(Text::default(), &spelled(&rows)?));
    }
    for (j, column) in frame.coerce::<Value>()?.iter().enumerate() {
        columns.push(under(headings.at(j).unwrap_or_default(), &call.as_texts(column)?));
    }
    let settings = [
        ("columns", Value::list(columns)),
        ("has_row_names", (!rows.is_null()).into()),
        ("theme", call.value("theme")?),
    ];
    Ok(grob("table", settings.into()))
}
