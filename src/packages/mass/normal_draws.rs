//! Draws from the multivariate normal distribution.

use crate::eval::{Builtin, Call, component};
use crate::library::distributions::random::with_generator;
use crate::library::matrix::solve::operand;
use crate::linalg::product::{Operand, multiply};
use crate::stats::distributions::Normal;
use crate::stats::random::Draw;
use crate::system::memory::filled;
use crate::value::{Matrix, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "mvrnorm(n = 1, mu, Sigma, tol = 1e-6, empirical = FALSE, EISPACK = FALSE)",
    multivariate_normal_draws,
)
.unsupported(&["EISPACK"])
.help("Random rows from the multivariate normal distribution, as in the package MASS.")
.example("mvrnorm(3, mu = c(0, 0), Sigma = matrix(c(1, 0.5, 0.5, 1), 2))")];

fn multivariate_normal_draws(call: &mut Call) -> Result<Value> {
    let (n, mean): (usize, Vector<f64>) = (call.arg("n")?, call.arg("mu")?);
    let (covariance, p) = (call.arg::<Matrix>("Sigma")?, mean.len());
    if covariance.view().shape() != (p, p) {
        return Err(error!("incompatible arguments")
            .hint(format!("mu has {p} elements, so Sigma must be {p} x {p}")));
    }
    let root = square_root(call, covariance.clone())?;
    let mut noise = filled(n.saturating_mul(p), 0.0)?;
    with_generator(call.session, |generator| Normal::STANDARD.draw(generator, &mut noise))?;
    let noise = Matrix::new(noise, n, p);
    let noise = if call.arg("empirical")? { whitened(call, noise)? } else { noise };
    let mut draws = multiply(operand(&noise), Operand::new(&root, (p, p), true))?;
    draws.column_iter_mut().zip(&mean).for_each(|(mut column, &mean)| column.add_scalar_mut(mean));
    let names = call.value("mu")?.names().or_else(|| covariance.row_names());
    let draws = Value::from(Matrix::from(draws).labelled(None, names));
    Ok(if n == 1 { draws.dropped() } else { draws })
}

/// The eigenvectors, each times the root of its eigenvalue.
fn square_root(call: &mut Call, covariance: Matrix) -> Result<Vec<f64>> {
    let spectrum = call.invoke("eigen", args![covariance, "symmetric" => true])?;
    let (values, vectors): (Vector<f64>, Matrix) =
        (component(&spectrum, "values")?, component(&spectrum, "vectors")?);
    let least = -call.arg::<f64>("tol")? * values.first().map_or(0.0, |greatest| greatest.abs());
    if values.iter().any(|&value| value < least) {
        return Err(error!("'Sigma' is not positive definite")
            .hint("no variables can have these variances and covariances together"));
    }
    let columns = vectors.each_column().zip(&values);
    Ok(columns
        .flat_map(|(vector, value)| vector.iter().map(|x| x * value.max(0.0).sqrt()))
        .collect())
}

/// Principal components, scaled: their sample means are zero, and their covariance the identity.
fn whitened(call: &mut Call, noise: Matrix) -> Result<Matrix> {
    let (n, p) = noise.view().shape();
    if n <= p {
        bail!("empirical = TRUE needs n to be greater than the length of mu");
    }
    let centred = call.invoke("scale", args![noise, true, false])?;
    let axes = component::<Value>(&call.invoke("svd", args![&centred, "nu" => 0])?, "v")?;
    let scores = call.invoke("%*%", args![centred, axes])?;
    Matrix::of(&call.invoke("scale", args![scores, false, true])?)
}
