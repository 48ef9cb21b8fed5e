//! Laying a built plot out on the page: its panels in a grid, and bands of other things around it.

mod grid;
pub mod insets;
mod painting;

use super::build::Built;
use super::guides::axis::Side;
use super::guides::legends::{Legend, LegendBox, justification, legends};
use super::text::Caption;
use super::theme::Theme;
use crate::eval::Call;
use crate::packages::scales::settings::Settings;
use crate::plot::canvas::Canvas;
use crate::plot::geometry::{Region, extent};
use crate::value::{Result, Value};
pub use grid::Grid;
use insets::Inset;

/// What lies around the panels, from the inside out.
#[derive(Clone, Copy)]
pub enum Band {
    Strips,
    Axis,
    AxisTitle,
    Legends,
    /// The subtitle above, or the caption below.
    Subtitle,
    Title,
    Tag,
    Margin,
}

/// The thickness of each band on each side. Plots line up by sharing these.
#[derive(Clone, Copy, Default)]
pub struct Bands(pub [[f64; Band::Margin as usize + 1]; 4]);

impl Bands {
    pub fn widen(&mut self, side: Side, band: Band, thickness: f64) {
        let own = &mut self.0[side.index()][band as usize];
        *own = own.max(thickness);
    }

    /// Makes each band on a side as thick as `other` has it.
    pub fn cover(&mut self, side: Side, other: &Self) {
        for (own, other) in self.0[side.index()].iter_mut().zip(other.0[side.index()]) {
            *own = own.max(other);
        }
    }

    /// How far from the panels a band begins.
    pub fn distance(&self, side: Side, band: Band) -> f64 {
        self.0[side.index()][..band as usize].iter().sum()
    }

    pub fn total(&self, side: Side) -> f64 {
        self.0[side.index()].iter().sum()
    }

    /// What is left of a region inside all the bands.
    pub fn inside(&self, whole: Region) -> Region {
        [0, 1].map(|direction| {
            [
                whole[direction][0] + self.total(Side { direction, end: 0 }),
                whole[direction][1] - self.total(Side { direction, end: 1 }),
            ]
        })
    }

    /// A region with all the bands but the margin around it.
    fn around(&self, panels: Region) -> Region {
        [0, 1].map(|direction| {
            [0, 1].map(|end| {
                panels[direction][end]
                    + [-1.0, 1.0][end] * self.distance(Side { direction, end }, Band::Margin)
            })
        })
    }
}

/// The titles, legends, margin and background of a plot or of a set of plots.
pub struct Surround {
    pub bands: Bands,
    theme: Theme,
    /// Each with whether it is justified in the whole plot, and not over the panels.
    captions: Vec<(Side, Band, Caption, bool)>,
    tag: Option<Caption>,
    boxes: Vec<LegendBox>,
}

impl Surround {
    pub fn new(theme: &Theme, labels: &Settings, legends: &[Legend]) -> Result<Self> {
        let tag = Caption::of(&labels.value("tag"), theme.text("plot.tag")?)?;
        let boxes = LegendBox::all(legends, theme)?;
        let mut surround = Self {
            bands: Bands::default(),
            theme: theme.clone(),
            captions: Vec::new(),
            tag,
            boxes,
        };
        for (name, side, band) in [
            ("title", Side::TOP, Band::Title),
            ("subtitle", Side::TOP, Band::Subtitle),
            ("caption", Side::BOTTOM, Band::Subtitle),
        ] {
            let is_wide = theme.word(if name == "caption" {
                "plot.caption.position"
            } else {
                "plot.title.position"
            }) == Some("plot");
            surround.add(side, band, &labels.value(name), &format!("plot.{name}"), is_wide)?;
        }
        for (side, room) in surround.boxes.iter().filter_map(LegendBox::room) {
            surround.bands.widen(side, Band::Legends, room);
        }
        for side in Side::ALL {
            surround.bands.widen(
                side,
                Band::Margin,
                theme.margin("plot.margin")[side.direction][side.end],
            );
            if let Some(tag) = surround
                .tag
                .as_ref()
                .filter(|_| tag_corner(theme).is_some_and(|it| it.contains(side.name())))
            {
                surround.bands.widen(side, Band::Tag, tag.size()[side.direction]);
            }
        }
        Ok(surround)
    }

