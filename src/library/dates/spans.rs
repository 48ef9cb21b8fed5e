//! Spans of time: numbers with a unit.

use super::layout::read;
use super::{SPAN, UNITS, as_instants, numbers};
use crate::eval::{Builtin, Call, choose};
use crate::print::format::Format;
use crate::value::{Factor, Kind, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "difftime(time1, time2, tz, units = c(\"auto\", \"secs\", \"mins\", \"hours\", \
         \"days\", \"weeks\"))",
        difference,
    )
    .help("The time from the second date or time to the first.")
    .example("difftime(as.Date(\"2024-03-01\"), as.Date(\"2024-01-05\"), units = \"weeks\")"),
    Builtin::new("as.difftime(tim, format = \"%X\", units = \"auto\", tz = \"UTC\")", as_span)
        .inert(&["format", "tz"])
        .help("Numbers as spans of time, in \"secs\", \"mins\", \"hours\", \"days\" or \"weeks\".")
        .example("as.difftime(2, units = \"weeks\")"),
    Builtin::generic("units(x)")
        .help("The unit of a span of time.")
        .example("units(as.difftime(2, units = \"weeks\"))"),
    Builtin::new("units.difftime(x)", |call| Ok(call.value("x")?.attribute(UNITS).into())),
    Builtin::generic("units<-(x, value)")
        .help("Converts a span of time to another unit.")
        .example("x <- as.difftime(2, units = \"weeks\"); units(x) <- \"days\""),
    Builtin::new("units<-.difftime(x, value)", |call| {
        let unit = Unit::named(&call.arg::<String>("value")?)?;
        Ok(unit.spans(unit.measure(&call.value("x")?)?))
    }),
    Builtin::new("as.double.difftime(x, units = \"auto\", ...)", as_numbers),
    Builtin::new("format.difftime(x, ..., with.units = TRUE)", format),
    Builtin::new("print.difftime(x, digits = getOption(\"digits\"), ...)", print).invisible(),
];

#[derive(Clone, Copy, PartialEq)]
pub struct Unit {
    name: &'static str,
    seconds: f64,
}

pub const SECONDS: Unit = Unit { name: "secs", seconds: 1.0 };
pub const DAYS: Unit = Unit { name: "days", seconds: 86_400.0 };
const ALL_UNITS: [Unit; 5] = [
    SECONDS,
    Unit { name: "mins", seconds: 60.0 },
    Unit { name: "hours", seconds: 3600.0 },
    DAYS,
    Unit { name: "weeks", seconds: 604_800.0 },
];

impl Unit {
    fn named(name: &str) -> Result<Self> {
        let position = choose(name, &ALL_UNITS.map(|unit| unit.name));
        position.map(|i| ALL_UNITS[i]).map_err(|_| {
            error!("invalid units specified")
                .hint("the units are secs, mins, hours, days and weeks")
        })
    }

    pub fn of(span: &Value) -> Result<Self> {
        Self::named(span.attribute(UNITS).unwrap_or_default().as_str().unwrap_or_default())
    }

    /// The unit that all the spans among `values` have, or else seconds.
    pub fn common<'a>(values: impl IntoIterator<Item = &'a Value>) -> Result<Self> {
        let units = values
            .into_iter()
            .filter(|value| value.inherits(SPAN))
            .map(Self::of)
            .collect::<Result<Vec<_>>>()?;
        Ok(units.into_iter().reduce(|a, b| if a == b { a } else { SECONDS }).unwrap_or(SECONDS))
    }

    /// A span as numbers in this unit. Anything else is taken to be in it already.
    pub fn measure(self, x: &Value) -> Result<Value> {
        if !x.inherits(SPAN) {
            return Ok(x.clone());
        }
        let factor = Self::of(x)?.seconds / self.seconds;
        mapped(&numbers(x), |count| count * factor)
    }

    pub fn spans(self, numbers: Value) -> Value {
        numbers.with_class(&[SPAN]).with_attribute(UNITS, self.name)
    }
}

