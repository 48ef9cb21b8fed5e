//! Labels over groups of columns and of rows.

use super::formats::restyle;
use super::latex::groups as latex;
use super::markup::{Markup, colours, declared, side, type_styles, words};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::packages::knitr::kable::strings;
use crate::value::{DataFrame, Result, Value};
use std::ops::RangeInclusive;

/// Declares `pack_rows` under one of its names.
macro_rules! pack_rows {
    ($name:literal) => {
        Builtin::new(
            concat!(
                $name,
                "(kable_input, group_label = NULL, start_row = NULL, end_row = NULL, index = NULL, \
                 label_row_css = NULL, latex_gap_space = \"0.3em\", escape = TRUE, bold = TRUE, \
                 italic = FALSE, indent = TRUE, color = NULL, background = NULL, ...)"
            ),
            |call| restyle(call, pack_rows, latex::pack_rows),
        )
        .help("Puts a label over some rows of a table.")
        .example(concat!($name, "(kbl(head(cars)), \"Slowest\", 1, 2)"))
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "add_header_above(kable_input, header = NULL, bold = FALSE, italic = FALSE, \
         monospace = FALSE, underline = FALSE, strikeout = FALSE, align = \"c\", color = NULL, \
         background = NULL, font_size = NULL, escape = TRUE, line = TRUE, line_sep = 3, \
         extra_css = NULL, include_empty = FALSE)",
        |call| restyle(call, add_header_above, latex::add_header_above),
    )
    .help("Puts labels over the headings, each across the number of columns that it names.")
    .example("add_header_above(kbl(head(cars)), c(\"Measured\" = 2))"),
    pack_rows!("pack_rows"),
    pack_rows!("group_rows"),
    Builtin::new("add_indent(kable_input, positions)", |call| {
        restyle(call, add_indent, latex::add_indent)
    })
    .help("Indents some rows of a table.")
    .example("add_indent(kbl(head(cars)), 2:3)"),
    Builtin::new(
        "collapse_rows(kable_input, columns = NULL, valign = c(\"middle\", \"top\", \
         \"bottom\"), ...)",
        |call| restyle(call, collapse_rows, latex::collapse_rows),
    )
    .help("Merges equal cells that stand one under another.")
    .example("collapse_rows(kbl(head(cars)), 1)"),
];

/// Makes an author's words fit for the table's format.
type Words = fn(&mut Call, &Value) -> Result<Vec<String>>;

/// Labels with their spans, from `c("a", b = 2)`.
fn spans(call: &mut Call, name: &str, words: Words) -> Result<Vec<(String, usize)>> {
    let mut given = call.value(name)?;
    if let Some([labels, counts]) = DataFrame::view(&given).as_ref().map(DataFrame::columns) {
        given = counts.clone().with_names(Some(call.as_texts(labels)?));
    }
    let names = words(call, &given.names().unwrap_or_default().into())?;
    let mut spans = Vec::new();
    for (at, value) in words(call, &given.bare())?.into_iter().enumerate() {
        spans.push(match (names.get(at).filter(|name| !name.is_empty()), value.parse()) {
            (Some(label), Ok(span)) => (label.clone(), span),
            (Some(label), Err(_)) => {
                bail!("'{label}' in '{name}' must have a count, not '{value}'")
            }
            (None, _) => (value, 1),
        });
    }
    Ok(spans)
}

pub fn header_spans(call: &mut Call, words: Words, width: usize) -> Result<Vec<(String, usize)>> {
    let spans = spans(call, "header", words)?;
    let covered = spans.iter().fold(0, |sum: usize, (_, span)| sum.saturating_add(*span));
    if covered != width {
        bail!("the new header row spans {covered} columns, and the table has {width}");
    }
    Ok(spans)
}

fn add_header_above(call: &mut Call, table: &mut Markup) -> Result<()> {
    let spans = header_spans(call, words, table.shape().1)?;
    let (border, line) = match table.has_class("lightable") {
        true => ("", "border-bottom: 1px solid #111111; margin-bottom: -1px; "),
        false => ("border-bottom:hidden;", "border-bottom: 1px solid #ddd; padding-bottom: 5px; "),
    };
    let line = if call.arg("line")? { line } else { "" };
    let (gap, sides) = (call.arg::<f64>("line_sep")?, strings(&call.value("align")?)?);
    let mut cells = Vec::new();
    for (at, (label, span)) in spans.iter().enumerate() {
        let mut style = format!(
            "{border}padding-bottom:0; padding-left:{gap}px;padding-right:{gap}px;text-align: {}; ",
            sides.iter().cycle().nth(at).map_or("center", |letter| side(letter))
        );
        let own = type_styles(call, at)?.into_iter().filter(|own| !own.is_empty());
        style.extend(own.map(|own| format!("{own} ")));
        style += &colours(call, at)?;
        style += &declared(call, "font_size", at, "font-size: {}px;")?;
        style += &declared(call, "extra_css", at, "{}")?;
        cells.push(if label.trim().is_empty() && !call.arg::<bool>("include_empty")? {
            format!("<th style=\"empty-cells: hide;{border}\" colspan=\"{span}\"></th>")
        } else {
            format!(
                "<th style=\"{style}\" colspan=\"{span}\"><div style=\"{line}\">{label}</div></th>"
            )
        });
    }
    let row = format!("\n<tr>{}</tr>", on_lines(&cells));
    table.0 = match table.0.split_once("<thead>") {
        Some((before, after)) => format!("{before}<thead>{row}{after}"),
        None => table.0.replacen("<tbody>", &format!("<thead>{row}</thead>\n<tbody>"), 1),
    };
    Ok(())
}

