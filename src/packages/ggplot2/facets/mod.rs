//! Facets: a panel for each combination of some variables.

mod panels;

crate::builtin_modules! {
    files {
        mod declarations;
        mod labellers;
    }
}

pub use panels::{Facets, grid_shape};
