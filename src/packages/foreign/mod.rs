//! The files of Stata and SPSS, as the package foreign reads them.

mod bytes;
pub mod spss_file;
pub mod stata_file;

crate::builtin_modules! {
    files {
        mod spss;
        mod stata;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("foreign", "0.8-90", "Stata and SPSS files", BUILTINS)
    .giving_way(&["read.dta", "read.spss"])
    .lacking("read.arff read.dbf read.mtp read.xport write.dta write.foreign");
