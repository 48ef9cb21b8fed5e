//! The open devices: each is a canvas, its graphical parameters, and where its pages go.

use super::terminal::Terminal;
use crate::eval::Session;
use crate::library::io::{expanded, write_file};
use crate::plot::canvas::Canvas;
use crate::plot::colour::Colour;
use crate::plot::devices::{pdf, postscript, raster, svg};
use crate::plot::display::Page;
use crate::plot::geometry::{Geometry, POINTS_PER_INCH, extent};
use crate::plot::scale::Scale;
use crate::system::interrupt;
use crate::value::{Result, Value};
use crate::{bail, error};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

pub const USUAL_SIZE: [f64; 2] = [7.0 * POINTS_PER_INCH; 2];
const USUAL_POINT_SIZE: f64 = 12.0;

pub struct Device {
    pub canvas: RefCell<Canvas>,
    /// The graphical parameters that were set and that the canvas does not hold.
    pub parameters: RefCell<BTreeMap<&'static str, Value>>,
    /// `par("new")`: the next plot goes over this one.
    pub overlays: Cell<bool>,
    pub output: RefCell<Output>,
}

pub enum Output {
    Nowhere,
    /// The document is begun with its first page.
    Pdf {
        path: String,
        title: String,
        document: Option<Box<pdf::Document>>,
    },
    PostScript {
        path: String,
        pages: Vec<Page>,
    },
    /// A file to a page. `pattern` may hold a page number such as `%03d`.
    Files {
        format: Format,
        pattern: String,
        written: usize,
    },
    /// Pages wait here until they are shown. On a terminal, they take their size from it.
    Screen {
        waiting: Vec<Page>,
        terminal: Option<Terminal>,
    },
}

#[derive(Clone, Copy)]
pub enum Format {
    Pdf,
    Svg,
    PostScript,
    Png { pixels_per_point: f32 },
    Jpeg { pixels_per_point: f32, quality: u8 },
    Tiff { pixels_per_point: f32 },
}

impl Output {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Nowhere | Self::Pdf { .. } | Self::Files { format: Format::Pdf, .. } => "pdf",
            Self::PostScript { .. } | Self::Files { format: Format::PostScript, .. } => {
                "postscript"
            }
            Self::Files { format: Format::Svg, .. } => "svg",
            Self::Files { format: Format::Png { .. }, .. } => "png",
            Self::Files { format: Format::Jpeg { .. }, .. } => "jpeg",
            Self::Files { format: Format::Tiff { .. }, .. } => "tiff",
            Self::Screen { .. } => "screen",
        }
    }

    /// Where there are no pixels, a point counts as one.
    pub fn pixels_per_point(&self) -> f64 {
        match *self {
            Self::Files {
                format:
                    Format::Png { pixels_per_point }
                    | Format::Jpeg { pixels_per_point, .. }
                    | Format::Tiff { pixels_per_point },
                ..
            } => pixels_per_point.into(),
            _ => 1.0,
        }
    }

    /// Where the device's own coordinates 0 and 1 lie, across or up a page of this height.
    pub fn unit_span(&self, direction: usize, height: f64) -> [f64; 2] {
        let unit = self.pixels_per_point().recip();
        let counts_downwards = matches!(
            self,
            Self::Files {
                format: Format::Svg
                    | Format::Png { .. }
                    | Format::Jpeg { .. }
                    | Format::Tiff { .. },
                ..
            }
        );
        if direction == 1 && counts_downwards { [height, height - unit] } else { [0.0, unit] }
    }

    fn take(&mut self, page: Page) -> Result<()> {
        const MOST_WAITING: usize = 200;
        match self {
            Self::Nowhere => {}
            Self::Pdf { title, document, .. } => {
                document.get_or_insert_with(|| Box::new(pdf::Document::new(title))).add(&page);
            }
            Self::PostScript { pages, .. } => pages.push(page),
            Self::Files { format, pattern, written } => {
                let picture = format.encode(&page);
                interrupt::poll()?;
                *written += 1;
                write_file(&numbered(pattern, *written)?, &picture)?;
            }
            Self::Screen { waiting, terminal } => {
                if terminal.is_some() && waiting.len() == MOST_WAITING {
                    waiting.remove(0);
                }
                waiting.push(page);
            }
        }
        Ok(())
    }
}

