//! Putting a plot on the current device, or in a file.

use super::arrangement::{Figure, is_figure};
use super::plot::LastPlot;
use super::viewports::{Viewports, region};
use crate::eval::{Builtin, Call};
use crate::library::graphics::device::{self, Device};
use crate::library::graphics::styles::Palette;
use crate::library::language::subscripts::member_name;
use crate::packages::scales::settings::Settings;
use crate::plot::colour::Colour;
use crate::plot::geometry::{Geometry, Margins};
use crate::value::{Result, Value};
use crate::{args, bail, error};
use std::path::Path;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("print.ggplot(x, newpage = is.null(vp), vp = NULL, ...)", print)
        .inert(&["..."])
        .invisible(),
    Builtin::new("@.ggplot(object, name)", property).lazy(),
    Builtin::new("@.element(object, name)", property).lazy(),
    Builtin::new("plot.ggplot(x, newpage = is.null(vp), vp = NULL, ...)", print)
        .inert(&["..."])
        .invisible(),
    Builtin::new(
        "ggsave(filename, plot = get_last_plot(), device = NULL, path = NULL, scale = 1, \
         width = NA, height = NA, units = c(\"in\", \"cm\", \"mm\", \"px\"), dpi = 300, \
         limitsize = TRUE, bg = NULL, create.dir = FALSE, ...)",
        save,
    )
    .invisible()
    .help("Saves a plot as PDF, PNG, JPEG, TIFF, SVG or PostScript, as the file's name says.")
    .example(
        "ggsave(\"a.pdf\", ggplot(cars, aes(speed, dist)) + geom_point(), width = 5, \
              height = 4)",
    ),
];

pub fn print(call: &mut Call) -> Result<Value> {
    let plot = call.value("x")?;
    let viewport: Option<Value> = call.given("vp")?;
    if call.given("newpage")?.unwrap_or(viewport.is_none()) {
        *call.session.state() = Viewports { pushed: Vec::new(), is_page_due: true };
    }
    draw_in(call, &plot, viewport)?;
    call.session.state::<LastPlot>().0 = plot.clone();
    Ok(plot)
}

/// Draws a plot or an arrangement on a page of its own.
pub fn show(call: &mut Call, plot: &Value) -> Result<()> {
    *call.session.state() = Viewports { pushed: Vec::new(), is_page_due: true };
    draw_in(call, plot, None)
}

fn draw_in(call: &mut Call, plot: &Value, viewport: Option<Value>) -> Result<()> {
    let figure = Figure::new(call, plot, true)?;
    let device = device::current(call.session)?;
    let Viewports { pushed, is_page_due } = call.session.state();
    let path: Vec<Value> = pushed.iter().cloned().chain(viewport).collect();
    if std::mem::take(is_page_due) || device.canvas.borrow().page.is_none() {
        begin_page(&device, &call.session.state::<Palette>().clone())?;
    }
    let mut canvas = device.canvas.borrow_mut();
    let page = canvas.frame.page;
    canvas.clip_to(page);
    figure.draw(&mut canvas, region(page, &path), &figure.bands())
}

/// Starts a page, however `par` has divided it, and leaves it full for the next base plot.
fn begin_page(device: &Device, palette: &Palette) -> Result<()> {
    let background = palette.colours(&device.parameters.borrow().get("bg").into())?;
    let divided = device.canvas.borrow().geometry.clone();
    let whole = Geometry::new(divided.size, divided.point_size);
    device.canvas.borrow_mut().geometry = Geometry { margins: Margins::Points([0.0; 4]), ..whole };
    device.overlays.set(false);
    let outcome = device.advance(background.first().copied().unwrap_or(Colour::TRANSPARENT));
    let geometry = &mut device.canvas.borrow_mut().geometry;
    *geometry = Geometry { size: geometry.size, panel: divided.panels.cells.len() - 1, ..divided };
    outcome
}

/// The width and height in inches.
fn size(call: &mut Call, given: &Settings, resolution: f64) -> Result<[f64; 2]> {
    let per_inch = match call.choice("units")? {
        "cm" => 2.54,
        "mm" => 25.4,
        "px" => resolution,
        _ => 1.0,
    };
    let wanted = ["width", "height"].map(|name| given.number(name));
    let scale = call.arg::<f64>("scale")?;
    let devices = call.session.state::<device::Devices>();
    let usual = devices
        .current
        .and_then(|it| devices.open.get(&it))
        .map_or([7.0; 2], |it| it.canvas.borrow().geometry.size.map(|points| points / 72.0));
    let size = [0, 1].map(|d| scale * wanted[d].map_or(usual[d], |length| length / per_inch));
    if wanted.contains(&None) {
        let [width, height] =
            size.map(|inches| crate::value::rounding::signif(inches * per_inch, 3.0));
        let units = call.choice("units")?;
        call.invoke("message", args![format!("Saving {width} x {height} {units} image")])?;
    }
    if given.flag("limitsize") != Some(false) && size.iter().any(|&inches| inches >= 50.0) {
        return Err(error!(
            "Dimensions exceed 50 inches (`height` and `width` are specified in inches not pixels)."
        )
        .hint("for pixels, add units = \"px\""));
    }
    Ok(size)
}

fn save(call: &mut Call) -> Result<Value> {
    let given = Settings::with_defaults(call)?;
    let (name, plot): (String, _) = (call.arg("filename")?, given.value("plot"));
    let file = given.text("path").map_or(name.clone(), |folder| format!("{folder}/{name}"));
    let resolution = match given.text("dpi") {
        Some("screen") => 72.0,
        Some("print") => 300.0,
        Some("retina") => 320.0,
        _ => call.arg("dpi")?,
    };
    let [width, height] = size(call, &given, resolution)?;
    if !is_figure(&plot) {
        bail!("`plot` must be a ggplot, and there is none to save.");
    }
    if let Some(folder) = Path::new(&file).parent().filter(|_| given.is_true("create.dir")) {
        call.invoke(
            "dir.create",
            args![
                folder.to_string_lossy().into_owned(),
                "showWarnings" => false,
                "recursive" => true,
            ],
        )?;
    }
    let ending = Path::new(&file).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let opener = match given.get("device").filter(|it| it.is_function()) {
        Some(function) => function.clone(),
        None => call.builtin_named(match given.text("device").unwrap_or(&ending) {
            "eps" | "ps" => "postscript",
            "jpg" => "jpeg",
            "tif" | "tiff" => "tiff",
            known @ ("pdf" | "png" | "jpeg" | "svg") => known,
            other => {
                return Err(error!("Unknown graphics device \"{other}\"")
                    .hint("end the file's name in .pdf, .png, .jpg, .tiff, .svg or .eps"));
            }
        })?,
    };
    let mut arguments = args![file.as_str(), "width" => width, "height" => height];
    if call.invoke("formals", args![&opener])?.position_of("res").is_some() {
        arguments.extend(args!["units" => "in", "res" => resolution]);
    }
    arguments.extend(given.get("bg").map(|colour| crate::value::Arg::named("bg", colour)));
    arguments.extend(call.dots()?);
    let before = call.session.state::<device::Devices>().current;
    call.apply(&opener, arguments)?;
    let drawn = show(call, &plot);
    let closed = call.invoke("dev.off", Vec::new());
    call.session.state::<device::Devices>().current = before;
    drawn.and(closed).map(|_| file.into())
}

/// Since ggplot2 4.0, code may reach the parts of its objects with `@`.
fn property(call: &mut Call) -> Result<Value> {
    let name = member_name(call)?;
    Ok(call.value("object")?.field(name.name()).into())
}
