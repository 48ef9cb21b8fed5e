//! What a panel shows of its scales, and how places in the data become places in the panel.

use super::build::Built;
use super::scales::{Scale, Ticks};
use crate::args;
use crate::eval::Call;
use crate::packages::rlang::as_function;
use crate::packages::scales::ranges::is_point;
use crate::packages::scales::settings::Settings;
use crate::packages::scales::transforms::Transform;
use crate::plot::pretty::finite_range;
use crate::stats::interpolation::{evenly_spaced, linear};
use crate::value::{Logical, Result, Value, Vector};

/// The stretch of a scale that a panel covers.
#[derive(Clone)]
pub struct Span {
    /// From the panel's first edge to its last, after `warp`.
    pub ends: [f64; 2],
    pub warp: Transform,
}

impl Span {
    pub const UNIT: Self = Self { ends: [0.0, 1.0], warp: Transform::Identity };

    /// How far along the panel a place lies. Infinity is at the edge.
    #[inline]
    pub fn share(&self, x: f64) -> f64 {
        let warped = if x.is_finite() { self.warp.apply(x) } else { x };
        let share = (warped - self.ends[0]) / (self.ends[1] - self.ends[0]);
        if share.is_infinite() { share.clamp(0.0, 1.0) } else { share }
    }

    /// The least and the greatest place.
    pub fn range(&self) -> [f64; 2] {
        finite_range(self.ends.map(|end| self.warp.invert(end))).unwrap_or(self.ends)
    }

    pub fn length(&self) -> f64 {
        (self.ends[1] - self.ends[0]).abs()
    }

    fn located(&self, ticks: Ticks) -> Ticks {
        let shares: Vec<f64> = ticks.at.iter().map(|&x| self.share(x)).collect();
        let shows = |share: &f64| (-1e-9..=1.0 + 1e-9).contains(share);
        let labels = ticks.labels.into_iter().zip(&shares).filter(|(_, share)| shows(share));
        Ticks {
            labels: labels.map(|it| it.0).collect(),
            at: shares.into_iter().filter(shows).collect(),
        }
    }
}

/// A scale as a panel shows it. Ticks are at shares of the span.
pub struct Ruler {
    pub span: Span,
    pub major: Ticks,
    pub minor: Vec<f64>,
    /// The ticks of a second axis, on the other side.
    pub second: Option<Ticks>,
}

#[derive(Clone, Copy)]
pub enum Projection {
    Flat {
        is_turned: bool,
    },
    /// `angular` is the direction of the data that goes round.
    Polar {
        angular: usize,
        start: f64,
        sense: f64,
    },
}

impl Projection {
    /// The radius of the data's outer edge, as a share of the panel.
    pub const RADIUS: f64 = 0.4;

    pub fn of(coordinates: &Value) -> Self {
        let settings = Settings::of(coordinates);
        if !coordinates.inherits("CoordPolar") {
            return Self::Flat { is_turned: coordinates.inherits("CoordFlip") };
        }
        let angular = usize::from(settings.text("theta") == Some("y"));
        Self::Polar {
            angular,
            start: settings.number("start").unwrap_or(0.0),
            sense: settings.number("direction").unwrap_or(1.0).signum(),
        }
    }

    /// The direction of the data that runs along a direction of the page.
    pub fn along(self, direction: usize) -> usize {
        match self {
            Self::Flat { is_turned } => direction ^ usize::from(is_turned),
            Self::Polar { angular, .. } => direction ^ angular,
        }
    }

    /// From shares of the spans to shares of the panel's width and height.
    #[inline]
    pub fn apply(self, shares: [f64; 2]) -> [f64; 2] {
        let [first, second] = [shares[self.along(0)], shares[self.along(1)]];
        let Self::Polar { start, sense, .. } = self else { return [first, second] };
        let (sin, cos) = (sense * (first * std::f64::consts::TAU + start)).sin_cos();
        [sin, cos].map(|part| 0.5 + Self::RADIUS * second * part)
    }
}

/// A range widened at each end by a share of its length and by a fixed amount.
fn expanded(range @ [low, high]: [f64; 2], [below, above]: [[f64; 2]; 2]) -> [f64; 2] {
    let length = if is_point(range) { 1.0 } else { high - low };
    [low - below[0] * length - below[1], high + above[0] * length + above[1]]
}

