//! The tidyverse: what must hold for any table, and the errors that teach.

mod common;

use common::{error_of, output_of};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ATTACH: &str = "suppressMessages({ library(dplyr); library(tidyr) })";

/// Runs `code` after a seed and a number of rows `n`. It must print nothing but TRUE.
fn holds(seed: u16, rows: usize, code: &str) {
    let printed = output_of(&format!("{ATTACH}; set.seed({seed}); n <- {rows}\n{code}"));
    assert!(printed.lines().count() > 0);
    assert!(printed.lines().all(|line| line == "[1] TRUE"), "{code}\n{printed}");
}

/// A table with missing and infinite numbers, and with groups of one row.
const AWKWARD_TABLE: &str = "
    d <- tibble(
        g = sample(c(1:6, NA), n, TRUE),
        x = sample(c(rnorm(20, 1e6), NA, NaN, Inf), n, TRUE),
        k = sample(c(-5:20, NA), n, TRUE),
        b = runif(n) < 0.5,
        y = runif(n)
    ) |> group_by(g)";

const SUMMARIES: [&str; 14] = [
    "n()",
    "sum(x)",
    "sum(k)",
    "sum(b)",
    "mean(x, na.rm = TRUE)",
    "mean(k)",
    "sd(x, na.rm = TRUE)",
    "var(y)",
    "min(x)",
    "max(k, na.rm = TRUE)",
    "min(b)",
    "sum(is.na(x)) / n()",
    "sum((y - mean(y))^2)",
    "(\\(v) sd(v) / sqrt(n()))(y)",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(19),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// `identity()` is nothing that one pass knows, so it makes the same code run group by group.
    #[test]
    fn one_pass_equals_group_by_group(seed: u16, rows in 1usize..80) {
        let each = SUMMARIES.map(|code| format!("
            identical(summarise(d, s = {code})$s, summarise(d, s = identity({code}))$s)
            identical(mutate(d, s = k - {code})$s, mutate(d, s = identity(k - {code}))$s)"));
        holds(seed, rows, &format!("{AWKWARD_TABLE}{}", each.concat()));
    }

    #[test]
    fn joins_equal_merge(seed: u16, rows in 0usize..40) {
        holds(seed, rows, "
            keys <- function(n) data.frame(a = sample(c(1:4, NA), n, TRUE), b = sample(c('p', 'q'), n, TRUE))
            x <- cbind(keys(n), i = seq_len(n))
            y <- cbind(keys(12), j = 1:12)
            same <- function(ours, theirs) {
                sorted <- function(d) as.list(d[order(d$i, d$j), c('a', 'b', 'i', 'j')])
                identical(sorted(ours), sorted(theirs))
            }
            by <- c('a', 'b')
            same(inner_join(x, y, by), merge(x, y))
            same(left_join(x, y, by), merge(x, y, all.x = TRUE))
            same(right_join(x, y, by), merge(x, y, all.y = TRUE))
            same(full_join(x, y, by), merge(x, y, all = TRUE))
            identical(semi_join(x, y, by)$i, sort(unique(merge(x, y)$i)))
            identical(anti_join(x, y, by)$i, setdiff(x$i, merge(x, y)$i))
            below <- inner_join(x, y, join_by(b, i < j))
            all_pairs <- subset(merge(x, y, by = 'b'), i < j)
            setequal(paste(below$i, below$j), paste(all_pairs$i, all_pairs$j))");
    }

    #[test]
    fn pivot_wider_undoes_pivot_longer(seed: u16, rows in 1usize..30) {
        holds(seed, rows, "
            column <- function() sample(c(rnorm(5), NA), n, TRUE)
            d <- tibble(id = sample(n), f = factor(sample(letters, n, TRUE)),
                        x_a = column(), x_b = column(), y_a = column(), y_b = column())
            identical(pivot_wider(pivot_longer(d, -c(id, f))), d)
            long <- pivot_longer(d, x_a:y_b, names_to = c('.value', 'k'), names_sep = '_')
            identical(pivot_wider(long, names_from = k, values_from = c(x, y)), d)
            identical(spread(gather(d, key, value, -id, -f), key, value), arrange(d, id))");
    }
}

#[test]
fn one_pass_is_the_same_on_threads() {
    let code = "
        d <- group_by(tibble(g = sample(50, n, TRUE), x = rnorm(n)), g)
        identical(summarise(d, m = mean(x), s = sd(x)), summarise(d, m = c(mean(x)), s = c(sd(x))))";
    holds(1, 300_000, code);
}

/// A table this long keeps its strings as positions in their source.
#[test]
fn long_columns_of_strings_are_as_base_r_has_them() {
    let code = "
        d <- tibble(id = sample(n), s = sample(c(letters, NA), n, TRUE), a = runif(n), b = runif(n))
        joined <- left_join(tibble(id = 0:n), d, by = 'id')
        long <- arrange(pivot_longer(joined, a:b), value)
        expected <- d$s[match(long$id, d$id)]
        identical(count(long, s)$n, as.vector(table(expected, useNA = 'ifany')))
        identical(slice(long, 1:5)$s, expected[1:5])
        identical(long$s, expected)";
    holds(1, 140_000, code);
}

#[test]
fn a_class_may_stand_for_a_models_data() {
    let code = "
        as.data.frame.some_rows <- function(x, ...) x$data[x$rows, ]
        first <- structure(list(data = cars, rows = 1:9), class = 'some_rows')
        identical(coef(lm(dist ~ ., first)), coef(lm(dist ~ ., cars[1:9, ])))";
    holds(1, 0, code);
}

#[test]
fn a_summary_that_was_redefined_is_the_users() {
    let code = "
        mean <- function(x) -1
        identical(summarise(group_by(mtcars, am), m = mean(mpg))$m, c(-1, -1))";
    holds(1, 0, code);
}

#[test]
fn errors_say_what_was_meant() {
    let mishaps = [
        ("select(iris, Speces)", "did you mean Species?"),
        ("group_by(iris, species)", "did you mean Species?"),
        ("mutate(iris, a = Petal.Widht)", "did you mean Petal.Width?"),
        ("mutate(iris, a = .data$Speces)", "did you mean Species?"),
        ("left_join(cars, cars, by = 'sped')", "did you mean speed?"),
        ("filter(cars, speed = 4)", "did you mean speed == 4?"),
        ("filter(1:9, 1)", "stats::filter"),
        ("slice_head(cars, 3)", "did you mean n = 3?"),
        ("summarise(group_by(mtcars, cyl), stop('no'))", "group 1: cyl = 4"),
        ("pivot_longer(iris, everything())", "values_transform"),
        ("purrr::map_dbl(list(a = 1, b = 1:2), sqrt)", "element 2, named b"),
        ("broom::tidy(summary(aov(dist ~ speed, cars)))", "the fit itself"),
        ("broom::augment(lm(Ozone ~ Wind, airquality), airquality)", "na.exclude"),
        ("reshape2::melt(iris, 'species')", "did you mean Species?"),
        ("show_query(cars)", "show_query is dplyr's, and is not in betahat"),
    ];
    for (code, advice) in mishaps {
        let report = error_of(&format!("{ATTACH}; {code}"));
        assert!(report.contains(advice), "{code}\n{report}");
    }
    assert!(error_of("glance(lm(dist ~ speed, cars))").contains("library(broom)"));
    assert!(error_of("mutate(cars, a = 1)").contains("library(dplyr)"));
}
