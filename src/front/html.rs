//! Values and events as pieces of HTML, for a notebook or a page. Users' text stays text.
//!
//! A piece has no script, and no style but that of a table.

use super::tags;
use crate::eval::{Event, Session};
use crate::library::io::expanded;
use crate::packages::teach::page;
use crate::plot::devices::svg;
pub use crate::plot::devices::svg::escaped;
use crate::print::grid::Grid;
use crate::print::table::Column;
use crate::print::text::{Align, counted};
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Result, Text, Value};
use crate::{args, error};
use base64::prelude::{BASE64_STANDARD, Engine};

/// How much of a data frame is shown when it is the value of a statement.
pub const MOST_ROWS: usize = 60;
const MOST_COLUMNS: usize = 100;
/// Any other class of frame, such as `anova`, has more to say when it is printed.
const PLAIN_FRAMES: [&str; 3] = ["data.frame", "tbl_df", "spec_tbl_df"];

/// A data frame or a teaching page. Any other value is best printed as R prints it.
pub fn of_value(session: &mut Session, value: &Value) -> Result<Option<String>> {
    if let Some(blocks) = value.attribute("page").filter(|_| value.inherits("lesson")) {
        return lesson(&blocks).map(Some);
    }
    let is_plain = |frame: &DataFrame| {
        // A list column may hold whole fits, which a tibble's own printing sums up.
        frame.columns().iter().all(Value::is_atomic)
            && value.class().first().is_some_and(|class| PLAIN_FRAMES.contains(&class.as_str()))
    };
    let frame = DataFrame::view(value).filter(is_plain);
    frame.map(|frame| of_frame(session, &frame, MOST_ROWS)).transpose()
}

pub fn of_event(event: &Event) -> Result<String> {
    Ok(match event {
        Event::Plot(page) => svg::render(page),
        Event::Table(html) => tags::harmless(html),
        Event::Picture(path) => format!("<img alt=\"\" src=\"{}\">", embedded(path)?),
        Event::Help(text) => format!("<pre class=\"help\">{}</pre>", escaped(text)),
        other => format!("<pre>{}</pre>", escaped(&other.text())),
    })
}

/// The first rows of a frame, with the digits that `print` would give them.
pub fn of_frame(session: &mut Session, frame: &DataFrame, most_rows: usize) -> Result<String> {
    let width = frame.columns().len();
    let shown = frame.select_columns(&Positions::all(width.min(MOST_COLUMNS)));
    let shown = shown.select_rows(&Positions::all(frame.rows().min(most_rows)))?;
    let global = session.global.clone();
    let formatted = session.invoke("format.data.frame", args![shown.clone()], &global)?;
    let column = |header: &str, cells: &[Text], align| Column {
        header: Some(header.into()),
        cells: cells.iter().map(|cell| cell.get().unwrap_or("<NA>").into()).collect(),
        align,
    };
    let mut columns = vec![column("", &shown.row_labels(), Align::Left)];
    let names = formatted.names().unwrap_or_default();
    for (name, cells) in names.iter().zip(&formatted.coerce::<Value>()?) {
        let is_text = frame.column(name.as_str()).is_some_and(|values| !values.is_number_like());
        let align = if is_text { Align::Left } else { Align::Right };
        columns.push(column(name.as_str(), &cells.coerce::<Text>()?, align));
    }
    let mut title = format!("{}, {}", counted(frame.rows(), "row"), counted(width, "column"));
    if width > MOST_COLUMNS {
        title += &format!(", of which the first {MOST_COLUMNS} are shown");
    }
    Ok(of_grid(&Grid { title, columns, omitted_rows: frame.rows() - shown.rows() }))
}

/// The first column labels the rows.
fn of_grid(grid: &Grid) -> String {
    let cell = |tag: &str, column: &Column, text: &str| {
        let side = match column.align {
            Align::Left => "left",
            Align::Centre => "center",
            Align::Right => "right",
        };
        format!("<{tag} style=\"text-align: {side}\">{}</{tag}>", escaped(text.trim()))
    };
    let mut html = String::from("<table>\n");
    if !grid.title.is_empty() {
        html += &format!("<caption>{}</caption>\n", escaped(&grid.title));
    }
    html += "<thead><tr>";
    for column in &grid.columns {
        html += &cell("th", column, column.header.as_deref().unwrap_or_default());
    }
    html += "</tr></thead>\n<tbody>\n";
    for row in 0..grid.columns.first().map_or(0, |labels| labels.cells.len()) {
        html += "<tr>";
        for (j, column) in grid.columns.iter().enumerate() {
            let text = column.cells.get(row).map_or("", String::as_str);
            html += &cell(if j == 0 { "th" } else { "td" }, column, text);
        }
        html += "</tr>\n";
    }
    html += "</tbody>\n";
    if grid.omitted_rows > 0 {
        let (span, note) = (grid.columns.len(), counted(grid.omitted_rows, "more row"));
        html += &format!("<tfoot><tr><td colspan=\"{span}\">{note}</td></tr></tfoot>\n");
    }
    html + "</table>\n"
}

fn lesson(blocks: &Value) -> Result<String> {
    let mut html = String::from("<div class=\"lesson\">\n");
    let kinds = blocks.names().unwrap_or_default();
    let blocks = blocks.coerce::<Value>()?;
    let blocks: Vec<(&str, &Value)> = kinds.iter().map(Text::as_str).zip(&blocks).collect();
    for run in blocks.chunk_by(|(first, _), (second, _)| first == second) {
        let is_list = run[0].0 == "item";
        html += if is_list { "<ul>\n" } else { "" };
        for (kind, block) in run {
            let text = escaped(block.as_str().unwrap_or_default());
            html += &match *kind {
                "table" => of_grid(&page::grid(block)?),
                "heading" => format!("<h3>{text}</h3>\n"),
                "item" => format!("<li>{text}</li>\n"),
                _ => format!("<p>{text}</p>\n"),
            };
        }
        html += if is_list { "</ul>\n" } else { "" };
    }
    Ok(html + "</div>\n")
}

/// A picture's file as a `data:` address.
pub fn embedded(path: &str) -> Result<String> {
    let refuse = |cause: &str| error!("cannot include the picture '{path}': {cause}");
    let extension = path.rsplit('.').next().unwrap_or_default().to_lowercase();
    let format = match extension.as_str() {
        _ if path.contains("://") => return Err(refuse("save a copy beside the notes")),
        "svg" => "svg+xml",
        "jpg" => "jpeg",
        format @ ("png" | "jpeg" | "gif" | "webp") => format,
        _ => return Err(refuse("a page takes PNG, JPEG, GIF, WebP and SVG")),
    };
    let bytes = std::fs::read(expanded(path)).map_err(|cause| refuse(&cause.to_string()))?;
    Ok(format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(bytes)))
}
