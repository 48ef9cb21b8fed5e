//! Opening the devices that write files.

use super::device::{Device, Devices, Format, Output, anchored, numbered};
use super::parameters;
use crate::eval::{Builtin, Call};
use crate::library::io::{check_writable, expanded};
use crate::plot::devices::raster::LARGEST_SIDE;
use crate::plot::geometry::{Geometry, POINTS_PER_INCH};
use crate::value::{Result, Value};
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
];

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
    call.session.state::<Devices>().add(device).map(|_| Value::Null)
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
    let output = files(&call.arg::<String>("filename")?, Format::Svg)?;
    let size = page_size(call, 1.0)?;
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
