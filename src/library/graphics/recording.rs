//! Keeping a plot, to draw it again later.

use super::device::{self, Devices};
use super::devices::show_copy;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::plot::canvas::Canvas;
use crate::value::{Env, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("recordPlot(load = NULL, attach = NULL)", record)
        .inert(&["load", "attach"])
        .help("Keeps the current plot for as long as the session lasts.")
        .example("plot(cars); kept <- recordPlot()"),
    Builtin::new("replayPlot(x, reloadPkgs = FALSE)", replay)
        .invisible()
        .inert(&["reloadPkgs"])
        .help("Draws a plot that recordPlot kept.")
        .example("plot(cars); replayPlot(recordPlot())"),
    Builtin::new("print.recordedplot(x, ...)", replay).invisible(),
    Builtin::new("dev.control(displaylist = c(\"inhibit\", \"enable\"))", |call| {
        call.choice("displaylist").map(|_| Value::Null)
    })
    .invisible()
    .help("Has nothing to do: the plot on any device can be recorded.")
    .example("dev.control(\"enable\")"),
];

/// Each plot is under an environment of its own, which one from another session cannot match.
#[derive(Default)]
struct Recorded(Vec<(Value, Canvas)>);

fn record(call: &mut Call) -> Result<Value> {
    if call.session.state::<Devices>().current.is_none() {
        bail!("no current device to record from");
    }
    let canvas = device::current(call.session)?.canvas.borrow().clone();
    let key = Value::Environment(Env::new(&call.session.base));
    call.session.state::<Recorded>().0.push((key.clone(), canvas));
    Ok(Value::record([("key", key)]).with_class(&["recordedplot"]))
}

fn replay(call: &mut Call) -> Result<Value> {
    let key = call.value("x")?.field("key").cloned().unwrap_or_default();
    let Recorded(all) = call.session.state();
    let Some((_, canvas)) = all.iter().find(|(own, _)| own.identical(&key)).cloned() else {
        bail!("'x' is not a plot that was recorded in this session")
    };
    show_copy(call, canvas).map(|()| Value::Null)
}
