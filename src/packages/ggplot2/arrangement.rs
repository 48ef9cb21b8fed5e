//! Several plots on one page. gridExtra, cowplot, patchwork and GGally all make this object.
//!
//! It is a list with `plots`, and with any of these:
//! - `nrow`, `ncol` and `byrow`, or `cells`: the top, left, bottom and right of each plot from 1
//! - `widths` and `heights`, which are relative, and `scale`, the share of its cell that each fills
//! - `align`: "h", "v" or "hv" to line panels up in equal cells, or "panels" to make them equal,
//!   and `axis`, the first letters of the only sides to line up
//! - `labels` and `theme`, for titles around it all, and `guides = "collect"`
//! - `corner_labels`: text for each cell, with its size and place
//! - `strips`, which name the columns and rows of a matrix, and `member_themes`, which are added
//!   to its plots last

use super::facets::grid_shape;
use super::grobs::Grob;
use super::guides::axis::Side;
use super::guides::legends::Legend;
use super::layout::{Band, Bands, Layout, Surround};
use super::plot::add;
use super::text::{self, Caption, TextStyle, font};
use super::theme::Theme;
use crate::eval::{Builtin, Call, describe};
use crate::packages::scales::settings::Settings;
use crate::plot::canvas::Canvas;
use crate::plot::colour::Colour;
use crate::plot::geometry::{Region, extent};
use crate::system::with_stack;
use crate::value::{Result, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "print.ggarrangement(x, newpage = is.null(vp), vp = NULL, ...)",
        super::output::print,
    )
    .inert(&["..."])
    .invisible(),
    Builtin::new(
        "plot.ggarrangement(x, newpage = is.null(vp), vp = NULL, ...)",
        super::output::print,
    )
    .inert(&["..."])
    .invisible(),
];

pub fn is_arrangement(value: &Value) -> bool {
    value.inherits("ggarrangement")
}

pub fn is_figure(value: &Value) -> bool {
    value.inherits("ggplot") || value.inherits("grob") || is_arrangement(value)
}

/// `classes` come before those that all arrangements have.
pub fn arrangement(settings: Settings, classes: &[&str]) -> Result<Value> {
    if let Some(other) = settings.list("plots").iter().find(|it| !it.is_null() && !is_figure(it)) {
        return Err(error!(
            "Only ggplots can be arranged, and one of these is {}.",
            describe(other)
        )
        .hint(
            "base plots go side by side with par(mfrow = c(1, 2)); betahat has no grid or lattice",
        ));
    }
    Ok(settings.into_object(&[classes, &["ggarrangement", "gg"]].concat()))
}

/// The plots in `...`, or in a list there, and then those in the parameter `list` if there is one.
pub fn given_plots(call: &mut Call, list: &str) -> Result<Vec<Value>> {
    let mut given: Vec<Value> =
        call.raw_dots().map(|arg| arg.value.clone()).filter(|it| !it.is_missing()).collect();
    if call.has_parameter(list) {
        given.extend(call.given::<Value>(list)?);
    }
    let members = |plot: &Value| {
        plot.elements().filter(|_| !plot.is_object()).map_or(vec![plot.clone()], <[Value]>::to_vec)
    };
    Ok(given.iter().flat_map(members).collect())
}

/// The `cells` of a design, from each plot's key and the rows and columns, from 0, where it stands.
pub fn cells_of_design(places: impl Iterator<Item = (i64, [usize; 2])>) -> Value {
    let mut cells = std::collections::BTreeMap::new();
    for (key, [row, column]) in places {
        let [top, left, bottom, right] = *cells.get(&key).unwrap_or(&[row, column, row, column]);
        cells.insert(key, [top.min(row), left.min(column), bottom.max(row), right.max(column)]);
    }
    cells.into_values().flatten().map(|edge| edge as f64 + 1.0).collect()
}

