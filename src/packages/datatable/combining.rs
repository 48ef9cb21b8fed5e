//! Data tables from several tables, and in other shapes.

use super::groups::names_in;
use super::ordering::{KEY, ascending_order, key_of, keyed_by};
use super::tables::{
    CLASS, as_frame, as_table, bytewise_factor, columns_at, named_by_variables, numbered_name,
    other_columns, plain, side_by_side,
};
use crate::eval::{Builtin, Call};
use crate::library::frames::bind::stacked;
use crate::value::group::distinct;
use crate::value::subscript::Positions;
use crate::value::{
    Arg, DataFrame, Factor, Kind, Logical, Result, Text, Value, Vector, as_args, is_time,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("rbindlist(l, use.names = fill, fill = FALSE, idcol = NULL)", |call| {
        let parts = call.value("l")?;
        bind_rows(call, &parts)
    })
    .help("The tables or lists in a list, one above another.")
    .example("rbindlist(list(a = BOD, b = BOD), idcol = \"copy\")"),
    Builtin::new(
        "rbind.data.table(..., deparse.level = 1, use.names = TRUE, fill = FALSE, idcol = NULL)",
        |call| call.dots_list().and_then(|parts| bind_rows(call, &parts)),
    )
    .inert(&["deparse.level"]),
    Builtin::new("cbind.data.table(..., deparse.level = 1)", |call| {
        let parts = call.dots()?;
        call.invoke("data.table::data.table", parts)
    })
    .inert(&["deparse.level"]),
    Builtin::new("Ops.data.table(e1, e2)", |call| {
        let result = call.next_method()?;
        Ok(DataFrame::view(&result).map_or(result, |frame| as_table(&frame)))
    })
    .inert(&["e1", "e2"]),
    Builtin::new("CJ(..., sorted = TRUE)", |call| {
        let mut parts = named_by_variables(call)?;
        for (k, part) in parts.iter_mut().enumerate() {
            part.name.get_or_insert(numbered_name(k).as_str().into());
        }
        // The last varies fastest.
        let order = Vec::from_iter((0..parts.len()).rev());
        parts.reverse();
        parts.push(Arg::named("stringsAsFactors", false));
        let grid = as_frame(&call.invoke("expand.grid", parts)?)?.select_columns(&order.into());
        keyed_by(&grid, &if call.arg("sorted")? { grid.names() } else { Vector::default() })
    })
    .help("A data table with a row for each combination of the values.")
    .example("CJ(n = c(10, 100), method = c(\"a\", \"b\"))"),
    Builtin::new("transform.data.table(`_data`, ...)", |call| {
        Ok(as_table(&as_frame(&call.next_method()?)?))
    })
    .lazy(),
    Builtin::new(
        "merge.data.table(x, y, by = NULL, by.x = by, by.y = by, sort = TRUE, ...)",
        merge,
    ),
    Builtin::new("melt(data, ..., variable.factor = TRUE)", melt)
        .help("A table in long form, with one value in each row.")
        .example("melt(as.data.table(head(iris, 2)), id.vars = \"Species\")"),
    Builtin::new("dcast(data, formula, ...)", spread)
        .help("Spreads a long table out: rows ~ columns.")
        .example("dcast(as.data.table(warpbreaks), wool ~ tension, mean, value.var = \"breaks\")"),
];

/// By position, under the names of the first. Those with no columns do not count.
pub fn one_above_another(call: &mut Call, frames: &[DataFrame]) -> Result<DataFrame> {
    let frames = Vec::from_iter(frames.iter().filter(|frame| !frame.columns().is_empty()));
    let names = frames.first().map(|first| first.names()).unwrap_or_default();
    if let Some(other) = frames.iter().find(|frame| frame.columns().len() != names.len()) {
        bail!("one item has {} columns, and the first has {}", other.columns().len(), names.len());
    }
    let mut columns = Vec::new();
    for (j, name) in names.iter().enumerate() {
        let mut pieces = Vec::from_iter(frames.iter().map(|frame| frame.columns()[j].clone()));
        // The first piece decides the class, which one of only NA does not know.
        if let Some(model) = pieces.iter().find(|piece| piece.is_object()) {
            pieces.insert(0, model.select_rows(&Positions::all(0))?);
        }
        columns.push((name.clone(), stacked(call, &pieces)?));
    }
    Ok(DataFrame::from_columns(columns))
}

