//! A vector's elements as strings in one common format, and as printed lines.

use super::text::{Align, escaped, padded, push_blanks, push_padded, widest};
use super::{Style, omitted};
use crate::value::complex::{self, spell_together};
use crate::value::digits::push_integer;
use crate::value::number::{NumberFormat, push_spelled};
use crate::value::subscript::Positions;
use crate::value::{Data, DataFrame, Element, Factor, Kind, Text, Value, is_na_real};

/// Doubles in their common notation, for the caller to align.
pub fn spell_reals(reals: &[f64], style: &Style) -> Vec<String> {
    let format = NumberFormat::fit(reals, style.digits, style.scipen, 0);
    let spell =
        |&x: &f64| style.na.clone().filter(|_| is_na_real(x)).unwrap_or_else(|| format.spell(x));
    let mut cells: Vec<String> = reals.iter().map(spell).collect();
    // R leaves room for a sign and a long exponent together, even if no one number has both.
    if format.scientific && widest(&cells) < format.width {
        cells.iter_mut().for_each(|cell| *cell = padded(cell, format.width, Align::Right));
    }
    cells
}

/// Each element as `print` shows it, unpadded.
pub fn spell(x: &Value, style: &Style) -> Vec<String> {
    let or_na = |text: Option<String>, na: &str| {
        text.or_else(|| style.na.clone()).unwrap_or_else(|| na.into())
    };
    match x.data() {
        Data::Logical(x) => {
            x.iter().map(|&x| or_na(Text::from_logical(x).get().map(Into::into), "NA")).collect()
        }
        Data::Integer(x) => {
            x.iter().map(|x| or_na((!x.is_na()).then(|| x.to_string()), "NA")).collect()
        }
        Data::Real(x) => spell_reals(x, style),
        Data::Complex(z) => spell_together(z, style.digits),
        Data::Raw(bytes) => bytes.iter().map(|&byte| Text::from_raw(byte).to_string()).collect(),
        Data::Text(x) => {
            let (quote, na) = if style.quote { (Some('"'), "NA") } else { (None, "<NA>") };
            x.iter().map(|x| or_na(x.get().map(|text| escaped(text, quote)), na)).collect()
        }
        Data::List(x) => x.iter().map(|x| summary_of(x, style)).collect(),
        Data::Null | Data::Other => Vec::new(),
    }
}

/// A list's element in one cell of a matrix.
fn summary_of(x: &Value, style: &Style) -> String {
    match x {
        Value::Null => "NULL".into(),
        Value::Language(_) => "expression".into(),
        _ if Factor::is(x) => format!("factor,{}", x.len()),
        _ if DataFrame::is(x) => format!("data.frame,{}", x.len()),
        _ if x.is_atomic() && x.len() == 1 => spell(x, style).concat(),
        _ if x.kind() == Kind::Other => "?".into(),
        _ => format!(
            "{},{}",
            if x.kind() == Kind::Real { "numeric" } else { x.type_name() },
            x.len()
        ),
    }
}

/// How a vector's elements are aligned in their column.
pub fn alignment(x: &Value, style: &Style) -> Align {
    if x.kind() >= Kind::Text && !style.right { Align::Left } else { Align::Right }
}

/// Names as they are shown above or beside values.
pub fn spell_labels(labels: &[Text]) -> Vec<String> {
    labels.iter().map(|label| escaped(label.get().unwrap_or("<NA>"), None)).collect()
}

/// What an empty vector of this type prints as.
pub fn empty_form(x: &Value) -> String {
    match x.kind() {
        Kind::List => format!("{}()", x.type_name()),
        Kind::Real => "numeric(0)".into(),
        _ => format!("{}(0)", x.type_name()),
    }
}

/// An atomic vector, with its names or with the position of each line's first element.
pub fn print_vector(x: &Value, style: &Style) -> String {
    if x.is_empty() {
        return format!("{}{}\n", if x.names().is_some() { "named " } else { "" }, empty_form(x));
    }
    let shown = Positions::all(if x.len() <= style.max + 1 { x.len() } else { style.max });
    let cells = spell(&x.gather(&shown), style);
    let mut out = match x.names() {
        Some(names) => {
            // R leaves no gap after the last complex number of a line.
            let last_gap = if x.kind() == Kind::Complex { 0 } else { style.gap };
            named_lines(&spell_labels(&shown.gather(&names)), &cells, last_gap, style)
        }
        None => numbered_lines(&cells, alignment(x, style), style),
    };
    if shown.len() < x.len() {
        out += &omitted(x.len() - shown.len(), "entry", "entries");
    }
    out
}

fn numbered_lines(cells: &[String], align: Align, style: &Style) -> String {
    let (cell_width, label_width) = (widest(cells), cells.len().to_string().len() + 2);
    let per_line =
        (style.width.saturating_sub(label_width) / (cell_width + style.gap).max(1)).max(1);
    let mut out = String::new();
    for (line, cells) in cells.chunks(per_line).enumerate() {
        push_padded(&mut out, &format!("[{}]", line * per_line + 1), label_width, Align::Right);
        for cell in cells {
            push_blanks(&mut out, style.gap);
            push_padded(&mut out, cell, cell_width, align);
        }
        out.push('\n');
    }
    out
}

fn named_lines(names: &[String], cells: &[String], last_gap: usize, style: &Style) -> String {
    let width = widest(names.iter().chain(cells));
    let per_line = (style.width / (width + style.gap).max(1)).max(1);
    let mut out = String::new();
    for (names, cells) in names.chunks(per_line).zip(cells.chunks(per_line)) {
        for (line, last_gap) in [(names, style.gap), (cells, last_gap)] {
            for (count, text) in (1..).zip(line) {
                push_padded(&mut out, text, width, Align::Right);
                push_blanks(&mut out, if count == line.len() { last_gap } else { style.gap });
            }
            out.push('\n');
        }
    }
    out
}

/// Appends an element of a recycled atomic vector, with doubles to `digits` digits.
#[inline]
pub fn push_element(out: &mut String, x: Data, position: usize, digits: usize) {
    match x {
        Data::Text(x @ [_, ..]) => out.push_str(cycled(x, position).as_str()),
        Data::Real(x @ [_, ..]) => push_spelled(out, *cycled(x, position), digits),
        Data::Complex(z @ [_, ..]) => out.push_str(&complex::spell(*cycled(z, position), digits)),
        Data::Raw(x @ [_, ..]) => out.push_str(Text::from_raw(*cycled(x, position)).as_str()),
        Data::Integer(x @ [_, ..]) => match *cycled(x, position) {
            whole if whole.is_na() => out.push_str("NA"),
            whole => push_integer(out, whole),
        },
        Data::Logical(x @ [_, ..]) => out.push_str(match cycled(x, position).get() {
            Some(true) => "TRUE",
            Some(false) => "FALSE",
            None => "NA",
        }),
        _ => {}
    }
}

/// An element of `elements`, which must not be empty, repeated without end.
#[inline]
pub fn cycled<T>(elements: &[T], position: usize) -> &T {
    match elements {
        [only] => only,
        _ => elements.get(position).unwrap_or_else(|| &elements[position % elements.len()]),
    }
}
