//! Instants, as far as a script that times itself needs them: shown, shifted and subtracted.

use crate::eval::{Builtin, Call};
use crate::library::language::printing::subset_keeping_class;
use crate::value::{Result, Text, Value, Vector};
use crate::{args, bail, error};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("Sys.time()", |_| {
        Ok(instants(Timestamp::now().as_duration().as_secs_f64().into()))
    })
    .help("The time now. Subtract two to time some code.")
    .example("start <- Sys.time(); Sys.time() - start"),
    Builtin::new("date()", |_| {
        Ok(jiff::ZonedDateTime::now().strftime("%a %b %e %T %Y").to_string().into())
    })
    .help("The date and time now, as a string.")
    .example("date()"),
    Builtin::new("+.POSIXt(e1, e2)", |call| arithmetic(call, "+")),
    Builtin::new("-.POSIXt(e1, e2)", |call| arithmetic(call, "-")),
    Builtin::new("[.POSIXct(x, ...)", subset_keeping_class),
    Builtin::new("c.POSIXct(...)", |call| Ok(instants(call.next_method()?))),
    Builtin::new("format.POSIXct(x, format = \"\", tz = \"\", usetz = FALSE, ...)", spelled),
    Builtin::new("as.character.POSIXt(x, format = \"\", tz = \"\", usetz = FALSE, ...)", spelled),
    Builtin::new("print.POSIXct(x, format = \"\", tz = \"\", usetz = TRUE, ...)", |call| {
        spelled(call).and_then(|texts| call.print(&texts)).and(call.value("x"))
    })
    .invisible(),
];

fn instants(seconds: Value) -> Value {
    seconds.with_class(&["POSIXct", "POSIXt"])
}

fn arithmetic(call: &mut Call, operator: &str) -> Result<Value> {
    let (left, right) = (call.value("e1")?, call.value("e2")?);
    match (left.inherits("POSIXt"), operator, right.inherits("POSIXt")) {
        (true, "-", true) => call.invoke("difftime", args![left, right]),
        (true, _, true) => bail!("binary '+' is not defined for \"POSIXt\" objects"),
        (false, "-", _) => bail!("can only subtract from \"POSIXt\" objects"),
        _ => {
            let mut seconds = |x: Value| call.invoke("as.numeric", args![x, "units" => "secs"]);
            let operands = args![seconds(left)?, seconds(right)?];
            call.invoke(operator, operands).map(instants)
        }
    }
}

fn spelled(call: &mut Call) -> Result<Value> {
    let (seconds, mut layout): (Vector<f64>, String) = (call.arg("x")?, call.arg("format")?);
    if layout.is_empty() {
        layout = "%F %T".into();
    }
    // In the English locale `%X` is the time of day, and `%OS` is the seconds.
    layout = layout.replace("%X", "%I:%M:%S %p").replace("%OS", "%S");
    if call.arg("usetz")? {
        layout += " %Z";
    }
    let zone = match call.arg::<String>("tz")?.as_str() {
        "" => TimeZone::try_system().unwrap_or(TimeZone::UTC),
        name => TimeZone::get(name).map_err(|_| error!("unknown time zone '{name}'"))?,
    };
    let spell = |&seconds: &f64| -> Result<Text> {
        let since_1970 =
            SignedDuration::try_from_secs_f64(seconds).and_then(Timestamp::from_duration);
        let Ok(instant) = since_1970 else { return Ok(Text::NA) };
        jiff::fmt::strtime::format(&layout, &instant.to_zoned_datetime(zone.clone()))
            .map(Text::from)
            .map_err(|cause| error!("invalid 'format' argument").hint(cause.to_string()))
    };
    Ok(seconds
        .iter()
        .map(spell)
        .collect::<Result<Value>>()?
        .with_names(Value::from(seconds.clone()).names()))
}
