//! Ruled tables, for what R has no printed form of.

use super::table::Column;
use super::text::{Align, counted, escaped, trimmed_to, widest, width};
use comfy_table::{CellAlignment, Table, presets};

/// No cell is shown wider than this.
const WIDEST_CELL: usize = 32;
/// A rule, and a blank on either side of the text.
const CELL_MARGIN: usize = 3;

#[derive(Default)]
pub struct Grid {
    /// The line above the table, unless it is empty.
    pub title: String,
    pub columns: Vec<Column>,
    /// How many rows the caller left out.
    pub omitted_rows: usize,
}

impl Grid {
    /// Every column, in as many tables as `width` needs. Each repeats the first column.
    pub fn render_in_panels(&self, width: usize) -> String {
        let Some((labels, mut rest)) = self.columns.split_first() else { return String::new() };
        let room = |column: &Column| {
            widest(column.header.iter().chain(&column.cells)).clamp(1, WIDEST_CELL) + CELL_MARGIN
        };
        let mut panels = String::new();
        while !rest.is_empty() {
            let mut used = 1 + room(labels);
            let fits = |column: &&Column| {
                used += room(column);
                used <= width
            };
            let shown;
            (shown, rest) = rest.split_at(rest.iter().take_while(fits).count().max(1));
            let columns = [labels].into_iter().chain(shown).cloned().collect();
            let omitted_rows = if rest.is_empty() { self.omitted_rows } else { 0 };
            panels += &Self { columns, omitted_rows, ..Self::default() }.render(width);
        }
        panels
    }

    /// The columns that fit in `width`, and a note of what is left out. All text is escaped.
    pub fn render(&self, width: usize) -> String {
        let (mut fitting, mut used) = (Vec::new(), 1);
        for column in &self.columns {
            let header = column.header.as_deref().unwrap_or_default();
            let texts = std::iter::once(header).chain(column.cells.iter().map(String::as_str));
            let cells: Vec<String> = texts.map(shortened).collect();
            used += widest(&cells).max(1) + CELL_MARGIN;
            if used > width && fitting.len() >= 2 {
                break;
            }
            fitting.push(cells);
        }
        let row =
            |i: usize| fitting.iter().map(move |cells| cells.get(i).map_or("", String::as_str));
        let mut table = Table::new();
        table.load_style(presets::UTF8_FULL_CONDENSED).set_header(row(0));
        table.add_rows((1..fitting.first().map_or(0, Vec::len)).map(row));
        for (shown, column) in table.column_iter_mut().zip(&self.columns) {
            shown.set_cell_alignment(match column.align {
                Align::Left => CellAlignment::Left,
                Align::Centre => CellAlignment::Center,
                Align::Right => CellAlignment::Right,
            });
        }
        let left_out = [(self.omitted_rows, "row"), (self.columns.len() - fitting.len(), "column")];
        let notes: Vec<String> = left_out
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| counted(count, &format!("more {noun}")))
            .collect();
        let lines = [escaped(&self.title, None), table.to_string(), notes.join(" and ")];
        lines.into_iter().filter(|line| !line.is_empty()).map(|line| line + "\n").collect()
    }
}

fn shortened(text: &str) -> String {
    let text = escaped(text, None);
    if width(&text) <= WIDEST_CELL {
        return text;
    }
    format!("{}…", trimmed_to(&text, WIDEST_CELL - 1))
}
