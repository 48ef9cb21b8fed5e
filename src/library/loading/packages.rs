//! Attaching packages, and asking which there are.

use super::attempt::attempt_in;
use super::hooks::run_user_hooks;
use super::inventory::{description_of, information};
use super::libraries::{installed_copy, with_given_libraries};
use super::loader::{PART_OF_R, available, load_namespace, run_own_hook};
use super::masking::report_masking;
use super::search_path::{attach_at, attached_packages, place_for_package};
use super::supplement::supplied_by_attached;
use crate::eval::{Builtin, Call, Session};
use crate::value::{Env, Result, Symbol, Text, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "library(package, help, pos = 2, lib.loc = NULL, character.only = FALSE, \
         logical.return = FALSE, warn.conflicts = TRUE, quietly = FALSE, verbose, mask.ok, \
         exclude, include.only, attach.required = TRUE)",
        library,
    )
    .lazy()
    .inert(&[
        "pos",
        "lib.loc",
        "character.only",
        "warn.conflicts",
        "quietly",
        "mask.ok",
        "exclude",
        "include.only",
        "attach.required",
        "verbose",
    ])
    .help("Attaches a package, so that its functions and data sets can be used by name.")
    .example("library(MASS); dim(Boston)"),
    Builtin::new(
        "require(package, lib.loc = NULL, quietly = FALSE, warn.conflicts = TRUE, \
         character.only = FALSE, mask.ok, exclude, include.only, attach.required = TRUE)",
        require,
    )
    .lazy()
    .invisible()
    .inert(&["warn.conflicts"])
    .help("Like library, but gives FALSE for a package that is not installed.")
    .example("require(splines)"),
    Builtin::new(".packages(all.available = FALSE)", |call| match call.arg("all.available")? {
        true => Ok(Value::texts(available(call.session))),
        false => Ok(attached_packages(call.session)),
    })
    .invisible()
    .help("The packages on the search path.")
    .example("print(.packages())"),
];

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
    /// The packages that wait for this one to be attached.
    dependents: Vec<String>,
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
            dependents: Vec::new(),
        })
    }

    /// Those of a package's exports and data sets that are to be attached.
    fn choose(&self, package: &str, offered: &[Env]) -> Result<Vec<(Symbol, Value)>> {
        let binding = |name| Some((name, offered.iter().find_map(|env| env.get(name))?));
        let Some(wanted) = &self.include_only else {
            let mut names: Vec<Symbol> = offered.iter().flat_map(Env::names).collect();
            names.retain(|name| !self.exclude.iter().any(|excluded| excluded == name.name()));
            return Ok(names.into_iter().filter_map(binding).collect());
        };
        let required = |name: &Text| {
            binding(name.as_str().into())
                .ok_or_else(|| error!("object '{name}' not found in namespace ‘{package}’"))
        };
        wanted.iter().map(required).collect()
    }
}

/// Whether a package comes with R, and rests on compiled code. Another may be attached without it.
pub fn is_dispensable(name: &str) -> bool {
    PART_OF_R.contains(&name) || ["lattice", "Matrix", "mgcv"].contains(&name)
}

fn is_attached(session: &Session, name: &str) -> bool {
    session.search_path().iter().any(|(place, _)| place.strip_prefix("package:") == Some(name))
}

/// Puts a package on the search path after those that it depends on, unless it is there.
pub fn attach_package(call: &mut Call, name: &str, how: &Attaching) -> Result<()> {
    if is_attached(call.session, name) {
        return Ok(());
    } else if !how.without_dependencies {
        attach_dependencies(call, name, how)?;
    }
    let namespace = load_namespace(call.session, name)?;
    let copy = installed_copy(call.session, name)?;
    let mut offered = vec![namespace.exports.clone()];
    if let Some(copy) = &copy {
        offered.push(copy.lazy_data(call.session)?);
        call.session.packages.supplier = supplied_by_attached;
    }
    let chosen = how.choose(name, &offered)?;
    let position = how.position.unwrap_or_else(|| place_for_package(call.session));
    let env = attach_at(call.session, &format!("package:{name}"), position)?;
    for (name, binding) in chosen {
        env.set(name, binding);
    }
    env.freeze();
    if let Some(copy) = copy.filter(|_| namespace.is_installed) {
        run_own_hook(call.session, &copy, &namespace.env, ".onAttach")?;
        run_user_hooks(call.session, &copy, "attach")?;
        if let Some(cause) = copy.setback.get() {
            call.advise(&format!("{name} is only partly set up, so some of it may fail: {cause}"));
        }
    }
    if how.is_quiet { Ok(()) } else { report_masking(call, &env, Some(name), &how.may_mask) }
}

fn attach_dependencies(call: &mut Call, name: &str, how: &Attaching) -> Result<()> {
    if how.dependents.iter().any(|dependent| dependent == name) {
        bail!("cyclic dependency: the package ‘{name}’ depends on itself");
    }
    let dependents = [&how.dependents[..], &[name.into()]].concat();
    let as_usual = Attaching { is_quiet: how.is_quiet, dependents, ..Attaching::default() };
    let description = description_of(call.session, name)?;
    for dependency in description.packages_in("Depends") {
        let is_spared =
            is_dispensable(&dependency) && description_of(call.session, &dependency).is_err();
        if is_spared || is_attached(call.session, &dependency) {
            continue;
        } else if !how.is_quiet && description.field("Built").is_some() {
            let notice = format!("Loading required package: {dependency}");
            call.invoke("packageStartupMessage", args![notice])?;
        }
        attach_package(call, &dependency, &as_usual)?;
    }
    Ok(())
}

fn package_name(call: &mut Call, parameter: &str) -> Result<String> {
    let is_text: bool = call.arg("character.only")?;
    match call.expr(parameter).as_symbol() {
        Some(name) if !is_text => Ok(name.to_string()),
        _ => call.arg(parameter),
    }
}

fn library(call: &mut Call) -> Result<Value> {
    if call.arg("logical.return")? {
        let is_attached = require(call)?;
        return call.invisibly(is_attached);
    } else if call.supplied("help") {
        let name = package_name(call, "help")?;
        return information(call.session, &name);
    } else if !call.supplied("package") {
        let listing = available(call.session).join("\n");
        call.write(&(listing + "\n"))?;
        return call.invisibly(Value::Null);
    }
    let name = package_name(call, "package")?;
    let how = Attaching { position: call.given("pos")?, ..Attaching::of(call)? };
    with_given_libraries(call, |call| attach_package(call, &name, &how))?;
    let attached = attached_packages(call.session);
    call.invisibly(attached)
}

fn require(call: &mut Call) -> Result<Value> {
    let name = package_name(call, "package")?;
    let how = Attaching::of(call)?;
    let attaching = with_given_libraries(call, |call| {
        attempt_in(call, |call| attach_package(call, &name, &how))
    })?;
    let Err(failure) = attaching else { return Ok(true.into()) };
    if !call.arg::<bool>("quietly")? {
        call.warn(&failure.message)?;
    }
    Ok(false.into())
}
