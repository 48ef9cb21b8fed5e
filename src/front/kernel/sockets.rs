//! The five ZeroMQ sockets, and the thread that tends them.

use super::message::{Key, Message};
use super::spec::kernel_info;
use crate::system::interrupt;
use crate::value::Result;
use crate::{bail, error};
use serde_json::{Value as Json, json};
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::sleep;
use zeromq::{PubSocket, RepSocket, RouterRecvHalf, RouterSendHalf, RouterSocket};
use zeromq::{Socket, SocketRecv, SocketSend};

/// A loop that prints waits once it is this many messages ahead of the sockets.
const MOST_UNSENT: usize = 10_000;
/// Text is gathered for this long, since Jupyter drops output that comes in too many messages.
const GATHERING: Duration = Duration::from_millis(5);
/// How long work that cannot be interrupted may put off the kernel's end.
const GRACE: Duration = Duration::from_secs(2);

/// What the front end wrote in the connection file.
pub struct Connection(Json);

#[derive(Clone, Copy)]
pub enum Channel {
    Shell,
    Control,
    Stdin,
    /// To every front end.
    Broadcast,
}

type Outgoing = (Channel, Message);

/// Messages leave in the order in which they are put here.
#[derive(Clone)]
pub struct Outbox(mpsc::Sender<Outgoing>);

pub struct Sockets {
    pub outbox: Outbox,
    pub requests: Receiver<Message>,
    /// What the user typed when asked.
    pub answers: Receiver<Message>,
}

impl Connection {
    pub fn read(path: &Path) -> Result<Self> {
        let refuse =
            |cause: String| error!("cannot read the connection file '{}': {cause}", path.display());
        let bytes = std::fs::read(path).map_err(|cause| refuse(cause.to_string()))?;
        serde_json::from_slice(&bytes).map(Self).map_err(|cause| refuse(cause.to_string()))
    }

    fn text(&self, field: &str) -> Result<&str> {
        self.0[field].as_str().ok_or_else(|| error!("the connection file has no '{field}'"))
    }

    fn key(&self) -> Result<Key> {
        match self.text("signature_scheme")? {
            "hmac-sha256" => Ok(Key::new(self.text("key")?)),
            other => bail!("betahat signs messages with hmac-sha256, and not with {other:?}"),
        }
    }

    async fn bind<S: Socket>(&self, field: &str) -> Result<S> {
        let Some(port) = self.0[field].as_u64() else {
            bail!("the connection file has no '{field}'")
        };
        let address = match self.text("transport")? {
            "ipc" => format!("ipc://{}-{port}", self.text("ip")?),
            transport => format!("{transport}://{}:{port}", self.text("ip")?),
        };
        let mut socket = S::new();
        socket
            .bind(&address)
            .await
            .map_err(|cause| error!("cannot listen at {address}: {cause}"))?;
        Ok(socket)
    }
}

impl Outbox {
    pub fn send(&self, channel: Channel, message: Message) {
        // The sockets' thread lasts as long as the process.
        _ = self.0.blocking_send((channel, message));
    }

    pub fn status(&self, request: &Message, state: &str) {
        self.send(Channel::Broadcast, status(request, state));
    }
}

fn status(request: &Message, state: &str) -> Message {
    request.child("status", json!({"execution_state": state}))
}

impl Sockets {
    pub fn open(connection: Connection) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| error!("cannot start the kernel: {cause}"))?;
        let sockets = runtime.block_on(Self::bind(&connection))?;
        std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
        Ok(sockets)
    }

    async fn bind(connection: &Connection) -> Result<Self> {
        let key = connection.key()?;
        let (shell, from_shell) = connection.bind::<RouterSocket>("shell_port").await?.split();
        let (control, from_control) =
            connection.bind::<RouterSocket>("control_port").await?.split();
        let (stdin, from_stdin) = connection.bind::<RouterSocket>("stdin_port").await?.split();
        let broadcast = connection.bind("iopub_port").await?;
        let (outbox, unsent) = mpsc::channel(MOST_UNSENT);
        let (to_session, requests) = channel();
        let (to_keyboard, answers) = channel();
        let inbox = |socket| Inbox { socket, key: key.clone() };
        tokio::spawn(echo(connection.bind("hb_port").await?));
        tokio::spawn(inbox(from_shell).forward(to_session.clone()));
        tokio::spawn(inbox(from_stdin).forward(to_keyboard));
        tokio::spawn(inbox(from_control).obey(outbox.clone(), to_session));
        tokio::spawn(Post { shell, control, stdin, broadcast, key }.deliver(unsent));
        #[cfg(unix)]
        tokio::spawn(end_with_jupyter());
        Ok(Self { outbox: Outbox(outbox), requests, answers })
    }
}