fn expansion(
    scale: &Scale,
    coordinates: &Settings,
    projection: Projection,
    direction: usize,
) -> [[f64; 2]; 2] {
    let usual = match (projection, scale.is_discrete()) {
        (Projection::Flat { .. }, true) => [0.0, 0.6],
        (Projection::Flat { .. }, false) => [0.05, 0.0],
        (Projection::Polar { angular, .. }, true) if angular == direction => [0.0, 0.5],
        _ => [0.0; 2],
    };
    let amounts = scale
        .settings
        .numbers("expand")
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| usual.to_vec().into());
    let switches: Vector<Logical> = coordinates.value("expand").into_vector().unwrap_or_default();
    // The switches go clockwise from the top.
    let is_on = |end: usize| {
        switches.is_empty() || switches.cycled([[3, 1], [2, 0]][direction][end]).is_true()
    };
    [0, 1].map(|end| {
        if is_on(end) { [amounts.cycled(2 * end), amounts.cycled(2 * end + 1)] } else { [0.0; 2] }
    })
}

impl Ruler {
    pub fn new(call: &mut Call, built: &Built, scale: &Scale, direction: usize) -> Result<Self> {
        let object = built.plot.value("coordinates");
        let (coordinates, name) = (Settings::of(&object), ["x", "y"][direction]);
        let room = expansion(scale, &coordinates, Projection::of(&object), direction);
        let zoom = coordinates.value(["xlim", "ylim"][direction]);
        let warp = coordinates.get(name).map(Transform::of).transpose()?.unwrap_or_default();
        let count = if scale.is_discrete() { scale.levels(call)?.len() } else { 0 };
        let mut ends = if count > 0 {
            let levels = expanded(scale.with_ends([1.0, count as f64], &zoom), room);
            finite_range(levels.into_iter().chain(
                scale.range.map(|range| scale.with_ends(range, &zoom)).into_iter().flatten(),
            ))
            .unwrap_or(levels)
        } else {
            let limits = scale.with_ends(scale.limits(call)?, &zoom);
            expanded(finite_range(limits.map(|end| warp.apply(end))).unwrap_or(limits), room)
        };
        if is_point(ends) {
            ends = [ends[0] - 0.5, ends[1] + 0.5];
        }
        if coordinates.text("reverse").is_some_and(|it| it.contains(name)) {
            ends.reverse();
        }
        let span = Span { ends, warp };
        if scale.is_untrained() {
            return Ok(Self { span, major: Ticks::default(), minor: Vec::new(), second: None });
        }
        let major = span.located(scale.ticks(call, span.range())?);
        let mut minor: Vec<f64> =
            scale.minor_breaks(call, span.range())?.into_iter().map(|x| span.share(x)).collect();
        minor.retain(|share| major.at.iter().all(|at| (at - share).abs() > 1e-9));
        let second = scale
            .settings
            .get("sec.axis")
            .map(|axis| second_ticks(call, scale, axis, &span))
            .transpose()?;
        Ok(Self { span, major, minor, second })
    }
}

fn second_ticks(call: &mut Call, first: &Scale, axis: &Value, span: &Span) -> Result<Ticks> {
    let settings = if axis.inherits("AxisSecondary") {
        Settings::of(axis)
    } else {
        [("transform", axis.clone())].into()
    };
    let mut scale = first.clone();
    for name in ["breaks", "labels"] {
        if !settings.value(name).inherits("derived") {
            scale.settings.remove(name);
            scale.settings.remove(&format!("date_{name}"));
            if let Some(own) = settings.raw(name) {
                scale.settings.set(name, own);
            }
        }
    }
    if first.is_discrete() {
        return Ok(span.located(scale.ticks(call, span.range())?));
    }
    let mut places = evenly_spaced(span.range()[0], span.range()[1], 1000);
    let function = as_function(call, &settings.value("transform"))?;
    let shown: Vector<f64> =
        call.apply(&function, args![first.transform.restored(&places)])?.into_vector()?;
    if matches!(scale.transform, Transform::Reverse)
        || shown.iter().any(|&x| !scale.transform.apply(x).is_finite())
    {
        scale.transform = Transform::Identity;
    }
    let mut shown: Vec<f64> = shown.iter().map(|&x| scale.transform.apply(x)).collect();
    if shown.first() > shown.last() {
        shown.reverse();
        places.reverse();
    }
    if shown.len() != places.len() || !shown.is_sorted() {
        crate::bail!("Transformation for secondary axes must be strictly monotonic.");
    }
    let ticks = scale.ticks(call, [shown[0], shown[shown.len() - 1]])?;
    Ok(span.located(Ticks {
        at: ticks.at.iter().map(|&at| linear(&shown, &places, at)).collect(),
        ..ticks
    }))
}
