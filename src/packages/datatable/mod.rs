//! What courses take from the package data.table: its reader, and `table[rows, columns, by]`.

crate::builtin_modules! {
    files {
        mod assigning;
        mod by_columns;
        mod combining;
        mod files;
        mod ordering;
        mod printing;
        mod query;
        mod tables;
        mod vectors;
    }
}

mod groups;
mod joining;
mod rows;

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("data.table", "1.18.6.1", "Data frames with a syntax for queries", BUILTINS);
