//! What scripts take from R's package tools.

crate::builtin_modules! {
    files {
        mod file_names;
        mod titles;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("tools", "4.5.3", "File names and titles", BUILTINS)
    .lacking("assertError assertWarning md5sum R_user_dir showNonASCII texi2pdf");
