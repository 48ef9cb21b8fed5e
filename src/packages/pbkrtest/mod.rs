//! Kenward and Roger's tests, as the package pbkrtest has them (Halekoh and Højsgaard, 2014).
//! emmeans and car ask it for them.

crate::builtin_modules! {
    files {
        pub mod kenward_roger;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("pbkrtest", "0.5.5", "Kenward and Roger's tests", BUILTINS)
        .depending_on(&["lme4"])
        .lacking("PBmodcomp PBrefdist SATmodcomp X2modcomp get_Lb_ddf getKR");
