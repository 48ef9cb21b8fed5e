//! `feols`: least squares on what the fixed effects leave of each variable.

use super::effects::{demeaned, without_singletons};
use super::errors::{ErrorKind, with_errors};
use super::terms::{design, grouping_terms, parted};
use crate::eval::{Builtin, Call, component, converted};
use crate::library::io::notes::note;
use crate::print::text::counted;
use crate::value::group::Groups;
use crate::value::subscript::{Positions, counted_from_one, resolve};
use crate::value::subset::block;
use crate::value::{Arg, DataFrame, Env, Logical, Matrix, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "feols(fml, data, vcov = NULL, weights = NULL, offset = NULL, subset = NULL, \
         split = NULL, cluster = NULL, se = NULL, ssc = NULL, panel.id = NULL, notes = TRUE)",
        fit,
    )
    .unsupported(&["offset", "split", "ssc", "panel.id"])
    .help("Least squares with fixed effects after a bar, and robust or clustered standard errors.")
    .example("feols(mpg ~ wt | cyl, mtcars, cluster = ~gear)"),
    Builtin::new("formula.fixest(x, ...)", |call| component(&call.value("x")?, "fml_full"))
        .unsupported(&["..."]),
    Builtin::new("residuals.fixest(object, type = \"response\", na.rm = TRUE, ...)", |call| {
        component(&call.value("object")?, "residuals")
    })
    .unsupported(&["type", "na.rm"]),
    Builtin::new("fitted.fixest(object, type = \"response\", na.rm = TRUE, ...)", |call| {
        component(&call.value("object")?, "fitted.values")
    })
    .unsupported(&["type", "na.rm"]),
    Builtin::new("predict.fixest(object, newdata = NULL, ...)", predict).unsupported(&["..."]),
];

/// An argument with a value for each row, given as such or as a formula with one side.
fn for_each_row(call: &mut Call, name: &str, scope: &Env) -> Result<Value> {
    let given = call.value(name)?;
    match given.as_call_to("~").and_then(|formula| formula.operand(0)) {
        Some(code) => call.session.eval(code, scope),
        None => Ok(given),
    }
}

/// The rows that are asked for and complete, and that share each fixed effect with another.
fn used_rows(
    call: &mut Call,
    variables: &[Value],
    effects: &[Value],
    weights: &[f64],
    scope: &Env,
) -> Result<Positions> {
    let mut rows = Vec::from_iter(0..weights.len());
    if let Some(subset) = for_each_row(call, "subset", scope)?.non_null() {
        rows =
            resolve(&subset, weights.len(), None)?.iter().filter(|&i| i < weights.len()).collect();
    }
    let asked = rows.len();
    let all = variables.iter().chain(effects).map(Arg::positional).collect();
    let complete: Vector<Logical> = call.invoke("complete.cases", all)?.into_vector()?;
    rows.retain(|&i| complete[i].is_true() && weights[i] > 0.0);
    let usable = rows.len();
    let factors: Vec<Groups> = effects.iter().map(Groups::of).collect::<Result<_>>()?;
    let rows = without_singletons(&factors, rows);
    let is_told: bool = call.arg("notes")?;
    for (count, cause) in [
        (asked - usable, "for missing values or zero weights"),
        (usable - rows.len(), "as singletons of a fixed effect"),
    ] {
        if count > 0 && is_told {
            note(call, &format!("feols() left out {} {cause}", counted(count, "row")))?;
        }
    }
    Ok(rows.into())
}

fn sum_of_squares(x: &[f64], weights: &[f64]) -> f64 {
    x.iter().zip(weights).map(|(x, weight)| weight * x * x).sum()
}

/// The columns of `x` less their fixed effects. One that those explain in full becomes zero.
fn within_groups(x: &Matrix, factors: &[Groups], weights: &[f64]) -> Result<Matrix> {
    const NOTHING_LEFT: f64 = 1e-18;
    let mut cells = Vec::with_capacity(x.elements().len());
    for column in x.each_column() {
        let mut left = demeaned(column.to_vec(), factors, weights)?;
        if sum_of_squares(&left, weights) <= NOTHING_LEFT * sum_of_squares(column, weights) {
            left.fill(0.0);
        }
        cells.extend(left);
    }
    Ok(Matrix::new(cells, x.rows, x.columns).labelled(None, x.column_names()))
}

