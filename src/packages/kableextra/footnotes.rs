//! Notes under a table.

use super::groups::on_lines;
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
        footnote,
    )
    .inert(&["threeparttable", "fixed_small_size", "footnote_as_chunk"])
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
];

fn mark(notation: &str, position: usize) -> String {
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

fn with_foot(table: Markup, rows: &str) -> Value {
    Markup(table.0.replacen("</table>", &format!("<tfoot>{rows}</tfoot>\n</table>"), 1))
        .into_value()
}

fn footnote(call: &mut Call) -> Result<Value> {
    let mut table = Markup::given(call, "kable_input")?;
    let title_style = |format: &String| match format.as_str() {
        "bold" => "font-weight: bold;",
        "underline" => "text-decoration: underline;",
        _ => "font-style: italic;",
    };
    let style: String = strings(&call.value("title_format")?)?.iter().map(title_style).collect();
    let order = strings(&call.value("footnote_order")?)?;
    let mut kinds = [
        ("general", call.value("general")?, call.arg::<String>("general_title")?),
        ("number", call.value("number")?, call.arg("number_title")?),
        ("alphabet", call.value("alphabet")?, call.arg("alphabet_title")?),
        ("symbol", call.value("symbol")?, call.arg("symbol_title")?),
    ];
    kinds.sort_by_key(|(kind, ..)| order.iter().position(|own| own == kind));
    let row =
        |html: String| format!("<tr><td style=\"padding: 0; \" colspan=\"100%\">{html}</td></tr>");
    let mut rows = Vec::new();
    for (kind, notes, title) in kinds {
        let notes = marked(kind, &words(call, &notes)?);
        if notes.is_empty() {
            continue;
        }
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
    Ok(with_foot(table, &on_lines(&rows)))
}

fn add_footnote(call: &mut Call) -> Result<Value> {
    let (input, label) = (call.value("input")?, call.value("label")?);
    let notation = call.choice_among("notation", &["alphabet", "number", "symbol", "none"])?;
    if let format @ (Format::Pipe | Format::Simple) = Format::of(&input)? {
        let note = |(at, note): (usize, &String)| match mark(notation, at).as_str() {
            "" => note.clone(),
            mark => format!("^{mark}^{note}"),
        };
        let notes: Vec<String> = strings(&label)?.iter().enumerate().map(note).collect();
        let foot = [String::new(), "__Note:__".into(), notes.join(" ")];
        return Ok(format.value([strings(&input)?, foot.into()].concat()));
    }
    let row = |note: &String| {
        format!("\n<tr>\n<td style = 'padding: 0; border:0;' colspan='100%'>{note}</td>\n</tr>")
    };
    let rows: String = marked(notation, &words(call, &label)?).iter().map(row).collect();
    Ok(with_foot(Markup::given(call, "input")?, &(rows + "\n")))
}
