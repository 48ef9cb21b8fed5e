//! Loading a package's namespace, from the built-in package or from an installed copy.

use super::attempt::attempt;
use super::hooks::run_user_hooks;
use super::imports::{WRAPPERS, imports_of};
use super::installed::Installed;
use super::libraries::{Libraries, installed_copy, packages_in};
use super::stand_ins::prefer_plain_r;
use crate::eval::{Namespace, Package, Session, default_packages, dispatch, nearest};
use crate::library::io::disk::spelled;
use crate::value::{Env, Error, Language, Result, Symbol, Value};
use crate::{args, error};
use std::rc::Rc;

/// R's own packages besides the default ones. No repository has them.
pub const PART_OF_R: [&str; 7] =
    ["compiler", "grid", "parallel", "splines", "stats4", "tcltk", "tools"];

pub fn load_namespace(session: &mut Session, name: &str) -> Result<Rc<Namespace>> {
    let built_in = session.packages.built_in_named(name);
    let gives_way = built_in.is_some_and(|package| package.stand_ins.is_some());
    let loaded = session.packages.loaded().iter().find(|namespace| namespace.name == name);
    if let Some(loaded) = loaded.filter(|loaded| loaded.is_installed || !gives_way) {
        return Ok(loaded.clone());
    }
    if (built_in.is_none() || gives_way)
        && let Some(copy) = installed_copy(session, name)?
    {
        return load_installed(session, &copy, built_in);
    }
    let namespace = session.packages.namespace(name).ok_or_else(|| not_found(session, name))?;
    if let Some(hook) = namespace.env.get(".onLoad".into()) {
        session.call_function(&hook, Vec::new(), &Value::Null, &namespace.env)?;
    }
    Ok(namespace)
}

/// The names of the packages that can be loaded.
pub fn available(session: &mut Session) -> Vec<String> {
    let built_in = session.packages.built_in.iter().map(|package| package.name);
    let mut names: Vec<String> =
        default_packages().map(|(name, _)| name).chain(built_in).map(String::from).collect();
    for folder in session.state::<Libraries>().paths.iter().flat_map(|it| packages_in(it)) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

pub fn not_found(session: &mut Session, name: &str) -> Error {
    let error =
        error!("there is no package called ‘{name}’").with_classes(&["packageNotFoundError"]);
    if PART_OF_R.contains(&name) {
        return error.hint(format!("{name} comes with GNU R, and is not in betahat"));
    }
    let error = error.hint(format!("install.packages(\"{name}\") installs it"));
    let known = available(session);
    match nearest(name.into(), known.iter().map(|known| Symbol::new(known))).first() {
        Some(near) => error.hint(format!("or did you mean {near}?")),
        None => error,
    }
}

/// An environment of promises of a package's objects, under its imports.
pub fn environment_of(session: &mut Session, copy: &Installed) -> Result<Env> {
    let directives = copy.directives(session)?;
    let imports = imports_of(session, &copy.name, &directives)?;
    let env = Env::labelled(&format!("namespace:{}", copy.name), Some(&imports));
    for (name, promise) in copy.objects(session)?.iter() {
        env.set(*name, promise.clone());
    }
    Ok(env)
}

fn load_installed(
    session: &mut Session,
    copy: &Installed,
    built_in: Option<&'static Package>,
) -> Result<Rc<Namespace>> {
    let env = environment_of(session, copy)?;
    if let Some(package) = built_in {
        let table = session.packages.table(package);
        for &name in package.stand_ins.unwrap_or_default() {
            env.set(name, table.get(name.into()).unwrap_or_default());
        }
    }
    for name in env.names() {
        session.enter_s4_definition(&env, name);
    }
    let namespace = session.packages.add(Namespace {
        name: copy.name.clone(),
        version: copy.description.version().into(),
        env,
        exports: Env::unwatched(),
        is_installed: true,
    });
    // Once before, since `.onLoad` may reach code that uses them, and once after it has had its say.
    export(session, copy, &namespace)?;
    prefer_plain_r(session, &copy.name);
    let set_up = register_methods(session, copy, &namespace.env)
        .and_then(|()| run_own_hook(session, copy, &namespace.env, ".onLoad"));
    set_up.inspect_err(|_| session.packages.unload(&copy.name))?;
    export(session, copy, &namespace)?;
    namespace.env.freeze();
    run_user_hooks(session, copy, "onLoad")?;
    Ok(namespace)
}

fn register_methods(session: &mut Session, copy: &Installed, env: &Env) -> Result<()> {
    for method in &copy.directives(session)?.methods {
        let name = method.full_name();
        let own_generic = env.get(method.generic.as_str().into()).unwrap_or_default();
        let home = dispatch::home_of(&session.force(own_generic)?);
        if let Some(function) = env.find(method.function.unwrap_or(name))
            && (home.is_some() || !stays_built_in(session, name))
        {
            session.packages.register_method_at(home, name, function);
        }
    }
    Ok(())
}

/// Whether this is a method of a package that replaces the real one. Real packages split such
/// classes among themselves, and their methods would lead into compiled code.
fn stays_built_in(session: &Session, method: Symbol) -> bool {
    let packages = &session.packages;
    let Some(Value::Builtin(id)) = packages.method(method) else { return false };
    let home = packages.built_in_named(packages.home_of(id));
    home.is_some_and(|package| package.stand_ins.is_none())
}

fn export(session: &mut Session, copy: &Installed, namespace: &Namespace) -> Result<()> {
    let scopes: Vec<Env> = namespace.env.ancestry().take(2).collect();
    for name in copy.exported_names(session)? {
        let Some(binding) = scopes.iter().find_map(|scope| scope.get(name)) else { continue };
        let is_wrapped = WRAPPERS.contains(&copy.name.as_str());
        let plain = session.packages.defaults.get(name).filter(|_| is_wrapped);
        namespace.exports.set(name, plain.unwrap_or(binding));
    }
    Ok(())
}

/// Runs `.onLoad` or `.onAttach`. Where that needs what betahat lacks, much of the package may
/// still work, so only what then fails is an error.
pub fn run_own_hook(session: &mut Session, copy: &Installed, env: &Env, hook: &str) -> Result<()> {
    let Some(function) = env.get(hook.into()) else { return Ok(()) };
    let library = spelled(copy.folder.parent().unwrap_or(&copy.folder));
    let shown = Language::call(hook, ["libname", "pkgname"].map(Value::symbol));
    let outcome = attempt(session, |session| {
        let function = session.force(function)?;
        session.call_function(&function, args![library, copy.name.as_str()], &shown, env)
    })?;
    let Err(setback) = outcome else { return Ok(()) };
    let (name, cause) = (&copy.name, &setback.message);
    if !setback.is_our_lack && !copy.description.needs_compilation() {
        return Err(error!("{hook} failed for the package ‘{name}’: {cause}"));
    }
    _ = copy.setback.set(setback.message);
    Ok(())
}
