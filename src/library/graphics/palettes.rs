//! Ready-made sets of colours.

use super::colours::{codes, colours_in, count, from_hcl};
use super::styles::{Palette, USUAL_PALETTE};
use crate::eval::{Builtin, Call};
use crate::plot::colour::Colour;
use crate::stats::interpolation::evenly_spaced;
use crate::value::{Result, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("palette(value)", palette)
        .help("Reads or sets the colours that the numbers 1, 2, 3 stand for.")
        .example("palette(\"Okabe-Ito\"); palette()"),
    Builtin::new(
        "palette.colors(n = NULL, palette = \"Okabe-Ito\", alpha, recycle = FALSE, names = FALSE)",
        palette_colours,
    )
    .unsupported(&["names"])
    .inert(&["alpha", "recycle"])
    .help("Distinct colours for groups.")
    .example("palette.colors(3)"),
    Builtin::new("palette.pals()", |_| Ok(Value::texts(SETS.iter().map(|(name, _)| *name))))
        .help("The palettes that palette and palette.colors have.")
        .example("palette.pals()"),
    Builtin::new(
        "rainbow(n, s = 1, v = 1, start = 0, end = max(1, n - 1)/n, alpha, rev = FALSE)",
        rainbow,
    )
    .inert(&["alpha", "rev"])
    .help("Colours evenly around the circle of hues.")
    .example("rainbow(4)"),
    Builtin::new("heat.colors(n, alpha, rev = FALSE)", heat)
        .help("Colours from red through yellow to white.")
        .example("heat.colors(4)"),
    Builtin::new("terrain.colors(n, alpha, rev = FALSE)", terrain)
        .help("Colours from green through brown to white.")
        .example("terrain.colors(4)"),
    Builtin::new("topo.colors(n, alpha, rev = FALSE)", topographic)
        .help("Colours from blue through green to yellow.")
        .example("topo.colors(4)"),
    Builtin::new("cm.colors(n, alpha, rev = FALSE)", cyan_to_magenta)
        .help("Colours from cyan through white to magenta.")
        .example("cm.colors(5)"),
    Builtin::new(
        "gray.colors(n, start = 0.3, end = 0.9, gamma = 2.2, alpha, rev = FALSE)",
        grey_colours,
    )
    .help("Greys that look evenly spaced.")
    .example("gray.colors(3)"),
    Builtin::new(
        "grey.colors(n, start = 0.3, end = 0.9, gamma = 2.2, alpha, rev = FALSE)",
        grey_colours,
    )
    .help("The same as gray.colors.")
    .example("grey.colors(3)"),
    Builtin::new(
        "hcl.colors(n, palette = \"viridis\", alpha = NULL, rev = FALSE, fixup = TRUE)",
        hcl_colours,
    )
    .help("Colours along a path that looks even to the eye.")
    .example("hcl.colors(5, \"Blues\")"),
    Builtin::new("hcl.pals(type = NULL)", path_names)
        .help("The palettes that hcl.colors has.")
        .example("hcl.pals()"),
];

/// The published colours of R, ggplot2, Okabe and Ito, Cynthia Brewer, and Tableau.
const SETS: &[(&str, &str)] = &[
    ("R3", "#000000 #FF0000 #00CD00 #0000FF #00FFFF #FF00FF #FFFF00 #BEBEBE"),
    ("R4", USUAL_PALETTE),
    ("ggplot2", "#000000 #F8766D #00BA38 #619CFF #00BFC4 #F564E3 #B79F00 #9E9E9E"),
    ("Okabe-Ito", "#000000 #E69F00 #56B4E9 #009E73 #F0E442 #0072B2 #D55E00 #CC79A7 #999999"),
    ("Set 1", "#E41A1C #377EB8 #4DAF4A #984EA3 #FF7F00 #FFFF33 #A65628 #F781BF #999999"),
    ("Set 2", "#66C2A5 #FC8D62 #8DA0CB #E78AC3 #A6D854 #FFD92F #E5C494 #B3B3B3"),
    ("Dark 2", "#1B9E77 #D95F02 #7570B3 #E7298A #66A61E #E6AB02 #A6761D #666666"),
    (
        "Tableau 10",
        "#4E79A7 #F28E2B #E15759 #76B7B2 #59A14F #EDC948 #B07AA1 #FF9DA7 #9C755F #BAB0AC",
    ),
];

