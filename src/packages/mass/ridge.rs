//! Ridge regression on standardised predictors, from one singular value decomposition.

use crate::eval::{Builtin, Call, component};
use crate::library::models::arguments::{frame_for_fit, refuse_strays};
use crate::library::models::lm::fit::by_response;
use crate::library::models::lm::regression::Regression;
use crate::linalg::spectral::singular_values;
use crate::linalg::sum::dot;
use crate::print::format::format_reals;
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector, number};
use crate::{args, bail, error};
use nalgebra::{DMatrix, DVector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "lm.ridge(formula, data, subset, na.action, lambda = 0, model = FALSE, x = FALSE, \
         y = FALSE, contrasts = NULL, ...)",
        ridge,
    )
    .lazy()
    .unsupported(&["model", "x", "y"])
    .help("Ridge regression, for each penalty in lambda (from MASS).")
    .example("lm.ridge(stack.loss ~ ., stackloss, lambda = c(0, 1, 10))"),
    Builtin::new("coef.ridgelm(object, ...)", |call| coefficients(&call.value("object")?)),
    Builtin::new("print.ridgelm(x, ...)", print).invisible(),
    Builtin::new("plot.ridgelm(x, ...)", plot).invisible(),
    Builtin::generic("select(obj, ...)")
        .help("Three choices of the penalty for lm.ridge (from MASS).")
        .example("select(lm.ridge(stack.loss ~ ., stackloss, lambda = 0:10 / 10))"),
    Builtin::new("select.ridgelm(obj, ...)", select).invisible(),
];

/// Beside the largest singular value.
const NEGLIGIBLE: f64 = 1e-12;

fn ridge(call: &mut Call) -> Result<Value> {
    refuse_strays(call, &[])?;
    let (frame, contrasts, penalties): (_, _, Vector<f64>) =
        (frame_for_fit(call)?, call.value("contrasts")?, call.arg("lambda")?);
    let Regression { matrix, responses, offset, .. } =
        Regression::of_frame(call, &frame, &contrasts)?;
    let (first, n) = (usize::from(matrix.intercept), matrix.rows() as f64);
    let mut x = matrix.design().to_matrix()?.remove_columns(0, first);
    if responses.columns != 1 || x.is_empty() || offset.is_some() {
        bail!("lm.ridge needs one response, at least one predictor, and no offset");
    }
    let y = DVector::from_column_slice(responses.column(0));
    let (y_mean, mut means, mut scales) = (y.mean() * first as f64, Vec::new(), Vec::new());
    for mut column in x.column_iter_mut() {
        let mean = column.mean() * first as f64;
        column.add_scalar_mut(-mean);
        let scale = column.norm() / n.sqrt();
        column /= scale;
        means.push(mean);
        scales.push(scale);
    }
    let (y, p, least) = (y.add_scalar(-y_mean), x.ncols(), x.ncols().min(x.nrows()));
    let svd = x
        .iter()
        .all(|x| x.is_finite())
        .then(|| singular_values(x.as_view(), least, least).ok())
        .flatten();
    let svd = svd.ok_or_else(|| {
        error!("infinite or missing values in 'x'").hint("a predictor may be constant")
    })?;
    let rotated = svd.u.columns(0, least).tr_mul(&y);
    // The coefficients, the residual sum of squares, and the effective number of parameters.
    let at = |penalty: f64| {
        // Rounding is all that dependent columns leave, and a penalty of 0 would divide by it.
        let shrunk = |k: usize| match svd.values[k] {
            value if value < NEGLIGIBLE * svd.values[0] => 0.0,
            value => value / (value * value + penalty),
        };
        let b = svd.v.columns(0, least) * DVector::from_fn(least, |k, _| shrunk(k) * rotated[k]);
        let unexplained = (&y - &x * &b).norm_squared();
        (b, unexplained, (0..least).map(|k| shrunk(k) * svd.values[k]).sum::<f64>())
    };
    let (fits, (ordinary, unexplained, _)): (Vec<_>, _) =
        (penalties.iter().map(|&penalty| at(penalty)).collect(), at(0.0));
    let noise = (p as f64 - 2.0) * unexplained / (n - (p + first) as f64);
    let names: Option<Vector<Text>> = Some(matrix.names[first..].iter().cloned().collect());
    let labels: Option<Vector<Text>> =
        Some(format_reals(&penalties, 7, 0).into_iter().map(Text::from).collect());
    let path = Matrix::from(DMatrix::from_fn(p, fits.len(), |j, k| fits[k].0[j]))
        .labelled(names.clone(), labels.clone());
    let validation: Value =
        fits.iter().map(|(_, unexplained, df)| unexplained / (n - df).powi(2)).collect();
    let components = [
        ("coef", by_response(path)),
        ("scales", Value::from(scales).with_names(names.clone())),
        ("Inter", first.into()),
        ("lambda", penalties.into()),
        ("ym", if first == 1 { y_mean } else { NA_REAL }.into()),
        ("xm", Value::from(means).with_names(names)),
        ("GCV", validation.with_names(labels)),
        ("kHKB", (noise / ordinary.norm_squared()).into()),
        ("kLW", (noise * n / rotated.norm_squared()).into()),
    ];
    Ok(Value::record(components).with_class(&["ridgelm"]))
}

