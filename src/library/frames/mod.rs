//! Data frames.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod aggregate;
        mod as_matrix;
        pub mod bind;
        mod build;
        mod duplicates;
        mod grouped;
        mod layouts;
        mod merge;
        mod missing;
        mod operators;
        pub mod printing;
        mod replace;
        mod reshape;
        pub mod row_names;
        mod select;
        pub mod split;
        mod transform;
    }
}
