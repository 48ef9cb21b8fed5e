//! The packages of a session: their namespaces, the search path and the registry of S3 methods.

use super::builtin::{Builtin, Signature};
use super::package::{Folder, Package, R_VERSION, Unattached, default_packages};
use super::{Call, Session};
use crate::error;
use crate::value::{BuiltinId, Env, Language, Promise, Result, Symbol, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A package that has been loaded.
pub struct Namespace {
    pub name: String,
    pub version: String,
    /// Where its functions look for their variables, and where `:::` looks.
    pub env: Env,
    /// What `::` gives and `library()` attaches.
    pub exports: Env,
    /// It came from a library, and is not built in.
    pub is_installed: bool,
}

/// What a [`BuiltinId`] stands for.
struct Entry {
    builtin: &'static Builtin,
    /// `None` for R's default packages.
    package: Option<&'static Package>,
    /// Parsed on first use, so that start-up parses nothing.
    signature: Option<Rc<Signature>>,
}

pub struct Packages {
    /// Every built-in of R's default packages, methods and internals too. The code that a built-in
    /// evaluates for itself starts from here, so that no user's variable can hide one.
    pub defaults: Env,
    /// The first of the default packages on the search path. Whatever is attached lies above it,
    /// so a search that gets here can end with one look at `defaults`.
    pub first_default: Env,
    pub base_namespace: Env,
    pub built_in: &'static [&'static Package],
    /// Finds what installed copies add to the built-in packages that are attached.
    pub supplier: fn(&mut Session, Symbol) -> Option<Value>,
    entries: Vec<Entry>,
    /// The built-ins of each package that has been needed so far.
    tables: Vec<(&'static Package, Env)>,
    loaded: Vec<Rc<Namespace>>,
    /// By their full names, such as `print.tbl`, the latest last.
    methods: FxHashMap<Symbol, Vec<Registered>>,
}

struct Registered {
    method: Value,
    /// The label of the namespace whose generic alone it serves: car and faraway each have a `vif`.
    home: Option<Symbol>,
}

/// An environment on the search path.
pub fn attachment(name: &str, parent: &Env) -> Env {
    let env = Env::labelled(name, Some(parent));
    env.attributes().borrow_mut().set("name".into(), name.into());
    env
}

impl Packages {
    /// Lays out the search path from `base` up to `global`.
    pub(super) fn new(
        library: &Folder,
        built_in: &'static [&'static Package],
        base: &Env,
        global: &Env,
    ) -> Self {
        let mut packages = Self {
            defaults: Env::labelled("namespace:stats", Some(global)),
            first_default: attachment("Autoloads", base),
            base_namespace: Env::labelled("namespace:base", Some(global)),
            built_in,
            supplier: |_, _| None,
            entries: Vec::new(),
            tables: Vec::new(),
            loaded: Vec::new(),
            methods: FxHashMap::default(),
        };
        packages.declare(library, None, &packages.defaults.clone());
        for (package, names) in default_packages().rev() {
            let mut exports = base.clone();
            if package != "base" {
                exports = attachment(&format!("package:{package}"), &packages.first_default);
                packages.first_default = exports.clone();
            }
            for name in names.filter_map(Symbol::existing) {
                if let Some(binding) = packages.defaults.get(name) {
                    exports.define(name, binding);
                }
            }
            exports.freeze();
        }
        packages.base_namespace.share_variables_of(base);
        global.set_parent(Some(packages.first_default.clone()));
        for package in built_in.iter().filter(|it| it.unattached != Unattached::NotFound) {
            packages.table(package);
        }
        packages
    }

    fn declare(&mut self, folder: &Folder, package: Option<&'static Package>, table: &Env) {
        for builtin in folder.builtins() {
            let name = Symbol::from_static(builtin.name());
            let index = self.entries.len() as u16;
            self.entries.push(Entry { builtin, package, signature: None });
            let function =
                Value::Builtin(BuiltinId { name, index, primitive: builtin.is_primitive() });
            if builtin.parameters().is_some() {
                table.define(name, function);
            } else {
                let making = Language::new(function, Vec::new());
                table.define(name, Promise::new(making.into(), None, &self.defaults).into());
            }
        }
        table.freeze();
    }

    fn existing_table(&self, package: &Package) -> Option<&Env> {
        self.tables.iter().find(|(known, _)| known.name == package.name).map(|(_, table)| table)
    }

    /// The built-ins of a package, whether or not it is loaded.
    pub fn table(&mut self, package: &'static Package) -> Env {
        if let Some(table) = self.existing_table(package) {
            return table.clone();
        }
        let table = Env::labelled(&format!("namespace:{}", package.name), Some(&self.defaults));
        self.declare(&package.builtins, Some(package), &table);
        self.tables.push((package, table.clone()));
        table
    }

    pub fn built_in_named(&self, name: &str) -> Option<&'static Package> {
        self.built_in.iter().copied().find(|package| package.name == name)
    }

    /// A built-in of one of the packages that need no `library()` line.
    pub fn last_resort(&self, name: Symbol) -> Option<(&'static Package, Value)> {
        let mut reachable = self.tables.iter().filter(|it| it.0.unattached != Unattached::NotFound);
        reachable.find_map(|(package, table)| Some((*package, table.get(name)?)))
    }

    pub fn loaded(&self) -> &[Rc<Namespace>] {
        &self.loaded
    }

    pub fn add(&mut self, namespace: Namespace) -> Rc<Namespace> {
        let namespace = Rc::new(namespace);
        self.unload(&namespace.name);
        self.loaded.push(namespace.clone());
        namespace
    }

    pub fn unload(&mut self, name: &str) {
        self.loaded.retain(|namespace| namespace.name != name);
    }

    /// The namespace of a package that is loaded, or that is built in and now gets loaded.
    pub fn namespace(&mut self, name: &str) -> Option<Rc<Namespace>> {
        if let Some(loaded) = self.loaded.iter().find(|namespace| namespace.name == name) {
            return Some(loaded.clone());
        }
        let namespace = match self.built_in_named(name) {
            Some(package) => self.load(package),
            None => self.default_namespace(name)?,
        };
        Some(self.add(namespace))
    }

    fn load(&mut self, package: &'static Package) -> Namespace {
        let env = self.table(package);
        let exports = Env::unwatched();
        for builtin in package.builtins.builtins() {
            let name = Symbol::from_static(builtin.name());
            let binding = env.get(name).unwrap_or_default();
            if builtin.name().contains('.') && binding.is_function() {
                self.register_method(name, binding.clone());
            }
            if builtin.is_documented() {
                exports.set(name, binding);
            }
        }
        for (owner, names) in package.reexports {
            let Some(owner) = self.namespace(owner) else { continue };
            for name in names.iter().copied().map(Symbol::from_static) {
                exports.set(name, owner.exports.get(name).unwrap_or_default());
            }
        }
        Namespace {
            name: package.name.into(),
            version: package.version.into(),
            env,
            exports,
            is_installed: false,
        }
    }

    fn default_namespace(&self, name: &str) -> Option<Namespace> {
        let label = if name == "base" { name.into() } else { format!("package:{name}") };
        let is_named = |env: &Env| env.label().is_some_and(|own| own.name() == label);
        let exports = self.first_default.ancestry().find(is_named)?;
        let mut env = self.base_namespace.clone();
        if name != "base" {
            env = Env::labelled(&format!("namespace:{name}"), Some(&self.defaults));
            env.share_variables_of(&exports);
        }
        Some(Namespace {
            name: name.into(),
            version: R_VERSION.into(),
            env,
            exports,
            is_installed: false,
        })
    }

    #[inline]
    pub fn is_default(&self, id: BuiltinId) -> bool {
        self.entries[usize::from(id.index)].package.is_none()
    }

    /// The name of the package that a built-in belongs to.
    pub fn home_of(&self, id: BuiltinId) -> &'static str {
        if let Some(package) = self.entries[usize::from(id.index)].package {
            return package.name;
        }
        let holder = self.first_default.holder(id.name).and_then(|env| env.label());
        // What R does not export is nearly always a method of one of the models.
        holder.map_or("stats", |label| label.name().trim_start_matches("package:"))
    }

    /// Registers a method for any generic of its name.
    pub fn register_method(&mut self, name: Symbol, method: Value) {
        self.register_method_at(None, name, method);
    }

    pub fn register_method_at(&mut self, home: Option<Symbol>, name: Symbol, method: Value) {
        let registered = self.methods.entry(name).or_default();
        registered.retain(|earlier| earlier.home != home);
        registered.push(Registered { method, home });
    }

    /// The S3 method with this full name for a generic defined at `home`. It may be a promise.
    #[inline]
    pub fn method_at(&self, home: Option<Symbol>, name: Symbol) -> Option<Value> {
        let serves = |it: &&Registered| it.home.is_none() || it.home == home;
        let registered = self.methods.get(&name).and_then(|all| all.iter().rfind(serves));
        let registered = registered.map(|it| it.method.clone());
        registered.or_else(|| self.defaults.get(name)).or_else(|| Some(self.last_resort(name)?.1))
    }

    /// The same, for whichever generic has one.
    pub fn method(&self, name: Symbol) -> Option<Value> {
        let latest = self.methods.get(&name).and_then(|all| all.last());
        self.method_at(latest.and_then(|it| it.home), name)
    }

    /// Every name that [`Self::method`] answers to.
    pub fn method_names(&self) -> Vec<Symbol> {
        let tables = self.tables.iter().map(|(_, table)| table).chain([&self.defaults]);
        tables.flat_map(Env::names).chain(self.methods.keys().copied()).collect()
    }
}

