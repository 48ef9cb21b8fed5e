//! Putting rows or columns inside cells: `nest`, `chop` and `pack`.

use super::arguments::{as_tibble_like, new_name};
use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::dplyr::data::{Data, FRAMES};
use crate::packages::dplyr::list_of;
use crate::packages::dplyr::partition::Partition;
use crate::packages::rlang::{Dot, Quosure, quosures};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::repair::check_unique;
use crate::packages::tibble::vectors::rows_at;
use crate::packages::tidyselect::{chosen, positions, selected};
use crate::value::subscript::Positions;
use crate::value::{Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("nest(.data, ..., .by = NULL, .key = NULL, .names_sep = NULL)", nest)
        .lazy()
        .serving(FRAMES)
        .help("A row for each group, with its other columns as a tibble in a list.")
        .example("nest(mtcars, data = -cyl)"),
    Builtin::new("nest_legacy(data, ..., .key = \"data\")", |call| {
        let mut args = args![call.value("data")?, ".key" => new_name(call, ".key")?];
        args.extend(call.raw_dots().cloned());
        call.invoke("nest", args)
    })
    .lazy()
    .help("The old form of nest.")
    .example("nest_legacy(mtcars, -cyl)"),
    Builtin::new("chop(data, cols, ...)", |call| {
        let data = Data::of(call, "data")?;
        let columns = selected(call, "cols", &data.table)?;
        let (mut table, groups) = Partition::by_appearance(&data.table.without(&columns))?;
        for (name, column) in data.table.pick(&columns).entries() {
            table.push(
                name.clone(),
                list_of(in_cells(column, &groups)?, rows_at(column, &Positions::all(0))?),
            );
        }
        data.rebuilt(table)
    })
    .lazy()
    .help("A row for each group, with each of some columns as a vector in a list.")
    .example("chop(tibble(g = c(1, 1, 2), x = 1:3), x)"),
    Builtin::new("pack(.data, ..., .names_sep = NULL)", |call| {
        let (data, dots) = (Data::of(call, ".data")?, quosures(call)?);
        let (packed, taken) = packed(call, &data.table, &dots)?;
        data.with_columns(data.table.without(&taken).beside(packed))
    })
    .lazy()
    .inert(&[".names_sep"])
    .help("Puts some columns into one that is a data frame.")
    .example("pack(tibble(a = 1, b = 2, c = 3), both = c(a, b))"),
];

fn in_cells(column: &Value, groups: &Partition) -> Result<Value> {
    (0..groups.count).map(|group| rows_at(column, &groups.rows_of(group))).collect()
}

/// A column that is a tibble for each selection, and the positions of all that they took.
fn packed(call: &mut Call, table: &Tibble, dots: &[Dot]) -> Result<(Tibble, Vec<usize>)> {
    let separator: Option<String> = call.optional(".names_sep")?;
    let (mut packed, mut taken) = (Tibble::with_rows(table.rows), Vec::new());
    for dot in dots {
        let (columns, outer) = (positions(call, &dot.quosure, table)?, dot.title());
        let mut inner = table.pick(&columns);
        if let Some(start) = separator.as_ref().map(|separator| format!("{outer}{separator}")) {
            inner.names = inner
                .names
                .iter()
                .map(|it| it.as_str().strip_prefix(&start).unwrap_or(it.as_str()).into())
                .collect();
        }
        packed.push(outer, inner.into());
        taken.extend(columns);
    }
    Ok((packed, taken))
}

fn nest(call: &mut Call) -> Result<Value> {
    let data = Data::of(call, ".data")?;
    let (named, unnamed): (Vec<Dot>, Vec<Dot>) =
        quosures(call)?.into_iter().partition(|dot| dot.name.is_some());
    let by =
        Quosure::given(call, ".by")?.map(|by| positions(call, &by, &data.table)).transpose()?;
    let (mut inner, mut taken) = packed(call, &data.table, &named)?;
    let key = call.optional::<Text>(".key")?.unwrap_or("data".into());
    if named.is_empty() || !unnamed.is_empty() {
        let columns = match &unnamed[..] {
            [] => data.table.others(by.as_ref().unwrap_or(&data.key_positions())),
            _ => chosen(call, &unnamed, &data.table)?
                .into_iter()
                .map(|choice| choice.position)
                .collect(),
        };
        inner.push(key, data.table.pick(&columns).into());
        taken.extend(columns);
    }
    let outer = data.table.pick(&by.unwrap_or(data.table.others(&taken)));
    let (mut table, groups) = Partition::by_appearance(&outer)?;
    for (name, column) in inner.entries() {
        table.push(name.clone(), in_cells(column, &groups)?);
    }
    check_unique(&table.names)?;
    as_tibble_like(&data, table)
}
