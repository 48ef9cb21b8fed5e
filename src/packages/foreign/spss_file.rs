//! SPSS's .sav format, as the PSPP project documents it. A row is a run of slots of 8 bytes.

use super::bytes::{Bytes, damaged, text_in};
use crate::bail;
use crate::value::{NA_REAL, Result, Text, Value};

const SLOT: usize = 8;
const SYSTEM_MISSING: f64 = f64::MIN;

#[derive(Default)]
pub struct Variable {
    pub name: Text,
    pub description: Text,
    /// The length of its strings, or 0 for numbers.
    pub width: usize,
    first_slot: usize,
    pub format: Format,
    /// The width of its column on SPSS's screen.
    pub display_width: Option<i32>,
    pub labels: Vec<(Value, Text)>,
    /// The values that stand for no answer: from the first to the second, and these.
    missing_range: Option<[f64; 2]>,
    missing_values: Vec<Value>,
    pub values: Value,
}

/// How SPSS prints a variable, as in `F8.2`.
#[derive(Default)]
pub struct Format {
    pub name: &'static str,
    pub width: u8,
    pub decimals: u8,
}

/// The names of the formats, by their codes.
const FORMATS: &str = "- A AHEX COMMA DOLLAR F IB PIBHEX P PIB PK RB RBHEX - - Z N E - - DATE TIME \
                       DATETIME ADATE JDATE DTIME WKDAY MONTH MOYR QYR WKYR PCT DOT CCA CCB CCC \
                       CCD CCE EDATE SDATE MTIME YMDHMS";

#[derive(Default)]
pub struct SpssFile {
    pub variables: Vec<Variable>,
    pub code_page: Option<i32>,
    slots: usize,
}

impl Variable {
    /// Makes NA of the numbers that stand for no answer.
    pub fn blank_missing(&mut self) {
        if let Some(numbers) = self.values.elements::<f64>() {
            self.values =
                numbers.iter().map(|&x| if self.is_missing(x) { NA_REAL } else { x }).collect();
        }
    }

    pub fn is_missing(&self, x: f64) -> bool {
        self.missing_values.iter().any(|value| value.first() == Some(x))
            || self.missing_range.is_some_and(|[low, high]| (low..=high).contains(&x))
    }

    fn value_in(&self, bytes: &mut Bytes) -> Result<Value> {
        Ok(if self.width == 0 { bytes.double()?.into() } else { bytes.text(SLOT)?.into() })
    }
}

impl SpssFile {
    pub fn read(contents: &[u8]) -> Result<Self> {
        let mut bytes = Bytes::new(contents, false);
        if bytes.passes("$FL3") {
            bail!("this is a .zsav file: save it from SPSS as a plain .sav");
        } else if !bytes.passes("$FL2") {
            bail!("this is not an SPSS .sav file");
        }
        let _program = bytes.take(60)?;
        bytes.is_big_endian = !matches!(bytes.integer()?, 2 | 3);
        let _slots = bytes.integer()?;
        let is_compressed = bytes.integer()? != 0;
        let _weight = bytes.integer()?;
        let promised_rows = usize::try_from(bytes.integer()?).ok();
        let bias = bytes.double()?;
        let _date_and_title = bytes.take(84)?;
        let mut file = Self::default();
        while file.read_record(&mut bytes)? {}
        let is_big_endian = bytes.is_big_endian;
        let data =
            if is_compressed { expanded(bytes, bias)? } else { bytes.take(bytes.len())?.to_vec() };
        let rows = data.chunks_exact(SLOT * file.slots.max(1));
        if promised_rows.is_some_and(|promised| promised > rows.len()) {
            return Err(damaged());
        }
        for variable in &mut file.variables {
            let rows = rows.clone().take(promised_rows.unwrap_or(usize::MAX));
            let cells =
                rows.map(|row| Bytes::new(&row[SLOT * variable.first_slot..], is_big_endian));
            let known = |x: f64| if x == SYSTEM_MISSING { NA_REAL } else { x };
            variable.values = match variable.width {
                0 => cells.map(|mut cell| cell.double().map(known)).collect::<Result<_>>()?,
                width => cells.map(|mut cell| cell.text(width)).collect::<Result<_>>()?,
            };
        }
        Ok(file)
    }

