//! Columns that came out as text by accident: mending those whose meaning is plain, and pointing
//! at the cell where it is open.

use super::cells::{Spelling, could_be_grouped, means_missing, other_mark};
use super::faults::shown;
use crate::value::{Element, Kind, Logical, Text, Value};

/// What a reader may take for granted, because the user gave no argument on it.
#[derive(Clone, Copy)]
pub struct Latitude {
    pub missing_words: bool,
    pub decimal_mark: bool,
}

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

/// The numbers or truth values that a column of text plainly means, with what was done.
pub fn mended(cells: &[Text], spelling: &Spelling, latitude: Latitude) -> Option<(Value, String)> {
    if let Some(hyphenated) = with_hyphens(cells, spelling) {
        let done = "‘\u{2212}’ as a minus sign".to_string();
        return match spelling.convert(&hyphenated) {
            Some(numbers) => Some((numbers, done)),
            None => mended(&hyphenated, spelling, latitude)
                .map(|(numbers, more)| (numbers, format!("{done} and {more}"))),
        };
    }
    let is_word = |cell: &str| latitude.missing_words && means_missing(cell.as_bytes());
    let words = present(cells, spelling).map(|(_, cell)| cell);
    let values = words.clone().filter(|cell| !is_word(cell)).map(str::as_bytes);
    let other = Spelling { decimal: other_mark(spelling.decimal), ..spelling.clone() };
    let is_decimal =
        |cell: &[u8]| cell.contains(&other.decimal) && !could_be_grouped(cell, other.decimal);
    let is_truth = |cell| spelling.declared::<Logical>(cell).is_some();
    values.clone().next()?;
    let (kind, mut spelling, mut done) = if values.clone().all(|cell| spelling.real(cell).is_some())
    {
        (Kind::Real, spelling.clone(), Vec::new())
    } else if spelling.tries_logical
        && values.clone().all(is_truth)
        && values.clone().any(|cell| cell.trim_ascii().len() > 1)
    {
        (Kind::Logical, spelling.clone(), vec!["truth values".to_string()])
    } else if latitude.decimal_mark
        && values.clone().all(|cell| other.real(cell).is_some())
        && values.clone().any(is_decimal)
    {
        (
            Kind::Real,
            other.clone(),
            vec![format!("‘{}’ as the decimal mark", char::from(other.decimal))],
        )
    } else {
        return None;
    };
    for word in words.filter(|cell| is_word(cell)) {
        if !spelling.is_na(word.as_bytes()) {
            spelling.missing.push(word.into());
            done.push(format!("{} as NA", shown(word)));
        }
    }
    let column = if kind == Kind::Logical {
        spelling.all_as::<Logical>(cells)
    } else {
        spelling.convert(cells)
    };
    Some((column?, done.join(" and ")))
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

/// The cell that keeps a column of numbers from being read as one, and what to make of it.
pub fn stray_cell(
    cells: &[Text],
    spelling: &Spelling,
    has_header: bool,
) -> Option<(usize, String)> {
    const JUDGED_ON: usize = 200;
    let is_number = |cell: &str| spelling.real(cell.as_bytes()).is_some();
    let sample = present(cells, spelling).take(JUDGED_ON);
    let has_digit = |cell: &str| cell.bytes().any(|byte| byte.is_ascii_digit());
    let numbers = sample
        .clone()
        .filter(|(_, cell)| has_digit(cell) && is_dressed_number(cell, spelling))
        .count();
    if 2 * numbers < sample.count().max(1) {
        return None;
    }
    let (row, cell) = present(cells, spelling).find(|(_, cell)| !is_number(cell))?;
    let advice = match row {
        _ if is_dressed_number(cell, spelling) => {
            "If it stands for one, write it plainly in the file, or use gsub() and as.numeric()"
        }
        0 if has_header => "If this row holds units or a second header, take it out of the file",
        0 => "If this row holds the names, give header = TRUE",
        _ => "If it stands for a missing value, name it in na.strings",
    };
    Some((row, format!("{} is not a number, so the column is text. {advice}", shown(cell))))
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
    if others.len() > 1 && others.iter().all(is_blank) {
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
