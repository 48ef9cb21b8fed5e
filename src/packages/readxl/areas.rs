//! The part of a sheet that the argument `range` names.

use crate::eval::{Builtin, Call, component};
use crate::value::{Error, NA_INTEGER, Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("cell_rows(x)", |call| {
        let rows = Span::of_numbers(&call.arg::<Vector<i32>>("x")?);
        Ok(Area { rows, ..Area::default() }.into())
    })
    .help("A range of whole rows, for read_excel().")
    .example("cell_rows(2:9)$ul"),
    Builtin::new("cell_cols(x)", cell_columns)
        .help("A range of whole columns, by their numbers or letters, for read_excel().")
        .example("cell_cols(\"B:D\")$ul"),
    Builtin::new("cell_limits(ul = c(NA, NA), lr = c(NA, NA), sheet = NA)", |call| {
        let sheet: Text = call.arg("sheet")?;
        Area::of_corners(&call.arg("ul")?, &call.arg("lr")?, &sheet).map(Value::from)
    })
    .help("A range by its upper left and lower right corners, where NA leaves a side open.")
    .example("cell_limits(c(2, 1), c(NA, 3))$lr"),
    Builtin::new("anchored(anchor = \"A1\", dim = c(1L, 1L))", anchored)
        .help("A range by its upper left cell and its size.")
        .example("anchored(\"B2\", dim = c(4, 2))$lr"),
];

/// The size of Excel's own grid.
const ROWS: usize = 1 << 20;
const COLUMNS: usize = 1 << 14;

/// Rows or columns, counted from 0. An open end lies where the cells do.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub first: Option<usize>,
    pub last: Option<usize>,
}

#[derive(Default)]
pub struct Area {
    pub rows: Span,
    pub columns: Span,
    pub sheet: Option<String>,
}

fn place(number: i32) -> Option<usize> {
    usize::try_from(number).ok()?.checked_sub(1)
}

impl Span {
    fn between(a: usize, b: usize) -> Self {
        Self { first: Some(a.min(b)), last: Some(a.max(b)) }
    }

    fn of_numbers(numbers: &[i32]) -> Self {
        let places = numbers.iter().copied().filter_map(place);
        Self {
            first: numbers.first().and_then(|&first| place(first)).and(places.clone().min()),
            last: numbers.last().and_then(|&last| place(last)).and(places.max()),
        }
    }

    pub fn contains(self, place: usize) -> bool {
        self.first.is_none_or(|first| first <= place) && self.last.is_none_or(|last| place <= last)
    }

    /// The span with its open ends closed by the places that are `used`.
    pub fn around(self, used: impl Iterator<Item = usize> + Clone) -> std::ops::Range<usize> {
        let first = self.first.or(self.last.map(|_| 0)).or(used.clone().min()).unwrap_or(0);
        first..self.last.or(used.max()).map_or(first, |last| last + 1)
    }
}

impl Area {
    pub fn of(range: &Value) -> Result<Self> {
        let area = match range.as_str() {
            Some(name) => Self::named(name).ok_or_else(invalid_range)?,
            None if range.inherits("cell_limits") => {
                let sheet: Text = component(range, "sheet")?;
                Self::of_corners(&component(range, "ul")?, &component(range, "lr")?, &sheet)?
            }
            None => return Err(invalid_range()),
        };
        if area.rows.last >= Some(ROWS) || area.columns.last >= Some(COLUMNS) {
            bail!("'range' reaches beyond a sheet's {ROWS} rows and {COLUMNS} columns");
        }
        Ok(area)
    }

    fn of_corners(upper: &Vector<i32>, lower: &Vector<i32>, sheet: &Text) -> Result<Self> {
        let (&[top, left], &[bottom, right]) = (&upper[..], &lower[..]) else {
            bail!("'ul' and 'lr' must each be a row and a column");
        };
        let (rows, columns) = (Span::of_numbers(&[top, bottom]), Span::of_numbers(&[left, right]));
        Ok(Self { rows, columns, sheet: sheet.get().map(String::from) })
    }

    /// The area that `B2:D9`, `R2C2:R9C4` or `Sheet!B2:D9` names.
    fn named(range: &str) -> Option<Self> {
        let (sheet, corners) = range.rsplit_once('!').unwrap_or(("", range));
        let (first, last) = corners.split_once(':').unwrap_or((corners, corners));
        let ((top, left), (bottom, right)) = (corner(first)?, corner(last)?);
        Some(Self {
            rows: Span::between(top, bottom),
            columns: Span::between(left, right),
            sheet: (!sheet.is_empty()).then(|| sheet.trim_matches('\'').into()),
        })
    }
}

impl From<Area> for Value {
    fn from(Area { rows, columns, sheet }: Area) -> Self {
        let number = |place: Option<usize>| place.map_or(NA_INTEGER, |place| place as i32 + 1);
        Self::record([
            ("ul", vec![number(rows.first), number(columns.first)].into()),
            ("lr", vec![number(rows.last), number(columns.last)].into()),
            ("sheet", Text::from(sheet).into()),
        ])
        .with_class(&["cell_limits", "list"])
    }
}

fn invalid_range() -> Error {
    error!("invalid 'range' argument")
        .hint("write it as \"B2:D9\", cell_rows(2:9) or cell_cols(\"B:D\")")
}

fn column_of(letters: &str) -> Option<usize> {
    let add = |column: usize, letter: u8| {
        let digit = letter.is_ascii_alphabetic().then(|| letter.to_ascii_uppercase() - b'A' + 1)?;
        Some(26 * column + usize::from(digit)).filter(|&column| column <= COLUMNS)
    };
    letters.bytes().try_fold(0, add)?.checked_sub(1)
}

/// The letters that name a column.
pub fn letters_of(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(letters_of).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

fn corner(name: &str) -> Option<(usize, usize)> {
    let name = name.replace('$', "");
    let number = |digits: &str| place(digits.parse().ok()?);
    let numbered = name.strip_prefix('R').and_then(|rest| rest.split_once('C'));
    numbered.and_then(|(row, column)| number(row).zip(number(column))).or_else(|| {
        let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        number(digits).zip(column_of(letters))
    })
}

fn cell_columns(call: &mut Call) -> Result<Value> {
    let numbers = match call.value("x")?.elements::<Text>() {
        None => call.arg("x")?,
        Some(names) => {
            let number = |letters| column_of(letters).map(|column| column as i32 + 1);
            let each = names.iter().flat_map(|name| match name.get() {
                Some(name) => name.split(':').map(number).collect(),
                None => vec![Some(NA_INTEGER)],
            });
            each.collect::<Option<Vector<i32>>>().ok_or_else(invalid_range)?
        }
    };
    Ok(Area { columns: Span::of_numbers(&numbers), ..Area::default() }.into())
}

fn anchored(call: &mut Call) -> Result<Value> {
    let (top, left) = corner(&call.arg::<String>("anchor")?).ok_or_else(invalid_range)?;
    let [rows, columns] = call.arg::<Vector<i32>>("dim")?[..] else {
        bail!("'dim' must be a number of rows and a number of columns");
    };
    let span =
        |first, count| Span { first: Some(first), last: place(count).map(|more| first + more) };
    Ok(Area { rows: span(top, rows), columns: span(left, columns), sheet: None }.into())
}
