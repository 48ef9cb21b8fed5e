//! Rows by their place in each group: given, first, last, smallest, largest or drawn at random.

use super::context::{Context, column_from};
use super::data::{Data, FRAMES};
use crate::eval::{Builtin, Call, converted, describe};
use crate::packages::rlang::{Quosure, label, quosures};
use crate::packages::tibble::vectors::{ASCENDING, keys_of, missing_rows, rows_at};
use crate::value::combine::concatenate;
use crate::value::order::{Direction, order_by};
use crate::value::subscript::{Positions, resolve};
use crate::value::{Kind, Result, Value};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("slice(.data, ..., .by = NULL, .preserve = FALSE)", slice)
        .lazy()
        .serving(FRAMES)
        .help("The rows at some positions in each group. Negative ones are left out.")
        .example("slice(cars, 1:3, n())"),
    Builtin::new("slice_head(.data, ..., n, prop, by = NULL)", |call| slice_end(call, false))
        .lazy()
        .serving(FRAMES)
        .help("The first rows of each group.")
        .example("slice_head(iris, n = 1, by = Species)"),
    Builtin::new("slice_tail(.data, ..., n, prop, by = NULL)", |call| slice_end(call, true))
        .lazy()
        .serving(FRAMES)
        .help("The last rows of each group.")
        .example("slice_tail(cars, prop = 0.1)"),
    Builtin::new(
        "slice_min(.data, order_by, ..., n, prop, by = NULL, with_ties = TRUE, na_rm = FALSE)",
        |call| slice_extreme(call, false),
    )
    .lazy()
    .serving(FRAMES)
    .help("The rows of each group with the smallest values.")
    .example("slice_min(cars, dist, n = 3)"),
    Builtin::new(
        "slice_max(.data, order_by, ..., n, prop, by = NULL, with_ties = TRUE, na_rm = FALSE)",
        |call| slice_extreme(call, true),
    )
    .lazy()
    .serving(FRAMES)
    .help("The rows of each group with the largest values.")
    .example("slice_max(cars, dist, n = 3)"),
    Builtin::new(
        "slice_sample(.data, ..., n, prop, by = NULL, weight_by = NULL, replace = FALSE)",
        slice_sample,
    )
    .lazy()
    .serving(FRAMES)
    .help("Rows drawn at random from each group.")
    .example("slice_sample(cars, n = 3)"),
    Builtin::new("sample_n(tbl, size, replace = FALSE, weight = NULL, ...)", |call| {
        sample(call, false)
    })
    .lazy()
    .serving(FRAMES)
    .help("So many rows drawn at random from each group. Superseded by slice_sample.")
    .example("sample_n(cars, 3)"),
    Builtin::new("sample_frac(tbl, size = 1, replace = FALSE, weight = NULL, ...)", |call| {
        sample(call, true)
    })
    .lazy()
    .serving(FRAMES)
    .help("A share of each group's rows, drawn at random. Superseded by slice_sample.")
    .example("sample_frac(cars, 0.1)"),
    Builtin::new("top_n(x, n, wt)", |call| top(call, false))
        .lazy()
        .help("The rows with the n largest values, in their order. Superseded by slice_max.")
        .example("top_n(cars, 3, dist)"),
    Builtin::new("top_frac(x, n, wt)", |call| top(call, true))
        .lazy()
        .help("Like top_n, for a share of the rows.")
        .example("top_frac(cars, 0.1, dist)"),
];

/// The rows that `pick(group, rows)` gives for each group, end to end.
fn picked(
    data: &Data,
    pick: &mut dyn FnMut(usize, Vec<usize>) -> Result<Vec<usize>>,
) -> Result<Positions> {
    let mut all = Vec::new();
    for group in 0..data.partition.count {
        all.extend(pick(group, data.partition.rows_of(group).iter().collect())?);
    }
    Ok(all.into())
}

