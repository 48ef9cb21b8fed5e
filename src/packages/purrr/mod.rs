//! The package purrr: calling a function on each element of a list.

mod mapper;
mod results;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod adverbs;
        mod flattening;
        mod mapping;
        mod modifying;
        mod plucking;
        mod predicates;
        mod reducing;
        mod reshaping;
        mod sampling;
    }
}

use crate::eval::Package;

#[rustfmt::skip]
const FROM_RLANG: &[&str] = &[
    "%||%", "exec", "is_atomic", "is_bare_atomic", "is_bare_character", "is_bare_double",
    "is_bare_integer", "is_bare_logical", "is_bare_vector", "is_scalar_list", "is_scalar_vector",
    "is_bare_list", "is_bare_numeric",
    "is_character", "is_double", "is_empty", "is_formula", "is_function", "is_integer", "is_list",
    "is_logical", "is_null", "is_scalar_atomic", "is_scalar_character", "is_scalar_double",
    "is_scalar_integer", "is_scalar_logical", "is_vector", "rep_along", "set_names", "zap",
];

pub const PACKAGE: Package =
    Package::new("purrr", "1.2.2", "Functions that take and give functions", BUILTINS)
        .reexporting(&[("magrittr", &["%>%"]), ("rlang", FROM_RLANG), ("tibble", &[])])
        .lacking(include_str!("lacking.txt"));
