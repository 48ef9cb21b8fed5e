//! Finding the chunks and the shown output in each format of notes.

use super::{Chunk, Header, Line, Notes, Piece, Shown, between, is_code, joined, parses, yaml};
use crate::error;
use crate::packages::knitr::settings::Settings;
use crate::value::{Error, Result, Source, Value};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

struct Reader {
    notes: Notes,
    last_code: usize,
}

pub fn read(source: Rc<Source>, path: &Path) -> Result<Notes> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let numbered = |(text, number): (&str, usize)| Line { number, text: text.into() };
    let lines: Vec<Line> = source.text.lines().zip(1..).map(numbered).collect();
    let has = |test: fn(&str) -> bool| lines.iter().any(|line| test(&line.text));
    let notes = Notes {
        source,
        path: path.into(),
        header: Header::default(),
        depth: 0,
        pieces: Vec::new(),
        shown: BTreeMap::new(),
    };
    let mut reader = Reader { notes, last_code: 0 };
    match extension.as_str() {
        "rmd" | "qmd" => reader.markdown(&lines, false)?,
        "md" | "markdown" => reader.markdown(&lines, true)?,
        _ if has(|line| sweave_header(line).is_some()) => reader.sweave(&lines)?,
        "rnw" | "snw" => {}
        _ if extension != "r" && has(|line| line.starts_with("```")) => {
            reader.markdown(&lines, true)?;
        }
        _ => reader.script(&lines, has(|line| line.starts_with("> "))),
    }
    Ok(reader.notes)
}

