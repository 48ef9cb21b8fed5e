//! Finding the chunks and the shown output in each format of notes.

use super::{Chunk, Line, Notes, Piece, Shown, between, is_code, parses, unquoted};
use crate::error;
use crate::value::{Error, Result, Source};
use std::collections::BTreeMap;
use std::rc::Rc;

struct Reader {
    notes: Notes,
    last_code: usize,
}

pub fn read(source: Rc<Source>, extension: &str) -> Result<Notes> {
    let numbered = |(text, number): (&str, usize)| Line { number, text: text.into() };
    let lines: Vec<Line> = source.text.lines().zip(1..).map(numbered).collect();
    let has = |test: fn(&str) -> bool| lines.iter().any(|line| test(&line.text));
    let notes = Notes { source, pieces: Vec::new(), shown: BTreeMap::new() };
    let mut reader = Reader { notes, last_code: 0 };
    match extension {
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
    fn markdown(&mut self, mut lines: &[Line], is_plain: bool) -> Result<()> {
        while let Some((first, rest)) = lines.split_first() {
            let Some((marks, label)) = fence(&first.text) else {
                self.prose(&lines[..1]);
                lines = rest;
                continue;
            };
            let end = rest.iter().enumerate().find_map(|(at, line)| {
                let (own, label) = fence(&line.text).filter(|(own, _)| own.starts_with(marks))?;
                (label.is_empty() || own == marks).then_some((at, label.is_empty()))
            });
            let Some((end, true)) = end else { return Err(self.unclosed(first, marks)) };
            let body = unindented(&rest[..end], first.text.len() - first.text.trim_start().len());
            if let Some(header) = knitr_header(label) {
                self.knitr_chunk(first.number, header, &body);
            } else if is_plain && ["", "r", "rconsole", "{.r}"].contains(&&*label.to_lowercase()) {
                let opening = body.iter().find(|line| is_code(&line.text));
                let prompted = opening.is_some_and(|line| line.text.starts_with("> "));
                let code = self.code_of(&body, prompted, false);
                self.plain_chunk(code);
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
            self.knitr_chunk(first.number, header, &rest[..end]);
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

    fn knitr_chunk(&mut self, line: usize, header: &str, body: &[Line]) {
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
        let mut chunk =
            Chunk { line, label: unquoted(label), header: header.into(), ..Chunk::default() };
        let fields: Vec<&str> =
            body.iter().map_while(|line| line.text.strip_prefix("#|")).collect();
        for field in &fields {
            match field.find([':', '=']).map(|at| field.split_at(at)) {
                Some((_, value)) if value.starts_with('=') => chunk.header += &format!(",{field}"),
                Some((name, value)) if name.trim() == "label" => {
                    chunk.label = unquoted(&value[1..])
                }
                Some((name, value)) => {
                    chunk.fields.push((name.trim().replace('-', "."), value[1..].trim().into()));
                }
                None => {}
            }
        }
        chunk.lines = self.code_of(&body[fields.len()..], false, true);
        self.notes.pieces.push(Piece::Chunk(chunk));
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
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (marks, label) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && (label.trim().starts_with('{') || !label.contains(mark)))
        .then_some((marks, label.trim()))
}

fn knitr_header(label: &str) -> Option<&str> {
    let header = between(label, "{", "}")?.trim_start().strip_prefix(['r', 'R'])?;
    (header.is_empty() || header.starts_with([' ', ','])).then_some(header)
}

fn sweave_header(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix("<<")?.split_once(">>=")?.0)
}

fn output_in(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let text = line.strip_prefix("##").or(line.strip_prefix("#>"))?;
    (!text.starts_with('#')).then(|| text.strip_prefix(' ').unwrap_or(text))
}

fn unindented(lines: &[Line], indent: usize) -> Vec<Line> {
    let strip = |Line { number, text }: &Line| {
        let own = text.len() - text.trim_start_matches([' ', '\t']).len();
        Line { number: *number, text: text[own.min(indent)..].into() }
    };
    lines.iter().map(strip).collect()
}
