//! The options of a chunk. Those that mean nothing here are never evaluated.

use super::{Chunk, unquoted};
use crate::bail;
use crate::eval::{FromValue, Session, converted};
use crate::packages::knitr::knitting::Knitting;
use crate::plot::geometry::POINTS_PER_INCH;
use crate::value::{Result, Text, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Results {
    Shown,
    Hidden,
    /// The output is Markdown.
    AsIs,
}

pub struct Options {
    pub eval: bool,
    pub echo: bool,
    pub include: bool,
    pub results: Results,
    pub warning: bool,
    pub message: bool,
    pub error: bool,
    pub comment: String,
    pub shows_figures: bool,
    /// In points.
    pub figure_size: [f64; 2],
    pub captions: Vec<String>,
    /// The labels of the chunks whose code this one runs.
    pub borrowed: Vec<String>,
}

struct Lookup<'a> {
    session: &'a mut Session,
    chunk: &'a Chunk,
    header: Value,
}

impl Options {
    pub fn of(chunk: &Chunk, session: &mut Session) -> Result<Self> {
        let header = Value::parse(&format!("list({})", chunk.header))?;
        let mut given = Lookup { session, chunk, header };
        let results = match given.value("output")? {
            Value::Null => given.value("results")?,
            output => output,
        };
        let figure_size = [given.or("fig.width", 7.0)?, given.or("fig.height", 5.0)?];
        if !figure_size.iter().all(|inches| (0.1..=200.0).contains(inches)) {
            bail!("'fig.width' and 'fig.height' are in inches, from 0.1 to 200");
        }
        Ok(Self {
            eval: given.flag("eval", true)?,
            echo: given.flag("echo", true)?,
            include: given.flag("include", true)?,
            results: match results.as_str() {
                Some("asis" | "tex") => Results::AsIs,
                Some("hide") => Results::Hidden,
                None if results.first::<i32>() == Some(0) => Results::Hidden,
                _ => Results::Shown,
            },
            warning: given.flag("warning", true)?,
            message: given.flag("message", true)?,
            error: given.flag("error", false)?,
            comment: match given.value("comment")? {
                Value::Null => "##".into(),
                comment => texts(&comment).concat(),
            },
            shows_figures: given.value("fig.show")?.as_str() != Some("hide"),
            figure_size: figure_size.map(|inches| inches * POINTS_PER_INCH),
            captions: texts(&given.value("fig.cap")?),
            borrowed: texts(&given.value("ref.label")?),
        })
    }
}

fn texts(value: &Value) -> Vec<String> {
    let texts = value.elements::<Text>().unwrap_or_default();
    texts.iter().filter_map(Text::get).map(String::from).collect()
}

impl Lookup<'_> {
    fn value(&mut self, name: &str) -> Result<Value> {
        if let Some((_, field)) = self.chunk.fields.iter().find(|(own, _)| own == name) {
            return match field.strip_prefix("!expr") {
                Some(code) => self.evaluate(&Value::parse(&unquoted(code))?),
                None => Ok(word(field)),
            };
        }
        match self.header.as_language().and_then(|list| list.argument_named(name)).cloned() {
            Some(expr) => self.evaluate(&expr),
            None => Ok(self.session.state::<Knitting>().default_of(name)),
        }
    }

    fn evaluate(&mut self, expr: &Value) -> Result<Value> {
        const SWEAVE_WORDS: [&str; 7] =
            ["true", "false", "True", "False", "hide", "tex", "verbatim"];
        let global = self.session.global.clone();
        match expr.as_symbol().map(|symbol| symbol.name()) {
            Some(name) if SWEAVE_WORDS.contains(&name) => Ok(word(name)),
            _ => self.session.eval(expr, &global),
        }
    }

    fn or<T: FromValue>(&mut self, name: &str, default: T) -> Result<T> {
        self.value(name)?.non_null().map_or(Ok(default), |value| converted(value, name))
    }

    /// Numbers that pick statements, and words such as Quarto's `fenced`, count as true.
    fn flag(&mut self, name: &str, default: bool) -> Result<bool> {
        Ok(match self.value(name)? {
            Value::Null => default,
            value => value.len() != 1 || converted(value, name).unwrap_or(true),
        })
    }
}

fn word(text: &str) -> Value {
    match (text.to_lowercase().as_str(), text.parse::<f64>()) {
        ("true" | "yes", _) => true.into(),
        ("false" | "no", _) => false.into(),
        (_, Ok(number)) => number.into(),
        _ => unquoted(text).as_str().into(),
    }
}
