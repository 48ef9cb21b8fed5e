//! Styles for rows, columns and single cells.

use super::{Latex, font_size, ragged, words};
use crate::eval::Call;
use crate::packages::kableextra::markup::{Markup, nth};
use crate::packages::knitr::kable::strings;
use crate::value::{Result, Value};

/// Commands around a cell's text.
#[derive(Default)]
pub struct Style {
    opening: String,
    closing: String,
}

impl Style {
    /// From `bold` and its like, `color` and `background`.
    pub fn of(call: &mut Call, position: usize) -> Result<Self> {
        const FACES: [(&str, &str); 5] = [
            ("bold", "\\textbf"),
            ("italic", "\\em"),
            ("monospace", "\\ttfamily"),
            ("underline", "\\underline"),
            ("strikeout", "\\sout"),
        ];
        let mut style = Self::default();
        for (name, command) in FACES {
            if nth(call, name, position)?.is_true() {
                style.command(command);
            }
        }
        for (name, command) in [("color", "\\textcolor"), ("background", "\\cellcolor")] {
            for colour in strings(&nth(call, name, position)?)? {
                style.command(&coloured(command, &colour));
            }
        }
        Ok(style)
    }

    fn command(&mut self, command: &str) {
        self.enclose(&format!("{command}{{"), "}");
    }

    fn enclose(&mut self, opening: &str, closing: &str) {
        self.opening.insert_str(0, opening);
        self.closing += closing;
    }

    /// Adds the argument `font_size`, inside a group.
    pub fn sized(mut self, call: &mut Call, position: usize, group: [&str; 2]) -> Result<Self> {
        if let Some(size) = nth(call, "font_size", position)?.first() {
            self.enclose(&format!("{}{} ", group[0], font_size(size)), group[1]);
        }
        Ok(self)
    }

    fn aligned(mut self, call: &mut Call, position: usize) -> Result<Self> {
        for side in strings(&nth(call, "align", position)?)? {
            self.command(&format!("\\multicolumn{{1}}{{{side}}}"));
        }
        Ok(self)
    }

    pub fn around(&self, text: &str) -> String {
        format!("{}{text}{}", self.opening, self.closing)
    }
}

pub const SHORT_GROUP: [&str; 2] = ["\\bgroup", "\\egroup{}"];

/// A command with a colour as its first argument.
pub fn coloured(command: &str, colour: &str) -> String {
    match colour.strip_prefix('#') {
        Some(digits) => format!("{command}[HTML]{{{}}}", digits.get(..6).unwrap_or(digits)),
        None => format!("{command}{{{colour}}}"),
    }
}

pub fn row_spec(call: &mut Call, table: &mut Latex) -> Result<()> {
    let group = ["\\begingroup", "\\endgroup"];
    let mut style = Style::of(call, 0)?.sized(call, 0, group)?.aligned(call, 0)?;
    if let Some(angle) = call.optional::<f64>("angle")? {
        style.command(&format!("\\rotatebox{{{angle}}}"));
    }
    let rule = if table.is_booktabs() { "\\midrule" } else { "\\hline" };
    let mut after = strings(&call.value("extra_latex_after")?)?;
    if call.arg("hline_after")? {
        after.insert(0, rule.into());
    }
    for row in Markup::places(call, "row", table.height())? {
        table.edit_row(row, &mut |_, cell| style.around(cell));
        if !after.is_empty() {
            table.gaps[row + 1].insert_str(0, &format!("{}\\\\\n", after.join("\n")));
        }
    }
    Ok(())
}

pub fn column_spec(call: &mut Call, table: &mut Latex) -> Result<()> {
    let columns = Markup::places(call, "column", table.width())?;
    let first = usize::from(!call.arg::<bool>("include_thead")?);
    for row in first..=table.height() {
        let style = Style::of(call, row - first)?;
        table.edit_row(row, &mut |column, cell| {
            if columns.contains(&column) { style.around(cell) } else { cell.into() }
        });
    }
    let (width, own) = (strings(&call.value("width")?)?, call.optional("latex_column_spec")?);
    let level: String = call.arg("latex_valign")?;
    let bar = |border: Value| if border.is_true() { "|" } else { "" };
    let (left, right) = (bar(call.value("border_left")?), bar(call.value("border_right")?));
    for index in columns.iter().filter_map(|column| column.checked_sub(1)) {
        let side = &table.sides[index];
        let kind = match width.first() {
            Some(width) => format!(">{{{}\\arraybackslash}}{level}{{{width}}}", ragged(side)),
            None => format!(">{{}}{side}"),
        };
        table.columns[index] = own.clone().unwrap_or(format!("{left}{kind}{right}"));
    }
    Ok(())
}

pub fn cell_spec(call: &mut Call, cells: &Value) -> Result<Value> {
    let mut styled = Vec::new();
    for (at, text) in words(call, cells)?.iter().enumerate() {
        let style = Style::of(call, at)?.sized(call, at, SHORT_GROUP)?.aligned(call, at)?;
        styled.push(style.around(text));
    }
    Ok(Value::texts(styled))
}
