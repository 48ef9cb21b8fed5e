//! Turning strings into names that are valid and distinct.

use super::texts;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::syntax::is_reserved;
use crate::value::group::{Groups, make_unique};
use crate::value::{Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("make.names(names, unique = FALSE, allow_ = TRUE)", valid_names)
        .help("Changes strings into names that need no backticks.")
        .example("make.names(c(\"body mass\", \"2nd\"))"),
    Builtin::new("make.unique(names, sep = \".\")", unique_names)
        .help("Numbers the repeats among strings, so that all differ.")
        .example("make.unique(c(\"x\", \"x\", \"y\"))"),
];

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

fn valid_names(call: &mut Call) -> Result<Value> {
    let mut names = texts(call, "names")?;
    if !call.arg::<bool>("allow_")? {
        names = names.iter().map(|name| name.as_str().replace('_', " ").into()).collect();
    }
    Ok(make_names(&names, call.arg("unique")?).into())
}

fn unique_names(call: &mut Call) -> Result<Value> {
    let Value::Texts(names) = call.value("names")? else {
        bail!("'names' must be a character vector")
    };
    Ok(make_unique(&names, &call.arg::<String>("sep")?).into())
}

/// Each string once, in order of appearance.
pub fn distinct(texts: &[Text]) -> Vector<Text> {
    Groups::of_elements(texts).firsts.into_iter().map(|i| texts[i].clone()).collect()
}
