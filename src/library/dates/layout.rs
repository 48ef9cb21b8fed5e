//! Writing and reading a time in a layout such as `%d/%m/%Y %H:%M`.

use super::calendar::{DAY, Day, Moment, WEEKDAYS};
use super::zones::Zone;
use crate::library::language::constants::MONTHS;
use crate::value::digits::push_integer;
use std::ops::RangeInclusive;

/// The layout that a code stands for, in the English locale.
fn expansion(code: char) -> Option<&'static str> {
    Some(match code {
        'F' => "%Y-%m-%d",
        'D' => "%m/%d/%y",
        'x' => "%m/%d/%Y",
        'T' => "%H:%M:%S",
        'R' => "%H:%M",
        'X' | 'r' => "%I:%M:%S %p",
        'c' => "%a %d %b %Y %r %Z",
        _ => return None,
    })
}

/// An instant, and what the clocks of a zone show then.
pub struct Stamp<'a> {
    pub moment: Moment,
    pub instant: f64,
    pub zone: &'a Zone,
}

pub fn write(out: &mut String, stamp: &Stamp, layout: &str) {
    let mut characters = layout.chars();
    while let Some(character) = characters.next() {
        if character != '%' {
            out.push(character);
            continue;
        }
        if let Some(rest) = characters.as_str().strip_prefix("OS") {
            let decimals = rest.chars().next().and_then(|digit| digit.to_digit(10));
            characters = rest[usize::from(decimals.is_some())..].chars();
            write_seconds(out, stamp, decimals.unwrap_or(0).min(6));
            continue;
        }
        let is_unpadded = characters.as_str().starts_with('-');
        let Some(code) = characters.find(|code| !"EO-".contains(*code)) else {
            return out.push('%');
        };
        let start = out.len();
        if let Some((number, width)) = numeric_field(stamp.moment, code) {
            push_integer(out, number as i32);
            while !is_unpadded && out.len() - start < width {
                out.insert(start, if "ekl".contains(code) { ' ' } else { '0' });
            }
        } else if let Some(word) = word_field(stamp.moment, code) {
            out.push_str(word);
        } else if let Some(parts) = expansion(code) {
            write(out, stamp, parts);
        } else {
            out.push_str(&zone_field(stamp, code).unwrap_or_else(|| format!("%{code}")));
        }
    }
}

/// Further decimals are cut off, as in R.
fn write_seconds(out: &mut String, stamp: &Stamp, decimals: u32) {
    write(out, stamp, "%S");
    if decimals > 0 {
        let digits = (stamp.moment.seconds.fract() * f64::from(10_u32.pow(decimals))) as u32;
        out.push_str(&format!(".{digits:0width$}", width = decimals as usize));
    }
}

/// A field's value and its usual width.
fn numeric_field(moment: Moment, code: char) -> Option<(i64, usize)> {
    let day = moment.day;
    Some(match code {
        'Y' => (day.year(), 1),
        'y' => (day.year().rem_euclid(100), 2),
        'C' => (day.year().div_euclid(100), 2),
        'm' => (day.month(), 2),
        'd' | 'e' => (day.day(), 2),
        'j' => (day.ordinal(), 3),
        'w' => (day.weekday(), 1),
        'u' => ((day.weekday() + 6) % 7 + 1, 1),
        'U' => ((day.ordinal() + 6 - day.weekday()) / 7, 2),
        'W' => ((day.ordinal() + 6 - (day.weekday() + 6) % 7) / 7, 2),
        'V' => (day.iso_week().1, 2),
        'G' => (day.iso_week().0, 1),
        'g' => (day.iso_week().0.rem_euclid(100), 2),
        'H' | 'k' => (moment.hour(), 2),
        'I' | 'l' => ((moment.hour() + 11) % 12 + 1, 2),
        'M' => (moment.minute(), 2),
        'S' => (moment.second() as i64, 2),
        _ => return None,
    })
}

fn word_field(moment: Moment, code: char) -> Option<&'static str> {
    let (day, half) = (moment.day, usize::from(moment.hour() >= 12));
    let (month, weekday) = (MONTHS[day.month() as usize - 1], WEEKDAYS[day.weekday() as usize]);
    Some(match code {
        'B' => month,
        'b' | 'h' => &month[..3],
        'A' => weekday,
        'a' => &weekday[..3],
        'p' => ["AM", "PM"][half],
        'P' => ["am", "pm"][half],
        'n' => "\n",
        't' => "\t",
        '%' => "%",
        _ => return None,
    })
}

