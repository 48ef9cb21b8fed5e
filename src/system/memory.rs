//! Asking for memory: refusing what cannot be had, and making large blocks quick to touch.

use std::alloc::{GlobalAlloc, Layout, System};

/// The most elements that one vector may hold.
pub const MAX_LENGTH: usize = i32::MAX as usize;

/// A request that the machine cannot meet.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OutOfMemory {
    pub bytes: f64,
}

/// Checks that `length` elements would fit. Any length that a user chose passes through here.
pub fn room_for<T>(length: usize) -> Result<(), OutOfMemory> {
    const ALWAYS_GRANTED: usize = 32 << 20;
    let fits = length.saturating_mul(size_of::<T>().max(1)) <= ALWAYS_GRANTED
        || length <= MAX_LENGTH && {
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

/// The system's allocator, asking for huge pages under large blocks.
///
/// Most of the time that a fresh large vector costs goes to page faults, and a huge page takes
/// one fault in place of 512.
pub struct HugePages;

// SAFETY: every request goes to `System` unchanged, and the advice alters no contents.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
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
