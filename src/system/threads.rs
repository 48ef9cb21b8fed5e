//! Sharing long work among threads.
//!
//! Work is cut into pieces whose size does not depend on the number of threads, so neither do
//! results. Short work never wakes the pool.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Elements in one piece of elementwise work.
pub const PIECE: usize = 1 << 15;

/// Fewer elements than this are done sooner than threads can be woken.
pub const WORTH_SHARING: usize = 4 * PIECE;

static LIMIT: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Keeps work to `most` threads. With `None`, there is one for each core.
pub fn limit(most: Option<usize>) {
    LIMIT.store(most.unwrap_or(usize::MAX), Relaxed);
}

/// How many threads long work may use. Unless that is one, asking starts the pool.
pub fn count() -> usize {
    match LIMIT.load(Relaxed) {
        #[cfg(feature = "threads")]
        most @ 2.. => most.min(rayon::current_num_threads()),
        _ => 1,
    }
}

/// Calls `work(offset, piece)` on consecutive pieces of `elements`, which may be cut anywhere.
pub fn for_each_piece<T: Send>(elements: &mut [T], work: &(dyn Fn(usize, &mut [T]) + Sync)) {
    const TRIAL: usize = 256;
    const PIECES: usize = 16;
    const WORTH_WAKING: Duration = Duration::from_micros(400);
    if !(PIECES * TRIAL..WORTH_SHARING).contains(&elements.len()) {
        return for_each_band(elements, 1, 1, work);
    }
    // An element may take a nanosecond or a millisecond, so the first few are timed.
    let ((trial, rest), started) = (elements.split_at_mut(TRIAL), Instant::now());
    work(0, trial);
    if started.elapsed() * ((rest.len() / TRIAL) as u32) < WORTH_WAKING {
        return work(TRIAL, rest);
    }
    let length = rest.len().div_ceil(PIECES);
    map_each(rest.chunks_mut(length), true, &|i, piece| work(TRIAL + i * length, piece));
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
    let bands = elements.chunks_mut(lines * line_length);
    map_each(bands, true, &|i, band| work(i * lines, band));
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
    map_each(0..count, shared, &|_, i| task(i))
}

/// The results of `task(position, item)` for each of `items`, in order.
pub fn map_each<I: Send, R: Send>(
    items: impl ExactSizeIterator<Item = I>,
    shared: bool,
    task: &(dyn Fn(usize, I) -> R + Sync),
) -> Vec<R> {
    if !shared || items.len() < 2 {
        return items.enumerate().map(|(i, item)| task(i, item)).collect();
    }
    // Only one thread comes to each of these, so no lock is ever waited for.
    let slots: Vec<Mutex<(Option<I>, Option<R>)>> =
        items.map(|item| Mutex::new((Some(item), None))).collect();
    share(slots.len(), &|i| {
        let (item, result) = &mut *slots[i].lock().unwrap_or_else(PoisonError::into_inner);
        *result = item.take().map(|item| task(i, item));
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
}

/// Runs each task once. The calling thread takes part, so work starts before the pool has woken.
fn share(tasks: usize, task: &(dyn Fn(usize) + Sync)) {
    let helpers = count().min(tasks) - 1;
    // Neighbouring tasks write to the same huge page, which only one thread at a time can map. So
    // each thread has a stretch of its own, and goes on to the others' when that is done.
    let stretch = tasks.div_ceil(helpers + 1);
    let taken: Vec<AtomicUsize> = (0..=helpers).map(|_| AtomicUsize::new(0)).collect();
    let work = &|own: usize| {
        for owner in (own..=helpers).chain(0..own) {
            let positions = std::iter::repeat_with(|| taken[owner].fetch_add(1, Relaxed));
            let within = positions.take_while(|&i| i < stretch && owner * stretch + i < tasks);
            within.for_each(|i| afresh(|| task(owner * stretch + i)));
        }
    };
    #[cfg(feature = "threads")]
    if helpers > 0 {
        return rayon::in_place_scope(|scope| {
            (1..=helpers).for_each(|own| scope.spawn(move |_| work(own)));
            work(0);
        });
    }
    work(0);
}

/// faer's kernels leave the wide vector registers in use, and until they are cleared, ordinary
/// floating-point code on that thread is several times slower.
#[inline]
fn afresh(task: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if let Some(units) = pulp::x86::V3::try_new() {
        units.avx._mm256_zeroupper();
    }
    task();
}
