//! Columns that came out as text by accident: mending those whose meaning is plain, and pointing
//! at the cell where it is open.

use super::cells::{Spelling, could_be_grouped, means_missing, other_mark};
use super::faults::shown;
use crate::value::{Element, Text, Value};

/// A cell whose meaning only the user knows.
pub struct Doubt {
    pub row: usize,
    pub column: usize,
    pub message: String,
}

fn present<'a>(
    cells: &'a [Text],
    spelling: &'a Spelling,
) -> impl Iterator<Item = (usize, &'a str)> + Clone {
    let known = cells.iter().enumerate().filter_map(|(row, cell)| Some((row, cell.get()?)));
    known.filter(|(_, cell)| !spelling.is_absent(cell.as_bytes()))
}

/// The column with a typographer's minus signs made plain, if one is its first flaw.
fn with_hyphens(cells: &[Text], spelling: &Spelling) -> Option<Vec<Text>> {
    const MINUS: char = '\u{2212}';
    let mut words = present(cells, spelling).map(|(_, cell)| cell);
    let flaw = words
        .find(|cell| spelling.real(cell.as_bytes()).is_none() && !means_missing(cell.as_bytes()))?;
    let plain = |cell: &Text| Text::from(cell.get().map(|cell| cell.replace(MINUS, "-")));
    flaw.trim_start().starts_with(MINUS).then(|| cells.iter().map(plain).collect())
}

/// The numbers that a column of text plainly means, with what was done. With `takes_words`, those
/// such as `n/a` stand for missing values.
pub fn mended(cells: &[Text], spelling: &Spelling, takes_words: bool) -> Option<(Value, String)> {
    let hyphenated = with_hyphens(cells, spelling);
    let mut done =
        Vec::from_iter(hyphenated.is_some().then(|| "‘\u{2212}’ as a minus sign".into()));
    let cells = hyphenated.as_deref().unwrap_or(cells);
    let (mut lenient, mut has_number) = (spelling.clone(), false);
    for (_, cell) in present(cells, spelling) {
        if spelling.real(cell.as_bytes()).is_some() {
            has_number = true;
        } else if !takes_words || !means_missing(cell.as_bytes()) {
            return None;
        } else if !lenient.is_na(cell.as_bytes()) {
            lenient.missing.push(cell.into());
            done.push(format!("{} as NA", shown(cell)));
        }
    }
    Some((lenient.convert(cells).filter(|_| has_number)?, done.join(" and ")))
}

/// The first cell that keeps a column from being numbers only because it has too many digits.
pub fn long_number<'a>(cells: &'a [Text], spelling: &'a Spelling) -> Option<&'a str> {
    let mut cells = present(cells, spelling).map(|(_, cell)| cell);
    cells.clone().try_for_each(|cell| spelling.real(cell.as_bytes()).map(drop))?;
    cells.find(|cell| spelling.lossless_real(cell.as_bytes()).is_none())
}

/// Whether a cell is a number with a sign for per cent or money, or with thousands set off.
fn is_dressed_number(cell: &str, spelling: &Spelling) -> bool {
    let is_dress = |c: char| "%$€£¥'’()\u{2212}".contains(c) || c.is_whitespace();
    let bare: String = cell.chars().filter(|&c| !is_dress(c)).collect();
    let whole = bare.split(char::from(spelling.decimal)).next().unwrap_or_default();
    let other = other_mark(spelling.decimal);
    spelling.real(bare.as_bytes()).is_some()
        || whole.contains(char::from(other)) && could_be_grouped(whole.as_bytes(), other)
}

/// The cell that keeps a column of numbers from being read as one, and its row.
fn first_stray<'a>(cells: &'a [Text], spelling: &'a Spelling) -> Option<(usize, &'a str)> {
    const JUDGED_ON: usize = 200;
    let is_number = |cell: &str| spelling.real(cell.as_bytes()).is_some();
    let other = Spelling::of_numbers(other_mark(spelling.decimal));
    let has_other_mark = |cell: &str| other.real(cell.as_bytes()).is_some();
    let sample = present(cells, spelling).take(JUDGED_ON);
    let has_digit = |cell: &str| cell.bytes().any(|byte| byte.is_ascii_digit());
    let numbers = sample
        .clone()
        .filter(|(_, cell)| has_digit(cell))
        .filter(|(_, cell)| is_dressed_number(cell, spelling) || has_other_mark(cell))
        .count();
    if 2 * numbers < sample.count().max(1) {
        return None;
    }
    present(cells, spelling).find(|(_, cell)| !is_number(cell))
}

