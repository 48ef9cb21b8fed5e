//! The notebook as a session meets it: an audience for its events, and a host that has its input.

use super::message::Message;
use super::sockets::{Channel, Outbox};
use crate::eval::{Audience, Event};
use crate::front::html;
use crate::plot::colour::Colour;
use crate::plot::devices::raster;
use crate::plot::display::Page;
use crate::system::host::{Host, Process};
use crate::system::interrupt;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

/// A browser has 96 pixels to the 72 points of an inch.
const PIXELS_PER_POINT: f32 = 96.0 / 72.0;
/// A plot has this many pixels across for each that it takes up, so it is sharp on a dense screen.
const DENSITY: f32 = 2.0;

#[derive(Clone)]
pub struct Notebook {
    pub outbox: Outbox,
    /// The request that all output belongs to.
    request: Rc<RefCell<Message>>,
}

impl Notebook {
    pub fn new(outbox: Outbox) -> Self {
        Self { outbox, request: Rc::default() }
    }

    pub fn attend_to(&self, request: &Message) {
        self.request.replace(request.clone());
    }

    pub fn show_output(&self, kind: &str, content: Json) {
        let request = self.request.borrow();
        if request.kind() == "execute_request" && !request.flag("silent", false) {
            self.outbox.send(Channel::Broadcast, request.child(kind, content));
        }
    }

    /// A front end that cannot show `html` shows `text`.
    pub fn show_html(&self, html: &str, text: &str) {
        let data = json!({"text/html": html, "text/plain": text});
        self.show_output("display_data", json!({"data": data, "metadata": {}}));
    }

    fn show_plot(&self, mut page: Page) {
        // Black lines would be lost on a dark notebook.
        if !page.background.is_opaque() {
            page.background = Colour::WHITE;
        }
        let png = BASE64_STANDARD.encode(raster::png(&page, DENSITY * PIXELS_PER_POINT));
        let [width, height] =
            [page.width, page.height].map(|side| (side * PIXELS_PER_POINT) as u32);
        let content = json!({
            "data": {"image/png": png, "text/plain": "<plot>"},
            "metadata": {"image/png": {"width": width, "height": height}},
        });
        // An interrupt leaves the picture half drawn.
        if interrupt::poll().is_ok() {
            self.show_output("display_data", content);
        }
    }
}

impl Audience for Notebook {
    fn show(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Plot(page) => self.show_plot(page),
            Event::Printed(text) => {
                self.show_output("stream", json!({"name": "stdout", "text": text}));
            }
            aside if aside.is_aside() => {
                self.show_output("stream", json!({"name": "stderr", "text": aside.text()}));
            }
            other => {
                let html = html::of_event(&other).map_err(|error| {
                    io::Error::other(error.failure().map_or("", |failure| &failure.message))
                })?;
                self.show_html(&html, &other.text());
            }
        }
        Ok(())
    }

    fn takes_more_than_text(&self) -> bool {
        true
    }
}

/// Input, a line at a time, from a box that the notebook shows under the cell.
#[derive(Clone)]
pub struct Keyboard {
    notebook: Notebook,
    answers: Rc<Receiver<Message>>,
    unread: VecDeque<u8>,
}

impl Keyboard {
    pub fn new(notebook: Notebook, answers: Receiver<Message>) -> Self {
        Self { notebook, answers: answers.into(), unread: VecDeque::new() }
    }

    fn ask(&self) -> io::Result<String> {
        const BETWEEN_POLLS: Duration = Duration::from_millis(20);
        let request = self.notebook.request.borrow();
        if !request.flag("allow_stdin", false) {
            return Err(io::Error::other("this notebook is being run with nobody to type it"));
        }
        // These answer questions that were interrupted.
        self.answers.try_iter().for_each(drop);
        let question = request.child("input_request", json!({"prompt": "", "password": false}));
        self.notebook.outbox.send(Channel::Stdin, question);
        while interrupt::poll().is_ok() {
            if let Ok(answer) = self.answers.recv_timeout(BETWEEN_POLLS) {
                return Ok(format!("{}\n", answer.text("value")));
            }
        }
        Err(io::Error::other("the cell was interrupted"))
    }
}

impl Read for Keyboard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            self.unread = self.ask()?.into_bytes().into();
        }
        self.unread.read(buffer)
    }
}

impl Host for Keyboard {
    fn input(&mut self) -> Box<dyn BufRead> {
        Box::new(BufReader::new(self.clone()))
    }

    fn is_input_typed(&self) -> bool {
        true
    }

    fn download(&mut self, address: &str, limit: Duration) -> Result<Box<dyn Read>, String> {
        Process.download(address, limit)
    }

    fn view(&mut self, target: &str) -> io::Result<()> {
        Process.view(target)
    }
}
