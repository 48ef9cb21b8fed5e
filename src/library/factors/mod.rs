//! Factors: making them, changing their levels, and crossing them.

crate::builtin_modules! {
    help { "help.md" }
    files {
        pub mod crossing;
        mod cut;
        pub mod levels;
        pub mod methods;
    }
}
