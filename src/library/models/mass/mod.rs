//! What regression courses take from the package MASS (Venables and Ripley, 2002).

pub mod after_glm;
pub mod box_cox;
pub mod correlated;
pub mod discriminant;
pub mod fractions;
mod matrix_form;
pub mod negative_binomial;
mod nested;
pub mod ordinal;
pub mod psi;
pub mod resistant;
pub mod ridge;
pub mod robust;
