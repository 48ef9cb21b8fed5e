//! Whole documents: what code may ask about the one that it is in, and the way to run others.

use super::kable::strings;
use crate::error;
use crate::eval::{Builtin, Call, Session};
use crate::library::io::{expanded, write_file};
use crate::value::{Env, Result, Value};
use std::path::{Path, PathBuf};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("is_html_output(fmt = NULL, excludes = NULL)", |call| {
        let excluded = strings(&call.value("excludes")?)?;
        let is_html = match call.optional::<String>("fmt")? {
            Some(format) => format.starts_with("html"),
            None => is_on_page(call.session),
        };
        Ok((is_html && !excluded.contains(&"html".into())).into())
    })
    .help("Whether the code is running for a page. A PDF is printed from one.")
    .example("is_html_output()"),
    Builtin::new("is_latex_output()", |_| Ok(false.into()))
        .help("Whether the code is running for LaTeX, which it never is here.")
        .example("is_latex_output()"),
    Builtin::new("pandoc_to(fmt)", |call| match call.optional::<Value>("fmt")? {
        Some(formats) => {
            let is_html = strings(&formats)?.contains(&"html".into());
            Ok((is_html && is_on_page(call.session)).into())
        }
        None => Ok(is_on_page(call.session).then_some("html").into()),
    })
    .help("The format that is being written, or whether it is one of those given.")
    .example("pandoc_to()"),
    Builtin::new("current_input(dir = FALSE)", |call| {
        let is_whole: bool = call.arg("dir")?;
        let file = call.session.state::<Knitting>().running.as_ref().map(|running| &running.file);
        let name =
            file.and_then(|file| if is_whole { file.to_str() } else { file.file_name()?.to_str() });
        Ok(name.into())
    })
    .help("The file of the notes that are running.")
    .example("current_input()"),
    Builtin::new("knit_global()", |call| Ok(Value::Environment(chunk_env(call.session))))
        .help("The environment in which chunks run.")
        .example("knit_global()"),
    Builtin::new("knit_exit(append, fully = TRUE)", |call| {
        if let Some(running) = &mut call.session.state::<Knitting>().running {
            running.has_exited = true;
        }
        Ok(Value::Null)
    })
    .invisible()
    .help("Ends the notes after this chunk.")
    .example("knit_exit()"),
    Builtin::new("purl(input, output = NULL, quiet = FALSE, documentation = 1L, ...)", purl)
        .inert(&["quiet", "encoding"])
        .help("Writes the code of R Markdown as a script.")
        .example("writeLines(c(\"```{r}\", \"1 + 1\", \"```\"), \"a.Rmd\"); purl(\"a.Rmd\")"),
];

/// What reads and runs notes. That is a front end's work, so the front end lends it.
#[derive(Clone, Copy)]
pub struct Engine {
    /// Gives the file that it wrote.
    pub render: fn(&mut Session, &Request) -> Result<PathBuf>,
    /// The code of a file, with this much of its documentation.
    pub tangle: fn(&mut Session, &Path, usize) -> Result<String>,
    /// Runs the text of notes inside those that are running, and gives their Markdown.
    pub weave: fn(&mut Session, &str, &Env) -> Result<String>,
}

/// A report to make.
pub struct Request {
    pub file: PathBuf,
    /// The folder that `output` is relative to.
    pub folder: PathBuf,
    pub output: Option<PathBuf>,
    /// A format's name, such as "pdf_document", or a list of its options under that name.
    pub format: Value,
    /// A list that overrides the `params` of the header.
    pub params: Value,
    pub env: Env,
    /// The address of a built page, for notes whose chunks a reader can run.
    pub live: Option<String>,
}

/// The notes whose code is running.
#[derive(Clone)]
pub struct Running {
    pub file: PathBuf,
    pub env: Env,
    pub header: Value,
    /// They are being rendered, not replayed.
    pub is_on_page: bool,
    pub has_exited: bool,
}

#[derive(Default)]
pub struct Knitting {
    pub engine: Option<Engine>,
    pub running: Option<Running>,
}

pub fn is_on_page(session: &mut Session) -> bool {
    session.state::<Knitting>().running.as_ref().is_some_and(|running| running.is_on_page)
}

pub fn has_exited(session: &mut Session) -> bool {
    session.state::<Knitting>().running.as_ref().is_some_and(|running| running.has_exited)
}

/// Where chunks run.
pub fn chunk_env(session: &mut Session) -> Env {
    let env = session.state::<Knitting>().running.as_ref().map(|running| running.env.clone());
    env.unwrap_or(session.global.clone())
}

pub fn engine(call: &mut Call) -> Result<Engine> {
    let engine = call.session.state::<Knitting>().engine;
    engine.ok_or_else(|| error!("{}() needs betahat's command line", call.name()))
}

fn purl(call: &mut Call) -> Result<Value> {
    let input = expanded(&call.arg::<String>("input")?);
    let beside = Path::new(input.file_name().unwrap_or_default()).with_extension("R");
    let output = call.optional::<String>("output")?.unwrap_or(beside.display().to_string());
    if Path::new(&output).canonicalize().is_ok_and(|path| input.canonicalize().ok() == Some(path)) {
        return Err(error!("the script would replace '{output}' itself"));
    }
    let documentation = call.arg("documentation")?;
    let script = (engine(call)?.tangle)(call.session, &input, documentation)?;
    write_file(&output, script.as_bytes())?;
    Ok(output.as_str().into())
}
