//! The folders in which packages are installed.

use super::installed::Installed;
use crate::eval::{Builtin, Call, Session, is_default_package};
use crate::library::io::disk::{expanded, spelled};
use crate::system::folders_in;
use crate::value::{Result, Text, Value, Vector};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(".libPaths(new, include.site = TRUE)", set_paths)
        .inert(&["include.site"])
        .help("The folders in which packages are looked for, in order; given new, sets them.")
        .example(".libPaths()"),
    Builtin::constant(".Library", |_| Ok(spelled(&own_library()).into()))
        .help("betahat's own folder for packages, which is looked in last."),
];

pub struct Libraries {
    pub paths: Vec<PathBuf>,
    /// The copies that the session uses, which stay the same whatever becomes of the paths.
    opened: FxHashMap<String, Rc<Installed>>,
}

impl Default for Libraries {
    fn default() -> Self {
        let listed = ["R_LIBS", "R_LIBS_USER", "R_LIBS_SITE"].into_iter().flat_map(folders_in);
        let paths = listed.map(|path| expanded(&path.to_string_lossy()));
        Self { paths: usable(paths), opened: FxHashMap::default() }
    }
}

/// Where packages are installed if no other place will do. It is made when it is first needed.
pub fn own_library() -> PathBuf {
    crate::system::home().unwrap_or_default().join(".betahat").join("library")
}

/// Those of `folders` that exist, each once, and then betahat's own.
fn usable(folders: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let existing = folders.filter(|folder| folder.is_dir());
    let mut paths = Vec::new();
    for path in existing.flat_map(std::path::absolute).chain([own_library()]) {
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    paths
}

fn folders(names: &Vector<Text>) -> impl Iterator<Item = PathBuf> {
    names.iter().map(|name| expanded(name.as_str()).components().collect())
}

fn set_paths(call: &mut Call) -> Result<Value> {
    let new: Option<Vector<Text>> = call.optional("new")?;
    let Libraries { paths, .. } = call.session.state();
    if let Some(new) = &new {
        *paths = usable(folders(new));
    }
    let paths = Value::texts(paths.iter().map(|path| spelled(path)));
    if new.is_some() { call.invisibly(paths) } else { Ok(paths) }
}

/// Does `work` with the libraries that the argument `lib.loc` gives before the usual ones.
pub fn with_given_libraries<T>(
    call: &mut Call,
    work: impl FnOnce(&mut Call) -> Result<T>,
) -> Result<T> {
    let Some(given) = call.optional::<Vector<Text>>("lib.loc")? else { return work(call) };
    let Libraries { paths, .. } = call.session.state();
    let usual = paths.clone();
    *paths = usable(folders(&given).chain(usual.clone()));
    let result = work(call);
    call.session.state::<Libraries>().paths = usual;
    result
}

/// Whether a package may have this name, which therefore leads out of no folder.
pub fn is_package_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '.')
        && !name.ends_with('.')
}

pub fn holds_package(folder: &Path) -> bool {
    folder.join("Meta/package.rds").is_file()
}

/// The folders of the packages in one library, in the order of their names.
pub fn packages_in(library: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(library).into_iter().flatten().flatten();
    let named = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_package_name));
    let mut folders: Vec<PathBuf> = named.map(|entry| entry.path()).collect();
    folders.retain(|folder| holds_package(folder));
    folders.sort();
    folders
}

/// The folder of the installed copy that is in use, or that would be.
pub fn folder_of(session: &mut Session, name: &str) -> Option<PathBuf> {
    let Libraries { paths, opened } = session.state();
    if let Some(copy) = opened.get(name) {
        return Some(copy.folder.clone());
    } else if !is_package_name(name) {
        return None;
    }
    paths.iter().map(|library| library.join(name)).find(|folder| holds_package(folder))
}

/// The installed copy of a package. GNU R's copies of its default packages are of no use here.
pub fn installed_copy(session: &mut Session, name: &str) -> Result<Option<Rc<Installed>>> {
    if let Some(copy) = session.state::<Libraries>().opened.get(name) {
        return Ok(Some(copy.clone()));
    } else if is_default_package(name) {
        return Ok(None);
    }
    let Some(folder) = folder_of(session, name) else { return Ok(None) };
    let copy = Rc::new(Installed::open(name, folder)?);
    session.state::<Libraries>().opened.insert(name.into(), copy.clone());
    Ok(Some(copy))
}

/// Has the next use of a package look for it afresh.
pub fn forget_copy(session: &mut Session, name: &str) {
    session.state::<Libraries>().opened.remove(name);
}
