//! Cutting a vector or a data frame into groups, and putting the groups back.

use super::replace::stored;
use super::row_names::renamed_rows;
use crate::eval::{Builtin, Call, Callback};
use crate::library::factors::crossing::{Crossing, grouping_variables, interaction};
use crate::library::factors::levels::as_factor;
use crate::library::vectors::repetition::pick;
use crate::system::memory::room_for;
use crate::value::combine::recycled;
use crate::value::subscript::{NOWHERE, Positions, out_of_bounds};
use crate::value::{DataFrame, Factor, Kind, Result, Value, Vector};
use crate::{args, bail, error, with_element};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("split(x, f, drop = FALSE, ...)")
        .help("A list with the elements or rows of each group.")
        .example("split(1:4, c(\"a\", \"b\", \"a\", \"b\"))"),
    Builtin::new(
        "split.default(x, f, drop = FALSE, sep = \".\", lex.order = FALSE, ...)",
        |call| split(call, Unit::Elements),
    )
    .inert(&["drop", "sep", "lex.order"]),
    Builtin::new(
        "split.data.frame(x, f, drop = FALSE, sep = \".\", lex.order = FALSE, ...)",
        |call| split(call, Unit::Rows),
    )
    .inert(&["drop", "sep", "lex.order"]),
    Builtin::generic("split<-(x, f, drop = FALSE, ..., value)")
        .help("Replaces the elements or rows of each group.")
        .example("x <- 1:4; split(x, c(1, 2, 1, 2)) <- list(0, 9)"),
    Builtin::new(
        "split<-.default(x, f, drop = FALSE, sep = \".\", lex.order = FALSE, ..., value)",
        |call| {
            let (x, parts) = (call.value("x")?, call.arg::<Vector<Value>>("value")?);
            let groups = groups_of(call, &x, x.row_count())?;
            put_back(call, x, &groups, &parts)
        },
    )
    .inert(&["drop", "sep", "lex.order"]),
    Builtin::new("unsplit(value, f, drop = FALSE, sep = \".\", lex.order = FALSE)", unsplit)
        .inert(&["drop", "sep", "lex.order"])
        .help("Puts the parts that split() made back in their first order.")
        .example("unsplit(list(a = 1:2, b = 3), c(\"a\", \"b\", \"a\"))"),
    Builtin::new("ave(x, ..., FUN = mean)", average)
        .help("Replaces each element by the mean, or another function, of its group.")
        .example("ave(1:4, c(\"a\", \"a\", \"b\", \"b\"))"),
];

/// The elements of `x` at each level or, if `by_rows`, its rows.
pub fn parts_of(call: &mut Call, x: &Value, groups: &Factor, by_rows: bool) -> Result<Vec<Value>> {
    // A part costs far more than an element does.
    room_for::<[u64; 8]>(groups.levels().len())?;
    if x.attributes().is_empty() {
        return Ok(with_element!(x.kind(), T => {
            let mut parts: Vec<Vec<T>> = groups.counts().into_iter().map(Vec::with_capacity).collect();
            let elements = x.elements::<T>().unwrap_or_default();
            for (element, level) in elements.iter().zip(groups.indices()) {
                if let Some(level) = level {
                    parts[level].push(element.to_owned());
                }
            }
            parts.into_iter().map(Value::from).collect()
        }, _ => bail!("first argument must be a vector")));
    }
    let part = |members: Vec<usize>| match members.into() {
        members if by_rows => x.select_rows(&members),
        members if x.is_object() && !Factor::is(x) => pick(call, x, &members),
        members => Ok(x.select(&members)),
    };
    groups.members().into_iter().map(part).collect()
}

/// The argument `f` as one factor, recycled to `length`.
fn groups_of(call: &mut Call, x: &Value, length: usize) -> Result<Factor> {
    let f = call.value("f").and_then(|f| grouping_variables(call, f, x))?;
    let groups = match f.kind() {
        Kind::List => interaction(call, &f)?,
        _ if call.arg("drop")? => as_factor(call, &f)?.without_unused_levels(),
        _ => as_factor(call, &f)?,
    };
    recycled_groups(call, groups, length)
}

