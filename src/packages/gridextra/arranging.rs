//! `grid.arrange` and `arrangeGrob`.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::arrangement::{
    Tracks, arrangement, cells, cells_of_design, given_plots,
};
use crate::packages::ggplot2::facets::grid_shape;
use crate::packages::ggplot2::output::show;
use crate::packages::ggplot2::theme::complete::theme_element;
use crate::packages::ggplot2::theme::complete::{Base, finished, void};
use crate::packages::scales::settings::Settings;
use crate::value::{DataFrame, Result, Value};

macro_rules! parameters {
    () => {
        "(..., grobs, layout_matrix, as.table = TRUE, nrow = NULL, ncol = NULL, widths = NULL, \
         heights = NULL, top = NULL, bottom = NULL, left = NULL, right = NULL, \
         padding = NULL, clip = \"off\", name = \"arrange\", newpage = TRUE)"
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
    Builtin::new("print.gtable(x, ...)", print).inert(&["..."]).invisible(),
];

/// As in gridExtra, printing lists the cells and draws nothing.
fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let settings = Settings::of(&x);
    let (plots, (tracks, [columns, rows])) = (settings.list("plots"), cells(&settings)?);
    let count = plots.len();
    call.write(&format!("TableGrob ({rows} x {columns}) \"arrange\": {count} grobs\n"))?;
    let span = |[first, last]: [usize; 2]| format!("{}-{}", first + 1, last + 1);
    let cell = |&[across, down]: &Tracks| format!("({},{})", span(down), span(across));
    let kind =
        |plot: &Value| if plot.inherits("gtable") { "gtable[arrange]" } else { "gtable[layout]" };
    let listing = DataFrame::from_columns([
        ("z", (1..=count as i32).collect()),
        ("cells", Value::texts(tracks.iter().take(count).map(cell))),
        ("name", Value::texts(vec!["arrange"; count])),
        ("grob", Value::texts(plots.iter().map(kind))),
    ]);
    call.invoke("print", args![listing]).map(|_| x)
}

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
        for (ours, grids) in
            [("size", "fontsize"), ("face", "font"), ("face", "fontface"), ("colour", "col")]
        {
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
