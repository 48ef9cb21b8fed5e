//! Sums and means of rows, of columns and of groups of rows, and the scaling of columns.

use super::dimensions::array_argument;
use crate::eval::{Builtin, Call};
use crate::library::vectors::complex::part_by_part;
use crate::library::vectors::summaries::Total;
use crate::linalg::sum::{Sum, sum_by};
use crate::system::memory::room_for;
use crate::system::threads::{WORTH_SHARING, for_each_band, map_tasks};
use crate::value::group::Groups;
use crate::value::order::{Direction, order};
use crate::value::slices::labelled;
use crate::value::{DataFrame, Dimnames, Error, Kind, Matrix, NA_REAL, Result, Value, is_na_real};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("rowSums(x, na.rm = FALSE, dims = 1L)", |call| {
        margin_totals(call, Side::Rows, sum)
    })
    .help("The total of each row.")
    .example("rowSums(matrix(1:6, 2))"),
    Builtin::new("colSums(x, na.rm = FALSE, dims = 1L)", |call| {
        margin_totals(call, Side::Columns, sum)
    })
    .help("The total of each column.")
    .example("colSums(matrix(1:6, 2))"),
    Builtin::new("rowMeans(x, na.rm = FALSE, dims = 1L)", |call| {
        margin_totals(call, Side::Rows, Total::mean)
    })
    .help("The mean of each row.")
    .example("rowMeans(matrix(1:6, 2))"),
    Builtin::new("colMeans(x, na.rm = FALSE, dims = 1L)", |call| {
        margin_totals(call, Side::Columns, Total::mean)
    })
    .help("The mean of each column.")
    .example("colMeans(matrix(1:6, 2))"),
    Builtin::generic("rowsum(x, group, reorder = TRUE, ...)")
        .help("The totals of each column within groups of rows.")
        .example("rowsum(1:4, c(\"a\", \"b\", \"a\", \"b\"))"),
    Builtin::new("rowsum.default(x, group, reorder = TRUE, na.rm = FALSE, ...)", rowsum),
    Builtin::generic("scale(x, center = TRUE, scale = TRUE)")
        .help("Centres each column and divides it by its standard deviation.")
        .example("scale(cbind(a = 1:3, b = c(2, 4, 9)))"),
    Builtin::new("scale.default(x, center = TRUE, scale = TRUE)", scale),
];

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Rows,
    Columns,
}

fn sum(total: &Total) -> f64 {
    total.sum.value()
}

/// `given` is the argument before it was made a matrix, in which the column at fault can be named.
fn not_numeric(given: &Value) -> Error {
    let error = error!("'x' must be numeric or complex");
    let culprit = DataFrame::view(given).and_then(|frame| {
        frame.names().at(frame.columns().iter().position(|column| !column.is_number_like())?)
    });
    match culprit {
        Some(name) => error.hint(format!("the column {name} is not numeric; leave it out")),
        None => error,
    }
}

fn margin_totals(call: &mut Call, side: Side, finish: fn(&Total) -> f64) -> Result<Value> {
    if let Some(totals) = part_by_part(call)? {
        return Ok(totals);
    }
    let x = array_argument(call, "x")?;
    let skip_missing = call.arg("na.rm")?;
    let dims: usize = call.arg("dims")?;
    let extents = x.extents().unwrap_or_default();
    if extents.len() < 2 {
        return Err(error!("'x' must be an array of at least two dimensions")
            .hint("taking one row or column leaves a vector, unless drop = FALSE"));
    } else if !(1..extents.len()).contains(&dims) {
        bail!("invalid 'dims'");
    } else if !x.is_number_like() {
        return Err(not_numeric(&call.value("x")?));
    }
    let size = |extents: &[usize]| extents.iter().copied().fold(1, usize::saturating_mul);
    let matrix = Matrix::new(x.coerce()?, size(&extents[..dims]), size(&extents[dims..]));
    let (totals, kept) = match side {
        Side::Rows => (row_totals(&matrix, skip_missing, finish)?, 0..dims),
        Side::Columns => (
            each_column(&matrix, &|column| finish(&Total::of_reals(column, skip_missing)))?,
            dims..extents.len(),
        ),
    };
    Ok(labelled(totals.into(), &x, &Vec::from_iter(kept)))
}

fn each_column(x: &Matrix, statistic: &(dyn Fn(&[f64]) -> f64 + Sync)) -> Result<Vec<f64>> {
    room_for::<f64>(x.columns)?;
    let (elements, rows) = (&x.elements()[..], x.rows);
    Ok(map_tasks(x.columns, elements.len() >= WORTH_SHARING, &|j| {
        statistic(&elements[j * rows..][..rows])
    }))
}

