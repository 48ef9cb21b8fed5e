//! Matrices, arrays and linear algebra.

mod complex;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod binding;
        mod building;
        mod condition;
        mod dimensions;
        mod margins;
        mod outer;
        mod patterns;
        mod printing;
        pub mod qr;
        pub mod solve;
        pub mod spectral;
        mod totals;
        pub mod transposing;
    }
}
