//! Times as lists of their parts, of the class `POSIXlt`. Their methods work on the instants.

use super::calendar::{DAY, Day, Moment};
use super::instants::now;
use super::zones::{TZONE, Zone};
use super::{BROKEN_DOWN, as_instants};
use crate::args;
use crate::eval::{Builtin, Call, component};
use crate::value::elementwise::common_length;
use crate::value::{Arg, NA_INTEGER, NA_REAL, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("length.POSIXlt(x)", |call| {
        let parts: Vector<Value> = call.arg("x")?;
        Ok(parts.iter().map(Value::len).max().unwrap_or(0).into())
    }),
    Builtin::new("names.POSIXlt(x)", |call| {
        Ok(call.value("x")?.field("year").and_then(Value::names).into())
    }),
    Builtin::new("[.POSIXlt(x, i, j, drop = TRUE)", |call| subset(call, "[")).inert(&["drop"]),
    Builtin::new("[[.POSIXlt(x, i, j, drop = TRUE)", |call| subset(call, "[[")).inert(&["drop"]),
    Builtin::new("[<-.POSIXlt(x, ..., value)", |call| staying(call, "[<-")),
    Builtin::new("names<-.POSIXlt(x, value)", |call| staying(call, "names<-")),
    Builtin::new("length<-.POSIXlt(x, value)", |call| staying(call, "length<-")),
    Builtin::new("c.POSIXlt(...)", |call| staying(call, "c")),
    Builtin::new("rep.POSIXlt(x, ...)", |call| staying(call, "rep")),
    Builtin::new("mean.POSIXlt(x, ...)", |call| staying(call, "mean")),
    Builtin::new("median.POSIXlt(x, ...)", |call| staying(call, "median")),
    Builtin::new("sort.POSIXlt(x, ...)", |call| staying(call, "sort")),
    Builtin::new("unique.POSIXlt(x, ...)", |call| staying(call, "unique")),
    Builtin::new("Summary.POSIXlt(...)", |call| staying(call, call.generic().name())),
    Builtin::new("quantile.POSIXlt(x, ...)", |call| on_instants(call, "quantile")),
    Builtin::new("summary.POSIXlt(object, ...)", |call| on_instants(call, "summary")),
    Builtin::new("is.na.POSIXlt(x)", |call| on_instants(call, "is.na")),
    Builtin::new("anyNA.POSIXlt(x, ...)", |call| on_instants(call, "anyNA")),
    Builtin::new("is.finite.POSIXlt(x)", |call| on_instants(call, "is.finite")),
    Builtin::new("duplicated.POSIXlt(x, ...)", |call| on_instants(call, "duplicated")),
    Builtin::new("as.double.POSIXlt(x, ...)", |call| on_instants(call, "as.double")),
    Builtin::new("xtfrm.POSIXlt(x)", |call| on_instants(call, "as.double")),
    Builtin::new("as.data.frame.POSIXlt(x, ...)", |call| on_instants(call, "as.data.frame")),
    Builtin::new("as.list.POSIXlt(x, ...)", |call| {
        let each = on_instants(call, "as.list")?;
        let zone = call.value("x").and_then(|x| Zone::of(call, &x))?;
        let parts = each.coerce::<Value>()?;
        let parts = parts.iter().map(|time| as_broken_down(time, &zone));
        Ok(parts.collect::<Result<Value>>()?.with_names(each.names()))
    }),
];

