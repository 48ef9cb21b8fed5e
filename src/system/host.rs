//! What a session needs from whatever runs it, where a process and a web page differ. Files and
//! the clock come from `std` everywhere.

use std::io::{self, BufRead, IsTerminal, Read};
use std::time::Duration;

/// A terminal's size in characters, and in pixels if it says.
#[derive(Clone, Copy)]
pub struct Window {
    pub columns: u16,
    pub rows: u16,
    pub pixels: Option<[u16; 2]>,
}

/// What a terminal says of itself when it is asked.
#[derive(Clone, Default)]
pub struct Identity {
    /// Its name and version in lower case, or nothing.
    pub name: String,
    pub shows_sixel: bool,
    /// The width and height of a character in pixels.
    pub cell: Option<[u16; 2]>,
}

/// Each default is that of a host that lacks the thing.
pub trait Host {
    /// Standard input.
    fn input(&mut self) -> Box<dyn BufRead> {
        Box::new(io::empty())
    }

    /// Whether a person types the input, as against a pipe that holds it.
    fn is_input_typed(&self) -> bool {
        false
    }

    /// What a web address holds, or why it cannot be had. All of it must arrive within `limit`.
    fn download(&mut self, _address: &str, _limit: Duration) -> Result<Box<dyn Read>, String> {
        Err("this build of betahat cannot reach the network".into())
    }

    /// From now on, the user's wish to stop raises the flag in [`super::interrupt`].
    fn listen_for_interrupts(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Opens a file or an address in the program that the user has for it.
    fn view(&mut self, _target: &str) -> io::Result<()> {
        Err(io::Error::other("there is no viewer here"))
    }

    fn window(&self) -> Option<Window> {
        None
    }

    /// This waits for the terminal, so ask once.
    fn identify_terminal(&mut self) -> Option<Identity> {
        None
    }
}

/// A process of its own, with as much as its Cargo features give it.
pub struct Process;

impl Host for Process {
    fn input(&mut self) -> Box<dyn BufRead> {
        Box::new(io::stdin().lock())
    }

    fn is_input_typed(&self) -> bool {
        io::stdin().is_terminal()
    }

    #[cfg(feature = "net")]
    fn download(&mut self, address: &str, limit: Duration) -> Result<Box<dyn Read>, String> {
        super::net::open(address, limit)
    }

    #[cfg(target_family = "wasm")]
    fn download(&mut self, address: &str, limit: Duration) -> Result<Box<dyn Read>, String> {
        Ok(Box::new(io::Cursor::new(super::page::download(address, limit)?)))
    }

    #[cfg(feature = "terminal")]
    fn listen_for_interrupts(&mut self) -> io::Result<()> {
        super::interrupt_key::listen()
    }

    #[cfg(feature = "terminal")]
    fn view(&mut self, target: &str) -> io::Result<()> {
        open::that_detached(target)
    }

    #[cfg(feature = "terminal")]
    fn window(&self) -> Option<Window> {
        super::terminal::window()
    }

    #[cfg(feature = "terminal")]
    fn identify_terminal(&mut self) -> Option<Identity> {
        super::terminal::identity()
    }
}
