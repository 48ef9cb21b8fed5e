//! Packages. Those that betahat has are built in, so loading one only checks and lists its name.

use super::environments::search_path;
use crate::error;
use crate::eval::{Builtin, Call, Session};
use crate::value::{Dimnames, Env, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("library(package, help, pos = 2, lib.loc = NULL, character.only = FALSE, logical.return = FALSE, warn.conflicts, quietly = FALSE, verbose, mask.ok, exclude, include.only, attach.required)", library)
        .lazy()
        .invisible()
        .unsupported(&["help"])
        .help("Accepts R's default packages, MASS and splines, whose functions are built in.")
        .example("library(MASS)"),
    Builtin::new("require(package, lib.loc = NULL, quietly = FALSE, warn.conflicts, character.only = FALSE, mask.ok, exclude, include.only, attach.required)", require)
        .lazy()
        .invisible()
        .help("Like library, but gives FALSE for a package that betahat does not have.")
        .example("require(splines)"),
    Builtin::new("requireNamespace(package, ..., quietly = FALSE)", |call| {
        Ok(check_package(&call.arg::<String>("package")?).is_ok().into())
    })
    .invisible()
    .help("Whether betahat has a package.")
    .example("requireNamespace(\"ggplot2\", quietly = TRUE)"),
    Builtin::new(".packages(all.available = FALSE)", |call| match call.arg("all.available")? {
        true => Ok(Value::texts(PACKAGES.iter().copied())),
        false => Ok(attached_packages(call)),
    })
    .invisible()
    .help("The packages on the search path.")
    .example("print(.packages())"),
    Builtin::new("loadedNamespaces()", |call| Ok(attached_packages(call)))
        .help("The same as .packages.")
        .example("\"stats\" %in% loadedNamespaces()"),
    Builtin::new("installed.packages(...)", |_| {
        let names: Vector<Text> = PACKAGES.iter().map(|&name| name.into()).collect();
        let labels = Dimnames::of_matrix(Some(names.clone()), Some(vec!["Package".into()].into()));
        Ok(Value::from(names).with_dim(&[PACKAGES.len(), 1]).with_dimnames(labels))
    })
    .help("The packages that are built in, one to a row.")
    .example("\"MASS\" %in% installed.packages()"),
    Builtin::new("install.packages(pkgs, ...)", install)
        .invisible()
        .help("Does nothing for a package that is built in; betahat cannot install others.")
        .example("install.packages(\"MASS\")"),
];

/// The packages whose functions are built in, so that loading them does nothing.
pub const PACKAGES: &[&str] = &[
    "base",
    "stats",
    "utils",
    "graphics",
    "grDevices",
    "datasets",
    "methods",
    "MASS",
    "car",
    "leaps",
    "splines",
    "readxl",
    "knitr",
];

pub fn check_package(name: &str) -> Result<()> {
    if PACKAGES.contains(&name) {
        return Ok(());
    }
    Err(error!("there is no package called ‘{name}’")
        .hint(format!("betahat does not load CRAN packages; it has {}", PACKAGES.join(", "))))
}

fn attached_packages(call: &Call) -> Value {
    let path = search_path(call.session);
    Value::texts(path.iter().filter_map(|(place, _)| place.strip_prefix("package:")))
}

fn package_name(call: &mut Call) -> Result<String> {
    match call.expr("package").as_symbol() {
        Some(name) if !call.arg::<bool>("character.only")? => Ok(name.to_string()),
        _ => call.arg("package"),
    }
}

fn library(call: &mut Call) -> Result<Value> {
    if call.arg("logical.return")? {
        return require(call);
    } else if call.supplied("package") {
        let name = package_name(call)?;
        check_package(&name).map_err(|error| error.with_classes(&["packageNotFoundError"]))?;
        put_on_search_path(call.session, &name);
    }
    Ok(Value::texts(PACKAGES.iter().copied()))
}

/// The package takes a place of its own, empty, so that positions and `detach()` count as in R.
fn put_on_search_path(session: &Session, package: &str) {
    let name = format!("package:{package}");
    if search_path(session).iter().all(|(place, _)| *place != name) {
        let env = Env::new(&session.global.parent().unwrap_or_else(|| session.base.clone()));
        env.attributes().borrow_mut().set("name".into(), name.into());
        session.global.set_parent(Some(env));
    }
}

fn require(call: &mut Call) -> Result<Value> {
    let name = package_name(call)?;
    let found = check_package(&name).is_ok();
    if found {
        put_on_search_path(call.session, &name);
    } else if !call.arg::<bool>("quietly")? {
        call.warn(format!("there is no package called ‘{name}’"))?;
    }
    Ok(found.into())
}

fn install(call: &mut Call) -> Result<Value> {
    let wanted: Vector<Text> = call.arg("pkgs")?;
    match wanted.iter().find(|name| check_package(name.as_str()).is_err()) {
        Some(name) => Err(error!("betahat cannot install the package ‘{name}’").hint(format!(
            "betahat does not load CRAN packages; it has {} built in",
            PACKAGES.join(", ")
        ))),
        None => Ok(Value::Null),
    }
}
