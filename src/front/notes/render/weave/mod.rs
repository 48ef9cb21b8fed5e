//! Running the code of notes, to give one Markdown document with its results in place.

mod engines;
mod figures;
mod layout;
mod running;

use super::target::Target;
use super::{Warnings, live};
use crate::eval::{Session, spelled};
use crate::front::notes::header::field;
use crate::front::notes::options::texts;
use crate::front::notes::reader::fence;
use crate::front::notes::{Chunk, Line, Notes, Options, Piece, Recorder, Results, joined};
use crate::packages::knitr::documents::{chunk_env, has_exited};
use crate::packages::knitr::settings::{Settings, Store, setting, settings};
use crate::print::deparse::one_line;
use crate::value::{Arg, Error, Kind, Language, Result, Value};
use crate::{args, bail};

/// The fields of the header that stand at the top of the page.
const TITLE_FIELDS: [&str; 6] = ["title", "subtitle", "author", "institute", "date", "abstract"];

#[derive(Default)]
pub struct Woven {
    pub markdown: String,
    /// Each field of the title block, in Markdown.
    pub title_block: Vec<(&'static str, String)>,
    /// Finished HTML, such as a plot, which the Markdown names by its position.
    pub pieces: Vec<String>,
}

/// The pieces so far. The session holds them, since a chunk may weave other notes.
#[derive(Default)]
struct Pieces(Vec<String>);

struct Weaver<'a> {
    session: &'a mut Session,
    target: &'a Target,
    warnings: &'a mut Warnings,
    recorder: Recorder,
    /// knitr's own defaults for the options of chunks.
    usual: Settings,
    /// With `global.par`, the graphical parameters that the last chunk left.
    parameters: Option<Value>,
    woven: Woven,
}

pub(super) fn run(
    session: &mut Session,
    notes: &Notes,
    target: &Target,
    warnings: &mut Warnings,
) -> Result<Woven> {
    let outer = std::mem::take(session.state::<Pieces>());
    let woven = Weaver::new(session, target, warnings).and_then(|weaver| weaver.document(notes));
    let Pieces(pieces) = std::mem::replace(session.state(), outer);
    Ok(Woven { pieces, ..woven? })
}

/// The Markdown of notes that others include. Their pieces join those of the others.
pub(super) fn part(
    session: &mut Session,
    notes: &Notes,
    target: &Target,
    warnings: &mut Warnings,
) -> Result<String> {
    Weaver::new(session, target, warnings)?.notes(notes)
}

/// The names in a field such as `author`, which may be a list of people with details.
fn names(given: &Value) -> Vec<String> {
    match (given.field("name"), given.elements::<Value>()) {
        (Some(name), _) if name.kind() == Kind::List => vec![texts(name).join(" ")],
        (Some(name), _) => texts(name),
        (None, Some(all)) => {
            all.iter().flat_map(|one| texts(one.field("name").unwrap_or(one))).collect()
        }
        (None, None) => texts(given),
    }
}

impl<'a> Weaver<'a> {
    fn new(
        session: &'a mut Session,
        target: &'a Target,
        warnings: &'a mut Warnings,
    ) -> Result<Self> {
        let usual = Store::Chunk.defaults(session)?;
        let recorder = Recorder::of_everything();
        Ok(Self {
            session,
            target,
            warnings,
            recorder,
            usual,
            parameters: None,
            woven: Woven::default(),
        })
    }

    fn document(mut self, notes: &Notes) -> Result<Woven> {
        self.title_block(notes).map_err(|error| notes.blame(error, 1))?;
        let mut markdown = self.live_params();
        markdown += &self.notes(notes)?;
        self.woven.markdown = self.hook("document", args![markdown.as_str()])?;
        Ok(self.woven)
    }

    fn title_block(&mut self, notes: &Notes) -> Result<()> {
        for name in TITLE_FIELDS {
            let text = match names(&field(&notes.header.0, name)).join(", ").as_str() {
                "today" | "now" | "last-modified" | "\\today" if name == "date" => {
                    self.inline("format(Sys.Date(), '%B %e, %Y')")?
                }
                text => self.filled(text, |error, _| error)?,
            };
            if !text.trim().is_empty() {
                self.woven.title_block.push((name, text));
            }
        }
        Ok(())
    }

    fn live_params(&mut self) -> String {
        let Some(params) =
            chunk_env(self.session).get("params".into()).filter(|_| self.target.is_live)
        else {
            return String::new();
        };
        let code = format!("params <- {}", one_line(&params));
        self.piece(live::opening(&code, [504.0, 360.0], true) + "</div>")
    }

    fn notes(&mut self, notes: &Notes) -> Result<String> {
        let mut markdown = String::new();
        for piece in &notes.pieces {
            if has_exited(self.session) {
                break;
            }
            match piece {
                Piece::Prose(lines) => markdown += &self.prose(notes, lines)?,
                Piece::Chunk(chunk) => {
                    for line in self.chunk(notes, chunk)?.lines() {
                        markdown.extend([chunk.indent.as_str(), line, "\n"]);
                    }
                    markdown.extend([chunk.indent.as_str(), "\n"]);
                }
            }
        }
        Ok(markdown)
    }

    /// Code that stands in a fence is only shown.
    fn prose(&mut self, notes: &Notes, lines: &[Line]) -> Result<String> {
        let mut markdown = String::new();
        let mut rest = lines;
        while let Some((first, others)) = rest.split_first() {
            let is_fence = |line: &Line| fence(&line.text).is_some();
            let length = match fence(&first.text) {
                Some((marks, _)) => {
                    let closes =
                        |line: &Line| fence(&line.text).is_some_and(|it| it.0.starts_with(marks));
                    others.iter().position(closes).map_or(rest.len(), |at| at + 2)
                }
                None => rest.iter().position(is_fence).unwrap_or(rest.len()),
            };
            let run;
            (run, rest) = rest.split_at(length);
            let blame = |error, line: usize| notes.blame(error, run[line].number);
            markdown +=
                &if is_fence(first) { joined(run) } else { self.filled(&joined(run), blame)? };
            markdown.push('\n');
        }
        self.hook("text", args![markdown.as_str()])
    }

