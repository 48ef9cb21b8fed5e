//! Values as the code that makes them. `deparse_call.rs` has the syntax of calls.

use super::elements::empty_form;
use super::text::{backticked, escaped, push_blanks};
use crate::syntax::is_syntactic_name;
use crate::system::with_stack;
use crate::value::complex::{self, is_na_complex};
use crate::value::{
    Argument, Data, Element, Formals, Kind, Run, Text, Value, is_na_real, number, sym,
};

/// The settings of R's `deparse`, and the lines written so far.
pub struct Deparser {
    /// A line that is longer than this ends at the next argument or operator.
    pub cutoff: usize,
    /// Whether the text keeps attributes and types (`1L`, `NA_real_`), as `dput` needs.
    pub exact: bool,
    pub digits: usize,
    /// Whether the odd names of a vector's elements stand in backticks, or else in quotes.
    pub backticks: bool,
    /// Whether names and calls stand in `quote()`, so that evaluating the text gives them back.
    pub quotes_code: bool,
    lines: Vec<String>,
    line: String,
    pub(super) indent: usize,
    /// How many braces enclose what is being written.
    pub(super) braces: usize,
}

impl Default for Deparser {
    fn default() -> Self {
        Self::with_cutoff(60)
    }
}

/// R's `deparse1`: the code on one line. A lone name has no backticks.
pub fn one_line(value: &Value) -> String {
    match value {
        Value::Symbol(name) => name.to_string(),
        _ => Deparser::with_cutoff(500).lines(value).join(" "),
    }
}

/// A list's element or a call's argument as `as.character` gives it.
pub fn as_text(value: &Value) -> Text {
    match value {
        Value::Texts(texts) if texts.len() == 1 => texts[0].clone(),
        Value::Symbol(name) => (*name).into(),
        _ => Deparser { exact: false, ..Deparser::with_cutoff(500) }.lines(value).join("\n").into(),
    }
}

impl Deparser {
    pub fn with_cutoff(cutoff: usize) -> Self {
        Self {
            cutoff,
            exact: true,
            digits: 15,
            backticks: true,
            quotes_code: false,
            lines: Vec::new(),
            line: String::new(),
            indent: 0,
            braces: 0,
        }
    }

    pub fn lines(mut self, value: &Value) -> Vec<String> {
        self.value(value);
        self.end_line();
        self.lines
    }

    pub(super) fn push(&mut self, text: &str) {
        if self.line.is_empty() {
            push_blanks(&mut self.line, 4 * self.indent.min(4) + 2 * self.indent.saturating_sub(4));
        }
        self.line.push_str(text);
    }

    pub(super) fn end_line(&mut self) {
        self.lines.push(std::mem::take(&mut self.line));
    }

    /// Ends a line that is too long. The first time for one list, what follows is indented.
    pub(super) fn break_if_long(&mut self, indented: &mut bool) {
        if self.line.len() > self.cutoff {
            if !*indented {
                self.indent += 1;
                *indented = true;
            }
            self.end_line();
        }
    }

    pub(super) fn value(&mut self, value: &Value) {
        if self.quotes_code
            && (value.kind() == Kind::Other || matches!(value, Value::Expressions(_)))
        {
            return self.code(value);
        }
        let in_line_names = self.names_go_in_line(value);
        let shown: Vec<_> = match value {
            _ if !self.exact || value.as_language().is_some() => Vec::new(),
            _ => value
                .attributes()
                .iter()
                .filter(|(name, _)| *name != sym::NAMES || !in_line_names)
                .collect(),
        };
        if shown.is_empty() {
            return with_stack(|| self.contents(value, in_line_names));
        }
        self.push("structure(");
        with_stack(|| self.contents(value, in_line_names));
        for (name, attribute) in shown {
            let label = match self.label(name.name()) {
                odd if odd.starts_with('`') => escaped(&odd, Some('"')),
                label => label,
            };
            self.push(&format!(", {label} = "));
            match (name, integer_run(attribute)) {
                (sym::ROW_NAMES, Some(Run { first: 1, length, automatic, descending: false }))
                    if automatic || length > 2 =>
                {
                    self.value(
                        &vec![i32::na(), length as i32 * if automatic { -1 } else { 1 }].into(),
                    );
                }
                _ => with_stack(|| self.value(attribute)),
            }
        }
        self.push(")");
    }

    /// Nothing inside code is evaluated on reading, so only the outside may need `quote()`.
    fn code(&mut self, code: &Value) {
        let is_quoted =
            matches!(code, Value::Symbol(_) | Value::Language(_)) && !code.inherits("formula");
        self.quotes_code = false;
        self.push(if is_quoted { "quote" } else { "" });
        self.enclosed(code, is_quoted);
        self.quotes_code = true;
    }

    fn label(&self, name: &str) -> String {
        if self.backticks || is_syntactic_name(name) {
            backticked(name)
        } else {
            escaped(name, Some('"'))
        }
    }

    fn names_go_in_line(&self, value: &Value) -> bool {
        let usable =
            |names: &[Text]| !names.iter().any(Text::is_na) && !names.iter().all(Text::is_empty);
        value.as_language().is_none()
            && value.names().is_some_and(|names| usable(&names))
            && integer_run(value).is_none()
    }

