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
    .lacking(
        "build_longer_spec build_wider_spec check_pivot_spec extract_numeric hoist nest_legacy \
        pivot_longer_spec pivot_wider_spec tidyr_legacy unnest_auto unnest_legacy \
        complete_ crossing_ drop_na_ expand_ extract_ fill_ gather_ nest_ nesting_ separate_ \
        separate_rows_ spread_ unite_ unnest_",
    );
