//! Rows of text as typed columns.
//!
//! [`Format::read`] takes any run of whole rows, so a file can be read a part at a time. A long
//! run is cut into blocks, and each thread fills its own stretch of the finished columns.

use super::cells::{Numerals, Spelling, integer, logical, widest};
use super::columns::{Store, Stretch, Words};
use super::fields::{Dialect, Field, Scanner, UnclosedQuote, count_line_ends, is_empty_row};
use super::numbers::{leading_integer, leading_real};
use crate::library::io::lines::split_line;
use crate::system::interrupt::{self, Interrupted};
use crate::system::memory::OutOfMemory;
use crate::system::progress::Progress;
use crate::system::threads::{map_each, map_tasks};
use crate::value::{Element, Kind, Value};
use std::ops::Range;

const BLOCK_BYTES: usize = 1 << 19;
/// Each column costs each block something, so a wide table has larger blocks.
const LEAST_PER_COLUMN: usize = 1 << 6;
/// The kinds of a long table's columns are first guessed from this much of it.
const SAMPLED_BYTES: usize = 1 << 14;

#[derive(Clone)]
pub struct Format {
    pub dialect: Dialect,
    pub spelling: Spelling,
    /// Each column's kind, if the user named one. [`Kind::Other`] leaves a column out.
    pub declared: Vec<Option<Kind>>,
    pub fills_short_rows: bool,
    pub ignores_surplus: bool,
    pub empty_rows: EmptyRows,
}

/// Which lines with nothing in their cells are rows of missing values.
#[derive(Clone, Copy, PartialEq)]
pub enum EmptyRows {
    All,
    /// Those with separators, as a program writes them.
    Separated,
    /// In a sheet that was laid out for the eye, they only make room.
    None,
}

pub struct Rows {
    /// NULL for a column that is left out.
    pub columns: Vec<Value>,
    /// Whether each column of text has a cell in quotes.
    pub has_quoted: Vec<bool>,
    pub count: usize,
    pub oddities: Oddities,
}

/// Where each flaw first occurs in the text.
#[derive(Default, Clone, Copy)]
pub struct Oddities {
    pub empty_row: Option<usize>,
    pub missing_row: Option<usize>,
    pub short_row: Option<usize>,
    pub doubtful_comment: Option<usize>,
    pub trailing_separator: Option<usize>,
}

/// Why rows could not be read. Positions are in the text.
pub enum Fault {
    UnclosedQuote(usize),
    FieldCount { at: usize, found: usize },
    NotOfKind { at: usize, column: usize, cell: String },
    Memory(OutOfMemory),
    Interrupted,
}

impl From<UnclosedQuote> for Fault {
    fn from(UnclosedQuote(at): UnclosedQuote) -> Self {
        Self::UnclosedQuote(at)
    }
}

impl From<OutOfMemory> for Fault {
    fn from(request: OutOfMemory) -> Self {
        Self::Memory(request)
    }
}

