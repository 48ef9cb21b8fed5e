//! Columns while threads fill them, each thread its own stretch.

use super::cells::Spelling;
use crate::library::io::lines::to_text;
use crate::system::memory::{OutOfMemory, allocate, filled};
use crate::value::{Kind, Logical, Text, Value};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// Strings cannot cross threads, so in a column of text codes stand in for them.
pub enum Store {
    LeftOut,
    AllMissing,
    Logical(Vec<Logical>),
    Integer(Vec<i32>),
    Real(Vec<f64>),
    Text(Vec<u32>),
}

/// A part of a [`Store`].
pub enum Stretch<'a> {
    Nowhere,
    Logical(&'a mut [Logical]),
    Integer(&'a mut [i32]),
    Real(&'a mut [f64]),
    Text(&'a mut [u32]),
}

/// The cells that the codes in one stretch stand for.
#[derive(Clone, Default)]
pub struct Words<'a> {
    by_code: Vec<Cow<'a, [u8]>>,
    codes: FxHashMap<&'a [u8], u32>,
    pub has_quoted: bool,
}

impl<'a> Words<'a> {
    /// A repeated cell shares its code, and so its string. Past this many, few are repeats.
    const MOST_INDEXED: usize = 2048;

    #[inline]
    pub fn code(&mut self, cell: Cow<'a, [u8]>) -> u32 {
        if let Some(&code) = self.codes.get(&*cell) {
            return code;
        }
        let code = self.by_code.len() as u32;
        if let Cow::Borrowed(cell) = cell
            && self.codes.len() < Self::MOST_INDEXED
        {
            self.codes.insert(cell, code);
        }
        self.by_code.push(cell);
        code
    }
}

impl Store {
    pub fn new(kind: Kind, room: usize) -> Result<Self, OutOfMemory> {
        Ok(match kind {
            Kind::Null => Self::AllMissing,
            Kind::Logical => Self::Logical(filled(room, Logical::Na)?),
            Kind::Integer => Self::Integer(filled(room, 0)?),
            Kind::Real => Self::Real(filled(room, 0.0)?),
            Kind::Text => Self::Text(filled(room, 0)?),
            Kind::Raw | Kind::Complex | Kind::List | Kind::Other => Self::LeftOut,
        })
    }

    pub fn stretch(&mut self) -> Stretch<'_> {
        match self {
            Self::LeftOut | Self::AllMissing => Stretch::Nowhere,
            Self::Logical(cells) => Stretch::Logical(cells),
            Self::Integer(cells) => Stretch::Integer(cells),
            Self::Real(cells) => Stretch::Real(cells),
            Self::Text(codes) => Stretch::Text(codes),
        }
    }

    /// The column, given each stretch's length with how much of it was used, and its words.
    pub fn finish<'a>(
        self,
        used: &[(usize, usize)],
        words: impl Iterator<Item = &'a Words<'a>>,
        spelling: &Spelling,
    ) -> Result<Value, OutOfMemory> {
        let rows = used.iter().map(|(_, rows)| rows).sum();
        Ok(match self {
            Self::LeftOut => Value::Null,
            Self::AllMissing => filled(rows, Logical::Na)?.into(),
            Self::Logical(cells) => without_gaps(cells, used).into(),
            Self::Integer(cells) => without_gaps(cells, used).into(),
            Self::Real(cells) => without_gaps(cells, used).into(),
            Self::Text(codes) => {
                let (mut codes, mut texts) =
                    (without_gaps(codes, used).into_iter(), allocate(rows)?);
                let text =
                    |word: &Cow<[u8]>| if spelling.is_na(word) { Text::NA } else { to_text(word) };
                for (words, &(_, rows)) in words.zip(used) {
                    let decoded: Vec<Text> = words.by_code.iter().map(text).collect();
                    texts.extend(
                        codes.by_ref().take(rows).map(|code| decoded[code as usize].clone()),
                    );
                }
                texts.into()
            }
        })
    }
}

impl Stretch<'_> {
    /// Splits off the first `length` cells.
    pub fn take(&mut self, length: usize) -> Self {
        let front = match self {
            Self::Nowhere => None,
            Self::Logical(cells) => cells.split_off_mut(..length).map(Self::Logical),
            Self::Integer(cells) => cells.split_off_mut(..length).map(Self::Integer),
            Self::Real(cells) => cells.split_off_mut(..length).map(Self::Real),
            Self::Text(codes) => codes.split_off_mut(..length).map(Self::Text),
        };
        front.unwrap_or(Self::Nowhere)
    }
}

/// Closes up the room that stretches did not use.
fn without_gaps<T: Copy>(mut cells: Vec<T>, used: &[(usize, usize)]) -> Vec<T> {
    let (mut from, mut to) = (0, 0);
    for &(room, rows) in used {
        if from != to {
            cells.copy_within(from..from + rows, to);
        }
        (from, to) = (from + room, to + rows);
    }
    cells.truncate(to);
    cells
}
