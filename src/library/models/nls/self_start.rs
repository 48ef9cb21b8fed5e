//! Curves for which `nls` needs no starting values.

use crate::eval::{Builtin, Call};
use crate::formula::Formula;
use crate::stats::growth_curves::Curve;
use crate::value::elementwise::common_length;
use crate::value::{Env, Matrix, Result, Text, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("SSlogis(input, Asym, xmid, scal)", |call| evaluate(call, Curve::Logistic))
        .help("The logistic curve, which nls can start by itself.")
        .example("nls(circumference ~ SSlogis(age, top, middle, scale), Orange)"),
    Builtin::new("SSmicmen(input, Vm, K)", |call| evaluate(call, Curve::MichaelisMenten))
        .help("The Michaelis-Menten curve, which nls can start by itself.")
        .example("nls(rate ~ SSmicmen(conc, top, half), Puromycin)"),
    Builtin::new("SSasymp(input, Asym, R0, lrc)", |call| evaluate(call, Curve::Asymptotic))
        .help("Exponential approach to a limit, which nls can start by itself.")
        .example("nls(rate ~ SSasymp(conc, top, first, lrc), Puromycin)"),
    Builtin::new("SSasympOrig(input, Asym, lrc)", |call| {
        evaluate(call, Curve::AsymptoticFromOrigin)
    })
    .help("Exponential approach to a limit from the origin, which nls can start by itself.")
    .example("nls(demand ~ SSasympOrig(Time, top, lrc), BOD)"),
    Builtin::new("SSfpl(input, A, B, xmid, scal)", |call| evaluate(call, Curve::ShiftedLogistic))
        .inert(&["B"])
        .help("The logistic curve between two limits, which nls can start by itself.")
        .example("nls(density ~ SSfpl(log(conc), low, high, middle, scale), DNase)"),
    Builtin::new("SSgompertz(x, Asym, b2, b3)", |call| evaluate(call, Curve::Gompertz))
        .help("The Gompertz curve, which nls can start by itself.")
        .example("nls(density ~ SSgompertz(log(conc), top, b2, b3), DNase)"),
    Builtin::new("getInitial(object, data, ...)", get_initial)
        .dispatching()
        .help("The starting values that nls would find for a formula.")
        .example("getInitial(rate ~ SSmicmen(conc, top, half), Puromycin)"),
];

fn curve_named(name: &str) -> Option<Curve> {
    match name {
        "SSlogis" => Some(Curve::Logistic),
        "SSmicmen" => Some(Curve::MichaelisMenten),
        "SSasymp" => Some(Curve::Asymptotic),
        "SSasympOrig" => Some(Curve::AsymptoticFromOrigin),
        "SSfpl" => Some(Curve::ShiftedLogistic),
        "SSgompertz" => Some(Curve::Gompertz),
        _ => None,
    }
}

fn parameters_of(curve: Curve) -> &'static [&'static str] {
    match curve {
        Curve::Logistic => &["Asym", "xmid", "scal"],
        Curve::MichaelisMenten => &["Vm", "K"],
        Curve::Asymptotic => &["Asym", "R0", "lrc"],
        Curve::AsymptoticFromOrigin => &["Asym", "lrc"],
        Curve::ShiftedLogistic => &["A", "B", "xmid", "scal"],
        Curve::Gompertz => &["Asym", "b2", "b3"],
    }
}

fn symbol_name(code: &Value) -> Option<Text> {
    if let Value::Symbol(name) = code { Some(name.name().into()) } else { None }
}

fn evaluate(call: &mut Call, curve: Curve) -> Result<Value> {
    let parameters = parameters_of(curve);
    let input = if call.has_parameter("input") { "input" } else { "x" };
    let given: Vec<Vector<f64>> =
        [input].iter().chain(parameters).map(|name| call.arg(name)).collect::<Result<_>>()?;
    let at = |i: usize| {
        let numbers: Vec<f64> = given.iter().map(|x| x[i % x.len()]).collect();
        curve.at(numbers[0], &numbers[1..])
    };
    let points: Vec<_> = (0..common_length(given.iter().map(Vector::len))).map(at).collect();
    let names: Option<Vector<Text>> =
        parameters.iter().map(|name| symbol_name(&call.expr(name))).collect();
    let gradient = names.map(|names| {
        let slopes: Vec<f64> =
            (0..names.len()).flat_map(|j| points.iter().map(move |point| point.1[j])).collect();
        Matrix::new(slopes, points.len(), names.len()).labelled(None, Some(names))
    });
    Ok(points.iter().map(|point| point.0).collect::<Value>().with_attribute("gradient", gradient))
}

/// The parameters' estimates under their names, if the formula's right side is such a curve.
pub fn initial_values(call: &mut Call, formula: &Formula, env: &Env) -> Result<Option<Value>> {
    let name = formula.predictors.as_language().and_then(|code| code.name());
    let Some((name, curve)) = name.and_then(|name| Some((name, curve_named(name.name())?))) else {
        return Ok(None);
    };
    let mut written = formula.predictors.clone();
    if written.as_language().is_some_and(|code| code.arguments.iter().any(|arg| arg.name.is_some()))
    {
        let definition = call.invoke("args", args![name.name()])?;
        written = call.invoke("match.call", args![definition, written])?;
    }
    let operands: Vec<Value> =
        written.as_language().iter().flat_map(|code| code.operands()).cloned().collect();
    let names: Option<Vector<Text>> = operands.iter().skip(1).map(symbol_name).collect();
    let Some(names) = names.filter(|names| names.len() == parameters_of(curve).len()) else {
        return Ok(None);
    };
    let x = call.session.eval(&operands[0], env)?.into_vector::<f64>()?;
    let y = call
        .session
        .eval(&formula.response.clone().unwrap_or_default(), env)?
        .into_vector::<f64>()?;
    match (x.len() == y.len() && x.len() > names.len()).then(|| curve.estimate(&x, &y)).flatten() {
        Some(estimates) => Ok(Some(Value::from(estimates).with_names(Some(names)))),
        None => bail!("too few distinct input values to fit {name}"),
    }
}

fn get_initial(call: &mut Call) -> Result<Value> {
    let (formula, data) = (Formula::of(&call.value("object")?, call.env)?, call.value("data")?);
    let env = call.data_env(&data, &formula.env)?;
    initial_values(call, &formula, &env)?
        .ok_or_else(|| error!("no 'getInitial' method found for this formula"))
}
