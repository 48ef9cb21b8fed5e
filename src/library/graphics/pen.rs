//! A pen: the current device, with the graphical arguments of one call laid over its parameters.
//!
//! Every plot is drawn with one. A function that draws several things derives a pen for each:
//! `pen.plain().with("lty", 2).lines(x, y)`.

use super::device::{self, Device};
use super::parameters;
use super::styles::{Cycle, Palette, line_types};
use crate::error;
use crate::eval::{Call, FromValue, Session, converted, is_other_name_for};
use crate::plot::canvas::{Canvas, Lettering};
use crate::plot::colour::Colour;
use crate::plot::display::{Cap, Dashes, LINE_UNIT, Stroke};
use crate::plot::font::Font;
use crate::plot::geometry::CHARACTER;
use crate::value::{Arg, Logical, Result, Text, Value, Vector, Warnings};
use std::cell::{Ref, RefMut};
use std::rc::Rc;

/// What plots take besides the parameters of `par`.
const ARGUMENTS: &str = "type xlim ylim log asp main sub xlab ylab axes frame.plot xgap.axis \
    ygap.axis border density angle line outer pos offset tick lwd.ticks col.ticks hadj padj \
    gap.axis vfont show.given bar.bg axlabels";

/// These style the data, and not the axes and titles around them.
const OF_THE_DATA: [&str; 11] =
    ["col", "bg", "pch", "cex", "lty", "lwd", "type", "border", "density", "pos", "srt"];

/// Beyond this, a size is a mistake, and drawing it would take long.
const LARGEST_SIZE: f64 = 1e3;

#[derive(Clone)]
pub struct Pen {
    pub device: Rc<Device>,
    palette: Palette,
    given: Vec<(&'static str, Value)>,
}

/// The colours, widths and types of successive lines.
pub struct Strokes {
    colours: Cycle<Colour>,
    widths: Cycle<f64>,
    types: Cycle<Option<Dashes>>,
    cap: Cap,
}

/// `lwd` in points. NA is the finest line.
pub fn line_width(lwd: f64) -> f32 {
    (if lwd > 0.01 { lwd.min(LARGEST_SIZE) } else { 0.01 }) as f32 * LINE_UNIT
}

impl Strokes {
    /// `None` if the line would not show.
    pub fn at(&self, i: usize) -> Option<Stroke> {
        let width = line_width(Some(self.widths[i]).filter(|width| *width >= 0.0)?);
        Some(Stroke {
            colour: self.colours[i].visible()?,
            width,
            dashes: self.types[i]?,
            cap: self.cap,
        })
    }
}

impl Pen {
    /// Takes the graphical arguments among a call's own parameters and in its `...`.
    pub fn new(call: &mut Call) -> Result<Self> {
        Self::taking(call, &[])
    }

