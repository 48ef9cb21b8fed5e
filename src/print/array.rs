//! Matrices, and arrays of one or of many dimensions.

use super::elements::{alignment, empty_form, print_vector, spell, spell_labels};
use super::table::{Column, Table};
use super::text::{Align, counted, padded, widest};
use super::{Style, cut_short, omitted};
use crate::value::subscript::Positions;
use crate::value::{Dimnames, Kind, Value};

pub fn print_array(x: &Value, extents: &[usize], style: &Style) -> String {
    let dimnames = x.dimnames();
    match *extents {
        [_] => match dimnames.along(0) {
            Some(_) => {
                let title =
                    dimnames.titles.map(|titles| format!("{}\n", titles[0])).unwrap_or_default();
                if x.is_empty() { title } else { title + &print_vector(x, style) }
            }
            None => print_vector(x, style),
        },
        [0, 0] => "<0 x 0 matrix>\n".into(),
        [rows, columns] => print_matrix(x, rows, columns, &dimnames, style),
        _ => print_layers(x, extents, &dimnames, style),
    }
}

/// At least one row is shown, and if `max` is less than that, only its first columns.
fn print_matrix(
    x: &Value,
    rows: usize,
    columns: usize,
    dimnames: &Dimnames,
    style: &Style,
) -> String {
    let shown_rows = rows.min(style.max.checked_div(columns).unwrap_or(rows).max(1));
    let shown_columns = if rows == 0 { columns } else { columns.min(style.max.max(1)) };
    let table = layer(x, 0, (rows, shown_columns), shown_rows, dimnames, style);
    let left_out = [(rows - shown_rows, "row"), (columns - shown_columns, "column")];
    let left_out = left_out.into_iter().filter(|(count, _)| *count > 0);
    match Vec::from_iter(left_out.map(|(count, noun)| counted(count, noun))).join(" and ") {
        nothing if nothing.is_empty() => table,
        parts => table + &cut_short(&parts),
    }
}

/// Rows that are left out still count towards a column's width.
fn first_of(mut cells: Vec<String>, shown: usize, align: Align) -> Vec<String> {
    if shown < cells.len() {
        let width = widest(&cells);
        cells.truncate(shown);
        cells.iter_mut().for_each(|cell| *cell = padded(cell, width, align));
    }
    cells
}

/// The first `shown` rows of the matrix that starts at `offset`.
fn layer(
    x: &Value,
    offset: usize,
    (rows, columns): (usize, usize),
    shown: usize,
    dimnames: &Dimnames,
    style: &Style,
) -> String {
    let style = &Style { right: style.right && x.kind() >= Kind::Text, ..style.clone() };
    let headers = dimnames.along(1).map(|labels| spell_labels(&labels));
    let column = |j: usize| {
        let start = offset + j * rows;
        let column = x.gather(&Positions::Run(start..start + rows));
        let cells = first_of(spell(&column, style), shown, alignment(x, style));
        Column {
            header: headers.as_ref().map(|headers| headers[j].clone()),
            cells,
            align: alignment(x, style),
        }
    };
    let row_labels = match dimnames.along(0) {
        Some(labels) => first_of(spell_labels(&labels), shown, Align::Left),
        None => Table::numbered_rows(shown, rows),
    };
    let titles =
        dimnames.titles.as_ref().map(|titles| (titles[0].to_string(), titles[1].to_string()));
    let mut table = Table { row_labels, columns: (0..columns).map(column).collect(), titles };
    if rows > 0 {
        return table.render(style);
    }
    // With no rows R still leaves room for a row's number.
    table.row_labels = Table::numbered_rows(1, 1);
    table
        .render(style)
        .split_inclusive('\n')
        .filter(|line| !line.trim_start().starts_with("[1,]"))
        .collect()
}

fn print_layers(x: &Value, extents: &[usize], dimnames: &Dimnames, style: &Style) -> String {
    let (shape, outer) = ((extents[0], extents[1]), &extents[2..]);
    let layers: usize = outer.iter().product();
    if layers == 0 {
        let shape = extents.iter().map(usize::to_string).collect::<Vec<_>>().join(" x ");
        return format!(
            "<{shape} array of {}>\n",
            empty_form(x).trim_end_matches(['(', '0', ')']).replace("numeric", "double")
        );
    }
    let shown = layers.min(style.max.div_ceil((shape.0 * shape.1).max(1)));
    let mut out = String::new();
    for k in 0..shown {
        out.push_str(", ");
        let mut rest = k;
        for (d, extent) in (2..).zip(outer) {
            let index = rest % extent;
            rest /= extent;
            out += &match (dimnames.along(d), &dimnames.titles) {
                (Some(labels), Some(titles)) => format!(", {} = {}", titles[d], labels[index]),
                (Some(labels), None) => format!(", {}", labels[index]),
                (None, _) => format!(", {}", index + 1),
            };
        }
        out +=
            &format!("\n\n{}\n", layer(x, k * shape.0 * shape.1, shape, shape.0, dimnames, style));
    }
    if shown < layers { out + &omitted(layers - shown, "slice", "slices") } else { out }
}
