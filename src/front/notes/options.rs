//! The options of a chunk.

use super::{Chunk, Line, parses};
use crate::eval::{FromValue, Session, converted, spelled};
use crate::front::script::Input;
use crate::library::io::expanded;
use crate::packages::knitr::documents::chunk_env;
use crate::packages::knitr::settings::{Settings, Store, setting, settings};
use crate::plot::geometry::POINTS_PER_INCH;
use crate::value::{Argument, Env, Language, Result, Text, Value};
use crate::{args, bail};

const HONOURED: &str = "label eval echo include results warning message error comment prompt \
    collapse child file code ref.label engine fig.width fig.height fig.dim fig.asp fig.cap fig.alt \
    fig.subcap fig.show fig.keep fig.align out.width out.height tab.cap class.source class.output \
    class.warning class.message class.error code.fold code.summary layout.ncol fig.ncol purl type \
    name lang opts.label";
/// These tune a cache, files of figures or LaTeX's floats, and a page has none of those.
const IDLE: &str = "cache cache.path cache.vars cache.lazy cache.extra cache.rebuild \
    cache.comments dependson autodep fig.path dev dev.args dpi fig.dpi fig.format fig.ext \
    fig.retina fig.env fig.pos fig.lp fig.scap tbl.pos external sanitize size tidy.opts";
/// These would change what runs or shows.
const REFUSED: &str = "render R.options split fig.process engine.path engine.opts";
/// A caption may use what its chunk works out.
const LATE: [&str; 3] = ["fig.cap", "fig.subcap", "fig.alt"];

#[derive(Clone, Copy, PartialEq)]
pub enum Results {
    Shown,
    /// After all the code.
    Held,
    Hidden,
    /// The output is Markdown.
    AsIs,
}

/// Which of a chunk's statements or figures an option means.
#[derive(Clone)]
pub enum Choice {
    All(bool),
    /// Counted from 1. Negative numbers are those left out.
    Numbers(Vec<i32>),
}

pub struct Options {
    pub eval: Choice,
    pub echo: Choice,
    pub include: bool,
    pub results: Results,
    pub warning: bool,
    pub message: bool,
    pub error: bool,
    /// In points.
    pub figure_size: [f64; 2],
    /// The language or the kind of text, unless it is R.
    pub engine: Option<String>,
    /// The labels of the chunks whose code this one runs.
    pub borrowed: Vec<String>,
    /// Code that stands for the chunk's own.
    pub code: Option<String>,
    pub children: Vec<String>,
    /// Every option, as hooks get them.
    pub all: Settings,
}

/// Lines of a chunk that run or not, and show or not, together.
pub struct Part<'a> {
    pub lines: &'a [Line],
    pub is_run: bool,
    pub is_shown: bool,
}

impl Choice {
    pub fn of(value: &Value, name: &str) -> Result<Self> {
        Ok(match value {
            Value::Null => Self::All(true),
            _ if value.as_str() == Some("fenced") => Self::All(true),
            _ if value.is_numeric() => Self::Numbers(value.coerce::<i32>()?.to_vec()),
            _ => Self::All(converted(value.clone(), name)?),
        })
    }

    pub fn takes(&self, number: usize) -> bool {
        match self {
            Self::All(all) => *all,
            Self::Numbers(numbers) if numbers.iter().any(|&own| own < 0) => {
                !numbers.contains(&-(number as i32))
            }
            Self::Numbers(numbers) => numbers.contains(&(number as i32)),
        }
    }

    pub fn takes_any(&self) -> bool {
        !matches!(self, Self::All(false))
    }
}

impl Chunk {
    /// Its own options, not yet evaluated.
    pub(super) fn written_options(&self) -> Result<Settings> {
        let mut written = Settings::default();
        let header = Value::parse(&format!("list({}\n)", self.header))?;
        let arguments = header.as_language().map(|call| Argument::from_list(&call.to_list()));
        for Argument { name, value } in arguments.transpose()?.unwrap_or_default() {
            if let Some(name) = name.filter(|_| !value.is_missing()) {
                written.set(name.name(), bare_word(&value).unwrap_or(value));
            }
        }
        written.extend(from_quarto(self.fields.clone()));
        Ok(written)
    }