impl Reader {
    /// Reads the YAML block at the top, and gives the lines after it.
    fn header<'a>(&mut self, lines: &'a [Line]) -> Result<&'a [Line]> {
        let is_blank = |line: &Line| line.text.trim().is_empty();
        let is_rule = |line: &Line| matches!(line.text.trim_end(), "---" | "...");
        let start = lines.iter().take_while(|line| is_blank(line)).count();
        if let [first, rest @ ..] = &lines[start..]
            && is_rule(first)
            && let Some(end) = rest.iter().position(is_rule)
            && rest[..end]
                .iter()
                .find(|line| is_code(&line.text))
                .is_some_and(|it| it.text.contains(':'))
        {
            self.notes.header = Header(self.yaml(&rest[..end])?);
            return Ok(&rest[end + 1..]);
        }
        Ok(lines)
    }

    fn yaml(&self, lines: &[Line]) -> Result<Value> {
        yaml::read(&joined(lines)).map_err(|(error, line)| {
            let line = lines.get(line.saturating_sub(1)).or(lines.last());
            self.notes.blame(error, line.map_or(1, |line| line.number))
        })
    }

    /// Takes a line of prose, and gives the lines after it. A comment that opens in it is emptied,
    /// so that no code in there runs.
    fn commented_prose<'a>(&mut self, first: &Line, mut rest: &'a [Line]) -> &'a [Line] {
        let (mut kept, mut text) = (String::new(), first.text.as_str());
        while let Some(at) = comment_opening(text) {
            let inside = std::iter::once(&text[at..]).chain(rest.iter().map(|line| &*line.text));
            let closing = |(more, line)| Some((more, str::split_once(line, "-->")?.1));
            let Some((more, after)) = inside.enumerate().find_map(closing) else { break };
            kept.extend([&text[..at], "<!-- -->"]);
            (text, rest) = (after, &rest[more..]);
        }
        let line = Line { number: first.number, text: kept + text };
        match between(line.text.trim(), "{{< include ", ">}}") {
            Some(file) => {
                let mut chunk = Chunk { line: line.number, ..Chunk::default() };
                chunk.fields.set("child", unquoted(file));
                chunk.fields.set("eval", true);
                self.notes.pieces.push(Piece::Chunk(chunk));
            }
            None => self.prose(&[line]),
        }
        rest
    }

    fn markdown(&mut self, lines: &[Line], is_plain: bool) -> Result<()> {
        let mut lines = self.header(lines)?;
        while let Some((first, rest)) = lines.split_first() {
            let Some((marks, label)) = fence(&first.text) else {
                lines = self.commented_prose(first, rest);
                continue;
            };
            let end = rest.iter().enumerate().find_map(|(at, line)| {
                let (own, label) = fence(&line.text).filter(|(own, _)| own.starts_with(marks))?;
                (label.is_empty() || own == marks).then_some((at, label.is_empty()))
            });
            let Some((end, true)) = end else { return Err(self.unclosed(first, marks)) };
            let indent = margin(&first.text);
            let body = unindented(&rest[..end], indent);
            let opened = Chunk { line: first.number, indent: indent.into(), ..Chunk::default() };
            if let Some((engine, header)) = knitr_header(label) {
                let engine = (!engine.eq_ignore_ascii_case("r")).then(|| engine.into());
                self.knitr_chunk(Chunk { engine, ..opened }, header, &body)?;
            } else if is_plain && ["", "r", "rconsole", "{.r}"].contains(&&*label.to_lowercase()) {
                let opening = body.iter().find(|line| is_code(&line.text));
                let prompted = opening.is_some_and(|line| line.text.starts_with("> "));
                let lines = self.code_of(&body, prompted, false);
                self.notes.pieces.push(Piece::Chunk(Chunk { lines, ..opened }));
            } else {
                self.prose(&lines[..end + 2]);
                if ["", "text", "output"].contains(&label) {
                    for line in &body {
                        if let Some(text) = output_in(&line.text) {
                            self.show(line.number, text, false);
                        }
                    }
                }
            }
            lines = &rest[end + 1..];
        }
        Ok(())
    }

    fn sweave(&mut self, mut lines: &[Line]) -> Result<()> {
        let is_end = |text: &str| {
            text.trim()
                .strip_prefix('@')
                .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '%']))
        };
        while let Some((first, rest)) = lines.split_first() {
            let Some(header) = sweave_header(&first.text) else {
                self.prose(&lines[..1]);
                lines = rest;
                continue;
            };
            let ends = |line: &Line| is_end(&line.text) || sweave_header(&line.text).is_some();
            let end = rest.iter().position(ends).ok_or_else(|| self.unclosed(first, "@"))?;
            let opened = Chunk { line: first.number, ..Chunk::default() };
            self.knitr_chunk(opened, header, &rest[..end])?;
            lines = &rest[end..];
        }
        Ok(())
    }

    /// A chunk of a script or a transcript ends where output is shown.
    fn script(&mut self, lines: &[Line], prompted: bool) {
        let mut chunk = Vec::new();
        for line in self.code_of(lines, prompted, false) {
            let is_last = self.notes.shown.contains_key(&line.number);
            chunk.push(line);
            if is_last && (prompted || parses(&chunk)) {
                self.plain_chunk(std::mem::take(&mut chunk));
            }
        }
        self.plain_chunk(chunk);
    }

    fn plain_chunk(&mut self, lines: Vec<Line>) {
        let line = lines.first().map_or(1, |line| line.number);
        self.notes.pieces.push(Piece::Chunk(Chunk { line, lines, ..Chunk::default() }));
    }

    fn knitr_chunk(&mut self, mut chunk: Chunk, header: &str, body: &[Line]) -> Result<()> {
        let header = header.trim_matches([' ', ',']);
        let (label, header) = match header.split_once(',').unwrap_or((header, "")) {
            (first, rest) if !first.contains('=') => (first, rest),
            (first, rest) => match first.split_once('=') {
                Some((name, label)) if name.trim() == "label" => (label, rest),
                // A space may stand for the comma after a label.
                Some((name, _)) if name.trim().contains(' ') => {
                    header.split_once(' ').unwrap_or_default()
                }
                _ => ("", header),
            },
        };
        (chunk.label, chunk.header) = (unquoted(label).into(), header.into());
        let field = |Line { number, text }: &Line| {
            let text = text.strip_prefix("#|")?;
            Some(Line { number: *number, text: text.strip_prefix(' ').unwrap_or(text).into() })
        };
        let above = body.iter().take_while(|line| line.text.trim().is_empty()).count();
        let fields: Vec<Line> = body[above..].iter().map_while(field).collect();
        let code = if fields.is_empty() { body } else { &body[above + fields.len()..] };
        let written = joined(&fields);
        if written.matches([':', '=']).next() == Some("=") {
            let arguments = fields.iter().map(|line| line.text.trim().trim_end_matches(','));
            chunk.header.extend(arguments.map(|arguments| format!(",{arguments}\n")));
        } else if !fields.is_empty() {
            let given = self.yaml(&fields)?;
            if given.names().is_none() && !given.is_null() {
                let error = error!("a #| line must hold an option, as in `#| echo: false`");
                return Err(self.notes.blame(error, fields[0].number));
            }
            chunk.fields = Settings::of(&given);
            if let Some(label) = chunk.fields.get("label").as_str() {
                chunk.label = label.into();
            }
        }
        chunk.lines =
            if chunk.engine.is_none() { self.code_of(code, false, true) } else { code.into() };
        self.notes.pieces.push(Piece::Chunk(chunk));
        Ok(())
    }

    /// Files the output among `lines`, and gives the code with empty lines in its place.
    fn code_of(&mut self, lines: &[Line], prompted: bool, keeps_comments: bool) -> Vec<Line> {
        let mut code = Vec::new();
        let mut may_continue = false;
        for Line { number, text } in lines {
            let typed = if prompted {
                let after = |prompt| {
                    text.strip_prefix(prompt).or((text == str::trim(prompt)).then_some(""))
                };
                after("> ").or(after("+ ").filter(|_| may_continue))
            } else {
                output_in(text).is_none().then_some(text.as_str())
            };
            may_continue = typed.is_some();
            match typed {
                Some(typed) if is_code(typed) => self.last_code = *number,
                None if !text.trim().is_empty() => {
                    self.show(*number, output_in(text).unwrap_or(text), keeps_comments);
                }
                _ => {}
            }
            let text = typed.unwrap_or(if keeps_comments { text } else { "" });
            code.push(Line { number: *number, text: text.into() });
        }
        code
    }

    fn show(&mut self, line: usize, text: &str, may_be_comment: bool) {
        let first = Shown { line, text: String::new(), may_be_comment };
        let shown = &self.notes.shown;
        let expected = shown
            .get(&self.last_code)
            .map_or(self.last_code + 1, |shown| shown.line + shown.text.lines().count());
        // In a knitr chunk, only what stands right under a statement can be its output.
        if !may_be_comment || line == expected {
            self.notes.shown.entry(self.last_code).or_insert(first).text += &format!("{text}\n");
        }
    }

    fn prose(&mut self, lines: &[Line]) {
        match self.notes.pieces.last_mut() {
            Some(Piece::Prose(prose)) => prose.extend_from_slice(lines),
            _ => self.notes.pieces.push(Piece::Prose(lines.to_vec())),
        }
    }

    fn unclosed(&self, opening: &Line, closing: &str) -> Error {
        let error = error!("the chunk that opens on line {} is never closed", opening.number)
            .hint(format!("end it with a line that holds only {closing}"));
        self.notes.blame(error, opening.number)
    }
}

