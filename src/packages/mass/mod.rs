//! What regression courses take from the package MASS (Venables and Ripley, 2002).

mod matrix_form;
pub mod nested;

crate::builtin_modules! {
    help { "data_sets.md" }
    files {
        mod after_glm;
        mod box_cox;
        mod contrasts;
        mod correlated;
        mod data_sets;
        mod fitted_distributions;
        mod fractions;
        mod joint_density;
        mod location;
        mod loglinear;
        mod matrices;
        mod negative_binomial;
        mod normal_draws;
        mod plots;
        mod psi;
        mod residuals;
        mod resistant;
        mod ridge;
        mod robust;
        mod scatter;
        mod selection;
    }
    folders {
        mod discriminant;
        mod ordinal;
    }
}

use crate::eval::{Package, Unattached};

pub const PACKAGE: Package = Package::new(
    "MASS",
    "7.3-66",
    "Robust, ordinal and discriminant models, and their data",
    BUILTINS,
)
.when_unattached(Unattached::FoundWithHint);
