//! The quick algorithms behind the descriptive statistics and the tests, against their definitions.

mod common;

use betahat::stats::hypothesis::Alternative;
use betahat::stats::hypothesis::counts::Margins;
use betahat::stats::hypothesis::fisher::{TwoByTwo, ln_weight, network_p_value};
use betahat::stats::loess::{Loess, Settings};
use betahat::stats::quantile::{median, quantiles};
use betahat::stats::ranks::Concordance;
use common::{error_of, output_of, run};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Small whole numbers, so that ties are common.
fn counts(largest: u8, length: std::ops::Range<usize>) -> impl Strategy<Value = Vec<f64>> {
    vec((0..=largest).prop_map(f64::from), length)
}

/// Fisher's p-value for a table of two rows and three columns, from every table with its margins.
fn by_enumeration(table: &[f64]) -> f64 {
    let Margins { rows, columns, .. } = Margins::of(table, 2);
    let up_to = |total: f64| (0..=total as u8).map(f64::from);
    let tops = up_to(columns[0]).flat_map(|a| up_to(columns[1]).map(move |b| (a, b)));
    let others = tops.map(|(a, b)| {
        let c = rows[0] - a - b;
        [a, columns[0] - a, b, columns[1] - b, c, columns[2] - c]
    });
    let possible = others.filter(|other| other.iter().all(|&count| count >= 0.0));
    let odds: Vec<f64> =
        possible.map(|other| (ln_weight(&other) - ln_weight(table)).exp()).collect();
    odds.iter().filter(|&&odds| odds < 1.0 + 1e-7).sum::<f64>() / odds.iter().sum::<f64>()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn selection_agrees_with_sorting(mut x in counts(20, 2..60)) {
        let mut sorted = x.clone();
        sorted.sort_by(f64::total_cmp);
        let last = x.len() - 1;
        let probabilities: Vec<f64> = (0..=last).rev().map(|i| i as f64 / last as f64).collect();
        prop_assert_eq!(median(&mut x.clone()), sorted[last / 2].midpoint(sorted[x.len() / 2]));
        for (found, wanted) in quantiles(&mut x, &probabilities).iter().zip(sorted.iter().rev()) {
            prop_assert!((found - wanted).abs() < 1e-12);
        }
    }

    #[test]
    fn merging_counts_concordant_pairs(x in counts(5, 30..31), y in counts(9, 30..31)) {
        let pairs = (0..x.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        let score: f64 = pairs.map(|(i, j)| ((x[i] - x[j]) * (y[i] - y[j])).clamp(-1.0, 1.0)).sum();
        prop_assert_eq!(Concordance::of(&x, &y).score, score);
    }

    #[test]
    fn the_network_sums_the_same_tables_as_enumeration(table in counts(9, 6..7)) {
        prop_assert!((network_p_value(&table, 2).unwrap() - by_enumeration(&table)).abs() < 1e-10);
        let corner = TwoByTwo::new([table[0], table[1], table[2], table[3]]);
        let direct = corner.p_value(1.0, Alternative::TwoSided);
        prop_assert!((network_p_value(&table[..4], 2).unwrap() - direct).abs() < 1e-10);
    }

    #[test]
    fn loess_reproduces_a_plane(points in vec((-5.0..5.0, 0.0..1.0), 40..80)) {
        let points: Vec<[f64; 4]> = points.into_iter().map(|(a, b)| [a, b, 0.0, 0.0]).collect();
        let y: Vec<f64> = points.iter().map(|point| 3.0 + 2.0 * point[0] - 7.0 * point[1]).collect();
        let none = [false; 4];
        let settings = Settings { predictors: 2, span: 0.5, degree: 1, parametric: none, drop_square: none, cell: Some(0.2) };
        let fit = Loess::new(settings, points).fit(&y, &vec![1.0; y.len()], 1, false).unwrap();
        prop_assert!(fit.fitted.iter().zip(&y).all(|(fitted, y)| (fitted - y).abs() < 1e-9));
    }
}

#[test]
fn a_large_offset_costs_a_variance_no_digits() {
    assert_eq!(output_of("var(1e15 + c(1, 2, 3)) == 1"), "[1] TRUE\n");
}

#[test]
fn lowess_leaves_out_missing_points_and_says_so() {
    let outcome = run("lowess(c(1, NA, 3, 4), c(2, 4, 6, 8))$x");
    assert_eq!(outcome.output, "[1] 1 3 4\n");
    assert!(outcome.errors.contains("left out 1"));
}

#[test]
fn a_left_continuous_step_function_prints_its_own_levels() {
    let printed = output_of("stepfun(1:2, c(5, 6, 7), right = TRUE)");
    assert!(printed.ends_with("3 plateau levels =      5,      6,      7\n"));
}

#[test]
fn errors_name_the_cause() {
    assert!(error_of("cor(iris)").contains("the column Species is not numeric"));
    assert!(error_of("t.test(sleep$extra, sleep$group)").contains("x ~ group"));
    assert!(error_of("t.test(weight ~ feed, chickwts)").contains("feed has 6"));
}

#[test]
fn settings_that_would_change_nothing_are_refused() {
    for (code, message) in [
        ("smooth.spline(cars, control.spar = list(maxit = 2))", "does not support 'maxit'"),
        ("fitdistr(precip, 'normal', sd = 1)", "cannot be held fixed"),
        ("mahalanobis(diag(3), 1:2, diag(3))", "length of 'center'"),
    ] {
        assert!(error_of(code).contains(message), "{code}");
    }
}
