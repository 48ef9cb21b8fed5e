//! Text that is mostly numbers is a numeric column with a stray word in it. R would fit one
//! coefficient for each distinct value, and say nothing.

use crate::error;
use crate::value::{Factor, Result, Text, parse_real};

/// What a variable of text has held so far.
#[derive(Clone, Default)]
pub struct NumbersInText {
    values: usize,
    numbers: usize,
    stray: Option<Text>,
}

impl NumbersInText {
    pub fn add(&mut self, text: &Factor) -> &Self {
        self.values += text.len();
        for (level, count) in text.levels().iter().zip(text.counts()) {
            match parse_real(level.as_str()) {
                Some(_) => self.numbers += count,
                None => _ = self.stray.get_or_insert_with(|| level.clone()),
            }
        }
        self
    }

    pub fn refuse_if_spoiled(&self, name: &Text) -> Result<()> {
        match &self.stray {
            Some(stray) if 2 * self.numbers > self.values => Err(error!(
                "'{name}' is text, although most of its values are numbers: \"{stray}\" is not one"
            )
            .hint(format!(
                "mend that value, or use as.numeric({name}) to make it NA; \
                 if these are categories, write factor({name})"
            ))),
            _ => Ok(()),
        }
    }
}
