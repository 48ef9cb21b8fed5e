//! Markdown as one page that fetches nothing.
//!
//! The document is written twice if it has references, as LaTeX does: the first time finds the
//! numbers of figures and equations, and the works that are cited.

mod blocks;
mod citations;
mod code;
mod divisions;
mod frame;
mod inlines;
mod latex;
mod markdown;
mod mathematics;
mod references;
mod tables;
mod tabs;
mod tex;
mod tidying;

use super::Warnings;
use super::target::Target;
use super::weave::Woven;
use crate::value::Result;
use carta_ast::Block;
use carta_core::sections;
use citations::Works;
use mathematics::Typesetter;
use references::References;
pub use references::is_theorem;
use tex::Macros;

struct Writer<'a> {
    target: &'a Target,
    pieces: &'a [String],
    works: &'a Works,
    macros: Macros,
    typesetter: Typesetter,
    references: References,
    footnotes: Vec<String>,
    /// The label of the division around a table, for its caption.
    table_label: Option<String>,
    has_listed_works: bool,
    warnings: Warnings,
}

/// `additions` go at the end of the body.
pub(super) fn of(
    woven: &Woven,
    target: &Target,
    additions: Option<&str>,
    warnings: &mut Warnings,
) -> Result<String> {
    let preamble = frame::preamble(target, warnings);
    let mut blocks = markdown::read(&frame::surrounded(&woven.markdown, target, warnings))?;
    divisions::prepare(&mut blocks, target);
    let contents = contents(&mut blocks, target);
    let works = Works::read(target, warnings);
    let write = |references| {
        let mut writer = Writer {
            target,
            pieces: &woven.pieces,
            works: &works,
            macros: Macros::default(),
            typesetter: Typesetter::default(),
            references,
            footnotes: Vec::new(),
            table_label: None,
            has_listed_works: false,
            warnings: Warnings::default(),
        };
        writer.macros.learn(&target.book_index);
        writer.define(&preamble);
        (writer.body(woven, contents.as_ref(), &blocks), writer)
    };
    let (mut body, mut writer) = write(References::default());
    if writer.references.need_another_pass() {
        (body, writer) = write(writer.references.for_another_pass());
    }
    for warning in writer.warnings.0 {
        warnings.add(warning);
    }
    let head = frame::head(woven, target, &preamble, writer.typesetter.has_worked(), warnings);
    let additions = additions.unwrap_or_default();
    Ok(format!(
        "<!DOCTYPE html>\n<html>\n<head>\n{head}</head>\n<body>\n{body}{additions}</body>\n\
         </html>\n"
    ))
}

/// Numbers the sections and lists them, as far as the header asks.
fn contents(blocks: &mut [Block], target: &Target) -> Option<Block> {
    let is_numbered = target.option("number_sections").is_true();
    let depth = target.option("toc_depth").first::<f64>().unwrap_or(3.0) as usize;
    let has_list = target.option("toc").is_true();
    let list = has_list.then(|| sections::build_toc(blocks, depth, is_numbered, false)).flatten();
    if is_numbered {
        sections::number_sections(blocks);
    }
    list
}

impl Writer<'_> {
    fn body(&mut self, woven: &Woven, contents: Option<&Block>, blocks: &[Block]) -> String {
        let mut html = String::new();
        for (name, text) in &woven.title_block {
            let tag = if *name == "title" { "h1" } else { "div" };
            html += &format!("<{tag} class=\"{name}\">{}</{tag}>\n", self.phrase(text));
        }
        if !html.is_empty() {
            html = format!("<header>\n{html}</header>\n");
        }
        if let Some(contents) = contents {
            let float = self.target.option("toc_float");
            let floats =
                !float.is_null() && !float.identical(&false.into()) || self.target.is_quarto;
            let class = if floats { "contents floating" } else { "contents" };
            let title = self.phrase(&self.target.word("toc_title").unwrap_or("Contents".into()));
            html += &format!(
                "<nav class=\"{class}\">\n<h2>{title}</h2>\n{}</nav>\n",
                self.block(contents)
            );
        }
        html += &self.blocks(blocks);
        if !self.has_listed_works {
            html += &self.listed_works();
        }
        if !self.footnotes.is_empty() {
            html += &format!("<ol class=\"footnotes\">\n{}</ol>\n", self.footnotes.concat());
        }
        html
    }

    /// Markdown that stands by itself, such as a title.
    fn phrase(&mut self, text: &str) -> String {
        let blocks = markdown::read_phrase(text);
        self.unwrapped(&blocks)
    }

    fn warn(&mut self, warning: String) {
        self.warnings.add(warning);
    }
}
