//! Repositories that are laid out as CRAN is.

use crate::eval::Call;
use crate::library::io::archives::MOST_BYTES;
use crate::library::io::compression::unpacking;
use crate::library::io::disk::{cannot_open, cannot_write, without_scheme};
use crate::library::io::web::{fetch, is_address};
use crate::library::loading::attempt::{attempt_in, attempt_until};
use crate::library::loading::description::{Description, version_parts};
use crate::library::loading::libraries::is_package_name;
use crate::value::{Error, Result, Text, Vector};
use crate::{bail, error};
use md5::{Digest, Md5};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

pub const CRAN: &str = "https://cloud.r-project.org";
const LONGEST_INDEX: u64 = 100 << 20;

/// A package as an index describes it.
#[derive(Clone)]
pub struct Offer {
    pub description: Description,
    /// The address of the folder that holds its archive.
    pub folder: String,
}

/// The newest version of each package, by name.
pub type Index = BTreeMap<String, Offer>;

/// The addresses that the argument `repos` gives, where nothing stands for CRAN.
pub fn given_repositories(call: &mut Call) -> Result<Vec<String>> {
    let given: Vector<Text> = call.optional("repos")?.unwrap_or_else(|| vec![CRAN.into()].into());
    Ok(given.iter().map(|address| address.as_str().replace("@CRAN@", CRAN)).collect())
}

/// What the repositories offer. One that cannot be read earns a warning.
pub fn read_indexes(call: &mut Call, repositories: &[String]) -> Result<Index> {
    let mut index = Index::new();
    for repository in repositories {
        let folder = format!("{}/src/contrib", repository.trim_end_matches('/'));
        let text = match attempt_in(call, |call| index_text(call, &folder))? {
            Ok(text) => text,
            Err(setback) => {
                let cause = setback.message;
                call.warn(format!("unable to access index for repository {folder}: {cause}"))?;
                continue;
            }
        };
        for description in Description::all_in(&text) {
            let version = version_parts(description.version());
            let is_newest = |known: &Offer| version_parts(known.description.version()) < version;
            if is_package_name(description.name())
                && version.is_some()
                && description.suits_this_r()
                && index.get(description.name()).is_none_or(is_newest)
            {
                let name = description.name().into();
                index.insert(name, Offer { description, folder: folder.clone() });
            }
        }
    }
    Ok(index)
}

fn index_text(call: &mut Call, folder: &str) -> Result<String> {
    let mut stored = Vec::new();
    let address = format!("{folder}/PACKAGES.gz");
    if attempt_in(call, |call| download(call, &address, &mut stored))?.is_err() {
        stored.clear();
        download(call, &format!("{folder}/PACKAGES"), &mut stored)?;
    }
    let mut plain = Vec::new();
    let reading =
        unpacking(&stored[..]).and_then(|it| it.take(LONGEST_INDEX).read_to_end(&mut plain));
    match reading {
        Ok(length) if (length as u64) < LONGEST_INDEX => Ok(String::from_utf8_lossy(&plain).into()),
        _ => bail!("it is damaged, or longer than 100 MB"),
    }
}

impl Offer {
    /// Downloads the archive to `path`, and checks it against the index.
    pub fn download_to(&self, call: &mut Call, path: &Path) -> Result<()> {
        let (name, version) = (self.description.name(), self.description.version());
        let within = self.description.field("Path").map(|path| format!("/{path}"));
        let address =
            format!("{}{}/{name}_{version}.tar.gz", self.folder, within.unwrap_or_default());
        let sum = download_to(call, &address, path)?;
        match self.description.field("MD5sum") {
            Some(listed) if !listed.eq_ignore_ascii_case(&sum) => {
                bail!("the MD5 checksum of '{address}' is {sum}, and the index gives {listed}")
            }
            _ => Ok(()),
        }
    }
}

/// Gives the MD5 checksum of what it wrote.
pub fn download_to(call: &mut Call, address: &str, path: &Path) -> Result<String> {
    download(call, address, &mut File::create(path).map_err(cannot_write)?)
}

fn download(call: &mut Call, address: &str, out: &mut dyn Write) -> Result<String> {
    let mut measured = Measured { out, length: 0, sum: Md5::new() };
    match address.strip_prefix("file:") {
        Some(rest) => {
            let path = if rest.starts_with("//") { without_scheme(address) } else { rest };
            let mut file =
                File::open(path).map_err(|cause| Error::new(cannot_open(path, &cause)))?;
            io::copy(&mut file, &mut measured).map_err(cannot_write)?;
        }
        // What R gives as a warning, before an error that says less, is the cause.
        None if is_address(address) => {
            let fetching =
                attempt_until("condition", call, |call| fetch(call, address, &mut measured))?;
            fetching.map_err(|setback| Error::new(setback.message))?;
        }
        None => return Err(error!("scheme not supported in URL '{address}'")),
    }
    Ok(measured.sum.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

struct Measured<'a> {
    out: &'a mut dyn Write,
    length: u64,
    sum: Md5,
}

impl Write for Measured<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.length += bytes.len() as u64;
        if self.length > MOST_BYTES {
            return Err(io::Error::other("the download is too large: the limit is 1 GB"));
        }
        self.sum.update(bytes);
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
