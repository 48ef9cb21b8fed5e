//! A file's name, with and without its extension.

use crate::eval::{Builtin, Call};
use crate::value::{Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("file_ext(x)", |call| {
        each_name(call, |name| split(name).map_or("", |(_, extension)| extension))
    })
    .help("The extensions of files.")
    .example("file_ext(\"heights.csv\")"),
    Builtin::new("file_path_sans_ext(x, compression = FALSE)", |call| {
        let endings: &[&str] = if call.arg("compression")? { &[".gz", ".bz2", ".xz"] } else { &[] };
        each_name(call, |name| {
            let name = endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
            let has_stem = |stem: &&str| !stem.is_empty() && !stem.ends_with('.');
            split(name).map(|(stem, _)| stem).filter(has_stem).unwrap_or(name)
        })
    })
    .help("Paths without their extensions.")
    .example("file_path_sans_ext(\"data/heights.csv\")"),
];

fn split(name: &str) -> Option<(&str, &str)> {
    let is_word = |text: &str| !text.is_empty() && text.chars().all(char::is_alphanumeric);
    name.rsplit_once('.').filter(|(_, extension)| is_word(extension))
}

fn each_name(call: &mut Call, part: impl Fn(&str) -> &str) -> Result<Value> {
    let names: Vector<Text> = call.arg("x")?;
    Ok(names.iter().map(|name| name.get().map_or(Text::NA, |name| part(name).into())).collect())
}
