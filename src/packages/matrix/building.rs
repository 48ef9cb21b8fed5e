//! Block-diagonal matrices and their kin, and the rank.

use crate::args;
use crate::eval::{Builtin, Call, component, converted};
use crate::system::memory::filled;
use crate::value::{Arg, Matrix, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("bdiag(...)", block_diagonal)
        .help("A matrix with the given ones along its diagonal, and zeros elsewhere.")
        .example("bdiag(diag(2), matrix(1:4, 2))"),
    Builtin::new("Diagonal(n, x = 1)", |call| {
        let x = call.value("x")?;
        let order = call.optional("n")?.unwrap_or(x.len());
        call.invoke("diag", args![x, order, "names" => false])
    })
    .help("A diagonal matrix of order n.")
    .example("Diagonal(x = 1:3)"),
    Builtin::new("Matrix(data = NA, nrow, ncol, byrow, dimnames, sparse, doDiag)", general)
        .inert(&["sparse", "doDiag"])
        .help("Like matrix.")
        .example("Matrix(1:6, 2)"),
    Builtin::new("rankMatrix(x, tol = NULL)", rank)
        .help("The rank of a matrix, by its singular values.")
        .example("rankMatrix(cbind(1, 1:3, 2:4))[1]"),
];

fn block_diagonal(call: &mut Call) -> Result<Value> {
    let mut given = call.dots_list()?;
    if let Some([list @ Value::List(_)]) = given.elements::<Value>() {
        given = list.clone();
    }
    let blocks = given.coerce::<Value>()?.into_vec().into_iter().map(|it| converted(it, "..."));
    let blocks: Vec<Matrix> = blocks.collect::<Result<_>>()?;
    let rows: usize = blocks.iter().map(|block| block.rows).sum();
    let columns: usize = blocks.iter().map(|block| block.columns).sum();
    let mut cells = filled(rows.saturating_mul(columns), 0.0)?;
    let mut start = 0;
    for block in &blocks {
        for column in block.each_column() {
            cells[start..start + block.rows].copy_from_slice(column);
            start += rows;
        }
        start += block.rows;
    }
    Ok(Matrix::new(cells, rows, columns).into())
}

fn general(call: &mut Call) -> Result<Value> {
    let mut args = args![call.value("data")?];
    for name in ["nrow", "ncol", "byrow", "dimnames"] {
        args.extend(call.optional::<Value>(name)?.map(|value| Arg::named(name, value)));
    }
    call.invoke(if args.len() == 1 { "as.matrix" } else { "matrix" }, args)
}

fn rank(call: &mut Call) -> Result<Value> {
    let x: Matrix = call.arg("x")?;
    let tolerance = call.optional("tol")?.unwrap_or(x.rows.max(x.columns) as f64 * f64::EPSILON);
    let values: Vector<f64> = component(&call.invoke("svd", args![x, 0, 0])?, "d")?;
    let largest = values.iter().copied().fold(0.0, f64::max);
    let rank = values.iter().filter(|&&value| value > tolerance * largest).count();
    Ok(Value::from(rank)
        .with_attribute("method", "tolNorm2")
        .with_attribute("useGrad", false)
        .with_attribute("tol", tolerance))
}
