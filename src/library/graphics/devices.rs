//! Opening, choosing, copying and closing devices.

use super::device::{self, Device, Devices, Format, Output, anchored, numbered};
use super::parameters;
use crate::eval::{Builtin, Call};
use crate::library::io::{check_writable, expanded};
use crate::plot::colour::Colour;
use crate::plot::devices::raster::LARGEST_SIDE;
use crate::plot::geometry::{Geometry, POINTS_PER_INCH};
use crate::value::{Arg, Result, Value};
use crate::{bail, error};
use std::collections::BTreeMap;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "pdf(file = if (onefile) \"Rplots.pdf\" else \"Rplot%03d.pdf\", width = 7, height = 7, \
         onefile = TRUE, family, title = \"Plots\", fonts, version, paper, encoding, \
         bg = \"transparent\", fg = \"black\", pointsize = 12, pagecentre, colormodel, \
         useDingbats, useKerning, fillOddEven, compress, timestamp, producer, author)",
        pdf,
    )
    .invisible()
    .inert(&[
        "onefile",
        "title",
        "fonts",
        "version",
        "encoding",
        "pagecentre",
        "useDingbats",
        "useKerning",
        "fillOddEven",
        "compress",
        "timestamp",
        "producer",
        "author",
    ])
    .help("Sends the plots that follow to a PDF file, until dev.off(). Sizes are in inches.")
    .example("pdf(\"a.pdf\", 6, 4); plot(1:3); dev.off()"),
    Builtin::new(
        "cairo_pdf(filename = if (onefile) \"Rplots.pdf\" else \"Rplot%03d.pdf\", width = 7, \
         height = 7, pointsize = 12, onefile = TRUE, family, bg = \"white\", antialias, \
         fallback_resolution, symbolfamily, title = \"Plots\")",
        pdf,
    )
    .invisible()
    .inert(&["filename", "onefile", "antialias", "fallback_resolution", "symbolfamily", "title"])
    .help("The same as pdf.")
    .example("cairo_pdf(\"a.pdf\"); plot(1:3); dev.off()"),
    Builtin::new(
        "png(filename = \"Rplot%03d.png\", width = 480, height = 480, units = \"px\", \
         pointsize = 12, bg = \"white\", res = NA, ..., type, antialias)",
        |call| picture(call, Picture::Png),
    )
    .invisible()
    .inert(&["...", "type", "antialias"])
    .help("Sends the plots that follow to PNG files, until dev.off().")
    .example("png(\"a.png\", 6, 4, \"in\", res = 150); plot(1:3); dev.off()"),
    Builtin::new(
        "jpeg(filename = \"Rplot%03d.jpeg\", width = 480, height = 480, units = \"px\", \
         pointsize = 12, quality = 75, bg = \"white\", res = NA, ..., type, antialias)",
        |call| picture(call, Picture::Jpeg),
    )
    .invisible()
    .inert(&["...", "quality", "type", "antialias"])
    .help("Sends the plots that follow to JPEG files, until dev.off(). PNG is sharper.")
    .example("jpeg(\"a.jpg\"); plot(1:3); dev.off()"),
    Builtin::new(
        "tiff(filename = \"Rplot%03d.tiff\", width = 480, height = 480, units = \"px\", \
         pointsize = 12, compression = \"none\", bg = \"white\", res = NA, ..., type, antialias)",
        |call| picture(call, Picture::Tiff),
    )
    .invisible()
    .inert(&["...", "compression", "type", "antialias"])
    .help("Sends the plots that follow to uncompressed TIFF files, until dev.off().")
    .example("tiff(\"a.tiff\"); plot(1:3); dev.off()"),
    Builtin::new("pdf.options(..., reset = FALSE)", pdf_options)
        .invisible()
        .help("Sets the width, height and pointsize that pdf takes unless it is given them.")
        .example("pdf.options(width = 5, height = 4)"),
    Builtin::new(
        "svg(filename = \"Rplot%03d.svg\", width = 7, height = 7, pointsize = 12, \
         onefile = FALSE, family, bg = \"white\", antialias, symbolfamily)",
        svg,
    )
    .invisible()
    .unsupported(&["onefile"])
    .inert(&["antialias", "symbolfamily"])
    .help("Sends the plots that follow to SVG files, until dev.off().")
    .example("svg(\"a.svg\"); plot(1:3); dev.off()"),
    Builtin::new(
        "postscript(file = if (onefile) \"Rplots.ps\" else \"Rplot%03d.ps\", onefile = TRUE, \
         family, title, fonts, encoding, bg = \"transparent\", fg = \"black\", \
         width = if (horizontal) 10.5 else 8, height = if (horizontal) 8 else 10.5, \
         horizontal = TRUE, pointsize = 12, paper, pagecentre, print.it = FALSE, command, \
         colormodel, useKerning, fillOddEven)",
        postscript,
    )
    .invisible()
    .unsupported(&["print.it"])
    .inert(&[
        "title",
        "fonts",
        "encoding",
        "horizontal",
        "pagecentre",
        "command",
        "useKerning",
        "fillOddEven",
    ])
    .help("Sends the plots that follow to a PostScript file, until dev.off().")
    .example("postscript(\"a.eps\", width = 6, height = 4); plot(1:3); dev.off()"),
    Builtin::new("dev.copy2eps(..., out.type = postscript)", |call| print(call, "out.type"))
        .help("Saves the current plot in an encapsulated PostScript file.")
        .example("plot(1:3); dev.copy2eps(file = \"a.eps\")"),
    Builtin::new("dev.new(..., noRStudioGD = FALSE)", new)
        .invisible()
        .inert(&["...", "noRStudioGD"])
        .help("Opens another device of the usual kind.")
        .example("dev.new()"),
    Builtin::new("X11(...)", new)
        .invisible()
        .inert(&["..."])
        .help("Opens another device, as dev.new does. No window appears.")
        .example("X11()"),
    Builtin::new("x11(...)", new)
        .invisible()
        .inert(&["..."])
        .help("The same as X11.")
        .example("x11()"),
    Builtin::new("windows(...)", new)
        .invisible()
        .inert(&["..."])
        .help("The same as X11.")
        .example("windows()"),
    Builtin::new("quartz(...)", new)
        .invisible()
        .inert(&["..."])
        .help("The same as X11.")
        .example("quartz()"),
    Builtin::new("dev.off(which = dev.cur())", off)
        .help("Closes a device, which finishes its file.")
        .example("plot(1:3); dev.off()"),
    Builtin::new("graphics.off()", |call| device::close_all(call.session).map(|()| Value::Null))
        .invisible()
        .help("Closes every device.")
        .example("graphics.off()"),
    Builtin::new("dev.cur()", |call| Ok(current(call)))
        .help("The device that plots go to.")
        .example("dev.cur()"),
    Builtin::new("dev.list()", list).help("The open devices.").example("dev.list()"),
    Builtin::new("dev.next(which = dev.cur())", |call| neighbour(call, Towards::Next))
        .help("The open device after this one.")
        .example("dev.next()"),
    Builtin::new("dev.prev(which = dev.cur())", |call| neighbour(call, Towards::Previous))
        .help("The open device before this one.")
        .example("dev.prev()"),
    Builtin::new("dev.set(which = dev.next())", set)
        .help("Makes another open device the current one.")
        .example("pdf(NULL); pdf(NULL); dev.set(2)"),
    Builtin::new("dev.size(units = c(\"in\", \"cm\", \"px\"))", size)
        .help("The width and height of the current device.")
        .example("dev.size()"),
    Builtin::new("dev.copy(device, ..., which = dev.next())", copy)
        .inert(&["device", "which"])
        .help("Copies the current plot to another device, which stays open.")
        .example("plot(1:3); dev.copy(png, \"a.png\"); dev.off()"),
    Builtin::new("dev.print(device = pdf, ...)", |call| print(call, "device"))
        .help("Saves the current plot in a file.")
        .example("plot(1:3); dev.print(pdf, \"a.pdf\")"),
    Builtin::new("dev.copy2pdf(..., out.type = pdf)", |call| print(call, "out.type"))
        .help("Saves the current plot in a PDF file.")
        .example("plot(1:3); dev.copy2pdf(file = \"a.pdf\")"),
    Builtin::new("dev.interactive(orNone = FALSE)", is_screen)
        .help("Whether plots go to the screen.")
        .example("dev.interactive()"),
    Builtin::new("devAskNewPage(ask = NULL)", |_| Ok(false.into()))
        .invisible()
        .inert(&["ask"])
        .help("Has nothing to do: every page stays in the terminal.")
        .example("devAskNewPage(FALSE)"),
    Builtin::new("locator(n = 512, type = \"n\", ...)", |call| unclickable(call, Value::Null))
        .inert(&["...", "n", "type"])
        .help(
            "In a script, finds no clicks. At the prompt it is an error: a plot cannot be \
             clicked.",
        )
        .example("plot(1:3); locator(1)"),
    Builtin::new("identify(x, ...)", |call| unclickable(call, Vec::<i32>::new().into()))
        .dispatching()
        .inert(&["x"])
        .help("In a script, identifies no points. At the prompt it is an error, like locator.")
        .example("plot(1:3); identify(1:3)"),
    Builtin::new("dev.hold(level = 1L)", |_| Ok(0.into()))
        .invisible()
        .inert(&["level"])
        .help("Has nothing to do: a plot is shown only when its statement ends.")
        .example("dev.hold()"),
    Builtin::new("dev.flush(level = 1L)", |_| Ok(0.into()))
        .invisible()
        .inert(&["level"])
        .help("Has nothing to do, like dev.hold.")
        .example("dev.flush()"),
];

