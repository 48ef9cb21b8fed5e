//! Models on which GNU R is silently wrong, so that its output cannot be the standard.

mod common;

use common::{error_of, output_of};

fn assert_equal_in_r(setup: &str, left: &str, right: &str) {
    let code = format!("{setup}\ncat(all.equal(c({left}), c({right}), check.names = FALSE))");
    assert_eq!(output_of(&code), "TRUE", "{left} against {right}");
}

#[test]
fn box_cox_leaves_out_rows_of_no_weight() {
    assert_equal_in_r(
        "profile_of <- function(fit) boxcox(fit, lambda = 0:2, plotit = FALSE)$y",
        "profile_of(lm(dist ~ speed, cars, weights = rep(0:1, c(10, 40))))",
        "profile_of(lm(dist ~ speed, cars[-(1:10), ]))",
    );
}

#[test]
fn ridge_without_a_penalty_shares_a_slope_between_dependent_columns() {
    assert_equal_in_r(
        "ridge <- lm.ridge(mpg ~ wt + I(2 * wt), mtcars, lambda = 0)",
        "coef(ridge)",
        "coef(lm(mpg ~ wt, mtcars))[c(1, 2, 2)] / c(1, 2, 4)",
    );
}

#[test]
fn what_would_be_ignored_or_meaningless_is_refused() {
    let curves = "curve_of <- function(formula, rows) nls(formula, cars[rows, ], list(a = 1))
        whole <- curve_of(dist ~ a * speed, 1:50)";
    for (code, cause) in [
        ("boxcox(dist ~ speed + offset(speed), data = cars, plotit = FALSE)", "an offset"),
        ("rlm(cbind(1, cars$speed), cars$dist, subset = 1:20)", "'subset' only with a formula"),
        ("loglm(~ Hair + Eye, HairEyeColor, subset = 1:4)", "'subset' only with a data frame"),
        ("drop1(rlm(mpg ~ wt + hp, mtcars))", "a fit from rlm()"),
        ("anova(whole, curve_of(dist ~ a * speed, 1:40))", "same size of dataset"),
        ("anova(whole, curve_of(speed ~ a * dist, 1:50))", "different responses"),
    ] {
        let report = error_of(&format!("{curves}\n{code}"));
        assert!(report.contains(cause), "{report}");
    }
}
