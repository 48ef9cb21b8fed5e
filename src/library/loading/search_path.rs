//! The search path: the packages and data frames whose names lie behind the global ones.

use super::masking::report_masking;
use crate::eval::{Builtin, Call, Session, attachment};
use crate::value::{Argument, Env, Kind, Result, Value};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("search()", |call| {
        Ok(Value::texts(call.session.search_path().into_iter().map(|(name, _)| name)))
    })
    .help("The places where a name is looked for, in order.")
    .example("search()"),
    Builtin::new(
        "attach(what, pos = 2L, name = deparse1(substitute(what)), warn.conflicts = TRUE)",
        attach,
    )
    .invisible()
    .help("Makes a copy of each column of a data frame usable by its name alone.")
    .example("d <- data.frame(height = c(150, 170)); attach(d); mean(height); detach(d)"),
    Builtin::new(
        "detach(name, pos = 2L, unload = FALSE, character.only = FALSE, force = FALSE)",
        detach,
    )
    .lazy()
    .invisible()
    .inert(&["pos", "unload", "force"])
    .help("Undoes attach() or library().")
    .example("d <- data.frame(height = 150); attach(d); detach(d)"),
];

pub fn attached_packages(session: &Session) -> Value {
    let path = session.search_path();
    Value::texts(path.iter().filter_map(|(place, _)| place.strip_prefix("package:")))
}

/// The part of the search path that can change: all that is above R's default packages.
fn upper_path(session: &Session) -> Vec<Env> {
    session.global.ancestry().take_while(|env| *env != session.packages.first_default).collect()
}

/// The place where the package conflicted keeps the names that the user prefers.
pub const PREFERRED: &str = ".conflicts";

/// A package goes at the top of the search path, but below the preferred names.
pub fn place_for_package(session: &Session) -> usize {
    session.search_path().iter().position(|(place, _)| place == PREFERRED).map_or(2, |i| i + 2)
}

/// A new, empty place on the search path, at `position` or as near to it as can be.
pub fn attach_at(session: &Session, name: &str, position: usize) -> Result<Env> {
    if position < 2 {
        bail!("'pos=1' is not possible and has been warned about for years");
    }
    let path = upper_path(session);
    let above = &path[(position - 2).min(path.len() - 1)];
    let env = attachment(name, &above.parent().unwrap_or_else(|| session.base.clone()));
    above.set_parent(Some(env.clone()));
    Ok(env)
}

fn attach(call: &mut Call) -> Result<Value> {
    let what = match call.value("what")? {
        what @ Value::Environment(_) => call.invoke("as.list", args![what, "all.names" => true])?,
        what if matches!(what.kind(), Kind::Null | Kind::List) => what,
        _ => bail!("'attach' only works for lists, data frames and environments"),
    };
    let variables = Argument::from_list(&what)?;
    let name = call.given("name")?.unwrap_or_else(|| call.deparsed("what"));
    let position = call.arg("pos")?;
    let env = attach_at(call.session, &name, position)?;
    // In reverse, so that of two columns with one name the first wins.
    for Argument { name, value } in variables.into_iter().rev() {
        if let Some(name) = name {
            env.set(name, value);
        }
    }
    if call.arg("warn.conflicts")? {
        report_masking(call, &env, None, &[])?;
    }
    Ok(env.into())
}

fn detach(call: &mut Call) -> Result<Value> {
    let is_text: bool = call.arg("character.only")?;
    let target = match call.expr("name") {
        Value::Missing => call.value("pos")?,
        _ if is_text => call.value("name")?,
        literal if literal.is_atomic() => literal,
        _ => call.deparsed("name").into(),
    };
    let path = call.session.search_path();
    let index = match target.as_str() {
        Some(name) => path.iter().position(|(place, _)| place == name),
        None => target.first::<f64>().and_then(|position| (position as usize).checked_sub(1)),
    };
    let Some(index) = index.filter(|index| (1..path.len()).contains(index)) else {
        return Err(error!("invalid 'name' argument").hint("search() lists what is attached"));
    };
    let (above, (place, env)) = (&path[index - 1].1, &path[index]);
    if index < upper_path(call.session).len() {
        above.set_parent(env.parent());
    } else {
        call.advise(&format!("{place} is part of betahat, and stays attached"));
    }
    Ok(env.clone().into())
}
