//! Linear models with random effects or correlated errors, as the package nlme has them (Pinheiro
//! and Bates, 2000). lme4 builds on its generics and on its ways with formulas and tables.

mod covariates;
pub mod fit;
mod model;
pub mod parts;
pub mod plots;
pub mod tables;

crate::builtin_modules! {
    help { "help.md" "data_sets.md" }
    files {
        mod anova;
        mod correlations;
        mod covariances;
        mod data_sets;
        mod estimation;
        mod fitting;
        mod generics;
        mod grouped;
        mod intervals;
        pub mod lists;
        pub mod methods;
        mod random;
        mod reports;
        mod weights;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new(
    "nlme",
    "3.1-170",
    "Linear mixed effects and correlated errors",
    BUILTINS,
)
.not_borrowing(&["gnls", "nlme"])
.lacking(
    "augPred collapse compareFits comparePred corFactor corIdent corNatural Dim fdHess gapply \
         getCovariate getGroupsFormula getResponseFormula gnls gsummary \
         isBalanced logDet nlme nlmeControl nlsList pdBlocked pdMat pdMatrix reStruct \
         varConstProp Variogram",
);
