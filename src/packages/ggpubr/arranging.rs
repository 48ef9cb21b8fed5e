//! `ggarrange`, and titles around what it makes.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::arrangement::{arrangement, given_plots};
use crate::packages::ggplot2::plot::add;
use crate::packages::scales::settings::Settings;
use crate::value::{Arg, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "ggarrange(..., plotlist = NULL, ncol = NULL, nrow = NULL, labels = NULL, label.x = 0, \
     label.y = 1, hjust = -0.5, vjust = 1.5, font.label = list(), align = \"none\", widths = 1, \
     heights = 1, byrow = TRUE, legend = NULL, common.legend = FALSE)",
        arrange,
    )
    .help("Puts ggplots in a grid, which may have one legend for all.")
    .example(
        "p <- qplot(wt, mpg, colour = hp, data = mtcars); ggarrange(p, p, common.legend = TRUE)",
    ),
    Builtin::new(
        "annotate_figure(p, top = NULL, bottom = NULL, left = NULL, right = NULL)",
        annotate,
    )
    .help("Puts titles around a grid of plots.")
    .example("annotate_figure(ggarrange(qplot(speed, dist, data = cars)), top = \"Cars\")"),
];

fn annotate(call: &mut Call) -> Result<Value> {
    let mut titles = Settings::supplied(call)?;
    let mut arguments = args![titles.remove("p")];
    arguments.extend(titles.iter().map(|(side, title)| Arg::named(side, title)));
    let titled = call.invoke("gridExtra::arrangeGrob", arguments)?;
    arrangement(Settings::of(&titled), &["ggarrange"])
}

/// The arguments that go to cowplot's `plot_grid`, with its names for them.
const PASSED_ON: [(&str, &str); 14] = [
    ("ncol", "ncol"),
    ("nrow", "nrow"),
    ("labels", "labels"),
    ("label.x", "label_x"),
    ("label.y", "label_y"),
    ("hjust", "hjust"),
    ("vjust", "vjust"),
    ("align", "align"),
    ("widths", "rel_widths"),
    ("heights", "rel_heights"),
    ("byrow", "byrow"),
    ("size", "label_size"),
    ("face", "label_fontface"),
    ("color", "label_colour"),
];

fn arrange(call: &mut Call) -> Result<Value> {
    let (mut given, mut plots) = (Settings::supplied(call)?, given_plots(call, "plotlist")?);
    given.update(&given.part("font.label"));
    let is_shared = given.is_true("common.legend");
    if let Some(side) = given.text("legend").or(is_shared.then_some("top")) {
        for (i, plot) in plots.iter_mut().filter(|plot| plot.inherits("ggplot")).enumerate() {
            let side = if is_shared && i > 0 { "none" } else { side };
            let theme = call.invoke("ggplot2::theme", args!["legend.position" => side])?;
            *plot = add(call, plot, &theme)?;
        }
    }
    let passed_on = |&(own, name): &(&str, &str)| Some(Arg::named(name, given.get(own)?));
    let arguments: Vec<Arg> = PASSED_ON.iter().filter_map(passed_on).collect();
    let places = given.number("ncol").zip(given.number("nrow"));
    let per_page = places.map_or(plots.len(), |(columns, rows)| (columns * rows) as usize);
    let mut pages = Vec::new();
    for page in plots.chunks(per_page.max(1)) {
        let members = args!["plotlist" => Value::list(page.to_vec())];
        let grid = call.invoke("cowplot::plot_grid", [members, arguments.clone()].concat())?;
        let guides = if is_shared { "collect" } else { "keep" };
        pages.push(arrangement(Settings::of(&grid).with("guides", guides), &["ggarrange"])?);
    }
    if let [only] = &pages[..] {
        return Ok(only.clone());
    }
    let names = Vector::counting(pages.len());
    Ok(Value::list(pages).with_names(Some(names)).with_class(&["list", "ggarrange"]))
}
