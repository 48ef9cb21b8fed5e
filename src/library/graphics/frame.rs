//! What a pen draws around the data: axes, the box, titles and marginal text.

use super::draw::oriented;
use super::labels::{labels_of, tick_labels};
use super::pen::Pen;
use crate::error;
use crate::plot::canvas::{Lettering, corners};
use crate::plot::display::Paint;
use crate::plot::geometry::{Region, extent};
use crate::plot::label::Label;
use crate::plot::pretty::finite_range;
use crate::value::{Argument, Kind, Result, Text, Value, Vector};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Bottom,
    Left,
    Top,
    Right,
}

impl Side {
    pub fn numbered(number: f64) -> Result<Self> {
        let sides = [Self::Bottom, Self::Left, Self::Top, Self::Right];
        sides.get((number as usize).wrapping_sub(1)).copied().ok_or_else(|| {
            error!("invalid 'side' value").hint("the sides are 1 (bottom), 2, 3 and 4 (right)")
        })
    }

    /// The usual side for the axis of x (direction 0) or of y.
    pub fn of(direction: usize) -> Self {
        [Self::Bottom, Self::Left][direction]
    }

    /// 0 if it runs across the page, and 1 if up.
    pub fn direction(self) -> usize {
        self as usize % 2
    }

    fn is_far(self) -> bool {
        matches!(self, Self::Top | Self::Right)
    }

    /// The sign of a step away from the plot.
    pub fn outwards(self) -> f64 {
        if self.is_far() { 1.0 } else { -1.0 }
    }

    pub fn edge_of(self, region: Region) -> f64 {
        region[1 - self.direction()][usize::from(self.is_far())]
    }
}

/// Where text in a margin goes.
#[derive(Clone, Copy)]
pub struct Margin {
    pub side: Side,
    /// The place across the margin from which its lines are counted.
    pub edge: f64,
    pub line: f64,
    pub is_parallel: bool,
}

impl Pen {
    /// Both axes, the box and the titles, as far as `axes`, `frame.plot` and `ann` want them.
    pub fn decorate(&self) -> Result<()> {
        self.usual_axis(Side::Bottom)?;
        self.usual_axis(Side::Left)?;
        self.enclose()
    }

    /// The box and the titles, if they are wanted.
    pub fn enclose(&self) -> Result<()> {
        if self.or("frame.plot", self.is_on("axes")).is_on("frame.plot") {
            self.plain().with("lty", 1).outline()?;
        }
        self.annotate()
    }

    /// The titles, if they are wanted.
    pub fn annotate(&self) -> Result<()> {
        if self.is_on("ann") { self.plain().titles() } else { Ok(()) }
    }

    /// An axis with the usual ticks, if axes are wanted.
    pub fn usual_axis(&self, side: Side) -> Result<()> {
        self.labelled_axis(side, &self.ticks(side.direction())?, None)
    }

    /// An axis of a plot that was drawn with this pen, if axes are wanted.
    pub fn labelled_axis(
        &self,
        side: Side,
        at: &[f64],
        labels: Option<&[Option<Label>]>,
    ) -> Result<()> {
        let gap = self.given(["xgap.axis", "ygap.axis"][side.direction()]).cloned();
        let pen = self.plain().without(&["line", "outer"]).or("gap.axis", gap);
        if self.is_on("axes") { pen.axis(side, at, labels) } else { Ok(()) }
    }

    pub fn ticks(&self, direction: usize) -> Result<Vec<f64>> {
        let mut scale = self.view().scales[direction];
        if let Some(given) = self.get::<Vector<f64>>(["xaxp", "yaxp"][direction])? {
            scale.ticks = given[..]
                .try_into()
                .map_err(|_| error!("graphical parameter \"xaxp\" has the wrong length"))?;
        }
        Ok(scale.tick_values(self.tick_intervals(direction)?))
    }

    /// The line `number` of `mgp`: 0 for titles, 1 for tick labels, 2 for the axis.
    fn margin_line(&self, number: usize) -> Result<f64> {
        Ok(self.numbers("mgp", 0.0)?[number])
    }

    /// Whether `las` sets text along this side.
    pub fn is_parallel(&self, side: Side) -> bool {
        matches!(
            (self.number("las").unwrap_or(0.0) as u8, side.direction()),
            (0, _) | (1, 0) | (3, 1)
        )
    }

    /// The region whose margins `outer` chooses.
    pub fn inside_margins(&self) -> Region {
        let frame = self.view().frame;
        if self.setting("outer").is_true() { frame.inner } else { frame.plot }
    }