fn fit(call: &mut Call) -> Result<Value> {
    let (data, formula) = (Value::from(call.arg::<DataFrame>("data")?), call.value("fml")?);
    let (linear, effects) = parted(&formula)?;
    let scope = call.data_env(&data, call.env)?;
    let (y, x) = design(call, &linear, &data)?;
    let effects = match effects {
        Some(sum) => grouping_terms(call, &sum, &scope)?,
        None => Value::list([]),
    };
    let weights: Vector<f64> = match for_each_row(call, "weights", &scope)? {
        Value::Null => vec![1.0; x.rows].into(),
        given => converted(given, "weights")?,
    };
    if y.len() != x.rows || weights.len() != x.rows || weights.iter().any(|&weight| weight < 0.0) {
        bail!("each row needs one response, and one weight that is not negative");
    }
    let kind = ErrorKind::asked_for(call, &data, &effects)?.unwrap_or(ErrorKind::Ordinary);
    let columns = effects.coerce::<Value>()?;
    let variables = [&[y.clone().into(), x.clone().into()], kind.clusters()].concat();
    let rows = used_rows(call, &variables, &columns, &weights, &scope)?;
    let (y, weights) = (rows.gather(&y), rows.gather(&weights));
    let used = columns.iter().map(|it| it.select_rows(&rows)).collect::<Result<Vec<_>>>()?;
    let effects = Value::list(used).with_names(effects.names());
    let factors = factors_in(&effects)?;
    let mut x = Matrix::of(&Value::from(x).select_rows(&rows)?)?;
    if !factors.is_empty() {
        let names = x.column_names().unwrap_or_default();
        let slopes = Positions::of_true(names.iter().map(|name| name != "(Intercept)"));
        x = Matrix::of(&block(&x.into(), &[Positions::all(y.len()), slopes])?)?;
    }
    let within = demeaned(y.to_vec(), &factors, &weights)?;
    let solution = Solution::of(call, within_groups(&x, &factors, &weights)?, &within, &weights)?;
    let levels: usize = factors.iter().map(|factor| factor.firsts.len() - 1).sum();
    let parameters = solution.coefficients.len() + levels + usize::from(!factors.is_empty());
    let centred = demeaned(y.to_vec(), &[Groups::of_elements(&vec![0; y.len()])], &weights)?;
    let sizes = Value::from_iter(factors.iter().map(|factor| factor.firsts.len() as i32));
    let fitted = Vec::from_iter(y.iter().zip(&solution.residuals).map(|(y, left)| y - left));
    let effect_sums =
        if factors.is_empty() { Value::Null } else { solution.rest_of(&fitted, &x)? };
    let deviance = sum_of_squares(&solution.residuals, &weights);
    let fit = Value::record([
        ("nobs", y.len().into()),
        ("nparams", parameters.into()),
        ("df.residual", (y.len() as f64 - parameters as f64).into()),
        ("deviance", deviance.into()),
        ("fml", linear),
        ("fml_full", formula),
        ("call", call.matched()?.into()),
        ("data", data),
        ("rows", counted_from_one(rows.iter())),
        ("fixef_sizes", sizes.with_names(effects.names())),
        ("fixef_id", effects),
        ("weights", if call.supplied("weights") { weights.clone().into() } else { Value::Null }),
        ("coefficients", solution.coefficients),
        ("collin.var", solution.collinear.into()),
        ("fitted.values", fitted.into()),
        ("sumFE", effect_sums),
        ("ssr", deviance.into()),
        ("ssr_null", sum_of_squares(&centred, &weights).into()),
        ("ssr_fe_only", sum_of_squares(&within, &weights).into()),
        ("residuals", solution.residuals.into()),
        ("scores", solution.scores.into()),
        ("bread", solution.bread),
    ]);
    with_errors(call, fit.with_class(&["fixest"]), &kind)
}

pub fn factors_in(list: &Value) -> Result<Vec<Groups>> {
    list.elements::<Value>().unwrap_or_default().iter().map(Groups::of).collect()
}

struct Solution {
    coefficients: Value,
    /// The columns that they belong to.
    kept: Positions,
    /// The names of the columns that were left out.
    collinear: Vector<Text>,
    residuals: Vector<f64>,
    /// Each row of the design, times its weight and its residual.
    scores: Matrix,
    /// The inverse of X'WX.
    bread: Value,
}

impl Solution {
    fn of(call: &mut Call, x: Matrix, y: &[f64], weights: &Vector<f64>) -> Result<Self> {
        let fit = call.invoke("lm.wfit", args![x.clone(), y.to_vec(), weights.clone()])?;
        let all = component::<Value>(&fit, "coefficients")?;
        let is_collinear = all.missing_mask();
        let kept = Positions::of_true(is_collinear.iter().map(|collinear| !collinear));
        if kept.is_empty() {
            bail!("no regressor is left once the fixed effects are taken out");
        }
        let residuals = component::<Vector<f64>>(&fit, "residuals")?.bare();
        let mut scores = Vec::with_capacity(kept.len() * x.rows);
        for j in kept.iter() {
            scores.extend((0..x.rows).map(|i| x.at(i, j) * weights[i] * residuals[i]));
        }
        let triangle = call.invoke("qr.R", args![component::<Value>(&fit, "qr")?])?;
        Ok(Self {
            coefficients: all.select(&kept),
            collinear: Positions::of_true(is_collinear)
                .gather(&x.column_names().unwrap_or_default()),
            residuals,
            scores: Matrix::new(scores, x.rows, kept.len()),
            bread: call.invoke("chol2inv", args![triangle, kept.len()])?,
            kept,
        })
    }

    /// What the columns of `x` leave of the fitted values.
    fn rest_of(&self, fitted: &[f64], x: &Matrix) -> Result<Value> {
        let mut rest = fitted.to_vec();
        for (j, slope) in self.kept.iter().zip(&self.coefficients.coerce::<f64>()?) {
            rest.iter_mut().zip(x.column(j)).for_each(|(rest, x)| *rest -= slope * x);
        }
        Ok(rest.into())
    }
}

/// For new rows, only a model without fixed effects can predict, and it does so as `lm` would.
fn predict(call: &mut Call) -> Result<Value> {
    let (fit, new) = (call.value("object")?, call.value("newdata")?);
    if new.is_null() {
        return component(&fit, "fitted.values");
    } else if !component::<Value>(&fit, "fixef_id")?.is_empty() {
        bail!("betahat does not support 'newdata' for a model with fixed effects");
    }
    let rows = component::<Value>(&fit, "rows")?;
    let data = call.invoke(
        "[",
        args![component::<Value>(&fit, "data")?, rows, Value::Missing, "drop" => false],
    )?;
    let formula: Value = component(&fit, "fml")?;
    let weights: Value = component(&fit, "weights")?;
    let model = call.invoke("lm", args![formula, data, "weights" => weights])?;
    Ok(call.invoke("predict", args![model, new])?.bare())
}
