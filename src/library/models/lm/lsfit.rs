//! Least squares on a matrix, as it was done before there were formulas.

use crate::eval::{Builtin, Call, component, converted};
use crate::library::models::components::as_list;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{Arg, Dimnames, Logical, Matrix, Result, Text, Value, Vector, subset};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "lsfit(x, y, wt = NULL, intercept = TRUE, tolerance = 1e-07, yname = NULL)",
    lsfit,
)
.unsupported(&["yname"])
.help("Least squares of y on the columns of x, to which it adds an intercept.")
.example("lsfit(cars$speed, cars$dist)$coefficients")];

fn lsfit(call: &mut Call) -> Result<Value> {
    let (x, y, weights): (Matrix, Matrix, Option<Value>) =
        (call.arg("x")?, call.arg("y")?, call.optional("wt")?);
    if x.rows != y.rows {
        bail!("'X' matrix has {} cases (rows), 'Y' has {} cases (rows)", x.rows, y.rows);
    }
    let numbered = |letter: char, columns: usize| -> Vector<Text> {
        (1..=columns)
            .map(|j| if columns == 1 { letter.to_string() } else { format!("{letter}{j}") }.into())
            .collect()
    };
    let labelled = |matrix: &Matrix, letter: char| {
        matrix
            .clone()
            .labelled(None, matrix.column_names().or(Some(numbered(letter, matrix.columns))))
    };
    let (mut x, y, intercept) = (
        Value::from(labelled(&x, 'X')),
        Value::from(labelled(&y.labelled(None, None), 'Y')),
        call.arg::<bool>("intercept")?,
    );
    if intercept {
        x = call.invoke("cbind", args!["Intercept" => 1.0, x])?;
    }
    let mut data = args![x, y];
    data.extend(weights.iter().map(Arg::positional));
    let complete: Vector<Logical> = converted(call.invoke("complete.cases", data.clone())?, "x")?;
    let used = Positions::of_true(complete.iter().map(|row| row.is_true()));
    if used.len() < complete.len() {
        call.warn(format!("{} missing values deleted", complete.len() - used.len()))?;
    }
    let mut kept = data
        .iter()
        .map(|part| Ok(Arg::positional(subset::rows_of(&part.value, &used)?)))
        .collect::<Result<Vec<_>>>()?;
    kept.extend(args!["tol" => call.value("tolerance")?]);
    let fit = call.invoke(if weights.is_some() { "lm.wfit" } else { "lm.fit" }, kept)?;
    let unnamed = |by_row: Value| {
        by_row
            .clone()
            .with_names(None)
            .with_dimnames(Dimnames::of_matrix(None, by_row.dimnames().along(1)))
    };

    let mut coefficients = component::<Value>(&fit, "coefficients")?.into_vector::<f64>()?;
    if coefficients.iter().any(|b| b.is_nan()) {
        call.warn("'X' matrix was collinear")?;
        coefficients.make_mut().iter_mut().filter(|b| b.is_nan()).for_each(|b| *b = 0.0);
    }
    let mut sources = vec![NOWHERE; complete.len()];
    used.iter().enumerate().for_each(|(k, row)| sources[row] = k);
    let (qr, residuals) = (
        component::<Value>(&fit, "qr")?,
        subset::rows_of(&unnamed(component::<Value>(&fit, "residuals")?), &sources.into())?,
    );
    let mut decomposition = vec![
        ("qt", unnamed(component::<Value>(&fit, "effects")?)),
        ("qr", unnamed(component::<Value>(&qr, "qr")?).with_attribute("assign", Value::Null)),
    ];
    for name in ["qraux", "rank", "pivot", "tol"] {
        decomposition.push((name, component(&qr, name)?));
    }
    Ok(as_list(vec![
        ("coefficients", coefficients.into()),
        ("residuals", residuals),
        ("wt", weights.into()),
        ("intercept", intercept.into()),
        ("qr", as_list(decomposition).with_class(&["qr"])),
    ]))
}
