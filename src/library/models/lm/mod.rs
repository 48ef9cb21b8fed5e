//! Linear models.

pub mod covariance;
pub mod decomposition;
pub mod fit;
pub mod regression;

crate::builtin_modules! {
    files {
        pub mod anova;
        mod coding;
        mod fitting;
        pub mod influence;
        mod influence_table;
        mod lsfit;
        mod lsfit_reports;
        pub mod predict;
        pub mod simulate;
        pub mod summary;
        pub mod summary_printing;
    }
    folders {
        pub mod streamed;
    }
}
