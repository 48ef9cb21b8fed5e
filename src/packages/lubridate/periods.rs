//! Periods: spans as the calendar and the clock count them, whose length depends on their start.

use super::intervals;
use super::spans::seconds_of;
use crate::bail;
use crate::eval::{Builtin, Call, converted};
use crate::library::dates::calendar::{DAY, Day, Moment};
use crate::library::text::texts;
use crate::value::elementwise::common_length;
use crate::value::number::as_text;
use crate::value::{NA_REAL, Result, Text, Value, Vector};
use std::ops::{Add, Mul};

macro_rules! in_unit {
    ($name:literal) => {
        Builtin::new(concat!($name, "(x = 1)"), |call| counted(&call.arg("x")?, $name).map(periods))
            .help(concat!("A period of ", $name, "."))
            .example(concat!("ymd(\"2024-03-09\") + ", $name, "(2)"))
    };
}

pub const BUILTINS: &[Builtin] = &[
    in_unit!("years"),
    in_unit!("weeks"),
    in_unit!("days"),
    in_unit!("hours"),
    in_unit!("minutes"),
    in_unit!("seconds"),
    in_unit!("milliseconds"),
    in_unit!("microseconds"),
    Builtin::new("months.numeric(x, abbreviate)", |call| {
        counted(&call.arg("x")?, "months").map(periods)
    }),
    Builtin::new("period(num = NULL, units = \"second\", ...)", |call| {
        amounts(call).and_then(checked).map(periods)
    })
    .inert(&["units"])
    .help("A period, from text such as \"2 days 3 hours\" or from amounts of units.")
    .example("period(month = 1, day = 2)"),
    Builtin::new("as.period(x, unit = NULL, ...)", convert)
        .inert(&["unit"])
        .help("A span as a period, with no unit larger than the one given.")
        .example("as.period(ymd(\"2000-02-15\") %--% ymd(\"2024-03-09\"))"),
    Builtin::new("seconds_to_period(x)", |call| {
        let seconds = seconds_of(&call.value("x")?)?;
        Ok(periods(seconds.iter().map(|&seconds| Period::spread(seconds, Part::Day))))
    })
    .help("Seconds as days, hours, minutes and seconds.")
    .example("seconds_to_period(100000)"),
    Builtin::new("period_to_seconds(x)", |call| Ok(seconds_of(&call.value("x")?)?.into()))
        .help("The average length of a period, in seconds.")
        .example("period_to_seconds(hours(2))"),
    Builtin::new("hms(..., quiet = FALSE, roll = FALSE)", |call| {
        on_clock(call, &[Part::Hour, Part::Minute, Part::Second])
    })
    .inert(&["quiet"])
    .help("Reads hours, minutes and seconds as a period.")
    .example("hms(\"10:20:30\")"),
    Builtin::new("hm(..., quiet = FALSE, roll = FALSE)", |call| {
        on_clock(call, &[Part::Hour, Part::Minute])
    })
    .inert(&["quiet"])
    .help("Reads hours and minutes as a period.")
    .example("hm(\"10:20\")"),
    Builtin::new("ms(..., quiet = FALSE, roll = FALSE)", |call| {
        on_clock(call, &[Part::Minute, Part::Second])
    })
    .inert(&["quiet"])
    .help("Reads minutes and seconds as a period.")
    .example("ms(\"20:30\")"),
];

pub const CLASS: &str = "Period";

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Part {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
}

const AVERAGE_SECONDS: [f64; 6] = [365.25 * DAY, 365.25 * DAY / 12.0, DAY, 3600.0, 60.0, 1.0];

/// What becomes of a day that the month which is reached does not have.
#[derive(Clone, Copy)]
pub enum ShortMonth {
    Missing,
    LastDay,
    FirstOfNext,
    Spill,
}

/// The amount of each [`Part`].
#[derive(Clone, Copy)]
pub struct Period([f64; 6]);

impl Period {
    pub const ZERO: Self = Self([0.0; 6]);
    pub const NA: Self = Self([NA_REAL; 6]);

    pub fn of(part: Part, amount: f64) -> Self {
        let mut period = Self::ZERO;
        period.0[part as usize] = amount;
        period
    }

    /// One of a unit, from its name or the start of it, and the largest part that it has.
    pub fn unit(name: &str) -> Result<(Self, Part)> {
        const UNITS: [(&str, Part, f64); 9] = [
            ("seconds", Part::Second, 1.0),
            ("months", Part::Month, 1.0),
            ("minutes", Part::Minute, 1.0),
            ("hours", Part::Hour, 1.0),
            ("days", Part::Day, 1.0),
            ("weeks", Part::Day, 7.0),
            ("years", Part::Year, 1.0),
            ("milliseconds", Part::Second, 1e-3),
            ("microseconds", Part::Second, 1e-6),
        ];
        let start = match name {
            "M" | "mins" => "min".into(),
            "secs" => "sec".into(),
            _ => name.to_lowercase(),
        };
        match UNITS.iter().find(|(unit, ..)| !start.is_empty() && unit.starts_with(&start)) {
            Some(&(_, part, amount)) => Ok((Self::of(part, amount), part)),
            None => bail!("Invalid unit name: {name}"),
        }
    }

