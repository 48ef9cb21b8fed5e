//! Choosing, renaming and moving columns.

use super::data::{Data, FRAMES, subscripted};
use crate::eval::{Builtin, Call, describe};
use crate::packages::rlang::{Quosure, as_function, quosures};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::repair::check_unique;
use crate::packages::tidyselect::{Choice, chosen, one_column, positions, selected};
use crate::value::{Arg, Kind, Result, Text, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("select(.data, ...)", |call| {
        let (data, choices) = choices(call)?;
        with_selection(call, &data, choices)
    })
    .lazy()
    .serving(FRAMES)
    .help("Keeps some columns, by name, place or type, and may rename them.")
    .example("head(select(iris, Species, starts_with(\"Petal\")))"),
    Builtin::new("rename(.data, ...)", rename)
        .lazy()
        .serving(FRAMES)
        .help("Renames columns, with new = old.")
        .example("head(rename(cars, mph = speed))"),
    Builtin::new("rename_with(.data, .fn, .cols = everything(), ...)", |call| {
        let data = Data::of(call, ".data")?;
        let columns = selected(call, ".cols", &data.table)?;
        let function = call.value(".fn")?;
        let choices = renamed_by(call, &data.table, &columns, &function)?;
        with_new_names(&data, choices)
    })
    .lazy()
    .serving(FRAMES)
    .help("Renames columns with a function of their names.")
    .example("head(rename_with(cars, toupper))"),
    Builtin::new("relocate(.data, ..., .before = NULL, .after = NULL)", relocate)
        .lazy()
        .serving(FRAMES)
        .help("Moves columns to the front, or before or after another.")
        .example("head(relocate(iris, Species))"),
    Builtin::new("pull(.data, var = -1, name = NULL, ...)", pull)
        .lazy()
        .serving(FRAMES)
        .help("One column as a vector.")
        .example("pull(cars, speed)"),
];

fn choices(call: &mut Call) -> Result<(Data, Vec<Choice>)> {
    let (data, dots) = (Data::of(call, ".data")?, quosures(call)?);
    let choices = chosen(call, &dots, &data.table)?;
    Ok((data, choices))
}

/// The chosen columns under their new names, grouped by the same ones as before.
fn rearranged(data: &Data, choices: &[Choice]) -> Result<Value> {
    let mut table = Tibble::with_rows(data.table.rows);
    for Choice { position, name } in choices {
        let name = name.as_ref().unwrap_or(&data.table.names[*position]);
        table.push(name.clone(), data.table.columns[*position].clone());
    }
    check_unique(&table.names)?;
    let new_name =
        |key| Some(table.names[choices.iter().position(|it| it.position == key)?].clone());
    let keys = Vec::from_iter(data.key_positions().into_iter().filter_map(new_name));
    Ok(data.with_row_names(data.regrouped(table, &keys)?))
}

pub fn with_selection(call: &mut Call, data: &Data, mut choices: Vec<Choice>) -> Result<Value> {
    let mut lacking = data.key_positions();
    lacking.retain(|&key| {
        choices.iter().all(|choice| {
            choice.position != key && choice.name.as_ref() != Some(&data.table.names[key])
        })
    });
    if !lacking.is_empty() {
        let names =
            Vec::from_iter(lacking.iter().map(|&key| format!("`{}`", data.table.names[key])));
        call.invoke(
            "message",
            args![format!("Adding missing grouping variables: {}", names.join(", "))],
        )?;
        choices.splice(0..0, lacking.into_iter().map(Choice::from));
    }
    subscripted(call, rearranged(data, &choices)?)
}

pub fn with_new_names(data: &Data, renamed: Vec<Choice>) -> Result<Value> {
    let mut all = Vec::from_iter((0..data.table.width()).map(Choice::from));
    for choice in renamed {
        let position = choice.position;
        all[position] = choice;
    }
    rearranged(data, &all)
}

fn rename(call: &mut Call) -> Result<Value> {
    let (data, choices) = choices(call)?;
    if choices.iter().any(|choice| choice.name.is_none()) {
        return Err(
            crate::error!("All renaming inputs must be named.").hint("write new_name = old_name")
        );
    }
    with_new_names(&data, choices)
}

/// The columns, named by what a function makes of their names and of what `...` took.
pub fn renamed_by(
    call: &mut Call,
    table: &Tibble,
    columns: &[usize],
    function: &Value,
) -> Result<Vec<Choice>> {
    let function = as_function(call, function)?;
    let old = Arg::positional(table.pick(columns).names);
    let new = call.apply(&function, [old].into_iter().chain(call.raw_dots().cloned()).collect())?;
    if new.kind() != Kind::Text || new.len() != columns.len() {
        bail!("The function must return {} names, and gives {}.", columns.len(), describe(&new));
    }
    let choice = |(&position, name): (&usize, &Text)| Choice { position, name: Some(name.clone()) };
    Ok(columns.iter().zip(&new.coerce::<Text>()?).map(choice).collect())
}

/// The order of the columns once `moved` are where `.before` or `.after` says, or else in front.
fn new_order(call: &mut Call, table: &Tibble, moved: &[usize]) -> Result<Vec<usize>> {
    let place = match (Quosure::given(call, ".before")?, Quosure::given(call, ".after")?) {
        (Some(_), Some(_)) => bail!("Can't supply both `.before` and `.after`."),
        (Some(before), None) => positions(call, &before, table)?.into_iter().min().unwrap_or(0),
        (None, Some(after)) => {
            positions(call, &after, table)?.into_iter().max().map_or(table.width(), |j| j + 1)
        }
        (None, None) => 0,
    };
    let (left, right): (Vec<usize>, Vec<usize>) =
        table.others(moved).into_iter().partition(|&j| j < place);
    Ok([&left, moved, &right].concat())
}

pub fn relocated(call: &mut Call, table: &Tibble, moved: &[usize]) -> Result<Tibble> {
    Ok(table.pick(&new_order(call, table, moved)?))
}

fn relocate(call: &mut Call) -> Result<Value> {
    let (data, choices) = choices(call)?;
    let moved = Vec::from_iter(choices.iter().map(|choice| choice.position));
    let choice =
        |j: usize| choices.iter().rfind(|it| it.position == j).cloned().unwrap_or(j.into());
    let choices = Vec::from_iter(new_order(call, &data.table, &moved)?.into_iter().map(choice));
    subscripted(call, rearranged(&data, &choices)?)
}

fn pull(call: &mut Call) -> Result<Value> {
    let table = Data::of(call, ".data")?.table;
    let column = table.columns[one_column(call, "var", &table)?].clone();
    if Quosure::given(call, "name")?.is_none() {
        return Ok(column);
    }
    let names = &table.columns[one_column(call, "name", &table)?];
    Ok(column.with_names(Some(call.as_texts(names)?)))
}