    pub fn names_other_code(&self) -> bool {
        let written = self.written_options().unwrap_or_default();
        ["child", "file", "code"].iter().any(|name| !written.get(name).is_null())
    }
}

/// Sweave writes some values without quotes.
fn bare_word(expr: &Value) -> Option<Value> {
    let Value::Symbol(word) = expr else { return None };
    match word.name() {
        "true" | "True" => Some(true.into()),
        "false" | "False" => Some(false.into()),
        "hide" => Some("hide".into()),
        "tex" => Some("asis".into()),
        "verbatim" => Some("markup".into()),
        _ => None,
    }
}

/// Options under knitr's names.
pub fn from_quarto(given: Settings) -> Settings {
    let mut options = Settings::default();
    for (name, value) in given.0 {
        let is_off = value.identical(&false.into());
        match name.replace('-', ".").as_str() {
            "output" if is_off => {
                options.set("results", "hide");
                options.set("fig.show", "hide");
                options.set("warning", false);
                options.set("message", false);
            }
            "output" => {
                options.set("results", value.as_str().unwrap_or("markup"));
                options.set("fig.show", "asis");
            }
            "tbl.cap" => options.set("tab.cap", value),
            name => options.set(name, value),
        }
    }
    options
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

impl Options {
    /// Evaluates a chunk's options, and makes them `opts_current`.
    pub fn of(chunk: &Chunk, session: &mut Session) -> Result<Self> {
        let env = chunk_env(session);
        let mut all = settings(session, Store::Chunk)?.clone();
        let written = chunk.written_options()?;
        for label in texts(&evaluated(session, &written.get("opts.label"), &env)?) {
            match setting(session, Store::Templates, &label)?.non_null() {
                Some(template) => all.extend(Settings::of(&template)),
                None => bail!("opts_template has no options called '{label}'"),
            }
        }
        all.extend(written);
        if !chunk.label.is_empty() {
            all.set("label", chunk.label.as_str());
        }
        if let Some(engine) = &chunk.engine {
            all.set("engine", engine.as_str());
        }
        for (name, value) in &mut all.0 {
            if !is_among(IDLE, name) && !LATE.contains(&name.as_str()) {
                *value = evaluated(session, value, &env)?;
            }
            if is_among(REFUSED, name) && !value.is_null() && !value.identical(&false.into()) {
                bail!("betahat does not support the chunk option '{name}'");
            }
        }
        for (name, hook) in settings(session, Store::OptionHooks)?.clone().0 {
            if !all.get(&name).is_null() {
                let call = Language::call(name.as_str(), []);
                let changed = session.call_function(&hook, args![all.to_list()], &call, &env)?;
                all.extend(Settings::of(&changed));
            }
        }
        *settings(session, Store::Current)? = all.clone();
        Self::from_values(all)
    }

    fn from_values(mut all: Settings) -> Result<Self> {
        let results = match all.get("results") {
            flag if flag.is_number_like() && !flag.is_true() => Results::Hidden,
            flag if flag.is_number_like() || flag.is_null() => Results::Shown,
            word => match word.as_str().unwrap_or_default() {
                "markup" | "show" | "markdown" => Results::Shown,
                "hold" => Results::Held,
                "hide" => Results::Hidden,
                "asis" => Results::AsIs,
                other => bail!("'results' is markup, hold, hide or asis, not '{other}'"),
            },
        };
        if all.get("fig.show").as_str() == Some("animate") {
            bail!("betahat does not support fig.show = \"animate\"");
        }
        let engine = all.get("engine").as_str().map(str::to_lowercase).filter(|name| name != "r");
        if engine.is_none() {
            all.set("engine", "R");
        }
        Ok(Self {
            eval: Choice::of(&all.get("eval"), "eval")?,
            echo: Choice::of(&all.get("echo"), "echo")?,
            include: or(&all, "include", true)?,
            results,
            warning: flag(&all, "warning")?,
            message: flag(&all, "message")?,
            error: or(&all, "error", false)?,
            figure_size: figure_size(&all)?,
            engine,
            borrowed: texts(&all.get("ref.label")),
            code: other_code(&all)?,
            children: texts(&all.get("child")),
            all,
        })
    }

    /// Evaluates the options that wait until the chunk has run.
    pub fn finish(&mut self, session: &mut Session) -> Result<()> {
        let env = chunk_env(session);
        for name in LATE {
            self.all.set(name, evaluated(session, &self.all.get(name), &env)?);
        }
        Ok(())
    }

    pub fn word(&self, name: &str) -> Option<String> {
        texts(&self.all.get(name)).into_iter().next()
    }

    pub fn shows_figures(&self) -> bool {
        let show = self.word("fig.show");
        !matches!(show.as_deref(), Some("hide" | "FALSE"))
    }

    /// The options that differ from knitr's own defaults and have no effect here.
    pub fn unheeded(&self, defaults: &Settings) -> impl Iterator<Item = &str> {
        let is_unheeded = |(name, value): &&(String, Value)| {
            !is_among(HONOURED, name)
                && !is_among(IDLE, name)
                && !value.identical(&defaults.get(name))
        };
        self.all.0.iter().filter(is_unheeded).map(|(name, _)| name.as_str())
    }

    /// When `eval` or `echo` has numbers, they count whole lines of code and lines of comment.
    pub fn parts<'a>(&self, mut code: &'a [Line]) -> Vec<Part<'a>> {
        let is_counted = [&self.eval, &self.echo].iter().any(|it| matches!(it, Choice::Numbers(_)));
        let mut parts = Vec::new();
        while !code.is_empty() {
            let whole =
                (1..code.len()).take_while(|_| is_counted).find(|&end| parses(&code[..end]));
            let (lines, rest) = code.split_at(whole.unwrap_or(code.len()));
            let number = parts.len() + 1;
            parts.push(Part {
                lines,
                is_run: self.eval.takes(number),
                is_shown: self.echo.takes(number),
            });
            code = rest;
        }
        parts
    }
}

