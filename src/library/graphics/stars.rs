//! `stars`: each row of a matrix as a star, with a ray for each column.

use super::labels::labels_of;
use super::pen::{Pen, nth};
use crate::eval::{Builtin, Call};
use crate::plot::geometry::Margins;
use crate::plot::pretty::finite_range;
use crate::value::{Result, Value, Vector};
use crate::{args, bail};
use std::f64::consts::{PI, TAU};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "stars(x, full = TRUE, scale = TRUE, radius = TRUE, labels, locations = NULL, nrow = NULL, \
     ncol = NULL, len = 1, key.loc = NULL, key.labels, key.xpd = TRUE, xlim = NULL, ylim = NULL, \
     flip.labels = NULL, draw.segments = FALSE, col.segments, col.stars = NA, col.lines = NA, \
     axes = FALSE, frame.plot = axes, main = NULL, sub = NULL, xlab = \"\", ylab = \"\", \
     cex = 0.8, lwd = 0.25, lty = par(\"lty\"), xpd = FALSE, mar, add = FALSE, plot = TRUE, ...)",
    stars,
)
.inert(&["nrow", "ncol", "key.labels", "key.xpd", "flip.labels", "mar"])
.help("Draws a star for each row, whose rays are its values.")
.example("stars(mtcars[1:6, 1:7], key.loc = c(7, 2))")];

/// What all the stars of a plot share.
struct Design {
    /// The angle from one ray to the next.
    step: f64,
    has_rays: bool,
    /// The colours of wedges, if wedges take the place of rays.
    wedges: Option<Value>,
}

fn towards([x, y]: [f64; 2], angle: f64, length: f64) -> [f64; 2] {
    [x + length * angle.cos(), y + length * angle.sin()]
}

impl Design {
    fn of(call: &mut Call, count: usize) -> Result<Self> {
        let colours = call.optional::<Value>("col.segments")?;
        let colours = colours.unwrap_or_else(|| (1..=count as i32).collect());
        Ok(Self {
            step: if call.arg("full")? { TAU } else { PI } / count as f64,
            has_rays: call.arg("radius")?,
            wedges: call.arg::<bool>("draw.segments")?.then_some(colours),
        })
    }

    fn draw(&self, pen: &Pen, centre: [f64; 2], lengths: &[f64]) -> Result<()> {
        const ARC: u8 = 24;
        let tip =
            |j: usize, share: f64| towards(centre, (j as f64 + share) * self.step, lengths[j]);
        if let Some(colours) = &self.wedges {
            let arc = |j| (0..=ARC).map(move |k| tip(j, f64::from(k) / f64::from(ARC)));
            let wedges = (0..lengths.len()).map(|j| arc(j).chain([centre]).collect());
            return pen.with("col", colours.clone()).without(&["border"]).polygons(wedges);
        }
        let tips: Vec<[f64; 2]> = (0..lengths.len()).map(|j| tip(j, 0.0)).collect();
        pen.polygons([tips.clone()])?;
        if self.has_rays {
            pen.without(&["col"]).segments(tips.into_iter().map(|tip| [centre, tip]))?;
        }
        Ok(())
    }

    /// A star of full size, with the name of each column at its tip.
    fn draw_key(&self, pen: &Pen, centre: [f64; 2], lengths: &[f64], names: &Value) -> Result<()> {
        self.draw(pen, centre, lengths)?;
        let shift = if self.wedges.is_some() { 0.5 } else { 0.0 };
        for (j, (name, length)) in labels_of(names)?.into_iter().zip(lengths).enumerate() {
            let angle = (j as f64 + shift) * self.step;
            let [x, y] = towards(centre, angle, 1.1 * length);
            let outwards = [angle.cos(), angle.sin()].map(|part| (1.0 - part) / 2.0);
            pen.with("adj", outwards.to_vec()).text(&[x], &[y], &[name])?;
        }
        Ok(())
    }
}

/// The lengths of each row's rays.
fn rays(call: &mut Call, data: &Value, [rows, columns]: [usize; 2]) -> Result<Vec<Vec<f64>>> {
    let (is_scaled, full): (bool, f64) = (call.arg("scale")?, call.arg("len")?);
    let mut rays = vec![Vec::with_capacity(columns); rows];
    for column in data.coerce::<f64>()?.chunks(rows) {
        let range = finite_range(column.iter().copied()).filter(|_| is_scaled);
        let [low, high] = range.unwrap_or([0.0, 1.0]);
        for (own, value) in rays.iter_mut().zip(column) {
            let share = (value - low) / (high - low);
            own.push(if share.is_finite() { share * full } else { 0.0 });
        }
    }
    Ok(rays)
}

