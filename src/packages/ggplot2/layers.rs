//! The `geom_` and `stat_` functions. Each makes a layer: a geom, a statistic and a position.

use super::geoms::Geom;
use super::layout::insets::inset;
use super::mapping::{given_mapping, mapping_object, standardised};
use super::plot::{data_of, named_dots};
use super::positions::position_of;
use super::stats::{Stat, extensions};
use super::table::direction_of;
use crate::eval::{Builtin, Call};
use crate::packages::rlang::Quosure;
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};
use crate::{args, bail};

/// A line gives the function, the geom or statistic that it stands for, the parameter that names
/// the other of the two with its default, and the default position.
macro_rules! layers {
    ($($name:literal $own:literal $other:ident $default:literal $position:literal $help:literal $example:literal)* + $($more:expr),*) => {
        pub const BUILTINS: &[Builtin] = &[$(
            Builtin::new(
                concat!(
                    $name, "(mapping = NULL, data = NULL, ", stringify!($other), " = \"", $default,
                    "\", position = \"", $position, "\", ..., show.legend = NA, inherit.aes = TRUE)"
                ),
                |call| declared(call, $own),
            )
            .lazy()
            .help($help)
            .example(concat!("ggplot(mtcars) + ", $name, "(", $example, ")")),
        )* $($more),*];
    };
}

