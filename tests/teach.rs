//! The functions for learning, checked by algebra that does not use them.

mod common;

use common::{output_of, run};

const SAME: &str = "same <- function(a, b) stopifnot(length(a) == length(b), length(a) > 0,
    isTRUE(all.equal(as.vector(a), as.vector(b), tolerance = 1e-9)))";

/// A weighted fit with an offset, a row of no weight, a missing value and two dependent columns.
const AWKWARD: &str = "d <- transform(mtcars, both = 2 * wt - hp / 50, g = factor(cyl), w = gear)
    d$eight <- as.numeric(d$cyl == 8); d$w[3] <- 0; d$mpg[5] <- NA
    fit <- lm(mpg ~ wt + hp + both + g + eight + qsec, d, weights = w, offset = drat)
    X <- model.matrix(fit); w <- d$w[-5]; y <- (d$mpg - d$drat)[-5]
    pseudo <- function(A) with(svd(A), v %*% (ifelse(d > 1e-9 * d[1], 1 / d, 0) * t(u)))";

fn holds(setting: &str, claims: &str) {
    output_of(&format!("{SAME}\n{setting}\n{claims}"));
}

#[test]
fn the_exercises_have_the_right_answers_and_earn_no_hint() {
    let exercises = include_str!("../examples/exercises.R");
    assert_eq!(run(exercises).errors, "");
    holds(
        exercises,
        "same(system$solution, solve(A[c(1, 3, 5), ], c(3.45, 9.95, 5.6)))
        means <- ave(y, X[, 2])
        same(crossprod(X) %*% cbind(others, every$shortest), rep(crossprod(X, y), 3))
        same(every$null.space, c(-1, 1, 1))
        same(every$shortest, c(3.45 + 10.4, 2 * 3.45 - 10.4, 2 * 10.4 - 3.45) / 3)
        same(by_hand, means)
        same(measures[, 'residual'], sum((y - means)^2) * c(1, 1e6, 1))
        same(measures[-2, 'ratio'], c(sum(means^2) / sum(y^2), sum((means - 7)^2) / sum((y - 7)^2)))
        same(projected, rep(means, 3))
        same(projection(X), kronecker(diag(2), matrix(0.5, 2, 2)))
        pooled <- t.test(y[1:2], y[3:4], var.equal = TRUE)
        same(with(difference, c(estimate, lower, upper)), c(3.45 - 10.4, pooled$conf.int))
        grid <- as.matrix(unname(expand.grid(-2:2, -2:2, -2:2)))
        same(estimable(fit, unname(grid))$estimable, grid[, 1] == grid[, 2] + grid[, 3])
        same(c(nrow(basis$combinations), qr(rbind(Z, basis$combinations))$rank), c(4, 4))
        same(qr(basis$combinations)$rank, 4)",
    );
}

#[test]
fn solutions_and_estimates_agree_with_the_pseudoinverse() {
    holds(
        AWKWARD,
        "s <- solutions(fit); G <- pseudo(sqrt(w) * X)
        same(s$shortest, G %*% (sqrt(w) * y))
        stopifnot(ncol(s$null.space) == 2, abs(X %*% s$null.space) < 1e-10)
        e <- estimable(fit, X[1:4, ])
        same(e$estimate, X[1:4, ] %*% s$shortest)
        same(e$std.error, sigma(fit) * sqrt(rowSums((X[1:4, ] %*% G)^2)))
        same(with(estimable(fit, c(qsec = 1), level = 0.9), c(lower, upper)), confint(fit, 'qsec', 0.9))
        same(estimable(fit, c('wt', 'wt\n + 2 * both', 'g8', '(g8 + eight) / 2 - g6'))$estimable,
             c(FALSE, TRUE, FALSE, TRUE))",
    );
}

#[test]
fn explanations_and_projections_agree_with_the_design_matrix() {
    holds(
        AWKWARD,
        "e <- explain(fit)
        same(e$XtX, crossprod(X, w * X)); same(e$Xty, crossprod(X, w * y))
        same(e$lengths^2, colSums(w * cbind(y, y - resid(fit), resid(fit))^2))
        same(e$dependencies, c('both = 2*wt - 0.02*hp', 'eight = g8'))
        same(projection(X), X %*% pseudo(X))
        same(projection(fit) %*% y, y - resid(fit))
        same(projection(matrix(0, 2, 1)), rep(0, 4))",
    );
}

