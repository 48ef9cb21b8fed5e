//! The package glue: strings with R code in braces.

mod template;

crate::builtin_modules! {
    files {
        pub mod interpolation;
        mod strings;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("glue", "1.8.1", "Interpreted string literals", BUILTINS)
    .lacking("glue_col glue_data_col glue_data_sql glue_sql glue_sql_collapse");
