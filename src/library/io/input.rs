//! Where read text comes from: a file, a web address, a connection or the call itself.

use super::compression::unpacked;
use super::connections::{self, Place, STDIN, State};
use super::disk::{cannot_open, expanded, read_file, reason};
use super::{typed, web};
use crate::eval::Call;
use crate::system::encoding;
use crate::value::{Error, Result, Text, Value, Vector};
use crate::{bail, error};
use encoding_rs::Encoding;
use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::rc::Rc;

/// UTF-8 text or saved values, and how much of it has been read. Clones share both.
#[derive(Clone)]
pub struct Input(Rc<(Vec<u8>, Cell<usize>)>);

impl Input {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self(Rc::new((bytes, Cell::new(0))))
    }

    pub fn of_lines(lines: &[Text]) -> Self {
        let pieces = lines.iter().flat_map(|line| [line.as_str(), "\n"]);
        Self::new(pieces.collect::<String>().into_bytes())
    }

    pub fn rest(&self) -> &[u8] {
        let (text, read) = &*self.0;
        text.get(read.get()..).unwrap_or_default()
    }

    pub fn consume(&self, bytes: usize) {
        self.0.1.update(|read| read + bytes);
    }

    /// The text of a path, an address or a connection.
    pub fn open(call: &mut Call, source: &Value, encoding: Option<&str>) -> Result<Self> {
        let own = connections::find(call, source).ok().and_then(|found| found.encoding.clone());
        Self::continued(call, source, |bytes| Self::decoded(bytes, own.as_deref().or(encoding)))
    }

    /// The same for contents that are not text.
    pub fn undecoded(call: &mut Call, source: &Value) -> Result<Self> {
        Self::continued(call, source, |bytes| Ok(Self::new(bytes)))
    }

    /// An open connection keeps its place. Anything else is read afresh, and given to `load`.
    fn continued(
        call: &mut Call,
        source: &Value,
        load: impl FnOnce(Vec<u8>) -> Result<Self>,
    ) -> Result<Self> {
        if let Ok(connection) = connections::find(call, source)
            && let State::Reading(Some(input)) = &connection.state
        {
            return Ok(input.clone());
        }
        let input = load(read_bytes(call, source)?)?;
        if let Ok(connection) = connections::find(call, source)
            && let State::Reading(kept) = &mut connection.state
        {
            *kept = Some(input.clone());
        }
        Ok(input)
    }

    /// What a reader's `file`, `text` and `fileEncoding` parameters name.
    pub fn for_call(call: &mut Call) -> Result<Self> {
        if !call.supplied("file")
            && let Some(text) = call.given::<Vector<Text>>("text")?
        {
            return Ok(Self::of_lines(&text));
        }
        let (file, encoding) = (call.value("file")?, call.given::<String>("fileEncoding")?);
        if typed::is_console(&file)
            && let Some(input) = typed::paragraph(call)?
        {
            return Ok(input);
        }
        Self::open(call, &file, encoding.as_deref())
    }

    fn decoded(mut bytes: Vec<u8>, encoding: Option<&str>) -> Result<Self> {
        let text = match given_encoding(encoding)? {
            None => encoding::decode(&bytes),
            Some(given) => given.decode(&bytes).0,
        };
        Ok(Self::new(match text {
            Cow::Owned(text) => text.into_bytes(),
            // The bytes serve as they are, less any byte-order mark.
            Cow::Borrowed(text) => {
                let mark = bytes.len() - text.len();
                bytes.drain(..mark);
                bytes
            }
        }))
    }
}

/// The encoding that an argument names, unless it leaves that open.
pub fn given_encoding(name: Option<&str>) -> Result<Option<&'static Encoding>> {
    let known = |name| {
        encoding::named(name).ok_or_else(|| error!("unsupported conversion from '{name}' to ''"))
    };
    name.filter(|name| !["", "native.enc", "unknown"].contains(name)).map(known).transpose()
}

/// The contents of a path, an address or a connection, unpacked if they are compressed.
pub fn read_bytes(call: &mut Call, source: &Value) -> Result<Vec<u8>> {
    let name = match (source.as_str(), connections::number(source)) {
        (Some(name), _) => name.to_string(),
        (_, Some(STDIN)) => String::new(),
        _ => match connections::find(call, source)? {
            connection
                if matches!(connection.state, State::Writing(_))
                    || connection.place == Place::Text =>
            {
                bail!("cannot read from connection")
            }
            connection => connection.description.clone(),
        },
    };
    let mut bytes = Vec::new();
    let read = match name.strip_prefix("file://").unwrap_or(&name) {
        "" | "stdin" => io::stdin().read_to_end(&mut bytes).map(|_| bytes),
        address if web::is_address(address) => {
            web::fetch(call, address, &mut bytes)?;
            Ok(bytes)
        }
        path => read_file(&expanded(path)),
    };
    let bytes = read.map_err(|cause| failed_to_open(call, &name, &cause))?;
    unpacked(bytes).map_err(|cause| {
        error!("cannot read '{name}': its compressed data are damaged ({})", reason(&cause))
    })
}

/// As in R, the cause is a warning, and the error says only that opening failed.
pub fn failed_to_open(call: &mut Call, path: &str, cause: &io::Error) -> Error {
    let error = error!("cannot open the connection").hint(cannot_open(path, cause));
    match call.warn(cannot_open(path, cause)) {
        Err(jump) => jump,
        Ok(()) if cause.kind() == ErrorKind::NotFound => with_whereabouts(error, &expanded(path)),
        Ok(()) => error,
    }
}

fn with_whereabouts(error: Error, path: &Path) -> Error {
    const MOST_SLIPS: usize = 2;
    let wanted = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_near = |name: &String| {
        let name = name.to_lowercase();
        name.starts_with(&wanted) || strsim::osa_distance(&name, &wanted) <= MOST_SLIPS
    };
    let neighbours = Path::new(".").join(path).with_file_name("").read_dir().into_iter().flatten();
    let near = neighbours.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    match (near.filter(is_near).min(), std::env::current_dir()) {
        (Some(name), _) => error.hint(format!("did you mean {:?}?", path.with_file_name(name))),
        (None, Ok(folder)) if path.is_relative() => {
            error.hint(format!("a path is taken from the working directory, {folder:?}"))
        }
        _ => error,
    }
}
