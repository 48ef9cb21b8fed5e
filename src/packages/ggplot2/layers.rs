//! The `geom_` and `stat_` functions. Each makes a layer: a geom, a statistic and a position.

use super::geoms::Geom;
use super::mapping::{given_mapping, mapping_object, standardised};
use super::plot::{data_of, named_dots};
use super::positions::position_of;
use super::stats::Stat;
use crate::eval::{Builtin, Call};
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};

/// A line gives the function, the geom or statistic that it stands for, the parameter that names
/// the other of the two with its default, and the default position.
macro_rules! layers {
    (
        $($name:literal $own:literal $other:ident $default:literal $position:literal
          $help:literal $example:literal)*
        + $($more:expr),*
    ) => {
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
    "geom_density2d_filled" "polygon" stat "density_2d_filled" "identity" "The same as geom_density_2d_filled." "aes(wt, mpg)"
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
    "geom_quantile" "contour" stat "quantile" "identity" "The lines of quantile regression." "aes(wt, mpg)"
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
    "stat_bin_hex" "binhex" geom "hex" "identity" "The same as stat_binhex." "aes(wt, mpg), bins = 5"
    "stat_boxplot" "boxplot" geom "boxplot" "dodge2" "Quartiles, whiskers and outliers." "aes(factor(cyl), mpg), geom = \"errorbar\""
    "stat_contour" "contour" geom "contour" "identity" "Contours of heights on a grid." "aes(waiting, eruptions, z = density), faithfuld"
    "stat_contour_filled" "contour_filled" geom "polygon" "identity" "Bands between contours." "aes(waiting, eruptions, z = density), faithfuld"
    "stat_count" "count" geom "bar" "stack" "Counts of each value." "aes(cyl)"
    "stat_density" "density" geom "area" "stack" "A smooth density." "aes(mpg), geom = \"line\""
    "stat_density_2d" "density_2d" geom "contour" "identity" "A smooth density of pairs." "aes(wt, mpg)"
    "stat_density2d" "density_2d" geom "contour" "identity" "The same as stat_density_2d." "aes(wt, mpg)"
    "stat_density_2d_filled" "density_2d_filled" geom "polygon" "identity" "Bands of a density of pairs." "aes(wt, mpg)"
    "stat_ecdf" "ecdf" geom "step" "identity" "The empirical distribution function." "aes(mpg)"
    "stat_ellipse" "ellipse" geom "path" "identity" "An ellipse that holds a share of the data." "aes(wt, mpg)"
    "stat_function" "function" geom "path" "identity" "The values of a function along x." "aes(mpg), fun = dnorm, args = list(20, 6)"
    "stat_identity" "identity" geom "point" "identity" "The data as they are." "aes(wt, mpg)"
    "stat_qq" "qq" geom "point" "identity" "The same as geom_qq." "aes(sample = mpg)"
    "stat_qq_line" "qq_line" geom "abline" "identity" "The same as geom_qq_line." "aes(sample = mpg)"
    "stat_quantile" "quantile" geom "contour" "identity" "The same as geom_quantile." "aes(wt, mpg), quantiles = 0.5"
    "stat_smooth" "smooth" geom "smooth" "identity" "The same as geom_smooth, with a choice of geom." "aes(wt, mpg), method = \"loess\", formula = y ~ x"
    "stat_sum" "sum" geom "point" "identity" "Counts of each pair of values." "aes(cyl, gear)"
    "stat_summary" "summary" geom "pointrange" "identity" "A summary of y at each x." "aes(cyl, mpg), fun.data = mean_se"
    "stat_summary_bin" "summary_bin" geom "pointrange" "identity" "A summary of y in each interval of x." "aes(wt, mpg), fun = mean, bins = 4, geom = \"point\""
    "stat_unique" "unique" geom "point" "identity" "The data without repeated rows." "aes(cyl, gear)"
    "stat_ydensity" "ydensity" geom "violin" "dodge" "The densities of violins." "aes(factor(cyl), mpg)"
    +
    Builtin::new("update_geom_defaults(geom, new)", update_defaults)
        .invisible()
        .help("Changes the colour, size and so on that a geom has unless a layer says otherwise.")
        .example("update_geom_defaults(\"point\", list(size = 3))"),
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

pub fn common_arguments(call: &mut Call) -> Result<Settings> {
    let (mapping, data) = (given_mapping(call)?, call.value("data")?);
    Ok(Settings::from([
        ("mapping", mapping_object(mapping)),
        ("data", data_of(call, data)?),
        ("position", call.value("position")?),
        ("show.legend", call.value("show.legend")?),
        ("inherit.aes", call.value("inherit.aes")?),
    ]))
}

/// The layer and the parameters that a `geom_` or `stat_` function was given.
pub fn arguments(call: &mut Call, own: &str) -> Result<(Settings, Settings)> {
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
