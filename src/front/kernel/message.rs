//! Jupyter's messages, and their signed form on the wire.

use ring::hmac;
use serde_json::{Value as Json, json};
use std::sync::LazyLock;
use uuid::Uuid;
use zeromq::ZmqMessage;

pub const PROTOCOL_VERSION: &str = "5.3";
/// The frames before this one say where a reply should go.
const DELIMITER: &str = "<IDS|MSG>";

static SESSION: LazyLock<String> = LazyLock::new(|| Uuid::new_v4().to_string());

#[derive(Clone, Default)]
pub struct Message {
    route: Vec<Vec<u8>>,
    header: Json,
    parent: Json,
    pub content: Json,
}

impl Message {
    pub fn kind(&self) -> &str {
        self.header["msg_type"].as_str().unwrap_or_default()
    }

    pub fn text(&self, field: &str) -> &str {
        self.content[field].as_str().unwrap_or_default()
    }

    pub fn flag(&self, field: &str, default: bool) -> bool {
        self.content[field].as_bool().unwrap_or(default)
    }

    /// A message that this one led to.
    pub fn child(&self, kind: &str, content: Json) -> Self {
        let header = json!({
            "msg_id": Uuid::new_v4().to_string(),
            "msg_type": kind,
            "session": *SESSION,
            "username": "betahat",
            "date": format!("{:.6}", jiff::Timestamp::now()),
            "version": PROTOCOL_VERSION,
        });
        Self { route: self.route.clone(), header, parent: self.header.clone(), content }
    }

    pub fn reply(&self, content: Json) -> Self {
        self.child(&self.kind().replace("_request", "_reply"), content)
    }
}

/// The secret in the connection file. By the protocol, an empty one turns signatures off.
#[derive(Clone)]
pub struct Key(Option<hmac::Key>);

impl Key {
    pub fn new(secret: &str) -> Self {
        Self((!secret.is_empty()).then(|| hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes())))
    }

    pub fn seal(&self, message: Message) -> ZmqMessage {
        let parts = [message.header, message.parent, json!({}), message.content];
        let parts = parts.map(|part| part.to_string());
        let tag = self.0.as_ref().map(|key| hmac::sign(key, parts.concat().as_bytes()));
        let mut frames = ZmqMessage::from(DELIMITER);
        frames.push_back(tag.map(hex::encode).unwrap_or_default().into());
        for part in parts {
            frames.push_back(part.into());
        }
        for step in message.route.into_iter().rev() {
            frames.push_front(step.into());
        }
        frames
    }

    /// Nothing is parsed until the signature is found to be right.
    pub fn open(&self, frames: ZmqMessage) -> Option<Message> {
        let frames = frames.into_vec();
        let delimiter = frames.iter().position(|frame| frame == DELIMITER)?;
        let [signature, parts @ ..] = frames[delimiter + 1..].first_chunk::<5>()?;
        if let Some(key) = &self.0 {
            hmac::verify(key, &parts.concat(), &hex::decode(signature).ok()?).ok()?;
        }
        let [header, parent, _metadata, content] = parts;
        Some(Message {
            route: frames[..delimiter].iter().map(|step| step.to_vec()).collect(),
            header: serde_json::from_slice(header).ok()?,
            parent: serde_json::from_slice(parent).ok()?,
            content: serde_json::from_slice(content).ok()?,
        })
    }
}
