//! The operators, `plot_layout` and `plot_annotation`.

use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::arrangement::{
    arrangement, cells_of_design, given_plots, is_arrangement,
};
use crate::packages::ggplot2::layout::insets::inset;
use crate::packages::ggplot2::plot::{add, labels};
use crate::packages::ggplot2::theme;
use crate::packages::ggplot2::theme::complete::{Base, finished, void};
use crate::packages::scales::settings::Settings;
use crate::system::with_stack;
use crate::value::{Result, Value};
use crate::{args, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("ggplot_add.gg(object, plot, ...)", plus).inert(&["..."]),
    Builtin::new("ggplot_add.grob(object, plot, ...)", plus).inert(&["..."]),
    Builtin::new("[[.patchwork(x, i)", |call| {
        let (whole, index) = (call.value("x")?, call.value("i")?);
        let list = if index.is_numeric() {
            Settings::of(&whole).value("plots")
        } else {
            whole.unclassed()
        };
        call.invoke("[[", args![list, index])
    }),
    Builtin::new("[[<-.patchwork(x, i, value)", |call| {
        let whole = Settings::of(&call.value("x")?);
        let arguments =
            args![whole.value("plots"), call.arg::<f64>("i")?, member(&call.value("value")?)];
        patchwork(whole.with("plots", call.invoke("[[<-", arguments)?))
    }),
    Builtin::new("|.gg(e1, e2)", |call| in_line(call, "nrow")),
    Builtin::new("/.gg(e1, e2)", |call| in_line(call, "ncol")),
    Builtin::new("-.gg(e1, e2)", |call| {
        patchwork(whole_of(&[call.value("e1")?, call.value("e2")?]))
    }),
    Builtin::new("&.gg(e1, e2)", |call| to_all(call, true)),
    Builtin::new("*.gg(e1, e2)", |call| to_all(call, false)),
    Builtin::new(
        "plot_layout(ncol, nrow, byrow, widths, heights, guides, tag_level, design, axes, \
         axis_titles)",
        |call| Ok(layout(call)?.into_object(&["plot_layout", "gg"])),
    )
    .help("Sets the rows, columns and sizes of a patchwork, and can gather its legends.")
    .example(
        "p <- ggplot2::qplot(speed, dist, data = cars); p + p + plot_layout(widths = c(2, 1))",
    ),
    Builtin::new(
        "plot_annotation(title, subtitle, caption, tag_levels, tag_prefix, tag_suffix, tag_sep, \
         theme)",
        |call| Ok(Settings::supplied(call)?.into_object(&["plot_annotation", "gg"])),
    )
    .help("Gives a patchwork titles, and tags such as A and B.")
    .example(
        "p <- ggplot2::qplot(speed, dist, data = cars); p / p + plot_annotation(\"Twice\", \
         tag_levels = \"A\")",
    ),
    Builtin::new(
        "wrap_plots(..., ncol, nrow, byrow, widths, heights, guides, tag_level, design, axes, \
         axis_titles)",
        |call| {
            let mut whole = whole_of(&given_plots(call, "")?);
            whole.update(&layout(call)?);
            patchwork(whole)
        },
    )
    .help("A patchwork of some plots, or of a list of them.")
    .example("p <- ggplot2::qplot(speed, dist, data = cars); wrap_plots(list(p, p, p), ncol = 2)"),
    Builtin::new("plot_spacer()", |call| {
        let plot = call.invoke("ggplot2::ggplot", Vec::new())?;
        let theme = call.invoke("ggplot2::theme_void", Vec::new())?;
        add(call, &plot, &theme)
    })
    .help("An empty place in a patchwork.")
    .example("ggplot2::qplot(speed, dist, data = cars) + plot_spacer()"),
    Builtin::new("guide_area()", |_| {
        Ok(Value::list([]).with_class(&["null", "guide_area", "grob"]))
    })
    .help("The place in a patchwork for the legends that it gathers.")
    .example(
        "ggplot2::qplot(wt, mpg, colour = hp, data = mtcars) + guide_area() + \
                  plot_layout(guides = \"collect\")",
    ),
    Builtin::new(
        "inset_element(p, left, bottom, right, top, align_to = c(\"panel\", \"plot\", \"full\"))",
        |call| {
            let edges = [
                call.value("left")?,
                call.value("right")?,
                call.value("bottom")?,
                call.value("top")?,
            ];
            Ok(inset(call.value("p")?, edges, call.choice("align_to")?))
        },
    )
    .help("Draws a plot over the last one, between shares of its width and height.")
    .example("p <- ggplot2::qplot(speed, dist, data = cars); p + inset_element(p, 0, 0.6, 0.4, 1)"),
    Builtin::new("wrap_elements(panel = NULL, plot = NULL, full = NULL)", apart)
        .help("A plot or a grob as a member of a patchwork that is not lined up with the others.")
        .example(
            "ggplot2::qplot(speed, dist, data = cars) + wrap_elements(grid::textGrob(\"Cars\"))",
        ),
    Builtin::new("free(x)", apart)
        .help("A plot whose panel is not lined up with the others.")
        .example("p <- ggplot2::qplot(speed, dist, data = cars); p / free(p)"),
    Builtin::new("area(t, l, b = t, r = l)", |call| {
        ["t", "l", "b", "r"].into_iter().map(|edge| call.arg::<f64>(edge)).collect()
    })
    .help("The cells that a plot covers. Several, joined with c(), are a design.")
    .example("plot_layout(design = c(area(1, 1, 2), area(1, 2)))"),
];

