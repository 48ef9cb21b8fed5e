//! A panic is a fault in betahat. It ends the command as an error does, and the session lives on.

use crate::error;
use crate::eval::Session;
use crate::system::memory;
use crate::value::{Error, Result};
use std::panic::{AssertUnwindSafe, catch_unwind, set_hook};
use std::sync::Mutex;

/// The cause and the place of the last panic, on whichever thread it was.
static LAST_PANIC: Mutex<Option<String>> = Mutex::new(None);

/// Holds Rust's report of a panic back for [`guarded`] to give.
pub fn quieten_panics() {
    set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!(" ({place})")).unwrap_or_default();
        if let Ok(mut last) = LAST_PANIC.lock() {
            *last = Some(format!("{}{place}", panic.payload_as_str().unwrap_or_default()));
        }
    }));
}

/// Runs `work` at top level, and turns a panic into an error.
pub fn guarded(session: &mut Session, work: impl FnOnce(&mut Session) -> Result<()>) -> Result<()> {
    memory::keep_reserve();
    catch_unwind(AssertUnwindSafe(|| work(session))).unwrap_or_else(|_| Err(recover(session)))
}

/// Returns to top level after a panic, and gives the error that reports it.
pub fn recover(session: &mut Session) -> Error {
    let cause = LAST_PANIC.lock().ok().and_then(|mut last| last.take());
    // Code left by `on.exit` may panic too, and each attempt uses some of it up.
    while catch_unwind(AssertUnwindSafe(|| session.return_to_top_level())).is_err() {}
    let kept = if session.interactive { "; your variables are kept" } else { "" };
    error!("betahat failed inside this command")
        .at(session.statement.clone())
        .hint(format!("the fault is in betahat and not in your code{kept}"))
        .edit(|failure| failure.hints.extend(cause.map(|it| format!("for a bug report: {it}"))))
}
