//! The three kinds of compression that R's files use.

use crate::system::progress::Progress;
use std::io::{self, BufRead, BufReader, Read, Write};

#[derive(Clone, Copy, PartialEq)]
pub enum Compression {
    None,
    Gzip,
    Bzip2,
    Xz,
}

impl Compression {
    /// The kind that a file's first bytes announce.
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0x1F, 0x8B, ..] => Self::Gzip,
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, ..] => Self::Bzip2,
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Self::Xz,
            _ => Self::None,
        }
    }

    pub fn write(self, bytes: &[u8], file: &mut dyn Write) -> io::Result<()> {
        const XZ_PRESET: u32 = 6;
        match self {
            Self::None => file.write_all(bytes),
            Self::Gzip => {
                let mut packer = flate2::write::GzEncoder::new(file, Default::default());
                packer.write_all(bytes).and_then(|()| packer.try_finish())
            }
            Self::Bzip2 => {
                let mut packer = bzip2::write::BzEncoder::new(file, Default::default());
                packer.write_all(bytes).and_then(|()| packer.try_finish())
            }
            Self::Xz => {
                let options = lzma_rust2::XzOptions::with_preset(XZ_PRESET);
                let mut packer = lzma_rust2::XzWriter::new(file, options)?;
                packer.write_all(bytes).and_then(|()| packer.finish().map(drop))
            }
        }
    }
}

/// A file's contents, unpacked if they are compressed.
pub fn unpacked(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if Compression::of(&bytes) == Compression::None {
        return Ok(bytes);
    }
    let (progress, mut plain) = (Progress::new("unpacking", bytes.len() as u64), Vec::new());
    unpacking(BufReader::new(progress.following(&bytes[..])))?.read_to_end(&mut plain)?;
    Ok(plain)
}

/// The same for a file that is not read all at once.
pub fn unpacking<'a>(mut file: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    Ok(match Compression::of(file.fill_buf()?) {
        Compression::None => Box::new(file),
        Compression::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        Compression::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        Compression::Xz => Box::new(lzma_rust2::XzReader::new(file, true)),
    })
}
