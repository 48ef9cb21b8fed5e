//! Themes: tables of elements that inherit from one another.

pub mod resolved;

crate::builtin_modules! {
    files {
        pub mod complete;
        pub mod elements;
    }
}

pub use elements::{added, current};
pub use resolved::Theme;
