//! The one column layout, which prints matrices, data frames and tables of estimates.

use super::Style;
use super::text::{Align, push_blanks, push_padded, widest, width};

#[derive(Clone)]
pub struct Column {
    /// `None` shows the column's number, as `[,1]`.
    pub header: Option<String>,
    pub cells: Vec<String>,
    pub align: Align,
}

impl Column {
    pub fn right(header: impl Into<String>, cells: Vec<String>) -> Self {
        Self { header: Some(header.into()), cells, align: Align::Right }
    }
}

#[derive(Default)]
pub struct Table {
    pub row_labels: Vec<String>,
    pub columns: Vec<Column>,
    /// What the rows and the columns stand for: the names of a matrix's `dimnames`.
    pub titles: Option<(String, String)>,
}

impl Table {
    pub fn new(row_labels: Vec<String>, columns: Vec<Column>) -> Self {
        Self { row_labels, columns, titles: None }
    }

    /// `[1,]`, `[2,]` and so on for the first `shown` of `rows` rows.
    pub fn numbered_rows(shown: usize, rows: usize) -> Vec<String> {
        let width = (rows + 1).to_string().len() + 3;
        (1..=shown).map(|i| format!("{:>width$}", format!("[{i},]"))).collect()
    }

    /// The lines of the table, in as many blocks of columns as the width requires.
    pub fn render(&self, style: &Style) -> String {
        let mut label_width = widest(&self.row_labels);
        let indent = self
            .titles
            .as_ref()
            .map_or(0, |(rows, _)| width(rows).saturating_sub(label_width).max(2));
        label_width += indent;
        let widths: Vec<usize> = (0..self.columns.len())
            .map(|j| widest(&self.columns[j].cells).max(width(&self.header(j))))
            .collect();
        let mut out = String::new();
        let mut start = 0;
        loop {
            let mut used = label_width;
            let fitting = widths[start..].iter().take_while(|&column| {
                used += column + style.gap;
                used < style.width
            });
            let end = widths.len().min(start + fitting.count().max(1));
            self.push_headers(&mut out, start..end, &widths, label_width, style);
            for (i, label) in self.row_labels.iter().enumerate() {
                push_blanks(&mut out, indent);
                push_padded(&mut out, label, label_width - indent, Align::Left);
                for (column, &width) in self.columns[start..end].iter().zip(&widths[start..]) {
                    push_blanks(&mut out, style.gap);
                    push_padded(
                        &mut out,
                        column.cells.get(i).map_or("", String::as_str),
                        width,
                        column.align,
                    );
                }
                out.push('\n');
            }
            if end == widths.len() {
                return out;
            }
            start = end;
        }
    }

    fn header(&self, j: usize) -> String {
        self.columns[j].header.clone().unwrap_or_else(|| format!("[,{}]", j + 1))
    }

    fn push_headers(
        &self,
        out: &mut String,
        block: std::ops::Range<usize>,
        widths: &[usize],
        label_width: usize,
        style: &Style,
    ) {
        if let Some((_, columns)) = &self.titles {
            push_blanks(out, label_width);
            out.extend([columns, "\n"]);
        }
        push_padded(
            out,
            self.titles.as_ref().map_or("", |(rows, _)| rows),
            label_width,
            Align::Left,
        );
        for j in block {
            // R leaves a column's number on the left when strings are aligned on the right.
            let stays_left = self.columns[j].header.is_none() && style.right;
            push_blanks(out, style.gap);
            push_padded(
                out,
                &self.header(j),
                widths[j],
                if stays_left { Align::Left } else { self.columns[j].align },
            );
        }
        out.push('\n');
    }
}
