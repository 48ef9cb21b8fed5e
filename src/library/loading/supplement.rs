//! What an installed copy adds to a built-in package that replaces it: the functions that the
//! built-in one lacks. The copy is not touched until one of them is needed.

use super::directives::{Directives, Import, Imported};
use super::libraries::installed_copy;
use super::loader::environment_of;
use crate::eval::s4::CLASS_PREFIX;
use crate::eval::{Borrowing, Builtin, Package, Session};
use crate::value::{Env, Result, Symbol, Value};
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Supplements(FxHashMap<&'static str, Env>);

/// The objects of the installed copy of `package`, among which the built-ins take their places.
pub fn supplement(session: &mut Session, package: &str) -> Result<Option<Env>> {
    let built_in = session.packages.built_in_named(package);
    let Some(package) = built_in.filter(|package| package.stand_ins.is_none()) else {
        return Ok(None);
    };
    if let Some(known) = session.state::<Supplements>().0.get(package.name) {
        return Ok(Some(known.clone()));
    }
    let Some(copy) = installed_copy(session, package.name)? else { return Ok(None) };
    let directives = copy.directives(session)?;
    let is_all_of_rlang =
        |it: &Import| it.package.name() == "rlang" && matches!(it.names, Imported::AllBut(_));
    // Nothing that is written in rlang runs without its compiled code.
    if package.borrowing == Borrowing::Nothing || directives.imports.iter().any(is_all_of_rlang) {
        return Ok(None);
    }
    let env = environment_of(session, &copy)?;
    let table = session.packages.table(package);
    for name in table.names() {
        env.set(name, table.get(name).unwrap_or_default());
    }
    if package.borrowing == Borrowing::FunctionsAndMethods {
        register_free_methods(session, package, &directives, &env);
    }
    session.state::<Supplements>().0.insert(package.name, env.clone());
    Ok(Some(env))
}

/// Those of the copy's S3 methods that cannot meet an object of the built-in package.
fn register_free_methods(
    session: &mut Session,
    package: &Package,
    directives: &Directives,
    env: &Env,
) {
    for method in &directives.methods {
        let name = method.full_name();
        let function = env.get(method.function.unwrap_or(name));
        let is_free = session.packages.method(name).is_none()
            && env.get(Symbol::new(&format!("{CLASS_PREFIX}{}", method.class))).is_none()
            && !is_own_class(package, method.class.as_str());
        if let Some(function) = function.filter(|_| is_free) {
            session.packages.register_method(name, function);
        }
    }
}

/// Whether the built-in package makes this class or has methods for it. The copy's may misread it.
fn is_own_class(package: &Package, class: &str) -> bool {
    let ending = format!(".{class}");
    let mut names = package.builtins.builtins().into_iter().map(Builtin::name);
    names.any(|name| name == class || name.ends_with(&ending))
}

/// An export of the installed copy of a replaced package.
pub fn supplied(session: &mut Session, package: &str, name: Symbol) -> Result<Option<Value>> {
    let Some(copy) = installed_copy(session, package)? else { return Ok(None) };
    let built_in = session.packages.built_in_named(package);
    if built_in.is_some_and(|package| package.unborrowed.contains(&name.name()))
        || !copy.exported_names(session)?.contains(&name)
    {
        return Ok(None);
    }
    let binding = supplement(session, package)?.and_then(|env| env.find(name));
    binding.map(|binding| session.force(binding)).transpose()
}

/// The same for any package on the search path, when nothing else there has the name.
pub fn supplied_by_attached(session: &mut Session, name: Symbol) -> Option<Value> {
    let path = session.search_path();
    let mut attached = path.iter().filter_map(|(place, _)| place.strip_prefix("package:"));
    attached.find_map(|package| supplied(session, package, name).ok()?)
}
