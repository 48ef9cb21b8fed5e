//! Styles for rows, columns and single cells.

use super::formats::restyle;
use super::latex::cells as latex;
use super::markup::{Markup, colours, declared, nth, side, type_styles};
use crate::eval::{Builtin, Call};
use crate::packages::knitr::documents::is_on_page;
use crate::packages::knitr::formats::for_html;
use crate::packages::knitr::kable::{Format, strings};
use crate::value::{Result, Value};

/// Declares `cell_spec` under one of its names.
macro_rules! cell_spec {
    ($name:literal) => {
        Builtin::new(
            concat!(
                $name,
                "(x, format, bold = FALSE, italic = FALSE, monospace = FALSE, underline = FALSE, \
                 strikeout = FALSE, color = NULL, background = NULL, align = NULL, \
                 font_size = NULL, angle = NULL, tooltip = NULL, link = NULL, extra_css = NULL, \
                 escape = TRUE, background_as_tile = TRUE)"
            ),
            cell_spec,
        )
        .help("Values as styled HTML or LaTeX, for a table with escape = FALSE.")
        .example(concat!($name, "(1:2, bold = c(TRUE, FALSE))"))
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "row_spec(kable_input, row, bold = FALSE, italic = FALSE, monospace = FALSE, \
         underline = FALSE, strikeout = FALSE, color = NULL, background = NULL, align = NULL, \
         font_size = NULL, angle = NULL, extra_css = NULL, hline_after = FALSE, \
         extra_latex_after = NULL)",
        |call| restyle(call, row_spec, latex::row_spec),
    )
    .help("Styles rows of a table. The headings are row 0.")
    .example("row_spec(kbl(head(cars)), 1, bold = TRUE)"),
    Builtin::new(
        "column_spec(kable_input, column, width = NULL, bold = FALSE, italic = FALSE, \
         monospace = FALSE, underline = FALSE, strikeout = FALSE, color = NULL, \
         background = NULL, border_left = FALSE, border_right = FALSE, width_min = NULL, \
         width_max = NULL, extra_css = NULL, include_thead = FALSE, latex_column_spec = NULL, \
         latex_valign = \"p\")",
        |call| restyle(call, column_spec, latex::column_spec),
    )
    .help("Styles columns of a table, with one value or one for each row.")
    .example("column_spec(kbl(head(cars)), 2, width = \"5em\", color = \"red\")"),
    cell_spec!("cell_spec"),
    cell_spec!("text_spec"),
    Builtin::new(
        "linebreak(x, align = \"l\", double_escape = FALSE, linebreaker = \"\\n\")",
        linebreak,
    )
    .unsupported(&["double_escape"])
    .help("Text with breaks between its lines, for a table with escape = FALSE.")
    .example("linebreak(\"a\\nb\")"),
];

const TURN: &str = "-webkit-transform: rotate({}deg); -moz-transform: rotate({}deg); \
                        -ms-transform: rotate({}deg); -o-transform: rotate({}deg); \
                        transform: rotate({}deg);";

fn row_spec(call: &mut Call, table: &mut Markup) -> Result<()> {
    let rows = Markup::places(call, "row", table.shape().0)?;
    let align = call.optional::<String>("align")?;
    let style = [
        type_styles(call, 0)?.concat(),
        colours(call, 0)?,
        align.map(|letter| format!("text-align: {};", side(&letter))).unwrap_or_default(),
        declared(call, "font_size", 0, "font-size: {}px;")?,
        declared(call, "angle", 0, TURN)?,
        declared(call, "extra_css", 0, "{}")?,
    ]
    .concat();
    table.edit_cells(|cell| {
        if rows.contains(&cell.row) {
            cell.add_style(&style);
        }
    });
    Ok(())
}

fn column_style(call: &mut Call, position: usize) -> Result<String> {
    let mut style = [
        declared(call, "width", position, "width: {}; ")?,
        declared(call, "width_min", position, "min-width: {}; ")?,
        declared(call, "width_max", position, "max-width: {}; ")?,
        type_styles(call, position)?.concat(),
        colours(call, position)?,
    ]
    .concat();
    for (name, property) in [("border_left", "border-left"), ("border_right", "border-right")] {
        let border = nth(call, name, position)?;
        if let Some(line) = border.as_str().or(border.is_true().then_some("1px solid")) {
            style += &format!("{property}:{line};");
        }
    }
    Ok(style + &declared(call, "extra_css", position, "{}")?)
}

fn column_spec(call: &mut Call, table: &mut Markup) -> Result<()> {
    let (height, width) = table.shape();
    let columns = Markup::places(call, "column", width)?;
    let first = usize::from(!call.arg::<bool>("include_thead")?);
    let styles = (0..=height).map(|at| column_style(call, at)).collect::<Result<Vec<_>>>()?;
    table.edit_cells(|cell| {
        if cell.row >= first && columns.contains(&cell.column) {
            cell.add_style(&styles[cell.row - first]);
        }
    });
    Ok(())
}

fn cell_spec(call: &mut Call) -> Result<Value> {
    const TILE: &str = "border-radius: 4px; padding-right: 4px; padding-left: 4px; \
                        background-color: {} !important;";
    const TOOLTIP: &str = r#"data-toggle="tooltip" data-container="body" data-placement="right""#;
    let (x, escapes) = (call.value("x")?, call.arg::<bool>("escape")?);
    let texts = call.as_texts(&x)?;
    if Format::chosen(call, Format::Html)? == Format::Latex {
        return latex::cell_spec(call, &texts.into());
    }
    let background =
        if call.arg("background_as_tile")? { TILE } else { "background-color: {} !important;" };
    let mut spans = Vec::new();
    for (at, text) in texts.iter().enumerate() {
        let style = [
            type_styles(call, at)?.join(" "),
            declared(call, "color", at, "color: {} !important;")?,
            declared(call, "background", at, background)?,
            declared(call, "extra_css", at, "{}")?,
            declared(call, "align", at, "text-align: {};")?,
            declared(call, "font_size", at, "font-size: {}px;")?,
        ];
        let text = if escapes { for_html(text.as_str()) } else { text.to_string() };
        let mut attribute = |name: &str| -> Result<Option<String>> {
            Ok(nth(call, name, at)?.as_str().map(for_html))
        };
        let tip = attribute("tooltip")?.map(|tip| format!("{TOOLTIP} title=\"{tip}\""));
        let attributes = format!("style=\" {}\" {}", style.concat(), tip.unwrap_or_default());
        let span = match attribute("link")? {
            Some(link) => format!("<a href=\"{link}\" {attributes}>{text}</a>"),
            None => format!("<span {attributes}>{text}</span>"),
        };
        spans.push(match declared(call, "angle", at, TURN)?.as_str() {
            "" => span,
            turn => format!("<span style=\"{turn} display: inline-block; \">{span}</span>"),
        });
    }
    Ok(Value::texts(spans))
}

fn linebreak(call: &mut Call) -> Result<Value> {
    let (breaker, align) = (call.arg::<String>("linebreaker")?, call.arg::<String>("align")?);
    let is_on_page = is_on_page(call.session);
    let broken = |text: String| match text.contains(&breaker) {
        false => text,
        true if is_on_page => text.replace(&breaker, "<br>"),
        true => format!("\\makecell[{align}]{{{}}}", text.replace(&breaker, "\\\\")),
    };
    Ok(Value::texts(strings(&call.value("x")?)?.into_iter().map(broken)))
}
