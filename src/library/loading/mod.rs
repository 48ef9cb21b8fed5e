//! Packages and the search path.

mod attempt;
pub mod data_files;
pub mod description;
mod directives;
mod imports;
pub mod loader;
mod masking;
mod supplement;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod anywhere;
        mod authoring;
        mod compiled;
        mod hooks;
        pub mod installed;
        pub mod inventory;
        pub mod libraries;
        pub mod namespaces;
        pub mod packages;
        pub mod search_path;
        mod stand_ins;
        mod versions;
    }
    folders {
        mod citations;
        pub mod install;
    }
}
