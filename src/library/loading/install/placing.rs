//! Putting a package into a library, whole or not at all.

use super::layout::{Layout, MADE_BY, cannot_change};
use crate::eval::{Console, Session};
use crate::library::language::options::set_defaults;
use crate::library::loading::description::Description;
use crate::library::loading::libraries::{Libraries, holds_package, own_library, packages_in};
use crate::library::loading::loader::load_namespace;
use crate::library::{self, io};
use crate::value::{Error, Jump, Result, number};
use crate::{bail, error};
use std::fs;
use std::io::sink;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

fn is_ours(folder: &Path) -> bool {
    Description::of(folder).is_ok_and(|description| description.field(MADE_BY).is_some())
}

/// The first library that can be written to. One of GNU R's is passed over, since a copy without
/// its compiled code would break R's use of the package.
pub fn usual_library(session: &mut Session) -> PathBuf {
    let is_usable = |library: &&PathBuf| {
        packages_in(library).iter().all(|folder| is_ours(folder)) && scratch_in(library).is_ok()
    };
    session.state::<Libraries>().paths.iter().find(is_usable).cloned().unwrap_or_else(own_library)
}

/// A folder that goes when it is dropped, and from which a package can be renamed into place.
pub fn scratch_in(library: &Path) -> Result<TempDir> {
    fs::create_dir_all(library)
        .and_then(|()| tempfile::Builder::new().prefix(".installing").tempdir_in(library))
        .map_err(|cause| cannot_change(library, &cause))
}

/// Installs the source in `source`, and gives the cause of each thing that had to be left out.
pub fn place(
    session: &mut Session,
    source: &Path,
    description: &Description,
    library: &Path,
) -> Result<Vec<String>> {
    let name = description.name();
    let destination = library.join(name);
    if destination.exists() && !is_ours(&destination) {
        let maker = if holds_package(&destination) { "GNU R's copy" } else { "another folder" };
        bail!("'{}' is {maker}, which betahat does not replace", destination.display());
    }
    let scratch = scratch_in(library)?;
    let target = scratch.path().join(name);
    fs::create_dir(&target).map_err(|cause| cannot_change(&target, &cause))?;
    let mut paths = vec![scratch.path().into(), library.into()];
    paths.extend_from_slice(&session.state::<Libraries>().paths);
    let left_out = apart(session, &paths[1..], |session| {
        Layout { session, source, target: &target, description }.make()
    })?;
    apart(session, &paths, |session| load_namespace(session, name).map(drop))?;

    let old = scratch.path().join("old version");
    if destination.exists() {
        fs::rename(&destination, &old).map_err(|cause| cannot_change(&destination, &cause))?;
    }
    if let Err(cause) = fs::rename(&target, &destination) {
        _ = fs::rename(&old, &destination);
        return Err(cannot_change(&destination, &cause));
    }
    Ok(left_out)
}

/// Does `work` in a silent session of its own, which finds packages in `libraries`.
fn apart<T>(
    session: &Session,
    libraries: &[PathBuf],
    work: impl FnOnce(&mut Session) -> Result<T>,
) -> Result<T> {
    let scipen = number::scipen();
    let console = Console::new(sink(), sink());
    let mut own = Session::new(&library::BUILTINS, session.packages.built_in, console);
    set_defaults(&mut own);
    own.state::<Libraries>().paths = libraries.to_vec();
    let result = work(&mut own).map_err(|error| match (error.failure(), error.target()) {
        (Some(failure), _) => Error::new(&failure.message),
        (_, Some(Jump::Interrupt)) => error,
        _ => error!("its code left off before its end"),
    });
    _ = io::finish(&mut own);
    number::set_scipen(scipen);
    result
}
