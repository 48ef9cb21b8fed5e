//! Help pages, their examples, and searching them.

pub mod index;
mod installed;
pub mod manual;
mod page;
pub mod text;

crate::builtin_modules! {
    files {
        mod topics;
    }
}
