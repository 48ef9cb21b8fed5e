//! Geoms: what each needs, its defaults, and how it is drawn.

mod areas;
mod boxes;
mod keys;
mod lines;
mod marks;

pub use areas::seamless;
pub use keys::Key;

use super::built_layer::Orientation::{self, Across, Along, Fixed};
use super::panel::Panel;
use super::table::{Table, direction_of};
use super::theme::Theme;
use super::theme::complete::mixed;
use crate::error;
use crate::packages::scales::settings::Settings;
use crate::plot::colour::Colour;
use crate::value::{Result, Value};
use Usual::{Absent, Number, Scaled, Themed, Tint};

/// The default of an aesthetic.
enum Usual {
    Absent,
    Number(f64),
    /// A property of the theme's element `geom`.
    Themed(&'static str),
    Scaled(&'static str, f64),
    /// A share of the way from the theme's ink to its paper.
    Tint(f64),
}

type Draw = fn(&mut Panel, &Table, &Settings) -> Result<()>;
type Defaults = &'static [(&'static str, Usual)];

pub struct Geom {
    pub name: &'static str,
    pub required: &'static str,
    /// Other aesthetics without which a row is dropped.
    pub needed: &'static str,
    parameters: &'static str,
    /// Its family's defaults, and then those in which it differs.
    defaults: [Defaults; 2],
    pub orientation: Orientation,
    /// Works out its edges, before positions are adjusted. It is told whether x and y have levels.
    pub setup: fn(&mut Table, &Settings, [bool; 2]),
    pub draw: Draw,
    pub key: Key,
}

const POINT: Defaults = &[
    ("shape", Themed("pointshape")),
    ("colour", Themed("ink")),
    ("fill", Absent),
    ("size", Themed("pointsize")),
    ("alpha", Absent),
    ("stroke", Themed("borderwidth")),
];
const LINE: Defaults = &[
    ("colour", Themed("ink")),
    ("linewidth", Themed("linewidth")),
    ("linetype", Themed("linetype")),
    ("alpha", Absent),
];
const AREA: Defaults = &[
    ("colour", Absent),
    ("fill", Tint(0.2)),
    ("linewidth", Themed("borderwidth")),
    ("linetype", Themed("bordertype")),
    ("alpha", Absent),
];
const TEXT: Defaults = &[
    ("colour", Themed("ink")),
    ("size", Themed("fontsize")),
    ("angle", Number(0.0)),
    ("hjust", Number(0.5)),
    ("vjust", Number(0.5)),
    ("alpha", Absent),
    ("fontface", Number(1.0)),
    ("lineheight", Number(1.2)),
];
const LETTERING: &str =
    "parse repel check_overlap size.unit family nudge_x nudge_y label.padding label.r label.size";

const fn geom(
    name: &'static str,
    required: &'static str,
    family: Defaults,
    draw: Draw,
    key: Key,
) -> Geom {
    Geom {
        name,
        required,
        needed: "",
        parameters: "",
        defaults: [family, &[]],
        orientation: Fixed,
        setup: |_, _, _| (),
        draw,
        key,
    }
}

impl Geom {
    const fn but(self, own: Defaults) -> Self {
        Self { defaults: [self.defaults[0], own], ..self }
    }

    const fn taking(self, parameters: &'static str) -> Self {
        Self { parameters, ..self }
    }

    const fn needing(self, needed: &'static str) -> Self {
        Self { needed, ..self }
    }

    const fn set_up(
        self,
        orientation: Orientation,
        setup: fn(&mut Table, &Settings, [bool; 2]),
    ) -> Self {
        Self { orientation, setup, ..self }
    }

    const fn oriented(self) -> Self {
        Self { orientation: Along, ..self }
    }
}

