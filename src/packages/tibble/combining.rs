//! Putting columns end to end in a type that they all fit, and tables one below another.

use super::Tibble;
use super::printing::type_label;
use super::vectors::{missing_like, rows_at};
use crate::error;
use crate::library::dates::calendar::DAY;
use crate::library::dates::clock::Clock;
use crate::library::dates::spans::SECONDS;
use crate::system::with_stack;
use crate::value::combine::{combine, concatenate};
use crate::value::group::distinct;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{DataFrame, Dimnames, Error, Factor, Kind, Logical, Result, Text, Value};
use crate::value::{join_factors, sym};

/// Types that combine with one another, and with no others.
#[derive(Clone, Copy, PartialEq)]
enum Family {
    Number,
    Words,
    Time,
    Duration,
    List,
    Frame,
}

impl Family {
    fn of(x: &Value) -> Self {
        match x.kind() {
            Kind::Text => Self::Words,
            Kind::List if DataFrame::is(x) => Self::Frame,
            Kind::List | Kind::Other => Self::List,
            _ if !x.is_object() => Self::Number,
            _ if Factor::is(x) => Self::Words,
            _ if x.inherits("Date") || x.inherits("POSIXct") => Self::Time,
            _ if x.inherits("difftime") => Self::Duration,
            _ => Self::Number,
        }
    }
}

/// A logical vector of nothing but NA has no type yet, and takes that of whatever it joins.
pub fn is_untyped(x: &Value) -> bool {
    let all_missing = |all: &[Logical]| !all.is_empty() && all.iter().all(|&x| x == Logical::Na);
    x.is_null() || !x.is_object() && x.dim().is_none() && x.elements().is_some_and(all_missing)
}

fn incompatible(a: &Value, b: &Value) -> Error {
    error!("Can't combine <{}> and <{}>.", type_label(a), type_label(b))
        .hint("convert one of them first, with as.numeric(), as.character() or the like")
}

/// The rows of all `parts`, in their common type: R's `vec_c`.
pub fn combined(parts: &[Value]) -> Result<Value> {
    if let [only] = parts {
        return Ok(only.clone());
    }
    let typed = Vec::from_iter(parts.iter().filter(|part| !is_untyped(part)));
    let Some(&first) = typed.first() else { return concatenate(parts) };
    let family = Family::of(first);
    if let Some(other) = typed.iter().find(|part| Family::of(part) != family) {
        return Err(incompatible(first, other));
    } else if family != Family::List && typed.iter().all(|part| part.attributes().is_empty()) {
        return concatenate(parts);
    }
    let filled = |part: &Value| match is_untyped(part) {
        true => missing_like(first, part.len()),
        false => Ok(part.clone()),
    };
    let parts = parts.iter().filter(|part| !part.is_null()).map(filled);
    let parts = parts.collect::<Result<Vec<_>>>()?;
    if family == Family::Frame {
        let tables = Vec::from_iter(parts.iter().filter_map(Tibble::view));
        let model = parts.iter().find(|part| Tibble::is(part)).unwrap_or(first);
        return Ok(with_stack(|| stacked(&tables))?.like(model));
    } else if parts.iter().any(|part| part.matrix_shape().is_some()) {
        return stacked_matrices(&parts);
    }
    let parts = in_one_class(parts, family)?;
    let joined = combine(&parts, None, false, true)?;
    let is_alike = |part: &Value| {
        part.attribute(sym::CLASS).is_some() && part.class()[..] == parts[0].class()[..]
    };
    let keeps_class =
        parts.iter().all(is_alike) && !first.inherits("table") && !first.inherits("ts");
    let marked = if keeps_class { joined.with_marks_of(&parts[0]) } else { joined };
    // As in GNU R, factors that are joined go back to the default contrasts.
    Ok(marked.with_attribute("contrasts", Value::Null))
}

