//! The one flag that Ctrl-C raises and that long work polls.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

static REQUESTED: AtomicBool = AtomicBool::new(false);
static ANSWERED: AtomicUsize = AtomicUsize::new(0);

/// Long work stopped because the user asked it to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interrupted;

/// Gives a number that stays the same until the request has been answered.
pub fn request() -> usize {
    REQUESTED.store(true, Relaxed);
    ANSWERED.load(Relaxed)
}

pub fn clear() {
    REQUESTED.store(false, Relaxed);
    ANSWERED.fetch_add(1, Relaxed);
}

#[inline]
pub fn poll() -> Result<(), Interrupted> {
    #[cfg(target_family = "wasm")]
    if super::page::wants_to_stop() {
        request();
    }
    if REQUESTED.load(Relaxed) { Err(Interrupted) } else { Ok(()) }
}
