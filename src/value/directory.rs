//! Finding one name at a time in long vectors of names. Those that keep being searched get an index.

use super::{Text, Vector};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// Enough for a loop that reads from a few tables by their rows and columns.
const MOST_KEPT: usize = 4;
/// An index costs about as much as this many searches.
const SEARCHES_BEFORE_INDEX: usize = 16;

struct Searched {
    /// As a second owner, this keeps the names from being changed in place.
    names: Vector<Text>,
    searches: usize,
    firsts: FxHashMap<Text, usize>,
}

thread_local! {
    static RECENT: RefCell<Vec<Searched>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn position(names: &Vector<Text>, name: &Text) -> Option<usize> {
    RECENT.with_borrow_mut(|recent| {
        let known = recent.iter().position(|it| it.names.identity().0 == names.identity().0);
        match known {
            Some(i) => recent[..=i].rotate_right(1),
            None => {
                recent.truncate(MOST_KEPT - 1);
                let firsts = FxHashMap::default();
                recent.insert(0, Searched { names: names.clone(), searches: 0, firsts });
            }
        }
        let Searched { searches, firsts, .. } = &mut recent[0];
        *searches += 1;
        if *searches < SEARCHES_BEFORE_INDEX {
            return names.iter().position(|known| known == name);
        }
        if firsts.is_empty() {
            firsts.extend(names.iter().cloned().enumerate().rev().map(|(i, name)| (name, i)));
        }
        firsts.get(name).copied()
    })
}
