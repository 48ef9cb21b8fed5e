//! Multinomial logistic regression, as the package nnet has it (Venables and Ripley, 2002).

mod fit;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod fitting;
        mod inference;
        mod prediction;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("nnet", "7.3-21", "Multinomial logistic regression", BUILTINS)
        .lacking("nnet nnet.default nnet.formula nnetHess");
