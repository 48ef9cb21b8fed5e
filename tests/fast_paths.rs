//! No short cut of the evaluator changes what a program does. Random programs must print the same
//! with all of them on, with each one off, and with all off.

mod common;

use betahat::eval::FastPaths;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// What each program starts from: data, functions that peep at their callers, and methods.
const PRELUDE: &str = r#"
a <- 2; b <- 3L; t <- 0.5; v <- c(1.5, 2, 4); w <- 1:4; m <- matrix(c(2, 1, 1, 3), 2)
l <- list(p = 1, q = 2:3, r = function(x, ...) 7)
o <- structure(c(5, 6, 7), class = "o")
`[.o` <- function(x, i) { cat("[", deparse(substitute(i)), "]"); unclass(x)[[1]] }
`[<-.o` <- function(x, i, value) { cat("[<-", deparse(substitute(i)), "]"); x }
Ops.o <- function(e1, e2) { cat(.Generic, deparse(substitute(n, parent.frame()))); 1 }
peep <- function() { cat(deparse(substitute(n, parent.frame())), deparse(sys.call(-1)), ""); 1 }
bump <- function() { assign("a", 10, envir = parent.frame()); 1 }
rebind <- function(name) { assign(name, function(...) 42, envir = parent.frame()); 0 }
twice <- function(n) n + n
nosy <- function(n) n * 2 + peep() + nargs()
meets <- function(n) (n + 0) * o
later <- function(n) { a <<- a + 1; n }
down <- function(n) if (n < 1) peep() else down(n - 1) + 1
shadow <- function(n, log = FALSE, length = 2) log(n + length) + length(v)
"#;

/// A template's `E` and `S` stand for expressions and statements.
const ATOMS: &[&str] = &[
    "a",
    "b",
    "t",
    "a",
    "b",
    "1",
    "2L",
    "0.5",
    "-3",
    "0L",
    "TRUE",
    "NA",
    "2147483647L",
    "v",
    "w",
    "l$p",
    "peep()",
    "bump()",
    "twice(a + 1)",
    "nosy(b - 1L)",
    "meets(a * 2)",
    "later(a + 1)",
    "down(3)",
    "(m %*% t(m))[1, 2]",
];
const EXPRESSIONS: &[&str] = &[
    "E + E",
    "E - E",
    "E * E",
    "E / E",
    "E %% E",
    "E %/% E",
    "E^2",
    "(E < E)",
    "(E == E)",
    "-E",
    "(!E)",
    "(E)",
    "abs(E)",
    "sqrt(E)",
    "floor(E)",
    "exp(E)",
    "log(E)",
    "length(E)",
    "v[E]",
    "w[[2]]",
    "m[1, E]",
    "o[E]",
    "l[[E]]",
    "sum(E, E)",
    "twice(E)",
    "nosy(E)",
    "later(E)",
    "shadow(E, length = E)",
    "shadow(1, log = l$r)",
    "(if (isTRUE(E > 0)) E else E)",
    "(a > 0 && b > E)",
    "(b <- E)",
    "switch(2, E, E)",
];
const SIMPLE_STATEMENTS: &[&str] = &[
    "a <- E",
    "b <- E",
    "t <- E",
    "a <- E",
    "v[2] <- E",
    "v[E] <- E",
    "w[[3]] <- E",
    "m[2, 1] <- E",
    "l$q[E] <- E",
    "o[E] <- 1",
    "v <- c(v, 1)",
    "a <<- E",
    "cat(E, '')",
    "length <- E",
    "rebind('abs')",
    "rebind('+')",
    "rebind('t')",
    "rebind('[')",
    "rebind('[<-')",
    "exp <- l$r",
    "for (floor in l) cat(floor(2.5), '')",
    "lockBinding('b', environment())",
];
const COMPOUND_STATEMENTS: &[&str] = &[
    "for (i in 1:9) { S; S }",
    "for (i in 1:9) { a <- a + i * t; if (i > 6) { S } }",
    "for (t in c(1, 2.5)) { S; if (t > 2) next; S }",
    "{ k <- 0; while ((k <- sum(k, 1)) < 8) { S; if (k > 6) break } }",
    "if (a > 1) { S } else { S }",
    "(function(n, a = 1) { b <- 2; v <- v; S; S; print(list(n, a, b, v)) })(E)",
    "local({ b <- 1; S; S })",
    "try({ S; S }, silent = TRUE)",
];

/// One of `templates`, with its blanks filled.
fn filled(
    templates: &'static [&'static str],
    expression: BoxedStrategy<String>,
    statement: BoxedStrategy<String>,
) -> BoxedStrategy<String> {
    let fill = move |template: &str| {
        let pieces = template.split_inclusive(|c: char| !c.is_alphanumeric()).map(|piece| {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            let rest = piece[word.len()..].to_string();
            let text = match word {
                "E" => expression.clone(),
                "S" => statement.clone(),
                _ => Just(word.to_string()).boxed(),
            };
            text.prop_map(move |text| text + &rest)
        });
        pieces.collect::<Vec<_>>().prop_map(|pieces| pieces.concat())
    };
    select(templates).prop_flat_map(fill).boxed()
}

fn program() -> impl Strategy<Value = String> {
    let atom = select(ATOMS).prop_map(String::from);
    let expression =
        atom.prop_recursive(3, 12, 2, |inner| filled(EXPRESSIONS, inner.clone(), inner)).boxed();
    let simple = filled(SIMPLE_STATEMENTS, expression.clone(), expression.clone());
    let statement = simple.prop_recursive(2, 8, 2, move |inner| {
        filled(COMPOUND_STATEMENTS, expression.clone(), inner)
    });
    let guarded = statement.prop_map(|statement| {
        format!("tryCatch({statement}, error = function(e) cat(conditionMessage(e)))\n")
    });
    prop::collection::vec(guarded, 6)
        .prop_map(|all| all.concat() + "dput(list(a, b, v, w, m, l$q))")
}

/// On a thread of its own, which has not yet seen any name rebound.
fn output(program: &str, fast_paths: FastPaths) -> String {
    let code = format!("{PRELUDE}\n{program}");
    let run = move || common::run_after(|session| session.set_fast_paths(fast_paths), &code);
    let outcome = std::thread::spawn(run).join().unwrap();
    assert!(outcome.succeeded, "{program}\n{}", outcome.errors);
    outcome.output
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..Config::with_cases(std::env::var("PROGRAMS").map_or(60, |count| count.parse().unwrap()))
    })]

    #[test]
    fn short_cuts_change_nothing(program in program()) {
        let all = FastPaths::ALL;
        let none = FastPaths {
            inlining: false,
            scalar_loop: false,
            numeric_loops: false,
            early_arguments: false,
            remembered_builtins: false,
        };
        let expected = output(&program, none);
        for fast_paths in [
            all,
            FastPaths { inlining: false, ..all },
            FastPaths { scalar_loop: false, ..all },
            FastPaths { numeric_loops: false, ..all },
            FastPaths { early_arguments: false, ..all },
            FastPaths { remembered_builtins: false, ..all },
        ] {
            prop_assert_eq!(&output(&program, fast_paths), &expected, "{:?}", fast_paths);
        }
    }
}