/// Adds a part of a plot to the last member of an arrangement, or to all if it has `adds_to_all`.
pub fn add_to_members(call: &mut Call, whole: &Value, part: &Value) -> Result<Value> {
    let mut settings = Settings::of(whole);
    let mut plots = settings.list("plots").to_vec();
    let skipped = if settings.is_true("adds_to_all") { 0 } else { plots.len().saturating_sub(1) };
    if part.inherits("ggplot2::labels") && settings.is_true("adds_to_all") {
        let mut labels = settings.part("labels");
        labels.update(&Settings::of(part));
        return Ok(Value::from(settings.with("labels", labels)).with_marks_of(whole));
    }
    if part.inherits("theme") && settings.is_true("adds_to_all") {
        settings.set("theme", super::theme::added(&settings.value("theme"), part));
    }
    for plot in plots.iter_mut().skip(skipped).filter(|plot| plot.inherits("gg")) {
        *plot = with_stack(|| add(call, plot, part))?;
    }
    settings.set("plots", Value::list(plots));
    Ok(Value::from(settings).with_marks_of(whole))
}

/// Anything that can be drawn in a rectangle.
pub enum Figure {
    Empty,
    Grob(Grob),
    Plot(Box<Layout>),
    Several(Box<Several>),
}

/// The first and last column, and the first and last row.
pub type Tracks = [[usize; 2]; 2];

/// A figure and its tracks, with rows counted from the bottom.
struct Member {
    figure: Figure,
    tracks: Tracks,
}

pub struct Several {
    settings: Settings,
    members: Vec<Member>,
    weights: [Vec<f64>; 2],
    surround: Surround,
    legends: Vec<Legend>,
    theme: Theme,
    /// The strips right of the rows, and those above the columns.
    strips: [Vec<Caption>; 2],
}

impl Figure {
    pub fn new(call: &mut Call, value: &Value, shows_legends: bool) -> Result<Self> {
        Ok(match value {
            Value::Null => Self::Empty,
            _ if is_arrangement(value) => Self::Several(Box::new(with_stack(|| {
                Several::new(call, Settings::of(value), shows_legends)
            })?)),
            _ if value.inherits("grob") => Self::Grob(Grob::new(call, value)?),
            _ => Self::Plot(Box::new(Layout::new(call, value, shows_legends)?)),
        })
    }

    pub fn bands(&self) -> Bands {
        match self {
            Self::Empty | Self::Grob(_) => Bands::default(),
            Self::Plot(layout) => layout.surround.bands,
            Self::Several(several) if several.settings.is_true("is_nested") => several.edge_bands(),
            Self::Several(_) => Bands::default(),
        }
    }

