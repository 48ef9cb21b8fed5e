//! The numbers and strings of a saved value, in each of the format's three spellings.

use crate::error;
use crate::value::{Error, NA_INTEGER, NA_REAL, Result, is_na_real, parse_real};
use std::borrow::Cow;

pub struct Stream<'a> {
    rest: &'a [u8],
    spelling: Spelling,
}

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    BigEndian,
    LittleEndian,
    Ascii,
}

pub fn damaged() -> Error {
    error!("error reading from connection").hint("the file is damaged or cut short")
}

impl<'a> Stream<'a> {
    /// Reads past the header.
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let (spelling, rest) = match bytes {
            [b'X', b'\n', rest @ ..] => (Spelling::BigEndian, rest),
            [b'B', b'\n', rest @ ..] => (Spelling::LittleEndian, rest),
            [b'A', b'\n' | b'\r', rest @ ..] => (Spelling::Ascii, rest),
            _ => return Err(error!("unknown input format")),
        };
        let mut stream = Self { rest, spelling };
        let version = stream.integer()?;
        let _writer = stream.integer()?;
        let _oldest_reader = stream.integer()?;
        match version {
            2 => {}
            3 => _ = stream.string()?,
            _ => return Err(error!("cannot read workspace version {version}")),
        }
        Ok(stream)
    }

    pub fn unread(&self) -> usize {
        self.rest.len()
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(damaged)
    }

    fn word(&mut self) -> Result<&'a str> {
        self.rest = self.rest.trim_ascii_start();
        let length = self.rest.iter().position(u8::is_ascii_whitespace).ok_or_else(damaged)?;
        str::from_utf8(self.take(length)?).map_err(|_| damaged())
    }

    /// `count` numbers of `N` bytes each, turned big-endian for `convert`.
    fn binary<const N: usize, T>(
        &mut self,
        count: usize,
        convert: impl Fn([u8; N]) -> T,
    ) -> Result<Vec<T>> {
        let reversed = self.spelling == Spelling::LittleEndian;
        let (numbers, _) = self.take(count.saturating_mul(N))?.as_chunks::<N>();
        let convert = |mut bytes: [u8; N]| {
            if reversed {
                bytes.reverse();
            }
            convert(bytes)
        };
        Ok(numbers.iter().copied().map(convert).collect())
    }

    pub fn integer(&mut self) -> Result<i32> {
        if self.spelling == Spelling::Ascii {
            let word = self.word()?;
            return if word == "NA" { Ok(NA_INTEGER) } else { word.parse().map_err(|_| damaged()) };
        }
        let bytes = *self.take(4)?.first_chunk().ok_or_else(damaged)?;
        let is_big = self.spelling == Spelling::BigEndian;
        Ok(if is_big { i32::from_be_bytes(bytes) } else { i32::from_le_bytes(bytes) })
    }

    /// A count of things that follow, so one that the remaining bytes could hold.
    pub fn length(&mut self) -> Result<usize> {
        let length = usize::try_from(self.integer()?).ok();
        length.filter(|&length| length <= self.rest.len()).ok_or_else(damaged)
    }

    pub fn integers(&mut self) -> Result<Vec<i32>> {
        match (self.length()?, self.spelling) {
            (count, Spelling::Ascii) => (0..count).map(|_| self.integer()).collect(),
            (count, _) => self.binary(count, i32::from_be_bytes),
        }
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        let count = self.length()?;
        if self.spelling != Spelling::Ascii {
            return Ok(self.take(count)?.into());
        }
        (0..count).map(|_| u8::from_str_radix(self.word()?, 16).map_err(|_| damaged())).collect()
    }

    /// The doubles of a vector whose elements have `parts` each.
    pub fn reals(&mut self, parts: usize) -> Result<Vec<f64>> {
        // R's NA is a signalling NaN until arithmetic quietens it; ours is always quiet.
        let convert = |bytes| Some(f64::from_be_bytes(bytes)).filter(|&x| !is_na_real(x));
        match (self.length()? * parts, self.spelling) {
            (count, Spelling::Ascii) => {
                (0..count).map(|_| parse_real(self.word()?).ok_or_else(damaged)).collect()
            }
            (count, _) => self.binary(count, |bytes| convert(bytes).unwrap_or(NA_REAL)),
        }
    }

    /// A string's bytes, or `None` for NA.
    pub fn string(&mut self) -> Result<Option<Cow<'a, [u8]>>> {
        let Ok(length) = usize::try_from(self.integer()?) else { return Ok(None) };
        if self.spelling != Spelling::Ascii || length == 0 {
            return Ok(Some(self.take(length)?.into()));
        }
        self.rest = self.rest.trim_ascii_start();
        (0..length)
            .map(|_| self.escaped_byte())
            .collect::<Result<Vec<u8>>>()
            .map(|bytes| Some(bytes.into()))
    }

    fn escaped_byte(&mut self) -> Result<u8> {
        let (byte, length) = match *self.rest {
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high - b'0') << 6 | (middle - b'0') << 3 | (low - b'0'), 4)
            }
            [b'\\', letter, ..] => {
                let control = b"abtnvfr".iter().position(|&known| known == letter);
                (control.map_or(letter, |offset| 7 + offset as u8), 2)
            }
            [byte, ..] => (byte, 1),
            [] => return Err(damaged()),
        };
        self.take(length).map(|_| byte)
    }
}
