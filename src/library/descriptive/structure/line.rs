//! The one line that `str` gives to anything but a list.

use super::{Outline, Place};
use crate::args;
use crate::library::dates::{as_times, like};
use crate::print::deparse::{Deparser, one_line};
use crate::print::environment_label;
use crate::print::format::Format;
use crate::print::marks::Marks;
use crate::print::text::{counted, escaped, trimmed_to, width};
use crate::value::number::{Rounded, spell};
use crate::value::subscript::Positions;
use crate::value::{Data, Factor, Formals, Kind, Language, Result, Text, Value, sym};

impl Outline<'_, '_> {
    pub(super) fn line(&mut self, x: &Value, place: &Place) -> Result<String> {
        Ok(match x {
            Value::Null => " NULL".into(),
            Value::Symbol(_) | Value::Missing => format!(" symbol {}", one_line(x)),
            Value::Environment(env) => format!("{}{} ", classes(x), environment_label(env)),
            Value::Builtin(id) => heading(&self.call.session.signature(*id)?.formals),
            Value::Closure(closure) => heading(&closure.definition.formals),
            Value::Expressions(all) => {
                let count = place.count(0.75).min(all.len());
                let first = x.select(&Positions::all(count));
                format!("  {}{}", self.shortened(one_line(&first)), more(count, all.len()))
            }
            Value::Language(call) => {
                let mode = if call.name() == Some(sym::PAREN) { ", mode \"(\":" } else { "" };
                format!("{} language{mode} {}", classes(x), self.code(x, place))
            }
            _ if is_on_calendar(x) => self.dates(x, place)?,
            _ if (x.inherits("AsIs") || x.inherits("hms"))
                && x.is_numeric()
                && x.dim().is_none() =>
            {
                let head = vector_head(x, place);
                let count = self.count_shown(x, place, width(&head));
                let class = if x.inherits("hms") { "hms" } else { "AsIs" };
                let first = x.gather(&Positions::all(count)).with_class(&[class]);
                let cells = self.call.invoke("format", args![first])?.into_vector::<Text>()?;
                let cells = Vec::from_iter(cells.iter().map(|cell| {
                    if class == "hms" { cell.as_str().trim_start() } else { cell.as_str() }
                }))
                .join(" ");
                let head = if place.shows_head { head + " " } else { String::new() };
                format!("{head}{cells}{}", more(count, x.len()))
            }
            _ => match Factor::view(x) {
                Some(factor) => {
                    self.elements(self.factor_head(&factor), &x.clone().unclassed(), place)
                }
                None => self.elements(vector_head(x, place), x, place),
            },
        })
    }

    /// The head, if it is wanted, and the first elements.
    fn elements(&self, head: String, x: &Value, place: &Place) -> String {
        let count = self.count_shown(x, place, width(&head));
        let first = x.gather(&Positions::all(count));
        let format = Format {
            trim: true,
            marks: Marks::without_trailing_zeros(),
            ..Format::new(self.settings.digits)
        };
        let spelled = match first.elements::<Text>() {
            Some(texts) => texts.iter().map(|text| self.quoted(text)).collect(),
            None if x.kind() == Kind::Complex => {
                (0..count).flat_map(|i| format.strings(&first.element(i).into())).collect()
            }
            None => format.strings(&first),
        };
        let head = if place.shows_head { head + " " } else { String::new() };
        format!("{head}{}{}", spelled.join(" "), more(count, x.len()))
    }

    /// Short elements are shown in greater number.
    fn count_shown(&self, x: &Value, place: &Place, head_width: usize) -> usize {
        let times = |factor| place.count(factor).min(x.len());
        let is_short = |&x: &f64| {
            x.is_nan()
                || x == 0.0
                || x.abs() > 1e-10
                    && x.abs() < 1e10
                    && Rounded::new(x, 15).significant as usize <= self.settings.digits
        };
        match x.kind() {
            _ if x.inherits("difftime") => times(1.0),
            Kind::Logical => ((1.5 * place.count(1.0) as f64) as usize).min(x.len()),
            Kind::Real => match x.gather(&Positions::all(times(2.5))).data() {
                Data::Real(first) if !first.iter().all(is_short) => times(1.25),
                _ => times(2.5),
            },
            Kind::Text if place.elements.is_none() => {
                let mut used = head_width + 4 + 3 * place.level;
                let fitting = x.elements::<Text>().unwrap_or_default().iter().take_while(|text| {
                    used += width(text.as_str()) + 3;
                    used < self.settings.width
                });
                fitting.count().max(1).min(x.len())
            }
            Kind::Text | Kind::Raw => times(1.0),
            Kind::Complex => times(0.75),
            _ => times(2.5),
        }
    }