    fn legends(&self) -> &[Legend] {
        match self {
            Self::Empty | Self::Grob(_) => &[],
            Self::Plot(layout) => &layout.legends,
            Self::Several(several) => &several.legends,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, whole: Region, bands: &Bands) -> Result<()> {
        match self {
            Self::Empty => Ok(()),
            Self::Grob(grob) => {
                grob.draw(canvas, whole);
                Ok(())
            }
            Self::Plot(layout) => layout.draw(canvas, whole, bands),
            Self::Several(several) => with_stack(|| several.draw(canvas, whole, bands)),
        }
    }
}

/// The columns and the rows from the top that each plot covers.
pub fn cells(settings: &Settings) -> Result<(Vec<Tracks>, [usize; 2])> {
    let count = settings.list("plots").len();
    if let Some(given) = settings.numbers("cells") {
        if given.len() < 4 * count || given.iter().any(|edge| !(1.0..1000.0).contains(edge)) {
            bail!("The layout must have a place for each of the {count} plots.");
        }
        let cell = |&[top, left, bottom, right]: &[f64; 4]| {
            [[left, right.max(left)], [top, bottom.max(top)]]
                .map(|span| span.map(|edge| edge as usize - 1))
        };
        let cells: Vec<_> = given.as_chunks().0.iter().map(cell).collect();
        let shape = [0, 1].map(|d| cells.iter().map(|cell| cell[d][1] + 1).max().unwrap_or(1));
        return Ok((cells, shape));
    }
    let [rows, columns] = grid_shape(count, settings.read("nrow")?, settings.read("ncol")?)?;
    let place = |i: usize| {
        if settings.flag("byrow") == Some(false) {
            [i / rows, i % rows]
        } else {
            [i % columns, i / columns]
        }
    };
    Ok(((0..count).map(|i| place(i).map(|at| [at, at])).collect(), [columns, rows]))
}

impl Several {
    fn new(call: &mut Call, settings: Settings, shows_legends: bool) -> Result<Self> {
        let (cells, shape) = cells(&settings)?;
        let gathers = settings.text("guides") == Some("collect");
        let (mut members, mut legends) = (Vec::new(), Vec::<Legend>::new());
        for (plot, [columns, [top, bottom]]) in settings.list("plots").iter().zip(cells) {
            let plot =
                match settings.list("member_themes").get(members.len()).filter(|_| !plot.is_null())
                {
                    Some(theme) => add(call, plot, theme)?,
                    None => plot.clone(),
                };
            let figure = Figure::new(call, &plot, shows_legends && !gathers)?;
            for legend in figure.legends() {
                if legends.iter().all(|known| known.picture != legend.picture) {
                    legends.push(legend.clone());
                }
            }
            members.push(Member {
                figure,
                tracks: [columns, [shape[1] - 1 - bottom, shape[1] - 1 - top]],
            });
        }
        let mut weights = [0, 1].map(|d| {
            let given = settings.numbers(["widths", "heights"][d]).filter(|it| !it.is_empty());
            (0..shape[d])
                .map(|i| {
                    given.as_ref().map(|it| it.cycled(i)).filter(|it| *it >= 0.0).unwrap_or(1.0)
                })
                .collect::<Vec<_>>()
        });
        weights[1].reverse();
        let (theme, labels) = (Theme::of(call, &settings.value("theme")), settings.part("labels"));
        let mut gathered: &[Legend] = if gathers && shows_legends { &legends } else { &[] };
        if let Some(area) = settings.list("plots").iter().position(|it| it.inherits("guide_area")) {
            members[area].figure = Figure::Grob(Grob::legends(gathered, &theme)?);
            gathered = &[];
        }
        let mut surround = Surround::new(&theme, &labels, gathered)?;
        for side in Side::ALL {
            let text = labels
                .get(side.name())
                .or(labels.get(["y", "x"][side.direction]).filter(|_| side.end == 0));
            surround.add(
                side,
                Band::AxisTitle,
                text.unwrap_or(&Value::Null),
                &side.element("axis.title"),
                false,
            )?;
        }
        let mut strips = [Vec::new(), Vec::new()];
        for side in [Side::RIGHT, Side::TOP] {
            let style = theme.text(&side.element("strip.text"))?;
            let captions = text::labels(&settings.value("strips"))?
                .into_iter()
                .filter_map(|label| Some(Caption { label: label?, style: style? }));
            strips[side.direction] = captions.collect();
            surround.bands.widen(
                side,
                Band::Strips,
                text::widest(&strips[side.direction], side.direction),
            );
        }
        strips[0].reverse();
        Ok(Self { settings, members, weights, surround, legends, theme, strips })
    }

    /// Whether a side of the panels is lined up with those of other plots.
    fn aligns(&self, side: Side) -> bool {
        let align = self.settings.text("align").unwrap_or_default();
        let axis = self.settings.text("axis").filter(|axis| *axis != "none");
        let is_chosen = axis.is_none_or(|letters| letters.contains(&side.name()[..1]));
        align == "panels" || align.contains(["v", "h"][side.direction]) && is_chosen
    }

    /// The bands on one side of a column or a row: the thickest of those that end there.
    fn shared_bands(&self, side: Side, track: usize) -> Bands {
        let mut bands = Bands::default();
        let is_everywhere = self.settings.text("align") != Some("panels");
        for member in self
            .members
            .iter()
            .filter(|it| is_everywhere || it.tracks[side.direction][side.end] == track)
        {
            bands.cover(side, &member.figure.bands());
        }
        bands
    }

    fn last_track(&self, side: Side) -> usize {
        side.end * (self.weights[side.direction].len() - 1)
    }

    /// The bands of the plots at its edges.
    fn edge_bands(&self) -> Bands {
        let mut bands = Bands::default();
        for side in Side::ALL {
            bands.cover(side, &self.shared_bands(side, self.last_track(side)));
        }
        bands
    }

