//! Intervals: the time between two instants.

use super::arithmetic::shifted;
use super::periods::{Part, Period, ShortMonth};
use super::times::Times;
use crate::eval::{Builtin, Call};
use crate::library::dates::clock::Clock;
use crate::library::dates::instants;
use crate::library::dates::zones::{TZONE, Zone};
use crate::value::elementwise::common_length;
use crate::value::{Complex, Logical, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("interval(start, end, tzone = NULL)", |call| {
        let mut intervals = between(Times::arg(call, "start")?, Times::arg(call, "end")?);
        if call.optional::<Value>("tzone")?.is_some() {
            intervals.clock.zone = Zone::given(call, "tzone")?;
        }
        Ok(intervals.into())
    })
    .help("The time from one instant to another. Divide it by years(1) for an age.")
    .example("interval(ymd(\"2000-02-15\"), ymd(\"2024-03-09\")) / years(1)"),
    Builtin::new("%--%(start, end)", |call| {
        Ok(between(Times::arg(call, "start")?, Times::arg(call, "end")?).into())
    })
    .help("The same as interval.")
    .example("ymd(\"2024-01-01\") %--% ymd(\"2024-03-09\")"),
    Builtin::new("as.interval(x, start, ...)", |call| {
        let (span, start) = (call.value("x")?, call.value("start")?);
        let end = shifted(call, start.clone(), &span, 1.0, ShortMonth::Missing)?;
        Ok(between(Times::of(call, start)?, Times::of(call, end)?).into())
    })
    .help("The interval that a span covers from a start.")
    .example("as.interval(days(3), ymd(\"2024-01-01\"))"),
    Builtin::new("int_start(int)", |call| Ok(arg(call, "int")?.side(|ends| ends.re)))
        .help("The start of an interval.")
        .example("int_start(ymd(\"2024-01-01\") %--% ymd(\"2024-03-09\"))"),
    Builtin::new("int_end(int)", |call| Ok(arg(call, "int")?.side(|ends| ends.im)))
        .help("The end of an interval.")
        .example("int_end(ymd(\"2024-01-01\") %--% ymd(\"2024-03-09\"))"),
    Builtin::new("int_start<-(int, value)", |call| {
        let ends = arg(call, "int")?.side(|ends| ends.im);
        Ok(between(Times::arg(call, "value")?, Times::of(call, ends)?).into())
    })
    .help("Moves the start of an interval.")
    .example("x <- today() %--% today(); int_start(x) <- today() - 1; x"),
    Builtin::new("int_end<-(int, value)", |call| {
        let starts = arg(call, "int")?.side(|ends| ends.re);
        Ok(between(Times::of(call, starts)?, Times::arg(call, "value")?).into())
    })
    .help("Moves the end of an interval.")
    .example("x <- today() %--% today(); int_end(x) <- today() + 1; x"),
    Builtin::new("int_standardize(int)", |call| {
        let Intervals { ends, clock } = arg(call, "int")?;
        Ok(Intervals { ends: ends.iter().map(|&ends| forward(ends)).collect(), clock }.into())
    })
    .help("An interval with its earlier end first.")
    .example("int_standardize(today() %--% (today() - 1))"),
    Builtin::new("int_aligns(int1, int2)", |call| {
        Ok(arg(call, "int1")?.compared(&arg(call, "int2")?, |[a, b], [c, d]| a == c || b == d))
    })
    .help("Whether two intervals start or end together.")
    .example("int_aligns(today() %--% (today() + 1), today() %--% (today() + 2))"),
    Builtin::new("int_length(int)", |call| {
        Ok(arg(call, "int")?.ends.iter().map(|it| it.im - it.re).collect())
    })
    .help("The seconds in an interval.")
    .example("int_length(ymd(\"2024-01-01\") %--% ymd(\"2024-03-09\"))"),
    Builtin::new("int_flip(int)", |call| {
        let Intervals { ends, clock } = arg(call, "int")?;
        Ok(Intervals {
            ends: ends.iter().map(|it| Complex { re: it.im, im: it.re }).collect(),
            clock,
        }
        .into())
    })
    .help("An interval with its ends swapped.")
    .example("int_flip(ymd(\"2024-01-01\") %--% ymd(\"2024-03-09\"))"),
    Builtin::new("int_shift(int, by)", |call| {
        let (intervals, by) = (arg(call, "int")?, call.value("by")?);
        let mut moved = |side: Value| {
            shifted(call, side, &by, 1.0, ShortMonth::Missing).and_then(|it| Times::of(call, it))
        };
        Ok(between(moved(intervals.side(|it| it.re))?, moved(intervals.side(|it| it.im))?).into())
    })
    .help("An interval with both ends moved.")
    .example("int_shift(ymd(\"2024-01-01\") %--% ymd(\"2024-03-09\"), days(1))"),
    Builtin::new("int_overlaps(int1, int2)", |call| {
        Ok(arg(call, "int1")?.compared(&arg(call, "int2")?, |[a, b], [c, d]| a <= d && c <= b))
    })
    .help("Whether two intervals share an instant.")
    .example(
        "x <- ymd(\"2024-01-01\") %--% ymd(\"2024-03-09\"); int_overlaps(x, int_shift(x, days(9)))",
    ),
    Builtin::new("union.Interval(x, y, ...)", |call| {
        combined(call, |[a, b], [c, d]| Ok(Some([a.min(c), b.max(d)])))
    }),
    Builtin::new("intersect.Interval(x, y, ...)", |call| {
        combined(call, |[a, b], [c, d]| Ok((a <= d && c <= b).then_some([a.max(c), b.min(d)])))
    }),
    Builtin::new("setdiff.Interval(x, y, ...)", |call| {
        combined(call, |[a, b], [c, d]| match (a < c, d < b) {
            (true, true) => bail!("the difference of these intervals is in two pieces"),
            (true, false) => Ok(Some([a, b.min(c)])),
            (false, true) => Ok(Some([a.max(d), b])),
            (false, false) => Ok(None),
        })
    }),
    Builtin::new("%within%(a, b)", within)
        .help("Whether times or intervals lie within an interval.")
        .example("ymd(\"2024-02-01\") %within% (ymd(\"2024-01-01\") %--% ymd(\"2024-03-09\"))"),
];

