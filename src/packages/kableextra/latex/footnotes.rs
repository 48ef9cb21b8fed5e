//! Notes under a table.

use super::{Latex, doubled_words, words};
use crate::eval::Call;
use crate::packages::kableextra::footnotes::{NOTATIONS, kinds, mark};
use crate::packages::knitr::kable::strings;
use crate::value::Result;

pub fn marker(notation: &str, position: usize) -> String {
    let commands = [("†", "\\dag"), ("‡", "\\ddag"), ("§", "\\S"), ("¶", "\\P")];
    let spell = |mark: String, (sign, command)| mark.replace(sign, command);
    commands.into_iter().fold(mark(notation, position), spell)
}

fn add_lines(table: &mut Latex, notes: &[String]) {
    let lines: String = notes.iter().map(|note| table.across(note)).collect();
    let last = table.rows.len();
    table.gaps[last] += &lines;
}

/// The list of notes that ends a `threeparttable`. `setting` follows the list's opening.
fn closing_notes(setting: &str, items: &[String]) -> String {
    let items: String = items.iter().map(|item| format!("\\item{item}\n")).collect();
    format!("\n\\begin{{tablenotes}}{setting}\n{items}\\end{{tablenotes}}\n\\end{{threeparttable}}")
}

pub fn footnote(call: &mut Call, table: &mut Latex) -> Result<()> {
    let formats = strings(&call.value("title_format")?)?;
    let styled = |title: String, format: &String| match format.as_str() {
        "bold" => format!("\\textbf{{{title}}}"),
        "underline" => format!("\\underline{{{title}}}"),
        _ => format!("\\textit{{{title}}}"),
    };
    let (is_boxed, is_chunk) = (call.arg("threeparttable")?, call.arg("footnote_as_chunk")?);
    let mut lines = Vec::new();
    for (kind, notes, title) in kinds(call)? {
        let mut parts = Vec::new();
        if !title.is_empty() {
            parts.push(formats.iter().fold(title, styled) + if is_boxed { " " } else { "" });
        }
        for (at, note) in doubled_words(call, &notes)?.into_iter().enumerate() {
            parts.push(match kind {
                "general" => note,
                _ if is_boxed => format!("[{}] {note}", marker(kind, at)),
                _ => format!("\\textsuperscript{{{}}} {note}", marker(kind, at)),
            });
        }
        lines.extend(if is_chunk && !is_boxed { vec![parts.join(" ")] } else { parts });
    }
    if is_boxed {
        let spaced =
            |line: &String| if line.starts_with('[') { line.clone() } else { format!(" {line}") };
        let items: Vec<String> = lines.iter().map(spaced).collect();
        let notes = closing_notes(if is_chunk { "[para]" } else { "" }, &items);
        table.enclose("\\begin{threeparttable}\n", &notes);
    } else {
        let lines: Vec<_> =
            lines.iter().map(|line| format!("\\rule{{0pt}}{{1em}}{line}")).collect();
        add_lines(table, &lines);
    }
    Ok(())
}

pub fn add_footnote(call: &mut Call, table: &mut Latex) -> Result<()> {
    let (notation, label) = (call.choice_among("notation", &NOTATIONS)?, call.value("label")?);
    let notes = words(call, &label)?.into_iter().enumerate();
    let notes = notes.map(|(at, note)| (marker(notation, at), note));
    if call.arg("threeparttable")? {
        let items: Vec<_> = notes.map(|(mark, note)| format!(" [{mark}] {note}")).collect();
        let start = table.before.find("\\caption").unwrap_or(table.before.len());
        table.before.insert_str(start, "\\begin{threeparttable}\n");
        table.enclose("", &closing_notes("\n\\small", &items));
    } else {
        let lines: Vec<_> =
            notes.map(|(mark, note)| format!("\\textsuperscript{{{mark}}} {note}")).collect();
        add_lines(table, &lines);
    }
    Ok(())
}
