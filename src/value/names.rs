//! Turning strings into names that need no backticks.

use super::Text;
use super::group::make_unique;
use crate::syntax::is_reserved;

/// R's `make.names(names, unique)`.
pub fn make_names(names: &[Text], unique: bool) -> Vec<Text> {
    let mut valid: Vec<Text> = names.iter().map(|name| valid_name(name.as_str()).into()).collect();
    if unique {
        // Names that were valid already have the first claim.
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by_key(|&i| valid[i] != names[i]);
        let ranked: Vec<Text> = order.iter().map(|&i| valid[i].clone()).collect();
        order.into_iter().zip(make_unique(&ranked, ".")).for_each(|(i, name)| valid[i] = name);
    }
    valid
}

fn valid_name(name: &str) -> String {
    let starts_well = match name.strip_prefix('.') {
        Some(rest) => !rest.starts_with(|c: char| c.is_ascii_digit()),
        None => name.starts_with(char::is_alphabetic),
    };
    let mut valid = String::from(if starts_well { "" } else { "X" });
    valid.extend(name.chars().map(|c| if c.is_alphanumeric() || c == '_' { c } else { '.' }));
    if is_reserved(&valid) { valid + "." } else { valid }
}
