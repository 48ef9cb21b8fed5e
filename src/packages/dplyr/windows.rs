//! Functions of a whole vector in its order: ranks, offsets, running tests, and single elements.

use super::context::Context;
use crate::eval::{Builtin, Call};
use crate::linalg::sum::Sum;
use crate::packages::rlang::{Quosure, dynamic_dots};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::{cast, combined};
use crate::packages::tibble::vectors::{
    ASCENDING, check_vector, complete_rows, equal_rows, is_list, missing_rows, recycled, rows_at,
    sorted_rows,
};
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{
    Arg, Element, Kind, Language, Logical, NA_INTEGER, NA_REAL, Result, Text, Value, Vector,
};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("row_number(x)", |call| ranks(call, Ties::First).map(Value::from))
        .help(
            "Ranks with ties in order of appearance. With no argument, \
             the numbers of the group's rows.",
        )
        .example("row_number(c(5, 1, 5))"),
    Builtin::new("min_rank(x)", |call| ranks(call, Ties::Least).map(Value::from))
        .help("Ranks in which ties share the lowest, as in sports.")
        .example("min_rank(c(5, 1, 5, 7))"),
    Builtin::new("dense_rank(x)", |call| ranks(call, Ties::Dense).map(Value::from))
        .help("Ranks in which ties share one and leave no gap.")
        .example("dense_rank(c(5, 1, 5, 7))"),
    Builtin::new("percent_rank(x)", |call| shares(call, Ties::Least, 1.0))
        .help("The share of the other values that are smaller.")
        .example("percent_rank(c(5, 1, 5, 7))"),
    Builtin::new("cume_dist(x)", |call| shares(call, Ties::Greatest, 0.0))
        .help("The share of the values that are no larger.")
        .example("cume_dist(c(5, 1, 5, 7))"),
    Builtin::new("ntile(x, n)", ntile)
        .help("Cuts the ranks into n groups of nearly equal size.")
        .example("ntile(1:8, 3)"),
    Builtin::new("lag(x, n = 1L, default = NULL, order_by = NULL, ...)", |call| shift(call, -1))
        .help("Each element's predecessor, or the one n places before it.")
        .example("lag(1:4)"),
    Builtin::new("lead(x, n = 1L, default = NULL, order_by = NULL, ...)", |call| shift(call, 1))
        .help("Each element's successor, or the one n places after it.")
        .example("lead(1:4)"),
    Builtin::new("first(x, order_by = NULL, default = NULL, na_rm = FALSE)", |call| nth(call, 1))
        .help("The first element.")
        .example("first(5:7)"),
    Builtin::new("last(x, order_by = NULL, default = NULL, na_rm = FALSE)", |call| nth(call, -1))
        .help("The last element.")
        .example("last(5:7)"),
    Builtin::new("nth(x, n, order_by = NULL, default = NULL, na_rm = FALSE)", |call| {
        call.arg("n").and_then(|n| nth(call, n))
    })
    .help("The element at a position, counted from the end if that is negative.")
    .example("nth(5:7, -2)"),
    Builtin::new("cumall(x)", |call| running(call, Logical::True, Logical::and))
        .help("Whether all elements so far are TRUE.")
        .example("cumall(c(TRUE, FALSE, TRUE))"),
    Builtin::new("cumany(x)", |call| running(call, Logical::False, Logical::or))
        .help("Whether any element so far is TRUE.")
        .example("cumany(c(FALSE, TRUE, FALSE))"),
    Builtin::new("cummean(x)", |call| {
        let mut sum = Sum::default();
        let mean = |(&x, count): (&f64, u32)| {
            sum.add(x);
            sum.divided_by(count.into())
        };
        Ok(call.arg::<Vector<f64>>("x")?.iter().zip(1..).map(mean).collect())
    })
    .help("The mean of the elements so far.")
    .example("cummean(1:4)"),
    Builtin::new("n_distinct(..., na.rm = FALSE)", |call| {
        let table = table_of_dots(call)?;
        let (firsts, is_complete) = (
            equal_rows(&table.columns, table.rows)?.firsts,
            complete_rows(&table.columns, table.rows),
        );
        let skips_missing: bool = call.arg("na.rm")?;
        Ok(firsts.into_iter().filter(|&row| !skips_missing || is_complete[row]).count().into())
    })
    .lazy()
    .help("The number of distinct values, or of distinct combinations of several vectors.")
    .example("n_distinct(c(1, 1, 2))"),
    Builtin::new("consecutive_id(...)", |call| {
        let table = table_of_dots(call)?;
        let ids = equal_rows(&table.columns, table.rows)?.ids;
        Ok(ids
            .chunk_by(u32::eq)
            .zip(1..)
            .flat_map(|(run, number): (_, i32)| run.iter().map(move |_| number))
            .collect())
    })
    .lazy()
    .help("Numbers the runs of equal values.")
    .example("consecutive_id(c(1, 1, 2, 1))"),
    Builtin::new("with_order(order_by, fun, x, ...)", |call| {
        let (function, x, others) = (call.function("fun")?, call.value("x")?, call.dots()?);
        in_order(call, &x, &mut |call, sorted| {
            call.apply(&function, [vec![Arg::positional(sorted)], others.clone()].concat())
        })
    })
    .help("Calls a function on a vector in another order, and puts the result back.")
    .example("with_order(3:1, cumsum, 1:3)"),
    Builtin::new("order_by(order_by, call)", order_by)
        .lazy()
        .help("Evaluates a call such as cumsum(x) with x in another order.")
        .example("order_by(3:1, cumsum(1:3))"),
];