/// The marks of a fence, and the label after them.
pub fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line[margin(line).len()..].trim_end();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (marks, label) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && (label.trim().starts_with('{') || !label.contains(mark)))
        .then_some((marks, label.trim()))
}

/// What puts a line inside a list or a quotation.
fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t', '>']).len()]
}

/// Where a comment opens, outside any code between backticks.
fn comment_opening(text: &str) -> Option<usize> {
    let is_outside = |at: &usize| text[..*at].matches('`').count().is_multiple_of(2);
    text.match_indices("<!--").map(|(at, _)| at).find(is_outside)
}

/// A chunk's engine, and what follows it.
fn knitr_header(label: &str) -> Option<(&str, &str)> {
    let inside = between(label, "{", "}")?.trim_start();
    let (engine, header) = inside.split_at(inside.find([' ', ',']).unwrap_or(inside.len()));
    let is_name = !engine.is_empty() && engine.chars().all(|it| it.is_ascii_alphanumeric());
    is_name.then_some((engine, header))
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

fn sweave_header(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix("<<")?.split_once(">>=")?.0)
}

fn output_in(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let text = line.strip_prefix("##").or(line.strip_prefix("#>"))?;
    (!text.starts_with('#')).then(|| text.strip_prefix(' ').unwrap_or(text))
}

fn unindented(lines: &[Line], indent: &str) -> Vec<Line> {
    let strip = |Line { number, text }: &Line| {
        let blanks = text.len() - text.trim_start_matches([' ', '\t']).len();
        let own = if indent.contains('>') { margin(text).len() } else { blanks };
        Line { number: *number, text: text[own.min(indent.len())..].into() }
    };
    lines.iter().map(strip).collect()
}
