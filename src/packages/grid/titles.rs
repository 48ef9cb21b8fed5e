//! Text with a style, and drawing an arrangement of plots.

use crate::eval::Builtin;
use crate::packages::ggplot2::output::show;
use crate::packages::scales::settings::Settings;
use crate::value::Value;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("gpar(...)", |call| Ok(call.dots_list()?.with_class(&["gpar"])))
        .help("The style of a textGrob: its fontsize, fontface and col.")
        .example("gpar(fontsize = 14, fontface = \"bold\")$fontsize"),
    Builtin::new("textGrob(label, x, y, just, hjust, vjust, rot = 0, name, gp = gpar())", |call| {
        Ok(Settings::supplied(call)?.into_object(&["text", "grob", "gDesc"]))
    })
    .help("Text with a style, for a title around the plots of grid.arrange.")
    .example("textGrob(\"Residuals\", gp = gpar(fontsize = 14))$label"),
    Builtin::new("grid.newpage(recording = TRUE, clearGroups = TRUE)", |_| Ok(Value::Null))
        .invisible()
        .inert(&["recording", "clearGroups"])
        .help("Has nothing to do: each ggplot or arrangement starts a page.")
        .example("grid.newpage()"),
    Builtin::new("grid.draw(x, recording = TRUE)", |call| {
        let plot = call.value("x")?;
        show(call, &plot).map(|()| Value::Null)
    })
    .invisible()
    .inert(&["recording"])
    .help("Draws a ggplot, or an arrangement from arrangeGrob.")
    .example("grid.draw(ggplot2::qplot(speed, dist, data = cars))"),
];
