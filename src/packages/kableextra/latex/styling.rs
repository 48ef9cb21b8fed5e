//! Styles for a whole table.

use super::cells::coloured;
use super::{Latex, font_size, ragged};
use crate::eval::Call;
use crate::packages::kableextra::styling::POSITIONS;
use crate::packages::knitr::kable::strings;
use crate::value::{Result, Vector};

const FLOAT: &str = "\\begin{table}";

pub fn kable_styling(call: &mut Call, table: &mut Latex) -> Result<()> {
    let options = strings(&call.value("latex_options")?)?;
    let wants = |option: &str| options.iter().any(|own| own == option);
    if wants("striped") {
        let colour = call.dot::<String>("stripe_color")?.unwrap_or("gray!10".into());
        let command = coloured("\\cellcolor", &colour);
        let chosen = call.dot::<Vector<f64>>("stripe_index")?;
        let is_striped = |row: &usize| {
            chosen.as_ref().map_or(row % 2 == 1, |rows| rows.contains(&(*row as f64)))
        };
        for row in (1..=table.height()).filter(is_striped) {
            table.edit_row(row, &mut |_, cell| format!("{command}{{{cell}}}"));
        }
    }
    if table.is_long() && wants("repeat_header") {
        let given = call.dot::<String>("repeat_header_text")?;
        table.continued = given.or(Some("\\textit{(continued)}".into()));
    }
    let size = call.optional("font_size")?.map(font_size);
    let is_floating = table.before.contains(FLOAT);
    if let Some(size) = size.as_ref().filter(|_| !is_floating) {
        table.before.insert_str(0, &format!("\\begingroup{size}\n"));
        table.after += "\n\\endgroup{}";
    }
    for (option, place) in [("hold_position", "[!h]"), ("HOLD_position", "[H]")] {
        if wants(option) && !table.is_long() {
            float(table);
            table.before = table.before.replacen("{table}\n", &format!("{{table}}{place}\n"), 1);
        }
    }
    if wants("scale_down") && !table.is_long() {
        float(table);
        table.enclose(
            "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{\n",
            "}",
        );
    }
    if call.optional("full_width")? == Some(true) {
        table.environment = if table.is_long() { "longtabu" } else { "tabu" }.into();
        table.placement = " to \\linewidth ".into();
        table.columns = table.sides.iter().map(|side| format!(">{{{}}}X", ragged(side))).collect();
    }
    let position = call.choice_among("position", &POSITIONS)?;
    place(table, position);
    if let Some(size) = size.filter(|_| is_floating) {
        table.before += &format!("{size}\n");
    }
    Ok(())
}

/// Puts the table in a float, unless it is in one.
fn float(table: &mut Latex) {
    if !table.before.contains(FLOAT) {
        table.before.insert_str(0, &format!("{FLOAT}\n"));
        table.after += "\n\\end{table}";
    }
}

fn place(table: &mut Latex, position: &str) {
    match position {
        "left" => table.before = table.before.replacen("\\centering\n", "", 1),
        _ if table.is_long() => {}
        "float_left" | "float_right" => {
            let side = if position == "float_left" { "l" } else { "r" };
            let opening = format!("\\begin{{wraptable}}{{{side}}}{{0pt}}");
            if table.before.contains(FLOAT) {
                table.before = table.before.replacen(FLOAT, &opening, 1);
                table.after = table.after.replacen("\\end{table}", "\\end{wraptable}", 1);
            } else {
                table.before.insert_str(0, &opening);
                table.after += "\\end{wraptable}";
            }
        }
        _ if table.environment == "tabu" && !table.before.contains(FLOAT) => {}
        _ => {
            float(table);
            table.before = table.before.replacen('\n', "\n\\centering", 1);
        }
    }
}

pub fn landscape(_: &mut Call, table: &mut Latex) -> Result<()> {
    table.before.insert_str(0, "\n\\begin{landscape}");
    table.after += "\n\\end{landscape}";
    Ok(())
}
