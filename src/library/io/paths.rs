//! Asking about files and folders.

use super::disk::{self, expanded, reason};
use crate::eval::{Builtin, Call, Session};
use crate::system::interrupt;
use crate::value::order::collate;
use crate::value::{DataFrame, Element, Logical, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};
// The standard library's starts a path with `\\?\`, after which `/` is no separator.
#[cfg(windows)]
use dunce::canonicalize;
use std::fs::Metadata;
#[cfg(not(windows))]
use std::fs::canonicalize;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, is_separator};
use std::time::UNIX_EPOCH;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("file.exists(...)", |call| {
        Ok(about(&paths(call)?, |it| Logical::from(it.is_some())))
    })
    .help("Whether each file exists.")
    .example("file.exists(\"absent.csv\")"),
    Builtin::new("dir.exists(paths)", |call| {
        Ok(about(&call.arg::<Vector<Text>>("paths")?, |it| {
            Logical::from(it.is_some_and(|it| it.is_dir()))
        }))
    })
    .help("Whether each folder exists.")
    .example("dir.exists(tempdir())"),
    Builtin::new("file.size(...)", |call| Ok(about(&paths(call)?, size)))
        .help("The size of each file, in bytes.")
        .example("writeLines(\"one\", \"a.txt\"); file.size(\"a.txt\")"),
    Builtin::new("file.mtime(...)", |call| Ok(times_of_change(&paths(call)?)))
        .help("When each file was last changed.")
        .example("writeLines(\"one\", \"a.txt\"); file.mtime(\"a.txt\")"),
    Builtin::new("file.info(..., extra_cols = TRUE)", file_info)
        .inert(&["extra_cols"])
        .help("Each file's size, whether it is a folder, and when it was last changed.")
        .example("file.info(tempdir())$isdir"),
    Builtin::new(
        "list.files(path = \".\", pattern = NULL, all.files = FALSE, full.names = FALSE, \
         recursive = FALSE, ignore.case = FALSE, include.dirs = FALSE, no.. = FALSE)",
        list_files,
    )
    .inert(&["full.names", "ignore.case"])
    .help("The names of the files in a folder.")
    .example("list.files(pattern = \"csv$\")"),
    Builtin::new(
        "dir(path = \".\", pattern = NULL, all.files = FALSE, full.names = FALSE, \
         recursive = FALSE, ignore.case = FALSE, include.dirs = FALSE, no.. = FALSE)",
        list_files,
    )
    .inert(&["full.names", "ignore.case"])
    .help("The names of the files in a folder.")
    .example("dir()"),
    Builtin::new("list.dirs(path = \".\", full.names = TRUE, recursive = TRUE)", list_folders)
        .help("A folder, and the folders in it.")
        .example("list.dirs()"),
    Builtin::new("Sys.glob(paths, dirmark = FALSE)", matching_paths)
        .unsupported(&["dirmark"])
        .help("The paths that match patterns with * and ?.")
        .example("Sys.glob(\"*.csv\")"),
    Builtin::new("getwd()", |_| Ok(working_folder()))
        .help("The working directory, where files with no folder in their names are.")
        .example("getwd()"),
    Builtin::new("setwd(dir)", set_working_folder)
        .invisible()
        .help("Changes the working directory, and gives the old one.")
        .example("old <- setwd(tempdir()); setwd(old)"),
    Builtin::new("path.expand(path)", |call| {
        let paths: Vector<Text> = call.arg("path")?;
        Ok(paths
            .iter()
            .map(|path| Text::from(path.get().map(|path| spelled(&expanded(path)))))
            .collect())
    })
    .help("A path with its leading ~ written out.")
    .example("path.expand(\"~\")"),
    Builtin::new("normalizePath(path, winslash = \"\\\\\", mustWork = NA)", normalize)
        .help("A file's full path, with links followed.")
        .example("normalizePath(\".\")"),
    Builtin::new("tempdir(check = FALSE)", |call| Ok(scratch_folder(call.session)?.into()))
        .inert(&["check"])
        .help("A private folder that is removed when betahat ends.")
        .example("tempdir()"),
    Builtin::new("nullfile()", |_| Ok(if cfg!(windows) { "nul:" } else { "/dev/null" }.into()))
        .help("The name of the file that discards what is written to it.")
        .example("nullfile()"),
    Builtin::new("tempfile(pattern = \"file\", tmpdir = tempdir(), fileext = \"\")", scratch_names)
        .help("A name for a temporary file.")
        .example("tempfile(fileext = \".csv\")"),
    Builtin::new("file_test(op, x)", |call| {
        let test = match call.choice_among("op", &["-f", "-d"])? {
            "-f" => Metadata::is_file,
            _ => Metadata::is_dir,
        };
        let paths: Vector<Text> = call.arg("x")?;
        Ok(about(&paths, |it| Logical::from(it.is_some_and(|it| test(&it)))))
    })
    .help("Whether each path is a file (\"-f\") or a folder (\"-d\").")
    .example("file_test(\"-d\", tempdir())"),
];

