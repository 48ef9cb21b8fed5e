//! Bytes as text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding};
use std::borrow::Cow;

/// The text of a user's file, in whatever encoding it was saved.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    guess(bytes, true).decode(bytes).0
}

/// The encoding that a user named, if there is one of that name.
pub fn named(name: &str) -> Option<&'static Encoding> {
    let label = name.strip_suffix("-BOM").unwrap_or(name).replace("UCS-2", "UTF-16");
    Encoding::for_label_no_replacement(label.as_bytes())
}

fn guess(bytes: &[u8], are_all: bool) -> &'static Encoding {
    // The detector weighs every byte against some thirty encodings, so it gets a sample.
    const SAMPLE: usize = 1 << 15;
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(2);
    let end = bytes.len().min(start + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], are_all && end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

/// Decodes a file that is read a piece at a time.
pub struct PieceDecoder(Option<Decoder>);

impl PieceDecoder {
    pub fn new(encoding: Option<&'static Encoding>) -> Self {
        Self(encoding.map(Encoding::new_decoder))
    }

    /// Turns the piece at `buffer[start..]` into UTF-8.
    pub fn decode(&mut self, buffer: &mut Vec<u8>, start: usize, is_last: bool) {
        if self.0.is_none() && buffer[start..].is_ascii() {
            return;
        }
        let piece = buffer.split_off(start);
        let decoder = self.0.get_or_insert_with(|| guess(&piece, is_last).new_decoder());
        buffer.resize(start + decoder.max_utf8_buffer_length(piece.len()).unwrap_or(0), 0);
        let (_, _, written, _) = decoder.decode_to_utf8(&piece, &mut buffer[start..], is_last);
        buffer.truncate(start + written);
    }
}
