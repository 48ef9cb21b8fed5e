//! An axis: a line, ticks and labels along one side of a panel.

use crate::packages::ggplot2::scales::Ticks;
use crate::packages::ggplot2::text::{Caption, TextStyle, widest};
use crate::packages::ggplot2::theme::Theme;
use crate::packages::scales::settings::Settings;
use crate::plot::canvas::Canvas;
use crate::plot::display::Stroke;
use crate::plot::geometry::Region;
use crate::value::Result;

/// A side of a rectangle: the direction in which it faces, and 0 for the low end or 1 for the high.
#[derive(Clone, Copy, PartialEq)]
pub struct Side {
    pub direction: usize,
    pub end: usize,
}

impl Side {
    pub const LEFT: Self = Self { direction: 0, end: 0 };
    pub const RIGHT: Self = Self { direction: 0, end: 1 };
    pub const BOTTOM: Self = Self { direction: 1, end: 0 };
    pub const TOP: Self = Self { direction: 1, end: 1 };
    pub const ALL: [Self; 4] = [Self::LEFT, Self::RIGHT, Self::BOTTOM, Self::TOP];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|side| side.name() == name)
    }

    pub fn name(self) -> &'static str {
        [["left", "right"], ["bottom", "top"]][self.direction][self.end]
    }

    /// Its place in [`Self::ALL`].
    pub fn index(self) -> usize {
        2 * self.direction + self.end
    }

    /// The name of an element for this side, such as "axis.text.x.bottom".
    pub fn element(self, family: &str) -> String {
        format!("{family}.{}.{}", ["y", "x"][self.direction], self.name())
    }

    /// The band of a thickness that lies `distance` outside this side of a region.
    pub fn band(self, mut region: Region, distance: f64, thickness: f64) -> Region {
        let [low, high] = region[self.direction];
        region[self.direction] = match self.end {
            0 => [low - distance - thickness, low - distance],
            _ => [high + distance, high + distance + thickness],
        };
        region
    }
}

/// How the axes on one side of a plot look.
pub struct AxisStyle {
    side: Side,
    line: Option<Stroke>,
    tick: Option<Stroke>,
    tick_length: f64,
    text: Option<TextStyle>,
    /// The labels take turns in this many rows.
    rows: usize,
    avoids_overlap: bool,
}

impl AxisStyle {
    pub fn new(theme: &Theme, side: Side, guide: &Settings) -> Result<Self> {
        let own = guide.get("theme").map(|changes| theme.plus(changes));
        let theme = own.as_ref().unwrap_or(theme);
        let mut text = theme.text(&side.element("axis.text"))?;
        if let (Some(style), Some(angle)) = (&mut text, guide.number("angle")) {
            // Turned labels point at their ticks.
            let (sin, cos) = angle.to_radians().sin_cos();
            let towards = if side.direction == 1 { [sin, cos] } else { [cos, -sin] };
            let sign = if side.end == 0 { 0.5 } else { -0.5 };
            (style.angle, style.justification) = (
                angle,
                towards
                    .map(|part| if part.abs() < 1e-9 { 0.5 } else { 0.5 + sign * part.signum() }),
            );
        }
        let is_blank = theme.properties(&side.element("axis.ticks")).is_none();
        Ok(Self {
            side,
            line: theme.line(&side.element("axis.line"))?,
            tick: theme.line(&side.element("axis.ticks"))?,
            tick_length: if is_blank {
                0.0
            } else {
                theme.length(&side.element("axis.ticks.length"))
            },
            text,
            rows: guide.number("n.dodge").unwrap_or(1.0).clamp(1.0, 20.0) as usize,
            avoids_overlap: guide.is_true("check.overlap"),
        })
    }

    /// The labels of each row, with their shares of the side's length.
    fn captions(&self, ticks: &Ticks) -> Vec<Vec<(f64, Caption)>> {
        let Some(style) = self.text else { return Vec::new() };
        let all = ticks
            .at
            .iter()
            .zip(&ticks.labels)
            .map(|(&at, label)| (at, Caption { label: label.clone(), style }));
        (0..self.rows).map(|row| all.clone().skip(row).step_by(self.rows).collect()).collect()
    }

    fn row_thickness(&self, row: &[(f64, Caption)]) -> f64 {
        widest(row.iter().map(|it| &it.1), self.side.direction)
    }

    pub fn thickness(&self, ticks: &Ticks) -> f64 {
        let labels: f64 = self.captions(ticks).iter().map(|row| self.row_thickness(row)).sum();
        if ticks.at.is_empty() { 0.0 } else { self.tick_length.max(0.0) + labels }
    }

    /// Draws it `distance` outside a panel.
    pub fn draw(&self, canvas: &mut Canvas, ticks: &Ticks, panel: Region, distance: f64) {
        let (side, along) = (self.side, 1 - self.side.direction);
        let place = |share: f64, outwards: f64| {
            let mut place = [side.band(panel, distance + outwards, 0.0)[side.direction][0]; 2];
            place[along] = panel[along][0] + share * (panel[along][1] - panel[along][0]);
            place
        };
        canvas.line(&[place(0.0, 0.0), place(1.0, 0.0)], self.line);
        for &share in &ticks.at {
            canvas.line(&[place(share, 0.0), place(share, self.tick_length)], self.tick);
        }
        let mut offset = distance + self.tick_length.max(0.0);
        for row in self.captions(ticks) {
            let (thickness, mut taken) = (self.row_thickness(&row), f64::NEG_INFINITY);
            for (share, caption) in row {
                let mut anchor = caption.anchor(side.band(panel, offset, thickness));
                anchor[along] = place(share, 0.0)[along];
                if self.avoids_overlap {
                    let reach = caption.size()[along] / 2.0;
                    if anchor[along] - reach < taken {
                        continue;
                    }
                    taken = anchor[along] + reach;
                }
                caption.draw_at(canvas, anchor);
            }
            offset += thickness;
        }
    }
}
