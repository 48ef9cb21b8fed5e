//! Showing plots at the prompt.

use super::device::{USUAL_SIZE, changed_pages};
use super::tab;
use crate::error;
use crate::eval::{Event, Session};
use crate::plot::colour::Colour;
use crate::plot::devices::braille::{self, CELL, GUTTER};
use crate::plot::devices::inline;
use crate::plot::display::Page;
use crate::plot::geometry::Geometry;
use crate::system::host::Identity;
use crate::system::interrupt;
use crate::value::Result;

const OPTION: &str = "betahat.plot";

#[derive(Clone, Copy, PartialEq)]
enum Protocol {
    Kitty,
    Iterm,
    Sixel,
    Braille,
    Browser,
    None,
}

#[derive(Clone, Copy)]
pub struct Terminal {
    protocol: Protocol,
    columns: usize,
    rows: usize,
    /// The size of a character in pixels.
    cell: [f32; 2],
}

impl Protocol {
    /// The environment is no guide: a terminal inherits it from the one that started it.
    fn best_for(identity: &Identity) -> Self {
        let is_any = |names: &[&str]| names.iter().any(|name| identity.name.starts_with(name));
        // A multiplexer claims sixel whether or not the terminal around it has it.
        if is_any(&["tmux", "zellij"]) {
            Self::Braille
        } else if is_any(&["kitty", "ghostty"]) {
            Self::Kitty
        } else if is_any(&["iterm", "wezterm", "mintty", "konsole"]) {
            Self::Iterm
        } else if identity.shows_sixel {
            Self::Sixel
        } else {
            Self::Braille
        }
    }
}

/// What the terminal said when it was first asked.
fn identity(session: &mut Session) -> Identity {
    #[derive(Default)]
    struct Answer(Option<Identity>);
    if let Answer(Some(identity)) = session.state() {
        return identity.clone();
    }
    let identity = session.host.identify_terminal().unwrap_or_default();
    session.state::<Answer>().0.insert(identity).clone()
}

impl Terminal {
    pub fn find(session: &mut Session) -> Result<Self> {
        let option = session.option(OPTION);
        let protocol = match if option.is_null() { Some("auto") } else { option.as_str() } {
            Some("auto") if session.console.is_live => Protocol::best_for(&identity(session)),
            Some("auto" | "braille") => Protocol::Braille,
            Some("kitty") => Protocol::Kitty,
            Some("iterm") => Protocol::Iterm,
            Some("sixel") => Protocol::Sixel,
            Some("browser") => Protocol::Browser,
            Some("none") => Protocol::None,
            _ => {
                let choices = r#"it is one of "auto", "kitty", "iterm", "sixel", "braille", "browser" and "none""#;
                return Err(error!("invalid value of the option '{OPTION}'").hint(choices));
            }
        };
        let mut terminal = Self { protocol, columns: 80, rows: 30, cell: [9.0, 18.0] };
        if let Some(window) = session.console.is_live.then(|| session.host.window()).flatten() {
            (terminal.columns, terminal.rows) = (window.columns.into(), window.rows.into());
            if let Some([width, height]) = window.pixels {
                terminal.cell = [(width, window.columns), (height, window.rows)]
                    .map(|(pixels, characters)| f32::from(pixels) / f32::from(characters));
            } else if protocol == Protocol::Sixel
                && let Some(cell) = identity(session).cell
            {
                terminal.cell = cell.map(f32::from);
            }
        }
        Ok(terminal)
    }

    /// Characters cannot shrink, so a page of them grows with its rows of panels.
    pub fn page_size(&self, geometry: &Geometry) -> [f64; 2] {
        const LEAST_PLOT_ROWS: f64 = 8.0;
        let panel_rows = geometry.panels.shape()[0] as f64;
        if self.protocol != Protocol::Braille {
            return [USUAL_SIZE[0], USUAL_SIZE[1] * if panel_rows > 1.0 { 1.0 } else { 0.75 }];
        }
        let [width, height] = CELL.map(f64::from);
        let [below, _, above, _] = geometry.margins.in_points(geometry.frame().line);
        let needed = panel_rows * ((below + above) / height + LEAST_PLOT_ROWS);
        let rows = (self.rows.min(32) as f64).max(needed.ceil().min(200.0));
        [(self.columns.clamp(40, 110) - GUTTER) as f64 * width, rows * height]
    }

    fn render(&self, mut page: Page, coloured: bool) -> String {
        if !page.background.is_opaque() {
            page.background = Colour::WHITE;
        }
        let fitting_height = self.rows.saturating_sub(2) as f32 * self.cell[1] * page.width
            / page.height
            / self.cell[0];
        let columns = self.columns.min(80).min((fitting_height as usize).max(40));
        let zoom = columns as f32 * self.cell[0] / page.width;
        // These two scale a picture to the columns, so a finer one stays sharp on a dense screen.
        let fine = zoom.max(2.0);
        match self.protocol {
            Protocol::Kitty => inline::kitty(&page, fine, columns),
            Protocol::Iterm => inline::iterm(&page, fine, columns),
            Protocol::Sixel => inline::sixel(&page, zoom),
            Protocol::Braille => braille::render(&page, coloured),
            Protocol::Browser | Protocol::None => String::new(),
        }
    }
}

/// Shows the plots that changed since the last call. The prompt calls it after each statement.
pub fn show_changed(session: &mut Session) -> Result<()> {
    let coloured =
        session.console.is_live && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
    for page in changed_pages(session) {
        if session.console.takes_more_than_text() {
            session.console.show(Event::Plot(page))?;
        } else if Terminal::find(session)?.protocol == Protocol::Browser {
            tab::show(session, &page)?;
        } else {
            // A plot belongs on the screen even while `sink` diverts what is printed.
            let drawing = Terminal::find(session)?.render(page, coloured);
            interrupt::poll()?;
            session.console.write_undiverted(&drawing)?;
        }
    }
    session.console.flush()
}
