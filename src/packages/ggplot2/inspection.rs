//! The numbers behind a plot.

use super::build::Built;
use super::built_layer::Orientation;
use super::grobs::legend_of;
use super::stats::extensions::described;
use super::view::Ruler;
use crate::bail;
use crate::eval::{Builtin, Call, component};
use crate::packages::scales::settings::Settings;
use crate::value::{Factor, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("layer_data(plot = get_last_plot(), i = 1L)", layer_data)
        .help("The table of marks that a layer draws, after statistics, positions and scales.")
        .example("layer_data(ggplot(cars, aes(dist)) + geom_histogram(bins = 5))$count"),
    Builtin::new("get_layer_data(plot = get_last_plot(), i = 1L)", layer_data)
        .help("The same as layer_data.")
        .example("get_layer_data(ggplot(cars, aes(y = dist)) + geom_boxplot())$middle"),
    Builtin::new("ggplot_build(plot, ...)", build)
        .inert(&["..."])
        .help("The tables of all layers, and the ranges of all panels.")
        .example(
            "ggplot_build(ggplot(cars, aes(speed, dist)) + \
             geom_point())$layout$panel_params[[1]]$x.range",
        ),
    Builtin::new("ggplotGrob(x)", |call| Ok(with_grobs(&call.value("x")?)))
        .help("The plot, which grid.arrange takes as it is, with its legends among its grobs.")
        .example("ggplotGrob(ggplot(cars))$grobs[[1]]$name"),
    Builtin::new("ggplot_gtable(data)", |call| {
        Ok(with_grobs(&component(&call.value("data")?, "plot")?))
    })
    .help("As ggplotGrob, from what ggplot_build gave.")
    .example("ggplot_gtable(ggplot_build(ggplot(cars)))$layout$name"),
    Builtin::new("layer_scales(plot = get_last_plot(), i = 1L, j = 1L)", layer_scales)
        .unsupported(&["i", "j"])
        .help("The scales of x and y, each with the range of its data.")
        .example("layer_scales(ggplot(cars, aes(speed, dist)) + geom_point())$x$range$range"),
    Builtin::new("get_labs(plot = get_last_plot())", |call| Ok(built(call)?.labels.into()))
        .help("A plot's titles.")
        .example("get_labs(ggplot(cars, aes(speed, log(dist))))$y"),
];

fn with_grobs(plot: &Value) -> Value {
    let parts = Settings::of(plot).with("grobs", Value::list([legend_of(plot.clone())]));
    Value::from(parts.with("layout", Value::record([("name", "guide-box".into())])))
        .with_marks_of(plot)
}

fn layer_scales(call: &mut Call) -> Result<Value> {
    let [x, y] = built(call)?.axes;
    Ok(Value::record([("x", described(call, &x[0])?), ("y", described(call, &y[0])?)]))
}

fn built(call: &mut Call) -> Result<Built> {
    let plot = call.value("plot")?;
    Built::new(call, &plot)
}

fn tables(built: &Built) -> Result<Vec<Value>> {
    let panels = (1..=built.facets.cells.len())
        .map(|it| it.to_string().into())
        .collect::<crate::value::Vector<_>>();
    let table = |layer: &super::built_layer::Layer| {
        let mut table = layer.table.clone();
        table.set(
            "PANEL",
            Factor::new(table.column("PANEL").into_vector()?.into_vec(), panels.clone(), false),
        );
        if layer.geom.orientation != Orientation::Fixed
            || layer.stat.orientation != Orientation::Fixed
        {
            table.set("flipped_aes", layer.is_flipped);
        }
        Ok(table.to_frame())
    };
    built.layers.iter().map(table).collect()
}

fn layer_data(call: &mut Call) -> Result<Value> {
    let (tables, position) = (tables(&built(call)?)?, call.arg::<usize>("i")?);
    let Some(table) = tables.get(position.wrapping_sub(1)) else {
        bail!("subscript out of bounds")
    };
    Ok(table.clone())
}

fn build(call: &mut Call) -> Result<Value> {
    let built = built(call)?;
    let mut panels = Vec::new();
    for panel in 0..built.facets.cells.len() {
        let mut ranges = Settings::default();
        for (across, name) in ["x.range", "y.range"].into_iter().enumerate() {
            let direction = across ^ usize::from(built.is_turned);
            let scale = &built.axes[direction][built.scale_index(panel, direction)];
            ranges.set(name, Ruler::new(call, &built, scale, direction)?.span.range().to_vec());
        }
        panels.push(ranges.into());
    }
    let layout = Value::record([("panel_params", Value::list(panels))]);
    Ok(Value::record([
        ("data", Value::list(tables(&built)?)),
        ("layout", layout),
        ("plot", call.value("plot")?),
    ]))
}