    /// Seconds shared out among the parts from `largest` down, but for months.
    pub fn spread(seconds: f64, largest: Part) -> Self {
        let (mut period, mut left) = (Self::ZERO, seconds);
        for i in (largest as usize..Part::Second as usize).filter(|&i| i != Part::Month as usize) {
            period.0[i] = (left / AVERAGE_SECONDS[i]).trunc();
            left -= period.0[i] * AVERAGE_SECONDS[i];
        }
        period + Self::of(Part::Second, left)
    }

    pub fn get(self, part: Part) -> f64 {
        self.0[part as usize]
    }

    pub fn is_na(self) -> bool {
        self.0.iter().any(|amount| amount.is_nan())
    }

    pub fn is_whole(self) -> bool {
        self.is_na() || self.0[..Part::Second as usize].iter().all(|amount| amount.fract() == 0.0)
    }

    pub fn has_time_of_day(self) -> bool {
        self.0[Part::Hour as usize..].iter().any(|amount| amount.abs() > 0.0)
    }

    /// The seconds in the parts from `largest` down.
    fn seconds_from(self, largest: Part) -> f64 {
        self.0
            .iter()
            .zip(AVERAGE_SECONDS)
            .skip(largest as usize)
            .map(|(amount, length)| amount * length)
            .sum()
    }

    pub fn seconds(self) -> f64 {
        self.seconds_from(Part::Year)
    }

    /// What the clock shows this long after it showed `wall`. Months go first.
    pub fn after(self, wall: f64, short: ShortMonth) -> f64 {
        let months = 12.0 * self.get(Part::Year) + self.get(Part::Month);
        let in_new_month = || {
            let Moment { day, seconds } = Moment::at(wall).filter(|_| months.is_finite())?;
            let first = Day::starting_month(day.months().checked_add(months as i64)?)?;
            let last = i64::from(first.in_cycle.days_in_month());
            let date = match short {
                ShortMonth::Missing if day.day() > last => return None,
                ShortMonth::LastDay => day.day().min(last),
                ShortMonth::FirstOfNext => day.day().min(last + 1),
                _ => day.day(),
            };
            Some((first.number() + (date - 1) as f64) * DAY + seconds)
        };
        let start = if months == 0.0 { wall } else { in_new_month().unwrap_or(NA_REAL) };
        start + self.seconds_from(Part::Day)
    }

    /// Its parts that are not zero, such as "2 days".
    pub fn as_step(self) -> String {
        let each =
            self.0.into_iter().zip(["years", "months", "days", "hours", "minutes", "seconds"]);
        let parts = each
            .filter(|(amount, _)| *amount != 0.0)
            .map(|(amount, unit)| format!("{amount} {unit}"));
        Vec::from_iter(parts).join(" ")
    }

    /// Such as "2d 3H 0M 0S".
    pub fn spelled(self) -> Text {
        let first =
            self.0.iter().position(|&amount| amount != 0.0).unwrap_or(Part::Second as usize);
        let each = self.0.iter().zip("ymdHMS".chars()).skip(first);
        let parts = Vec::from_iter(
            each.map(|(&amount, letter)| format!("{}{letter}", as_text(amount + 0.0))),
        );
        (!self.is_na()).then(|| parts.join(" ")).into()
    }
}

impl Add for Period {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] + other.0[i]))
    }
}

impl Mul<f64> for Period {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|amount| amount * factor))
    }
}

pub fn periods(all: impl IntoIterator<Item = Period>) -> Value {
    let element =
        |period: Period| if period.is_na() { Value::NA } else { period.0.to_vec().into() };
    Value::list(all.into_iter().map(element)).with_class(&[CLASS, "Timespan"])
}

pub fn view(x: &Value) -> Option<Vec<Period>> {
    let period = |element: &Value| Some(Period(element.elements::<f64>()?.try_into().ok()?));
    let elements = x.elements::<Value>().filter(|_| x.inherits(CLASS))?;
    Some(elements.iter().map(|element| period(element).unwrap_or(Period::NA)).collect())
}

pub fn checked(all: Vec<Period>) -> Result<Vec<Period>> {
    if !all.iter().all(|period| period.is_whole()) {
        bail!("periods must have integer values; a duration such as ddays(1.5) need not");
    }
    Ok(all)
}

fn scaled(amounts: &[f64], unit: &str) -> Result<Vec<Period>> {
    let (one, _) = Period::unit(unit)?;
    Ok(amounts.iter().map(|&amount| one * amount).collect())
}

fn counted(amounts: &Vector<f64>, unit: &str) -> Result<Vec<Period>> {
    scaled(amounts, unit).and_then(checked)
}

