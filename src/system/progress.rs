//! A bar for work that has lasted over a second. It shows on a terminal only.

use std::io::{self, Read};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(1);

/// How many of some bytes are done. Dropping it wipes the bar.
pub struct Progress {
    task: String,
    total: u64,
    done: AtomicU64,
    started: Instant,
    bar: OnceLock<bar::ProgressBar>,
}

impl Progress {
    pub fn new(task: impl Into<String>, total: u64) -> Self {
        let (task, started) = (task.into(), Instant::now());
        Self { task, total, done: AtomicU64::new(0), started, bar: OnceLock::new() }
    }

    /// For one stage of work that began earlier.
    pub fn since(self, started: Instant) -> Self {
        Self { started, ..self }
    }

    pub fn advance(&self, bytes: usize) {
        let done = self.done.fetch_add(bytes as u64, Relaxed) + bytes as u64;
        if self.started.elapsed() > PATIENCE {
            self.bar.get_or_init(|| bar::new(&self.task, self.total)).set_position(done);
        }
    }

    /// `reader`, with what is read from it counted as done.
    pub fn following<R: Read>(&self, reader: R) -> Followed<'_, R> {
        Followed { reader, progress: self }
    }
}

pub struct Followed<'a, R> {
    reader: R,
    progress: &'a Progress,
}

impl<R: Read> Read for Followed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&bytes| self.progress.advance(bytes))
    }
}

#[cfg(feature = "terminal")]
mod bar {
    pub use indicatif::ProgressBar;
    use indicatif::{ProgressFinish, ProgressStyle};

    pub fn new(task: &str, total: u64) -> ProgressBar {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes} of {total_bytes}");
        ProgressBar::new(total)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(task.to_string())
            .with_finish(ProgressFinish::AndClear)
    }
}

/// With no terminal, there is nowhere to draw.
#[cfg(not(feature = "terminal"))]
mod bar {
    pub struct ProgressBar;

    pub fn new(_task: &str, _total: u64) -> ProgressBar {
        ProgressBar
    }

    impl ProgressBar {
        pub fn set_position(&self, _done: u64) {}
    }
}
