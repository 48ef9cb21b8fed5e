//! Sorting rows.

use super::context::Context;
use super::data::{Data, FRAMES};
use super::mutate::columns_of;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::{Dot, quosures};
use crate::packages::tibble::vectors::{ASCENDING, keys_of};
use crate::value::order::{Direction, order_by};
use crate::value::{Language, Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("arrange(.data, ..., .by_group = FALSE, .locale = NULL)", arrange)
        .lazy()
        .serving(FRAMES)
        .help("Sorts the rows by some columns, with NA last.")
        .example("head(arrange(cars, desc(dist)))"),
    Builtin::new("desc(x)", |call| {
        let x = call.value("x")?;
        let sortable = call.invoke("xtfrm", args![x])?;
        call.invoke("-", args![sortable])
    })
    .help("Turns a vector into one that sorts the other way.")
    .example("desc(1:3)"),
];

/// The `x` of `desc(x)`.
fn descending(dot: &Dot) -> Result<Option<Dot>> {
    let is_desc = |call: &&std::rc::Rc<Language>| call.unqualified_name() == Some("desc".into());
    match dot.quosure.expr.as_language().filter(is_desc).map(|call| &call.arguments[..]) {
        Some([x]) => Ok(Some(Dot { name: None, quosure: dot.quosure.with(&x.value) })),
        Some(_) => bail!("`desc()` must be called with exactly one argument."),
        None => Ok(None),
    }
}

fn arrange(call: &mut Call) -> Result<Value> {
    let (data, dots) = (Data::of(call, ".data")?, quosures(call)?);
    let bytewise = call.optional::<String>(".locale")?.is_none_or(|locale| locale == "C");
    let mut keys = Vec::new();
    if call.arg(".by_group")? && data.keys.width() > 0 {
        for column in data.table.pick(&data.key_positions()).columns {
            keys.extend(keys_of(&column, Direction { bytewise, ..ASCENDING })?);
        }
    }
    Context::within(call, &data.without_groups(), &mut |call, context| {
        for dot in &dots {
            let inner = descending(dot)?;
            let direction = Direction { decreasing: inner.is_some(), bytewise, ..ASCENDING };
            for (_, column) in columns_of(call, context, inner.as_ref().unwrap_or(dot))? {
                if !column.is_null() {
                    keys.extend(keys_of(&column, direction)?);
                }
            }
        }
        Ok(())
    })?;
    if keys.is_empty() {
        return Ok(data.value);
    }
    let order = order_by(&keys);
    drop(keys);
    data.with_rows(&order.into())
}
