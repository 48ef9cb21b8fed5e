//! Linear models and their relatives.

pub mod advice;
pub mod arguments;
pub mod comparison;
pub mod components;
pub mod heading;
mod nesting;
pub mod new_data;
pub mod origin;
pub mod own_rows;

crate::builtin_modules! {
    help {
        "help.md"
        "guides/formulas.md"
        "guides/contrasts.md"
        "guides/reading_a_summary.md"
        "guides/prediction_intervals.md"
        "guides/sums_of_squares.md"
        "guides/estimability.md"
        "guides/diagnostics.md"
    }
    files {
        mod accessors;
        pub mod contrasts;
        pub mod estimates;
        pub mod formulas;
        mod frames;
        pub mod likelihood;
        pub mod loglin;
        mod polynomials;
        pub mod profile;
    }
    folders {
        mod aov;
        pub mod glm;
        pub mod lm;
        mod loess;
        mod nls;
        pub mod selection;
    }
}
