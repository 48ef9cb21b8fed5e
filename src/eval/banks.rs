//! The registers and variables as the inner loop sees them.
//!
//! Two things here are for speed. Places are checked once, not at each use, which makes scalar
//! loops twice as quick. And numbers are written where they lie: moving a whole `Value` just after
//! its parts were written stalls the processor for longer than the arithmetic takes.
#![allow(unsafe_code)]

use super::code::{Bank, Code, Place};
use crate::value::{Logical, Value};
use std::cell::Cell;
use std::marker::PhantomData;

pub struct Banks<'a> {
    /// Indexed by [`Bank`].
    starts: [*mut Option<Value>; 2],
    slot_count: usize,
    /// The slot whose promise stopped the last instruction, if one did.
    pub unkept: Cell<Option<u32>>,
    pub tries_numeric: bool,
    borrowed: PhantomData<&'a mut [Option<Value>]>,
}

/// Empties a place, sparing a scalar the call to the destructor.
#[inline(always)]
fn vacate(place: &mut Option<Value>) {
    #[cold]
    fn release(place: &mut Option<Value>) {
        *place = None;
    }
    if place.as_ref().is_some_and(|old| !old.is_inline()) {
        release(place);
    }
}

/// Assigns what `make` gives, building it in place.
#[inline(always)]
pub fn overwrite(place: &mut Option<Value>, make: impl FnOnce() -> Value) {
    vacate(place);
    std::mem::forget(place.replace(make()));
}

impl<'a> Banks<'a> {
    /// Only the places in `code` may be used with the result. `Draft::checked` has seen that each
    /// is below the number of its registers or of its slots.
    #[inline(always)]
    pub fn new(
        code: &Code,
        registers: &'a mut [Option<Value>],
        slots: &'a mut [Option<Value>],
    ) -> Self {
        assert!(registers.len() >= code.registers.len() && slots.len() >= code.slot_count);
        Self {
            starts: [registers.as_mut_ptr(), slots.as_mut_ptr()],
            slot_count: slots.len(),
            unkept: Cell::new(None),
            tries_numeric: true,
            borrowed: PhantomData,
        }
    }

    #[inline(always)]
    pub fn held(&self, place: Place) -> Option<&Value> {
        // SAFETY: `new` checked that the code's places are inside the borrowed slices.
        unsafe { &*self.starts[place.bank as usize].add(place.index as usize) }.as_ref()
    }

    #[inline(always)]
    pub fn place(&mut self, place: Place) -> &mut Option<Value> {
        // SAFETY: as in `held`, and `self` is borrowed for as long as the result.
        unsafe { &mut *self.starts[place.bank as usize].add(place.index as usize) }
    }

    /// Any slot, whether or not the code names it.
    pub fn slot(&self, index: usize) -> Option<&Value> {
        (index < self.slot_count).then(|| self.held(Place::slot(index)))?
    }

    /// The value at `place`, unless getting it means evaluating something.
    #[inline(always)]
    pub fn peek(&self, place: Place) -> Option<&Value> {
        match self.held(place)? {
            Value::Promise(promise) => promise.value.get().or_else(|| {
                self.unkept.set(Some(place.index));
                None
            }),
            value => Some(value),
        }
    }

    #[inline(always)]
    pub fn put(&mut self, place: Place, value: Value) {
        overwrite(self.place(place), || value);
    }

    #[inline(always)]
    pub fn set_real(&mut self, place: Place, x: f64) {
        overwrite(self.place(place), || Value::Real(x));
    }

    #[inline(always)]
    pub fn set_integer(&mut self, place: Place, x: i32) {
        overwrite(self.place(place), || Value::Integer(x));
    }

    #[inline(always)]
    pub fn set_logical(&mut self, place: Place, x: Logical) {
        overwrite(self.place(place), || Value::Logical(x));
    }

    /// Lets go of a temporary, so that what it held is not counted as shared.
    #[inline(always)]
    pub fn use_up(&mut self, place: Place) {
        if place.bank == Bank::Register {
            vacate(self.place(place));
        }
    }
}
