//! Distances between the rows of a matrix.

use crate::eval::{Builtin, Call, choose};
use crate::library::descriptive::covariance::numeric_table;
use crate::library::descriptive::sample::method_call;
use crate::print::Style;
use crate::print::elements::spell_reals;
use crate::print::text::{Align, justified};
use crate::stats::distance::Metric;
use crate::system::interrupt;
use crate::system::memory::{allocate, filled};
use crate::value::{Dimnames, Matrix, NA_REAL, Result, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("dist(x, method = \"euclidean\", diag = FALSE, upper = FALSE, p = 2)", distances)
        .help("The distance between each two rows of a matrix.")
        .example("dist(matrix(c(0, 3, 0, 4), 2))"),
    Builtin::generic("as.dist(m, diag = FALSE, upper = FALSE)")
        .help("Takes the lower triangle of a matrix as distances.")
        .example("as.dist(matrix(c(0, 3, 3, 0), 2))"),
    Builtin::new("as.dist.default(m, diag = FALSE, upper = FALSE)", as_distances),
    Builtin::new("as.matrix.dist(x, ...)", |call| Ok(square(&call.value("x")?)?.into())),
    Builtin::new("labels.dist(object, ...)", |call| {
        Ok(call.value("object")?.attribute("Labels").into())
    }),
    Builtin::new("format.dist(x, ...)", |call| {
        let arguments = [args![call.value("x")?.bare()], call.dots()?].concat();
        call.invoke("format", arguments)
    }),
    Builtin::new(
        "print.dist(x, diag = NULL, upper = NULL, digits = NULL, justify = \"none\", \
         right = TRUE, ...)",
        print_distances,
    )
    .invisible()
    .inert(&["diag", "upper", "digits", "justify", "right"])
    .unsupported(&["..."]),
];

/// Rows and columns of the lower triangle, by column.
fn lower_triangle(n: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..n).flat_map(move |j| (j + 1..n).map(move |i| (i, j)))
}

fn pairs_among(n: usize) -> usize {
    n.saturating_mul(n.saturating_sub(1)) / 2
}

fn distances(call: &mut Call) -> Result<Value> {
    let names = ["euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski"];
    let chosen = choose(&call.arg::<String>("method")?.replace("euclidian", "euclidean"), &names)
        .map_err(|_| {
        error!("invalid distance method").hint(format!("choose among {}", names.join(", ")))
    })?;
    let power: f64 = call.arg("p")?;
    let metric = [
        Metric::Euclidean,
        Metric::Maximum,
        Metric::Manhattan,
        Metric::Canberra,
        Metric::Binary,
        Metric::Minkowski(power),
    ][chosen];
    let is_minkowski = matches!(metric, Metric::Minkowski(_));
    if is_minkowski && !(power.is_finite() && power > 0.0) {
        bail!("distance(): invalid p");
    }
    let given = call.value("x")?;
    let x = if given.inherits("dist") {
        square(&given)?
    } else {
        Matrix::of(&numeric_table(call, given)?)?
    };
    let by_row = x.view().transpose();
    let row = |i: usize| &by_row.as_slice()[i * x.columns..][..x.columns];
    let mut found = allocate(pairs_among(x.rows))?;
    for j in 0..x.rows {
        interrupt::poll()?;
        found.extend((j + 1..x.rows).map(|i| metric.between(row(i), row(j)).unwrap_or(NA_REAL)));
    }
    Ok(Value::from(found)
        .with_attribute("Size", x.rows)
        .with_attribute("Labels", x.row_names())
        .with_attribute("Diag", call.arg::<bool>("diag")?)
        .with_attribute("Upper", call.arg::<bool>("upper")?)
        .with_attribute("method", names[chosen])
        .with_attribute("p", is_minkowski.then_some(power))
        .with_attribute("call", call.matched()?)
        .with_class(&["dist"]))
}

fn as_distances(call: &mut Call) -> Result<Value> {
    let mut distances = call.value("m")?;
    if !distances.inherits("dist") {
        let m: Matrix = call.arg("m")?;
        if m.rows != m.columns {
            bail!("non-square matrix");
        }
        distances = lower_triangle(m.rows)
            .map(|(i, j)| m.at(i, j))
            .collect::<Value>()
            .with_attribute("Labels", m.row_names().or(m.column_names()))
            .with_attribute("Size", m.rows)
            .with_attribute("call", method_call(call)?)
            .with_class(&["dist"]);
    }
    for (parameter, attribute) in [("diag", "Diag"), ("upper", "Upper")] {
        if call.supplied(parameter) || distances.attribute(attribute).is_none() {
            distances = distances.with_attribute(attribute, call.arg::<bool>(parameter)?);
        }
    }
    Ok(distances)
}

/// How many observations these are the distances among.
pub(super) fn size_of_distances(distances: &Value) -> Result<usize> {
    let size = distances.attribute("Size").and_then(|size| size.first::<f64>());
    let Some(n) = size.map(|n| n as usize).filter(|&n| pairs_among(n) == distances.len()) else {
        bail!("the 'Size' of these distances does not fit their number");
    };
    Ok(n)
}

/// The whole symmetric matrix.
fn square(distances: &Value) -> Result<Matrix> {
    let n = size_of_distances(distances)?;
    let mut all = filled(n * n, 0.0)?;
    for ((i, j), &distance) in lower_triangle(n).zip(&distances.coerce::<f64>()?) {
        (all[j * n + i], all[i * n + j]) = (distance, distance);
    }
    let labels = distances.attribute("Labels").filter(|labels| labels.len() == n);
    let labels = labels.map_or(Ok(Vector::counting(n)), Value::into_vector)?;
    Ok(Matrix::new(all, n, n).labelled(Some(labels.clone()), Some(labels)))
}

fn print_distances(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if x.is_empty() {
        call.write("dist(0)\n")?;
        return Ok(x);
    }
    let mut setting = |parameter: &str, attribute: &str| -> Result<bool> {
        Ok(call
            .optional(parameter)?
            .unwrap_or(x.attribute(attribute).is_some_and(|flag| flag.is_true())))
    };
    let (diagonal, upper) = (setting("diag", "Diag")?, setting("upper", "Upper")?);
    let style = Style { right: call.arg("right")?, quote: false, ..call.style() };
    let style = Style { digits: call.digits()?.unwrap_or(style.digits), ..style };
    let all = square(&x)?;
    let (n, spelled) = (all.rows, justified(&spell_reals(all.elements(), &style), Align::Right));
    // Without the diagonal and the upper triangle, the first row and the last column are empty.
    let skipped = usize::from(!diagonal && !upper);
    let (rows, columns) = (skipped..n, 0..n - skipped);
    let cells = columns.clone().flat_map(|j| rows.clone().map(move |i| (i, j))).map(|(i, j)| {
        let is_shown = i > j || if i == j { diagonal } else { upper };
        if is_shown { spelled[j * n + i].as_str() } else { "" }
    });
    let labels =
        |range: std::ops::Range<usize>| all.row_names().map(|names| names[range].to_vec().into());
    let table = Value::texts(cells)
        .with_dim(&[n - skipped; 2])
        .with_dimnames(Dimnames::of_matrix(labels(rows.clone()), labels(columns)));
    call.print_styled(&table, &style)?;
    Ok(x)
}
