//! Matrices whose cells depend on their row and column, and questions about such patterns.

use super::dimensions::dim_of;
use super::transposing::transposed;
use crate::eval::{Builtin, Call, converted};
use crate::system::memory::allocate;
use crate::value::combine::concatenate;
use crate::value::subscript::Positions;
use crate::value::{Arg, Factor, Kind, Logical, Matrix, NA_INTEGER, Result, Text, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("row(x, as.factor = FALSE)", |call| cell_numbers(call, 0))
        .help("A matrix that holds each cell's row number.")
        .example("row(diag(2))"),
    Builtin::new("col(x, as.factor = FALSE)", |call| cell_numbers(call, 1))
        .help("A matrix that holds each cell's column number.")
        .example("col(diag(2))"),
    Builtin::new("upper.tri(x, diag = FALSE)", |call| triangle(call, |i, j| i < j))
        .help("Which cells lie above the diagonal.")
        .example("upper.tri(diag(3))"),
    Builtin::new("lower.tri(x, diag = FALSE)", |call| triangle(call, |i, j| i > j))
        .help("Which cells lie below the diagonal.")
        .example("lower.tri(diag(3), diag = TRUE)"),
    Builtin::new("toeplitz(x, r = NULL, symmetric = is.null(r))", toeplitz)
        .inert(&["symmetric"])
        .help("A matrix that is constant along each diagonal, from its first column.")
        .example("toeplitz(0.5^(0:2))"),
    Builtin::new("embed(x, dimension = 1)", embed)
        .help("A series beside its lagged values, one lag to a column.")
        .example("embed(1:5, 2)"),
    Builtin::generic("isSymmetric(object, ...)")
        .help("Whether a matrix equals its transpose, up to rounding.")
        .example("isSymmetric(diag(2))"),
    Builtin::new(
        "isSymmetric.matrix(object, tol = 100 * .Machine$double.eps, tol1 = 8 * tol, \
         trans = \"C\", ...)",
        is_symmetric,
    )
    .inert(&["check.attributes", "tol", "tol1", "trans"]),
    Builtin::new("max.col(m, ties.method = c(\"random\", \"first\", \"last\"))", max_col)
        .help("The column that holds each row's largest value.")
        .example("max.col(rbind(c(1, 5), c(7, 2)))"),
];

/// `cell(i, j)` for each row and column, in the order in which a matrix is stored.
fn cells<T>(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> T) -> Result<Vec<T>> {
    let mut cells = allocate(rows.saturating_mul(columns))?;
    (0..columns).for_each(|j| cells.extend((0..rows).map(|i| cell(i, j))));
    Ok(cells)
}

fn shape(call: &mut Call, x: &Value) -> Result<Option<(usize, usize)>> {
    Ok(match dim_of(call, x)?.as_deref() {
        Some(&[rows, columns]) if rows.min(columns) >= 0 => Some((rows as usize, columns as usize)),
        _ => None,
    })
}

fn cell_numbers(call: &mut Call, dimension: usize) -> Result<Value> {
    let x = call.value("x")?;
    let Some((rows, columns)) = shape(call, &x)? else {
        bail!("a matrix-like object is required as argument to '{}'", call.name())
    };
    let numbers = cells(rows, columns, |i, j| [i, j][dimension] as i32 + 1)?;
    let numbers: Value = match call.arg("as.factor")? {
        true => {
            let labels = call.invoke(["rownames", "colnames"][dimension], args![x, false, ""])?;
            Factor::new(numbers, labels.into_vector()?, false).into()
        }
        false => numbers.into(),
    };
    Ok(numbers.with_dim(&[rows, columns]))
}

fn triangle(call: &mut Call, is_inside: fn(usize, usize) -> bool) -> Result<Value> {
    let (x, with_diagonal): (_, bool) = (call.value("x")?, call.arg("diag")?);
    let (rows, columns) = shape(call, &x)?.unwrap_or((x.len(), 1));
    let inside =
        cells(rows, columns, |i, j| Logical::from(is_inside(i, j) || with_diagonal && i == j))?;
    Ok(Value::from(inside).with_dim(&[rows, columns]))
}

