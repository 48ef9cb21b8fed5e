//! Which files code reads, for a page that must bring them along.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

thread_local! {
    /// Files are opened far from any session.
    static OPENED: RefCell<Option<BTreeSet<PathBuf>>> = const { RefCell::new(None) };
}

/// Opens a user's file for reading.
pub fn open(path: &Path) -> io::Result<File> {
    OPENED.with_borrow_mut(|opened| {
        if let Some(opened) = opened {
            opened.extend(path.canonicalize());
        }
    });
    File::open(path)
}

/// While this lasts, the files that are opened are noted.
pub struct ReadFiles {
    start: SystemTime,
}

impl ReadFiles {
    pub fn watch() -> Self {
        OPENED.set(Some(BTreeSet::new()));
        Self { start: SystemTime::now() }
    }

    /// Those that were there at the start. The code makes the others itself.
    pub fn so_far(&self) -> Vec<PathBuf> {
        let is_new = |path: &Path| {
            let made = path.metadata().and_then(|facts| facts.created());
            made.is_ok_and(|time| time > self.start)
        };
        let opened = OPENED.with_borrow(Clone::clone).unwrap_or_default();
        opened.into_iter().filter(|path| path.is_file() && !is_new(path)).collect()
    }
}

impl Drop for ReadFiles {
    fn drop(&mut self) {
        OPENED.set(None);
    }
}
