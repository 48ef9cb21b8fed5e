//! `grid.arrange` and `arrangeGrob`.

use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::arrangement::{arrangement, cells_of_design, given_plots};
use crate::packages::ggplot2::facets::grid_shape;
use crate::packages::ggplot2::output::show;
use crate::packages::ggplot2::theme::complete::theme_element;
use crate::packages::ggplot2::theme::complete::{Base, finished, void};
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};

macro_rules! parameters {
    () => {
        "(..., grobs, layout_matrix, as.table = TRUE, nrow = NULL, ncol = NULL, widths = NULL, \
         heights = NULL, top = NULL, bottom = NULL, left = NULL, right = NULL)"
    };
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(concat!("grid.arrange", parameters!()), |call| {
        let arranged = arrange(call)?;
        show(call, &arranged).map(|()| arranged)
    })
    .invisible()
    .help("Draws ggplots in rows and columns.")
    .example(
        "p <- ggplot2::qplot(speed, dist, data = cars); grid.arrange(p, p, ncol = 2, \
         top = \"Twice\")",
    ),
    Builtin::new(concat!("arrangeGrob", parameters!()), arrange)
        .help(
            "Like grid.arrange, but does not draw: for ggsave, \
             or to go inside another arrangement.",
        )
        .example(
            "p <- ggplot2::qplot(speed, dist, data = cars); grid.arrange(arrangeGrob(p, p), p, \
             ncol = 2)",
        ),
];

fn arrange(call: &mut Call) -> Result<Value> {
    let mut settings = Settings::supplied(call)?;
    let plots = given_plots(call, "grobs")?;
    if let Some(matrix) = settings.remove("layout_matrix") {
        let (rows, numbers) = (matrix.row_count().max(1), matrix.into_vector::<f64>()?);
        let places = numbers.iter().enumerate().filter(|(_, number)| !number.is_nan());
        settings.set(
            "cells",
            cells_of_design(places.map(|(i, &number)| (number as i64, [i % rows, i / rows]))),
        );
    }
    for (count, sizes) in [("ncol", "widths"), ("nrow", "heights")] {
        if let Some(sizes) = settings.get(sizes).map(Value::len) {
            settings.fill(count, sizes);
        }
    }
    if settings.get("nrow").or(settings.get("ncol")).is_none() {
        // These are taller than wide, where facets are wider than tall.
        settings.set("ncol", grid_shape(plots.len(), None, None)?[0]);
    }
    let (base, mut labels) = (Base::sized(12.0), Settings::default());
    let mut theme = void(&base);
    for (side, element, angle) in [
        ("top", "axis.title.x.top", 0.0),
        ("bottom", "axis.title.x.bottom", 0.0),
        ("left", "axis.title.y.left", 90.0),
        ("right", "axis.title.y.right", -90.0),
    ] {
        let title = settings.value(side);
        let margin = base.margin([0.19; 4]);
        let mut look: Value = theme_element!(text, angle = angle, vjust = 0.5, margin = margin);
        for (ours, grids) in [("size", "fontsize"), ("face", "fontface"), ("colour", "col")] {
            if let Some(style) = title.field("gp").and_then(|styles| styles.field(grids)) {
                look.set_field(ours, style)?;
            }
        }
        labels.set(side, title.field("label").unwrap_or(&title).clone());
        theme.set(element, look);
    }
    theme.set("axis.title", Value::Null);
    settings.rename("as.table", "byrow");
    arrangement(
        settings
            .with("plots", Value::list(plots))
            .with("labels", labels)
            .with("theme", finished(theme)),
        &["gtable"],
    )
}
