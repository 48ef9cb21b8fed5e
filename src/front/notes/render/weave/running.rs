//! Running one chunk, and keeping what it shows in order.

use super::Weaver;
use super::figures::Figure;
use crate::args;
use crate::eval::{Event, Session};
use crate::front::html;
use crate::front::notes::options::{Part, texts};
use crate::front::notes::{Line, Notes, Options, Statement, is_code, joined};
use crate::library::graphics;
use crate::packages::knitr::documents::chunk_env;
use crate::packages::knitr::hooks::{OUTPUT_HOOKS, fenced};
use crate::packages::knitr::settings::{Store, setting, settings};
use crate::plot::display::Page;
use crate::value::{Arg, DataFrame, Env, Language, Result, Value};

/// The most rows of a data frame that `df_print` puts in a table.
const MOST_ROWS: usize = 1000;

/// The graphical parameters that `global.par` carries to a figure of any size.
const LASTING: &str = "mfrow cex mar oma mgp las bty tcl pch lty lwd bg fg col pty xpd xaxs yaxs \
    cex.axis cex.lab cex.main cex.sub col.axis col.lab col.main col.sub font font.axis font.lab \
    font.main font.sub";

pub enum Output {
    Source(String),
    Printed(String),
    /// A warning, a message or an error, with the name of its hook.
    Remark(&'static str, String),
    Markdown(String),
    Figure(Figure),
}

/// The value of a statement, where it is not printed.
enum Shown {
    Markup(Value),
    Html(String),
}

impl Weaver<'_> {
    pub(super) fn outputs(
        &mut self,
        notes: &Notes,
        code: &[Line],
        options: &Options,
    ) -> Result<Vec<Output>> {
        let mut outputs = Vec::new();
        graphics::draw_on_screen(self.session, options.figure_size);
        let env = chunk_env(self.session);
        if let Some(parameters) = self.parameters.take() {
            self.session.invoke("par", args![parameters], &env)?;
        }
        self.around(true, options, &mut outputs)?;
        for part in options.parts(code) {
            self.part(notes, &part, options, &mut outputs)?;
        }
        self.around(false, options, &mut outputs)?;
        if setting(self.session, Store::Knit, "global.par")?.is_true() {
            let names = Value::texts(LASTING.split(' '));
            self.parameters = Some(self.session.invoke("par", args![names], &env)?);
        }
        // Each chunk starts with a new device, and so with the usual `par()`.
        graphics::close_all(self.session)?;
        self.take_plots(options, &mut outputs);
        Ok(outputs)
    }

    /// Runs the hooks that are named after options of the chunk.
    fn around(
        &mut self,
        is_before: bool,
        options: &Options,
        outputs: &mut Vec<Output>,
    ) -> Result<()> {
        let env = chunk_env(self.session);
        for (name, hook) in settings(self.session, Store::Hooks)?.clone().0 {
            let Value::Closure(closure) = &hook else { continue };
            if OUTPUT_HOOKS.contains(&name.as_str()) || options.all.get(&name).is_null() {
                continue;
            }
            let mut arguments: Vec<Arg> = args![
                "before" => is_before,
                "options" => options.all.to_list(),
                "envir" => Value::Environment(env.clone()),
                "name" => name.as_str(),
            ];
            let formals = &closure.definition.formals.names;
            arguments.retain(|argument| argument.name.is_some_and(|name| formals.contains(&name)));
            let call = Language::call(name.as_str(), []);
            let given = self.session.call_function(&hook, arguments, &call, &env)?;
            if given.as_str().is_some() {
                outputs.push(Output::Markdown(texts(&given).concat()));
            }
        }
        Ok(())
    }

    fn part(
        &mut self,
        notes: &Notes,
        part: &Part,
        options: &Options,
        outputs: &mut Vec<Output>,
    ) -> Result<()> {
        let has_prompt = options.all.get("prompt").is_true();
        let echo = |code: &str, outputs: &mut Vec<Output>| {
            if part.is_shown {
                outputs.push(Output::Source(if has_prompt { prompted(code) } else { code.into() }));
            }
        };
        if !part.is_run {
            let mark = if options.eval.takes_any() { "## " } else { "" };
            part.lines.iter().for_each(|line| echo(&format!("{mark}{}", line.text), outputs));
            return Ok(());
        }
        let statements = notes.statements(part.lines);
        let last_run = statements.last().map(|statement| statement.last_line);
        let comments =
            part.lines.rsplit(|line| Some(line.number) == last_run).next().unwrap_or_default();
        for statement in statements {
            echo(statement.text.strip_prefix('\n').unwrap_or(&statement.text), outputs);
            self.statement(statement, options, outputs)?;
            self.take_plots(options, outputs);
        }
        if !comments.is_empty() && options.code.is_none() {
            echo(&joined(comments), outputs);
        }
        Ok(())
    }

