//! `leaps`, the older way to ask for the best subsets.

use crate::eval::{Builtin, Call, component};
use crate::value::subset::subset;
use crate::value::{Dimnames, Matrix, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "leaps(x, y, wt = NULL, int = TRUE, method = c(\"Cp\", \"adjr2\", \"r2\"), nbest = 10, \
     names = NULL, df, strictly.compatible = TRUE)",
    leaps,
)
.unsupported(&["df"])
.help("The best subsets of each size among the columns of x, with one measure of each.")
.example("leaps(mtcars[c(\"wt\", \"hp\", \"qsec\")], mtcars$mpg, nbest = 1)")];

/// The most columns that S could search.
const MOST_COMPATIBLE: usize = 31;

fn column_labels(call: &mut Call, x: &Matrix) -> Result<Vector<Text>> {
    let is_like_s = call.arg("strictly.compatible")?;
    if is_like_s && x.columns > MOST_COMPATIBLE {
        bail!("leaps does not allow more than {MOST_COMPATIBLE} variables; use regsubsets()");
    }
    let symbols = ('1'..='9').chain('A'..='Z').map(|symbol| symbol.to_string().into());
    let labels = match call.optional("names")? {
        Some(given) => given,
        None if is_like_s => symbols.take(x.columns).collect(),
        None => x.column_names().unwrap_or_else(|| Vector::counting(x.columns)),
    };
    if labels.len() != x.columns {
        bail!("'names' must have one name for each column of 'x'");
    }
    Ok(labels)
}

fn leaps(call: &mut Call) -> Result<Value> {
    let x: Matrix = call.arg("x")?;
    let labels = column_labels(call, &x)?;
    let has_intercept: bool = call.arg("int")?;
    let arguments = args![
        x.labelled(None, Some(labels.clone())),
        call.value("y")?,
        "weights" => call.value("wt")?,
        "nbest" => call.value("nbest")?,
        "nvmax" => labels.len(),
        "intercept" => has_intercept,
        "really.big" => true
    ];
    let search = call.invoke("leaps::regsubsets", arguments)?;
    let summary = call.invoke("summary", args![search])?;
    let all: Value = component(&summary, "which")?;
    let sizes: Value = Matrix::of(&all)?.view().row_iter().map(|row| row.sum()).collect();
    let first = i32::from(has_intercept);
    let predictors: Value = (first + 1..=all.column_count() as i32).collect();
    let which = subset(&all, &[Value::Missing, predictors], false)?
        .with_dimnames(Dimnames::of_matrix(all.dimnames().along(0), Some(labels)));
    let method = call.choice("method")?;
    let measure = match method {
        "Cp" => "cp",
        "r2" => "rsq",
        other => other,
    };
    Ok(Value::record([
        ("which", which),
        ("label", all.dimnames().along(1).into()),
        ("size", sizes),
        (method, component(&summary, measure)?),
    ]))
}
