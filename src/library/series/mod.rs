//! Series of observations in time.

pub mod clock;
mod forecasts;
mod vector_autoregression;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod arima;
        mod arima_methods;
        mod autocorrelation;
        mod autoregression;
        mod filters;
        mod fourier;
        mod holt_winters;
        mod joining;
        mod making;
        mod parts;
        mod printing;
        mod processes;
        mod spectra;
        mod stl;
    }
}
