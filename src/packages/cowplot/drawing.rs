//! A sheet that runs from 0 to 1, and what can be put on it.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::grobs::legend_of;
use crate::packages::ggplot2::layout::insets::inset;
use crate::packages::ggplot2::plot::{add, new_plot};
use crate::packages::ggplot2::units::POINTS_PER_MM;
use crate::packages::scales::settings::Settings;
use crate::value::{Arg, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("ggdraw(plot = NULL, xlim = c(0, 1), ylim = c(0, 1), clip = \"off\")", sheet)
        .help("An empty sheet, or one that a plot fills, to put labels and other plots on.")
        .example("ggdraw() + draw_label(\"Draft\")"),
    Builtin::new("draw_plot(plot, x = 0, y = 0, width = 1, height = 1, scale = 1)", |call| {
        placed(call, "plot")
    })
    .help("Puts a plot on a sheet from ggdraw.")
    .example("ggdraw() + draw_plot(ggplot2::qplot(speed, dist, data = cars), width = 0.5)"),
    Builtin::new("draw_grob(grob, x = 0, y = 0, width = 1, height = 1, scale = 1)", |call| {
        placed(call, "grob")
    })
    .help("Puts a legend, a table or an arrangement on a sheet from ggdraw.")
    .example("ggdraw() + draw_grob(grid::textGrob(\"Draft\"))"),
    Builtin::new(
        "draw_label(label, x = 0.5, y = 0.5, hjust = 0.5, vjust = 0.5, fontfamily = \"\", \
         fontface = \"plain\", color = \"black\", size = 14, angle = 0, lineheight = 0.9, alpha \
         = 1, colour)",
        label,
    )
    .help("Puts text on a sheet or a plot.")
    .example("ggdraw() + draw_label(\"Title\", x = 0, hjust = 0, fontface = \"bold\")"),
    Builtin::new(
        "draw_plot_label(label, x = 0, y = 1, hjust = -0.5, vjust = 1.5, size = 16, \
         fontface = \"bold\", family = NULL, color = NULL, colour)",
        label,
    )
    .help("Puts letters at the corners of the plots on a sheet.")
    .example("ggdraw() + draw_plot_label(c(\"A\", \"B\"), c(0, 0.5))"),
    Builtin::new("get_legend(plot)", |call| call.value("plot").map(legend_of))
        .help("A plot's legends, to place by themselves.")
        .example(
            "p <- ggplot2::qplot(wt, mpg, colour = hp, data = mtcars); plot_grid(p, \
                  get_legend(p))",
        ),
];

fn sheet(call: &mut Call) -> Result<Value> {
    let view = args![
        call.value("xlim")?,
        call.value("ylim")?,
        "expand" => false,
        "clip" => call.value("clip")?,
    ];
    let parts = [
        call.invoke("ggplot2::coord_cartesian", view)?,
        call.invoke("cowplot::theme_nothing", Vec::new())?,
        inset(call.value("plot")?, [0.0, 1.0, 0.0, 1.0].map(Value::from), "data"),
    ];
    add(call, &new_plot(Value::Null, Settings::default()), &Value::list(parts))
}

fn placed(call: &mut Call, parameter: &str) -> Result<Value> {
    let x = call.arg::<f64>("x")?;
    let y = call.arg::<f64>("y")?;
    let scale = call.arg::<f64>("scale")?;
    let (width, height) = (call.arg::<f64>("width")?, call.arg::<f64>("height")?);
    let (near, far) = ((1.0 - scale) / 2.0, (1.0 + scale) / 2.0);
    let edges = [x + near * width, x + far * width, y + near * height, y + far * height];
    Ok(inset(call.value(parameter)?, edges.map(Value::from), "data"))
}

fn label(call: &mut Call) -> Result<Value> {
    let mut given =
        Settings::with_defaults(call)?.with("size", call.arg::<f64>("size")? / POINTS_PER_MM);
    given.rename("colour", "color");
    given.rename("fontfamily", "family");
    let arguments = given.iter().map(|(name, value)| Arg::named(name, value));
    call.invoke("ggplot2::annotate", args!["text"].into_iter().chain(arguments).collect())
}
