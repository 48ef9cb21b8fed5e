//! The errors and hints that teach, word for word.

mod common;

use common::{error_of, run};

/// What `code`, which must run, says on standard error.
fn hint_of(code: &str) -> String {
    let outcome = run(code);
    assert!(outcome.succeeded && outcome.errors.contains("Note: "), "{code}\n{}", outcome.errors);
    assert_eq!(run(&format!("options(betahat.hints = FALSE); {code}")).errors, "");
    outcome.errors
}

macro_rules! snapshots {
    ($($name:ident: $message:expr;)*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!($message);
        }
    )*};
}

snapshots! {
    non_conformable_product: error_of("X <- matrix(1:6, 3)\nX %*% X");
    non_conformable_sum: error_of("X <- matrix(1:6, 3)\nX + t(X)");
    singular_system: error_of("X <- cbind(one = 1, a = c(1, 1, 0, 0), b = c(0, 0, 1, 1))\nsolve(t(X) %*% X)");
    missing_comma: error_of("c(1, 2 3)");
    curly_quotes: error_of("plot(1:3, col = “red”)");
    unclosed_bracket: error_of("x <- c(1, 2\ny <- 3");
    one_level_factor: error_of("lm(len ~ dose + supp, ToothGrowth, subset = supp == 'VC')");
    different_rows: error_of("anova(lm(Ozone ~ Wind, airquality), lm(Ozone ~ Wind + Solar.R, airquality))");
    misnamed_new_data: error_of("predict(lm(dist ~ speed, cars), data = cars[1, ])");
    unknown_coefficient: error_of("estimable(lm(weight ~ group, PlantGrowth), 'trt2 - trt1')");
    combination_not_linear: error_of("estimable(lm(mpg ~ wt + hp, mtcars), 'wt * hp')");
    combination_too_short: error_of("estimable(lm(mpg ~ wt + hp, mtcars), c(1, -1))");

    power_in_formula: hint_of("for (i in 1:3) lm(dist ~ speed + speed^2, cars)");
    missing_coefficient: hint_of("X <- cbind(1, c(1, 1, 0, 0), c(0, 0, 1, 1))\nb <- coef(lm(1:4 ~ X - 1))\nX %*% b");
    forgotten_minus_one: hint_of("X <- cbind(c(3, 4, 2), c(4, 1, 3))\ny <- c(9.8, 9.1, 7)\nlm(y ~ X)");
    intercept_last: hint_of("pdf(NULL); plot(cars)\nabline(c(speed = 3.9, intercept = -17.6))");
    loose_numbers: hint_of("mean(1, 2, 3)\nmedian(4, 9)");
    swallowed_arguments: hint_of("mean(c(1, NA), na.rn = TRUE)\nsum(1:3, rm.na = TRUE)\npaste('a', 'b', seperator = '')\npredict(lm(dist ~ speed, cars), cars[1, ], conf.level = 0.9)");
    asymmetric_chol: hint_of("chol(matrix(c(4, 1, 2, 5), 2))");
}

const SETTING: &str = "pdf(NULL); x <- c(1, 2, 3); y <- c(2, 1, 5); X <- cbind(1, x^2)
    d <- cars; fit <- lm(dist ~ speed, d); both <- lm(breaks ~ wool * tension, warpbreaks)";

/// Each mistake, with the hints that it must earn.
fn hints_for<'a>(mistakes: impl Iterator<Item = &'a str>) -> String {
    let entry = |mistake: &str| {
        let errors = run(&format!("{SETTING}\n{mistake}")).errors;
        let hint = |line: &str| {
            let text = line.split_once("= hint: ").or(line.split_once("Note: "))?.1;
            Some(format!("    {text}\n"))
        };
        let hints: String = errors.lines().filter_map(hint).collect();
        assert!(!hints.is_empty(), "{mistake} earns no hint\n{errors}");
        format!("{mistake}\n{hints}")
    };
    mistakes.map(entry).collect()
}

#[test]
fn first_week_mistakes() {
    insta::assert_snapshot!(hints_for(include_str!("messages/mistakes.txt").lines()));
}

#[test]
fn names_from_other_languages() {
    let table = include_str!("../src/eval/foreign_names.txt").lines();
    let first_names = table.filter_map(|line| line.split(' ').next());
    insta::assert_snapshot!(hints_for(first_names));
}

#[test]
fn code_that_only_looks_like_a_mistake_gets_no_hint() {
    for code in include_str!("messages/right_code.txt").lines() {
        let outcome = run(&format!("{SETTING}\n{code}"));
        assert_eq!((outcome.succeeded, outcome.errors.as_str()), (true, ""), "{code}");
    }
}

#[test]
fn correct_code_gets_no_hint() {
    let outcome = run("lm(mpg ~ (wt + hp)^2 + I(wt^2), mtcars); lm(mpg^2 ~ .^2, mtcars[1:3])
        x <- 1:3; y <- c(2, 7, 3); lm(y ~ poly(x, 2)); lm(y ~ x + I(x^2)); lm(y ~ factor(x))
        diag(2) %*% c(a = 1, b = NA); mean(5, 0.1); median(c(1, NA), TRUE); sum(a = 1, b = 2)
        do.call(paste, list(step = 1:2, to = 3:4)); chol(diag(2))
        pdf(NULL); plot(cars); abline(coef(lm(dist ~ speed, cars)))");
    assert_eq!((outcome.succeeded, outcome.errors.as_str()), (true, ""));
}