fn recycled_groups(call: &mut Call, groups: Factor, length: usize) -> Result<Factor> {
    if groups.len() == length {
        return Ok(groups);
    } else if groups.is_empty() {
        bail!("group length is 0 but data length > 0");
    } else if !length.is_multiple_of(groups.len()) {
        call.warn("data length is not a multiple of split variable")?;
    }
    Ok(Factor::new(recycled(groups.codes(), length)?, groups.levels().clone(), false))
}

#[derive(PartialEq)]
enum Unit {
    Elements,
    Rows,
}

fn split(call: &mut Call, unit: Unit) -> Result<Value> {
    let (x, by_rows) = (call.value("x")?, unit == Unit::Rows);
    let groups = groups_of(call, &x, if by_rows { x.row_count() } else { x.len() })?;
    Ok(Value::list(parts_of(call, &x, &groups, by_rows)?).with_names(Some(groups.levels().clone())))
}

/// Stores `parts`, recycled, at the places of the groups.
fn put_back(call: &mut Call, mut x: Value, groups: &Factor, parts: &[Value]) -> Result<Value> {
    if let Some(frame) = DataFrame::view(&x) {
        let mut columns = frame.columns().to_vec();
        for (j, column) in columns.iter_mut().enumerate() {
            let of_column = |part: &Value| match part.kind() {
                Kind::List => j.checked_rem(part.len()).and_then(|j| part.element(j)).into(),
                _ => part.clone(),
            };
            let pieces: Vec<Value> = parts.iter().map(of_column).collect();
            *column = put_back(call, std::mem::take(column), groups, &pieces)?;
        }
        return Ok(frame.with_columns(columns).into());
    }
    for (members, part) in groups.members().into_iter().zip(parts.iter().cycle()) {
        if !members.is_empty() {
            x = stored(call, x, &members.into(), part.clone())?;
        }
    }
    Ok(x)
}

fn unsplit(call: &mut Call) -> Result<Value> {
    let (parts, f) = (call.arg::<Vector<Value>>("value")?, call.value("f")?);
    let length = f.elements::<Value>().and_then(<[_]>::first).unwrap_or(&f).len();
    let groups = groups_of(call, &Value::Null, length)?;
    let Some(first) = parts.first() else { return Err(out_of_bounds()) };
    let blank = |model: &Value| model.select_rows(&Positions::from(vec![NOWHERE; length]));
    let whole = put_back(
        call,
        blank(first)?.with_names(first.names().filter(|_| DataFrame::is(first))),
        &groups,
        &parts,
    )?;
    let Some(frame) = DataFrame::view(&whole) else { return Ok(whole) };
    let names: Vec<Value> =
        parts.iter().filter_map(DataFrame::view).map(|part| part.row_names()).collect();
    let names = put_back(call, blank(&names[0])?, &groups, &names)?;
    Ok(renamed_rows(call, frame, names)?.into())
}

fn average(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let index = call.dots_list()?;
    let function = call.function("FUN")?;
    if index.is_empty() {
        let whole = call.apply(&function, args![&x])?;
        return call.invoke("[<-", args![x, "value" => whole]);
    } else if index.elements::<Value>().into_iter().flatten().any(Value::is_function) {
        return Err(
            error!("a function cannot define groups").hint("give it by name, as in FUN = median")
        );
    }
    let index = match index.elements::<Value>() {
        Some([list @ Value::List(_)]) => list.clone(),
        _ => index,
    };
    if index.field("na.rm").is_some() {
        call.advise(
            "ave() groups by na.rm and does not pass it on; write FUN = function(x) mean(x, \
             na.rm = TRUE)",
        );
    }
    let groups = Crossing::of(call, &index)?.occupied_cells()?;
    let groups = recycled_groups(call, groups, x.row_count())?;
    let summarise = Callback::new(function, Vec::new(), call.env);
    let parts = parts_of(call, &x, &groups, DataFrame::is(&x))?;
    let results: Vec<Value> = parts
        .into_iter()
        .map(|part| summarise.call(call.session, [part]))
        .collect::<Result<_>>()?;
    put_back(call, x, &groups, &results)
}