fn bind_rows(call: &mut Call, parts: &Value) -> Result<Value> {
    let (fills, uses_names): (bool, bool) = (call.arg("fill")?, call.arg("use.names")?);
    let mut frames = Vec::new();
    for part in &parts.coerce::<Value>()? {
        let columns = if part.dim().is_some() { args![part] } else { as_args(part)? };
        frames.push(side_by_side(call, columns)?);
    }
    let is_named = Vec::from_iter(parts.coerce::<Value>()?.iter().map(|it| it.names().is_some()));
    let named = frames.iter().zip(&is_named).filter(|(_, is_named)| **is_named);
    let names = distinct(&Vec::from_iter(named.flat_map(|(frame, _)| frame.names().into_vec())));
    for (frame, is_named) in frames.iter_mut().zip(is_named) {
        if !uses_names || !is_named || frame.columns().is_empty() {
            continue;
        }
        let column = |name: &Text| match frame.column(name.as_str()) {
            Some(column) => Ok((name.clone(), column.clone())),
            None if fills => Ok((name.clone(), Value::NA.recycle(frame.rows())?)),
            None => {
                bail!("the column '{name}' is missing in an item; fill = TRUE fills it with NA")
            }
        };
        *frame = DataFrame::from_columns(names.iter().map(column).collect::<Result<Vec<_>>>()?);
    }
    let mut columns = args![one_above_another(call, &frames)?];
    let id = call.value("idcol")?;
    if id.as_str().is_some() || id.is_true() {
        let labels =
            parts.names().map_or_else(|| Vector::<i32>::counting(frames.len()).into(), Value::from);
        let repeated = |(k, frame): (usize, &DataFrame)| std::iter::repeat_n(k, frame.rows());
        let sources = Vec::from_iter(frames.iter().enumerate().flat_map(repeated));
        columns.insert(0, Arg::named(id.as_str().unwrap_or(".id"), labels.gather(&sources.into())));
    }
    Ok(as_table(&side_by_side(call, columns)?))
}

/// The keys that both have, or else that of `x`, or else the names that both have.
fn shared_columns(x: &DataFrame, y: &DataFrame) -> Result<Value> {
    let (own_key, other_key) = (key_of(x)?, key_of(y)?);
    let shared = |own: &[Text], other: &[Text]| {
        Value::texts(own.iter().filter(|it| other.contains(it)).cloned())
    };
    let choices = [shared(&own_key, &other_key), own_key.into(), shared(&x.names(), &y.names())];
    let chosen = choices.into_iter().find(|names| !names.is_empty());
    chosen.ok_or_else(|| error!("the tables have no column in common, so 'by' is needed"))
}

/// R's `merge`, with ties left in the order of the rows of `x` and then of `y`.
fn merge(call: &mut Call) -> Result<Value> {
    const NUMBERS: [&str; 2] = [".row of x", ".row of y"];
    let (x, y): (DataFrame, DataFrame) = (call.arg("x")?, call.arg("y")?);
    let (mut own, mut other) = (call.value("by.x")?, call.value("by.y")?);
    if own.is_null() {
        own = shared_columns(&x, &y)?;
        other = own.clone();
    }
    // A factor that is matched with text becomes text.
    let (mut left, mut right) = (x.columns().to_vec(), y.columns().to_vec());
    for (j, k) in columns_at(&x, &own)?.into_iter().zip(columns_at(&y, &other)?) {
        if left[j].kind() == Kind::Text || right[k].kind() == Kind::Text {
            left[j] = Factor::spelled_out(left[j].clone());
            right[k] = Factor::spelled_out(right[k].clone());
        }
    }
    let mut args = Vec::new();
    for (frame, name) in [x.with_columns(left), y.with_columns(right)].into_iter().zip(NUMBERS) {
        let numbers = Vector::<i32>::counting(frame.rows());
        args.push(Arg::positional(side_by_side(call, args![frame, name => numbers])?));
    }
    args.extend(args!["by.x" => &own, "by.y" => other, "sort" => false]);
    args.extend(call.dots()?);
    let merged = as_frame(&call.invoke("merge.data.frame", args)?)?;
    let numbers = columns_at(&merged, &Value::texts(NUMBERS))?;
    let is_sorted = call.arg::<bool>("sort")? && merged.rows() > 0;
    let keys = if is_sorted { columns_at(&merged, &own)? } else { Vec::new() };
    let mut criteria = merged.select_columns(&keys.into()).columns().to_vec();
    // The rows that only `y` has come last.
    criteria.push(call.invoke("is.na", args![&merged.columns()[numbers[0]]])?);
    criteria.extend(numbers.iter().map(|&j| merged.columns()[j].clone()));
    let order = ascending_order(&criteria)?;
    let kept = merged.select_columns(&other_columns(&merged, &numbers).into());
    Ok(as_table(&kept.select_rows(&order.into())?).with_attribute(KEY, is_sorted.then_some(own)))
}

