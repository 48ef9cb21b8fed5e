//! The package broom: fits and tests as tibbles.
//!
//! A method reads its fit as a user would, through `summary`, `confint`, `predict` and the like, so
//! it also serves the classes that installed packages derive from ours.

mod columns;
mod observations;

crate::builtin_modules! {
    files {
        mod analyses;
        mod comparisons;
        mod confusion;
        mod curves;
        mod linear;
        mod mixed;
        mod multivariate;
        mod penalised;
        mod plain;
        mod regressions;
        mod series;
        mod tests;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("broom", "1.0.13", "Fits and tests as tables", BUILTINS)
    .reexporting(&[("generics", &["tidy", "glance", "augment"]), ("tibble", &[])])
    .lacking("augment_columns bootstrap confint_tidy finish_glance fix_data_frame tidy_irlba");
