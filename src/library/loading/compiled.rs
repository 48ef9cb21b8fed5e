//! Calls into compiled code, which betahat does not run.

use crate::error;
use crate::eval::{Builtin, Call};
use crate::print::deparse::as_text;
use crate::value::{Result, Value};

const HELP: &str = "Is an error that names the routine: betahat does not run compiled code.";
const CLASS: &str = "compiledCodeError";

pub const BUILTINS: &[Builtin] = &[
    entry(".C(.NAME, ...)").help(HELP),
    entry(".Fortran(.NAME, ...)").help(HELP),
    entry(".Call(.NAME, ...)").help(HELP),
    entry(".External(.NAME, ...)").help(HELP),
    entry(".External2(.NAME, ...)"),
    entry(".Call.graphics(.NAME, ...)"),
    entry(".External.graphics(.NAME, ...)"),
    entry(".Internal(.NAME)"),
    Builtin::new("is.loaded(symbol, ...)", |_| Ok(false.into())).inert(&["symbol"]),
    entry("dyn.load(.NAME, ...)"),
    entry("library.dynam(.NAME, ...)"),
];

const fn entry(signature: &'static str) -> Builtin {
    Builtin::new(signature, refuse).lazy()
}

pub fn is_beyond_betahat(condition: &Value, message: &str) -> bool {
    const SIGNS: [&str; 3] = ["could not find function", "is not an exported object", "betahat"];
    condition.inherits(CLASS)
        || condition.inherits("packageNotFoundError")
        || SIGNS.iter().any(|sign| message.contains(sign))
}

/// The routine as the package names it. The variable of that name would come with the code itself.
fn routine(call: &Call) -> String {
    let written = call.expr(".NAME");
    let named = match (written.as_language(), written.as_symbol()) {
        (Some(inner), _) => inner.function.clone(),
        (_, Some(name)) => match call.env.get(name) {
            Some(Value::Promise(passed_on)) => passed_on.expr.clone(),
            _ => written,
        },
        _ => written,
    };
    as_text(&named).to_string()
}

fn refuse(call: &mut Call) -> Result<Value> {
    let routine = routine(call);
    let package = call.env.ancestry().find_map(|env| env.namespace_name());
    let stand_in = format!(".{}.{routine}", package.unwrap_or_default());
    if call.session.builtin_named(&stand_in).is_ok() {
        let mut args = call.dots()?;
        args.retain(|arg| arg.name.is_none_or(|name| name.name() != "PACKAGE"));
        return call.invoke(&stand_in, args);
    }
    let error = match package {
        Some(package) => error!(
            "the package ‘{package}’ needs its compiled routine {routine} here, \
             and betahat does not run compiled code"
        ),
        None => error!("betahat does not run compiled code, such as the routine {routine}"),
    };
    Err(error.with_classes(&[CLASS]))
}
