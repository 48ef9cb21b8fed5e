//! Stata's .dta format, as its manual describes it: releases 113 to 115, and the tagged 117 and 118.

use super::bytes::{Bytes, damaged, text_in};
use crate::bail;
use crate::value::{NA_INTEGER, NA_REAL, Result, Text, Value};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct StataFile {
    pub release: u8,
    pub title: Text,
    pub time: Text,
    /// The codes of the variables' types, as the file has them.
    pub types: Vec<usize>,
    pub names: Vec<Text>,
    pub formats: Vec<Text>,
    /// For each variable, the name of its table of labels.
    pub table_names: Vec<Text>,
    pub descriptions: Vec<Text>,
    pub columns: Vec<Value>,
    /// Codes, with their labels as names.
    pub tables: Vec<(Text, Value)>,
}

/// Stata counts times from the start of 1960.
pub const DAYS_BEFORE_1970: f64 = 3653.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Days,
    Milliseconds,
}

#[derive(Clone, Copy)]
enum Storage {
    /// A whole number of so many bytes.
    Whole(usize),
    Float,
    Double,
    Text(usize),
    /// The key of a string that is kept after the rows.
    LongText,
}

impl Storage {
    fn of(code: usize, is_tagged: bool) -> Self {
        match (is_tagged, code) {
            (false, 251) | (true, 65530) => Self::Whole(1),
            (false, 252) | (true, 65529) => Self::Whole(2),
            (false, 253) | (true, 65528) => Self::Whole(4),
            (false, 254) | (true, 65527) => Self::Float,
            (false, 255) | (true, 65526) => Self::Double,
            (true, 32768) => Self::LongText,
            (_, width) => Self::Text(width),
        }
    }

    fn width(self) -> usize {
        match self {
            Self::Whole(width) | Self::Text(width) => width,
            Self::Float => 4,
            Self::Double | Self::LongText => 8,
        }
    }
}

/// Long strings by the variable and the row that first had them.
type LongTexts = FxHashMap<(u64, u64), Text>;

impl StataFile {
    pub fn read(contents: &[u8]) -> Result<Self> {
        match contents {
            [113..=115, order @ (1 | 2), 1, ..] => {
                Self::untagged(Bytes::new(contents, *order == 1))
            }
            _ if contents.starts_with(b"<stata_dta>") => Self::tagged(contents),
            _ => bail!("this is not a .dta file of Stata 8 or later"),
        }
    }

    /// The table of labels of the variable at `j`.
    pub fn table_of(&self, j: usize) -> Option<&Value> {
        self.tables.iter().find(|(name, _)| *name == self.table_names[j]).map(|(_, table)| table)
    }

    /// What the variable at `j` counts, if its format shows it as a date or a date-time.
    pub fn unit_of(&self, j: usize) -> Option<Unit> {
        match self.formats[j].as_str().trim_start_matches(['%', '-']).as_bytes() {
            [b'd', ..] | [b't', b'd', ..] => Some(Unit::Days),
            [b't', b'c' | b'C', ..] => Some(Unit::Milliseconds),
            _ => None,
        }
    }

    fn untagged(mut bytes: Bytes) -> Result<Self> {
        let release = bytes.take(4)?[0];
        let (count, rows) = (bytes.count(2)?, bytes.count(4)?);
        let mut file = Self { release, ..Self::default() };
        file.title = bytes.text(81)?;
        file.time = bytes.text(18)?;
        file.types = (0..count).map(|_| bytes.count(1)).collect::<Result<_>>()?;
        file.names = bytes.texts(count, 33)?;
        let _sort_order = bytes.take(2 * (count + 1))?;
        file.formats = bytes.texts(count, if release == 113 { 12 } else { 49 })?;
        file.table_names = bytes.texts(count, 33)?;
        file.descriptions = bytes.texts(count, 81)?;
        // Notes, each after its kind and its length, up to one of kind 0.
        while let (1.., length) = (bytes.count(1)?, bytes.count(4)?) {
            bytes.take(length)?;
        }
        file.read_rows(&mut bytes, rows, &LongTexts::default())?;
        while bytes.len() > 0 {
            file.tables.push(table(&mut bytes, 33)?);
        }
        Ok(file)
    }

