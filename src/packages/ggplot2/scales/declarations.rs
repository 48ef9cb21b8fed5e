//! The `scale_` functions. Each records its arguments, with the family of its palette.

use crate::bail;
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::mapping::standard_name;
use crate::packages::ggplot2::table::is_discrete;
use crate::packages::scales::settings::Settings;
use crate::value::subset::partial_match;
use crate::value::{Result, Text, Value, Vector};

/// A line gives the ending of the names, the parameters, and settings that the family implies.
macro_rules! scales {
    (@groups [$($done:tt)*]) => { pub const BUILTINS: &[Builtin] = &[$($done)*]; };
    (@groups [$($done:tt)*] [] $lines:tt $($rest:tt)*) => { scales! { @groups [$($done)*] $($rest)* } };
    (@groups [$($done:tt)*] [$aesthetic:literal $($others:literal)*]
        [$([$ending:literal, $parameters:expr, $kind:ident, $family:literal, $help:literal, $example:literal])*] $($rest:tt)*) => {
        scales! {
            @groups [$($done)* $(
                Builtin::new(concat!("scale_", $aesthetic, $ending, "(", $parameters, ")"), |call| {
                    declare(call, $aesthetic, Kind::$kind, $family)
                })
                .help($help)
                .example(concat!("ggplot() + scale_", $aesthetic, $ending, "(", $example, ")")),
            )*]
            [$($others)*] [$([$ending, $parameters, $kind, $family, $help, $example])*] $($rest)*
        }
    };
    ($($aesthetics:tt { $($ending:literal ($parameters:expr) $kind:ident $family:literal $help:literal $example:literal)* })*) => {
        scales! { @groups [] $($aesthetics [$([$ending, $parameters, $kind, $family, $help, $example])*])* }
    };
}

scales! {
    ["x" "y"] {
        "_continuous" ("...") Continuous "" "Sets the breaks, labels and limits of an axis of numbers." "breaks = 1:3"
        "_log10" ("...") Continuous "log10" "A logarithmic axis." ""
        "_sqrt" ("...") Continuous "sqrt" "An axis of square roots." ""
        "_reverse" ("...") Continuous "reverse" "An axis that runs backwards." ""
        "_date" ("...") Continuous "" "Sets the breaks and labels of an axis of dates." "date_labels = \"%b\""
        "_datetime" ("...") Continuous "" "Sets the breaks and labels of an axis of times." "date_breaks = \"6 hours\""
        "_discrete" ("...") Discrete "" "Sets the order and labels of an axis of groups." "labels = toupper"
    }
    ["colour" "color" "fill"] {
        "_discrete" ("..., type, h, c, l") Discrete "hue" "Sets the title, order and labels of the usual colours for groups." "\"Group\""
        "_hue" ("name, ..., h, c, l, h.start, direction") Discrete "hue" "Evenly spaced hues for groups." "l = 40"
        "_grey" ("name, ..., start, end, na.value = \"red\"") Discrete "grey" "Greys for groups." "end = 0.6"
        "_brewer" ("name, ..., type, palette, direction, na.value = NA") Discrete "brewer" "A scheme of ColorBrewer for groups." "palette = \"Set1\""
        "_viridis_d" ("name, ..., alpha, begin, end, direction, option, na.value = NA") Discrete "viridis" "Viridis colours for groups." "end = 0.9"
        "_ordinal" ("..., alpha, begin, end, direction, option") Discrete "viridis" "The usual colours for ordered groups." ""
        "_manual" ("..., values") Discrete "manual" "Colours of your own for groups." "values = c(a = \"red\", b = \"blue\")"
        "_identity" ("..., guide = \"none\"") Discrete "identity" "Takes the data as colours." ""
        "_continuous" ("..., type, low, high") Continuous "gradient" "Sets the title, breaks and limits of the usual colours for numbers." "\"Depth\""
        "_gradient" ("name, ..., low, high, space") Continuous "gradient" "A blend of two colours." "low = \"white\", high = \"red\""
        "_gradient2" ("name, ..., low = \"#832424\", mid = \"white\", high = \"#3A3A98\", \
                       midpoint = 0, space") Continuous "gradient" "A blend of three colours about a midpoint." "midpoint = 1"
        "_gradientn" ("name, ..., colours, values, space, colors") Continuous "gradient" "A blend of any colours." "colours = terrain.colors(5)"
        "_distiller" ("name, ..., type, palette, direction = -1, values, space") Continuous "brewer" "A blend of a scheme of ColorBrewer." "palette = \"RdBu\""
        "_viridis_c" ("name, ..., alpha, begin, end, direction, option, values, space") Continuous "viridis" "A blend of viridis colours." "option = \"magma\""
        "_binned" ("..., type, low, high") Binned "gradient" "The usual colours for numbers, in steps." ""
        "_steps" ("name, ..., low, high, space") Binned "gradient" "Steps between two colours." "high = \"red\""
        "_steps2" ("name, ..., low = \"#832424\", mid = \"white\", high = \"#3A3A98\", space") Binned "gradient" "Steps through three colours." "mid = \"grey\""
        "_stepsn" ("name, ..., colours, values, space, colors") Binned "gradient" "Steps through any colours." "colours = terrain.colors(5)"
        "_fermenter" ("name, ..., type, palette, direction = -1") Binned "brewer" "Steps through a scheme of ColorBrewer." "palette = \"Reds\""
        "_viridis_b" ("name, ..., alpha, begin, end, direction, option, values, space") Binned "viridis" "Steps through viridis colours." ""
    }
    ["size" "linewidth" "alpha"] {
        "" ("..., range") Continuous "" "Sets the range that numbers are mapped to." "range = c(0.2, 1)"
        "_continuous" ("..., range") Continuous "" "Sets the range that numbers are mapped to." "range = c(0.2, 1)"
        "_discrete" ("..., range") Discrete "" "Sets the range that groups are mapped to." "range = c(0.2, 1)"
        "_ordinal" ("..., range") Discrete "" "Sets the range that ordered groups are mapped to." "range = c(0.2, 1)"
        "_identity" ("..., guide = \"none\"") Continuous "identity" "Takes the data as they are." ""
    }
    ["shape" "linetype"] {
        "" ("..., solid") Discrete "" "Sets the title and labels of the usual symbols or lines for groups." "\"Group\""
        "_discrete" ("..., solid") Discrete "" "Sets the title and labels of the usual symbols or lines for groups." "\"Group\""
        "_identity" ("..., guide = \"none\"") Discrete "identity" "Takes the data as they are." ""
    }
    ["size" "linewidth" "alpha" "shape" "linetype"] {
        "_manual" ("..., values") Discrete "manual" "Values of your own for groups." "values = c(1, 2)"
    }
    ["size"] {
        "_binned" ("..., range") Binned "" "Sizes in steps." "range = c(1, 4)"
        "_area" ("..., max_size = 6") Continuous "area" "Areas in proportion to the numbers." "max_size = 10"
    }
    ["radius"] {
        "" ("..., range") Continuous "radius" "Radii that grow evenly with the numbers." "range = c(1, 4)"
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Continuous,
    Discrete,
    Binned,
}

impl Kind {
    pub fn class(self) -> &'static str {
        match self {
            Self::Continuous => "ScaleContinuous",
            Self::Discrete => "ScaleDiscrete",
            Self::Binned => "ScaleBinned",
        }
    }
}

