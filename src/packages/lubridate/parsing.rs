//! Reading times of which only the order of the parts is known.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::dates::calendar::{DAY, Day};
use crate::library::dates::instants::wall_time;
use crate::library::dates::layout::read;
use crate::library::dates::zones::Zone;
use crate::library::dates::{dates, instants};
use crate::library::language::constants::MONTHS;
use crate::library::text::texts;
use crate::value::{NA_REAL, Result, Text, Value};

macro_rules! reader {
    ($name:literal, $order:literal, $zone:literal, $example:literal) => {
        Builtin::new(
            concat!($name, "(..., quiet = FALSE, tz = ", $zone, ", locale, truncated = 0)"),
            |call| in_order(call, $order),
        )
        .inert(&["quiet", "locale"])
        .help(concat!(
            "Reads text or numbers whose parts are in the order of ",
            $example,
            ", whatever stands between them."
        ))
        .example(concat!($name, "(\"", $example, "\")"))
    };
}

pub const BUILTINS: &[Builtin] = &[
    reader!("ymd", "ymd", "NULL", "2024-01-31"),
    reader!("ydm", "ydm", "NULL", "2024-31-01"),
    reader!("mdy", "mdy", "NULL", "January 31, 2024"),
    reader!("myd", "myd", "NULL", "01/2024/31"),
    reader!("dmy", "dmy", "NULL", "31 Jan 2024"),
    reader!("dym", "dym", "NULL", "31/2024/01"),
    reader!("ym", "ym", "NULL", "2024-01"),
    reader!("my", "my", "NULL", "Jan 2024"),
    reader!("yq", "yq", "NULL", "2024 Q3"),
    reader!("ymd_hms", "ymdHMS", "\"UTC\"", "2024-01-31 14:20:30"),
    reader!("ymd_hm", "ymdHM", "\"UTC\"", "2024-01-31 14:20"),
    reader!("ymd_h", "ymdH", "\"UTC\"", "2024-01-31 14"),
    reader!("ydm_hms", "ydmHMS", "\"UTC\"", "2024-31-01 14:20:30"),
    reader!("ydm_hm", "ydmHM", "\"UTC\"", "2024-31-01 14:20"),
    reader!("ydm_h", "ydmH", "\"UTC\"", "2024-31-01 14"),
    reader!("mdy_hms", "mdyHMS", "\"UTC\"", "1/31/2024 2:20:30 pm"),
    reader!("mdy_hm", "mdyHM", "\"UTC\"", "1/31/2024 2:20 pm"),
    reader!("mdy_h", "mdyH", "\"UTC\"", "1/31/2024 2 pm"),
    reader!("dmy_hms", "dmyHMS", "\"UTC\"", "31.1.2024 14:20:30"),
    reader!("dmy_hm", "dmyHM", "\"UTC\"", "31.1.2024 14:20"),
    reader!("dmy_h", "dmyH", "\"UTC\"", "31.1.2024 14"),
    Builtin::new(
        "parse_date_time(x, orders, tz = \"UTC\", truncated = 0, quiet = FALSE, \
         locale, exact = FALSE, train = TRUE)",
        several,
    )
    .inert(&["truncated", "quiet", "locale", "train"])
    .help("Reads each string in the first of several orders that fits it.")
    .example("parse_date_time(c(\"1/31/2024\", \"2024-01-31 14:20\"), c(\"mdy\", \"ymd HM\"))"),
    Builtin::new("parse_date_time2(x, orders, tz = \"UTC\", exact = FALSE)", several)
        .help("The same as parse_date_time.")
        .example("parse_date_time2(\"1/31/2024\", \"mdY\")"),
    Builtin::new("fast_strptime(x, format, tz = \"UTC\", lt = TRUE)", |call| {
        let zone = Zone::given(call, "tz")?;
        let (texts, layouts) = (texts(call, "x")?, texts(call, "format")?);
        let times = instants(in_layouts(&texts, &layouts, &zone), zone.name);
        if call.arg("lt")? { call.invoke("as.POSIXlt", args![times]) } else { Ok(times) }
    })
    .help("Reads each string in the first of several formats that fits all of it.")
    .example("fast_strptime(\"31/01/2024\", \"%d/%m/%Y\")"),
];

