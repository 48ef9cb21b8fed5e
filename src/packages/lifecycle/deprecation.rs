//! Telling users that a function or an argument is on its way out.

use crate::eval::{Builtin, Call};
use crate::value::{Arg, Result, Text, Value, Vector};
use crate::{args, bail};
use rustc_hash::FxHashSet;

macro_rules! warning {
    ($name:literal) => {
        concat!(
            $name,
            "(when, what, with = NULL, details = NULL, id = NULL, always = FALSE, env, user_env)"
        )
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(warning!("deprecate_warn"), warn)
        .inert(&["id", "env", "user_env"])
        .invisible()
        .help("Warns, once in a session, that a function or an argument is deprecated.")
        .example("deprecate_warn(\"1.0.0\", \"old()\", \"new()\")"),
    Builtin::new(warning!("deprecate_soft"), warn)
        .inert(&["id", "env", "user_env"])
        .invisible()
        .help("Like deprecate_warn.")
        .example("deprecate_soft(\"1.0.0\", \"old(size)\")"),
    Builtin::new("deprecate_stop(when, what, with = NULL, details = NULL, env)", |call| {
        bail!("{}", notice(call, " and is now defunct")?)
    })
    .inert(&["env"])
    .help("Fails because a function or an argument is no more.")
    .example("try(deprecate_stop(\"1.0.0\", \"old()\"))"),
    Builtin::new("signal_stage(stage, what, with = NULL, env)", |_| Ok(Value::Null))
        .lazy()
        .inert(&["stage", "what", "with", "env"])
        .invisible()
        .help("Marks a function as experimental or superseded. Users see nothing of it.")
        .example("signal_stage(\"superseded\", \"old()\")"),
    Builtin::new("deprecated()", |_| Ok(Value::Missing))
        .help("The default of an argument that is deprecated.")
        .example("is_present(deprecated())"),
    Builtin::new("is_present(arg)", |call| {
        let args = Vec::from_iter(call.raw("arg").map(|arg| Arg::positional(arg.value.clone())));
        Ok((!call.invoke("rlang::is_missing", args)?.is_true()).into())
    })
    .lazy()
    .help("Whether a deprecated argument was given.")
    .example("(function(a = deprecated()) is_present(a))(1)"),
];

#[derive(Default)]
struct Given(FxHashSet<String>);

fn notice(call: &mut Call, state: &str) -> Result<String> {
    let (when, what): (String, String) = (call.arg("when")?, call.arg("what")?);
    let mut lines = vec![format!("`{what}` was deprecated in version {when}{state}.")];
    lines.extend(
        call.optional::<String>("with")?.map(|new| format!("ℹ Please use `{new}` instead.")),
    );
    lines.extend(call.arg::<Vector<Text>>("details")?.iter().map(|line| format!("ℹ {line}")));
    Ok(lines.join("\n"))
}

fn warn(call: &mut Call) -> Result<Value> {
    let (notice, repeats) = (notice(call, "")?, call.arg::<bool>("always")?);
    let is_new = call.session.state::<Given>().0.insert(notice.clone());
    if (is_new || repeats) && call.session.option("lifecycle_verbosity").as_str() != Some("quiet") {
        call.invoke("warning", args![notice, "call." => false])?;
    }
    Ok(Value::Null)
}