#[test]
fn checks_agree_with_the_fits_that_they_stand_for() {
    holds(
        "d <- na.omit(airquality); fit <- lm(Ozone ~ Wind + Temp, d, weights = Month); k <- check(fit)",
        "same(k$outliers, rstudent(fit)['117'])
        same(k$leverage, sort(hatvalues(fit)[hatvalues(fit) > 9 / nrow(d)], decreasing = TRUE))
        same(log(k$curvature['Wind']), log(3 * anova(fit, update(fit, . ~ . + I(Wind^2)))[2, 'Pr(>F)']))
        squares <- resid(lm(Volume ~ Height, trees))^2
        same(check(lm(Volume ~ Height, trees))$variance,
             pchisq(31 * cor(squares, trees$Height)^2, 1, lower.tail = FALSE))
        same(check(lm(mpg ~ wt + hp + disp + cyl, mtcars))$collinearity,
             1 / (1 - summary(lm(disp ~ wt + hp + cyl, mtcars))$r.squared))
        x <- 1:9; same(names(check(lm(replace(2 * x, 4, 0) ~ x))$outliers), '4')",
    );
}

#[test]
fn errors_are_checked_for_independence_and_normality() {
    holds(
        "e <- resid(fit <- lm(Employed ~ Unemployed, longley)); k <- check(fit)
        skewed <- lm(dist ~ speed, cars); said <- function(f) paste(capture.output(check(f)), collapse = ' ')",
        "same(k$independence, sum(diff(e)^2) / sum(e^2))
        same(check(skewed)$normality, shapiro.test(resid(skewed))$statistic)
        stopifnot(length(check(skewed)$independence) == 0)
        stopifnot(grepl('Centre +speed', said(lm(dist ~ speed + I(speed^2), cars))))
        stopifnot(!grepl('Centre', said(lm(Employed ~ GNP + Year, longley))))
        set.seed(1); x <- rnorm(30); z <- cumsum(x)
        alarms <- replicate(200, length(check(lm(rnorm(30) ~ x + z))$independence))
        stopifnot(sum(alarms) > 2, sum(alarms) < 20)",
    );
}

#[test]
fn generalised_fits_are_checked_by_their_own_measures() {
    holds(
        "fit <- glm(breaks ~ tension, poisson, warpbreaks); k <- check(fit)
        curved <- glm(dist ~ speed, poisson, cars); x <- 1:20",
        "same(k$dispersion, sum(weights(fit, 'working') * resid(fit, 'working')^2) / 51)
        near <- function(a, b) stopifnot(length(a) > 0, abs(a / b - 1) < 1e-3)
        near(k$influence, cooks.distance(fit)[names(k$influence)])
        near(k$outliers, rstandard(fit)[names(k$outliers)])
        near(check(curved)$curvature, anova(curved, update(curved, ~ . + I(speed^2)), test = 'Rao')[2, 'Pr(>Chi)'])
        stopifnot(is.null(k$separation), is.null(k$normality))
        stopifnot(length(check(suppressWarnings(glm(x > 10 ~ x, binomial)))$separation) > 0)",
    );
}

