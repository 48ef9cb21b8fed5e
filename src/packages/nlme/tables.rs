//! Pieces that the reports on mixed models share.

use crate::args;
use crate::eval::Call;
use crate::print::table::{Column, Table};
use crate::print::text::Align;
use crate::value::{Matrix, Result, Text, Value, Vector};

pub fn left(header: impl Into<String>, cells: Vec<String>) -> Column {
    Column { align: Align::Left, ..Column::right(header, cells) }
}

pub fn write_table(call: &mut Call, rows: Vec<String>, columns: Vec<Column>) -> Result<()> {
    let text = Table::new(rows, columns).render(&call.style());
    call.write(&text)
}

pub fn strings(texts: &[Text]) -> Vec<String> {
    texts.iter().map(Text::to_string).collect()
}

pub fn abbreviated(call: &mut Call, names: &Vector<Text>, length: usize) -> Result<Vec<String>> {
    Ok(strings(&call.invoke("abbreviate", args![names.clone(), length])?.into_vector()?))
}

/// Prints what lies below the diagonal of a square, given a cell for each element by column.
pub fn write_lower_triangle(
    call: &mut Call,
    cells: &[String],
    rows: &[String],
    headers: &[String],
) -> Result<()> {
    let order = rows.len();
    let column = |j: usize| {
        let cell = |i: usize| if i > j { cells[j * order + i].clone() } else { String::new() };
        left(&headers[j], (1..order).map(cell).collect())
    };
    write_table(call, rows[1..].to_vec(), (0..order - 1).map(column).collect())
}

/// A matrix of the given columns, which are as long as each other.
pub fn matrix_of(rows: Option<Vector<Text>>, columns: Vec<(&str, Vec<f64>)>) -> Matrix {
    let length = columns.first().map_or(0, |(_, column)| column.len());
    let headers = columns.iter().map(|(header, _)| Text::from(*header)).collect();
    let elements: Vec<f64> = columns.iter().flat_map(|(_, column)| column).copied().collect();
    Matrix::new(elements, length, columns.len()).labelled(rows, Some(headers))
}

pub fn print_with_digits(call: &mut Call, value: &Value, digits: usize) -> Result<()> {
    call.print_styled(value, &call.style().with_digits(digits))
}

/// A number as `cat` writes it.
pub fn figure(call: &Call, x: f64) -> String {
    crate::value::number::spell(x, call.style().digits)
}
