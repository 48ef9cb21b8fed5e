//! Asking for memory, and refusing what cannot be had.

use super::interrupt;
use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

/// The most elements that one vector may hold.
pub const MAX_LENGTH: usize = i32::MAX as usize;

/// Requests up to this size are not checked: if one fails, the reserve meets it.
const ALWAYS_GRANTED: usize = 32 << 20;

/// Address space that is never touched, and is given up when small requests have used the rest.
static RESERVE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static RAN_OUT: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// The last large buffer that was given back. A fresh one would cost more in page faults than
    /// the arithmetic that fills it.
    static SPARE: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

/// A request that the machine cannot meet.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OutOfMemory {
    pub bytes: f64,
}

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kilobytes = self.bytes / 1024.0;
        f.write_str("cannot allocate vector of size ")?;
        match kilobytes {
            ..=1024.0 => write!(f, "{kilobytes:.0} Kb"),
            ..=1_048_576.0 => write!(f, "{:.1} Mb", kilobytes / 1024.0),
            _ => write!(f, "{:.1} Gb", kilobytes / 1_048_576.0),
        }
    }
}

/// Checks that `length` elements would fit. Any length that a user chose passes through here.
pub fn room_for<T>(length: usize) -> Result<(), OutOfMemory> {
    let fits = length.saturating_mul(size_of::<T>().max(1)) <= ALWAYS_GRANTED
        || length <= MAX_LENGTH && {
            free_spare();
            // The probe is never touched, so it costs address space only.
            let mut probe = Vec::<T>::new();
            let granted = probe.try_reserve_exact(length).is_ok();
            std::hint::black_box(&probe);
            granted
        };
    if fits { Ok(()) } else { Err(OutOfMemory { bytes: length as f64 * size_of::<T>() as f64 }) }
}

/// An empty buffer with room for `length` elements.
pub fn allocate<T>(length: usize) -> Result<Vec<T>, OutOfMemory> {
    room_for::<T>(length).map(|()| Vec::with_capacity(length))
}

/// A buffer of `length` copies of `element`.
pub fn filled<T: Clone>(length: usize, element: T) -> Result<Vec<T>, OutOfMemory> {
    room_for::<T>(length).map(|()| vec![element; length])
}

/// A buffer of `length` elements that are all about to be overwritten.
pub fn overwritable<T: Clone + Default + 'static>(length: usize) -> Result<Vec<T>, OutOfMemory> {
    if length.saturating_mul(size_of::<T>()) > ALWAYS_GRANTED
        && let Some(Ok(spare)) = SPARE.take().map(<Box<dyn Any>>::downcast::<Vec<T>>)
        && spare.len() == length
    {
        return Ok(*spare);
    }
    filled(length, T::default())
}

/// Frees a buffer, unless it is large enough to keep for [`overwritable`].
#[inline]
pub fn give_back<T: 'static>(buffer: Vec<T>) {
    if size_of_val(&buffer[..]) > ALWAYS_GRANTED {
        keep_spare(Some(Box::new(buffer)));
    }
}

pub fn free_spare() {
    keep_spare(None);
}

fn keep_spare(buffer: Option<Box<dyn Any>>) {
    // Values may be dropped while the thread is ending.
    _ = SPARE.try_with(|spare| spare.set(buffer));
}

/// Sets the reserve aside, if that leaves as much again for the command that frees memory.
pub fn keep_reserve() {
    const SIZE: usize = 2 * ALWAYS_GRANTED;
    RAN_OUT.store(false, Relaxed);
    if let Ok(mut reserve) = RESERVE.lock()
        && reserve.capacity() == 0
        && room_for::<u8>(2 * SIZE).is_ok()
    {
        _ = reserve.try_reserve_exact(SIZE);
    }
}

/// After a request has failed, gives up the reserve and interrupts the work. Says whether it did.
#[cold]
pub(super) fn release_reserve(request: usize) -> bool {
    let release = |mut reserve: MutexGuard<Vec<u8>>| std::mem::take(&mut *reserve).capacity() > 0;
    let released = request <= ALWAYS_GRANTED && RESERVE.try_lock().is_ok_and(release);
    if released {
        RAN_OUT.store(true, Relaxed);
        interrupt::request();
    }
    released
}

/// Whether it was the lack of memory that interrupted the work. If so, work may now go on.
pub fn take_shortage() -> bool {
    let ran_out = RAN_OUT.swap(false, Relaxed);
    if ran_out {
        interrupt::clear();
    }
    ran_out
}