    fn contents(&mut self, value: &Value, with_names: bool) {
        match value {
            Value::Null => self.push("NULL"),
            Value::Missing => self.push(""),
            Value::Symbol(name) => self.push(&backticked(name.name())),
            Value::Language(call) => self.call(call),
            Value::Promise(promise) => self.value(&promise.expr),
            Value::Environment(_) => self.push("<environment>"),
            Value::Dots(_) => self.push("..."),
            Value::Builtin(id) if id.primitive => {
                self.push(&format!(".Primitive(\"{}\")", id.name))
            }
            Value::Builtin(id) => self.push(&backticked(id.name.name())),
            Value::Closure(closure) => {
                self.push("function (");
                self.formals(&closure.definition.formals);
                self.push(") ");
                self.end_line();
                self.value(&closure.definition.body);
            }
            Value::List(_) | Value::Expressions(_) => {
                let list = if with_names { value.clone() } else { value.clone().bare() };
                // Only `alist` can be given the empty arguments that parameters have.
                let is_formals = value.type_name() == "pairlist"
                    && value.elements().is_some_and(|all| all.iter().any(Value::is_missing));
                let maker = if is_formals { "as.pairlist(alist" } else { value.type_name() };
                self.push(&format!("{maker}("));
                let mut indented = false;
                if !list.is_empty() {
                    self.break_if_long(&mut indented);
                }
                self.listing(&Argument::from_list(&list).unwrap_or_default(), false, indented);
                self.push(if is_formals { "))" } else { ")" });
            }
            Value::Raws(bytes) if !bytes.is_empty() => {
                self.push("as.raw(");
                self.atomic(value, with_names);
                self.push(")");
            }
            _ => self.atomic(value, with_names),
        }
    }

    pub(super) fn formals(&mut self, formals: &Formals) {
        self.arguments(&Argument::from_list(&formals.to_list()).unwrap_or_default(), true);
    }

    pub(super) fn arguments(&mut self, arguments: &[Argument], are_formals: bool) {
        self.listing(arguments, are_formals, false);
    }

    fn listing(&mut self, arguments: &[Argument], are_formals: bool, mut indented: bool) {
        for (i, argument) in arguments.iter().enumerate() {
            if i > 0 {
                self.push(", ");
                self.break_if_long(&mut indented);
            }
            if let Some(name) = argument.name {
                self.push(&self.label(name.name()));
                self.push(if are_formals && argument.value.is_missing() { "" } else { " = " });
            }
            self.enclosed(&argument.value, argument.value.as_call_to(sym::ASSIGN_EQUALS).is_some());
        }
        self.indent -= usize::from(indented);
    }

    fn atomic(&mut self, value: &Value, with_names: bool) {
        if let Some(run) = integer_run(value).filter(|run| run.length > 1) {
            return self.push(&format!("{}:{}", run.first, run.at(run.length as usize - 1)));
        } else if value.is_empty() {
            return self.push(&empty_form(value));
        }
        let names = value.names().filter(|_| with_names);
        let listed = value.len() > 1 || names.is_some();
        self.push(if listed { "c(" } else { "" });
        for (i, element) in self.spell(value).iter().enumerate() {
            if let Some(name) =
                names.as_ref().map(|names| &names[i]).filter(|name| !name.is_empty())
            {
                self.push(&format!("{} = ", self.label(name.as_str())));
            }
            self.push(element);
            self.push(if i + 1 < value.len() { ", " } else { "" });
            if value.len() > 1 && self.line.len() > self.cutoff {
                self.end_line();
            }
        }
        self.push(if listed { ")" } else { "" });
    }

    /// An NA needs its type only where no other element shows it.
    fn spell(&self, value: &Value) -> Vec<String> {
        let spelled: Vec<Option<String>> = match value.data() {
            Data::Integer(x) => x
                .iter()
                .map(|x| (!x.is_na()).then(|| format!("{x}{}", if self.exact { "L" } else { "" })))
                .collect(),
            Data::Real(x) => {
                x.iter().map(|&x| (!is_na_real(x)).then(|| number::spell(x, self.digits))).collect()
            }
            Data::Complex(z) => {
                let spell = |&z| (!is_na_complex(z)).then(|| complex::spell(z, self.digits));
                z.iter().map(spell).collect()
            }
            Data::Raw(bytes) => bytes.iter().map(|byte| Some(format!("{byte:#04x}"))).collect(),
            Data::Text(x) => {
                x.iter().map(|x| x.get().map(|text| escaped(text, Some('"')))).collect()
            }
            Data::Logical(x) => {
                x.iter().map(|&x| Some(Text::from_logical(x).to_string())).collect()
            }
            _ => Vec::new(),
        };
        let na = match value.kind() {
            _ if !self.exact || spelled.iter().any(Option::is_some) => "NA",
            Kind::Integer => "NA_integer_",
            Kind::Real => "NA_real_",
            Kind::Complex => "NA_complex_",
            _ => "NA_character_",
        };
        spelled.into_iter().map(|text| text.unwrap_or_else(|| na.into())).collect()
    }
}

/// The integers of `value` as a run, if they are one.
pub(super) fn integer_run(value: &Value) -> Option<Run> {
    let Value::Integers(integers) = value else { return None };
    integers.run().or_else(|| {
        let [first, second, ..] = integers[..] else { return None };
        let run = Run { first, descending: second < first, ..Run::up_to(integers.len()) };
        integers.iter().enumerate().all(|(i, &x)| x == run.at(i) && !x.is_na()).then_some(run)
    })
}
