//! Reading Pandoc's Markdown, and the LaTeX in it, with carta.

use super::tidying::{tidied, unseal};
use crate::error;
use crate::value::Result;
use carta_ast::{Block, Inline};
use carta_core::{Extension, Extensions, Reader, ReaderOptions, presets, walk};
use carta_readers::commonmark::CommonmarkReader;
use carta_readers::latex::LatexReader;

fn parse(reader: &dyn Reader, text: &str, extensions: Extensions) -> Result<Vec<Block>> {
    let mut options = ReaderOptions::default();
    options.extensions = extensions;
    options.greedy_paragraphs = true;
    let document = reader.read(text, &options);
    let mut document = document.map_err(|cause| error!("cannot read the prose: {cause}"))?;
    walk::for_each_document_inline(&mut document, &mut unseal);
    Ok(document.blocks)
}

/// As R Markdown has them. The header has been read already.
fn extensions() -> Extensions {
    let mut extensions = presets::MARKDOWN;
    extensions.insert(Extension::TexMathSingleBackslash);
    extensions.insert(Extension::Autolink);
    extensions.remove(Extension::YamlMetadataBlock);
    extensions.remove(Extension::PandocTitleBlock);
    extensions
}

pub fn read(text: &str) -> Result<Vec<Block>> {
    parse(&CommonmarkReader, &tidied(text), extensions())
}

/// A title such as "1. Introduction" is no list, so it may need a first letter of no width.
pub fn read_phrase(text: &str) -> Vec<Block> {
    match parse(&CommonmarkReader, text, extensions()) {
        Ok(blocks) if matches!(blocks.first(), Some(Block::Para(_) | Block::Figure(..))) => blocks,
        _ => parse(&CommonmarkReader, &format!("&#8203;{text}"), extensions())
            .unwrap_or_else(|_| vec![Block::Plain(vec![Inline::Str(text.into())])]),
    }
}

/// What it does not know comes back as raw parts in the format "latex".
pub fn read_latex(text: &str) -> Result<Vec<Block>> {
    parse(&LatexReader, text, Extensions::from_list(&[Extension::Smart, Extension::RawTex]))
}