#[derive(Clone, Copy, PartialEq)]
enum Ties {
    First,
    Least,
    Greatest,
    Dense,
}

fn vector(call: &mut Call, name: &str) -> Result<Value> {
    let x = call.value(name)?;
    check_vector(&x, name).map(|()| x)
}

fn table_of_dots(call: &mut Call) -> Result<Tibble> {
    let columns =
        Vec::from_iter(dynamic_dots(call)?.into_iter().filter_map(|it| it.value.non_null()));
    Tibble::recycling(vec!["...".into(); columns.len()], columns)
}

fn ranks(call: &mut Call, ties: Ties) -> Result<Vector<i32>> {
    if ties == Ties::First && !call.supplied("x") {
        return Ok(Vector::counting(Context::current(call)?.size()));
    }
    let x = [vector(call, "x")?];
    let rows = x[0].row_count();
    let (mut order, is_complete) = (sorted_rows(&x, rows, ASCENDING)?, complete_rows(&x, rows));
    order.retain(|&row| is_complete[row]);
    let (ids, mut ranks, mut before) = (equal_rows(&x, rows)?.ids, vec![NA_INTEGER; rows], 0);
    for (tied, distinct) in order.chunk_by(|&a, &b| ids[a] == ids[b]).zip(1..) {
        for (&row, place) in tied.iter().zip(1..) {
            ranks[row] = match ties {
                Ties::First => before + place,
                Ties::Least => before + 1,
                Ties::Greatest => before + tied.len() as i32,
                Ties::Dense => distinct,
            };
        }
        before += tied.len() as i32;
    }
    Ok(ranks.into())
}

fn shares(call: &mut Call, ties: Ties, offset: f64) -> Result<Value> {
    let ranks = ranks(call, ties)?;
    let count = ranks.iter().filter(|rank| !rank.is_na()).count() as f64;
    let share = |&rank: &i32| {
        if rank.is_na() { NA_REAL } else { (f64::from(rank) - offset) / (count - offset) }
    };
    Ok(ranks.iter().map(share).collect())
}

/// The larger groups come first.
fn ntile(call: &mut Call) -> Result<Value> {
    let (ranks, groups): (_, usize) = (ranks(call, Ties::First)?, call.arg("n")?);
    if groups == 0 {
        bail!("`n` must be positive.");
    }
    let count = ranks.iter().filter(|rank| !rank.is_na()).count();
    let (size, larger) = (count / groups, count % groups);
    let group = |place: usize| match place.checked_sub(larger * (size + 1)) {
        None => place / (size + 1),
        Some(beyond) => larger + beyond / size,
    };
    Ok(ranks
        .iter()
        .map(|&rank| if rank.is_na() { rank } else { group(rank as usize - 1) as i32 + 1 })
        .collect())
}

