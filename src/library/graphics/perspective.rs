//! A matrix as a surface seen in perspective.

use super::coordinates::{numbers, recycled};
use super::draw::Heads;
use super::labels::{labels_of, tick_labels};
use super::pen::Pen;
use super::surfaces::Grid;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::descriptive::sample::curve;
use crate::plot::canvas::{Lettering, Place};
use crate::plot::colour::Colour;
use crate::plot::contour::Surface;
use crate::plot::display::Paint;
use crate::plot::pretty::finite_range;
use crate::plot::scale::Scale;
use crate::value::{Matrix, Result, Value, Vector};
use nalgebra::{Matrix4, RowVector4, Vector3};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("persp(x, ...)")
        .help("Draws a surface in perspective, and gives the matrix of the view.")
        .example("persp(volcano, theta = 30, phi = 20, shade = 0.5)"),
    Builtin::new(
        "persp.default(x = seq(0, 1, length.out = nrow(z)), y = seq(0, 1, \
         length.out = ncol(z)), z, xlim = range(x), ylim = range(y), zlim = range(z, \
         na.rm = TRUE), xlab = NULL, ylab = NULL, zlab = NULL, main = NULL, sub = NULL, \
         theta = 0, phi = 15, r = sqrt(3), d = 1, scale = TRUE, expand = 1, col = \"white\", \
         border = NULL, ltheta = -135, lphi = 0, shade = NA, box = TRUE, axes = TRUE, \
         nticks = 5, ticktype = \"simple\", ...)",
        persp,
    )
    .invisible()
    .inert(&["zlab", "nticks", "ticktype"]),
    Builtin::new("trans3d(x, y, z, pmat, continuous = FALSE, verbose = TRUE)", transform)
        .unsupported(&["continuous"])
        .inert(&["verbose"])
        .help("Where points in space lie on a plot drawn by persp.")
        .example("view <- persp(volcano); points(trans3d(0.5, 0.5, 190, view))"),
];

/// It multiplies a row of x, y, z and 1.
struct View(Matrix4<f64>);

/// The limits of x, y and z.
type Bounds = [[f64; 2]; 3];

impl View {
    /// `scales` bring the box within a unit of its centre.
    fn new(call: &mut Call, bounds: Bounds, scales: [f64; 3]) -> Result<Self> {
        let [theta, phi] = [call.arg::<f64>("theta")?, call.arg("phi")?]
            .map(|degrees| degrees.to_radians().sin_cos());
        let (distance, strength): (f64, f64) = (call.arg("r")?, call.arg("d")?);
        let turned = [
            [theta.1, -theta.0 * phi.0, theta.0 * phi.1],
            [theta.0, theta.1 * phi.0, -theta.1 * phi.1],
            [0.0, phi.1, phi.0],
        ];
        let mut matrix = Matrix4::zeros();
        for (i, j) in (0..3).flat_map(|i| (0..3).map(move |j| (i, j))) {
            matrix[(i, j)] = scales[i] * turned[i][j];
            matrix[(3, j)] -= bounds[i][0].midpoint(bounds[i][1]) * matrix[(i, j)];
        }
        matrix[(3, 2)] -= distance + strength;
        (0..4).for_each(|i| matrix[(i, 3)] = f64::from(i == 3) - matrix[(i, 2)] / strength);
        if !matrix.iter().all(|entry| entry.is_finite()) {
            bail!("invalid viewing parameters");
        }
        Ok(Self(matrix))
    }

    /// Across, up, and how far from the eye.
    fn project(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let seen = RowVector4::new(x, y, z, 1.0) * self.0;
        [seen[0] / seen[3], seen[1] / seen[3], seen[3]]
    }

    fn place(&self, pen: &Pen, point: [f64; 3]) -> Place {
        let [x, y, _] = self.project(point);
        pen.view().place(x, y)
    }
}

/// Bit `d` of `corner` says whether it is at the upper limit in direction `d`.
fn corner(bounds: Bounds, corner: usize) -> [f64; 3] {
    [0, 1, 2].map(|d| bounds[d][corner >> d & 1])
}

/// Each edge of the box, as its direction and the corner at which it starts.
fn edges() -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..3)
        .flat_map(|d| (0..8).filter(move |start| start >> d & 1 == 0).map(move |start| (d, start)))
}

