//! The last few results of a costly function. Along a vector, a density asks again and again for
//! the same constant of its parameters.

use std::cell::Cell;
use std::thread::LocalKey;

/// Enough for the counts below 11, whose terms are the costly ones.
const KEPT: usize = 12;

pub struct Recent {
    results: [Cell<((f64, f64), f64)>; KEPT],
    oldest: Cell<usize>,
}

impl Recent {
    pub const fn new() -> Self {
        let results = [const { Cell::new(((f64::NAN, f64::NAN), f64::NAN)) }; KEPT];
        Self { results, oldest: Cell::new(0) }
    }
}

#[inline]
pub fn remembered(
    recent: &'static LocalKey<Recent>,
    arguments: (f64, f64),
    compute: impl FnOnce() -> f64,
) -> f64 {
    recent.with(|Recent { results, oldest }| {
        let known = results.iter().map(Cell::get).find(|(of, _)| *of == arguments);
        known.map_or_else(
            || {
                let result = compute();
                results[oldest.replace((oldest.get() + 1) % KEPT)].set((arguments, result));
                result
            },
            |(_, result)| result,
        )
    })
}
