//! The package tidyr: changing the shape of a table.

mod arguments;
mod pieces;

crate::builtin_modules! {
    files {
        mod combinations;
        mod data_sets;
        mod longer;
        mod missing;
        mod nest;
        mod separate;
        mod unnest;
        mod wider;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("tidyr", "1.3.2", "Tidy messy data", BUILTINS)
    .reexporting(&[
        ("dplyr", &[]),
        ("magrittr", &["%>%"]),
        ("tibble", &["as_tibble", "tibble", "tribble"]),
        (
            "tidyselect",
            &[
                "all_of",
                "any_of",
                "contains",
                "ends_with",
                "everything",
                "last_col",
                "matches",
                "num_range",
                "one_of",
                "starts_with",
            ],
        ),
    ])
    .lacking(include_str!("lacking.txt"));