fn zone_field(&Stamp { instant, zone, .. }: &Stamp, code: char) -> Option<String> {
    let minutes = zone.offset(instant) as i32 / 60;
    Some(match code {
        'Z' => zone.abbreviation(instant),
        'z' => format!("{:+05}", minutes / 60 * 100 + minutes % 60),
        's' => instant.floor().to_string(),
        _ => return None,
    })
}

/// A time that was read, and signs that the layout was not the right one.
pub struct Reading {
    pub day: Day,
    /// Since midnight.
    pub seconds: f64,
    /// Seconds east of Greenwich, if the text says.
    pub offset: Option<f64>,
    /// `%Y` met one or two digits.
    pub has_short_year: bool,
    /// The layout ended in the middle of a number.
    pub has_digits_left: bool,
    pub is_all_read: bool,
}

/// What follows the end of the layout is ignored.
pub fn read(text: &str, layout: &str) -> Option<Reading> {
    Reader { rest: text, ..Reader::default() }.past(&[layout])?.finish()
}

/// A date with its year first, and as much of a time of day and an offset as there is.
pub fn read_standard(text: &str) -> Option<Reading> {
    let date = Reader { rest: text, ..Reader::default() }.past(&["%Y-%m-%d", "%Y/%m/%d"])?;
    let Some(mut time) = date.past(&[" %H:%M", "T%H:%M"]) else { return date.finish() };
    for optional in [":%OS", " %p", " %z"] {
        time = time.past(&[optional]).unwrap_or(time);
    }
    time.finish()
}

#[derive(Default, Clone, Copy)]
struct Reader<'a> {
    rest: &'a str,
    year: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    day_of_year: Option<i64>,
    /// The week's number, and the weekday that starts it.
    week: Option<(i64, i64)>,
    weekday: Option<i64>,
    hour: i64,
    is_afternoon: Option<bool>,
    minute: i64,
    second: f64,
    offset: Option<f64>,
    has_short_year: bool,
}

