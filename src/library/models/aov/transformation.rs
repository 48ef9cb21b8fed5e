//! Contrasts among repeated measures, from the arguments `T`, `M`, `X`, `idata` and `Sigma`.

use crate::eval::{Call, converted};
use crate::linalg::householder::Qr;
use crate::linalg::least_squares::TOLERANCE;
use crate::print::deparse::Deparser;
use crate::print::format::format_reals;
use crate::value::{DataFrame, Matrix, Result, Value};
use crate::{args, bail, error};
use nalgebra::DMatrix;

pub struct Transformation {
    /// A row for each contrast and a column for each response.
    contrasts: DMatrix<f64>,
    /// The inverse of the Cholesky factor of the covariance that sphericity gives the contrasts.
    whitening: DMatrix<f64>,
    /// The lines that describe it in a heading.
    pub note: Vec<String>,
}

fn finite(value: Value, name: &str) -> Result<DMatrix<f64>> {
    let matrix: Matrix = converted(value, name)?;
    if matrix.elements().iter().any(|x| !x.is_finite()) {
        bail!("infinite or missing values in '{name}'");
    }
    Ok(matrix.view().into_owned())
}

fn independent_columns(x: DMatrix<f64>) -> DMatrix<f64> {
    let qr = Qr::new(x.clone(), TOLERANCE);
    x.select_columns(&qr.pivot[..qr.rank])
}

fn spelled_rows(call: &Call, x: &DMatrix<f64>) -> Vec<String> {
    let cells = format_reals(x.transpose().as_slice(), call.style().digits, 0);
    cells.chunks(x.ncols().max(1)).map(|row| row.join(" ")).collect()
}

/// The projection on what a formula or a matrix spans, and the lines that show it.
fn projection(
    call: &mut Call,
    name: &str,
    responses: usize,
) -> Result<(DMatrix<f64>, Vec<String>)> {
    let given = call.value(name)?;
    let (columns, lines) = if given.inherits("formula") {
        let index = || DataFrame::from_columns([("index", (1..=responses as i32).collect())]);
        let data = call.given::<Value>("idata")?.unwrap_or_else(|| index().into());
        let design = call.invoke("model.matrix", args![&given, "data" => data])?;
        (finite(design, name)?, Deparser::default().lines(&given))
    } else {
        let columns = finite(given, name)?;
        let lines = spelled_rows(call, &columns.transpose());
        (columns, lines)
    };
    if columns.nrows() != responses {
        return Err(error!(
            "'{name}' has {} rows, and there are {responses} responses",
            columns.nrows()
        )
        .hint("idata needs one row for each column of the response"));
    }
    let columns = independent_columns(columns);
    if columns.is_empty() {
        return Ok((DMatrix::zeros(responses, responses), lines));
    }
    let basis = columns.qr().q();
    Ok((&basis * basis.transpose(), lines))
}

/// Independent rows of the difference between the projections on `M` and on `X`.
fn between_projections(call: &mut Call, responses: usize) -> Result<(DMatrix<f64>, Vec<String>)> {
    let (mut difference, mut note) = (DMatrix::identity(responses, responses), Vec::new());
    let titled =
        |title: &str, lines: Vec<String>| [vec![title.into()], lines, vec!["".into()]].concat();
    if call.supplied("M") {
        let (outer, lines) = projection(call, "M", responses)?;
        difference = outer;
        note = titled("\nContrasts spanned by", lines);
    }
    if call.supplied("X") {
        let (inner, lines) = projection(call, "X", responses)?;
        difference -= inner;
        note = [titled("\nContrasts orthogonal to", lines), note].concat();
    } else {
        // As in R, M alone goes unmentioned.
        note.clear();
    }
    difference.apply(|x| *x = if x.abs() < TOLERANCE { 0.0 } else { *x });
    Ok((independent_columns(difference).transpose(), note))
}

impl Transformation {
    pub fn from_call(call: &mut Call, responses: usize) -> Result<Self> {
        let (contrasts, note) = match call.given("T")? {
            Some(given) => {
                let contrasts = finite(given, "T")?;
                let note = [vec!["\nContrast matrix".into()], spelled_rows(call, &contrasts)];
                (contrasts, note.concat())
            }
            None => between_projections(call, responses)?,
        };
        if contrasts.ncols() != responses {
            bail!("'T' must have a column for each of the {responses} responses");
        } else if contrasts.is_empty() {
            return Err(
                error!("no contrasts are left to test").hint("M must span more than X does")
            );
        }
        let covariance = match call.given("Sigma")? {
            Some(given) => finite(given, "Sigma")?,
            None => DMatrix::identity(responses, responses),
        };
        if covariance.shape() != (responses, responses) {
            bail!("'Sigma' must have a row and a column for each of the {responses} responses");
        }
        let factor = (&contrasts * covariance * contrasts.transpose()).cholesky();
        let Some(whitening) = factor.and_then(|factor| factor.l().try_inverse()) else {
            bail!("the contrasts must be independent, and 'Sigma' positive definite")
        };
        Ok(Self { contrasts, whitening, note })
    }

    /// The sums of squares and products of the contrasts, from those of the responses.
    pub fn of(&self, products: &DMatrix<f64>) -> DMatrix<f64> {
        &self.contrasts * products * self.contrasts.transpose()
    }

    /// Those of the contrasts in the units in which sphericity makes them a multiple of I.
    pub fn whitened(&self, products: &DMatrix<f64>) -> DMatrix<f64> {
        &self.whitening * products * self.whitening.transpose()
    }
}
