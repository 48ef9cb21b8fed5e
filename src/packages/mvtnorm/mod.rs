//! The multivariate normal and t distributions. The real package's probabilities are compiled code,
//! so this one replaces it.

crate::builtin_modules! {
    help { "help.md" }
    files {
        mod densities;
        mod draws;
        mod probabilities;
    }
}

use crate::eval::{Call, Package};
use crate::library::matrix::spectral::finite_matrix;
use crate::system::memory::room_for;
use crate::value::{Matrix, Result};
use crate::{bail, error};
use nalgebra::DMatrix;

pub const PACKAGE: Package =
    Package::new("mvtnorm", "1.4-2", "The multivariate normal and t distributions", BUILTINS);

/// The argument `sigma`, for `size` variables. By default they are independent, with variance 1.
fn covariance(call: &mut Call, size: usize) -> Result<Matrix> {
    let is_checked = call.has_parameter("checkSymmetry") && call.arg("checkSymmetry")?;
    if !call.supplied("sigma") {
        room_for::<f64>(size.saturating_mul(size))?;
        return Ok(DMatrix::identity(size, size).into());
    }
    let sigma = finite_matrix(call, "sigma")?;
    if sigma.view().shape() != (size, size) {
        return Err(error!("mean and sigma have non-conforming size")
            .hint(format!("there are {size} variables, so sigma must be {size} x {size}")));
    } else if is_checked && !is_nearly_symmetric(&sigma) {
        bail!("sigma must be a symmetric matrix");
    }
    Ok(sigma)
}

/// A covariance matrix is often the result of `solve`, so half the digits are enough.
fn is_nearly_symmetric(x: &Matrix) -> bool {
    (x.view() - x.view().transpose()).amax() <= f64::EPSILON.sqrt() * x.view().amax()
}

/// The argument `df`, in which 0 means the normal distribution, as infinity does.
fn degrees_of_freedom(call: &mut Call) -> Result<f64> {
    let df = if call.has_parameter("df") { call.arg("df")? } else { 0.0 };
    match df {
        0.0 => Ok(f64::INFINITY),
        0.0.. => Ok(df),
        _ => bail!("'df' must not be negative or missing"),
    }
}
