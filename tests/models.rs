//! Models on which GNU R is silently wrong, so that its output cannot be the standard.

mod common;

use common::{error_of, output_of, run};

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

fn among_random_terms(check: &str) -> String {
    output_of(&format!("{}{check}", include_str!("models/terms.R")))
}

#[test]
fn a_fit_evaluates_each_term_once_as_written() {
    assert_eq!(among_random_terms("check(is_evaluated_once, c(answerable, others), 100)"), "");
}

#[test]
fn predicting_on_fitting_rows_gives_their_fitted_values_or_stops() {
    let check = "check(predicts, c(answerable, others), 200, may_stop = TRUE)";
    assert_eq!(among_random_terms(check), "");
}

#[test]
fn terms_made_of_summaries_and_of_work_by_row_always_predict() {
    assert_eq!(among_random_terms("check(predicts, answerable, 200, may_stop = FALSE)"), "");
}

#[test]
fn a_term_keeps_the_constants_that_it_was_fitted_with() {
    assert_equal_in_r(
        "for (k in c(10, 20)) if (k == 10) fit <- lm(dist ~ pmax(speed - k, 0), cars)
         file <- tempfile(); saveRDS(fit, file)",
        "predict(fit, cars[40:45, ]), predict(readRDS(file), cars[40:45, ])",
        "rep(fitted(fit)[40:45], 2)",
    );
}

#[test]
fn other_kinds_of_fit_predict_from_their_own_mean() {
    for fit in [
        "nls(dist ~ a * exp(b * (speed - mean(speed))), cars, list(a = 40, b = 0.1))",
        "loess(dist ~ I(speed - mean(speed)), cars)",
        "rlm(dist ~ I(speed - mean(speed)), cars)",
    ] {
        assert_equal_in_r(&format!("f <- {fit}"), "predict(f, cars[3:9, ])", "fitted(f)[3:9]");
    }
}

#[test]
fn a_refit_uses_the_rows_of_the_fit_or_says_that_it_cannot() {
    let setup = include_str!("models/refits.R");
    for refit in ["coef(step(FIT, trace = 0))", "add1(FIT, ~ . + I(u^2))$AIC"] {
        for position in [1, 2] {
            let of = |list: &str| refit.replace("FIT", &format!("{list}[[{position}]]"));
            assert_equal_in_r(setup, &of("looped"), &of("alone"));
        }
    }
    for refit in
        ["add1(looped[[1]], ~ . + z)", "model.matrix(looped[[3]])", "step(looped[[3]], k = 99)"]
    {
        assert!(error_of(&format!("{setup}{refit}")).contains("no longer those"), "{refit}");
    }
    let warnings = |refit: &str| run(&format!("{setup}fit <- {refit}")).errors;
    assert!(warnings("update(looped[[2]], . ~ . - u)").contains("have changed"));
    assert_eq!(warnings("update(alone[[1]], . ~ . + z)"), "");
    assert_eq!(warnings("update(looped[[1]], data = all)"), "");
}

#[test]
fn anova_tests_fits_if_and_only_if_they_are_nested_on_the_same_rows() {
    for (fits, is_tested) in [
        ("lm(mpg ~ cyl, d), lm(mpg ~ factor(cyl), d)", true),
        ("lm(mpg ~ poly(wt, 3), d), lm(mpg ~ wt, d)", true),
        ("lm(mpg ~ I(wt + qsec), d), lm(mpg ~ wt + qsec, d)", true),
        ("lm(mpg ~ offset(-5 * wt), d), lm(mpg ~ wt, d)", true),
        ("lm(mpg ~ wt, d), lm(mpg ~ splines::ns(wt, 3), d)", true),
        ("lm(mpg ~ wt, d), lm(mpg ~ wt + hp, d[order(d$hp), ])", true),
        ("glm(am ~ 1, binomial('probit'), d), glm(am ~ wt, binomial, d)", true),
        ("lm(mpg ~ log(wt), d), lm(mpg ~ poly(wt, 3), d)", false),
        ("lm(mpg ~ wt, d), lm(mpg ~ wt + hp + qsec - 1, d)", false),
        ("lm(mpg ~ wt + offset(qsec), d), lm(mpg ~ wt + hp, d)", false),
        ("lm(mpg ~ wt, d), lm(mpg ~ wt + hp, d, weights = qsec)", false),
        ("lm(mpg ~ wt, d[-1, ]), lm(mpg ~ wt + hp, d[-2, ])", false),
        ("glm(am ~ qsec, binomial, d), glm(am ~ wt + hp, binomial, d)", false),
        ("glm(am ~ wt, binomial('probit'), d), glm(am ~ wt + hp, binomial, d)", false),
        ("polr(factor(gear) ~ qsec, d), polr(factor(gear) ~ wt + hp, d)", false),
        (
            "nls(mpg ~ a / wt, d[-1, ], c(a = 1)), nls(mpg ~ a / wt + b, d[-9, ], c(a = 1, b = 1))",
            false,
        ),
    ] {
        let outcome = run(&format!("d <- mtcars; cat(!is.na(rev(anova({fits}))[2, 1]))"));
        assert_eq!(outcome.output, is_tested.to_string().to_uppercase(), "{fits}");
        assert_eq!(outcome.errors.contains("has no test"), !is_tested, "{fits}");
    }
}

