//! Words, links, pictures and footnotes as HTML.

use super::Writer;
use super::blocks::attributes;
use super::divisions::{is_hidden, value_of};
use crate::front::html::{embedded, escaped};
use crate::front::notes::between;
use crate::front::tags;
use carta_ast::{Attr, Block, Inline, MathType, QuoteType};
use percent_encoding::percent_decode_str;
use std::path::Path;

impl Writer<'_> {
    pub(super) fn inlines(&mut self, inlines: &[Inline]) -> String {
        let (mut html, mut rest) = (String::new(), inlines);
        while let Some((first, others)) = rest.split_first() {
            rest = others;
            html += &match (first, others) {
                // Quarto's label for a formula stands after it.
                (
                    Inline::Math(MathType::DisplayMath, formula),
                    [Inline::Space | Inline::SoftBreak, Inline::Str(word), after @ ..]
                    | [Inline::Str(word), after @ ..],
                ) if between(word, "{#", "}").is_some() => {
                    rest = after;
                    self.formula(formula, true, between(word, "{#", "}"))
                }
                // TeX's own skips have no braces around their lengths.
                (Inline::RawInline(_, command), [Inline::Str(length), after @ ..])
                    if ["\\vskip", "\\hskip"].contains(&command.trim()) =>
                {
                    rest = after;
                    self.latex(&format!("{}{{{length}}}", command.replace("skip", "space")))
                }
                _ => carta_core::with_stack(|| self.inline(first)),
            };
        }
        html
    }

    fn inline(&mut self, inline: &Inline) -> String {
        let mut within = |tag: &str, inner| format!("<{tag}>{}</{tag}>", self.inlines(inner));
        match inline {
            Inline::Emph(inner) => within("em", inner),
            Inline::Underline(inner) => within("u", inner),
            Inline::Strong(inner) => within("strong", inner),
            Inline::Strikeout(inner) => within("del", inner),
            Inline::Superscript(inner) => within("sup", inner),
            Inline::Subscript(inner) => within("sub", inner),
            Inline::SmallCaps(inner) => {
                format!("<span class=\"smallcaps\">{}</span>", self.inlines(inner))
            }
            Inline::Quoted(QuoteType::SingleQuote, inner) => format!("‘{}’", self.inlines(inner)),
            Inline::Quoted(QuoteType::DoubleQuote, inner) => format!("“{}”", self.inlines(inner)),
            Inline::Str(word) => self.word(word),
            Inline::Cite(citations, written) => self.cite(citations, written),
            Inline::Code(_, code) => format!("<code>{}</code>", escaped(code)),
            Inline::Space => " ".into(),
            Inline::SoftBreak => "\n".into(),
            Inline::LineBreak => "<br>\n".into(),
            Inline::Math(kind, formula) => {
                self.formula(formula, *kind == MathType::DisplayMath, None)
            }
            Inline::RawInline(format, text) => self.raw(&format.0, text),
            Inline::Link(_, inner, target) => {
                let pairs = [
                    ("href", target.url.replace('&', "&amp;")),
                    ("title", target.title.to_string()),
                ];
                let pairs = pairs.iter().filter(|(_, value)| !value.is_empty());
                let written = tags::attributes(pairs.map(|(name, value)| (*name, value.as_str())));
                format!("<a{written}>{}</a>", self.inlines(inner))
            }
            Inline::Image(attr, description, target) => self.image(attr, description, &target.url),
            Inline::Note(blocks) => self.footnote(blocks),
            Inline::Span(attr, _) if is_hidden(attr, self.target) => String::new(),
            Inline::Span(attr, inner) => {
                format!("<span{}>{}</span>", attributes(attr), self.inlines(inner))
            }
        }
    }

    /// bookdown's `\@ref(label)` and `(\#tab:label)` arrive inside words.
    fn word(&mut self, word: &str) -> String {
        let around = |opening| {
            let (before, rest) = word.split_once(opening)?;
            rest.split_once(')').map(|(label, after)| (before, label, after))
        };
        let (before, middle, after) = if let Some((before, label, after)) = around("@ref(") {
            let (opening, closing) = if label.starts_with("eq:") { ("(", ")") } else { ("", "") };
            (before, self.reference(label, opening, closing), after)
        } else if let Some((before, name, after)) = around("(#tab:") {
            (before, self.references.label(&format!("tab:{name}")), after)
        } else {
            return escaped(word);
        };
        escaped(before) + &middle + &carta_core::with_stack(|| self.word(after))
    }

    fn footnote(&mut self, blocks: &[Block]) -> String {
        self.footnotes.push(String::new());
        let (number, text) = (self.footnotes.len(), self.unwrapped(blocks));
        self.footnotes[number - 1] = format!(
            "<li id=\"fn{number}\">{text} <a class=\"back\" \
             href=\"#fnref{number}\">↩\u{fe0e}</a></li>\n"
        );
        format!("<sup><a id=\"fnref{number}\" href=\"#fn{number}\">{number}</a></sup>")
    }

    fn image(&mut self, attr: &Attr, description: &[Inline], address: &str) -> String {
        let alternative = value_of(attr, "fig-alt").or(value_of(attr, "alt"));
        let alternative = escaped(alternative.unwrap_or(&carta_ast::to_plain_text(description)));
        if let Some(position) = address.strip_prefix("piece:") {
            let (written, plot) = (attributes(attr), self.piece(position).trim_end());
            let name = if alternative.is_empty() {
                alternative
            } else {
                format!(" role=\"img\" aria-label=\"{alternative}\"")
            };
            return format!("<span{written}{name}>{plot}</span>");
        }
        match self.picture(address) {
            Ok(data) => format!(
                "<img{} alt=\"{alternative}\" src=\"{}\">",
                attributes(attr),
                escaped(&data)
            ),
            Err(stand_in) => stand_in,
        }
    }

    /// A picture as a `data:` address, or else the HTML that stands in for it.
    pub(super) fn picture(&mut self, address: &str) -> Result<String, String> {
        if address.starts_with("data:image/") {
            return Ok(address.into());
        }
        let path = percent_decode_str(address).decode_utf8_lossy();
        // LaTeX needs no extension, and notes for it often have a PNG beside each PDF.
        let twins =
            ["png", "jpg", "svg"].map(|extension| Path::new(&*path).with_extension(extension));
        let twin = || twins.iter().find_map(|twin| embedded(twin.to_str()?).ok());
        embedded(&path).or_else(|error| twin().ok_or(error)).map_err(|error| {
            self.warnings.0.extend(error.failure().map(|failure| failure.message.clone()));
            let link =
                tags::attributes([("href", &*path)].into_iter().filter(|_| path.contains("://")));
            let name = escaped(path.rsplit(['/', '\\']).next().unwrap_or_default());
            format!("<a class=\"lost\"{link}>{name}</a>")
        })
    }
}