/// The children of an element. A lone one stays on its parent's line.
pub fn on_lines(children: &[String]) -> String {
    match children {
        [only] => only.clone(),
        _ => format!("\n{}\n", children.join("\n")),
    }
}

fn indent(table: &mut Markup, is_chosen: impl Fn(usize) -> bool) {
    table.edit_cells(|cell| {
        if cell.column == 1 && is_chosen(cell.row) && !cell.html.contains(" indentlevel=") {
            cell.add_style("padding-left: 2em;");
            cell.add_attribute("indentlevel", 1);
        }
    });
}

fn add_indent(call: &mut Call, table: &mut Markup) -> Result<()> {
    let rows = Markup::places(call, "positions", table.shape().0)?;
    indent(table, |row| rows.contains(&row));
    Ok(())
}

/// The labels that `pack_rows` was given, each with its rows.
pub fn groups(
    call: &mut Call,
    words: Words,
    height: usize,
) -> Result<Vec<(String, RangeInclusive<usize>)>> {
    let (mut groups, mut done) = (Vec::new(), 0_usize);
    if call.value("index")?.is_null() {
        let label = call.value("group_label")?;
        let rows = call.arg("start_row")?..=call.arg("end_row")?;
        groups.push((words(call, &label)?.concat(), rows));
    }
    for (label, span) in spans(call, "index", words)? {
        let rows = done.saturating_add(1)..=done.saturating_add(span);
        done = *rows.end();
        if !label.trim().is_empty() {
            groups.push((label, rows));
        }
    }
    for (label, rows) in &groups {
        if rows.is_empty() || *rows.start() == 0 || *rows.end() > height {
            bail!("the group '{label}' must lie within the {height} rows of the table");
        }
    }
    Ok(groups)
}

fn pack_rows(call: &mut Call, table: &mut Markup) -> Result<()> {
    let (height, width) = table.shape();
    let usual = if table.has_class("lightable") { "0" } else { "1px solid" };
    let style = call.optional("label_row_css")?.unwrap_or(format!("border-bottom: {usual};"));
    let style = style + &colours(call, 0)?;
    for (mut label, rows) in groups(call, words, height)? {
        for (name, tag) in [("bold", "strong"), ("italic", "em")] {
            if call.arg(name)? {
                label = format!("<{tag}>{label}</{tag}>");
            }
        }
        if call.arg("indent")? {
            indent(table, |row| rows.contains(&row));
        }
        let body = table.0.find("<tbody>").unwrap_or(0);
        let mut openings = table.0[body..].match_indices("<tr>\n   ");
        if let Some((at, _)) = openings.nth(rows.start() - 1) {
            let row = format!(
                "<tr grouplength=\"{}\"><td colspan=\"{width}\" \
                 style=\"{style}\">{label}</td></tr>\n",
                rows.count()
            );
            table.0.insert_str(body + at, &row);
        }
    }
    Ok(())
}

fn collapse_rows(call: &mut Call, table: &mut Markup) -> Result<()> {
    let width = table.shape().1;
    let columns = match call.value("columns")? {
        Value::Null => (1..=width).collect(),
        _ => Markup::places(call, "columns", width)?,
    };
    let style = format!("vertical-align: {} !important;", call.choice("valign")?);
    for column in columns {
        let mut texts = Vec::new();
        table.edit_cells(|cell| {
            if cell.column == column && cell.row > 0 {
                texts.push(cell.text().to_string());
            }
        });
        // The first cell of a run spans it, and the others span nothing.
        let runs = texts.chunk_by(|a, b| a == b).map(<[String]>::len);
        let mut spans =
            runs.flat_map(|length| (0..length).map(move |at| if at == 0 { length } else { 0 }));
        table.edit_cells(|cell| {
            if cell.column == column && cell.row > 0 {
                match spans.next() {
                    Some(0) => cell.remove(),
                    Some(span @ 2..) => {
                        cell.add_style(&style);
                        cell.add_attribute("rowspan", span);
                    }
                    _ => {}
                }
            }
        });
    }
    Ok(())
}
