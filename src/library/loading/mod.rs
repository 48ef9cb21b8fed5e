//! Packages and the search path.

mod masking;

crate::builtin_modules! {
    files {
        pub mod namespaces;
        pub mod packages;
        mod search_path;
        mod versions;
    }
}
