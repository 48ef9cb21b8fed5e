//! Blending colours.

use super::colours::{colours_in, count};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::plot::colour::Colour;
use crate::plot::lab::{OF_BASE_R, Space};
use crate::stats::interpolation::{Ends, Hermite, evenly_spaced, linear, spline_slopes};
use crate::value::{Kind, Matrix, NA_REAL, Result, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "colorRamp(colors, bias = 1, space = c(\"rgb\", \"Lab\"), \
         interpolate = c(\"linear\", \"spline\"), alpha = FALSE)",
        |call| ramp(call, "function(x) .blend.at(x, channels, bias, lab, spline)"),
    )
    .help("A function that gives the channels of a blend of colours, anywhere from 0 to 1.")
    .example("colorRamp(c(\"red\", \"blue\"))(0.3)"),
    Builtin::new(
        "colorRampPalette(colors, bias = 1, space = c(\"rgb\", \"Lab\"), \
         interpolate = c(\"linear\", \"spline\"), alpha = FALSE)",
        |call| ramp(call, "function(n) .blend.evenly(n, channels, bias, lab, spline)"),
    )
    .help("A function that gives n colours blended from those given.")
    .example("colorRampPalette(c(\"white\", \"blue\"))(4)"),
    Builtin::new(".blend.at(x, channels, bias, lab = FALSE, spline = FALSE)", blend_at),
    Builtin::new(".blend.evenly(n, channels, bias, lab = FALSE, spline = FALSE)", blend_evenly),
];

fn ramp(call: &mut Call, function: &str) -> Result<Value> {
    let (colours, bias) = (colours_in(call, "colors")?, call.arg::<f64>("bias")?);
    if colours.is_empty() || call.value("colors")?.kind() == Kind::List {
        bail!("need at least two non-NA values to interpolate");
    } else if !(bias > 0.0 && bias.is_finite()) {
        bail!("'bias' must be positive");
    }
    let is_lab = call.choice("space")? == "Lab";
    let space = Space::new(OF_BASE_R);
    let level = |colour: Colour, channel: usize| match channel {
        ..3 if is_lab => space.coordinates(colour)[channel],
        _ => f64::from(colour.0[channel]) / 255.0,
    };
    let channels = 3 + usize::from(call.arg::<bool>("alpha")?);
    let mut levels = Vec::new();
    for channel in 0..channels {
        levels.extend(colours.iter().map(|&colour| level(colour, channel)));
    }
    let captured = [
        ("channels", Matrix::new(levels, colours.len(), channels).into()),
        ("bias", bias.into()),
        ("lab", is_lab.into()),
        ("spline", (call.choice("interpolate")? == "spline").into()),
    ];
    call.session.closure(function, captured)
}

/// For each channel, its level from 0 to 255 at each place.
fn blend(call: &mut Call, places: &[f64]) -> Result<Vec<Vec<f64>>> {
    let (channels, bias): (Matrix, f64) = (call.arg("channels")?, call.arg("bias")?);
    let (is_lab, is_spline): (bool, bool) = (call.arg("lab")?, call.arg("spline")?);
    let stops: Vec<f64> =
        evenly_spaced(0.0, 1.0, channels.rows).iter().map(|stop| stop.powf(bias)).collect();
    let along = |levels: &[f64]| {
        let is_curved = is_spline && levels.len() > 2;
        let slopes = is_curved.then(|| spline_slopes(&stops, levels, Ends::Cubic));
        let level = |&place: &f64| match (levels, &slopes) {
            (_, Some(slopes)) if place.is_finite() => {
                Hermite { x: &stops, y: levels, slopes, ends: Ends::Cubic }.at(place, 0)
            }
            _ if levels.is_empty() || !(0.0..=1.0).contains(&place) => NA_REAL,
            ([only], _) => *only,
            _ => linear(&stops, levels, place),
        };
        places.iter().map(level).collect()
    };
    let mut blended: Vec<Vec<f64>> = channels.each_column().map(along).collect();
    if is_lab && let [first, second, third, ..] = &mut blended[..] {
        let space = Space::new(OF_BASE_R);
        for ((a, b), c) in first.iter_mut().zip(second).zip(third) {
            // R keeps five decimals of a converted colour.
            [*a, *b, *c] = space.intensities([*a, *b, *c]).map(|x| (x * 1e5).round() / 1e5);
        }
    }
    blended.iter_mut().flatten().for_each(|level| *level = 255.0 * level.clamp(0.0, 1.0));
    Ok(blended)
}

fn blend_at(call: &mut Call) -> Result<Value> {
    let places: Vector<f64> = call.arg("x")?;
    let channels = blend(call, &places)?;
    Ok(Matrix::new(channels.concat(), places.len(), channels.len()).into())
}

fn blend_evenly(call: &mut Call) -> Result<Value> {
    let count = count(call)?;
    let channels = blend(call, &evenly_spaced(0.0, 1.0, count))?;
    let colour = |i: usize| {
        Colour(
            [0, 1, 2, 3].map(|channel| channels.get(channel).map_or(255, |levels| levels[i] as u8)),
        )
    };
    Ok(Value::texts((0..count).map(|i| colour(i).code(channels.len() > 3))))
}
