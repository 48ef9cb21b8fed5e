//! A sheet's typed cells as a column of one type.

use super::areas::letters_of;
use super::workbooks::Cell;
use crate::bail;
use crate::library::dates::instants;
use crate::system::memory::filled;
use crate::value::{Element, Logical, NA_REAL, Result, Text, Value, parse_logical, parse_real};
use calamine::{Data, ExcelDateTime, ExcelDateTimeType};
use jiff::civil::DateTime;
use std::ops::Range;

/// A column whose type is guessed has the last of these that its cells have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Logical,
    Date,
    Numeric,
    Text,
    List,
    Skip,
}

impl Type {
    /// `None` for one that is to be guessed.
    pub fn named(name: &Text) -> Result<Option<Self>> {
        Ok(Some(match name.as_str() {
            "guess" => return Ok(None),
            "logical" => Self::Logical,
            "date" => Self::Date,
            "numeric" => Self::Numeric,
            "text" => Self::Text,
            "list" => Self::List,
            "skip" | "blank" => Self::Skip,
            other => bail!("Illegal column type: '{other}'"),
        }))
    }

    pub fn of(data: &Data) -> Self {
        match data {
            Data::Bool(_) => Self::Logical,
            _ if instant(data).is_some() => Self::Date,
            _ if number(data).is_some() => Self::Numeric,
            _ => Self::Text,
        }
    }
}

/// What a cell holds for arithmetic. For a date, that is Excel's count of days.
pub fn number(data: &Data) -> Option<f64> {
    match data {
        Data::Int(whole) => Some(*whole as f64),
        Data::Float(x) => Some(*x),
        Data::DateTime(instant) => Some(instant.as_f64()),
        _ => None,
    }
}

fn instant(data: &Data) -> Option<DateTime> {
    match data {
        Data::DateTime(instant) if instant.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = instant.to_ymd_hms_milli();
            let [month, day, hour, minute, second] =
                [month, day, hour, minute, second].map(|x| x as i8);
            DateTime::new(year.try_into().ok()?, month, day, hour, minute, second, 0).ok()
        }
        Data::DateTimeIso(text) => text.parse().ok(),
        _ => None,
    }
}

pub fn spelled(data: &Data) -> Text {
    match (data, number(data)) {
        (Data::Bool(truth), _) => if *truth { "TRUE" } else { "FALSE" }.into(),
        (_, Some(x)) if x != 0.0 && x.abs() < 1e-4 => crate::value::number::as_text(x).into(),
        (_, Some(x)) => x.to_string().into(),
        (other, None) => other.to_string().into(),
    }
}

/// A warning about the cell at a row and a column.
pub type Complaint = (usize, usize, String);

/// The cells of one column that are not missing.
pub struct Column<'a> {
    pub cells: &'a [&'a Cell],
    pub rows: Range<usize>,
    pub complaints: &'a mut Vec<Complaint>,
}

impl Column<'_> {
    pub fn read_as(&mut self, wanted: Type) -> Result<Value> {
        Ok(match wanted {
            Type::Logical => self.each(Logical::Na, Self::truth)?.into(),
            Type::Numeric => self.each(NA_REAL, Self::number)?.into(),
            Type::Date => in_utc(&self.each(None, Self::instant)?),
            Type::Text => self.each(Text::NA, |_, cell| spelled(&cell.data))?.into(),
            Type::List => {
                let mut elements = filled(self.rows.len(), Value::NA)?;
                for cell in self.cells {
                    let (rows, complaints) = (cell.row..cell.row + 1, &mut *self.complaints);
                    elements[cell.row - self.rows.start] =
                        Column { cells: &[cell], rows, complaints }
                            .read_as(Type::of(&cell.data))?;
                }
                elements.into()
            }
            Type::Skip => Value::Null,
        })
    }

    fn each<T: Clone>(&mut self, missing: T, read: fn(&mut Self, &Cell) -> T) -> Result<Vec<T>> {
        let mut elements = filled(self.rows.len(), missing)?;
        for cell in self.cells {
            elements[cell.row - self.rows.start] = read(self, cell);
        }
        Ok(elements)
    }

    fn complain(&mut self, cell: &Cell, what: &str, detail: &str) {
        let (row, letters) = (cell.row + 1, letters_of(cell.column));
        let message = format!("{what} in {letters}{row} / R{row}C{}{detail}", cell.column + 1);
        self.complaints.push((cell.row, cell.column, message));
    }

    fn expected(&mut self, cell: &Cell, wanted: &str) {
        let found = match Type::of(&cell.data) {
            Type::Logical => "boolean".into(),
            Type::Date => "a date".into(),
            _ => format!("'{}'", spelled(&cell.data).as_str().escape_debug()),
        };
        self.complain(cell, &format!("Expecting {wanted}"), &format!(": got {found}"));
    }

    fn truth(&mut self, cell: &Cell) -> Logical {
        let truth = match &cell.data {
            Data::Bool(truth) => Some(*truth),
            Data::String(text) => parse_logical(text),
            data if Type::of(data) == Type::Numeric => number(data).map(|x| x != 0.0),
            _ => None,
        };
        if truth.is_none() {
            self.expected(cell, "logical");
        }
        truth.map_or(Logical::na(), Logical::from)
    }

    fn number(&mut self, cell: &Cell) -> f64 {
        match &cell.data {
            Data::Bool(truth) => {
                self.complain(cell, "Coercing boolean to numeric", "");
                return f64::from(*truth);
            }
            Data::String(text) if let Some(x) = parse_real(text) => {
                self.complain(cell, "Coercing text to numeric", &format!(": '{}'", text.trim()));
                return x;
            }
            data if Type::of(data) != Type::Numeric => self.expected(cell, "numeric"),
            _ => {}
        }
        number(&cell.data).unwrap_or(NA_REAL)
    }

    fn instant(&mut self, cell: &Cell) -> Option<DateTime> {
        match Type::of(&cell.data) {
            Type::Date => return instant(&cell.data),
            Type::Numeric => self.complain(cell, "Coercing numeric to date", ""),
            _ => self.expected(cell, "date"),
        }
        let days = ExcelDateTime::new(number(&cell.data)?, ExcelDateTimeType::DateTime, false);
        instant(&Data::DateTime(days))
    }
}

/// A workbook names no time zone, so its times are taken to be in UTC.
fn in_utc(times: &[Option<DateTime>]) -> Value {
    let epoch = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
    let seconds = |time: DateTime| time.duration_since(epoch).as_secs_f64();
    instants(Value::from_iter(times.iter().map(|time| time.map_or(NA_REAL, seconds))), "UTC")
}
