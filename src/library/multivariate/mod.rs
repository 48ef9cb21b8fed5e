//! Principal components, distances and their relatives.

crate::builtin_modules! {
    files {
        mod component_reports;
        mod components;
        mod covariance_matrices;
        mod distances;
        mod ordination;
    }
}
