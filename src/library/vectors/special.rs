//! The gamma function and its relatives.

use super::recycling::{self, numbers};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::stats::special::{self, as_whole, ln_gamma};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("gamma(x)", |call| of_one(call, special::gamma))
        .in_group("Math")
        .help("The gamma function.")
        .example("gamma(0.5)"),
    Builtin::new("lgamma(x)", |call| of_one(call, ln_gamma))
        .in_group("Math")
        .help("The logarithm of the absolute value of the gamma function.")
        .example("lgamma(200)"),
    Builtin::new("digamma(x)", |call| of_one(call, special::digamma))
        .in_group("Math")
        .help("The first derivative of lgamma.")
        .example("digamma(1)"),
    Builtin::new("trigamma(x)", |call| of_one(call, special::trigamma))
        .in_group("Math")
        .help("The second derivative of lgamma.")
        .example("trigamma(1)"),
    Builtin::new("psigamma(x, deriv = 0L)", |call| {
        of_two(call, ["x", "deriv"], special::polygamma)
    })
    .help("A derivative of digamma, of any order up to 100.")
    .example("psigamma(2, 0:2)"),
    Builtin::new("factorial(x)", |call| of_one(call, special::factorial))
        .help("The product of the numbers from 1 to x.")
        .example("factorial(5)"),
    Builtin::new("lfactorial(x)", |call| of_one(call, |x| ln_gamma(x + 1.0)))
        .help("The logarithm of the factorial.")
        .example("lfactorial(200)"),
    Builtin::new("beta(a, b)", |call| of_two(call, ["a", "b"], special::beta))
        .help("The beta function.")
        .example("beta(2, 5)"),
    Builtin::new("lbeta(a, b)", |call| of_two(call, ["a", "b"], special::ln_beta))
        .help("The logarithm of the beta function.")
        .example("lbeta(200, 500)"),
    Builtin::new("choose(n, k)", |call| {
        choose(call, |n, k| special::choose(n, k.round_ties_even()))
    })
    .help("The number of ways to pick k things out of n.")
    .example("choose(5, 0:5)"),
    Builtin::new("lchoose(n, k)", |call| {
        choose(call, |n, k| special::ln_choose(n, k.round_ties_even()))
    })
    .help("The logarithm of choose(n, k).")
    .example("lchoose(500, 200)"),
];

fn of_one(call: &mut Call, f: fn(f64) -> f64) -> Result<Value> {
    if !call.value("x")?.is_number_like() {
        bail!("non-numeric argument to mathematical function");
    }
    let x = numbers(call, "x")?;
    recycling::apply(call, &[x], &|_, stretch| stretch.iter_mut().for_each(|x| *x = f(*x)))
}

fn of_two(call: &mut Call, [first, second]: [&str; 2], f: fn(f64, f64) -> f64) -> Result<Value> {
    let arguments = [numbers(call, first)?, numbers(call, second)?];
    recycling::apply(call, &arguments, &|row, stretch| {
        stretch.iter_mut().for_each(|x| *x = f(*x, row[0]));
    })
}

fn choose(call: &mut Call, f: fn(f64, f64) -> f64) -> Result<Value> {
    if let Some(k) = numbers(call, "k")?.iter().find(|k| k.is_finite() && as_whole(**k).is_none()) {
        call.warn(format!("'k' ({k:.2}) must be integer, rounded to {k:.0}"))?;
    }
    of_two(call, ["n", "k"], f)
}
