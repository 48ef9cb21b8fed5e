//! Unpacking the archive of a package's source, which may come from anywhere.

use crate::library::io::archives::{MOST_BYTES, MOST_FILES};
use crate::library::io::compression::unpacking;
use crate::library::io::disk::reason;
use crate::system::interrupt;
use crate::value::Result;
use crate::{bail, error};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};
use tar::EntryType;

/// Unpacks `archive` into the empty folder `scratch`, and gives the one folder that it held.
pub fn unpack(archive: &Path, scratch: &Path) -> Result<PathBuf> {
    let unreadable = |cause: io::Error| error!("its archive cannot be read: {}", reason(&cause));
    let file = File::open(archive).map_err(unreadable)?;
    // Long names and skipped entries take up room too.
    let plain = unpacking(BufReader::new(file)).map_err(unreadable)?.take(2 * MOST_BYTES);
    let mut entries = tar::Archive::new(plain);
    let mut root: Option<PathBuf> = None;
    let mut bytes: u64 = 0;
    for (count, entry) in entries.entries().map_err(unreadable)?.enumerate() {
        interrupt::poll()?;
        let mut entry = entry.map_err(unreadable)?;
        bytes = bytes.saturating_add(entry.size());
        if bytes > MOST_BYTES || count == MOST_FILES {
            bail!("its archive is too large: the limits are 1 GB and {MOST_FILES} files");
        }
        let path = inner_path(&entry.path().map_err(unreadable)?)?;
        let kind = entry.header().entry_type();
        if matches!(kind, EntryType::Symlink | EntryType::Link) {
            let target = entry.link_name().map_err(unreadable)?.unwrap_or_default();
            check_link(&path, &target)?;
        }
        // No link is ever made, so no later entry can be written through one.
        if !kind.is_file() || path.iter().count() < 2 {
            continue;
        }
        let top: PathBuf = path.iter().take(1).collect();
        if *root.get_or_insert_with(|| top.clone()) != top {
            bail!("its archive holds '{}', which is outside the package", path.display());
        }
        write(&scratch.join(&path), &mut entry).map_err(unreadable)?;
    }
    root.map(|root| scratch.join(root)).ok_or_else(|| error!("its archive holds no package"))
}

fn inner_path(path: &Path) -> Result<PathBuf> {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    if !parts.clone().all(|part| matches!(part, Component::Normal(_))) {
        bail!("its archive holds '{}', which is outside the package", path.display());
    }
    Ok(parts.collect())
}

fn check_link(path: &Path, target: &Path) -> Result<()> {
    let ups = target.components().filter(|part| *part == Component::ParentDir).count();
    if target.has_root() || ups + 2 > path.iter().count() {
        bail!("its archive holds the link '{}', which leads outside the package", path.display());
    }
    Ok(())
}

fn write(path: &Path, contents: &mut dyn Read) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    io::copy(contents, &mut File::create(path)?).map(drop)
}
