//! Choosing, copying and closing devices.

use super::device::{self, Devices, Output};
use crate::eval::{Builtin, Call};
use crate::plot::canvas::Canvas;
use crate::plot::colour::Colour;
use crate::plot::geometry::POINTS_PER_INCH;
use crate::value::{Arg, Result, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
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
    let copy = source.canvas.borrow().clone();
    choose(call)?;
    if devices(call).current == Some(number) {
        bail!("cannot copy device to itself");
    }
    show_copy(call, copy).map(|()| number)
}

/// Begins a page of the current device with what another canvas holds.
pub fn show_copy(call: &mut Call, mut copy: Canvas) -> Result<()> {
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
    Ok(())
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
