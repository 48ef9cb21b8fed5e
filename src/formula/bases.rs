//! R's `makepredictcall`: writing into the call to a basis what it learned from the fitting data, so
//! that `scale(x)` keeps its centre and `ns(x, 3)` its knots.

use super::code::builtin_called;
use crate::args;
use crate::eval::Call;
use crate::value::{Argument, Env, Language, Result, Value};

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

/// The code that gave `value`, changed by the method for its class or else as a built-in basis is.
pub fn for_prediction(call: &mut Call, code: &Value, value: &Value, env: &Env) -> Result<Value> {
    if call.session.has_method("makepredictcall".into(), value, env)? {
        return call.session.invoke("makepredictcall", args![value, code], env);
    }
    with_learned(call, code, value, env)
}

/// The default method.
pub fn with_learned(call: &mut Call, code: &Value, value: &Value, env: &Env) -> Result<Value> {
    let Some(basis) = code.as_language().filter(|_| value.dim().is_some()) else {
        return Ok(code.clone());
    };
    let name = builtin_called(call.session, basis, env)?;
    Ok(completed(basis, name, value).unwrap_or_else(|| code.clone()))
}

fn completed(call: &Language, name: &str, value: &Value) -> Option<Value> {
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
