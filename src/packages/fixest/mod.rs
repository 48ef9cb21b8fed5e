//! Least squares with fixed effects and robust errors, as the package fixest has it.

crate::builtin_modules! {
    files {
        mod errors;
        mod fitting;
        mod measures;
        mod reports;
        mod side_by_side;
        mod terms;
    }
}

mod effects;

use crate::eval::{Borrowing, Package};

pub const PACKAGE: Package =
    Package::new("fixest", "0.14.2", "Regression with fixed effects", BUILTINS)
        .reexporting(&[("nlme", &["fixef"]), ("tibble", &[])])
        // All of the real package reads the inside of its own fits, and would misread these.
        .borrowing(Borrowing::Nothing)
        .lacking(
            "coefplot csw csw0 degrees_freedom demean feglm femlm fenegbin fepois fitstat \
             iplot pvalue setFixest_dict setFixest_etable ssc sunab sw sw0 tstat wald",
        );