    /// Ticks at `at`. Without `labels` they are labelled with their values.
    pub fn axis(&self, side: Side, at: &[f64], labels: Option<&[Option<Label>]>) -> Result<()> {
        let (direction, pen) = (side.direction(), self.with("xpd", Value::NA));
        let frame = pen.canvas()?.frame;
        let scale = self.view().scales[direction];
        if self.letter(["xaxt", "yaxt"][direction]) == Some('n') {
            return Ok(());
        }
        let step = side.outwards() * frame.line;
        let edge = match self.number("pos") {
            Some(value) => self.view().position(1 - direction, value),
            None => side.edge_of(self.inside_margins()) + step * self.number("line").unwrap_or(0.0),
        };
        let level = edge + step * self.margin_line(2)?;
        let positions: Vec<f64> =
            at.iter().map(|&value| self.view().position(direction, value)).collect();
        let mut shown: Vec<usize> = (0..at.len()).filter(|&i| scale.shows(at[i])).collect();
        shown.sort_by(|&a, &b| positions[a].total_cmp(&positions[b]));

        if let Some(span) = finite_range(positions.iter().copied()).filter(|_| self.is_on("tick")) {
            let line = self.or("lty", 1).or("lwd", 1).or("col", self.setting("fg"));
            let ticks =
                line.with("lwd", line.or("lwd.ticks", line.setting("lwd")).setting("lwd.ticks"));
            let ticks =
                ticks.with("col", line.or("col.ticks", line.setting("col")).setting("col.ticks"));
            let stroke = |pen: &Pen| {
                Result::Ok(pen.strokes("col")?.at(0).filter(|_| pen.number("lwd") > Some(0.0)))
            };
            let (line, ticks) = (stroke(&line)?, stroke(&ticks)?);
            let [width, height] = extent(frame.plot);
            let inwards = match self.number("tck") {
                Some(share) if share.abs() > 0.5 => share * [height, width][direction],
                Some(share) => share * width.min(height),
                None => self.number("tcl").unwrap_or(-0.5) * frame.line,
            };
            let ([low, high], mut canvas) = (frame.plot[direction], pen.canvas()?);
            canvas
                .line(&span.map(|end| oriented(direction, [end.max(low).min(high), level])), line);
            for &i in &shown {
                canvas.line(
                    &[level, level - side.outwards() * inwards]
                        .map(|across| oriented(direction, [positions[i], across])),
                    ticks,
                );
            }
        }

        let values = if labels.is_none() { tick_labels(at) } else { Vec::new() };
        let margin =
            Margin { side, edge, line: self.margin_line(1)?, is_parallel: self.is_parallel(side) };
        let labels = labels.unwrap_or(&values);
        pen.axis_labels(
            margin,
            shown.into_iter().filter_map(|i| Some((positions[i], labels.get(i)?.as_ref()?))),
        )
    }

    /// Draws labels in order along an axis, leaving out any that would crowd the one before.
    fn axis_labels<'a>(
        &self,
        margin: Margin,
        labels: impl Iterator<Item = (f64, &'a Label)>,
    ) -> Result<()> {
        let font = self.given("font").filter(|font| !font.any_missing()).cloned();
        let usual = margin.align(self.or("font.axis", font).lettering_of("axis")?);
        let up = self
            .number("padj")
            .map(|share| if margin.is_parallel { share } else { 1.0 - share })
            .or(usual.up);
        let lettering =
            Lettering { along: self.number("hadj").unwrap_or(usual.along), up, ..usual };
        let length = |label: &Label| {
            let (width, height) = label.size(lettering.font, lettering.spacing);
            f64::from(if margin.is_parallel { width } else { height })
        };
        let gap = self.number("gap.axis").unwrap_or(if margin.is_parallel { 1.0 } else { 0.25 })
            * length(&"m".into());
        let mut taken_until = f64::NEG_INFINITY;
        for (position, label) in labels {
            let half = length(label) / 2.0;
            if position - half - taken_until >= gap {
                self.margin_text(margin, position, label, lettering)?;
                taken_until = position + half;
            }
        }
        Ok(())
    }

    /// A label at a position along a margin.
    pub fn margin_text(
        &self,
        margin: Margin,
        position: f64,
        label: &Label,
        lettering: Lettering,
    ) -> Result<()> {
        // A baseline lies this far above the foot of its line.
        const BIAS: f64 = 0.2;
        let Margin { side, edge, line, is_parallel } = margin;
        let pen = if self.setting("outer").is_true() {
            self.with("xpd", Value::NA)
        } else {
            self.in_margins()
        };
        let mut canvas = pen.canvas()?;
        let within = match side {
            _ if !is_parallel => 0.0,
            Side::Bottom | Side::Right => 1.0 - BIAS,
            Side::Top | Side::Left => BIAS,
        };
        let across =
            edge + side.outwards() * (line + within / canvas.geometry.mex) * canvas.frame.line;
        canvas.label(oriented(side.direction(), [position, across]), label, lettering);
        Ok(())
    }

