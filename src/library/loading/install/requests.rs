//! Asking for packages to be installed, brought up to date or removed.

use super::installer::{Installer, Origin, given_library};
use super::layout::cannot_change;
use super::repository::{CRAN, given_repositories, read_indexes};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::io::expanded;
use crate::library::io::web::is_address;
use crate::library::loading::description::{Description, version_parts};
use crate::library::loading::inventory::table_of;
use crate::library::loading::libraries::{
    forget_copy, holds_package, is_package_name, packages_in,
};
use crate::value::{Result, Text, Value, Vector};
use std::path::PathBuf;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "install.packages(pkgs, lib = NULL, repos = getOption(\"repos\"), contriburl, method, \
         available = NULL, destdir = NULL, dependencies = NA, type, configure.args, \
         configure.vars, clean = FALSE, Ncpus, verbose, libs_only = FALSE, INSTALL_opts, \
         quiet = FALSE, keep_outputs = FALSE, ...)",
        |call| install(call).map(|_| Value::Null),
    )
    .invisible()
    .unsupported(&["contriburl", "available", "destdir", "libs_only"])
    .inert(&[
        "method",
        "type",
        "configure.args",
        "configure.vars",
        "clean",
        "Ncpus",
        "verbose",
        "INSTALL_opts",
        "keep_outputs",
    ])
    .help(
        "Installs packages and those that they need: by name from CRAN or from repos, \
         or from a source archive or folder. Compiled code is left out.",
    )
    .example(
        "dir.create(\"tiny\"); writeLines(c(\"Package: tiny\", \"Version: 1.0\"), \
         \"tiny/DESCRIPTION\"); install.packages(\"tiny\", lib = tempdir(), repos = NULL)",
    ),
    Builtin::new(
        ".installOrFail(pkgs, lib = NULL, repos = getOption(\"repos\"), dependencies = NA, \
         quiet = FALSE)",
        |call| if install(call)? { Ok(Value::Null) } else { bail!("not all was installed") },
    ),
    Builtin::new(
        "update.packages(lib.loc = NULL, repos = getOption(\"repos\"), ask = TRUE, \
         checkBuilt = FALSE, lib = lib.loc, dependencies = NA, quiet = FALSE, type)",
        update,
    )
    .invisible()
    .inert(&["ask", "checkBuilt", "type", "lib.loc"])
    .help("Installs the newer version of each installed package that has one.")
    .example("update.packages(tempdir(), repos = character())"),
    Builtin::new("available.packages(contriburl, type, repos = getOption(\"repos\"))", available)
        .unsupported(&["contriburl"])
        .inert(&["type"])
        .help("The packages that the repositories offer, one to a row.")
        .example("dim(available.packages(repos = character()))"),
    Builtin::new("chooseCRANmirror(graphics, ind = NULL, local.only = FALSE)", |call| {
        let cloud = Value::named([("CRAN", Text::from(CRAN))]);
        call.session.options.insert("repos".into(), cloud);
        Ok(Value::Null)
    })
    .invisible()
    .inert(&["graphics", "ind", "local.only"])
    .help("Sets the option repos to CRAN's own address, which leads to a mirror nearby.")
    .example("chooseCRANmirror(ind = 1)"),
    Builtin::new("remove.packages(pkgs, lib = NULL)", remove)
        .invisible()
        .help("Removes installed packages.")
        .example("try(remove.packages(\"tiny\", lib = tempdir()))"),
];

const OFFERED: [&str; 10] = [
    "Package",
    "Version",
    "Priority",
    "Depends",
    "Imports",
    "LinkingTo",
    "Suggests",
    "License",
    "MD5sum",
    "NeedsCompilation",
];

/// Says whether all were installed.
fn install(call: &mut Call) -> Result<bool> {
    let wanted: Vector<Text> = call.arg("pkgs")?;
    let is_offline = call.supplied("repos") && call.value("repos")?.is_null();
    let mut installer = Installer::of(call)?;
    if is_offline {
        installer = installer.offline();
    }
    let mut succeeded = true;
    for wanted in wanted.iter().map(Text::as_str) {
        let is_archive = wanted.ends_with(".tar.gz") || wanted.ends_with(".tgz");
        let origin = if is_address(wanted) {
            Origin::Address(wanted.into(), PathBuf::new())
        } else if is_offline || is_archive || wanted.contains(['/', '\\']) || wanted == "." {
            Origin::Local(expanded(wanted))
        } else {
            Origin::Named(wanted.into())
        };
        succeeded &= installer.install(call, &origin)?;
    }
    Ok(succeeded)
}

fn update(call: &mut Call) -> Result<Value> {
    let mut installer = Installer::of(call)?;
    for folder in packages_in(installer.library()) {
        let copy = Description::of(&folder)?;
        let offered = installer.index(call)?.get(copy.name()).map(|it| it.description.version());
        if offered.and_then(version_parts) > version_parts(copy.version()) {
            installer.install(call, &Origin::Named(copy.name().into()))?;
        }
    }
    Ok(Value::Null)
}

fn available(call: &mut Call) -> Result<Value> {
    let repositories = given_repositories(call)?;
    let mut rows = Vec::new();
    for mut offer in read_indexes(call, &repositories)?.into_values() {
        offer.description.set("Repository", &offer.folder);
        rows.push(offer.description);
    }
    Ok(table_of(&rows, OFFERED.into_iter().chain(["Repository"]).map(Text::from).collect()))
}

fn remove(call: &mut Call) -> Result<Value> {
    let names: Vector<Text> = call.arg("pkgs")?;
    let library = given_library(call)?;
    let is_there = |name: &str| is_package_name(name) && holds_package(&library.join(name));
    if let Some(absent) = names.iter().find(|name| !is_there(name.as_str())) {
        bail!("there is no package called ‘{absent}’ in {}", library.display());
    }
    for name in names.iter().map(Text::as_str).filter(|name| is_there(name)) {
        let folder = library.join(name);
        std::fs::remove_dir_all(&folder).map_err(|cause| cannot_change(&folder, &cause))?;
        if call.session.packages.loaded().iter().all(|namespace| namespace.name != name) {
            forget_copy(call.session, name);
        }
    }
    Ok(Value::Null)
}
