//! Setting groups, asking about them, and keeping them right under R's own subscripts.

use super::data::{Data, FRAMES, Grouping};
use super::mutate::Mutated;
use crate::error;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::{Dot, quosures};
use crate::packages::tibble::printing::with_commas;
use crate::packages::tibble::{Tibble, no_such_column};
use crate::packages::tidyselect::selected_dots;
use crate::value::combine::combine;
use crate::value::{Arg, Factor, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("group_by(.data, ..., .add = FALSE, .drop = NULL)", group_by)
        .lazy()
        .serving(FRAMES)
        .help("Groups the rows by some columns, so that later verbs work group by group.")
        .example("group_by(mtcars, cyl)"),
    Builtin::new("ungroup(x, ...)", ungroup)
        .lazy()
        .serving(FRAMES)
        .help("Removes the groups, or some of the columns that make them.")
        .example("ungroup(group_by(mtcars, cyl))"),
    Builtin::new("rowwise(data, ...)", |call| {
        let data = Data::of(call, "data")?;
        let keys = selected_dots(call, &data.table)?.unwrap_or(data.key_positions());
        Ok(data.by_row(&data.table.pick(&keys).names).into_value())
    })
    .lazy()
    .serving(FRAMES)
    .help("Makes each row a group of its own.")
    .example("mutate(rowwise(cars), most = max(speed, dist))"),
    Builtin::new("grouped_df(data, vars, drop = TRUE)", |call| {
        let data = Data { drops: call.arg("drop")?, ..Data::of(call, "data")? };
        data.fresh_grouped(data.table.clone(), &call.arg::<Vector<Text>>("vars")?)
    })
    .help("Groups a data frame by the columns that a vector names.")
    .example("grouped_df(mtcars, \"cyl\")"),
    Builtin::new("tbl_vars(x)", |call| Ok(Data::of(call, "x")?.table.names.into()))
        .help("The names of a table's columns.")
        .example("tbl_vars(cars)"),
    Builtin::new("group_vars(x)", |call| Ok(Data::of(call, "x")?.keys.names.into()))
        .serving(FRAMES)
        .help("The names of the columns that a data frame is grouped by.")
        .example("group_vars(group_by(mtcars, cyl))"),
    Builtin::new("groups(x)", |call| {
        Ok(Data::of(call, "x")?
            .keys
            .names
            .iter()
            .map(|name| Value::symbol(name.as_str()))
            .collect())
    })
    .help("The columns that a data frame is grouped by, as symbols.")
    .example("groups(group_by(mtcars, cyl))"),
    Builtin::new("group_keys(.tbl)", |call| {
        let data = Data::of(call, ".tbl")?;
        Ok(data.fresh(data.keys.clone()))
    })
    .serving(FRAMES)
    .help("A row for each group, with its keys.")
    .example("group_keys(group_by(mtcars, cyl))"),
    Builtin::new("group_data(.data)", |call| Ok(Data::of(call, ".data")?.group_data()))
        .help("A row for each group, with its keys and the positions of its rows.")
        .example("group_data(group_by(mtcars, cyl))"),
    Builtin::new("group_rows(.data)", |call| {
        Ok(Data::of(call, ".data")?.group_data().field(".rows").into())
    })
    .help("The positions of each group's rows.")
    .example("group_rows(group_by(mtcars, cyl))"),
    Builtin::new("group_indices(.data)", |call| {
        Ok(Data::of(call, ".data")?.partition.ids.iter().map(|&id| id as i32 + 1).collect())
    })
    .help("The number of each row's group.")
    .example("group_indices(group_by(mtcars, cyl))"),
    Builtin::new("group_size(x)", |call| {
        Ok(Data::of(call, "x")?.partition.sizes().map(|size| size as i32).collect())
    })
    .help("The number of rows in each group.")
    .example("group_size(group_by(mtcars, cyl))"),
    Builtin::new("n_groups(x)", |call| Ok(Data::of(call, "x")?.partition.count.into()))
        .help("The number of groups.")
        .example("n_groups(group_by(mtcars, cyl))"),
    Builtin::new("group_by_drop_default(.tbl)", |call| Ok(Data::of(call, ".tbl")?.drops.into()))
        .help("Whether unused levels are left without a group.")
        .example("group_by_drop_default(iris)"),
    Builtin::new("group_trim(.tbl)", group_trim)
        .help("Drops the unused levels of the factors that a data frame is grouped by.")
        .example("group_trim(group_by(head(iris), Species))"),
    Builtin::new("is_grouped_df(x)", |call| Ok(call.value("x")?.inherits("grouped_df").into()))
        .help("Whether a data frame is grouped.")
        .example("is_grouped_df(cars)"),
    Builtin::new("is.grouped_df(x)", |call| Ok(call.value("x")?.inherits("grouped_df").into()))
        .help("Another name for is_grouped_df.")
        .example("is.grouped_df(cars)"),
    Builtin::new("is.tbl(x)", |call| Ok(call.value("x")?.inherits("tbl").into()))
        .help("Whether a value is a tibble or the like.")
        .example("is.tbl(cars)"),
    Builtin::new("collect(x, ...)", |call| call.value("x"))
        .help("A data frame as it is: its rows are in memory already.")
        .example("head(collect(cars))"),
    Builtin::new("tbl_sum.grouped_df(x)", heading),
    Builtin::new("tbl_sum.rowwise_df(x)", heading),
    Builtin::new("[.grouped_df(x, ...)", regrouping),
    Builtin::new("[<-.grouped_df(x, ..., value)", regrouping),
    Builtin::new("[[<-.grouped_df(x, ..., value)", regrouping),
    Builtin::new("$<-.grouped_df(x, ..., value)", regrouping),
    Builtin::new("[.rowwise_df(x, ...)", regrouping),
    Builtin::new("names<-.grouped_df(x, value)", rename),
    Builtin::new("names<-.rowwise_df(x, value)", rename),
    Builtin::new("rbind.grouped_df(..., deparse.level = 1)", |call| binding(call, "bind_rows"))
        .inert(&["deparse.level"]),
    Builtin::new("cbind.grouped_df(..., deparse.level = 1)", |call| binding(call, "bind_cols"))
        .inert(&["deparse.level"]),
];

