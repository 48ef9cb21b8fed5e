//! `guides` and the `guide_` functions.

use crate::error;
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::build::Built;
use crate::packages::ggplot2::plot::named_dots;
use crate::packages::ggplot2::scales::Scale;
use crate::packages::ggplot2::units::unit;
use crate::packages::scales::settings::Settings;
use crate::value::{Result, Value};

macro_rules! guides {
    ($($name:literal $kind:literal($parameters:literal) $help:literal $example:literal)*) => {
        pub const BUILTINS: &[Builtin] = &[
            Builtin::new("guides(...)", |call| Ok(named_dots(call)?.into_object(&["Guides", "gg"])))
                .lazy()
                .help("Chooses the guide of each aesthetic. \"none\" leaves one out.")
                .example("ggplot(mtcars, aes(wt, mpg, colour = hp)) + geom_point() + \
                          guides(colour = \"none\")"),
            $(Builtin::new(concat!($name, "(title = waiver(), theme = NULL, ", $parameters, ", ...)"), |call| declare(call, $kind))
                .help($help)
                .example(concat!("guides(", $example, ")"))),*
        ];
    };
}

guides! {
    "guide_legend" "legend"("position, direction, override.aes, nrow, ncol, reverse, order") "A legend with a key for each break." "colour = guide_legend(nrow = 1)"
    "guide_colourbar" "colourbar"("nbin, position, direction, reverse, order") "A bar of blended colours." "fill = guide_colourbar(reverse = TRUE)"
    "guide_colorbar" "colourbar"("nbin, position, direction, reverse, order") "The same as guide_colourbar." "fill = guide_colorbar(barwidth = 0.5)"
    "guide_coloursteps" "colourbar"("position, direction, reverse, order") "A bar of colours, in steps if the scale has them." "fill = guide_coloursteps()"
    "guide_colorsteps" "colourbar"("position, direction, reverse, order") "The same as guide_coloursteps." "fill = guide_colorsteps()"
    "guide_bins" "legend"("position, direction, override.aes, reverse, order") "A legend for a scale in steps." "size = guide_bins()"
    "guide_axis" "axis"("check.overlap, angle, n.dodge, position") "An axis, whose labels can be turned or staggered." "x = guide_axis(n.dodge = 2)"
    "guide_none" "none"("position") "No guide." "colour = guide_none()"
}

/// Older arguments of guides, each with the element of a theme that took its place.
const AS_ELEMENTS: [(&str, &str); 9] = [
    ("title.position", "legend.title.position"),
    ("label.position", "legend.text.position"),
    ("title.theme", "legend.title"),
    ("label.theme", "legend.text"),
    ("byrow", "legend.byrow"),
    ("keywidth", "legend.key.width"),
    ("keyheight", "legend.key.height"),
    ("barwidth", "legend.key.width"),
    ("barheight", "legend.key.height"),
];

fn declare(call: &mut Call, kind: &str) -> Result<Value> {
    let guide = Settings::supplied(call)?;
    let mut theme = guide.part("theme");
    for (name, value) in Settings::of(&call.dots_list()?).iter() {
        match AS_ELEMENTS.iter().find(|it| it.0 == name) {
            Some(&(_, element)) if value.is_numeric() && !value.is_object() => {
                theme.set(element, unit(&value.coerce()?, "lines"))
            }
            Some(&(_, element)) => theme.set(element, value),
            None => call.warn(format!("betahat ignores the argument `{name}` of guides."))?,
        }
    }
    Ok(guide.with("theme", theme).with("kind", kind).into_object(&["Guide", "gg"]))
}

/// The settings of the guide that a plot has for an aesthetic.
pub fn guide_of(built: &Built, scale: &Scale, aesthetic: &str) -> Result<Settings> {
    let usual = match aesthetic {
        "x" | "y" => "axis",
        "colour" | "fill" if !scale.is_discrete() => "colourbar",
        _ => "legend",
    };
    let chosen = built.plot.part("guides");
    let kind = match chosen.raw(aesthetic).or(scale.settings.get("guide")) {
        Some(guide) if guide.inherits("Guide") => return Ok(Settings::of(guide)),
        Some(guide) => guide.as_str().unwrap_or(if guide.is_true() { usual } else { "none" }),
        None => usual,
    };
    let kind = match kind {
        "colorbar" | "coloursteps" | "colorsteps" => "colourbar",
        "bins" => "legend",
        "axis" | "colourbar" | "legend" | "none" => kind,
        _ => {
            return Err(error!("Unknown guide: {kind}")
                .hint("the guides are \"legend\", \"colourbar\", \"axis\" and \"none\""));
        }
    };
    Ok([("kind", kind.into())].into())
}
