//! Mixed models against closed forms, and against the same model written with dense matrices.

mod common;

/// Runs checks that stop if they fail, for each of a few seeds.
fn holds(code: &str) {
    let script = format!(
        "suppressMessages({{ library(nlme); library(lmerTest) }})
         near <- function(a, b, tolerance = 1e-6)
           if (!isTRUE(all.equal(c(unname(a)), c(unname(b)), tolerance = tolerance, check.attributes = FALSE)))
             stop(deparse(substitute(a)), ' is ', toString(a), ', not ', toString(b))
         for (seed in 1:3) {{ set.seed(seed); {code} }}
         cat('held')"
    );
    let outcome = common::run(&script);
    assert_eq!(outcome.output, "held", "{}", outcome.errors);
}

#[test]
fn a_balanced_one_way_design_has_the_estimates_of_its_analysis_of_variance() {
    holds(
        "g <- gl(7, 4); y <- 1e4 + 3 * rnorm(7)[g] + rnorm(28)
         squares <- anova(lm(y ~ g))[['Mean Sq']]
         fit <- lmer(y ~ (1 | g))
         near(as.data.frame(VarCorr(fit))$vcov, c((squares[1] - squares[2]) / 4, squares[2]))
         near(coef(summary(fit))[1:3], c(mean(y), sqrt(squares[1] / 28), 6))
         near(ranef(fit)$g[[1]], (1 - squares[2] / squares[1]) * (tapply(y, g, mean) - mean(y)))
         near(VarCorr(update(fit, REML = FALSE))$g, (squares[1] * 6 / 7 - squares[2]) / 4)
         near(logLik(lme(y ~ 1, random = ~ 1 | g)), logLik(fit), 1e-10)
         near(logLik(gls(y ~ 1, correlation = corCompSymm(form = ~ 1 | g))), logLik(fit), 1e-10)",
    );
}

#[test]
fn many_crossed_levels_have_the_estimates_of_their_mean_squares() {
    holds(
        "k <- 150; y <- outer(rnorm(k), 2 * rnorm(k), '+') + rnorm(k^2)
         error <- sum((y - outer(rowMeans(y), colMeans(y), '+') + mean(y))^2) / (k - 1)^2
         fit <- lme4::lmer(c(y) ~ (1 | a) + (1 | b), data.frame(a = c(row(y)), b = c(col(y))))
         near(c(VarCorr(fit)$a, VarCorr(fit)$b), c(var(rowMeans(y)), var(colMeans(y))) - error / k, 1e-4)
         near(sigma(fit)^2, error)",
    );
}

#[test]
fn a_balanced_split_plot_has_the_tests_of_its_strata() {
    holds(
        "d <- expand.grid(b = gl(3, 1), a = gl(4, 1), block = gl(5, 1))
         d$y <- 6 * rnorm(5)[d$block] + 2 * rnorm(20)[d$a:d$block] + rnorm(60)
         squares <- anova(lm(y ~ block * a + a * b, d))[c('a', 'b', 'a:b', 'block:a', 'Residuals'), 3]
         ratios <- squares[1:3] / squares[c(4, 5, 5)]
         fit <- lmer(y ~ a * b + (1 | block/a), d)
         for (method in c('Satterthwaite', 'Kenward-Roger')) for (type in 1:3) {
           table <- anova(fit, type = type, ddf = method)
           near(table[['F value']], ratios); near(table$DenDF, c(12, 32, 32))
         }
         table <- anova(lme(y ~ a * b, d, ~ 1 | block/a))
         near(table[-1, 'F-value'], ratios); near(table$denDF[-1], c(12, 32, 32))",
    );
}

