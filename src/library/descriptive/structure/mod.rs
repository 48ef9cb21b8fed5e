//! `str`: the outline of any value, with a line for each part.

mod line;

use crate::eval::{Builtin, Call};
use crate::library::s4::slots;
use crate::print::text::{Align, counted, escaped, justified, trimmed_to, width};
use crate::print::wrap::Paragraph;
use crate::syntax::MAX_DEPTH;
use crate::system::{interrupt, with_stack};
use crate::value::subset::member;
use crate::value::{DataFrame, Factor, Result, Symbol, Text, Value, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("str(object, ...)")
        .help("A compact outline of any value: its type, its size and its first elements.")
        .example("str(iris)"),
    Builtin::new(
        "str.default(object, max.level = NA, vec.len = 4, digits.d = 3, nchar.max = 128, \
         give.attr = TRUE, drop.deparse.attr = TRUE, give.head = TRUE, give.length = give.head, \
         width = getOption(\"width\"), nest.lev = 0, indent.str, comp.str = \"$ \", \
         no.list = FALSE, envir = baseenv(), strict.width = c(\"no\", \"cut\", \"wrap\"), \
         formatNum, list.len = 99, deparse.lines = NULL, ...)",
        structure,
    )
    .unsupported(&["drop.deparse.attr", "formatNum", "deparse.lines"])
    .invisible()
    .inert(&["envir"]),
    Builtin::new(
        "strOptions(strict.width = \"no\", digits.d = 3L, vec.len = 4L, list.len = 99L, \
         deparse.lines = NULL, drop.deparse.attr = TRUE, formatNum)",
        preferences,
    )
    .unsupported(&["drop.deparse.attr", "formatNum", "deparse.lines"])
    .help("Defaults for str, to be kept in options(str =).")
    .example("strOptions(strict.width = \"cut\")"),
];

fn preferences(call: &mut Call) -> Result<Value> {
    let names = ["strict.width", "digits.d", "vec.len", "list.len"];
    let entries = names.into_iter().map(|name| Ok((name, call.value(name)?)));
    Ok(Value::record(entries.collect::<Result<Vec<_>>>()?))
}

/// An argument, or else its entry in `options(str)`.
fn preferred(call: &mut Call, name: &str) -> Result<Value> {
    match call.given(name)? {
        Some(given) => Ok(given),
        None => member(&call.session.option("str"), Symbol::new(name)),
    }
}

/// What the user asked for.
struct Settings {
    /// NaN for no limit.
    max_level: f64,
    digits: usize,
    longest_string: usize,
    shows_attributes: bool,
    width: usize,
    most_components: usize,
}

/// What changes on the way down.
#[derive(Clone)]
struct Place {
    level: usize,
    indent: String,
    /// How many elements to show, roughly. `None` lets strings fill the line.
    elements: Option<f64>,
    shows_head: bool,
    /// `None` shows lengths except in the columns of a data frame.
    shows_length: Option<bool>,
    bullet: String,
    announces_list: bool,
}

impl Place {
    const USUAL_ELEMENTS: f64 = 4.0;

    /// How many to show of elements that are `factor` times as short as strings.
    fn count(&self, factor: f64) -> usize {
        (self.elements.unwrap_or(Self::USUAL_ELEMENTS) * factor).round_ties_even() as usize
    }

    fn inside(&self) -> Self {
        Self {
            level: self.level + 1,
            indent: format!("{} ..", self.indent),
            elements: self.elements.or(Some(Self::USUAL_ELEMENTS)),
            shows_head: self.shows_head,
            shows_length: self.shows_length.or(Some(self.shows_head)),
            bullet: "$ ".into(),
            announces_list: true,
        }
    }
}

struct Outline<'a, 'b> {
    call: &'a mut Call<'b>,
    settings: Settings,
    out: String,
}

fn structure(call: &mut Call) -> Result<Value> {
    let settings = Settings {
        max_level: call.arg("max.level")?,
        digits: preferred(call, "digits.d")?.first::<i32>().map_or(3, |n| n.clamp(1, 22) as usize),
        longest_string: call.arg("nchar.max")?,
        shows_attributes: call.arg("give.attr")?,
        width: call.given("width")?.unwrap_or(call.style().width),
        most_components: preferred(call, "list.len")?.first::<f64>().map_or(99, |n| n as usize),
    };
    let level = call.arg::<usize>("nest.lev")?.min(MAX_DEPTH);
    let place = Place {
        level,
        indent: call.optional("indent.str")?.unwrap_or_else(|| vec![" "; level + 1].join("..")),
        elements: match call.given("vec.len")? {
            None => preferred(call, "vec.len")?.first().filter(|&n| n != Place::USUAL_ELEMENTS),
            given => given,
        },
        shows_head: call.arg("give.head")?,
        shows_length: call.given("give.length")?,
        bullet: call.arg("comp.str")?,
        announces_list: !call.arg::<bool>("no.list")?,
    };
    let overflow = match call.supplied("strict.width") {
        true => call.choice("strict.width")?.into(),
        false => preferred(call, "strict.width")?,
    };
    let (object, columns) = (call.value("object")?, settings.width);
    let mut outline = Outline { call, settings, out: String::new() };
    outline.value(&object, &place)?;
    let text = outline.out;
    for line in text.split_terminator('\n') {
        let fitted = match overflow.as_str().unwrap_or_default() {
            "cut" if width(line) > columns => {
                let mut kept = trimmed_to(line, columns.saturating_sub(2)).to_string();
                // A string that is cut gives its last character for a closing quote.
                if kept.matches('"').count() % 2 == 1 {
                    kept.pop();
                    kept.push('"');
                }
                kept + ".."
            }
            "wrap" => Paragraph { width: columns, indent: 0, exdent: 3 }.lines(line).join("\n"),
            _ => line.into(),
        };
        call.write(&(fitted + "\n"))?;
    }
    Ok(Value::Null)
}

