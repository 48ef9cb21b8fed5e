//! What course notes call of knitr.

crate::builtin_modules! {
    files {
        pub mod documents;
        pub mod hooks;
        pub mod kable;
        pub mod output;
        pub mod settings;
    }
}
pub mod formats;
pub mod literal;
mod regression;

use crate::eval::{Package, Unattached};

pub const PACKAGE: Package =
    Package::new("knitr", "1.52", "Tables and options for notes", BUILTINS)
        .when_unattached(Unattached::FoundWithHint)
        .lacking(
            "knit knit_child knit_expand knit2html knit2pdf spin stitch write_bib read_chunk \
             knit_theme knit_engines opts_template opts_hooks fig_chunk fig_path include_app",
        );
