//! Making colours, and taking them apart.

use super::styles::{Cycle, Palette};
use crate::eval::{Builtin, Call};
use crate::plot::colour::Colour;
use crate::system::memory::room_for;
use crate::value::{Dimnames, Factor, Matrix, Result, Text, Value, Vector, number};
use crate::{bail, error};
use rustc_hash::FxHashSet;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("rgb(red, green, blue, alpha, names = NULL, maxColorValue = 1)", rgb)
        .inert(&["red", "blue"])
        .help("Colours from their red, green, blue and opacity.")
        .example("rgb(0, 0, 1, 0.5)"),
    Builtin::new("hsv(h = 1, s = 1, v = 1, alpha)", hsv)
        .help("Colours from their hue, saturation and value.")
        .example("hsv(0.5, 0.5, 0.5)"),
    Builtin::new("hcl(h = 0, c = 35, l = 85, alpha, fixup = TRUE)", hcl)
        .help("Colours from their hue, chroma and luminance.")
        .example("hcl(c(0, 120, 240))"),
    Builtin::new("gray(level, alpha)", grey)
        .help("Greys from 0 (black) to 1 (white).")
        .example("gray(c(0.2, 0.8))"),
    Builtin::new("grey(level, alpha)", grey).help("The same as gray.").example("grey(0.5)"),
    Builtin::new("colors(distinct = FALSE)", names)
        .help("The names of the colours.")
        .example("head(colors())"),
    Builtin::new("colours(distinct = FALSE)", names)
        .help("The same as colors.")
        .example("head(colours())"),
    Builtin::new("col2rgb(col, alpha = FALSE)", channels)
        .help("The red, green and blue of colours, from 0 to 255.")
        .example("col2rgb(\"tomato\")"),
    Builtin::new(
        "adjustcolor(col, alpha.f = 1, red.f = 1, green.f = 1, blue.f = 1, offset = c(0, 0, 0, \
         0), transform)",
        adjust,
    )
    .unsupported(&["transform"])
    .help("Scales the opacity or the channels of colours.")
    .example("adjustcolor(\"blue\", 0.3)"),
    Builtin::new("rgb2hsv(r, g = NULL, b = NULL, maxColorValue = 255)", to_hsv)
        .inert(&["b"])
        .help("The hue, saturation and value of colours, from their red, green and blue.")
        .example("rgb2hsv(col2rgb(\"tomato\"))"),
];

/// The colours that an argument names.
pub fn colours_in(call: &mut Call, name: &str) -> Result<Vec<Colour>> {
    let value = call.value(name)?;
    call.session.state::<Palette>().colours(&value)
}

fn check_shares(values: &[f64], what: &str, most: f64) -> Result<()> {
    match values.iter().find(|value| !(0.0..=most).contains(*value)) {
        Some(&value) => {
            let range = if most == 255.0 { "0:255".into() } else { format!("[0,{most}]") };
            Err(error!("{what} {}, not in {range}", number::spell(value, 6)))
        }
        None => Ok(()),
    }
}

/// Codes, with the call's `alpha`, which goes up to `most`, if it has one. `None` is NA.
pub fn codes(call: &mut Call, colours: Vec<Option<Colour>>, most: f64) -> Result<Value> {
    let opacities = call.optional::<Vector<f64>>("alpha")?.unwrap_or_default();
    check_shares(&opacities, "alpha level", most)?;
    let count = if colours.is_empty() { 0 } else { colours.len().max(opacities.len()) };
    let code = |i: usize| {
        let opacity = i.checked_rem(opacities.len()).map(|i| opacities[i] / most);
        colours[i % colours.len()]
            .map(|colour| colour.with_opacity(opacity.unwrap_or(1.0)).code(opacity.is_some()))
    };
    Ok(Value::texts((0..count).map(code)))
}

/// Three parameters, recycled.
fn triples(call: &mut Call, names: [&str; 3]) -> Result<Vec<[f64; 3]>> {
    let [a, b, c] = names.map(|name| call.arg::<Vector<f64>>(name));
    let columns = [a?, b?, c?];
    let count = if columns.iter().any(Vector::is_empty) {
        0
    } else {
        columns.iter().map(Vector::len).max().unwrap_or(0)
    };
    Ok((0..count).map(|i| columns.each_ref().map(|column| column[i % column.len()])).collect())
}

fn rgb(call: &mut Call) -> Result<Value> {
    let most: f64 = call.arg("maxColorValue")?;
    let levels = if call.supplied("green") || call.supplied("blue") {
        triples(call, ["red", "green", "blue"])?
    } else {
        let matrix: Matrix = call.arg("red")?;
        let (rows, 3..) = matrix.view().shape() else { bail!("at least 3 columns needed") };
        (0..rows).map(|i| [0, 1, 2].map(|j| matrix.at(i, j))).collect()
    };
    check_shares(levels.as_flattened(), "color intensity", most)?;
    let share = |level: f64| if most == 255.0 { level.trunc() } else { level } / most;
    let codes = codes(
        call,
        levels.into_iter().map(|levels| Some(Colour::from_rgb(levels.map(share)))).collect(),
        most,
    )?;
    let names = call.optional::<Vector<Text>>("names")?.filter(|names| names.len() == codes.len());
    Ok(codes.with_names(names))
}

