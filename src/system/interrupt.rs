//! The one flag that Ctrl-C raises and that long work polls.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Long work stopped because the user asked it to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interrupted;

pub fn request() {
    REQUESTED.store(true, Relaxed);
}

pub fn clear() {
    REQUESTED.store(false, Relaxed);
}

#[inline]
pub fn poll() -> Result<(), Interrupted> {
    if REQUESTED.load(Relaxed) { Err(Interrupted) } else { Ok(()) }
}