fn devices<'a>(call: &'a mut Call) -> &'a mut Devices {
    call.session.state()
}

/// A device's number, under its name.
fn described(devices: &Devices, numbers: impl IntoIterator<Item = usize>) -> Value {
    let name = |number| {
        devices.open.get(&number).map_or("null device", |device| device.output.borrow().name())
    };
    Value::named(numbers.into_iter().map(|number| (name(number), number as i32)))
}

fn current(call: &mut Call) -> Value {
    let devices = devices(call);
    described(devices, [devices.current.unwrap_or(1)])
}

/// The sizes that `pdf.options` was given.
#[derive(Default)]
struct PdfOptions(BTreeMap<&'static str, f64>);

fn pdf_options(call: &mut Call) -> Result<Value> {
    if call.arg("reset")? {
        call.session.state::<PdfOptions>().0.clear();
    }
    for option in call.dots()? {
        match (option.name.map(|name| name.name()), option.value.first()) {
            (Some(name @ ("width" | "height" | "pointsize")), Some(size)) => {
                call.session.state::<PdfOptions>().0.insert(name, size);
            }
            (name, _) => call.warn(format!("betahat ignores '{}'", name.unwrap_or_default()))?,
        }
    }
    Ok(Value::Null)
}

/// A size that a device was given, or its default.
fn measure(call: &mut Call, name: &str) -> Result<f64> {
    let preset = call.session.state::<PdfOptions>().0.get(name).copied();
    preset
        .filter(|_| call.name() == "pdf" && !call.supplied(name))
        .map_or_else(|| call.arg(name), Ok)
}

/// `width` and `height` in points, given how many of their unit make an inch.
fn page_size(call: &mut Call, per_inch: f64) -> Result<[f64; 2]> {
    const LARGEST_INCHES: f64 = 200.0;
    let inches = [measure(call, "width")? / per_inch, measure(call, "height")? / per_inch];
    if !inches.iter().all(|side| *side > 0.0 && *side <= LARGEST_INCHES) {
        return Err(error!("invalid width or height").hint(format!(
            "a side is at most {LARGEST_INCHES} inches; pdf() and svg() count inches, png() pixels"
        )));
    }
    Ok(inches.map(|side| side * POINTS_PER_INCH))
}

fn open(call: &mut Call, size: [f64; 2], output: Output) -> Result<Value> {
    let point_size = measure(call, "pointsize")?;
    if !(0.1..1e4).contains(&point_size) {
        bail!("invalid 'pointsize' argument");
    }
    let device = Device::new(Geometry::new(size, point_size), output);
    for name in ["bg", "fg"] {
        if call.has_parameter(name) {
            let colour = call.value(name)?;
            parameters::set(call, &device, name, &colour)?;
        }
    }
    for name in ["family", "paper", "colormodel"] {
        if call.has_parameter(name) && call.supplied(name) {
            call.warn(format!("betahat ignores '{name}'"))?;
        }
    }
    devices(call).add(device).map(|_| Value::Null)
}

/// The path of a file for all the pages, once it is known that it can be written.
fn one_file(name: &str) -> Result<String> {
    let name = numbered(name, 1)?;
    check_writable(&name)?;
    Ok(anchored(&name))
}

/// A file for each page. That the first can be written is checked now, before any work is done.
fn files(name: &str, format: Format) -> Result<Output> {
    check_writable(&numbered(name, 1)?)?;
    let folder = anchored(".").replace('%', "%%");
    let pattern = std::path::Path::new(&folder).join(expanded(name));
    Ok(Output::Files { format, pattern: pattern.to_string_lossy().into_owned(), written: 0 })
}

fn pdf(call: &mut Call) -> Result<Value> {
    let parameter = if call.has_parameter("file") { "file" } else { "filename" };
    let output = match call.optional::<String>(parameter)? {
        None => Output::Nowhere,
        Some(name) if call.arg("onefile")? => {
            Output::Pdf { path: one_file(&name)?, title: call.arg("title")?, document: None }
        }
        Some(name) => files(&name, Format::Pdf)?,
    };
    let size = page_size(call, 1.0)?;
    open(call, size, output)
}

fn postscript(call: &mut Call) -> Result<Value> {
    let name: String = call.arg("file")?;
    let output = if call.arg("onefile")? {
        Output::PostScript { path: one_file(&name)?, pages: Vec::new() }
    } else {
        files(&name, Format::PostScript)?
    };
    let size = page_size(call, 1.0)?;
    open(call, size, output)
}

fn svg(call: &mut Call) -> Result<Value> {
    let (output, size) =
        (files(&call.arg::<String>("filename")?, Format::Svg)?, page_size(call, 1.0)?);
    open(call, size, output)
}

#[derive(Clone, Copy, PartialEq)]
enum Picture {
    Png,
    Jpeg,
    Tiff,
}

fn picture(call: &mut Call, picture: Picture) -> Result<Value> {
    let resolution = Some(call.arg::<f64>("res")?).filter(|dots| !dots.is_nan());
    let dots = resolution.unwrap_or(POINTS_PER_INCH);
    let per_inch = match call.choice_among("units", &["px", "in", "cm", "mm"])? {
        "px" => dots,
        _ if resolution.is_none() => bail!("'res' must be specified unless 'units = \"px\"'"),
        "in" => 1.0,
        "cm" => 2.54,
        _ => 25.4,
    };
    let (size, zoom) = (page_size(call, per_inch)?, dots / POINTS_PER_INCH);
    if !size.iter().all(|side| (1.0..=LARGEST_SIDE).contains(&(side * zoom).round())) {
        return Err(error!("invalid width or height")
            .hint(format!("a side has 1 to {LARGEST_SIDE} pixels")));
    }
    let pixels_per_point = zoom as f32;
    let format = match picture {
        Picture::Png => Format::Png { pixels_per_point },
        Picture::Tiff => Format::Tiff { pixels_per_point },
        Picture::Jpeg => Format::Jpeg {
            pixels_per_point,
            quality: call.arg::<usize>("quality")?.clamp(1, 100) as u8,
        },
    };
    let output = files(&call.arg::<String>("filename")?, format)?;
    open(call, size, output)
}

fn new(call: &mut Call) -> Result<Value> {
    let device = device::open_usual(call.session)?;
    for (direction, name) in ["width", "height"].into_iter().enumerate() {
        if let Some(inches) = call.dot::<f64>(name)?.filter(|inches| (0.1..=200.0).contains(inches))
        {
            device.canvas.borrow_mut().geometry.size[direction] = inches * POINTS_PER_INCH;
        }
    }
    device.canvas.borrow_mut().refit();
    Ok(Value::Null)
}

fn off(call: &mut Call) -> Result<Value> {
    match call.arg("which")? {
        1 => bail!("cannot shut down device 1 (the null device)"),
        number => devices(call).close(number)?,
    }
    Ok(current(call))
}

fn list(call: &mut Call) -> Result<Value> {
    let devices = devices(call);
    Ok((!devices.open.is_empty()).then(|| described(devices, devices.open.keys().copied())).into())
}

#[derive(Clone, Copy, PartialEq)]
enum Towards {
    Next,
    Previous,
}

fn neighbour(call: &mut Call, towards: Towards) -> Result<Value> {
    let (which, forwards) = (call.arg("which")?, towards == Towards::Next);
    let devices = devices(call);
    let before = devices.open.keys().rfind(|&&open| open < which).or(devices.open.keys().last());
    Ok(described(
        devices,
        [if forwards { devices.after(which) } else { before.copied() }.unwrap_or(1)],
    ))
}

fn set(call: &mut Call) -> Result<Value> {
    let which: usize = call.arg("which")?;
    match devices(call).after(which.saturating_sub(1)).filter(|_| which != 1) {
        Some(number) => devices(call).current = Some(number),
        None => _ = device::open_usual(call.session)?,
    }
    Ok(current(call))
}

fn size(call: &mut Call) -> Result<Value> {
    let device = device::current(call.session)?;
    let per_point = match call.choice("units")? {
        "in" => 1.0 / POINTS_PER_INCH,
        "cm" => 2.54 / POINTS_PER_INCH,
        _ => device.output.borrow().pixels_per_point(),
    };
    let size = device.canvas.borrow().geometry.size;
    Ok(size.iter().map(|side| side * per_point).collect())
}

fn is_screen(call: &mut Call) -> Result<Value> {
    let would_be = call.arg::<bool>("orNone")? && call.session.interactive;
    let devices = devices(call);
    let device = devices.current.and_then(|number| devices.open.get(&number));
    Ok(device
        .map_or(would_be, |device| matches!(*device.output.borrow(), Output::Screen { .. }))
        .into())
}

/// `nothing` is what R gives on a device that has no pointer.
fn unclickable(call: &mut Call, nothing: Value) -> Result<Value> {
    if call.session.interactive {
        return Err(error!("a plot in the terminal cannot be clicked").hint(
            "label points with text(x, y, labels), and place a legend by name, \
             as in legend(\"topleft\", ...)",
        ));
    }
    Ok(nothing)
}

/// Puts the current page on the device that `choose` makes current. Gives the first one's number.
fn copy_page(call: &mut Call, choose: impl FnOnce(&mut Call) -> Result<Value>) -> Result<usize> {
    let Some(number) = devices(call).current else { bail!("cannot copy from the null device") };
    let source = device::current(call.session)?;
    let mut copy = source.canvas.borrow().clone();
    choose(call)?;
    if devices(call).current == Some(number) {
        bail!("cannot copy device to itself");
    }
    let target = device::current(call.session)?;
    target.finish_page()?;
    let mut canvas = target.canvas.borrow_mut();
    let background =
        target.parameters.borrow().get("bg").and_then(|name| Colour::parse(name.as_str()?));
    copy.resize(canvas.geometry.size);
    if let Some((page, background)) = copy.page.as_mut().zip(background) {
        page.background = page.background.visible().unwrap_or(background);
    }
    *canvas = copy;
    Ok(number)
}

fn copy(call: &mut Call) -> Result<Value> {
    copy_page(call, |call| match call.supplied("device") {
        true => opened_by(call, "device"),
        false => set(call),
    })?;
    Ok(current(call))
}

fn opened_by(call: &mut Call, parameter: &str) -> Result<Value> {
    let (function, arguments): (_, Vec<Arg>) = (call.function(parameter)?, call.dots()?);
    call.apply(&function, arguments)
}

fn print(call: &mut Call, parameter: &str) -> Result<Value> {
    let source = copy_page(call, |call| opened_by(call, parameter))?;
    let devices = devices(call);
    let closed = devices.close(devices.current.unwrap_or(1));
    devices.current = devices.after(source - 1);
    closed.map(|()| current(call))
}