    /// Prose with the values of its inline code. `blame` is told the line of an error, from 0.
    fn filled(&mut self, text: &str, blame: impl Fn(Error, usize) -> Error) -> Result<String> {
        let (mut filled, mut done) = (String::new(), 0);
        for (at, _) in text.match_indices('`') {
            let after = &text[at + 1..];
            let code = after.strip_prefix("{r}").or(after.strip_prefix('r'));
            let code = code.filter(|code| at >= done && code.starts_with(char::is_whitespace));
            if let Some((code, rest)) = code.and_then(|code| code.split_once('`'))
                && !code.contains("\n\n")
            {
                let value = self.inline(code.trim_start());
                filled += &text[done..at];
                filled += &value.map_err(|error| blame(error, text[..at].matches('\n').count()))?;
                done = text.len() - rest.len();
            }
        }
        Ok(filled + &text[done..])
    }

    fn inline(&mut self, code: &str) -> Result<String> {
        let env = chunk_env(self.session);
        let value = self.session.eval(&Value::parse(&format!("{{{code}\n}}"))?, &env)?;
        if !self.session.visible || value.is_empty() {
            Ok(String::new())
        } else if value.inherits("knit_asis") || value.inherits("knitr_kable") {
            self.markup(&value)
        } else {
            self.hook("inline", args![value])
        }
    }

    /// What a value that is Markdown, or pictures, stands for.
    fn markup(&mut self, value: &Value) -> Result<String> {
        let parts = texts(&value.clone().bare());
        if !value.inherits("knit_image_paths") {
            return Ok(parts.join("\n"));
        }
        Ok(parts.iter().map(|path| format!("![]({})", figures::address(path))).collect())
    }

    /// Calls one of knitr's hooks for the text that it gives.
    fn hook(&mut self, name: &str, arguments: Vec<Arg>) -> Result<String> {
        let (hook, env) = (setting(self.session, Store::Hooks, name)?, chunk_env(self.session));
        if !hook.is_function() {
            bail!("the hook '{name}' is not a function");
        }
        let call = Language::call(name, []);
        let given = self.session.call_function(&hook, arguments, &call, &env)?;
        let given = self.session.invoke("as.character", args![given], &env)?;
        Ok(spelled(&given)?
            .iter()
            .map(|text| text.as_str())
            .collect::<Vec<_>>()
            .join(if name == "inline" { ", " } else { "\n" }))
    }

    /// A block of Markdown that stands for finished HTML.
    fn piece(&mut self, html: String) -> String {
        format!("\n\n```{{=piece}}\n{}\n```\n\n", self.keep(html))
    }

    /// Gives the position of a new piece.
    fn keep(&mut self, html: String) -> usize {
        let Pieces(all) = self.session.state();
        all.push(html);
        all.len() - 1
    }

    fn chunk(&mut self, notes: &Notes, chunk: &Chunk) -> Result<String> {
        let blame = |error| notes.blame(error, chunk.line);
        let mut options = Options::of(chunk, self.session).map_err(blame)?;
        self.check(&options).map_err(blame)?;
        if !options.children.is_empty() {
            let mut markdown = String::new();
            for child in options.children.iter().filter(|_| options.eval.takes_any()) {
                markdown += &format!("\n{}", self.notes(&notes.child(child).map_err(blame)?)?);
            }
            return Ok(if options.include { markdown } else { String::new() });
        }
        if let Some(engine) = &options.engine {
            return self.other_engine(engine, chunk, &options).map_err(blame);
        }
        let code = notes.code(chunk, &options)?;
        let outputs = self.outputs(notes, &code, &options)?;
        let mut markdown = String::new();
        if options.include {
            if options.eval.takes_any() {
                options.finish(self.session).map_err(blame)?;
            }
            markdown = self.laid_out(outputs, &options).map_err(blame)?;
        }
        Ok(if self.target.is_live { self.made_live(markdown, &code, &options) } else { markdown })
    }

    /// Refuses the hooks that cannot be honoured, and warns of options that do nothing.
    fn check(&mut self, options: &Options) -> Result<()> {
        let hooks = settings(self.session, Store::Hooks)?;
        if let Some(name) =
            ["evaluate", "evaluate.inline"].iter().find(|name| !hooks.get(name).is_null())
        {
            bail!("betahat does not support the hook '{name}'");
        }
        let mut hooks = hooks.clone();
        hooks.extend(settings(self.session, Store::OptionHooks)?.clone());
        for name in options.unheeded(&self.usual).filter(|name| hooks.get(name).is_null()) {
            self.warnings.add(format!("the chunk option '{name}' has no effect"));
        }
        Ok(())
    }

    fn made_live(&mut self, markdown: String, code: &[Line], options: &Options) -> String {
        let parts = options.parts(code);
        let run: Vec<String> =
            parts.iter().filter(|it| it.is_run).map(|it| joined(it.lines)).collect();
        if run.is_empty() {
            return markdown;
        }
        let is_shown = options.include && parts.iter().all(|part| part.is_shown);
        let is_fixed = !is_shown || options.results == Results::AsIs;
        let opening = live::opening(run.join("\n").trim(), options.figure_size, is_fixed);
        if is_fixed {
            return self.piece(opening + "</div>") + &markdown;
        }
        [self.piece(opening), markdown, self.piece("</div>".into())].concat()
    }
}
