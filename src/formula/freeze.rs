//! Writing into a variable's code what it learned from the fitting data, so that new data is
//! transformed in the same way: `scale(x)` keeps its centre, and `I(x - mean(x))` its mean.

use super::expand::is_operator;
use crate::eval::Session;
use crate::value::{Argument, Env, Language, Result, Symbol, Value, sym};

/// Functions whose value describes a whole column.
const SUMMARIES: [&str; 14] = [
    "mean",
    "median",
    "sd",
    "var",
    "min",
    "max",
    "range",
    "sum",
    "quantile",
    "IQR",
    "mad",
    "weighted.mean",
    "colMeans",
    "length",
];

/// For each basis, the parameters to set and the attributes of its value that they come from.
fn learned_by(function: &str) -> &'static [(&'static str, &'static str)] {
    match function {
        "poly" | "polym" => &[("coefs", "coefs")],
        "scale" => &[("center", "scaled:center"), ("scale", "scaled:scale")],
        "bs" => &[
            ("degree", "degree"),
            ("knots", "knots"),
            ("Boundary.knots", "Boundary.knots"),
            ("intercept", "intercept"),
        ],
        "ns" => {
            &[("knots", "knots"), ("Boundary.knots", "Boundary.knots"), ("intercept", "intercept")]
        }
        _ => &[],
    }
}

pub fn is_summary(function: &str) -> bool {
    SUMMARIES.contains(&function)
}

pub fn function_name(call: &Language) -> &'static str {
    call.unqualified_name().map_or("", Symbol::name)
}

/// The value of a variable, and code that will treat other data as this was treated.
pub fn evaluate_and_freeze(
    session: &mut Session,
    variable: &Value,
    env: &Env,
) -> Result<(Value, Value)> {
    let code = with_parts_frozen(variable, &mut |part| match part.as_language() {
        Some(call) if is_summary(function_name(call)) => session.eval(part, env),
        _ => Ok(evaluate_and_freeze(session, part, env)?.1),
    })?;
    let value = session.eval(&code, env)?;
    let frozen = code.as_language().and_then(|call| with_learned(call, &value)).unwrap_or(code);
    Ok((value, frozen))
}

/// `expr` with `freeze` applied to each summary and basis inside it.
pub fn with_parts_frozen(
    expr: &Value,
    freeze: &mut dyn FnMut(&Value) -> Result<Value>,
) -> Result<Value> {
    // Inside these, names may mean something else than they do in the model.
    let opaque = |call: &Language| {
        matches!(
            function_name(call),
            "function" | "with" | "quote" | "~" | "$" | "[" | "[[" | "if" | "{"
        )
    };
    let Some(call) = expr
        .as_language()
        .filter(|call| !opaque(call) && call.operands().any(|part| part.as_language().is_some()))
    else {
        return Ok(expr.clone());
    };
    call.map_parts(|part| match part.as_language().map(|inner| function_name(inner)) {
        Some(name)
            if is_summary(name)
                && (name != "length"
                    || call.name().is_some_and(is_operator) && call.name() != Some(sym::COLON)) =>
        {
            freeze(part)
        }
        Some(name) if !learned_by(name).is_empty() => freeze(part),
        _ => with_parts_frozen(part, freeze),
    })
}

fn with_learned(call: &Language, value: &Value) -> Option<Value> {
    let name = function_name(call);
    let learned: Vec<Argument> = learned_by(name)
        .iter()
        .filter_map(|&(parameter, attribute)| {
            Some(Argument::named(parameter, value.attribute(attribute)?))
        })
        .collect();
    if learned.is_empty() {
        return None;
    }
    let mut frozen = call.clone();
    if matches!(name, "bs" | "ns" | "scale") {
        // All but the data is now given by name, however it was given before.
        let first_named = |name| call.arguments.iter().find(|argument| argument.name == name);
        frozen.arguments = vec![first_named(Some("x".into())).or(first_named(None))?.clone()];
    }
    frozen.arguments.retain(|old| learned.iter().all(|new| new.name != old.name));
    if name == "scale" {
        let unlearned = ["center", "scale"]
            .into_iter()
            .filter(|&parameter| learned.iter().all(|new| new.name != Some(parameter.into())));
        frozen.arguments.extend(unlearned.map(|parameter| Argument::named(parameter, false)));
    }
    frozen.arguments.extend(learned);
    Some(frozen.into())
}
