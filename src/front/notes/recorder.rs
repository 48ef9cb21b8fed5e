//! Running a statement and keeping what it shows, in order.

use super::{Options, Results};
use crate::eval::{Audience, Console, Event, Session};
use crate::front::fault::guarded;
use crate::value::Result;
use std::cell::RefCell;
use std::io;
use std::rc::Rc;

pub struct Recorder {
    /// It lasts from statement to statement, and so does a `sink`.
    console: Console,
    tape: Tape,
}

#[derive(Clone)]
struct Tape {
    events: Rc<RefCell<Vec<Event>>>,
    takes_more_than_text: bool,
}

impl Audience for Tape {
    fn show(&mut self, event: Event) -> io::Result<()> {
        let mut events = self.events.borrow_mut();
        match (events.last_mut(), event) {
            (Some(Event::Printed(earlier)), Event::Printed(text)) => *earlier += &text,
            (_, event) => events.push(event),
        }
        Ok(())
    }

    fn takes_more_than_text(&self) -> bool {
        self.takes_more_than_text
    }
}

impl Recorder {
    /// For showing in a terminal.
    pub fn of_text(session: &Session) -> Self {
        let mut recorder = Self::new(false);
        recorder.console.is_live = session.console.is_live;
        recorder
    }

    /// For a page, which takes plots, tables and pictures as they are.
    pub fn of_everything() -> Self {
        Self::new(true)
    }

    fn new(takes_more_than_text: bool) -> Self {
        let tape = Tape { events: Rc::default(), takes_more_than_text };
        Self { console: Console::before(tape.clone()), tape }
    }

    pub fn record(
        &mut self,
        session: &mut Session,
        work: impl FnOnce(&mut Session) -> Result<()>,
    ) -> (Vec<Event>, Result<()>) {
        std::mem::swap(&mut session.console, &mut self.console);
        let outcome = guarded(session, work);
        std::mem::swap(&mut session.console, &mut self.console);
        let outcome = outcome.and(self.console.flush());
        (self.tape.events.take(), outcome)
    }
}

impl Options {
    pub fn wants(&self, event: &Event) -> bool {
        self.include
            && match event {
                Event::Warning(_) => self.warning,
                Event::Message(_) | Event::Advice(_) | Event::Error(_) => self.message,
                Event::Plot(_) | Event::Picture(_) => self.shows_figures(),
                Event::Printed(_) | Event::Table(_) | Event::Help(_) => {
                    self.results != Results::Hidden
                }
            }
    }
}
