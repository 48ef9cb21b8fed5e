//! Palettes: functions that give a number of colours, or the colour at a place from 0 to 1.

use super::colours::{Gradient, code, colours_of};
use super::settings::{Settings, deferred};
use crate::eval::{Builtin, Call};
use crate::plot::colour::Colour;
use crate::stats::interpolation::evenly_spaced;
use crate::value::{Result, Text, Value, Vector};
use crate::{args, bail, error};

const SCHEMES: &str = include_str!("palettes.txt");

/// Each palette has an older name that ends in `_pal`, and an internal that does its work.
macro_rules! palettes {
    ($($name:literal($parameters:literal) $work:expr, $help:literal, $example:literal;)*) => {
        pub const BUILTINS: &[Builtin] = &[$(
            Builtin::new(concat!("pal_", $name, "(", $parameters, ")"), |call| deferred(call, concat!(".", $name)))
                .help($help)
                .example(concat!("pal_", $name, $example)),
            Builtin::new(concat!($name, "_pal(", $parameters, ")"), |call| deferred(call, concat!(".", $name)))
                .help(concat!("The same as pal_", $name, "."))
                .example(concat!($name, "_pal", $example)),
            Builtin::new(concat!(".", $name, "(x, ", $parameters, ")"), $work),
        )*];
    };
}

palettes! {
    "hue"("h = c(0, 360) + 15, c = 100, l = 65, h.start = 0, direction = 1")
        |call| counted(call, hues), "Evenly spaced hues, as ggplot2 gives to groups.", "()(3)";
    "grey"("start = 0.2, end = 0.8") |call| counted(call, greys), "Evenly spaced greys.", "()(3)";
    "brewer"("type = \"seq\", palette = 1, direction = 1")
        |call| counted(call, brewer), "A scheme of ColorBrewer.", "(palette = \"Set1\")(3)";
    "viridis"("alpha = 1, begin = 0, end = 1, direction = 1, option = \"D\"")
        |call| counted(call, viridis), "Colours that also read well in grey.", "()(3)";
    "manual"("values, type = NULL") manual, "The first few of some values.", "(c(\"red\", \"blue\"))(1)";
    "gradient_n"("colours, values = NULL, space = \"Lab\"") |call| blended(call, &["colours"]),
        "Blends between colours.", "(c(\"red\", \"blue\"))(0.5)";
    "seq_gradient"("low = \"#2B6788\", high = \"#90503F\", space = \"Lab\"") |call| blended(call, &["low", "high"]),
        "Blends between two colours.", "(\"red\", \"blue\")(0.5)";
    "div_gradient"("low = \"#2B6788\", mid = \"#CBCBCB\", high = \"#90503F\", space = \"Lab\"")
        |call| blended(call, &["low", "mid", "high"]), "Blends between three colours.", "()(0.25)";
}

pub type Counted = fn(usize, &Settings) -> Result<Vec<Text>>;

fn counted(call: &mut Call, palette: Counted) -> Result<Value> {
    const MOST: usize = 1_000_000;
    match call.arg("x")? {
        count @ 1..MOST => Ok(palette(count, &Settings::supplied(call)?)?.into()),
        _ => bail!("Must request at least one colour from a palette, and fewer than {MOST}."),
    }
}

fn manual(call: &mut Call) -> Result<Value> {
    let (values, count) = (Settings::supplied(call)?.value("values"), call.arg::<usize>("x")?);
    if count > values.len() {
        call.warn(format!(
            "This manual palette can handle a maximum of {} values. You have supplied {count}",
            values.len()
        ))?;
    }
    let positions = call.invoke("seq_len", args![count])?;
    call.invoke("[", args![values.with_names(None), positions])
}

fn blended(call: &mut Call, stops: &[&str]) -> Result<Value> {
    let (settings, mut colours) = (Settings::with_defaults(call)?, Vec::new());
    for stop in stops {
        colours.extend(colours_of(call, &settings.value(stop))?);
    }
    let gradient = Gradient::new(&colours, settings.numbers("values").as_deref())?;
    Ok(Value::texts(
        call.arg::<Vector<f64>>("x")?.iter().map(|&place| gradient.at(place).map(code)),
    ))
}

fn directed(mut colours: Vec<Text>, settings: &Settings) -> Vec<Text> {
    if settings.number("direction") == Some(-1.0) {
        colours.reverse();
    }
    colours
}

