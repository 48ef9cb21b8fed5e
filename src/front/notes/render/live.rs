//! What a page needs for a reader to run its chunks: their code, the data, and the site's script.

use super::Warnings;
use crate::front::html::escaped;
use crate::front::notes::Notes;
use crate::library::io::ReadFiles;
use crate::plot::geometry::POINTS_PER_INCH;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::path::{Path, PathBuf};

const LARGEST_FILE: u64 = 20 << 20;

/// The tag that opens a chunk. One that `is_fixed` runs, but has no editor.
pub fn opening(code: &str, figure_size: [f64; 2], is_fixed: bool) -> String {
    let [width, height] = figure_size.map(|points| points / POINTS_PER_INCH);
    let (code, fixed) = (escaped(code), if is_fixed { " data-fixed" } else { "" });
    format!(
        "<div class=\"live-chunk\" data-code=\"{code}\" data-width=\"{width}\" \
         data-height=\"{height}\"{fixed}>"
    )
}

/// A watch on the files that the notes read.
pub struct Reading {
    site: String,
    folder: PathBuf,
    files: ReadFiles,
}

impl Reading {
    pub fn start(site: &str, notes: &Notes) -> Self {
        let folder = notes.path.with_file_name("");
        let folder = folder.canonicalize().unwrap_or(folder);
        Self { site: site.trim_end_matches('/').into(), folder, files: ReadFiles::watch() }
    }

    /// The end of the page's body. Only files inside the folder of the notes are published.
    pub(super) fn finish(self, warnings: &mut Warnings) -> String {
        let mut html = String::new();
        for file in self.files.so_far() {
            // An installed package's own files are not the notes' data.
            if file.ancestors().any(|folder| folder.join("Meta/package.rds").exists()) {
                continue;
            }
            match embedded(&file, &self.folder) {
                Ok(element) => html += &element,
                Err(cause) => {
                    warnings.add(format!("readers will lack '{}': {cause}", file.display()))
                }
            }
        }
        html + &format!(
            "<script type=\"module\" src=\"{}/live.js\"></script>\n",
            escaped(&self.site)
        )
    }
}

fn embedded(file: &Path, folder: &Path) -> Result<String, String> {
    let inside = file.strip_prefix(folder).map_err(|_| "it is outside the folder of the notes")?;
    if file.metadata().is_ok_and(|facts| facts.len() > LARGEST_FILE) {
        return Err(format!("it is over {} MB", LARGEST_FILE >> 20));
    }
    let bytes = std::fs::read(file).map_err(|cause| cause.to_string())?;
    Ok(format!(
        "<script type=\"application/octet-stream\" class=\"live-file\" \
         data-path=\"{}\">{}</script>\n",
        escaped(&inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")),
        BASE64_STANDARD.encode(bytes)
    ))
}
