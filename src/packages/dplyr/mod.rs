//! The package dplyr: verbs that take a data frame and give one.
//!
//! A verb reads its table and groups as [`data::Data`], and evaluates the user's code in a
//! [`context::Context`].

pub mod data;
mod one_pass;
pub mod partition;

crate::builtin_modules! {
    help { "help.md" "data_sets.md" }
    files {
        mod across;
        mod arrange;
        mod binding;
        mod columns;
        mod conditions;
        pub mod context;
        mod counting;
        mod data_sets;
        mod each_group;
        mod filter;
        mod grouping;
        mod keyed_rows;
        mod mutate;
        mod recode;
        mod scoped;
        mod scoped_arguments;
        mod sets;
        mod slices;
        mod summarise;
        mod windows;
    }
    folders {
        mod joins;
    }
}

use super::tidyselect::HELPERS;
use crate::eval::Package;

pub use each_group::list_of;

pub const PACKAGE: Package =
    Package::new("dplyr", "1.2.1", "A grammar of data manipulation", BUILTINS)
        .reexporting(&[
            ("magrittr", &["%>%"]),
            (
                "rlang",
                &[
                    ".data", "as_label", "enexpr", "enexprs", "enquo", "enquos", "ensym", "ensyms",
                    "expr", "quo", "quo_name", "quos", "sym", "syms",
                ],
            ),
            (
                "tibble",
                &[
                    "add_row",
                    "as_data_frame",
                    "as_tibble",
                    "data_frame",
                    "glimpse",
                    "lst",
                    "tibble",
                    "tribble",
                    "type_sum",
                ],
            ),
            ("tidyselect", HELPERS),
        ])
        .lacking(include_str!("lacking.txt"));
