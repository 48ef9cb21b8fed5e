//! Bytes to and from files. A write that fails leaves the old file as it was.

use super::watch;
use crate::error;
use crate::system::progress::Progress;
use crate::system::{memory, threads};
use crate::value::{Error, Result};
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// Writes a file's contents, piece by piece.
pub type Contents<'a> = &'a mut dyn FnMut(&mut dyn Write) -> Result<()>;

/// A path as the user wrote it, with a leading `~` for the home folder.
pub fn expanded(path: &str) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), path.starts_with('~').then(crate::system::home)) {
        (Ok(rest), Some(Some(home))) if rest.as_os_str().is_empty() => home,
        (Ok(rest), Some(Some(home))) => home.join(rest),
        _ => path.into(),
    }
}

/// A path as it is shown to R code. Windows takes `/` too, which needs no escape in a string.
pub fn spelled(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The path in a `file://` address. Any other name stands as it is.
pub fn without_scheme(name: &str) -> &str {
    let Some(path) = name.strip_prefix("file://") else { return name };
    let has_drive = cfg!(windows) && matches!(path.as_bytes(), [b'/', _, b':', ..]);
    if has_drive { &path[1..] } else { path }
}

/// The system's words for a failure, without its error number.
pub fn reason(cause: &io::Error) -> String {
    let text = cause.to_string();
    text.split(" (os error").next().unwrap_or_default().into()
}

pub fn cannot_open(path: &str, cause: &io::Error) -> String {
    format!("cannot open file '{path}': {}", reason(cause))
}

pub fn cannot_write(cause: io::Error) -> Error {
    error!("error writing to connection: {}", reason(&cause))
}

/// The contents of a file. Threads share the copying of a long one.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    const PIECE: usize = 4 << 20;
    let (mut file, mut bytes) = (watch::open(path)?, Vec::new());
    let length = file.metadata()?.len();
    let progress = Progress::new("reading", length);
    if length < 2 * PIECE as u64 {
        return file.read_to_end(&mut bytes).map(|_| bytes);
    } else if length > memory::MAX_LENGTH as u64 {
        bytes.try_reserve_exact(length as usize)?;
        return progress.following(file).read_to_end(&mut bytes).map(|_| bytes);
    }
    bytes = memory::filled(length as usize, 0).map_err(|_| ErrorKind::OutOfMemory)?;
    let reads = threads::map_each(bytes.chunks_mut(PIECE), true, &|i, piece| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((i * PIECE) as u64))?;
        progress.following(file).read_exact(piece)
    });
    reads.into_iter().collect::<io::Result<()>>().map(|()| bytes)
}

/// Makes `bytes` the contents of the file at `path`.
pub fn write_file(path: &str, bytes: &[u8]) -> Result<()> {
    let draft = Draft::open(path, false).map_err(|cause| Error::new(cannot_open(path, &cause)))?;
    draft.write(&mut |file| file.write_all(bytes).map_err(cannot_write))
}

/// Fails as [`write_file`] would fail to open `path`, and changes nothing.
pub fn check_writable(path: &str) -> Result<()> {
    Draft::open(path, false).map(drop).map_err(|cause| Error::new(cannot_open(path, &cause)))
}

/// A file that is about to be written, and the way back if that fails.
pub enum Draft {
    /// A new file beside the destination, which takes its place once it is whole.
    Replacing { file: tempfile::NamedTempFile, destination: PathBuf },
    /// A scratch file that is copied into the old one once it is whole. The old file stays the same
    /// file, with its owner, its links and whatever holds it open.
    Rewriting { scratch: File, old: File },
    /// A regular file that grows from this length.
    Appending { file: File, path: PathBuf, length: u64 },
    /// A device or a pipe.
    Direct(File),
}

impl Draft {
    pub fn open(path: &str, append: bool) -> io::Result<Self> {
        let path = expanded(path);
        // Opening the old file also checks that the user may change it.
        let old = match OpenOptions::new().append(true).create(append).open(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound && !append => None,
            opened => Some(opened.and_then(|file| Ok((file.metadata()?, file)))?),
        };
        let old = match old {
            Some((about, file)) if !about.is_file() || is_descriptor(&path) => {
                return Ok(Self::Direct(file));
            }
            Some((about, file)) if append => {
                return Ok(Self::Appending { file, path, length: about.len() });
            }
            old => old.map(|(about, _)| about),
        };
        let destination = followed(path);
        let folder = destination.parent().ok_or(ErrorKind::NotFound)?;
        let beside = tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
        let Some(old) = old else { return Ok(Self::Replacing { file: beside?, destination }) };
        match beside {
            Ok(file) if is_worth_swapping(&old, &file.as_file().metadata()?) => {
                file.as_file().set_permissions(old.permissions())?;
                Ok(Self::Replacing { file, destination })
            }
            _ => Ok(Self::Rewriting {
                scratch: tempfile::tempfile_in(folder).or_else(|_| tempfile::tempfile())?,
                old: OpenOptions::new().write(true).open(&destination)?,
            }),
        }
    }

    pub fn write(self, contents: Contents) -> Result<()> {
        let mut fill = |file: &File| {
            let mut buffered = BufWriter::new(file);
            contents(&mut buffered).and_then(|()| buffered.flush().map_err(cannot_write))
        };
        match self {
            Self::Replacing { file, destination } => {
                fill(file.as_file())?;
                file.persist(destination).map(drop).map_err(|failed| cannot_write(failed.error))
            }
            Self::Rewriting { scratch, old } => {
                fill(&scratch)?;
                copy_over(&scratch, &old).map_err(cannot_write)
            }
            Self::Appending { file, path, length } => fill(&file).inspect_err(|_| {
                // Windows lets no file be cut through a handle that appends.
                _ = OpenOptions::new().write(true).open(path).and_then(|file| file.set_len(length));
            }),
            Self::Direct(file) => fill(&file),
        }
    }
}

/// The part by which `old` grows goes first, so that a full disk is met while `old` is still whole.
fn copy_over(mut new: &File, mut old: &File) -> io::Result<()> {
    let (length, old_length) = (new.metadata()?.len(), old.metadata()?.len());
    let shared = length.min(old_length);
    for (start, end) in [(shared, length), (0, shared)] {
        new.seek(SeekFrom::Start(start))?;
        old.seek(SeekFrom::Start(start))?;
        io::copy(&mut new.take(end - start), &mut old)
            .inspect_err(|_| _ = old.set_len(old_length))?;
    }
    old.set_len(length)
}

/// Whether a file is so long that copying into it would take a while, and nothing tells it from
/// a `new` one: no other link, no other owner, and no descriptor of this process.
#[cfg(unix)]
fn is_worth_swapping(old: &fs::Metadata, new: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    const LONG: u64 = 8 << 20;
    let is_old = |descriptor: fs::DirEntry| {
        let open = fs::metadata(descriptor.path());
        open.is_ok_and(|open| (open.dev(), open.ino()) == (old.dev(), old.ino()))
    };
    old.len() >= LONG
        && old.nlink() == 1
        && (old.uid(), old.gid()) == (new.uid(), new.gid())
        && fs::read_dir("/proc/self/fd").is_ok_and(|all| !all.flatten().any(is_old))
}

#[cfg(not(unix))]
fn is_worth_swapping(_: &fs::Metadata, _: &fs::Metadata) -> bool {
    false
}

/// Whether `path` stands for a stream that the process holds open, whatever file is behind it.
fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fn followed(path: PathBuf) -> PathBuf {
    const LONGEST_CHAIN: usize = 64;
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path), next).take(LONGEST_CHAIN).last().unwrap_or_default()
}
