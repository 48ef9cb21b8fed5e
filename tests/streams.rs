//! Fits from files that are read in blocks, against the same fits in memory.

mod common;

use common::{error_of, output_of, run};

/// A file that is sorted, so that levels and kinds turn up late, and has quoted line ends.
const DATA: &str = r#"
set.seed(1); n <- 900
d <- data.frame(
  x = runif(n), z = runif(n), w = c(0, runif(n - 1)), time = 1.7e9 + sort(runif(n, 0, 1e4)),
  g = sort(sample(c("b", "a", "C", "é", "z, q"), n, TRUE)), k = sample(c(2, 10, 33), n, TRUE),
  note = sample(c("plain", "two\nlines", "a \"word\""), n, TRUE), flag = runif(n) < 0.3,
  late = c(rep(NA, 300), 1:400, runif(200)), code = c(rep(c("01", "2"), 100), rep(c("x", "y"), 350))
)
d$y <- d$x + (d$g == "b") + rnorm(n)
d$x[sample(n, 20)] <- NA
file <- tempfile(); write.csv(d, file, row.names = FALSE)
whole <- read.csv(file); stream <- stream_csv(file, block = 9000)
logged <- function(v, ...) log(v + 1, ...)
knot <- 0.3; centre <- function(v) v - mean(v); capped <- function(v) { v[v > 0.9] <- 0.9; v }
hinge <- function(v, at, power = 2) { over <- pmax(v - at, 0); return(over^power) }
winsorise <- function(v) pmin(v, quantile(v, 0.99)); sqrt <- function(v) v^0.5; exp <- rank
"#;

const AGREE: &str = r#"
new <- whole[301:n, ]
figures <- function(fit) list(
  coef(summary(fit))[, 1:3], summary(fit)[c("sigma", "r.squared", "fstatistic")], anova(fit)[1:4],
  confint(fit), vcov(fit), predict(fit, new, interval = "confidence"), BIC(fit), nobs(fit)
)
all.equal(figures(in_memory), figures(streamed), tolerance = 1e-10)
"#;

#[test]
fn a_streamed_fit_agrees_with_the_one_in_memory() {
    let models = [
        "y ~ x * g + factor(k) + flag + note",
        "y ~ time + code, weights = w",
        "y ~ poly(z, 5) + poly(w, k, degree = 2)",
        "y ~ scale(x) + I(z - mean(z)) + offset(w), subset = k > min(k)",
        "y ~ late + z + I(2 * z + 1)",
        "y ~ relevel(factor(g), 'b') + x - 1",
        "abs(y) ~ splines::ns(z, knots = 0.5) + cut(x, c(0, 0.3, 0.6, 1, 2))",
        "y ~ poly(z, 6, raw = TRUE)",
        "y ~ . - code",
        "y ~ C(factor(k), sum) + logged(z, base = 2) + sapply(w, function(v) min(v, 0.5))",
        "y ~ centre(z) + capped(w) + hinge(z, at = knot)",
        "y ~ c(1, 5, 2)[match(k, c(2, 10, 33))] + grepl('a', note) + I(z / diff(range(z)))",
        "y ~ interaction(flag, k) + cut(z, seq(0, 1, 0.25)), subset = g %in% c('a', 'b') | w > sqrt(knot)",
        "y ~ z + factor(x > 0.5, exclude = NULL)",
        "y ~ factor(x > 0.5, labels = c('low', 'high'))",
    ];
    for model in models {
        let fits = format!(
            "in_memory <- lm({model}, data = whole); streamed <- lm({model}, data = stream)"
        );
        assert_eq!(output_of(&format!("{DATA}{fits}{AGREE}")), "[1] TRUE\n", "{model}");
    }
}

#[test]
fn files_may_differ_in_compression_format_and_order_of_columns() {
    let fits = r#"
        a <- tempfile(); write.csv(d[1:400, ], gzfile(a))
        b <- tempfile(); write.csv2(d[-(1:400), rev(names(d))], b)
        in_memory <- lm(y ~ x + g, whole); streamed <- lm(y ~ x + g, stream_csv(c(a, b), block = 5000))
    "#;
    assert_eq!(output_of(&format!("{DATA}{fits}{AGREE}")), "[1] TRUE\n");
}