fn slice(call: &mut Call) -> Result<Value> {
    let (data, dots) = (Data::by(call, ".data", ".by")?, quosures(call)?);
    if let Some(name) = dots.iter().find_map(|dot| dot.name) {
        return Err(error!("Arguments in `...` must be passed by position, not name: `{name}`.")
            .hint("for the first rows, use slice_head(n = )"));
    }
    let values = Context::within(call, &data, &mut |call, context| {
        dots.iter().map(|dot| context.each_group(call, &dot.quosure)).collect::<Result<Vec<_>>>()
    })?;
    let rows = picked(&data, &mut |group, rows| {
        let wanted = concatenate(values.iter().map(|each| &each[group]))?;
        if wanted.kind() > Kind::Real
            || wanted.kind() == Kind::Logical && wanted.missing_mask().contains(&false)
        {
            return Err(error!("Positions must be numeric, and are {}.", describe(&wanted))
                .hint("for a condition, use filter()"));
        }
        let known = wanted.coerce::<f64>()?.iter().copied().filter(|it| !it.is_nan()).collect();
        Ok(resolve(&known, rows.len(), None)?.iter().filter_map(|i| rows.get(i).copied()).collect())
    })?;
    data.with_rows_preserving(&rows, call.arg(".preserve")?)
}

/// How many rows `n` or `prop` asks for, from a group of a given size.
fn amount(call: &mut Call) -> Result<impl Fn(usize) -> usize + use<>> {
    if let Some(stray) = call.raw_dots().next() {
        let code = label(stray.expr());
        return Err(error!("`...` must be empty.")
            .hint(format!("n must be named: did you mean n = {code}?")));
    }
    let (number, is_share) = match (call.optional::<f64>("n")?, call.optional::<f64>("prop")?) {
        (Some(_), Some(_)) => bail!("Must supply `n` or `prop`, but not both."),
        (Some(n), _) if n.fract() != 0.0 && !n.is_infinite() => {
            bail!("`n` must be a round number, not {n}.")
        }
        (n, prop) => (n.or(prop).unwrap_or(1.0), prop.is_some()),
    };
    Ok(move |size: usize| match if is_share { number * size as f64 } else { number } {
        left_out if left_out < 0.0 => (size as f64 + left_out).ceil() as usize,
        wanted => wanted as usize,
    })
}

fn slice_end(call: &mut Call, is_last: bool) -> Result<Value> {
    let (data, amount) = (Data::by(call, ".data", "by")?, amount(call)?);
    data.with_rows(&picked(&data, &mut |_, rows| {
        let count = amount(rows.len()).min(rows.len());
        Ok(if is_last { &rows[rows.len() - count..] } else { &rows[..count] }.to_vec())
    })?)
}

/// The first `count` of each group's rows in the order of `values`, and any that tie with the last.
struct Ranking {
    keys: Vec<Vec<u64>>,
    with_ties: bool,
}

impl Ranking {
    fn new(values: &Value, decreasing: bool, with_ties: bool) -> Result<Self> {
        Ok(Self { keys: keys_of(values, Direction { decreasing, ..ASCENDING })?, with_ties })
    }

    fn best(&self, rows: &[usize], count: usize) -> Vec<usize> {
        let own = |keys: &Vec<u64>| rows.iter().map(|&row| keys[row]).collect();
        let sorted = Vec::from_iter(
            order_by(&Vec::from_iter(self.keys.iter().map(own))).into_iter().map(|i| rows[i]),
        );
        let ties_with_last = |row: usize| {
            self.with_ties
                && count > 0
                && self.keys.iter().all(|keys| keys[row] == keys[sorted[count - 1]])
        };
        sorted
            .iter()
            .enumerate()
            .take_while(|&(i, &row)| i < count || ties_with_last(row))
            .map(|(_, &row)| row)
            .collect()
    }
}

