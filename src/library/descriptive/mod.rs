//! Describing data: `summary`, `str`, quantiles, variances and correlations.

pub mod sample;

crate::builtin_modules! {
    help { "help.md" }
    files {
        pub mod covariance;
        mod quantiles;
        mod summary;
        mod structure;
    }
}
