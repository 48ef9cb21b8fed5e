//! The QR decomposition, and what is computed from one.

use super::solve::{numeric_matrix, shaped_like};
use crate::eval::{Builtin, Call};
use crate::linalg::householder::{Qr, Reflections, upper_triangle};
use crate::linalg::pivoted::{self, Pivoted};
use crate::linalg::triangular::Triangular;
use crate::system::memory::room_for;
use crate::value::subscript::Positions;
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector, sym};
use crate::{bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("qr(x, ...)")
        .help("The QR decomposition of a matrix, with its rank.")
        .example("qr(cbind(1, 1:3, 2:4))$rank"),
    Builtin::new("qr.default(x, tol = 1e-07, LAPACK = FALSE, ...)", decompose).inert(&["tol"]),
    Builtin::new("is.qr(x)", |call| Ok(call.value("x")?.inherits("qr").into()))
        .help("Whether a value is a QR decomposition.")
        .example("is.qr(qr(diag(2)))"),
    Builtin::new("qr.R(qr, complete = FALSE, ...)", factor_r)
        .help("The triangular factor of a QR decomposition.")
        .example("qr.R(qr(cbind(1, 1:3)))"),
    Builtin::new("qr.Q(qr, complete = FALSE, Dvec)", factor_q)
        .help("The orthogonal factor of a QR decomposition.")
        .example("qr.Q(qr(cbind(1, 1:3)))"),
    Builtin::new("qr.X(qr, complete = FALSE, ncol)", original)
        .inert(&["complete"])
        .help("The matrix that a QR decomposition came from.")
        .example("qr.X(qr(cbind(1, 1:3)))"),
    Builtin::new("qr.qy(qr, y)", |call| transform(call, |qr, y| qr.reflections().apply(y, false)))
        .help("Q %*% y.")
        .example("qr.qy(qr(cbind(1, 1:3)), c(1, 0, 0))"),
    Builtin::new("qr.qty(qr, y)", |call| transform(call, |qr, y| qr.reflections().apply(y, true)))
        .help("t(Q) %*% y.")
        .example("qr.qty(qr(cbind(1, 1:3)), c(2, 3, 7))"),
    Builtin::new("qr.fitted(qr, y, k = qr$rank)", fitted)
        .help("The projection of y on the columns.")
        .example("qr.fitted(qr(cbind(1, 1:3)), c(2, 3, 7))"),
    Builtin::new("qr.resid(qr, y)", |call| transform(call, |qr, y| qr.project(y, false)))
        .help("What is left of y after its projection on the columns.")
        .example("qr.resid(qr(cbind(1, 1:3)), c(2, 3, 7))"),
    Builtin::new("qr.coef(qr, y)", coefficients)
        .help("Least squares coefficients from a QR decomposition.")
        .example("qr.coef(qr(cbind(1, 1:3)), c(2, 3, 7))"),
    Builtin::new("qr.solve(a, b, tol = 1e-07)", solve)
        .help("Solves a %*% x = b, by least squares if a is tall.")
        .example("qr.solve(cbind(1, 1:3), c(2, 3, 7))"),
    Builtin::new("solve.qr(a, b, ...)", solve),
];

/// The typed view of a `qr` object.
pub struct QrView {
    pub compact: Matrix,
    heads: Vector<f64>,
    pub pivot: Vec<usize>,
    pub rank: usize,
}

impl QrView {
    pub fn new(x: &Matrix, tolerance: f64) -> Result<Self> {
        Self::by(x, |x| Qr::new(x, tolerance))
    }

    fn by(x: &Matrix, decompose: impl FnOnce(DMatrix<f64>) -> Qr) -> Result<Self> {
        if x.elements().iter().any(|x| !x.is_finite()) {
            bail!("NA/NaN/Inf in foreign function call (arg 1)");
        }
        let Qr { compact, heads, pivot, rank } = decompose(x.view().into_owned());
        let mut dimnames = x.dimnames.clone();
        if let Some(Some(columns)) = dimnames.labels.get_mut(1) {
            *columns = Positions::from(pivot.clone()).gather(columns);
        }
        Ok(Self {
            compact: Matrix::from(compact).with_dimnames(dimnames),
            heads: heads.into(),
            pivot,
            rank,
        })
    }

