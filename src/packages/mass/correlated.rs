//! Generalised least squares, for errors whose covariance is known up to a factor.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::formula::ModelMatrix;
use crate::library::models::arguments::{frame_for_fit, model_components};
use crate::library::models::components::as_list;
use crate::library::models::lm::regression::Regression;
use crate::linalg::triangular::{Triangular, cholesky};
use crate::value::{Matrix, Result, Value};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "lm.gls(formula, data, W, subset, na.action, inverse = FALSE, model = FALSE, contrasts = NULL)",
    fit,
)
.lazy()
.help("Least squares with a matrix of weights or, if inverse, of covariances (from MASS).")
.example(
    "lm.gls(weight ~ height, women, W = 0.5^abs(outer(1:15, 1:15, \"-\")), \
     inverse = TRUE)$coefficients",
)];

fn fit(call: &mut Call) -> Result<Value> {
    let (frame, contrasts, weights): (_, _, Matrix) =
        (frame_for_fit(call)?, call.value("contrasts")?, call.arg("W")?);
    let (plain, is_covariance) =
        (Regression::of_frame(call, &frame, &contrasts)?, call.arg("inverse")?);
    let (x, y, rows) = (plain.matrix.design().to_matrix()?, plain.adjusted()?, frame.rows());
    if (weights.rows, weights.columns, y.columns) != (rows, rows, 1) {
        bail!("dim(W) is not correct");
    }
    let Ok(root) = cholesky(weights.view()) else { bail!("'W' is not positive definite") };
    let sphered = |mut columns: DMatrix<f64>| match is_covariance {
        true => {
            Triangular::upper(&root, rows).solve(&mut columns, true);
            Matrix::from(columns)
        }
        false => Matrix::from(&root * columns),
    };
    let regression = Regression {
        matrix: ModelMatrix::plain(
            sphered(x.clone()).labelled(None, Some(plain.matrix.names.clone())),
        ),
        responses: sphered(y.view().into_owned()),
        offset: None,
        weights: None,
        tolerance: plain.tolerance,
        singular_ok: true,
    };
    let mut components = regression.fit(call)?;
    components.retain(|(name, _)| *name != "assign");
    components.extend(model_components(call, &frame, plain.matrix.contrasts)?);
    let mut fit = as_list(components);
    let b = Matrix::of(&fit.field("coefficients").into())?
        .view()
        .map(|b| if b.is_nan() { 0.0 } else { b });
    let residuals = y.view() - x * b;
    fit.set_field("fitted.values", Vec::from((plain.responses.view() - &residuals).data))?;
    fit.set_field("residuals", Vec::from(residuals.data))?;
    Ok(fit.with_class(&["lm.gls"]))
}
