//! Drawing the panels: backgrounds, grid lines, layers, borders, strips and axes.

use super::Grid;
use super::insets::Inset;
use crate::packages::ggplot2::guides::axis::Side;
use crate::packages::ggplot2::panel::Panel;
use crate::packages::ggplot2::table::Table;
use crate::packages::ggplot2::text::Caption;
use crate::packages::ggplot2::view::Projection;
use crate::plot::canvas::Canvas;
use crate::plot::display::{Paint, Stroke};
use crate::plot::geometry::Region;
use crate::system::interrupt;
use crate::value::Result;

/// Round a polar panel, labels stand at this multiple of the data's radius.
const RIM: f64 = 1.125;

/// What all panels have behind their data.
struct Backdrop {
    background: Paint,
    /// The minor lines and then the major ones, at places across and at places up.
    lines: [[Option<Stroke>; 2]; 2],
}

impl Grid {
    pub fn draw(&self, canvas: &mut Canvas, whole: Region, insets: &[Inset]) -> Result<()> {
        let (theme, regions) = (&self.built.theme, self.regions(whole));
        let lines = |kind: &str| {
            Ok::<_, crate::value::Error>([
                theme.line(&format!("panel.grid.{kind}.x"))?,
                theme.line(&format!("panel.grid.{kind}.y"))?,
            ])
        };
        let backdrop = Backdrop {
            background: theme.rect("panel.background")?,
            lines: [lines("minor")?, lines("major")?],
        };
        let border = Paint { fill: None, ..theme.rect("panel.border")? };
        let is_on_top = theme.value("panel.ontop").is_true();
        let is_clipped = self.built.plot.part("coordinates").text("clip") != Some("off");
        let tables: Vec<Vec<Table>> = self
            .built
            .layers
            .iter()
            .map(|layer| layer.table.clone().flipped(layer.is_flipped).split("PANEL"))
            .collect();
        for (i, &region) in regions.iter().enumerate() {
            interrupt::poll()?;
            let clip = if is_clipped { region } else { canvas.frame.page };
            canvas.clip_to(clip);
            let spans = [0, 1].map(|direction| &self.ruler(i, direction).span);
            let mut panel = Panel {
                canvas,
                region,
                spans,
                projection: self.projection,
                is_flipped: false,
                palette: &theme.palette,
            };
            if !is_on_top {
                self.draw_backdrop(&mut panel, i, &backdrop);
            }
            let draw_insets = |canvas: &mut Canvas, depth: usize| {
                for inset in insets.iter().filter(|it| it.is_on_scales() && it.depth == depth) {
                    inset.draw_in_panel(canvas, self, i, region)?;
                    canvas.clip_to(clip);
                }
                Ok::<_, crate::value::Error>(())
            };
            draw_insets(panel.canvas, 0)?;
            for (depth, (layer, tables)) in (1..).zip(self.built.layers.iter().zip(&tables)) {
                if let Some(table) =
                    tables.iter().find(|table| table.first("PANEL") == (i + 1) as f64)
                {
                    panel.is_flipped = layer.is_flipped;
                    (layer.geom.draw)(&mut panel, table, &layer.params)?;
                }
                draw_insets(panel.canvas, depth)?;
            }
            if is_on_top {
                self.draw_backdrop(&mut panel, i, &backdrop);
            }
            self.draw_angles(&mut panel, i)?;
            canvas.rectangle(region, border);
        }
        for side in Side::ALL {
            self.draw_side(canvas, side, &regions)?;
        }
        Ok(())
    }

    fn draw_backdrop(&self, panel: &mut Panel, index: usize, backdrop: &Backdrop) {
        panel.canvas.rectangle(panel.region, backdrop.background);
        let is_polar = matches!(self.projection, Projection::Polar { .. });
        for (is_major, strokes) in [false, true].into_iter().zip(backdrop.lines) {
            for across in [1, 0] {
                let direction = self.projection.along(across);
                let ruler = self.ruler(index, direction);
                let mut shares =
                    if is_major { ruler.major.at.clone() } else { ruler.minor.clone() };
                if is_polar && across == 1 {
                    shares = if is_major { [&shares[..], &[RIM]].concat() } else { Vec::new() };
                }
                let (steps, reach) = if !is_polar {
                    (1, 1.0)
                } else if across == 0 {
                    (1, RIM)
                } else {
                    (100, 1.0)
                };
                for share in shares {
                    let along = (0..=steps).map(|step| reach * f64::from(step) / f64::from(steps));
                    let line: Vec<_> = along
                        .map(|it| {
                            panel.at_shares(if direction == 0 { [share, it] } else { [it, share] })
                        })
                        .collect();
                    panel.canvas.line(&line, strokes[across]);
                }
            }
        }
    }

    /// The labels round a polar panel.
    fn draw_angles(&self, panel: &mut Panel, index: usize) -> Result<()> {
        let Projection::Polar { angular, .. } = self.projection else { return Ok(()) };
        let Some(mut style) = self.built.theme.text("axis.text.x")? else { return Ok(()) };
        style.justification = [0.5; 2];
        let ticks = &self.ruler(index, angular).major;
        let has_start = ticks.at.first().is_some_and(|&it| it < 0.008);
        for (&share, label) in
            ticks.at.iter().zip(&ticks.labels).filter(|(share, _)| !has_start || **share < 0.992)
        {
            let place = panel.at_shares(if angular == 0 { [share, RIM] } else { [RIM, share] });
            Caption { label: label.clone(), style }.draw_at(panel.canvas, place);
        }
        Ok(())
    }

    fn draw_side(&self, canvas: &mut Canvas, side: Side, regions: &[Region]) -> Result<()> {
        let lines = &self.strip_lines[side.index()];
        let background = if lines.is_empty() {
            Paint::default()
        } else {
            self.built.theme.rect(["strip.background.y", "strip.background.x"][side.direction])?
        };
        for (panel, &region) in regions.iter().enumerate() {
            let edge = &self.edges[panel][side.index()];
            let outside = self.strip_offset(panel, side);
            let mut distance = outside.map_or(0.0, |[axis, gap]| axis + gap);
            for (caption, &thickness) in edge.strips.iter().zip(lines) {
                let strip = side.band(region, distance, thickness);
                canvas.clip_to(strip);
                canvas.rectangle(strip, background);
                caption.draw_in(canvas, strip);
                distance += thickness;
            }
            canvas.clip_to(canvas.frame.page);
            if let (Some(style), Some(ticks)) = (&self.axis_styles[side.index()], &edge.ticks) {
                style.draw(canvas, ticks, region, if outside.is_some() { 0.0 } else { distance });
            }
        }
        Ok(())
    }
}
