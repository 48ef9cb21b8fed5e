//! `plot_grid` and `save_plot`.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::arrangement::{arrangement, given_plots};
use crate::packages::ggplot2::theme::complete::{Base, finished, void};
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "plot_grid(..., plotlist = NULL, align = \"none\", axis = \"none\", nrow = NULL, \
         ncol = NULL, rel_widths = 1, rel_heights = 1, labels = NULL, label_size = 14, \
         label_fontfamily = NULL, label_fontface = \"bold\", label_colour = NULL, label_x = 0, \
         label_y = 1, hjust = -0.5, vjust = 1.5, scale = 1, greedy = TRUE, byrow = TRUE)",
        plot_grid,
    )
    .help("Puts ggplots in a grid, with labels such as A and B.")
    .example("p <- ggplot2::qplot(speed, dist, data = cars); plot_grid(p, p, labels = \"AUTO\")"),
    Builtin::new(
        "save_plot(filename, plot, ncol = 1, nrow = 1, base_height = 3.71, base_asp = 1.618, \
         base_width = NULL, ...)",
        save,
    )
    .invisible()
    .help("Saves a grid of plots, at a size that is given for one of them.")
    .example("save_plot(\"a.pdf\", ggplot2::qplot(speed, dist, data = cars))"),
];

fn plot_grid(call: &mut Call) -> Result<Value> {
    let (mut settings, plots) = (Settings::with_defaults(call)?, given_plots(call, "plotlist")?);
    if settings.get("nrow").or(settings.get("ncol")).is_none() {
        settings.set("ncol", (plots.len() as f64).sqrt().ceil());
    }
    let lettered = |letters: std::ops::RangeInclusive<char>| {
        Value::texts(letters.take(plots.len()).map(String::from))
    };
    let mut labels = Settings::from([(
        "text",
        match settings.text("labels") {
            Some("AUTO") => lettered('A'..='Z'),
            Some("auto") => lettered('a'..='z'),
            _ => settings.value("labels"),
        },
    )]);
    for (name, given) in [
        ("size", "label_size"),
        ("face", "label_fontface"),
        ("colour", "label_colour"),
        ("x", "label_x"),
        ("y", "label_y"),
        ("hjust", "hjust"),
        ("vjust", "vjust"),
    ] {
        labels.set(name, settings.value(given));
    }
    settings.remove("labels");
    settings.rename("rel_widths", "widths");
    settings.rename("rel_heights", "heights");
    arrangement(
        settings
            .with("plots", Value::list(plots))
            .with("corner_labels", labels)
            .with("theme", finished(void(&Base::default()))),
        &[],
    )
}

fn save(call: &mut Call) -> Result<Value> {
    let (aspect, width) = (call.arg::<f64>("base_asp")?, call.optional::<f64>("base_width")?);
    let height =
        call.optional("base_height")?.or(width.map(|width| width / aspect)).unwrap_or(3.71);
    let width = width.unwrap_or(height * aspect) * call.arg::<f64>("ncol")?;
    let height = height * call.arg::<f64>("nrow")?;
    let own =
        args![call.value("filename")?, call.value("plot")?, "width" => width, "height" => height];
    let arguments = [own, call.dots()?].concat();
    call.invoke("ggplot2::ggsave", arguments)
}
