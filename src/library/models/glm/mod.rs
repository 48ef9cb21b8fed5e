//! Generalised linear models.

pub mod anova;
pub mod families;
pub mod family;
pub mod fitting;
pub mod methods;
pub mod profile;
pub mod refit;
pub mod response;
pub mod summary;

pub use summary::Dispersion;
