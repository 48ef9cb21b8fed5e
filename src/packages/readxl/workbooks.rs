//! Reading a workbook's sheet. Its cells are spelled as CSV for the one reader, so titles, empty
//! rows and stray words are treated as in any other table.

use crate::eval::{Builtin, Call};
use crate::library::io::input::read_bytes;
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::{Arg, DataFrame, Error, Kind, Result, Text, Value, Vector};
use crate::{args, bail, error};
use calamine::{Data, Reader, Sheets};
use std::io::Cursor;
use std::ops::RangeInclusive;

macro_rules! sheet_reader {
    ($name:literal) => {
        Builtin::new(concat!($name, "(path, sheet = NULL, range = NULL, col_names = TRUE, col_types = NULL, na = \"\", trim_ws = TRUE, skip = 0, n_max = Inf, guess_max, progress, .name_repair = \"unique\")"), read_sheet)
            .unsupported(&[".name_repair"])
            .inert(&["guess_max", "progress"])
            .help("Reads a data frame from a sheet of an Excel workbook.")
    };
}

pub const BUILTINS: &[Builtin] = &[
    sheet_reader!("read_excel"),
    sheet_reader!("read_xlsx"),
    sheet_reader!("read_xls"),
    Builtin::new("excel_sheets(path)", |call| Ok(Value::texts(open(call)?.sheet_names())))
        .help("The names of a workbook's sheets."),
];

/// The size of Excel's own grid.
const LAST_ROW: usize = (1 << 20) - 1;
const LAST_COLUMN: usize = (1 << 14) - 1;

type Workbook = Sheets<Cursor<Vec<u8>>>;

struct Cell {
    row: usize,
    column: usize,
    data: Data,
}

struct Area {
    rows: RangeInclusive<usize>,
    columns: RangeInclusive<usize>,
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    error!("cannot read the workbook: {cause}")
        .hint("it may be damaged, or text that read.csv() reads")
}

fn open(call: &mut Call) -> Result<Workbook> {
    let path = call.value("path")?;
    calamine::open_workbook_auto_from_rs(Cursor::new(read_bytes(call, &path)?)).map_err(unreadable)
}

fn sheet_name(wanted: Option<Value>, names: &[String]) -> Result<String> {
    let wanted = wanted.unwrap_or(1.into());
    let found = match wanted.as_str() {
        Some(wanted) => names.iter().find(|name| *name == wanted),
        None => wanted
            .first::<i32>()
            .and_then(|position| names.get((position as usize).wrapping_sub(1))),
    };
    found.cloned().ok_or_else(|| {
        let wanted = wanted.first::<Text>().unwrap_or(Text::NA);
        error!("Sheet '{wanted}' not found").hint(format!("the sheets are {names:?}"))
    })
}

/// The cells that hold something, row by row.
fn filled_cells(workbook: &mut Workbook, sheet: &str) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    // One far-off cell would make the whole grid of an .xlsx sheet too large to hold.
    if let Sheets::Xlsx(workbook) = workbook {
        let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
        while let Some(cell) = reader.next_cell().map_err(unreadable)? {
            interrupt::poll()?;
            let (row, column) = cell.get_position();
            cells.push(Cell {
                row: row as usize,
                column: column as usize,
                data: cell.get_value().clone().into(),
            });
        }
    } else {
        let grid = workbook.worksheet_range(sheet).map_err(unreadable)?;
        let (top, left) = grid.start().unwrap_or_default();
        let placed = |(row, column, data): (usize, usize, &Data)| Cell {
            row: top as usize + row,
            column: left as usize + column,
            data: data.clone(),
        };
        cells.extend(grid.used_cells().map(placed));
    }
    cells.retain(|cell| cell.data != Data::Empty);
    cells.sort_by_key(|cell| (cell.row, cell.column));
    Ok(cells)
}

