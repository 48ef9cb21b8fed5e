//! The functions of knitr that course notes call.

use crate::eval::{Builtin, Call};
use crate::value::{Result, Symbol, Value};
use crate::{args, bail};
use std::collections::BTreeMap;
use unicode_width::UnicodeWidthStr;

pub const BUILTINS: &[Builtin] = &[
    Builtin::constant("opts_chunk", accessors)
        .help("The options that later chunks of notes start from.")
        .example("opts_chunk$set(echo = FALSE); opts_chunk$get(\"echo\")"),
    Builtin::new("opts_chunk.set(...)", set_defaults).invisible(),
    Builtin::new("opts_chunk.get(name)", |call| {
        let name = call.arg::<crate::value::Text>("name")?;
        Ok(call.session.state::<Knitting>().default_of(name.as_str()))
    }),
    Builtin::constant("opts_knit", accessors)
        .help("The options of knitr itself. Of these, root.dir takes effect at once.")
        .example("opts_knit$set(progress = FALSE); opts_knit$get(\"progress\")"),
    Builtin::new("opts_knit.set(...)", set_settings).invisible(),
    Builtin::new("opts_knit.get(name)", |call| {
        let name = call.arg::<String>("name")?;
        Ok(call.session.state::<Knitting>().settings.get(&name).into())
    }),
    Builtin::new("kable(x, format, digits = getOption(\"digits\"), row.names = NA, col.names = NA, align = NULL, caption = NULL, label = NULL, format.args = list(), escape = TRUE, ...)", kable)
        .unsupported(&["label"])
        .help("A data frame or matrix as a table for a report.")
        .example("kable(head(cars), caption = \"Stopping distances\")"),
    Builtin::new("print.knitr_kable(x, ...)", print_table).invisible(),
    Builtin::new("include_graphics(path, ...)", |call| Ok(call.value("path")?.with_class(&["knit_image_paths"])))
        .help("Puts pictures from files into a report.")
        .example("include_graphics(\"design.png\")"),
    Builtin::new("print.knit_image_paths(x, ...)", print_pictures).invisible(),
];

pub enum Insert {
    Markdown(String),
    /// The path of a file.
    Picture(String),
}

#[derive(Default)]
pub struct Knitting {
    defaults: BTreeMap<String, Value>,
    settings: BTreeMap<String, Value>,
    /// Takes tables and pictures while a page is being written.
    pub page: Option<Box<dyn Fn(Insert)>>,
}

impl Knitting {
    pub fn default_of(&self, option: &str) -> Value {
        self.defaults.get(option).cloned().unwrap_or_default()
    }
}

/// `text` written so that Markdown reads no markup in it.
pub fn as_literal(text: &str) -> String {
    let mut literal = String::new();
    for character in text.chars() {
        if "\\`*_[]<>&|$#~".contains(character) {
            literal.push('\\');
        }
        literal.push(if character == '\n' { ' ' } else { character });
    }
    literal
}

fn accessors(call: &mut Call) -> Result<Value> {
    let function = |verb| {
        let name = Symbol::new(&format!("{}.{verb}", call.name()));
        Ok((verb, call.session.builtin_named(name)?))
    };
    Ok(Value::record(["set", "get"].into_iter().map(function).collect::<Result<Vec<_>>>()?))
}

/// The options that were given one by one, or in one list.
fn given_options(call: &mut Call) -> Result<BTreeMap<String, Value>> {
    let mut given = call.dots_list()?;
    if given.names().is_none()
        && let Some([list]) = given.elements::<Value>()
    {
        given = list.clone();
    }
    let names = given.names().unwrap_or_default();
    let values = given.elements::<Value>().unwrap_or_default().iter().cloned();
    Ok(names.iter().map(|name| name.as_str().to_string()).zip(values).collect())
}

fn set_defaults(call: &mut Call) -> Result<Value> {
    let given = given_options(call)?;
    call.session.state::<Knitting>().defaults.extend(given);
    Ok(Value::Null)
}

