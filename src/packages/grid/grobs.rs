//! Text with a style, and drawing an arrangement of plots.

use crate::eval::Builtin;
use crate::packages::ggplot2::arrangement::{arrangement, given_plots};
use crate::packages::ggplot2::grobs::grob;
use crate::packages::ggplot2::output::show;
use crate::packages::ggplot2::theme::complete::{Base, finished, void};
use crate::packages::scales::settings::Settings;
use crate::value::Value;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("gpar(...)", |call| Ok(call.dots_list()?.with_class(&["gpar"])))
        .help("The style of a textGrob: its fontsize, fontface and col.")
        .example("gpar(fontsize = 14, fontface = \"bold\")$fontsize"),
    Builtin::new(
        "textGrob(label, x, y, just, hjust, vjust, rot = 0, check.overlap, default.units, name, \
 gp = gpar(), vp)",
        |call| Ok(grob("text", Settings::supplied(call)?)),
    )
    .unsupported(&["vp"])
    .help("Text with a style, to arrange beside plots or as a title around them.")
    .example("textGrob(\"Residuals\", gp = gpar(fontsize = 14))$label"),
    Builtin::new("nullGrob()", |_| Ok(grob("null", Settings::default())))
        .help("An empty place in an arrangement.")
        .example("gridExtra::grid.arrange(nullGrob(), textGrob(\"a\"))"),
    Builtin::new("grobTree(...)", |call| {
        let children = given_plots(call, "")?;
        let whole = vec![1.0; 4 * children.len()];
        let theme = finished(void(&Base::default()));
        arrangement(
            [("plots", Value::list(children)), ("cells", whole.into()), ("theme", theme)].into(),
            &["gTree"],
        )
    })
    .help("Grobs or plots, one over another.")
    .example("grid.draw(grobTree(textGrob(\"a\", x = 0.2), textGrob(\"b\")))"),
    Builtin::new("grid.draw(x, recording = TRUE)", |call| {
        let plot = call.value("x")?;
        show(call, &plot).map(|()| Value::Null)
    })
    .invisible()
    .inert(&["recording"])
    .help("Draws a ggplot, or an arrangement from arrangeGrob.")
    .example("grid.draw(ggplot2::qplot(speed, dist, data = cars))"),
];
