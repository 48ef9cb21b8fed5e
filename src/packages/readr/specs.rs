//! The types of all the columns of a file.

use super::collectors::Collector;
use super::problems::PROBLEMS;
use crate::eval::{Builtin, Call, component};
use crate::print::deparse::one_line;
use crate::print::text::backticked;
use crate::value::{Argument, Result, Text, Value, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("cols(..., .default = col_guess())", |call| {
        let default = Collector::of(&call.value(".default")?)?;
        Ok(Spec { default, ..Spec::of(&call.dots_list()?)? }.to_value())
    })
    .help("The types of a file's columns, by name. The others are guessed.")
    .example("cols(id = col_character(), age = \"i\")"),
    Builtin::new("cols_only(...)", |call| {
        Ok(Spec { default: Collector::Skip, ..Spec::of(&call.dots_list()?)? }.to_value())
    })
    .help("The columns to read, with their types. The others are left out.")
    .example("cols_only(age = col_integer())"),
    Builtin::new("as.col_spec(x)", |call| Ok(Spec::of(&call.value("x")?)?.to_value()))
        .help("The types of columns, from a string with a letter for each.")
        .example("as.col_spec(\"cid\")"),
    Builtin::new("spec(x)", |call| Ok(call.value("x")?.attribute(SPEC).into()))
        .help("The types with which a table was read.")
        .example("spec(read_csv(I(\"a,b\\n1,x\"), show_col_types = FALSE))"),
    Builtin::new("print.col_spec(x, ...)", |call| {
        let x = call.value("x")?;
        call.write(&Spec::of(&x)?.as_code()).map(|()| x)
    })
    .invisible(),
    Builtin::new("str.col_spec(object, ..., indent.str = \"\")", |call| {
        let (spec, indent) = (Spec::of(&call.value("object")?)?, call.arg::<String>("indent.str")?);
        let lines =
            String::from_iter(spec.as_code().lines().map(|line| format!("{indent} {line}\n")));
        call.write(&format!("\n{lines}")).map(|()| Value::Null)
    })
    .inert(&["..."])
    .invisible(),
    Builtin::new("str.spec_tbl_df(object, ..., give.attr = TRUE)", structure).invisible(),
    Builtin::new("[.spec_tbl_df(x, ...)", |call| call.next_method().map(unspecified)),
    Builtin::new("na.omit.spec_tbl_df(object, ...)", |call| call.next_method().map(unspecified)),
    Builtin::new("unique.spec_tbl_df(x, ...)", |call| call.next_method().map(unspecified)),
    Builtin::new("as_tibble.spec_tbl_df(x, ...)", |call| call.next_method().map(unspecified)),
    Builtin::new("as.data.frame.spec_tbl_df(x, ...)", |call| call.next_method().map(unspecified)),
];

pub const SPEC: &str = "spec";
pub const CLASS: &str = "spec_tbl_df";

/// A table that no longer is what was read.
fn unspecified(x: Value) -> Value {
    let class = x.class();
    let others = class.iter().filter(|class| *class != CLASS).cloned();
    let x =
        if x.inherits(CLASS) { x.with_attribute(sym::CLASS, others.collect::<Value>()) } else { x };
    x.with_attribute(SPEC, Value::Null).with_attribute(PROBLEMS, Value::Null)
}

/// The last line is readr's, which keeps a table's problems behind a pointer even if it has none.
fn structure(call: &mut Call) -> Result<Value> {
    let shows_attributes: bool = call.arg("give.attr")?;
    call.next_method()?;
    if shows_attributes && call.value("object")?.attribute(PROBLEMS).is_none() {
        call.write(" - attr(*, \"problems\")=<externalptr> \n")?;
    }
    Ok(Value::Null)
}

pub struct Spec {
    /// Those without names go by position.
    pub columns: Vec<(Option<Text>, Collector)>,
    pub default: Collector,
    pub separator: Option<u8>,
}

impl Spec {
    /// From `cols()`, a list, a string with a letter for each column, or NULL.
    pub fn of(given: &Value) -> Result<Self> {
        let mut spec = Self { columns: Vec::new(), default: Collector::Guess, separator: None };
        if given.inherits("col_spec") {
            spec.default = Collector::of(&component(given, "default")?)?;
            spec.add(&component(given, "cols")?)?;
        } else if let (Some(letters), None) = (given.as_str(), given.names()) {
            spec.add(&Value::texts(letters.chars().map(String::from)))?;
        } else {
            spec.add(given)?;
        }
        Ok(spec)
    }

    fn add(&mut self, collectors: &Value) -> Result<()> {
        let list = Value::from(collectors.coerce::<Value>()?).with_names(collectors.names());
        for Argument { name, value } in Argument::from_list(&list)? {
            match name {
                Some(name) if name.name() == ".default" => self.default = Collector::of(&value)?,
                name => self.columns.push((name.map(Text::from), Collector::of(&value)?)),
            }
        }
        Ok(())
    }

    /// The collector of each of the columns `names`.
    pub fn for_columns(&self, call: &mut Call, names: &[Text]) -> Result<Vec<Collector>> {
        let (mut collectors, mut unknown) = (vec![self.default.clone(); names.len()], Vec::new());
        for (position, (name, collector)) in self.columns.iter().enumerate() {
            let found =
                name.as_ref().map_or(Some(position), |name| names.iter().position(|it| it == name));
            match found.and_then(|position| collectors.get_mut(position)) {
                Some(slot) => *slot = collector.clone(),
                None => unknown.extend(name.as_ref().map(Text::as_str)),
            }
        }
        if !unknown.is_empty() {
            let unknown = unknown.join(", ");
            call.warn(format!(
                "The following named parsers don't match the column names: {unknown}"
            ))?;
        }
        Ok(collectors)
    }

    pub fn to_value(&self) -> Value {
        let names = self.columns.iter().map(|(name, _)| name.clone().unwrap_or_default());
        let has_names = self.columns.iter().any(|(name, _)| name.is_some());
        let columns = Value::list(self.columns.iter().map(|(_, collector)| collector.to_value()));
        let separator = self.separator.map(|byte| Value::from(char::from(byte).to_string()));
        Value::record([
            ("cols", columns.with_names(has_names.then(|| names.collect()))),
            ("default", self.default.to_value()),
            ("delim", separator.into()),
        ])
        .with_class(&["col_spec"])
    }

    fn as_code(&self) -> String {
        let line = |name: Option<String>, collector: &Collector| {
            let settings = Argument::from_list(&collector.to_value()).unwrap_or_default();
            let setting = |it: &Argument| Some(format!("{} = {}", it.name?, one_line(&it.value)));
            let settings = Vec::from_iter(settings.iter().filter_map(setting)).join(", ");
            let name = name.map(|name| format!("{name} = ")).unwrap_or_default();
            format!("  {name}col_{}({settings})", collector.name())
        };
        let (function, default) = match &self.default {
            Collector::Guess => ("cols", None),
            Collector::Skip => ("cols_only", None),
            other => ("cols", Some(line(Some(".default".into()), other))),
        };
        let columns = self.columns.iter().map(|(name, collector)| {
            line(name.as_ref().map(|name| backticked(name.as_str())), collector)
        });
        match Vec::from_iter(default.into_iter().chain(columns)) {
            lines if lines.is_empty() => format!("{function}()\n"),
            lines => format!("{function}(\n{}\n)\n", lines.join(",\n")),
        }
    }
}
