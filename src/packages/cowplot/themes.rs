//! cowplot's themes.

use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::theme::complete::theme_element as of;
use crate::packages::ggplot2::theme::complete::{Base, changed, finished, grey, rel};
use crate::packages::ggplot2::theme::elements::theme_object;
use crate::packages::ggplot2::units::unit;
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("theme_cowplot(font_size = 14, font_family = \"\", line_size = 0.5)", |call| {
        half_open(call).map(finished)
    })
    .inert(&["font_family"])
    .help("Axis lines, no grid and large text.")
    .example("ggplot2::qplot(speed, dist, data = cars) + theme_cowplot(12)"),
    Builtin::new("theme_half_open(font_size = 14, font_family = \"\", line_size = 0.5)", |call| {
        half_open(call).map(finished)
    })
    .inert(&["font_family"])
    .help("The same as theme_cowplot.")
    .example("ggplot2::qplot(speed, dist, data = cars) + theme_half_open()"),
    Builtin::new(
        "theme_minimal_grid(font_size = 14, font_family = \"\", line_size = 0.5, \
         color = \"grey85\")",
        |call| ruled(call, ""),
    )
    .inert(&["font_family"])
    .help("Light grid lines and large text.")
    .example("ggplot2::qplot(speed, dist, data = cars) + theme_minimal_grid()"),
    Builtin::new(
        "theme_minimal_hgrid(font_size = 14, font_family = \"\", line_size = 0.5, \
         color = \"grey85\")",
        |call| ruled(call, "panel.grid.major.x"),
    )
    .inert(&["font_family"])
    .help("Level grid lines only.")
    .example("ggplot2::qplot(speed, dist, data = cars) + theme_minimal_hgrid()"),
    Builtin::new(
        "theme_minimal_vgrid(font_size = 14, font_family = \"\", line_size = 0.5, \
         color = \"grey85\")",
        |call| ruled(call, "panel.grid.major.y"),
    )
    .inert(&["font_family"])
    .help("Upright grid lines only.")
    .example("ggplot2::qplot(speed, dist, data = cars) + theme_minimal_vgrid()"),
    Builtin::new("theme_map(font_size = 14, font_family = \"\", line_size = 0.5)", |call| {
        without_axes(call).map(finished)
    })
    .inert(&["font_family"])
    .help("Titles and legends, and no axes.")
    .example("ggplot2::qplot(speed, dist, data = cars) + theme_map()"),
    Builtin::new("theme_nothing(font_size = 14, font_family = \"\", line_size = 0.5)", nothing)
        .inert(&["font_family"])
        .help("The panel alone, with no margin.")
        .example("ggplot2::qplot(speed, dist, data = cars) + theme_nothing()"),
    Builtin::new(
        "background_grid(major = c(\"xy\", \"x\", \"y\", \"only_minor\", \"none\"), \
         minor = \"none\", size.major = 0.5, size.minor = 0.2, color.major = \"grey85\", \
         color.minor = \"grey85\", colour.major = color.major, colour.minor = color.minor)",
        background_grid,
    )
    .help("Adds grid lines to a theme.")
    .example("ggplot2::qplot(speed, dist, data = cars) + theme_cowplot() + background_grid(\"y\")"),
    Builtin::new(
        "panel_border(color = \"grey85\", size = 1, linetype = 1, remove = FALSE, colour = color)",
        panel_border,
    )
    .help("Adds a border around each panel.")
    .example("ggplot2::qplot(speed, dist, data = cars) + theme_cowplot() + panel_border()"),
];

fn half_open(call: &mut Call) -> Result<Settings> {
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
    Ok(changed(
        grey(&base),
        "legend.background legend.key panel.background panel.grid plot.background",
        &changes,
    ))
}

fn ruled(call: &mut Call, hidden: &'static str) -> Result<Value> {
    let line = of!(line, colour = call.value("color")?);
    let changes = [
        ("panel.grid", line.clone()),
        ("axis.ticks", line),
        ("axis.line", of!(blank)),
        ("panel.grid.minor", of!(blank)),
    ];
    Ok(finished(changed(half_open(call)?, hidden, &changes)))
}

fn without_axes(call: &mut Call) -> Result<Settings> {
    let axes = "axis.line axis.ticks axis.text axis.text.x axis.text.y axis.title axis.title.x \
         axis.title.y";
    Ok(changed(half_open(call)?, axes, &[]))
}

fn nothing(call: &mut Call) -> Result<Value> {
    let changes = [("legend.position", "none".into()), ("plot.margin", unit(&[0.0; 4], "points"))];
    Ok(finished(changed(without_axes(call)?, "plot.title plot.subtitle plot.caption", &changes)))
}

fn background_grid(call: &mut Call) -> Result<Value> {
    let given = Settings::with_defaults(call)?;
    let mut elements = Settings::from([("panel.grid", of!(line))]);
    let major = call.choice("major")?;
    let minor = given.text("minor").unwrap_or("none");
    for (axes, kind, names) in [
        (major, "major", ["panel.grid.major.x", "panel.grid.major.y"]),
        (minor, "minor", ["panel.grid.minor.x", "panel.grid.minor.y"]),
    ] {
        let [colour, width] = ["colour", "size"].map(|name| given.value(&format!("{name}.{kind}")));
        for (axis, name) in ["x", "y"].into_iter().zip(names) {
            let is_drawn = axes == axis || axes == "xy";
            elements.set(
                name,
                if is_drawn { of!(line, colour = &colour, linewidth = &width) } else { of!(blank) },
            );
        }
    }
    Ok(theme_object(elements))
}

fn panel_border(call: &mut Call) -> Result<Value> {
    let given = Settings::with_defaults(call)?;
    let [colour, width, dashes] = ["colour", "size", "linetype"].map(|name| given.value(name));
    let border = of!(rect, fill = Value::NA, colour = colour, linewidth = width, linetype = dashes);
    Ok(theme_object(
        [("panel.border", if given.is_true("remove") { of!(blank) } else { border })].into(),
    ))
}
