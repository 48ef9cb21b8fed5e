//! Chunks that are not R: prose that an option can turn off, styles, and other languages.

use super::Weaver;
use crate::args;
use crate::front::notes::options::texts;
use crate::front::notes::render::page::is_theorem;
use crate::front::notes::{Chunk, Options, joined};
use crate::packages::knitr::documents::chunk_env;
use crate::packages::knitr::hooks::fenced;
use crate::packages::knitr::settings::{Store, setting};
use crate::value::{Language, Result, Value};

impl Weaver<'_> {
    pub(super) fn other_engine(
        &mut self,
        engine: &str,
        chunk: &Chunk,
        options: &Options,
    ) -> Result<String> {
        let text = options.code.clone().unwrap_or_else(|| joined(&chunk.lines));
        if let Some(own) = setting(self.session, Store::Engines, engine)?.non_null() {
            let mut all = options.all.clone();
            all.set("code", Value::texts(text.lines()));
            let (call, env) = (Language::call(engine, []), chunk_env(self.session));
            let given = self.session.call_function(&own, args![all.to_list()], &call, &env)?;
            return Ok(if options.include { texts(&given).join("\n") } else { String::new() });
        }
        let (is_run, is_shown) = (options.eval.takes_any(), options.echo.takes_any());
        Ok(match engine {
            _ if !options.include => String::new(),
            "css" if is_run => fenced("=html", &format!("<style>{text}</style>")),
            "comment" | "css" => String::new(),
            "asis" if is_run && is_shown => format!("\n{text}\n"),
            "block" | "block2" if is_shown => {
                let class = options.word("type").unwrap_or("block".into());
                format!("\n::: {{.{class}}}\n{text}\n\n:::\n")
            }
            _ if is_theorem(engine) && is_shown => {
                let name = options.word("name").unwrap_or_default().replace('"', "'");
                let label =
                    options.word("label").map(|label| format!(" #{label}")).unwrap_or_default();
                format!("\n::: {{.{engine}{label} name=\"{name}\"}}\n{text}\n\n:::\n")
            }
            "asis" | "block" | "block2" => String::new(),
            _ if is_theorem(engine) => String::new(),
            _ => {
                if is_run && !["verbatim", "embed"].contains(&engine) {
                    self.warnings.add(format!("betahat runs only R, so no {engine} chunk was run"));
                }
                if is_shown { fenced(".text", &text) } else { String::new() }
            }
        })
    }
}