    /// Like [`Self::new`], for a function that knows `further` names in its `...`.
    pub fn taking(call: &mut Call, further: &[&'static str]) -> Result<Self> {
        let (pen, complaints) = Self::gather(call, further)?;
        complaints.into_iter().try_for_each(|complaint| call.warn(complaint))?;
        Ok(pen)
    }

    /// Like [`Self::new`], for a function that passes its `...` on to one of the user's.
    pub fn quietly(call: &mut Call) -> Result<Self> {
        Ok(Self::gather(call, &[])?.0)
    }

    fn gather(call: &mut Call, further: &[&'static str]) -> Result<(Self, Warnings)> {
        let known =
            || parameters::names().chain(ARGUMENTS.split(' ')).chain(further.iter().copied());
        let (mut given, mut complaints) = (Vec::new(), Warnings::new());
        for name in known() {
            if call.has_parameter(name) {
                given.extend(call.given(name)?.map(|value| (name, value)));
            }
        }
        for arg in call.raw_dots().cloned().collect::<Vec<Arg>>() {
            let Some(name) =
                arg.name.map(|name| name.name()).filter(|name| !name.starts_with("panel."))
            else {
                continue;
            };
            if !known().any(|known| known == name) {
                complaints.push(format!("\"{name}\" is not a graphical parameter"));
                let mut parameters =
                    known().chain(call.has_parameter("breaks").then_some("breaks"));
                if let Some(meant) = parameters.find(|own| is_other_name_for(own, name.into())) {
                    call.advise(&format!("here {name} is called {meant}"));
                }
            } else {
                given.extend(call.dot(name)?.map(|value| (name, value)));
            }
        }
        let ignored = given.iter().filter(|(name, _)| parameters::IGNORED.contains(name));
        complaints.extend(
            ignored.map(|(name, _)| format!("betahat ignores the graphical parameter \"{name}\"")),
        );
        Ok((Self { given, ..Self::bare(call.session)? }, complaints))
    }

    /// A pen with the device's parameters alone.
    pub fn bare(session: &mut Session) -> Result<Self> {
        Ok(Self {
            device: device::current(session)?,
            palette: session.state::<Palette>().clone(),
            given: Vec::new(),
        })
    }

    pub fn given(&self, name: &str) -> Option<&Value> {
        self.given.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// This pen with an argument replaced. NULL removes it.
    pub fn with(&self, name: &'static str, value: impl Into<Value>) -> Self {
        let mut pen = self.without(&[name]);
        pen.given.extend(value.into().non_null().map(|value| (name, value)));
        pen
    }

    /// This pen with an argument, unless it was given.
    pub fn or(&self, name: &'static str, value: impl Into<Value>) -> Self {
        if self.given(name).is_some() { self.clone() } else { self.with(name, value) }
    }

    /// Like [`Self::or`], for a parameter that a NULL turns off, as in `hist(x, main = NULL)`.
    pub fn or_if_absent(&self, call: &Call, name: &'static str, usual: impl Into<Value>) -> Self {
        if call.has_parameter(name) && call.supplied(name) {
            self.clone()
        } else {
            self.or(name, usual)
        }
    }

    pub fn without(&self, names: &[&str]) -> Self {
        let mut pen = self.clone();
        pen.given.retain(|(name, _)| !names.contains(name));
        pen
    }

    /// This pen without what styles the data.
    pub fn plain(&self) -> Self {
        self.without(&OF_THE_DATA)
    }

    /// This pen with each style narrowed to its element for the `i`th group.
    pub fn nth(&self, i: usize) -> Self {
        let mut pen = self.clone();
        for (_, value) in pen.given.iter_mut().filter(|(name, _)| OF_THE_DATA.contains(name)) {
            *value = nth(value, i);
        }
        pen
    }

    /// The styles of the data, as arguments for a function of the user's.
    pub fn styles(&self) -> Vec<Arg> {
        let styles = self.given.iter().filter(|(name, _)| OF_THE_DATA.contains(name));
        styles.map(|(name, value)| Arg::named(*name, value)).collect()
    }

    /// An argument, or else the device's parameter, or else NULL.
    pub fn setting(&self, name: &str) -> Value {
        let given = self.given(name).filter(|value| !value.is_empty());
        given.cloned().unwrap_or_else(|| parameters::stored(&self.device, name))
    }

    pub fn get<T: FromValue>(&self, name: &str) -> Result<Option<T>> {
        self.setting(name).non_null().map(|value| converted(value, name)).transpose()
    }

    /// The first number of a setting, unless it is NA or there is none.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.setting(name).first::<f64>().filter(|number| number.is_finite())
    }

    pub fn numbers(&self, name: &str, if_none: f64) -> Result<Cycle<f64>> {
        let numbers: Vector<f64> = self.setting(name).into_vector()?;
        Ok(Cycle::new(numbers.into_vec(), if_none))
    }

    /// A switch that is on unless it was turned off.
    pub fn is_on(&self, name: &str) -> bool {
        self.setting(name).first::<Logical>().and_then(Logical::get).unwrap_or(true)
    }

    /// The first letter of a setting.
    pub fn letter(&self, name: &str) -> Option<char> {
        self.setting(name).first::<Text>()?.get()?.chars().next()
    }

    pub fn colours(&self, name: &str) -> Result<Cycle<Colour>> {
        Ok(Cycle::new(self.palette.colours(&self.setting(name))?, Colour::TRANSPARENT))
    }

    /// The colours of an argument that fills, for which `par` has no default.
    pub fn fills(&self, name: &str) -> Result<Cycle<Colour>> {
        let colours = self.given(name).map(|value| self.palette.colours(value)).transpose()?;
        Ok(Cycle::new(colours.unwrap_or_default(), Colour::TRANSPARENT))
    }

    /// Lines in the colours of the argument `colour`, or else in the foreground's.
    pub fn strokes(&self, colour: &'static str) -> Result<Strokes> {
        let cap = match self.letter("lend") {
            Some('b' | '1') => Cap::Butt,
            Some('s' | '2') => Cap::Square,
            _ => Cap::Round,
        };
        Ok(Strokes {
            colours: self.colours(if self.setting(colour).is_null() { "fg" } else { colour })?,
            widths: self.numbers("lwd", 1.0)?,
            types: Cycle::new(line_types(&self.setting("lty"))?, None),
            cap,
        })
    }

    /// The canvas, for reading its geometry.
    pub fn view(&self) -> Ref<'_, Canvas> {
        self.device.canvas.borrow()
    }

    /// The canvas, ready to draw in as much of the page as `xpd` allows.
    pub fn canvas(&self) -> Result<RefMut<'_, Canvas>> {
        let mut canvas = self.device.canvas.borrow_mut();
        if canvas.page.is_none() {
            return Err(error!("plot.new has not been called yet")
                .hint("this adds to a plot: draw one first, with plot()"));
        }
        let (frame, chosen) = (canvas.frame, canvas.chosen_clip);
        canvas.clip_to(match self.setting("xpd").first::<Logical>().and_then(Logical::get) {
            Some(false) => chosen.unwrap_or(frame.plot),
            Some(true) => frame.figure,
            None => frame.page,
        });
        Ok(canvas)
    }

