//! What to write and where, from the header and from what was asked.

use super::Warnings;
use crate::front::notes::Notes;
use crate::front::notes::header::{field, formats, is_chunk_default};
use crate::front::notes::options::texts;
use crate::packages::knitr::documents::Request;
use crate::packages::knitr::settings::Settings;
use crate::value::{Result, Value};
use crate::{bail, error};
use std::path::{Path, PathBuf};

const PAGES: &str = "html html_document html_document2 html_notebook html_vignette html_pretty \
    html_book gitbook bs4_book tufte_html tufte_html2 distill_article readthedown downcute \
    robobook material html_clean";
const PDFS: &str = "pdf pdf_document pdf_document2 pdf_book tufte_handout tufte_handout2 typst";
/// The options of a format that take effect, or that are for tools which have no part here.
const HEEDED: &str = "toc toc_depth toc_float toc_title toc_location number_sections df_print css \
    includes include_in_header include_before_body include_after_body code_folding geometry \
    fontsize papersize execute knitr self_contained embed_resources keep_md keep_tex latex_engine \
    pdf_engine citation_package extra_dependencies dev fig_caption fig_crop fig_retina mathjax \
    smart header_includes html_math_method link_citations colorlinks";

#[derive(Default)]
pub struct Target {
    pub path: PathBuf,
    pub is_pdf: bool,
    pub is_live: bool,
    /// Every caption has a number, as in LaTeX and bookdown.
    pub numbers_captions: bool,
    pub is_quarto: bool,
    /// The text of the first file of their book, where a chapter's macros are.
    pub book_index: String,
    /// A list, never NULL.
    pub format_options: Value,
    /// The format's options, the header and the project's settings: the first to have one counts.
    levels: Vec<Value>,
}

/// Whether a format is PDF, if it can be written at all.
fn is_pdf(format: &str) -> Option<bool> {
    let name = format.rsplit("::").next().unwrap_or(format);
    let is_among = |names: &str| names.split(' ').any(|own| own == name);
    is_among(PAGES).then_some(false).or(is_among(PDFS).then_some(true))
}

fn is_pdf_file(path: &Path) -> Result<Option<bool>> {
    let Some(extension) = path.extension() else { return Ok(None) };
    match extension.to_string_lossy().to_lowercase().as_str() {
        "pdf" => Ok(Some(true)),
        "html" | "htm" => Ok(Some(false)),
        other => {
            Err(error!("betahat cannot write a .{other} file").hint("it writes .html and .pdf"))
        }
    }
}

impl Target {
    pub fn of(notes: &Notes, request: &Request) -> Result<Self> {
        let listed = notes.header.formats();
        let asked = formats(&request.format).into_iter().next();
        let by_name = request.output.as_deref().map(is_pdf_file).transpose()?.flatten();
        let by_name = by_name.or(request.live.is_some().then_some(false));
        let writes_pdf = match (by_name, asked.as_ref().or(listed.first())) {
            (Some(is_pdf), _) => is_pdf,
            (None, None) => false,
            (None, Some((name, _))) => is_pdf(name).ok_or_else(|| {
                error!("betahat cannot write the format '{name}'")
                    .hint("for a plain document, name a file with -o that ends in .html or .pdf")
            })?,
        };
        if writes_pdf && request.live.is_some() {
            bail!("--live makes a page, and a PDF cannot run code");
        }
        let alike = listed.iter().find(|(name, _)| is_pdf(name) == Some(writes_pdf));
        let own = asked.as_ref().filter(|(_, options)| !options.is_null());
        let (name, options) = own.or(alike).or(listed.first()).cloned().unwrap_or_default();
        let format_options = Settings::of(&options).to_list();
        let mut levels = vec![format_options.clone(), notes.header.0.clone()];
        levels.extend(notes.project()?.into_iter().rev());
        let named =
            request.output.clone().unwrap_or(notes.path.file_name().unwrap_or_default().into());
        let keeps_name = request.output.as_ref().is_some_and(|path| path.extension().is_some());
        let extension = if writes_pdf { "pdf" } else { "html" };
        Ok(Self {
            path: request.folder.join(if keeps_name {
                named
            } else {
                named.with_extension(extension)
            }),
            is_pdf: writes_pdf,
            is_live: request.live.is_some(),
            numbers_captions: !notes.is_quarto() && (writes_pdf || name.starts_with("bookdown::")),
            is_quarto: notes.is_quarto(),
            book_index: notes.book().map(|book| book.source.text.to_string()).unwrap_or_default(),
            format_options,
            levels,
        })
    }

    /// `name` is as R Markdown spells it. Quarto has hyphens for its underscores.
    pub fn option(&self, name: &str) -> Value {
        let spellings = [name.to_string(), name.replace('_', "-")];
        let found = |level| spellings.iter().find_map(|name| field(level, name).non_null());
        self.levels.iter().find_map(found).unwrap_or_default()
    }

    pub fn word(&self, name: &str) -> Option<String> {
        texts(&self.option(name)).into_iter().next()
    }

    pub(super) fn unheeded(&self) -> Warnings {
        let names = Settings::of(&self.format_options).0.into_iter().map(|(name, _)| name);
        let is_heeded = |name: &String| {
            is_chunk_default(name) || HEEDED.split(' ').any(|own| own == name.replace('-', "_"))
        };
        let style = self.word("csl").map(|_| "csl".into());
        let unheeded = names.filter(|name| !is_heeded(name)).chain(style);
        Warnings(
            unheeded.map(|name| format!("the header's option '{name}' has no effect")).collect(),
        )
    }
}