fn set_settings(call: &mut Call) -> Result<Value> {
    /// These concern only knitr's own reports of progress.
    const HARMLESS: [&str; 2] = ["progress", "verbose"];
    for (name, value) in given_options(call)? {
        if name == "root.dir" {
            if !value.is_null() {
                call.invoke("setwd", args![&value])?;
            }
        } else if !HARMLESS.contains(&name.as_str()) {
            bail!("betahat does not support the option '{name}' of opts_knit");
        }
        call.session.state::<Knitting>().settings.insert(name, value);
    }
    Ok(Value::Null)
}

struct Column {
    /// The heading comes first.
    cells: Vec<String>,
    align: char,
}

fn strings(call: &mut Call, value: &Value) -> Result<Vec<String>> {
    Ok(call.as_texts(value)?.iter().map(|text| text.as_str().trim().into()).collect())
}

fn kable(call: &mut Call) -> Result<Value> {
    let on_page = call.session.state::<Knitting>().page.is_some();
    match call.optional::<String>("format")?.as_deref() {
        None | Some("pipe" | "markdown") => {}
        // On a page, these give the same table.
        Some("html" | "simple" | "pandoc") if on_page => {}
        Some(other) => {
            bail!("betahat does not support format = \"{other}\" of kable(), only \"pipe\"")
        }
    }
    let mut x = call.value("x")?;
    let is_vector = x.is_atomic() && x.dim().is_none();
    if x.matrix_shape().is_some() && !x.inherits("data.frame") {
        x = x.unclassed();
    }
    let frame = call.invoke("as.data.frame", args![&x])?;
    let unnamed = x.matrix_shape().is_some() && x.dimnames().along(1).is_none() && x.is_atomic();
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
        let heading = if is_vector {
            "x"
        } else if unnamed {
            ""
        } else {
            heading
        };
        let cells = [vec![heading.into()], strings(call, &shown)?].concat();
        columns.push(Column { cells, align: if is_numeric { 'r' } else { 'l' } });
    }
    let align = call.value("align")?;
    let align = strings(call, &align)?.concat();
    columns.iter_mut().zip(align.chars().cycle()).for_each(|(column, side)| column.align = side);
    let rows = call.invoke("rownames", args![&frame])?;
    let rows = strings(call, &rows)?;
    let are_named =
        rows.iter().zip(1..).any(|(name, number): (_, usize)| *name != number.to_string());
    let wants_rows = call.value("row.names")?;
    if if wants_rows.any_missing() { are_named } else { call.arg("row.names")? } {
        columns.insert(0, Column { cells: [vec![String::new()], rows].concat(), align: 'l' });
    }
    let escapes: bool = call.arg("escape")?;
    for cell in columns.iter_mut().flat_map(|column| &mut column.cells) {
        *cell = if escapes { as_literal(cell) } else { cell.replace('|', "\\|") };
    }
    rename(call, &mut columns, headings.len())?;
    let caption = call.value("caption")?;
    let mut lines: Vec<String> = strings(call, &caption)?
        .iter()
        .flat_map(|text| [format!("Table: {text}"), String::new()])
        .collect();
    lines.extend(pipe_table(&columns));
    Ok(Value::texts(lines.iter().map(String::as_str)).with_class(&["knitr_kable"]))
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

/// Hands `insert` to the page. With no page, its text is printed.
fn insert(call: &mut Call, insert: Insert) -> Result<()> {
    call.session.console.flush()?;
    match (&call.session.state::<Knitting>().page, insert) {
        (Some(page), insert) => page(insert),
        (None, Insert::Markdown(text)) => call.write(&format!("\n\n{text}\n"))?,
        (None, Insert::Picture(path)) => call.write(&format!("![]({path})\n"))?,
    }
    Ok(())
}

fn print_table(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let lines = strings(call, &x.clone().unclassed())?;
    insert(call, Insert::Markdown(lines.join("\n")))?;
    Ok(x)
}

fn print_pictures(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    for path in strings(call, &x.clone().unclassed())? {
        insert(call, Insert::Picture(path))?;
    }
    Ok(x)
}