    /// Fails unless there is a plot to add to.
    pub fn require_plot(&self) -> Result<()> {
        self.canvas().map(drop)
    }

    /// This pen, allowed to draw in the margins.
    pub fn in_margins(&self) -> Self {
        if self.setting("xpd").any_missing() { self.clone() } else { self.with("xpd", true) }
    }

    /// The size in points of text that is scaled by `cex`.
    pub fn font_size(&self, cex: f64) -> f64 {
        let geometry = &self.view().geometry;
        (geometry.point_size * geometry.cex * cex).min(LARGEST_SIZE)
    }

    /// The width and height in points that a character is reckoned at.
    pub fn character(&self, cex: f64) -> [f64; 2] {
        CHARACTER.map(|share| share * self.font_size(cex))
    }

    /// Centred text in a font by R's number: 2 is bold, 3 italic, 4 both.
    pub fn lettering(&self, cex: f64, font: f64, colour: Colour) -> Lettering {
        let size = if cex.is_nan() { 0.0 } else { self.font_size(cex) as f32 };
        let font =
            Font { size, bold: font == 2.0 || font == 4.0, italic: font == 3.0 || font == 4.0 };
        let spacing = size * (CHARACTER[1] * self.number("lheight").unwrap_or(1.0)) as f32;
        Lettering { font, colour, degrees: 0.0, along: 0.5, up: None, spacing }
    }

    /// The lettering of "axis", "lab", "main" or "sub".
    pub fn lettering_of(&self, part: &str) -> Result<Lettering> {
        let number = |name: &str| self.number(&format!("{name}.{part}")).unwrap_or(1.0);
        Ok(self.lettering(number("cex"), number("font"), self.colours(&format!("col.{part}"))?[0]))
    }
}

/// The `i`th element of a vector that is recycled.
pub fn nth(value: &Value, i: usize) -> Value {
    i.checked_rem(value.len()).and_then(|i| value.clone().bare().element(i)).unwrap_or_default()
}