#[test]
fn a_constant_response_has_no_r_squared_and_no_f() {
    let code = "set.seed(1)
        for (n in c(5, 40, 3000)) for (level in c(0.1, 3.3, 1e9 / 7)) for (w in list(NULL, runif(n))) {
          fit <- lm(rep(level, n) ~ rnorm(n) + runif(n), weights = w); s <- summary(fit)
          if (!all(is.nan(c(s$r.squared, s$fstatistic[1], anova(fit)$F[1:2])))) cat(n, level, '')
        }";
    assert_eq!(output_of(code), "");
}

#[test]
fn weights_that_are_not_whole_multiply_the_binomial_likelihood() {
    assert_equal_in_r(
        "w <- mtcars$qsec / 20; fit <- glm(am ~ wt, binomial, mtcars, weights = w)",
        "logLik(fit)",
        "sum(w * dbinom(mtcars$am, 1, fitted(fit), log = TRUE))",
    );
}

#[test]
fn a_glm_whose_likelihood_has_no_maximum_warns() {
    for (model, is_separated) in [
        ("vs ~ factor(cyl), binomial", true),
        ("vs ~ factor(cyl), binomial('probit')", true),
        ("cbind(2 * vs, 2 - 2 * vs) ~ factor(cyl), quasibinomial('cloglog')", true),
        ("vs ~ factor(cyl), poisson", true),
        ("am ~ wt + hp, binomial", false),
        ("vs ~ qsec, binomial", false),
        ("vs ~ hp, poisson", false),
    ] {
        let outcome = run(&format!("fit <- glm({model}, mtcars)"));
        assert_eq!(outcome.errors.contains("really infinite"), is_separated, "{model}");
    }
}

#[test]
fn a_function_fits_with_its_own_weights_and_subset() {
    let setup = "w <- rep(1, 50); keep <- 1:50
        fit_with <- function(f, w, keep) lm(f, cars, weights = w, subset = keep)
        refit <- function(fit, w) update(fit, . ~ .)";
    assert_equal_in_r(
        setup,
        "coef(fit_with(dist ~ speed, 1:50, 1:30))",
        "coef(lm(dist ~ speed, cars[1:30, ], weights = 1:30))",
    );
    assert_equal_in_r(
        setup,
        "coef(refit(lm(dist ~ speed, cars, weights = w), 1:50))",
        "coef(lm(dist ~ speed, cars))",
    );
}

#[test]
fn a_family_that_gnu_r_reads_turns_to_that_of_r() {
    // GNU R has no `.link` or `.family`, so it takes the last branch.
    let code = "other <- function(f) cat(deparse(body(f)[[4]]), '\n')
        other(binomial('probit')$linkinv); other(quasi(power(0.5), 'mu')$variance)
        other(negative.binomial(2)$validmu)";
    let expected = "make.link(\"probit\")$linkinv(eta) \nquasi(\"identity\", \"mu\")$variance(mu) \n\
                    MASS::negative.binomial(2)$validmu(mu) \n";
    assert_eq!(output_of(code), expected);
}
