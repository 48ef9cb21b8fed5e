//! Reading numbers and strings from a binary file, in either byte order.

use crate::error;
use crate::system::encoding::decode;
use crate::value::{Error, Result, Text};

#[derive(Clone)]
pub struct Bytes<'a> {
    rest: &'a [u8],
    pub is_big_endian: bool,
}

pub fn damaged() -> Error {
    error!("the file is damaged, or was cut short")
}

/// A string of fixed width, which ends at its first NUL.
pub fn text_in(field: &[u8]) -> Text {
    let end = memchr::memchr(0, field).unwrap_or(field.len());
    decode(&field[..end]).as_ref().into()
}

impl<'a> Bytes<'a> {
    pub fn new(rest: &'a [u8], is_big_endian: bool) -> Self {
        Self { rest, is_big_endian }
    }

    pub fn len(&self) -> usize {
        self.rest.len()
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(damaged)
    }

    /// The next bytes, to be read by themselves.
    pub fn part(&mut self, count: usize) -> Result<Self> {
        Ok(Self::new(self.take(count)?, self.is_big_endian))
    }

    /// Passes `marker` if that is what comes next.
    pub fn passes(&mut self, marker: &str) -> bool {
        let rest = self.rest.strip_prefix(marker.as_bytes());
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, marker: &str) -> Result<()> {
        if self.passes(marker) { Ok(()) } else { Err(damaged()) }
    }

    /// A number of up to 8 bytes.
    pub fn unsigned(&mut self, width: usize) -> Result<u64> {
        let digits = self.take(width)?.iter();
        let shift = |number: u64, &digit: &u8| number << 8 | u64::from(digit);
        Ok(if self.is_big_endian { digits.fold(0, shift) } else { digits.rev().fold(0, shift) })
    }

    pub fn count(&mut self, width: usize) -> Result<usize> {
        usize::try_from(self.unsigned(width)?).map_err(|_| damaged())
    }

    pub fn integer(&mut self) -> Result<i32> {
        Ok(self.unsigned(4)? as i32)
    }

    pub fn double(&mut self) -> Result<f64> {
        self.unsigned(8).map(f64::from_bits)
    }

    pub fn text(&mut self, width: usize) -> Result<Text> {
        self.take(width).map(text_in)
    }

    pub fn texts(&mut self, count: usize, width: usize) -> Result<Vec<Text>> {
        (0..count).map(|_| self.text(width)).collect()
    }
}
