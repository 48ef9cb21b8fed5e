//! Changing colours, and blending them in the CIE Lab space.

use super::settings::Settings;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::library::graphics::labels::labels_of;
use crate::library::graphics::pen::Pen;
use crate::library::graphics::styles::Palette;
use crate::plot::colour::Colour;
use crate::plot::lab::{STANDARD, Space};
use crate::value::{Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("alpha(colour, alpha = NA)", alpha)
        .help("Makes colours partly transparent.")
        .example("alpha(\"red\", 0.5)"),
    Builtin::new("muted(colour, l = 30, c = 70)", muted)
        .help("A darker, duller colour of the same hue.")
        .example("muted(\"red\")"),
    Builtin::new(
        "show_col(colours, labels = TRUE, borders = NULL, cex_label = 1, ncol = NULL)",
        show,
    )
    .invisible()
    .help("Draws colours in a grid, with their names.")
    .example("show_col(pal_hue()(4))"),
];

pub fn colours_of(call: &mut Call, value: &Value) -> Result<Vec<Colour>> {
    call.session.state::<Palette>().colours(value)
}

/// Its code, which gives the opacity only if it is not full.
pub fn code(colour: Colour) -> Text {
    colour.code(!colour.is_opaque()).into()
}

fn alpha(call: &mut Call) -> Result<Value> {
    let (given, opacities) = (call.value("colour")?, call.arg::<Vector<f64>>("alpha")?);
    let (colours, is_missing) = (colours_of(call, &given)?, given.missing_mask());
    let count = if colours.len() == 1 { opacities.len() } else { colours.len() };
    if opacities.len() != 1 && opacities.len() != count {
        bail!("Only one of `colour` and `alpha` can be vectorised");
    }
    let changed = |i: usize| match (colours[i % colours.len()], opacities.cycled(i)) {
        _ if is_missing.get(i % colours.len()) == Some(&true) => None,
        (colour, opacity) if opacity.is_nan() => Some(colour.code(true)),
        (colour, opacity) => {
            Some(colour.with_opacity((255.0 * opacity).round_ties_even() / 255.0).code(true))
        }
    };
    Ok(Value::texts((0..count).map(changed))
        .with_names(given.names().filter(|names| names.len() == count)))
}

fn show(call: &mut Call) -> Result<Value> {
    let (given, options) = (call.value("colours")?, Settings::with_defaults(call)?);
    let square = (given.len() as f64).sqrt().ceil() as usize;
    let columns = options.read("ncol")?.unwrap_or(square).max(1);
    let (x, y): (Vec<f64>, Vec<f64>) =
        (0..given.len()).map(|i| ((i % columns) as f64, -((i / columns) as f64))).unzip();
    let is_dark = |colour: &Colour| colour.0[1] < 128;
    let ink = |colour: &Colour| if is_dark(colour) { "white" } else { "black" };
    let inks = Value::texts(colours_of(call, &given)?.iter().map(ink));
    let pen = Pen::bare(call.session)?.with("asp", 1);
    let rows = given.len().div_ceil(columns) as f64;
    pen.start([Some([-0.5, columns as f64 - 0.5]), Some([0.5 - rows, 0.5])])?;
    let cells = x.iter().zip(&y).map(|(x, y)| [[x - 0.5, x + 0.5], [y - 0.5, y + 0.5]]);
    pen.with("col", given.clone()).with("border", options.value("borders")).rectangles(cells)?;
    if options.is_true("labels") {
        let pen = pen.with("col", inks).with("cex", options.value("cex_label"));
        pen.text(&x, &y, &labels_of(&given)?)?;
    }
    Ok(Value::Null)
}

fn muted(call: &mut Call) -> Result<Value> {
    let given = call.value("colour")?;
    let luminance = call.arg("l")?;
    let chroma = call.arg("c")?;
    let uv = |[x, y, z]: [f64; 3]| [4.0 * x, 9.0 * y].map(|part| part / (x + 15.0 * y + 3.0 * z));
    let space = Space::new(STANDARD);
    let mute = |colour: Colour| {
        let ([u, v], white) = (uv(space.xyz(colour)), uv(space.white));
        let hue = (v - white[1]).atan2(u - white[0]).to_degrees();
        code(Colour::from_rgb(Colour::hcl_intensities(hue, chroma, luminance)))
    };
    Ok(colours_of(call, &given)?.into_iter().map(mute).collect())
}

/// Colours at places from 0 to 1, with even blends between them.
pub struct Gradient {
    places: Vec<f64>,
    space: Space,
    /// Three coordinates in that space, and opacity.
    channels: [Vec<f64>; 4],
}

impl Gradient {
    pub fn new(colours: &[Colour], places: Option<&[f64]>) -> Result<Self> {
        let colours = if let [only] = colours { &[*only; 2] } else { colours };
        if colours.is_empty() {
            bail!("Must provide at least one colour to create a colour ramp");
        }
        let space = Space::new(STANDARD);
        let channel = |colour: Colour, i: usize| match space.coordinates(colour).get(i) {
            Some(&coordinate) => coordinate,
            None => f64::from(colour.0[3]) / 255.0,
        };
        Ok(Self {
            places: places
                .filter(|places| places.len() > 1)
                .map_or(vec![0.0, 1.0], <[f64]>::to_vec),
            channels: [0, 1, 2, 3]
                .map(|i| colours.iter().map(|&colour| channel(colour, i)).collect()),
            space,
        })
    }

    /// `None` outside the gradient.
    pub fn at(&self, place: f64) -> Option<Colour> {
        let after = self
            .places
            .iter()
            .skip(1)
            .position(|&end| place <= end)
            .filter(|_| place >= self.places[0])?;
        let (from, to) = (self.places[after], self.places[after + 1]);
        let within = if to > from { (place - from) / (to - from) } else { 0.0 };
        let gaps = self.channels[0].len() - 1;
        let position = (after as f64 + within) / (self.places.len() - 1) as f64 * gaps as f64;
        let below = (position as usize).min(gaps - 1);
        let blend = |i: usize| {
            let [from, to] = [below, below + 1].map(|stop| self.channels[i][stop]);
            from + (to - from) * (position - below as f64)
        };
        let intensities = self.space.intensities([0, 1, 2].map(blend));
        Some(Colour::from_rgb(intensities).with_opacity(blend(3)))
    }
}
