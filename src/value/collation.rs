//! The order of strings in an English locale: by letter, then accent, then case.
//!
//! feruca knows all of Unicode, and so does a browser. Printable ASCII, which most strings are, needs only one table.

use std::cmp::Ordering;

const ASCII_IN_ORDER: &[u8] =
    b" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";

/// Each byte's place in that order, whatever its case, counted from 1. Other bytes have 0.
const RANKS: [u8; 256] = {
    let (mut ranks, mut place) = ([0; 256], 0);
    while place < ASCII_IN_ORDER.len() {
        let byte = ASCII_IN_ORDER[place];
        place += 1;
        ranks[byte as usize] = place as u8;
        ranks[byte.to_ascii_uppercase() as usize] = place as u8;
    }
    ranks
};

fn ranks(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().map(|byte| RANKS[usize::from(byte)])
}

fn is_plain(text: &str) -> bool {
    ranks(text).all(|rank| rank > 0)
}

pub fn collate(a: &str, b: &str) -> Ordering {
    if is_plain(a) && is_plain(b) {
        // Lower case comes first, and has the higher bytes.
        return ranks(a).cmp(ranks(b)).then_with(|| b.cmp(a));
    }
    by_unicode(a, b)
}

#[cfg(not(target_family = "wasm"))]
fn by_unicode(a: &str, b: &str) -> Ordering {
    use feruca::{Collator, Tailoring};
    use std::cell::RefCell;
    thread_local! {
        static COLLATOR: RefCell<Collator> =
            RefCell::new(Collator::new(Tailoring::default(), false, true));
    }
    COLLATOR.with_borrow_mut(|collator| collator.collate(a, b))
}

#[cfg(target_family = "wasm")]
fn by_unicode(a: &str, b: &str) -> Ordering {
    crate::system::page::collate(a, b).then_with(|| a.cmp(b))
}

/// A string with the ranks of its first bytes beside it, so that a sort seldom has to fetch it.
pub struct Prefixed<'a> {
    pub text: &'a str,
    /// Zeros if the string is not plain.
    prefix: [u64; 2],
}

impl<'a> Prefixed<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut first = ranks(if is_plain(text) { text } else { "" });
        let mut word = || u64::from_be_bytes(std::array::from_fn(|_| first.next().unwrap_or(0)));
        Self { text, prefix: [word(), word()] }
    }

    #[inline]
    pub fn collate(&self, other: &Self) -> Ordering {
        match self.prefix.cmp(&other.prefix) {
            order if order.is_ne() && self.prefix[0].min(other.prefix[0]) > 0 => order,
            _ => collate(self.text, other.text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_table_agrees_with_unicode(a in "[aA]{0,3}[ -~é]{0,2}", b in "[aA]{0,3}[ -~é]{0,2}") {
            prop_assert_eq!(Prefixed::new(&a).collate(&Prefixed::new(&b)), by_unicode(&a, &b));
        }
    }

    #[test]
    fn the_table_is_in_order_and_whole() {
        let each: Vec<String> =
            ASCII_IN_ORDER.iter().map(|&byte| char::from(byte).into()).collect();
        assert!(each.is_sorted_by(|a, b| by_unicode(a, b).is_lt()));
        assert!((b' '..=b'~').all(|byte| RANKS[usize::from(byte)] > 0));
    }
}
