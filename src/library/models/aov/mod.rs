//! The analysis of designed experiments.

crate::builtin_modules! {
    files {
        mod contrast_errors;
        mod fitting;
        mod manova;
        mod projections;
        mod strata;
        mod summary;
        mod tables;
        mod tukey;
    }
}
