//! Turning notes into one self-contained page.

mod code;
mod markdown;

use super::{
    Chunk, Line, Notes, Options, Piece, Recorder, Results, enter_folder_of, joined, unquoted,
};
use crate::eval::{Event, Remark, Session, spelled};
use crate::front::report::printable;
use crate::library::{graphics, io};
use crate::packages::knitr::knitting::as_literal;
use crate::plot::devices::svg;
use crate::value::{Result, Value};
use crate::{args, bail, error};
use markdown::{Document, escaped};
use std::path::Path;

struct Renderer<'a> {
    session: &'a mut Session,
    notes: &'a Notes,
    recorder: Recorder,
    document: Document,
    /// Code that has run and is not on the page yet.
    unshown: String,
    figures_in_chunk: usize,
}

pub fn run(session: &mut Session, file: &Path, output: Option<&Path>) -> Result<()> {
    let notes = Notes::read(file)?;
    if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rnw")) {
        return Err(error!(
            "render reads Markdown, and the prose of '{}' is LaTeX",
            file.display()
        )
        .hint("betahat replay runs its code"));
    }
    let named = output.map_or_else(|| file.with_extension("html"), Into::into);
    if named.canonicalize().ok() == file.canonicalize().ok() {
        bail!("the page would replace '{}' itself", file.display());
    }
    let destination = std::path::absolute(&named).unwrap_or(named.clone());
    let destination = destination.to_string_lossy();
    io::check_writable(&destination)?;
    enter_folder_of(file)?;
    let recorder = Recorder::of_everything();
    let (document, unshown) = Default::default();
    let renderer =
        Renderer { session, notes: &notes, recorder, document, unshown, figures_in_chunk: 0 };
    let page = renderer.page(&file.file_stem().unwrap_or_default().to_string_lossy());
    let page = page.map_err(|error| match error.failure() {
        Some(_) => error,
        None => error!("the notes stopped before their end, so no page was written"),
    })?;
    io::write_file(&destination, page.as_bytes())?;
    session.console.write(&format!("Wrote {}\n", named.display()))
}

/// The YAML block at the top of the notes, and the prose after it.
fn front_matter(lines: &[Line]) -> (&[Line], &[Line]) {
    let is_rule = |line: &Line| matches!(line.text.trim_end(), "---" | "...");
    let start = lines.iter().take_while(|line| line.text.trim().is_empty()).count();
    match lines[start..].split_first() {
        Some((first, rest)) if is_rule(first) => match rest.iter().position(is_rule) {
            Some(end) => (&rest[..end], &rest[end + 1..]),
            None => (&[], lines),
        },
        _ => (&[], lines),
    }
}

