//! Densities, interpolation and smoothers.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod bandwidths;
        mod density;
        mod interpolation;
        mod monotone;
        pub mod resistant;
        mod smoothers;
        mod smoothing_spline;
        mod step_functions;
    }
}
