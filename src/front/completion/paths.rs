//! The names of files, inside a string.

use super::Completions;
use crate::front::tokens::Token;
use crate::library::io::expanded;
use crate::print::text::escaped;
use std::fs::{DirEntry, read_dir};
use std::path::is_separator;

/// `string` has its opening quote only. A folder is offered with `/`, which Windows takes too.
pub fn complete(string: Token) -> Completions {
    let (quote, path) = string.text.split_at(1);
    let (folder, begun) = path.split_at(path.rfind(is_separator).map_or(0, |last| last + 1));
    let folder = if folder.is_empty() { ".".into() } else { folder.replace(r"\\", r"\") };
    let offer = |entry: DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let quoted = escaped(&name, quote.chars().next());
        let ending = if entry.path().is_dir() { "/" } else { "" };
        Some(format!("{}{ending}", &quoted[1..quoted.len() - 1]))
    };
    let entries = read_dir(expanded(&folder)).into_iter().flatten().flatten();
    let mut offers: Vec<String> =
        entries.filter_map(offer).filter(|offer| offer.starts_with(begun)).collect();
    offers.sort();
    Completions { start: string.start + string.text.len() - begun.len(), offers }
}
