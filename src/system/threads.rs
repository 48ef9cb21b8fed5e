//! Sharing long work among threads.
//!
//! Work is cut into pieces whose size does not depend on the number of threads, so neither do
//! results. Short work never wakes the pool.

use rayon::prelude::*;
use std::ops::Range;

/// Elements in one piece of elementwise work.
pub const PIECE: usize = 1 << 15;

/// Fewer elements than this are done sooner than threads can be woken.
pub const WORTH_SHARING: usize = 4 * PIECE;

/// Calls `work(offset, piece)` on consecutive pieces of `elements`.
pub fn for_each_piece<T: Send>(elements: &mut [T], work: &(dyn Fn(usize, &mut [T]) + Sync)) {
    if elements.len() < WORTH_SHARING {
        work(0, elements);
    } else {
        elements
            .par_chunks_mut(PIECE)
            .enumerate()
            .for_each(|(i, piece)| afresh(|| work(i * PIECE, piece)));
    }
}

/// Calls `work(first_line, band)` on bands of whole lines, each `line_length` long. A band but the
/// last has a multiple of `least_lines` lines.
pub fn for_each_band<T: Send>(
    elements: &mut [T],
    line_length: usize,
    least_lines: usize,
    work: &(dyn Fn(usize, &mut [T]) + Sync),
) {
    if elements.len() < WORTH_SHARING {
        return work(0, elements);
    }
    let lines = PIECE.div_ceil(line_length).next_multiple_of(least_lines);
    let bands = elements.par_chunks_mut(lines * line_length);
    bands.enumerate().for_each(|(i, band)| afresh(|| work(i * lines, band)));
}

/// The results of `work` on consecutive pieces of `0..length`, in order.
pub fn map_pieces<R: Send>(length: usize, work: &(dyn Fn(Range<usize>) -> R + Sync)) -> Vec<R> {
    let piece = |i: usize| work(i * PIECE..length.min((i + 1) * PIECE));
    map_tasks(length.div_ceil(PIECE), length >= WORTH_SHARING, &piece)
}

/// The results of `count` independent tasks, in order.
pub fn map_tasks<R: Send>(
    count: usize,
    shared: bool,
    task: &(dyn Fn(usize) -> R + Sync),
) -> Vec<R> {
    if shared && count > 1 {
        (0..count).into_par_iter().map(|i| afresh(|| task(i))).collect()
    } else {
        (0..count).map(task).collect()
    }
}

/// Runs a task on a thread of the pool. faer's kernels leave the wide vector registers in use, and
/// until they are cleared, ordinary floating-point code on that thread is several times slower.
#[inline]
fn afresh<R>(task: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(units) = pulp::x86::V3::try_new() {
        units.avx._mm256_zeroupper();
    }
    task()
}
