//! The package rmarkdown: making a report from R.

crate::builtin_modules! {
    files {
        mod rendering;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("rmarkdown", "2.32", "Reports from notes", BUILTINS)
    .lacking("render_site run draft word_document beamer_presentation ioslides_presentation");