impl Reader<'_> {
    /// The reader after the first of `layouts` that fits.
    fn past(self, layouts: &[&str]) -> Option<Self> {
        layouts.iter().find_map(|layout| {
            let mut reader = self;
            reader.follow(layout).map(|()| reader)
        })
    }

    fn finish(self) -> Option<Reading> {
        let hour = match self.is_afternoon {
            Some(is_afternoon) if self.hour <= 12 => self.hour % 12 + 12 * i64::from(is_afternoon),
            _ => self.hour,
        };
        let seconds = (3600 * hour + 60 * self.minute) as f64 + self.second;
        (hour < 24 || seconds == DAY).then_some(Reading {
            day: self.day()?,
            seconds,
            offset: self.offset,
            has_short_year: self.has_short_year,
            has_digits_left: self.rest.starts_with(|c: char| c.is_ascii_digit()),
            is_all_read: self.rest.trim_end().is_empty(),
        })
    }

    fn follow(&mut self, layout: &str) -> Option<()> {
        let mut characters = layout.chars();
        while let Some(character) = characters.next() {
            match character {
                '%' if let Some(rest) = characters.as_str().strip_prefix("OS") => {
                    characters = rest.trim_start_matches(|c: char| c.is_ascii_digit()).chars();
                    self.field('S')?;
                    self.fraction();
                }
                '%' => self.field(characters.find(|code| !"EO-".contains(*code))?)?,
                _ if character.is_whitespace() => self.rest = self.rest.trim_start(),
                _ => self.rest = self.rest.strip_prefix(character)?,
            }
        }
        Some(())
    }

    fn field(&mut self, code: char) -> Option<()> {
        match code {
            'Y' => {
                let before = self.rest.trim_start().len();
                self.year = Some(self.number(0..=9999)?);
                self.has_short_year = before - self.rest.len() <= 2;
            }
            'y' => {
                self.year = Some(
                    self.number(0..=99).map(|year| year + if year < 69 { 2000 } else { 1900 })?,
                )
            }
            'm' => self.month = Some(self.number(1..=12)?),
            'b' | 'B' | 'h' => self.month = Some(self.name(&MONTHS)? + 1),
            'd' | 'e' => self.day = Some(self.number(1..=31)?),
            'j' => self.day_of_year = Some(self.number(1..=366)?),
            'a' | 'A' => self.weekday = Some(self.name(&WEEKDAYS)?),
            'u' | 'w' => self.weekday = Some(self.number(0..=7)? % 7),
            'U' | 'W' => self.week = Some((self.number(0..=53)?, i64::from(code == 'W'))),
            'V' => _ = self.number(0..=53)?,
            'H' | 'k' => self.hour = self.number(0..=24)?,
            'I' | 'l' => self.hour = self.number(1..=12)?,
            'M' => self.minute = self.number(0..=59)?,
            'S' => self.second = self.number(0..=61)? as f64,
            'p' => self.is_afternoon = Some(self.name(&["AM", "PM"])? == 1),
            'z' => self.offset = Some(self.zone_offset()?),
            's' => self.since_1970()?,
            'n' | 't' => self.follow(" ")?,
            // As in readr: any one character that is no digit.
            '.' => self.rest = self.rest.strip_prefix(|c: char| !c.is_ascii_digit())?,
            '%' => self.rest = self.rest.strip_prefix('%')?,
            _ => self.follow(expansion(code)?)?,
        }
        Some(())
    }

    /// The decimals of a second, if there are any.
    fn fraction(&mut self) {
        let Some(decimals) = self.rest.strip_prefix('.') else { return };
        let fraction;
        (fraction, self.rest) =
            self.rest.split_at(1 + decimals.bytes().take_while(u8::is_ascii_digit).count());
        self.second += fraction.parse::<f64>().unwrap_or(0.0);
    }

    /// Z, or a sign and hours, with or without minutes.
    fn zone_offset(&mut self) -> Option<f64> {
        let text = self.rest.trim_start();
        self.rest = text.strip_prefix(['Z', '+', '-'])?;
        if text.starts_with('Z') {
            return Some(0.0);
        }
        let mut minutes = 60 * self.number(0..=14)?;
        self.rest = self.rest.strip_prefix(':').unwrap_or(self.rest);
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            minutes += self.number(0..=59)?;
        }
        Some(minutes as f64 * if text.starts_with('-') { -60.0 } else { 60.0 })
    }

    fn since_1970(&mut self) -> Option<()> {
        let Moment { day, seconds } = Moment::at(self.number(0..=999_999_999_999)? as f64)?;
        self.year = Some(day.year());
        self.day_of_year = Some(day.ordinal());
        self.second = seconds;
        self.offset = Some(0.0);
        Some(())
    }

    /// Takes at most as many digits as the range's end has.
    fn number(&mut self, range: RangeInclusive<i64>) -> Option<i64> {
        let text = self.rest.trim_start_matches(' ');
        let most = range.end().ilog10() as usize + 1;
        let digits;
        (digits, self.rest) =
            text.split_at(text.bytes().take(most).take_while(u8::is_ascii_digit).count());
        digits.parse().ok().filter(|number| range.contains(number))
    }

    /// The position of the name that comes next, whole or as its first three letters.
    fn name(&mut self, names: &[&str]) -> Option<i64> {
        let is_next = |form: &&str| {
            self.rest.get(..form.len()).is_some_and(|start| start.eq_ignore_ascii_case(form))
        };
        let (position, form) = names.iter().zip(0..).find_map(|(&name, i)| {
            Some((i, [name, &name[..name.len().min(3)]].into_iter().find(is_next)?))
        })?;
        self.rest = &self.rest[form.len()..];
        Some(position)
    }

    /// What was not given is today's, but a month needs its day.
    fn day(&self) -> Option<Day> {
        let year = self.year.unwrap_or_else(|| Day::today().year());
        let into_year = |days: i64| {
            Day::from_number(Day::new(year, 1, 1)?.number() + days as f64)
                .filter(|day| day.year() == year)
        };
        match (self.month, self.day, self.day_of_year, self.week.zip(self.weekday)) {
            (Some(month), Some(day), ..) => Day::new(year, month, day),
            (.., Some(ordinal), _) => into_year(ordinal - 1),
            (.., Some(((week, start), weekday))) => {
                let first_week = (start - Day::new(year, 1, 1)?.weekday()).rem_euclid(7);
                into_year(first_week + 7 * (week - 1) + (weekday - start).rem_euclid(7))
            }
            (Some(_), None, ..) => None,
            (None, day, ..) => {
                Day::new(year, Day::today().month(), day.unwrap_or(Day::today().day()))
            }
        }
    }
}
