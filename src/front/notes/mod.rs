//! Course notes: prose, chunks of code, and the output that the notes show.

mod header;
mod missing;
mod options;
mod reader;
mod recorder;
pub mod render;
pub mod replay;
mod tangle;
mod yaml;

use crate::eval::Session;
use crate::packages::knitr::documents::{Engine, Knitting};
use crate::packages::knitr::settings::Settings;
use header::Header;
pub use options::{Options, Results};
pub use recorder::Recorder;

use super::script::Input;
use crate::library::io::expanded;
use crate::value::{Error, Result, Source, Span, Value};
use crate::{bail, error};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct Notes {
    pub source: Rc<Source>,
    /// The file's path, whatever the working directory becomes.
    pub path: PathBuf,
    pub header: Header,
    /// How many files include one another to reach this one.
    depth: usize,
    pub pieces: Vec<Piece>,
    /// By the last line of code before it.
    pub shown: BTreeMap<usize, Shown>,
}

pub enum Piece {
    Prose(Vec<Line>),
    Chunk(Chunk),
}

#[derive(Clone)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub text: String,
}

#[derive(Default)]
pub struct Chunk {
    pub line: usize,
    /// What stands before its fence, in a list or a quotation.
    indent: String,
    /// The language or the kind of text, unless it is R.
    engine: Option<String>,
    label: String,
    /// The options in the header, written as the arguments of a call.
    header: String,
    /// The options in `#| name: value` lines, not yet evaluated.
    fields: Settings,
    lines: Vec<Line>,
}

pub struct Shown {
    pub line: usize,
    pub text: String,
    /// It is inside a knitr chunk, where `##` also begins comments.
    pub may_be_comment: bool,
}

pub struct Statement {
    /// The code, with the comments above it.
    pub text: String,
    pub last_line: usize,
    pub parsed: Result<(Value, Span)>,
}

impl Statement {
    pub fn run(self, session: &mut Session) -> Result<()> {
        self.parsed.and_then(|(expr, span)| session.run_statement(&expr, span))
    }
}

impl Notes {
    pub fn read(path: &Path) -> Result<Self> {
        reader::read(Input::File(path.into()).read()?, &absolute(path))
    }

    /// The notes that a chunk includes, by a path relative to these.
    pub fn child(&self, name: &str) -> Result<Self> {
        const DEEPEST: usize = 30;
        if self.depth == DEEPEST {
            bail!("'{name}' is included more than {DEEPEST} files deep, as if by itself");
        }
        let beside = self.path.with_file_name("").join(expanded(name));
        let path = if beside.exists() { beside } else { expanded(name) };
        Ok(Self { depth: self.depth + 1, ..Self::read(&path)? })
    }

