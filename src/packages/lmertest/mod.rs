//! Tests in linear mixed models, as the package lmerTest has them (Kuznetsova, Brockhoff and
//! Christensen, 2017).

mod hypotheses;
mod inference;

crate::builtin_modules! {
    help { "help.md" "data_sets.md" }
    files {
        mod contrasts;
        mod data_sets;
        mod elimination;
        mod means;
        mod tables;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("lmerTest", "3.2-1", "Tests in linear mixed models", BUILTINS)
        .depending_on(&["lme4"])
        .lacking("show_tests");
