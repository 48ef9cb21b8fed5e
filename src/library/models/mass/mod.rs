//! What regression courses take from the package MASS (Venables and Ripley, 2002).

pub mod box_cox;
pub mod fractions;
pub mod ridge;
pub mod robust;
