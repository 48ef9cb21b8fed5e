//! The package haven: the files of Stata and SPSS as tibbles, whose values keep their labels.

crate::builtin_modules! {
    files {
        mod factors;
        mod labelled;
        mod reading;
        mod zapping;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("haven", "2.5.5", "Stata and SPSS files", BUILTINS)
    .reexporting(&[("forcats", &["as_factor"]), ("tibble", &[]), ("hms", &[])])
    .lacking(
        "format_tagged_na is_tagged_na labelled_spss na_tag print_tagged_na read_por read_sas \
         read_xpt tagged_na write_dta write_sas write_sav write_xpt zap_missing",
    );
