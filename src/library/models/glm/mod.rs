//! Generalised linear models.

pub mod family;
pub mod refit;
pub mod response;

crate::builtin_modules! {
    files {
        mod anova;
        pub mod families;
        pub mod fitting;
        mod methods;
        mod profile;
        mod summary;
    }
}

pub use summary::Dispersion;