    pub fn of(value: &Value) -> Option<Self> {
        let (compact, heads) =
            (Matrix::of(value.field("qr")?).ok()?, value.field("qraux")?.coerce::<f64>().ok()?);
        let pivot: Vec<usize> = value
            .field("pivot")?
            .coerce::<i32>()
            .ok()?
            .iter()
            .map(|&j| (j as usize).wrapping_sub(1))
            .collect();
        let rank = usize::try_from(value.field("rank")?.first::<i32>()?).ok()?;
        let fits = rank <= compact.rows.min(compact.columns).min(heads.len())
            && pivot.len() == compact.columns
            && pivot.iter().all(|&j| j < pivot.len());
        let view = fits.then_some(Self { compact, heads, pivot, rank })?;
        Some(if value.attribute("useLAPACK").is_some() {
            view.with_reflections_scaled()
        } else {
            view
        })
    }

    /// LAPACK stores a reflection's vector divided by its first element.
    fn with_reflections_scaled(mut self) -> Self {
        let rows = self.compact.rows.max(1);
        let columns = self.compact.elements_mut().chunks_mut(rows);
        for (k, (column, head)) in columns.zip(&self.heads).enumerate() {
            column.iter_mut().skip(k + 1).for_each(|x| *x *= head);
        }
        self
    }

    fn argument(call: &mut Call, name: &str) -> Result<Self> {
        Self::of(&call.value(name)?)
            .ok_or_else(|| error!("argument is not a QR decomposition").hint("make one with qr()"))
    }

    pub fn reflections(&self) -> Reflections<'_> {
        Reflections {
            compact: self.compact.elements(),
            rows: self.compact.rows,
            heads: &self.heads[..self.rank],
        }
    }

    /// Leaves in `y` its part inside the span of the columns, or the part outside.
    pub fn project(&self, y: &mut [f64], inside: bool) {
        self.reflections().apply(y, true);
        let (within, without) = y.split_at_mut(self.rank);
        if inside { without } else { within }.fill(0.0);
        self.reflections().apply(y, false);
    }

    /// Q times `matrix`, or its transpose times it.
    pub fn rotate(&self, mut matrix: DMatrix<f64>, transposed: bool) -> DMatrix<f64> {
        matrix
            .as_mut_slice()
            .chunks_mut(self.compact.rows.max(1))
            .for_each(|column| self.reflections().apply(column, transposed));
        matrix
    }

    /// Where each of the original columns is now.
    fn unpivot(&self) -> Vec<usize> {
        let mut positions = vec![0; self.pivot.len()];
        self.pivot.iter().enumerate().for_each(|(position, &j)| positions[j] = position);
        positions
    }

    fn original_names(&self) -> Option<Vector<Text>> {
        self.compact.column_names().map(|names| Positions::from(self.unpivot()).gather(&names))
    }
}

pub fn pivot_value(pivot: &[usize]) -> Value {
    pivot.iter().map(|&j| j as i32 + 1).collect()
}

fn decompose(call: &mut Call) -> Result<Value> {
    let (x, by_size): (_, bool) = (numeric_matrix(call, "x")?, call.arg("LAPACK")?);
    let QrView { compact, heads, pivot, rank } = if by_size {
        QrView::by(&x, |x| {
            let (Pivoted { factor, pivot, rank }, heads) = pivoted::qr(x);
            Qr { compact: factor, heads, pivot, rank }
        })?
    } else {
        QrView::new(&x, call.arg("tol")?)?
    };
    // What else a matrix carries, such as a design's `assign`, stays with it.
    let (mut compact, given) = (Value::from(compact), call.value("x")?);
    if !given.is_object() {
        let further = given.attributes().without(&[sym::DIM, sym::DIMNAMES, sym::NAMES]);
        compact = further.iter().fold(compact, |x, (name, value)| x.with_attribute(name, value));
    }
    Ok(Value::record([
        ("qr", compact),
        ("rank", rank.into()),
        ("qraux", heads.into()),
        ("pivot", pivot_value(&pivot)),
    ])
    .with_attribute("useLAPACK", by_size.then_some(true))
    .with_class(&["qr"]))
}

fn factor_r(call: &mut Call) -> Result<Value> {
    let compact = QrView::argument(call, "qr")?.compact;
    let rows = if call.arg("complete")? { compact.rows } else { compact.rows.min(compact.columns) };
    let row_names = compact.row_names().map(|names| Positions::all(rows).gather(&names));
    Ok(Matrix::from(upper_triangle(compact.view(), rows))
        .labelled(row_names, compact.column_names())
        .into())
}

fn factor_q(call: &mut Call) -> Result<Value> {
    let qr = QrView::argument(call, "qr")?;
    let rows = qr.compact.rows;
    let columns = if call.arg("complete")? { rows } else { rows.min(qr.compact.columns) };
    room_for::<f64>(rows * columns)?;
    let mut diagonal = DMatrix::identity(rows, columns);
    if let Some(factors) = call.given::<Vector<f64>>("Dvec")? {
        factors.iter().take(columns).enumerate().for_each(|(j, &factor)| diagonal[(j, j)] = factor);
    }
    Ok(Matrix::from(qr.rotate(diagonal, false)).into())
}

