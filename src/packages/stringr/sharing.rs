//! Making many strings of which few differ, as when codes are cut out of labels.

use crate::value::Text;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// Some strings that were made lately. One that comes again is shared, and not allocated anew.
pub struct Shared(Vec<Text>);

impl Shared {
    /// For making `count` strings.
    pub fn new(count: usize) -> Self {
        const MOST_KEPT: usize = 1024;
        Self(vec![Text::NA; count.min(MOST_KEPT).next_power_of_two()])
    }

    pub fn text(&mut self, text: &str) -> Text {
        let slot = FxBuildHasher.hash_one(text) as usize & (self.0.len() - 1);
        if self.0[slot].get() != Some(text) {
            self.0[slot] = text.into();
        }
        self.0[slot].clone()
    }
}
