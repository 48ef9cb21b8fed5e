//! What a WebAssembly build borrows from the page around it. `web/src/engine/instance.ts` is the
//! other side.
#![allow(unsafe_code)]

use std::cmp::Ordering;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    fn post(text: *const u8, length: usize);
    safe fn parcel_length() -> usize;
    fn take_parcel(into: *mut u8);
    /// Leaves a parcel of what the address holds or, if it gives false, of the cause.
    fn fetch(address: *const u8, length: usize, milliseconds: f64) -> bool;
    /// Negative, zero or positive.
    fn compare(a: *const u8, a_length: usize, b: *const u8, b_length: usize) -> i32;
    /// Leaves a parcel of the line that the user types.
    safe fn await_line();
    /// How many polls may pass before it is asked again. None if the user wants to stop.
    safe fn polls_allowed() -> usize;
    safe fn has_fresh_stacks() -> bool;
    /// Calls [`resume`] with `step`, once, before it returns.
    #[expect(improper_ctypes, reason = "to the page it is only a number")]
    fn on_fresh_stack(step: &mut &mut dyn FnMut());
}

static POLLS_LEFT: AtomicUsize = AtomicUsize::new(0);
static DEPTH: AtomicUsize = AtomicUsize::new(0);

/// A browser's stack holds about four times as many steps of a recursion, and cannot grow.
const STEPS_PER_STACK: usize = 16;

pub fn send(text: &str) {
    // SAFETY: the page only reads these bytes, and only during the call.
    unsafe { post(text.as_ptr(), text.len()) }
}

/// The bytes that the page has left to be collected.
pub fn receive() -> Vec<u8> {
    let mut parcel = vec![0; parcel_length()];
    // SAFETY: the page writes as many bytes as it has just said.
    unsafe { take_parcel(parcel.as_mut_ptr()) };
    parcel
}

pub fn download(address: &str, limit: Duration) -> Result<Vec<u8>, String> {
    // SAFETY: as in `send`.
    let arrived = unsafe { fetch(address.as_ptr(), address.len(), limit.as_secs_f64() * 1e3) };
    let parcel = receive();
    if arrived { Ok(parcel) } else { Err(String::from_utf8_lossy(&parcel).into()) }
}

/// The order of two strings by the browser's own tables, which then need no download.
pub fn collate(a: &str, b: &str) -> Ordering {
    // SAFETY: as in `send`.
    unsafe { compare(a.as_ptr(), a.len(), b.as_ptr(), b.len()) }.cmp(&0)
}

pub fn typed_line() -> Vec<u8> {
    await_line();
    POLLS_LEFT.store(0, Relaxed);
    receive()
}

/// With no memory in common, the page cannot raise a flag here. So it is asked, now and then.
#[inline]
pub fn wants_to_stop() -> bool {
    let left = match POLLS_LEFT.load(Relaxed) {
        0 => polls_allowed(),
        left => left,
    };
    POLLS_LEFT.store(left.saturating_sub(1), Relaxed);
    left == 0
}

/// Runs one step of a recursion, on a fresh stack of the browser's if this one has had its share.
#[inline]
pub fn one_step_deeper<R>(step: impl FnOnce() -> R) -> R {
    let (mut step, mut result) = (Some(step), None);
    run_deeper(&mut || result = step.take().map(|step| step()));
    result.expect("the step is run once")
}

fn run_deeper(mut step: &mut dyn FnMut()) {
    let depth = DEPTH.fetch_add(1, Relaxed) + 1;
    if depth.is_multiple_of(STEPS_PER_STACK) {
        // SAFETY: the page hands the reference to `resume` and keeps no copy.
        unsafe { on_fresh_stack(&mut step) }
    } else {
        step();
    }
    DEPTH.store(depth - 1, Relaxed);
}

#[unsafe(no_mangle)]
extern "C" fn resume(step: &mut &mut dyn FnMut()) {
    step();
}

/// Whether a browser that has only one stack is near the end of it.
#[inline]
pub fn is_stack_spent() -> bool {
    DEPTH.load(Relaxed) >= 2 * STEPS_PER_STACK && !has_fresh_stacks()
}

/// After a trap, which ends every step at once.
pub fn forget_steps() {
    DEPTH.store(0, Relaxed);
}
