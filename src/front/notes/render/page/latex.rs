//! LaTeX in prose.

use super::Writer;
use super::markdown::read_latex;
use super::mathematics::is_display;
use super::references::{Kind, is_theorem};
use super::tex::{Macros, Tokens};
use crate::front::html::escaped;
use crate::front::script::Input;
use crate::front::tags;
use carta_ast::{Attr, Block, Document, Format, Inline};
use carta_core::walk;
use std::sync::LazyLock;

static STANDARD: LazyLock<Macros> = LazyLock::new(|| Macros::defined_in(include_str!("prose.tex")));

impl Writer<'_> {
    /// Takes the macros that `tex` defines, by itself or with `\input`.
    pub(super) fn define(&mut self, tex: &str) {
        let mut tokens = Tokens(tex);
        while let Some(token) = tokens.next() {
            if token == "\\input" {
                let inner = self.input(tokens.argument());
                self.macros.learn(&inner);
            }
        }
        self.macros.learn(tex);
    }

    fn input(&mut self, name: &str) -> String {
        let path = if name.ends_with(".tex") { name.into() } else { format!("{name}.tex") };
        let source = Input::File(path.clone().into()).read();
        source.map(|source| source.text.to_string()).unwrap_or_else(|_| {
            self.warn(format!("cannot read '{path}', which \\input names"));
            String::new()
        })
    }

    pub(super) fn latex(&mut self, tex: &str) -> String {
        if is_display(tex) {
            return self.formula(tex, true, None);
        }
        let tex = match tex.trim().strip_prefix("\\input{").and_then(|rest| rest.strip_suffix('}'))
        {
            Some(name) => self.input(name),
            None => tex.into(),
        };
        match self.macros.expand(&tex, &STANDARD) {
            // A command takes the blank after it, which prose still needs.
            Ok(expanded) => {
                self.expanded_latex(&expanded) + if tex.ends_with(' ') { " " } else { "" }
            }
            Err(cause) => {
                self.warn(format!("the LaTeX {tex} is left as text: {cause}"));
                format!("<code>{}</code>", escaped(&tex))
            }
        }
    }

    fn expanded_latex(&mut self, tex: &str) -> String {
        let Ok(blocks) = read_latex(tex) else { return escaped(tex) };
        // What the reader leaves must not be given to it again.
        let mut document = Document { blocks, ..Document::default() };
        walk::for_each_document_inline(&mut document, &mut |inline| {
            if let Inline::RawInline(format, _) = inline {
                format.0 = "leftover".into();
            }
        });
        walk::for_each_block(&mut document.blocks, &mut |block| {
            if let Block::RawBlock(format, _) = block {
                format.0 = "leftover".into();
            }
        });
        self.unwrapped(&document.blocks)
    }

    /// A command or an environment that the reader does not know.
    pub(super) fn leftover(&mut self, tex: &str) -> String {
        let mut tokens = Tokens(tex.trim());
        let command = tokens.next().unwrap_or_default();
        let html = match command {
            _ if is_display(tex) => return self.formula(tex, true, None),
            "\\pagebreakhere" => "<span class=\"page-break\"></span>".into(),
            "\\spacehere" => {
                let style = format!("display: block; height: {}", tokens.argument());
                format!("<span{}></span>", tags::attributes([("style", &*style)].into_iter()))
            }
            "\\label" => self.references.label(tokens.argument()),
            "\\ref" | "\\pageref" => self.reference(tokens.argument(), "", ""),
            "\\eqref" => self.reference(tokens.argument(), "(", ")"),
            "\\autoref" | "\\cref" | "\\Cref" => {
                let label = tokens.argument();
                let kind = Kind::of_label(&label.replace("tab:", "tbl-").replace(':', "-"));
                self.reference(
                    label,
                    &kind.map(|it| format!("{} ", it.name)).unwrap_or_default(),
                    "",
                )
            }
            "\\begin" => return self.environment(tokens),
            _ => {
                self.warn(format!("the LaTeX command {command} has no effect"));
                tokens.optional();
                let last = std::iter::from_fn(|| tokens.group()).last();
                return last.map(|text| self.expanded_latex(text)).unwrap_or_default();
            }
        };
        if tokens.0.is_empty() { html } else { html + &self.expanded_latex(tokens.0) }
    }

    /// Its contents, without what would shape them.
    fn environment(&mut self, mut tokens: Tokens) -> String {
        let name = tokens.argument();
        let title = tokens.optional();
        let inside = tokens.0.rsplit_once("\\end").map_or(tokens.0, |(inside, _)| inside);
        if is_theorem(name) {
            let attr = Attr {
                classes: vec![name.into()],
                attributes: title.map(|title| ("name".into(), title.into())).into_iter().collect(),
                ..Default::default()
            };
            return self.division(&attr, &[Block::RawBlock(Format("tex".into()), inside.into())]);
        }
        self.warn(format!("the LaTeX environment {name} has no effect"));
        let mut inside = Tokens(inside);
        while inside.0.starts_with('{') {
            inside.group();
        }
        if ["tikzpicture", "comment"].contains(&name) {
            String::new()
        } else {
            self.expanded_latex(inside.0)
        }
    }
}