    /// The start of a call, on one line.
    fn code(&self, call: &Value, place: &Place) -> String {
        if let Some(block) = call.as_call_to(sym::BRACE) {
            let statements: Vec<String> = block.operands().map(one_line).collect();
            return self.shortened(format!("{{  {} }}", statements.join("; ")));
        }
        let lines = Deparser::with_cutoff(self.settings.width.clamp(30, 510) - 10)
            .lines(&call.clone().bare());
        let count = place.count(0.5).max(1).min(lines.len());
        self.shortened(lines[..count].join(" ")) + more(count, lines.len())
    }

    fn quoted(&self, text: &Text) -> String {
        text.get().map_or("NA".into(), |text| self.shortened(escaped(text, Some('"'))))
    }

    fn shortened(&self, text: String) -> String {
        const MARK: &str = "| __truncated__";
        if width(&text) <= self.settings.longest_string {
            return text;
        }
        let closing = if text.starts_with('"') { "\"" } else { "" };
        let kept = trimmed_to(
            &text,
            self.settings.longest_string.saturating_sub(MARK.len() + closing.len()),
        );
        format!("{kept}{closing}{MARK}")
    }

    fn factor_head(&self, factor: &Factor) -> String {
        const ROOM: usize = 13;
        let (kind, between) =
            if factor.is_ordered() { ("Ord.factor", "<") } else { ("Factor", ",") };
        let (mut shown, mut used) = (Vec::new(), 0);
        for level in factor.levels() {
            if used > ROOM {
                shown.push("..".into());
                break;
            }
            shown.push(self.quoted(level));
            used += width(&escaped(level.as_str(), None)) + 3;
        }
        let gap = if shown.is_empty() { "" } else { " " };
        format!(
            " {kind} w/ {}{gap}{}:",
            counted(factor.levels().len(), "level"),
            shown.join(between)
        )
    }

    fn dates(&mut self, x: &Value, place: &Place) -> Result<String> {
        let times = as_times(self.call, x.clone())?;
        let length = if place.shows_length.unwrap_or(place.shows_head) {
            format!("[1:{}]", times.len())
        } else {
            String::new()
        };
        let head = if place.shows_head {
            format!(" {}{length}, format: ", x.class()[0])
        } else {
            String::new()
        };
        let first =
            like(times.gather(&Positions::all(times.len().min(self.settings.width))), &times);
        let texts = self.call.invoke("format", args![first])?;
        let place = Place {
            shows_head: false,
            elements: if place.level > 0 { Some(2.0) } else { place.elements },
            ..place.clone()
        };
        Ok(head + &self.elements(String::new(), &texts, &place))
    }
}

pub fn is_on_calendar(x: &Value) -> bool {
    (x.inherits("Date") || x.inherits("POSIXt")) && !x.is_empty()
}

/// Such as ` Named num [1:3]`.
fn vector_head(x: &Value, place: &Place) -> String {
    let class = if x.is_object() { format!(" '{}'", x.class()[0]) } else { String::new() };
    let named = if x.attribute(sym::NAMES).is_some() { " Named" } else { "" };
    let kind = match x.kind() {
        Kind::Logical => "logi",
        Kind::Integer => "int",
        Kind::Real => "num",
        Kind::Complex => "cplx",
        Kind::Raw => "raw",
        _ => "chr",
    };
    let range = |extent: &usize| match extent {
        0 => "0 ".into(),
        1 => "1".into(),
        _ => format!("1:{extent}"),
    };
    let gap = if x.is_empty() { "" } else { " " };
    let size = match (x.extents(), x.len(), place.shows_length.unwrap_or(true)) {
        (Some(extents), ..) => {
            let ranges: Vec<String> = extents.iter().map(range).collect();
            format!("{gap}[{}{}]", ranges.join(", "), if extents.len() == 1 { "(1d)" } else { "" })
        }
        (None, 1, _) => String::new(),
        (None, _, false) => gap.into(),
        (None, 0, true) => "(0)".into(),
        (None, length, true) => format!(" [1:{length}]"),
    };
    if let Some([start, end, _]) = x.attribute("tsp").as_ref().and_then(Value::elements::<f64>)
        && x.inherits("ts")
    {
        return format!(" Time-Series{size} from {} to {}:", spell(*start, 3), spell(*end, 3));
    }
    format!("{class}{named} {kind}{size}")
}

fn classes(x: &Value) -> String {
    match &x.class()[..] {
        _ if !x.is_object() => String::new(),
        [only] => format!("Class '{only}' "),
        several => format!(
            "Classes '{}' ",
            several.iter().map(Text::as_str).collect::<Vec<_>>().join("', '")
        ),
    }
}

fn heading(formals: &Formals) -> String {
    let empty = Language::call("function", [formals.to_list(), Value::Null]);
    let code = Deparser::with_cutoff(70).lines(&empty).join("\n");
    format!("function {}  ", code.trim_start_matches("function").trim_end_matches("NULL").trim())
}

fn more(shown: usize, all: usize) -> &'static str {
    if shown < all { " ..." } else { "" }
}
