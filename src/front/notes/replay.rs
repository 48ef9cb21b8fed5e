//! Running the code in notes, and comparing its output with what they show.

use super::missing::MissingPackages;
use super::{Chunk, Notes, Options, Recorder, Shown, Statement, enter_folder_of};
use crate::error;
use crate::eval::{Event, Session};
use crate::front::report;
use crate::front::script::Input;
use crate::library::graphics;
use crate::packages::knitr::documents::has_exited;
use crate::print::text::printable;
use crate::value::{Error, Jump, Result, Value};
use std::path::Path;

struct Replay<'a> {
    session: &'a mut Session,
    pause: fn(&mut Session) -> Result<()>,
    recorder: Recorder,
    matched: usize,
    differed: usize,
    failed: usize,
    missing: MissingPackages,
}

/// `pause` is called after each chunk that ran.
pub fn run(
    session: &mut Session,
    file: &Path,
    setup: Option<&Path>,
    pause: fn(&mut Session) -> Result<()>,
) -> Result<()> {
    let notes = Notes::read(file)?;
    let is_runnable = |chunk: &Chunk| chunk.has_code() || chunk.names_other_code();
    if !notes.chunks().any(is_runnable) {
        return Err(error!("there is no R code in '{}'", file.display())
            .hint("code stands between ``` fences, between <<>>= and @, or after a > prompt"));
    }
    let setup = setup.map(|path| Input::File(path.into()).read()).transpose()?;
    enter_folder_of(file)?;
    session.interactive = session.console.is_live;
    if !session.interactive {
        graphics::draw_on_screen(session, [504.0, 360.0]);
    }
    notes.begin(session, &session.global.clone(), &Value::Null, &Value::Null)?;
    if let Some(setup) = setup {
        session.run_source(&setup)?;
    }
    let recorder = Recorder::of_text(session);
    let mut replay = Replay {
        session,
        pause,
        recorder,
        matched: 0,
        differed: 0,
        failed: 0,
        missing: MissingPackages::default(),
    };
    let outcome = replay.notes(&notes);
    let Replay { matched, differed, failed, missing, .. } = replay;
    session.console.report(&printable(&missing.summary()));
    session.console.write(&format!("{matched} match, {differed} differ, {failed} failed\n"))?;
    if differed + failed > 0 { Err(Error::jump(Jump::Quit(1), Value::Null)) } else { outcome }
}

impl Replay<'_> {
    fn notes(&mut self, notes: &Notes) -> Result<()> {
        for chunk in notes.chunks().filter(|chunk| chunk.engine.is_none()) {
            if has_exited(self.session) {
                break;
            }
            if self.chunk(notes, chunk).or_else(|error| self.fail(error).map(|()| true))? {
                (self.pause)(self.session)?;
            }
        }
        Ok(())
    }

    /// Tells whether there was anything to run.
    fn chunk(&mut self, notes: &Notes, chunk: &Chunk) -> Result<bool> {
        let blame = |error| notes.blame(error, chunk.line);
        let options = Options::of(chunk, self.session).map_err(blame)?;
        if !options.eval.takes_any() || options.engine.is_some() {
            return Ok(false);
        }
        for child in &options.children {
            self.notes(&notes.child(child).map_err(blame)?)?;
        }
        let code = notes.code(chunk, &options)?;
        let parts = options.parts(&code).into_iter().filter(|part| part.is_run);
        let statements: Vec<_> = parts.flat_map(|part| notes.statements(part.lines)).collect();
        let ran = !statements.is_empty();
        let mut statements = statements.into_iter().peekable();
        while let Some(statement) = statements.next() {
            let ends_line =
                statements.peek().is_none_or(|next| next.last_line != statement.last_line);
            let shown = notes.shown.get(&statement.last_line).filter(|_| ends_line);
            self.statement(statement, shown.map(|shown| (notes, shown)), &options)?;
        }
        if self.session.console.is_live && options.include && options.shows_figures() {
            graphics::show_changed(self.session)?;
        } else {
            graphics::changed_pages(self.session);
        }
        Ok(ran)
    }

    fn statement(
        &mut self,
        statement: Statement,
        shown: Option<(&Notes, &Shown)>,
        options: &Options,
    ) -> Result<()> {
        if options.echo.takes_any() && options.include {
            let code =
                statement.parsed.as_ref().map_or(statement.text.trim(), |(_, span)| span.text());
            self.session.console.write(&format!(
                "> {}\n",
                printable(&code.replace('\t', "    ")).replace('\n', "\n+ ")
            ))?;
        }
        let code = statement.parsed.as_ref().map(|(code, _)| code.clone()).unwrap_or_default();
        let last_line = statement.last_line;
        let (events, outcome) =
            self.recorder.record(self.session, |session| statement.run(session));
        let (mut output, mut everything) = (String::new(), String::new());
        for event in events {
            everything += &event.text();
            if let Event::Printed(text) = &event {
                output += text;
            }
            if options.wants(&event) {
                self.session.console.show(event)?;
            }
        }
        if !output.is_empty() && !output.ends_with('\n') {
            self.session.console.write("\n")?;
        }
        if outcome.is_ok() {
            self.missing.see_success(&code, &everything);
        }
        let shows_error =
            shown.is_some_and(|(_, shown)| shown.text.trim_start().starts_with("Error"));
        match (outcome, shown) {
            (Err(error), _) if error.failure().is_some() && (shows_error || options.error) => {
                report::show(&mut self.session.console, &error);
                self.matched += usize::from(shows_error);
            }
            (Err(error), _) => match error.failure() {
                Some(failure) if self.missing.explains(&code, failure, last_line) => {
                    self.failed += 1;
                }
                _ => self.fail(error)?,
            },
            (Ok(()), Some((notes, shown))) if !(shown.may_be_comment && output.is_empty()) => {
                self.compare(notes, shown, &output, &everything)?;
            }
            (Ok(()), _) => {}
        }
        Ok(())
    }

    fn compare(
        &mut self,
        notes: &Notes,
        shown: &Shown,
        output: &str,
        with_remarks: &str,
    ) -> Result<()> {
        // Warnings are worded differently here, so they need only be present on both sides.
        let both_warn = shown.text.contains("Warning") && with_remarks.contains("Warning");
        let (theirs, ours) = (squeezed(&shown.text), squeezed(output));
        let around_warning = both_warn
            && (theirs.starts_with(&format!("{ours}Warning"))
                || theirs.starts_with("Warning") && theirs.ends_with(&ours));
        if theirs == ours || theirs == squeezed(with_remarks) || around_warning {
            self.matched += 1;
            return Ok(());
        }
        self.differed += 1;
        let mut report =
            format!("{}:{}: the output differs from the notes\n", notes.source.name, shown.line);
        for (side, text) in [("notes", shown.text.as_str()), (" here", output)] {
            let text = if text.is_empty() { "(no output)" } else { text };
            report.extend(text.lines().map(|line| format!("  {side} | {line}\n")));
        }
        self.session.console.write(&printable(&report))
    }

    /// Only leaving, as `q()` does, ends the replay.
    fn fail(&mut self, error: Error) -> Result<()> {
        if error.failure().is_none() {
            return Err(error);
        }
        self.failed += 1;
        report::show(&mut self.session.console, &error);
        Ok(())
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}
