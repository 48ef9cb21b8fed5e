//! Layers whose places are given as numbers, not as columns: reference lines and annotations.

use super::layers::{arguments, assemble};
use super::layout::insets::inset;
use super::mapping::mapping_object;
use super::plot::named_dots;
use super::table::{Table, direction_of};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::Quosure;
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "geom_abline(mapping = NULL, data = NULL, stat = \"identity\", position = \"identity\", \
         ..., show.legend = NA, inherit.aes = FALSE)",
        |call| reference_line(call, "abline", &["intercept", "slope"]),
    )
    .lazy()
    .help("A line across the panel, by its intercept and slope.")
    .example(
        "ggplot(cars, aes(speed, dist)) + geom_point() + geom_abline(intercept = -17, \
              slope = 4)",
    ),
    Builtin::new(
        "geom_hline(mapping = NULL, data = NULL, stat = \"identity\", position = \"identity\", \
         ..., show.legend = NA, inherit.aes = FALSE)",
        |call| reference_line(call, "hline", &["yintercept"]),
    )
    .lazy()
    .help("A level line across the panel.")
    .example("ggplot(cars, aes(speed, dist)) + geom_hline(yintercept = 40, linetype = \"dashed\")"),
    Builtin::new(
        "geom_vline(mapping = NULL, data = NULL, stat = \"identity\", position = \"identity\", \
         ..., show.legend = NA, inherit.aes = FALSE)",
        |call| reference_line(call, "vline", &["xintercept"]),
    )
    .lazy()
    .help("An upright line across the panel.")
    .example("ggplot(cars, aes(speed, dist)) + geom_vline(xintercept = c(10, 20))"),
    Builtin::new(
        "annotate(geom, x = NULL, y = NULL, xmin = NULL, xmax = NULL, ymin = NULL, ymax = NULL, \
         xend = NULL, yend = NULL, ...)",
        annotate,
    )
    .lazy()
    .help("Adds marks at places that are given as numbers, not as columns.")
    .example(
        "ggplot(cars, aes(speed, dist)) + annotate(\"text\", 10, 90, label = \"R^2\", \
              parse = TRUE)",
    ),
    Builtin::new("expand_limits(...)", |call| {
        let values = named_dots(call)?;
        constant_layer(
            call,
            Settings::from([("geom", "blank".into())]),
            &values,
            Settings::default(),
        )
    })
    .lazy()
    .help("Widens scales to take in some values.")
    .example("ggplot(cars, aes(speed, dist)) + geom_point() + expand_limits(x = 0)"),
    Builtin::new("annotation_logticks(base = 10, sides = \"bl\", ...)", |call| {
        let mut params = Settings::with_defaults(call)?;
        params.update(&named_dots(call)?);
        let layer = Settings::from([("geom", "logticks".into())]);
        constant_layer(call, layer, &[("group", 1.into())].into(), params)
    })
    .lazy()
    .help("Ticks at 1, 2, 3 and so on in each decade of a logarithmic axis.")
    .example(
        "ggplot(cars, aes(speed, dist)) + geom_point() + scale_y_log10() + \
              annotation_logticks(sides = \"l\")",
    ),
    Builtin::new(
        "annotation_custom(grob, xmin = -Inf, xmax = Inf, ymin = -Inf, ymax = Inf)",
        |call| {
            let edges = [
                call.value("xmin")?,
                call.value("xmax")?,
                call.value("ymin")?,
                call.value("ymax")?,
            ];
            Ok(inset(call.value("grob")?, edges, "data"))
        },
    )
    .help("Draws another plot, a table or some text over each panel.")
    .example(
        "p <- qplot(speed, dist, data = cars); p + annotation_custom(ggplotGrob(p), 5, 14, \
              70)",
    ),
];

/// A layer whose data are `values`, each mapped to the aesthetic of its name.
fn constant_layer(
    call: &mut Call,
    mut layer: Settings,
    values: &Settings,
    params: Settings,
) -> Result<Value> {
    let lengths = values
        .iter()
        .chain(params.iter())
        .filter(|(name, it)| it.is_atomic() && (values.has(name) || *name == "label"));
    let rows = lengths.map(|(_, it)| it.len()).max().unwrap_or(0);
    if values.iter().any(|(_, it)| it.len() != 1 && it.len() != rows)
        && layer.text("geom") != Some("blank")
    {
        bail!("Unequal parameter lengths: each must have 1 value or {rows}.");
    }
    let mut data = Table::new(rows);
    let mut mapping = Settings::default();
    for (name, column) in values.iter() {
        data.set(name, column);
        mapping.set(name, Quosure::new(Value::symbol(name), &call.session.base));
    }
    layer.set("data", data.to_frame());
    layer.set("mapping", mapping_object(mapping));
    layer.set("inherit.aes", false);
    layer.set("is_annotation", true);
    if layer.flag("show.legend").is_none() {
        layer.set("show.legend", false);
    }
    assemble(call, layer, params)
}

fn reference_line(call: &mut Call, geom: &str, coefficients: &[&'static str]) -> Result<Value> {
    let (layer, mut params) = arguments(call, geom)?;
    let mut values: Settings =
        coefficients.iter().filter_map(|&name| Some((name, params.remove(name)?))).collect();
    if values.is_empty() && (geom != "abline" || !layer.part("mapping").is_empty()) {
        return assemble(call, layer, params);
    }
    if geom == "abline" {
        values.fill("intercept", 0.0);
        values.fill("slope", 1.0);
    }
    constant_layer(call, layer, &values, params)
}

fn annotate(call: &mut Call) -> Result<Value> {
    let mut given = Settings::supplied(call)?;
    given.update(&named_dots(call)?);
    let layer = Settings::from([("geom", given.remove("geom").unwrap_or_default())]);
    let of_kind = |are_places: bool| -> Settings {
        let wanted = given
            .iter()
            .filter(|(name, it)| !it.is_null() && direction_of(name).is_some() == are_places);
        wanted.map(|(name, it)| (name, it.clone())).collect()
    };
    constant_layer(call, layer, &of_kind(true), of_kind(false))
}