/// The same cell's row, and what to make of it.
pub fn stray_cell(
    cells: &[Text],
    spelling: &Spelling,
    has_header: bool,
) -> Option<(usize, String)> {
    let (row, cell) = first_stray(cells, spelling)?;
    let other = Spelling::of_numbers(other_mark(spelling.decimal));
    let has_other_mark = |cell: &str| other.real(cell.as_bytes()).is_some();
    let advice = match row {
        _ if is_dressed_number(cell, spelling) => {
            "If it stands for one, write it plainly in the file, or use gsub() and as.numeric()"
        }
        _ if has_other_mark(cell) && other.decimal == b',' => {
            "If that is a decimal comma, give dec = \",\", or use read.csv2()"
        }
        _ if has_other_mark(cell) => "If that is a decimal point, give dec = \".\"",
        0 if has_header => "If this row holds units or a second header, take it out of the file",
        0 => "If this row holds the names, give header = TRUE",
        _ => "If it stands for a missing value, name it in na.strings",
    };
    Some((row, format!("{} is not a number, so the column is text. {advice}", shown(cell))))
}

/// For a reader that mends nothing: advice on a last row that is no data, and on the first stray
/// cell among numbers. Only `guessed` columns are searched for that.
pub fn advice_on_cells(
    names: &[Text],
    columns: &[Value],
    guessed: &[bool],
    spelling: &Spelling,
) -> Vec<String> {
    let rows = columns.first().map_or(0, Value::len);
    let stray = |(column, cells): (usize, &Value)| {
        let (row, cell) = first_stray(cells.elements().filter(|_| guessed[column])?, spelling)?;
        let message = format!("{} is not a number, so the column is text", shown(cell));
        Some(Doubt { row, column, message })
    };
    let last = footer(columns, rows, &|others| format!("n_max = {others} leaves it out"));
    let doubts = columns.iter().enumerate().find_map(stray).into_iter().chain(last);
    let told = |Doubt { row, column, message }| {
        format!("row {}, column {}: {message}", row + 1, shown(Text::as_str(&names[column])))
    };
    doubts.map(told).collect()
}

/// How to leave out the row that comes after so many others.
pub type Remedy<'a> = &'a dyn Fn(usize) -> String;

/// A last row that seems to sum up or annotate the others.
pub fn footer(columns: &[Value], rows: usize, remedy: Remedy) -> Option<Doubt> {
    const LABELS: [&str; 9] = [
        "total",
        "totals",
        "grand total",
        "subtotal",
        "sum",
        "mean",
        "average",
        "overall",
        "gesamt",
    ];
    let row = rows.checked_sub(1).filter(|&others| others > 1)?;
    let doubt = |column, what: String| Doubt {
        row,
        column,
        message: format!("{what}, but the row was read as data. {}", remedy(row)),
    };
    let label = |column: &Value| column.elements::<Text>()?[row].get().map(String::from);
    let is_blank = |column: &Value| {
        label(column).map_or_else(
            || column.element(row).is_none_or(|cell| cell.is_na()),
            |text| text.trim().is_empty(),
        )
    };
    for (i, column) in columns.iter().enumerate() {
        let Some(last) = label(column) else { continue };
        let is_label = LABELS.contains(&last.trim().trim_end_matches(':').to_lowercase().as_str());
        if is_label && !column.elements::<Text>()?[..row].iter().any(|cell| *cell == *last) {
            return Some(doubt(i, format!("{} looks like the label of a summary", shown(&last))));
        }
    }
    let (first, others) = columns.split_first()?;
    if others.len() > 1 && others.iter().all(is_blank) && !is_blank(first) {
        return Some(doubt(0, format!("{} looks like a footnote", shown(&label(first)?))));
    }
    let sums_up = |column: &Value| {
        column.is_numeric()
            && column.coerce::<f64>().is_ok_and(|numbers| {
                let sum: f64 = numbers[..row].iter().filter(|x| !x.is_nan()).sum();
                sum != 0.0 && (numbers[row] / sum - 1.0).abs() < 1e-9
            })
    };
    let summed = is_blank(first).then(|| others.iter().position(sums_up))??;
    Some(doubt(summed + 1, "this is the sum of the numbers above it".into()))
}
