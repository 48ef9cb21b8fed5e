//! What an element comes to once it has inherited from its ancestors.

use super::{added, current};
use crate::eval::Call;
use crate::library::graphics::styles::{Palette, line_types};
use crate::packages::ggplot2::panel::{LINE_WIDTH, cap_named};
use crate::packages::ggplot2::text::{TextStyle, font};
use crate::packages::ggplot2::units::{points, sides};
use crate::packages::scales::settings::{Settings, interned};
use crate::plot::colour::Colour;
use crate::plot::display::{Paint, Stroke};
use crate::plot::geometry::Region;
use crate::value::{Result, Value};
use rustc_hash::FxHashMap;

/// Each element that others inherit from, with its children. The rest inherit from the element
/// whose name is theirs without its last word.
const FAMILIES: [(&str, &str); 10] = [
    ("line", "axis.line axis.ticks panel.grid legend.axis.line"),
    (
        "rect",
        "legend.background legend.frame legend.box.background panel.background panel.border \
         strip.background plot.background",
    ),
    ("text", "title axis.text strip.text legend.text plot.subtitle plot.caption plot.tag"),
    ("title", "axis.title legend.title plot.title"),
    (
        "spacing",
        "axis.ticks.length legend.key.size legend.spacing legend.key.spacing legend.box.spacing \
         panel.spacing strip.switch.pad.grid strip.switch.pad.wrap",
    ),
    ("margins", "legend.margin legend.box.margin plot.margin"),
    ("panel.background", "legend.key"),
    ("legend.key.size", "legend.key.width legend.key.height legend.ticks.length"),
    ("legend.axis.line", "legend.ticks"),
    (
        "",
        "line rect text point polygon geom spacing margins aspect.ratio axis.minor.ticks \
         axis.minor.ticks.length legend.position legend.position.inside legend.direction \
         legend.justification legend.byrow legend.location legend.box legend.box.just \
         legend.text.position legend.title.position legend.text.align legend.title.align \
         legend.key.justification panel.ontop strip.clip strip.placement plot.title.position \
         plot.caption.position plot.tag.position plot.tag.location palette.colour.discrete \
         palette.colour.continuous palette.fill.discrete palette.fill.continuous",
    ),
];

/// "" for an element with no parent, and `None` for a name that is no element's.
fn parent(name: &str) -> Option<&str> {
    const VARIANTS: [&str; 11] =
        ["x", "y", "top", "bottom", "left", "right", "major", "minor", "inside", "theta", "r"];
    static PARENTS: std::sync::LazyLock<FxHashMap<&str, &str>> = std::sync::LazyLock::new(|| {
        FAMILIES
            .iter()
            .flat_map(|&(parent, children)| {
                children.split_whitespace().map(move |child| (child, parent))
            })
            .collect()
    });
    let by_name =
        || name.rsplit_once('.').filter(|(_, last)| VARIANTS.contains(last)).map(|it| it.0);
    PARENTS.get(name).copied().or_else(by_name)
}

pub fn is_element_name(name: &str) -> bool {
    std::iter::successors(Some(name), |name| parent(name)).any(str::is_empty)
}

#[derive(Clone)]
pub struct Theme {
    whole: Value,
    elements: FxHashMap<&'static str, Value>,
    pub palette: Palette,
}

impl Theme {
    /// The session's theme with a plot's own added.
    pub fn of(call: &mut Call, own: &Value) -> Self {
        let palette = call.session.state::<Palette>().clone();
        Self::new(added(&current(call), own), palette)
    }

    fn new(whole: Value, palette: Palette) -> Self {
        let elements = Settings::of(&whole)
            .iter()
            .filter(|(_, it)| !it.is_null())
            .map(|(name, it)| (name, it.clone()))
            .collect();
        Self { whole, elements, palette }
    }

    pub fn plus(&self, changes: &Value) -> Self {
        Self::new(added(&self.whole, changes), self.palette.clone())
    }