pub const CLASS: &str = "Interval";

pub struct Intervals {
    /// The real part is the start, and the imaginary part the end.
    ends: Vector<Complex>,
    clock: Clock,
}

impl From<Intervals> for Value {
    fn from(Intervals { ends, clock }: Intervals) -> Self {
        Self::from(ends).with_class(&[CLASS, "Timespan"]).with_attribute(TZONE, clock.zone.name)
    }
}

pub fn view(call: &mut Call, x: &Value) -> Result<Option<Intervals>> {
    if !x.inherits(CLASS) {
        return Ok(None);
    }
    Ok(Some(Intervals { ends: x.coerce::<Complex>()?.bare(), clock: Clock::of(call, x)? }))
}

fn arg(call: &mut Call, name: &str) -> Result<Intervals> {
    call.value(name).and_then(|x| checked(call, &x, name))
}

fn checked(call: &mut Call, x: &Value, name: &str) -> Result<Intervals> {
    view(call, x)?
        .ok_or_else(|| error!("`{name}` must be an interval, as from interval(start, end)"))
}

fn forward(ends: Complex) -> Complex {
    if ends.im < ends.re { Complex::new(ends.im, ends.re) } else { ends }
}

fn between(starts: Times, ends: Times) -> Intervals {
    let (starts, ends) = (starts.with_time_of_day(), ends.with_time_of_day());
    let count = common_length([starts.numbers.len(), ends.numbers.len()]);
    let pair = |i| Complex { re: starts.numbers.cycled(i), im: ends.numbers.cycled(i) };
    Intervals { ends: (0..count).map(pair).collect(), clock: starts.clock.clone() }
}

/// The earlier and the later end of an interval.
type Ends = [f64; 2];

fn sorted(ends: Complex) -> Option<Ends> {
    (!(ends.re + ends.im).is_nan()).then_some([ends.re.min(ends.im), ends.re.max(ends.im)])
}

