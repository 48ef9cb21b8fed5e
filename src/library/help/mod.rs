//! Help pages, their examples, and searching them.

pub mod index;
mod installed;
mod page;

crate::builtin_modules! {
    files {
        mod topics;
    }
}
