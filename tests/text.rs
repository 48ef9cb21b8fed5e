//! Spelling numbers, and the places where text and dates differ from GNU R on purpose.

mod common;

use betahat::value::digits::{push_fixed, push_scientific};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn doubles() -> impl Strategy<Value = f64> {
    let ties =
        (-100_000..100_000, 0..12).prop_map(|(n, halvings)| f64::from(n) / 2f64.powi(halvings));
    let ordinary = (-10.0..10.0, -25..25).prop_map(|(x, power): (f64, i32)| x * 10f64.powi(power));
    prop_oneof![ties, ordinary, any::<f64>()]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn digits_are_those_of_the_standard_library(x in doubles(), decimals in 0..45usize) {
        let (mut fixed, mut scientific) = (String::new(), String::new());
        push_fixed(&mut fixed, x, decimals);
        prop_assert_eq!(fixed, format!("{x:.decimals$}"));
        push_scientific(&mut scientific, x, decimals);
        let (mantissa, exponent) = scientific.split_once('e').unwrap();
        let exponent: i32 = exponent.parse().unwrap();
        prop_assert_eq!(format!("{mantissa}e{exponent}"), format!("{x:.decimals$e}"));
    }
}

fn run(code: &str) -> common::Outcome {
    common::run_binary(&std::env::temp_dir(), &["-e", code])
}

#[test]
fn a_date_in_another_order_stops_and_shows_the_format() {
    for (dates, format) in [
        (r#""31/01/2024""#, r#""%d/%m/%Y""#),
        (r#""12/31/2024""#, r#""%m/%d/%Y""#),
        (r#"c("01.02.2024", "25.02.2024")"#, r#""%d.%m.%Y""#),
        (r#""01/02/2024""#, r#""%d/%m/%Y" or "%m/%d/%Y""#),
    ] {
        let outcome = run(&format!("as.Date({dates})"));
        assert!(!outcome.succeeded);
        assert!(outcome.errors.contains(&format!("use format = {format}\n")), "{}", outcome.errors);
    }
}

#[test]
fn a_format_with_the_wrong_sort_of_year_is_obeyed_with_advice() {
    let outcome = run(r#"as.Date("1/2/2019", "%m/%d/%y")"#);
    assert_eq!(outcome.output, "[1] \"2020-01-02\"\n");
    assert!(outcome.errors.contains("was read as the year 2020"));
}

#[test]
fn every_day_survives_writing_and_reading() {
    let outcome =
        run("d <- as.Date(seq(-300000, 900000, by = 97)); identical(as.Date(format(d)), d)");
    assert_eq!(outcome.output, "[1] TRUE\n");
}

#[test]
fn huge_sizes_are_errors() {
    for code in ["strrep('ab', 2e9)", "format(1:9, width = 2e9)", "sprintf('%99999999999d', 1L)"] {
        let outcome = run(&format!("tryCatch({code}, error = function(e) 'refused')"));
        assert_eq!(outcome.output, "[1] \"refused\"\n");
    }
}
