//! Fitting a linear model.

use super::fit::by_response;
use super::regression::Regression;
use crate::bail;
use crate::eval::{Builtin, Call, component};
use crate::formula::ModelMatrix;
use crate::library::io::Stream;
use crate::library::matrix::solve::numeric_matrix;
use crate::library::models::advice;
use crate::library::models::arguments::{
    Specification, checked_weights, model_components, refuse_strays,
};
use crate::library::models::components::as_list;
use crate::linalg::least_squares::TOLERANCE;
use crate::print::deparse::one_line;
use crate::value::elementwise::map_reusing;
use crate::value::sym::DIM;
use crate::value::{Dimnames, Result, Value, subscript, subset};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "lm(formula, data, subset, weights, na.action, method = \"qr\", model = TRUE, \
         x = FALSE, y = FALSE, qr = TRUE, singular.ok = TRUE, contrasts = NULL, offset, ...)",
        lm,
    )
    .lazy()
    .inert(&["model", "x", "y", "qr", "singular.ok"])
    .help("Fits a linear model by least squares. In the formula, - 1 leaves out the intercept.")
    .example("lm(dist ~ speed, data = cars)"),
    Builtin::new(
        "lm.fit(x, y, offset = NULL, method = \"qr\", tol = 1e-07, singular.ok = TRUE, ...)",
        fit_matrix,
    )
    .inert(&["tol"])
    .help("Least squares of y on the columns of a design matrix.")
    .example("lm.fit(cbind(1, 1:4), c(2, 3, 5, 8))$coefficients"),
    Builtin::new(
        "lm.wfit(x, y, w, offset = NULL, method = \"qr\", tol = 1e-07, singular.ok = TRUE, ...)",
        fit_matrix,
    )
    .inert(&["tol"])
    .help("Weighted least squares on a design matrix.")
    .example("lm.wfit(cbind(1, 1:4), c(2, 3, 5, 8), 4:1)$coefficients"),
    Builtin::new(".lm.fit(x, y, tol = 1e-07)", fit_bare)
        .help("Least squares on a design matrix, with no names and pivoted coefficients.")
        .example(".lm.fit(cbind(1, 1:4), c(2, 3, 5, 8))$coefficients"),
];

fn lm(call: &mut Call) -> Result<Value> {
    // R's lm passes over a Gaussian family, which changes nothing.
    let is_gaussian = call
        .raw_dots()
        .any(|arg| arg.name == Some("family".into()) && one_line(arg.expr()).contains("gaussian"));
    refuse_strays(call, if is_gaussian { &["tol", "family"] } else { &["tol"] })?;
    let specification = Specification::read(call, "formula")?;
    if Stream::is(&specification.request.data) {
        return super::streamed::fitting::fit(call, specification.request);
    }
    let frame = specification.frame(call)?;
    let contrasts = call.value("contrasts")?;
    if call.choice_among("method", &["qr", "model.frame"])? == "model.frame" {
        return Ok(frame.to_value(&frame.terms.to_value()));
    }
    let regression = Regression {
        tolerance: call.dot("tol")?.unwrap_or(TOLERANCE),
        singular_ok: call.arg("singular.ok")?,
        ..Regression::of_frame(call, &frame, &contrasts)?
    };
    let class: &[&str] = if regression.responses.columns > 1 { &["mlm", "lm"] } else { &["lm"] };
    let x = call.arg::<bool>("x")?.then(|| regression.matrix.to_value()).transpose()?;
    let y = call.arg::<bool>("y")?.then(|| by_response(regression.responses.clone()));
    let (contrasts, keep_qr): (_, bool) = (regression.matrix.contrasts.clone(), call.arg("qr")?);
    let mut components = regression.fit(call)?;
    if components.iter().any(|(name, df)| *name == "df.residual" && df.first() == Some(0)) {
        advice::on_intercept(call, &frame);
    }
    components.retain(|(name, _)| keep_qr || *name != "qr");
    components.extend(model_components(call, &frame, contrasts)?);
    components.extend([("x", x.into()), ("y", y.into())]);
    Ok(as_list(components).with_class(class))
}

fn matrix_regression(call: &mut Call) -> Result<Regression> {
    if call.value("x")?.matrix_shape().is_none() {
        bail!("'x' must be a matrix");
    }
    let matrix = ModelMatrix::plain(numeric_matrix(call, "x")?);
    if matrix.rows() == 0 {
        bail!("0 (non-NA) cases");
    }
    Ok(Regression {
        matrix,
        responses: numeric_matrix(call, "y")?,
        weights: None,
        offset: None,
        tolerance: call.arg("tol")?,
        singular_ok: true,
    })
}

fn fit_matrix(call: &mut Call) -> Result<Value> {
    let weights =
        call.has_parameter("w").then(|| checked_weights(&call.value("w")?)).transpose()?;
    let regression = Regression {
        weights,
        offset: call.optional("offset")?,
        singular_ok: call.arg("singular.ok")?,
        ..matrix_regression(call)?
    };
    let assign: Value = call.value("x")?.attribute("assign").into();
    let labels = call.value("x")?.dimnames();
    let as_given = |(name, mut value): (&'static str, Value)| {
        if let Some(compact) = value.field("qr").filter(|_| name == "qr") {
            let own = compact.dimnames();
            let [rows, columns] = [0, 1].map(|d| labels.along(d).and(own.along(d)));
            let compact = compact.clone().with_dimnames(Dimnames::of_matrix(rows, columns));
            value.set_field("qr", compact.with_attribute("assign", &assign))?;
        }
        Ok((name, if name == "assign" { assign.clone() } else { value }))
    };
    Ok(Value::record(regression.fit(call)?.into_iter().map(as_given).collect::<Result<Vec<_>>>()?))
}

fn fit_bare(call: &mut Call) -> Result<Value> {
    let fit = as_list(matrix_regression(call)?.fit(call)?);
    let (qr, x) = (component::<Value>(&fit, "qr")?, call.value("x")?);
    let pivot = subscript::resolve(&component::<Value>(&qr, "pivot")?, x.column_count(), None)?;
    let pivoted = subset::rows_of(&component::<Value>(&fit, "coefficients")?, &pivot)?;
    let unnamed = |value: Value| value.clone().with_attributes(value.attributes().only(&[DIM]));
    let coefficients =
        map_reusing(unnamed(pivoted).into_vector::<f64>()?, |b| if b.is_nan() { 0.0 } else { b })?;
    Ok(Value::record([
        ("qr", component::<Value>(&qr, "qr")?.with_attributes(x.attributes().clone())),
        ("coefficients", coefficients.into()),
        ("residuals", component::<Value>(&fit, "residuals")?),
        ("effects", unnamed(component::<Value>(&fit, "effects")?)),
        ("rank", component::<Value>(&fit, "rank")?),
        ("pivot", component::<Value>(&qr, "pivot")?),
        ("qraux", component::<Value>(&qr, "qraux")?),
        ("tol", component::<Value>(&qr, "tol")?),
        ("pivoted", (!pivot.iter().is_sorted()).into()),
    ]))
}
