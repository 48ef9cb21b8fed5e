//! What must hold of any fit, on both sides of the engine's thresholds of size and conditioning,
//! and the traps that R falls into without an error.

mod common;

use betahat::linalg::design::Design;
use betahat::linalg::least_squares::{Problem, Solution, TOLERANCE};
use betahat::linalg::{norm, sum};
use common::{error_of, output_of, run};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[derive(Debug, Clone)]
struct Data {
    /// The first is all ones.
    columns: Vec<Vec<f64>>,
    y: Vec<f64>,
}

impl Data {
    /// Each predictor is the same common one plus `spread` times noise of its own.
    fn new(rows: usize, predictors: usize, spread: f64, mut state: u64) -> Self {
        let mut noise = || -> Vec<f64> {
            let mut next = || {
                state = state
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1_442_695_040_888_963_407);
                (state >> 11) as f64 / (1u64 << 53) as f64
            };
            (0..rows).map(|_| next()).collect()
        };
        let common = noise();
        let mut columns = vec![vec![1.0; rows]];
        columns.extend((0..predictors).map(|_| {
            noise().iter().zip(&common).map(|(own, common)| common + spread * own).collect()
        }));
        let y = noise().iter().zip(&common).map(|(error, common)| 3.0 * common + error).collect();
        Self { columns, y }
    }

    fn fit(&self) -> Solution {
        let design = Design::of_columns(self.y.len(), self.columns.iter().map(Vec::as_slice));
        Problem {
            design: &design,
            intercept: true,
            responses: &[&self.y],
            weights: None,
            tolerance: TOLERANCE,
        }
        .solve()
        .unwrap()
    }
}

fn any_data() -> impl Strategy<Value = Data> {
    let rows = prop_oneof![12..60usize, 2000..2100usize, 9000..9100usize];
    (rows, 1..7usize, prop_oneof![Just(1.0), Just(0.05), Just(1e-5)], any::<u64>())
        .prop_map(|(rows, predictors, spread, seed)| Data::new(rows, predictors, spread, seed))
}

fn largest_gap(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(401), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn residuals_are_orthogonal_to_the_design(data in any_data()) {
        let residuals = data.fit().residuals;
        for column in &data.columns {
            prop_assert!(sum::dot(column, &residuals).abs() < 1e-12 * norm(column) * norm(&residuals));
        }
    }

    #[test]
    fn residuals_do_not_depend_on_the_order_of_the_rows(data in any_data()) {
        let reversed = |column: &Vec<f64>| column.iter().rev().copied().collect::<Vec<_>>();
        let upside_down = Data { columns: data.columns.iter().map(reversed).collect(), y: reversed(&data.y) };
        prop_assert!(largest_gap(&data.fit().residuals, &reversed(&upside_down.fit().residuals)) < 1e-12);
    }

    #[test]
    fn residuals_do_not_depend_on_the_basis(data in any_data()) {
        let mut other = data.clone();
        other.columns[1..].reverse();
        other.columns[1].iter_mut().for_each(|x| *x = 4.0 * *x - 2.0);
        other.columns.push(data.columns[1].clone());
        let fit = other.fit();
        prop_assert_eq!(fit.triangle.dependent(), [data.columns.len()]);
        prop_assert!(largest_gap(&data.fit().residuals, &fit.residuals) < 1e-9);
    }
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    for spread in [1.0, 1e-5] {
        let data = Data::new(40_000, 6, spread, 7);
        let on = |threads: usize| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| data.fit())
        };
        let (alone, shared) = (on(1), on(5));
        assert!(alone.coefficients == shared.coefficients && alone.residuals == shared.residuals);
    }
}

#[test]
fn fitted_values_do_not_depend_on_the_contrasts() {
    let code = "by <- function(k) fitted(lm(breaks ~ wool * tension, warpbreaks, contrasts = list(tension = k)))
                cat(sapply(c('contr.sum', 'contr.helmert', 'contr.poly'), function(k) max(abs(by(k) - by('contr.SAS'))) < 1e-12))";
    assert_eq!(output_of(code), "TRUE TRUE TRUE");
}

#[test]
fn the_hat_matrix_formula_never_builds_the_hat_matrix() {
    let code = "n <- 2e5; X <- cbind(1, 1:n / n); y <- X[, 2]^2
                cat(all.equal(drop(X %*% solve(t(X) %*% X) %*% t(X) %*% y), unname(fitted(lm(y ~ X - 1)))))";
    assert_eq!(output_of(code), "TRUE");
}

#[test]
fn the_textbook_formula_fits_a_quadratic_in_the_year() {
    let code = "year <- 1948:2015; X <- cbind(1, year, year^2); y <- sin(year / 9)
                cat(all.equal(c(solve(t(X) %*% X) %*% t(X) %*% y), unname(coef(lm(y ~ X - 1))), tolerance = 1e-4))";
    assert_eq!(output_of(code), "TRUE");
}

