//! Loading a package's namespace, and looking into one.

use super::attempt::attempt;
use super::libraries::{forget_copy, installed_copy, with_given_libraries};
use super::loader::load_namespace;
use super::supplement::{supplement, supplied};
use crate::eval::{Builtin, Call, Namespace, Session, default_packages, is_default_package};
use crate::value::{Env, Result, Symbol, Text, Value};
use crate::{args, bail, error};
use std::rc::Rc;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("::(pkg, name)", |call| written(call, exported))
        .lazy()
        .help("Gives what a package exports under a name, whether or not it is attached.")
        .example("MASS::ginv(diag(2))"),
    Builtin::new(":::(pkg, name)", |call| written(call, internal))
        .lazy()
        .help("Like ::, but also gives what the package keeps to itself, such as its methods.")
        .example("is.function(stats:::print.lm)"),
    Builtin::new("getExportedValue(ns, name)", |call| {
        let namespace = namespace_argument(call, "ns")?;
        let name = call.arg("name")?;
        exported(call.session, &namespace, name)
    })
    .help("Like ::, for names that are worked out.")
    .example("getExportedValue(\"stats\", \"sd\")(1:3)"),
    Builtin::new("getFromNamespace(x, ns)", |call| {
        let namespace = namespace_argument(call, "ns")?;
        let name = call.arg("x")?;
        internal(call.session, &namespace, name)
    })
    .help("Like :::, for names that are worked out.")
    .example("getFromNamespace(\"sd\", \"stats\")(1:3)"),
    Builtin::new(
        "requireNamespace(package, ..., lib.loc = NULL, quietly = FALSE)",
        require_namespace,
    )
    .invisible()
    .inert(&["quietly"])
    .help("Loads a package without attaching it, and says whether it could.")
    .example("requireNamespace(\"MASS\", quietly = TRUE)"),
    Builtin::new("loadNamespace(package, lib.loc = NULL, ...)", |call| {
        with_given_libraries(call, |call| environment_of(call, "package"))
    })
    .inert(&["package"])
    .help("Loads a package without attaching it, and gives its namespace.")
    .example("loadNamespace(\"MASS\")"),
    Builtin::new("asNamespace(ns, base.OK = TRUE)", |call| environment_of(call, "ns"))
        .unsupported(&["base.OK"])
        .help("The environment in which a package's functions look for their variables.")
        .example("asNamespace(\"stats\")"),
    Builtin::new("getNamespace(name)", |call| environment_of(call, "name"))
        .help("The same as asNamespace.")
        .example("getNamespace(\"stats\")"),
    Builtin::new(".getNamespace(name)", |call| {
        let name: Symbol = call.arg("name")?;
        match loaded(call.session).iter().any(|known| known == name.name()) {
            true => call.invoke("getNamespace", args![name.name()]),
            false => Ok(Value::Null),
        }
    }),
    Builtin::constant(".BaseNamespaceEnv", |call| {
        Ok(call.session.packages.base_namespace.clone().into())
    })
    .help("The namespace of the package base."),
    Builtin::new("isNamespace(ns)", |call| {
        let env = call.value("ns")?;
        Ok(matches!(env, Value::Environment(env) if env.namespace_name().is_some()).into())
    })
    .help("Whether a value is a package's namespace.")
    .example("isNamespace(environment(sd))"),
    Builtin::new("getNamespaceName(ns)", |call| {
        let namespace = namespace_argument(call, "ns")?;
        Ok(Value::named([("name", Text::from(namespace.name.as_str()))]))
    })
    .help("The name of the package that a namespace belongs to.")
    .example("getNamespaceName(environment(sd))"),
    Builtin::new("getNamespaceExports(ns)", |call| {
        Ok(Value::texts(namespace_argument(call, "ns")?.exports.names()))
    })
    .help("The names that a package exports.")
    .example("sort(getNamespaceExports(\"splines\"))"),
    Builtin::new(".savedNamespace(name)", saved),
    Builtin::new("attachNamespace(ns, pos = 2L)", |call| {
        let namespace = namespace_argument(call, "ns")?;
        let how =
            args![namespace.name.as_str(), "pos" => call.value("pos")?, "character.only" => true];
        call.invoke("library", how).map(|_| namespace.env.clone().into())
    })
    .invisible()
    .help("Like library, for a name that is worked out.")
    .example("attachNamespace(\"splines\")"),
    Builtin::new("getNamespaceVersion(ns)", |call| {
        let namespace = namespace_argument(call, "ns")?;
        Ok(Value::named([("version", Text::from(namespace.version.as_str()))]))
    })
    .help("The version of the package that a namespace belongs to.")
    .example("getNamespaceVersion(\"stats\")"),
    Builtin::new("packageName(env = parent.frame())", |call| {
        let top = call.arg::<Env>("env")?.ancestry().find(|env| env.label().is_some());
        Ok(top.and_then(|env| env.namespace_name()).into())
    })
    .help("The name of the package whose code is running, or NULL.")
    .example("packageName(environment(sd))"),
    Builtin::new("unloadNamespace(ns)", unload)
        .invisible()
        .help("Detaches a package and forgets it, so that its next use loads it afresh.")
        .example("library(splines); unloadNamespace(\"splines\")"),
    Builtin::new("assignInNamespace(x, value, ns)", |call| {
        let namespace = namespace_argument(call, "ns")?;
        reassign(call, &namespace)
    })
    .invisible()
    .help("Replaces one of an installed package's own objects.")
    .example("try(assignInNamespace(\"limit\", 10, \"tiny\"))"),
    Builtin::new("assignInMyNamespace(x, value)", |call| {
        let name = call.env.ancestry().find_map(|env| env.namespace_name());
        let namespace = load_namespace(call.session, name.unwrap_or("base"))?;
        reassign(call, &namespace)
    })
    .invisible()
    .help("Like assignInNamespace, for the package whose code is running."),
    Builtin::new("loadedNamespaces()", |call| Ok(Value::texts(loaded(call.session))))
        .help("The packages that are loaded, whether or not they are attached.")
        .example("\"stats\" %in% loadedNamespaces()"),
    Builtin::new("isNamespaceLoaded(name)", |call| {
        let name: Symbol = call.arg("name")?;
        Ok(loaded(call.session).iter().any(|loaded| loaded == name.name()).into())
    })
    .help("Whether a package is loaded.")
    .example("isNamespaceLoaded(\"MASS\")"),
];

