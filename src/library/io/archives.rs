//! Zip archives, which may come from anywhere.

use super::disk::{cannot_write, expanded, spelled, write_file};
use super::input::read_bytes;
use crate::eval::{Builtin, Call};
use crate::system::interrupt;
use crate::value::{DataFrame, Error, Result, Text, Value, Vector};
use crate::{args, bail, error};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use zip::ZipArchive;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "unzip(zipfile, files = NULL, list = FALSE, overwrite = TRUE, junkpaths = FALSE, \
     exdir = \".\", unzip = \"internal\", setTimes = FALSE)",
        unzip,
    )
    .unsupported(&["setTimes"])
    .inert(&["files", "overwrite", "junkpaths", "exdir", "unzip"])
    .help("Takes the files out of a zip archive, or lists them.")
    .example("if (file.exists(\"data.zip\")) unzip(\"data.zip\", exdir = \"data\")"),
    Builtin::new("unz(description, filename, open = \"\", encoding = \"native.enc\")", connect)
        .help("A connection that reads one file of a zip archive.")
        .example("if (file.exists(\"data.zip\")) read.csv(unz(\"data.zip\", \"a.csv\"))"),
];

/// The most that an archive may take packed or unpacked.
pub const MOST_BYTES: u64 = 1 << 30;
pub const MOST_FILES: usize = 100_000;

struct Entry {
    index: usize,
    name: String,
    size: u64,
    /// `None` if it would lead out of the folder that it is unpacked in.
    path: Option<PathBuf>,
    is_file: bool,
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    error!("the zip archive cannot be read: {cause}")
}

fn unzip(call: &mut Call) -> Result<Value> {
    let source = call.value("zipfile")?;
    let mut archive =
        ZipArchive::new(Cursor::new(read_bytes(call, &source)?)).map_err(unreadable)?;
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(unreadable)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let size = entry.size();
        let path = entry.enclosed_name();
        let is_file = entry.is_file();
        entries.push(Entry { index, name, size, path, is_file });
    }
    if call.arg("list")? {
        let names = Value::texts(entries.iter().map(|entry| entry.name.as_str()));
        let sizes = entries.iter().map(|entry| entry.size as f64).collect();
        return Ok(DataFrame::from_columns([("Name", names), ("Length", sizes)]).into());
    }
    if let Some(wanted) = call.optional::<Vector<Text>>("files")? {
        if !wanted.iter().all(|name| entries.iter().any(|entry| name == entry.name.as_str())) {
            call.warn("requested file not found in the zip file")?;
        }
        entries.retain(|entry| wanted.iter().any(|name| name == entry.name.as_str()));
    }
    // No link is ever made, so no later entry can be written through one.
    entries.retain(|entry| entry.is_file);
    let total = entries.iter().fold(0, |total: u64, entry| total.saturating_add(entry.size));
    if total > MOST_BYTES || entries.len() > MOST_FILES {
        bail!("the archive is too large: the limits are 1 GB and {MOST_FILES} files");
    } else if let Some(entry) = entries.iter().find(|entry| entry.path.is_none()) {
        bail!("the archive holds {:?}, which is outside the folder", entry.name);
    }
    let folder = expanded(&call.arg::<String>("exdir")?);
    let (overwrites, is_flat): (bool, bool) = (call.arg("overwrite")?, call.arg("junkpaths")?);
    let mut written = Vec::new();
    for Entry { index, size, path, .. } in entries {
        interrupt::poll()?;
        let path = path.unwrap_or_default();
        let inner = path.file_name().filter(|_| is_flat).map_or(path.as_path(), Path::new);
        let destination = folder.join(inner);
        if destination.exists() && !overwrites {
            call.warn(format!("not overwriting file '{}'", spelled(&destination)))?;
            continue;
        }
        // One byte more reaches the end, where the checksum is compared.
        let mut contents = archive.by_index(index).map_err(unreadable)?.take(size + 1);
        let mut bytes = Vec::new();
        if contents.read_to_end(&mut bytes).map_err(unreadable)? as u64 != size {
            return Err(unreadable("a file has another size than it declares"));
        }
        std::fs::create_dir_all(destination.parent().unwrap_or(&folder)).map_err(cannot_write)?;
        write_file(&spelled(&destination), &bytes)?;
        written.push(spelled(&destination));
    }
    call.invisibly(Value::texts(written))
}

/// The file is unpacked among the temporary ones.
fn connect(call: &mut Call) -> Result<Value> {
    let (archive, name): (String, String) = (call.arg("description")?, call.arg("filename")?);
    let folder = call.invoke("tempfile", args![])?;
    let path = call.invoke("unzip", args![archive.as_str(), name.as_str(), "exdir" => folder])?;
    if path.is_empty() {
        bail!("cannot locate file '{name}' in zip file '{archive}'");
    }
    let args = args![path, call.value("open")?, "encoding" => call.value("encoding")?];
    call.invoke("file", args)
}
