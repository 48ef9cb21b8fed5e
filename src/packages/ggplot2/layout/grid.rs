//! The panels of a plot in their rows and columns, with the axes and strips between them.

use crate::eval::Call;
use crate::packages::ggplot2::build::Built;
use crate::packages::ggplot2::guides::axis::{AxisStyle, Side};
use crate::packages::ggplot2::guides::guide_of;
use crate::packages::ggplot2::scales::Ticks;
use crate::packages::ggplot2::text::{Caption, widest};
use crate::packages::ggplot2::view::{Projection, Ruler};
use crate::packages::scales::settings::Settings;
use crate::plot::geometry::{Region, centred, extent};
use crate::value::{Result, Value};

/// A column or a row. Its pairs go from the low end to the high.
#[derive(Clone, Default)]
struct Track {
    weight: f64,
    strips: [f64; 2],
    axes: [f64; 2],
}

/// What a panel has on one of its sides.
#[derive(Default)]
pub struct Edge {
    pub ticks: Option<Ticks>,
    /// From the panel outwards.
    pub strips: Vec<Caption>,
}

pub struct Grid {
    pub built: Built,
    pub projection: Projection,
    /// The title of the axis on each side.
    pub titles: [Value; 4],
    rulers: [Vec<Ruler>; 2],
    pub(super) axis_styles: [Option<AxisStyle>; 4],
    /// For each panel, its four sides.
    pub(super) edges: Vec<[Edge; 4]>,
    /// On each side, the thickness of each line of the strips.
    pub(super) strip_lines: [Vec<f64>; 4],
    /// Columns from the left, and rows from the bottom.
    tracks: [Vec<Track>; 2],
    /// Whether the weights of columns and of rows are in the same unit.
    has_fixed_shape: bool,
}

impl Grid {
    pub fn new(call: &mut Call, built: Built) -> Result<Self> {
        let mut rulers = [Vec::new(), Vec::new()];
        for (direction, scales) in built.axes.iter().enumerate() {
            rulers[direction] = scales
                .iter()
                .map(|scale| Ruler::new(call, &built, scale, direction))
                .collect::<Result<_>>()?;
        }
        let counts = [0, 1]
            .map(|d| built.facets.cells.iter().map(|cell| cell.place[d] + 1).max().unwrap_or(1));
        let mut grid = Self {
            projection: Projection::of(&built.plot.value("coordinates")),
            titles: Default::default(),
            rulers,
            axis_styles: Default::default(),
            edges: built.facets.cells.iter().map(|_| Default::default()).collect(),
            strip_lines: Default::default(),
            tracks: counts.map(|count| vec![Track { weight: 1.0, ..Track::default() }; count]),
            has_fixed_shape: false,
            built,
        };
        for side in Side::ALL {
            grid.add_axes(side)?;
            grid.add_strips(side)?;
        }
        grid.weigh();
        Ok(grid)
    }

    /// A panel's ruler of x (direction 0) or y (1).
    pub fn ruler(&self, panel: usize, direction: usize) -> &Ruler {
        &self.rulers[direction][self.built.scale_index(panel, direction)]
    }

    fn track_of(&self, panel: usize, direction: usize) -> usize {
        let place = self.built.facets.cells[panel].place[direction];
        if direction == 0 { place } else { self.tracks[1].len() - 1 - place }
    }

    fn add_axes(&mut self, side: Side) -> Result<()> {
        let (along, facets) = (1 - side.direction, &self.built.facets);
        let direction = self.projection.along(along);
        let (aesthetic, scale) = (["x", "y"][direction], &self.built.axes[direction][0]);
        let guide = guide_of(&self.built, scale, aesthetic)?;
        let first_end = guide
            .text("position")
            .or(scale.settings.text("position"))
            .and_then(Side::named)
            .map_or(0, |it| it.end);
        let (is_first, usual) = (side.end == first_end, self.built.title(scale, aesthetic));
        self.titles[side.index()] = match scale.settings.part("sec.axis").value("name") {
            _ if is_first => guide.get("title").cloned().unwrap_or(usual),
            name if name.inherits("derived") => usual,
            name => name,
        };
        if !is_first && scale.settings.get("sec.axis").is_none()
            || guide.text("kind") == Some("none")
        {
            return Ok(());
        }
        let style = AxisStyle::new(
            &self.built.theme,
            side,
            &if is_first { guide } else { Settings::default() },
        )?;
        let is_chosen = |setting| {
            facets
                .settings
                .text(setting)
                .is_some_and(|it| it == "all" || it == ["all_x", "all_y"][along])
        };
        let is_free = facets.is_wrapped && facets.frees("scales", along);
        for panel in 0..facets.cells.len() {
            let track = self.track_of(panel, side.direction);
            let is_outermost = track == side.end * (self.tracks[side.direction].len() - 1);
            let is_beyond = |other: usize| {
                self.track_of(other, along) == self.track_of(panel, along)
                    && self.track_of(other, side.direction) + 1 == track + 2 * side.end
            };
            let is_exposed =
                is_outermost || facets.is_wrapped && !(0..facets.cells.len()).any(is_beyond);
            if !is_exposed && !is_free && !is_chosen("axes") {
                continue;
            }
            let ruler = self.ruler(panel, direction);
            let mut ticks = if is_first {
                ruler.major.clone()
            } else {
                ruler.second.clone().unwrap_or_default()
            };
            if let Projection::Polar { .. } = self.projection {
                ticks.at = ticks
                    .at
                    .iter()
                    .filter(|_| along == 1)
                    .map(|share| 0.5 + Projection::RADIUS * share)
                    .collect();
            }
            if !is_exposed
                && !is_free
                && facets.settings.has("axis.labels")
                && !is_chosen("axis.labels")
            {
                ticks.labels.clear();
            }
            // An axis that faces an empty cell needs no room of its own.
            if is_outermost || is_free || !is_exposed {
                let room = &mut self.tracks[side.direction][track].axes[side.end];
                *room = room.max(style.thickness(&ticks));
            }
            self.edges[panel][side.index()].ticks = Some(ticks);
        }
        self.axis_styles[side.index()] = Some(style);
        Ok(())
    }