fn slice_extreme(call: &mut Call, is_largest: bool) -> Result<Value> {
    let (data, amount) = (Data::by(call, ".data", "by")?, amount(call)?);
    let Some(values) = column_from(call, &data, "order_by")? else {
        bail!("`order_by` is absent but must be supplied.")
    };
    let ranking = Ranking::new(&values, is_largest, call.arg("with_ties")?)?;
    let (is_missing, skips_missing): (_, bool) = (missing_rows(&values), call.arg("na_rm")?);
    data.with_rows(&picked(&data, &mut |_, rows| {
        let best = ranking.best(&rows, amount(rows.len())).into_iter();
        Ok(best.filter(|&row| !(skips_missing && is_missing[row])).collect())
    })?)
}

fn top(call: &mut Call, is_share: bool) -> Result<Value> {
    let data = Data::of(call, "x")?;
    let values = match (column_from(call, &data, "wt")?, data.table.entries().last()) {
        (Some(values), _) => values,
        (None, Some((name, last))) => {
            call.invoke("message", args![format!("Selecting by {name}")])?;
            last.clone()
        }
        (None, None) => return Ok(data.value),
    };
    let (amounts, is_missing) = (number_for_each_group(call, &data, "n")?, missing_rows(&values));
    let ranking = Ranking::new(&values, amounts.iter().all(|&n| n > 0.0), true)?;
    let rows = picked(&data, &mut |group, rows| {
        let count = amounts[group].abs() * if is_share { rows.len() as f64 } else { 1.0 };
        Ok(ranking.best(&rows, count as usize))
    })?;
    let mut rows = Vec::from_iter(rows.iter().filter(|&row| !is_missing[row]));
    rows.sort_unstable();
    data.with_rows(&rows.into())
}

fn number_for_each_group(call: &mut Call, data: &Data, parameter: &str) -> Result<Vec<f64>> {
    let code = Quosure::of(call, parameter)?;
    let values = Context::within(call, data, &mut |call, context| context.each_group(call, &code))?;
    values.into_iter().map(|value| converted(value, parameter)).collect()
}

/// R's `sample.int` on some rows, so that a seed gives the rows that it gives there.
fn drawn(
    call: &mut Call,
    rows: Vec<usize>,
    count: usize,
    weights: Option<&Value>,
) -> Result<Vec<usize>> {
    let replaces = call.value("replace")?;
    if count == 0 || rows.is_empty() {
        return Ok(Vec::new());
    }
    let weights = weights.map(|all| rows_at(all, &rows.clone().into())).transpose()?;
    let places = call.invoke("sample.int", args![rows.len(), count, replaces, weights])?;
    Ok(places.coerce::<i32>()?.iter().map(|&place| rows[place as usize - 1]).collect())
}

fn slice_sample(call: &mut Call) -> Result<Value> {
    let (data, amount) = (Data::by(call, ".data", "by")?, amount(call)?);
    let (weights, replaces) = (column_from(call, &data, "weight_by")?, call.arg("replace")?);
    data.with_rows(&picked(&data, &mut |_, rows| {
        let count = if replaces { amount(rows.len()) } else { amount(rows.len()).min(rows.len()) };
        drawn(call, rows, count, weights.as_ref())
    })?)
}

fn sample(call: &mut Call, is_share: bool) -> Result<Value> {
    let data = Data::of(call, "tbl")?;
    let (sizes, weights) =
        (number_for_each_group(call, &data, "size")?, column_from(call, &data, "weight")?);
    let replaces: bool = call.arg("replace")?;
    data.with_rows(&picked(&data, &mut |group, rows| {
        let count = if is_share {
            (sizes[group] * rows.len() as f64).round_ties_even()
        } else {
            sizes[group]
        } as usize;
        if count > rows.len() && !replaces {
            return Err(error!(
                "`size` must be less than or equal to {} (size of data).",
                rows.len()
            )
            .hint("set replace = TRUE to use sampling with replacement"));
        }
        drawn(call, rows, count, weights.as_ref())
    })?)
}