static GEOMS: &[Geom] = &[
    geom("abline", "slope intercept", LINE, lines::sloping, Key::Diagonal),
    geom(
        "area",
        "x y",
        AREA,
        |panel, it, params| areas::bands(panel, it, params, "upper"),
        Key::Area,
    )
    .set_up(Along, areas::down_to_zero)
    .taking("outline.type"),
    geom("bar", "x y", AREA, areas::rectangles, Key::Area)
        .but(&[("fill", Tint(0.35))])
        .set_up(Along, areas::bars)
        .taking("width just")
        .needing("xmin xmax ymin ymax"),
    geom("blank", "", &[], |_, _, _| Ok(()), Key::Blank),
    geom("boxplot", "x lower middle upper ymin ymax", AREA, boxes::boxplots, Key::Box)
        .but(&[
            ("colour", Tint(0.2)),
            ("fill", Themed("paper")),
            ("size", Themed("pointsize")),
            ("shape", Themed("pointshape")),
        ])
        .set_up(Across, boxes::set_up_boxplots)
        .taking(
            "width outliers outlier. whisker. staple. median. box. notch notchwidth staplewidth \
             varwidth fatten",
        ),
    geom("bracket", "x y xend yend", LINE, marks::brackets, Key::Blank),
    geom("contour", "x y", LINE, lines::paths, Key::Line).but(&[("colour", Themed("accent"))]),
    geom("crossbar", "x y ymin ymax", LINE, boxes::crossbars, Key::Crossbar)
        .but(&[("fill", Absent)])
        .set_up(Along, areas::widen)
        .taking("width fatten middle. box."),
    geom("curve", "x y xend yend", LINE, lines::arcs, Key::Line).taking("curvature angle ncp"),
    geom(
        "density",
        "x y",
        LINE,
        |panel, it, params| areas::bands(panel, it, params, "upper"),
        Key::Area,
    )
    .but(&[("fill", Absent)])
    .set_up(Along, areas::down_to_zero)
    .taking("outline.type"),
    geom(
        "dotplot",
        "x",
        &[
            ("colour", Themed("ink")),
            ("fill", Themed("ink")),
            ("alpha", Absent),
            ("stroke", Scaled("borderwidth", 2.0)),
            ("linetype", Themed("linetype")),
        ],
        marks::dots,
        Key::Dot,
    )
    .set_up(Fixed, marks::stack_dots)
    .taking("binaxis stackdir stackratio dotsize stackgroups width"),
    geom("errorbar", "x ymin ymax", LINE, lines::error_bars, Key::Line)
        .set_up(Along, areas::widen)
        .taking("width height"),
    geom("forecast", "x", LINE, areas::forecasts, Key::Line).but(&[("colour", Themed("accent"))]),
    geom("hex", "x y", AREA, areas::hexagons, Key::Area).but(&[("fill", Tint(0.5))]),
    geom(
        "hline",
        "yintercept",
        LINE,
        |panel, it, params| lines::across(panel, it, params, 1),
        Key::Line,
    ),
    geom("label", "x y label", TEXT, marks::boxed_texts, Key::Label)
        .but(&[
            ("fill", Themed("paper")),
            ("linewidth", Scaled("borderwidth", 0.5)),
            ("linetype", Themed("bordertype")),
        ])
        .taking(LETTERING),
    geom("line", "x y", LINE, lines::paths, Key::Line).set_up(Along, lines::sort),
    geom("linerange", "x ymin ymax", LINE, lines::intervals, Key::Interval).oriented(),
    geom("logticks", "", LINE, lines::log_ticks, Key::Blank).taking("base sides outside"),
    geom("path", "x y", LINE, lines::paths, Key::Line),
    geom("point", "x y", POINT, marks::points, Key::Point).needing("size shape colour"),
    geom("pointrange", "x y ymin ymax", LINE, marks::points_with_intervals, Key::PointAndInterval)
        .but(&[
            ("size", Scaled("pointsize", 1.0 / 3.0)),
            ("shape", Themed("pointshape")),
            ("fill", Absent),
            ("stroke", Scaled("borderwidth", 2.0)),
        ])
        .oriented()
        .taking("fatten"),
    geom("polygon", "x y", AREA, areas::polygons, Key::Area).taking("rule subgroup"),
    geom("raster", "x y", AREA, areas::cells, Key::Area)
        .set_up(Fixed, areas::tiles)
        .taking("hjust vjust interpolate"),
    geom("rect", "xmin xmax ymin ymax", AREA, areas::rectangles, Key::Area)
        .but(&[("fill", Tint(0.35))]),
    geom(
        "ribbon",
        "x ymin ymax",
        AREA,
        |panel, it, params| areas::bands(panel, it, params, "both"),
        Key::Area,
    )
    .set_up(Along, areas::ribbons)
    .taking("outline.type"),
    geom("rug", "", LINE, lines::rug, Key::Line).taking("sides outside length"),
    geom("segment", "x y", LINE, lines::segments, Key::Line).needing("xend yend"),
    geom("smooth", "x y", LINE, areas::curves_with_bands, Key::Smooth)
        .but(&[
            ("colour", Themed("accent")),
            ("fill", Tint(0.6)),
            ("linewidth", Scaled("linewidth", 2.0)),
            ("alpha", Number(0.4)),
        ])
        .set_up(Along, lines::sort)
        .taking("se"),
    geom("step", "x y", LINE, lines::steps, Key::Line)
        .set_up(Along, lines::sort)
        .taking("direction"),
    geom("text", "x y label", TEXT, marks::texts, Key::Text).taking(LETTERING),
    geom("tile", "x y", AREA, areas::rectangles, Key::Area)
        .but(&[("linewidth", Scaled("borderwidth", 0.4))])
        .set_up(Fixed, areas::tiles)
        .taking("width height"),
    geom("violin", "x y", AREA, boxes::violins, Key::Area)
        .but(&[("colour", Tint(0.2)), ("fill", Themed("paper"))])
        .set_up(Across, areas::widen)
        .taking("width quantile. draw_quantiles"),
    geom(
        "vline",
        "xintercept",
        LINE,
        |panel, it, params| lines::across(panel, it, params, 0),
        Key::Upright,
    ),
];

