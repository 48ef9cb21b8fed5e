//! The places that a package's source may be fetched from.

use crate::eval::{Builtin, Call};
use crate::library::io::expanded;
use crate::library::io::web::is_address;
use crate::library::loading::install::installer::{Installer, Origin};
use crate::value::{Result, Text, Value, Vector};
use crate::{bail, error};
use std::path::{Component, PathBuf};

/// Every package is installed afresh, nothing is built, and dependencies change only if they must.
const INERT: &[&str] =
    &["upgrade", "force", "build", "build_opts", "build_manual", "build_vignettes", "type"];

macro_rules! signature {
    ($start:literal) => {
        concat!(
            $start,
            ", dependencies = NA, upgrade, force = FALSE, quiet = FALSE, build = TRUE, \
             build_opts, build_manual = FALSE, build_vignettes = FALSE, \
             repos = getOption(\"repos\"), type, lib = NULL)"
        )
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        signature!(
            "install_github(repo, ref = \"HEAD\", subdir = NULL, auth_token = NULL, \
             host = \"api.github.com\""
        ),
        |call| install_each(call, "repo", on_github),
    )
    .invisible()
    .unsupported(&["auth_token"])
    .inert(INERT)
    .help("Installs a package from a public repository on GitHub: \"user/repo[/folder][@ref]\".")
    .example("if (FALSE) install_github(\"cran/faraway\")"),
    Builtin::new(signature!("install_url(url, subdir = NULL"), |call| {
        install_each(call, "url", |call, url| Ok(Origin::Address(url.into(), folder(call, "")?)))
    })
    .invisible()
    .inert(INERT)
    .help("Installs a package from the address of its source archive.")
    .example("if (FALSE) install_url(\"https://example.org/tiny_1.0.tar.gz\")"),
    Builtin::new(signature!("install_local(path = \".\""), |call| {
        install_each(call, "path", |_, path| Ok(Origin::Local(expanded(path))))
    })
    .invisible()
    .inert(INERT)
    .help("Installs a package from a source archive or folder, with those that it needs.")
    .example(
        "dir.create(\"tiny\"); writeLines(c(\"Package: tiny\", \"Version: 1.0\"), \
         \"tiny/DESCRIPTION\"); install_local(\"tiny\", lib = tempdir())",
    ),
];

fn install_each(
    call: &mut Call,
    parameter: &str,
    origin: fn(&mut Call, &str) -> Result<Origin>,
) -> Result<Value> {
    let mut installer = Installer::of(call)?;
    for wanted in call.arg::<Vector<Text>>(parameter)?.iter() {
        let origin = origin(call, wanted.as_str())?;
        if !installer.install(call, &origin)? {
            bail!("Failed to install '{wanted}'");
        }
    }
    Ok(Value::Null)
}

/// The package's folder within an archive: `written`, or else the argument `subdir`.
fn folder(call: &mut Call, written: &str) -> Result<PathBuf> {
    let given: Option<String> = call.optional("subdir")?;
    let path = PathBuf::from(given.as_deref().filter(|_| written.is_empty()).unwrap_or(written));
    if !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        bail!("'{}' is not a folder within the archive", path.display());
    }
    Ok(path)
}

fn on_github(call: &mut Call, wanted: &str) -> Result<Origin> {
    let usual: String = call.arg("ref")?;
    let short = wanted.trim_start_matches("https://github.com/");
    let (path, revision) = short.split_once('@').unwrap_or((short, &usual));
    let mut parts = path.splitn(3, '/');
    let (Some(user), Some(repository)) = (parts.next(), parts.next()) else {
        return Err(error!("Invalid git repo specification: '{wanted}'")
            .hint("write \"user/repo\", as it stands in the address on GitHub"));
    };
    let repository = repository.trim_end_matches(".git");
    let address = match call.arg::<String>("host")?.trim_end_matches('/') {
        // The API allows 60 requests an hour from one address, which a class would use up.
        "api.github.com" => {
            format!("https://codeload.github.com/{user}/{repository}/tar.gz/{revision}")
        }
        host => {
            let scheme = if is_address(host) { "" } else { "https://" };
            format!("{scheme}{host}/repos/{user}/{repository}/tarball/{revision}")
        }
    };
    Ok(Origin::Address(address, folder(call, parts.next().unwrap_or_default())?))
}
