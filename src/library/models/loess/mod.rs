//! Local regression.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod fitting;
        mod prediction;
        mod reports;
    }
}
