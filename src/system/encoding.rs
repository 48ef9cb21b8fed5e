//! Bytes as text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use std::borrow::Cow;

/// The text of a user's file, in whatever encoding it was saved.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // The detector weighs every byte against some thirty encodings, so it gets a sample.
    const SAMPLE: usize = 1 << 15;
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(2);
    let end = bytes.len().min(start + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// The text of a file whose encoding the user named, if there is one of that name.
pub fn decode_as<'a>(bytes: &'a [u8], name: &str) -> Option<Cow<'a, str>> {
    let label = name.strip_suffix("-BOM").unwrap_or(name).replace("UCS-2", "UTF-16");
    Some(Encoding::for_label_no_replacement(label.as_bytes())?.decode(bytes).0)
}
