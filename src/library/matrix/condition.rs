//! Condition numbers: how much a matrix can magnify errors.

use super::qr::QrView;
use super::spectral::finite_matrix;
use crate::eval::{Builtin, Call};
use crate::linalg::householder::{Qr, upper_triangle};
use crate::linalg::least_squares::TOLERANCE;
use crate::linalg::lu::reciprocal_condition;
use crate::linalg::pivoted::estimated_condition;
use crate::linalg::spectral::singular_values;
use crate::value::{Matrix, Result, Value};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "kappa(z, exact = FALSE, norm = NULL, method = c(\"qr\", \"direct\"), inv_z, \
         triangular = FALSE, uplo = \"U\", ..., LINPACK = TRUE)",
        kappa,
    )
    .dispatching()
    .inert(&["method", "inv_z", "triangular", "uplo", "LINPACK"])
    .help(
        "An estimate of the condition number; if exact, the ratio of the extreme singular values.",
    )
    .example("kappa(cbind(1, 1:10), exact = TRUE)"),
    Builtin::new(
        "rcond(x, norm = c(\"O\", \"I\", \"1\"), triangular = FALSE, uplo = \"U\", ...)",
        |call| {
            let (x, norm) = (finite_matrix(call, "x")?, call.choice("norm")?);
            Ok(reciprocal(square_part(call, &x)?, norm).into())
        },
    )
    .inert(&["uplo"])
    .help("The reciprocal of the condition number in the one-norm.")
    .example("rcond(diag(c(1, 100)))"),
];

/// The R of the QR decomposition of a matrix or, if it is wide, of its transpose.
fn triangle_of(x: &Matrix) -> DMatrix<f64> {
    let tall = if x.rows < x.columns { x.view().transpose() } else { x.view().into_owned() };
    Qr::new(tall, TOLERANCE).triangle(x.rows.min(x.columns))
}

/// What of `x` the arguments `triangular` and `uplo` ask for, or its triangle if it is not square.
fn square_part(call: &mut Call, x: &Matrix) -> Result<DMatrix<f64>> {
    let is_triangular: bool = call.arg("triangular")?;
    Ok(if x.rows != x.columns {
        triangle_of(x)
    } else if !is_triangular {
        x.view().into_owned()
    } else if call.choice_among("uplo", &["U", "L"])? == "U" {
        x.view().upper_triangle()
    } else {
        x.view().lower_triangle()
    })
}

fn reciprocal(square: DMatrix<f64>, norm: &str) -> f64 {
    reciprocal_condition(if norm == "I" { square.transpose() } else { square }.as_view())
}

/// The product of the norms of `z` and of its inverse.
fn by_inverse(call: &mut Call, z: Matrix, norm: &str) -> Result<Value> {
    let inverse = match call.given::<Value>("inv_z")? {
        Some(given) => given,
        None => call.invoke("solve", args![z.clone()])?,
    };
    let sizes =
        args![call.invoke("norm", args![z, norm])?, call.invoke("norm", args![inverse, norm])?];
    call.invoke("*", sizes)
}

fn kappa(call: &mut Call) -> Result<Value> {
    let (given, exact): (_, bool) = (call.value("z")?, call.arg("exact")?);
    let norm = call.optional::<String>("norm")?.filter(|norm| norm != "2");
    let qr = QrView::of(given.field("qr").filter(|inner| inner.inherits("qr")).unwrap_or(&given));
    let decomposed = qr.filter(|qr| qr.rank > 0).map(|QrView { compact, .. }| {
        let order = compact.rows.min(compact.columns);
        Matrix::from(upper_triangle(compact.view().columns(0, order), order))
    });
    let z = decomposed.clone().map_or_else(|| finite_matrix(call, "z"), Ok)?;
    match (exact, norm.as_deref()) {
        (true, Some(norm)) => by_inverse(call, z, norm),
        (true, None) => {
            let values = singular_values(z.view(), 0, 0)?.values;
            Ok((values[0] / values[values.len() - 1]).into())
        }
        (false, None | Some("O" | "1" | "I")) => {
            let norm = norm.as_deref().unwrap_or("O");
            if call.choice("method")? == "direct" {
                return Ok(reciprocal(square_part(call, &z)?, norm).recip().into());
            }
            let triangle =
                if decomposed.is_some() { z.view().into_owned() } else { triangle_of(&z) };
            Ok(match call.arg::<bool>("LINPACK")? && norm != "I" {
                true => estimated_condition(&triangle).into(),
                false => reciprocal(triangle, norm).recip().into(),
            })
        }
        (false, Some(norm)) => bail!("the norm \"{norm}\" needs exact = TRUE"),
    }
}
