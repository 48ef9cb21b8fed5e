//! Time series, and the fits to them.

use super::columns::{each_repeated, figures, part, standard_errors, table, with_wald_limits};
use crate::args;
use crate::eval::{Builtin, Call, component};
use crate::value::{Logical, NA_REAL, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tidy.ts(x, ...)", |call| {
        let series = call.value("x")?;
        let times = call.invoke("time", args![&series])?.bare();
        let names = series.dimnames().along(1);
        let rows = table([
            ("index", each_repeated(&times, series.len() / times.len().max(1))),
            (
                "series",
                names.map(|names| Value::from(names).recycle(series.len())).transpose()?.into(),
            ),
            ("value", call.invoke("t", args![series.unclassed()])?.bare()),
        ])?;
        Ok(rows.into())
    }),
    Builtin::new("tidy.acf(x, ...)", |call| {
        let correlations = call.value("x")?;
        Ok(table(["lag", "acf"].map(|name| (name, part(&correlations, name).bare())))?.into())
    }),
    Builtin::new("tidy.Arima(x, conf.int = FALSE, conf.level = 0.95, ...)", tidy_arima),
    Builtin::new("glance.Arima(x, ...)", |call| {
        let fit = call.value("x")?;
        let sigma = table([("sigma", component::<f64>(&fit, "sigma2")?.sqrt().into())])?;
        Ok(sigma.beside(figures(call, &fit, &["logLik", "AIC", "BIC", "nobs"])?).into())
    }),
    Builtin::new("augment.decomposed.ts(x, ...)", |call| {
        let fit = call.value("x")?;
        let removal = if part(&fit, "type").as_str() == Some("additive") { "-" } else { "/" };
        let piece = |name: &str| part(&fit, name).bare();
        let rows = table([
            (".seasonal", piece("seasonal")),
            (".trend", piece("trend")),
            (".remainder", piece("random")),
            (".seasadj", call.invoke(removal, args![piece("x"), piece("seasonal")])?),
        ])?;
        Ok(rows.into())
    }),
];

fn tidy_arima(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let is_estimated: Vector<Logical> = component(&fit, "mask")?;
    let estimates = part(&fit, "coef");
    // A coefficient that was held fixed has no standard error.
    let mut errors =
        standard_errors(&component(&fit, "var.coef")?).coerce::<f64>()?.into_vec().into_iter();
    let error =
        |it: &Logical| if it.is_true() { errors.next().unwrap_or(NA_REAL) } else { NA_REAL };
    let terms = table([
        ("term", estimates.names().into()),
        ("estimate", estimates.bare()),
        ("std.error", is_estimated.iter().map(error).collect()),
    ])?;
    Ok(with_wald_limits(call, terms, f64::INFINITY)?.into())
}
