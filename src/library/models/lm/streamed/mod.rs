//! Fits from files that are read in blocks, through the same formula stages and engine as any other.
//!
//! `learning` finds what the formula needs to know of whole columns, `frames` makes a model frame
//! of each block, `fitting` adds those up, and `object` is the fit that comes out.

pub mod fitting;
mod frames;
mod learning;

crate::builtin_modules! {
    files {
        pub mod object;
    }
}