fn hsv(call: &mut Call) -> Result<Value> {
    let parts = triples(call, ["h", "s", "v"])?;
    check_shares(parts.as_flattened(), "", 1.0).map_err(|_| error!("invalid hsv color"))?;
    codes(call, parts.into_iter().map(|[h, s, v]| Some(Colour::from_hsv(h, s, v))).collect(), 1.0)
}

/// `None` for NA, and for a colour that a screen cannot show unless it is to be `fixed`.
pub fn from_hcl([hue, chroma, luminance]: [f64; 3], fixed: bool) -> Option<Colour> {
    let [hue, chroma] = [hue, chroma].map(|part| if part.is_finite() { part } else { 0.0 });
    let intensities = Colour::hcl_intensities(hue, chroma, luminance);
    let can_show =
        intensities.iter().all(|intensity| (-1.5 / 255.0..255.5 / 255.0).contains(intensity));
    (luminance.is_finite() && (fixed || can_show)).then(|| Colour::from_rgb(intensities))
}

fn hcl(call: &mut Call) -> Result<Value> {
    let (parts, fixed) = (triples(call, ["h", "c", "l"])?, call.arg("fixup")?);
    if parts.iter().any(|&[_, chroma, luminance]| {
        chroma < 0.0 || !(luminance.is_nan() || (0.0..=100.0).contains(&luminance))
    }) {
        bail!("invalid hcl color");
    }
    codes(call, parts.into_iter().map(|parts| from_hcl(parts, fixed)).collect(), 1.0)
}

fn grey(call: &mut Call) -> Result<Value> {
    let levels: Vector<f64> = call.arg("level")?;
    check_shares(&levels, "", 1.0).map_err(|_| error!("invalid gray level, must be in [0,1]."))?;
    codes(call, levels.iter().map(|&level| Some(Colour::from_rgb([level; 3]))).collect(), 1.0)
}

fn names(call: &mut Call) -> Result<Value> {
    let (all, mut seen) = (!call.arg::<bool>("distinct")?, FxHashSet::default());
    Ok(Value::texts(
        Colour::named().filter(|(_, colour)| all || seen.insert(*colour)).map(|(name, _)| name),
    ))
}

fn channels(call: &mut Call) -> Result<Value> {
    let (given, count) = (call.value("col")?, 3 + usize::from(call.arg::<bool>("alpha")?));
    let colours = call.session.state::<Palette>().colours(&Factor::spelled_out(given.clone()))?;
    let levels: Value =
        colours.iter().flat_map(|colour| colour.0.into_iter().take(count).map(i32::from)).collect();
    let rows = ["red", "green", "blue", "alpha"].into_iter().take(count).map(Text::from).collect();
    Ok(levels
        .with_dim(&[count, colours.len()])
        .with_dimnames(Dimnames::of_matrix(Some(rows), given.names())))
}

fn adjust(call: &mut Call) -> Result<Value> {
    let factors: [f64; 4] =
        [call.arg("red.f")?, call.arg("green.f")?, call.arg("blue.f")?, call.arg("alpha.f")?];
    let offsets = Cycle::new(call.arg::<Vector<f64>>("offset")?.into_vec(), 0.0);
    let adjusted = |colour: Colour| {
        let [red, green, blue, opacity] =
            [0, 1, 2, 3].map(|i| f64::from(colour.0[i]) / 255.0 * factors[i] + offsets[i]);
        Colour::from_rgb([red, green, blue]).with_opacity(opacity).code(true)
    };
    Ok(Value::texts(colours_in(call, "col")?.into_iter().map(adjusted)))
}

/// The parameter `n`, a number of colours.
pub fn count(call: &mut Call) -> Result<usize> {
    let count = call.arg::<Vector<f64>>("n")?.at(0).unwrap_or(0.0) as usize;
    room_for::<[Text; 4]>(count)?;
    Ok(count)
}

fn to_hsv(call: &mut Call) -> Result<Value> {
    let (first, most): (Value, f64) = (call.value("r")?, call.arg("maxColorValue")?);
    let levels = if call.value("g")?.is_null() {
        first.coerce::<f64>()?.as_chunks::<3>().0.to_vec()
    } else {
        triples(call, ["r", "g", "b"])?
    };
    check_shares(levels.as_flattened(), "color intensity", most)?;
    let convert = |&[red, green, blue]: &[f64; 3]| {
        let top = red.max(green).max(blue);
        let spread = top - red.min(green).min(blue);
        let sixths = match top {
            _ if spread == 0.0 => return [0.0, 0.0, top / most],
            _ if top == red => (green - blue) / spread,
            _ if top == green => 2.0 + (blue - red) / spread,
            _ => 4.0 + (red - green) / spread,
        };
        [(sixths / 6.0).rem_euclid(1.0), spread / top, top / most]
    };
    let rows = ["h", "s", "v"].into_iter().map(Text::from).collect();
    let parts = Matrix::new(levels.iter().flat_map(convert).collect::<Vec<_>>(), 3, levels.len());
    Ok(parts.labelled(Some(rows), first.dimnames().along(1)).into())
}
