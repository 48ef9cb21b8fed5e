//! The ready-made themes. Each is the grey one with some elements replaced.

use super::elements::{element, theme_object};
use crate::eval::{Builtin, Call};
use crate::packages::ggplot2::units::{POINTS_PER_MM, unit};
use crate::packages::scales::colours::{code, colours_of};
use crate::packages::scales::settings::Settings;
use crate::plot::colour::Colour;
use crate::value::{Result, Value};

macro_rules! themes {
    ($($name:literal $elements:ident $help:literal)*) => {
        pub const BUILTINS: &[Builtin] = &[$(
            Builtin::new(
                concat!(
                    $name, "(base_size = 11, base_family = \"\", header_family = NULL, \
                    base_line_size = base_size / 22, base_rect_size = base_size / 22, \
                    ink = \"black\", paper = \"white\", accent = \"#3366FF\")"
                ),
                |call| Ok(finished($elements(&Base::given(call)?))),
            )
            .help($help)
            .example(concat!("ggplot(cars, aes(speed, dist)) + geom_point() + ", $name, "(14)")),
        )*];
    };
}

themes! {
    "theme_grey" grey "The default theme: a grey panel with white grid lines."
    "theme_gray" grey "The same as theme_grey."
    "theme_bw" black_and_white "A white panel with a border and grey grid lines."
    "theme_linedraw" line_drawing "A theme of black lines only."
    "theme_light" light "A theme of light grey lines."
    "theme_dark" dark "A dark panel, for thin coloured lines."
    "theme_minimal" minimal "Grid lines with no backgrounds, borders or ticks."
    "theme_classic" classic "Axis lines with no grid."
    "theme_test" bordered "A border with no grid."
    "theme_void" void "Nothing but the data, legends and titles."
}

/// An element of a kind, from its properties.
macro_rules! theme_element {
    ($kind:ident $(, $property:ident = $value:expr)*) => {
        $crate::packages::ggplot2::theme::complete::made(
            stringify!($kind),
            &[$((stringify!($property), $value.into())),*],
        )
    };
}
pub(crate) use theme_element;
use theme_element as of;

