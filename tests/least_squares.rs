//! What must hold of any fit, on both sides of the engine's thresholds of size and conditioning,
//! and the traps that R falls into without an error.

mod common;

use betahat::linalg::design::{Design, Part};
use betahat::linalg::least_squares::{Problem, Solution, TOLERANCE, Triangle};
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

/// A design with a factor of many levels, among columns that make the rank hard to find.
#[derive(Debug, Clone)]
struct Panel {
    levels: usize,
    /// Which of [`Panel::variables`] come before the factor, and which after it.
    before: Vec<usize>,
    after: Vec<usize>,
    /// With none, there is no intercept.
    baseline: Option<usize>,
    /// Levels whose rows have no weight. Without any, there are no weights.
    weightless: Option<Vec<usize>>,
    seed: u64,
}

impl Panel {
    const ROWS: usize = 400;

    /// Two that vary freely, their sum, one with a large mean, two that are constant within
    /// levels, one that marks a level, and one that is constant but for the first.
    fn variables(&self, codes: &[i32]) -> Vec<Vec<f64>> {
        let free = Data::new(Self::ROWS, 3, 1.0, self.seed).columns;
        let by_row = |f: &dyn Fn(usize, f64) -> f64| -> Vec<f64> {
            codes.iter().enumerate().map(|(i, &code)| f(i, f64::from(code))).collect()
        };
        vec![
            free[1].clone(),
            free[2].clone(),
            by_row(&|i, _| free[1][i] + free[2][i]),
            by_row(&|i, _| 2000.0 + free[3][i]),
            by_row(&|_, code| code.sin() / 3.0),
            by_row(&|_, code| f64::from(code < 20.0)),
            by_row(&|_, code| f64::from(code == 7.0)),
            by_row(&|i, code| free[1][i] + code.sqrt()),
        ]
    }

    /// The fit and its leverages, with the factor's columns known as indicators or not.
    fn fit(&self, is_marked: bool) -> (Solution, Vec<f64>) {
        let noise = Data::new(Self::ROWS, 2, 1.0, !self.seed);
        // The level before the last has no rows.
        let code = |i: usize| (i * i / 7 + i) % self.levels + 1;
        let code = |i: usize| if code(i) == self.levels - 1 { 3 } else { code(i) as i32 };
        let codes: Vec<i32> = (0..Self::ROWS).map(code).collect();
        let variables = self.variables(&codes);
        let halves: Vec<i32> = (0..Self::ROWS).map(|i| 1 + i32::from(i < 200)).collect();
        let indicator = |level: usize| (0..self.levels).map(|k| f64::from(k == level)).collect();
        let table: Vec<Vec<f64>> = (0..self.levels).map(indicator).collect();
        let numbers = |&k: &usize| vec![Part::Numbers(&variables[k])];
        let coded = |level: usize| {
            let marks = is_marked.then_some(level);
            vec![Part::Coded { codes: &codes, values: &table[level], marks }]
        };
        let mut columns = Vec::from_iter(self.baseline.map(|_| Vec::new()));
        columns.extend(self.before.iter().map(numbers));
        columns.extend((0..self.levels).filter(|&level| Some(level) != self.baseline).map(coded));
        columns.extend(self.after.iter().map(numbers));
        if self.seed.is_multiple_of(2) {
            let (values, marks) = (&[0.0, 1.0], is_marked.then_some(1));
            columns.push(vec![Part::Coded { codes: &halves, values, marks }]);
        }
        let weights = self.weightless.as_ref().map(|levels| {
            let has_none = |code: i32| levels.contains(&(code as usize - 1));
            let weight = |(&code, &weight): (&i32, &f64)| if has_none(code) { 0.0 } else { weight };
            codes.iter().zip(&noise.columns[1]).map(weight).collect::<Vec<f64>>()
        });
        let design = &Design { rows: Self::ROWS, columns };
        let problem = Problem {
            design,
            intercept: self.baseline.is_some(),
            responses: &[&noise.y, &noise.columns[2]],
            weights: weights.as_deref(),
            tolerance: TOLERANCE,
        };
        let solution = problem.solve().unwrap();
        let leverages = solution.triangle.quadratic_forms(design);
        (solution, leverages)
    }
}

