//! Turning strings into names that are valid and distinct.

use super::texts;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::group::make_unique;
use crate::value::names::make_names;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("make.names(names, unique = FALSE, allow_ = TRUE)", valid_names)
        .help("Changes strings into names that need no backticks.")
        .example("make.names(c(\"body mass\", \"2nd\"))"),
    Builtin::new("make.unique(names, sep = \".\")", unique_names)
        .help("Numbers the repeats among strings, so that all differ.")
        .example("make.unique(c(\"x\", \"x\", \"y\"))"),
];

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
