//! Sections as tabs. Radio buttons and a style sheet switch them, so the page needs no script.

use super::Writer;
use super::divisions::has_class;
use crate::front::html::escaped;
use carta_ast::Block;

fn level_of(block: &Block) -> Option<i64> {
    if let Block::Header(level, ..) = block { Some(*level) } else { None }
}

/// How many blocks stand before the first heading of this level or a higher one.
fn before_heading(blocks: &[Block], level: i64) -> usize {
    let ends = |block: &Block| level_of(block).is_some_and(|own| own <= level);
    blocks.iter().position(ends).unwrap_or(blocks.len())
}

/// The blocks under `heading`, if it makes tabs of its subsections.
pub fn tabbed<'a>(heading: &Block, later: &'a [Block]) -> Option<&'a [Block]> {
    let Block::Header(_, attr, _) = heading else { return None };
    let level = level_of(heading).filter(|_| has_class(attr, "tabset"))?;
    Some(&later[..before_heading(later, level)])
}

impl Writer<'_> {
    /// A tab for each heading of the highest level. On paper they stand one after another.
    pub(super) fn tabs(&mut self, blocks: &[Block]) -> String {
        let Some(level) = blocks.iter().filter_map(level_of).min().filter(|_| !self.target.is_pdf)
        else {
            return self.blocks(blocks);
        };
        let (opening, mut rest) = blocks.split_at(before_heading(blocks, level));
        let (mut html, mut group) = (self.blocks(opening) + "<div class=\"tabs\">\n", None);
        while let [Block::Header(_, attr, title), later @ ..] = rest {
            let content;
            (content, rest) = later.split_at(before_heading(later, level));
            let (id, state) = (escaped(&attr.id), if group.is_none() { " checked" } else { "" });
            let name = group.get_or_insert(id.clone());
            let (title, content) = (self.inlines(title), self.blocks(content));
            html += &format!(
                "<label id=\"{id}\"><input type=\"radio\" name=\"tabs-{name}\"{state}>{title}</label>\n\
                 <div>\n{content}</div>\n"
            );
        }
        html + "</div>\n"
    }
}
