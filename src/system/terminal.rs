//! The terminal that the process runs in: its size, and what it says of itself.

use super::host::{Identity, Window};
use crossterm::terminal;
use std::io::{IsTerminal, stdin, stdout};

/// Asks for the name (XTVERSION) and a character's size in pixels, which a terminal may ignore,
/// and then for the device attributes, which all of them give.
const QUESTIONS: &str = "\x1b[>q\x1b[16t\x1b[c";
const PATIENCE_MS: u64 = 1000;
/// Among the device attributes.
const SIXEL: &str = "4";

pub fn window() -> Option<Window> {
    let window = match terminal::window_size() {
        Ok(size) => {
            let pixels = (size.width > 0 && size.height > 0).then_some([size.width, size.height]);
            Window { columns: size.columns, rows: size.rows, pixels }
        }
        // Windows counts no pixels.
        Err(_) => {
            terminal::size().map(|(columns, rows)| Window { columns, rows, pixels: None }).ok()?
        }
    };
    (window.columns > 0 && window.rows > 0).then_some(window)
}

pub fn identity() -> Option<Identity> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if is_dumb || !stdin().is_terminal() || !stdout().is_terminal() {
        return None;
    }
    terminal::enable_raw_mode().ok()?;
    let identity = ask();
    terminal::disable_raw_mode().ok()?;
    identity
}

fn ask() -> Option<Identity> {
    let (mut answers, mut unasked) = (String::new(), QUESTIONS);
    loop {
        let mut piece = [0; 256];
        let length = xterm_query::query_buffer(unasked, &mut piece, PATIENCE_MS).ok()?;
        answers += &String::from_utf8_lossy(&piece[..length]);
        unasked = "";
        let between = |start, end| Some(answers.split_once(start)?.1.split_once(end)?.0);
        if let Some(attributes) = between("\x1b[?", 'c') {
            let cell = between("\x1b[6;", 't').and_then(|size| {
                let (height, width) = size.split_once(';')?;
                Some([width.parse().ok()?, height.parse().ok()?])
            });
            return Some(Identity {
                name: between("\x1bP>|", '\x1b').unwrap_or_default().to_lowercase(),
                shows_sixel: attributes.split(';').skip(1).any(|code| code == SIXEL),
                cell: cell.filter(|cell| !cell.contains(&0)),
            });
        } else if length == 0 {
            return None;
        }
    }
}

/// Whether codes for colours and pictures will be obeyed. Windows must be asked to obey them.
pub fn takes_codes() -> bool {
    #[cfg(windows)]
    return crossterm::ansi_support::supports_ansi();
    #[cfg(not(windows))]
    true
}

/// Whether keys are waiting behind the one just read, as in a paste. Only Windows needs to be
/// asked, since other terminals mark the two ends of a paste.
pub fn is_pasting() -> bool {
    #[cfg(windows)]
    {
        use crossterm_winapi::{Console, Handle};
        // The release of the key just read is one event.
        let console = Handle::current_in_handle().map(Console::from);
        console.and_then(|it| it.number_of_console_input_events()).is_ok_and(|count| count > 1)
    }
    #[cfg(not(windows))]
    false
}