fn apart(call: &mut Call) -> Result<Value> {
    let given = Settings::supplied(call)?;
    let plots = Value::list(given.iter().map(|(_, plot)| plot.clone()));
    arrangement([("plots", plots), ("theme", finished(void(&Base::default())))].into(), &[])
}

fn layout(call: &mut Call) -> Result<Settings> {
    let mut layout = Settings::supplied(call)?;
    if layout.text("axes").or(layout.text("axis_titles")).is_some_and(|it| it != "keep") {
        call.warn("betahat keeps the axes of every plot: it ignores `axes` and `axis_titles`.")?;
    }
    if let Some(design) = layout.text("design") {
        let rows = design.split_whitespace().enumerate();
        let places = rows.flat_map(|(row, letters)| {
            letters.chars().enumerate().map(move |(column, letter)| (letter, [row, column]))
        });
        layout.set(
            "design",
            cells_of_design(
                places.filter(|it| it.0 != '#').map(|(letter, place)| (letter as i64, place)),
            ),
        );
    }
    layout.rename("design", "cells");
    Ok(layout)
}

/// A plot as a member of a patchwork. One that is a patchwork lines up with its neighbours.
fn member(plot: &Value) -> Value {
    if plot.inherits("patchwork") {
        Value::from(Settings::of(plot).with("is_nested", true)).with_marks_of(plot)
    } else {
        plot.clone()
    }
}

fn whole_of(plots: &[Value]) -> Settings {
    [("plots", Value::list(plots.iter().map(member))), ("align", "panels".into())].into()
}

/// The settings of a patchwork, or of a new one that holds only this plot.
fn opened(plot: &Value) -> Settings {
    if plot.inherits("patchwork") {
        Settings::of(plot)
    } else {
        whole_of(std::slice::from_ref(plot))
    }
}

fn patchwork(mut whole: Settings) -> Result<Value> {
    for (count, sizes) in [("ncol", "widths"), ("nrow", "heights")] {
        if let Some(sizes) = whole.get(sizes).map(Value::len).filter(|&sizes| sizes > 1) {
            whole.fill(count, sizes);
        }
    }
    arrangement(whole, &["patchwork"])
}

