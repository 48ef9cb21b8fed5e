//! A Jupyter kernel. The session runs here, and the sockets on a thread of their own, so that a
//! busy session can still be interrupted.

mod cells;
mod message;
mod notebook;
mod questions;
mod sockets;
mod spec;

pub use spec::install;

use crate::error;
use crate::eval::{Console, Session};
use crate::system::interrupt;
use crate::value::{Error, Jump, Result};
use message::Message;
use notebook::{Keyboard, Notebook};
use serde_json::{Value as Json, json};
use sockets::{Channel, Connection, Sockets};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::mpsc::Receiver;
use std::time::Duration;

/// Time enough for messages that are on their way, in either direction, to arrive.
const IN_TRANSIT: Duration = Duration::from_millis(100);

struct Kernel<'a> {
    session: &'a mut Session,
    notebook: Notebook,
    requests: Receiver<Message>,
    /// The requests that were waiting when a cell failed. The cells among them are not run.
    after_failure: VecDeque<Message>,
    cells_run: u64,
    is_ending: bool,
}

/// Serves the front end that wrote `connection_file`, until it asks the kernel to end.
pub fn run(session: &mut Session, connection_file: &Path) -> Result<()> {
    let Sockets { outbox, requests, answers } = Sockets::open(Connection::read(connection_file)?)?;
    ctrlc::set_handler(|| _ = interrupt::request())
        .map_err(|cause| error!("cannot listen for interrupts: {cause}"))?;
    let notebook = Notebook::new(outbox);
    let terminal = std::mem::replace(&mut session.console, Console::before(notebook.clone()));
    session.console.is_live = true;
    session.host = Box::new(Keyboard::new(notebook.clone(), answers));
    session.interactive = true;
    let after_failure = VecDeque::new();
    Kernel { session, notebook, requests, after_failure, cells_run: 0, is_ending: false }.serve();
    session.console = terminal;
    std::thread::sleep(IN_TRANSIT);
    Ok(())
}

impl Kernel<'_> {
    fn serve(mut self) {
        while !self.is_ending {
            let held_back = self.after_failure.pop_front();
            let follows_failure = held_back.is_some();
            let Some(request) = held_back.or_else(|| self.requests.recv().ok()) else { return };
            interrupt::clear();
            self.notebook.attend_to(&request);
            self.notebook.outbox.status(&request, "busy");
            if let Some(content) = self.answer(&request, follows_failure) {
                self.notebook.outbox.send(Channel::Shell, request.reply(content));
            }
            self.notebook.outbox.status(&request, "idle");
        }
    }

    /// The content of the reply, if the request is of a kind that has one.
    fn answer(&mut self, request: &Message, follows_failure: bool) -> Option<Json> {
        Some(match request.kind() {
            "execute_request" if follows_failure => json!({"status": "aborted"}),
            "execute_request" => self.execute(request),
            "complete_request" => questions::completions(self.session, request),
            "inspect_request" => questions::inspection(self.session, request),
            "is_complete_request" => questions::completeness(request),
            "kernel_info_request" => spec::kernel_info(),
            "history_request" => json!({"status": "ok", "history": []}),
            "comm_info_request" => json!({"status": "ok", "comms": {}}),
            "shutdown_request" => {
                self.is_ending = true;
                return None;
            }
            _ => return None,
        })
    }

    fn execute(&mut self, request: &Message) -> Json {
        if !request.flag("silent", false) && request.flag("store_history", true) {
            self.cells_run += 1;
        }
        let (code, count) = (request.text("code"), self.cells_run);
        self.notebook.show_output("execute_input", json!({"code": code, "execution_count": count}));
        let mut reply = json!({"status": "ok", "execution_count": count, "payload": [], "user_expressions": {}});
        match cells::run(self.session, &self.notebook, &format!("<cell {count}>"), code) {
            Ok(()) => {}
            Err(error) if matches!(error.target(), Some(Jump::Quit(_))) => {
                self.is_ending = true;
                reply["payload"] = json!([{"source": "ask_exit", "keepkernel": false}]);
            }
            Err(error) => {
                reply = self.fail(request, &error);
                reply["execution_count"] = count.into();
            }
        }
        reply
    }

    fn fail(&mut self, request: &Message, error: &Error) -> Json {
        let mut content = cells::described(error);
        self.notebook.show_output("error", content.clone());
        if request.flag("stop_on_error", true) && !request.flag("silent", false) {
            std::thread::sleep(IN_TRANSIT);
            self.after_failure.extend(self.requests.try_iter());
        }
        content["status"] = "error".into();
        content
    }
}