/// The area that `B2:D9` names.
fn area(range: &str) -> Option<Area> {
    let corner = |name: &str| {
        let name = name.replace('$', "").to_ascii_uppercase();
        let (letters, digits) =
            name.split_at(name.find(|c: char| !c.is_ascii_uppercase()).filter(|&at| at <= 3)?);
        let column =
            letters.bytes().fold(0, |column, letter| 26 * column + usize::from(letter - b'A') + 1);
        Some((digits.parse::<usize>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
    };
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    let ((top, left), (bottom, right)) = (corner(first)?, corner(last)?);
    Some(Area { rows: top..=bottom, columns: left..=right })
}

fn spelled(data: &Data, trims: bool) -> String {
    match data {
        Data::String(text) => {
            format!("\"{}\"", if trims { text.trim() } else { text }.replace('"', "\"\""))
        }
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        Data::DateTime(instant) if instant.is_datetime() => match instant.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string(),
    }
}

/// A line for each row of the sheet, so that the reader's line numbers are the sheet's.
fn as_csv(cells: &[Cell], columns: &RangeInclusive<usize>, trims: bool) -> String {
    let (mut text, mut lines) = (String::new(), 0);
    for row in cells.chunk_by(|a, b| a.row == b.row) {
        text.extend(std::iter::repeat_n('\n', row[0].row - lines));
        let mut column = *columns.start();
        for cell in row {
            text.extend(std::iter::repeat_n(',', cell.column - column));
            text.push_str(&spelled(&cell.data, trims));
            column = cell.column;
        }
        text.extend(std::iter::repeat_n(',', columns.end() - column));
        lines = row[0].row;
    }
    text
}

/// The class that the types of a column's cells settle. Text above them is its name.
fn evident_class(column: &[&Data]) -> Text {
    let is_date = |data: &&Data| matches!(data, Data::DateTime(day) if day.is_datetime() && day.as_f64().fract() == 0.0);
    match column.iter().position(|data| !matches!(data, Data::String(_))) {
        None if column.len() > 1 => "character".into(),
        Some(first) if column[first..].iter().all(is_date) => "Date".into(),
        _ => Text::NA,
    }
}

fn classes(call: &mut Call, cells: &[Cell], columns: &RangeInclusive<usize>) -> Result<Vec<Text>> {
    let mut by_column = vec![Vec::new(); columns.clone().count()];
    cells.iter().for_each(|cell| by_column[cell.column - columns.start()].push(&cell.data));
    let types =
        call.optional::<Vector<Text>>("col_types")?.unwrap_or_else(|| vec!["guess".into()].into());
    if types.len() != 1 && types.len() != by_column.len() {
        bail!(
            "the sheet has {} columns, but `col_types` has length {}",
            by_column.len(),
            types.len()
        );
    }
    let class = |(column, name): (&Vec<&Data>, &Text)| match name.as_str() {
        "guess" => Ok(evident_class(column)),
        "skip" => Ok("NULL".into()),
        "text" => Ok("character".into()),
        "date" => Ok("Date".into()),
        "logical" | "numeric" => Ok(name.clone()),
        other => bail!("betahat does not support the column type '{other}'"),
    };
    by_column.iter().zip(types.iter().cycle()).map(class).collect()
}

fn read_sheet(call: &mut Call) -> Result<Value> {
    let (mut workbook, mut sheet) = (open(call)?, call.optional("sheet")?);
    let range = call.optional::<String>("range")?;
    let wanted = match range.as_deref().map(|range| range.rsplit_once('!').unwrap_or(("", range))) {
        None => Area { rows: call.arg("skip")?..=LAST_ROW, columns: 0..=LAST_COLUMN },
        Some((name, corners)) => {
            sheet = if name.is_empty() { sheet } else { Some(name.trim_matches('\'').into()) };
            area(corners)
                .ok_or_else(|| error!("invalid 'range' argument").hint("write it as \"B2:D9\""))?
        }
    };
    let (is_chosen, sheets) = (sheet.is_some(), workbook.sheet_names());
    let sheet = sheet_name(sheet, &sheets)?;
    let mut cells = filled_cells(&mut workbook, &sheet)?;
    cells.retain(|cell| {
        cell.row <= LAST_ROW
            && wanted.rows.contains(&cell.row)
            && wanted.columns.contains(&cell.column)
    });
    if !is_chosen && sheets.len() > 1 && cells.iter().all(|cell| cell.column == cells[0].column) {
        call.advise(&format!(
            "read the first sheet, which may be a cover; sheet = chooses among {sheets:?}"
        ));
    }
    let used = cells.iter().map(|cell| cell.column);
    let Some(columns) = used.clone().min().zip(used.max()).map(|(left, right)| left..=right) else {
        return Ok(DataFrame::new(Vector::default(), Vec::new(), 0).into());
    };
    let rows = cells.chunk_by(|a, b| a.row == b.row).count();
    room_for::<f64>(rows * columns.clone().count())?;

    let names = call.value("col_names")?;
    let mut args = args![
        "text" => as_csv(&cells, &columns, call.arg("trim_ws")?),
        "header" => names.is_true(),
        "sep" => ",",
        "check.names" => false,
        "colClasses" => classes(call, &cells, &columns)?,
        "nrows" => call.value("n_max")?,
    ];
    args.extend((names.kind() == Kind::Text).then(|| Arg::named("col.names", &names)));
    args.extend((range.is_some() || call.supplied("skip")).then(|| Arg::named("skip", 0)));
    args.extend(call.given::<Value>("na")?.map(|na| Arg::named("na.strings", na)));
    let frame = call.invoke("read.csv", args)?;
    as_readxl_gives(frame, names.kind() == Kind::Text || names.is_true())
}

/// Numbers are doubles, empty text is NA, and a missing or repeated name gets its position.
fn as_readxl_gives(frame: Value, is_named: bool) -> Result<Value> {
    let Some(frame) = DataFrame::view(&frame) else { return Ok(frame) };
    let names = frame.names();
    let name = |(name, position): (&Text, usize)| match names
        .iter()
        .filter(|other| *other == name)
        .count()
    {
        _ if !is_named => format!("...{position}").into(),
        1 if !name.is_empty() => name.clone(),
        _ => format!("{name}...{position}").into(),
    };
    let column = |column: &Value| match column.elements::<Text>() {
        Some(texts) => Ok(texts
            .iter()
            .map(|text| if text.is_empty() { Text::NA } else { text.clone() })
            .collect()),
        None if column.kind() == Kind::Integer => column.clone().coerce_to(Kind::Real),
        None => Ok(column.clone()),
    };
    let columns = frame.columns().iter().map(column).collect::<Result<_>>()?;
    Ok(DataFrame::new(names.iter().zip(1..).map(name).collect(), columns, frame.rows()).into())
}
