//! Plots of the random effects in order of size, with their intervals. lme4 draws these with
//! lattice; here they are base graphics, which are drawn when printed as lattice's are.

use crate::args;
use crate::eval::{Builtin, Call, component};
use crate::library::models::components::entries;
use crate::value::{DataFrame, Factor, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("dotplot.ranef.mer(x, data, ...)", |call| plots(call, false)),
    Builtin::new("qqmath.ranef.mer(x, data, ...)", |call| plots(call, true)),
    Builtin::new("plot.ranef.mer(x, y, ...)", scatter).invisible(),
    Builtin::new("plot.coef.mer(x, y, ...)", scatter).invisible(),
    Builtin::new("print.caterpillar(x, ...)", draw).inert(&["..."]),
];

/// A plot for each grouping, against the levels' ranks or against normal quantiles.
fn plots(call: &mut Call, is_normal: bool) -> Result<Value> {
    let mut plots = Vec::new();
    for (name, effects) in entries(&call.value("x")?) {
        let alone = Value::record([(name.clone(), effects)]).with_class(&["ranef.mer"]);
        let parts = [
            ("effects", call.invoke("as.data.frame", args![alone])?),
            ("main", name.clone().into()),
            ("normal", is_normal.into()),
        ];
        plots.push((name, Value::record(parts).with_class(&["caterpillar"])));
    }
    Ok(Value::record(plots))
}

fn draw(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let (table, main, is_normal): (DataFrame, Value, bool) =
        (component(&x, "effects")?, component(&x, "main")?, component(&x, "normal")?);
    let terms: Factor = component(&table.clone().into(), "term")?;
    let before = call.invoke("par", args!["mfrow" => vec![1.0, terms.levels().len() as f64]])?;
    for (term, rows) in terms.levels().iter().zip(terms.members()) {
        let own = Value::from(table.select_rows(&rows.into())?);
        let (values, levels): (Vector<f64>, Factor) =
            (component(&own, "condval")?, component(&own, "grp")?);
        let spreads =
            component(&own, "condsd").unwrap_or_else(|_| Vector::from(vec![0.0; values.len()]));
        let [lower, upper] = [-1.96, 1.96].map(|reach| {
            values.iter().zip(&spreads).map(|(x, spread)| x + reach * spread).collect::<Value>()
        });
        let (heights, label) = if is_normal {
            let points = call.invoke("qqnorm", args![values.clone(), "plot.it" => false])?;
            (component(&points, "x")?, "Standard normal quantiles")
        } else {
            (Value::from(levels.codes().clone()).bare(), "Rank")
        };
        let limits = call.invoke("range", args![&lower, &upper])?;
        let points = args![values, &heights, "xlim" => limits, "pch" => 16.0];
        let titles = args!["xlab" => term.clone(), "ylab" => label, "main" => &main];
        call.invoke("plot", [points, titles].concat())?;
        call.invoke("segments", args![lower, &heights, upper, &heights])?;
        call.invoke("abline", args!["v" => 0.0, "lty" => 2.0])?;
    }
    call.invoke("par", args![before])?;
    call.invisibly(x)
}

/// For each grouping, the columns that vary: against each other, or one against normal quantiles.
fn scatter(call: &mut Call) -> Result<Value> {
    for (name, table) in entries(&call.value("x")?) {
        let mut columns = entries(&table);
        columns.retain(|(_, column)| {
            column.elements::<f64>().is_some_and(|x| x.iter().any(|&y| y != x[0]))
        });
        match &columns[..] {
            [] => Value::Null,
            [(label, only)] => {
                call.invoke("qqnorm", args![only, "ylab" => label.clone(), "main" => name])?
            }
            _ => call.invoke("plot", args![DataFrame::from_columns(columns), "main" => name])?,
        };
    }
    Ok(Value::Null)
}
