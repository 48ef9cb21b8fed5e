//! Plots and grobs that are drawn over a plot's panels.

use super::Grid;
use crate::eval::Call;
use crate::packages::ggplot2::arrangement::Figure;
use crate::packages::ggplot2::table::is_discrete;
use crate::packages::scales::settings::Settings;
use crate::plot::canvas::Canvas;
use crate::plot::geometry::{Region, part};
use crate::system::with_stack;
use crate::value::{Result, Value};

const EDGES: [[&str; 2]; 2] = [["xmin", "xmax"], ["ymin", "ymax"]];

pub struct Inset {
    figure: Figure,
    edges: Region,
    /// "data" if the edges are on the scales, or else "panel" or "full", of which they are shares.
    within: String,
    /// How many of the plot's layers lie under it.
    pub depth: usize,
}

/// What `+` adds to a plot. `edges` are left, right, bottom and top.
pub fn inset(figure: Value, edges: [Value; 4], within: &str) -> Value {
    let edges = EDGES.as_flattened().iter().copied().zip(edges);
    Settings::from_iter(edges)
        .with("figure", figure)
        .with("within", within)
        .into_object(&["Inset", "gg"])
}

impl Inset {
    pub fn new(call: &mut Call, object: &Value) -> Result<Self> {
        let settings = Settings::of(object);
        let edge = |name| settings.number(name).filter(|_| !is_discrete(&settings.value(name)));
        Ok(Self {
            figure: with_stack(|| Figure::new(call, &settings.value("figure"), true))?,
            edges: EDGES.map(|[low, high]| {
                [edge(low).unwrap_or(f64::NEG_INFINITY), edge(high).unwrap_or(f64::INFINITY)]
            }),
            within: settings.text("within").unwrap_or_default().into(),
            depth: settings.read("depth")?.unwrap_or(0),
        })
    }

    pub fn is_on_scales(&self) -> bool {
        self.within == "data"
    }

    /// Draws it at its places on the scales of one panel.
    pub fn draw_in_panel(
        &self,
        canvas: &mut Canvas,
        grid: &Grid,
        panel: usize,
        room: Region,
    ) -> Result<()> {
        let shares = [0, 1].map(|across| {
            let direction = grid.projection.along(across);
            let transform = &grid.built.axes[direction][0].transform;
            let placed = |edge: f64| if edge.is_finite() { transform.apply(edge) } else { edge };
            self.edges[direction].map(|edge| grid.ruler(panel, direction).span.share(placed(edge)))
        });
        self.fill(canvas, part(room, shares))
    }

    /// Draws it at its shares of all the panels, or of the whole plot.
    pub fn draw_over(&self, canvas: &mut Canvas, whole: Region, panels: Region) -> Result<()> {
        let shares = self.edges.map(|span| span.map(|share| share.clamp(-10.0, 10.0)));
        self.fill(canvas, part(if self.within == "panel" { panels } else { whole }, shares))
    }

    fn fill(&self, canvas: &mut Canvas, region: Region) -> Result<()> {
        with_stack(|| self.figure.draw(canvas, region, &self.figure.bands()))
    }
}
