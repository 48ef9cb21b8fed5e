//! Points in three dimensions, as packages that draw them take them.

use super::coordinates::{numbers, recycled};
use crate::eval::{Builtin, Call};
use crate::formula::Formula;
use crate::print::deparse::one_line;
use crate::value::{DataFrame, NA_REAL, Result, Value, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "xyz.coords(x, y = NULL, z = NULL, xlab = NULL, ylab = NULL, zlab = NULL, log = NULL, \
     recycle = FALSE, setLab = TRUE)",
    xyz_coords,
)
.unsupported(&["setLab"])
.inert(&["z", "xlab", "ylab", "zlab"])
.help("The x, y and z in three vectors, a formula z ~ x + y, a list or a table.")
.example("xyz.coords(trees)$zlab")];

/// The values along one axis, and its title.
type Axis = (Value, Value);

fn from_formula(call: &mut Call, formula: &Value) -> Result<Vec<Axis>> {
    let Formula { response, predictors, env } = Formula::of(formula, call.env)?;
    let across = predictors.as_call_to(sym::PLUS).into_iter().flat_map(|sum| sum.operands());
    let axis = |code: &Value| Ok((call.session.eval(code, &env)?, one_line(code).into()));
    across.chain(&response).map(axis).collect()
}

fn axes(call: &mut Call) -> Result<Vec<Axis>> {
    let x = call.value("x")?;
    if !call.value("y")?.is_null() {
        let given = [("x", "xlab"), ("y", "ylab"), ("z", "zlab")].into_iter();
        return given.map(|(axis, title)| Ok((call.value(axis)?, call.value(title)?))).collect();
    }
    if x.as_language().is_some() {
        return from_formula(call, &x);
    }
    if x.dim().is_none() && !DataFrame::is(&x) {
        let named = |name| Some((x.field(name)?.clone(), Value::Null));
        return Ok(["x", "y", "z"].into_iter().filter_map(named).collect());
    }
    let table = call.invoke("data.matrix", args![x])?;
    let titles = table.dimnames().along(1).unwrap_or_default();
    let columns = table.matrix_shape().map_or(0, |(_, columns)| columns.min(3));
    let axis = |j: usize| {
        let values = call.invoke("[", args![&table, Value::Missing, j + 1])?;
        Ok((values, titles.at(j).into()))
    };
    (0..columns).map(axis).collect()
}

fn xyz_coords(call: &mut Call) -> Result<Value> {
    let (values, titles): (Vec<Value>, Vec<Value>) = axes(call)?.into_iter().unzip();
    let longest = values.iter().map(Value::len).max().unwrap_or(0);
    let recycles: bool = call.arg("recycle")?;
    if values.len() != 3 {
        bail!("three coordinates are needed");
    } else if !recycles && values.iter().any(|axis| axis.len() != longest) {
        bail!("'x', 'y' and 'z' lengths differ");
    }
    let logarithmic = call.optional::<String>("log")?.unwrap_or_default();
    let mut parts = Vec::new();
    for (axis, letter) in values.iter().zip(['x', 'y', 'z']) {
        let shown = |x: f64| if x <= 0.0 && logarithmic.contains(letter) { NA_REAL } else { x };
        parts.push(recycled(&numbers(axis)?, longest).into_iter().map(shown).collect());
    }
    let names = ["x", "y", "z", "xlab", "ylab", "zlab"];
    Ok(Value::record(names.into_iter().zip(parts.into_iter().chain(titles))))
}