    /// Reads one record of the dictionary, and tells whether more follow.
    fn read_record(&mut self, bytes: &mut Bytes) -> Result<bool> {
        match bytes.integer()? {
            2 => self.read_variable(bytes)?,
            3 => self.read_labels(bytes)?,
            6 => {
                let lines = bytes.count(4)?;
                bytes.take(lines.saturating_mul(80))?;
            }
            7 => self.read_extension(bytes)?,
            999 => return bytes.integer().map(|_| false),
            _ => return Err(damaged()),
        }
        Ok(true)
    }

    fn read_variable(&mut self, bytes: &mut Bytes) -> Result<()> {
        let width = usize::try_from(bytes.integer()?).ok();
        let has_description = bytes.integer()? != 0;
        let missing = bytes.integer()?;
        let [decimals, printed_width, code, _] = bytes.integer()?.to_le_bytes();
        let format_name = FORMATS.split(' ').nth(code.into()).unwrap_or("-");
        let _written_format = bytes.integer()?;
        let mut variable = Variable {
            name: bytes.text(SLOT)?.as_str().trim_end().into(),
            width: width.unwrap_or(0),
            first_slot: self.slots,
            format: Format { name: format_name, width: printed_width, decimals },
            ..Variable::default()
        };
        if has_description {
            let length = bytes.count(4)?;
            variable.description = bytes.text(length)?;
            bytes.take(length.next_multiple_of(4) - length)?;
        }
        if missing < 0 {
            variable.missing_range = Some([bytes.double()?, bytes.double()?]);
        }
        for _ in 0..if missing < 0 { -2 - missing } else { missing } {
            variable.missing_values.push(variable.value_in(bytes)?);
        }
        self.slots += 1;
        // A record with no width continues the string before it.
        self.variables.extend(width.map(|_| variable));
        Ok(())
    }

    fn read_labels(&mut self, bytes: &mut Bytes) -> Result<()> {
        let mut labels = Vec::new();
        for _ in 0..bytes.count(4)? {
            let (value, length) = (bytes.part(SLOT)?, bytes.count(1)?);
            let padded = bytes.take((length + 1).next_multiple_of(SLOT) - 1)?;
            labels.push((value, text_in(&padded[..length])));
        }
        let _record = bytes.integer()?;
        for _ in 0..bytes.count(4)? {
            let slot = bytes.count(4)?;
            let variable = self.variables.iter_mut().find(|it| it.first_slot + 1 == slot);
            let variable = variable.ok_or_else(damaged)?;
            for (value, label) in &labels {
                variable.labels.push((variable.value_in(&mut value.clone())?, label.clone()));
            }
        }
        Ok(())
    }

    fn read_extension(&mut self, bytes: &mut Bytes) -> Result<()> {
        const MACHINE: i32 = 3;
        const DISPLAY: i32 = 11;
        const LONG_NAMES: i32 = 13;
        let kind = bytes.integer()?;
        let length = bytes.count(4)?.saturating_mul(bytes.count(4)?);
        let mut record = bytes.part(length)?;
        if kind == MACHINE {
            record.take(28)?;
            self.code_page = Some(record.integer()?);
        } else if kind == DISPLAY && length == 12 * self.variables.len() {
            for variable in &mut self.variables {
                let _measure = record.integer()?;
                variable.display_width = Some(record.integer()?);
                let _alignment = record.integer()?;
            }
        } else if kind == LONG_NAMES {
            let pairs = record.text(length)?;
            let pairs = pairs.as_str().split('\t').filter_map(|pair| pair.split_once('='));
            let long: rustc_hash::FxHashMap<&str, &str> = pairs.collect();
            for variable in &mut self.variables {
                if let Some(&name) = long.get(variable.name.as_str()) {
                    variable.name = name.into();
                }
            }
        }
        Ok(())
    }
}

/// Undoes the compression: 8 codes, each for one slot, and then the slots that no code can spell.
fn expanded(mut bytes: Bytes, bias: f64) -> Result<Vec<u8>> {
    let spelled = if bytes.is_big_endian { f64::to_be_bytes } else { f64::to_le_bytes };
    let mut data = Vec::new();
    while let Ok(codes) = bytes.take(SLOT) {
        for &code in codes {
            match code {
                0 => {}
                252 => return Ok(data),
                253 => data.extend(bytes.take(SLOT)?),
                254 => data.extend([b' '; SLOT]),
                255 => data.extend(spelled(SYSTEM_MISSING)),
                small => data.extend(spelled(f64::from(small) - bias)),
            }
        }
    }
    Ok(data)
}