pub fn hues(count: usize, settings: &Settings) -> Result<Vec<Text>> {
    let [from, mut to] = settings.pair("h").unwrap_or([15.0, 375.0]);
    if (to - from).rem_euclid(360.0) < 1.0 {
        to -= 360.0 / count as f64;
    }
    let chroma = settings.read("c")?.unwrap_or(100.0);
    let luminance = settings.read("l")?.unwrap_or(65.0);
    let turn = settings.number("h.start").unwrap_or(0.0);
    let colour =
        |hue: f64| code(Colour::from_rgb(Colour::hcl_intensities(hue + turn, chroma, luminance)));
    Ok(directed(evenly_spaced(from, to, count).into_iter().map(colour).collect(), settings))
}

pub fn greys(count: usize, settings: &Settings) -> Result<Vec<Text>> {
    const GAMMA: f64 = 2.2;
    let start: f64 = settings.read("start")?.unwrap_or(0.2);
    let end: f64 = settings.read("end")?.unwrap_or(0.8);
    let lights = evenly_spaced(start.powf(GAMMA), end.powf(GAMMA), count);
    Ok(lights.iter().map(|light| code(Colour::from_rgb([light.powf(1.0 / GAMMA); 3]))).collect())
}

/// The kind, the name and the colours on each line of the table.
fn schemes() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> + Clone {
    SCHEMES.lines().filter(|line| !line.starts_with('#')).filter_map(|line| {
        let (kind, rest) = line.split_once(' ')?;
        let (name, colours) = rest.split_once(' ')?;
        Some((kind, name, colours))
    })
}

/// Past the size of the scheme, colours are NA.
pub fn brewer(count: usize, settings: &Settings) -> Result<Vec<Text>> {
    let wanted = settings.text("type").unwrap_or("seq");
    let mut names: Vec<&str> =
        schemes().filter(|it| wanted.starts_with(it.0)).map(|it| it.1).collect();
    names.dedup();
    let name = match settings.text("palette") {
        Some(name) if schemes().any(|it| it.1 == name && it.0.len() > 1) => name,
        Some(_) => "Greens",
        None => *names
            .get((settings.read::<usize>("palette")?.unwrap_or(1)).wrapping_sub(1))
            .ok_or_else(|| {
                error!(
                    "`type` must be \"seq\", \"div\" or \"qual\", and `palette` one of its schemes."
                )
            })?,
    };
    let sizes = schemes().filter(|it| it.1 == name).map(|it| it.2);
    let fitting =
        sizes.clone().find(|colours| colours.split(' ').count() >= count).or(sizes.last());
    let mut codes = fitting.unwrap_or_default().split(' ').map(|code| format!("#{code}"));
    Ok(directed((0..count).map(|_| codes.next().into()).collect(), settings))
}

pub fn viridis(count: usize, settings: &Settings) -> Result<Vec<Text>> {
    let named =
        |option: &str| schemes().find(|it| it.0.len() == 1 && (it.0 == option || it.1 == option));
    let table = settings.text("option").and_then(named).or(named("D")).unwrap_or_default().2;
    let stops: Vec<Colour> =
        table.split(' ').filter_map(|code| Colour::parse(&format!("#{code}"))).collect();
    let begin = settings.read("begin")?.unwrap_or(0.0);
    let end = settings.read("end")?.unwrap_or(1.0);
    if ![begin, end].iter().all(|place| (0.0..=1.0).contains(place)) {
        bail!("begin and end must be in [0,1]");
    }
    let opacity = settings.number("alpha").unwrap_or(1.0);
    let colour = |place: f64| {
        let position = place * (stops.len() - 1) as f64;
        let below = (position as usize).min(stops.len() - 2);
        let level = |i: usize| {
            let [from, to] = [below, below + 1].map(|stop| f64::from(stops[stop].0[i]));
            (from + (to - from) * (position - below as f64) + 1e-6) as u8
        };
        Text::from(Colour([0, 1, 2, 3].map(level)).with_opacity(opacity).code(true))
    };
    let places =
        if settings.number("direction") == Some(-1.0) { [end, begin] } else { [begin, end] };
    Ok(evenly_spaced(places[0], places[1], count).into_iter().map(colour).collect())
}
