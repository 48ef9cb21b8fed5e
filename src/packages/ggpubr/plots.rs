//! `ggqqplot` and `theme_pubr`.

use crate::eval::{Builtin, Call, component};
use crate::packages::ggplot2::mapping::mapping_object;
use crate::packages::ggplot2::plot::{add, labels, new_plot};
use crate::packages::ggplot2::theme::complete::theme_element as of;
use crate::packages::ggplot2::theme::complete::{Base, black_and_white, changed, finished};
use crate::packages::rlang::Quosure;
use crate::packages::scales::settings::Settings;
use crate::stats::distributions::standard_normal_quantile;
use crate::value::{DataFrame, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "ggqqplot(data, x, color = \"black\", size = NULL, shape = NULL, conf.int = TRUE, \
         conf.int.level = 0.95, title = NULL, xlab = \"Theoretical\", ylab = \"Sample\", \
         facet.by = NULL, ggtheme = NULL)",
        quantile_plot,
    )
    .unsupported(&["facet.by"])
    .help("A normal quantile plot with a pointwise confidence band.")
    .example("ggqqplot(residuals(lm(dist ~ speed, cars)))"),
    Builtin::new("theme_pubr(base_size = 12, base_family = \"\", legend = \"top\")", theme)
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

/// The band is the line through the quartiles, give or take the standard error of each order
/// statistic (Fox, 2016, "Applied Regression Analysis", section 3.1.3).
fn quantile_plot(call: &mut Call) -> Result<Value> {
    let given = Settings::with_defaults(call)?;
    let sample: Vector<f64> = match given.text("x") {
        Some(column) => component(&given.value("data"), column)?,
        None => call.arg("data")?,
    };
    let mut sample: Vec<f64> = sample.iter().copied().filter(|x| x.is_finite()).collect();
    sample.sort_by(f64::total_cmp);
    let (size, level) = (sample.len(), call.arg::<f64>("conf.int.level")?);
    if size < 2 || !(0.0..1.0).contains(&level) {
        bail!("ggqqplot() needs at least two numbers, and a level between 0 and 1.");
    }
    let quartiles: Vector<f64> =
        call.invoke("quantile", args![sample.clone(), vec![0.25, 0.75]])?.into_vector()?;
    let slope = (quartiles[1] - quartiles[0]) / (2.0 * standard_normal_quantile(0.75));
    let shares: Vector<f64> = call.invoke("ppoints", args![size])?.into_vector()?;
    let band = |multiple: f64| {
        let at = |&share: &f64| {
            let z = standard_normal_quantile(share);
            let density = (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt();
            let error = (share * (1.0 - share) / size as f64).sqrt() / density;
            quartiles[0].midpoint(quartiles[1]) + slope * (z + multiple * error)
        };
        shares.iter().map(at).collect::<Value>()
    };
    let multiple = standard_normal_quantile(0.5 + level / 2.0);
    let theoretical = shares.iter().map(|&share| standard_normal_quantile(share)).collect();
    let data = DataFrame::from_columns([
        ("x", theoretical),
        ("y", sample.into()),
        ("line", band(0.0)),
        ("ymin", band(-multiple)),
        ("ymax", band(multiple)),
    ]);

    let base = call.session.base.clone();
    let mapped = |pairs: &[(&'static str, &str)]| -> Settings {
        pairs
            .iter()
            .map(|&(name, column)| (name, Quosure::new(Value::symbol(column), &base).into()))
            .collect()
    };
    let colour = &given.value("color");
    let mut parts = vec![
        call.invoke("ggplot2::geom_point", args!["colour" => colour, "size" => given.value("size"), "shape" => given.value("shape")])?,
        call.invoke("ggplot2::geom_line", args![mapping_object(mapped(&[("y", "line")])), "colour" => colour])?,
        labels([("title", given.value("title")), ("x", given.value("xlab")), ("y", given.value("ylab"))].into()),
        given.get("ggtheme").cloned().map_or_else(|| call.invoke("theme_pubr", Vec::new()), Ok)?,
    ];
    if given.is_true("conf.int") {
        let edges = mapping_object(mapped(&[("ymin", "ymin"), ("ymax", "ymax")]));
        parts.push(
            call.invoke("ggplot2::geom_ribbon", args![edges, "fill" => colour, "alpha" => 0.2])?,
        );
    }
    add(call, &new_plot(data.into(), mapped(&[("x", "x"), ("y", "y")])), &Value::list(parts))
}
