//! The parts of a formula such as `y ~ x + i(group) | firm + year`.

use crate::eval::{Builtin, Call, converted};
use crate::print::deparse::one_line;
use crate::system::with_stack;
use crate::value::group::match_values;
use crate::value::subscript::NOWHERE;
use crate::value::{Env, Factor, Kind, Language, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new("i(factor_var, var, ref = NULL)", indicators)
    .help("In a formula of feols, a column for each level of a variable, times var if given.")
    .example("feols(mpg ~ i(cyl, ref = 6), mtcars)")];

/// The formula of the regressors, and the code of the fixed effects if there are any.
pub fn parted(formula: &Value) -> Result<(Value, Option<Value>)> {
    let sides = formula.as_call_to("~").map(|it| Vec::from_iter(it.operands())).unwrap_or_default();
    let [response, right] = sides[..] else { bail!("'fml' must be a formula with two sides") };
    if response.as_call_to("~").is_some() {
        bail!("betahat does not support instruments in feols()");
    }
    let parts = right.as_call_to("|").map(|bar| Vec::from_iter(bar.operands())).unwrap_or_default();
    let (regressors, effects) = match parts[..] {
        [regressors, effects] => (regressors, Some(effects).filter(|it| !it.is_numeric())),
        _ => (right, None),
    };
    if regressors.as_call_to("|").is_some() {
        bail!("the formula of feols() has more than one bar");
    }
    let linear = Language::call("~", [response.clone(), with_arithmetic_powers(regressors)?]);
    Ok((linear.with_attributes(formula.all_attributes()), effects.cloned()))
}

/// Unlike in `lm`, `x^2` is the square of `x`.
fn with_arithmetic_powers(code: &Value) -> Result<Value> {
    let Some(whole) = code.as_language() else { return Ok(code.clone()) };
    let changed = with_stack(|| whole.map_parts(with_arithmetic_powers))?;
    let exponent = code.as_call_to("^").and_then(|power| power.operand(1));
    Ok(if exponent.is_some_and(Value::is_numeric) {
        Language::call("I", [changed])
    } else {
        changed
    })
}

/// What `operator` joins in `code`, as `+` does in `a + b + c`.
fn joined_by<'a>(operator: &str, mut code: &'a Value) -> Vec<&'a Value> {
    let mut parts = Vec::new();
    while let Some(pair) = code.as_call_to(operator).filter(|pair| pair.arguments.len() == 2) {
        parts.insert(0, &pair.arguments[1].value);
        code = &pair.arguments[0].value;
    }
    parts.insert(0, code);
    parts
}

/// A named list with a vector for each term of a sum. `a^b` has a value for each combination.
pub fn grouping_terms(call: &mut Call, sum: &Value, scope: &Env) -> Result<Value> {
    let mut terms = Vec::new();
    for term in joined_by("+", sum) {
        if term.as_call_to("[").or_else(|| term.as_call_to("[[")).is_some() {
            bail!("betahat does not support slopes that vary by group in feols()");
        }
        let mut values = Vec::new();
        for part in joined_by("^", term) {
            values.push(call.session.eval(part, scope)?);
        }
        let groups = match &values[..] {
            [only] => only.clone(),
            _ => call.invoke("interaction", args![Value::list(values), "sep" => "_"])?,
        };
        terms.push((one_line(term), groups));
    }
    Ok(Value::record(terms))
}

/// The response and the design matrix, with a row for each of the data, missing values and all.
pub fn design(call: &mut Call, formula: &Value, data: &Value) -> Result<(Vector<f64>, Matrix)> {
    let frame = call.invoke("model.frame", args![formula, data, "na.action" => "na.pass"])?;
    let terms = frame.attribute("terms").unwrap_or_default();
    if terms.attribute("offset").is_some() {
        bail!("betahat does not support offsets in feols()");
    }
    let x = call.invoke("model.matrix", args![&terms, &frame])?;
    let labels: Vector<Text> = terms.attribute("term.labels").unwrap_or_default().into_vector()?;
    let assigned: Vector<i32> = x.attribute("assign").unwrap_or_default().into_vector()?;
    let mut names = x.dimnames().along(1).unwrap_or_default().into_vec();
    for (label, term) in labels.iter().zip(1..).filter(|(it, _)| it.as_str().starts_with("i(")) {
        let own = frame.field(label.as_str()).and_then(|columns| columns.dimnames().along(1));
        let places = names.iter_mut().zip(&assigned).filter(|(_, assigned)| **assigned == term);
        places.zip(&own.unwrap_or_default()).for_each(|((name, _), own)| *name = own.clone());
    }
    let y = converted(call.invoke("model.response", args![frame])?, "the response")?;
    Ok((y, Matrix::of(&x)?.labelled(None, Some(names.into()))))
}

fn indicators(call: &mut Call) -> Result<Value> {
    let factor = call.arg::<Factor>("factor_var")?.without_unused_levels();
    if call.given::<Value>("var")?.is_some_and(|var| Factor::is(&var) || var.kind() == Kind::Text) {
        bail!("betahat supports only numbers and truth values as 'var' of i()");
    }
    let (scale, references) = (call.given::<Vector<f64>>("var")?, call.value("ref")?);
    let levels = Value::from(factor.levels().clone());
    let left_out = match references {
        Value::Null if scale.is_none() => vec![0],
        _ => match_values(&references, &levels)?,
    };
    if left_out.contains(&NOWHERE) {
        bail!("'ref' is not a value of {}", call.deparsed("factor_var"));
    } else if scale.as_ref().is_some_and(|scale| scale.len() != factor.len()) {
        bail!("'var' and 'factor_var' have different lengths");
    }
    let ending = if scale.is_some() { format!(":{}", call.deparsed("var")) } else { String::new() };
    let (mut names, mut cells) = (Vec::new(), Vec::new());
    for (k, level) in factor.levels().iter().enumerate().filter(|(k, _)| !left_out.contains(k)) {
        names.push(Text::from(format!("{}::{level}{ending}", call.deparsed("factor_var"))));
        cells.extend(factor.indices().enumerate().map(|(i, own)| match own {
            Some(own) => f64::from(own == k) * scale.as_ref().map_or(1.0, |scale| scale[i]),
            None => NA_REAL,
        }));
    }
    Ok(Matrix::new(cells, factor.len(), names.len()).labelled(None, Some(names.into())).into())
}
