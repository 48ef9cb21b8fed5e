//! Cutting strings into pieces: at a separator, at positions, or by the groups of a pattern.

use crate::bail;
use crate::eval::Call;
use crate::library::text::regex::{Dialect, Pattern};
use crate::value::{Result, Text, Value, Vector};
use std::rc::Rc;

pub enum Cutter {
    /// Into at most so many pieces.
    Separator(Rc<Pattern>, usize),
    /// After so many characters, counted from the right if negative.
    Positions(Vector<f64>),
    Groups(Rc<Pattern>),
}

impl Cutter {
    /// At a regular expression or, for numbers, at positions.
    pub fn of_separator(call: &mut Call, separator: &Value, most: usize) -> Result<Self> {
        match separator.as_str() {
            Some(source) => {
                Ok(Self::Separator(Pattern::cached(call, source, Dialect::Perl, false)?, most))
            }
            None if separator.is_numeric() => Ok(Self::Positions(separator.coerce()?)),
            None => bail!("The separator must be a string or a numeric vector."),
        }
    }

    /// At a fixed string, unless stringr's `regex()` has marked it.
    pub fn of_delimiter(call: &mut Call, most: usize) -> Result<Self> {
        let dialect = if call.value("delim")?.inherits("stringr_regex") {
            Dialect::Perl
        } else {
            Dialect::Fixed
        };
        let source: String = call.arg("delim")?;
        Ok(Self::Separator(Pattern::cached(call, &source, dialect, false)?, most))
    }

    pub fn of_groups(call: &mut Call, source: &str) -> Result<Self> {
        Pattern::cached(call, source, Dialect::Perl, false).map(Self::Groups)
    }

    /// NA has no pieces, and nor has a string that a pattern with groups does not match.
    pub fn pieces(&self, text: &Text) -> Result<Vec<Text>> {
        let Some(text) = text.get() else { return Ok(Vec::new()) };
        let (mut pieces, mut start) = (Vec::new(), 0);
        match self {
            Self::Separator(pattern, most) => pattern.each_match(text, true, |found| {
                if pieces.len() + 1 < *most && (!found.is_empty() || found.start < text.len()) {
                    pieces.push(text[start..found.start].into());
                    start = found.end;
                }
                Ok(())
            })?,
            Self::Positions(positions) => {
                for &position in positions {
                    let count = if position < 0.0 {
                        position + text.chars().count() as f64
                    } else {
                        position
                    };
                    let end = text
                        .char_indices()
                        .nth(count as usize)
                        .map_or(text.len(), |it| it.0)
                        .max(start);
                    pieces.push(text[start..end].into());
                    start = end;
                }
            }
            Self::Groups(pattern) => {
                let groups =
                    pattern.find(text, 0)?.map(|found| pattern.groups(text, found)).transpose()?;
                let piece =
                    |group: Option<std::ops::Range<usize>>| group.map_or("", |it| &text[it]).into();
                return Ok(groups.into_iter().flatten().skip(1).map(piece).collect());
            }
        }
        pieces.push(text[start..].into());
        Ok(pieces)
    }

    pub fn all(&self, texts: &[Text]) -> Result<Vec<Vec<Text>>> {
        texts.iter().map(|text| self.pieces(text)).collect()
    }
}

/// A column for each of `names` that is not NA. A short row is filled with NA at its end, or with
/// `pads_start`, at its start.
pub fn as_columns(rows: &[Vec<Text>], names: &[Text], pads_start: bool) -> Vec<(Text, Value)> {
    let column = |j: usize| {
        let cell = |row: &Vec<Text>| {
            let lacking = if pads_start { names.len().saturating_sub(row.len()) } else { 0 };
            j.checked_sub(lacking).and_then(|j| row.get(j)).cloned().unwrap_or(Text::NA)
        };
        Value::texts(rows.iter().map(cell))
    };
    names
        .iter()
        .enumerate()
        .filter(|(_, name)| name.get().is_some())
        .map(|(j, name)| (name.clone(), column(j)))
        .collect()
}

/// The pieces of one string.
pub type Cutting<'a> = &'a dyn Fn(&Text) -> Result<Vec<Text>>;

/// The rows, counted from 1, of the strings whose number of pieces `is_wrong`.
pub fn wrong_rows(
    texts: &[Text],
    pieces: &[Vec<Text>],
    is_wrong: &dyn Fn(usize) -> bool,
) -> Option<String> {
    const MOST_LISTED: usize = 20;
    let rows = Vec::from_iter(
        (0..texts.len()).filter(|&i| texts[i].get().is_some() && is_wrong(pieces[i].len())),
    );
    let listed =
        Vec::from_iter(rows.iter().take(MOST_LISTED).map(|row| (row + 1).to_string())).join(", ");
    let more = if rows.len() > MOST_LISTED { ", ..." } else { "" };
    (!rows.is_empty()).then(|| format!("{} rows [{listed}{more}]", rows.len()))
}