fn in_order(call: &mut Call, order: &str) -> Result<Value> {
    let mut texts = Vec::<Text>::new();
    for dot in call.dots()? {
        match dot.value.elements::<f64>().filter(|_| !dot.value.is_object()) {
            // As text, 2e+07 would lose its zeros.
            Some(numbers) => texts.extend(
                numbers.iter().map(|it| Text::from((!it.is_nan()).then(|| it.to_string()))),
            ),
            None => texts.extend(call.as_texts(&dot.value)?.iter().cloned()),
        }
    }
    let (given, optional) = (call.optional::<String>("tz")?, call.arg("truncated")?);
    let zone = Zone::in_session(call, given.as_deref().unwrap_or("UTC"))?;
    let seconds = in_orders(call, &texts, &[order], optional, &zone)?;
    Ok(match given {
        Some(_) => instants(seconds, zone.name),
        None => dates(Value::from_iter(seconds.iter().map(|seconds| (seconds / DAY).floor()))),
    })
}

fn in_layouts(texts: &[Text], layouts: &[Text], zone: &Zone) -> Vec<f64> {
    let instant = |text: &Text| {
        let mut readings = layouts.iter().filter_map(|layout| read(text.get()?, layout.get()?));
        readings
            .find(|reading| reading.is_all_read)
            .map_or(NA_REAL, |reading| reading.instant(zone))
    };
    texts.iter().map(instant).collect()
}

fn several(call: &mut Call) -> Result<Value> {
    let (texts, orders, zone) =
        (texts(call, "x")?, texts(call, "orders")?, Zone::given(call, "tz")?);
    if call.arg("exact")? {
        return Ok(instants(in_layouts(&texts, &orders, &zone), zone.name));
    }
    let fields = |code: char| match code {
        'Y' | 'y' => "y",
        'm' | 'b' | 'B' => "m",
        'd' | 'e' => "d",
        'H' | 'I' | 'h' => "H",
        'M' => "M",
        'S' | 's' => "S",
        'q' => "q",
        'j' => "j",
        'T' | 'r' => "HMS",
        'R' => "HM",
        'F' => "ymd",
        _ => "",
    };
    let orders = Vec::from_iter(
        orders.iter().map(|order| String::from_iter(order.as_str().chars().map(fields))),
    );
    let optional = if call.has_parameter("truncated") { call.arg("truncated")? } else { 0 };
    let seconds = in_orders(
        call,
        &texts,
        &Vec::from_iter(orders.iter().map(String::as_str)),
        optional,
        &zone,
    )?;
    Ok(instants(seconds, zone.name))
}

/// The instants, with a warning of any text that fits no order. So many of an order's last fields
/// are `optional`.
pub fn in_orders(
    call: &mut Call,
    texts: &[Text],
    orders: &[&str],
    optional: usize,
    zone: &Zone,
) -> Result<Vec<f64>> {
    let instant = |text: &str| {
        // A number has lost the zero that it started with.
        let is_short = text.len() % 2 == 1 && text.bytes().all(|byte| byte.is_ascii_digit());
        let text: &str = if is_short { &format!("0{text}") } else { text };
        let mut attempts =
            orders.iter().flat_map(|order| [4, 2].map(|year_digits| (order, year_digits)));
        attempts.find_map(|(order, year_digits)| {
            Scanner::new(text, year_digits).instant(order, optional, zone)
        })
    };
    let seconds =
        Vec::from_iter(texts.iter().map(|text| text.get().and_then(instant).unwrap_or(NA_REAL)));
    let failures = texts
        .iter()
        .zip(&seconds)
        .filter(|(text, seconds)| seconds.is_nan() && text.get().is_some_and(|it| !it.is_empty()));
    warn_of_failures(call, failures.count(), seconds.iter().all(|seconds| seconds.is_nan()))?;
    Ok(seconds)
}

