//! What course notes call of knitr.

crate::builtin_modules! {
    files {
        mod bibliography;
        mod children;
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

pub const PACKAGE: Package = Package::new(
    "knitr",
    "1.52",
    "Tables and options for notes",
    BUILTINS,
)
.when_unattached(Unattached::FoundWithHint)
.lacking(
    "knit knit2html knit2pdf spin stitch read_chunk knit_theme fig_chunk fig_path include_app",
);
