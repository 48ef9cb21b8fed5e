//! A table of text, written in Markdown, HTML or LaTeX as knitr writes it.

use crate::print::text::{Align, padded, widest};

#[derive(Default)]
pub struct Table {
    pub caption: Vec<String>,
    pub headings: Option<Vec<String>>,
    pub rows: Vec<Vec<String>>,
    /// For each column "l", "c" or "r", or in LaTeX any type of column.
    pub align: Vec<String>,
}

/// What LaTeX draws around the cells.
pub struct Rules {
    pub tabular: String,
    pub valign: String,
    pub vertical: String,
    pub top: String,
    pub middle: String,
    pub bottom: String,
    /// What stands between rows, in a cycle.
    pub between: Vec<String>,
}

impl Table {
    /// Reads back what [`Self::pipe`] wrote.
    pub fn from_pipe(lines: &[String]) -> Self {
        let cells = |line: &String| -> Vec<String> {
            let inside = line.strip_prefix('|').unwrap_or(line);
            inside.split_terminator('|').map(|cell| cell.trim().into()).collect()
        };
        let mut rows = lines.iter().filter(|line| line.starts_with('|')).map(cells);
        let headings = rows.next();
        let side = |rule: String| match (rule.starts_with(':'), rule.ends_with(':')) {
            (true, true) => "c".into(),
            (false, true) => "r".into(),
            _ => "l".into(),
        };
        let align = rows.next().unwrap_or_default().into_iter().map(side).collect();
        let caption = lines.iter().filter_map(|line| line.strip_prefix("Table: "));
        Self { caption: caption.map(Into::into).collect(), headings, rows: rows.collect(), align }
    }

    /// Changes the headings and the cells.
    pub fn map_cells(mut self, change: fn(&str) -> String) -> Self {
        for cell in self.headings.iter_mut().chain(&mut self.rows).flatten() {
            *cell = change(cell);
        }
        self
    }

    pub fn escaped(mut self, escape: fn(&str) -> String) -> Self {
        self.caption = self.caption.iter().map(|line| escape(line)).collect();
        self.map_cells(escape)
    }

    fn side(&self, column: usize) -> Align {
        match self.align.get(column).map(String::as_str) {
            Some("r") => Align::Right,
            Some("c") => Align::Centre,
            _ => Align::Left,
        }
    }

    fn widths(&self, padding: usize) -> Vec<usize> {
        let width = |column: usize| {
            let cells = self.headings.iter().chain(&self.rows).filter_map(|row| row.get(column));
            let sides = if self.side(column) == Align::Centre { 2 } else { 1 };
            (widest::<&String>(cells) + sides * padding).max(3)
        };
        (0..self.align.len()).map(width).collect()
    }

    fn padded_row(&self, row: &[String], widths: &[usize]) -> Vec<String> {
        let cell = |(column, &width): (usize, &usize)| {
            padded(row.get(column).map_or("", String::as_str), width, self.side(column))
        };
        widths.iter().enumerate().map(cell).collect()
    }

    pub fn pipe(self, padding: usize) -> Vec<String> {
        if self.align.is_empty() {
            return Vec::new();
        }
        let table = self.map_cells(|cell| cell.replace('|', "&#124;"));
        let widths = table.widths(padding);
        let rule = |(column, width): (usize, &usize)| {
            let dashes = "-".repeat(width - 2);
            match table.side(column) {
                Align::Left => format!(":{dashes}-"),
                Align::Centre => format!(":{dashes}:"),
                Align::Right => format!("-{dashes}:"),
            }
        };
        let mut rows = vec![
            table.padded_row(table.headings.as_deref().unwrap_or_default(), &widths),
            widths.iter().enumerate().map(rule).collect(),
        ];
        rows.extend(table.rows.iter().map(|row| table.padded_row(row, &widths)));
        captioned(&table.caption, rows.iter().map(|row| format!("|{}|", row.join("|"))))
    }