/// What `operation` makes of each pair from `x` and `y`, running the way that `x` does.
fn combined(call: &mut Call, operation: fn(Ends, Ends) -> Result<Option<Ends>>) -> Result<Value> {
    let (x, y) = (arg(call, "x")?, arg(call, "y")?);
    let mut ends = Vec::new();
    for i in 0..common_length([x.ends.len(), y.ends.len()]) {
        let own = x.ends.cycled(i);
        let result = match (sorted(own), sorted(y.ends.cycled(i))) {
            (Some(first), Some(second)) => operation(first, second)?,
            _ => None,
        };
        let [start, end] = result.unwrap_or([NA_REAL; 2]);
        ends.push(if own.im < own.re {
            Complex::new(end, start)
        } else {
            Complex::new(start, end)
        });
    }
    Ok(Intervals { ends: ends.into(), clock: x.clock }.into())
}

/// Of a list of intervals, any one will do.
fn within(call: &mut Call) -> Result<Value> {
    let inner = match call.value("a").and_then(|a| view(call, &a))? {
        Some(intervals) => intervals,
        None => between(Times::arg(call, "a")?, Times::arg(call, "a")?),
    };
    let (given, mut is_within) = (call.value("b")?, Value::from(false));
    for outer in given.elements::<Value>().unwrap_or(std::slice::from_ref(&given)) {
        let outer = checked(call, outer, "b")?;
        let holds = inner.compared(&outer, |[a, b], [c, d]| c <= a && b <= d);
        is_within = call.invoke("|", args![is_within, holds])?;
    }
    Ok(is_within)
}

impl Intervals {
    fn side(&self, side: fn(&Complex) -> f64) -> Value {
        instants(Value::from_iter(self.ends.iter().map(side)), self.clock.zone.name.clone())
    }

    fn compared(&self, other: &Self, holds: fn(Ends, Ends) -> bool) -> Value {
        let each = |i| {
            sorted(self.ends.cycled(i)).zip(sorted(other.ends.cycled(i))).map(|(a, b)| holds(a, b))
        };
        (0..common_length([self.ends.len(), other.ends.len()]))
            .map(|i| Logical::from(each(i)))
            .collect()
    }

    /// How many times a period fits. What is left over counts as a share of the next one.
    fn count(&self, Complex { re: start, im: end }: Complex, period: Period) -> f64 {
        let estimate = ((end - start) / period.seconds()).round();
        if !estimate.is_finite() {
            return estimate;
        } else if period.seconds() < 0.0 {
            return -self.count(Complex::new(start, end), period * -1.0);
        }
        let after = |count: f64| {
            self.clock.reset(start, |wall| (period * count).after(wall, ShortMonth::LastDay))
        };
        let whole = if after(estimate) > end { estimate - 1.0 } else { estimate };
        whole + (end - after(whole)) / (after(whole + 1.0) - after(whole))
    }

    pub fn divided_by(&self, periods: &[Period]) -> Vec<f64> {
        let each = |i: usize| self.count(self.ends.cycled(i), periods[i % periods.len()]);
        (0..common_length([self.ends.len(), periods.len()])).map(each).collect()
    }

    pub fn as_periods(&self, largest: Part) -> Vec<Period> {
        let month = Period::of(Part::Month, 1.0);
        let period = |&ends: &Complex| {
            let (sign, ends) = ((ends.im - ends.re).signum(), forward(ends));
            if largest > Part::Day {
                return Period::spread(ends.im - ends.re, largest) * sign;
            }
            let months = if largest <= Part::Month { self.count(ends, month).floor() } else { 0.0 };
            let years = if largest == Part::Year { (months / 12.0).floor() } else { 0.0 };
            let reached = (month * months).after(self.clock.wall(ends.re), ShortMonth::LastDay);
            let rest = Period::spread(self.clock.wall(ends.im) - reached, Part::Day);
            (Period::of(Part::Year, years) + month * (months - 12.0 * years) + rest) * sign
        };
        self.ends.iter().map(period).collect()
    }

    pub fn spelled(&self, call: &mut Call) -> Result<Vec<Text>> {
        let mut spell = |side: fn(&Complex) -> f64| {
            call.invoke("format", args![self.side(side), "usetz" => true])?.into_vector::<Text>()
        };
        let (starts, ends) = (spell(|it| it.re)?, spell(|it| it.im)?);
        Ok(starts.iter().zip(&ends).map(|(start, end)| format!("{start}--{end}").into()).collect())
    }
}
