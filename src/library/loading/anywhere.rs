//! Looking for a name in every package, attached or only loaded.

use crate::eval::{Builtin, Call, component};
use crate::library::language::environments::variables_of;
use crate::value::{Logical, Result, Symbol, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("getAnywhere(x)", get_anywhere)
        .lazy()
        .help("Finds what has this name, even if it is a method that no package exports.")
        .example("getAnywhere(\"sd\")$where"),
    Builtin::new("print.getAnywhere(x, ...)", print_found).invisible(),
    Builtin::new("[.getAnywhere(x, i)", |call| {
        let objects: Vector<Value> = component(&call.value("x")?, "objs")?;
        Ok(objects.at(call.arg::<usize>("i")?.wrapping_sub(1)).into())
    }),
    Builtin::new("conflicts(where = search(), detail = FALSE)", conflicts)
        .unsupported(&["where", "detail"])
        .help("The names that more than one place on the search path has.")
        .example("mean <- 1; conflicts()"),
];

fn get_anywhere(call: &mut Call) -> Result<Value> {
    let name: Symbol = call.expr("x").as_symbol().map_or_else(|| call.arg("x"), Ok)?;
    let attached = call.session.search_path().into_iter().map(|(place, env)| (place, env, true));
    let packages = &call.session.packages;
    let loaded = packages
        .loaded()
        .iter()
        .map(|it| (format!("namespace:{}", it.name), it.env.clone(), false));
    let holders = attached.chain(loaded);
    let mut found: Vec<_> =
        holders.filter_map(|(place, env, seen)| Some((place, env.get(name)?, seen))).collect();
    if found.is_empty()
        && let Some(method) = packages.method(name)
    {
        found.push(("registered S3 method".into(), method, false));
    }
    let mut objects: Vec<Value> = Vec::new();
    let mut repeats = Vec::new();
    for (_, binding, _) in &found {
        let object = call.session.force(binding.clone())?;
        repeats.push(Logical::from(objects.iter().any(|earlier| earlier.identical(&object))));
        objects.push(object);
    }
    let places: Vector<Text> = found.iter().map(|(place, ..)| place.as_str().into()).collect();
    let parts = [
        ("name", name.name().into()),
        ("objs", Value::list(objects).with_names(Some(places.clone()))),
        ("where", places.into()),
        ("visible", found.iter().map(|(.., seen)| Logical::from(*seen)).collect()),
        ("dups", repeats.into()),
    ];
    Ok(Value::record(parts).with_class(&["getAnywhere"]))
}

fn print_found(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let name: Text = component(&x, "name")?;
    let objects: Vector<Value> = component(&x, "objs")?;
    let places: Vector<Text> = component(&x, "where")?;
    let repeats: Vector<Logical> = component(&x, "dups")?;
    let places: String = places.iter().map(|place| format!("  {place}\n")).collect();
    match (repeats.iter().filter(|repeat| !repeat.is_true()).count(), objects.first()) {
        (_, None) => call.write(&format!("no object named ‘{name}’ was found\n"))?,
        (1, Some(object)) => {
            call.write(&format!("A single object matching ‘{name}’ was found\n"))?;
            call.write(&format!("It was found in the following places\n{places}with value\n\n"))?;
            call.print(object)?;
        }
        (count, _) => call.write(&format!(
            "{count} differing objects matching ‘{name}’ were found\n\
             in the following places\n{places}Use [] to view one of them\n"
        ))?,
    }
    Ok(x)
}

fn conflicts(call: &mut Call) -> Result<Value> {
    let mut seen = rustc_hash::FxHashSet::default();
    let path = call.session.search_path();
    let names = path.iter().flat_map(|(_, env)| variables_of(env, false, true));
    Ok(Value::texts(names.filter(|name| !seen.insert(*name))))
}
