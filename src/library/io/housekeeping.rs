//! Making, moving and removing files and folders.

use super::disk::{Draft, cannot_write, expanded, reason};
use super::paths::paths;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::value::{Logical, Result, Text, Value, Vector};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("file.create(..., showWarnings = TRUE)", |call| {
        let (paths, warns) = (paths(call)?, call.arg("showWarnings")?);
        attempt(call, &paths, "create file", warns, &mut |_, path| File::create(path).map(drop))
    })
    .help("Makes empty files.")
    .example("file.create(\"a.txt\")"),
    Builtin::new(
        "dir.create(path, showWarnings = TRUE, recursive = FALSE, mode = \"0777\")",
        create_folder,
    )
    .unsupported(&["mode"])
    .invisible()
    .inert(&["recursive"])
    .help("Makes a folder.")
    .example("dir.create(\"results\")"),
    Builtin::new("file.remove(...)", |call| {
        let paths = paths(call)?;
        attempt(call, &paths, "remove file", true, &mut |_, path| {
            remove(path, |path| fs::remove_dir(path))
        })
    })
    .help("Deletes files.")
    .example("file.create(\"a.txt\"); file.remove(\"a.txt\")"),
    Builtin::new("unlink(x, recursive = FALSE, force = FALSE, expand = TRUE)", unlink)
        .invisible()
        .inert(&["force"])
        .help("Deletes files, whose names may hold * and ?, and with recursive = TRUE folders.")
        .example("file.create(\"a.tmp\"); unlink(\"*.tmp\")"),
    Builtin::new("file.rename(from, to)", rename)
        .help("Gives files other names.")
        .example("file.create(\"a.txt\"); file.rename(\"a.txt\", \"b.txt\")"),
    Builtin::new(
        "file.copy(from, to, overwrite = FALSE, recursive = FALSE, copy.mode = TRUE, \
         copy.date = FALSE)",
        copy,
    )
    .unsupported(&["recursive", "copy.date"])
    .help("Copies files to other names, or into a folder.")
    .example("file.create(\"a.txt\"); file.copy(\"a.txt\", \"b.txt\")"),
];

/// Whether `act` succeeds on each path, which it is given with its position.
fn attempt(
    call: &mut Call,
    paths: &[Text],
    doing: &str,
    warns: bool,
    act: &mut dyn FnMut(usize, &Path) -> io::Result<()>,
) -> Result<Value> {
    let one = |(i, path): (usize, &Text)| {
        let outcome = path.get().map(|path| act(i, &expanded(path)));
        if let Some(Err(cause)) = &outcome
            && warns
        {
            call.warn(format!("cannot {doing} '{path}', reason '{}'", reason(cause)))?;
        }
        Ok(Logical::from(matches!(outcome, Some(Ok(())))))
    };
    paths.iter().enumerate().map(one).collect()
}

fn create_folder(call: &mut Call) -> Result<Value> {
    let (path, warns): (String, bool) = (call.arg("path")?, call.arg("showWarnings")?);
    if expanded(&path).exists() {
        if warns {
            call.warn(format!("'{path}' already exists"))?;
        }
        return Ok(false.into());
    }
    let recursive = call.arg("recursive")?;
    attempt(call, &[path.into()], "create dir", warns, &mut |_, path| {
        fs::DirBuilder::new().recursive(recursive).create(path)
    })
}

/// A link is removed itself, whatever it leads to.
fn remove(path: &Path, remove_folder: impl Fn(&Path) -> io::Result<()>) -> io::Result<()> {
    if path.symlink_metadata()?.is_dir() { remove_folder(path) } else { fs::remove_file(path) }
}

/// Whether the home folder is in `folder`, by whatever links either is reached.
fn holds_home(folder: &Path) -> io::Result<bool> {
    let full = folder.canonicalize()?;
    let Some(home) = crate::system::home() else { return Ok(false) };
    Ok(home.ancestors().flat_map(Path::canonicalize).any(|step| step.starts_with(&full)))
}

/// Whether `path` is a step of the home folder's own path, which may be a link.
fn is_way_home(path: &Path) -> bool {
    let full = std::path::absolute(path);
    crate::system::home().is_some_and(|home| full.is_ok_and(|full| home.starts_with(full)))
}

fn unlink(call: &mut Call) -> Result<Value> {
    let (patterns, recursive): (Vector<Text>, bool) = (call.arg("x")?, call.arg("recursive")?);
    let (expands, mut failed) = (call.arg::<bool>("expand")?, false);
    let remove_folder = |folder: &Path| {
        if recursive && !holds_home(folder)? && folder.file_name().is_some() {
            fs::remove_dir_all(folder)
        } else {
            Err(io::ErrorKind::IsADirectory.into())
        }
    };
    for pattern in patterns.iter().filter_map(Text::get) {
        for path in if expands { matching(&expanded(pattern)) } else { vec![pattern.into()] } {
            failed |= is_way_home(&path)
                || remove(&path, remove_folder)
                    .is_err_and(|cause| cause.kind() != io::ErrorKind::NotFound);
        }
    }
    Ok(i32::from(failed).into())
}

/// The paths that a pattern with wildcards stands for. As in a shell, they skip hidden files.
fn matching(pattern: &Path) -> Vec<PathBuf> {
    let options =
        glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let spelled = pattern.to_str().filter(|it| it.contains(['*', '?', '[']) && !pattern.exists());
    match spelled.and_then(|pattern| glob::glob_with(&pattern.replace("**", "*"), options).ok()) {
        Some(paths) => paths.flatten().collect(),
        None => vec![pattern.into()],
    }
}

fn rename(call: &mut Call) -> Result<Value> {
    let (from, to): (Vector<Text>, Vector<Text>) = (call.arg("from")?, call.arg("to")?);
    if from.len() != to.len() {
        bail!("'from' and 'to' are of different lengths");
    }
    attempt(call, &from, "rename file", true, &mut |i, path| {
        fs::rename(path, expanded(to[i].as_str()))
    })
}

fn copy(call: &mut Call) -> Result<Value> {
    let (from, to): (Vector<Text>, Vector<Text>) = (call.arg("from")?, call.arg("to")?);
    let (overwrites, keeps_mode): (bool, bool) = (call.arg("overwrite")?, call.arg("copy.mode")?);
    let folder = match &to[..] {
        [only] => Some(expanded(only.as_str())).filter(|folder| folder.is_dir()),
        _ => None,
    };
    if folder.is_none() && from.len() > to.len() {
        bail!("more 'from' files than 'to' files");
    }
    let from: Vec<Text> = from.iter().cycle().take(from.len().max(to.len())).cloned().collect();
    attempt(call, &from, "copy file", false, &mut |i, source| {
        let destination = match &folder {
            Some(folder) => folder.join(source.file_name().unwrap_or_default()),
            None => expanded(to[i].as_str()),
        };
        if destination.exists() && !overwrites {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let mut file = File::open(source)?;
        let draft = Draft::open(&destination.to_string_lossy(), false)?;
        let copied =
            draft.write(&mut |out| io::copy(&mut file, out).map(drop).map_err(cannot_write));
        copied.map_err(|_| io::ErrorKind::Other)?;
        if keeps_mode && cfg!(not(target_os = "wasi")) && destination.is_file() {
            fs::set_permissions(destination, file.metadata()?.permissions())?;
        }
        Ok(())
    })
}
