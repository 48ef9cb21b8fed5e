//! Dividing a page among ggplots, for `print(plot, vp = )`.

use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::viewports::Viewports;
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("grid.newpage(recording = TRUE, clearGroups = TRUE)", |call| {
        *call.session.state() = Viewports { pushed: Vec::new(), is_page_due: true };
        Ok(Value::Null)
    })
    .invisible()
    .inert(&["recording", "clearGroups"])
    .help("Makes the next plot that is printed in a viewport start a page.")
    .example("grid.newpage()"),
    Builtin::new(
        "viewport(x = 0.5, y = 0.5, width = 1, height = 1, just = \"centre\", layout = NULL, \
         layout.pos.row = NULL, layout.pos.col = NULL, name = NULL)",
        |call| Ok(Settings::supplied(call)?.into_object(&["viewport"])),
    )
    .help("A part of the page, by shares of it or by cells of a layout.")
    .example("print(ggplot2::qplot(speed, dist, data = cars), vp = viewport(width = 0.5))"),
    Builtin::new("grid.layout(nrow = 1, ncol = 1, widths = NULL, heights = NULL)", |call| {
        Ok(Settings::with_defaults(call)?.into_object(&["layout"]))
    })
    .help("Rows and columns of relative sizes, for a viewport.")
    .example("pushViewport(viewport(layout = grid.layout(1, 2)))"),
    Builtin::new("pushViewport(...)", |call| {
        let viewports: Vec<Value> = call.dot_values()?.cloned().collect();
        call.session.state::<Viewports>().pushed.extend(viewports);
        Ok(Value::Null)
    })
    .invisible()
    .help("Makes later viewports lie in this one.")
    .example("pushViewport(viewport(layout = grid.layout(1, 2)))"),
    Builtin::new("popViewport(n = 1)", pop)
        .invisible()
        .help("Undoes pushViewport n times, or for all viewports if n is 0.")
        .example("pushViewport(viewport()); popViewport()"),
    Builtin::new("upViewport(n = 1)", pop)
        .invisible()
        .help("The same as popViewport.")
        .example("pushViewport(viewport()); upViewport()"),
];

fn pop(call: &mut Call) -> Result<Value> {
    let count: usize = call.arg("n")?;
    let pushed = &mut call.session.state::<Viewports>().pushed;
    pushed.truncate(if count == 0 { 0 } else { pushed.len().saturating_sub(count) });
    Ok(Value::Null)
}
