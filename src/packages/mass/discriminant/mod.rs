//! Linear and quadratic discriminant analysis (Ripley, 1996, chapter 3).

crate::builtin_modules! {
    files {
        mod fitting;
        pub mod prediction;
    }
}
