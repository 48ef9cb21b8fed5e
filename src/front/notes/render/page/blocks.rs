//! Paragraphs, headings, lists and blocks of code as HTML.

use super::Writer;
use super::code::highlighted;
use super::divisions::{has_class, value_of};
use super::frame::{style_element, styles_in};
use super::markdown;
use super::references::Kind;
use super::tabs::tabbed;
use crate::front::html::escaped;
use crate::front::tags;
use carta_ast::{Attr, Block, Inline, ListAttributes, ListNumberDelim, ListNumberStyle};

/// The attributes of an element, as they stand in its tag.
pub fn attributes(attr: &Attr) -> String {
    let mut classes = attr.classes.join(" ");
    classes.extend(value_of(attr, "fig-align").map(|side| format!(" {side}")));
    let mut style = value_of(attr, "style").map(|own| format!("{own};")).unwrap_or_default();
    for side in ["width", "height"] {
        style.extend(
            value_of(attr, side).and_then(length).map(|length| format!("{side}:{length};")),
        );
    }
    let pairs = [("id", attr.id.as_str()), ("class", &classes), ("style", &style)];
    tags::attributes(pairs.into_iter().filter(|(_, value)| !value.is_empty()))
}

/// A size in CSS, from one such as `300`, `3in` or `0.5\textwidth`.
fn length(given: &str) -> Option<String> {
    let (number, unit) = given
        .split_at(given.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(given.len()));
    Some(match unit.trim() {
        unit if unit.starts_with('\\') => format!("{}%", number.parse().unwrap_or(1.0) * 100.0),
        "" => format!("{}px", number.parse::<f64>().ok()?),
        unit => format!("{}{unit}", number.parse::<f64>().ok()?),
    })
}