fn original(call: &mut Call) -> Result<Value> {
    let mut qr = QrView::argument(call, "qr")?;
    // The columns that were set aside were reflected too.
    qr.rank = qr.heads.len().min(qr.compact.rows).min(qr.compact.columns);
    let (rows, own) = (qr.compact.rows, qr.compact.columns);
    let usual = if call.arg("complete")? { rows.max(own) } else { own };
    let columns = call.given("ncol")?.unwrap_or(usual);
    if columns > rows.max(own) {
        bail!("'ncol' must be at most {}", rows.max(own));
    }
    room_for::<f64>(rows * columns)?;
    let triangle = upper_triangle(qr.compact.view(), rows).select_columns(&qr.unpivot());
    // Further columns are those of Q.
    let element = |i: usize, j: usize| if j < own { triangle[(i, j)] } else { f64::from(i == j) };
    let names = qr.original_names().and_then(|names| Some(names.get(..columns)?.to_vec().into()));
    Ok(Matrix::from(qr.rotate(DMatrix::from_fn(rows, columns, element), false))
        .labelled(qr.compact.row_names(), names)
        .into())
}

fn right_side(qr: &QrView, call: &mut Call, name: &str) -> Result<Matrix> {
    let y = numeric_matrix(call, name)?;
    if y.rows != qr.compact.rows {
        bail!("'qr' and 'y' must have the same number of rows");
    }
    Ok(y)
}

fn transform(call: &mut Call, change: fn(&QrView, &mut [f64])) -> Result<Value> {
    let qr = QrView::argument(call, "qr")?;
    transform_by(call, qr, change)
}

fn fitted(call: &mut Call) -> Result<Value> {
    let qr = QrView::argument(call, "qr")?;
    let rank = call.given("k")?.unwrap_or(qr.rank);
    if rank > qr.rank {
        bail!("'k' is too large");
    }
    transform_by(call, QrView { rank, ..qr }, |qr, y| qr.project(y, true))
}

fn transform_by(call: &mut Call, qr: QrView, change: fn(&QrView, &mut [f64])) -> Result<Value> {
    let y = right_side(&qr, call, "y")?;
    let mut changed = y.view().into_owned();
    changed.as_mut_slice().chunks_mut(y.rows.max(1)).for_each(|column| change(&qr, column));
    Ok(shaped_like(Matrix::from(changed).with_dimnames(y.dimnames), &call.value("y")?))
}

fn coefficients(call: &mut Call) -> Result<Value> {
    let qr = QrView::argument(call, "qr")?;
    let y = right_side(&qr, call, "y")?;
    Ok(shaped_like(solution(&qr, &y, NA_REAL)?, &call.value("y")?))
}

/// The least squares solution, with `filler` for the columns that were set aside.
fn solution(qr: &QrView, y: &Matrix, filler: f64) -> Result<Matrix> {
    let (mut effects, positions) = (qr.rotate(y.view().into_owned(), true), qr.unpivot());
    let triangle = Triangular::upper(qr.compact.view(), qr.rank);
    if triangle.zero_pivot().is_some() {
        bail!("exact singularity in 'qr.coef'");
    }
    triangle.solve(&mut effects, false);
    let x = DMatrix::from_fn(positions.len(), y.columns, |j, k| {
        if positions[j] < qr.rank { effects[(positions[j], k)] } else { filler }
    });
    Ok(Matrix::from(x).labelled(qr.original_names(), y.column_names()))
}

fn solve(call: &mut Call) -> Result<Value> {
    let qr = match QrView::of(&call.value("a")?) {
        Some(qr) => qr,
        None if call.has_parameter("tol") => {
            QrView::new(&numeric_matrix(call, "a")?, call.arg("tol")?)?
        }
        None => QrView::argument(call, "a")?,
    };
    let (rows, columns) = (qr.compact.rows, qr.compact.columns);
    if qr.rank != rows.min(columns) {
        return Err(error!("singular matrix 'a' in solve").hint(format!(
            "its rank is {}; qr.coef() gives a solution, with NA for the dependent columns",
            qr.rank
        )));
    } else if call.supplied("b") {
        return Ok(shaped_like(
            solution(&qr, &right_side(&qr, call, "b")?, 0.0)?,
            &call.value("b")?,
        ));
    } else if rows != columns {
        bail!("only square matrices can be inverted");
    }
    solution(
        &qr,
        &Matrix::from(DMatrix::identity(rows, rows)).labelled(None, qr.compact.row_names()),
        0.0,
    )
    .map(Into::into)
}