/// A path through hue, chroma and luminance, as in Zeileis and others (2020), "colorspace".
enum Path {
    /// Around the hues, at this chroma and luminance.
    Qualitative(f64, f64),
    Sequential(Ramp),
    /// From the ramp's first hue to a neutral middle, and back out at its second.
    Diverging(Ramp),
    /// Two ramps, each from one end to the middle.
    TwoArmed(Ramp, Ramp),
}

struct Ramp {
    hue: [f64; 2],
    /// At the start, at its peak (0 if it has none), and at the end.
    chroma: [f64; 3],
    luminance: [f64; 2],
    /// What bends the course of chroma, and of luminance.
    powers: [f64; 2],
}

const fn ramp(hue: [f64; 2], chroma: [f64; 3], luminance: [f64; 2], powers: [f64; 2]) -> Ramp {
    Ramp { hue, chroma, luminance, powers }
}

#[rustfmt::skip]
const PATHS: &[(&str, Path)] = &[
    ("Pastel 1", Path::Qualitative(35.0, 85.0)),
    ("Dark 2",   Path::Qualitative(50.0, 60.0)),
    ("Dark 3",   Path::Qualitative(80.0, 60.0)),
    ("Set 2",    Path::Qualitative(60.0, 70.0)),
    ("Grays",    Path::Sequential(ramp([0.0, 0.0],     [0.0, 0.0, 0.0],     [10.0, 98.0], [1.3, 1.3]))),
    ("Viridis",  Path::Sequential(ramp([300.0, 75.0],  [40.0, 0.0, 95.0],   [15.0, 90.0], [1.0, 1.1]))),
    ("Plasma",   Path::Sequential(ramp([-100.0, 100.0], [60.0, 0.0, 100.0], [15.0, 95.0], [2.0, 0.9]))),
    ("Inferno",  Path::Sequential(ramp([-100.0, 85.0], [0.0, 120.0, 65.0],  [1.0, 98.0],  [1.1, 0.9]))),
    ("Heat",     Path::Sequential(ramp([0.0, 90.0],    [80.0, 0.0, 30.0],   [30.0, 90.0], [0.2, 2.0]))),
    ("Terrain",  Path::Sequential(ramp([130.0, 0.0],   [80.0, 0.0, 0.0],    [60.0, 95.0], [0.1, 1.0]))),
    ("YlOrRd",   Path::Sequential(ramp([5.0, 85.0],    [75.0, 180.0, 40.0], [25.0, 99.0], [1.6, 1.3]))),
    ("Blues",    Path::Sequential(ramp([260.0, 220.0], [45.0, 70.0, 5.0],   [25.0, 98.0], [1.2, 1.3]))),
    ("Reds",     Path::Sequential(ramp([0.0, 35.0],    [65.0, 150.0, 5.0],  [20.0, 97.0], [1.1, 1.3]))),
    ("Greens",   Path::Sequential(ramp([135.0, 115.0], [35.0, 70.0, 5.0],   [25.0, 98.0], [1.0, 1.5]))),
    ("Rocket",   Path::Sequential(ramp([-70.0, 60.0], [0.0, 130.0, 10.0], [2.0, 97.0], [0.8, 0.8]))),
    ("Mako",     Path::Sequential(ramp([325.0, 130.0], [0.0, 70.0, 18.0], [2.0, 95.0], [1.0, 1.0]))),
    ("YlOrBr",   Path::Sequential(ramp([20.0, 85.0], [50.0, 150.0, 20.0], [25.0, 99.0], [1.3, 1.5]))),
    ("OrRd",     Path::Sequential(ramp([0.0, 60.0], [90.0, 135.0, 10.0], [25.0, 97.0], [1.0, 1.5]))),
    ("Oranges",  Path::Sequential(ramp([20.0, 55.0], [70.0, 150.0, 10.0], [30.0, 97.0], [1.2, 1.3]))),
    ("YlGn",     Path::Sequential(ramp([160.0, 85.0], [25.0, 70.0, 20.0], [25.0, 99.0], [1.2, 1.6]))),
    ("YlGnBu",   Path::Sequential(ramp([270.0, 90.0], [40.0, 90.0, 25.0], [15.0, 99.0], [2.0, 1.5]))),
    ("Purples",  Path::Sequential(ramp([275.0, 270.0], [55.0, 70.0, 5.0], [20.0, 99.0], [1.3, 1.3]))),
    ("BuPu",     Path::Sequential(ramp([320.0, 200.0], [40.0, 65.0, 5.0], [15.0, 98.0], [1.2, 1.3]))),
    ("Blue-Red", Path::Diverging(ramp([260.0, 0.0],    [80.0, 0.0, 0.0],    [30.0, 90.0], [1.5, 1.5]))),
    ("Blue-Red 2", Path::Diverging(ramp([260.0, 0.0], [100.0, 0.0, 0.0], [50.0, 90.0], [1.0, 1.0]))),
    ("Blue-Red 3", Path::Diverging(ramp([255.0, 12.0], [50.0, 80.0, 0.0], [20.0, 97.0], [1.0, 1.3]))),
    ("Green-Brown", Path::Diverging(ramp([180.0, 55.0], [40.0, 65.0, 0.0], [25.0, 97.0], [0.8, 1.4]))),
    ("RdBu", Path::TwoArmed(
        ramp([20.0, 20.0], [60.0, 125.0, 0.0], [20.0, 98.0], [1.4, 1.2]),
        ramp([230.0, 230.0], [50.0, 90.0, 0.0], [15.0, 98.0], [1.5, 1.5]),
    )),
    ("RdYlBu", Path::TwoArmed(
        ramp([10.0, 85.0], [105.0, 150.0, 45.0], [35.0, 98.0], [1.5, 1.2]),
        ramp([260.0, 85.0], [70.0, 10.0, 45.0], [35.0, 98.0], [0.6, 1.2]),
    )),
    ("RdYlGn", Path::TwoArmed(
        ramp([10.0, 85.0], [105.0, 150.0, 45.0], [35.0, 98.0], [1.5, 1.2]),
        ramp([140.0, 85.0], [50.0, 75.0, 45.0], [35.0, 98.0], [0.8, 1.2]),
    )),
    ("Spectral", Path::TwoArmed(
        ramp([0.0, 85.0], [90.0, 120.0, 45.0], [37.0, 98.0], [1.0, 1.2]),
        ramp([270.0, 85.0], [65.0, 0.0, 45.0], [37.0, 98.0], [1.0, 1.2]),
    )),
    ("Zissou 1", Path::TwoArmed(
        ramp([218.0, 71.0], [46.0, 33.0, 88.0], [59.0, 82.0], [0.2, 1.0]),
        ramp([12.0, 71.0], [165.0, 0.0, 88.0], [52.0, 82.0], [3.0, 1.0]),
    )),
    ("Temps", Path::TwoArmed(
        ramp([191.0, 80.0], [43.0, 57.0, 50.0], [55.0, 89.0], [1.6, 1.0]),
        ramp([-4.0, 80.0], [78.0, 85.0, 50.0], [54.0, 89.0], [1.0, 1.0]),
    )),
];