layers! {
    "geom_area" "area" stat "align" "stack" "Fills the space under a line." "aes(wt, mpg)"
    "geom_bar" "bar" stat "count" "stack" "Bars whose heights are counts." "aes(factor(cyl), fill = factor(am))"
    "geom_bin_2d" "tile" stat "bin2d" "identity" "Counts in rectangles." "aes(wt, mpg), bins = 5"
    "geom_bin2d" "tile" stat "bin2d" "identity" "The same as geom_bin_2d." "aes(wt, mpg), bins = 5"
    "geom_blank" "blank" stat "identity" "identity" "Draws nothing, but widens the scales." "aes(wt, mpg)"
    "geom_boxplot" "boxplot" stat "boxplot" "dodge2" "Boxes and whiskers." "aes(factor(cyl), mpg)"
    "geom_col" "bar" stat "identity" "stack" "Bars whose heights are in the data." "aes(factor(cyl), mpg)"
    "geom_contour" "contour" stat "contour" "identity" "Contours of heights on a grid." "aes(waiting, eruptions, z = density), faithfuld"
    "geom_contour_filled" "polygon" stat "contour_filled" "identity" "Bands between contours." "aes(waiting, eruptions, z = density), faithfuld"
    "geom_count" "point" stat "sum" "identity" "Points whose sizes are counts." "aes(cyl, gear)"
    "geom_crossbar" "crossbar" stat "identity" "identity" "Intervals as boxes." "aes(wt, mpg, ymin = mpg - 1, ymax = mpg + 1)"
    "geom_curve" "curve" stat "identity" "identity" "Arcs between pairs of places." "aes(wt, mpg, xend = 3, yend = 20)"
    "geom_density" "density" stat "density" "identity" "A smooth density." "aes(mpg)"
    "geom_density_2d" "contour" stat "density_2d" "identity" "Contours of a density of pairs." "aes(wt, mpg)"
    "geom_density2d" "contour" stat "density_2d" "identity" "The same as geom_density_2d." "aes(wt, mpg)"
    "geom_density_2d_filled" "polygon" stat "density_2d_filled" "identity" "Bands of a density of pairs." "aes(wt, mpg)"
    "geom_dotplot" "dotplot" stat "bindot" "identity" "A dot for each value, in stacks." "aes(mpg), binwidth = 1.5"
    "geom_errorbar" "errorbar" stat "identity" "identity" "Intervals with bars at their ends." "aes(wt, ymin = mpg - 1, ymax = mpg + 1)"
    "geom_errorbarh" "errorbar" stat "identity" "identity" "Level intervals with bars at their ends." "aes(y = wt, xmin = mpg - 1, xmax = mpg + 1)"
    "geom_freqpoly" "path" stat "padded_bin" "identity" "A histogram as a line." "aes(mpg), bins = 8"
    "geom_hex" "hex" stat "binhex" "identity" "Counts in hexagons." "aes(wt, mpg), bins = 5"
    "geom_histogram" "bar" stat "bin" "stack" "A histogram." "aes(mpg), binwidth = 2"
    "geom_jitter" "point" stat "identity" "jitter" "Points, moved a little at random." "aes(cyl, mpg), width = 0.2"
    "geom_label" "label" stat "identity" "identity" "Text in boxes." "aes(wt, mpg, label = cyl)"
    "geom_line" "line" stat "identity" "identity" "Lines, in the order of x." "aes(wt, mpg)"
    "geom_linerange" "linerange" stat "identity" "identity" "Intervals as lines." "aes(wt, ymin = 0, ymax = mpg)"
    "geom_path" "path" stat "identity" "identity" "Lines, in the order of the rows." "aes(wt, mpg)"
    "geom_point" "point" stat "identity" "identity" "Points." "aes(wt, mpg, colour = factor(cyl))"
    "geom_pointrange" "pointrange" stat "identity" "identity" "Points with intervals." "aes(wt, mpg, ymin = mpg - 1, ymax = mpg + 1)"
    "geom_polygon" "polygon" stat "identity" "identity" "A polygon for each group." "aes(wt, mpg, group = cyl)"
    "geom_raster" "raster" stat "identity" "identity" "Cells of a regular grid." "aes(cyl, gear, fill = mpg)"
    "geom_rect" "rect" stat "identity" "identity" "Rectangles, by their edges." "aes(xmin = wt, xmax = wt + 0.1, ymin = 0, ymax = mpg)"
    "geom_ribbon" "ribbon" stat "identity" "identity" "A band between two lines." "aes(wt, ymin = mpg - 1, ymax = mpg + 1)"
    "geom_rug" "rug" stat "identity" "identity" "A tick at the panel's edge for each value." "aes(wt, mpg)"
    "geom_segment" "segment" stat "identity" "identity" "Lines between pairs of places." "aes(wt, mpg, xend = wt, yend = 20)"
    "geom_smooth" "smooth" stat "smooth" "identity" "A fitted curve and its confidence band." "aes(wt, mpg), method = \"lm\", formula = y ~ x"
    "geom_step" "step" stat "identity" "identity" "A staircase." "aes(wt, mpg)"
    "geom_text" "text" stat "identity" "identity" "Text." "aes(wt, mpg, label = cyl)"
    "geom_tile" "tile" stat "identity" "identity" "Rectangles, by their centres." "aes(cyl, gear, fill = mpg)"
    "geom_violin" "violin" stat "ydensity" "dodge" "A mirrored density for each group." "aes(factor(cyl), mpg)"
    "geom_function" "path" stat "function" "identity" "The curve of a function." "aes(wt), fun = log"
    "geom_qq" "qq" geom "point" "identity" "A sample against a distribution's quantiles." "aes(sample = mpg)"
    "geom_qq_line" "qq_line" geom "abline" "identity" "The line through the quartiles of a quantile plot." "aes(sample = mpg)"
    "stat_bin" "bin" geom "bar" "stack" "Counts in intervals." "aes(mpg), bins = 8"
    "stat_bin_2d" "bin2d" geom "tile" "identity" "Counts in rectangles." "aes(wt, mpg), bins = 5"
    "stat_bin2d" "bin2d" geom "tile" "identity" "The same as stat_bin_2d." "aes(wt, mpg), bins = 5"
    "stat_binhex" "binhex" geom "hex" "identity" "Counts in hexagons." "aes(wt, mpg), bins = 5"
    "stat_boxplot" "boxplot" geom "boxplot" "dodge2" "Quartiles, whiskers and outliers." "aes(factor(cyl), mpg), geom = \"errorbar\""
    "stat_contour" "contour" geom "contour" "identity" "Contours of heights on a grid." "aes(waiting, eruptions, z = density), faithfuld"
    "stat_contour_filled" "contour_filled" geom "polygon" "identity" "Bands between contours." "aes(waiting, eruptions, z = density), faithfuld"
    "stat_count" "count" geom "bar" "stack" "Counts of each value." "aes(cyl)"
    "stat_density" "density" geom "area" "stack" "A smooth density." "aes(mpg), geom = \"line\""
    "stat_density_2d" "density_2d" geom "contour" "identity" "A smooth density of pairs." "aes(wt, mpg)"
    "stat_density2d" "density_2d" geom "contour" "identity" "The same as stat_density_2d." "aes(wt, mpg)"
    "stat_ecdf" "ecdf" geom "step" "identity" "The empirical distribution function." "aes(mpg)"
    "stat_ellipse" "ellipse" geom "path" "identity" "An ellipse that holds a share of the data." "aes(wt, mpg)"
    "stat_function" "function" geom "path" "identity" "The values of a function along x." "aes(mpg), fun = dnorm, args = list(20, 6)"
    "stat_identity" "identity" geom "point" "identity" "The data as they are." "aes(wt, mpg)"
    "stat_qq" "qq" geom "point" "identity" "The same as geom_qq." "aes(sample = mpg)"
    "stat_qq_line" "qq_line" geom "abline" "identity" "The same as geom_qq_line." "aes(sample = mpg)"
    "stat_smooth" "smooth" geom "smooth" "identity" "The same as geom_smooth, with a choice of geom." "aes(wt, mpg), method = \"loess\", formula = y ~ x"
    "stat_sum" "sum" geom "point" "identity" "Counts of each pair of values." "aes(cyl, gear)"
    "stat_summary" "summary" geom "pointrange" "identity" "A summary of y at each x." "aes(cyl, mpg), fun.data = mean_se"
    "stat_summary_bin" "summary_bin" geom "pointrange" "identity" "A summary of y in each interval of x." "aes(wt, mpg), fun = mean, bins = 4, geom = \"point\""
    "stat_unique" "unique" geom "point" "identity" "The data without repeated rows." "aes(cyl, gear)"
    "stat_ydensity" "ydensity" geom "violin" "dodge" "The densities of violins." "aes(factor(cyl), mpg)"
    +
    Builtin::new(
        "geom_abline(mapping = NULL, data = NULL, stat = \"identity\", position = \"identity\", ..., \
         show.legend = NA, inherit.aes = FALSE)",
        |call| reference_line(call, "abline", &["intercept", "slope"]),
    )
    .lazy()
    .help("A line across the panel, by its intercept and slope.")
    .example("ggplot(cars, aes(speed, dist)) + geom_point() + geom_abline(intercept = -17, \
              slope = 4)"),
    Builtin::new(
        "geom_hline(mapping = NULL, data = NULL, stat = \"identity\", position = \"identity\", ..., \
         show.legend = NA, inherit.aes = FALSE)",
        |call| reference_line(call, "hline", &["yintercept"]),
    )
    .lazy()
    .help("A level line across the panel.")
    .example("ggplot(cars, aes(speed, dist)) + geom_hline(yintercept = 40, linetype = \"dashed\")"),
    Builtin::new(
        "geom_vline(mapping = NULL, data = NULL, stat = \"identity\", position = \"identity\", ..., \
         show.legend = NA, inherit.aes = FALSE)",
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
    .example("ggplot(cars, aes(speed, dist)) + annotate(\"text\", 10, 90, label = \"R^2\", \
              parse = TRUE)"),
    Builtin::new("expand_limits(...)", |call| {
        let values = named_dots(call)?;
        constant_layer(call, Settings::from([("geom", "blank".into())]), &values, Settings::default())
    })
    .lazy()
    .help("Widens scales to take in some values.")
    .example("ggplot(cars, aes(speed, dist)) + geom_point() + expand_limits(x = 0)"),
    Builtin::new(
        "layer(geom = NULL, stat = NULL, data = NULL, mapping = NULL, position = NULL, \
         params = list(), inherit.aes = TRUE, show.legend = NA, check.aes = TRUE, check.param = TRUE, key_glyph = NULL)",
        layer,
    )
    .inert(&["check.aes", "check.param"])
    .help("A layer from the names of its geom, statistic and position.")
    .example("ggplot(cars, aes(speed, dist)) + layer(\"point\", \"identity\", \
              position = \"identity\")"),
    Builtin::new("update_geom_defaults(geom, new)", update_defaults)
        .invisible()
        .help("Changes the colour, size and so on that a geom has unless a layer says otherwise.")
        .example("update_geom_defaults(\"point\", list(size = 3))"),
    Builtin::new("annotation_logticks(base = 10, sides = \"bl\", ...)", |call| {
        let mut params = Settings::with_defaults(call)?;
        params.update(&named_dots(call)?);
        let layer = Settings::from([("geom", "logticks".into())]);
        constant_layer(call, layer, &[("group", 1.into())].into(), params)
    })
    .lazy()
    .help("Ticks at 1, 2, 3 and so on in each decade of a logarithmic axis.")
    .example("ggplot(cars, aes(speed, dist)) + geom_point() + scale_y_log10() + \
              annotation_logticks(sides = \"l\")"),
    Builtin::new("annotation_custom(grob, xmin = -Inf, xmax = Inf, ymin = -Inf, ymax = Inf)", |call| {
        let edges = [call.value("xmin")?, call.value("xmax")?, call.value("ymin")?, call.value("ymax")?];
        Ok(inset(call.value("grob")?, edges, "data"))
    })
    .help("Draws another plot, a table or some text over each panel.")
    .example("p <- qplot(speed, dist, data = cars); p + annotation_custom(ggplotGrob(p), 5, 14, 70)"),
    Builtin::new("print.Layer(x, ...)", print).inert(&["..."]).invisible()
}

/// What `update_geom_defaults` was given, by geom.
#[derive(Default)]
pub struct OwnDefaults(pub Settings);

fn update_defaults(call: &mut Call) -> Result<Value> {
    let (geom, new) = (Geom::named(&call.arg::<String>("geom")?)?, call.value("new")?);
    let OwnDefaults(all) = call.session.state();
    let mut own = if new.is_null() { Settings::default() } else { all.part(geom.name) };
    own.update(&standardised(&Settings::of(&new)));
    all.set(geom.name, own);
    Ok(Value::Null)
}

fn common_arguments(call: &mut Call) -> Result<Settings> {
    let (mapping, data) = (given_mapping(call)?, call.value("data")?);
    Ok(Settings::from([
        ("mapping", mapping_object(mapping)),
        ("data", data_of(call, data)?),
        ("position", call.value("position")?),
        ("show.legend", call.value("show.legend")?),
        ("inherit.aes", call.value("inherit.aes")?),
    ]))
}

/// Geoms of installed packages, by class, each with the built-in one that draws in its place.
const FOREIGN_GEOMS: [(&str, &str); 4] = [
    ("GeomTextRepel", "text"),
    ("GeomLabelRepel", "label"),
    ("GeomSignif", "bracket"),
    ("GeomBracket", "bracket"),
];

fn layer(call: &mut Call) -> Result<Value> {
    let mut layer = common_arguments(call)?;
    let mut params = standardised(&Settings::of(&call.value("params")?));
    let (mut geom, mut stat) = (call.value("geom")?, call.value("stat")?);
    params.set("key_glyph", call.value("key_glyph")?);
    if geom.inherits("Geom") {
        let Some(&(class, name)) = FOREIGN_GEOMS.iter().find(|(class, _)| geom.inherits(class))
        else {
            bail!(
                "betahat cannot draw the geom {}, which needs ggproto() and grid",
                geom.class()[0]
            );
        };
        let own = Geom::named(name)?;
        if class.ends_with("Repel") {
            params = params
                .iter()
                .filter(|it| own.takes(it.0))
                .map(|(name, it)| (name, it.clone()))
                .collect();
            params.set("repel", true);
            layer.set("position", "identity");
        }
        geom = name.into();
    }
    // A package may give a statistic of its own by name: "signif" is its `StatSignif`.
    if let Some(name) = stat.as_str().filter(|name| Stat::named(name).is_err()) {
        let (initial, rest) = name.split_at_checked(1).unwrap_or_default();
        let object = format!("Stat{}{rest}", initial.to_uppercase());
        stat = call.invoke("get0", args![object])?.non_null().unwrap_or(stat);
    }
    if stat.inherits("Stat") {
        let mut mapping = Settings::of(&extensions::member(call, &stat, "default_aes")?);
        mapping.update(&layer.part("mapping"));
        layer.set("mapping", mapping_object(mapping));
        params.set(extensions::OBJECT, stat);
        stat = "extension".into();
    }
    assemble(call, layer.with("geom", geom).with("stat", stat), params)
}

/// The layer and the parameters that a `geom_` or `stat_` function was given.
fn arguments(call: &mut Call, own: &str) -> Result<(Settings, Settings)> {
    let mut layer = common_arguments(call)?;
    let (fixed, chosen) =
        if call.has_parameter("stat") { ("geom", "stat") } else { ("stat", "geom") };
    layer.set(fixed, own);
    layer.set(chosen, call.arg::<String>(chosen)?);
    let params = named_dots(call).map_err(|error| match error.failure() {
        Some(failure) if failure.message.starts_with("object '") => error.hint(
            "if that is a column of the data, it goes inside aes(), as in aes(colour = column)",
        ),
        _ => error,
    })?;
    Ok((layer, params))
}

fn declared(call: &mut Call, own: &str) -> Result<Value> {
    let (layer, params) = arguments(call, own)?;
    assemble(call, layer, params)
}

/// Checks a layer, and gives its position the parameters that are meant for it.
pub fn assemble(call: &mut Call, mut layer: Settings, mut params: Settings) -> Result<Value> {
    let geom = Geom::named(layer.text("geom").unwrap_or_default())?;
    let stat = Stat::named(layer.text("stat").unwrap_or("identity"))?;
    let mut position = position_of(&layer.value("position"))?;
    let moved: &[(&str, &'static str)] = match position.text("name") {
        Some("jitter") if geom.name == "point" => &[("width", "width"), ("height", "height")],
        Some("identity") => &[("nudge_x", "x"), ("nudge_y", "y")],
        _ => &[],
    };
    for &(given, name) in moved {
        if let Some(value) = params.remove(given) {
            position.set(name, value);
        }
    }
    if geom.has_lines_only() || geom.name == "boxplot" {
        params.rename("size", "linewidth");
    }
    let is_known = |name: &&str| {
        ["na.rm", "key_glyph", "orientation"].contains(name) || geom.takes(name) || stat.takes(name)
    };
    let unknown: Vec<&str> = params.names().into_iter().filter(|name| !is_known(name)).collect();
    if !unknown.is_empty() {
        call.warn(format!("Ignoring unknown parameters: `{}`", unknown.join("`, `")))?;
    }
    for name in unknown {
        params.remove(name);
    }
    layer.set("stat", stat.name);
    layer.set("position", position);
    layer.set("params", params);
    Ok(layer.into_object(&["LayerInstance", "Layer", "ggproto", "gg"]))
}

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
    let mut data = super::table::Table::new(rows);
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

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let layer = Settings::of(&x);
    let code = |(name, code): (&str, &Value)| {
        format!("{name} = {}", crate::print::deparse::one_line(&code.clone().bare()))
    };
    let mapping: Vec<String> = layer.part("mapping").iter().map(code).collect();
    if !mapping.is_empty() {
        call.write(&format!("mapping: {} \n", mapping.join(", ")))?;
    }
    let [geom, stat] = ["geom", "stat"].map(|name| layer.text(name).unwrap_or_default());
    let position = layer.part("position");
    let position = position.text("name").unwrap_or_default();
    call.write(&format!(
        "geom_{geom}: na.rm = FALSE\nstat_{stat}: na.rm = FALSE\nposition_{position} \n"
    ))?;
    Ok(x)
}
