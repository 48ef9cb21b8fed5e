//! Submodels that are read from a triangle must be those that the rows give.

mod common;

use common::{error_of, output_of};

const DATA: &str = "
    d <- data.frame(matrix(rnorm(40 * 7), 40), g = gl(4, 10))
    d$X2 <- d$X2 + 3 * d$X1
    d$y <- d$X1 - d$X3 + d$X5 / 2 + rnorm(40)
    rss <- function(labels) deviance(lm(reformulate(c('1', labels), 'y'), d))
";

fn holds_for_seeds(claim: &str) {
    for seed in 1..=5 {
        assert_eq!(
            output_of(&format!("set.seed({seed}); {DATA}\n cat({claim})")),
            "TRUE",
            "{seed}"
        );
    }
}

#[test]
fn single_term_changes_agree_with_refitting() {
    holds_for_seeds(
        "{
            have <- c('X1', 'g', 'X3', 'I(X1 - X3)')
            new <- c('X2', 'I(2 * X1)', 'poly(X5, 2)', 'X1:g')
            fit <- lm(reformulate(have, 'y'), d)
            refitted <- c(sapply(1:4, function(i) rss(have[-i])), sapply(new, function(term) rss(c(have, term))))
            all.equal(c(drop1(fit)$RSS[-1], add1(fit, new)$RSS[-1]), unname(refitted))
        }",
    );
}

#[test]
fn the_subset_search_misses_nothing() {
    holds_for_seeds(
        "{
            found <- summary(regsubsets(y ~ . - g, d, nbest = 2, nvmax = 6))$rss
            tried <- sapply(1:6, function(size) sort(combn(names(d)[1:7], size, rss))[1:2])
            all.equal(found, c(tried))
        }",
    );
}

#[test]
fn timestamps_keep_their_slope_in_a_submodel() {
    holds_for_seeds(
        "{
            d$time <- 1.7e9 + d$X5 * 20
            all.equal(add1(lm(y ~ X1, d), ~ . + time + X3)$RSS[2], rss(c('X1', 'X5')), tolerance = 1e-6)
        }",
    );
}

#[test]
fn weights_count_as_replicates_in_tukeys_intervals() {
    let width = |weights: &str| {
        output_of(&format!("TukeyHSD(aov(weight ~ group, PlantGrowth, weights = {weights}))$group"))
    };
    assert_eq!(width("rep(9, 30)"), width("rep(1, 30)"));
}

#[test]
fn mistakes_are_named() {
    for (code, cause) in [
        (
            "step(lm(Ozone ~ Wind + Solar.R, airquality), k = 100)",
            "Solar.R is missing in some rows",
        ),
        ("add1(lm(mpg ~ wt, mtcars), ~ hp)", "~ . + x"),
        ("TukeyHSD(aov(mpg ~ cyl, mtcars))", "need factor()"),
        ("aov(mpg ~ wt, mtcars, wieghts = hp)", "no argument 'wieghts'"),
        ("vif(lm(mpg ~ wt + I(2 * wt), mtcars))", "I(2 * wt) is a combination"),
        ("linearHypothesis(lm(mpg ~ wt, mtcars), 'w = 0')", "(Intercept), wt"),
        ("linearHypothesis(lm(mpg ~ wt, mtcars), c('wt', '2 * wt'))", "follows from the others"),
    ] {
        assert!(error_of(code).contains(cause), "{code}");
    }
}
