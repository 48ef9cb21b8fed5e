//! What a package takes from others. An installed one is loaded when one of its names is first used.

use super::directives::{Directives, Import, Imported};
use super::libraries::installed_copy;
use super::loader::load_namespace;
use crate::eval::{Session, is_default_package};
use crate::value::{Env, Language, Promise, Result, Symbol, Value, sym};

/// Packages that make S4 generics of R's own functions. On all but their own classes, which need
/// their compiled code, those do what R's do.
pub const WRAPPERS: [&str; 2] = ["Matrix", "SparseM"];

/// The environment between a package's namespace and base's.
pub fn imports_of(session: &mut Session, name: &str, directives: &Directives) -> Result<Env> {
    let imports = Env::labelled(&format!("imports:{name}"), Some(&session.packages.base_namespace));
    imports.attributes().borrow_mut().set("name".into(), format!("imports:{name}").into());
    for Import { package, names } in &directives.imports {
        // One that replaces the real package costs next to nothing, and its methods may be needed.
        if session.packages.built_in_named(package.name()).is_some_and(|it| it.stand_ins.is_none())
        {
            load_namespace(session, package.name())?;
        }
        let names = match names {
            Imported::Only(names) => names.clone(),
            Imported::AllBut(excepted) => {
                let mut names = exports_of(session, package.name())?;
                names.retain(|name| !excepted.contains(name));
                names
            }
        };
        let has_defaults = is_default_package(package.name()) || WRAPPERS.contains(&package.name());
        for name in names {
            match session.packages.defaults.get(name).filter(|_| has_defaults) {
                // It hides nothing, so calls to it can still go straight to the built-in.
                Some(own) if imports.get(name).is_none() => imports.define(name, own),
                Some(own) => imports.set(name, own),
                None => {
                    name.mark_shadowed();
                    imports.set(name, promise_of_export(session, *package, name));
                }
            }
        }
    }
    Ok(imports)
}

fn promise_of_export(session: &Session, package: Symbol, name: Symbol) -> Value {
    let code = Language::call(sym::NAMESPACE, [package.into(), name.into()]);
    Promise::new(code, None, &session.base).into()
}

/// The names that `import(package)` brings: none, if the package is not to be had.
fn exports_of(session: &mut Session, package: &str) -> Result<Vec<Symbol>> {
    let mut names = match installed_copy(session, package)? {
        Some(copy) => copy.exported_names(session)?,
        None => Vec::new(),
    };
    let built_in = session.packages.built_in_named(package);
    if let Some(built_in) = built_in {
        if built_in.stand_ins.is_none() {
            names.retain(|&name| session.packages.defaults.get(name).is_none());
        }
        names.extend(built_in.exported_names().map(Symbol::from_static));
    } else if is_default_package(package) {
        names.extend(session.packages.namespace(package).iter().flat_map(|it| it.exports.names()));
    }
    Ok(names)
}
