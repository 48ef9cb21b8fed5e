//! Hypothesis tests.

use super::columns::{part, parts, table};
use crate::eval::{Builtin, Call, converted};
use crate::packages::tibble::Tibble;
use crate::value::{Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tidy.htest(x, ...)", tidy_test),
    Builtin::new("glance.htest(x, ...)", tidy_test),
    Builtin::new("augment.htest(x, ...)", augment_counts),
    Builtin::new("tidy.power.htest(x, ...)", |call| {
        let names = ["n", "delta", "sd", "sig.level", "power", "p1", "p2"];
        Ok(parts(&call.value("x")?, &names)?.into())
    }),
    Builtin::new("tidy.durbinWatsonTest(x, ...)", tidy_serial_test),
    Builtin::new("glance.durbinWatsonTest(x, ...)", tidy_serial_test),
];

fn tidy_test(call: &mut Call) -> Result<Value> {
    let test = call.value("x")?;
    let mut row = Tibble::with_rows(1);
    let (estimates, parameters) = (part(&test, "estimate"), part(&test, "parameter"));
    let method = part(&test, "method");
    let method = method.as_str().map(str::trim);
    if let Some(&[first, second]) = estimates.elements::<f64>()
        && method.is_some_and(|method| method.ends_with("Two Sample t-test"))
    {
        row.push("estimate", (first - second).into());
    }
    match estimates.len() {
        1 => row.push("estimate", estimates),
        count => (0..count).for_each(|i| {
            row.push(format!("estimate{}", i + 1), estimates.element(i).unwrap_or_default());
        }),
    }
    if parameters.len() > 1 {
        for (i, name) in parameters.names().iter().flatten().enumerate() {
            let name = name.as_str().replace("denom", "den").replace(' ', ".");
            row.push(name, parameters.element(i).unwrap_or_default());
        }
    }
    let limits = part(&test, "conf.int");
    let rest = table([
        ("statistic", part(&test, "statistic")),
        ("p.value", part(&test, "p.value")),
        ("parameter", Some(parameters).filter(|it| it.len() == 1).into()),
        ("conf.low", limits.element(0).into()),
        ("conf.high", limits.element(1).into()),
        ("method", method.into()),
        ("alternative", part(&test, "alternative")),
    ])?;
    Ok(row.beside(rest).into())
}

/// A row for each cell of a chi-squared test.
fn augment_counts(call: &mut Call) -> Result<Value> {
    let test = call.value("x")?;
    let Some(observed) = test.field("observed") else {
        bail!("`augment()` is only defined for chi-squared hypothesis tests.")
    };
    let counts = call.invoke("as.table", args![observed])?;
    let mut cells: Tibble = converted(call.invoke("as.data.frame", args![&counts])?, "x")?;
    cells.remove("Freq");
    cells.push(".observed", observed.clone().bare());
    cells.push(".prop", call.invoke("proportions", args![&counts])?.bare());
    if counts.matrix_shape().is_some() {
        cells.push(".row.prop", call.invoke("proportions", args![&counts, 1])?.bare());
        cells.push(".col.prop", call.invoke("proportions", args![&counts, 2])?.bare());
    }
    let fitted = [(".expected", "expected"), (".resid", "residuals"), (".std.resid", "stdres")];
    Ok(cells.beside(table(fitted.map(|(new, old)| (new, part(&test, old).bare())))?).into())
}

fn tidy_serial_test(call: &mut Call) -> Result<Value> {
    let test = call.value("x")?;
    let row = table([
        ("statistic", part(&test, "dw")),
        ("p.value", part(&test, "p")),
        ("autocorrelation", part(&test, "r")),
        ("method", "Durbin-Watson Test".into()),
        ("alternative", part(&test, "alternative")),
    ])?;
    Ok(row.into())
}