fn spelled(path: &Path) -> Text {
    disk::spelled(path).into()
}

/// The paths in `...`.
pub fn paths(call: &mut Call) -> Result<Vec<Text>> {
    let dots = call.dots()?;
    let each = dots
        .iter()
        .map(|arg| arg.value.elements::<Text>().ok_or_else(|| error!("invalid 'file' argument")));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}

fn about<T: Element>(paths: &[Text], fact: impl Fn(Option<Metadata>) -> T) -> Value {
    paths
        .iter()
        .map(|path| fact(path.get().and_then(|path| expanded(path).metadata().ok())))
        .collect()
}

fn size(file: Option<Metadata>) -> f64 {
    file.map_or(NA_REAL, |file| file.len() as f64)
}

fn times_of_change(paths: &[Text]) -> Value {
    let since_epoch = |file: Metadata| file.modified().ok()?.duration_since(UNIX_EPOCH).ok();
    about(paths, |file| file.and_then(since_epoch).map_or(NA_REAL, |time| time.as_secs_f64()))
        .with_class(&["POSIXct", "POSIXt"])
}

fn file_info(call: &mut Call) -> Result<Value> {
    let paths = paths(call)?;
    let frame = DataFrame::from_columns([
        ("size", about(&paths, size)),
        ("isdir", about(&paths, |file| Logical::from(file.map(|file| file.is_dir())))),
        ("mtime", times_of_change(&paths)),
    ]);
    Ok(frame.with_row_names(paths).into())
}

/// What `list.files` is asked to include.
struct Listing {
    hidden: bool,
    recursive: bool,
    folders: bool,
    dots: bool,
}

impl Listing {
    /// Adds the name of each entry of `folder`, and its path from there, which starts with `prefix`.
    fn gather(&self, folder: &Path, prefix: &str, found: &mut Vec<(Text, Text)>) -> Result<()> {
        interrupt::poll()?;
        let Ok(entries) = folder.read_dir() else { return Ok(()) };
        let dots =
            [".", ".."].into_iter().filter(|_| self.dots && !self.recursive).map(String::from);
        let names = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
        for name in dots.chain(names).filter(|name| self.hidden || !name.starts_with('.')) {
            let descends = self.recursive && folder.join(&name).is_dir();
            if descends {
                self.gather(&folder.join(&name), &format!("{prefix}{name}/"), found)?;
            }
            if !descends || self.folders {
                found.push((name.as_str().into(), format!("{prefix}{name}").into()));
            }
        }
        Ok(())
    }
}

fn list_files(call: &mut Call) -> Result<Value> {
    let listing = Listing {
        hidden: call.arg("all.files")?,
        recursive: call.arg("recursive")?,
        folders: call.arg("include.dirs")?,
        dots: !call.arg::<bool>("no..")?,
    };
    let mut found = Vec::new();
    for folder in call.arg::<Vector<Text>>("path")?.iter().filter_map(Text::get).map(expanded) {
        let prefix =
            if call.arg("full.names")? { format!("{}/", spelled(&folder)) } else { String::new() };
        listing.gather(&folder, &prefix, &mut found)?;
    }
    let (names, mut paths): (Vec<Text>, Vec<Text>) = found.into_iter().unzip();
    if let Some(pattern) = call.optional::<Value>("pattern")? {
        let args = args![pattern, names, "ignore.case" => call.value("ignore.case")?];
        let matches: Vector<Logical> = call.invoke("grepl", args)?.into_vector()?;
        paths = paths
            .into_iter()
            .zip(&matches)
            .filter(|(_, it)| it.is_true())
            .map(|(path, _)| path)
            .collect();
    }
    paths.sort_by(|a, b| collate(a.as_str(), b.as_str()));
    Ok(paths.into())
}

