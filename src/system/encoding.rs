//! Bytes as text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8, WINDOWS_1252};
use std::borrow::Cow;

/// The text of a user's file, in whatever encoding it was saved.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    guess(bytes, true).decode(bytes).0
}

/// The encoding that a user named, if there is one of that name.
pub fn named(name: &str) -> Option<&'static Encoding> {
    let name = name.to_uppercase().replace("UCS-2", "UTF-16");
    // The names of iconv that the web's list lacks.
    let label = match name.strip_suffix("-BOM").unwrap_or(&name) {
        "LATIN-1" => "latin1",
        "LATIN-9" | "LATIN9" => "iso-8859-15",
        "MACROMAN" => "macintosh",
        "CP932" => "shift_jis",
        "CP936" => "gbk",
        "CP949" => "euc-kr",
        "CP950" => "big5",
        other => other,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// The encoding of a file that starts with `bytes`.
pub fn guess(bytes: &[u8], are_all: bool) -> &'static Encoding {
    // The detector weighs every byte against some thirty encodings, so it gets a sample.
    const SAMPLE: usize = 1 << 15;
    // Its hint is a country's domain. With a Western one, a lone £ is not taken for Ł.
    const WESTERN: &[u8] = b"uk";
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(2);
    let end = bytes.len().min(start + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], are_all && end == bytes.len());
    // It still takes µg for Japanese, but other scripts come in runs of bytes that are not ASCII.
    let has_run = bytes[start..end].windows(2).any(|pair| !pair.iter().any(u8::is_ascii));
    match detector.guess(Some(WESTERN), Utf8Detection::Allow) {
        guessed if guessed == UTF_8 || has_run => guessed,
        _ => WINDOWS_1252,
    }
}

/// Decodes a file, all at once or a piece at a time.
pub struct PieceDecoder {
    /// `None` while all has been ASCII, and no encoding was named.
    decoder: Option<Decoder>,
    /// Whether some bytes were no text in the encoding.
    pub has_replaced: bool,
}

impl PieceDecoder {
    pub fn new(encoding: Option<&'static Encoding>) -> Self {
        Self { decoder: encoding.map(Encoding::new_decoder), has_replaced: false }
    }

    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.decoder.as_ref().map(Decoder::encoding)
    }

    /// Turns the piece at `buffer[start..]` into UTF-8.
    pub fn decode(&mut self, buffer: &mut Vec<u8>, start: usize, is_last: bool) {
        if self.decoder.is_none() && buffer[start..].is_ascii() {
            return;
        }
        let piece = buffer.split_off(start);
        let decoder = self.decoder.get_or_insert_with(|| guess(&piece, is_last).new_decoder());
        buffer.resize(start + decoder.max_utf8_buffer_length(piece.len()).unwrap_or(0), 0);
        let (_, _, written, has_replaced) =
            decoder.decode_to_utf8(&piece, &mut buffer[start..], is_last);
        buffer.truncate(start + written);
        self.has_replaced |= has_replaced;
    }
}