fn path_names(call: &mut Call) -> Result<Value> {
    let kinds = ["qualitative", "sequential", "diverging", "divergingx"];
    let wanted =
        call.optional::<String>("type")?.map(|_| call.choice_among("type", &kinds)).transpose()?;
    let kind_of = |path: &Path| match path {
        Path::Qualitative(..) => kinds[0],
        Path::Sequential(_) => kinds[1],
        Path::Diverging(_) => kinds[2],
        Path::TwoArmed(..) => kinds[3],
    };
    let paths = PATHS.iter().filter(|(_, path)| wanted.is_none_or(|kind| kind == kind_of(path)));
    Ok(Value::texts(paths.map(|(name, _)| *name)))
}

impl Ramp {
    /// Hue, chroma and luminance, from a `strength` of 1 at the start to 0 at the end.
    fn at(&self, strength: f64) -> [f64; 3] {
        let between = |[start, end]: [f64; 2], share: f64| end - (end - start) * share;
        let ([start, peak, end], bent) = (self.chroma, strength.powf(self.powers[0]));
        let turn = 1.0 / (1.0 + (peak - start).abs() / (peak - end).abs());
        let chroma = match peak {
            0.0 => between([start, end], bent),
            _ if bent <= turn => between([peak, end], bent / turn),
            _ => between([start, peak], (bent - turn) / (1.0 - turn)),
        };
        [
            between(self.hue, strength),
            chroma,
            between(self.luminance, strength.powf(self.powers[1])),
        ]
    }
}

