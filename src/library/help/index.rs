//! Finding the declarations that help pages are drawn from.

use crate::eval::{Builtin, Package, Session, Unattached};

/// A built-in, with its package unless that is one of R's default ones.
pub type Entry = (Option<&'static Package>, &'static Builtin);

/// Every built-in. Of two with one name, the one that the session would use comes first.
pub struct Index(Vec<Entry>);

impl Index {
    pub fn of(session: &Session) -> Self {
        let path = session.search_path();
        let position = |name: &str| {
            path.iter().position(|(place, _)| place.strip_prefix("package:") == Some(name))
        };
        let mut entries = session.declarations();
        entries.sort_by_cached_key(|(package, _)| {
            let needs_attaching = package.is_some_and(|it| it.unattached == Unattached::NotFound);
            let place = position(package.map_or("base", |package| package.name));
            (place.unwrap_or(path.len()), needs_attaching)
        });
        Self(entries)
    }

    /// The built-in of this name: in `package`, if that has one.
    pub fn find(&self, name: &str, package: Option<&str>) -> Option<Entry> {
        let named = || self.0.iter().copied().filter(|(_, builtin)| builtin.name() == name);
        let is_wanted = |(home, _): &Entry| home.map(|home| home.name) == package;
        let is_default = |(home, _): &Entry| home.is_none();
        let preferred = package.and_then(|_| named().find(is_wanted).or(named().find(is_default)));
        preferred.or_else(|| named().next())
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.0.iter().copied()
    }

    pub fn documented(&self) -> impl Iterator<Item = &'static Builtin> {
        self.0.iter().map(|(_, builtin)| *builtin).filter(|builtin| builtin.is_documented())
    }

    /// The built-in whose page describes `entry`: its generic, if it is a method.
    pub fn page_for(&self, entry: Entry) -> Entry {
        self.generic_of(entry.1).unwrap_or(entry)
    }

    /// The built-in methods of a generic. `t.test.default` is one of `t.test`, and not of `t`.
    pub fn methods(&self, generic: &Builtin) -> Vec<&'static Builtin> {
        let name = generic.name();
        let is_method = |method: &&Builtin| {
            method.name().starts_with(name)
                && self.generic_of(method).is_some_and(|(_, of)| of.name() == name)
        };
        self.0.iter().map(|(_, builtin)| *builtin).filter(is_method).collect()
    }

    fn generic_of(&self, method: &Builtin) -> Option<Entry> {
        if method.is_documented() {
            return None;
        }
        let name = method.name();
        let mut prefixes =
            name.rmatch_indices('.').filter_map(|(dot, _)| self.find(&name[..dot], None));
        prefixes.find(|(_, builtin)| builtin.is_documented())
    }
}
