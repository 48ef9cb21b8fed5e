//! The YAML header of notes, and what it sets before their first chunk runs.

use super::options::{from_quarto, texts};
use super::{Notes, yaml};
use crate::eval::Session;
use crate::front::script::Input;
use crate::packages::knitr::documents::{Knitting, Running};
use crate::packages::knitr::settings::{Settings, Store, settings};
use crate::value::{Env, Kind, Result, Value};
use crate::{bail, error};

/// The options for chunks that a header may give outside `execute`, and its words for them.
const CHUNK_DEFAULTS: [(&str, &str); 14] = [
    ("eval", "eval"),
    ("echo", "echo"),
    ("include", "include"),
    ("warning", "warning"),
    ("message", "message"),
    ("error", "error"),
    ("fig-width", "fig.width"),
    ("fig-height", "fig.height"),
    ("fig_width", "fig.width"),
    ("fig_height", "fig.height"),
    ("fig-align", "fig.align"),
    ("fig-asp", "fig.asp"),
    ("code-fold", "code.fold"),
    ("code-summary", "code.summary"),
];

#[derive(Default)]
pub struct Header(pub Value);

pub fn field(map: &Value, name: &str) -> Value {
    map.field(name).cloned().unwrap_or_default()
}

pub fn is_chunk_default(name: &str) -> bool {
    CHUNK_DEFAULTS.iter().any(|(word, _)| *word == name)
}

/// The formats that `output` or `format` lists, each with its options.
pub fn formats(listed: &Value) -> Vec<(String, Value)> {
    match listed.names() {
        Some(_) => Settings::of(listed).0,
        None => texts(listed).into_iter().map(|name| (name, Value::Null)).collect(),
    }
}

impl Header {
    pub fn formats(&self) -> Vec<(String, Value)> {
        [formats(&field(&self.0, "format")), formats(&field(&self.0, "output"))].concat()
    }

    /// The list `params`, with the values in `given` in place of the header's.
    pub fn params(&self, session: &mut Session, given: &Value) -> Result<Option<Value>> {
        let mut params = Settings::of(&field(&self.0, "params"));
        let given = Settings::of(given);
        for (name, _) in &given.0 {
            if !params.0.iter().any(|(declared, _)| declared == name) {
                bail!("render params not declared in YAML: {name}");
            }
        }
        let global = session.global.clone();
        for (_, value) in &mut params.0 {
            *value = session.eval(value.field("value").unwrap_or(value), &global)?;
        }
        params.extend(given);
        Ok((!params.0.is_empty()).then(|| params.to_list()))
    }
}

impl Notes {
    pub fn is_quarto(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("qmd"))
    }

    /// The first file of the bookdown book that these notes are a chapter of.
    pub fn book(&self) -> Option<Self> {
        let index = self.header.0.is_null().then(|| self.path.with_file_name("index.Rmd"))?;
        Self::read(&index).ok().filter(|index| index.header.0.field("site").is_some())
    }

    /// The settings of the book or the Quarto project around the notes, from its root inwards.
    pub fn project(&self) -> Result<Vec<Value>> {
        if let Some(book) = self.book() {
            return Ok(vec![book.header.0]);
        }
        let folders: Vec<_> = self.path.ancestors().skip(1).filter(|_| self.is_quarto()).collect();
        let Some(root) = folders.iter().position(|folder| folder.join("_quarto.yml").exists())
        else {
            return Ok(Vec::new());
        };
        let inner = folders[..=root].iter().rev().map(|folder| folder.join("_metadata.yml"));
        let files = [folders[root].join("_quarto.yml")].into_iter().chain(inner);
        let read = |file| {
            let source = Input::File(file).read()?;
            yaml::read(&source.text).map_err(|(cause, line)| {
                error!("cannot read the settings in '{}', at line {line}", source.name).hint(
                    cause.failure().map(|failure| failure.message.clone()).unwrap_or_default(),
                )
            })
        };
        files.filter(|file| file.exists()).map(read).collect()
    }

    /// Sets `params` and the options that chunks start from. `format` has the options of the
    /// format that is being written, and is NULL in a replay.
    pub fn begin(
        &self,
        session: &mut Session,
        env: &Env,
        format: &Value,
        params: &Value,
    ) -> Result<()> {
        session.state::<Knitting>().running = Some(Running {
            file: self.path.clone(),
            env: env.clone(),
            header: if self.header.0.is_null() { Value::list([]) } else { self.header.0.clone() },
            is_on_page: !format.is_null(),
            has_exited: false,
        });
        if let Some(params) = self.header.params(session, params)? {
            env.set("params", params);
        }
        let first_format = self.header.formats().into_iter().next().unwrap_or_default().1;
        let mut levels = self.project()?;
        levels.extend([self.header.0.clone(), format.clone().non_null().unwrap_or(first_format)]);
        let defaults = settings(session, Store::Chunk)?;
        defaults.set("error", false);
        defaults.set("fig.height", 5.0);
        for level in levels.iter().filter(|level| level.kind() == Kind::List) {
            defaults.extend(chunk_defaults(level));
        }
        Ok(())
    }
}

fn chunk_defaults(level: &Value) -> Settings {
    let mut given = Settings::default();
    for (word, name) in CHUNK_DEFAULTS {
        if let Some(value) = level.field(word) {
            given.set(name, value.clone());
        }
    }
    if let Some(folding @ ("hide" | "show")) = field(level, "code_folding").as_str() {
        given.set("code.fold", folding);
    }
    let execute = field(level, "execute");
    // For Quarto, messages are warnings unless they are named.
    if let Some(warning) = execute.field("warning") {
        given.set("message", warning.clone());
    }
    given.extend(Settings::of(&execute));
    if [field(&execute, "enabled"), execute].iter().any(|it| it.identical(&false.into())) {
        given.set("eval", false);
    }
    given
        .0
        .retain(|(name, _)| !["enabled", "freeze", "daemon", "keep-md"].contains(&name.as_str()));
    given.extend(Settings::of(&field(&field(level, "knitr"), "opts_chunk")));
    from_quarto(given)
}
