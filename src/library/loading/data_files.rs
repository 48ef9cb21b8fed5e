//! The files in a package's folder `data`.

use crate::args;
use crate::eval::Session;
use crate::library::io::disk::spelled;
use crate::value::{Env, Result};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
enum Format {
    Code,
    Saved,
    /// With this between its fields, or white space.
    Table(&'static str),
}

/// In the order in which they are tried.
const FORMATS: [(&str, Format); 10] = [
    ("R", Format::Code),
    ("r", Format::Code),
    ("RData", Format::Saved),
    ("rdata", Format::Saved),
    ("rda", Format::Saved),
    ("tab", Format::Table("")),
    ("txt", Format::Table("")),
    ("TXT", Format::Table("")),
    ("csv", Format::Table(";")),
    ("CSV", Format::Table(";")),
];

pub struct DataFile {
    /// The name that `data` knows it by.
    pub name: String,
    path: PathBuf,
    format: Format,
}

impl DataFile {
    /// Those in `folder` in the order of their names, one for each name.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut ranked: Vec<_> = entries.filter_map(|entry| Self::at(entry.path())).collect();
        ranked.sort_by(|(rank, a), (other, b)| a.name.cmp(&b.name).then(rank.cmp(other)));
        ranked.dedup_by(|(_, a), (_, b)| a.name == b.name);
        ranked.into_iter().map(|(_, file)| file).collect()
    }

    fn at(path: PathBuf) -> Option<(usize, Self)> {
        let file = path.file_name()?.to_str()?;
        let unpacked = [".gz", ".bz2", ".xz"].iter().find_map(|ending| file.strip_suffix(ending));
        let (name, extension) = unpacked.unwrap_or(file).rsplit_once('.')?;
        let rank = FORMATS.iter().position(|(known, _)| *known == extension)?;
        Some((rank, Self { name: name.into(), format: FORMATS[rank].1, path }))
    }

    /// Puts what the file holds or makes into `env`.
    pub fn load(&self, session: &mut Session, env: &Env) -> Result<()> {
        let file = spelled(&self.path);
        match self.format {
            Format::Code => {
                session.invoke(
                    "source",
                    args![file, "local" => env.clone(), "chdir" => true],
                    env,
                )?;
            }
            Format::Saved => _ = session.invoke("load", args![file], env)?,
            Format::Table(separator) => {
                let how = args![file, "header" => true, "sep" => separator, "as.is" => false];
                env.set(self.name.as_str(), session.invoke("read.table", how, env)?);
            }
        }
        Ok(())
    }
}
