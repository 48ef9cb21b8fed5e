//! The classical tests. Each builds a [`HypothesisTest`], and one method prints them all.

mod inputs;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod association;
        mod distribution;
        mod groups;
        mod means;
        mod pairwise;
        mod power;
        mod proportions;
        pub mod result;
        mod strata;
        mod tables;
        mod wilcoxon;
    }
}

use result::HypothesisTest;