fn plus(call: &mut Call) -> Result<Value> {
    let (object, mut whole) = (call.value("object")?, opened(&call.value("plot")?));
    let given = Settings::of(&object);
    if object.inherits("plot_layout") {
        whole.update(&given);
    } else if object.inherits("plot_annotation") {
        let mut titles = whole.part("labels");
        titles.update(&given);
        whole.set("labels", titles);
        if let Some(changes) = given.get("theme") {
            whole.set("theme", theme::added(&whole.value("theme"), changes));
        }
        if given.get("tag_levels").is_some() {
            return tagged(call, &patchwork(whole)?, &given);
        }
    } else {
        whole.append("plots", member(&object));
    }
    patchwork(whole)
}

/// Side by side if `single` is "nrow", and one over the other if it is "ncol".
fn in_line(call: &mut Call, single: &'static str) -> Result<Value> {
    let (first, second) = (call.value("e1")?, call.value("e2")?);
    let is_in_line =
        first.inherits("patchwork") && Settings::of(&first).number(single) == Some(1.0);
    let mut whole = if is_in_line { Settings::of(&first) } else { whole_of(&[first]) };
    if second.inherits("plot_layout") {
        whole.update(&Settings::of(&second));
    } else {
        whole.append("plots", member(&second));
    }
    patchwork(whole.with(single, 1))
}

/// An arrangement with each of its plots changed, and those of nested ones if it `descends`.
fn each_plot(
    call: &mut Call,
    whole: &Value,
    descends: bool,
    change: &mut dyn FnMut(&mut Call, &Value) -> Result<Value>,
) -> Result<Value> {
    if !is_arrangement(whole) {
        return if whole.inherits("ggplot") {
            change(call, whole)
        } else {
            Err(error!("The left side must be a ggplot or a patchwork."))
        };
    }
    let mut plots = Settings::of(whole).list("plots").to_vec();
    for plot in
        plots.iter_mut().filter(|plot| plot.inherits("ggplot") || descends && is_arrangement(plot))
    {
        *plot = with_stack(|| each_plot(call, plot, descends, change))?;
    }
    Ok(Value::from(Settings::of(whole).with("plots", Value::list(plots))).with_marks_of(whole))
}

fn to_all(call: &mut Call, descends: bool) -> Result<Value> {
    let (whole, part) = (call.value("e1")?, call.value("e2")?);
    if part.inherits("plot_annotation") || part.inherits("plot_layout") {
        return add(call, &whole, &part);
    }
    let changed = each_plot(call, &whole, descends, &mut |call, plot| add(call, plot, &part))?;
    if !(descends && part.inherits("theme") && whole.inherits("patchwork")) {
        return Ok(changed);
    }
    let settings = Settings::of(&changed);
    let own = theme::added(&settings.value("theme"), &part);
    patchwork(settings.with("theme", own))
}

fn tagged(call: &mut Call, whole: &Value, annotation: &Settings) -> Result<Value> {
    let levels = annotation.value("tag_levels");
    let first = levels.element(0).unwrap_or_default();
    let [prefix, suffix] =
        ["tag_prefix", "tag_suffix"].map(|name| annotation.text(name).unwrap_or_default());
    let mut count = 0;
    each_plot(call, whole, true, &mut |call, plot| {
        if Settings::of(plot).list("layers").is_empty() {
            return Ok(plot.clone());
        }
        count += 1;
        let tag: Value = match first.as_str() {
            Some(start @ ("a" | "A")) => {
                char::from(start.as_bytes()[0] + ((count - 1) % 26) as u8).to_string().into()
            }
            Some("1") => count.into(),
            Some("I") => roman(count).into(),
            Some("i") => roman(count).to_lowercase().into(),
            _ => first.element(count - 1).unwrap_or_default(),
        };
        let tag = call.invoke("paste0", args![prefix, tag, suffix])?;
        add(call, plot, &labels([("tag", tag)].into()))
    })
}

fn roman(number: usize) -> String {
    "X".repeat(number / 10)
        + ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"][number % 10]
}
