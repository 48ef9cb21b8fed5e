//! A file or a pipe of which only the first lines are wanted so far.

use super::compression::unpacking;
use super::disk::{expanded, reason};
use super::notes::{note_guess, warn_of_bad_bytes};
use super::watch;
use crate::error;
use crate::eval::Call;
use crate::system::encoding::PieceDecoder;
use crate::system::interrupt;
use crate::value::Result;
use encoding_rs::Encoding;
use std::io::{self, BufReader, ErrorKind, Read};

pub struct Feed {
    name: String,
    /// `None` once it has ended.
    reader: Option<Box<dyn Read>>,
    decoder: PieceDecoder,
    /// The start of a line whose end has not come yet.
    unfinished: Vec<u8>,
}

impl Feed {
    pub fn open(path: &str, encoding: Option<&'static Encoding>) -> io::Result<Self> {
        let reader = match path {
            "" | "stdin" => unpacking(BufReader::new(io::stdin()))?,
            path => unpacking(BufReader::new(watch::open(&expanded(path))?))?,
        };
        let decoder = PieceDecoder::new(encoding);
        Ok(Self { name: path.into(), reader: Some(reader), decoder, unfinished: Vec::new() })
    }

    pub fn has_ended(&self) -> bool {
        self.reader.is_none()
    }

    /// Adds whole lines to `text`: at least `wanted` of them, if there are so many.
    pub fn add_lines(&mut self, call: &mut Call, text: &mut Vec<u8>, wanted: usize) -> Result<()> {
        let (known, had_replaced) = (self.decoder.encoding(), self.decoder.has_replaced);
        let mut whole = text.len();
        let (mut lines, mut searched) = (0, whole);
        text.append(&mut self.unfinished);
        while lines < wanted && !self.has_ended() {
            interrupt::poll()?;
            self.add_piece(text)
                .map_err(|cause| error!("cannot read '{}': {}", self.name, reason(&cause)))?;
            for at in memchr::memchr2_iter(b'\n', b'\r', &text[searched..]) {
                // A line feed may yet follow a return that comes last.
                if !matches!(text[searched + at..], [b'\r'] | [b'\r', b'\n', ..]) {
                    lines += 1;
                    whole = searched + at + 1;
                }
            }
            searched = text.len() - usize::from(text[whole..].ends_with(b"\r"));
        }
        if !self.has_ended() {
            self.unfinished = text.split_off(whole);
        }
        let Some(encoding) = self.decoder.encoding() else { return Ok(()) };
        if known.is_none() {
            note_guess(call, &self.name, encoding)?;
        }
        if self.decoder.has_replaced && !had_replaced {
            warn_of_bad_bytes(call, &self.name, encoding)?;
        }
        Ok(())
    }

    /// One read, which takes what a pipe has and does not wait for more.
    fn add_piece(&mut self, text: &mut Vec<u8>) -> io::Result<()> {
        const PIECE: usize = 1 << 16;
        let Some(reader) = &mut self.reader else { return Ok(()) };
        let start = text.len();
        text.try_reserve(PIECE)?;
        text.resize(start + PIECE, 0);
        let read = reader.read(&mut text[start..]);
        text.truncate(start + *read.as_ref().unwrap_or(&0));
        match read {
            Ok(0) => self.reader = None,
            Err(cause) if cause.kind() != ErrorKind::Interrupted => return Err(cause),
            _ => {}
        }
        self.decoder.decode(text, start, self.reader.is_none());
        Ok(())
    }
}
