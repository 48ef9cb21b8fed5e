//! Writing and reading a day in a layout such as `%d/%m/%Y`.

use super::calendar::{Day, WEEKDAYS};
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

pub fn write(out: &mut String, day: Day, layout: &str) {
    let mut characters = layout.chars();
    while let Some(character) = characters.next() {
        if character != '%' {
            out.push(character);
            continue;
        }
        let is_unpadded = characters.as_str().starts_with('-');
        let Some(code) = characters.nth(is_unpadded.into()) else { return out.push('%') };
        let start = out.len();
        if let Some((number, width)) = numeric_field(day, code) {
            push_integer(out, number as i32);
            while !is_unpadded && out.len() - start < width {
                out.insert(start, if "ekl".contains(code) { ' ' } else { '0' });
            }
        } else if let Some(word) = word_field(day, code) {
            out.push_str(word);
        } else if let Some(parts) = expansion(code) {
            write(out, day, parts);
        } else if code == 's' {
            out.push_str(&(day.number() * 86_400.0).to_string());
        } else {
            out.extend(['%', code]);
        }
    }
}

/// A field's value and its usual width. The time of a day is midnight.
fn numeric_field(day: Day, code: char) -> Option<(i64, usize)> {
    let ordinal = || i64::from(day.in_cycle.day_of_year());
    let week_year =
        || day.year() + i64::from(day.in_cycle.iso_week_date().year() - day.in_cycle.year());
    Some(match code {
        'Y' => (day.year(), 1),
        'y' => (day.year().rem_euclid(100), 2),
        'C' => (day.year().div_euclid(100), 2),
        'm' => (day.month(), 2),
        'd' | 'e' => (day.day(), 2),
        'j' => (ordinal(), 3),
        'w' => (day.weekday(), 1),
        'u' => ((day.weekday() + 6) % 7 + 1, 1),
        'U' => ((ordinal() + 6 - day.weekday()) / 7, 2),
        'W' => ((ordinal() + 6 - (day.weekday() + 6) % 7) / 7, 2),
        'V' => (day.in_cycle.iso_week_date().week().into(), 2),
        'G' => (week_year(), 1),
        'g' => (week_year().rem_euclid(100), 2),
        'H' | 'k' | 'M' | 'S' => (0, 2),
        'I' | 'l' => (12, 2),
        _ => return None,
    })
}

fn word_field(day: Day, code: char) -> Option<&'static str> {
    let (month, weekday) = (MONTHS[day.month() as usize - 1], WEEKDAYS[day.weekday() as usize]);
    Some(match code {
        'B' => month,
        'b' | 'h' => &month[..3],
        'A' => weekday,
        'a' => &weekday[..3],
        'p' => "AM",
        'Z' => "UTC",
        'z' => "+0000",
        'n' => "\n",
        't' => "\t",
        '%' => "%",
        _ => return None,
    })
}

/// A day that was read, and signs that the layout was not the right one.
pub struct Reading {
    pub day: Day,
    /// `%Y` met one or two digits.
    pub has_short_year: bool,
    /// The layout ended in the middle of a number.
    pub has_digits_left: bool,
}

/// What follows the date, such as a time, is ignored.
pub fn read(text: &str, layout: &str) -> Option<Reading> {
    let mut reader = Reader { rest: text, ..Reader::default() };
    reader.follow(layout)?;
    Some(Reading {
        day: reader.day()?,
        has_short_year: reader.has_short_year,
        has_digits_left: reader.rest.starts_with(|c: char| c.is_ascii_digit()),
    })
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    year: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    day_of_year: Option<i64>,
    /// The week's number, and the weekday that starts it.
    week: Option<(i64, i64)>,
    weekday: Option<i64>,
    has_short_year: bool,
}

impl Reader<'_> {
    fn follow(&mut self, layout: &str) -> Option<()> {
        let mut characters = layout.chars();
        while let Some(character) = characters.next() {
            match character {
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
            'H' | 'k' | 'I' | 'l' => _ = self.number(0..=24)?,
            'M' | 'S' | 'V' => _ = self.number(0..=61)?,
            'p' => _ = self.name(&["AM", "PM"])?,
            'n' | 't' => self.follow(" ")?,
            '%' => self.rest = self.rest.strip_prefix('%')?,
            _ => self.follow(expansion(code)?)?,
        }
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