#[test]
fn tests_of_combinations_agree_with_other_routes() {
    holds(
        "fit <- aov(weight ~ group, PlantGrowth); pairs <- c('grouptrt1', 'grouptrt2', 'grouptrt2 - grouptrt1')
        e <- estimable(fit, pairs); logistic <- glm(am ~ wt, binomial, mtcars)",
        "same(e$p.value[1:2], coef(summary.lm(fit))[2:3, 4])
        same(e$p.adjusted, na.omit(c(with(PlantGrowth, pairwise.t.test(weight, group))$p.value)))
        same(with(estimable(fit, pairs, adjust = 'tukey'), c(estimate, lower, upper, p.adjusted)), TukeyHSD(fit)$group)
        same(estimable(fit, pairs, adjust = 'bonferroni')$lower, estimable(fit, pairs, 1 - 0.05 / 3)$lower)
        same(estimable(fit, pairs, adjust = 'scheffe')$upper, e$estimate + sqrt(2 * qf(0.95, 2, 27)) * e$std.error)
        same(estimable(fit, pairs, vcov = 4 * vcov(fit)[3:1, 3:1])$std.error, 2 * e$std.error)
        same(with(estimable(logistic, 'wt'), c(estimate, std.error, p.value)), coef(summary(logistic))[2, -3])",
    );
    holds(
        AWKWARD,
        "same(estimable(fit, X[1:4, ], vcov = vcov)$std.error, estimable(fit, X[1:4, ])$std.error)",
    );
}

#[test]
fn comparisons_hold_the_standard_errors_of_any_fits() {
    holds(
        "a <- glm(am ~ wt, binomial, mtcars); b <- update(a, ~ . + hp); line <- lm(mpg ~ wt, mtcars)",
        "same(compare(a, b)$std.errors[, 'b'], sqrt(diag(vcov(b))))
        same(compare(a, b, line)$relations$relation, c('nested', rep('different responses', 2)))
        same(compare(line, update(line, ~ . + hp))$std.errors[1:2, 1], coef(summary(line))[, 2])",
    );
}

#[test]
fn the_picture_of_a_fit_has_its_lengths() {
    let picture = |drawing: &str| {
        output_of(&format!(
            "fit <- lm(c(3, 4, 12) ~ cbind(c(1, 0, 0), c(0, 1, 0)) - 1)
            svg(file <- tempfile()); {drawing}; invisible(dev.off()); writeLines(readLines(file))"
        ))
    };
    let drawn = picture("plot(projection(fit))");
    for label in ["y, length 13", "fitted, length 5", "residual, length 12", "dimension 2"] {
        assert!(drawn.contains(label), "{drawn}");
    }
    assert_eq!(picture("projection(fit, plot = TRUE)"), drawn);
    assert!(!picture("P <- projection(fit); P[1] <- 2; plot(P)").contains("length"));
}

#[test]
fn fits_are_related_by_their_spaces_and_not_by_their_names() {
    holds(
        "related <- function(...) compare(lm(Ozone ~ Wind + Temp, airquality), lm(..., data = airquality))$relations$relation",
        "same(related(Ozone ~ I(Wind - Temp)), 'nested')
        same(related(Ozone ~ scale(Wind) + I(Wind + Temp)), 'same space')
        same(related(Ozone ~ Wind + Day), 'not nested')
        same(related(Ozone ~ Solar.R), 'different rows')
        same(related(log(Ozone) ~ Wind), 'different responses')
        same(related(Ozone ~ Wind, weights = airquality$Day), 'different weights')",
    );
}

const PAGES: &str = "X <- cbind(1, c(1, 1, 0, 0), c(0, 0, 1, 1)); y <- c(3.4, 3.5, 10.5, 10.3)
    small <- lm(y ~ X - 1); explain(small); solutions(small); estimable(small, c('X2 - X3', 'X2'))
    line <- lm(mpg ~ wt, mtcars); groups <- lm(mpg ~ wt * factor(am), mtcars)
    explain(groups); check(line); compare(line, groups)";

#[test]
fn pages_read_well() {
    insta::assert_snapshot!(output_of(PAGES));
}

#[test]
fn pages_fit_the_width_whatever_the_fit() {
    let fits = "list(fit, lm(mpg ~ 0, d), lm(mpg ~ 1, d), lm(mpg ~ factor(hp) * g, d), lm(mpg ~ wt, d[1:2, ]))";
    for width in [50, 80] {
        let output = output_of(&format!(
            "options(width = {width}); {AWKWARD}\n{PAGES}
            for (f in {fits}) for (show in c(explain, solutions, estimable, check)) print(show(f))
            do.call(compare, {fits})"
        ));
        let too_wide = output.lines().find(|line| line.chars().count() > width);
        assert_eq!(too_wide, None);
    }
}
