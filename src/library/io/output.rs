//! Where written text goes: the console, a file or a connection.

use super::compression::Compression;
use super::connections::{self, Place, STDERR, STDOUT, State};
use super::disk::{Contents, Draft, cannot_write};
use super::input::{failed_to_open, given_encoding};
use crate::bail;
use crate::eval::Call;
use crate::value::{Env, Result, Symbol, Text, Value, Vector};
use encoding_rs::{Encoding, UTF_8};
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Write};
use std::rc::Rc;

/// Writes `text` to `target`: `""` for the console, a path, or a connection.
pub fn write_to(call: &mut Call, target: &Value, text: &str, append: bool) -> Result<()> {
    if target.as_str() == Some("") {
        return call.write(text);
    }
    write_with(call, target, append, &mut |out| {
        out.write_all(text.as_bytes()).map_err(cannot_write)
    })
}

/// Like [`write_to`], for contents that come in pieces or are not text.
pub fn write_with(call: &mut Call, target: &Value, append: bool, contents: Contents) -> Result<()> {
    let (path, compression, encoding) = match (target.as_str(), connections::number(target)) {
        (Some("" | "/dev/stdout"), _) | (_, Some(STDOUT)) => {
            return call.write(&String::from_utf8_lossy(&gathered(contents)?));
        }
        (Some("/dev/stderr"), _) | (_, Some(STDERR)) => {
            call.session.console.report(&String::from_utf8_lossy(&gathered(contents)?));
            return Ok(());
        }
        (Some(path), _) => (path.to_string(), Compression::None, None),
        _ => {
            let connection = connections::find(call, target)?;
            let encoding = written_encoding(connection.encoding.as_deref())?;
            match (&connection.state, &connection.place) {
                (State::Writing(output), _) => {
                    return encoded(encoding, contents, &mut output.clone());
                }
                (State::Closed, Place::File(compression)) => {
                    (connection.description.clone(), *compression, encoding)
                }
                _ => bail!("cannot write to this connection"),
            }
        }
    };
    // Standard output may lead to the same file.
    call.session.console.flush()?;
    let draft = Draft::open(&path, append).map_err(|cause| failed_to_open(call, &path, &cause))?;
    let contents: Contents = &mut |out| encoded(encoding, contents, out);
    if compression == Compression::None {
        return draft.write(contents);
    }
    let bytes = gathered(contents)?;
    draft.write(&mut |file| compression.write(&bytes, file).map_err(cannot_write))
}

/// The encoding in which an argument asks for text to be written, unless that is UTF-8.
pub fn written_encoding(name: Option<&str>) -> Result<Option<&'static Encoding>> {
    let (encoding, name) = (given_encoding(name)?, name.unwrap_or_default());
    if name.ends_with("-BOM") || encoding.is_some_and(|it| it.output_encoding() != it) {
        bail!("betahat does not write the encoding '{name}'");
    }
    Ok(encoding.filter(|&encoding| encoding != UTF_8))
}

/// Writes `contents`, which are UTF-8, in another encoding if there is one.
pub fn encoded(
    encoding: Option<&'static Encoding>,
    contents: Contents,
    out: &mut dyn Write,
) -> Result<()> {
    let Some(encoding) = encoding else { return contents(out) };
    let utf8 = gathered(contents)?;
    let text = String::from_utf8_lossy(&utf8);
    let (bytes, _, has_replaced) = encoding.encode(&text);
    let is_lacking = |letter: &char| encoding.encode(&letter.to_string()).2;
    if has_replaced && let Some(letter) = text.chars().find(is_lacking) {
        bail!("the encoding {} has no {letter:?}", encoding.name());
    }
    out.write_all(&bytes).map_err(cannot_write)
}

fn gathered(contents: Contents) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    contents(&mut bytes).map(|()| bytes)
}

/// The writing end of an open connection, which a `sink` may share.
#[derive(Clone)]
pub struct Output(Rc<RefCell<Destination>>);

enum Destination {
    File(File),
    /// Held back, so that it is compressed in one piece.
    Packed {
        file: File,
        compression: Compression,
        held: Vec<u8>,
    },
    /// Whole lines go to a variable as they come.
    Variable {
        env: Env,
        name: Symbol,
        unfinished: Vec<u8>,
    },
}

impl Output {
    pub fn to_file(file: File, compression: Compression) -> Self {
        Self(Rc::new(RefCell::new(match compression {
            Compression::None => Destination::File(file),
            _ => Destination::Packed { file, compression, held: Vec::new() },
        })))
    }

    pub fn to_variable(env: Env, name: Symbol) -> Self {
        Self(Rc::new(RefCell::new(Destination::Variable { env, name, unfinished: Vec::new() })))
    }

    /// What a text connection has been given so far.
    pub fn lines(&self) -> Option<Vector<Text>> {
        let Destination::Variable { env, name, unfinished } = &*self.0.borrow() else {
            return None;
        };
        let mut lines: Vector<Text> = env.get(*name)?.into_vector().ok()?;
        if !unfinished.is_empty() {
            lines.make_mut().push(String::from_utf8_lossy(unfinished).as_ref().into());
        }
        Some(lines)
    }

    /// Writes out what is held back, an unfinished line included.
    pub fn finish(&mut self) -> io::Result<()> {
        let has_line = matches!(&*self.0.borrow(), Destination::Variable { unfinished, .. } if !unfinished.is_empty());
        if has_line { self.write_all(b"\n") } else { self.flush() }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut *self.0.borrow_mut() {
            Destination::File(file) => return file.write(bytes),
            Destination::Packed { held, .. } => held.extend(bytes),
            Destination::Variable { env, name, unfinished } => {
                let old = env.remove(*name).and_then(|old| old.into_vector::<Text>().ok());
                let mut lines = old.unwrap_or_default();
                for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
                    unfinished.extend(piece);
                    if let Some(line) = unfinished.strip_suffix(b"\n") {
                        lines.make_mut().push(String::from_utf8_lossy(line).as_ref().into());
                        unfinished.clear();
                    }
                }
                env.set(*name, lines.into());
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        match &mut *self.0.borrow_mut() {
            Destination::Packed { file, compression, held } if !held.is_empty() => {
                compression.write(&std::mem::take(held), file)
            }
            _ => Ok(()),
        }
    }
}
