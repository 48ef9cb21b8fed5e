//! Opening a workbook, and taking the cells out of one of its sheets.

use crate::error;
use crate::eval::Call;
use crate::library::io::input::read_bytes;
use crate::system::interrupt;
use crate::value::{Error, Result, Text, Value};
use calamine::{Data, Reader, Sheets};
use std::io::{self, Cursor, Read};

pub type Workbook = Sheets<Cursor<Vec<u8>>>;

/// Rows and columns count from 0.
pub struct Cell {
    pub row: usize,
    pub column: usize,
    pub data: Data,
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    error!("cannot read the workbook: {cause}")
        .hint("it may be damaged, or text that read.csv() reads")
}

pub fn open(call: &mut Call) -> Result<Workbook> {
    let path = call.value("path")?;
    let bytes = read_bytes(call, &path)?;
    if bytes.starts_with(b"PK") {
        check_archive(&bytes)?;
    }
    calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)
}

/// A part's checksum is compared at its end, which calamine does not reach.
fn check_archive(bytes: &[u8]) -> Result<()> {
    const PIECE: u64 = 1 << 20;
    const NAME_IN_HEADER: usize = 30;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    for i in 0..archive.len() {
        let mut part = archive.by_index(i).map_err(unreadable)?;
        // No checksum covers a part's name, but the archive has it twice.
        let header = bytes.get(part.header_start() as usize..).unwrap_or_default();
        if !header.get(NAME_IN_HEADER..).is_some_and(|name| name.starts_with(part.name_raw())) {
            return Err(unreadable("the name of one of its parts is damaged"));
        }
        while io::copy(&mut part.by_ref().take(PIECE), &mut io::sink()).map_err(unreadable)? > 0 {
            interrupt::poll()?;
        }
    }
    Ok(())
}

pub fn sheet_name(wanted: Option<Value>, names: &[String]) -> Result<String> {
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
pub fn filled_cells(workbook: &mut Workbook, sheet: &str) -> Result<Vec<Cell>> {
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
