//! Asking for memory, and refusing what cannot be had.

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