/// Instants as the parts that the clocks of `zone` show.
pub fn as_broken_down(times: &Value, zone: &Zone) -> Result<Value> {
    let instants = times.coerce::<f64>()?;
    let moments = Vec::from_iter(instants.iter().map(|&instant| Moment::at(zone.wall(instant))));
    let whole = |part: fn(Moment) -> i64| -> Value {
        let narrowed = |moment: &Option<Moment>| i32::try_from(part((*moment)?)).ok();
        moments.iter().map(|moment| narrowed(moment).unwrap_or(NA_INTEGER)).collect()
    };
    let known = || instants.iter().map(|&instant| instant.is_finite().then_some(instant));
    let seconds =
        moments.iter().zip(&instants).map(|(moment, &it)| moment.map_or(it, Moment::second));
    let parts = Value::record([
        ("sec", seconds.collect()),
        ("min", whole(Moment::minute)),
        ("hour", whole(Moment::hour)),
        ("mday", whole(|it| it.day.day())),
        ("mon", whole(|it| it.day.month() - 1)),
        ("year", whole(|it| it.day.year() - 1900).with_names(times.names())),
        ("wday", whole(|it| it.day.weekday())),
        ("yday", whole(|it| it.day.ordinal() - 1)),
        ("isdst", known().map(|it| it.map_or(-1, |it| i32::from(zone.is_summer(it)))).collect()),
        (
            "zone",
            Value::texts(known().map(|it| it.map(|it| zone.abbreviation(it)).unwrap_or_default())),
        ),
        ("gmtoff", known().map(|it| it.map_or(NA_INTEGER, |it| zone.offset(it) as i32)).collect()),
    ]);
    let classed = parts.with_class(&[BROKEN_DOWN, "POSIXt"]);
    Ok(classed.with_attribute(TZONE, zone_names(zone)).with_attribute("balanced", true))
}

/// The zone's name, then its abbreviations in winter and in summer.
fn zone_names(zone: &Zone) -> Value {
    if zone.is_universal() {
        return if zone.name.is_empty() { "UTC".into() } else { zone.name.clone().into() };
    }
    let mut seasons = [0.0, 120.0, 240.0].map(|days| now() + days * DAY);
    seasons.sort_by_key(|&instant| zone.is_summer(instant));
    let [winter, _, summer] = seasons.map(|instant| zone.abbreviation(instant));
    Value::texts([zone.name.to_string(), winter, summer])
}

/// The seconds since 1970, with the names. A part past its range spills into the next.
pub fn assembled(parts: &Value, zone: &Zone) -> Result<Value> {
    let mut columns = Vec::new();
    for name in ["year", "mon", "mday", "hour", "min", "sec", "isdst"] {
        columns.push(component::<Vector<f64>>(parts, name)?);
    }
    let instant = |i| {
        let [year, month, day, hour, minute, second, summer] =
            std::array::from_fn(|j| columns[j].cycled(i));
        let months = 12.0 * (year + 1900.0) + month;
        match Day::starting_month(months as i64) {
            Some(first) if months.is_finite() => {
                let wall =
                    (first.number() + day - 1.0) * DAY + 3600.0 * hour + 60.0 * minute + second;
                zone.instants(wall)[usize::from(summer <= 0.0)]
            }
            _ if second.is_finite() => NA_REAL,
            _ => second,
        }
    };
    let count = common_length(columns.iter().map(Vector::len));
    let names = parts.field("year").and_then(Value::names).filter(|names| names.len() == count);
    Ok(Value::from_iter((0..count).map(instant)).with_names(names))
}

/// Calls `function` with the same arguments, but with instants for the first.
fn on_instants(call: &mut Call, function: &str) -> Result<Value> {
    let mut args = call.all_args().to_vec();
    if let Some(first) = args.first_mut() {
        let times = as_instants(call, first.value.clone())?;
        *first = Arg::new(first.name, times).written_as(first.expr().clone());
    }
    call.invoke(function, args)
}

fn staying(call: &mut Call, function: &str) -> Result<Value> {
    let times = on_instants(call, function)?;
    as_broken_down(&times, &Zone::of(call, &times)?)
}

/// A second subscript names one of the parts.
fn subset(call: &mut Call, function: &str) -> Result<Value> {
    let Some(part) = call.optional::<Value>("j")? else { return staying(call, function) };
    let mut x = call.value("x")?;
    if let Some(rows) = call.optional::<Value>("i")? {
        x = call.invoke(function, args![x, rows])?;
    }
    call.invoke("[[", args![x.unclassed(), part])
}
