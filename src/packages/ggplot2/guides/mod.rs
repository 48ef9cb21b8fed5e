//! Guides, which show what a scale means: axes, legends and colour bars.

pub mod axis;
mod bar;
mod keys;
pub mod legends;

crate::builtin_modules! {
    files {
        mod declarations;
    }
}

pub use declarations::guide_of;
