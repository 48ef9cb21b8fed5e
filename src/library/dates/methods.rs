//! Subsetting, combining and summarising times: done on the numbers, keeping the class.

use super::calendar::DAY;
use super::spans::{Unit, from_seconds, mapped};
use super::zones::{TZONE, zone_name};
use super::{DATE, INSTANT, as_dates, as_instants, as_times, dates, instants, like, numbers};
use crate::eval::{Builtin, Call};
use crate::value::{Arg, Result, Value, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("[.Date(x, ...)", keeping_class),
    Builtin::new("[.POSIXct(x, ...)", keeping_class),
    Builtin::new("[.difftime(x, ...)", keeping_class),
    Builtin::new("[[.Date(x, ...)", keeping_class),
    Builtin::new("[[.POSIXct(x, ...)", keeping_class),
    Builtin::new("[[.difftime(x, ...)", keeping_class),
    Builtin::new("rep.Date(x, ...)", keeping_class),
    Builtin::new("rep.POSIXct(x, ...)", keeping_class),
    Builtin::new("rep.difftime(x, ...)", keeping_class),
    Builtin::new("length<-.Date(x, value)", keeping_class),
    Builtin::new("length<-.POSIXct(x, value)", keeping_class),
    Builtin::new("length<-.difftime(x, value)", keeping_class),
    Builtin::new("mean.Date(x, ...)", on_numbers),
    Builtin::new("mean.POSIXct(x, ...)", on_numbers),
    Builtin::new("mean.difftime(x, ...)", on_numbers),
    Builtin::new("diff.difftime(x, ...)", on_numbers),
    Builtin::new("diff.Date(x, ..., units = \"days\")", |call| steps(call, DAY)),
    Builtin::new("diff.POSIXt(x, ..., units = \"auto\")", |call| steps(call, 1.0)),
    Builtin::new("[<-.Date(x, ..., value)", replace),
    Builtin::new("[<-.POSIXct(x, ..., value)", replace),
    Builtin::new("[<-.difftime(x, ..., value)", replace),
    Builtin::new("c.Date(..., recursive = FALSE)", |call| pooled(call, "c", "recursive")),
    Builtin::new("c.POSIXct(..., recursive = FALSE)", |call| pooled(call, "c", "recursive")),
    Builtin::new("c.difftime(..., recursive = FALSE)", |call| pooled(call, "c", "recursive")),
    Builtin::new("Summary.Date(..., na.rm = FALSE)", |call| match call.generic().name() {
        function @ ("min" | "max" | "range") => pooled(call, function, "na.rm"),
        function => bail!("{function} not defined for \"Date\" objects"),
    })
    .inert(&["na.rm"]),
    Builtin::new("Summary.POSIXct(..., na.rm = FALSE)", |call| match call.generic().name() {
        function @ ("min" | "max" | "range") => pooled(call, function, "na.rm"),
        function => bail!("'{function}' not defined for \"POSIXt\" objects"),
    })
    .inert(&["na.rm"]),
    Builtin::new("Summary.difftime(..., na.rm = FALSE)", |call| match call.generic().name() {
        function @ ("min" | "max" | "range" | "sum") => pooled(call, function, "na.rm"),
        function => bail!("'{function}' not defined for \"difftime\" objects"),
    })
    .inert(&["na.rm"]),
    Builtin::new("all.equal.POSIXt(target, current, ..., tolerance = 1e-3)", nearly_equal),
    Builtin::new("as.list.Date(x, ...)", as_list),
    Builtin::new("as.list.POSIXct(x, ...)", as_list),
    Builtin::new("as.list.difftime(x, ...)", as_list),
    Builtin::new("summary.Date(object, digits = 12L, ...)", summary),
    Builtin::new("summary.POSIXct(object, digits = 15L, ...)", summary),
    Builtin::new("summary.difftime(object, digits = getOption(\"digits\"), ...)", summary),
];

fn keeping_class(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    Ok(like(call.next_method()?, &x))
}

fn on_numbers(call: &mut Call) -> Result<Value> {
    let x = call.value("x").and_then(|x| as_times(call, x))?;
    let args = [args![numbers(&x)], call.dots()?].concat();
    Ok(like(call.invoke(call.generic_name(), args)?, &x))
}

/// `x` as the numbers that stand for it among times like `model`.
fn counted_like(call: &mut Call, x: Value, model: &Value) -> Result<Value> {
    if model.inherits(DATE) {
        Ok(numbers(&as_dates(call, x)?))
    } else if model.inherits(INSTANT) {
        Ok(numbers(&as_instants(call, x)?))
    } else {
        Unit::of(model)?.measure(&x)
    }
}

fn replace(call: &mut Call) -> Result<Value> {
    let (x, value) = (call.take("x")?, call.value("value")?);
    let value = counted_like(call, value, &x)?;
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
    let all = || parts.iter().map(|part| &part.value);
    let model = match all().next() {
        Some(first) if first.inherits(DATE) => dates(Value::NA),
        // The zone is kept only if all agree on it.
        Some(first) if first.inherits(INSTANT) => {
            let mut times = all().filter(|part| part.inherits("POSIXt"));
            let agree = times.all(|part| zone_name(part) == zone_name(first));
            instants(Value::NA, first.attribute(TZONE).filter(|_| agree))
        }
        _ => Unit::common(all())?.spans(Value::NA),
    };
    for part in parts.iter_mut().filter(|part| {
        !part.name.is_some_and(|name| ["finite", "use.names"].contains(&name.name()))
    }) {
        *part = Arg::new(part.name, counted_like(call, part.value.clone(), &model)?);
    }
    parts.push(Arg::named(setting, call.value(setting)?));
    Ok(like(call.invoke(function, parts)?, &model))
}

/// A tolerance relative to the seconds since 1970 would let half a minute pass.
fn nearly_equal(call: &mut Call) -> Result<Value> {
    let (target, current) = (call.value("target")?, call.value("current")?);
    if !current.inherits("POSIXt") {
        return Ok("'current' is not a POSIXt".into());
    }
    let (target, current) = (as_instants(call, target)?, as_instants(call, current)?);
    let settings = args!["tolerance" => call.value("tolerance")?, "scale" => 1.0];
    let args = [args![numbers(&target), numbers(&current)], settings, call.dots()?].concat();
    call.invoke("all.equal", args)
}

fn as_list(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    Ok(Value::list(x.coerce::<Value>()?.iter().map(|number| like(number.clone(), &x)))
        .with_names(x.names()))
}

fn summary(call: &mut Call) -> Result<Value> {
    let x = call.value("object")?;
    let args = [args![numbers(&x), "digits" => call.value("digits")?], call.dots()?].concat();
    let classes =
        Value::texts(["summaryDefault".into()].into_iter().chain(x.class().iter().cloned()));
    Ok(like(call.invoke("summary", args)?, &x).with_attribute(sym::CLASS, classes))
}

fn steps(call: &mut Call, seconds_each: f64) -> Result<Value> {
    let seconds = mapped(&numbers(&on_numbers(call)?), |step| step * seconds_each)?;
    from_seconds(&seconds, &call.arg::<String>("units")?)
}
