//! `layer`, from which other packages make their layers, and what their statistics call.

use super::geoms::Geom;
use super::layers::{assemble, common_arguments};
use super::mapping::{mapping_object, standardised};
use super::stats::{Stat, extensions};
use super::table::twin;
use crate::eval::{Builtin, Call};
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "layer(geom = NULL, stat = NULL, data = NULL, mapping = NULL, position = NULL, \
         params = list(), inherit.aes = TRUE, show.legend = NA, check.aes = TRUE, \
         check.param = TRUE, key_glyph = NULL)",
        layer,
    )
    .inert(&["check.aes", "check.param"])
    .help("A layer from the names of its geom, statistic and position.")
    .example(
        "ggplot(cars, aes(speed, dist)) + layer(\"point\", \"identity\", \
              position = \"identity\")",
    ),
    Builtin::new("has_flipped_aes(data, params = list(), ...)", |call| {
        Ok((Settings::of(&call.value("params")?).text("orientation") == Some("y")).into())
    })
    .inert(&["data", "..."])
    .help("Whether a layer was given orientation = \"y\", for the statistics of other packages.")
    .example("has_flipped_aes(cars, list(orientation = \"y\"))"),
    Builtin::new("flip_data(data, flip = NULL)", |call| {
        let data = call.value("data")?;
        if !call.value("flip")?.is_true() {
            return Ok(data);
        }
        let names = Settings::of(&data).names().into_iter().map(|name| twin(name).into());
        Ok(data.with_names(Some(names.collect())))
    })
    .help("A layer's data with x and y exchanged.")
    .example("flip_data(data.frame(x = 1, ymin = 2), TRUE)"),
];

/// Geoms of installed packages, by class, each with the built-in one that draws in its place.
const FOREIGN_GEOMS: [(&str, &str); 5] = [
    ("GeomTextRepel", "text"),
    ("GeomLabelRepel", "label"),
    ("GeomForecast", "forecast"),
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
