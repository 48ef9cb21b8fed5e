//! Where read text comes from: a file, a web address, a connection or the call itself.

use super::compression::unpacked;
use super::connections::{self, Place, STDIN, State};
use super::disk::{cannot_open, expanded, read_file, reason, without_scheme};
use super::feed::Feed;
use super::lines::lines_of;
use super::notes::{note_guess, warn_of_bad_bytes};
use super::{typed, web};
use crate::eval::Call;
use crate::system::encoding;
use crate::value::{Error, Result, Text, Value, Vector};
use crate::{bail, error};
use encoding_rs::Encoding;
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::rc::Rc;

/// UTF-8 text or saved values, and how much of it has been read. Clones share both.
#[derive(Clone)]
pub struct Input(Rc<Loaded>);

struct Loaded {
    bytes: Vec<u8>,
    read: Cell<usize>,
    /// Where the lines after `bytes` come from.
    feed: RefCell<Option<Feed>>,
}

/// How much of a text a reader needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    All,
    /// At least so many whole lines.
    Lines(usize),
}

impl Input {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self::with_feed(bytes, None)
    }

    fn with_feed(bytes: Vec<u8>, feed: Option<Feed>) -> Self {
        Self(Rc::new(Loaded { bytes, read: Cell::new(0), feed: RefCell::new(feed) }))
    }

    pub fn of_lines(lines: &[Text]) -> Self {
        let pieces = lines.iter().flat_map(|line| [line.as_str(), "\n"]);
        Self::new(pieces.collect::<String>().into_bytes())
    }

    /// What has been loaded and not yet read.
    pub fn rest(&self) -> &[u8] {
        self.0.bytes.get(self.0.read.get()..).unwrap_or_default()
    }

    pub fn consume(&self, bytes: usize) {
        self.0.read.update(|read| read + bytes);
    }

    /// Whether nothing comes after [`Self::rest`].
    pub fn is_whole(&self) -> bool {
        self.0.feed.borrow().is_none()
    }

    /// The text of a path, an address or a connection.
    pub fn open(call: &mut Call, source: &Value, encoding: Option<&str>) -> Result<Self> {
        Self::open_part(call, source, encoding, Extent::All)
    }

    pub fn open_part(
        call: &mut Call,
        source: &Value,
        encoding: Option<&str>,
        extent: Extent,
    ) -> Result<Self> {
        let own = connections::find(call, source).ok().and_then(|found| found.encoding.clone());
        let encoding = given_encoding(own.as_deref())?.or(given_encoding(encoding)?);
        let input = Self::continued(call, source, &|call| {
            let name = name_of(call, source)?;
            if extent == Extent::All || web::is_address(&name) {
                let bytes = read_bytes(call, source)?;
                return Self::decoded(call, &name, bytes, encoding);
            }
            let feed = Feed::open(without_scheme(&name), encoding);
            let feed = feed.map_err(|cause| failed_to_open(call, &name, &cause))?;
            Ok(Self::with_feed(Vec::new(), Some(feed)))
        })?;
        let lacking = match extent {
            Extent::All => usize::MAX,
            Extent::Lines(wanted) => wanted - lines_of(input.rest()).take(wanted).count(),
        };
        input.lengthened(call, source, lacking)
    }

    /// The same for contents that are not text.
    pub fn undecoded(call: &mut Call, source: &Value) -> Result<Self> {
        Self::continued(call, source, &|call| read_bytes(call, source).map(Self::new))
    }

    /// An open connection keeps its place. Anything else is loaded afresh.
    fn continued(
        call: &mut Call,
        source: &Value,
        load: &dyn Fn(&mut Call) -> Result<Self>,
    ) -> Result<Self> {
        if let Ok(connection) = connections::find(call, source)
            && let State::Reading(Some(input)) = &connection.state
        {
            return Ok(input.clone());
        }
        Ok(load(call)?.kept_for(call, source))
    }

    fn kept_for(self, call: &mut Call, source: &Value) -> Self {
        if let Ok(connection) = connections::find(call, source)
            && let State::Reading(kept) = &mut connection.state
        {
            *kept = Some(self.clone());
        }
        self
    }

    /// This input of `source`, with `text` in the place of what is loaded.
    pub fn replaced(self, call: &mut Call, source: &Value, text: Vec<u8>) -> Self {
        Self::with_feed(text, self.0.feed.take()).kept_for(call, source)
    }

    pub fn without_nuls(self, call: &mut Call, source: &Value) -> Self {
        if !self.rest().contains(&0) {
            return self;
        }
        let text = self.rest().iter().copied().filter(|&byte| byte != 0).collect();
        self.replaced(call, source, text)
    }

    /// This input of `source`, with so many more lines loaded if it has them.
    pub fn lengthened(self, call: &mut Call, source: &Value, lines: usize) -> Result<Self> {
        let Some(mut feed) = self.0.feed.borrow_mut().take_if(|_| lines > 0) else {
            return Ok(self.clone());
        };
        let mut text = self.rest().to_vec();
        let added = feed.add_lines(call, &mut text, lines);
        // A connection loses nothing if a handler of the note on its encoding jumps away.
        let feed = Some(feed).filter(|feed| !feed.has_ended());
        let longer = Self::with_feed(text, feed).kept_for(call, source);
        added.map(|()| longer)
    }

    /// What a reader's `file` or `text` parameter names, and the source that it comes from.
    pub fn for_call(call: &mut Call, extent: Extent) -> Result<(Self, Value)> {
        let of_file = call.given::<String>("fileEncoding")?.filter(|name| !name.is_empty());
        let encoding = of_file.or(marked_encoding(call)?);
        if !call.supplied("file")
            && let Some(text) = call.given::<Vector<Text>>("text")?
        {
            return Ok((Self::of_lines(&text), Value::Null));
        }
        let file = call.value("file")?;
        if typed::is_console(&file)
            && let Some(input) = typed::paragraph(call)?
        {
            return Ok((input, Value::Null));
        }
        Ok((Self::open_part(call, &file, encoding.as_deref(), extent)?, file))
    }

    fn decoded(
        call: &mut Call,
        name: &str,
        mut bytes: Vec<u8>,
        given: Option<&'static Encoding>,
    ) -> Result<Self> {
        let expected = given.unwrap_or_else(|| encoding::guess(&bytes, true));
        let (text, encoding, has_replaced) = expected.decode(&bytes);
        if given.is_none() {
            note_guess(call, name, encoding)?;
        }
        if has_replaced {
            warn_of_bad_bytes(call, name, encoding)?;
        }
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

/// The argument `encoding` of a reader. R passes over a name that it does not know.
pub fn marked_encoding(call: &mut Call) -> Result<Option<String>> {
    Ok(call.given::<String>("encoding")?.filter(|name| encoding::named(name).is_some()))
}

/// The encoding that an argument names, unless it leaves that open.
pub fn given_encoding(name: Option<&str>) -> Result<Option<&'static Encoding>> {
    let known = |name| {
        encoding::named(name).ok_or_else(|| error!("unsupported conversion from '{name}' to ''"))
    };
    name.filter(|name| !["", "native.enc", "unknown"].contains(name)).map(known).transpose()
}

/// The path or the address to read for `source`. It is empty for standard input.
fn name_of(call: &mut Call, source: &Value) -> Result<String> {
    Ok(match (source.as_str(), connections::number(source)) {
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
    })
}

/// The contents of a path, an address or a connection, unpacked if they are compressed.
pub fn read_bytes(call: &mut Call, source: &Value) -> Result<Vec<u8>> {
    let name = name_of(call, source)?;
    let mut bytes = Vec::new();
    let read = match without_scheme(&name) {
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