    fn add_strips(&mut self, side: Side) -> Result<()> {
        let cells = &self.built.facets.cells;
        let count =
            cells.iter().map(|cell| cell.strips[side.direction][side.end].len()).max().unwrap_or(0);
        if count == 0 {
            return Ok(());
        }
        let Some(style) = self.built.theme.text(&side.element("strip.text"))? else {
            return Ok(());
        };
        for (cell, edges) in cells.iter().zip(&mut self.edges) {
            edges[side.index()].strips = cell.strips[side.direction][side.end]
                .iter()
                .map(|label| Caption { label: label.clone(), style })
                .collect();
        }
        let thickness = |line: usize| {
            widest(
                self.edges.iter().filter_map(|edges| edges[side.index()].strips.get(line)),
                side.direction,
            )
        };
        self.strip_lines[side.index()] = (0..count).map(thickness).collect();
        for panel in
            (0..cells.len()).filter(|&panel| !self.edges[panel][side.index()].strips.is_empty())
        {
            let track = self.track_of(panel, side.direction);
            let gap = self.strip_offset(panel, side).map_or(0.0, |it| it[1]);
            self.tracks[side.direction][track].strips[side.end] =
                gap + self.strip_lines[side.index()].iter().sum::<f64>();
        }
        Ok(())
    }

    /// If a panel's strip lies outside its axis, the thickness of that axis and the gap after it.
    pub(super) fn strip_offset(&self, panel: usize, side: Side) -> Option<[f64; 2]> {
        let axis = self.tracks[side.direction][self.track_of(panel, side.direction)].axes[side.end];
        let is_outside = axis > 0.0
            && self.built.theme.word(["strip.placement.y", "strip.placement.x"][side.direction])
                == Some("outside");
        is_outside.then(|| [axis, self.built.theme.length("strip.switch.pad.grid")])
    }

    fn weigh(&mut self) {
        let length = |grid: &Self, panel: usize, d: usize| {
            grid.ruler(panel, grid.projection.along(d)).span.length()
        };
        let ratio = Settings::of(&self.built.plot.value("coordinates")).number("ratio");
        let is_round = matches!(self.projection, Projection::Polar { .. });
        let shape = self
            .built
            .theme
            .value("aspect.ratio")
            .first()
            .or(ratio.map(|it| it * length(self, 0, 1) / length(self, 0, 0)));
        if let Some(shape) =
            shape.or(is_round.then_some(1.0)).filter(|it| *it > 0.0 && it.is_finite())
        {
            self.tracks[1].iter_mut().for_each(|row| row.weight = shape);
            self.has_fixed_shape = true;
        }
        for (panel, d) in (0..self.edges.len()).flat_map(|panel| [(panel, 0), (panel, 1)]) {
            if self.built.facets.frees("space", d) {
                let track = self.track_of(panel, d);
                self.tracks[d][track].weight = length(self, panel, d);
            }
        }
    }

    /// The room of the strips and of the axes outside all the panels.
    pub fn outer_room(&self, side: Side) -> [f64; 2] {
        let tracks = &self.tracks[side.direction];
        let track = &tracks[side.end * (tracks.len() - 1)];
        [track.strips[side.end], track.axes[side.end]]
    }

    /// The room between each track and the next.
    fn gaps(&self, direction: usize) -> Vec<f64> {
        let spacing = self.built.theme.length(["panel.spacing.x", "panel.spacing.y"][direction]);
        self.tracks[direction]
            .windows(2)
            .map(|pair| {
                pair[0].strips[1] + pair[0].axes[1] + spacing + pair[1].axes[0] + pair[1].strips[0]
            })
            .collect()
    }

    /// The sums of the gaps and of the weights in a direction.
    fn totals(&self, direction: usize) -> [f64; 2] {
        [
            self.gaps(direction).iter().sum(),
            self.tracks[direction].iter().map(|track| track.weight).sum(),
        ]
    }

    /// The part of some room that the panels take.
    pub fn fitted(&self, room: Region) -> Region {
        if !self.has_fixed_shape {
            return room;
        }
        let totals = [self.totals(0), self.totals(1)];
        let [across, up] = [0, 1].map(|d| (extent(room)[d] - totals[d][0]) / totals[d][1]);
        centred(room, totals.map(|[gaps, weights]| gaps + weights * across.min(up).max(0.0)))
    }

    /// Where each panel lies, if together they span `whole`.
    pub(super) fn regions(&self, whole: Region) -> Vec<Region> {
        let spans = [0, 1].map(|d| {
            let ([fixed, weights], mut start) = (self.totals(d), whole[d][0]);
            let unit = (extent(whole)[d] - fixed).max(0.0) / weights;
            let span = |(track, gap): (&Track, f64)| {
                let span = [start, start + unit * track.weight];
                start = span[1] + gap;
                span
            };
            self.tracks[d]
                .iter()
                .zip(self.gaps(d).into_iter().chain([0.0]))
                .map(span)
                .collect::<Vec<_>>()
        });
        (0..self.edges.len())
            .map(|panel| [0, 1].map(|d| spans[d][self.track_of(panel, d)]))
            .collect()
    }
}
