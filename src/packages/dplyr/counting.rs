//! Counting the rows of each group.

use super::data::{Data, FRAMES};
use super::grouping::grouped;
use super::mutate::Mutated;
use super::summarise::summarised;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::{Dot, Quosure, quosures};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::vectors::{ASCENDING, sorted_rows};
use crate::value::order::Direction;
use crate::value::{Argument, Language, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("count(x, ..., wt = NULL, sort = FALSE, name = NULL, .drop = NULL)", count)
        .lazy()
        .serving(FRAMES)
        .help("Counts the rows with each combination of some columns.")
        .example("count(mtcars, cyl, sort = TRUE)"),
    Builtin::new("tally(x, wt = NULL, sort = FALSE, name = NULL)", tally)
        .lazy()
        .serving(FRAMES)
        .help("Counts the rows of each group.")
        .example("tally(group_by(mtcars, cyl))"),
    Builtin::new("add_count(x, ..., wt = NULL, sort = FALSE, name = NULL)", |call| {
        let (data, dots) = (Data::of(call, "x")?, quosures(call)?);
        let finer = grouped(call, &data, &data.keys.names, &dots)?;
        add_counts(call, &data, &finer)
    })
    .lazy()
    .serving(FRAMES)
    .help("Like count, but adds the count to each row.")
    .example("head(add_count(mtcars, cyl))"),
    Builtin::new("add_tally(x, wt = NULL, sort = FALSE, name = NULL)", |call| {
        let data = Data::of(call, "x")?;
        add_counts(call, &data, &data)
    })
    .lazy()
    .help("Like tally, but adds the count to each row.")
    .example("add_tally(group_by(mtcars, cyl))"),
];

/// The code that counts, under a name that is not among `taken`.
fn counting(call: &mut Call, taken: &[Text]) -> Result<Dot> {
    let mut name = String::from("n");
    while taken.iter().any(|it| *it == *name) {
        name.push('n');
    }
    if let Some(given) = call.optional("name")? {
        name = given;
    } else if name != "n" {
        call.invoke(
            "message",
            args![format!("Storing counts in `{name}`, as `n` already present in input")],
        )?;
    }
    let code = match Quosure::given(call, "wt")? {
        Some(weights) => {
            let arguments = vec![Argument::positional(weights), Argument::named("na.rm", true)];
            Language::new(call.builtin_named("sum")?, arguments)
        }
        None => Language::new(call.builtin_named("n")?, Vec::new()),
    };
    Ok(Dot { name: Some(name.as_str().into()), quosure: Quosure::new(code.into(), call.env) })
}

/// With `sort`, the rows with the largest counts come first.
fn sorted(call: &mut Call, table: Tibble, counts: &Dot) -> Result<Tibble> {
    if !call.arg::<bool>("sort")? {
        return Ok(table);
    }
    let counts = [table.column(counts.title().as_str())?.clone()];
    table.rows_at(
        &sorted_rows(&counts, table.rows, Direction { decreasing: true, ..ASCENDING })?.into(),
    )
}

fn counts(call: &mut Call, data: &Data) -> Result<Tibble> {
    let code = counting(call, &data.keys.names)?;
    let table = summarised(call, data, std::slice::from_ref(&code))?;
    sorted(call, table, &code)
}

fn count(call: &mut Call) -> Result<Value> {
    let (data, dots) = (Data::of(call, "x")?, quosures(call)?);
    let drops = call.optional(".drop")?.unwrap_or(data.drops);
    let finer = grouped(call, &Data { drops, ..data.clone() }, &data.keys.names, &dots)?;
    data.rebuilt(counts(call, &finer)?)
}

fn tally(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, "x")?;
    let table = counts(call, &data)?;
    match data.keys.names.split_last() {
        Some((_, but_last)) => data.fresh_grouped(table, but_last),
        None => Ok(data.fresh(table)),
    }
}

fn add_counts(call: &mut Call, data: &Data, finer: &Data) -> Result<Value> {
    let code = counting(call, &finer.table.names)?;
    let table = Mutated::of(call, finer, std::slice::from_ref(&code))?.table;
    data.rebuilt(sorted(call, table, &code)?)
}