const D: &str = "d <- data.frame(x = c(1, 2, 3, 4, 5, 6), y = c(2, 1, 4, 3, 7, 5))\n";

#[test]
fn new_data_that_the_formula_cannot_use_is_refused() {
    assert!(
        error_of(&format!("{D}predict(lm(d$y ~ d$x), data.frame(x = 11:16))"))
            .contains("lm(y ~ x, data = d)")
    );
    assert!(
        error_of(&format!("{D}X <- cbind(d$x); predict(lm(d$y ~ X), data.frame(x = 9))"))
            .contains("list(X = ...)")
    );
    assert!(
        error_of(&format!("{D}fit <- lm(y ~ x, d); predict(fit, data = d[1:2, ])"))
            .contains("predict(fit, newdata = d[1:2, ])")
    );
    assert_eq!(
        output_of(&format!(
            "{D}cat(length(predict(lm(y ~ x, d), data = d)), length(predict(lm(d$y ~ d$x), d)))"
        )),
        "6 6"
    );
}

#[test]
fn a_centred_term_keeps_the_fits_own_mean() {
    let code = "new <- data.frame(x = c(10, 20)); cat(all.equal(predict(lm(y ~ I(x - mean(x)), d), new), predict(lm(y ~ x, d), new)))";
    assert_eq!(output_of(&format!("{D}{code}")), "TRUE");
}

#[test]
fn a_prediction_that_is_not_estimable_is_na() {
    let outcome = run(&format!(
        "{D}d$z <- 2 * d$x; cat(is.na(predict(lm(y ~ x + z, d), data.frame(x = 1:2, z = c(2, 5)))))"
    ));
    assert_eq!(outcome.output, "FALSE TRUE");
    assert!(outcome.errors.contains("not estimable: rows 2"), "{}", outcome.errors);
}

#[test]
fn timestamps_get_their_slope_and_true_dependencies_do_not() {
    let code = "cat(all.equal(coef(lm(y ~ I(1.7e9 + x), d))[[2]], coef(lm(y ~ x, d))[[2]]), '')
                start <- 1.7e9 + d$x * 7.1; duration <- c(3.3, 1.7, 4.1, 2.9, 5.3, 0.7); end <- start + duration
                cat(sum(is.na(coef(lm(d$y ~ start + end + duration)))), '')
                cat(is.na(coef(lm(y ~ I(round(x / 7, 9) + round(1 - x / 7, 8)), d))[[2]]))";
    assert_eq!(output_of(&format!("{D}{code}")), "TRUE 1 TRUE");
}

#[test]
fn a_nearly_dependent_column_is_dropped_with_a_note() {
    let outcome = run(&format!(
        "{D}d$z <- d$x + 1e-9 * c(1, 0, 0, 1, 0, 1); cat(coef(lm(y ~ x + z, d))[[3]])"
    ));
    assert_eq!(outcome.output, "NA");
    assert!(
        ["z is nearly", "tol", "poly"].iter().all(|word| outcome.errors.contains(word)),
        "{}",
        outcome.errors
    );
    assert_eq!(run(&format!("{D}fit <- lm(y ~ x + I(x / 3), d)")).errors, "");
}

#[test]
fn a_factor_response_a_stray_word_and_a_misspelt_argument_are_named() {
    assert!(error_of("lm(Species ~ Petal.Width, iris)").contains("'Species' is a factor"));
    assert!(error_of(&format!("{D}d$x[2] <- 'two'; lm(y ~ x, d)")).contains("\"two\" is not one"));
    assert!(error_of(&format!("{D}lm(y ~ x, d, wieghts = x)")).contains("did you mean weights?"));
}

#[test]
fn a_row_of_tiny_weight_keeps_its_residual() {
    let code = "fit <- lm(y ~ x, d, weights = c(1e-40, 1, 1, 1, 1, 1)); cat(all.equal(resid(fit)[[1]], 2 - sum(coef(fit))))";
    assert_eq!(output_of(&format!("{D}{code}")), "TRUE");
}

#[test]
fn an_edited_fit_is_read_from_its_matrix() {
    let code = "fit <- lm(mpg ~ wt + I(2 * wt) + hp, mtcars, weights = cyl); edited <- fit; edited$qr$qr[1] <- fit$qr$qr[1]
                cat(all.equal(coef(summary(edited)), coef(summary(fit))), all.equal(anova(edited), anova(fit)),
                    all.equal(hatvalues(edited), hatvalues(fit)))";
    assert_eq!(output_of(code), "TRUE TRUE TRUE");
}
