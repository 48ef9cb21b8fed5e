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
    help { "help.md" }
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
        mod nls;
        pub mod selection;
    }
}