impl Format {
    fn encode(self, page: &Page) -> Vec<u8> {
        match self {
            Self::PostScript => postscript::document(std::slice::from_ref(page)).into_bytes(),
            Self::Svg => svg::render(page).into_bytes(),
            Self::Tiff { pixels_per_point } => raster::tiff(page, pixels_per_point),
            Self::Png { pixels_per_point } => raster::png(page, pixels_per_point),
            Self::Jpeg { pixels_per_point, quality } => {
                raster::jpeg(page, pixels_per_point, quality)
            }
            Self::Pdf => {
                let mut document = pdf::Document::new("");
                document.add(page);
                document.finish()
            }
        }
    }
}

/// A file name with the page's number in place of `%d` or `%03d`. `%%` is a percent sign.
pub fn numbered(pattern: &str, page: usize) -> Result<String> {
    let fill = |piece: &str| match piece.split_once('%') {
        None => Some(piece.to_string()),
        Some((before, format)) => {
            let (width, after) = format.split_once('d').filter(|_| !format.contains('%'))?;
            let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
            Some(format!("{before}{page:0width$}{after}"))
        }
    };
    let pieces: Option<Vec<String>> = pattern.split("%%").map(fill).collect();
    let invalid = || {
        error!("invalid 'filename'").hint("%d is the page's number; write %% for a percent sign")
    };
    Ok(pieces.ok_or_else(invalid)?.join("%"))
}

impl Device {
    pub fn new(geometry: Geometry, output: Output) -> Self {
        let canvas = RefCell::new(Canvas::new(geometry));
        Self {
            canvas,
            parameters: RefCell::default(),
            overlays: Cell::new(false),
            output: RefCell::new(output),
        }
    }

    /// R's `plot.new`: moves on to the next panel, or to a new page.
    pub fn advance(&self, background: Colour) -> Result<()> {
        let stays = self.overlays.take();
        if self.canvas.borrow().is_full() && !stays {
            self.finish_page()?;
        }
        let mut canvas = self.canvas.borrow_mut();
        if canvas.page.is_none() {
            if let Output::Screen { terminal: Some(terminal), .. } = &*self.output.borrow() {
                canvas.geometry.size = terminal.page_size(&canvas.geometry);
            }
            canvas.begin_page(background);
            if !stays {
                canvas.geometry.panel = 0;
            }
        } else if !stays {
            canvas.geometry.panel += 1;
        }
        canvas.refit();
        canvas.scales = [Scale::showing([0.0, 1.0], false, true, 5); 2];
        if extent(canvas.frame.plot).iter().any(|&length| length <= 0.0) {
            return Err(error!("figure margins too large").hint(
                "use fewer panels, a larger device, or narrower margins, as with par(mar = c(2, \
                 2, 1, 1))",
            ));
        }
        Ok(())
    }

    /// The pages of a screen that are new or were drawn on since this was last asked.
    fn changed_pages(&self) -> Vec<Page> {
        let Output::Screen { waiting, .. } = &mut *self.output.borrow_mut() else {
            return Vec::new();
        };
        let mut canvas = self.canvas.borrow_mut();
        let current = if std::mem::take(&mut canvas.changed) { canvas.page.clone() } else { None };
        waiting.drain(..).chain(current).collect()
    }

    pub fn finish_page(&self) -> Result<()> {
        let mut canvas = self.canvas.borrow_mut();
        let mut output = self.output.borrow_mut();
        let was_shown = !canvas.changed && matches!(*output, Output::Screen { .. });
        canvas.page.take().filter(|_| !was_shown).map_or(Ok(()), |page| output.take(page))
    }

    fn close(&self) -> Result<()> {
        self.finish_page()?;
        match self.output.replace(Output::Nowhere) {
            Output::Pdf { path, document: Some(document), .. } => {
                write_file(&path, &document.finish())
            }
            Output::PostScript { path, pages } if !pages.is_empty() => {
                write_file(&path, postscript::document(&pages).as_bytes())
            }
            _ => Ok(()),
        }
    }
}

#[derive(Default)]
pub struct Devices {
    /// By number, from 2: device 1 is R's null device.
    pub open: BTreeMap<usize, Rc<Device>>,
    pub current: Option<usize>,
    /// The size of the screen, if plots go to one that is not a terminal.
    screen: Option<[f64; 2]>,
    /// What screens had left to show when they were closed.
    unshown: Vec<Page>,
}

