//! Principal components, distances and their relatives.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod component_reports;
        mod components;
        mod covariance_matrices;
        mod distances;
        mod factors;
        mod hierarchies;
        mod k_means;
        mod neighbours;
        mod ordination;
    }
}
