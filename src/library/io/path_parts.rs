//! The parts of a file's path, as text.

use super::disk::{expanded, spelled};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::text::rewritten;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("basename(path)", |call| part(call, basename))
        .help("The last part of a path.")
        .example("basename(\"data/heights.csv\")"),
    Builtin::new("dirname(path)", |call| part(call, dirname))
        .help("A path without its last part.")
        .example("dirname(\"data/heights.csv\")"),
];

fn part(call: &mut Call, part: fn(&str) -> &str) -> Result<Value> {
    let Value::Texts(paths) = call.value("path")? else {
        bail!("a character vector argument expected")
    };
    rewritten(&paths.bare(), |out, path, _| {
        out.push_str(part(&spelled(&expanded(path))));
        Ok(())
    })
}

fn basename(path: &str) -> &str {
    path.rsplit('/').find(|part| !part.is_empty()).unwrap_or_default()
}

fn dirname(path: &str) -> &str {
    let without_last = path.trim_end_matches('/').trim_end_matches(|c| c != '/');
    match without_last.trim_end_matches('/') {
        "" if path.starts_with('/') => &path[..1],
        "" if cfg!(windows) && path.ends_with(":/") => path,
        "" if !path.is_empty() => ".",
        // `C:` alone is the working folder on that drive, and not its root.
        drive if cfg!(windows) && drive.ends_with(':') => &path[..=drive.len()],
        folder => folder,
    }
}