/// Brings factors to the same levels, and times to the same units.
fn in_one_class(parts: Vec<Value>, family: Family) -> Result<Vec<Value>> {
    let same = |name: &str| {
        let of = |part: &Value| part.attribute(name).unwrap_or_default();
        parts.iter().all(|part| of(part).identical(&of(&parts[0])))
    };
    Ok(match family {
        Family::Words if same("levels") && same("class") => parts,
        Family::Words => match parts.iter().map(Factor::view).collect::<Option<Vec<_>>>() {
            Some(factors) => vec![join_factors(&factors).into()],
            None => parts.into_iter().map(Factor::spelled_out).collect(),
        },
        Family::Time if !same("class") => {
            let model = parts.iter().find(|part| part.inherits("POSIXct")).unwrap_or(&parts[0]);
            let clock = Clock::of_marks(model);
            // A date is the midnight that starts it, in the zone of the times.
            let on_clock = |part: &Value| {
                let days = part.coerce::<f64>().unwrap_or_default();
                let midnights = days.iter().map(|day| clock.number(day.floor() * DAY));
                if part.inherits("Date") { midnights.collect() } else { part.clone() }
            };
            parts.iter().map(|part| on_clock(part).with_marks_of(model)).collect()
        }
        Family::Duration if !same("units") || !same("class") => {
            let in_seconds = |part: &Value| Ok(SECONDS.spans(SECONDS.measure(part)?.bare()));
            parts.iter().map(in_seconds).collect::<Result<_>>()?
        }
        _ => parts,
    })
}

fn stacked_matrices(parts: &[Value]) -> Result<Value> {
    let width = parts[0].column_count();
    if let Some(other) = parts.iter().find(|part| part.column_count() != width) {
        return Err(incompatible(&parts[0], other));
    }
    let column = |j| parts.iter().map(move |it| it.gather(&Positions::column(j, it.row_count())));
    let pieces = Vec::from_iter((0..width).flat_map(column));
    let rows = parts.iter().map(Value::row_count).sum();
    let dimnames = Dimnames::of_matrix(None, parts[0].dimnames().along(1));
    Ok(concatenate(&pieces)?.with_dim(&[rows, width]).with_dimnames(dimnames))
}

/// The rows of all `tables`, with columns matched by name. Those that a table lacks are NA.
pub fn stacked(tables: &[Tibble]) -> Result<Tibble> {
    let names = match tables {
        [first, others @ ..] if others.iter().all(|it| it.names == first.names) => {
            first.names.clone()
        }
        _ => distinct(&Vec::from_iter(tables.iter().flat_map(|it| it.names.clone()))).to_vec(),
    };
    let column = |(j, name): (usize, &Text)| {
        let piece = |table: &Tibble| match table.names.get(j) {
            Some(known) if known == name => Ok(table.columns[j].clone()),
            _ if let Some(j) = table.position(name.as_str()) => Ok(table.columns[j].clone()),
            _ if table.rows == 0 => Ok(Value::Null),
            _ => Value::NA.recycle(table.rows),
        };
        let pieces = tables.iter().map(piece).collect::<Result<Vec<_>>>()?;
        combined(&pieces).map_err(|error| error.hint(format!("this is in the column {name}")))
    };
    let columns = names.iter().enumerate().map(column).collect::<Result<_>>()?;
    Ok(Tibble { names, columns, rows: tables.iter().map(|table| table.rows).sum() })
}

/// For each of `choices`, that row of the source that it names. A source with one row serves for
/// all rows, and where there is no choice the row is missing.
pub fn chosen(sources: &[Value], choices: impl Iterator<Item = Option<usize>>) -> Result<Value> {
    let sizes = Vec::from_iter(sources.iter().map(Value::row_count));
    let starts =
        Vec::from_iter(sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size))));
    let place = |(row, choice): (usize, Option<usize>)| match choice.map(|k| (starts[k], sizes[k]))
    {
        None | Some((_, 0)) => NOWHERE,
        Some((start, 1)) => start,
        Some((start, _)) => start + row,
    };
    let all = combined(sources)?.non_null().unwrap_or(Value::NA);
    rows_at(&all, &Vec::from_iter(choices.enumerate().map(place)).into())
}

/// `x` in the type of `model`, if nothing is lost by that: R's `vec_cast`.
pub fn cast(x: &Value, model: &Value) -> Result<Value> {
    let widened = combined(&[rows_at(model, &Positions::all(0))?, x.clone()])?;
    let narrowed = match Factor::view(model) {
        Some(factor) => {
            let recoded = Factor::of(&widened)?.with_levels(factor.levels().clone());
            recoded.with_order(factor.is_ordered()).into()
        }
        None if widened.kind() == model.kind() || is_untyped(model) => return Ok(widened),
        None => widened.clone().coerce_to(model.kind())?,
    };
    let plain = |x: &Value| Factor::spelled_out(x.clone()).bare();
    let original = plain(&widened);
    if !plain(&narrowed).coerce_to(original.kind())?.identical(&original) {
        let (from, to) = (type_label(x), type_label(model));
        return Err(error!("Can't convert from <{from}> to <{to}> without loss."));
    }
    Ok(narrowed)
}
