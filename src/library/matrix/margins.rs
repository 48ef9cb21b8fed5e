//! Working on each row, column or other slice of an array.

use super::building::as_array;
use super::dimensions::array_argument;
use crate::eval::{Builtin, Call, describe};
use crate::system::memory::filled;
use crate::value::combine::concatenate;
use crate::value::slices::{Slices, shaped};
use crate::value::subscript::NOWHERE;
use crate::value::{Dimnames, Factor, Kind, Language, Result, Text, Value, Vector};
use crate::{args, bail, error, with_element};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("apply(X, MARGIN, FUN, ..., simplify = TRUE)", apply)
        .lazy()
        .inert(&["simplify"])
        .help("Calls a function on each row (MARGIN = 1) or column (MARGIN = 2).")
        .example("apply(matrix(1:6, 2), 1, max)"),
    Builtin::new("asplit(x, MARGIN, drop = FALSE)", asplit)
        .help("A list of the rows, columns or other slices of an array.")
        .example("asplit(matrix(1:4, 2), 1)"),
    Builtin::new("slice.index(x, MARGIN)", |call| {
        let x = as_array(array_argument(call, "x")?)?;
        let slices = Slices::new(x, &call.value("MARGIN")?)?;
        spread(&slices, &Value::Integers(Vector::counting(slices.count())))
    })
    .help("For each cell of an array, the number of its slice.")
    .example("slice.index(array(0, c(1, 2, 2)), 3)"),
    Builtin::new("sweep(x, MARGIN, STATS, FUN = \"-\", check.margin = TRUE, ...)", sweep)
        .help("Takes a statistic away from each row or column, or combines them by FUN.")
        .example("sweep(matrix(1:4, 2), 2, c(1, 3))"),
];

fn slices(call: &mut Call, name: &str) -> Result<Slices> {
    let x = array_argument(call, name)?;
    if x.dim().is_none() {
        return Err(error!("dim({name}) must have a positive length").hint(format!(
            "{name} is {}; taking one column leaves a vector, unless drop = FALSE",
            describe(&x)
        )));
    }
    Slices::new(x, &call.value("MARGIN")?)
}

fn apply(call: &mut Call) -> Result<Value> {
    let slice = Language::call("[", [Value::symbol("newX"), Value::Missing, Value::symbol("i")]);
    let (function, slices) = (call.callback("FUN")?.showing(slice), slices(call, "X")?);
    let attributes = slices.slice_attributes();
    let mut on =
        |slice: Value| function.call(call.session, [slice.with_attributes(attributes.clone())]);
    if slices.count() == 0 {
        // A slice of zeros shows what type the results would have had.
        let zeros = with_element!(slices.array().kind(), T => filled(slices.size(), T::default())?.into(), _ => Value::Null);
        let none = on(zeros)?.recycle(0)?;
        return Ok(slices.labelled(none));
    }
    let results: Vec<Value> =
        (0..slices.count()).map(|i| on(slices.elements(i))).collect::<Result<_>>()?;
    let length = results[0].len();
    if !call.arg::<bool>("simplify")?
        || results.iter().any(|result| result.len() != length || result.kind() >= Kind::List)
    {
        return Ok(slices.labelled(results.into()));
    }
    let joined = match results.iter().all(Factor::is) {
        true => call.invoke("unlist", args![results.clone(), "use.names" => false])?,
        false => concatenate(&results)?,
    };
    Ok(match length {
        0 => joined,
        1 if slices.margins().len() == 1 => slices.labelled(joined),
        1 => slices.labelled(Factor::spelled_out(joined)),
        _ => Factor::spelled_out(joined)
            .with_dim(&[vec![length], slices.margin_extents()].concat())
            .with_dimnames(stacked_dimnames(&slices, &results)),
    })
}

/// The names that all the results share, before the labels of the margins.
fn stacked_dimnames(slices: &Slices, results: &[Value]) -> Dimnames {
    let names = results[0].names().filter(|names| {
        results.iter().all(|result| result.names().is_some_and(|other| other[..] == names[..]))
    });
    let all = slices.array().dimnames();
    let count = |labels: &Option<Vector<Text>>| labels.as_ref().map_or(0, Vector::len);
    // The first dimension keeps its title only where the results are labelled like the slices.
    let first = match slices.within[..] {
        [only] if count(&all.along(only)) == count(&names) => only,
        _ => NOWHERE,
    };
    let mut dimnames = all.pick(&[&[first], slices.margins()].concat());
    dimnames.labels[0] = names;
    dimnames
}

fn asplit(call: &mut Call) -> Result<Value> {
    let (slices, drop): (_, bool) = (slices(call, "x")?, call.arg("drop")?);
    let slice = |i| match slices.within.is_empty() || drop {
        true => slices.elements(i),
        false => shaped(slices.elements(i), slices.array(), &slices.within),
    };
    Ok(slices.as_array(Value::list((0..slices.count()).map(slice))))
}

/// An array in which every cell of slice `i` holds element `i` of `values`.
fn spread(slices: &Slices, values: &Value) -> Result<Value> {
    let cells = with_element!(values.kind(), T => {
        let (mut cells, values) = (filled(slices.array().len(), T::default())?, values.coerce::<T>()?);
        for i in 0..slices.count() {
            let value = values.cycled(i);
            slices.offsets(i).for_each(|at| cells[at].clone_from(&value));
        }
        Value::from(cells)
    }, _ => bail!("'data' must be of a vector type, was '{}'", values.type_name()));
    Ok(cells.with_dim(&slices.array().extents().unwrap_or_default()))
}

fn sweep(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let function = call.function("FUN")?;
    let slices = slices(call, "x")?;
    let statistics = Factor::spelled_out(call.value("STATS")?);
    if call.arg("check.margin")?
        && let Some(complaint) = misfit(&statistics, &slices)
    {
        call.warn(complaint)?;
    }
    let spread = match slices.count().is_multiple_of(statistics.len()) {
        true => spread(&slices, &statistics)?,
        false => spread_unevenly(&slices, &statistics)?,
    };
    let mut args = args![x, spread];
    args.extend(call.raw_dots().cloned());
    call.apply(&function, args)
}

/// Statistics that do not fit run on from the last slice to the next cell of the first.
fn spread_unevenly(slices: &Slices, values: &Value) -> Result<Value> {
    let mut sources = filled(slices.array().len(), 0)?;
    for i in 0..slices.count() {
        slices
            .offsets(i)
            .enumerate()
            .for_each(|(cell, at)| sources[at] = (cell * slices.count() + i) % values.len().max(1));
    }
    Ok(values.gather(&sources.into()).with_dim(&slices.array().extents().unwrap_or_default()))
}

fn misfit(statistics: &Value, slices: &Slices) -> Option<&'static str> {
    let without_ones =
        |extents: Vec<usize>| extents.into_iter().filter(|&extent| extent > 1).collect::<Vec<_>>();
    match statistics.extents() {
        _ if statistics.len() > slices.count() => {
            Some("STATS is longer than the extent of 'dim(x)[MARGIN]'")
        }
        None => (!slices.count().is_multiple_of(statistics.len()))
            .then_some("STATS does not recycle exactly across MARGIN"),
        Some(extents) => (without_ones(extents) != without_ones(slices.margin_extents()))
            .then_some("length(STATS) or dim(STATS) do not match dim(x)[MARGIN]"),
    }
}
