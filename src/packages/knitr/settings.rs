//! knitr's lists of settings, such as `opts_chunk`, each with its `get` and `set`.

use super::documents::Knitting;
use super::hooks;
use super::kable::strings;
use crate::eval::{Builtin, Call, Session};
use crate::value::{Result, Text, Value};
use crate::{args, bail};
use std::collections::BTreeMap;

pub const BUILTINS: &[Builtin] = &[
    Builtin::constant("opts_chunk", |call| accessors(call, Store::Chunk))
        .help("The options that later chunks of notes start from.")
        .example("opts_chunk$set(echo = FALSE); opts_chunk$get(\"echo\")"),
    Builtin::constant("opts_current", |call| accessors(call, Store::Current))
        .help("The options of the chunk that is running.")
        .example("opts_current$get(\"label\")"),
    Builtin::constant("opts_knit", |call| accessors(call, Store::Knit))
        .help("The options of knitr itself. In notes, root.dir takes effect at once.")
        .example("opts_knit$set(progress = FALSE); opts_knit$get(\"progress\")"),
    Builtin::constant("knit_hooks", |call| accessors(call, Store::Hooks))
        .help("Functions that run around chunks, or write their parts.")
        .example("knit_hooks$set(inline = function(x) format(x, digits = 2))"),
    Builtin::constant("opts_hooks", |call| accessors(call, Store::OptionHooks))
        .help("Functions that change the options of the chunks that have the option of their name.")
        .example("opts_hooks$set(hide = function(options) replace(options, \"echo\", FALSE))"),
    Builtin::constant("opts_template", |call| accessors(call, Store::Templates))
        .help("Sets of options, which a chunk asks for with opts.label.")
        .example("opts_template$set(wide = list(fig.width = 10))"),
    Builtin::constant("knit_engines", |call| accessors(call, Store::Engines))
        .help("Functions that turn the chunks of a language of your own into Markdown.")
        .example("knit_engines$set(shout = function(options) toupper(options$code))"),
    Builtin::new("settings.get(.store, name, default = FALSE, drop = TRUE)", get).inert(&["drop"]),
    Builtin::new("settings.set(.store, ...)", set),
    Builtin::new("settings.delete(.store, keys)", |call| {
        let (store, keys) = (store_of(call)?, strings(&call.value("keys")?)?);
        settings(call.session, store)?.0.retain(|(name, _)| !keys.contains(name));
        Ok(Value::Null)
    })
    .invisible(),
    Builtin::new("settings.merge(.store, values)", |call| {
        let (store, values) = (store_of(call)?, call.value("values")?);
        let mut merged = settings(call.session, store)?.clone();
        merged.extend(Settings::of(&values));
        Ok(merged.to_list())
    }),
    Builtin::new("settings.restore(.store, target)", |call| {
        let store = store_of(call)?;
        let target = match call.optional::<Value>("target")? {
            Some(target) => Settings::of(&target),
            None => store.defaults(call.session)?,
        };
        *settings(call.session, store)? = target.clone();
        Ok(target.to_list())
    })
    .invisible(),
];

const CHUNK_DEFAULTS: &str = "list(eval = TRUE, echo = TRUE, results = 'markup', tidy = FALSE,
    tidy.opts = NULL, collapse = FALSE, prompt = FALSE, comment = '##', highlight = TRUE,
    size = 'normalsize', background = '#F7F7F7', strip.white = I(TRUE), cache = FALSE,
    cache.path = 'cache/', cache.vars = NULL, cache.lazy = TRUE, dependson = NULL, autodep = FALSE,
    cache.rebuild = FALSE, fig.keep = 'high', fig.show = 'asis', fig.align = 'default',
    fig.path = 'figure/', dev = NULL, dev.args = NULL, dpi = 72, fig.ext = NULL, fig.width = 7,
    fig.height = 7, fig.env = 'figure', fig.cap = NULL, fig.scap = NULL, fig.note = NULL,
    fig.lp = 'fig:', fig.subcap = NULL, fig.pos = '', out.width = NULL, out.height = NULL,
    out.extra = NULL, fig.retina = 1, external = TRUE, sanitize = FALSE, interval = 1,
    aniopts = 'controls,loop', warning = TRUE, error = TRUE, message = TRUE, render = NULL,
    ref.label = NULL, child = NULL, engine = 'R', split = FALSE, include = TRUE, purl = TRUE)";

const KNIT_DEFAULTS: &str = "list(progress = TRUE, verbose = FALSE, base.dir = NULL,
    base.url = NULL, root.dir = NULL, child.path = '', global.device = FALSE, global.par = FALSE,
    concordance = FALSE, documentation = 1L, self.contained = TRUE,
    unnamed.chunk.label = 'unnamed-chunk', label.prefix = c(table = 'tab:'), out.format = NULL,
    child = FALSE, parent = FALSE, tangle = FALSE, aliases = NULL)";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Store {
    Chunk,
    Current,
    Knit,
    Hooks,
    OptionHooks,
    Templates,
    Engines,
}

