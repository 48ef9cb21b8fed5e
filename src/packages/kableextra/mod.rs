//! The package kableExtra: styles for the tables of `kable`.

crate::builtin_modules! {
    files {
        mod cells;
        mod footnotes;
        mod groups;
        mod styling;
    }
}
mod formats;
mod latex;
mod markup;

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("kableExtra", "1.4.0", "Styles for tables", BUILTINS)
    .reexporting(&[("knitr", &["kable"]), ("magrittr", &["%>%"])])
    .lacking(
        "save_kable as_image spec_color spec_font_size spec_plot spec_hist spec_boxplot \
         remove_column header_separate xtable2kable",
    );