impl Devices {
    pub fn add(&mut self, device: Device) -> Result<Rc<Device>> {
        let Some(number) = (2..64).find(|number| !self.open.contains_key(number)) else {
            bail!("too many open devices");
        };
        self.current = Some(number);
        Ok(self.open.entry(number).or_insert(Rc::new(device)).clone())
    }

    /// The open device after `number`, going round.
    pub fn after(&self, number: usize) -> Option<usize> {
        self.open.keys().find(|&&open| open > number).or(self.open.keys().next()).copied()
    }

    pub fn close(&mut self, number: usize) -> Result<()> {
        let Some(device) = self.open.remove(&number) else { return Ok(()) };
        if self.current == Some(number) {
            self.current = self.after(number);
        }
        self.unshown.extend(device.changed_pages());
        device.close()
    }
}

/// The current device. If there is none, the usual one is opened.
pub fn current(session: &mut Session) -> Result<Rc<Device>> {
    let devices = session.state::<Devices>();
    let Some(device) = devices.current.and_then(|number| devices.open.get(&number)).cloned() else {
        return open_usual(session);
    };
    if let Output::Screen { terminal: Some(terminal), .. } = &mut *device.output.borrow_mut() {
        *terminal = Terminal::find(session)?;
    }
    Ok(device)
}

/// Opens the screen at the prompt, and `Rplots.pdf` in a script.
pub fn open_usual(session: &mut Session) -> Result<Rc<Device>> {
    let screen = session.state::<Devices>().screen;
    let output = match screen {
        Some(_) => Output::Screen { waiting: Vec::new(), terminal: None },
        None if session.interactive => {
            Output::Screen { waiting: Vec::new(), terminal: Some(Terminal::find(session)?) }
        }
        None => Output::Pdf { path: unused_name(session), title: "Plots".into(), document: None },
    };
    let geometry = Geometry::new(screen.unwrap_or(USUAL_SIZE), USUAL_POINT_SIZE);
    session.state::<Devices>().add(Device::new(geometry, output))
}

/// A run replaces the `Rplots.pdf` of an earlier run, but never its own: later ones are numbered.
fn unused_name(session: &mut Session) -> String {
    #[derive(Default)]
    struct Opened(usize);
    let Opened(count) = session.state();
    *count += 1;
    let name = if *count == 1 { "Rplots.pdf".into() } else { format!("Rplots{}.pdf", *count - 1) };
    anchored(&name)
}

/// A file's name made proof against a later `setwd`.
pub fn anchored(name: &str) -> String {
    let path = expanded(name);
    std::path::absolute(&path).unwrap_or(path).to_string_lossy().into_owned()
}

/// Sends plots that name no device to a screen of this size in points, for [`changed_pages`].
pub fn draw_on_screen(session: &mut Session, size: [f64; 2]) {
    session.state::<Devices>().screen = Some(size);
}

/// Does `work` with no device open, and then brings back those that were.
pub fn on_other_devices<T>(session: &mut Session, work: impl FnOnce(&mut Session) -> T) -> T {
    let own = std::mem::take(session.state::<Devices>());
    let outcome = work(session);
    *session.state() = own;
    outcome
}

/// The pages of the screen that are new or were drawn on since the last call, in order.
pub fn changed_pages(session: &mut Session) -> Vec<Page> {
    let Devices { open, unshown, .. } = session.state();
    unshown.drain(..).chain(open.values().flat_map(|device| device.changed_pages())).collect()
}

/// Closes the screens, and leaves the files open.
pub fn close_screens(session: &mut Session) -> Result<()> {
    let devices = session.state::<Devices>();
    for (number, device) in devices.open.clone() {
        if matches!(*device.output.borrow(), Output::Screen { .. }) {
            devices.close(number)?;
        }
    }
    Ok(())
}

/// Closes every device, even if one of them fails.
pub fn close_all(session: &mut Session) -> Result<()> {
    let devices = session.state::<Devices>();
    let mut outcome = Ok(());
    while let Some(number) = devices.after(1) {
        outcome = outcome.and(devices.close(number));
    }
    outcome
}
