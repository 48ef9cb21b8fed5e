//! Beginning a plot: its panel, and the limits and scales that it shows.

use super::pen::Pen;
use crate::plot::geometry::{Geometry, Margins, Panels, Region, extent};
use crate::plot::pretty::finite_range;
use crate::plot::scale::Scale;
use crate::value::{Result, Vector};
use crate::{bail, error};

/// The limits of x or y, if the data have any.
pub type Limits = Option<[f64; 2]>;

impl Pen {
    /// Begins a plot that shows these limits, unless `xlim` and `ylim` say otherwise.
    pub fn start(&self, limits: [Limits; 2]) -> Result<()> {
        let scales = self.limits(limits)?;
        self.next_panel()?;
        self.window(scales)
    }

    /// Like [`Self::start`], with a change of geometry that holds for this plot alone.
    pub fn start_with(
        &self,
        limits: [Limits; 2],
        change: impl FnOnce(&mut Geometry),
    ) -> Result<()> {
        let Geometry { margins, square, .. } = self.view().geometry;
        change(&mut self.device.canvas.borrow_mut().geometry);
        let started = self.start(limits);
        let geometry = &mut self.device.canvas.borrow_mut().geometry;
        (geometry.margins, geometry.square) = (margins, square);
        started
    }

    /// Fills a page of panels with margins of these lines, then puts the geometry back.
    pub fn in_panels(
        &self,
        panels: Panels,
        inner: [f64; 4],
        outer: [f64; 4],
        draw: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let usual = self.view().geometry.clone();
        {
            let geometry = &mut self.device.canvas.borrow_mut().geometry;
            geometry.divide(panels);
            (geometry.margins, geometry.outer_margins) =
                (Margins::Lines(inner), Margins::Lines(outer));
        }
        let drawn = draw();
        let mut canvas = self.device.canvas.borrow_mut();
        canvas.geometry =
            Geometry { size: canvas.geometry.size, panel: usual.panels.cells.len() - 1, ..usual };
        canvas.refit();
        drawn
    }

    pub fn next_panel(&self) -> Result<()> {
        self.device.advance(self.without(&["bg"]).colours("bg")?[0])
    }

    /// Whether `log` asks for a logarithmic x, and y.
    pub fn logs(&self) -> Result<[bool; 2]> {
        let log: String = self.get("log")?.unwrap_or_default();
        if log.contains(|axis| axis != 'x' && axis != 'y') {
            bail!("invalid \"log={log}\" specification");
        }
        Ok(['x', 'y'].map(|axis| log.contains(axis)))
    }

    /// The range of those values that the axis in a direction can show.
    pub fn range(&self, direction: usize, values: &[f64]) -> Result<Limits> {
        let least = if self.logs()?[direction] { 0.0 } else { f64::NEG_INFINITY };
        Ok(finite_range(values.iter().copied().filter(|&value| value > least)))
    }

    /// `xlim` and `ylim`, or else those of the data, checked.
    pub fn limits(&self, of_data: [Limits; 2]) -> Result<Region> {
        let logs = self.logs()?;
        let checked = |direction: usize| {
            let name = ["xlim", "ylim"][direction];
            let limits = match self.get::<Vector<f64>>(name)? {
                Some(given) => Some(given[..].try_into().map_err(|_| {
                    error!("invalid '{name}' value").hint("give two numbers, as in c(0, 10)")
                })?),
                None => of_data[direction],
            };
            let Some(limits @ [from, to]) =
                limits.filter(|limits: &[f64; 2]| limits.iter().all(|limit| limit.is_finite()))
            else {
                let hint = format!(
                    "{} has no finite number to show: it is empty, text, or all NA",
                    &name[..1]
                );
                let hint = if self.given(name).is_some() {
                    "a limit is NA or infinite; range() needs na.rm = TRUE".into()
                } else {
                    hint
                };
                return Err(error!("need finite '{name}' values").hint(hint));
            };
            if logs[direction] && from.min(to) <= 0.0 {
                // A limit of zero is usually a default, as of a bar's foot; show some decades below
                // the other.
                let other = Some(from.max(to)).filter(|other| *other > 0.0 && from.min(to) == 0.0);
                let other =
                    other.ok_or_else(|| error!("Logarithmic axis must have positive limits"))?;
                return Ok(limits.map(|limit| if limit > 0.0 { limit } else { other / 1e4 }));
            }
            Ok(limits)
        };
        Ok([checked(0)?, checked(1)?])
    }

    pub fn tick_intervals(&self, direction: usize) -> Result<usize> {
        Ok((self.numbers("lab", 5.0)?[direction] as usize).clamp(1, 1000))
    }

    /// R's `plot.window`.
    pub fn window(&self, mut limits: Region) -> Result<()> {
        let logs = self.logs()?;
        if let Some(aspect) =
            self.number("asp").filter(|aspect| *aspect > 0.0 && logs == [false; 2])
        {
            let [width, height] = extent(self.view().frame.plot);
            let room = [width * aspect, height];
            let unit = (0..2).map(|d| extent(limits)[d].abs() / room[d]).fold(0.0, f64::max);
            for (span, room) in limits.iter_mut().zip(room).filter(|_| unit.is_finite()) {
                let middle = span[0].midpoint(span[1]);
                let half = (unit * room / 2.0).copysign(span[1] - span[0]);
                *span = [middle - half, middle + half].map(|limit| limit.clamp(f64::MIN, f64::MAX));
            }
        }
        for d in 0..2 {
            let padded = self.letter(["xaxs", "yaxs"][d]) != Some('i');
            let scale = Scale::showing(limits[d], logs[d], padded, self.tick_intervals(d)?);
            self.device.canvas.borrow_mut().scales[d] = scale;
        }
        Ok(())
    }
}