impl Format {
    /// Where each row of `text` lies.
    pub fn places<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        let records = Scanner::new(text, &self.dialect).records();
        records.filter(|(_, row)| self.is_row(row)).map(|(place, _)| place)
    }

    fn is_row(&self, fields: &[Field]) -> bool {
        let is_lone_column = self.declared.len() == 1;
        match (self.empty_rows, fields) {
            (EmptyRows::All, _) => true,
            // As in R, a line that is only "" is blank.
            (_, [only]) if only.text.is_empty() => false,
            (EmptyRows::Separated, [_]) if is_lone_column => true,
            (EmptyRows::Separated, [_, _, ..]) => true,
            _ => !is_empty_row(fields),
        }
    }

    /// Whether the line at `at` in `text` is a row.
    fn has_row_at(&self, text: &[u8], at: usize) -> bool {
        Scanner::new(&text[at..], &self.dialect).record().is_ok_and(|fields| self.is_row(&fields))
    }

    /// Reads the rows in `text[start..]`.
    pub fn read(&self, text: &[u8], start: usize) -> Result<Rows, Fault> {
        let mut kinds: Vec<Kind> =
            self.declared.iter().map(|kind| kind.unwrap_or(Kind::Null)).collect();
        let mut blocks = blocks(text, start, BLOCK_BYTES.max(LEAST_PER_COLUMN * kinds.len()));
        if text.len() - start > 4 * SAMPLED_BYTES {
            let early = self.places(&text[start..]).take_while(|row| row.start < SAMPLED_BYTES);
            let sampled = early.last().unwrap_or_default();
            self.pass(text, &[Block::new(text, start..start + sampled.end)], &mut kinds)?;
        }
        loop {
            match self.pass(text, &blocks, &mut kinds) {
                Ok(Some(rows)) => return Ok(rows),
                Ok(None) => {}
                // A cut may have fallen inside a quoted field.
                Err(Fault::UnclosedQuote(_)) if blocks.len() > 1 => {
                    blocks = vec![Block::new(text, start..text.len())];
                }
                Err(fault) => return Err(fault),
            }
        }
    }

    /// Reads the blocks as columns of `kinds`. If those are too narrow, it widens them instead.
    fn pass(
        &self,
        text: &[u8],
        blocks: &[Block],
        kinds: &mut [Kind],
    ) -> Result<Option<Rows>, Fault> {
        let room = blocks.iter().map(|block| block.room).sum();
        let mut stores: Vec<Store> =
            kinds.iter().map(|&kind| Store::new(kind, room)).collect::<Result<_, _>>()?;
        let mut unassigned: Vec<Stretch> = stores.iter_mut().map(Store::stretch).collect();
        let share = |block: &Block| -> Vec<Stretch> {
            unassigned.iter_mut().map(|rest| rest.take(block.room)).collect()
        };
        let progress = Progress::new("parsing", text.len() as u64);
        let outcomes = map_each(blocks.iter().map(share), true, &|i, mut stretches| {
            progress.advance(blocks[i].bytes.len());
            self.fill(text, &blocks[i], &mut stretches, kinds)
        });
        let outcomes: Vec<Outcome> = outcomes.into_iter().collect::<Result<_, _>>()?;
        if outcomes.iter().any(|outcome| outcome.kinds != kinds) {
            for (column, kind) in kinds.iter_mut().enumerate() {
                *kind = outcomes.iter().map(|outcome| outcome.kinds[column]).fold(*kind, widest);
            }
            return Ok(None);
        }
        let used = blocks.iter().zip(&outcomes).map(|(block, outcome)| (block.room, outcome.rows));
        let used: Vec<_> = used.collect();
        let finished = stores.into_iter().enumerate().map(|(column, store)| {
            let words = outcomes.iter().map(|outcome| &outcome.words[column]);
            store.finish(&used, words, &self.spelling)
        });
        let first = |flaw: fn(&Oddities) -> Option<usize>| {
            outcomes.iter().find_map(|outcome| flaw(&outcome.oddities))
        };
        Ok(Some(Rows {
            columns: finished.collect::<Result<_, _>>()?,
            has_quoted: (0..kinds.len())
                .map(|column| outcomes.iter().any(|outcome| outcome.words[column].has_quoted))
                .collect(),
            count: outcomes.iter().map(|outcome| outcome.rows).sum(),
            oddities: Oddities {
                empty_row: first(|found| found.empty_row),
                missing_row: first(|found| found.missing_row),
                doubtful_comment: first(|found| found.doubtful_comment),
                short_row: first(|found| found.short_row),
                trailing_separator: first(|found| found.trailing_separator),
            },
        }))
    }

    /// Whether text that starts as a number does, and runs to a separator, is always that number.
    fn has_plain_numbers(&self) -> bool {
        let decimal = self.spelling.decimal;
        let is_numeral = |byte: u8| byte.is_ascii_digit() || [b'+', b'-', decimal].contains(&byte);
        let is_number = |word: &String| self.spelling.real(word.as_bytes()).is_some();
        !self.dialect.separator.is_some_and(|byte| is_numeral(byte) || byte.is_ascii_alphabetic())
            && !self.spelling.missing.iter().any(is_number)
            && self.spelling.numerals != Numerals::KeepLong
    }

    fn fill<'a>(
        &'a self,
        text: &'a [u8],
        block: &Block,
        stretches: &mut [Stretch],
        kinds: &[Kind],
    ) -> Result<Outcome<'a>, Fault> {
        interrupt::poll().map_err(|Interrupted| Fault::Interrupted)?;
        let mut scanner = Scanner::new(&text[..block.bytes.end], &self.dialect);
        scanner.position = block.bytes.start;
        let words = vec![Words::default(); kinds.len()];
        let mut outcome =
            Outcome { rows: 0, kinds: kinds.to_vec(), words, oddities: Oddities::default() };
        let (is_plain, decimal) = (self.has_plain_numbers(), self.spelling.decimal);
        while !scanner.is_done() {
            let (at, row) = (scanner.position, outcome.rows);
            let mut has_more = !scanner.finish_line();
            if !has_more && self.empty_rows != EmptyRows::All {
                // In a single column, an empty line may stand for a missing value.
                if kinds.len() == 1 && !scanner.is_done() && split_line(&text[at..]).0.is_empty() {
                    outcome.oddities.empty_row.get_or_insert(at);
                }
                continue;
            }
            let (mut found, mut is_empty) = (0, true);
            for (column, stretch) in stretches.iter_mut().enumerate() {
                if !has_more {
                    self.store(Field::default(), stretch, column, at, &mut outcome)?;
                    continue;
                }
                let is_stored = match stretch {
                    Stretch::Real(cells) if is_plain => {
                        scanner.whole(|text| leading_real(text, decimal)).map(|x| cells[row] = x)
                    }
                    Stretch::Integer(cells) if is_plain => {
                        scanner.whole(leading_integer).map(|x| cells[row] = x)
                    }
                    _ => None,
                };
                if is_stored.is_some() {
                    is_empty = false;
                } else {
                    let field = scanner.field()?;
                    is_empty &= field.is_blank();
                    self.store(field, stretch, column, at, &mut outcome)?;
                }
                found += 1;
                has_more = scanner.advance();
            }
            if has_more {
                let surplus = scanner.record()?;
                if !self.ignores_surplus {
                    if !surplus.iter().all(Field::is_blank) {
                        return Err(Fault::FieldCount { at, found: found + surplus.len() });
                    }
                    outcome.oddities.trailing_separator.get_or_insert(at);
                }
                is_empty &= is_empty_row(&surplus);
            }
            if is_empty && !self.has_row_at(text, at) {
                outcome.oddities.empty_row.get_or_insert(at);
                continue;
            } else if is_empty && self.empty_rows == EmptyRows::Separated {
                outcome.oddities.missing_row.get_or_insert(at);
            }
            if found < kinds.len() {
                if !self.fills_short_rows {
                    return Err(Fault::FieldCount { at, found });
                }
                outcome.oddities.short_row.get_or_insert(at);
            }
            outcome.rows += 1;
        }
        outcome.oddities.doubtful_comment = scanner.doubtful_comment;
        Ok(outcome)
    }

    /// Puts a field of the row at `at` in its column, or notes the kind that would hold it.
    fn store<'a>(
        &self,
        Field { text: cell, is_quoted }: Field<'a>,
        stretch: &mut Stretch,
        column: usize,
        at: usize,
        outcome: &mut Outcome<'a>,
    ) -> Result<(), Fault> {
        let (row, is_declared) = (outcome.rows, self.declared[column].is_some());
        let is_stored = match stretch {
            Stretch::Text(codes) => {
                outcome.words[column].has_quoted |= is_quoted;
                codes[row] = outcome.words[column].code(cell);
                return Ok(());
            }
            Stretch::Nowhere => (is_declared || self.spelling.is_absent(&cell)).then_some(()),
            Stretch::Logical(cells) => {
                self.parsed(&cell, is_declared, logical).map(|x| cells[row] = x)
            }
            Stretch::Integer(cells) => {
                self.parsed(&cell, is_declared, integer).map(|x| cells[row] = x)
            }
            Stretch::Real(cells) => self
                .parsed(&cell, is_declared, |cell| self.spelling.lossless_real(cell))
                .map(|x| cells[row] = x),
        };
        match is_stored {
            None if is_declared => {
                return Err(Fault::NotOfKind {
                    at,
                    column,
                    cell: String::from_utf8_lossy(&cell).into(),
                });
            }
            None => {
                outcome.kinds[column] = widest(outcome.kinds[column], self.spelling.kind_of(&cell))
            }
            Some(()) => {}
        }
        Ok(())
    }

    fn parsed<T: Element>(
        &self,
        cell: &[u8],
        is_declared: bool,
        parse: impl Fn(&[u8]) -> Option<T>,
    ) -> Option<T> {
        match cell {
            _ if self.spelling.is_absent(cell) => Some(T::na()),
            _ if is_declared => self.spelling.declared(cell),
            _ => parse(cell),
        }
    }
}

/// Whole lines of the text, and the most rows that they can hold.
struct Block {
    bytes: Range<usize>,
    room: usize,
}

impl Block {
    fn new(text: &[u8], bytes: Range<usize>) -> Self {
        let lines = &text[bytes.clone()];
        let unfinished = !matches!(lines.last(), None | Some(b'\n' | b'\r'));
        Self { bytes, room: count_line_ends(lines) + usize::from(unfinished) }
    }
}

fn blocks(text: &[u8], start: usize, bytes: usize) -> Vec<Block> {
    let next_cut = |&cut: &usize| {
        let rest = split_line(&text[text.len().min(cut + bytes)..]).1;
        (cut < text.len()).then_some(text.len() - rest.len())
    };
    let cuts: Vec<usize> = std::iter::successors(Some(start), next_cut).collect();
    map_tasks(cuts.len() - 1, true, &|i| Block::new(text, cuts[i]..cuts[i + 1]))
}

/// What one block held.
struct Outcome<'a> {
    rows: usize,
    /// The kinds that its cells need.
    kinds: Vec<Kind>,
    words: Vec<Words<'a>>,
    oddities: Oddities,
}