#[test]
fn crossed_and_nested_slopes_agree_with_dense_algebra() {
    holds(
        "d <- data.frame(g = factor(sample(12, 90, TRUE)), h = factor(sample(5, 90, TRUE)), x = rnorm(90), w = runif(90, 1, 2))
         d$y <- 2 * rnorm(12)[d$g] * (1 + d$x) + rnorm(5)[d$h] * d$x + rnorm(5)[d$h] + rnorm(90)
         for (formula in c(y ~ x + (x | g) + (x | h), y ~ x + (x || h) + (1 | h:g))) {
           fit <- suppressMessages(lmer(formula, d, weights = w))
           X <- getME(fit, 'X'); U <- getME(fit, 'Z') %*% getME(fit, 'Lambda')
           V <- tcrossprod(U) + diag(1 / d$w); information <- crossprod(X, solve(V, X))
           r <- d$y - X %*% fixef(fit); squares <- c(crossprod(r, solve(V, r)))
           near(fixef(fit), solve(information, crossprod(X, solve(V, d$y))), 1e-9)
           near(REMLcrit(fit), log(det(V)) + log(det(information)) + 88 * (1 + log(2 * pi * squares / 88)), 1e-10)
           near(getME(fit, 'u'), crossprod(U, solve(V, r)), 1e-9)
           whole <- cbind(U, X); penalty <- diag(rep(1:0, c(ncol(U), 2)))
           near(hatvalues(fit), d$w * diag(whole %*% solve(crossprod(whole, d$w * whole) + penalty, t(whole))), 1e-9)
           L <- getME(fit, 'Lambda'); spread <- L %*% solve(crossprod(U, d$w * U) + diag(ncol(U)), t(L))
           near(sort(as.data.frame(ranef(fit))$condsd), sort(sigma(fit) * sqrt(diag(spread))), 1e-9)
         }",
    );
}

#[test]
fn a_fit_does_not_depend_on_the_origin_or_unit_of_a_slope() {
    holds(
        "d <- data.frame(g = gl(12, 6), t = rep(0:5, 12))
         d$y <- 2 * rnorm(12)[d$g] + rnorm(12)[d$g] * d$t + rnorm(72); d$day <- 365 * (d$t + 2000)
         near(logLik(lmer(y ~ day + (day | g), d, REML = FALSE)), logLik(lmer(y ~ t + (t | g), d, REML = FALSE)), 1e-9)",
    );
}

#[test]
fn quadrature_gives_the_integral() {
    holds(
        "g <- gl(6, 5); x <- rnorm(30); y <- rpois(30, exp(1 + rnorm(6)[g] + x / 3))
         fit <- glmer(y ~ x + (1 | g), family = poisson, nAGQ = 25)
         eta <- predict(fit, re.form = NA); deviation <- getME(fit, 'theta'); u <- seq(-8, 8, 0.02)
         group <- function(rows) sum(sapply(u, function(u) prod(dpois(y[rows], exp(eta[rows] + deviation * u)))) * dnorm(u)) * 0.02
         near(logLik(fit), sum(log(sapply(split(1:30, g), group))) - sum(dpois(y, y, log = TRUE)))",
    );
}

#[test]
fn whitening_agrees_with_the_correlation_matrix() {
    holds(
        "d <- data.frame(t = sample(45, 30), x = rnorm(30), v = runif(30, 1, 3)); d$y <- d$x + sin(d$t / 3) + rnorm(30) / 2
         for (structure in list(corAR1(form = ~ t), corCAR1(form = ~ t), corExp(form = ~ t), corGaus(form = ~ t, nugget = TRUE),
                                corARMA(form = ~ t, p = 2), corCompSymm(0.3, fixed = TRUE))) {
           fit <- gls(y ~ x, d, structure, varPower(form = ~ v), method = 'ML')
           V <- unclass(getVarCov(fit)); r <- c(resid(fit))
           near(logLik(fit), -(30 * log(2 * pi) + log(det(V)) + crossprod(r, solve(V, r))) / 2, 1e-9)
         }",
    );
}

#[test]
fn a_singular_fit_says_so_and_what_to_try() {
    let outcome = common::run("library(lme4); fit <- lmer(Yield ~ (1 | Batch), Dyestuff2)");
    assert!(outcome.errors.contains("boundary (singular) fit"), "{}", outcome.errors);
    assert!(outcome.errors.contains("could be left out"), "{}", outcome.errors);
}

#[test]
fn a_bar_in_lm_points_to_lmer_unless_it_is_a_logical_or() {
    for term in ["(1 | cyl)", "(wt | name)", "(0 + wt || cyl)"] {
        let code = format!("lm(mpg ~ wt + {term}, transform(mtcars, name = factor(cyl)))");
        assert!(common::run(&code).errors.contains("use lmer()"), "{term}");
    }
    assert_eq!(common::run("cat(lm(mpg ~ (vs | am), mtcars)$rank)").output, "2");
}

#[test]
fn the_lessons_take_mixed_models() {
    holds(
        "small <- lmer(Reaction ~ Days + (1 | Subject), sleepstudy)
         large <- lme(Reaction ~ Days, sleepstudy, ~ Days | Subject)
         variances <- as.data.frame(VarCorr(small))$vcov
         near(explain(small)$shares, variances / sum(variances))
         near(as.numeric(names(check(large)$outliers)), c(57, 8, 60))
         near(compare(small, large)$measures['AIC', ], c(AIC(small), AIC(large)))",
    );
}
