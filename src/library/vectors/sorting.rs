//! Sorting, and the order that sorts.

use super::repetition::pick;
use crate::eval::{Builtin, Call, FromValue, describe};
use crate::value::elementwise::Plain;
use crate::value::order::{Direction, order_by, sort_keys, sort_unstable};
use crate::value::subscript::{Positions, counted_from_one};
use crate::value::{DataFrame, Kind, Logical, Result, Value, Vector};
use crate::{args, bail, error};
use std::cmp::Ordering;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("sort(x, decreasing = FALSE, ...)")
        .help("The elements in order, without those that are NA.")
        .example("sort(c(3, 1, 2), decreasing = TRUE)"),
    Builtin::new(
        "sort.default(x, decreasing = FALSE, na.last = NA, partial = NULL, method = c(\"auto\", \
         \"shell\", \"quick\", \"radix\"), index.return = FALSE, ...)",
        sort,
    )
    .watching_dots()
    .inert(&["partial", "index.return"]),
    Builtin::new(
        "sort.int(x, partial = NULL, na.last = NA, decreasing = FALSE, method = c(\"auto\", \
         \"shell\", \"quick\", \"radix\"), index.return = FALSE)",
        sort,
    )
    .inert(&["partial", "index.return"])
    .help("Like sort, without looking for a method.")
    .example("sort.int(c(3, 1, 2), index.return = TRUE)"),
    Builtin::new(
        "order(..., na.last = TRUE, decreasing = FALSE, method = c(\"auto\", \"shell\", \
         \"radix\"))",
        |call| {
            let columns: Vec<Value> = call.dot_values()?.cloned().collect();
            order(call, &columns)
        },
    )
    .watching_dots()
    .inert(&["na.last", "decreasing", "method"])
    .help("The positions that would sort a vector. Further vectors break ties.")
    .example("x <- c(3, 1, 2); x[order(x)]"),
    Builtin::new(
        "sort.list(x, partial = NULL, na.last = TRUE, decreasing = FALSE, method = c(\"auto\", \
         \"shell\", \"quick\", \"radix\"))",
        |call| call.value("x").and_then(|x| order(call, &[x])),
    )
    .unsupported(&["partial"]),
    Builtin::new("is.unsorted(x, na.rm = FALSE, strictly = FALSE)", is_unsorted)
        .dispatching()
        .help("Whether any element is smaller than the one before.")
        .example("is.unsorted(c(1, 3, 2))"),
];

/// What a call asks of an ordering.
struct Request {
    /// For each key in turn.
    decreasing: Vector<Logical>,
    /// NA leaves the missing elements out.
    missing_last: Logical,
    bytewise: bool,
}

impl Request {
    fn of(call: &mut Call) -> Result<Self> {
        let decreasing = Vector::<Logical>::from_value(&call.value("decreasing")?);
        let Some(decreasing) =
            decreasing.filter(|flags| !flags.is_empty() && !flags.contains(&Logical::Na))
        else {
            bail!("'decreasing' elements must be TRUE or FALSE")
        };
        let bytewise = call.supplied("method") && call.choice("method")? == "radix";
        Ok(Self { decreasing, missing_last: call.arg("na.last")?, bytewise })
    }

    fn positions(&self, call: &mut Call, columns: &[Value]) -> Result<Vec<usize>> {
        let columns: Vec<Value> =
            columns.iter().map(|column| sortable(call, column)).collect::<Result<_>>()?;
        if columns.iter().any(|column| column.len() != columns[0].len()) {
            bail!("argument lengths differ");
        }
        let keys = |(i, column)| {
            let (decreasing, missing_first) =
                (self.decreasing.cycled(i).is_true(), self.missing_last == Logical::False);
            sort_keys(column, Direction { decreasing, missing_first, bytewise: self.bytewise })
        };
        let mut positions =
            order_by(&columns.iter().enumerate().map(keys).collect::<Result<Vec<_>>>()?);
        for column in
            columns.iter().filter(|column| self.missing_last == Logical::Na && column.any_missing())
        {
            let missing = column.missing_mask();
            positions.retain(|&i| !missing[i]);
        }
        Ok(positions)
    }
}

