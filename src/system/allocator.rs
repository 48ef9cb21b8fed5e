//! The system's allocator, with a short cut at each end of the sizes.
//!
//! Small blocks that are freed wait on a list for the next request: a small fit makes hundreds,
//! and spent two fifths of its time in `malloc`. Large blocks get huge pages: most of what a fresh
//! large vector costs is page faults, and a huge page takes one in place of 512.
#![allow(unsafe_code)]

use super::memory::{OutOfMemory, release_reserve};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{copy_nonoverlapping, null_mut};

pub struct Allocator;

/// Small blocks come in multiples of this size, and have this alignment.
const GRAIN: usize = 16;
const CLASSES: usize = 32;
const MOST_SPARE: usize = 256;

/// Free blocks of one size. Each starts with the address of the next.
struct Spare {
    first: Cell<*mut u8>,
    count: Cell<usize>,
}

thread_local! {
    // With no destructor, this can be used at any point in a thread's life.
    static SPARE: [Spare; CLASSES] = const { [const { Spare { first: Cell::new(null_mut()), count: Cell::new(0) } }; CLASSES] };
    /// The size of the last request to the system, if that was refused.
    static REFUSED: Cell<usize> = const { Cell::new(0) };
}

/// For a small request, its class and the block that serves it.
#[inline(always)]
fn small(layout: Layout) -> Option<(usize, Layout)> {
    let class = layout.size().wrapping_sub(1) / GRAIN;
    let block = (class < CLASSES && layout.align() <= GRAIN)
        .then(|| Layout::from_size_align((class + 1) * GRAIN, GRAIN));
    Some((class, block?.ok()?))
}

// SAFETY: every block comes from `System`, and goes back to it with the layout that it came with.
// A spare block belongs to one thread's list alone, and is large and aligned enough for a pointer.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some((class, whole)) = small(layout) else {
            return obtained(layout.size(), || unsafe { System.alloc(layout) });
        };
        SPARE.with(|spare| {
            let (spare, block) = (&spare[class], spare[class].first.get());
            if block.is_null() {
                return obtained(whole.size(), || unsafe { System.alloc(whole) });
            }
            spare.first.set(unsafe { block.cast::<*mut u8>().read() });
            spare.count.set(spare.count.get() - 1);
            block
        })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some((class, whole)) = small(layout) else {
            return unsafe { System.dealloc(block, layout) };
        };
        SPARE.with(|spare| match &spare[class] {
            full if full.count.get() == MOST_SPARE => unsafe { System.dealloc(block, whole) },
            spare => {
                unsafe { block.cast::<*mut u8>().write(spare.first.replace(block)) };
                spare.count.set(spare.count.get() + 1);
            }
        });
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if small(layout).is_none() {
            return obtained(layout.size(), || unsafe { System.alloc_zeroed(layout) });
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // The caller promises that the new size is valid for this alignment.
        let wanted = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        if small(layout).is_none() && small(wanted).is_none() {
            return obtained(size, || unsafe { System.realloc(block, layout, size) });
        }
        let moved = unsafe { self.alloc(wanted) };
        if !moved.is_null() {
            unsafe { copy_nonoverlapping(block, moved, layout.size().min(size)) };
            unsafe { self.dealloc(block, layout) };
        }
        moved
    }
}

/// The block that `ask` gets from the system. A refusal would end the process, so it asks again
/// with the reserve.
#[inline(never)]
fn obtained(size: usize, ask: impl Fn() -> *mut u8) -> *mut u8 {
    let block = ask();
    let block = if block.is_null() && release_reserve(size) { ask() } else { block };
    REFUSED.set(if block.is_null() { size } else { 0 });
    advised(block, size)
}

/// The last request to the system, if it was refused.
pub fn last_refusal() -> Option<OutOfMemory> {
    Some(REFUSED.get()).filter(|&bytes| bytes > 0).map(|bytes| OutOfMemory { bytes: bytes as f64 })
}

/// Rust aborts when a request that had no way to fail is refused. This has the process end as a
/// script does after an error, with the size in R's words.
pub fn report_fatal_refusals() {
    #[cfg(target_os = "linux")]
    {
        extern "C" fn on_abort(_signal: libc::c_int) {
            use std::io::Write;
            let Some(refusal) = last_refusal() else { return };
            let mut report = std::io::Cursor::new([0; 100]);
            _ = writeln!(report, "Error: {refusal}");
            // SAFETY: both calls are allowed in a signal handler, and the buffer is that long.
            unsafe {
                libc::write(2, report.get_ref().as_ptr().cast(), report.position() as usize);
                libc::_exit(1);
            }
        }
        // SAFETY: the handler neither allocates nor locks. If it returns, the abort goes on.
        unsafe { libc::signal(libc::SIGABRT, on_abort as *const () as libc::sighandler_t) };
    }
}

/// Has glibc reuse blocks of up to 32 MB from the start. Left alone, it maps fresh pages for each
/// block that is larger than any before, as those of a growing matrix all are, and gives back after
/// each step of a pipeline what the next will ask for.
pub fn keep_freed_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set thresholds.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 256 << 20);
    }
}

#[cfg(target_os = "linux")]
#[inline]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    const PAGE: usize = 4 << 10;
    const LARGE: usize = 4 << 20;
    if size >= LARGE && !block.is_null() {
        let lead = block.addr() % PAGE;
        // SAFETY: the range covers the pages of a live block, and the advice is only a hint.
        unsafe { libc::madvise(block.wrapping_sub(lead).cast(), lead + size, libc::MADV_HUGEPAGE) };
    }
    block
}

#[cfg(not(target_os = "linux"))]
fn advised(block: *mut u8, _size: usize) -> *mut u8 {
    block
}
