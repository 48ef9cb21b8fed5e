//! Installing packages from their source, with no compiler and no GNU R.

mod archive;
mod code;
pub mod installer;
mod layout;
mod namespace_file;
mod placing;
pub mod rd;
mod repository;

crate::builtin_modules! {
    files {
        mod requests;
    }
}

pub use code::assigned_variable;