    /// What the theme has for an element and for each of its ancestors, nearest first.
    fn lineage<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Value> {
        std::iter::successors(Some(name), |name| parent(name))
            .filter_map(|name| self.elements.get(name))
    }

    /// What the theme has under exactly this name.
    pub fn own(&self, name: &str) -> Option<&Value> {
        self.elements.get(name)
    }

    pub fn value(&self, name: &str) -> Value {
        self.lineage(name).next().cloned().unwrap_or_default()
    }

    pub fn word(&self, name: &str) -> Option<&'static str> {
        self.value(name).as_str().map(interned)
    }

    pub fn length(&self, name: &str) -> f64 {
        let mut factor = 1.0;
        for length in self.lineage(name) {
            if !length.inherits("rel") {
                return factor * points(length, 0, 0.0);
            }
            factor *= length.first::<f64>().filter(|it| it.is_finite()).unwrap_or(1.0);
        }
        0.0
    }

    pub fn margin(&self, name: &str) -> Region {
        sides(&self.value(name))
    }

    /// An element's properties with those that it inherits. `None` if it is blank.
    pub fn properties(&self, name: &str) -> Option<Settings> {
        let (mut properties, mut follows_blank) = (Settings::default(), true);
        for element in self.lineage(name) {
            if element.inherits("element_blank") && follows_blank {
                return None;
            }
            let inherited = Settings::of(element);
            follows_blank &= inherited.flag("inherit.blank") != Some(false);
            for (name, value) in inherited.iter() {
                match properties.get(name) {
                    None => properties.set(name, value),
                    Some(factor) if factor.inherits("rel") => {
                        let product = factor.first().unwrap_or(1.0) * value.first().unwrap_or(1.0);
                        properties.set(name, Value::from(product).with_marks_of(value));
                    }
                    Some(_) => {}
                }
            }
        }
        Some(properties)
    }

    pub fn colour(&self, properties: &Settings, name: &str) -> Result<Option<Colour>> {
        Ok(self
            .palette
            .colours(&properties.value(name))?
            .first()
            .and_then(|colour| colour.visible()))
    }

    fn stroke(&self, properties: &Settings) -> Result<Option<Stroke>> {
        let colour = if properties.has("colour") {
            self.colour(properties, "colour")?
        } else {
            Colour::parse("black")
        };
        let dashes = line_types(&properties.value("linetype"))?
            .first()
            .copied()
            .unwrap_or(Some(Default::default()));
        let width = (properties.number("linewidth").unwrap_or(0.5) * LINE_WIDTH) as f32;
        let cap = cap_named(properties.text("lineend"));
        Ok(colour.zip(dashes).filter(|_| width > 0.0).map(|(colour, dashes)| Stroke {
            colour,
            width,
            dashes,
            cap,
        }))
    }

    pub fn line(&self, name: &str) -> Result<Option<Stroke>> {
        self.properties(name).map_or(Ok(None), |properties| self.stroke(&properties))
    }

    pub fn rect(&self, name: &str) -> Result<Paint> {
        let Some(properties) = self.properties(name) else { return Ok(Paint::default()) };
        Ok(Paint { stroke: self.stroke(&properties)?, fill: self.colour(&properties, "fill")? })
    }

    pub fn text(&self, name: &str) -> Result<Option<TextStyle>> {
        let Some(properties) = self.properties(name) else { return Ok(None) };
        let number = |name, otherwise| {
            properties.number(name).filter(|it| it.is_finite()).unwrap_or(otherwise)
        };
        Ok(Some(TextStyle {
            font: font(number("size", 11.0), &properties.value("face"), 0),
            colour: self.colour(&properties, "colour")?.unwrap_or(Colour::TRANSPARENT),
            justification: [number("hjust", 0.5), number("vjust", 0.5)],
            angle: number("angle", 0.0),
            spacing: 1.2 * number("lineheight", 0.9) * number("size", 11.0),
            margin: sides(&properties.value("margin")),
        }))
    }
}
