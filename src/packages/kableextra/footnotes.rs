//! Notes under a table.

use super::formats::restyle;
use super::groups::on_lines;
use super::latex::footnotes as latex;
use super::markup::{Markup, words};
use crate::eval::{Builtin, Call};
use crate::packages::knitr::kable::{Format, strings};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "footnote(kable_input, general = NULL, number = NULL, alphabet = NULL, symbol = NULL, \
         footnote_order = c(\"general\", \"number\", \"alphabet\", \"symbol\"), \
         footnote_as_chunk = FALSE, escape = TRUE, threeparttable = FALSE, \
         fixed_small_size = FALSE, general_title = \"Note: \", number_title = \"\", \
         alphabet_title = \"\", symbol_title = \"\", title_format = \"italic\")",
        |call| restyle(call, footnote, latex::footnote),
    )
    .help("Puts notes under a table.")
    .example("footnote(kbl(head(cars)), general = \"From the 1920s.\")"),
    Builtin::new(
        "add_footnote(input, label = NULL, notation = \"alphabet\", threeparttable = FALSE, \
         escape = TRUE)",
        add_footnote,
    )
    .inert(&["threeparttable", "escape"])
    .help("Puts marked notes under a table.")
    .example("add_footnote(kbl(head(cars)), \"From the 1920s.\")"),
    Builtin::new("footnote_marker_number(x, format = NULL)", |call| marker(call, "number"))
        .help("The raised number of a note, for a table with escape = FALSE.")
        .example("footnote_marker_number(2)"),
    Builtin::new("footnote_marker_alphabet(x, format = NULL)", |call| marker(call, "alphabet"))
        .help("The raised letter of a note, for a table with escape = FALSE.")
        .example("footnote_marker_alphabet(2)"),
    Builtin::new("footnote_marker_symbol(x, format = NULL)", |call| marker(call, "symbol"))
        .help("The raised symbol of a note, for a table with escape = FALSE.")
        .example("footnote_marker_symbol(2)"),
];

pub const NOTATIONS: [&str; 4] = ["alphabet", "number", "symbol", "none"];

fn marker(call: &mut Call, notation: &str) -> Result<Value> {
    let position = call.arg::<usize>("x")?.clamp(1, 1000) - 1;
    let text = match Format::chosen(call, Format::Html)? {
        Format::Latex => {
            format!("\\textsuperscript{{{}}}", latex::marker(notation, position))
        }
        _ => format!("<sup>{}</sup>", mark(notation, position)),
    };
    Ok(text.into())
}

pub fn mark(notation: &str, position: usize) -> String {
    const SYMBOLS: [&str; 5] = ["*", "†", "‡", "§", "¶"];
    match notation {
        "number" => (position + 1).to_string(),
        "alphabet" => ('a'..='z').cycle().nth(position).into_iter().collect(),
        "symbol" => SYMBOLS[position % SYMBOLS.len()].repeat(position / SYMBOLS.len() + 1),
        _ => String::new(),
    }
}

fn marked(notation: &str, notes: &[String]) -> Vec<String> {
    let note = |(at, note)| format!("<sup>{}</sup> {note}", mark(notation, at));
    notes.iter().enumerate().map(note).collect()
}

fn add_foot(table: &mut Markup, rows: &str) {
    table.0 = table.0.replacen("</table>", &format!("<tfoot>{rows}</tfoot>\n</table>"), 1);
}

/// The kinds of note that `footnote` was given, in their order, each with its notes and title.
pub fn kinds(call: &mut Call) -> Result<Vec<(&'static str, Value, String)>> {
    let order = strings(&call.value("footnote_order")?)?;
    let mut kinds = vec![
        ("general", call.value("general")?, call.arg("general_title")?),
        ("number", call.value("number")?, call.arg("number_title")?),
        ("alphabet", call.value("alphabet")?, call.arg("alphabet_title")?),
        ("symbol", call.value("symbol")?, call.arg("symbol_title")?),
    ];
    kinds.retain(|(_, notes, _)| !notes.is_empty());
    kinds.sort_by_key(|(kind, ..)| order.iter().position(|own| own == kind));
    Ok(kinds)
}

fn footnote(call: &mut Call, table: &mut Markup) -> Result<()> {
    let title_style = |format: &String| match format.as_str() {
        "bold" => "font-weight: bold;",
        "underline" => "text-decoration: underline;",
        _ => "font-style: italic;",
    };
    let style: String = strings(&call.value("title_format")?)?.iter().map(title_style).collect();
    let row =
        |html: String| format!("<tr><td style=\"padding: 0; \" colspan=\"100%\">{html}</td></tr>");
    let mut rows = Vec::new();
    for (kind, notes, title) in kinds(call)? {
        let notes = marked(kind, &words(call, &notes)?);
        let title = (!title.is_empty()).then(|| format!("<span style=\"{style}\">{title}</span>"));
        if call.arg("footnote_as_chunk")? {
            let parts: Vec<String> = title.into_iter().chain(notes).collect();
            rows.push(row(format!("\n{}", parts.join(" "))));
        } else {
            rows.extend(title.map(row));
            rows.extend(notes.iter().map(|note| row(format!("\n{note}"))));
        }
    }
    table.extend_attribute("style", "", "border-bottom: 0;");
    add_foot(table, &on_lines(&rows));
    Ok(())
}

fn add_footnote(call: &mut Call) -> Result<Value> {
    let (input, label) = (call.value("input")?, call.value("label")?);
    let notation = call.choice_among("notation", &NOTATIONS)?;
    if let format @ (Format::Pipe | Format::Simple) = Format::of(&input)? {
        let note = |(at, note): (usize, &String)| match mark(notation, at).as_str() {
            "" => note.clone(),
            mark => format!("^{mark}^{note}"),
        };
        let notes: Vec<String> = strings(&label)?.iter().enumerate().map(note).collect();
        let foot = [String::new(), "__Note:__".into(), notes.join(" ")];
        return Ok(format.value([strings(&input)?, foot.into()].concat()));
    }
    restyle(call, add_marked_notes, latex::add_footnote)
}

fn add_marked_notes(call: &mut Call, table: &mut Markup) -> Result<()> {
    let (notation, label) = (call.choice_among("notation", &NOTATIONS)?, call.value("label")?);
    let row = |note: &String| {
        format!("\n<tr>\n<td style = 'padding: 0; border:0;' colspan='100%'>{note}</td>\n</tr>")
    };
    let rows: String = marked(notation, &words(call, &label)?).iter().map(row).collect();
    add_foot(table, &(rows + "\n"));
    Ok(())
}
