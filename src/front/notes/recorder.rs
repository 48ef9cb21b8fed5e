//! Running a statement and keeping what it shows, in order.

use super::{Options, Results};
use crate::eval::{Console, Session};
use crate::front::fault::guarded;
use crate::packages::knitr::knitting::{Insert, Knitting};
use crate::value::{Result, Span, Value};
use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

pub enum Event {
    Output(String),
    /// A message, a warning or advice.
    Remark(String),
    Insert(Insert),
}

type Events = Rc<RefCell<Vec<Event>>>;

pub struct Recorder {
    /// It lasts from statement to statement, and so does a `sink`.
    console: Console,
    events: Events,
}

struct Stream(Events, fn(String) -> Event);

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut events = self.0.borrow_mut();
        match (events.last_mut(), self.1(String::from_utf8_lossy(bytes).into())) {
            (Some(Event::Output(earlier)), Event::Output(text)) => *earlier += &text,
            (_, event) => events.push(event),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Recorder {
    pub fn new(session: &Session) -> Self {
        let events = Events::default();
        let stream = |kind| Stream(events.clone(), kind);
        let mut console = Console::new(stream(Event::Output), stream(Event::Remark));
        console.is_live = session.console.is_live;
        Self { console, events }
    }

    /// Takes tables and pictures as they are, where they would be printed.
    pub fn take_inserts(&self, session: &mut Session) {
        let events = self.events.clone();
        session.state::<Knitting>().page =
            Some(Box::new(move |insert| events.borrow_mut().push(Event::Insert(insert))));
    }

    pub fn run(
        &mut self,
        session: &mut Session,
        parsed: Result<(Value, Span)>,
    ) -> (Vec<Event>, Result<()>) {
        std::mem::swap(&mut session.console, &mut self.console);
        let outcome = parsed.and_then(|(expr, span)| {
            guarded(session, |session| session.run_statement(&expr, span))
        });
        std::mem::swap(&mut session.console, &mut self.console);
        let outcome = outcome.and(self.console.flush());
        (self.events.take(), outcome)
    }
}

impl Event {
    pub fn is_wanted(&self, options: &Options) -> bool {
        options.include
            && match self {
                Self::Remark(text) if text.starts_with("Warning") => options.warning,
                Self::Remark(_) => options.message,
                Self::Insert(Insert::Picture(_)) => options.shows_figures,
                Self::Output(_) | Self::Insert(_) => options.results != Results::Hidden,
            }
    }
}