/// The order that the argument `order_by` gives to so many rows.
fn order(call: &mut Call, rows: usize) -> Result<Option<Vec<usize>>> {
    let Some(by) = call.optional::<Value>("order_by")? else { return Ok(None) };
    if by.row_count() != rows {
        bail!("`order_by` must have size {rows}, not size {}.", by.row_count());
    }
    sorted_rows(&[by], rows, ASCENDING).map(Some)
}

/// Does `work` on `x` sorted by the argument `order_by`, and puts the result in the order of `x`.
fn in_order(
    call: &mut Call,
    x: &Value,
    work: &mut dyn FnMut(&mut Call, Value) -> Result<Value>,
) -> Result<Value> {
    let Some(order) = order(call, x.row_count())? else { return work(call, x.clone()) };
    let mut back = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &row)| back[row] = place);
    rows_at(&work(call, rows_at(x, &order.into())?)?, &back.into())
}

fn order_by(call: &mut Call) -> Result<Value> {
    let code = Quosure::of(call, "call")?;
    let Some(inner) = code.expr.as_language().filter(|it| !it.arguments.is_empty()) else {
        bail!("`call` must be a function call, such as cumsum(x).")
    };
    let x = code.with(&inner.arguments[0].value).eval(call)?;
    in_order(call, &x, &mut |call, sorted| {
        let mut changed = Language::clone(inner);
        changed.arguments[0].value = sorted;
        code.with(&changed.into()).eval(call)
    })
}

/// The given rows of `x`. The argument `default` stands in for those that are nowhere.
fn or_default(call: &mut Call, x: &Value, rows: Vec<usize>) -> Result<Value> {
    let Some(default) = call.optional::<Value>("default")? else { return rows_at(x, &rows.into()) };
    let all = combined(&[x.clone(), cast(&recycled(default, 1, "default")?, x)?])?;
    rows_at(&all, &Vec::from_iter(rows.into_iter().map(|row| row.min(x.row_count()))).into())
}

fn shift(call: &mut Call, direction: isize) -> Result<Value> {
    let (x, places): (_, usize) = (vector(call, "x")?, call.arg("n")?);
    if x.inherits("ts") {
        return Err(error!("`x` must be a vector, not a <ts>.")
            .hint("dplyr hides R's own lag: write stats::lag"));
    }
    let count = x.row_count();
    let source = |row: usize| {
        row.checked_add_signed(direction * places.min(count) as isize).filter(|&it| it < count)
    };
    let shifted = in_order(call, &x, &mut |call, x| {
        or_default(call, &x, (0..count).map(|row| source(row).unwrap_or(NOWHERE)).collect())
    })?;
    Ok(match x.names() {
        Some(_) if x.kind() != Kind::List => {
            let blank = |name: &Text| {
                if name.is_na() { Default::default() } else { name.clone() }
            };
            let names = shifted.names().map(|names| names.iter().map(blank).collect());
            shifted.with_names(names)
        }
        _ => shifted,
    })
}

fn nth(call: &mut Call, n: i32) -> Result<Value> {
    let x = vector(call, "x")?;
    let mut rows =
        order(call, x.row_count())?.map_or(Positions::all(x.row_count()), Positions::from);
    if call.arg("na_rm")? {
        let is_missing = missing_rows(&x);
        rows = Vec::from_iter(rows.iter().filter(|&row| !is_missing[row])).into();
    }
    let place = if n < 0 {
        rows.len().checked_sub(n.unsigned_abs() as usize)
    } else {
        (n as usize).checked_sub(1)
    };
    let row = place.and_then(|place| rows.iter().nth(place)).unwrap_or(NOWHERE);
    if is_list(&x) {
        return Ok(x.element(row).unwrap_or(call.value("default")?));
    }
    let one = or_default(call, &x, vec![row])?;
    Ok(if one.is_atomic() { one.with_names(None) } else { one })
}

fn running(
    call: &mut Call,
    mut so_far: Logical,
    join: fn(Logical, Logical) -> Logical,
) -> Result<Value> {
    let next = |&x: &Logical| {
        so_far = join(so_far, x);
        so_far
    };
    Ok(call.arg::<Vector<Logical>>("x")?.iter().map(next).collect())
}
