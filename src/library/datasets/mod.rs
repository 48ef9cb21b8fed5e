//! The data sets that come with R, and `data`, which loads any set.

crate::builtin_modules! {
    help { "data_sets.md" "help.md" "series.md" }
    files {
        mod catalogue;
        pub mod loading;
        mod series;
    }
}
