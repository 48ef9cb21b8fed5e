//! A page of headings, sentences and tables. It rides on an ordinary list, and is laid out when
//! that is printed, for the width of the moment.

use crate::eval::{Builtin, Call};
use crate::print::format::format_reals;
use crate::print::grid::Grid;
use crate::print::p_values::format_pval;
use crate::print::table::Column;
use crate::print::text::{Align, escaped, widest};
use crate::print::wrap::Paragraph;
use crate::value::{Result, Text, Value, number};

pub const BUILTINS: &[Builtin] = &[Builtin::new("print.lesson(x, ...)", print).invisible()];

const DIGITS: usize = 4;
/// The most rows of a table that a page shows. The value has them all.
pub const MOST_ROWS: usize = 20;
/// The most items that a sentence lists.
pub const MOST_LISTED: usize = 5;
/// A blank at which a line is not broken.
pub const TIE: char = '\u{a0}';

#[derive(Default)]
pub struct Page(Vec<(&'static str, Value)>);

impl Page {
    pub fn heading(&mut self, text: impl Into<String>) {
        self.0.push(("heading", Value::texts([text.into()])));
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.0.push(("sentence", Value::texts([text.into()])));
    }

    /// An indented line: an equation, or one entry of a list.
    pub fn item(&mut self, text: impl Into<String>) {
        self.0.push(("item", Value::texts([text.into()])));
    }

    /// The first of `items`, and how many more there are.
    pub fn items(&mut self, items: impl ExactSizeIterator<Item = String>) {
        let more = items.len().saturating_sub(MOST_ROWS);
        items.take(MOST_ROWS).for_each(|item| self.item(item));
        if more > 0 {
            self.item(format!("and {more} more"));
        }
    }

    /// The first column labels the rows, of which there are `rows` in all.
    pub fn table(&mut self, columns: Vec<(String, Vec<String>)>, rows: usize) {
        let shown = |(header, cells): (String, Vec<String>)| {
            (header, Value::texts(cells.into_iter().take(MOST_ROWS)))
        };
        let table = Value::record(columns.into_iter().map(shown));
        self.0.push(("table", table.with_attribute("rows", rows)));
    }

    /// The list of `components`, which prints as this page.
    pub fn on(self, components: Vec<(&'static str, Value)>) -> Value {
        Value::record(components)
            .with_attribute("page", Value::record(self.0))
            .with_class(&["lesson"])
    }
}

pub fn figure(x: f64) -> String {
    number::spell(x, DIGITS)
}

/// A column of a table, with the decimal points in line unless that takes much room.
pub fn figures(
    header: impl Into<String>,
    x: impl IntoIterator<Item = f64>,
) -> (String, Vec<String>) {
    // Equal numbers that end in a 5 must not be rounded apart by their last bits.
    let settled = |x: f64| format!("{x:.12e}").parse().ok().filter(|_| x.is_finite()).unwrap_or(x);
    let x: Vec<f64> = x.into_iter().take(MOST_ROWS).map(settled).collect();
    let aligned: Vec<String> =
        format_reals(&x, DIGITS, 0).iter().map(|cell| cell.trim().into()).collect();
    let is_compact = widest(&aligned) <= 2 * DIGITS;
    (header.into(), if is_compact { aligned } else { x.into_iter().map(figure).collect() })
}

pub fn labels<S: ToString>(
    header: &str,
    labels: impl IntoIterator<Item = S>,
) -> (String, Vec<String>) {
    (header.into(), labels.into_iter().take(MOST_ROWS).map(|label| label.to_string()).collect())
}

/// "p = 0.031".
pub fn p_value(p: f64) -> String {
    match format_pval(&[p], 2, 1e-16).concat().split_once('<') {
        Some((_, bound)) => format!("p{TIE}<{TIE}{}", bound.trim()),
        None => format!("p{TIE}={TIE}{}", number::spell(p, 2)),
    }
}

/// "a, b and c", or "a, b, c, d, e and 7 more".
pub fn listed<S: ToString>(items: impl ExactSizeIterator<Item = S>) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    let mut items: Vec<String> = items.take(MOST_LISTED).map(|item| item.to_string()).collect();
    items.extend((more > 0).then(|| format!("{more} more")));
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

pub fn grid(table: &Value) -> Result<Grid> {
    let mut columns = Vec::new();
    for (header, cells) in table.names().unwrap_or_default().iter().zip(&table.coerce::<Value>()?) {
        let cells = cells.coerce::<Text>()?.iter().map(Text::to_string).collect();
        let align = if columns.is_empty() { Align::Left } else { Align::Right };
        columns.push(Column { header: Some(header.to_string()), cells, align });
    }
    let rows = table.attribute("rows").and_then(|rows| rows.first::<f64>()).unwrap_or(0.0) as usize;
    let omitted_rows = rows.saturating_sub(columns.first().map_or(0, |first| first.cells.len()));
    Ok(Grid { columns, omitted_rows, ..Grid::default() })
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, width) = (call.value("x")?, call.style().width);
    let Some(page) = x.attribute("page") else {
        return call.print(&x.clone().unclassed()).map(|()| x);
    };
    let mut out = String::new();
    for (kind, block) in page.names().unwrap_or_default().iter().zip(&page.coerce::<Value>()?) {
        if kind.as_str() == "table" {
            out += &grid(block)?.render_in_panels(width);
            continue;
        }
        let (indent, exdent) = if kind.as_str() == "item" { (2, 4) } else { (0, 0) };
        let text = escaped(block.as_str().unwrap_or_default(), None);
        let mut lines = Paragraph { width: width + 1, indent, exdent }.lines(&text);
        if kind.as_str() == "heading" {
            lines.push("─".repeat(widest(&lines)));
            out += if out.is_empty() { "" } else { "\n" };
        }
        out.extend(lines.iter().map(|line| line.replace(TIE, " ") + "\n"));
    }
    call.write(&out).map(|()| x)
}
