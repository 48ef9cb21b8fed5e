//! Multinomial logistic regression and small neural networks, as the package nnet has them
//! (Venables and Ripley, 2002).

mod fit;
mod training;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod fitting;
        mod inference;
        mod network_methods;
        mod networks;
        mod prediction;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("nnet", "7.3-21", "Multinomial regression and neural networks", BUILTINS)
        .lacking("nnetHess");