    pub fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Chunk(chunk) => Some(chunk),
            Piece::Prose(_) => None,
        })
    }

    /// Makes an error point at a line of the notes.
    pub fn blame(&self, error: Error, line: usize) -> Error {
        let mut lines = self.source.text.split('\n').map(str::len);
        let start = lines.by_ref().take(line.saturating_sub(1)).map(|length| length + 1).sum();
        let span = lines
            .next()
            .map(|length| Span { source: self.source.clone(), range: start..start + length });
        error.edit(|failure| (failure.span, failure.labels) = (span, Vec::new()))
    }

    /// A chunk's code, with the code of other chunks in place of references to them.
    pub fn code(&self, chunk: &Chunk, options: &Options) -> Result<Vec<Line>> {
        if let Some(code) = &options.code {
            let line = |text: &str| Line { number: chunk.line, text: text.into() };
            return Ok(code.lines().map(line).collect());
        }
        let mut lines = Vec::new();
        let references: Vec<Line> = options
            .borrowed
            .iter()
            .map(|label| Line { number: chunk.line, text: format!("<<{label}>>") })
            .collect();
        let is_repeat = chunk.lines.iter().all(|line| line.text.trim().is_empty());
        let own = match self.labelled(&chunk.label) {
            _ if !references.is_empty() => &references,
            Some(original) if is_repeat => &original.lines,
            _ => &chunk.lines,
        };
        self.expand(own, &mut Vec::new(), &mut lines)?;
        Ok(lines)
    }

    fn labelled(&self, label: &str) -> Option<&Chunk> {
        self.chunks().find(|chunk| !label.is_empty() && chunk.label == label && chunk.has_code())
    }

    fn expand<'a>(
        &'a self,
        lines: &'a [Line],
        within: &mut Vec<&'a str>,
        into: &mut Vec<Line>,
    ) -> Result<()> {
        const MOST_LINES: usize = 1_000_000;
        for line in lines {
            let Some(label) = between(line.text.trim(), "<<", ">>").map(str::trim) else {
                into.push(line.clone());
                continue;
            };
            let refuse = |error| Err(self.blame(error, line.number));
            let Some(chunk) = self.labelled(label) else {
                return refuse(error!("no chunk with code is labelled '{label}'"));
            };
            if within.contains(&label) {
                return refuse(error!("the chunk '{label}' refers to itself"));
            }
            if into.len() > MOST_LINES {
                return refuse(error!("references make a chunk longer than {MOST_LINES} lines"));
            }
            within.push(label);
            self.expand(&chunk.lines, within, into)?;
            within.pop();
        }
        Ok(())
    }

    /// After a syntax error, reading goes on at the next line that is not indented.
    pub fn statements(&self, code: &[Line]) -> Vec<Statement> {
        let mut runs: Vec<&[Line]> = code.chunk_by(|a, b| a.number + 1 == b.number).collect();
        // Runs keep their true line numbers, unless a reference stands inside a statement.
        if !runs.iter().all(|run| parses(run)) {
            runs = vec![code];
        }
        let mut statements = Vec::new();
        for mut run in runs {
            while !run.is_empty() {
                run = self.read_statements(run, &mut statements);
            }
        }
        statements
    }

    /// Gives the lines that a syntax error left unread.
    fn read_statements<'a>(&self, run: &'a [Line], into: &mut Vec<Statement>) -> &'a [Line] {
        let above = run[0].number - 1;
        let source = Source::new(&self.source.name, &("\n".repeat(above) + &joined(run)));
        let (mut done, mut line) = (above, above + 1);
        for parsed in source.statements() {
            let rest = &source.text[done..];
            let (length, unread) = match &parsed {
                Ok((_, span)) => (with_comment(rest, span.range.end.saturating_sub(done)), None),
                Err(error) => {
                    let span = error.failure().and_then(|failure| failure.span.as_ref());
                    let read = span.map_or(run.len(), |span| span.line().saturating_sub(above));
                    let read = read.clamp(1, run.len());
                    let continues = |line: &&Line| line.text.starts_with([' ', '\t', '}', ')']);
                    let (read, unread) =
                        run.split_at(read + run[read..].iter().take_while(continues).count());
                    ((above + joined(read).len()).saturating_sub(done), Some(unread))
                }
            };
            let text = rest.get(..length).unwrap_or(rest);
            (done, line) = (done + text.len(), line + text.matches('\n').count());
            let text = text.trim_start_matches([';', ' ']).into();
            into.push(Statement { text, last_line: line, parsed });
            if let Some(unread) = unread {
                return unread;
            }
        }
        &[]
    }
}

impl Chunk {
    pub fn has_code(&self) -> bool {
        self.engine.is_none() && self.lines.iter().any(|line| is_code(&line.text))
    }
}

/// Lets R code render notes, and take their code out.
pub fn lend_engine(session: &mut Session) {
    let engine = Engine { render: render::run, tangle: tangle::script, weave: render::child };
    session.state::<Knitting>().engine = Some(engine);
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or(path.into())
}

/// Paths in notes are relative to the notes.
pub fn enter_folder_of(path: &Path) -> Result<()> {
    if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty())
        && let Err(cause) = std::env::set_current_dir(folder)
    {
        bail!("cannot work in the folder '{}': {cause}", folder.display());
    }
    Ok(())
}

/// `end`, moved past a comment that follows it on its line.
fn with_comment(text: &str, end: usize) -> usize {
    let after = text[end..].lines().next().unwrap_or_default();
    if is_code(after) { end } else { end + after.len() }
}

pub fn joined(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}

fn parses(lines: &[Line]) -> bool {
    Source::new("", &joined(lines)).statements().all(|statement| statement.is_ok())
}

fn is_code(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

pub fn between<'a>(text: &'a str, opening: &str, closing: &str) -> Option<&'a str> {
    text.strip_prefix(opening)?.strip_suffix(closing)
}