/// A vector that sorts as `x` does: for an object, that is its `xtfrm` method's to say.
pub fn sortable(call: &mut Call, x: &Value) -> Result<Value> {
    if x.is_object() && call.session.has_method("xtfrm".into(), x, call.env)? {
        return call.invoke("xtfrm", args![x]);
    } else if DataFrame::is(x) {
        return Err(error!("cannot xtfrm data frames")
            .hint("to sort the rows of d by its column x, write d[order(d$x), ]"));
    }
    Ok(x.clone())
}

fn order(call: &mut Call, columns: &[Value]) -> Result<Value> {
    if let Some(i) =
        columns.iter().position(|column| matches!(column.kind(), Kind::Null | Kind::Other))
    {
        return Err(error!("argument {} is not a vector", i + 1)
            .hint(format!("it is {}", describe(&columns[i]))));
    } else if columns.is_empty() {
        return Ok(Value::Null);
    }
    Ok(counted_from_one(Request::of(call)?.positions(call, columns)?))
}

fn sort(call: &mut Call) -> Result<Value> {
    let (mut x, request) = (call.take("x")?, Request::of(call)?);
    if x.kind() > Kind::Text && !x.is_object() && !x.is_empty() {
        return Err(error!("'x' must be atomic")
            .hint("a list cannot be sorted; unlist() makes a vector of it"));
    } else if x.is_empty() {
        return pick(call, &x, &Positions::all(0));
    } else if call.given::<Value>("partial")?.is_some() {
        // A vector sorted in full is sorted in part.
        x = x.with_names(None);
    }
    if call.arg("index.return")? && !x.is_object() {
        let x = if request.missing_last == Logical::Na { without_missing(&x) } else { x };
        let positions = Positions::from(request.positions(call, std::slice::from_ref(&x))?);
        return Ok(Value::record([
            ("x", pick(call, &x, &positions)?),
            ("ix", counted_from_one(positions.iter())),
        ]));
    }
    let decreasing = request.decreasing[0].is_true();
    let is_plain = !x.is_object() && x.names().is_none() && !x.any_missing();
    match x.kind() {
        Kind::Integer if is_plain => sorted_numbers(x, decreasing, i32::cmp),
        Kind::Real if is_plain => sorted_numbers(x, decreasing, f64::total_cmp),
        _ => {
            let positions = request.positions(call, std::slice::from_ref(&x))?;
            pick(call, &x, &positions.into())
        }
    }
}

/// Bare numbers need no positions: ties cannot be told apart.
fn sorted_numbers<T: Plain>(
    x: Value,
    decreasing: bool,
    compare: impl Fn(&T, &T) -> Ordering + Sync + Copy,
) -> Result<Value> {
    let mut numbers = x.into_vector::<T>()?.into_vec();
    sort_unstable(&mut numbers, compare);
    if decreasing {
        numbers.reverse();
    }
    Ok(numbers.into())
}

pub fn without_missing(x: &Value) -> Value {
    x.select(&Positions::of_true(x.missing_mask().into_iter().map(|missing| !missing)))
}

fn is_unsorted(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let skip_missing: bool = call.arg("na.rm")?;
    let strictly: bool = call.arg("strictly")?;
    if x.len() <= 1 {
        return Ok(false.into());
    }
    let x = sortable(call, &x)?;
    if !x.is_atomic() || !skip_missing && x.any_missing() {
        return Ok(Value::NA);
    }
    let keys =
        sort_keys(&if skip_missing { without_missing(&x) } else { x }, Direction::default())?;
    Ok((!keys.is_sorted_by(|a, b| a < b || a == b && !strictly)).into())
}