impl Renderer<'_> {
    fn page(mut self, name: &str) -> Result<String> {
        let mut title = name.to_string();
        for (position, piece) in self.notes.pieces.iter().enumerate() {
            match piece {
                Piece::Chunk(chunk) => self.chunk(chunk)?,
                Piece::Prose(lines) => {
                    let (fields, prose) =
                        if position == 0 { front_matter(lines) } else { (&[][..], &lines[..]) };
                    title = self.heading(fields)?.unwrap_or(title);
                    let mut is_fenced = false;
                    for Line { number, text } in prose {
                        is_fenced ^= text.trim_start().starts_with("```");
                        let text =
                            if is_fenced { text.clone() } else { self.filled(text, *number)? };
                        self.document.prose(&text);
                    }
                }
            }
        }
        let (body, warnings) = self.document.finish();
        for warning in warnings {
            let remark = Remark { text: printable(&warning), place: None };
            self.session.console.show_aside(Event::Warning(remark));
        }
        let (title, style) = (escaped(&title), include_str!("page.css"));
        Ok(format!(
            "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n{body}</body>\n</html>\n"
        ))
    }

    /// Writes the title and what goes under it, and gives the title.
    fn heading(&mut self, fields: &[Line]) -> Result<Option<String>> {
        let mut title = None;
        for name in ["title", "subtitle", "author", "date"] {
            let key = format!("{name}:");
            let Some(at) = fields.iter().position(|line| line.text.starts_with(&key)) else {
                continue;
            };
            let more = fields[at + 1..].iter().take_while(|line| line.text.starts_with([' ', '-']));
            let first = fields[at].text[key.len()..].trim_start_matches([' ', '|', '>']);
            let parts = more
                .map(|line| line.text.trim_start_matches([' ', '-']).trim_start_matches("name:"));
            let parts: Vec<String> = [first]
                .into_iter()
                .chain(parts)
                .map(unquoted)
                .filter(|part| !part.is_empty())
                .collect();
            let text = parts.join(if name == "author" { ", " } else { " " });
            let text = self.filled(&text, fields[at].number)?;
            let (tag, html) =
                (if name == "title" { "h1" } else { "p" }, self.document.phrase(&text));
            self.document.html(format!("<{tag} class=\"{name}\">{html}</{tag}>"));
            title = title.or((name == "title").then_some(text));
        }
        Ok(title)
    }

    /// A line of prose with the values of its inline code.
    fn filled(&mut self, mut text: &str, line: usize) -> Result<String> {
        let mut filled = String::new();
        while let Some((at, opening)) = ["`r ", "`{r} "]
            .into_iter()
            .filter_map(|opening| Some((text.find(opening)?, opening)))
            .min()
            && let Some((code, after)) = text[at + opening.len()..].split_once('`')
        {
            filled += &text[..at];
            filled += &self.inline(code).map_err(|error| self.notes.blame(error, line))?;
            text = after;
        }
        Ok(filled + text)
    }

    fn inline(&mut self, code: &str) -> Result<String> {
        let global = self.session.global.clone();
        let value = self.session.eval(&Value::parse(&format!("{{{code}\n}}"))?, &global)?;
        if !self.session.visible {
            return Ok(String::new());
        }
        let is_markdown = value.inherits("AsIs");
        let shown = if value.is_numeric() && !value.is_object() {
            self.session.invoke("sapply", args![value, "format"], &global)?
        } else {
            self.session.invoke("as.character", args![value], &global)?
        };
        let text = spelled(&shown)?.iter().map(|text| text.as_str()).collect::<Vec<_>>().join(", ");
        Ok(if is_markdown { text } else { as_literal(&text) })
    }

    fn chunk(&mut self, chunk: &Chunk) -> Result<()> {
        let notes = self.notes;
        let blame = |error| notes.blame(error, chunk.line);
        let options = Options::of(chunk, self.session).map_err(blame)?;
        let lines = notes.code(chunk, &options.borrowed)?;
        self.figures_in_chunk = 0;
        graphics::draw_on_screen(self.session, options.figure_size);
        let statements = if options.eval { notes.statements(&lines) } else { Vec::new() };
        let last_run = statements.last().map(|statement| statement.last_line);
        let not_run = lines.rsplit(|line| Some(line.number) == last_run).next().unwrap_or_default();
        for statement in statements {
            self.unshown += if statement.text.starts_with('\n') { "" } else { "\n" };
            self.unshown += &statement.text;
            let (events, outcome) =
                self.recorder.record(self.session, |session| statement.run(session));
            for event in events.into_iter().filter(|event| options.wants(event)) {
                self.show(event, &options).map_err(blame)?;
            }
            if let Err(error) = outcome {
                let Some(failure) = error.failure().filter(|_| options.error) else {
                    return Err(error);
                };
                if options.include {
                    self.show(Event::Error(format!("Error: {}", failure.message)), &options)?;
                }
            }
        }
        self.unshown += &format!("\n{}", joined(not_run));
        self.show_code(&options);
        // Each chunk starts with a new device, and so with the usual `par()`.
        graphics::close_all(self.session)?;
        let (plots, outcome) = self.recorder.record(self.session, graphics::show_changed);
        for plot in plots.into_iter().filter(|plot| options.wants(plot)) {
            self.show(plot, &options)?;
        }
        outcome
    }

    fn show_code(&mut self, options: &Options) {
        let unshown = std::mem::take(&mut self.unshown);
        if options.echo && options.include && !unshown.trim().is_empty() {
            let code = code::highlighted(unshown.trim_matches('\n'));
            self.document.html(format!("<pre class=\"code\"><code>{code}</code></pre>"));
        }
    }

    fn show(&mut self, event: Event, options: &Options) -> Result<()> {
        self.show_code(options);
        let block = |class: &str, text: &str| {
            let gap = if options.comment.is_empty() { "" } else { " " };
            let lines =
                text.trim_end().lines().map(|line| format!("{}{gap}{line}\n", options.comment));
            format!(
                "<pre class=\"{class}\"><samp>{}</samp></pre>",
                escaped(&lines.collect::<String>())
            )
        };
        match event {
            Event::Printed(text) if options.results == Results::AsIs => self.document.prose(&text),
            Event::Printed(text) | Event::Help(text) => self.document.html(block("output", &text)),
            Event::Table(text) => self.document.prose(&format!("\n{text}\n")),
            Event::Picture(path) => {
                let picture = format!("<img alt=\"\" src=\"{}\">", markdown::embedded(&path)?);
                self.figure(&picture, options);
            }
            Event::Plot(page) => self.figure(&svg::render(&page), options),
            aside => self.document.html(block("remark", &aside.text())),
        }
        Ok(())
    }

    fn figure(&mut self, picture: &str, options: &Options) {
        let caption = options.captions.iter().cycle().nth(self.figures_in_chunk);
        self.figures_in_chunk += 1;
        let caption =
            caption.map(|text| format!("<figcaption>{}</figcaption>", self.document.phrase(text)));
        self.document.html(format!("<figure>{picture}{}</figure>", caption.unwrap_or_default()));
    }
}
