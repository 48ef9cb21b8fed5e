//! Asking which packages there are, where they lie and what they say of themselves.

use super::description::Description;
use super::libraries::{
    Libraries, folder_of, installed_copy, own_library, packages_in, with_given_libraries,
};
use super::loader::not_found;
use crate::eval::{Builtin, Call, R_VERSION, Session, default_packages, is_default_package};
use crate::library::io::disk::spelled;
use crate::value::{Dimnames, Result, Text, Value, Vector};
use crate::{args, bail};
use std::path::{Path, PathBuf};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "installed.packages(lib.loc = NULL, priority = NULL, noCache = FALSE, fields = NULL, ...)",
        installed,
    )
    .unsupported(&["priority"])
    .inert(&["noCache"])
    .help("The packages that can be attached, one to a row.")
    .example("\"MASS\" %in% installed.packages()"),
    Builtin::new(
        "system.file(..., package = \"base\", lib.loc = NULL, mustWork = FALSE)",
        |call| with_given_libraries(call, system_file),
    )
    .help("The path of a file that came with an installed package, or \"\".")
    .example("system.file(\"DESCRIPTION\", package = \"boot\")"),
    Builtin::new("find.package(package, lib.loc = NULL, quiet = FALSE, verbose)", |call| {
        with_given_libraries(call, find)
    })
    .inert(&["verbose"])
    .help("The folders of packages.")
    .example("find.package(\"boot\", quiet = TRUE)"),
    Builtin::new("path.package(package, quiet = FALSE)", find)
        .help("The same as find.package.")
        .example("path.package(\"boot\", quiet = TRUE)"),
    Builtin::new(
        "packageDescription(pkg, lib.loc = NULL, fields = NULL, drop = TRUE, encoding = \"\")",
        |call| with_given_libraries(call, describe),
    )
    .inert(&["encoding", "drop"])
    .help("The fields of a package's DESCRIPTION file.")
    .example("packageDescription(\"MASS\")$Version"),
    Builtin::new("maintainer(pkg)", |call| {
        let name: String = call.arg("pkg")?;
        let description = description_of(call.session, &name)?;
        Ok(description.field("Maintainer").map_or(Text::NA, Text::from).into())
    })
    .help("Who looks after an installed package.")
    .example("maintainer(\"MASS\")"),
    Builtin::new("print.packageDescription(x, ...)", print_description).invisible(),
];

const COLUMNS: [&str; 16] = [
    "Package",
    "LibPath",
    "Version",
    "Priority",
    "Depends",
    "Imports",
    "LinkingTo",
    "Suggests",
    "Enhances",
    "License",
    "License_is_FOSS",
    "License_restricts_use",
    "OS_type",
    "MD5sum",
    "NeedsCompilation",
    "Built",
];

fn built_in_description(session: &Session, name: &str) -> Option<Description> {
    let package = session.packages.built_in_named(name);
    let (version, title) = match package {
        Some(package) => (package.version, package.title.into()),
        None if is_default_package(name) => (R_VERSION, format!("R's package {name}")),
        None => return None,
    };
    let mut fields = vec![("Package", name.into()), ("Version", version.into()), ("Title", title)];
    let depends = package.map(|package| package.depends.join(", "));
    fields.extend(depends.filter(|listed| !listed.is_empty()).map(|listed| ("Depends", listed)));
    Some(Description(fields.into_iter().map(|(field, text)| (field.into(), text)).collect()))
}

/// The description of the package that `library(name)` would attach.
pub fn description_of(session: &mut Session, name: &str) -> Result<Description> {
    let built_in = session.packages.built_in_named(name);
    if built_in.is_none_or(|package| package.stand_ins.is_some())
        && let Some(copy) = installed_copy(session, name)?
    {
        return Ok(copy.description.clone());
    }
    built_in_description(session, name).ok_or_else(|| not_found(session, name))
}

/// A package that is only built in has no files, but scripts ask this to learn if it is there.
fn place_of(session: &mut Session, name: &str) -> Option<PathBuf> {
    let built_in = built_in_description(session, name).map(|_| own_library().join(name));
    folder_of(session, name).or(built_in)
}