    fn tagged(contents: &[u8]) -> Result<Self> {
        let mut bytes = Bytes::new(contents, false);
        bytes.expect("<stata_dta><header><release>")?;
        let (release, [name, format, description]) = match bytes.text(3)?.as_str() {
            "117" => (117, [33, 49, 81]),
            "118" => (118, [129, 57, 321]),
            other => bail!("betahat cannot read release {other} of Stata's format"),
        };
        let is_wide = release == 118;
        let mut file = Self { release, ..Self::default() };
        bytes.expect("</release><byteorder>")?;
        bytes.is_big_endian = bytes.take(3)? == b"MSF";
        bytes.expect("</byteorder><K>")?;
        let count = bytes.count(2)?;
        bytes.expect("</K><N>")?;
        let rows = bytes.count(if is_wide { 8 } else { 4 })?;
        bytes.expect("</N><label>")?;
        let length = bytes.count(if is_wide { 2 } else { 1 })?;
        file.title = bytes.text(length)?;
        bytes.expect("</label><timestamp>")?;
        let length = bytes.count(1)?;
        file.time = bytes.text(length)?;
        bytes.expect("</timestamp></header><map>")?;
        let starts: Vec<usize> = (0..14).map(|_| bytes.count(8)).collect::<Result<_>>()?;
        let section = |number: usize, tag: &str| {
            let from = contents.get(starts[number]..).ok_or_else(damaged)?;
            let mut section = Bytes::new(from, bytes.is_big_endian);
            section.expect(tag).map(|()| section)
        };
        let mut types = section(2, "<variable_types>")?;
        file.types = (0..count).map(|_| types.count(2)).collect::<Result<_>>()?;
        file.names = section(3, "<varnames>")?.texts(count, name)?;
        file.formats = section(5, "<formats>")?.texts(count, format)?;
        file.table_names = section(6, "<value_label_names>")?.texts(count, name)?;
        file.descriptions = section(7, "<variable_labels>")?.texts(count, description)?;
        let long_texts = long_texts(section(10, "<strls>")?, is_wide)?;
        file.read_rows(&mut section(9, "<data>")?, rows, &long_texts)?;
        let mut tables = section(11, "<value_labels>")?;
        while tables.passes("<lbl>") {
            file.tables.push(table(&mut tables, name)?);
            tables.expect("</lbl>")?;
        }
        Ok(file)
    }

    fn read_rows(&mut self, bytes: &mut Bytes, rows: usize, long_texts: &LongTexts) -> Result<()> {
        let storages = self.types.iter().map(|&code| Storage::of(code, self.release >= 117));
        let row_width: usize = storages.clone().map(Storage::width).sum();
        let block = bytes.take(row_width.checked_mul(rows).ok_or_else(damaged)?)?;
        let mut offset = 0;
        for storage in storages {
            let rows = block.chunks_exact(row_width.max(1));
            let cells = rows.map(|row| Bytes::new(&row[offset..], bytes.is_big_endian));
            self.columns.push(column(cells, storage, self.release, long_texts)?);
            offset += storage.width();
        }
        Ok(())
    }
}

/// The largest numbers of each type stand for Stata's 27 kinds of missing value.
fn column<'a>(
    cells: impl Iterator<Item = Bytes<'a>>,
    storage: Storage,
    release: u8,
    long_texts: &LongTexts,
) -> Result<Value> {
    let whole = |mut cell: Bytes, width: usize| {
        let unused = 32 - 8 * width;
        let number = (cell.unsigned(width)? as i32) << unused >> unused;
        Ok(if number > (i32::MAX >> unused) - 27 { NA_INTEGER } else { number })
    };
    let below = |x: f64, limit: i32| if x < 2f64.powi(limit) { x } else { NA_REAL };
    let float = |mut cell: Bytes| Ok(below(f32::from_bits(cell.integer()? as u32).into(), 127));
    let long_text = |mut cell: Bytes| {
        let width = if release == 117 { 4 } else { 2 };
        let key = (cell.unsigned(width)?, cell.unsigned(8 - width)?);
        Ok(long_texts.get(&key).cloned().unwrap_or_default())
    };
    match storage {
        Storage::Whole(width) => cells.map(|cell| whole(cell, width)).collect(),
        Storage::Float => cells.map(float).collect(),
        Storage::Double => cells.map(|mut cell| Ok(below(cell.double()?, 1023))).collect(),
        Storage::Text(width) => cells.map(|mut cell| cell.text(width)).collect(),
        Storage::LongText => cells.map(long_text).collect(),
    }
}

fn long_texts(mut bytes: Bytes, is_wide: bool) -> Result<LongTexts> {
    let mut texts = LongTexts::default();
    while bytes.passes("GSO") {
        let key = (bytes.unsigned(4)?, bytes.unsigned(if is_wide { 8 } else { 4 })?);
        let (_kind, length) = (bytes.take(1)?, bytes.count(4)?);
        texts.insert(key, bytes.text(length)?);
    }
    Ok(texts)
}

fn table(bytes: &mut Bytes, name_width: usize) -> Result<(Text, Value)> {
    let length = bytes.count(4)?;
    let name = bytes.text(name_width + 3)?;
    let mut table = bytes.part(length)?;
    let (count, text_length) = (table.count(4)?, table.count(4)?);
    let starts: Vec<usize> = (0..count).map(|_| table.count(4)).collect::<Result<_>>()?;
    let codes: Vec<i32> = (0..count).map(|_| table.integer()).collect::<Result<_>>()?;
    let text = table.take(text_length)?;
    let labels = starts.into_iter().map(|start| text_in(text.get(start..).unwrap_or_default()));
    Ok((name, Value::named(labels.zip(codes))))
}