/// The data grouped by `first` and by the columns that `dots` name or compute.
pub fn grouped(call: &mut Call, data: &Data, first: &[Text], dots: &[Dot]) -> Result<Data> {
    for dot in dots.iter().filter(|dot| dot.name.is_none()) {
        if let Value::Symbol(name) = dot.quosure.expr
            && data.table.position(name.name()).is_none()
            && dots.iter().all(|other| other.name != Some(name))
        {
            return Err(no_such_column(name.name(), &data.table.names));
        }
    }
    let mutated = Mutated::of(call, &data.without_groups(), dots)?;
    let keys = mutated.names_after(first);
    Data { table: mutated.table, ..data.clone() }.grouped_by(&keys)
}

fn group_by(call: &mut Call) -> Result<Value> {
    let (mut data, dots) = (Data::of(call, ".data")?, quosures(call)?);
    data.drops = call.optional(".drop")?.unwrap_or(data.drops);
    let first = if call.arg(".add")? { data.keys.names.clone() } else { Vec::new() };
    match grouped(call, &data, &first, &dots)? {
        none if none.grouping == Grouping::None => Ok(none.table.into()),
        some => Ok(some.into_value()),
    }
}

fn ungroup(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "x")?;
    let removed = selected_dots(call, &data.table)?
        .map_or(data.keys.names.clone(), |it| data.table.pick(&it).names);
    if !data.is_grouped() {
        return Ok(data.value);
    }
    let kept = Vec::from_iter(data.keys.names.iter().filter(|key| !removed.contains(key)).cloned());
    Ok(data.grouped_by(&kept)?.into_value())
}

fn group_trim(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, ".tbl")?;
    let mut table = data.table.clone();
    for j in data.key_positions() {
        if let Some(factor) = Factor::view(&table.columns[j]) {
            table.columns[j] = factor.without_unused_levels().into();
        }
    }
    data.with_columns(table)
}

fn heading(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "x")?;
    let names = Vec::from_iter(data.keys.names.iter().map(Text::as_str)).join(", ");
    let lines = call.next_method()?;
    let own = match data.grouping {
        Grouping::Rowwise => Value::named([("Rowwise", Text::from(names))]),
        _ => Value::named([(
            "Groups",
            Text::from(format!("{names} [{}]", with_commas(data.partition.count))),
        )]),
    };
    combine(&[lines, own], None, false, true)
}

fn regrouping(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "x")?;
    let result = call.next_method()?;
    Tibble::view(&result).map_or(Ok(result), |table| data.rebuilt(table))
}

fn rename(call: &mut Call) -> Result<Value> {
    let (data, names) = (Data::of(call, "x")?, call.arg::<Vector<Text>>("value")?);
    if names.len() != data.table.width() {
        return Err(error!(
            "`names` must have length {}, not {}.",
            data.table.width(),
            names.len()
        ));
    }
    let keys = Vec::from_iter(data.key_positions().into_iter().map(|j| names[j].clone()));
    data.regrouped(Tibble { names: names.to_vec(), ..data.table.clone() }, &keys)
}

fn binding(call: &mut Call, verb: &str) -> Result<Value> {
    let parts = call.dots()?.into_iter().map(|arg| Arg::new(arg.name, arg.value));
    call.invoke(verb, parts.collect())
}