fn list_folders(call: &mut Call) -> Result<Value> {
    let (recursive, full): (bool, bool) = (call.arg("recursive")?, call.arg("full.names")?);
    let listing = Listing { hidden: true, recursive, folders: true, dots: false };
    let mut paths = Vec::new();
    for folder in call.arg::<Vector<Text>>("path")?.iter().filter_map(Text::get).map(expanded) {
        let mut found = Vec::new();
        listing.gather(&folder, "", &mut found)?;
        let own = if full { disk::spelled(&folder) } else { String::new() };
        let inner = found.iter().map(|(_, path)| path.as_str());
        for path in inner.filter(|path| folder.join(path).is_dir()) {
            paths.push(if full { format!("{own}/{path}") } else { path.into() });
        }
        paths.extend((recursive && folder.is_dir()).then_some(own));
    }
    paths.sort_by(|a, b| collate(a, b));
    Ok(Value::texts(paths))
}

fn matching_paths(call: &mut Call) -> Result<Value> {
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..Default::default() };
    let patterns: Vector<Text> = call.arg("paths")?;
    let matches = patterns
        .iter()
        .filter_map(Text::get)
        .filter_map(|pattern| glob::glob_with(&expanded(pattern).to_string_lossy(), options).ok());
    Ok(Value::texts(matches.flatten().flatten().map(|path| spelled(&path))))
}

fn working_folder() -> Value {
    std::env::current_dir().ok().map(|folder| spelled(&folder)).into()
}

fn set_working_folder(call: &mut Call) -> Result<Value> {
    let (old, folder) = (working_folder(), call.arg::<String>("dir")?);
    std::env::set_current_dir(expanded(&folder)).map(|()| old).map_err(|cause| {
        error!("cannot change working directory").hint(format!("{folder:?}: {}", reason(&cause)))
    })
}

fn normalize(call: &mut Call) -> Result<Value> {
    let (paths, must_work): (Vector<Text>, Logical) = (call.arg("path")?, call.arg("mustWork")?);
    let slash: String = call.arg("winslash")?;
    let separator = if cfg!(windows) { slash.as_str() } else { "/" };
    let written = |path: &Path| Text::from(path.to_string_lossy().replace(is_separator, separator));
    let full = |(path, i): (&Text, usize)| {
        let Some(path) = path.get().map(expanded) else { return Ok(Text::NA) };
        canonicalize(&path).map(|full| written(&full)).or_else(|cause| {
            let complaint = format!("path[{i}]={path:?}: {}", reason(&cause));
            match must_work {
                Logical::True => bail!("{complaint}"),
                Logical::Na => call.warn(complaint)?,
                Logical::False => {}
            }
            Ok(written(&path))
        })
    };
    paths.iter().zip(1..).map(full).collect()
}

#[derive(Default)]
struct Scratch(Option<tempfile::TempDir>);

fn scratch_folder(session: &mut Session) -> Result<Text> {
    let Scratch(made) = session.state();
    let folder = match made.take() {
        Some(folder) => folder,
        None => {
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            let made = builder.prefix("betahat").tempdir();
            made.map_err(|cause| error!("cannot create a temporary folder: {}", reason(&cause)))?
        }
    };
    Ok(spelled(made.insert(folder).path()))
}

pub fn remove_scratch_folder(session: &mut Session) {
    *session.state() = Scratch(None);
}

fn scratch_names(call: &mut Call) -> Result<Value> {
    let folders = match call.given::<Vector<Text>>("tmpdir")? {
        Some(folders) => folders,
        None => vec![scratch_folder(call.session)?].into(),
    };
    let parts: [Vector<Text>; 3] = [folders, call.arg("pattern")?, call.arg("fileext")?];
    if parts.iter().any(|part| part.is_empty()) {
        bail!("'pattern', 'tmpdir' and 'fileext' must not be empty");
    }
    let name = |i: usize| {
        let [folder, start, end] = parts.each_ref().map(|part| &part[i % part.len()]);
        format!("{folder}/{start}{:016x}{end}", RandomState::new().hash_one(i))
    };
    Ok(Value::texts((0..parts.iter().map(|part| part.len()).max().unwrap_or(0)).map(name)))
}
