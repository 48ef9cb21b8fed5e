//! `read_excel`: a sheet as a table. Its cells have types, so nothing in them is mended.

use super::areas::Area;
use super::columns::{Column, Type, number, spelled};
use super::workbooks::{Cell, filled_cells, open, sheet_name};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::io::table::{Spelling, advice_on_cells};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::repair::repaired_as;
use crate::system::memory::room_for;
use crate::value::{Result, Text, Value, Vector, parse_real};
use calamine::{Data, Reader};
use std::ops::Range;

macro_rules! sheet_reader {
    ($name:literal) => {
        Builtin::new(
            concat!(
                $name,
                "(path, sheet = NULL, range = NULL, col_names = TRUE, col_types = NULL, \
                 na = \"\", trim_ws = TRUE, skip = 0, n_max = Inf, guess_max = min(1000, n_max), \
                 progress, .name_repair = \"unique\")"
            ),
            read_sheet,
        )
        .inert(&["progress", ".name_repair"])
        .help("Reads a tibble from a sheet of an Excel workbook.")
    };
}

pub const BUILTINS: &[Builtin] = &[
    sheet_reader!("read_excel"),
    sheet_reader!("read_xlsx"),
    sheet_reader!("read_xls"),
    Builtin::new("excel_sheets(path)", |call| Ok(Value::texts(open(call)?.sheet_names())))
        .help("The names of a workbook's sheets."),
];

/// The cells that are asked for, and the rectangle that they make a table of.
struct Block {
    cells: Vec<Cell>,
    rows: Range<usize>,
    columns: Range<usize>,
}

fn block(call: &mut Call, has_header: bool) -> Result<Block> {
    let range = call.optional::<Value>("range")?.map(|range| Area::of(&range)).transpose()?;
    let (skip, most_rows): (usize, f64) = (call.arg("skip")?, call.arg("n_max")?);
    let named_in_range = range.as_ref().and_then(|area| area.sheet.as_deref()).map(Value::from);
    let (mut workbook, sheet) = (open(call)?, named_in_range.or(call.optional("sheet")?));
    let (is_chosen, sheets) = (sheet.is_some(), workbook.sheet_names());
    let mut cells = filled_cells(&mut workbook, &sheet_name(sheet, &sheets)?)?;
    if !is_chosen && sheets.len() > 1 && cells.iter().all(|cell| cell.column == cells[0].column) {
        call.advise(&format!(
            "read the first sheet, which may be a cover; sheet = chooses among {sheets:?}"
        ));
    }
    let Area { rows, columns, .. } = range.unwrap_or_else(|| {
        let first = cells.iter().map(|cell| cell.row).find(|&row| row >= skip).unwrap_or(skip);
        let count = most_rows + f64::from(has_header);
        cells.retain(|cell| {
            cell.row >= first && (most_rows < 0.0 || ((cell.row - first) as f64) < count)
        });
        Area::default()
    });
    cells.retain(|cell| rows.contains(cell.row) && columns.contains(cell.column));
    let rows = rows.around(cells.iter().map(|cell| cell.row));
    let columns = columns.around(cells.iter().map(|cell| cell.column));
    Ok(Block { cells, rows, columns })
}

/// Trims text, and drops the cells that stand for missing values: errors, blanks and those in `na`.
fn drop_missing(call: &mut Call, cells: &mut Vec<Cell>) -> Result<()> {
    let (words, trims): (Vector<Text>, bool) = (call.arg("na")?, call.arg("trim_ws")?);
    let numbers: Vec<f64> = words.iter().filter_map(|word| parse_real(word.get()?)).collect();
    cells.retain_mut(|cell| match &mut cell.data {
        Data::Error(_) => false,
        Data::String(text) => {
            if trims {
                *text = text.trim_matches([' ', '\t']).into();
            }
            !text.trim_ascii().is_empty() && !words.iter().any(|word| word.get() == Some(text))
        }
        Data::Bool(_) => !words.contains(&spelled(&cell.data)),
        data => number(data).is_none_or(|x| !numbers.contains(&x)),
    });
    Ok(())
}