async fn echo(mut heartbeat: RepSocket) {
    loop {
        if let Ok(ping) = heartbeat.recv().await {
            _ = heartbeat.send(ping).await;
        }
    }
}

/// A kernel whose Jupyter was killed has nobody left to end it.
#[cfg(unix)]
async fn end_with_jupyter() {
    use std::os::unix::process::parent_id;
    if std::env::var("JPY_PARENT_PID").is_ok_and(|jupyter| jupyter == parent_id().to_string()) {
        let jupyter = parent_id();
        while parent_id() == jupyter {
            sleep(GRACE).await;
        }
        std::process::exit(1);
    }
}

struct Inbox {
    socket: RouterRecvHalf,
    key: Key,
}

impl Inbox {
    async fn next(&mut self) -> Option<Message> {
        loop {
            match self.key.open(self.socket.recv().await.ok()?) {
                Some(message) => return Some(message),
                None => eprintln!("betahat ignored a message that was not rightly signed"),
            }
        }
    }

    async fn forward(mut self, receiver: Sender<Message>) {
        while let Some(message) = self.next().await {
            _ = receiver.send(message);
        }
    }

    /// Answers the control channel, whatever the session is doing.
    async fn obey(mut self, outbox: mpsc::Sender<Outgoing>, session: Sender<Message>) {
        while let Some(request) = self.next().await {
            let content = match request.kind() {
                "kernel_info_request" => kernel_info(),
                "interrupt_request" => {
                    interrupt::request();
                    json!({"status": "ok"})
                }
                "shutdown_request" => {
                    _ = session.send(request.clone());
                    interrupt::request();
                    tokio::spawn(async {
                        sleep(GRACE).await;
                        std::process::exit(0)
                    });
                    json!({"status": "ok", "restart": request.flag("restart", false)})
                }
                _ => continue,
            };
            _ = outbox.send((Channel::Broadcast, status(&request, "busy"))).await;
            _ = outbox.send((Channel::Control, request.reply(content))).await;
            _ = outbox.send((Channel::Broadcast, status(&request, "idle"))).await;
        }
    }
}

struct Post {
    shell: RouterSendHalf,
    control: RouterSendHalf,
    stdin: RouterSendHalf,
    broadcast: PubSocket,
    key: Key,
}

impl Post {
    async fn deliver(mut self, mut unsent: mpsc::Receiver<Outgoing>) {
        let mut batch = Vec::new();
        while unsent.recv_many(&mut batch, MOST_UNSENT).await > 0 {
            let ends_in_text = batch.last().is_some_and(|(_, last)| last.kind() == "stream");
            batch.dedup_by(|(_, later), (_, earlier)| join_text(earlier, later));
            for (channel, message) in batch.drain(..) {
                let frames = self.key.seal(message);
                // A front end that has gone away is no concern of the others.
                _ = match channel {
                    Channel::Shell => self.shell.send(frames).await,
                    Channel::Control => self.control.send(frames).await,
                    Channel::Stdin => self.stdin.send(frames).await,
                    Channel::Broadcast => self.broadcast.send(frames).await,
                };
            }
            if ends_in_text {
                sleep(GATHERING).await;
            }
        }
    }
}

/// Adds the text of `later` to `earlier`, if both are for one stream, and says whether it did.
fn join_text(earlier: &mut Message, later: &Message) -> bool {
    let is_same_stream = [&*earlier, later].iter().all(|message| message.kind() == "stream")
        && earlier.text("name") == later.text("name");
    if is_same_stream && let Json::String(text) = &mut earlier.content["text"] {
        text.push_str(later.text("text"));
    }
    is_same_stream
}
