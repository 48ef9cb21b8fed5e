//! Nonlinear least squares.

mod model;

crate::builtin_modules! {
    files {
        mod fitting;
        mod methods;
        mod self_start;
        mod summary;
    }
}
