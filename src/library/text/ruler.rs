//! Positions in a string, which R counts in characters and Rust in bytes.

use std::ops::Range;

/// A part's first character and its number of characters.
pub type Place = (i32, i32);

/// Turns bytes of one string into characters. Going from left to right reads it only once.
pub struct Ruler<'a> {
    text: &'a str,
    bytes: usize,
    characters: usize,
}

impl<'a> Ruler<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, bytes: 0, characters: 0 }
    }

    /// Goes on to `text`. If that is the very same string, the count so far still holds.
    pub fn move_to(&mut self, text: &'a str) {
        if !std::ptr::eq(self.text, text) {
            *self = Self::new(text);
        }
    }

    pub fn place(&mut self, found: Range<usize>) -> Place {
        if found.start < self.bytes {
            *self = Self::new(self.text);
        }
        self.characters += self.text[self.bytes..found.start].chars().count();
        self.bytes = found.start;
        (self.characters as i32 + 1, self.text[found].chars().count() as i32)
    }

    pub fn span(&mut self, (first, length): Place) -> Range<usize> {
        let skipped = first.max(1) as usize - 1;
        if skipped < self.characters {
            *self = Self::new(self.text);
        }
        self.bytes += offset(&self.text[self.bytes..], skipped - self.characters);
        self.characters = skipped;
        self.bytes..self.bytes + offset(&self.text[self.bytes..], length.max(0) as usize)
    }
}

/// The bytes that the first `count` characters take.
pub fn offset(text: &str, count: usize) -> usize {
    let head = count.min(text.len());
    if text.as_bytes()[..head].is_ascii() {
        return head;
    }
    text.char_indices().nth(count).map_or(text.len(), |(offset, _)| offset)
}
