//! Symbolic differentiation. `gradient.rs` turns derivatives into code that computes them.

use crate::eval::{Builtin, Call};
use crate::print::deparse::one_line;
use crate::system::{interrupt, with_stack};
use crate::value::{Error, Language, Result, Symbol, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[Builtin::new("D(expr, name)", differentiate)
    .help("The derivative of some code with respect to a variable.")
    .example("D(quote(x^3 + sin(x)), \"x\")")];

fn differentiate(call: &mut Call) -> Result<Value> {
    let code = match call.value("expr")? {
        Value::Expressions(statements) => statements.cycled(0),
        code => code,
    };
    let name = call.value("name")?;
    let Some(name) = name.as_str() else { bail!("variable must be a character string") };
    derivative(&code, name.into())
}

/// The derivative of `code` with respect to `x`, with its zeros and ones simplified away.
pub fn derivative(code: &Value, x: Symbol) -> Result<Value> {
    let call = match code {
        Value::Language(call) => call,
        Value::Symbol(name) => return Ok(f64::from(*name == x).into()),
        _ if code.is_number_like() => return Ok(0.0.into()),
        _ => bail!("expression must not be type '{}'", code.type_name()),
    };
    interrupt::poll()?;
    let d = |part: &Value| with_stack(|| derivative(part, x));
    let operands: Vec<Value> = call.operands().cloned().collect();
    Ok(match (call.name().map_or("", Symbol::name), &operands[..]) {
        ("(" | "+", [u]) => d(u)?,
        ("-", [u]) => negative(d(u)?),
        ("+", [u, v]) => plus(d(u)?, d(v)?),
        ("-", [u, v]) => minus(d(u)?, d(v)?),
        ("*", [u, v]) => plus(times(d(u)?, v.clone()), times(u.clone(), d(v)?)),
        ("/", [u, v]) => {
            minus(over(d(u)?, v.clone()), over(times(u.clone(), d(v)?), squared(v.clone())))
        }
        ("^", [u, n]) if n.is_numeric() => power_rule(u, n, d(u)?),
        ("^", [u, v]) => plus(
            times(power(u.clone(), minus(v.clone(), 1.0.into())), times(v.clone(), d(u)?)),
            times(code.clone(), times(Language::call("log", [u.clone()]), d(v)?)),
        ),
        ("psigamma", [u, rest @ ..]) => {
            let order = rest.first().map_or(1.into(), |order| match order.first::<i32>() {
                Some(whole) => whole.saturating_add(1).into(),
                None => plus(order.clone(), 1.0.into()),
            });
            times(d(u)?, Language::call("psigamma", [u.clone(), order]))
        }
        // GNU R drops a mean and a standard deviation silently, and so gives a wrong derivative.
        (name @ ("log" | "pnorm" | "dnorm"), [_, _, ..]) => {
            bail!("only single-argument calls to {name}() are supported")
        }
        (name, [u]) => chain_rule(name, u, d(u)?).ok_or_else(|| unknown(call))?,
        _ => return Err(unknown(call)),
    })
}

fn unknown(call: &Language) -> Error {
    error!("Function '{}' is not in the derivatives table", one_line(&call.function))
}

fn power_rule(u: &Value, n: &Value, du: Value) -> Value {
    let lowered = n.first::<f64>().unwrap_or_default() - 1.0;
    times(n.clone(), times(du, power(u.clone(), lowered.into())))
}

/// The derivative of `function(u)`, given that of `u`.
fn chain_rule(function: &str, u: &Value, du: Value) -> Option<Value> {
    let at = |name: &str, argument: Value| Language::call(name, [argument]);
    let of = |name: &str| at(name, u.clone());
    let (one, pi) = (|| Value::from(1.0), || Value::symbol("pi"));
    let root = || at("sqrt", minus(one(), squared(u.clone())));
    let shifted_digamma = || at("digamma", Language::call("+", [u.clone(), 1.into()]));
    Some(match function {
        "exp" | "expm1" => times(of("exp"), du),
        "log" => over(du, u.clone()),
        "log1p" => over(du, plus(one(), u.clone())),
        "log2" => over(du, times(u.clone(), at("log", 2.0.into()))),
        "log10" => over(du, times(u.clone(), at("log", 10.0.into()))),
        "sqrt" => power_rule(u, &0.5.into(), du),
        "sin" => times(of("cos"), du),
        "cos" => negative(times(of("sin"), du)),
        "tan" => over(du, squared(of("cos"))),
        "sinh" => times(of("cosh"), du),
        "cosh" => times(of("sinh"), du),
        "tanh" => over(du, squared(of("cosh"))),
        "sinpi" => times(times(of("cospi"), pi()), du),
        "cospi" => negative(times(times(of("sinpi"), pi()), du)),
        "tanpi" => over(times(pi(), du), squared(of("cospi"))),
        "asin" => over(du, root()),
        "acos" => negative(over(du, root())),
        "atan" => over(du, plus(one(), squared(u.clone()))),
        "pnorm" => times(of("dnorm"), du),
        "dnorm" => times(negative(u.clone()), times(of("dnorm"), du)),
        "gamma" => times(du, times(of("gamma"), of("digamma"))),
        "lgamma" => times(du, of("digamma")),
        "digamma" => times(du, of("trigamma")),
        "trigamma" => times(du, Language::call("psigamma", [u.clone(), 2.into()])),
        "factorial" => times(du, times(of("factorial"), shifted_digamma())),
        "lfactorial" => times(du, shifted_digamma()),
        _ => return None,
    })
}

pub fn is_constant(code: &Value, constant: f64) -> bool {
    code.is_numeric() && code.first() == Some(constant)
}

/// The `a` of `-a`.
fn negated(code: &Value) -> Option<Value> {
    code.as_call_to("-").filter(|call| call.arguments.len() == 1)?.operand(0).cloned()
}

fn negative(a: Value) -> Value {
    negated(&a).unwrap_or_else(|| if is_constant(&a, 0.0) { a } else { Language::call("-", [a]) })
}

fn plus(a: Value, b: Value) -> Value {
    match (negated(&a), negated(&b)) {
        _ if is_constant(&a, 0.0) => b,
        _ if is_constant(&b, 0.0) => a,
        (Some(a), _) => minus(b, a),
        (_, Some(b)) => minus(a, b),
        _ => Language::call("+", [a, b]),
    }
}

fn minus(a: Value, b: Value) -> Value {
    match (negated(&a), negated(&b)) {
        _ if is_constant(&b, 0.0) => a,
        _ if is_constant(&a, 0.0) => negative(b),
        (Some(a), _) => negative(plus(a, b)),
        (_, Some(b)) => Language::call("+", [a, b]),
        _ => Language::call("-", [a, b]),
    }
}

fn times(a: Value, b: Value) -> Value {
    if is_constant(&a, 0.0) || is_constant(&b, 0.0) {
        0.0.into()
    } else if is_constant(&a, 1.0) {
        b
    } else {
        sign_first("*", a, b, times)
    }
}

fn over(a: Value, b: Value) -> Value {
    if is_constant(&a, 0.0) { a } else { sign_first("/", a, b, over) }
}

/// A product or a quotient, with any minus sign moved in front of it.
fn sign_first(operator: &str, a: Value, b: Value, again: fn(Value, Value) -> Value) -> Value {
    match (negated(&a), negated(&b)) {
        _ if is_constant(&b, 1.0) => a,
        (Some(a), _) => negative(again(a, b)),
        (_, Some(b)) => negative(again(a, b)),
        _ => Language::call(operator, [a, b]),
    }
}

fn power(base: Value, exponent: Value) -> Value {
    if is_constant(&exponent, 1.0) {
        base
    } else if is_constant(&exponent, 0.0) {
        1.0.into()
    } else {
        Language::call("^", [base, exponent])
    }
}

fn squared(base: Value) -> Value {
    power(base, 2.0.into())
}
