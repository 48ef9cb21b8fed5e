//! Attaching packages, and asking which there are.

use super::masking::report_masking;
use super::namespaces::load_namespace;
use super::search_path::{attach_at, attached_packages};
use crate::eval::{Builtin, Call, Namespace, Session, default_packages};
use crate::value::{Dimnames, Result, Symbol, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "library(package, help, pos = 2, lib.loc = NULL, character.only = FALSE, \
         logical.return = FALSE, warn.conflicts = TRUE, quietly = FALSE, verbose, mask.ok, \
         exclude, include.only, attach.required = TRUE)",
        library,
    )
    .lazy()
    .invisible()
    .unsupported(&["help", "lib.loc"])
    .inert(&["verbose"])
    .help("Attaches a package, so that its functions and data sets can be used by name.")
    .example("library(MASS); dim(Boston)"),
    Builtin::new(
        "require(package, lib.loc = NULL, quietly = FALSE, warn.conflicts = TRUE, \
         character.only = FALSE, mask.ok, exclude, include.only, attach.required = TRUE)",
        require,
    )
    .lazy()
    .invisible()
    .unsupported(&["lib.loc"])
    .help("Like library, but gives FALSE for a package that betahat does not have.")
    .example("require(splines)"),
    Builtin::new(".packages(all.available = FALSE)", |call| match call.arg("all.available")? {
        true => Ok(Value::texts(available(call.session))),
        false => Ok(attached_packages(call.session)),
    })
    .invisible()
    .help("The packages on the search path.")
    .example("print(.packages())"),
    Builtin::new("installed.packages(...)", installed)
        .help("The packages that can be attached, one to a row.")
        .example("\"MASS\" %in% installed.packages()"),
    Builtin::new("install.packages(pkgs, ...)", install)
        .invisible()
        .help("Does nothing for a package that is built in; betahat cannot install others.")
        .example("install.packages(\"MASS\")"),
];

/// The names of the packages that can be loaded.
pub fn available(session: &Session) -> Vec<&'static str> {
    let built_in = session.packages.built_in.iter().map(|package| package.name);
    default_packages().map(|(name, _)| name).chain(built_in).collect()
}

/// What the arguments of `library` and `require` say about how to attach.
#[derive(Default)]
pub struct Attaching {
    position: Option<usize>,
    exclude: Vector<Text>,
    include_only: Option<Vector<Text>>,
    /// Masking these needs no message.
    may_mask: Vector<Text>,
    is_quiet: bool,
    without_dependencies: bool,
}

impl Attaching {
    fn of(call: &mut Call) -> Result<Self> {
        let include_only = call.optional("include.only")?;
        let exclude = call.optional("exclude")?;
        if include_only.is_some() && exclude.is_some() {
            bail!("only one of 'include.only' and 'exclude' can be used");
        }
        let warns: bool = call.arg("warn.conflicts")?;
        Ok(Self {
            position: None,
            exclude: exclude.unwrap_or_default(),
            include_only,
            may_mask: call.optional("mask.ok")?.unwrap_or_default(),
            is_quiet: call.arg("quietly")? || !warns,
            without_dependencies: !call.arg::<bool>("attach.required")?,
        })
    }

    fn chosen_names(&self, namespace: &Namespace) -> Result<Vec<Symbol>> {
        let Some(wanted) = &self.include_only else {
            let mut names = namespace.exports.names();
            names.retain(|name| !self.exclude.iter().any(|excluded| excluded == name.name()));
            return Ok(names);
        };
        let names: Vec<Symbol> = wanted.iter().map(|name| name.as_str().into()).collect();
        match names.iter().find(|&&name| namespace.exports.get(name).is_none()) {
            Some(absent) => bail!("object '{absent}' not found in namespace ‘{}’", namespace.name),
            None => Ok(names),
        }
    }
}

/// Puts a package on the search path after those that it depends on, unless it is there.
pub fn attach_package(call: &mut Call, name: &str, how: &Attaching) -> Result<()> {
    let place = format!("package:{name}");
    if call.session.search_path().iter().any(|(attached, _)| *attached == place) {
        return Ok(());
    }
    let namespace = load_namespace(call.session, name)?;
    let names = how.chosen_names(&namespace)?;
    if !how.without_dependencies {
        let as_usual = Attaching { is_quiet: how.is_quiet, ..Attaching::default() };
        for dependency in &namespace.depends {
            attach_package(call, dependency, &as_usual)?;
        }
    }
    let env = attach_at(call.session, &place, how.position.unwrap_or(2))?;
    for name in names {
        env.set(name, namespace.exports.get(name).unwrap_or_default());
    }
    env.freeze();
    if how.is_quiet { Ok(()) } else { report_masking(call, &env, Some(name), &how.may_mask) }
}

fn package_name(call: &mut Call) -> Result<String> {
    let is_text: bool = call.arg("character.only")?;
    match call.expr("package").as_symbol() {
        Some(name) if !is_text => Ok(name.to_string()),
        _ => call.arg("package"),
    }
}

fn library(call: &mut Call) -> Result<Value> {
    if call.arg("logical.return")? {
        return require(call);
    } else if !call.supplied("package") {
        let listing = available(call.session).join("\n");
        return call.write(&(listing + "\n")).map(|()| Value::Null);
    }
    let name = package_name(call)?;
    let how = Attaching { position: Some(call.arg("pos")?), ..Attaching::of(call)? };
    attach_package(call, &name, &how)?;
    Ok(attached_packages(call.session))
}

fn require(call: &mut Call) -> Result<Value> {
    let name = package_name(call)?;
    let how = Attaching::of(call)?;
    let Err(error) = attach_package(call, &name, &how) else { return Ok(true.into()) };
    let Some(failure) = error.failure() else { return Err(error) };
    if !call.arg::<bool>("quietly")? {
        call.warn(&failure.message)?;
    }
    Ok(false.into())
}

fn installed(call: &mut Call) -> Result<Value> {
    let names: Vector<Text> = available(call.session).into_iter().map(Text::from).collect();
    let labels = Dimnames::of_matrix(Some(names.clone()), Some(vec!["Package".into()].into()));
    Ok(Value::from(names.clone()).with_dim(&[names.len(), 1]).with_dimnames(labels))
}

fn install(call: &mut Call) -> Result<Value> {
    let wanted: Vector<Text> = call.arg("pkgs")?;
    let available = available(call.session);
    match wanted.iter().find(|name| !available.contains(&name.as_str())) {
        Some(name) => Err(error!("betahat cannot install the package ‘{name}’")
            .hint(format!("it has these built in: {}", available.join(", ")))),
        None => Ok(Value::Null),
    }
}
