//! The package tidyselect: the little language in which columns are chosen.

mod selection;

crate::builtin_modules! {
    files {
        mod helpers;
    }
}

use crate::eval::Package;

pub use helpers::{HELPERS, current_table};
pub use selection::{Choice, chosen, one_column, positions, selected, selected_dots};

pub const PACKAGE: Package =
    Package::new("tidyselect", "1.2.1", "Choosing columns by name, place or type", BUILTINS)
        .lacking("eval_relocate eval_rename peek_data vars_pull vars_rename with_vars");
