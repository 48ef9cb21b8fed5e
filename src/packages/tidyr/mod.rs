//! The package tidyr: changing the shape of a table.

mod arguments;
mod pieces;

crate::builtin_modules! {
    help { "help.md" "data_sets.md" }
    files {
        mod combinations;
        mod data_sets;
        mod longer;
        mod missing;
        mod nest;
        mod separate;
        mod separate_longer;
        mod separate_wider;
        mod unnest;
        mod wider;
    }
}

use super::tidyselect::HELPERS;
use crate::eval::Package;

pub const PACKAGE: Package = Package::new("tidyr", "1.3.2", "Tidy messy data", BUILTINS)
    .reexporting(&[
        ("dplyr", &[]),
        ("magrittr", &["%>%"]),
        ("tibble", &["as_tibble", "tibble", "tribble"]),
        // All but the last, which is `where`.
        ("tidyselect", HELPERS.split_at(HELPERS.len() - 1).0),
    ])
    .lacking(include_str!("lacking.txt"));
