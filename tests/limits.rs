//! Programs that go too deep or ask for too much get an R error, and the session lives on.

mod common;

use betahat::eval::Console;
use betahat::library;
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
    ] {
        assert!(caught(code).contains("cannot allocate"), "{code}");
    }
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
    let mut session = library::new_session(Console::new(std::io::sink(), std::io::sink()));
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