impl Outline<'_, '_> {
    /// A part of a value, by its own method if the user wrote one.
    fn part(&mut self, x: &Value, place: &Place) -> Result<()> {
        interrupt::poll()?;
        if place.level > MAX_DEPTH {
            bail!("this value is nested too deeply to show");
        }
        let env = self.call.env;
        if !self.call.session.has_method("str".into(), x, env)? {
            return with_stack(|| self.value(x, place));
        }
        let args = args![x, "nest.lev" => place.level, "indent.str" => place.indent.as_str(), "vec.len" => place.elements, "give.attr" => self.settings.shows_attributes];
        self.out += &self.call.session.capture(|session| session.invoke("str", args, env))?.0;
        Ok(())
    }

    fn value(&mut self, x: &Value, place: &Place) -> Result<()> {
        let mut place = place.clone();
        let shown: &[Symbol] = match x {
            _ if x.is_s4() => return self.slots(x, &place),
            Value::List(columns) if DataFrame::is(x) => {
                self.out += &frame_heading(x);
                place.shows_length.get_or_insert(false);
                self.components(x, columns, &place)?;
                &[sym::NAMES, sym::ROW_NAMES, sym::CLASS]
            }
            Value::List(components) if !x.inherits("POSIXlt") => {
                if components.is_empty() {
                    self.out += if x.names().is_some() { " Named list()\n" } else { " list()\n" };
                } else if place.announces_list {
                    let kind =
                        if x.type_name() == "pairlist" { "Dotted pair list" } else { "List" };
                    self.out += &format!("{kind} of {}\n", components.len());
                }
                self.components(x, components, &place)?;
                &[sym::NAMES]
            }
            _ => {
                let line = self.line(x, &place)?;
                self.out.extend([&line, "\n"]);
                match x {
                    _ if Factor::is(x) => &[sym::LEVELS, sym::CLASS],
                    _ if line::is_on_calendar(x) => return Ok(()),
                    _ if x.inherits("ts") => &[sym::DIM, sym::CLASS, sym::TSP],
                    _ if x.is_atomic() => &[sym::DIM, sym::CLASS],
                    Value::Language(_) if x.is_object() => {
                        place.indent += " ..";
                        &[sym::CLASS]
                    }
                    Value::Expressions(_) => &[sym::NAMES],
                    Value::Environment(_) => &[sym::CLASS],
                    _ => &[],
                }
            }
        };
        let inside = Place { shows_head: true, shows_length: None, ..place.inside() };
        for (name, attribute) in x
            .all_attributes()
            .without(shown)
            .iter()
            .filter(|_| self.settings.shows_attributes)
            .collect::<Vec<_>>()
        {
            self.out += &format!("{}- attr(*, \"{name}\")=", place.indent);
            self.part(attribute, &inside)?;
        }
        Ok(())
    }

    fn slots(&mut self, object: &Value, place: &Place) -> Result<()> {
        let class = object.attribute(sym::CLASS).unwrap_or_default();
        let package = class.attribute("package").unwrap_or_default();
        let names = slots::names_in(self.call.session, object)?;
        self.out += &format!(
            "Formal class '{}' [package \"{}\"] with {}\n",
            class.as_str().unwrap_or_default(),
            package.as_str().unwrap_or_default(),
            counted(names.len(), "slot")
        );
        let held = names.iter().map(|&name| slots::read(object, name));
        let held = held.collect::<Result<Vec<Value>>>()?;
        let list = Value::record(names.into_iter().zip(held.clone()));
        let indent = format!("{} ..", place.indent);
        self.components(&list, &held, &Place { indent, bullet: "@ ".into(), ..place.clone() })
    }

    fn components(&mut self, list: &Value, components: &[Value], place: &Place) -> Result<()> {
        if place.level as f64 >= self.settings.max_level {
            return Ok(());
        }
        let names = list.names().unwrap_or_default();
        let labels = justified(
            &names.iter().map(|name| escaped(name.as_str(), None)).collect::<Vec<_>>(),
            Align::Left,
        );
        let inside = place.inside();
        for (i, component) in components.iter().enumerate().take(self.settings.most_components) {
            self.out.extend([
                place.indent.as_str(),
                &place.bullet,
                labels.get(i).map_or("", String::as_str),
                ":",
            ]);
            self.part(component, &inside)?;
        }
        if components.len() > self.settings.most_components {
            self.out.extend([&place.indent, " [list output truncated]\n"]);
        }
        Ok(())
    }
}

fn frame_heading(frame: &Value) -> String {
    let classes = frame.class();
    let others: Vec<&str> =
        classes.iter().map(Text::as_str).filter(|&class| class != "data.frame").collect();
    let others = if others.is_empty() {
        String::new()
    } else {
        format!("Classes ‘{}’ and ", others.join("’, ‘"))
    };
    let colon = if frame.is_empty() { "" } else { ":" };
    format!(
        "{others}'data.frame':\t{} obs. of  {}{colon}\n",
        frame.row_count(),
        counted(frame.len(), "variable")
    )
}
