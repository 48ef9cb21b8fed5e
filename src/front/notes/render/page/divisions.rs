//! Fenced divisions: hidden content, callouts, figures, theorems and columns.

use super::Writer;
use super::blocks::attributes;
use super::references::{Kind, anchor};
use crate::front::notes::render::target::Target;
use carta_ast::{Attr, Block, Document, Format, Inline};
use carta_core::walk;

const CALLOUTS: [(&str, &str); 5] = [
    ("callout-note", "Note"),
    ("callout-tip", "Tip"),
    ("callout-warning", "Warning"),
    ("callout-caution", "Caution"),
    ("callout-important", "Important"),
];

pub fn has_class(attr: &Attr, class: &str) -> bool {
    attr.classes.iter().any(|own| own == class)
}

pub fn value_of<'a>(attr: &'a Attr, name: &str) -> Option<&'a str> {
    attr.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
}

/// No profile is ever active, and a condition on anything else but the format keeps content back.
pub fn is_hidden(attr: &Attr, target: &Target) -> bool {
    let is_written = |format: &str| match format {
        "pdf" | "latex" => target.is_pdf,
        _ => !target.is_pdf && format.starts_with("html"),
    };
    let holds = |name: &str, value: &str| match name {
        "when-format" => Some(is_written(value)),
        "unless-format" => Some(!is_written(value)),
        "when-profile" => Some(false),
        "when-meta" => Some(target.option(value).is_true()),
        "unless-meta" => Some(!target.option(value).is_true()),
        _ => None,
    };
    let all_hold =
        || attr.attributes.iter().filter_map(|(name, value)| holds(name, value)).all(|it| it);
    has_class(attr, "hidden")
        || has_class(attr, "content-hidden") && all_hold()
        || has_class(attr, "content-visible") && !all_hold()
}

fn callout_name(attr: &Attr) -> Option<&'static str> {
    CALLOUTS.iter().find(|(class, _)| has_class(attr, class)).map(|(_, name)| *name)
}

/// Takes out what must not count as a section: hidden content, and the titles of boxes.
pub fn prepare(blocks: &mut [Block], target: &Target) {
    walk::for_each_block(blocks, &mut |block| {
        let Block::Div(attr, inner) = block else { return };
        if is_hidden(attr, target) {
            *block =
                Block::RawBlock(Format("definitions".into()), tex_in(std::mem::take(inner)).into());
        } else if (callout_name(attr).is_some()
            || Kind::of_division(attr).is_some_and(Kind::is_theorem))
            && let Some(first) = inner.first_mut()
            && let Block::Header(_, _, title) = first
        {
            let attr = Attr { classes: vec!["box-title".into()], ..Attr::default() };
            *first = Block::Div(attr.into(), vec![Block::Plain(std::mem::take(title))]);
        }
    });
}

/// Authors hide their macros, which must still be defined.
fn tex_in(blocks: Vec<Block>) -> String {
    let (mut document, mut tex) = (Document { blocks, ..Document::default() }, String::new());
    walk::for_each_document_inline(&mut document, &mut |inline| {
        if let Inline::Math(_, text) | Inline::RawInline(_, text) = inline {
            tex.extend([text.as_str(), "\n"]);
        }
    });
    walk::for_each_block(&mut document.blocks, &mut |block| {
        if let Block::RawBlock(_, text) = block {
            tex.extend([text.as_str(), "\n"]);
        }
    });
    tex
}