/// From words such as "2 days 3 hours" or "1d 2H", or by ISO 8601, as in "P1MT30M".
fn read(text: &str) -> Option<Period> {
    let is_numeral = |c: char| c.is_ascii_digit() || "-.".contains(c);
    let (mut rest, mut total) = (text.trim(), None);
    // Between ISO's P and T, an M is a month.
    let mut is_in_date = rest.starts_with('P');
    rest = rest.trim_start_matches('P');
    while !rest.is_empty() {
        if let Some(time) = rest.strip_prefix('T') {
            is_in_date = false;
            rest = time;
        }
        let (amount, after) = rest.split_at(rest.find(|c| !is_numeral(c))?);
        let after = after.trim_start();
        let end = after.find(|c: char| !c.is_alphabetic() || c == 'T').unwrap_or(after.len());
        let (unit, after) = after.split_at(end);
        let unit = if is_in_date && unit == "M" { "months" } else { unit };
        let amount: f64 = if amount.is_empty() { 1.0 } else { amount.parse().ok()? };
        total = Some(total.unwrap_or(Period::ZERO) + Period::unit(unit).ok()?.0 * amount);
        rest = after.trim_start_matches([' ', ',']);
    }
    total
}

pub fn from_texts(texts: &[Text]) -> Vec<Period> {
    texts.iter().map(|text| text.get().and_then(read).unwrap_or(Period::NA)).collect()
}

fn sums(terms: &[Vec<Period>]) -> Vec<Period> {
    let sum = |i: usize| terms.iter().fold(Period::ZERO, |sum, term| sum + term[i % term.len()]);
    (0..common_length(terms.iter().map(Vec::len))).map(sum).collect()
}

/// The sums of the amounts that are named in `...`.
pub fn named_amounts(call: &mut Call) -> Result<Vec<Period>> {
    let mut terms = Vec::new();
    for dot in call.dots()? {
        let unit = dot.name.map_or("", |name| name.name());
        let amounts: Vector<f64> = converted(dot.value, unit)?;
        terms.push(scaled(&amounts, unit)?);
    }
    Ok(sums(&terms))
}

/// `num` in its `units`, and then the named amounts. With a unit for each number, they add up.
pub fn amounts(call: &mut Call) -> Result<Vec<Period>> {
    let (given, units) = (call.value("num")?, texts(call, "units")?);
    let first = if let Some(texts) = given.elements::<Text>() {
        from_texts(texts)
    } else {
        let numbers: Vector<f64> = converted(given.clone(), "num")?;
        let term = |(&amount, unit): (&f64, &Text)| scaled(&[amount], unit.as_str());
        match &units[..] {
            [unit] => scaled(&numbers, unit.as_str())?,
            _ if units.len() != numbers.len() => {
                bail!("`num` and `units` must have the same length")
            }
            _ => sums(&numbers.iter().zip(&units).map(term).collect::<Result<Vec<_>>>()?),
        }
    };
    Ok([first, named_amounts(call)?].concat())
}

fn convert(call: &mut Call) -> Result<Value> {
    let (x, unit) = (call.value("x")?, call.optional::<String>("unit")?);
    let largest = unit.as_deref().map(Period::unit).transpose()?;
    if let Some(intervals) = intervals::view(call, &x)? {
        return Ok(periods(intervals.as_periods(largest.map_or(Part::Year, |unit| unit.1))));
    } else if let Some(texts) = x.elements::<Text>() {
        return Ok(periods(from_texts(texts)));
    } else if !x.is_object() {
        return counted(&converted(x, "x")?, unit.as_deref().unwrap_or("seconds")).map(periods);
    } else if x.inherits(CLASS) && largest.is_none() {
        return Ok(x);
    }
    let largest = largest.map_or(Part::Year, |unit| unit.1);
    Ok(periods(seconds_of(&x)?.iter().map(|&seconds| Period::spread(seconds, largest))))
}

fn on_clock(call: &mut Call, parts: &[Part]) -> Result<Value> {
    let rolls: bool = call.arg("roll")?;
    let read = |text: &str| {
        let pieces = text
            .split(|c: char| !c.is_ascii_digit() && !"-.".contains(c))
            .filter(|it| !it.is_empty());
        let amounts = pieces.map(|piece| piece.parse().ok()).collect::<Option<Vec<f64>>>()?;
        let each = parts.iter().zip(&amounts).map(|(&part, &amount)| Period::of(part, amount));
        let period = each.reduce(Add::add).filter(|_| amounts.len() == parts.len())?;
        Some(if rolls { Period::spread(period.seconds(), Part::Hour) } else { period })
    };
    let mut all: Vec<Option<Option<Period>>> = Vec::new();
    for dot in call.dots()? {
        all.extend(call.as_texts(&dot.value)?.iter().map(|text| text.get().map(read)));
    }
    if all.iter().any(|read| matches!(read, Some(None))) && !call.arg::<bool>("quiet")? {
        call.warn("Some strings failed to parse")?;
    }
    Ok(periods(all.into_iter().map(|read| read.flatten().unwrap_or(Period::NA))))
}
