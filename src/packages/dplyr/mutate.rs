//! `mutate` and `transmute`.

use super::across::tasks;
use super::columns::relocated;
use super::context::Context;
use super::data::{Data, FRAMES, subscripted};
use crate::eval::{Builtin, Call};
use crate::packages::rlang::{Dot, Quosure, quosures};
use crate::packages::tibble::Tibble;
use crate::value::{Result, Symbol, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "mutate(.data, ..., .by = NULL, .keep = c(\"all\", \"used\", \"unused\", \"none\"), \
         .before = NULL, .after = NULL)",
        mutate,
    )
    .lazy()
    .serving(FRAMES)
    .help("Adds columns that are computed from others, or changes them, group by group.")
    .example("head(mutate(cars, ratio = dist / speed))"),
    Builtin::new("transmute(.data, ...)", transmute)
        .lazy()
        .serving(FRAMES)
        .help("Like mutate, but keeps only the new columns.")
        .example("head(transmute(cars, ratio = dist / speed))"),
];

pub struct Mutated {
    pub table: Tibble,
    /// The columns that the code gave, in its order.
    pub made: Vec<Text>,
    /// Those that it read.
    used: Vec<Symbol>,
}

impl Mutated {
    pub fn of(call: &mut Call, data: &Data, dots: &[Dot]) -> Result<Self> {
        Context::within(call, data, &mut |call, context| {
            let mut made = Vec::new();
            for dot in dots {
                for (name, column) in columns_of(call, context, dot)? {
                    if column.is_null() {
                        context.remove(&name);
                        made.retain(|known| *known != name);
                        continue;
                    }
                    context.set(call, &name, column, data.partition.clone());
                    if !made.contains(&name) {
                        made.push(name);
                    }
                }
            }
            Ok(Self { table: context.table(), made, used: context.used.take() })
        })
    }

    /// The columns `first`, and then those that the code gave.
    pub fn names_after(&self, first: &[Text]) -> Vec<Text> {
        first.iter().chain(self.made.iter().filter(|name| !first.contains(name))).cloned().collect()
    }
}

/// The columns that one argument gives. NULL stands for one to remove.
pub fn columns_of(call: &mut Call, context: &Context, dot: &Dot) -> Result<Vec<(Text, Value)>> {
    let mut columns = Vec::new();
    for task in tasks(call, context, dot)? {
        context.column.replace(task.column);
        let (name, code) = (task.dot.title(), &task.dot.quosure);
        let column = match code.expr {
            Value::Symbol(name) if context.mask.columns.get(name).is_some() => {
                context.whole(name)?.0
            }
            _ => context.for_rows(call, code, name.as_str())?,
        };
        let is_bare_name =
            matches!(code.expr, Value::Symbol(it) if context.mask.columns.get(it).is_some());
        match Tibble::view(&column).filter(|_| task.dot.name.is_none() && !is_bare_name) {
            Some(several) => columns.extend(several.names.into_iter().zip(several.columns)),
            None if column.is_null() && task.dot.name.is_none() => {}
            None => columns.push((name, column)),
        }
    }
    context.column.take();
    Ok(columns)
}

fn mutate(call: &mut Call) -> Result<Value> {
    let (data, dots) = (Data::by(call, ".data", ".by")?, quosures(call)?);
    let Mutated { mut table, made, used } = Mutated::of(call, &data, &dots)?;
    if Quosure::given(call, ".before")?.is_some() || Quosure::given(call, ".after")?.is_some() {
        let new = (0..table.width()).filter(|&j| !data.table.names.contains(&table.names[j]));
        table = relocated(call, &table, &Vec::from_iter(new))?;
    }
    let keep = call.choice(".keep")?;
    let is_kept = |&j: &usize| {
        let name = &table.names[j];
        let is_used = || used.contains(&name.as_str().into());
        match keep {
            "all" => true,
            _ if made.contains(name) || data.keys.names.contains(name) => true,
            "used" => is_used(),
            "unused" => !is_used(),
            _ => false,
        }
    };
    let kept = Vec::from_iter((0..table.width()).filter(is_kept));
    subscripted(call, data.with_columns(table.pick(&kept))?)
}

fn transmute(call: &mut Call) -> Result<Value> {
    let (data, dots) = (Data::of(call, ".data")?, quosures(call)?);
    let Mutated { table, made, .. } = Mutated::of(call, &data, &dots)?;
    let keys = data.keys.names.iter().filter(|key| !made.contains(key));
    let kept = keys.chain(&made).filter_map(|name| table.position(name.as_str()));
    subscripted(call, data.with_columns(table.pick(&Vec::from_iter(kept)))?)
}
