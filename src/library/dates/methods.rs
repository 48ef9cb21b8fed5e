//! Subsetting, combining and summarising dates and spans: done on the numbers, keeping the class.

use super::spans::{DAYS, Unit};
use super::{DATE, SPAN, UNITS, as_dates, dates, like, numbers};
use crate::eval::{Builtin, Call};
use crate::value::{Arg, Result, Value, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("[.Date(x, ...)", keeping_class),
    Builtin::new("[.difftime(x, ...)", keeping_class),
    Builtin::new("[[.Date(x, ...)", keeping_class),
    Builtin::new("[[.difftime(x, ...)", keeping_class),
    Builtin::new("rep.Date(x, ...)", keeping_class),
    Builtin::new("rep.difftime(x, ...)", keeping_class),
    Builtin::new("length<-.Date(x, value)", keeping_class),
    Builtin::new("length<-.difftime(x, value)", keeping_class),
    Builtin::new("mean.Date(x, ...)", on_numbers),
    Builtin::new("mean.difftime(x, ...)", on_numbers),
    Builtin::new("diff.difftime(x, ...)", on_numbers),
    Builtin::new("diff.Date(x, ...)", |call| Ok(DAYS.spans(numbers(&on_numbers(call)?)))),
    Builtin::new("[<-.Date(x, ..., value)", replace),
    Builtin::new("[<-.difftime(x, ..., value)", replace),
    Builtin::new("c.Date(..., recursive = FALSE)", |call| pooled(call, "c", "recursive")),
    Builtin::new("c.difftime(..., recursive = FALSE)", |call| pooled(call, "c", "recursive")),
    Builtin::new("Summary.Date(..., na.rm = FALSE)", |call| match call.generic().name() {
        function @ ("min" | "max" | "range") => pooled(call, function, "na.rm"),
        function => bail!("{function} not defined for \"Date\" objects"),
    })
    .inert(&["na.rm"]),
    Builtin::new("Summary.difftime(..., na.rm = FALSE)", |call| match call.generic().name() {
        function @ ("min" | "max" | "range" | "sum") => pooled(call, function, "na.rm"),
        function => bail!("'{function}' not defined for \"difftime\" objects"),
    })
    .inert(&["na.rm"]),
    Builtin::new("as.list.Date(x, ...)", as_list),
    Builtin::new("as.list.difftime(x, ...)", as_list),
    Builtin::new("summary.Date(object, digits = 12L, ...)", summary),
    Builtin::new("summary.difftime(object, digits = getOption(\"digits\"), ...)", summary),
];

fn keeping_class(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    Ok(like(call.next_method()?, &x))
}

fn on_numbers(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let args = [args![numbers(&x)], call.dots()?].concat();
    Ok(like(call.invoke(call.generic_name(), args)?, &x))
}

fn replace(call: &mut Call) -> Result<Value> {
    let (x, value) = (call.take("x")?, call.value("value")?);
    let value = if x.inherits(DATE) {
        numbers(&as_dates(call, value)?)
    } else {
        Unit::of(&x)?.measure(&value)?
    };
    let class = x.attribute(sym::CLASS);
    let args = args![x.unclassed()]
        .into_iter()
        .chain(call.raw_dots().cloned())
        .chain(args!["value" => value])
        .collect();
    Ok(call.invoke("[<-", args)?.with_attribute(sym::CLASS, class))
}

/// Calls `function` on all the arguments in one unit, passing on the parameter `setting`.
fn pooled(call: &mut Call, function: &str, setting: &str) -> Result<Value> {
    let mut parts = call.dots()?;
    let has_dates = parts.first().is_some_and(|first| first.value.inherits(DATE));
    let unit = Unit::common(parts.iter().map(|part| &part.value))?;
    for part in parts.iter_mut().filter(|part| {
        !part.name.is_some_and(|name| ["finite", "use.names"].contains(&name.name()))
    }) {
        let value = if has_dates {
            numbers(&as_dates(call, part.value.clone())?)
        } else {
            unit.measure(&part.value)?
        };
        *part = Arg::new(part.name, value);
    }
    parts.push(Arg::named(setting, call.value(setting)?));
    let result = call.invoke(function, parts)?;
    Ok(if has_dates { dates(result) } else { unit.spans(result) })
}

fn as_list(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    Ok(Value::list(x.coerce::<Value>()?.iter().map(|number| like(number.clone(), &x)))
        .with_names(x.names()))
}

fn summary(call: &mut Call) -> Result<Value> {
    let x = call.value("object")?;
    let args = [args![numbers(&x), "digits" => call.value("digits")?], call.dots()?].concat();
    Ok(call
        .invoke("summary", args)?
        .with_class(&["summaryDefault", if x.inherits(DATE) { DATE } else { SPAN }])
        .with_attribute(UNITS, x.attribute(UNITS)))
}
