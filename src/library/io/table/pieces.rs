//! One file as a run of pieces, each its header and some whole rows.

use super::faults::{explained, unclosed_quote};
use super::fields::count_line_ends;
use super::layout::Request;
use super::rows::Fault;
use super::tidy::{Heading, Table};
use crate::error;
use crate::eval::Call;
use crate::library::io::compression::unpacking;
use crate::library::io::disk::{expanded, reason};
use crate::library::io::input::failed_to_open;
use crate::library::io::lines::split_line;
use crate::library::io::watch;
use crate::system::encoding::PieceDecoder;
use crate::system::progress::Progress;
use crate::value::{Kind, Result, Text};
use encoding_rs::Encoding;
use std::io::{BufReader, Read};

/// The layout is settled on this much, whatever the size of a piece.
const SURVEYED_BYTES: usize = 1 << 20;
/// A row that is longer is taken for a quote that was never closed.
const LONGEST_ROW: usize = 32 << 20;

/// A hint on which of a stream's files an error is in.
pub fn in_file(file: &Text) -> String {
    format!("the file is {:?}", file.as_str())
}

struct Buffer<'a> {
    file: Text,
    reader: Box<dyn Read + 'a>,
    decoder: PieceDecoder,
    text: Vec<u8>,
    has_all: bool,
}

impl Buffer<'_> {
    fn fill_to(&mut self, length: usize) -> Result<()> {
        while !self.has_all && self.text.len() < length {
            let (start, wanted) = (self.text.len(), length - self.text.len());
            self.text.reserve_exact(wanted);
            let read = self.reader.by_ref().take(wanted as u64).read_to_end(&mut self.text);
            let read =
                read.map_err(|cause| error!("cannot read '{}': {}", self.file, reason(&cause)));
            self.has_all = read? < wanted;
            self.decoder.decode(&mut self.text, start, self.has_all);
        }
        Ok(())
    }
}

pub struct Pieces<'a> {
    buffer: Buffer<'a>,
    heading: Heading,
    /// The kinds that the user declared.
    declared: Vec<Option<Kind>>,
    piece_bytes: usize,
    /// Where this piece ends in the buffer.
    end: usize,
}

impl<'a> Pieces<'a> {
    pub fn open(
        call: &mut Call,
        file: &Text,
        request: &Request,
        encoding: Option<&'static Encoding>,
        piece_bytes: usize,
        progress: &'a Progress,
    ) -> Result<Self> {
        let reader = watch::open(&expanded(file.as_str()))
            .and_then(|opened| unpacking(BufReader::new(progress.following(opened))))
            .map_err(|cause| failed_to_open(call, file.as_str(), &cause))?;
        let (file, decoder) = (file.clone(), PieceDecoder::new(encoding));
        let mut buffer = Buffer { file, reader, decoder, text: Vec::new(), has_all: false };
        buffer.fill_to(SURVEYED_BYTES.max(piece_bytes))?;
        let heading = Heading::settle(call, &buffer.text, request)
            .map_err(|error| error.hint(in_file(&buffer.file)))?;
        let (declared, end) = (heading.layout.format.declared.clone(), heading.layout.start);
        let mut pieces = Self { buffer, heading, declared, piece_bytes, end };
        pieces.extend(piece_bytes)?;
        Ok(pieces)
    }

    /// `None` while the text has been ASCII, and none was named.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.buffer.decoder.encoding()
    }

    pub fn is_last(&self) -> bool {
        self.buffer.has_all && self.end == self.buffer.text.len()
    }

    /// Reads only the `wanted` columns from now on, and `texts` as text.
    pub fn choose(&mut self, wanted: &[Text], texts: &[Text]) {
        // Any column may show that the last row is a total.
        let unwanted = (!self.is_last()).then_some(Kind::Other);
        let kind = |(name, &declared): (&Text, &Option<Kind>)| match name {
            _ if !wanted.contains(name) => unwanted.or(declared),
            _ => declared.or(texts.contains(name).then_some(Kind::Text)),
        };
        self.heading.layout.format.declared =
            self.heading.names.iter().zip(&self.declared).map(kind).collect();
    }

    pub fn table(&mut self) -> Result<Table<'_>> {
        let rows = loop {
            let (text, layout) = (&self.buffer.text[..self.end], &self.heading.layout);
            match layout.format.read(text, layout.start) {
                // The piece ended inside a quoted field.
                Err(Fault::UnclosedQuote(at)) if !self.is_last() => self.move_end_from(at)?,
                read => break read.map_err(|fault| explained(fault, text, layout))?,
            }
        };
        Ok(Table::new(&self.buffer.text[..self.end], self.heading.clone(), rows))
    }

    /// Ends the piece before the row with the open `quote`, or further on if that is its first.
    fn move_end_from(&mut self, quote: usize) -> Result<()> {
        let (text, layout) = (&self.buffer.text[..self.end], &self.heading.layout);
        match layout.format.places(&text[layout.start..]).last() {
            Some(row) => self.end = layout.start + row.end,
            None if self.end > LONGEST_ROW => {
                return Err(unclosed_quote(text, quote, layout.lines_dropped));
            }
            None => self.extend(self.end - layout.start)?,
        }
        Ok(())
    }

    /// Moves on to the next piece, and says whether there was one.
    pub fn advance(&mut self) -> Result<bool> {
        if self.is_last() {
            return Ok(false);
        }
        let layout = &mut self.heading.layout;
        layout.lines_dropped += count_line_ends(&self.buffer.text[layout.start..self.end]);
        self.buffer.text.drain(layout.start..self.end);
        self.end = layout.start;
        self.extend(self.piece_bytes).map(|()| true)
    }

    /// Lengthens the piece by `bytes`, and then to the end of a line.
    fn extend(&mut self, bytes: usize) -> Result<()> {
        const USUAL_LINE: usize = 1 << 12;
        let (least, mut slack) = (self.end + bytes, USUAL_LINE);
        loop {
            self.buffer.fill_to(least + slack)?;
            let text = &self.buffer.text;
            let rest = split_line(&text[least.min(text.len())..]).1;
            if !rest.is_empty() || self.buffer.has_all {
                self.end = text.len() - rest.len();
                return Ok(());
            } else if slack > LONGEST_ROW {
                return Err(error!("'{}' has a line of over 32 MB", self.buffer.file));
            }
            slack *= 2;
        }
    }
}