impl Session {
    #[inline]
    pub fn declaration(&self, id: BuiltinId) -> &'static Builtin {
        self.packages.entries[usize::from(id.index)].builtin
    }

    /// The built-ins of R's default packages, then those of every other package that is built in.
    pub fn declarations(&self) -> Vec<(Option<&'static Package>, &'static Builtin)> {
        let defaults = self.packages.entries.iter().filter(|entry| entry.package.is_none());
        let others = self.packages.built_in.iter().flat_map(|&package| {
            package.builtins.builtins().into_iter().map(move |builtin| (Some(package), builtin))
        });
        defaults.map(|entry| (None, entry.builtin)).chain(others).collect()
    }

    #[inline]
    pub fn signature(&mut self, id: BuiltinId) -> Result<Rc<Signature>> {
        let entry = &mut self.packages.entries[usize::from(id.index)];
        match &entry.signature {
            Some(signature) => Ok(signature.clone()),
            None => Ok(entry.signature.insert(Rc::new(Signature::of(entry.builtin)?)).clone()),
        }
    }

    /// A built-in of R's default packages, or of the package that `pkg::name` gives.
    pub fn builtin_named(&mut self, name: &str) -> Result<Value> {
        let packages = &mut self.packages;
        let found = match name.split_once("::").filter(|(package, _)| !package.is_empty()) {
            Some((package, name)) => {
                let package = packages.built_in_named(package);
                package.and_then(|package| {
                    // Loading registers the methods that its results need.
                    packages.namespace(package.name);
                    packages.table(package).get(name.into())
                })
            }
            None => packages.defaults.get(name.into()),
        };
        // An alias is a promise of the function that it stands for.
        self.force(found.ok_or_else(|| error!("could not find function \"{name}\""))?)
    }

    /// The global environment, and then each that is attached, down to base.
    pub fn search_path(&self) -> Vec<(String, Env)> {
        let name = |env: &Env| match env.attributes().borrow().get("name".into()) {
            _ if *env == self.global => ".GlobalEnv".into(),
            _ if *env == self.base => "package:base".into(),
            name => name.and_then(Value::as_str).unwrap_or_default().into(),
        };
        let places = self.global.ancestry().take_while(|env| env.parent().is_some());
        places.map(|env| (name(&env), env)).collect()
    }
}

impl Call<'_> {
    /// Where this built-in's own code looks for names: among its package's built-ins, and then R's.
    pub fn namespace(&self) -> Env {
        let packages = &self.session.packages;
        let package = packages.entries[usize::from(self.id.index)].package;
        package.and_then(|own| packages.existing_table(own)).unwrap_or(&packages.defaults).clone()
    }

    /// A built-in of this one's package, or else as [`Session::builtin_named`] finds it.
    pub fn builtin_named(&mut self, name: &str) -> Result<Value> {
        match self.namespace().get(name.into()) {
            Some(own) => self.session.force(own),
            None => self.session.builtin_named(name),
        }
    }
}