fn persp(call: &mut Call) -> Result<Value> {
    let grid = Grid::of(call)?;
    let (surface, pen) = (grid.surface()?, Pen::new(call)?);
    let [x, y] = pen.limits([pen.range(0, surface.x)?, pen.range(1, surface.y)?])?;
    let bounds = [x, y, grid.heights(call)?];
    if bounds.iter().any(|[low, high]| low >= high) {
        bail!("invalid 'z' limits");
    }
    let mut scales = bounds.map(|[low, high]| 2.0 / (high - low));
    if !call.arg::<bool>("scale")? {
        scales = [scales.into_iter().fold(f64::MAX, f64::min); 3];
    }
    scales[2] *= call.arg::<f64>("expand")?;
    let view = View::new(call, bounds, scales)?;
    let seen: [[f64; 3]; 8] = std::array::from_fn(|i| view.project(corner(bounds, i)));
    pen.without(&["xlim", "ylim"])
        .with("asp", 1)
        .start([0, 1].map(|d| finite_range(seen.map(|corner| corner[d]))))?;

    // An edge is in front of the surface if both faces that meet there look towards the eye.
    let faces_eye = |d: usize, at: usize| {
        let base = at & 1 << d;
        let [a, b, c] =
            [base, base | 1 << ((d + 1) % 3), base | 1 << ((d + 2) % 3)].map(|corner| seen[corner]);
        ((b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])) == (base != 0)
    };
    let is_in_front = |&(d, start): &(usize, usize)| {
        faces_eye((d + 1) % 3, start) && faces_eye((d + 2) % 3, start)
    };
    let ends = |(d, start): (usize, usize)| {
        [start, start | 1 << d].map(|corner| [seen[corner][0], seen[corner][1]])
    };
    let has_box: bool = call.arg("box")?;
    if has_box {
        pen.plain().segments(edges().filter(|edge| !is_in_front(edge)).map(ends))?;
    }
    facets(call, &pen, &view, surface, scales)?;
    if has_box {
        pen.plain().with("lty", "dotted").segments(edges().filter(is_in_front).map(ends))?;
    }
    for d in (0..3).filter(|_| has_box && pen.is_on("axes")) {
        // The axes of x and y go along the lowest edges, and that of z along the leftmost.
        let outermost = |&edge: &(usize, usize)| {
            ends(edge).iter().map(|end| end[usize::from(d < 2)]).sum::<f64>()
        };
        if let Some((_, start)) =
            edges().filter(|edge| edge.0 == d).min_by(|a, b| outermost(a).total_cmp(&outermost(b)))
        {
            axis(call, &pen, &view, bounds, d, start)?;
        }
    }
    pen.without(&["xlab", "ylab"]).annotate()?;
    Ok(Matrix::new(view.0.as_slice().to_vec(), 4, 4).into())
}

/// Paints the cells from the farthest to the nearest.
fn facets(
    call: &mut Call,
    pen: &Pen,
    view: &View,
    surface: Surface,
    scales: [f64; 3],
) -> Result<()> {
    let fills = pen.or("col", "white").fills("col")?;
    let borders = pen.strokes("border")?;
    let shade = call.arg::<f64>("shade")?;
    let [theta, phi] = [call.arg::<f64>("ltheta")?, call.arg("lphi")?]
        .map(|degrees| degrees.to_radians().sin_cos());
    let light = Vector3::new(theta.0 * phi.1, -theta.1 * phi.1, phi.0);
    let depth = |nodes: &[usize; 4]| {
        let [from, to] = [nodes[0], nodes[2]].map(|node| surface.node(node));
        view.project([from[0].midpoint(to[0]), from[1].midpoint(to[1]), 0.0])[2]
    };
    let mut cells: Vec<_> = surface.cells().map(|(i, nodes)| (depth(&nodes), i, nodes)).collect();
    cells.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, i, nodes) in cells {
        let corners = nodes.map(|node| surface.node(node));
        let mut fill = fills[i];
        if shade.is_finite() {
            let [a, b, c, d] = corners.map(|corner| Vector3::from_fn(|i, _| corner[i] * scales[i]));
            let brightness: f64 =
                f64::powf(0.5 + 0.5 * (c - a).cross(&(d - b)).normalize().dot(&light), shade);
            let [red, green, blue, opacity] = fill.intensities().map(f64::from);
            fill = Colour::from_rgb([red, green, blue].map(|level| level * brightness))
                .with_opacity(opacity);
        }
        let places = corners.map(|corner| view.place(pen, corner));
        pen.canvas()?.polygon(&places, Paint { stroke: borders.at(i), fill: fill.visible() });
    }
    Ok(())
}

