//! Lasso, ridge and elastic-net regression, as the package glmnet has them (Friedman, Hastie and
//! Tibshirani, 2010).

mod request;

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod fitting;
        mod plots;
        mod prediction;
        mod sparse;
        mod validation;
    }
}

use crate::eval::{Borrowing, Package};

pub const PACKAGE: Package =
    Package::new("glmnet", "5.0", "Lasso, ridge and elastic-net regression", BUILTINS)
        // The copy's methods, for classes such as "elnet", expect Matrix's objects.
        .borrowing(Borrowing::Functions)
        .lacking(
            "assess.glmnet bigGlm confusion.glmnet coxgrad coxnet.deviance glmnet.control \
         relax.glmnet roc.glmnet",
        );