fn any_panel() -> impl Strategy<Value = Panel> {
    let variables = || prop::collection::vec(0..8usize, 0..5);
    let weightless =
        prop::option::of(prop::collection::vec(prop_oneof![Just(0), 0..66usize], 0..3));
    let baseline =
        prop_oneof![Just(None), Just(Some(0)), Just(Some(0)), (0..66usize).prop_map(Some)];
    (66..72usize, variables(), variables(), baseline, weightless, any::<u64>()).prop_map(
        |(levels, before, after, baseline, weightless, seed)| Panel {
            levels,
            before,
            after,
            baseline,
            weightless,
            seed,
        },
    )
}

fn are_close(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && largest_gap(a, b) <= 1e-8 * norm(b).max(1e-3)
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(21), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn taking_out_a_factor_of_many_levels_changes_nothing(panel in any_panel()) {
        let ((quick, quick_leverages), (plain, plain_leverages)) = (panel.fit(true), panel.fit(false));
        let (ours, usual) = (&quick.triangle, &plain.triangle);
        prop_assert!(ours.by_level().is_some() && usual.by_level().is_none());
        prop_assert_eq!((ours.rank(), ours.pivot()), (usual.rank(), usual.pivot()));
        prop_assert!(are_close(quick.coefficients.as_slice(), plain.coefficients.as_slice()));
        prop_assert!(are_close(&quick.residuals, &plain.residuals));
        prop_assert!(are_close(&quick_leverages, &plain_leverages));
        let facts = |triangle: &Triangle| -> [Vec<f64>; 7] {
            [
                triangle.coefficients(1),
                triangle.effects(0).iter().map(|effect| effect.abs()).collect(),
                triangle.unscaled_variances(),
                triangle.unscaled_covariance().unwrap().as_slice().to_vec(),
                triangle.unshifted().abs().as_slice().to_vec(),
                triangle.dependencies().as_slice().to_vec(),
                triangle.lengths(),
            ]
        };
        for (k, (ours, usual)) in facts(ours).iter().zip(&facts(usual)).enumerate() {
            prop_assert!(are_close(ours, usual), "fact {k} is off by {}", largest_gap(ours, usual));
        }
    }
}

#[test]
fn many_responses_together_are_fitted_as_each_is_alone() {
    let (data, responses) = (Data::new(30, 2, 5.0, 1), Data::new(30, 300, 1.0, 2).columns);
    let mut design = Design::of_columns(30, data.columns.iter().map(Vec::as_slice));
    design.columns.insert(2, design.columns[1].clone());
    let weights: Vec<f64> = (0..30).map(|row| f64::from(row % 4)).collect();
    let responses: Vec<&[f64]> = responses.iter().map(Vec::as_slice).collect();
    for weights in [None, Some(&weights[..])] {
        let (design, responses) = (&design, &responses[..]);
        let all = Problem { design, intercept: true, responses, weights, tolerance: TOLERANCE };
        let together = all.solve().unwrap();
        for k in [0, 1, 150, 300] {
            let alone = Problem { responses: &responses[k..=k], ..all }.solve().unwrap();
            let coefficients = together.coefficients.column(k);
            assert!(largest_gap(coefficients.as_slice(), alone.coefficients.as_slice()) < 1e-13);
            assert!(largest_gap(&together.residuals[30 * k..][..30], &alone.residuals) < 1e-13);
            assert!(largest_gap(&together.triangle.effects(k), &alone.triangle.effects(0)) < 1e-12);
        }
    }
}

#[test]
fn nists_reference_problems_get_their_certified_digits() {
    output_of(include_str!("models/nist.R"));
}
