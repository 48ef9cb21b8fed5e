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
        mod joining;
        mod making;
        mod parts;
        mod printing;
        mod processes;
    }
}
