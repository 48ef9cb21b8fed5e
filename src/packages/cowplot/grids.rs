//! `plot_grid` and `theme_cowplot`.

use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::arrangement::{arrangement, given_plots};
use crate::packages::ggplot2::theme::complete::theme_element as of;
use crate::packages::ggplot2::theme::complete::{Base, changed, finished, grey, rel, void};
use crate::packages::ggplot2::units::unit;
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "plot_grid(..., plotlist = NULL, align = \"none\", axis = \"none\", nrow = NULL, ncol = NULL, \
         rel_widths = 1, rel_heights = 1, labels = NULL, label_size = 14, label_fontfamily = NULL, \
         label_fontface = \"bold\", label_colour = NULL, label_x = 0, label_y = 1, hjust = -0.5, \
         vjust = 1.5, scale = 1, greedy = TRUE, byrow = TRUE)",
        plot_grid,
    )
    .help("Puts ggplots in a grid, with labels such as A and B.")
    .example("p <- ggplot2::qplot(speed, dist, data = cars); plot_grid(p, p, labels = \"AUTO\")"),
    Builtin::new("theme_cowplot(font_size = 14, font_family = \"\", line_size = 0.5)", theme)
        .inert(&["font_family"])
        .help("Axis lines, no grid and large text.")
        .example("ggplot2::qplot(speed, dist, data = cars) + theme_cowplot(12)"),
    Builtin::new("theme_half_open(font_size = 14, font_family = \"\", line_size = 0.5)", theme)
        .inert(&["font_family"])
        .help("The same as theme_cowplot.")
        .example("ggplot2::qplot(speed, dist, data = cars) + theme_half_open()"),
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

fn theme(call: &mut Call) -> Result<Value> {
    let (base, width) = (Base::sized(call.arg("font_size")?), call.arg::<f64>("line_size")?);
    let (small, none) = (&rel(12.0 / 14.0), &Value::NA);
    let changes = [
        ("line", of!(line, colour = "black", linewidth = width, linetype = 1, lineend = "butt")),
        ("rect", of!(rect, fill = none, colour = none, linewidth = width, linetype = 1)),
        ("axis.line", of!(line, lineend = "square")),
        ("axis.text", of!(text, size = small)),
        ("axis.text.x", of!(text, vjust = 1.0, margin = base.margin([3.0 / 14.0, 0.0, 0.0, 0.0]))),
        ("axis.text.y", of!(text, hjust = 1.0, margin = base.margin([0.0, 3.0 / 14.0, 0.0, 0.0]))),
        ("axis.ticks", of!(line)),
        ("legend.margin", base.margin([0.0; 4])),
        ("legend.key.size", unit(&[1.1 * base.size], "points")),
        ("legend.text", of!(text, size = small)),
        ("legend.justification", Value::texts(["left", "center"])),
        (
            "plot.title",
            of!(
                text,
                face = "bold",
                size = rel(16.0 / 14.0),
                hjust = 0.0,
                vjust = 1.0,
                margin = base.margin([0.0, 0.0, 0.5, 0.0])
            ),
        ),
        (
            "plot.subtitle",
            of!(
                text,
                size = small,
                hjust = 0.0,
                vjust = 1.0,
                margin = base.margin([0.0, 0.0, 0.5, 0.0])
            ),
        ),
        ("strip.background", of!(rect, fill = "grey80")),
        ("strip.text", of!(text, size = small, margin = base.margin([0.25; 4]))),
    ];
    Ok(finished(changed(
        grey(&base),
        "legend.background legend.key panel.background panel.grid plot.background",
        &changes,
    )))
}
