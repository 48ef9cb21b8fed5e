//! R's `print.default`: any value, with the elements of lists and the attributes under their tags.

use super::Style;
use super::array::print_array;
use super::deparse::Deparser;
use super::elements::print_vector;
use super::text::backticked;
use crate::bail;
use crate::syntax::MAX_DEPTH;
use crate::system::memory::room_for;
use crate::system::with_stack;
use crate::value::{BuiltinId, Element, Env, Factor, Result, Text, Value, Vector, sym};

/// The primitives for which R shows no parameters.
const SYNTAX: &[&str] = &[
    ":", "(", "[", "[[", "[[<-", "[<-", "{", "@", "&&", "<-", "<<-", "=", "||", "~", "$", "$<-",
    "break", "for", "function", "if", "next", "repeat", "return", "while",
];

/// What printing needs from the evaluator.
pub trait Destination {
    fn write(&mut self, text: &str) -> Result<()>;
    /// Prints a value that has a class, by its method.
    fn print_object(&mut self, object: &Value) -> Result<()>;
    /// A built-in's parameters, as they are written between its parentheses.
    fn parameters(&self, builtin: BuiltinId) -> &'static str;
}

pub fn print(value: &Value, style: &Style, host: &mut dyn Destination) -> Result<()> {
    Printer { style, host, tag: String::new(), depth: 0 }.value(value)
}

/// How an environment is shown.
pub fn environment_label(env: &Env) -> String {
    match env.label() {
        Some(label) => format!("<environment: {label}>"),
        None => format!("<environment: {:#x}>", env.address()),
    }
}

/// Every element is padded to the widest, so one long string can ask for more than there is.
fn room_to_lay_out(value: &Value, style: &Style) -> Result<()> {
    const ALWAYS_FIT: usize = 100;
    let shown = value.len().min(style.max);
    if shown <= ALWAYS_FIT || !value.is_atomic() {
        return Ok(());
    }
    let texts = Text::unwrap(value.clone()).ok().into_iter().chain(value.names());
    let longest = |texts: Vector<Text>| {
        (0..shown).filter_map(|i| texts.at(i)).map(|text| text.as_str().len()).max()
    };
    // The text grows by doubling, and names take a second line.
    Ok(room_for::<[u8; 4]>(texts.filter_map(longest).max().unwrap_or(0).saturating_mul(shown))?)
}

struct Printer<'a> {
    style: &'a Style,
    host: &'a mut dyn Destination,
    /// The path to the value being printed, such as `$fit[[2]]`.
    tag: String,
    depth: usize,
}

impl Printer<'_> {
    fn value(&mut self, value: &Value) -> Result<()> {
        room_to_lay_out(value, self.style)?;
        let code = |value: &Value| Deparser::default().lines(value).join("\n") + "\n";
        let text = match (value, value.extents()) {
            (Value::Null, _) => "NULL\n".into(),
            (Value::Environment(env), _) => environment_label(env) + "\n",
            (Value::Builtin(id), _) if SYNTAX.contains(&id.name.name()) => {
                format!(".Primitive(\"{}\")\n", id.name)
            }
            (Value::Builtin(id), _) if id.primitive => {
                format!("function ({})  .Primitive(\"{}\")\n", self.host.parameters(*id), id.name)
            }
            (Value::Builtin(id), _) => {
                format!("function ({}) \n<built-in>\n", self.host.parameters(*id))
            }
            (Value::Closure(closure), _) if closure.env.label().is_none() => {
                code(&value.clone().bare()) + &environment_label(&closure.env) + "\n"
            }
            (Value::Expressions(_), _) => {
                let names = value.names().filter(|names| !names.iter().all(|name| name.is_empty()));
                code(&value.clone().bare().with_names(names))
            }
            (Value::List(_), Some(extents)) if extents.len() > 1 => {
                print_array(value, &extents, self.style)
            }
            (Value::List(list), _) if list.is_empty() => {
                if value.names().is_some() { "named list()\n" } else { "list()\n" }.into()
            }
            (Value::List(list), _) => {
                self.elements(list, value)?;
                String::new()
            }
            (_, Some(extents)) => print_array(value, &extents, self.style),
            _ if value.is_atomic() => print_vector(value, self.style),
            _ => code(&value.clone().bare()),
        };
        self.host.write(&text)?;
        self.attributes(value)
    }

    fn elements(&mut self, elements: &[Value], list: &Value) -> Result<()> {
        let names = list.names();
        let shown =
            if elements.len() <= self.style.max + 1 { elements.len() } else { self.style.max };
        for (i, element) in elements[..shown].iter().enumerate() {
            let step = match names.as_ref().map(|names| names[i].get()) {
                None | Some(Some("")) => format!("[[{}]]", i + 1),
                Some(Some(name)) => format!("${}", backticked(name)),
                Some(None) => "$<NA>".into(),
            };
            self.part(&step, element)?;
            self.host.write("\n")?;
        }
        if shown < elements.len() {
            self.host.write(&super::omitted(elements.len() - shown, "entry", "entries"))?;
        }
        Ok(())
    }

    fn attributes(&mut self, value: &Value) -> Result<()> {
        for (name, attribute) in value.all_attributes().iter() {
            let shown_already = match name {
                sym::NAMES => value.dim().is_none_or(|dim| dim.len() == 1),
                sym::DIM | sym::DIMNAMES | sym::COMMENT => true,
                sym::LEVELS | sym::CLASS => Factor::is(value),
                _ => false,
            };
            if !shown_already {
                // An attribute's tag starts afresh inside a list.
                let outer = self.tag.clone();
                if !outer.ends_with(')') {
                    self.tag.clear();
                }
                self.part(&format!("attr(,\"{name}\")"), attribute)?;
                self.tag = outer;
            }
        }
        Ok(())
    }

    fn part(&mut self, step: &str, part: &Value) -> Result<()> {
        if self.depth >= MAX_DEPTH {
            bail!("this value is nested too deeply to print");
        }
        let outer = self.tag.len();
        self.tag.push_str(step);
        self.host.write(&format!("{}\n", self.tag))?;
        self.depth += 1;
        let printed = if part.is_object() {
            self.host.print_object(part)
        } else {
            with_stack(|| self.value(part))
        };
        self.depth -= 1;
        self.tag.truncate(outer);
        printed
    }
}
