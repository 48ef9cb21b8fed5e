//! `summarise`, which gives a row for each group, and `reframe`, which gives any number.

use super::across::tasks;
use super::context::Context;
use super::data::{Data, FRAMES, Grouping};
use super::partition::{Partition, repeated_positions};
use crate::eval::{Builtin, Call};
use crate::packages::rlang::{Dot, quosures};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::vectors::rows_at;
use crate::value::{Result, Text, Value};
use crate::{args, bail, error};
use std::rc::Rc;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("summarise(.data, ..., .by = NULL, .groups = NULL)", summarise)
        .lazy()
        .serving(FRAMES)
        .help("Reduces each group to one row of summaries.")
        .example("summarise(group_by(mtcars, cyl), mpg = mean(mpg), cars = n())"),
    Builtin::constant("summarize", |call| call.session.builtin_named("dplyr::summarise"))
        .help("Another spelling of summarise."),
    Builtin::new("reframe(.data, ..., .by = NULL)", |call| {
        let (data, dots) = (Data::by(call, ".data", ".by")?, quosures(call)?);
        Ok(data.fresh(with_keys(&data, &summaries(call, &data, &dots, false)?)?))
    })
    .lazy()
    .serving(FRAMES)
    .help("Like summarise, with any number of rows for each group.")
    .example("reframe(iris, ends = range(Sepal.Length), .by = Species)"),
];

struct Summary {
    name: Text,
    values: Value,
    partition: Rc<Partition>,
}

fn summaries(call: &mut Call, data: &Data, dots: &[Dot], are_single: bool) -> Result<Vec<Summary>> {
    Context::within(call, data, &mut |call, context| {
        let mut all: Vec<Summary> = Vec::new();
        for dot in dots {
            let mut new = Vec::new();
            for task in tasks(call, context, dot)? {
                context.column.replace(task.column);
                let name = task.dot.title();
                let (values, sizes) = context.for_groups(call, &task.dot.quosure, name.as_str())?;
                if let Some(size) = sizes.iter().find(|&&size| size != 1 && are_single) {
                    return Err(error!("`{name}` must be size 1, not {size}.")
                        .hint("to return more or less than 1 row per group, use reframe()"));
                }
                let partition = Rc::new(Partition::of_sizes(&sizes));
                let columns = match Tibble::view(&values).filter(|_| task.dot.name.is_none()) {
                    Some(several) => several,
                    None if values.is_null() => continue,
                    None => Tibble::new([(name, values)]),
                };
                let summary =
                    |(name, values)| Summary { name, values, partition: partition.clone() };
                new.extend(columns.names.into_iter().zip(columns.columns).map(summary));
            }
            for summary in new {
                context.set(call, &summary.name, summary.values.clone(), summary.partition.clone());
                match all.iter_mut().find(|known| known.name == summary.name) {
                    Some(known) => *known = summary,
                    None => all.push(summary),
                }
            }
        }
        Ok(all)
    })
}

/// The keys beside the summaries. Within each group, single values are repeated to fit the others.
fn with_keys(data: &Data, summaries: &[Summary]) -> Result<Tibble> {
    let mut sizes = vec![1; data.partition.count];
    for Summary { name, partition, .. } in summaries {
        for (common, size) in sizes.iter_mut().zip(partition.sizes()).filter(|(_, size)| *size != 1)
        {
            if *common != 1 && *common != size {
                bail!("`{name}` must be size {common} or 1, not {size}.");
            }
            *common = size;
        }
    }
    let result = Partition::of_sizes(&sizes);
    let mut table = data.keys.rows_at(&repeated_positions(&sizes))?;
    for Summary { name, values, partition } in summaries {
        let rows =
            |(group, &size): (usize, &usize)| partition.members(group).iter().cycle().take(size);
        let values = match partition.ids == result.ids {
            true => values.clone(),
            false => {
                let rows = sizes.iter().enumerate().flat_map(rows).map(|&row| row as usize);
                rows_at(values, &Vec::from_iter(rows).into())?
            }
        };
        table.set(name, values);
    }
    Ok(table)
}

/// A row of keys and summaries for each group.
pub fn summarised(call: &mut Call, data: &Data, dots: &[Dot]) -> Result<Tibble> {
    with_keys(data, &summaries(call, data, dots, true)?)
}

fn summarise(call: &mut Call) -> Result<Value> {
    let (data, dots) = (Data::by(call, ".data", ".by")?, quosures(call)?);
    let table = summarised(call, &data, &dots)?;
    let (asked, keys) = (call.optional::<String>(".groups")?, &data.keys.names[..]);
    let but_last = &keys[..keys.len().saturating_sub(1)];
    let kept = match (asked.as_deref(), data.grouping) {
        (Some(_), Grouping::Passing) => bail!("Can't supply both `.by` and `.groups`."),
        (Some("rowwise"), _) => {
            return Ok(Data::ungrouped(table.clone().into(), table).by_row(keys).into_value());
        }
        (_, Grouping::None | Grouping::Passing) => return Ok(data.fresh(table)),
        (None, Grouping::Rowwise) | (Some("keep"), _) => keys,
        (None | Some("drop_last"), _) => but_last,
        (Some("drop"), _) => &[],
        (Some(other), _) => bail!(
            "`.groups` can't be \"{other}\": use \"drop_last\", \"drop\", \"keep\" or \"rowwise\"."
        ),
    };
    let informs = call.session.option("dplyr.summarise.inform").first() != Some(0);
    let home = call.env.ancestry().find(|env| env.label().is_some());
    let is_users_code = home.is_some_and(|env| env == call.session.global);
    if asked.is_none() && !kept.is_empty() && informs && is_users_code {
        let names = Vec::from_iter(kept.iter().map(|name| format!("'{name}'"))).join(", ");
        let text = format!(
            "`summarise()` has grouped output by {names}. You can override using the `.groups` \
             argument."
        );
        call.invoke("message", args![text])?;
    }
    data.fresh_grouped(table, kept)
}
