//! `ggqqplot` and `theme_pubr`.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::plot::{add, labels, new_plot};
use crate::packages::ggplot2::theme::complete::theme_element as of;
use crate::packages::ggplot2::theme::complete::{Base, black_and_white, changed, finished};
use crate::packages::rlang::Quosure;
use crate::packages::scales::settings::Settings;
use crate::value::{DataFrame, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "ggqqplot(data, x, color = \"black\", palette = NULL, size = NULL, shape = NULL, \
         add = \"qqline\", conf.int = TRUE, conf.int.level = 0.95, title = NULL, \
         xlab = \"Theoretical\", ylab = \"Sample\", facet.by = NULL, ggtheme = NULL, \
         main = title)",
        quantile_plot,
    )
    .help("A normal quantile plot with a pointwise confidence band.")
    .example("ggqqplot(residuals(lm(dist ~ speed, cars)))"),
    Builtin::new(
        "theme_pubr(base_size = 12, base_family = \"\", border = FALSE, margin = TRUE, \
 legend = \"top\", x.text.angle = 0)",
        theme,
    )
    .unsupported(&["border", "margin", "x.text.angle"])
    .inert(&["base_family"])
    .help("Axis lines, no grid, and the legend on top.")
    .example("ggplot(cars, aes(speed, dist)) + geom_point() + theme_pubr()"),
];

fn theme(call: &mut Call) -> Result<Value> {
    let changes = [
        ("axis.text", of!(text)),
        ("axis.line", of!(line, linewidth = 0.5)),
        ("legend.position", call.value("legend")?),
        ("strip.background", of!(rect, fill = "#F2F2F2", linewidth = 0.7)),
    ];
    let usual = black_and_white(&Base::sized(call.arg("base_size")?));
    Ok(finished(changed(
        usual,
        "legend.key panel.border panel.grid.major panel.grid.minor",
        &changes,
    )))
}

fn quantile_plot(call: &mut Call) -> Result<Value> {
    let given = Settings::with_defaults(call)?;
    let (data, sample) = match given.text("x") {
        Some(code) => (given.value("data"), code),
        None => (DataFrame::from_columns([("x", given.value("data").bare())]).into(), "x"),
    };
    let base = call.session.base.clone();
    let column = |name: &str| Value::from(Quosure::new(Value::symbol(name), &base));
    let mut mapping = Settings::from([("sample", column(sample))]);
    let mut colour = given.value("color");
    if let Some(groups) = given.text("color").filter(|name| data.field(name).is_some()) {
        mapping = mapping.with("colour", column(groups)).with("fill", column(groups));
        colour = Value::Null;
    }
    let points =
        args!["colour" => &colour, "size" => given.value("size"), "shape" => given.value("shape")];
    let titles =
        [("title", given.value("main")), ("x", given.value("xlab")), ("y", given.value("ylab"))];
    let mut parts = vec![call.invoke("ggplot2::geom_qq", points)?, labels(titles.into())];
    if given.text("add") != Some("none") {
        parts.push(
            call.invoke("ggplot2::geom_line", args!["stat" => "qq_band", "colour" => &colour])?,
        );
    }
    if given.is_true("conf.int") {
        let band = args![
            "stat" => "qq_band",
            "level" => given.value("conf.int.level"),
            "fill" => colour,
            "colour" => Value::NA,
            "alpha" => 0.2,
        ];
        parts.push(call.invoke("ggplot2::geom_ribbon", band)?);
    }
    if let Some(variables) = given.get("facet.by") {
        parts.push(call.invoke("ggplot2::facet_wrap", args![variables])?);
    }
    match given.get("ggtheme") {
        Some(theme) => parts.push(theme.clone()),
        None => parts.push(call.invoke("theme_pubr", Vec::new())?),
    }
    let plot = add(call, &new_plot(data, mapping), &Value::list(parts))?;
    match given.get("palette") {
        Some(palette) => call.invoke("ggpubr::set_palette", args![plot, palette]),
        None => Ok(plot),
    }
}
