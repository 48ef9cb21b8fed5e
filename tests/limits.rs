//! Programs that go too deep or ask for too much get an R error, and the session lives on.

mod common;

use betahat::eval::Console;
use betahat::packages;
use betahat::value::{Source, Value, collector};
use common::{error_of, output_of};

/// The message that `tryCatch` sees when `code` fails. The session must still work afterwards.
fn caught(code: &str) -> String {
    let output = output_of(&format!("tryCatch({{ {code} }}, error = conditionMessage)\n1 + 1"));
    output.strip_suffix("[1] 2\n").expect("the session goes on").into()
}

#[test]
fn recursion_goes_a_thousand_deep() {
    for step in ["f(n - 1)", "sapply(n - 1, f)", "do.call(f, list(n - 1))", "eval(quote(f(n - 1)))"]
    {
        let script = format!("f <- function(n) if (n == 0) 0 else n + {step}\nf(1000)");
        assert_eq!(output_of(&script), "[1] 500500\n", "{step}");
    }
}

#[test]
fn endless_recursion_is_caught() {
    for code in [
        "f <- function(n) 1 + f(n + 1); f(1)",
        "f <- function(n) lapply(n, f); f(1)",
        "e <- quote(eval(e)); eval(e)",
        "print.loop <- function(x) print(x); print(structure(1, class = 'loop'))",
        "f <- function() { on.exit(1); f() }; f()",
        "format.loop <- summary; summary.loop <- format; format(structure(1, class = 'loop'))",
        "rep(structure(1, class = 'int'), 2)",
    ] {
        assert!(caught(code).contains("nested too deeply"), "{code}");
    }
}

#[test]
fn huge_requests_are_caught() {
    for code in [
        "numeric(1e12)",
        "vector('list', 1e12)",
        "matrix(0, 1e6, 1e6)",
        "rep(1, 1e11)",
        "replicate(1e12, 1)",
        "x <- 1; x[1e12] <- 2",
        "x <- list(); x[[1e12]] <- 2",
        "x <- 1; length(x) <- 1e12",
        "1:2^31",
        "combn(100, 50)",
        "expand.grid(rep(list(1:10), 12))",
        "outer(1:1e6, 1:1e6)",
        "print(c(strrep('a', 1e6), 1:1e4))",
    ] {
        assert!(caught(code).contains("cannot allocate"), "{code}");
    }
}