/// The ticks or the arrow, and the title, beside the edge that runs in direction `d` from `start`.
fn axis(
    call: &mut Call,
    pen: &Pen,
    view: &View,
    bounds: Bounds,
    d: usize,
    start: usize,
) -> Result<()> {
    let (pen, name) = (pen.plain().with("xpd", true), ["x", "y", "z"][d]);
    let at = |value: f64| {
        let mut point = corner(bounds, start);
        point[d] = value;
        view.place(&pen, point)
    };
    let [from, to] = bounds[d].map(at);
    let centre = view.place(&pen, bounds.map(|[low, high]| low.midpoint(high)));
    let middle = [0, 1].map(|i| from[i].midpoint(to[i]));
    let angle = ((to[1] - from[1]) / (to[0] - from[0])).atan();
    let normal = [-angle.sin(), angle.cos()];
    let line =
        pen.character(1.0)[1].copysign((0..2).map(|i| normal[i] * (middle[i] - centre[i])).sum());
    let away = |place: Place, lines: f64| [0, 1].map(|i| place[i] + lines * line * normal[i]);
    let stroke = pen.strokes("col")?.at(0);

    let is_detailed = call.choice_among("ticktype", &["simple", "detailed"])? == "detailed";
    if is_detailed {
        let scale = Scale::between(bounds[d], false, call.arg::<usize>("nticks")?.clamp(1, 100));
        let (ticks, lettering) = (scale.tick_values(0), pen.lettering_of("axis")?);
        for (place, label) in ticks
            .iter()
            .map(|&tick| at(tick))
            .zip(tick_labels(&ticks).iter().flatten())
            .collect::<Vec<_>>()
        {
            pen.canvas()?.line(&[place, away(place, 0.4)], stroke);
            pen.canvas()?.label(away(place, 1.1 + 0.4 * normal[0].abs()), label, lettering);
        }
    } else {
        let end = |share: f64| away([0, 1].map(|i| from[i] + share * (to[i] - from[i])), 0.5);
        let ends = [0.1, 0.9].map(|share| [0, 1].map(|i| pen.view().value_at(i, end(share)[i])));
        pen.arrows([ends], Heads { inches: 0.1, degrees: 10.0, at: [false, true] })?;
    }
    let usual = if call.supplied(name) { call.title(name) } else { name.to_uppercase() };
    let title = call.optional(&format!("{name}lab"))?.unwrap_or(usual.into());
    let lettering = Lettering {
        degrees: if d == 2 { angle.to_degrees().rem_euclid(180.0) } else { angle.to_degrees() },
        ..pen.lettering_of("lab")?
    };
    for title in labels_of(&title)?.iter().flatten().take(1) {
        pen.canvas()?.label(away(middle, if is_detailed { 2.9 } else { 1.2 }), title, lettering);
    }
    Ok(())
}

fn transform(call: &mut Call) -> Result<Value> {
    let matrix: Vector<f64> = call.arg("pmat")?;
    if matrix.len() != 16 {
        bail!("'pmat' must be the 4 x 4 matrix that persp() gives");
    }
    let view = View(Matrix4::from_column_slice(&matrix));
    let [x, y, z] = ["x", "y", "z"].map(|name| numbers(&call.value(name)?));
    let given = [x?, y?, z?];
    let count = given.iter().map(Vector::len).max().unwrap_or(0);
    let [x, y, z] = given.map(|values| recycled(&values, count));
    let seen: Vec<[f64; 3]> =
        x.into_iter().zip(y).zip(z).map(|((x, y), z)| view.project([x, y, z])).collect();
    let [x, y] = [0, 1].map(|d| seen.iter().map(|point| point[d]).collect::<Value>());
    Ok(curve(x, y))
}
