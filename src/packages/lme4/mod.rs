//! Linear and generalised linear mixed models, as the package lme4 has them (Bates, Mächler, Bolker
//! and Walker, 2015).

pub mod bars;
pub mod fit;
pub mod model;

crate::builtin_modules! {
    help { "help.md" "data_sets.md" "guides/random_effects.md" }
    files {
        pub mod accessors;
        pub mod anova;
        mod bootstrap;
        mod caterpillars;
        mod components;
        mod data_sets;
        mod effects;
        pub mod fitting;
        mod intervals;
        mod lists;
        mod prediction;
        mod simulation;
        pub mod summary;
        pub mod variances;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("lme4", "2.0-6", "Mixed-effects models", BUILTINS)
    .reexporting(&[("nlme", &["fixef", "ranef", "VarCorr", "getData"])])
    .not_borrowing(&["nlmer"])
    .lacking(
        "allFit anyStructured checkConv devfun2 factorize fortify.merMod GHrule glFormula GQdk \
         lFormula llikAIC logProf mkGlmerDevfun mkLmerDevfun mkMerMod mkReTrms mkVarCorr \
         Nelder_Mead nlmer nlmerControl nlminbwrap nloptwrap optimizeGlmer optimizeLmer \
         varianceProf",
    );