    fn draw(&self, canvas: &mut Canvas, whole: Region, outer: &Bands) -> Result<()> {
        let is_nested = self.settings.is_true("is_nested");
        let room = if is_nested { whole } else { self.surround.bands.inside(whole) };
        if !is_nested {
            self.surround.draw_background(canvas, whole)?;
        }
        let bands_at = |side: Side, track: usize| {
            let mut bands = self.shared_bands(side, track);
            if track == self.last_track(side) && is_nested {
                bands.cover(side, outer);
            }
            bands
        };
        let gap =
            if self.settings.has("strips") { self.theme.length("panel.spacing") } else { 0.0 };
        let spans = [0, 1].map(|direction| {
            let equalises = self.settings.text("align") == Some("panels");
            let fixed = |track: usize| {
                if equalises {
                    (0..2)
                        .map(|end| {
                            bands_at(Side { direction, end }, track).total(Side { direction, end })
                        })
                        .sum()
                } else {
                    0.0
                }
            };
            let weights = &self.weights[direction];
            let taken =
                (0..weights.len()).map(fixed).sum::<f64>() + gap * (weights.len() - 1) as f64;
            let unit = (extent(room)[direction] - taken) / weights.iter().sum::<f64>();
            let mut start = room[direction][0];
            let span = |(track, weight): (usize, &f64)| {
                let span = [start, start + fixed(track) + unit * weight];
                start = span[1] + gap;
                span
            };
            weights.iter().enumerate().map(span).collect::<Vec<_>>()
        });

        let scales = self.settings.numbers("scale").filter(|scales| !scales.is_empty());
        for (i, Member { figure, tracks }) in self.members.iter().enumerate() {
            let cell = [0, 1].map(|d| [spans[d][tracks[d][0]][0], spans[d][tracks[d][1]][1]]);
            let mut bands = figure.bands();
            for side in Side::ALL.into_iter().filter(|&side| self.aligns(side)) {
                bands.cover(side, &bands_at(side, tracks[side.direction][side.end]));
            }
            let scale = scales.as_ref().map_or(1.0, |scales| scales.cycled(i));
            let filled = cell.map(|[from, to]| {
                let margin = (to - from) * (1.0 - scale) / 2.0;
                [from + margin, to - margin]
            });
            figure.draw(canvas, filled, &bands)?;
            self.draw_corner_label(canvas, cell, i)?;
        }
        if !is_nested {
            self.draw_strips(canvas, room, &spans)?;
            self.surround.draw_captions(canvas, room, &self.surround.bands);
            let inner = self.edge_bands();
            self.surround.draw_legends(canvas, inner.inside(room), &|side| {
                inner.distance(side, Band::Margin)
            });
        }
        Ok(())
    }

    fn draw_strips(
        &self,
        canvas: &mut Canvas,
        room: Region,
        spans: &[Vec<[f64; 2]>; 2],
    ) -> Result<()> {
        for side in [Side::RIGHT, Side::TOP] {
            let captions = &self.strips[side.direction];
            let start = Side { direction: 1 - side.direction, end: 0 };
            let mut strip = side.band(room, 0.0, text::widest(captions, side.direction));
            for (track, (caption, &[from, to])) in
                captions.iter().zip(&spans[start.direction]).enumerate()
            {
                strip[start.direction] = [from + self.shared_bands(start, track).total(start), to];
                canvas.clip_to(strip);
                canvas.rectangle(strip, self.theme.rect("strip.background")?);
                caption.draw_in(canvas, strip);
            }
        }
        canvas.clip_to(canvas.frame.page);
        Ok(())
    }

    fn draw_corner_label(&self, canvas: &mut Canvas, cell: Region, position: usize) -> Result<()> {
        let labels = self.settings.part("corner_labels");
        let Some(text) = labels.value("text").element(position) else { return Ok(()) };
        let number = |name| {
            labels.numbers(name).filter(|it| !it.is_empty()).map_or(0.0, |it| it.cycled(position))
        };
        let style = TextStyle {
            font: font(number("size"), &labels.value("face"), position),
            colour: labels.text("colour").and_then(Colour::parse).unwrap_or(Colour([0, 0, 0, 255])),
            justification: [number("hjust"), number("vjust")],
            angle: 0.0,
            spacing: 1.08 * number("size"),
            margin: Region::default(),
        };
        if let Some(caption) = Caption::of(&text, Some(style))? {
            caption.draw_at(
                canvas,
                [0, 1].map(|d| cell[d][0] + number(["x", "y"][d]) * extent(cell)[d]),
            );
        }
        Ok(())
    }
}