/// What every scale takes in `...`. The first three may come without names.
const COMMON: &str = "name breaks minor_breaks labels limits expand n.breaks oob na.value trans \
    transform guide position sec.axis drop na.translate aesthetics palette rescaler date_breaks \
    date_labels date_minor_breaks timezone nice.breaks show.limits right";

pub fn scale_object(aesthetic: &str, kind: Kind, mut settings: Settings) -> Value {
    let given =
        settings.value("aesthetics").into_vector::<Text>().ok().filter(|names| !names.is_empty());
    let names = given.unwrap_or_else(|| vec![aesthetic.into()].into());
    settings.set("aesthetics", Value::texts(names.iter().map(|name| standard_name(name.as_str()))));
    settings.into_object(&[kind.class(), "Scale", "ggproto", "gg"])
}

fn option_name(aesthetic: &str, kind: Kind) -> String {
    let kind = if kind == Kind::Discrete { "discrete" } else { "continuous" };
    format!("ggplot2.{kind}.{}", standard_name(aesthetic))
}

/// The scale of colours that an option, or a function under the usual scale's name, asks for.
pub fn preferred(call: &mut Call, aesthetic: &str, column: &Value) -> Result<Option<Value>> {
    let (kind, ending) = match is_discrete(column) {
        true => (Kind::Discrete, "discrete"),
        false => (Kind::Continuous, "continuous"),
    };
    let name = format!("scale_{aesthetic}_{ending}");
    if let Some(own) = call.session.global.get(name.as_str().into()).filter(Value::is_function) {
        return call.apply(&own, Vec::new()).map(Some);
    }
    if call.session.option(option_name(aesthetic, kind).as_str()).is_null() {
        return Ok(None);
    }
    call.invoke(&format!("ggplot2::{name}"), Vec::new()).map(Some)
}

pub fn declare(call: &mut Call, aesthetic: &str, kind: Kind, family: &str) -> Result<Value> {
    let mut settings = Settings::with_defaults(call)?;
    if call.has_parameter("type") && ["hue", "gradient"].contains(&family) {
        settings.fill("type", call.session.option(option_name(aesthetic, kind).as_str()));
        if let Some(other) = settings.get("type").filter(|it| it.is_function()) {
            let dots = call.dots()?;
            return call.apply(other, dots);
        }
    }
    let known: Vec<&'static str> = COMMON.split_whitespace().collect();
    let spellings: Vector<Text> = known.iter().map(|&name| name.into()).collect();
    let dots: Vec<_> = call.raw_dots().filter(|arg| !arg.value.is_missing()).cloned().collect();
    for arg in dots
        .iter()
        .filter(|arg| arg.name.is_some())
        .chain(dots.iter().filter(|arg| arg.name.is_none()))
    {
        let name = match arg.name.map(|name| name.name()) {
            Some("value") if call.has_parameter("values") => Some("values"),
            Some(name) => partial_match(name, &spellings).map(|i| known[i]),
            None => ["name", "breaks", "labels"].into_iter().find(|name| !settings.has(name)),
        };
        let Some(name) = name else {
            bail!("unused argument ({})", arg.name.map_or("", |name| name.name()))
        };
        settings.set(name, &arg.value);
    }
    settings.remove("scale_name");
    settings.rename("trans", "transform");
    settings.rename("colors", "colours");
    match family {
        "log10" | "sqrt" | "reverse" => settings.fill("transform", family),
        "gradient" if settings.text("type") == Some("viridis") => settings.set("family", "viridis"),
        _ => settings.set("family", family),
    }
    Ok(scale_object(if aesthetic == "radius" { "size" } else { aesthetic }, kind, settings))
}
