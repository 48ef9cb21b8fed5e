//! Anything that can be a column, taken row by row: a vector, a list, a matrix or a data frame.

use super::Tibble;
use super::gathering::{comparable, gathered};
use crate::eval::describe;
use crate::system::memory::filled;
use crate::system::with_stack;
use crate::value::group::Groups;
use crate::value::order::{Direction, order_by, sort_keys};
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::subset::rows_of;
use crate::value::{DataFrame, Dimnames, Kind, Result, Value, sym};
use crate::{bail, error};

/// Whether a value can be a column. A list with a class of its own, such as a fit, is one thing.
pub fn is_vector(x: &Value) -> bool {
    match x.kind() {
        Kind::Null | Kind::Other => false,
        Kind::List if x.is_object() => ["data.frame", "list", "AsIs", "POSIXlt", "Period"]
            .iter()
            .any(|class| x.inherits(class)),
        _ => true,
    }
}

/// A list whose elements are its rows.
pub fn is_list(x: &Value) -> bool {
    x.kind() == Kind::List
        && is_vector(x)
        && !DataFrame::is(x)
        && !x.inherits("POSIXlt")
        && !x.inherits("Period")
}

pub fn check_vector(x: &Value, name: &str) -> Result<()> {
    if let Some(frame) = DataFrame::view(x) {
        if frame.columns().iter().any(|column| column.row_count() != frame.rows()) {
            bail!("`{name}` is a corrupt data frame: its columns differ in length.");
        }
        return with_stack(|| {
            frame
                .columns()
                .iter()
                .filter(|it| DataFrame::is(it))
                .try_for_each(|it| check_vector(it, name))
        });
    } else if is_vector(x) {
        return Ok(());
    }
    Err(error!("`{name}` must be a vector, and is {}.", describe(x))
        .hint("to keep such a thing in a column, wrap it in list()"))
}

/// The given rows, with the class and other attributes. One past the end is missing.
pub fn rows_at(x: &Value, rows: &Positions) -> Result<Value> {
    if x.attributes().is_empty() {
        let quickly = if let Positions::Listed(rows) = rows { gathered(x, rows) } else { None };
        return Ok(quickly.unwrap_or_else(|| x.gather(rows)));
    } else if let Some(frame) = DataFrame::view(x) {
        let picked = with_stack(|| Tibble::of(&frame).rows_at(rows))?.like(x);
        if frame.row_names().kind() != Kind::Text {
            return Ok(picked);
        }
        let names = rows_at(&frame.row_names(), rows)?.into_vector()?;
        return Ok(picked.with_attribute(sym::ROW_NAMES, super::repair::unique(&names)));
    }
    let picked = match x.dim() {
        Some([_]) => {
            let labels = x.names().map(|names| rows.gather(&names));
            let dimnames = Dimnames { labels: vec![labels], ..x.dimnames() };
            x.gather(rows).with_dim(&[rows.len()]).with_dimnames(dimnames)
        }
        Some(_) => rows_of(x, rows)?,
        None => x.select(rows),
    };
    Ok(if x.inherits("ts") { picked } else { picked.with_marks_of(x) })
}

/// `count` missing rows of the same type as `x`.
pub fn missing_like(x: &Value, count: usize) -> Result<Value> {
    rows_at(x, &filled(count, NOWHERE)?.into())
}

/// `x` with `rows` rows, which it must have unless it has one.
pub fn recycled(x: Value, rows: usize, name: &str) -> Result<Value> {
    match x.row_count() {
        size if size == rows => Ok(x),
        1 if x.attributes().is_empty() => x.recycle(rows),
        1 => rows_at(&x, &filled(rows, 0)?.into()),
        size if rows == 1 => bail!("`{name}` must be size 1, not {size}."),
        size => bail!("`{name}` must be size {rows} or 1, not {size}."),
    }
}

/// The plain vectors that some columns consist of, for comparing rows.
pub fn leaves(columns: &[Value]) -> Vec<Value> {
    let of_one = |x: &Value| match (DataFrame::view(x), x.dim()) {
        (Some(frame), _) => with_stack(|| leaves(frame.columns())),
        (None, Some([(1..), _, ..])) => {
            let rows = x.row_count();
            (0..x.len() / rows).map(|j| x.gather(&Positions::column(j, rows))).collect()
        }
        _ => vec![x.clone()],
    };
    columns.iter().flat_map(of_one).collect()
}

/// Which rows are missing throughout. In a list, NULL is what is missing.
pub fn missing_rows(x: &Value) -> Vec<bool> {
    let of_leaf = |leaf: &Value| match leaf.elements::<Value>() {
        Some(list) => list.iter().map(Value::is_null).collect(),
        None => leaf.missing_mask(),
    };
    let each = leaves(std::slice::from_ref(x));
    let both = |a: Vec<bool>, b: Vec<bool>| a.iter().zip(b).map(|(&a, b)| a && b).collect();
    each.iter().map(of_leaf).reduce(both).unwrap_or(vec![false; x.row_count()])
}

/// Which rows have nothing missing in any of `columns`.
pub fn complete_rows(columns: &[Value], rows: usize) -> Vec<bool> {
    let mut are_complete = vec![true; rows];
    for leaf in leaves(columns) {
        are_complete
            .iter_mut()
            .zip(missing_rows(&leaf))
            .for_each(|(it, is_missing)| *it &= !is_missing);
    }
    are_complete
}

/// The groups of rows that are equal in all `columns`.
pub fn equal_rows(columns: &[Value], rows: usize) -> Result<Groups> {
    Groups::of_rows(&Vec::from_iter(leaves(columns).into_iter().map(comparable)), rows)
}

/// Ascending, with NA last and strings by their bytes, whatever the locale.
pub const ASCENDING: Direction =
    Direction { decreasing: false, missing_first: false, bytewise: true };

/// Keys that sort as the rows of a column do. Lists go by first appearance.
pub fn keys_of(column: &Value, direction: Direction) -> Result<Vec<Vec<u64>>> {
    let of_leaf = |leaf: &Value| match leaf.kind() {
        Kind::List => Ok(Groups::of(leaf)?.ids.into_iter().map(u64::from).collect()),
        _ => sort_keys(leaf, direction),
    };
    leaves(std::slice::from_ref(column)).iter().map(of_leaf).collect()
}

/// The positions that sort the rows, by the first column and then the next.
pub fn sorted_rows(columns: &[Value], rows: usize, direction: Direction) -> Result<Vec<usize>> {
    let keys = columns.iter().map(|it| keys_of(it, direction)).collect::<Result<Vec<_>>>()?;
    let keys = Vec::from_iter(keys.into_iter().flatten());
    Ok(if keys.is_empty() { (0..rows).collect() } else { order_by(&keys) })
}