/// The entry whose name begins with `wanted`, apart from case, blanks and punctuation.
fn find<'a, T>(table: &'a [(&str, T)], wanted: &str) -> Result<&'a T> {
    let bare = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let found = table.iter().find(|(name, _)| bare(name).starts_with(&bare(wanted)));
    found.map(|(_, entry)| entry).ok_or_else(|| {
        let names: Vec<&str> = table.iter().map(|(name, _)| *name).collect();
        error!("'palette' does not correspond to any given palette")
            .hint(format!("betahat has {}", names.join(", ")))
    })
}

fn named_set(name: &str) -> Result<Vec<Colour>> {
    let name = if name == "default" { "R4" } else { name };
    Ok(find(SETS, name)?.split(' ').filter_map(Colour::parse).collect())
}

fn palette(call: &mut Call) -> Result<Value> {
    let before = Value::texts(call.session.state::<Palette>().0.iter().map(Colour::to_string));
    let colours = match call.optional::<Value>("value")? {
        None => return Ok(before),
        Some(value) => value.as_str().map_or_else(|| colours_in(call, "value"), named_set)?,
    };
    if !colours.is_empty() {
        *call.session.state() = Palette(colours.into());
    }
    call.invisibly(before)
}

fn palette_colours(call: &mut Call) -> Result<Value> {
    let set = named_set(&call.arg::<String>("palette")?)?;
    let mut count = if call.value("n")?.is_null() { set.len() } else { count(call)? };
    if count > set.len() && !call.arg::<bool>("recycle")? {
        count = set.len();
        call.warn(format!("'n' set to {count}, the maximum available for this palette"))?;
    }
    codes(call, set.into_iter().map(Some).cycle().take(count).collect(), 1.0)
}

/// Codes, under the call's `rev` and `alpha`.
fn finished(
    call: &mut Call,
    colours: impl IntoIterator<Item = impl Into<Option<Colour>>>,
) -> Result<Value> {
    let mut colours: Vec<Option<Colour>> = colours.into_iter().map(Into::into).collect();
    if call.arg("rev")? {
        colours.reverse();
    }
    codes(call, colours, 1.0)
}

/// `count` colours on a straight line through hue, saturation and value.
fn hsv_line(from: [f64; 3], to: [f64; 3], count: usize) -> impl Iterator<Item = Colour> {
    let [hue, saturation, value] = [0, 1, 2].map(|i| evenly_spaced(from[i], to[i], count));
    (0..count).map(move |i| Colour::from_hsv(hue[i] % 1.0, saturation[i], value[i]))
}

fn rainbow(call: &mut Call) -> Result<Value> {
    let count = count(call)?;
    let saturation: f64 = call.arg("s")?;
    let value: f64 = call.arg("v")?;
    let start: f64 = call.arg("start")?;
    let end = call.given("end")?.unwrap_or((count.max(2) - 1) as f64 / count.max(1) as f64);
    if start == end || ![start, end].iter().all(|hue| (0.0..=1.0).contains(hue)) {
        bail!("'start' and 'end' must be distinct and in [0, 1].");
    }
    finished(
        call,
        hsv_line(
            [start, saturation, value],
            [end + f64::from(start > end), saturation, value],
            count,
        ),
    )
}

