//! A bar for work that has lasted over a second. It shows on a terminal only.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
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
    bar: OnceLock<ProgressBar>,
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
            self.bar.get_or_init(|| self.new_bar()).set_position(done);
        }
    }

    fn new_bar(&self) -> ProgressBar {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes} of {total_bytes}");
        ProgressBar::new(self.total)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(self.task.clone())
            .with_finish(ProgressFinish::AndClear)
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