fn installed(call: &mut Call) -> Result<Value> {
    let given: Option<Vector<Text>> = call.optional("lib.loc")?;
    let libraries = match &given {
        Some(given) => given.iter().map(|path| path.as_str().into()).collect(),
        None => call.session.state::<Libraries>().paths.clone(),
    };
    let mut rows = Vec::new();
    for library in libraries {
        let described = packages_in(&library).into_iter().flat_map(|it| Description::of(&it));
        rows.extend(described.map(|description| placed(description, &library)));
    }
    let built_in = call.session.packages.built_in.iter().map(|package| package.name);
    for name in default_packages().map(|(name, _)| name).chain(built_in) {
        if given.is_none() && rows.iter().all(|description| description.name() != name) {
            let description = built_in_description(call.session, name).unwrap_or_default();
            rows.push(placed(description, &own_library()));
        }
    }
    let mut columns: Vec<Text> = COLUMNS.map(Text::from).into();
    columns.extend(call.optional::<Vector<Text>>("fields")?.iter().flatten().cloned());
    Ok(table_of(&rows, columns))
}

fn placed(mut description: Description, library: &Path) -> Description {
    description.set("LibPath", &spelled(library));
    description.set("Built", R_VERSION);
    description
}

/// A matrix with a row for each package and a column for each field.
pub fn table_of(rows: &[Description], fields: Vec<Text>) -> Value {
    let cell =
        |row: &Description, field: &Text| row.field(field.as_str()).map_or(Text::NA, Text::from);
    let cells: Value = fields.iter().flat_map(|it| rows.iter().map(|row| cell(row, it))).collect();
    let names = rows.iter().map(|description| description.name().into()).collect();
    let shaped = cells.with_dim(&[rows.len(), fields.len()]);
    shaped.with_dimnames(Dimnames::of_matrix(Some(names), Some(fields.into())))
}

fn system_file(call: &mut Call) -> Result<Value> {
    let package: String = call.arg("package")?;
    let must_work: bool = call.arg("mustWork")?;
    let parts = call.dots()?;
    let mut paths = Vec::new();
    if let Some(folder) = place_of(call.session, &package) {
        let is_folder = parts.is_empty();
        let joined = call.invoke("file.path", [args![spelled(&folder)], parts].concat())?;
        paths = joined.into_vector::<Text>()?.into_vec();
        paths.retain(|path| is_folder || Path::new(path.as_str()).exists());
    }
    match paths.is_empty() {
        true if must_work => bail!("no file found"),
        true => Ok("".into()),
        false => Ok(paths.into()),
    }
}

fn find(call: &mut Call) -> Result<Value> {
    let is_quiet: bool = call.arg("quiet")?;
    let mut folders = Vec::new();
    for name in call.arg::<Vector<Text>>("package")?.iter() {
        match place_of(call.session, name.as_str()) {
            Some(folder) => folders.push(spelled(&folder)),
            None if is_quiet => {}
            None => return Err(not_found(call.session, name.as_str())),
        }
    }
    Ok(Value::texts(folders))
}

fn describe(call: &mut Call) -> Result<Value> {
    let name: String = call.arg("pkg")?;
    let wanted: Option<Vector<Text>> = call.optional("fields")?;
    let Ok(description) = description_of(call.session, &name) else {
        return call.warn(format!("no package '{name}' was found")).map(|()| Value::NA);
    };
    let all = || description.0.iter().map(|(field, _)| field.as_str().into()).collect();
    let fields = wanted.clone().unwrap_or_else(all);
    let text = |field: &Text| description.field(field.as_str()).map_or(Value::NA, Value::from);
    if let Some([field]) = wanted.as_deref()
        && call.arg("drop")?
    {
        return Ok(text(field));
    }
    let record = Value::record(fields.iter().map(|field| (field.clone(), text(field))));
    Ok(record.with_class(&["packageDescription"]))
}

/// What `library(help = )` gives. Some packages read their own version from it as they start.
pub fn information(session: &mut Session, name: &str) -> Result<Value> {
    let line = |(field, text): &(String, String)| format!("{:<19} {text}", format!("{field}:"));
    let lines = Value::texts(description_of(session, name)?.0.iter().map(line));
    let path = place_of(session, name).map(|folder| Text::from(spelled(&folder)));
    let parts = [
        ("name", name.into()),
        ("path", path.into()),
        ("info", Value::list([lines, Value::Null, Value::Null])),
    ];
    Ok(Value::record(parts).with_class(&["packageInfo"]))
}

fn print_description(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let texts = call.as_texts(&x.clone().unclassed())?;
    for (field, text) in x.names().unwrap_or_default().iter().zip(texts.iter()) {
        call.write(&format!("{field}: {}\n", text.as_str().replace('\n', "\n        ")))?;
    }
    Ok(x)
}
