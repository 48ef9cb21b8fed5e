//! The machine: memory, the stack, threads, text encodings, progress bars, and the host.

pub mod allocator;
pub mod clock;
pub mod encoding;
pub mod host;
pub mod interrupt;
#[cfg(feature = "terminal")]
mod interrupt_key;
pub mod memory;
#[cfg(feature = "net")]
mod net;
pub mod progress;
pub mod threads;

/// Runs one step of a recursion, on a new stack segment if this one is nearly full.
///
/// Every function that recurses as deeply as a user's value or code goes through here.
#[inline]
pub fn with_stack<R>(step: impl FnOnce() -> R) -> R {
    const RESERVE: usize = 512 << 10;
    const SEGMENT: usize = 16 << 20;
    stacker::maybe_grow(RESERVE, SEGMENT, step)
}