    /// Adds some text in the style of an element, if there is any.
    pub fn add(
        &mut self,
        side: Side,
        band: Band,
        text: &Value,
        element: &str,
        is_wide: bool,
    ) -> Result<()> {
        if !text.is_null()
            && let Some(caption) = Caption::of(text, self.theme.text(element)?)?
        {
            self.bands.widen(side, band, caption.size()[side.direction]);
            self.captions.push((side, band, caption, is_wide));
        }
        Ok(())
    }

    pub fn draw_background(&self, canvas: &mut Canvas, whole: Region) -> Result<()> {
        canvas.rectangle(whole, self.theme.rect("plot.background")?);
        Ok(())
    }

    /// Draws the legends beside the panels, at the distance that each side is given.
    pub fn draw_legends(
        &self,
        canvas: &mut Canvas,
        panels: Region,
        distance: &dyn Fn(Side) -> f64,
    ) {
        for legends in &self.boxes {
            legends.draw(canvas, panels, legends.room().map_or(0.0, |(side, _)| distance(side)));
        }
    }

    pub fn draw_captions(&self, canvas: &mut Canvas, panels: Region, bands: &Bands) {
        let outer = bands.around(panels);
        for (side, band, caption, is_wide) in &self.captions {
            let mut region = side.band(
                panels,
                bands.distance(*side, *band),
                bands.0[side.index()][*band as usize],
            );
            if *is_wide {
                region[0] = outer[0];
            }
            caption.draw_in(canvas, region);
        }
        let Some(tag) = &self.tag else { return };
        let Some(corner) = tag_corner(&self.theme) else {
            let shares = justification(&self.theme.value("plot.tag.position"));
            return tag.draw_at(canvas, [0, 1].map(|d| outer[d][0] + shares[d] * extent(outer)[d]));
        };
        let sides = Side::ALL.into_iter().filter(|side| corner.contains(side.name()));
        let thickness = |side: Side| bands.0[side.index()][Band::Tag as usize];
        tag.draw_in(
            canvas,
            sides.fold(outer, |region, side| side.band(region, -thickness(side), thickness(side))),
        );
    }
}

/// `None` if the tag's place is given by numbers.
fn tag_corner(theme: &Theme) -> Option<&'static str> {
    theme.own("plot.tag.position").map_or(Some("topleft"), |_| theme.word("plot.tag.position"))
}

/// A plot that is measured and ready to draw at any size.
pub struct Layout {
    pub grid: Grid,
    pub surround: Surround,
    pub legends: Vec<Legend>,
    insets: Vec<Inset>,
}

impl Layout {
    /// Unless it `shows_legends`, they are only kept, for a set of plots to gather.
    pub fn new(call: &mut Call, plot: &Value, shows_legends: bool) -> Result<Self> {
        let mut built = Built::new(call, plot)?;
        built.layers.iter_mut().try_for_each(|layer| layer.drop_missing(call))?;
        let legends = legends(call, &built)?;
        let mut surround =
            Surround::new(&built.theme, &built.labels, if shows_legends { &legends } else { &[] })?;
        let insets = built.plot.list("insets").iter().map(|it| Inset::new(call, it));
        let insets = insets.collect::<Result<_>>()?;
        let grid = Grid::new(call, built)?;
        for side in Side::ALL {
            surround.add(
                side,
                Band::AxisTitle,
                &grid.titles[side.index()],
                &side.element("axis.title"),
                false,
            )?;
            let [strips, axis] = grid.outer_room(side);
            surround.bands.widen(side, Band::Strips, strips);
            surround.bands.widen(side, Band::Axis, axis);
        }
        Ok(Self { grid, surround, legends, insets })
    }

    pub fn draw(&self, canvas: &mut Canvas, whole: Region, bands: &Bands) -> Result<()> {
        self.surround.draw_background(canvas, whole)?;
        let panels = self.grid.fitted(bands.inside(whole));
        self.grid.draw(canvas, panels, &self.insets)?;
        self.surround.draw_captions(canvas, panels, bands);
        self.surround.draw_legends(canvas, panels, &|side| bands.distance(side, Band::Legends));
        let mut overlays = self.insets.iter().filter(|inset| !inset.is_on_scales());
        overlays.try_for_each(|inset| inset.draw_over(canvas, whole, panels))
    }
}