    fn statement(
        &mut self,
        statement: Statement,
        options: &Options,
        outputs: &mut Vec<Output>,
    ) -> Result<()> {
        let env = chunk_env(self.session);
        let tabulates = matches!(self.target.word("df_print").as_deref(), Some("kable" | "paged"));
        let mut shown = None;
        let (events, outcome) = self.recorder.record(self.session, |session| {
            let (expr, span) = statement.parsed?;
            session.run_statement_in(&env, &expr, span, |session, value, env| {
                shown = show(session, value, env, tabulates)?;
                Ok(())
            })
        });
        for event in events {
            match event {
                // It is for the author, and a report is for others.
                Event::Advice(_) => self.session.console.show_aside(event),
                _ if options.wants(&event) => outputs.push(output_of(event)),
                _ => {}
            }
        }
        if options.wants(&Event::Printed(String::new())) {
            match shown {
                Some(Shown::Markup(value)) => outputs.push(Output::Markdown(self.markup(&value)?)),
                Some(Shown::Html(html)) => outputs.push(Output::Markdown(self.piece(html))),
                None => {}
            }
        }
        match outcome.as_ref().err().and_then(|error| error.failure()) {
            Some(failure) if options.error => {
                outputs.push(Output::Remark("error", format!("Error: {}", failure.message)));
                Ok(())
            }
            _ => outcome,
        }
    }

    /// A plot stands after the last statement that drew on it.
    fn take_plots(&mut self, options: &Options, outputs: &mut Vec<Output>) {
        let keeps_stages = options.word("fig.keep").as_deref() == Some("all");
        for page in graphics::changed_pages(self.session) {
            let latest = outputs.iter().rposition(|output| plot_in(output).is_some());
            let is_stage = |&at: &usize| {
                plot_in(&outputs[at])
                    .is_some_and(|earlier| page.shapes.starts_with(&earlier.shapes))
            };
            if let Some(at) = latest.filter(|at| !keeps_stages && is_stage(at)) {
                outputs.remove(at);
            }
            if options.shows_figures() {
                outputs.push(Output::Figure(Figure::Plot(page)));
            }
        }
    }
}

fn plot_in(output: &Output) -> Option<&Page> {
    if let Output::Figure(Figure::Plot(page)) = output { Some(page) } else { None }
}

/// Prints a visible value, unless a page has a better form for it.
fn show(session: &mut Session, value: &Value, env: &Env, tabulates: bool) -> Result<Option<Shown>> {
    let mut value = value.clone();
    if value.is_object() && session.has_method("knit_print".into(), &value, env)? {
        let options = settings(session, Store::Current)?.to_list();
        value = session.invoke("knitr::knit_print", args![value, "options" => options], env)?;
        if !session.visible {
            return Ok(None);
        }
    }
    if value.inherits("knit_asis") && !value.inherits("knit_image_paths") {
        return Ok(Some(Shown::Markup(value)));
    }
    if let Some(url) =
        value.field("url").and_then(Value::as_str).filter(|_| value.inherits("knit_embed_url"))
    {
        return Ok(Some(Shown::Markup(format!("<{url}>").as_str().into())));
    }
    let is_table = value.inherits("paged_df") || tabulates && !value.inherits("anova");
    match DataFrame::view(&value) {
        Some(frame) if is_table => {
            return Ok(Some(Shown::Html(html::of_frame(session, &frame, MOST_ROWS)?)));
        }
        None => {
            if let Some(html) = html::of_value(session, &value)? {
                return Ok(Some(Shown::Html(html)));
            }
        }
        Some(_) => {}
    }
    session.print(&value, env).map(|()| None)
}

fn output_of(event: Event) -> Output {
    match event {
        Event::Printed(text) | Event::Help(text) => Output::Printed(text),
        Event::Table(html) => Output::Markdown(fenced("=table", &html)),
        Event::Plot(page) => Output::Figure(Figure::Plot(page)),
        Event::Picture(path) => Output::Figure(Figure::File(path)),
        Event::Warning(remark) => Output::Remark("warning", format!("Warning: {}", remark.text)),
        other => Output::Remark("message", other.text()),
    }
}

fn prompted(code: &str) -> String {
    let mut lines = Vec::new();
    let mut prompt = "> ";
    for line in code.lines() {
        lines.push(format!("{prompt}{line}"));
        if is_code(line) {
            prompt = "+ ";
        }
    }
    lines.join("\n")
}
