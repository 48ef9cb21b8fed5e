//! Derivatives of an expression by finite differences.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::{Env, Matrix, Result, Symbol, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "numericDeriv(expr, theta, rho, dir = 1, eps, central = FALSE)",
    numeric_derivative,
)
.help("The value of an expression, with its derivatives by finite differences in an attribute.")
.example("a <- 2; numericDeriv(quote(exp(a * 1:3)), \"a\")")];

/// The value of `code` when one variable is changed.
fn value_with(
    call: &mut Call,
    code: &Value,
    home: &Env,
    name: Symbol,
    x: Value,
) -> Result<Vector<f64>> {
    let Some(holder) = home.holder(name) else { bail!("object '{name}' not found") };
    // The change is made in place, since a function that the code calls may read the variable.
    let old = call.session.variable(name, home)?;
    holder.set(name, x);
    let value = call.session.eval(code, home);
    holder.set(name, old);
    value?.into_vector()
}

fn numeric_derivative(call: &mut Call) -> Result<Value> {
    let code = call.value("expr")?;
    let home = call.given::<Env>("rho")?.unwrap_or_else(|| call.env.clone());
    let is_central = call.arg("central")?;
    let usual = if is_central { f64::EPSILON.cbrt() } else { f64::EPSILON.sqrt() };
    let unit = call.given("eps")?.unwrap_or(usual);
    let directions: Vector<f64> = call.arg("dir")?;
    let value = call.session.eval(&code, &home)?;
    let here = value.coerce::<f64>()?;
    let (mut slopes, mut columns) = (Vec::new(), 0);
    for (name, direction) in
        call.arg::<Vector<Text>>("theta")?.iter().zip(directions.iter().cycle())
    {
        let name = Symbol::new(name.as_str());
        let variable = call.session.variable(name, &home)?;
        let point = variable.coerce::<f64>()?;
        for (j, &x) in point.iter().enumerate() {
            let step = direction * unit * if x == 0.0 { 1.0 } else { x.abs() };
            let mut value_at = |x: f64| {
                let mut moved = point.to_vec();
                moved[j] = x;
                let moved = Value::from(moved).with_attributes(variable.attributes().clone());
                value_with(call, &code, &home, name, moved)
            };
            let ahead = value_at(x + step)?;
            let (behind, span) =
                if is_central { (value_at(x - step)?, 2.0 * step) } else { (here.clone(), step) };
            slopes.extend(ahead.iter().zip(&behind).map(|(a, b)| (a - b) / span));
            columns += 1;
        }
    }
    if slopes.len() != here.len() * columns || !slopes.iter().all(|slope| slope.is_finite()) {
        bail!("Missing value or an infinity produced when evaluating the model");
    }
    Ok(value.with_attribute("gradient", Matrix::new(slopes, here.len(), columns)))
}