    pub fn simple(self, padding: usize) -> Vec<String> {
        if self.rows.is_empty() {
            return self.pipe(padding);
        }
        let widths = self.widths(padding);
        let rule: Vec<String> = widths.iter().map(|&width| "-".repeat(width)).collect();
        let mut rows: Vec<_> =
            self.headings.iter().map(|row| self.padded_row(row, &widths)).collect();
        rows.push(rule.clone());
        rows.extend(self.rows.iter().map(|row| self.padded_row(row, &widths)));
        if self.headings.iter().flatten().all(|heading| heading.trim().is_empty()) {
            rows.push(rule);
        }
        // At the margin, one column's rule would make a heading of the line above it.
        let indent = if widths.len() == 1 { " " } else { "" };
        captioned(&self.caption, rows.iter().map(|row| format!("{indent}{}", row.join("  "))))
    }

    /// kableExtra finds the cells again by the lines that they have here.
    pub fn html(&self, attributes: &str) -> String {
        let row = |tag: &str, cells: &[String]| {
            let mut html = String::from("  <tr>\n");
            for (column, cell) in cells.iter().enumerate() {
                let side = match self.side(column) {
                    Align::Left => "left",
                    Align::Centre => "center",
                    Align::Right => "right",
                };
                html += &format!("   <{tag} style=\"text-align:{side};\"> {cell} </{tag}>\n");
            }
            html + if cells.is_empty() { "\n  </tr>\n" } else { "  </tr>\n" }
        };
        let gap = if attributes.is_empty() { "" } else { " " };
        let mut html = format!("<table{gap}{attributes}>\n{}", html_caption(&self.caption));
        if let Some(headings) = &self.headings {
            html += &format!(" <thead>\n{} </thead>\n", row("th", headings));
        }
        html += "<tbody>\n";
        html.extend(self.rows.iter().map(|cells| row("td", cells)));
        if self.rows.is_empty() {
            html += &row("td", &[]);
        }
        html + "</tbody>\n</table>"
    }

    /// The environment that holds the cells. A long table has its `caption` inside.
    pub fn tabular(&self, rules: &Rules, caption: Option<&str>) -> String {
        let Rules { tabular, valign, vertical, top, middle, bottom, between } = rules;
        let row = |cells: &[String]| format!("{}\\\\", cells.join(" & "));
        let columns = self.align.join(vertical.as_str());
        let mut lines = vec![format!("\\begin{{{tabular}}}{valign}{{{columns}}}")];
        lines.extend(caption.map(|caption| format!("{caption}\\\\")));
        lines.push(top.clone());
        if let Some(headings) = &self.headings {
            lines.extend([row(headings), middle.clone()]);
        }
        let mut between = between.iter().cycle();
        for (at, cells) in self.rows.iter().enumerate() {
            if at > 0 {
                lines.extend(between.next().cloned());
            }
            lines.push(row(cells));
        }
        lines.extend([bottom.clone(), format!("\\end{{{tabular}}}")]);
        lines.retain(|line| !line.is_empty());
        lines.join("\n")
    }
}

pub fn captioned(caption: &[String], table: impl Iterator<Item = String>) -> Vec<String> {
    let gap = (!caption.is_empty()).then(String::new);
    caption.iter().map(|line| format!("Table: {line}")).chain(gap).chain(table).collect()
}

pub fn html_caption(caption: &[String]) -> String {
    caption.iter().map(|line| format!("<caption>{line}</caption>\n")).collect()
}

/// Text between tags, where quotes are harmless.
pub fn for_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub fn for_latex(text: &str) -> String {
    let mut latex = String::new();
    for character in text.chars() {
        match character {
            '\\' => latex += "\\textbackslash{}",
            '~' => latex += "\\textasciitilde{}",
            '^' => latex += "\\textasciicircum{}",
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', character]),
            _ => latex.push(character),
        }
    }
    latex
}
