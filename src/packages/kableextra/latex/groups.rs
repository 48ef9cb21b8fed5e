//! Labels over groups of columns and of rows.

use super::cells::{SHORT_GROUP, Style};
use super::{Latex, TAB, doubled_words, ragged};
use crate::eval::Call;
use crate::packages::kableextra::groups::{groups, header_spans};
use crate::packages::kableextra::markup::{Markup, nth};
use crate::value::{Result, Value};

pub fn add_header_above(call: &mut Call, table: &mut Latex) -> Result<()> {
    let (spans, gap) =
        (header_spans(call, doubled_words, table.width())?, call.arg::<f64>("line_sep")?);
    let mut cells = Vec::new();
    let mut rules = Vec::new();
    let mut last = 0;
    for (at, (label, span)) in spans.iter().enumerate() {
        let first = last + 1;
        last += span;
        let side = nth(call, "align", at)?;
        let side = side.as_str().unwrap_or("c");
        let mut text = Style::of(call, at)?.sized(call, at, SHORT_GROUP)?.around(label);
        if text.contains('\n') {
            text = format!("\\makecell[{side}]{{{}}}", text.replace('\n', "\\\\"));
        }
        let bar = if table.is_booktabs() || last == table.width() { "" } else { "|" };
        cells.push(format!("\\multicolumn{{{span}}}{{{side}{bar}}}{{{text}}}"));
        if !label.trim().is_empty() {
            rules.push(match table.is_booktabs() {
                true => format!("\\cmidrule(l{{{gap}pt}}r{{{gap}pt}}){{{first}-{last}}}"),
                false => format!("\\cline{{{first}-{last}}}"),
            });
        }
    }
    let top = if table.is_booktabs() { "\\toprule\n" } else { "\\hline\n" };
    let mut lines = format!("{top}{} \\\\\n", cells.join(TAB));
    if call.arg("line")? {
        lines += &format!("{}\n", rules.join(" "));
    }
    table.gaps[0] = table.gaps[0].replacen(top, &lines, 1);
    Ok(())
}

fn indent(table: &mut Latex, row: usize) {
    table.rows[row].insert_str(0, "\\hspace{1em}");
}

pub fn add_indent(call: &mut Call, table: &mut Latex) -> Result<()> {
    for row in Markup::places(call, "positions", table.height())? {
        indent(table, row);
    }
    Ok(())
}

pub fn pack_rows(call: &mut Call, table: &mut Latex) -> Result<()> {
    let space: String = call.arg("latex_gap_space")?;
    let is_plain = !table.is_booktabs();
    let rule = |is_wanted| if is_wanted { "\\hline\n" } else { "" };
    let above = rule(call.dot("hline_before")? == Some(true));
    let below = rule(call.dot("hline_after")? == Some(true) || is_plain);
    for (mut label, rows) in groups(call, doubled_words, table.height())? {
        for (name, command) in [("bold", "\\textbf"), ("italic", "\\textit")] {
            if call.arg(name)? {
                label = format!("{command}{{{label}}}");
            }
        }
        let room = if is_plain { String::new() } else { format!("\\addlinespace[{space}]\n") };
        let lines = format!("{room}{above}{}{below}", table.across(&label));
        table.gaps[*rows.start()] += &lines;
        if call.arg("indent")? {
            rows.for_each(|row| indent(table, row));
        }
    }
    // The groups take the place of the room after every fifth row.
    for gap in &mut table.gaps {
        *gap = gap.replace("\\addlinespace\n", "");
    }
    Ok(())
}

/// The text of a run of equal cells stands in its last row, and reaches up.
pub fn collapse_rows(call: &mut Call, table: &mut Latex) -> Result<()> {
    let columns = match call.value("columns")? {
        Value::Null => (1..=table.width()).collect(),
        _ => Markup::places(call, "columns", table.width())?,
    };
    let level = match call.choice("valign")? {
        "top" => "[t]",
        "bottom" => "[b]",
        _ => "",
    };
    // For each row, the columns whose run goes on from the row above.
    let mut joined = vec![Vec::new(); table.rows.len()];
    for &column in columns.iter().filter(|&&column| column > 0) {
        let cell = |row: &String| row.split(TAB).nth(column - 1).unwrap_or_default().to_string();
        let texts: Vec<String> = table.rows[1..].iter().map(cell).collect();
        let (side, mut first) = (ragged(&table.sides[column - 1]), 1);
        for run in texts.chunk_by(|a, b| a == b) {
            let (length, last) = (run.len(), first + run.len() - 1);
            for row in (first..=last).filter(|_| length > 1) {
                let merged = format!(
                    "\\multirow{level}{{-{length}}}{{*}}{{{side}\\arraybackslash {}}}",
                    run[0]
                );
                let text = if row == last { merged.as_str() } else { "" };
                table
                    .edit_row(row, &mut |own, cell| if own == column { text } else { cell }.into());
                joined[row].extend((row > first).then_some(column));
            }
            first = last + 1;
        }
    }
    let lines = call.dot::<String>("latex_hline")?.unwrap_or("full".into());
    let command = if table.is_booktabs() { "\\cmidrule" } else { "\\cline" };
    for (row, joined) in joined.iter().enumerate().skip(2) {
        let from = (1..).find(|column| !joined.contains(column)).unwrap_or(1);
        let is_ruled = lines == "full" || lines != "none" && from == 1;
        let rule =
            if is_ruled { format!("{command}{{{from}-{}}}", table.width()) } else { String::new() };
        table.gaps[row] = rule + "\n";
    }
    Ok(())
}
