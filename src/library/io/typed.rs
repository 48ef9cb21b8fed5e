//! Data typed after the command that reads it, in a script or at the terminal.

use super::connections::{self, STDIN};
use super::input::Input;
use crate::error;
use crate::eval::{Call, Session};
use crate::value::{Result, Source, Text, Value};
use std::io::BufRead;
use std::rc::Rc;

/// The lines of the running script that nothing has read yet.
#[derive(Default)]
pub struct ScriptLines {
    source: Option<Rc<Source>>,
    start: usize,
    /// The lines last lent to a reader, which may stop short of their end, and their length.
    lent: Option<(Input, usize)>,
}

impl ScriptLines {
    pub fn offer(session: &mut Session, source: &Rc<Source>, start: usize) {
        *session.state() = Self { source: Some(source.clone()), start, lent: None };
    }

    /// Where the first unread line starts.
    pub fn position(&mut self) -> usize {
        if let (Some(source), Some((input, length))) = (&self.source, self.lent.take()) {
            let used = length - input.rest().len();
            self.start = match used {
                0 if length > 0 => self.start,
                // The blank line that ends the data goes with them.
                _ if used == length && source.text[self.start + used..].starts_with('\n') => {
                    self.start + used + 1
                }
                _ => source.next_line(self.start + used.saturating_sub(1)),
            };
        }
        self.start
    }

    fn lend(&mut self, belongs: fn(&&str) -> bool) -> Option<Input> {
        let start = self.position();
        let lines = self.source.as_ref()?.text[start..].split_inclusive('\n');
        let text: String = lines.take_while(belongs).collect();
        let length = text.len();
        Some(self.lent.insert((Input::new(text.into_bytes()), length)).0.clone())
    }

    /// All that is left, if a script is running.
    pub fn rest(&mut self) -> Option<Input> {
        self.lend(|_| true)
    }
}

pub fn is_console(source: &Value) -> bool {
    source.as_str() == Some("") || connections::number(source) == Some(STDIN)
}

/// The lines up to a blank one. `None` if standard input is a pipe that holds only data.
pub fn paragraph(call: &mut Call) -> Result<Option<Input>> {
    let in_script = call.session.state::<ScriptLines>().lend(|line| !line.trim().is_empty());
    if in_script.is_some() || !call.session.host.is_input_typed() {
        return Ok(in_script);
    }
    let counts_items = call.has_parameter("nmax");
    let most_items =
        limit(call, "n")?.min(limit(call, "nmax")?.saturating_mul(record_width(call)?));
    let most_lines = limit(call, "nlines")?;
    let separator = call.given::<String>("sep")?.and_then(|sep| sep.chars().next());
    let (mut lines, mut items) = (Vec::new(), 0);
    while items < most_items && lines.len() < most_lines {
        call.write(&format!("{}: ", if counts_items { items + 1 } else { lines.len() }))?;
        let Some(line) = terminal_lines(call, 1)?.pop() else { break };
        if line.as_str().trim().is_empty() {
            break;
        }
        items += match separator {
            Some(separator) => line.as_str().split(separator).count(),
            None => line.as_str().split_whitespace().count(),
        };
        lines.push(line);
    }
    Ok(Some(Input::of_lines(&lines)))
}

fn limit(call: &mut Call, name: &str) -> Result<usize> {
    let given = if call.has_parameter(name) { call.given::<f64>(name)? } else { None };
    Ok(given.filter(|&most| most >= 1.0).map_or(usize::MAX, |most| most as usize))
}

fn record_width(call: &mut Call) -> Result<usize> {
    let what = if call.has_parameter("what") { call.given::<Value>("what")? } else { None };
    Ok(what.and_then(|what| what.elements::<Value>().map(<[Value]>::len)).unwrap_or(1))
}

/// Lines from standard input, each taken as soon as it is there.
pub fn terminal_lines(call: &mut Call, most: usize) -> Result<Vec<Text>> {
    call.session.console.flush()?;
    let lines = call.session.host.input().lines().take(most).map(|line| line.map(Text::from));
    lines.collect::<std::io::Result<_>>().map_err(|cause| error!("cannot read the input: {cause}"))
}
