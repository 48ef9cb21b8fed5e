//! `summary` of a table: its size, and the test that its factors are independent.

use super::margins::slice_totals;
use crate::eval::{Builtin, Call};
use crate::library::factors::crossing::indices_along;
use crate::linalg::sum::{Sum, sum};
use crate::print::deparse::one_line;
use crate::stats::distributions::{Distribution, Gamma, Tail};
use crate::value::rounding::{round, zapping_decimals};
use crate::value::slices::Slices;
use crate::value::{Kind, Result, Value, Vector, number};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("summary.table(object, ...)", test_independence),
    Builtin::new(
        "print.summary.table(x, digits = max(1L, getOption(\"digits\") - 3L), ...)",
        print_test,
    )
    .invisible(),
];

/// Pearson's test that all the factors of a table are independent.
fn test_independence(call: &mut Call) -> Result<Value> {
    let (table, counts): (Value, Vector<f64>) = (call.value("object")?, call.arg("object")?);
    let (extents, total) = (table.extents().unwrap_or_default(), sum(&counts));
    let cases = Value::from(total).coerce_to(table.kind().max(Kind::Integer))?;
    let mut fields = vec![("n.vars", extents.len().into()), ("n.cases", cases)];
    if extents.len() > 1 {
        let mut expected = vec![total; counts.len()];
        for d in 0..extents.len() {
            let totals = slice_totals(&Slices::new(table.clone(), &(d + 1).into())?)?;
            expected
                .iter_mut()
                .zip(indices_along(&extents, d))
                .for_each(|(cell, level)| *cell *= totals[level] / total);
        }
        let statistic = counts
            .iter()
            .zip(&expected)
            .map(|(count, mean)| (count - mean).powi(2) / mean)
            .collect::<Sum>()
            .value();
        let df = counts.len() as f64
            - 1.0
            - extents.iter().map(|&extent| extent as f64 - 1.0).sum::<f64>();
        fields.extend([
            ("statistic", statistic.into()),
            ("parameter", df.into()),
            ("approx.ok", expected.iter().all(|&mean| mean >= 5.0).into()),
            ("p.value", Gamma::chi_squared(df).probability(statistic, Tail::UPPER).into()),
            ("call", table.attribute("call").into()),
        ]);
    }
    Ok(Value::record(fields).with_class(&["summary.table"]))
}

fn print_test(call: &mut Call) -> Result<Value> {
    let (x, digits): (Value, usize) = (call.value("x")?, call.arg("digits")?);
    let spelled = |name: &str, digits: usize| {
        number::spell(x.field(name).and_then(Value::first).unwrap_or(f64::NAN), digits.clamp(1, 22))
    };
    let written = x.field("call").filter(|written| !written.is_null());
    let mut out =
        written.map(|written| format!("Call: {}\n", one_line(written))).unwrap_or_default();
    out += &format!(
        "Number of cases in table: {} \nNumber of factors: {} \n",
        spelled("n.cases", 7),
        spelled("n.vars", 7)
    );
    if let Some(statistic) = x.field("statistic").and_then(Value::first::<f64>) {
        let decimals = zapping_decimals(statistic, digits as f64).max(0.0);
        let statistic = number::spell(round(statistic, decimals), call.style().digits);
        out += &format!(
            "Test for independence of all factors:\n\tChisq = {statistic}, df = {}, p-value = {}\n",
            spelled("parameter", 7),
            spelled("p.value", digits).replace("NaN", "NA")
        );
        if !x.field("approx.ok").is_some_and(Value::is_true) {
            out += "\tChi-squared approximation may be incorrect\n";
        }
    }
    call.write(&out)?;
    Ok(x)
}
