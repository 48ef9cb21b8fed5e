//! Turning notes into a report: `weave` runs their code and gives Markdown, `page` makes one
//! self-contained page of that, and `pdf` has a browser print it.

mod live;
mod page;
mod pdf;
mod target;
mod weave;

use super::{Notes, absolute, enter_folder_of, reader};
use crate::eval::{Event, Remark, Session};
use crate::library::{graphics, io};
use crate::packages::knitr::documents::{Knitting, Request, Running};
use crate::packages::knitr::settings::Stores;
use crate::print::text::printable;
use crate::value::{Env, Jump, Result, Source, Value};
use crate::{bail, error};
use std::path::{Path, PathBuf};
use target::Target;

/// What could not go into the report as it was written. Each is said once.
#[derive(Default)]
struct Warnings(Vec<String>);

impl Warnings {
    fn add(&mut self, warning: String) {
        if !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }

    fn show(self, session: &mut Session) {
        for warning in self.0 {
            let remark = Remark { text: printable(&warning), place: None };
            session.console.show_aside(Event::Warning(remark));
        }
    }
}

/// `betahat render`.
pub fn command(
    session: &mut Session,
    file: &Path,
    output: Option<PathBuf>,
    live: Option<String>,
) -> Result<()> {
    let request = Request {
        file: file.into(),
        folder: if output.is_some() { PathBuf::new() } else { file.with_file_name("") },
        output,
        format: Value::Null,
        params: Value::Null,
        env: session.global.clone(),
        live,
    };
    let written = run(session, &request)?;
    session.console.write(&format!("Wrote {}\n", written.display()))
}

pub fn run(session: &mut Session, request: &Request) -> Result<PathBuf> {
    let file = &request.file;
    if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rnw")) {
        return Err(error!(
            "render reads Markdown, and the prose of '{}' is LaTeX",
            file.display()
        )
        .hint("betahat replay runs its code"));
    }
    let notes = Notes::read(file)?;
    let target = Target::of(&notes, request)?;
    if target.path.canonicalize().ok() == file.canonicalize().ok() {
        bail!("the report would replace '{}' itself", file.display());
    }
    let destination = absolute(&target.path);
    let browser = target.is_pdf.then(|| pdf::browser(file)).transpose()?;
    io::check_writable(&destination.to_string_lossy())?;
    let html = apart(session, |session| report(session, &notes, &target, request))?;
    let bytes = match browser {
        Some(browser) => pdf::printed(&browser, &html, &destination)?,
        None => html.into_bytes(),
    };
    io::write_file(&destination.to_string_lossy(), &bytes)?;
    Ok(target.path)
}

/// `knit_child`.
pub fn child(session: &mut Session, text: &str, env: &Env) -> Result<String> {
    let file = absolute(Path::new("child.Rmd"));
    let notes = reader::read(Source::new("child.Rmd", text), &file)?;
    let outer = session.state::<Knitting>().running.take();
    session.state::<Knitting>().running = Some(Running {
        env: env.clone(),
        ..outer.clone().unwrap_or(Running {
            file,
            env: env.clone(),
            header: Value::list([]),
            is_on_page: false,
            has_exited: false,
        })
    });
    let mut warnings = Warnings::default();
    let markdown = graphics::on_other_devices(session, |session| {
        weave::part(session, &notes, &Target::default(), &mut warnings)
    });
    session.state::<Knitting>().running = outer;
    warnings.show(session);
    markdown
}

/// Keeps what notes change for themselves from the code that asked for them.
fn apart(
    session: &mut Session,
    work: impl FnOnce(&mut Session) -> Result<String>,
) -> Result<String> {
    let folder = std::env::current_dir();
    let stores = session.state::<Stores>().clone();
    let outer = session.state::<Knitting>().running.take();
    let progress = session.options.insert("knitr.in.progress".into(), true.into());
    let outcome = graphics::on_other_devices(session, work);
    match progress {
        Some(progress) => session.options.insert("knitr.in.progress".into(), progress),
        None => session.options.remove(&"knitr.in.progress".into()),
    };
    session.state::<Knitting>().running = outer;
    *session.state::<Stores>() = stores;
    _ = folder.and_then(std::env::set_current_dir);
    outcome
}

fn report(
    session: &mut Session,
    notes: &Notes,
    target: &Target,
    request: &Request,
) -> Result<String> {
    enter_folder_of(&notes.path)?;
    notes.begin(session, &request.env, &target.format_options, &request.params)?;
    let mut warnings = target.unheeded();
    let reading = request.live.as_ref().map(|site| live::Reading::start(site, notes));
    let woven = weave::run(session, notes, target, &mut warnings).map_err(|error| {
        match error.target() {
            Some(Jump::Quit(_)) => {
                error!("the notes quit before their end, so nothing was written")
            }
            _ => error,
        }
    })?;
    let additions = reading.map(|reading| reading.finish(&mut warnings));
    enter_folder_of(&notes.path)?;
    let html = page::of(&woven, target, additions.as_deref(), &mut warnings)?;
    warnings.show(session);
    Ok(html)
}
