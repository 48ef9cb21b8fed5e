//! Ctrl-C at a terminal. Most work stops at once; where it cannot, the user is told.

use super::interrupt;
use std::io;
use std::time::{Duration, Instant};

/// How long work may take to notice the key before that needs explaining.
const PATIENCE: Duration = Duration::from_secs(1);
/// The status with which shells report a program that Ctrl-C ended.
const ENDED_BY_KEY: i32 = 130;

pub fn listen() -> io::Result<()> {
    // When the way out was offered, and for which request.
    let mut offer: Option<(Instant, usize)> = None;
    let on_key = move || {
        let unanswered = interrupt::request();
        match offer.filter(|&(_, request)| request == unanswered) {
            // Presses from before the offer could be read arrive just after it.
            Some((made, _)) if made.elapsed() < PATIENCE => {}
            Some(_) => std::process::exit(ENDED_BY_KEY),
            None if is_answered_in_time() => {}
            None => {
                eprintln!(
                    "\nThis step cannot be cut short, so betahat will stop when it ends.\n\
                     To quit now and lose your variables, press Ctrl-C again."
                );
                offer = Some((Instant::now(), unanswered));
            }
        }
    };
    match ctrlc::set_handler(on_key) {
        Ok(()) | Err(ctrlc::Error::MultipleHandlers) => Ok(()),
        Err(cause) => Err(io::Error::other(cause)),
    }
}

fn is_answered_in_time() -> bool {
    let pressed = Instant::now();
    while interrupt::poll().is_err() && pressed.elapsed() < PATIENCE {
        std::thread::sleep(PATIENCE / 50);
    }
    interrupt::poll().is_ok()
}
