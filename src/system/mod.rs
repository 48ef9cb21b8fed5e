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
#[cfg(any(target_family = "wasm", clippy))]
pub mod page;
pub mod progress;
#[cfg(feature = "terminal")]
pub mod terminal;
pub mod threads;

use std::path::PathBuf;

/// Runs one step of a recursion, on a new stack segment if this one is nearly full.
///
/// Every function that recurses as deeply as a user's value or code goes through here.
#[inline]
pub fn with_stack<R>(step: impl FnOnce() -> R) -> R {
    const RESERVE: usize = 512 << 10;
    const SEGMENT: usize = 16 << 20;
    #[cfg(target_family = "wasm")]
    let step = || page::one_step_deeper(step);
    stacker::maybe_grow(RESERVE, SEGMENT, step)
}

/// Whether [`with_stack`] can find no more room, which happens only in some browsers.
#[inline(always)]
pub fn is_stack_spent() -> bool {
    cfg_select! {
        target_family = "wasm" => page::is_stack_spent(),
        _ => false,
    }
}

/// The user's home folder. Under WASI, `std` does not look for one.
pub fn home() -> Option<PathBuf> {
    std::env::home_dir().or_else(|| std::env::var_os("HOME").map(PathBuf::from))
}

/// The folders in a variable such as `PATH`. Under WASI, `std` panics if it is asked to split one.
pub fn folders_in(variable: &str) -> Vec<PathBuf> {
    match std::env::var_os(variable) {
        None => Vec::new(),
        Some(folder) if cfg!(target_os = "wasi") => vec![folder.into()],
        Some(list) => std::env::split_paths(&list).collect(),
    }
}
