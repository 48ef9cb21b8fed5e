//! The analysis of designed experiments.

mod adjusted;
mod cells;
mod experiment;
mod strata;
mod transformation;

crate::builtin_modules! {
    files {
        mod contrast_errors;
        mod efficiency;
        mod fitting;
        mod follow_ups;
        mod manova;
        mod projections;
        mod sphericity;
        mod summary;
        mod tables;
        mod tukey;
    }
}