/// Each limit of `docs/limits.md`, as a function of `n` that works at the limit and fails past it.
#[test]
fn each_limit_is_where_the_manual_says() {
    let nested = "nest <- function(x, n, wrap) { for (i in seq_len(n)) x <- wrap(x); x }";
    for (code, limit, complaint) in [
        ("sprintf('%*d', n, 1L)", 8191, "at most 8191"),
        ("formatC(1, width = n)", 8191, "at most 8191"),
        ("bs(1:2, degree = n)", 1000, "from 1 to 1000"),
        ("loess(mpg ~ ., mtcars[1:(n + 1)], degree = 1)", 4, "only 1-4 predictors"),
        ("pdf(NULL, width = n); dev.off()", 200, "invalid width or height"),
        ("png(tempfile(), n, 1, res = 300); dev.off()", 16384, "invalid width or height"),
        ("on.exit(graphics.off()); for (i in 1:n) pdf(NULL)", 62, "too many open devices"),
        ("if (n > 1) f(n - 1)", 5000, "nested too deeply"),
        ("parse(text = paste(rep('1', n + 1), collapse = '+'))", 5000, "nested too deeply"),
        ("capture.output(nest(1, n, list))", 5000, "nested too deeply"),
        ("capture.output(str(nest(1, n, list)))", 5000, "nested too deeply"),
        ("path <- tempfile(); saveRDS(nest(1, n - 1, list), path); readRDS(path)", 10_000, "more than 10000 deep"),
        ("pdf(NULL); on.exit(dev.off()); plot(1, main = nest(1, n, function(x) call('(', x)))", 200, "more than 200 deep"),
        ("sum <- function(k) paste0('(', paste0(letters[k], 1:c(n, 100)[k], collapse = '+'), ')')
          terms(as.formula(paste('~ a1 - ', sum(1), ':', sum(2))))", 1000, "limit is 100000"),
    ] {
        let define = format!("{nested}; f <- function(n) {{ {code} }}");
        output_of(&format!("{define}; x <- f({limit})"));
        assert!(caught(&format!("{define}; f({limit} + 1)")).contains(complaint), "{code}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn memory_that_runs_out_under_a_limit_is_an_error() {
    for growth in [
        "x <- list(); repeat x[[length(x) + 1]] <- numeric(1e6) + 1",
        "x <- NULL; repeat x <- list(x, rep(1, 5000))",
        "x <- 'a'; repeat x <- paste(x, x)",
        "x <- 1; repeat x <- c(x, x)",
        "x <- strrep('ab', 1e8)",
        "x <- format(numeric(1e7))",
        "x <- svd(matrix(0, 2e5, 80))",
        "x <- strrep('a', 1:1e5)",
    ] {
        let code = format!("x <- 0; said <- try({{ {growth} }}, silent = TRUE); rm(x); cat(said)");
        let done = std::process::Command::new("sh")
            .args([
                "-c",
                "ulimit -v 500000; exec \"$@\"",
                "sh",
                env!("CARGO_BIN_EXE_betahat"),
                "-e",
                &code,
            ])
            .env("RAYON_NUM_THREADS", "1")
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&done.stdout);
        assert!(done.status.success() && said.contains("cannot allocate"), "{growth}: {done:?}");
    }
}

#[test]
fn slips_that_reach_odd_corners_are_errors() {
    for (code, complaint) in [
        ("d <- cars; d[Inf] <- 1", "missing values are not allowed"),
        ("diff(y ~ x, differences = 2)", "non-numeric argument"),
        ("drop1.glm(lm(dist ~ speed, cars), test = 'Rao')", "needs a fit from glm()"),
        (
            "fit <- loess(dist ~ speed, cars); fit$weights <- 1:99; predict(fit, se = TRUE)",
            "do not match",
        ),
        ("acf(cars[0], plot = FALSE)", "one or more observations"),
        ("quantile(1:3, fuzz = NA)", "'fuzz' must be"),
    ] {
        assert!(caught(code).contains(complaint), "{code}");
    }
}

#[test]
fn a_method_called_by_its_own_name_does_not_call_itself() {
    assert_eq!(output_of("mean.Date(as.Date('2024-01-01') + 0:2)"), "[1] \"2024-01-02\"\n");
}

#[test]
fn a_huge_noncentrality_has_its_limiting_distribution() {
    let script = "t <- c(0.5, 1, 3) * 1e9
        all.equal(pt(t, 5, 1e9), pchisq(5 * (1e9 / t)^2, 5, lower.tail = FALSE))
        pt(1, 5, 1e9, lower.tail = FALSE)";
    assert_eq!(output_of(script), "[1] TRUE\n[1] 1\n");
}

#[test]
fn deep_nesting_in_a_script_is_refused() {
    const DEPTH: usize = 100_000;
    for (opening, closing) in
        [("(", ")"), ("{", "}"), ("f(", ")"), ("x[", "]"), ("-", ""), ("1 + ", "")]
    {
        let script = format!("{}1{}", opening.repeat(DEPTH), closing.repeat(DEPTH));
        assert!(error_of(&script).contains("nested too deeply"), "{opening}");
    }
}

#[test]
fn deep_values_are_compared_flattened_and_dropped() {
    let script = "
        nest <- function(x, wrap) { for (i in 1:100000) x <- wrap(x); x }
        x <- nest(1, list)
        identical(x, nest(1, list))
        unlist(x)
        x <- nest(quote(a), function(inner) call('f', inner))
        all.vars(x)
        x <- nest(1, function(inner) structure(1, inner = inner))
        x <- nest(globalenv(), function(parent) new.env(parent = parent))
        x <- nest(1, function(inner) { force(inner); function() inner })
        x <- 0";
    assert_eq!(output_of(script), "[1] TRUE\n[1] 1\n[1] \"a\"\n");
}

#[test]
fn cyclic_environments_are_collected() {
    let mut session = packages::new_session(Console::new(std::io::sink(), std::io::sink()));
    let script = "
        shared <- new.env()
        make <- function() { held <- shared; self <- environment(); function() self }
        for (i in 1:100) f <- make()
        for (i in 1:100) { e <- new.env(); e$held <- shared; e$self <- list(e) }
        rm(e)";
    session.run_source(&Source::new("cycles.R", script)).unwrap();
    collector::collect();
    let Some(Value::Environment(shared)) = session.global.get("shared".into()) else {
        panic!("no environment")
    };
    assert_eq!(shared.owners(), 3, "the variable, the frame that f keeps, and this test");
}

#[test]
fn a_circle_of_promises_is_caught() {
    let code = "local({ delayedAssign('x', y); delayedAssign('y', x); c(x) })";
    assert!(caught(code).contains("promise already under evaluation"));
}

#[test]
fn a_long_chain_of_attributes_is_dropped() {
    let script = "f <- c; for (i in 1:1e5) f <- structure(function() 1, inner = f); rm(f); 1";
    assert_eq!(output_of(script), "[1] 1\n");
}