fn evaluated(session: &mut Session, value: &Value, env: &Env) -> Result<Value> {
    match value {
        Value::Language(_) | Value::Symbol(_) => session.eval(value, env),
        _ => Ok(value.clone()),
    }
}

fn or<T: FromValue>(all: &Settings, name: &str, default: T) -> Result<T> {
    all.get(name).non_null().map_or(Ok(default), |value| converted(value, name))
}

/// NA sends a remark to the console in knitr, and so keeps it off the page.
fn flag(all: &Settings, name: &str) -> Result<bool> {
    if all.get(name).any_missing() { Ok(false) } else { or(all, name, true) }
}

fn figure_size(all: &Settings) -> Result<[f64; 2]> {
    let size = match *all.get("fig.dim").coerce::<f64>()? {
        [width, height] => [width, height],
        _ => {
            let (width, height) = (or(all, "fig.width", 7.0)?, or(all, "fig.height", 5.0)?);
            [width, all.get("fig.asp").first().map_or(height, |ratio: f64| ratio * width)]
        }
    };
    if !size.iter().all(|inches| (0.1..=200.0).contains(inches)) {
        bail!("'fig.width' and 'fig.height' are in inches, from 0.1 to 200");
    }
    Ok(size.map(|inches| inches * POINTS_PER_INCH))
}

fn other_code(all: &Settings) -> Result<Option<String>> {
    let mut code = texts(&all.get("code"));
    for file in texts(&all.get("file")) {
        code.push(Input::File(expanded(&file)).read()?.text.trim_end().into());
    }
    Ok((!code.is_empty()).then(|| code.join("\n")))
}

/// The elements of a vector as text, less any NA.
pub fn texts(value: &Value) -> Vec<String> {
    let is_flat = value.elements::<Value>().is_none_or(|all| all.iter().all(Value::is_atomic));
    let texts = if is_flat { spelled(value).unwrap_or_default() } else { Default::default() };
    texts.iter().filter_map(Text::get).map(String::from).collect()
}