impl Geom {
    pub fn named(name: &str) -> Result<&'static Self> {
        let spelled = match name {
            "signif" => "bracket",
            "col" | "histogram" => "bar",
            "function" | "freqpoly" => "path",
            "errorbarh" => "errorbar",
            "density_2d" | "density2d" => "contour",
            "contour_filled" | "density_2d_filled" => "polygon",
            other => other,
        };
        GEOMS
            .iter()
            .find(|geom| geom.name == spelled)
            .ok_or_else(|| error!("Can't find geom called \"{name}\"."))
    }

    fn has_default(&self, name: &str) -> bool {
        self.defaults.iter().any(|defaults| defaults.iter().any(|default| default.0 == name))
    }

    pub fn has_aesthetic(&self, name: &str) -> bool {
        self.has_default(name)
            || direction_of(name).is_some()
            || name == "group"
            || self.required.split(' ').any(|it| it == name)
    }

    /// A parameter that is listed as `outlier.` stands for all that begin so.
    pub fn takes(&self, name: &str) -> bool {
        let mut listed = self.parameters.split(' ').chain([
            "lineend",
            "linejoin",
            "linemitre",
            "arrow",
            "arrow.fill",
        ]);
        self.has_aesthetic(name)
            || listed.any(|it| it == name || it.ends_with('.') && name.starts_with(it))
    }

    /// Whether `size` is the older name of its `linewidth`.
    pub fn has_lines_only(&self) -> bool {
        self.has_default("linewidth") && !self.has_default("size")
    }

    pub fn has_interval(&self) -> bool {
        self.required.contains("ymin") || self.name == "smooth"
    }

    pub fn breaks_at_gaps(&self) -> bool {
        ["line", "path", "step", "ribbon", "area", "smooth", "pointrange"].contains(&self.name)
    }

    pub fn add_defaults(&self, table: &mut Table, theme: &Theme) -> Result<()> {
        let element = theme.properties("geom").unwrap_or_default();
        let [family, own] = self.defaults;
        for (name, usual) in family
            .iter()
            .map(|shared| own.iter().find(|it| it.0 == shared.0).unwrap_or(shared))
            .chain(own)
        {
            if table.has(name) {
                continue;
            }
            let value = match *usual {
                _ if let Some(colour) =
                    element.get(name).filter(|_| ["colour", "fill"].contains(name)) =>
                {
                    colour.clone()
                }
                Absent => Value::NA,
                Number(number) => number.into(),
                Themed(property) => element.value(property),
                Scaled(property, factor) => {
                    (factor * element.number(property).unwrap_or(1.0)).into()
                }
                Tint(share) => {
                    let ink = theme.colour(&element, "ink")?;
                    let paper = theme.colour(&element, "paper")?;
                    mixed(
                        ink.unwrap_or(Colour([0, 0, 0, 255])),
                        paper.unwrap_or(Colour::WHITE),
                        share,
                    )
                }
            };
            table.set(name, value);
        }
        Ok(())
    }
}

/// A table with the aesthetics that parameters such as `outlier.colour` give to one part of a geom.
fn styled(table: &Table, params: &Settings, part: &str) -> Table {
    let mut table = table.clone();
    for (name, value) in params.iter().filter(|(_, value)| !value.is_null()) {
        if let Some(aesthetic) = name.strip_prefix(part).and_then(|rest| rest.strip_prefix('.')) {
            table.set(aesthetic, value);
        }
    }
    table
}

/// A table with one of its columns of numbers multiplied.
fn magnified(table: &Table, name: &'static str, factor: f64) -> Table {
    table.clone().with(name, table.numbers(name).iter().map(|x| x * factor).collect::<Value>())
}
