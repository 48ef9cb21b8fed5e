//! An autoregression of several series on one another, of a given order, by least squares. The
//! package sandwich whitens with it.

use crate::eval::{Call, component};
use crate::system::memory::room_for;
use crate::value::{Dimnames, Matrix, NA_REAL, Result, Value, Vector};
use crate::{args, bail};
use nalgebra::DMatrix;

pub fn fit(call: &mut Call) -> Result<Value> {
    if call.arg("aic")? || call.arg("demean")? || call.arg("intercept")? {
        bail!("for several series, betahat's ar() needs aic = FALSE and demean = FALSE");
    }
    let (x, order): (Matrix, usize) = (call.arg("x")?, call.arg("order.max")?);
    if order == 0 || order >= x.rows {
        bail!("'order.max' must be at least 1, and less than the number of observations");
    }
    let (rows, width) = (x.rows - order, x.columns);
    room_for::<f64>(rows.saturating_mul(width).saturating_mul(order))?;
    // Column by column, the lags of the first series, and then those of the next.
    let lagged =
        DMatrix::from_fn(rows, width * order, |i, j| x.at(i + order - 1 - j % order, j / order));
    let later = x.view().rows(order, rows).into_owned();
    let fit = call.invoke("lm.fit", args![Matrix::from(lagged), Matrix::from(later)])?;
    if component::<usize>(&fit, "rank")? < width * order {
        bail!("the lags of the series are collinear");
    }
    let (estimates, errors): (Matrix, Matrix) =
        (component(&fit, "coefficients")?, component(&fit, "residuals")?);
    let weight = |i: usize| {
        let (lag, response, source) = (i % order, i / order % width, i / (order * width));
        estimates.at(source * order + lag, response)
    };
    let names = call.value("x")?.dimnames().along(1);
    let mut labels = Dimnames::of_matrix(Some(Vector::counting(order)), names.clone());
    labels.labels.push(names.clone());
    let weights: Value = (0..order * width * width).map(weight).collect();
    let variance = errors.view().tr_mul(&errors.view()) / rows as f64;
    let residuals = errors.view().into_owned().insert_rows(0, order, NA_REAL);
    let parts = [
        ("order", order.into()),
        ("ar", weights.with_dim(&[order, width, width]).with_dimnames(labels)),
        ("var.pred", Matrix::from(variance).labelled(names.clone(), names.clone()).into()),
        ("n.used", x.rows.into()),
        ("resid", Matrix::from(residuals).labelled(None, names).into()),
        ("method", "Unconstrained LS".into()),
        ("call", call.matched()?.into()),
    ];
    Ok(Value::record(parts).with_class(&["ar"]))
}

pub fn print_coefficients(call: &mut Call, fit: &Value, digits: usize) -> Result<()> {
    let by_lag = call.invoke("aperm", args![fit.field("ar"), vec![2, 3, 1]])?;
    let shown = Value::record([("ar", by_lag), ("var.pred", fit.field("var.pred").into())]);
    let style = call.style().with_digits(digits);
    call.print_styled(&shown, &style)
}