impl Writer<'_> {
    pub(super) fn division(&mut self, attr: &Attr, blocks: &[Block]) -> String {
        if let Some(name) = callout_name(attr) {
            return self.callout(attr, blocks, name);
        }
        match (Kind::of_division(attr), blocks) {
            (Some(kind), _) if kind.is_theorem() => self.theorem(attr, blocks, kind),
            (Some(kind), [content @ .., caption @ (Block::Para(_) | Block::Plain(_))])
                if !content.is_empty() =>
            {
                self.figure(attr, kind, content, std::slice::from_ref(caption))
            }
            (Some(Kind::TABLE), _) => {
                self.table_label = Some(attr.id.to_string());
                self.blocks(blocks)
            }
            (Some(kind), _) => self.figure(attr, kind, blocks, &[]),
            (None, [summary, rest @ ..]) if has_class(attr, "folded") => {
                let summary = self.unwrapped(std::slice::from_ref(summary));
                self.disclosure("folded", has_class(attr, "open"), &summary, rest)
            }
            _ if has_class(attr, "panel-tabset") => self.tabs(blocks),
            _ if attr.id == "refs" => self.listed_works(),
            _ => format!("<div{}>\n{}</div>\n", attributes(attr), self.in_columns(attr, blocks)),
        }
    }

    fn in_columns(&mut self, attr: &Attr, blocks: &[Block]) -> String {
        let html = self.blocks(blocks);
        match value_of(attr, "layout-ncol").and_then(|count| count.parse::<u8>().ok()) {
            Some(count) => {
                format!("<div class=\"panels\" style=\"--columns: {count}\">\n{html}</div>\n")
            }
            None => html,
        }
    }

    pub(super) fn figure(
        &mut self,
        attr: &Attr,
        kind: Kind,
        content: &[Block],
        caption: &[Block],
    ) -> String {
        let has_caption = !caption.is_empty();
        let number = if has_caption || attr.id.starts_with("fig-") {
            self.caption_number(kind, &attr.id)
        } else {
            String::new()
        };
        let caption = number + &self.unwrapped(caption);
        let caption = if caption.is_empty() {
            caption
        } else {
            format!("<figcaption>{caption}</figcaption>\n")
        };
        let content = self.in_columns(attr, content);
        let parts = if kind == Kind::TABLE { [caption, content] } else { [content, caption] };
        format!("<figure{}>\n{}</figure>\n", attributes(attr), parts.concat())
    }

    /// The title of a box, from its attribute or its first heading, and the blocks after that.
    fn box_title<'a>(&mut self, attr: &Attr, blocks: &'a [Block]) -> (Option<String>, &'a [Block]) {
        match blocks {
            [Block::Div(own, title), rest @ ..] if has_class(own, "box-title") => {
                (Some(self.unwrapped(title)), rest)
            }
            _ => {
                let title =
                    value_of(attr, "title").or(value_of(attr, "name")).filter(|it| !it.is_empty());
                (title.map(|title| self.phrase(title)), blocks)
            }
        }
    }

    fn callout(&mut self, attr: &Attr, blocks: &[Block], name: &str) -> String {
        let (title, blocks) = self.box_title(attr, blocks);
        let title = title.unwrap_or(name.into());
        let class = format!("callout callout-{}", name.to_lowercase());
        self.references.label_as(&attr.id, &title);
        let html = match value_of(attr, "collapse") {
            Some(is_closed) => self.disclosure(&class, is_closed != "true", &title, blocks),
            None => format!(
                "<div class=\"{class}\">\n<div class=\"callout-title\">{title}</div>\n{}</div>\n",
                self.blocks(blocks)
            ),
        };
        anchor(&attr.id) + &html
    }

    /// On paper nothing can be opened.
    fn disclosure(
        &mut self,
        class: &str,
        is_open: bool,
        summary: &str,
        blocks: &[Block],
    ) -> String {
        let open = if is_open || self.target.is_pdf { " open" } else { "" };
        let content = self.blocks(blocks);
        format!(
            "<details class=\"{class}\"{open}>\n<summary>{summary}</summary>\n{content}</details>\n"
        )
    }

    fn theorem(&mut self, attr: &Attr, blocks: &[Block], kind: Kind) -> String {
        let mut heading = kind.name.to_string();
        let mut anchors = anchor(&attr.id);
        if !kind.prefix.is_empty() {
            heading += &format!(" {}", self.references.next(kind));
            let bookdown_label = format!("{}:{}", kind.prefix, attr.id);
            self.references.label(&attr.id);
            anchors += &self.references.label(&bookdown_label);
        }
        let (title, blocks) = self.box_title(attr, blocks);
        heading.extend(title.map(|title| format!(" ({title})")));
        let content = self.blocks(blocks);
        format!("<div class=\"theorem\">{anchors}<strong>{heading}.</strong>\n{content}</div>\n")
    }
}