pub fn mapped(x: &Value, change: impl Fn(f64) -> f64) -> Result<Value> {
    Ok(x.coerce::<f64>()?
        .iter()
        .map(|&x| change(x))
        .collect::<Value>()
        .with_attributes(x.attributes().clone()))
}

/// Seconds since 1970.
fn seconds(call: &mut Call, name: &str) -> Result<Value> {
    let x = call.value(name)?;
    let times = match call.optional::<Value>("tz")? {
        Some(zone) if x.kind() == Kind::Text || Factor::is(&x) => {
            call.invoke("as.POSIXct", args![x, zone])?
        }
        _ => as_instants(call, x)?,
    };
    Ok(times.clone().with_attributes(times.attributes().shape()))
}

fn difference(call: &mut Call) -> Result<Value> {
    let operands = args![seconds(call, "time1")?, seconds(call, "time2")?];
    let seconds = call.invoke("-", operands)?;
    from_seconds(&seconds, call.choice(UNITS)?)
}

/// The unit "auto" is the largest, up to days, that no span is shorter than.
pub fn from_seconds(seconds: &Value, unit: &str) -> Result<Value> {
    let unit = match unit {
        "auto" => {
            let shortest = seconds
                .coerce::<f64>()?
                .iter()
                .map(|x| x.abs())
                .filter(|x| x.is_finite())
                .reduce(f64::min);
            let fits = |unit: &Unit| unit.seconds <= shortest.unwrap_or(0.0).min(DAYS.seconds);
            ALL_UNITS.into_iter().rfind(fits).unwrap_or(SECONDS)
        }
        name => Unit::named(name)?,
    };
    Ok(unit.spans(mapped(seconds, |seconds| seconds / unit.seconds)?))
}

fn as_span(call: &mut Call) -> Result<Value> {
    match (call.value("tim")?, call.arg::<String>(UNITS)?.as_str()) {
        (x, _) if x.inherits(SPAN) => Ok(x),
        (x, unit) if x.kind() == Kind::Text => {
            let layout = call.given::<String>("format")?.unwrap_or("%T".into());
            let since_midnight = |text: &Text| Some(read(text.get()?, &layout)?.seconds);
            let texts = x.coerce::<Text>()?;
            let seconds =
                Value::from_iter(texts.iter().map(|it| since_midnight(it).unwrap_or(NA_REAL)));
            from_seconds(&seconds.with_names(x.names()), unit)
        }
        (_, "auto") => bail!("need explicit units for numeric conversion"),
        (_, name) => Ok(Unit::named(name)?.spans(call.arg::<Vector<f64>>("tim")?.into())),
    }
}

fn as_numbers(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let measured = match call.arg::<String>(UNITS)?.as_str() {
        "auto" => x,
        name => Unit::named(name)?.measure(&x)?,
    };
    Ok(measured.into_vector::<f64>()?.bare().into())
}

fn format(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let args = [args![numbers(&x)], call.dots()?].concat();
    let texts = call.invoke("format", args)?;
    if !call.arg::<bool>("with.units")? {
        return Ok(texts);
    }
    let unit = Unit::of(&x)?.name;
    Ok(Value::texts(texts.coerce::<Text>()?.iter().map(|text| format!("{text} {unit}")))
        .with_names(x.names()))
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let style = call.style_with_digits()?;
    let unit = Unit::of(&x)?.name;
    if x.is_empty() {
        call.write("difftime of length 0\n")?;
    } else if x.len() == 1 && x.dim().is_none() {
        call.write(&format!(
            "Time difference of {} {unit}\n",
            Format::new(style.digits).strings(&x).concat()
        ))?;
    } else {
        call.write(&format!("Time differences in {unit}\n"))?;
        call.print_styled(&numbers(&x), &style)?;
    }
    Ok(x)
}
