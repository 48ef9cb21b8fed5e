//! `attach` and `detach`: a data frame's columns as variables behind the global ones.

use crate::eval::{Builtin, Call};
use crate::library::base::environments::variables_of;
use crate::value::{Env, Kind, Result, Value};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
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
    .help("Undoes attach().")
    .example("d <- data.frame(height = 150); attach(d); detach(d)"),
];

/// The global environment, and then those that are attached.
fn attached(call: &Call) -> Vec<Env> {
    call.session.global.ancestry().take_while(|env| *env != call.session.base).collect()
}

fn name_of(env: &Env) -> Value {
    Value::from(env.clone()).attribute("name").unwrap_or_default()
}

fn attach(call: &mut Call) -> Result<Value> {
    let what = match call.value("what")? {
        what @ Value::Environment(_) => call.invoke("as.list", args![what, "all.names" => true])?,
        what if matches!(what.kind(), Kind::Null | Kind::List) => what,
        _ => bail!("'attach' only works for lists, data frames and environments"),
    };
    let (path, position) = (attached(call), call.arg::<usize>("pos")?);
    if position < 2 {
        bail!("'pos=1' is not possible and has been warned about for years");
    }
    let above = &path[(position - 2).min(path.len() - 1)];
    let env = call.data_env(&what, &above.parent().unwrap_or_else(|| call.session.base.clone()))?;
    let name = call.given("name")?.unwrap_or_else(|| call.deparsed("what"));
    env.attributes().borrow_mut().set("name".into(), name.into());
    above.set_parent(Some(env.clone()));
    if call.arg("warn.conflicts")? {
        report_conflicts(call, &env)?;
    }
    Ok(env.into())
}

/// A global variable hides a column of the same name, which is the usual trap of `attach`.
fn report_conflicts(call: &mut Call, new: &Env) -> Result<()> {
    let (path, names) = (attached(call), variables_of(new, false, true));
    let position = path.iter().position(|env| env == new);
    for (k, other) in path.iter().enumerate().filter(|(k, _)| Some(*k) != position) {
        let shared = names.iter().filter(|name| other.get(**name).is_some());
        let shared: Vec<&str> = shared.map(|name| name.name()).collect();
        let place = name_of(other)
            .as_str()
            .map_or(".GlobalEnv".into(), |name| format!("{name} (pos = {})", k + 1));
        let subject = match shared.len() {
            0 => continue,
            1 => "object is",
            _ => "objects are",
        };
        let relation = if Some(k) < position { "_by_" } else { "from" };
        let report = format!(
            "The following {subject} masked {relation} {place}:\n\n    {}\n",
            shared.join(", ")
        );
        call.invoke("message", args![report])?;
    }
    Ok(())
}

fn detach(call: &mut Call) -> Result<Value> {
    let path = attached(call);
    let target = match call.expr("name") {
        Value::Missing => call.value("pos")?,
        _ if call.arg("character.only")? => call.value("name")?,
        literal if literal.is_atomic() => literal,
        _ => call.deparsed("name").into(),
    };
    let index = match target.as_str() {
        Some(name) => match path.iter().position(|env| name_of(env).as_str() == Some(name)) {
            // The functions of packages are always there.
            None if name.starts_with("package:") => return Ok(Value::Null),
            index => index,
        },
        None => target.first::<f64>().and_then(|position| (position as usize).checked_sub(1)),
    };
    let index = index.filter(|index| (1..path.len()).contains(index));
    let index = index
        .ok_or_else(|| error!("invalid 'name' argument").hint("search() lists what is attached"))?;
    path[index - 1].set_parent(path[index].parent());
    Ok(path[index].clone().into())
}