/// The given centres, or else a grid that is filled from its top left.
fn centres(call: &mut Call, count: usize, has_labels: bool) -> Result<Value> {
    if let Some(given) = call.optional::<Value>("locations")? {
        let given = call.invoke("data.matrix", args![given])?;
        return match given.matrix_shape() {
            Some(shape) if shape == (count, 2) => Ok(given),
            _ if given.len() == 2 => call.invoke("matrix", args![given, count, 2, true]),
            _ => bail!("'locations' must be a 2-column matrix with a row for each row of 'x'."),
        };
    }
    let (rows, columns) = (call.optional::<usize>("nrow")?, call.optional::<usize>("ncol")?);
    let square = (count as f64).sqrt().ceil() as usize;
    let rows = rows.unwrap_or(columns.map_or(square, |columns| count.div_ceil(columns.max(1))));
    let columns = columns.unwrap_or(count.div_ceil(rows.max(1)));
    if rows.saturating_mul(columns) < count {
        bail!("'nrow * ncol' is less than the number of observations");
    }
    let gap = if has_labels { 2.3 } else { 2.1 };
    let across: Value = (0..count).map(|i| (i % columns + 1) as f64 * gap).collect();
    let up: Value = (0..count).map(|i| (rows - i / columns) as f64 * gap).collect();
    call.invoke("data.frame", args!["Var1" => across, "Var2" => up])
}

fn stars(call: &mut Call) -> Result<Value> {
    let given = call.value("x")?;
    let data = call.invoke("data.matrix", args![given])?;
    let Some((rows, columns)) = data.matrix_shape().filter(|_| !data.is_empty()) else {
        bail!("'x' must be a matrix or a data frame")
    };
    let mut names = |parameter: &str, along: usize| match call.supplied(parameter) {
        true => call.value(parameter),
        false => Ok(data.dimnames().along(along).into()),
    };
    let (labels, key_labels) = (labels_of(&names("labels", 0)?)?, names("key.labels", 1)?);
    let locations = centres(call, rows, !labels.is_empty())?;
    let (rays, design) = (rays(call, &data, [rows, columns])?, Design::of(call, columns)?);
    if !call.arg::<bool>("plot")? {
        return Ok(locations);
    }
    let places: Vector<f64> = call.invoke("data.matrix", args![&locations])?.into_vector()?;
    let (x, y) = places.split_at(rows);
    let reach = rays.iter().flatten().copied().fold(0.0, f64::max);
    let pen = Pen::new(call)?.or("cex", 0.8).or("lwd", 0.25).or("axes", false).with("asp", 1);
    if !call.arg::<bool>("add")? {
        let around = |values: &[f64]| {
            finite_range(values.iter().copied()).map(|[low, high]| [low - reach, high + reach])
        };
        let edge = if pen.is_on("axes") { 4.1 } else { 1.1 };
        let given = call.optional::<Vector<f64>>("mar")?.unwrap_or_default();
        let margins = Margins::Lines(given[..].try_into().unwrap_or([edge, edge, 2.1, 1.1]));
        pen.start_with([around(x), around(y)], |geometry| geometry.margins = margins)?;
        pen.decorate()?;
    }
    let (fills, outlines) = (call.value("col.stars")?, call.value("col.lines")?);
    for (i, own) in rays.iter().enumerate() {
        let outline = Some(nth(&outlines, i)).filter(|colour| !colour.any_missing());
        design.draw(&pen.with("col", nth(&fills, i)).with("border", outline), [x[i], y[i]], own)?;
    }
    let drop = if call.arg("full")? { reach } else { 0.1 * reach };
    let stagger = if call.optional("flip.labels")? == Some(true) { 0.15 * reach } else { 0.0 };
    let below: Vec<f64> = (0..rows).map(|i| y[i] - drop - stagger * (i % 2) as f64).collect();
    if !labels.is_empty() {
        pen.in_margins().with("adj", vec![0.5, 1.0]).text(x, &below, &labels)?;
    }
    if let [x, y, ..] = call.optional::<Vector<f64>>("key.loc")?.unwrap_or_default()[..] {
        let pen = pen.with("xpd", call.value("key.xpd")?);
        design.draw_key(&pen, [x, y], &vec![call.arg("len")?; columns], &key_labels)?;
    }
    call.invisibly(locations)
}
