//! Series of observations in time.

crate::builtin_modules! {
    files {
        mod autocorrelation;
    }
}
