//! What periods, durations and intervals share: their lengths, and their methods as vectors.

use super::conversion::is_any;
use super::periods::{self, Part, Period};
use super::{durations, intervals};
use crate::eval::{Builtin, Call, describe};
use crate::library::dates::like;
use crate::library::dates::spans::{SECONDS, from_seconds};
use crate::value::{Arg, Complex, DataFrame, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("time_length(x, unit = \"second\")", |call| length_in(call, "unit"))
        .help(
            "The length of a span in a unit. For an interval, years and months are the calendar's.",
        )
        .example("time_length(ymd(\"2000-02-15\") %--% ymd(\"2024-03-09\"), \"year\")"),
    Builtin::new("make_difftime(num = NULL, units = \"auto\", ...)", difference)
        .help("A difftime from seconds, or from named amounts of units.")
        .example("make_difftime(3600)"),
    Builtin::new("is.period(x)", |call| is_any(call, &[periods::CLASS]))
        .help("Whether a value holds periods.")
        .example("is.period(days(1))"),
    Builtin::new("is.duration(x)", |call| is_any(call, &[durations::CLASS]))
        .help("Whether a value holds durations.")
        .example("is.duration(ddays(1))"),
    Builtin::new("is.interval(x)", |call| is_any(call, &[intervals::CLASS]))
        .help("Whether a value holds intervals.")
        .example("is.interval(days(1))"),
    Builtin::new("is.difftime(x)", |call| is_any(call, &["difftime"]))
        .help("Whether a value is a difftime.")
        .example("is.difftime(today() - today())"),
    Builtin::new("is.timespan(x)", |call| is_any(call, &["Timespan", "difftime"]))
        .help("Whether a value holds spans of any kind.")
        .example("is.timespan(days(1))"),
    Builtin::new("as.double.Timespan(x, units = \"second\", ...)", |call| length_in(call, "units")),
    Builtin::new("as.integer.Timespan(x, ...)", |call| {
        Ok(Value::from(seconds_of(&call.value("x")?)?).coerce::<i32>()?.into())
    }),
    Builtin::new("xtfrm.Timespan(x)", |call| Ok(seconds_of(&call.value("x")?)?.into())),
    Builtin::new("as.character.Timespan(x, ...)", spelled),
    Builtin::new("format.Timespan(x, ...)", spelled).inert(&["..."]),
    Builtin::new("print.Timespan(x, ...)", print).invisible(),
    Builtin::new("[.Timespan(x, ...)", keeping_class),
    Builtin::new("rep.Timespan(x, ...)", keeping_class),
    Builtin::new("[[.Timespan(x, i)", |call| {
        let arguments = args![call.value("x")?, call.value("i")?];
        call.invoke("[", arguments)
    }),
    Builtin::new("c.Timespan(...)", join),
    Builtin::new("$.Period(x, name)", |call| {
        let part: Part =
            Period::unit(call.expr("name").as_symbol().map_or("", |name| name.name()))?.1;
        Ok(periods::view(&call.value("x")?)
            .unwrap_or_default()
            .iter()
            .map(|it| it.get(part))
            .collect())
    })
    .lazy(),
    Builtin::new("as.data.frame.Timespan(x, row.names = NULL, optional = FALSE, ...)", |call| {
        let name = if call.arg("optional")? { String::new() } else { call.deparsed("x") };
        Ok(DataFrame::from_columns([(name, call.value("x")?)]).into())
    })
    .inert(&["..."]),
    Builtin::new("Summary.Timespan(..., na.rm = FALSE)", |call| {
        let settings = args!["na.rm" => call.value("na.rm")?];
        let all = join(call)?;
        summarised(call, call.generic().name(), &all, settings)
    }),
    Builtin::new("mean.Period(x, ...)", |call| {
        let (x, settings) = (call.value("x")?, call.dots()?);
        summarised(call, "mean", &x, settings)
    }),
];

/// The length of each span. Plain numbers are seconds already.
pub fn seconds_of(x: &Value) -> Result<Vec<f64>> {
    if let Some(periods) = periods::view(x) {
        Ok(periods.into_iter().map(Period::seconds).collect())
    } else if x.inherits(intervals::CLASS) {
        Ok(x.coerce::<Complex>()?.iter().map(|ends| ends.im - ends.re).collect())
    } else if let Some(texts) = x.elements::<Text>() {
        Ok(periods::from_texts(texts).into_iter().map(Period::seconds).collect())
    } else if x.is_number_like() && !x.inherits("Date") && !x.inherits("POSIXt") {
        Ok(SECONDS.measure(x)?.coerce::<f64>()?.to_vec())
    } else {
        bail!("a span of time is needed here, and this is {}", describe(x))
    }
}

fn difference(call: &mut Call) -> Result<Value> {
    let (given, unit): (Vector<f64>, String) = (call.arg("num")?, call.arg("units")?);
    let named = periods::named_amounts(call)?.into_iter().map(Period::seconds);
    // The units of a difftime have short names, such as "mins".
    let unit: &str = if unit == "auto" { &unit } else { unit.get(..3).unwrap_or(&unit) };
    from_seconds(&given.iter().copied().chain(named).collect(), unit)
}

fn length_in(call: &mut Call, parameter: &str) -> Result<Value> {
    let (x, (unit, part)) = (call.value("x")?, Period::unit(&call.arg::<String>(parameter)?)?);
    Ok(match intervals::view(call, &x)? {
        Some(intervals) if part <= Part::Month => intervals.divided_by(&[unit]).into(),
        _ => seconds_of(&x)?.iter().map(|seconds| seconds / unit.seconds()).collect(),
    })
}

fn spelled(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    Ok(match (periods::view(&x), intervals::view(call, &x)?) {
        (Some(periods), _) => periods.into_iter().map(Period::spelled).collect(),
        (_, Some(intervals)) => intervals.spelled(call)?.into(),
        _ => seconds_of(&x)?.into_iter().map(durations::spelled).collect(),
    })
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, texts) = (call.value("x")?, spelled(call)?);
    if x.is_empty() {
        call.write(&format!("<{}[0]>\n", x.class()[0]))?;
    } else {
        call.invoke("print", args![texts, "quote" => !x.inherits(intervals::CLASS)])?;
    }
    Ok(x)
}

fn keeping_class(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    Ok(like(call.next_method()?, &x))
}

fn join(call: &mut Call) -> Result<Value> {
    let parts = call.dots()?;
    let first = parts.first().map(|first| first.value.clone()).unwrap_or_default();
    let mut plain = Vec::new();
    for Arg { value, .. } in parts {
        let is_alike =
            value.class()[0] == first.class()[0] || !value.missing_mask().contains(&false);
        plain.push(Arg::positional(match is_alike {
            true => value.bare(),
            false if first.inherits(durations::CLASS) => seconds_of(&value)?.into(),
            false => {
                bail!("can't combine a {} with what is {}", first.class()[0], describe(&value))
            }
        }));
    }
    Ok(like(call.invoke("c", plain)?, &first))
}

/// A summary of the lengths, in seconds.
fn summarised(call: &mut Call, function: &str, x: &Value, settings: Vec<Arg>) -> Result<Value> {
    call.invoke(function, [args![seconds_of(x)?], settings].concat())
}