/// Goes down the columns a band of rows at a time, so that memory is read in order.
fn row_totals(x: &Matrix, skip_missing: bool, finish: fn(&Total) -> f64) -> Result<Vec<f64>> {
    const BAND: usize = 512;
    room_for::<f64>(x.rows)?;
    let elements = &x.elements()[..];
    let rows = x.rows;
    let columns = x.columns;
    let band = |band: usize| {
        let (top, height) = (band * BAND, BAND.min(rows - band * BAND));
        let (mut sums, mut counts) = (vec![Sum::default(); height], vec![columns; height]);
        for column in elements.chunks(rows).map(|column| &column[top..][..height]) {
            if skip_missing {
                sums.iter_mut()
                    .zip(column)
                    .for_each(|(sum, &x)| sum.add(if x.is_nan() { 0.0 } else { x }));
                counts
                    .iter_mut()
                    .zip(column)
                    .for_each(|(count, x)| *count -= usize::from(x.is_nan()));
            } else {
                sums.iter_mut().zip(column).for_each(|(sum, &x)| sum.add(x));
            }
        }
        let holds_na = |i: usize| {
            !skip_missing && elements.iter().skip(i).step_by(rows).any(|&x| is_na_real(x))
        };
        let totals = sums.into_iter().zip(counts).map(|(sum, count)| finish(&Total { sum, count }));
        Vec::from_iter(
            totals
                .zip(top..)
                .map(|(total, i)| if total.is_nan() && holds_na(i) { NA_REAL } else { total }),
        )
    };
    Ok(map_tasks(rows.div_ceil(BAND), elements.len() >= WORTH_SHARING, &band).concat())
}

fn rowsum(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let group = call.value("group")?;
    let skip_missing: bool = call.arg("na.rm")?;
    if group.len() != x.row_count() {
        bail!("incorrect length for 'group'");
    } else if group.any_missing() {
        call.warn("missing values for 'group'")?;
    }
    let groups = Groups::of(&group)?;
    let distinct = group.select_rows(&groups.firsts.clone().into())?;
    let count = distinct.len();
    let shown = if call.arg("reorder")? {
        order(&distinct, Direction::default())?
    } else {
        (0..count).collect()
    };
    let labels = call.as_texts(&distinct.select_rows(&shown.clone().into())?)?;
    let totals = |x: &Value| {
        if !x.is_numeric() || x.inherits("Date") {
            bail!("'x' must be numeric");
        }
        let mut totals = Vec::new();
        for column in x.coerce::<f64>()?.chunks(group.len().max(1)) {
            let mut sums = vec![Sum::default(); count];
            let terms =
                groups.ids.iter().zip(column).filter(|(_, x)| !(skip_missing && x.is_nan()));
            terms.for_each(|(&id, &x)| sums[id as usize].add(x));
            totals.extend(shown.iter().map(|&id| sums[id].value()));
        }
        Value::from(totals).coerce_to(x.kind())
    };
    if let Some(frame) = DataFrame::view(&x) {
        let columns = frame.columns().iter().map(totals).collect::<Result<_>>()?;
        return Ok(DataFrame::new(frame.names(), columns, count).with_row_names(labels).into());
    }
    let dimnames = Dimnames::of_matrix(Some(labels), x.dimnames().along(1));
    Ok(totals(&x)?
        .with_dim(&[count, x.len().checked_div(group.len()).unwrap_or(x.column_count())])
        .with_dimnames(dimnames))
}

/// What `center` or `scale` asks for: nothing, the usual statistic, or a number for each column.
fn adjustment(
    call: &mut Call,
    name: &str,
    x: &Matrix,
    usual: impl FnOnce() -> Result<Vec<f64>>,
) -> Result<Option<Value>> {
    let given = call.value(name)?;
    if given.kind() == Kind::Logical {
        return call
            .arg::<bool>(name)?
            .then(|| Ok(Value::from(usual()?).with_names(x.column_names())))
            .transpose();
    } else if given.len() != x.columns {
        bail!("length of '{name}' must equal the number of columns of 'x'");
    }
    Ok(Some(if given.is_numeric() { given } else { given.into_vector::<f64>()?.bare().into() }))
}

/// `f` of each element and its column's entry in `by`.
fn adjust(
    elements: &mut [f64],
    rows: usize,
    by: &Value,
    f: impl Fn(f64, f64) -> f64 + Sync,
) -> Result<()> {
    let by = &by.coerce::<f64>()?[..];
    for_each_band(elements, rows, 1, &|first, band| {
        for (column, &by) in band.chunks_mut(rows.max(1)).zip(&by[first..]) {
            column.iter_mut().for_each(|x| *x = f(*x, by));
        }
    });
    Ok(())
}

fn root_mean_square(column: &[f64]) -> f64 {
    let count = column.iter().filter(|x| !x.is_nan()).count();
    let squares = sum_by(column, |x| if x.is_nan() { 0.0 } else { x * x }).value();
    (squares / (count.max(2) - 1) as f64).sqrt()
}

fn scale(call: &mut Call) -> Result<Value> {
    let given = call.value("x")?;
    let x = call.invoke("as.matrix", args![&given])?;
    if !x.is_number_like() {
        return Err(not_numeric(&given));
    }
    let mut matrix = Matrix::of(&x)?;
    let center = adjustment(call, "center", &matrix, || {
        each_column(&matrix, &|column| Total::of_reals(column, true).mean())
    })?;
    let rows = matrix.rows;
    if let Some(center) = &center {
        adjust(matrix.elements_mut(), rows, center, |x, center| x - center)?;
    }
    let spread = adjustment(call, "scale", &matrix, || each_column(&matrix, &root_mean_square))?;
    if let Some(spread) = &spread {
        adjust(matrix.elements_mut(), rows, spread, |x, spread| x / spread)?;
    }
    let mut scaled = Value::from(matrix).with_attributes(x.attributes().clone());
    for (name, used) in [("scaled:center", center), ("scaled:scale", spread)] {
        if used.is_some() {
            scaled = scaled.with_attribute(name, used);
        }
    }
    Ok(scaled)
}
