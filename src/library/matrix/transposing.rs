//! Exchanging the dimensions of a matrix or an array.

use crate::eval::{Builtin, Call};
use crate::system::memory::filled;
use crate::system::threads::for_each_band;
use crate::value::slices::{margins, offsets_along, shaped};
use crate::value::{Data, Dimnames, Element, Kind, Result, Value, sym};
use crate::{bail, with_element};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("t(x)")
        .help("The transpose: rows become columns. A vector becomes one row.")
        .example("t(matrix(1:6, 2))"),
    Builtin::new("t.default(x)", transpose),
    Builtin::generic("aperm(a, perm, ...)")
        .help("Reorders the dimensions of an array.")
        .example("aperm(array(1:8, c(2, 2, 2)), c(2, 1, 3))"),
    Builtin::new("aperm.default(a, perm = NULL, resize = TRUE, ...)", aperm),
    Builtin::new("aperm.table(a, perm = NULL, resize = TRUE, keep.class = TRUE, ...)", |call| {
        let class = call.value("a")?.attribute(sym::CLASS);
        let keep_class: bool = call.arg("keep.class")?;
        Ok(aperm(call)?.with_attribute(sym::CLASS, class.filter(|_| keep_class)))
    }),
];

/// The side of a square that is read and written while it is in the cache.
const TILE: usize = 32;

/// The elements of `x`, taken as `rows` by `columns`, in the order of its transpose.
pub fn transposed(x: &Value, rows: usize, columns: usize) -> Result<Value> {
    Ok(match x.data() {
        _ if rows <= 1 || columns <= 1 => x.clone().bare(),
        Data::Real(x) => {
            let mut result = filled(x.len(), 0.0)?;
            for_each_band(&mut result, columns, TILE, &|first, band| turn(x, rows, first, band));
            result.into()
        }
        _ => with_element!(x.kind(), T => {
            let mut result = filled(x.len(), T::default())?;
            turn(x.elements().unwrap_or_default(), rows, 0, &mut result);
            result.into()
        }, _ => Value::Null),
    })
}

/// Fills `band` with the rows of `x` from `first` on, one after another.
fn turn<T: Element>(x: &[T], rows: usize, first: usize, band: &mut [T]) {
    let columns = x.len() / rows;
    for (strip, top) in band.chunks_mut(TILE * columns).zip((first..).step_by(TILE)) {
        for left in (0..columns).step_by(TILE) {
            for (row, i) in strip.chunks_mut(columns).zip(top..) {
                let cells = row[left..].iter_mut().take(TILE).zip(left..);
                cells.for_each(|(cell, j)| *cell = x[j * rows + i].clone());
            }
        }
    }
}

fn transpose(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    if matches!(x.kind(), Kind::Null | Kind::Other) || x.dim().is_some_and(|dim| dim.len() > 2) {
        bail!("argument is not a matrix");
    }
    let (rows, columns) = x.matrix_shape().unwrap_or((x.len(), 1));
    let dimnames = match x.dim() {
        Some(_) => x.dimnames().pick(&[1, 0]),
        None => Dimnames::of_matrix(None, x.names()),
    };
    let mut result =
        transposed(&x, rows, columns)?.with_dim(&[columns, rows]).with_dimnames(dimnames);
    for (name, value) in x.attributes().without(&[sym::NAMES, sym::DIM, sym::DIMNAMES]).iter() {
        result = result.with_attribute(name, value);
    }
    Ok(result)
}

/// An array whose dimension `d` is dimension `order[d]` of `x`.
pub fn permuted(x: &Value, order: &[usize]) -> Result<Value> {
    let extents = x.extents().unwrap_or_default();
    let elements = match order {
        [1, 0] => transposed(x, extents[0], extents[1])?,
        _ => x.gather(&offsets_along(&extents, order)?.into()),
    };
    Ok(shaped(elements, x, order))
}

fn aperm(call: &mut Call) -> Result<Value> {
    let a = call.value("a")?;
    let Some(extents) = a.extents() else { bail!("invalid first argument, must be an array") };
    let order = match call.given::<Value>("perm")? {
        None => (0..extents.len()).rev().collect(),
        Some(order) if order.len() != extents.len() => {
            bail!("'perm' is of wrong length {} (!= {})", order.len(), extents.len())
        }
        Some(order) => match margins(&a, &order) {
            Ok(order) if order.len() == extents.len() => order,
            _ => bail!("invalid 'perm' argument"),
        },
    };
    let result = permuted(&a, &order)?;
    Ok(if call.arg("resize")? { result } else { result.bare().with_dim(&extents) })
}
