//! Functions that are to run when something happens, such as the loading of a package.

use super::installed::Installed;
use crate::args;
use crate::eval::{Builtin, Call, Session};
use crate::library::io::disk::spelled;
use crate::value::{Result, Value};
use rustc_hash::FxHashMap;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "setHook(hookName, value, action = c(\"append\", \"prepend\", \"replace\"))",
        set_hook,
    )
    .invisible()
    .help("Adds a function to those that run at an event.")
    .example("setHook(packageEvent(\"boot\", \"attach\"), function(...) message(\"boot\"))"),
    Builtin::new("getHook(hookName)", |call| {
        let name: String = call.arg("hookName")?;
        Ok(Value::list(call.session.state::<Hooks>().of(&name)))
    })
    .help("The functions that run at an event.")
    .example("getHook(\"plot.new\")"),
    Builtin::new(
        "packageEvent(pkgname, event = c(\"onLoad\", \"attach\", \"detach\", \"onUnload\"))",
        |call| Ok(event_name(&call.arg::<String>("pkgname")?, call.choice("event")?).into()),
    )
    .help("The name of an event in a package's life, for setHook.")
    .example("packageEvent(\"boot\", \"onLoad\")"),
];

#[derive(Default)]
struct Hooks(FxHashMap<String, Vec<Value>>);

impl Hooks {
    fn of(&self, name: &str) -> Vec<Value> {
        self.0.get(name).cloned().unwrap_or_default()
    }
}

fn event_name(package: &str, event: &str) -> String {
    format!("UserHook::{package}::{event}")
}

fn set_hook(call: &mut Call) -> Result<Value> {
    let name: String = call.arg("hookName")?;
    let new = match call.value("value")? {
        function if function.is_function() => vec![function],
        functions => functions.into_vector()?.into_vec(),
    };
    let action = call.choice("action")?;
    let functions = call.session.state::<Hooks>().0.entry(name).or_default();
    match action {
        "append" => functions.extend(new),
        "prepend" => *functions = [new, functions.clone()].concat(),
        _ => *functions = new,
    }
    Ok(Value::Null)
}

pub fn run_user_hooks(session: &mut Session, copy: &Installed, event: &str) -> Result<()> {
    let global = session.global.clone();
    for function in session.state::<Hooks>().of(&event_name(&copy.name, event)) {
        let arguments = args![copy.name.as_str(), spelled(&copy.folder)];
        session.call_function(&function, arguments, &Value::Null, &global)?;
    }
    Ok(())
}