impl Store {
    const ALL: [Self; 7] = [
        Self::Chunk,
        Self::Current,
        Self::Knit,
        Self::Hooks,
        Self::OptionHooks,
        Self::Templates,
        Self::Engines,
    ];

    pub fn defaults(self, session: &mut Session) -> Result<Settings> {
        let code = match self {
            Self::Chunk | Self::Current => CHUNK_DEFAULTS,
            Self::Knit => KNIT_DEFAULTS,
            Self::Hooks => return hooks::defaults(session),
            Self::OptionHooks | Self::Templates | Self::Engines => return Ok(Settings::default()),
        };
        let base = session.packages.defaults.clone();
        Ok(Settings::of(&session.eval(&Value::parse(code)?, &base)?))
    }
}

/// Named values in order. Unlike in a list of R, to set NULL removes nothing.
#[derive(Clone, Default)]
pub struct Settings(pub Vec<(String, Value)>);

impl Settings {
    pub fn of(list: &Value) -> Self {
        let names = list.names().unwrap_or_default();
        let entry = |(at, name): (usize, &Text)| Some((name.to_string(), list.element(at)?));
        Self(
            names
                .iter()
                .enumerate()
                .filter(|(_, name)| !name.is_empty())
                .filter_map(entry)
                .collect(),
        )
    }

    pub fn get(&self, name: &str) -> Value {
        let found = self.0.iter().find(|(own, _)| own == name);
        found.map(|(_, value)| value.clone()).unwrap_or_default()
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        match self.0.iter_mut().find(|(own, _)| own == name) {
            Some((_, old)) => *old = value.into(),
            None => self.0.push((name.into(), value.into())),
        }
    }

    pub fn extend(&mut self, others: Self) {
        for (name, value) in others.0 {
            self.set(&name, value);
        }
    }

    pub fn to_list(&self) -> Value {
        Value::record(self.0.iter().cloned())
    }
}

/// Those that were ever asked for.
#[derive(Clone, Default)]
pub struct Stores(BTreeMap<Store, Settings>);

pub fn settings(session: &mut Session, store: Store) -> Result<&mut Settings> {
    if !session.state::<Stores>().0.contains_key(&store) {
        let defaults = store.defaults(session)?;
        session.state::<Stores>().0.insert(store, defaults);
    }
    Ok(session.state::<Stores>().0.entry(store).or_default())
}

pub fn setting(session: &mut Session, store: Store, name: &str) -> Result<Value> {
    Ok(settings(session, store)?.get(name))
}

fn accessors(call: &mut Call, store: Store) -> Result<Value> {
    let mut functions = Vec::new();
    for verb in ["get", "set", "delete", "merge", "restore"] {
        let work = call.builtin_named(&format!("knitr::settings.{verb}"))?;
        let captured = [("work", work), ("store", Value::from(store as i32))];
        functions.push((verb, call.session.closure("function(...) work(store, ...)", captured)?));
    }
    Ok(Value::record(functions))
}

fn store_of(call: &mut Call) -> Result<Store> {
    match Store::ALL.get(call.arg::<usize>(".store")?) {
        Some(&store) => Ok(store),
        None => bail!("knitr has no such list of settings"),
    }
}

fn get(call: &mut Call) -> Result<Value> {
    let store = store_of(call)?;
    let all = match call.arg("default")? {
        true => store.defaults(call.session)?,
        false => settings(call.session, store)?.clone(),
    };
    let Some(names) = call.optional::<Value>("name")? else { return Ok(all.to_list()) };
    Ok(match strings(&names)?.as_slice() {
        [name] if call.arg("drop")? => all.get(name),
        names => Value::record(names.iter().map(|name| (name.as_str(), all.get(name)))),
    })
}

/// Takes settings one by one or in one list, and gives what they were.
fn set(call: &mut Call) -> Result<Value> {
    let (store, mut given) = (store_of(call)?, call.dots_list()?);
    if given.names().is_none()
        && let Some([list]) = given.elements::<Value>()
    {
        given = list.clone();
    }
    if given.is_empty() {
        return Ok(Value::list([]));
    }
    let mut earlier = Settings::default();
    for (name, value) in Settings::of(&given).0 {
        if store == Store::Knit && call.session.state::<Knitting>().running.is_some() {
            obey(call, &name, &value)?;
        }
        let all = settings(call.session, store)?;
        earlier.set(&name, all.get(&name));
        all.set(&name, value);
    }
    call.invisibly(earlier.to_list())
}

/// Acts on an option of knitr itself that notes have set.
fn obey(call: &mut Call, name: &str, value: &Value) -> Result<()> {
    match name {
        _ if value.is_null() => {}
        "root.dir" => _ = call.invoke("setwd", args![value])?,
        "global.device" if !value.is_true() => {}
        "global.device" | "aliases" => {
            bail!("betahat does not support the option '{name}' of opts_knit")
        }
        _ => {}
    }
    Ok(())
}