fn heat(call: &mut Call) -> Result<Value> {
    let (count, yellow) = (count(call)?, 1.0 / 6.0);
    let (pale, palest) = (count / 4, 1.0 / (2 * (count / 4)) as f64);
    let fading = hsv_line([yellow, 1.0 - palest, 1.0], [yellow, palest, 1.0], pale);
    finished(call, hsv_line([0.0, 1.0, 1.0], [yellow, 1.0, 1.0], count - pale).chain(fading))
}

fn terrain(call: &mut Call) -> Result<Value> {
    let (count, yellow) = (count(call)?, [2.0 / 12.0, 1.0, 0.9]);
    let heights = hsv_line(yellow, [0.0, 0.0, 0.95], count - count / 2 + 1).skip(1);
    finished(call, hsv_line([4.0 / 12.0, 1.0, 0.65], yellow, count / 2).chain(heights))
}

fn topographic(call: &mut Call) -> Result<Value> {
    let count = count(call)?;
    let band = |from: f64, to: f64, saturation, count| {
        hsv_line([from / 60.0, 1.0, 1.0], [to / 60.0, saturation, 1.0], count)
    };
    let sea = band(43.0, 31.0, 1.0, count - 2 * (count / 3));
    finished(
        call,
        sea.chain(band(23.0, 11.0, 1.0, count / 3)).chain(band(10.0, 6.0, 0.3, count / 3)),
    )
}

fn cyan_to_magenta(call: &mut Call) -> Result<Value> {
    let count = count(call)?;
    let (half, palest) = (count / 2, if count % 2 == 0 { 0.5 / (count / 2) as f64 } else { 0.0 });
    let magentas = hsv_line([10.0 / 12.0, 0.0, 1.0], [10.0 / 12.0, 0.5, 1.0], half + 1).skip(1);
    finished(call, hsv_line([0.5, 0.5, 1.0], [0.5, palest, 1.0], count - half).chain(magentas))
}

fn grey_line(count: usize, start: f64, end: f64, gamma: f64) -> impl Iterator<Item = Colour> {
    evenly_spaced(start.powf(gamma), end.powf(gamma), count)
        .into_iter()
        .map(move |light| Colour::from_rgb([light.powf(1.0 / gamma); 3]))
}

/// The usual fills for several categories.
pub fn greys(count: usize) -> Value {
    Value::texts(grey_line(count, 0.3, 0.9, 2.2).map(|grey| grey.code(false)))
}

fn grey_colours(call: &mut Call) -> Result<Value> {
    let greys = grey_line(count(call)?, call.arg("start")?, call.arg("end")?, call.arg("gamma")?);
    finished(call, greys)
}

fn hcl_colours(call: &mut Call) -> Result<Value> {
    let (count, fixed) = (count(call)?, call.arg("fixup")?);
    let parts: Vec<[f64; 3]> = match find(PATHS, &call.arg::<String>("palette")?)? {
        &Path::Qualitative(chroma, luminance) => {
            (0..count).map(|i| [360.0 * i as f64 / count as f64, chroma, luminance]).collect()
        }
        Path::Sequential(ramp) => {
            evenly_spaced(1.0, 0.0, count).into_iter().map(|strength| ramp.at(strength)).collect()
        }
        Path::TwoArmed(left, right) => {
            let at = |strength: f64| if strength < 0.0 { right } else { left }.at(strength.abs());
            evenly_spaced(1.0, -1.0, count).into_iter().map(at).collect()
        }
        Path::Diverging(ramp) => {
            let at = |strength: f64| {
                let [_, chroma, luminance] = ramp.at(strength.abs());
                [ramp.hue[usize::from(strength < 0.0)], chroma, luminance]
            };
            evenly_spaced(1.0, -1.0, count).into_iter().map(at).collect()
        }
    };
    finished(call, parts.into_iter().map(|parts| from_hcl(parts, fixed)))
}
