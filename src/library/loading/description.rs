//! The fields of a DESCRIPTION file, or of one entry in a repository's index.

use crate::eval::R_VERSION;
use crate::library::io::disk::cannot_open;
use crate::value::{Error, Result};
use std::fmt;
use std::path::Path;

/// Each field's name and text. A text that takes several lines keeps their breaks.
#[derive(Clone, Default)]
pub struct Description(pub Vec<(String, String)>);

impl Description {
    /// The records in Debian's control format, which empty lines separate.
    pub fn all_in(text: &str) -> Vec<Self> {
        let mut records = vec![Self::default()];
        for line in text.lines() {
            let Some(Self(fields)) = records.last_mut() else { continue };
            if line.trim().is_empty() {
                records.push(Self::default());
            } else if line.starts_with([' ', '\t']) {
                if let Some((_, text)) = fields.last_mut() {
                    let separator = if text.is_empty() { "" } else { "\n" };
                    text.extend([separator, line.trim()]);
                }
            } else if let Some((name, text)) = line.split_once(':') {
                fields.push((name.into(), text.trim().into()));
            }
        }
        records.retain(|record| !record.0.is_empty());
        records
    }

    /// The description of the package in `folder`.
    pub fn of(folder: &Path) -> Result<Self> {
        let text = read_text(&folder.join("DESCRIPTION"))?;
        Ok(Self::all_in(&text).into_iter().next().unwrap_or_default())
    }

    pub fn field(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, text)| text.as_str())
    }

    pub fn name(&self) -> &str {
        self.field("Package").unwrap_or_default()
    }

    pub fn version(&self) -> &str {
        self.field("Version").unwrap_or_default()
    }

    pub fn needs_compilation(&self) -> bool {
        self.field("NeedsCompilation") == Some("yes")
    }

    pub fn set(&mut self, name: &str, text: &str) {
        self.0.retain(|(own, _)| own != name);
        self.0.push((name.into(), text.into()));
    }

    /// What a field such as `Depends` lists, which may include R.
    pub fn requirements(&self, field: &str) -> Vec<Requirement> {
        let requirement = |entry: &str| {
            let (name, bound) = entry.split_once('(').unwrap_or((entry, ""));
            let least =
                bound.trim().strip_prefix('>').map(|it| it.trim_matches(['=', ')', ' ', '\n']));
            Requirement { name: name.trim().into(), least: least.and_then(version_parts) }
        };
        let entries = self.field(field).unwrap_or_default().split(',');
        entries.filter(|entry| !entry.trim().is_empty()).map(requirement).collect()
    }

    pub fn packages_in(&self, field: &str) -> Vec<String> {
        self.requirements(field).into_iter().map(|it| it.name).filter(|name| name != "R").collect()
    }

    /// Whether it asks for no later version of R than the one that betahat follows.
    pub fn suits_this_r(&self) -> bool {
        self.requirements("Depends").iter().all(|it| it.name != "R" || it.accepts(R_VERSION))
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = self.0.iter();
        fields.try_for_each(|(name, text)| {
            writeln!(f, "{name}: {}", text.replace('\n', "\n        "))
        })
    }
}

pub struct Requirement {
    pub name: String,
    least: Option<Vec<i32>>,
}

impl Requirement {
    pub fn accepts(&self, version: &str) -> bool {
        version_parts(version) >= self.least
    }
}

pub fn version_parts(version: &str) -> Option<Vec<i32>> {
    version.split(['.', '-']).map(|part| part.parse().ok()).collect()
}

/// A text file of a package. Those that are not in UTF-8 are in Latin-1.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path)
        .map_err(|cause| Error::new(cannot_open(&path.to_string_lossy(), &cause)))?;
    Ok(match str::from_utf8(&bytes) {
        Ok(text) => text.trim_start_matches('\u{feff}').into(),
        Err(_) => encoding_rs::WINDOWS_1252.decode(&bytes).0.into_owned(),
    })
}
