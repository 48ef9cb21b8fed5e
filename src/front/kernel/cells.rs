//! Running a cell, up to its first error.

use super::notebook::Notebook;
use crate::args;
use crate::eval::Session;
use crate::front::fault::guarded;
use crate::front::{html, report};
use crate::library::graphics;
use crate::plot::geometry::POINTS_PER_INCH;
use crate::system::interrupt;
use crate::value::{DataFrame, Env, Error, Result, Source, Value};
use serde_json::{Value as Json, json};

/// The options by which notebooks in R size their plots, and the usual inches.
const PLOT_SIZE: [(&str, f64); 2] = [("repr.plot.width", 7.0), ("repr.plot.height", 5.0)];
const MOST_INCHES: f64 = 40.0;

pub fn run(session: &mut Session, notebook: &Notebook, name: &str, code: &str) -> Result<()> {
    let outcome = guarded(session, |session| {
        for statement in Source::new(name, code).statements() {
            let (expr, span) = statement?;
            let size = plot_size(session);
            graphics::draw_on_screen(session, size);
            session.run_statement_in(
                &session.global.clone(),
                &expr,
                span,
                |session, value, env| show(session, notebook, value, env),
            )?;
        }
        Ok(())
    });
    interrupt::clear();
    // Each cell starts with a new screen, and so with the usual `par()`.
    let shown = guarded(session, |session| {
        graphics::close_screens(session)?;
        graphics::show_changed(session)
    });
    outcome.and(shown)
}

fn plot_size(session: &Session) -> [f64; 2] {
    PLOT_SIZE.map(|(option, usual)| {
        let asked = session.option(option).first::<f64>().filter(|&inches| inches > 0.0);
        asked.unwrap_or(usual).min(MOST_INCHES) * POINTS_PER_INCH
    })
}

fn show(session: &mut Session, notebook: &Notebook, value: &Value, env: &Env) -> Result<()> {
    if !session.console.diversions.is_empty() {
        return session.print(value, env);
    }
    let Some(html) = html::of_value(session, value)? else { return session.print(value, env) };
    let (text, _) = session.capture(|session| match DataFrame::view(value) {
        Some(frame) if frame.rows() > html::MOST_ROWS && !value.inherits("tbl_df") => {
            let most = html::MOST_ROWS * frame.columns().len();
            session.invoke("print", args![value.clone(), "max" => most], env).map(drop)
        }
        _ => session.print(value, env),
    })?;
    notebook.show_html(&html, &text);
    Ok(())
}

/// Jupyter shows the traceback, which may have a terminal's codes for colour.
pub fn described(error: &Error) -> Json {
    let (name, message) = match error.failure() {
        Some(failure) => ("Error", failure.message.as_str()),
        None => ("Interrupted", ""),
    };
    let report = report::render(error, true);
    json!({"ename": name, "evalue": message, "traceback": Vec::from_iter(report.lines())})
}