#[test]
fn a_streamed_fit_can_be_saved_updated_and_compared() {
    let code = r#"
        fit <- lm(y ~ x + g, stream); saved <- tempfile(); saveRDS(fit, saved)
        identical(confint(readRDS(saved)), confint(fit))
        all.equal(anova(update(fit, . ~ x), fit), anova(lm(y ~ x, whole), lm(y ~ x + g, whole)))
        stopifnot(identical(coef(update(fit, . ~ 0)), numeric(0)))
        summary(fit)
    "#;
    let output = output_of(&format!("{DATA}{code}"));
    assert!(output.starts_with("[1] TRUE\n[1] TRUE\n"), "{output}");
    assert!(output.contains("(20 observations deleted due to missingness)"), "{output}");
}

#[test]
fn what_needs_every_row_says_so() {
    let uses =
        ["resid(fit)", "fitted(fit)", "fit$res", "predict(fit)", "hatvalues(fit)", "plot(fit)"];
    for wanted in uses {
        let report = error_of(&format!("{DATA}fit <- lm(y ~ x, stream); {wanted}"));
        assert!(report.contains("needs every row"), "{wanted}: {report}");
    }
}

#[test]
fn a_formula_that_cannot_work_in_blocks_is_refused() {
    let refusals = [
        ("y ~ cumsum(z)", "cumsum(z) depends on other rows"),
        ("y ~ cut(z, 3)", "cut(z, 3) depends on other rows"),
        ("y ~ I(z > median(z))", "median(z)) depends on other rows"),
        ("y ~ z, subset = !duplicated(k)", "!duplicated(k) depends on other rows"),
        ("y ~ z, subset = rank(-z) > 1", "rank(-z) > 1 depends on other rows"),
        ("y ~ winsorise(z)", "winsorise(z) depends on other rows"),
        ("y ~ exp(z)", "exp(z) depends on other rows"),
        ("y ~ I(z * c(1, -1))", "depends on other rows"),
        ("y ~ I(k %in% k[z > 0.999])", "depends on other rows"),
        ("y ~ reorder(note, z)", "reorder(note, z) depends on other rows"),
        ("y ~ factor(g, unique(g))", "factor(g, unique(g)) depends on other rows"),
        ("pi ~ 1", "names no column of the stream"),
        ("y ~ z, subset = -1", "must be a condition"),
        ("y ~ splines::bs(z, 5)", "need all the rows at once"),
        ("y ~ z, subset = z > 1", "0 (non-NA) cases"),
    ];
    for (model, cause) in refusals {
        let report = error_of(&format!("{DATA}lm({model}, data = stream)"));
        assert!(report.contains(cause), "{model}: {report}");
    }
}

#[test]
fn flaws_in_a_late_block_are_told_by_their_line() {
    let fit = |last: &str| {
        run(&format!(
            r#"file <- tempfile(); writeLines(c("g,x,y", paste0("a,", 1:999, ",", 999:1 %% 7), '{last}'), file)
            fit <- lm(y ~ x, stream_csv(file, block = 500))"#
        ))
        .errors
    };
    assert!(fit("a,1,2,3").contains("line 1001 has 4 fields"));
    assert!(fit("\"a,1,2").contains("line 1001 has an unclosed quote"));
    assert!(fit("Total,1,2").contains("line 1001, column ‘g’: ‘Total’ looks like the label"));
    assert!(fit("a,absent,2").contains("\"absent\" is not one"));
}

#[test]
fn the_number_of_threads_changes_no_digit() {
    let code = "set.seed(1); X <- matrix(runif(4e5), ncol = 4); y <- rnorm(1e5)
        results <- function() list(coef(lm(y ~ X)), sum(X), order(X)[1:9])
        all <- results(); options(betahat.threads = 1); one <- results()
        options(betahat.threads = NULL); identical(all, one)";
    assert_eq!(output_of(code), "[1] TRUE\n");
    assert!(error_of("options(betahat.threads = 0)").contains("invalid 'betahat.threads'"));
}

#[cfg(target_os = "linux")]
#[test]
fn small_work_wakes_no_thread() {
    let code = r#"
        threads <- function() grep("^Threads", readLines("/proc/self/status"), value = TRUE)
        before <- threads()
        X <- matrix(runif(1600), 40); S <- crossprod(X); file <- tempfile()
        small <- list(solve(S), eigen(S), svd(X), qr(X), sort(X), exp(X), step(lm(mpg ~ ., mtcars), trace = 0))
        write.csv(iris, file); fit <- lm(Sepal.Width ~ Species, stream_csv(file))
        options(betahat.threads = 1); large <- lm(runif(1e5) ~ matrix(runif(4e5), 1e5))
        cat(identical(threads(), before))
    "#;
    assert_eq!(common::run_binary(&std::env::temp_dir(), &["-e", code]).output, "TRUE");
}