    /// R's `title`: whichever of `main`, `sub`, `xlab` and `ylab` this pen has.
    pub fn titles(&self) -> Result<()> {
        let (region, along) = (self.inside_margins(), self.number("adj").unwrap_or(0.5));
        let (frame, title_line) = (self.canvas()?.frame, self.margin_line(0)?);
        let top = if self.setting("outer").is_true() { frame.page } else { frame.figure }[1][1];
        let parts = [
            ("main", "main", Side::Top, (top - region[1][1]) / frame.line / 2.0),
            ("sub", "sub", Side::Bottom, title_line + 1.0),
            ("xlab", "lab", Side::Bottom, title_line),
            ("ylab", "lab", Side::Left, title_line),
        ];
        for (name, part, side, usual_line) in parts {
            let Some((label, lettering)) = self.title(name, part)? else { continue };
            let line = self.number("line");
            let mut margin = Margin {
                side,
                edge: side.edge_of(region),
                line: line.unwrap_or(usual_line),
                is_parallel: true,
            };
            let mut lettering = Lettering { along, ..margin.align(lettering) };
            if side == Side::Top {
                (margin.is_parallel, lettering.up) =
                    (false, Some(if line.is_some() { 0.0 } else { 0.5 }));
            }
            let [from, to] = region[side.direction()];
            self.margin_text(margin, from + along * (to - from), &label, lettering)?;
        }
        Ok(())
    }

    /// Several strings are the lines of one title. A list may hold its `cex`, `col` and `font` too.
    fn title(&self, name: &str, part: &str) -> Result<Option<(Label, Lettering)>> {
        let Some(mut value) = self.given(name).cloned() else { return Ok(None) };
        let mut lettering = self.lettering_of(part)?;
        if value.kind() == Kind::List && !matches!(value, Value::Expressions(_)) {
            let own = |key: &'static str| {
                value.field(key).cloned().unwrap_or_else(|| self.setting(&format!("{key}.{part}")))
            };
            let pen = self
                .with("cex.sub", own("cex"))
                .with("col.sub", own("col"))
                .with("font.sub", own("font"));
            lettering = pen.lettering_of("sub")?;
            value = Argument::from_list(&value)?
                .into_iter()
                .find(|part| part.name.is_none())
                .map(|part| part.value)
                .unwrap_or_default();
        }
        let label = match value.elements::<Text>() {
            Some(lines) => {
                Some(Label::Text(lines.iter().filter_map(Text::get).collect::<Vec<_>>().join("\n")))
            }
            None => labels_of(&value)?.into_iter().next().flatten(),
        };
        // Mathematics has faces of its own.
        if !matches!(label, Some(Label::Text(_))) {
            lettering.font.bold = false;
        }
        Ok(label.map(|label| (label, lettering)))
    }

    /// R's `box`: as much of the plot's border as the letter `bty` resembles.
    pub fn outline(&self) -> Result<()> {
        let stroke = self.or("col", self.given("fg").cloned()).strokes("col")?.at(0);
        let pen = self.with("xpd", Value::NA);
        let mut canvas = pen.canvas()?;
        let plot = canvas.frame.plot;
        let visited: &[usize] = match self.letter("bty").unwrap_or('o').to_ascii_lowercase() {
            'n' => &[],
            'l' => &[3, 0, 1],
            '7' => &[3, 2, 1],
            'c' | '[' => &[2, 3, 0, 1],
            ']' => &[3, 2, 1, 0],
            'u' => &[3, 0, 1, 2],
            _ => {
                canvas.rectangle(plot, Paint { stroke, fill: None });
                return Ok(());
            }
        };
        canvas
            .line(&visited.iter().map(|&corner| corners(plot)[corner]).collect::<Vec<_>>(), stroke);
        Ok(())
    }
}

impl Margin {
    /// Turns and aligns text as is usual here.
    pub fn align(self, lettering: Lettering) -> Lettering {
        let degrees = if self.is_parallel == (self.side.direction() == 1) { 90.0 } else { 0.0 };
        let (along, up) = match (self.is_parallel, self.side.is_far()) {
            (true, _) => (0.5, 0.0),
            (false, true) => (0.0, 0.5),
            (false, false) => (1.0, 0.5),
        };
        Lettering { degrees, along, up: Some(up), ..lettering }
    }
}