pub fn made(kind: &str, properties: &[(&'static str, Value)]) -> Value {
    element(kind, properties.iter().cloned().collect())
}

pub struct Base {
    pub size: f64,
    pub line: f64,
    pub border: f64,
    pub ink: Colour,
    pub paper: Colour,
    pub accent: Value,
}

impl Default for Base {
    fn default() -> Self {
        Self::sized(11.0)
    }
}

/// The colour that lies a share of the way from `ink` to `paper`.
pub fn mixed(ink: Colour, paper: Colour, share: f64) -> Value {
    let level = |i: usize| {
        (f64::from(ink.0[i]) * (1.0 - share) + f64::from(paper.0[i]) * share).round() as u8
    };
    Colour([level(0), level(1), level(2), 255]).code(true).into()
}

impl Base {
    pub fn sized(size: f64) -> Self {
        let (ink, paper) = (Colour([0, 0, 0, 255]), Colour::WHITE);
        Self { size, line: size / 22.0, border: size / 22.0, ink, paper, accent: "#3366FF".into() }
    }

    fn given(call: &mut Call) -> Result<Self> {
        let given = Settings::supplied(call)?;
        let usual = Self::sized(call.arg("base_size")?);
        let mut colour = |name| colours_of(call, &given.value(name)).map(|it| it.first().copied());
        Ok(Self {
            line: given.number("base_line_size").unwrap_or(usual.line),
            border: given.number("base_rect_size").unwrap_or(usual.border),
            ink: colour("ink")?.unwrap_or(usual.ink),
            paper: colour("paper")?.unwrap_or(usual.paper),
            accent: given.get("accent").unwrap_or(&usual.accent).clone(),
            ..usual
        })
    }

    fn ink(&self) -> Value {
        if self.ink == Colour([0, 0, 0, 255]) { "black".into() } else { code(self.ink).into() }
    }

    fn paper(&self) -> Value {
        if self.paper == Colour::WHITE { "white".into() } else { code(self.paper).into() }
    }

    fn tint(&self, share: f64) -> Value {
        mixed(self.ink, self.paper, share)
    }

    /// Top, right, bottom and left, as shares of the size of text.
    pub fn margin(&self, shares: [f64; 4]) -> Value {
        unit(&shares.map(|share| share * self.size), "points")
    }
}

pub fn rel(factor: f64) -> Value {
    Value::from(factor).with_class(&["rel"])
}

pub fn finished(elements: Settings) -> Value {
    theme_object(elements).with_attribute("complete", true)
}

pub fn changed(
    mut theme: Settings,
    blank: &'static str,
    changes: &[(&'static str, Value)],
) -> Settings {
    for name in blank.split_whitespace() {
        theme.set(name, of!(blank));
    }
    theme.update(&changes.iter().cloned().collect());
    theme
}

pub fn grey(base: &Base) -> Settings {
    let ink = &base.ink();
    let paper = &base.paper();
    let none = &Value::NA;
    let geom = of!(
        geom,
        ink = ink,
        paper = paper,
        accent = &base.accent,
        linewidth = base.line,
        borderwidth = base.border,
        linetype = 1,
        bordertype = 1,
        fontsize = base.size / POINTS_PER_MM,
        pointsize = base.size / 11.0 * 1.5,
        pointshape = 19
    );
    let text = of!(
        text,
        face = "plain",
        colour = ink,
        size = base.size,
        hjust = 0.5,
        vjust = 0.5,
        angle = 0.0,
        lineheight = 0.9,
        margin = base.margin([0.0; 4])
    );
    let [above, right, below, left] = [0, 1, 2, 3].map(|side| {
        move |share: f64| base.margin(std::array::from_fn(|i| if i == side { share } else { 0.0 }))
    });
    let elements = [
        ("line", of!(line, colour = ink, linewidth = base.line, linetype = 1, lineend = "butt")),
        ("rect", of!(rect, fill = paper, colour = ink, linewidth = base.border, linetype = 1)),
        ("text", text),
        ("geom", geom),
        ("spacing", unit(&[base.size / 2.0], "points")),
        ("margins", base.margin([0.5; 4])),
        ("axis.title.x", of!(text, vjust = 1.0, margin = above(0.25))),
        ("axis.title.x.top", of!(text, vjust = 0.0, margin = below(0.25))),
        ("axis.title.y", of!(text, vjust = 1.0, angle = 90.0, margin = right(0.25))),
        ("axis.title.y.right", of!(text, vjust = 1.0, angle = -90.0, margin = left(0.25))),
        ("axis.text", of!(text, colour = base.tint(0.302), size = rel(0.8))),
        ("axis.text.x", of!(text, vjust = 1.0, margin = above(0.2))),
        ("axis.text.x.top", of!(text, vjust = 0.0, margin = below(0.2))),
        ("axis.text.y", of!(text, hjust = 1.0, margin = right(0.2))),
        ("axis.text.y.right", of!(text, hjust = 0.0, margin = left(0.2))),
        ("axis.ticks", of!(line, colour = base.tint(0.2))),
        ("axis.ticks.length", rel(0.5)),
        ("legend.background", of!(rect, colour = none)),
        ("legend.spacing", rel(2.0)),
        ("legend.key.size", unit(&[1.2], "lines")),
        ("legend.ticks.length", rel(0.2)),
        ("legend.text", of!(text, size = rel(0.8))),
        ("legend.title", of!(text, hjust = 0.0)),
        ("legend.position", "right".into()),
        ("legend.justification", "center".into()),
        ("legend.box.margin", base.margin([0.0; 4])),
        ("legend.box.spacing", rel(2.0)),
        ("panel.background", of!(rect, fill = base.tint(0.92), colour = none)),
        ("panel.grid", of!(line, colour = paper)),
        ("panel.grid.minor", of!(line, linewidth = rel(0.5))),
        ("plot.background", of!(rect, colour = paper)),
        ("plot.title", of!(text, size = rel(1.2), hjust = 0.0, vjust = 1.0, margin = below(0.5))),
        ("plot.subtitle", of!(text, hjust = 0.0, vjust = 1.0, margin = below(0.5))),
        ("plot.caption", of!(text, size = rel(0.8), hjust = 1.0, vjust = 1.0, margin = above(0.5))),
        ("plot.tag", of!(text, size = rel(1.2), hjust = 0.5, vjust = 0.5)),
        ("strip.background", of!(rect, fill = base.tint(0.85), colour = none)),
        (
            "strip.text",
            of!(text, colour = base.tint(0.1), size = rel(0.8), margin = base.margin([0.4; 4])),
        ),
        ("strip.text.y", of!(text, angle = -90.0)),
        ("strip.text.y.left", of!(text, angle = 90.0)),
        ("strip.switch.pad.grid", rel(0.5)),
        ("strip.switch.pad.wrap", rel(0.5)),
    ];
    changed(Settings::default(), "axis.line legend.box.background panel.border", &elements)
}

pub fn black_and_white(base: &Base) -> Settings {
    let changes = [
        ("panel.background", of!(rect, fill = base.paper(), colour = Value::NA)),
        ("panel.border", of!(rect, colour = base.tint(0.2))),
        ("panel.grid", of!(line, colour = base.tint(0.92))),
        ("strip.background", of!(rect, fill = base.tint(0.85), colour = base.tint(0.2))),
    ];
    changed(grey(base), "", &changes)
}

/// Ticks, a grid and strips, as three of the themes have them.
fn ruled(
    base: &Base,
    theme: Settings,
    [ticks, grid, strip, lettering]: [f64; 4],
    major: f64,
) -> Settings {
    let changes = [
        ("axis.ticks", of!(line, colour = base.tint(ticks), linewidth = rel(0.5))),
        ("panel.grid", of!(line, colour = base.tint(grid))),
        ("panel.grid.major", of!(line, linewidth = rel(major))),
        ("panel.grid.minor", of!(line, linewidth = rel(major / 2.0))),
        ("strip.background", of!(rect, fill = base.tint(strip), colour = Value::NA)),
        (
            "strip.text",
            of!(
                text,
                colour = base.tint(lettering),
                size = rel(0.8),
                margin = base.margin([0.4; 4])
            ),
        ),
    ];
    changed(theme, "", &changes)
}

fn line_drawing(base: &Base) -> Settings {
    ruled(base, black_and_white(base), [0.0, 0.0, 0.0, 1.0], 0.1)
        .with("axis.text", of!(text, size = rel(0.8)))
        .with("panel.border", of!(rect))
        .with("strip.background", of!(rect, fill = base.ink()))
}

fn light(base: &Base) -> Settings {
    ruled(base, black_and_white(base), [0.702, 0.871, 0.702, 1.0], 0.5)
        .with("panel.border", of!(rect, colour = base.tint(0.702)))
}

fn dark(base: &Base) -> Settings {
    ruled(base, grey(base), [0.2, 0.42, 0.15, 0.899], 0.5)
        .with("panel.background", of!(rect, fill = base.tint(0.499), colour = Value::NA))
}

fn minimal(base: &Base) -> Settings {
    let blank =
        "axis.ticks legend.background legend.key panel.background panel.border strip.background";
    let changes = [
        ("axis.text.x.top", of!(text, margin = base.margin([0.0, 0.0, 0.45, 0.0]))),
        ("axis.text.x.bottom", of!(text, margin = base.margin([0.45, 0.0, 0.0, 0.0]))),
        ("axis.text.y.left", of!(text, margin = base.margin([0.0, 0.45, 0.0, 0.0]))),
        ("axis.text.y.right", of!(text, margin = base.margin([0.0, 0.0, 0.0, 0.45]))),
        ("plot.background", of!(rect, colour = Value::NA)),
    ];
    changed(black_and_white(base), blank, &changes)
}

fn classic(base: &Base) -> Settings {
    let changes = [
        ("axis.text", of!(text, size = rel(0.8))),
        ("axis.ticks", of!(line)),
        ("axis.line", of!(line, lineend = "square")),
        ("strip.background", of!(rect, linewidth = rel(2.0))),
    ];
    changed(black_and_white(base), "panel.border panel.grid", &changes)
}

fn bordered(base: &Base) -> Settings {
    changed(
        black_and_white(base),
        "panel.grid.major panel.grid.minor",
        &[("legend.margin", base.margin([0.0; 4]))],
    )
}

pub fn void(base: &Base) -> Settings {
    let blank = "line axis.title axis.text legend.background legend.frame panel.background \
                 strip.background";
    let above = &base.margin([0.5, 0.0, 0.0, 0.0]);
    let changes = [
        ("rect", of!(rect, fill = Value::NA, colour = Value::NA, linewidth = 0.0, linetype = 1)),
        ("legend.margin", base.margin([0.0; 4])),
        ("legend.spacing", Value::Null),
        ("legend.box.spacing", unit(&[0.2], "cm")),
        ("plot.background", of!(rect)),
        ("plot.title", of!(text, size = rel(1.2), hjust = 0.0, vjust = 1.0, margin = above)),
        ("plot.subtitle", of!(text, hjust = 0.0, vjust = 1.0, margin = above)),
        ("plot.margin", base.margin([0.0; 4])),
        ("strip.text", of!(text, size = rel(0.8))),
        ("strip.text.y", Value::Null),
        ("strip.text.y.left", Value::Null),
    ];
    changed(grey(base), blank, &changes)
}