/// On the predictors' own scales, with a row for each penalty.
fn coefficients(fit: &Value) -> Result<Value> {
    let (path, scales, means) = (
        Matrix::of(&fit.field("coef").into())?,
        component::<Vector<f64>>(fit, "scales")?,
        component::<Vector<f64>>(fit, "xm")?,
    );
    if scales.len() != path.rows || means.len() != path.rows {
        bail!("invalid 'ridgelm' object");
    }
    let (intercept, mut all) = (component::<f64>(fit, "Inter")? == 1.0, Vec::new());
    for scaled in path.each_column() {
        let slopes: Vec<f64> = scaled.iter().zip(&scales).map(|(b, scale)| b / scale).collect();
        if intercept {
            all.push(component::<f64>(fit, "ym")? - dot(&slopes, &means));
        }
        all.extend(slopes);
    }
    let names = path.row_names().map(|names| {
        intercept.then(Text::default).into_iter().chain(names.iter().cloned()).collect()
    });
    if path.columns == 1 {
        return Ok(Value::from(all).with_names(names));
    }
    let table = DMatrix::from_row_slice(path.columns, path.rows + usize::from(intercept), &all);
    Ok(Matrix::from(table).labelled(path.column_names(), names).into())
}

fn print(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    call.invoke("print", [args![coefficients(&fit)?], call.all_args()[1..].to_vec()].concat())
        .map(|_| fit)
}

fn plot(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let path = call.invoke("t", args![fit.field("coef")])?;
    call.invoke("matplot", args![fit.field("lambda"), path, "type" => "l", "xlab" => "lambda", "ylab" => "coefficient"])
}

fn select(call: &mut Call) -> Result<Value> {
    let fit = call.value("obj")?;
    let (validation, penalties) =
        (component::<Vector<f64>>(&fit, "GCV")?, component::<Vector<f64>>(&fit, "lambda")?);
    let best = validation
        .iter()
        .zip(&penalties)
        .min_by(|a, b| a.0.total_cmp(b.0))
        .map_or(NA_REAL, |best| *best.1);
    let [hkb, lw, best] = [component::<f64>(&fit, "kHKB")?, component::<f64>(&fit, "kLW")?, best]
        .map(|x| number::spell(x, call.style().digits));
    call.write(&format!(
        "modified HKB estimator is {hkb} \nmodified L-W estimator is {lw} \n\
         smallest value of GCV  at {best} \n"
    ))?;
    Ok(Value::Null)
}