impl Writer<'_> {
    pub(super) fn blocks(&mut self, blocks: &[Block]) -> String {
        let (mut html, mut rest) = (String::new(), blocks);
        while let Some((block, later)) = rest.split_first() {
            html += &carta_core::with_stack(|| self.block(block));
            rest = later;
            if let Some(section) = tabbed(block, later) {
                html += &self.tabs(section);
                rest = &later[section.len()..];
            }
        }
        html
    }

    /// Blocks that stand where a lone paragraph needs no tags.
    pub(super) fn unwrapped(&mut self, blocks: &[Block]) -> String {
        match blocks {
            [Block::Para(inlines) | Block::Plain(inlines)] => self.inlines(inlines),
            _ => self.blocks(blocks),
        }
    }

    pub(super) fn block(&mut self, block: &Block) -> String {
        match block {
            Block::Plain(inlines) => self.inlines(inlines) + "\n",
            Block::Para(inlines) => match self.inlines(inlines) {
                html if html.trim().is_empty() => String::new(),
                html => format!("<p>{html}</p>\n"),
            },
            Block::LineBlock(lines) => {
                let lines: Vec<String> = lines.iter().map(|line| self.inlines(line)).collect();
                format!("<p>{}</p>\n", lines.join("<br>\n"))
            }
            Block::CodeBlock(attr, text) => code_block(attr, text),
            Block::RawBlock(format, text) => self.raw(&format.0, text),
            Block::BlockQuote(blocks) => {
                format!("<blockquote>\n{}</blockquote>\n", self.blocks(blocks))
            }
            Block::OrderedList(numbering, items) => {
                format!("<ol{}>\n{}</ol>\n", list_attributes(numbering), self.items("li", items))
            }
            Block::BulletList(items) => format!("<ul>\n{}</ul>\n", self.items("li", items)),
            Block::DefinitionList(entries) => {
                let mut html = String::from("<dl>\n");
                for (term, meanings) in entries {
                    html +=
                        &format!("<dt>{}</dt>\n{}", self.inlines(term), self.items("dd", meanings));
                }
                html + "</dl>\n"
            }
            Block::Header(level, attr, inlines) => {
                let (level, html) = (level.clamp(&1, &6), self.inlines(inlines));
                let name =
                    escaped(value_of(attr, "number").unwrap_or(&carta_ast::to_plain_text(inlines)));
                self.references.label_as(&attr.id, &name);
                format!("<h{level}{}>{html}</h{level}>\n", attributes(attr))
            }
            Block::HorizontalRule => "<hr>\n".into(),
            Block::Table(table) => self.table(table),
            Block::Figure(attr, caption, content) => {
                let mut attr = Attr::clone(attr);
                if let [Inline::Image(own, ..)] = carta_ast::single_block_inlines(content) {
                    attr.classes.extend(value_of(own, "fig-align").map(Into::into));
                }
                self.figure(&attr, Kind::FIGURE, content, &caption.long)
            }
            Block::Div(attr, blocks) => self.division(attr, blocks),
        }
    }

    fn items(&mut self, tag: &str, items: &[Vec<Block>]) -> String {
        items.iter().map(|item| format!("<{tag}>{}</{tag}>\n", self.blocks(item))).collect()
    }

    /// A part that Markdown passes on in another language.
    pub(super) fn raw(&mut self, format: &str, text: &str) -> String {
        match format {
            "html" => self.raw_html(text),
            "tex" | "latex" => self.latex(text),
            // carta loses its place in a table of HTML inside a list, so that is read by itself.
            "table" => self.blocks(&markdown::read(text).unwrap_or_default()),
            "leftover" => self.leftover(text),
            "piece" => self.piece(text).into(),
            "definitions" => {
                self.define(text);
                String::new()
            }
            _ => String::new(),
        }
    }

    pub(super) fn piece(&self, position: &str) -> &str {
        let piece = position.trim().parse().ok().and_then(|at: usize| self.pieces.get(at));
        piece.map_or("", String::as_str)
    }

    fn raw_html(&mut self, html: &str) -> String {
        let opening = tags::Tag::leading(html.trim_start()).map(|(tag, _)| tag.name);
        match opening.as_deref() {
            Some("style") => style_element(&styles_in(html)),
            Some(name @ ("script" | "iframe" | "link" | "meta" | "video" | "audio" | "embed")) => {
                self.warn(format!("<{name}> is left out, since a report runs and fetches nothing"));
                String::new()
            }
            _ => tags::rebuilt(html, |tag| self.tag(tag)),
        }
    }

    fn tag(&mut self, mut tag: tags::Tag) -> String {
        match tag.name.as_str() {
            "caption" if !tag.is_closing => {
                let label = self.table_label.take().or(tag.get("id").map(Into::into));
                tag.written() + &self.caption_number(Kind::TABLE, &label.unwrap_or_default())
            }
            "img" => match self.picture(tag.get("src").unwrap_or_default()) {
                Ok(data) => {
                    tag.attributes.retain(|(name, _)| name != "src");
                    tag.attributes.push(("src".into(), data));
                    tag.written()
                }
                Err(stand_in) => stand_in,
            },
            _ => tag.written(),
        }
    }
}

fn code_block(attr: &Attr, text: &str) -> String {
    let is_any = |classes: &[&str]| classes.iter().any(|class| has_class(attr, class));
    let (class, tag, html) = if is_any(&["r", "R"]) {
        ("code", "code", highlighted(text))
    } else if is_any(&["warning", "message", "error"]) {
        ("remark", "samp", escaped(text))
    } else if is_any(&["output"]) {
        ("output", "samp", escaped(text))
    } else {
        ("code", "code", escaped(text))
    };
    let own =
        attr.classes.iter().filter(|own| *own != class).map(|own| format!(" {}", escaped(own)));
    format!("<pre class=\"{class}{}\"><{tag}>{html}</{tag}></pre>\n", own.collect::<String>())
}

fn list_attributes(numbering: &ListAttributes) -> String {
    let style = match numbering.style {
        ListNumberStyle::LowerAlpha => "lower-alpha",
        ListNumberStyle::UpperAlpha => "upper-alpha",
        ListNumberStyle::LowerRoman => "lower-roman",
        ListNumberStyle::UpperRoman => "upper-roman",
        _ => "decimal",
    };
    let delimiter = match numbering.delim {
        ListNumberDelim::OneParen => "parenthesis",
        ListNumberDelim::TwoParens => "parentheses",
        _ => "period",
    };
    format!(" start=\"{}\" class=\"{style} {delimiter}\"", numbering.start)
}