fn warn_of_failures(call: &mut Call, count: usize, is_all: bool) -> Result<()> {
    if count == 0 || call.has_parameter("quiet") && call.arg("quiet")? {
        Ok(())
    } else if is_all {
        call.warn("All formats failed to parse. No formats found.")
    } else {
        call.warn(format!(" {count} failed to parse."))
    }
}

struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
    /// How many digits a year takes from a longer run of them.
    year_digits: usize,
    is_inside_run: bool,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str, year_digits: usize) -> Self {
        Self { text, rest: text, year_digits, is_inside_run: false }
    }

    /// Goes on to the next digit or, if there is one before that, takes a month's name.
    fn month_before_digits(&mut self) -> Option<f64> {
        loop {
            self.rest = self.rest.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
            let word;
            (word, self.rest) =
                self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_alphabetic).count());
            if word.is_empty() {
                return None;
            }
            let is_named = |name: &&str| {
                word.len() >= 3
                    && name.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
            };
            if let Some(index) = MONTHS.iter().position(is_named) {
                return Some(index as f64 + 1.0);
            }
        }
    }

    /// Parts that are run together must each have all their digits.
    fn digits(&mut self, most: usize, is_of_date: bool) -> Option<&'a str> {
        let run = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let is_a_year =
            is_of_date && run == 4 && most < 4 && !self.is_inside_run && self.text.len() > 4;
        if run == 0 || self.is_inside_run && run < most || is_a_year {
            return None;
        }
        let digits;
        (digits, self.rest) = self.rest.split_at(run.min(most));
        self.is_inside_run = run > most;
        Some(digits)
    }

    fn field(&mut self, code: char) -> Option<f64> {
        if let Some(month) = self.month_before_digits() {
            return (code == 'm').then_some(month);
        }
        let most = match code {
            'y' => self.year_digits,
            'j' => 3,
            _ => 2,
        };
        let digits = self.digits(most, matches!(code, 'y' | 'm' | 'd'))?;
        let number = f64::from(digits.parse::<u16>().ok()?);
        match (code, digits.len()) {
            ('y', 2) => Some(number + if number < 69.0 { 2000.0 } else { 1900.0 }),
            ('y', 1 | 3) => None,
            ('S', _) if let Some(decimals) = self.rest.strip_prefix(['.', ',']) => {
                let fraction;
                (fraction, self.rest) =
                    decimals.split_at(decimals.bytes().take_while(u8::is_ascii_digit).count());
                Some(number + format!("0.{fraction}").parse::<f64>().unwrap_or(0.0))
            }
            _ => Some(number),
        }
    }

    fn instant(mut self, order: &str, optional: usize, zone: &Zone) -> Option<f64> {
        let usual_year =
            if !order.contains('y') && order.contains('d') { Day::today().year() } else { 0 };
        let (mut parts, mut later_days) = ([usual_year as f64, 1.0, 1.0, 0.0, 0.0, 0.0], 0.0);
        for (i, code) in order.chars().enumerate() {
            if i > 0
                && order.len() - i <= optional
                && !self.rest.contains(|c: char| c.is_ascii_digit())
            {
                break;
            }
            let value = self.field(code)?;
            match code {
                'q' => parts[1] = 3.0 * value - 2.0,
                'j' => later_days = value - 1.0,
                _ => parts["ymdHMS".chars().position(|it| it == code)?] = value,
            }
        }
        let ending = self.rest.trim_start().to_ascii_lowercase();
        if (ending.starts_with("am") || ending.starts_with("pm")) && parts[3] <= 12.0 {
            parts[3] = parts[3] % 12.0 + if ending.starts_with('p') { 12.0 } else { 0.0 };
        }
        let wall = wall_time(parts)? + later_days * DAY;
        let offset = match ending.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == ' ')
        {
            _ if ending == "z" => 0.0,
            unread if !unread.contains(|c: char| c.is_ascii_digit()) => {
                // A time that the clocks skipped is no time.
                return Some(zone.instant(wall)).filter(|&it| (zone.wall(it) - wall).abs() < 0.5);
            }
            unread => {
                read(unread, "%z").filter(|it| it.is_all_read && order.contains('H'))?.offset?
            }
        };
        Some(wall - offset)
    }
}
