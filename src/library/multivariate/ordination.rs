//! Relatives of principal components: classical scaling and canonical correlation.

use crate::eval::{Builtin, Call};
use crate::linalg::householder::Qr;
use crate::linalg::least_squares::TOLERANCE;
use crate::linalg::spectral::{Spectrum, general_eigen, singular_values, symmetric_eigen};
use crate::linalg::sum::mean;
use crate::linalg::triangular::Triangular;
use crate::value::subscript::Positions;
use crate::value::{Matrix, Result, Value};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "cmdscale(d, k = 2, eig = FALSE, add = FALSE, x.ret = FALSE, list. = eig || add || x.ret)",
        classical_scaling,
    )
    .inert(&["eig", "x.ret"])
    .help("Points in k dimensions whose distances are near the given ones.")
    .example("cmdscale(dist(USArrests[1:5, ]))"),
    Builtin::new("cancor(x, y, xcenter = TRUE, ycenter = TRUE)", canonical_correlations)
        .help("The combinations of x and of y that are most correlated.")
        .example("cancor(mtcars[1:2], mtcars[3:5])$cor"),
];

fn doubly_centred(x: &DMatrix<f64>) -> DMatrix<f64> {
    let (rows, columns, all) = (x.column_mean(), x.row_mean(), x.mean());
    x.map_with_location(|i, j, x| x - rows[i] - columns[j] + all)
}

/// The least that makes distances Euclidean when it is added to each (Cailliez, 1983).
fn additive_constant(distances: DMatrix<f64>) -> Result<f64> {
    let n = distances.nrows();
    let mut blocks = DMatrix::<f64>::zeros(2 * n, 2 * n);
    blocks.view_mut((0, n), (n, n)).copy_from(&-doubly_centred(&distances.map(|d| d * d)));
    blocks.view_mut((n, 0), (n, n)).fill_diagonal(-1.0);
    blocks.view_mut((n, n), (n, n)).copy_from(&(doubly_centred(&distances) * 2.0));
    Ok(match general_eigen(blocks.as_view())? {
        Spectrum::Real(found) => found.values.into_iter().fold(0.0, f64::max),
        Spectrum::Complex { values, .. } => values.iter().map(|value| value.re).fold(0.0, f64::max),
    })
}

fn classical_scaling(call: &mut Call) -> Result<Value> {
    let (given, k) = (call.value("d")?, call.arg::<usize>("k")?);
    let distances = Matrix::of(&call.invoke("as.matrix", args![&given])?)?;
    let names = if given.inherits("dist") {
        given.attribute("Labels").map(|labels| labels.coerce()).transpose()?
    } else {
        distances.row_names()
    };
    let n = distances.rows;
    if distances.elements().iter().any(|d| !d.is_finite()) {
        bail!("NA values not allowed in 'd'");
    } else if n != distances.columns {
        bail!("distances must be result of 'dist' or a square matrix");
    } else if !(1..n).contains(&k) {
        bail!("'k' must be in {{1, 2, ..  n - 1}}");
    }
    let added =
        if call.arg("add")? { additive_constant(distances.view().into_owned())? } else { 0.0 };
    let squares = distances
        .view()
        .map_with_location(|i, j, d| if i == j { d * d } else { (d + added).powi(2) });
    let centred = doubly_centred(&squares);
    let found = symmetric_eigen((&centred / -2.0).as_view(), true)?;
    let kept = found.values[..k].iter().take_while(|&&value| value > 0.0).count();
    if kept < k {
        call.warn(format!("only {kept} of the first {k} eigenvalues are > 0"))?;
    }
    let (values, vectors) = (found.values, found.vectors.unwrap_or_default());
    let points = DMatrix::from_fn(n, kept, |i, j| vectors[(i, j)] * values[j].sqrt());
    let points = Value::from(Matrix::from(points).labelled(names, None));
    if !call.arg::<bool>("list.")? {
        return Ok(points);
    }
    let share = |size: fn(f64) -> f64| {
        values[..kept].iter().sum::<f64>() / values.iter().copied().map(size).sum::<f64>()
    };
    let fit = vec![share(f64::abs), share(|value| value.max(0.0))];
    Ok(Value::record([
        ("points", points),
        ("eig", call.arg::<bool>("eig")?.then_some(values).into()),
        ("x", call.arg::<bool>("x.ret")?.then(|| Matrix::from(centred)).into()),
        ("ac", added.into()),
        ("GOF", fit.into()),
    ]))
}

/// One side of a canonical correlation, centred and decomposed.
struct Side {
    x: Matrix,
    centre: Value,
    qr: Qr,
}

impl Side {
    fn new(call: &mut Call, name: &str) -> Result<Self> {
        let x: Matrix = call.arg(name)?;
        if x.elements().is_empty() || x.elements().iter().any(|x| !x.is_finite()) {
            bail!("'{name}' must have numbers, all of them finite");
        }
        let centre = match call.value(&format!("{name}center"))? {
            flag if flag.is_true() => {
                x.each_column().map(mean).collect::<Value>().with_names(x.column_names())
            }
            given => call.invoke("rep_len", args![given.coerce::<f64>()?, x.columns])?,
        };
        let centres = centre.coerce::<f64>()?;
        let qr = Qr::new(x.view().map_with_location(|_, j, x| x - centres[j]), TOLERANCE);
        if qr.rank == 0 {
            bail!("'{name}' has rank 0");
        }
        Ok(Self { x, centre, qr })
    }

    fn coefficients(&self, mut directions: DMatrix<f64>) -> Value {
        Triangular::upper(&self.qr.compact, self.qr.rank).solve(&mut directions, false);
        let kept = Positions::from(self.qr.pivot[..self.qr.rank].to_vec());
        let names = self.x.column_names().map(|names| kept.gather(&names));
        Matrix::from(directions).labelled(names, None).into()
    }
}

fn canonical_correlations(call: &mut Call) -> Result<Value> {
    let (x, y) = (Side::new(call, "x")?, Side::new(call, "y")?);
    if x.x.rows != y.x.rows {
        bail!("unequal number of rows in 'cancor'");
    }
    let mut cosines = DMatrix::identity(x.x.rows, y.qr.rank);
    for column in cosines.as_mut_slice().chunks_mut(x.x.rows) {
        y.qr.reflections().apply(column, false);
        x.qr.reflections().apply(column, true);
    }
    let found = singular_values(cosines.rows(0, x.qr.rank), x.qr.rank, y.qr.rank)?;
    Ok(Value::record([
        ("cor", found.values.into()),
        ("xcoef", x.coefficients(found.u)),
        ("ycoef", y.coefficients(found.v)),
        ("xcenter", x.centre),
        ("ycenter", y.centre),
    ]))
}