fn declared_types(call: &mut Call, width: usize) -> Result<Vec<Option<Type>>> {
    let Some(names) = call.optional::<Vector<Text>>("col_types")? else {
        return Ok(vec![None; width]);
    };
    if names.len() != 1 && names.len() != width {
        bail!("the sheet has {width} columns, but `col_types` has length {}", names.len());
    }
    names.iter().cycle().take(width).map(Type::named).collect()
}

/// The type of the cells above the row `end`, or of them all if there are none above it.
fn guessed(cells: &[&Cell], end: f64) -> Type {
    let early = &cells[..cells.partition_point(|cell| (cell.row as f64) < end)];
    let judged = if early.is_empty() { cells } else { early };
    judged.iter().map(|cell| Type::of(&cell.data)).max().unwrap_or(Type::Logical)
}

fn advise_on_title(call: &mut Call, Block { cells, columns, .. }: &Block) {
    let mut rows = cells.chunk_by(|a, b| a.row == b.row);
    if rows.next().is_some_and(|first| first.len() == 1)
        && columns.len() > 1
        && let Some(full) = rows.find(|row| row.len() == columns.len())
        && full.iter().all(|cell| Type::of(&cell.data) == Type::Text)
    {
        call.advise(&format!(
            "if the names are in row {}, give skip = {}",
            full[0].row + 1,
            full[0].row
        ));
    }
}

fn read_sheet(call: &mut Call) -> Result<Value> {
    let given_names = call.value("col_names")?.elements::<Text>().map(<[Text]>::to_vec);
    let has_header = given_names.is_none() && call.arg("col_names")?;
    let mut block = block(call, has_header)?;
    let types = declared_types(call, block.columns.len());
    let (is_empty, guess_max) = (block.cells.is_empty(), call.arg::<f64>("guess_max")?);
    drop_missing(call, &mut block.cells)?;
    if is_empty {
        return Ok(Tibble::with_rows(0).into());
    } else if has_header {
        advise_on_title(call, &block);
    }
    let (types, rows) = (types?, block.rows.start + usize::from(has_header)..block.rows.end);
    room_for::<f64>(rows.len().saturating_mul(types.len()))?;
    let mut names = vec![Text::default(); types.len()];
    let mut by_column = vec![Vec::new(); types.len()];
    for cell in &block.cells {
        match cell.column - block.columns.start {
            i if cell.row < rows.start => names[i] = spelled(&cell.data),
            i => by_column[i].push(cell),
        }
    }

    let kept = Vec::from_iter((0..types.len()).filter(|&i| types[i] != Some(Type::Skip)));
    let names = match given_names.unwrap_or(names) {
        names if names.len() == kept.len() => names,
        names if names.len() == types.len() => kept.iter().map(|&i| names[i].clone()).collect(),
        names => {
            bail!(
                "the sheet has {} columns, but `col_names` has length {}",
                types.len(),
                names.len()
            )
        }
    };
    let (mut columns, mut complaints) = (Vec::new(), Vec::new());
    for &i in &kept {
        let wanted =
            types[i].unwrap_or_else(|| guessed(&by_column[i], rows.start as f64 + guess_max));
        let mut column =
            Column { cells: &by_column[i], rows: rows.clone(), complaints: &mut complaints };
        columns.push(column.read_as(wanted)?);
    }
    complaints.sort();
    for (_, _, message) in complaints {
        call.warn(message)?;
    }
    let names = repaired_as(call, ".name_repair", &names)?;
    let guessed = Vec::from_iter(kept.iter().map(|&i| types[i].is_none()));
    for advice in advice_on_cells(&names, &columns, &guessed, &Spelling::of_numbers(b'.')) {
        call.advise(&advice);
    }
    Ok(Tibble::new(names.into_iter().zip(columns)).into())
}
