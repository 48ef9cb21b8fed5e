//! Parts of the page, as grid's viewports name them, for plots that are printed one by one.

use crate::packages::scales::settings::Settings;
use crate::plot::geometry::{Region, extent};
use crate::plot::pretty::finite_range;
use crate::value::Value;

#[derive(Default)]
pub struct Viewports {
    /// Each lies in the one before.
    pub pushed: Vec<Value>,
    /// Whether `grid.newpage` was called, and nothing was drawn since.
    pub is_page_due: bool,
}

/// The part of the page that some viewports lead to.
pub fn region(page: Region, viewports: &[Value]) -> Region {
    let (mut room, mut layout) = (page, Settings::default());
    for viewport in viewports.iter().map(Settings::of) {
        let justification = super::guides::legends::justification(&viewport.value("just"));
        room = [0, 1].map(|d| {
            let shares = cell(&viewport, &layout, d).unwrap_or_else(|| {
                let size = viewport.number(["width", "height"][d]).unwrap_or(1.0);
                let start = viewport.number(["x", "y"][d]).unwrap_or(0.5) - justification[d] * size;
                [start, start + size]
            });
            shares.map(|share| room[d][0] + share * extent(room)[d])
        });
        layout = viewport.part("layout");
    }
    room
}

/// The shares of its parent that a viewport's columns (direction 0) or rows (1) cover.
fn cell(viewport: &Settings, layout: &Settings, direction: usize) -> Option<[f64; 2]> {
    let [tracks, count, sizes] =
        [["layout.pos.col", "ncol", "widths"], ["layout.pos.row", "nrow", "heights"]][direction];
    let [first, last] = finite_range(viewport.numbers(tracks)?.iter().copied())?;
    let sizes = layout.numbers(sizes).filter(|it| !it.is_empty()).unwrap_or(vec![1.0].into());
    let length = |tracks: f64| (0..tracks.min(1e3) as usize).map(|i| sizes.cycled(i)).sum::<f64>();
    let whole = length(layout.number(count)?);
    let [from, to] = [first - 1.0, last].map(|tracks| length(tracks) / whole);
    Some(if direction == 0 { [from, to] } else { [1.0 - to, 1.0 - from] })
}
