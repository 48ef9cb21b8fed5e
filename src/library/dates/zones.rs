//! Time zones: between an instant and what the clock on the wall shows then. Both count seconds
//! from the start of 1970.

use super::calendar::DAY;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::value::{Result, Text, Value};
use jiff::Timestamp;
use jiff::tz::TimeZone;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("Sys.timezone(location = TRUE)", |call| {
        Ok(Zone::in_session(call, "")?.rules.iana_name().unwrap_or("UTC").into())
    })
    .inert(&["location"])
    .help("The name of the local time zone.")
    .example("Sys.timezone()"),
    Builtin::new("OlsonNames(tzdir = NULL)", |_| {
        Ok(Value::texts(jiff::tz::db().available().map(|name| name.to_string())))
    })
    .unsupported(&["tzdir"])
    .help("The names of all time zones.")
    .example("head(OlsonNames())"),
];

pub const TZONE: &str = "tzone";

#[derive(Clone)]
pub struct Zone {
    /// As the attribute `tzone` has it: empty for the local zone.
    pub name: Text,
    rules: TimeZone,
}

impl Zone {
    pub fn utc() -> Self {
        Self { name: "UTC".into(), rules: TimeZone::UTC }
    }

    /// The empty name is the machine's zone.
    pub fn named(name: &str) -> Option<Self> {
        let rules = match name {
            "" => TimeZone::try_system().unwrap_or(TimeZone::UTC),
            "UTC" => TimeZone::UTC,
            _ => TimeZone::get(name).or_else(|_| TimeZone::posix(name)).ok()?,
        };
        Some(Self { name: name.into(), rules })
    }

    /// The empty name is the zone that the variable `TZ` sets. An unknown one is UTC, as in R.
    pub fn in_session(call: &mut Call, name: &str) -> Result<Self> {
        let local =
            if name.is_empty() { call.invoke("Sys.getenv", args!["TZ"])? } else { Value::Null };
        let meant = local.as_str().unwrap_or(name);
        let known = Self::named(meant).map(|zone| zone.rules);
        if known.is_none() {
            call.advise(&format!(
                "{meant:?} is no time zone, so UTC is used; OlsonNames() lists the zones"
            ));
        }
        let rules = known.or_else(|| TimeZone::posix(&format!("{meant}0")).ok());
        Ok(Self { name: name.into(), rules: rules.unwrap_or(TimeZone::UTC) })
    }

    /// The zone that a parameter names.
    pub fn given(call: &mut Call, parameter: &str) -> Result<Self> {
        let name = call.optional::<String>(parameter)?.unwrap_or_default();
        Self::in_session(call, &name)
    }

    /// The zone in which times are shown.
    pub fn of(call: &mut Call, times: &Value) -> Result<Self> {
        Self::in_session(call, zone_name(times).as_str())
    }

    /// Whether its clocks are never set to anything but Greenwich time.
    pub fn is_universal(&self) -> bool {
        matches!(self.rules.iana_name(), Some("UTC" | "GMT" | "Etc/UTC" | "Etc/GMT"))
    }

    /// Seconds east of Greenwich.
    pub fn offset(&self, instant: f64) -> f64 {
        self.rules.to_offset(timestamp(instant)).seconds().into()
    }

    pub fn is_summer(&self, instant: f64) -> bool {
        self.rules.to_offset_info(timestamp(instant)).dst().is_dst()
    }

    pub fn abbreviation(&self, instant: f64) -> String {
        self.rules.to_offset_info(timestamp(instant)).abbreviation().into()
    }

    pub fn wall(&self, instant: f64) -> f64 {
        instant + self.offset(instant)
    }

    /// The first and the last instant at which the clock shows `wall`. They differ in the hour
    /// that is repeated. In the hour that is skipped, both are as if the clock had not yet changed.
    pub fn instants(&self, wall: f64) -> [f64; 2] {
        let [before, after] = [-DAY, DAY].map(|shift| wall - self.offset(wall + shift));
        let shows = |instant: f64| (self.wall(instant) - wall).abs() < 0.5;
        match before == after || !shows(after) {
            true => [before; 2],
            false if shows(before) => [before, after],
            false => [after; 2],
        }
    }

    pub fn instant(&self, wall: f64) -> f64 {
        self.instants(wall)[1]
    }
}

pub fn zone_name(times: &Value) -> Text {
    let name = times.attribute(TZONE).and_then(|names| names.first::<Text>());
    name.filter(|name| name.get().is_some()).unwrap_or_default()
}

/// Past the years that have rules, the nearest rule holds.
fn timestamp(instant: f64) -> Timestamp {
    let end = if instant < 0.0 { Timestamp::MIN } else { Timestamp::MAX };
    Timestamp::from_second(instant.floor() as i64).unwrap_or(end)
}
