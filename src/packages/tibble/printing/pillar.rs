//! One printed column: its title, its type and its cells, at any width from its least to its most.

use super::cells::{Cells, Narrowing};
use super::page::Settings;
use super::types::type_label;
use super::{cut, shortened};
use crate::eval::Call;
use crate::packages::tibble::Tibble;
use crate::packages::tibble::vectors::leaves;
use crate::print::text::{Align, backticked, escaped, padded, trimmed_to, widest, width};
use crate::system::with_stack;
use crate::value::{Result, Text, Value};

pub struct Pillar {
    pub title: String,
    /// The position of the table's column that this is, or is a part of.
    pub column: usize,
    pub kind: String,
    cells: Cells,
}

impl Pillar {
    /// A column gives one pillar, unless it is a matrix or a data frame.
    pub fn all_of(
        call: &mut Call,
        title: &str,
        x: &Value,
        column: usize,
        settings: &Settings,
    ) -> Result<Vec<Self>> {
        let parts: Vec<(String, Value)> = match (Tibble::view(x), x.matrix_shape()) {
            (Some(table), _) if table.width() > 0 => {
                let part = |(name, x): (&Text, &Value)| {
                    (format!("${}", backticked(name.as_str())), x.clone())
                };
                table.entries().map(part).collect()
            }
            (_, Some((1.., 1..))) => {
                let label = |j: usize| match x.dimnames().along(1).and_then(|names| names.at(j)) {
                    Some(name) if !name.is_empty() => {
                        format!("[,{}]", escaped(name.as_str(), Some('"')))
                    }
                    _ => format!("[,{}]", j + 1),
                };
                leaves(std::slice::from_ref(x))
                    .into_iter()
                    .enumerate()
                    .map(|(j, it)| (label(j), it))
                    .collect()
            }
            _ => {
                let cells = Cells::of(call, x, settings)?;
                let kind = format!("<{}>", type_label(x));
                return Ok(vec![Self { title: title.into(), column, kind, cells }]);
            }
        };
        let mut pillars = Vec::new();
        for (suffix, part) in parts {
            let title = format!("{}{suffix}", if pillars.is_empty() { title } else { "" });
            pillars.extend(with_stack(|| Self::all_of(call, &title, &part, column, settings))?);
        }
        Ok(pillars)
    }

    pub fn most_width(&self) -> usize {
        widest(self.cells.texts.iter().chain([&self.title, &self.kind]))
    }

    pub fn least_width(&self, settings: &Settings) -> usize {
        let cells = match &self.cells.narrowing {
            Narrowing::Never => widest(&self.cells.texts),
            Narrowing::Cut(least) => widest(&self.cells.texts).min(*least),
            Narrowing::Instead(shorter) => widest(&self.cells.texts).min(widest(shorter)),
        };
        // A title that is cut gains an ellipsis and the mark of its footnote.
        let title = width(&self.title).min(settings.least_title.saturating_add(2));
        cells.max(title).max(width(&self.kind).min("<chr>".len()))
    }

    /// The width that the pillar takes if it may have `room`. A list gives back what it cannot use.
    pub fn width_within(&self, room: usize, settings: &Settings) -> usize {
        match &self.cells.narrowing {
            Narrowing::Instead(_)
                if self.cells.align == Align::Left && widest(&self.cells.texts) > room =>
            {
                self.least_width(settings).max(widest([&self.title, &self.kind]).min(room))
            }
            _ => room,
        }
    }

    /// The title, the type, and each cell. A cut title has no backticks, and ends in `mark`.
    pub fn lines(&self, columns: usize, mark: &str) -> Vec<String> {
        let cells = match &self.cells.narrowing {
            Narrowing::Instead(shorter) if widest(&self.cells.texts) > columns => shorter,
            _ => &self.cells.texts,
        };
        let title = match mark {
            "" => self.title.clone(),
            _ => cut(&self.title.replace('`', ""), columns.saturating_sub(width(mark))) + mark,
        };
        let kind = format!("{}>", trimmed_to(&self.kind[..self.kind.len() - 1], columns - 1));
        let lines = [&title, &kind].into_iter().chain(cells);
        lines.map(|line| padded(&shortened(line, columns), columns, self.cells.align)).collect()
    }
}