fn melt(call: &mut Call) -> Result<Value> {
    let data = call.value("data")?;
    if !data.inherits(CLASS) {
        let args = [args![data], call.dots()?].concat();
        return call.invoke("reshape2::melt", args);
    } else if call.dot::<bool>("value.factor")? == Some(true) {
        bail!("betahat does not support the argument 'value.factor' of melt()");
    }
    let args = [args![plain(&as_frame(&data)?)], call.dots()?].concat();
    let long = as_frame(&call.invoke("reshape2::melt", args)?)?;
    let mut columns = long.columns().to_vec();
    if let [.., variable, _] = &mut columns[..]
        && !call.arg::<bool>("variable.factor")?
    {
        *variable = Factor::spelled_out(variable.clone());
    }
    Ok(as_table(&long.with_columns(columns)))
}

/// Makes factors of the variables that name the new columns, so that those come in order of their
/// bytes, and NA first.
fn with_ordered_labels(call: &mut Call, long: &DataFrame, side: &Value) -> Result<DataFrame> {
    let names = names_in(call, side)?;
    let mut columns = long.columns().to_vec();
    if names.iter().all(|name| name == "+" || long.column(name.as_str()).is_some()) {
        for (name, column) in long.names().iter().zip(&mut columns) {
            if names.contains(name) && (column.kind() == Kind::Text || column.any_missing()) {
                *column = bytewise_factor(call, column, Logical::False)?;
            }
        }
    }
    Ok(plain(&long.with_columns(columns)))
}

fn spread(call: &mut Call) -> Result<Value> {
    let (data, formula) = (call.value("data")?, call.value("formula")?);
    if !data.inherits(CLASS) {
        let args = [args![data, formula], call.dots()?].concat();
        return call.invoke("reshape2::dcast", args);
    } else if call.dot::<Value>("value.var")?.is_some_and(|names| names.len() > 1) {
        bail!("betahat supports only one 'value.var' in dcast()");
    }
    let formula = formula.as_str().map_or(Ok(formula.clone()), Value::parse)?;
    let sides = formula.as_call_to("~").map(|it| Vec::from_iter(it.operands())).unwrap_or_default();
    let [left, right] = sides[..] else { bail!("'formula' must be rows ~ columns") };
    let long = as_frame(&data)?;
    let args = [args![with_ordered_labels(call, &long, right)?, &formula], call.dots()?].concat();
    let wide = call.invoke("reshape2::dcast", args)?;
    let wide = as_frame(&wide)?;
    let mut key = call.invoke("all.vars", args![left])?.into_vector::<Text>()?.into_vec();
    if key.iter().any(|name| name == "...") {
        key =
            wide.names().iter().filter(|it| long.column(it.as_str()).is_some()).cloned().collect();
    }
    key.retain(|name| wide.column(name.as_str()).is_some());

    // reshape2 leaves only the numbers of dates and times, and only the labels of a factor.
    let name = call.dot::<String>("value.var")?.unwrap_or("value".into());
    let values = long.column(&name).or(long.columns().last()).cloned().unwrap_or_default();
    let mut columns = wide.columns().to_vec();
    for (name, column) in wide.names().iter().zip(&mut columns) {
        if long.column(name.as_str()).is_some() {
            continue;
        } else if is_time(&values) && values.kind() == column.kind() {
            *column = column.clone().with_marks_of(&values);
        } else if let Some(factor) = Factor::view(&values)
            && column.kind() == Kind::Text
            && call.dot::<Value>("fun.aggregate")?.is_none()
        {
            *column = call.invoke("factor", args![&*column, factor.levels().clone()])?;
        }
    }
    keyed_by(&wide.with_columns(columns), &key.into())
}