fn toeplitz(call: &mut Call) -> Result<Value> {
    let column = call.value("x")?;
    let row = match call.given::<Value>("r")? {
        Some(row) if call.given("symmetric")? != Some(true) => row,
        _ => column.clone(),
    };
    for (given, name) in [(&column, 'x'), (&row, 'r')] {
        if given.dim().is_some() || matches!(given.kind(), Kind::Null | Kind::Other) {
            bail!("'{name}' is not a vector");
        }
    }
    if column.first::<Text>() != row.first() {
        call.warn("x[1] != r[1]; using x[1] for diagonal")?;
    }
    let (rows, columns) = (column.len(), row.len());
    let sources = cells(rows, columns, |i, j| if i >= j { i - j } else { rows + j - i })?;
    Ok(concatenate([&column, &row])?.gather(&sources.into()).with_dim(&[rows, columns]))
}

fn embed(call: &mut Call) -> Result<Value> {
    let (x, lags): (_, usize) = (call.value("x")?, call.arg("dimension")?);
    let (length, series) = x.matrix_shape().unwrap_or((x.len(), 1));
    if !x.is_atomic() {
        bail!("'x' is not a vector or matrix");
    } else if !(1..=length).contains(&lags) {
        bail!("wrong embedding dimension");
    }
    let (rows, columns) = (length - lags + 1, lags * series);
    let sources = cells(rows, columns, |i, j| j % series * length + i + lags - 1 - j / series)?;
    let lagged = x.gather(&sources.into()).with_dim(&[rows, columns]);
    if x.dim().is_some() { lagged.coerce_to(x.kind().max(Kind::Real)) } else { Ok(lagged) }
}

fn is_symmetric(call: &mut Call) -> Result<Value> {
    let x = call.value("object")?;
    let Some((size, _)) = x.matrix_shape().filter(|(rows, columns)| rows == columns) else {
        return Ok(false.into());
    };
    let tolerance = call.given("tol")?.unwrap_or(100.0 * f64::EPSILON);
    let line_tolerance =
        if call.supplied("tol1") { call.optional("tol1")? } else { Some(8.0 * tolerance) };
    let turned = transposed(&x, size, size)?
        .with_attributes(x.attributes().clone())
        .with_dimnames(x.dimnames().pick(&[1, 0]));
    let extra: Vec<Arg> = call.raw_dots().cloned().collect();
    let mut are_near = |a: Value, b: Value, tolerance: f64| -> Result<bool> {
        let args = [args![a, b, "tolerance" => tolerance], extra.clone()].concat();
        Ok(call.invoke("all.equal", args)?.is_true())
    };
    // The outermost two rows and columns are held to a tolerance of their own.
    if let Some(tolerance) = line_tolerance.filter(|_| size > 1) {
        for j in [0, 1, size - 2, size - 1] {
            let column = Positions::column(j, size);
            if !are_near(turned.gather(&column), x.gather(&column), tolerance)? {
                return Ok(false.into());
            }
        }
    }
    Ok(are_near(x, turned, tolerance)?.into())
}

fn max_col(call: &mut Call) -> Result<Value> {
    /// When ties are broken at random, values this close, relative to the row's largest, are tied.
    const NEARLY: f64 = 1e-5;
    let (m, ties): (Matrix, _) = (call.arg("m")?, call.choice("ties.method")?);
    let (is_random, takes_last) = (ties == "random", ties == "last");
    let mut best_in = |row: &[f64]| -> Result<i32> {
        if row.is_empty() || row.iter().any(|x| x.is_nan()) {
            return Ok(NA_INTEGER);
        }
        let finite = row.iter().filter(|x| x.is_finite());
        let slack =
            if is_random { NEARLY * finite.fold(0.0, |most, x| x.abs().max(most)) } else { 0.0 };
        let mut top = row[0];
        let mut best = 1;
        let mut tied = 1.0;
        for (&x, column) in row[1..].iter().zip(2..) {
            if x > top + slack {
                (top, best, tied) = (x, column, 1.0);
            } else if x >= top - slack {
                tied += 1.0;
                if takes_last || is_random && tied * uniform_draw(call)? < 1.0 {
                    best = column;
                }
            }
        }
        Ok(best)
    };
    let (cells, mut row) = (&m.elements()[..], Vec::with_capacity(m.columns));
    let mut columns = Vec::with_capacity(m.rows);
    for i in 0..m.rows {
        row.clear();
        row.extend(cells.iter().skip(i).step_by(m.rows));
        columns.push(best_in(&row)?);
    }
    Ok(columns.into())
}

fn uniform_draw(call: &mut Call) -> Result<f64> {
    converted(call.invoke("runif", args![1])?, "runif")
}
