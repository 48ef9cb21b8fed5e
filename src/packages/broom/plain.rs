//! Values that are no fits, and the error for a class that has no method.

use super::columns::{part, standard_errors, table};
use crate::eval::{Builtin, Call, converted};
use crate::packages::tibble::Tibble;
use crate::value::{Matrix, Result, Text, Value};
use crate::{args, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tidy.default(x, ...)", no_method),
    Builtin::new("glance.default(x, ...)", no_method),
    Builtin::new("augment.default(x, ...)", no_method),
    Builtin::new("tidy.numeric(x, ...)", tidy_vector),
    Builtin::new("tidy.character(x, ...)", tidy_vector),
    Builtin::new("tidy.logical(x, ...)", tidy_vector),
    Builtin::new("tidy.table(x, ...)", |call| {
        let counts = call.value("x")?;
        let args = args![counts, "responseName" => "n", "stringsAsFactors" => false];
        Ok(converted::<Tibble>(call.invoke("as.data.frame", args)?, "x")?.into())
    }),
    Builtin::new("tidy.summaryDefault(x, ...)", tidy_summary),
    Builtin::new("glance.summaryDefault(x, ...)", tidy_summary),
    Builtin::new("tidy.list(x, ...)", tidy_optimum),
    Builtin::new("glance.list(x, ...)", |call| {
        let Some(optimum) = as_optimum(call)? else { return no_method(call) };
        let counts = part(&optimum, "counts");
        let row = table([
            ("value", part(&optimum, "value")),
            ("function.count", counts.element(0).into()),
            ("gradient.count", counts.element(1).into()),
            ("convergence", part(&optimum, "convergence")),
        ])?;
        Ok(row.into())
    }),
];

fn no_method(call: &mut Call) -> Result<Value> {
    let (x, generic) = (call.value("x")?, call.generic_name());
    if x.is_null() {
        return Ok(Tibble::default().into());
    }
    let classes = Vec::from_iter(x.class().iter().map(Text::to_string)).join("/");
    let error = error!("No `{generic}()` method for objects of class <{classes}>.");
    Err(if classes.starts_with("summary.") {
        error.hint(format!("give {generic}() the fit itself, and not its summary"))
    } else if x.inherits("data.frame") {
        error.hint(format!(
            "{generic}() takes a fit or a test; for data, try glimpse() or summary()"
        ))
    } else {
        error
    })
}

fn tidy_vector(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    Ok(table([("names", x.names().into()), ("x", x.with_names(None))])?.into())
}

fn tidy_summary(call: &mut Call) -> Result<Value> {
    let figures = call.value("x")?.coerce::<f64>()?;
    let names = ["minimum", "q1", "median", "mean", "q3", "maximum", "na"];
    Ok(table(names.into_iter().zip(figures.iter().map(|&it| it.into())))?.into())
}

/// The argument, if it is what `optim` gives, which has no class.
fn as_optimum(call: &mut Call) -> Result<Option<Value>> {
    let x = call.value("x")?;
    let is_optimum =
        ["par", "value", "counts", "convergence"].iter().all(|it| x.field(it).is_some());
    Ok(is_optimum.then_some(x))
}

fn tidy_optimum(call: &mut Call) -> Result<Value> {
    let Some(optimum) = as_optimum(call)? else { return no_method(call) };
    let values = part(&optimum, "par");
    let numbered = || (1..=values.len()).map(|i| Text::from(format!("parameter{i}"))).collect();
    let names = values.names().unwrap_or_else(numbered);
    let mut rows = table([("parameter", names.into()), ("value", values.bare())])?;
    if let Some(hessian) = optimum.field("hessian") {
        rows.push(
            "std.error",
            standard_errors(&Matrix::of(&call.invoke("solve", args![hessian])?)?),
        );
    }
    Ok(rows.into())
}
