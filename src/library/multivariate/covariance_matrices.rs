//! Weighted covariance matrices, and what is computed from a covariance matrix.

use crate::eval::{Builtin, Call};
use crate::library::matrix::solve::operand;
use crate::linalg::product::{Operand, multiply};
use crate::linalg::sum::{dot, sum};
use crate::value::{Kind, Matrix, Result, Value, Vector};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("cov2cor(V)", covariance_to_correlation)
        .help("Scales a covariance matrix to correlations.")
        .example("cov2cor(matrix(c(4, 3, 3, 9), 2))"),
    Builtin::new(
        "cov.wt(x, wt = rep(1/nrow(x), nrow(x)), cor = FALSE, center = TRUE, \
         method = c(\"unbiased\", \"ML\"))",
        weighted_covariance,
    )
    .help("The means and covariances of columns whose rows have weights.")
    .example("cov.wt(matrix(c(1, 2, 3, 2, 1, 7), 3), wt = 1:3)"),
    Builtin::new("mahalanobis(x, center, cov, inverted = FALSE, ...)", mahalanobis)
        .help(
            "The squared distance of each row from a centre, in the metric of a covariance \
             matrix.",
        )
        .example("mahalanobis(c(1, 2), c(0, 0), matrix(c(2, 1, 1, 2), 2), inverted = TRUE)"),
];

pub fn correlations(covariances: &Matrix) -> Matrix {
    let scales = covariances.view().diagonal().map(|variance| variance.recip().sqrt());
    let scaled =
        |i: usize, j: usize, x: f64| if i == j { 1.0 } else { x * (scales[i] * scales[j]) };
    Matrix::from(covariances.view().map_with_location(scaled))
        .with_dimnames(covariances.dimnames.clone())
}

fn covariance_to_correlation(call: &mut Call) -> Result<Value> {
    let given = call.value("V")?;
    if !given.is_numeric() || given.matrix_shape().is_none_or(|(rows, columns)| rows != columns) {
        bail!("'V' is not a square numeric matrix");
    }
    let covariances = Matrix::of(&given)?;
    if !covariances.view().diagonal().iter().all(|&variance| variance > 0.0) {
        call.warn("diag(V) had non-positive or NA entries; the non-finite result may be dubious")?;
    }
    Ok(correlations(&covariances).into())
}

fn weighted_covariance(call: &mut Call) -> Result<Value> {
    let x: Matrix = call.arg("x")?;
    if !x.elements().iter().all(|x| x.is_finite()) {
        bail!("'x' must contain finite values only");
    }
    let weights = call.given("wt")?.unwrap_or_else(|| Vector::from(vec![1.0; x.rows]));
    let total = sum(&weights);
    if weights.len() != x.rows {
        bail!("length of 'wt' must equal the number of rows in 'x'");
    } else if total == 0.0 || !weights.iter().all(|&weight| weight >= 0.0) {
        bail!("weights must be non-negative and not all zero");
    }
    let shares: Vec<f64> = weights.iter().map(|weight| weight / total).collect();
    let center = match call.value("center")? {
        flag if flag.is_true() => {
            let means = x.each_column().map(|column| dot(column, &weights) / total);
            means.collect::<Value>().with_names(x.column_names())
        }
        flag if flag.kind() == Kind::Logical => 0.0.into(),
        given if given.len() == x.columns => given,
        _ => bail!("length of 'center' must equal the number of columns in 'x'"),
    };
    let centres = center.coerce::<f64>()?;
    let scaled = x.view().map_with_location(|i, j, x| shares[i].sqrt() * (x - centres.cycled(j)));
    let divisor = if call.choice("method")? == "ML" { 1.0 } else { 1.0 - dot(&shares, &shares) };
    let products = multiply(Operand::from(&scaled).t(), (&scaled).into())?;
    let covariances = Matrix::from(products / divisor).labelled(x.column_names(), x.column_names());
    let mut fields =
        vec![("cov", covariances.clone().into()), ("center", center), ("n.obs", x.rows.into())];
    fields.extend(call.supplied("wt").then(|| ("wt", shares.into())));
    fields.extend(call.arg::<bool>("cor")?.then(|| ("cor", correlations(&covariances).into())));
    Ok(Value::record(fields))
}

fn mahalanobis(call: &mut Call) -> Result<Value> {
    let (given, mut x) = (call.value("x")?, call.arg::<Matrix>("x")?);
    if given.is_atomic() && given.dim().is_none() {
        x = Matrix::new(x.elements().clone(), 1, x.rows);
    }
    let (center, mut precision): (Vector<f64>, Matrix) = (call.arg("center")?, call.arg("cov")?);
    if !call.arg::<bool>("inverted")? {
        let arguments = [args![precision], call.dots()?].concat();
        precision = Matrix::of(&call.invoke("solve", arguments)?)?;
    }
    if (precision.rows, precision.columns) != (x.columns, x.columns) {
        bail!("non-conformable arguments");
    } else if ![1, x.columns].contains(&center.len()) {
        bail!("length of 'center' must equal the number of columns in 'x'");
    }
    let centred: DMatrix<f64> = x.view().map_with_location(|_, j, x| x - center.cycled(j));
    let distances =
        multiply((&centred).into(), operand(&precision))?.component_mul(&centred).column_sum();
    Ok(Value::from(Vec::from(distances.data)).with_names(x.row_names()))
}