/// An argument that is a namespace, or a package's name.
fn namespace_argument(call: &mut Call, parameter: &str) -> Result<Rc<Namespace>> {
    let name = match call.value(parameter)? {
        Value::Environment(env) => env.namespace_name().ok_or_else(|| error!("not a namespace"))?,
        _ => call.arg::<Symbol>(parameter)?.name(),
    };
    load_namespace(call.session, name)
}

fn environment_of(call: &mut Call, parameter: &str) -> Result<Value> {
    Ok(namespace_argument(call, parameter)?.env.clone().into())
}

fn require_namespace(call: &mut Call) -> Result<Value> {
    let name: Symbol = call.arg("package")?;
    let loading = with_given_libraries(call, |call| {
        attempt(call.session, |session| load_namespace(session, name.name()))
    })?;
    Ok(loading.is_ok().into())
}

/// Where a saved function of a package looks for its variables, or NULL if that is not to be had.
/// One from a package that betahat replaces was written for the real one's internals.
fn saved(call: &mut Call) -> Result<Value> {
    let name: String = call.arg("name")?;
    let loading = attempt(call.session, |session| {
        let namespace = load_namespace(session, &name)?;
        Ok(supplement(session, &name)?.unwrap_or_else(|| namespace.env.clone()))
    })?;
    Ok(loading.ok().into())
}

fn unload(call: &mut Call) -> Result<Value> {
    let name = match call.value("ns")? {
        Value::Environment(_) => namespace_argument(call, "ns")?.name.clone(),
        _ => call.arg("ns")?,
    };
    let place = format!("package:{name}");
    if call.session.search_path().iter().any(|(attached, _)| *attached == place) {
        call.invoke("detach", args![place, "character.only" => true])?;
    }
    call.session.packages.unload(&name);
    forget_copy(call.session, &name);
    Ok(Value::Null)
}

fn reassign(call: &mut Call, namespace: &Namespace) -> Result<Value> {
    let (name, value): (Symbol, Value) = (call.arg("x")?, call.value("value")?);
    if !namespace.is_installed {
        bail!("locked binding of ‘{name}’ cannot be changed");
    } else if namespace.env.get(name).is_none() {
        bail!("no binding for ‘{name}’");
    } else if namespace.exports.get(name).is_some() {
        namespace.exports.set(name, value.clone());
    }
    if call.session.packages.method(name).is_some() {
        call.session.packages.register_method(name, value.clone());
    }
    namespace.env.set(name, value);
    Ok(Value::Null)
}

fn loaded(session: &Session) -> Vec<String> {
    let mut names: Vec<String> = default_packages().map(|(name, _)| name.into()).collect();
    for namespace in session.packages.loaded() {
        if !names.contains(&namespace.name) {
            names.push(namespace.name.clone());
        }
    }
    names
}

type LookUp = fn(&mut Session, &Namespace, Symbol) -> Result<Value>;

fn written(call: &mut Call, look_up: LookUp) -> Result<Value> {
    let (Some(package), Some(name)) = (call.expr("pkg").as_symbol(), call.expr("name").as_symbol())
    else {
        bail!("bad namespace name")
    };
    let namespace = load_namespace(call.session, package.name())?;
    look_up(call.session, &namespace, name)
}

fn exported(session: &mut Session, namespace: &Namespace, name: Symbol) -> Result<Value> {
    if let Some(binding) = namespace.exports.get(name) {
        return session.force(binding);
    } else if let Some(copy) = installed_copy(session, &namespace.name)?
        && let Some(data_set) = copy.lazy_data(session)?.get(name)
    {
        return session.force(data_set);
    } else if let Some(function) = supplied(session, &namespace.name, name)? {
        return Ok(function);
    }
    let error = match namespace.name.as_str() {
        "base" => error!("object '{name}' not found"),
        package => error!("'{name}' is not an exported object from 'namespace:{package}'"),
    };
    Err(match session.whereabouts(name) {
        Some(hint) => error.hint(hint),
        None => error,
    })
}

fn internal(session: &mut Session, namespace: &Namespace, name: Symbol) -> Result<Value> {
    // The methods of R's default packages are kept together.
    let is_default = is_default_package(&namespace.name);
    let is_exported = session.packages.first_default.holder(name).is_some();
    let method = session.packages.defaults.get(name).filter(|_| is_default && !is_exported);
    let mut found = namespace.env.get(name).or(method);
    if found.is_none() {
        found = supplement(session, &namespace.name)?.and_then(|env| env.get(name));
    }
    match found {
        Some(binding) => session.force(binding),
        None => bail!("object '{name}' not found"),
    }
}
