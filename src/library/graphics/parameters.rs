//! `par`: the graphical parameters of a device.

use super::device::{self, Device};
use super::styles::{Palette, line_type_name, line_types};
use crate::error;
use crate::eval::{Builtin, Call};
use crate::plot::canvas::Canvas;
use crate::plot::geometry::{
    CHARACTER, Margins, POINTS_PER_INCH, Panels, Region, centred, extent, fractions,
};
use crate::plot::scale::Scale;
use crate::value::{Argument, Error, Kind, NA_REAL, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[Builtin::new("par(..., no.readonly = FALSE)", par)
    .inert(&["no.readonly"])
    .help("Reads or sets graphical parameters, such as panels and margins.")
    .example("par(mfrow = c(1, 2)); par(\"mar\")")];

/// In the order in which `par()` lists them.
const NAMES: &str = "xlog ylog adj ann ask bg bty cex cex.axis cex.lab cex.main cex.sub cin col \
    col.axis col.lab col.main col.sub cra crt csi cxy din err family fg fig fin font font.axis \
    font.lab font.main font.sub lab las lend lheight ljoin lmitre lty lwd mai mar mex mfcol mfg \
    mfrow mgp mkh new oma omd omi page pch pin plt ps pty smo srt tck tcl usr xaxp xaxs xaxt xpd \
    yaxp yaxs yaxt ylbias";

const READ_ONLY: [&str; 6] = ["cin", "cra", "csi", "cxy", "din", "page"];

/// These change nothing that we draw, and give a warning.
pub const IGNORED: [&str; 8] =
    ["family", "ljoin", "lmitre", "vfont", "ylbias", "show.given", "bar.bg", "axlabels"];

pub const MOST_PANELS: usize = 40_000;

pub fn names() -> impl Iterator<Item = &'static str> {
    NAMES.split(' ')
}

/// The first value of a parameter that the canvas does not hold.
fn initial(name: &str) -> Option<Value> {
    Some(match name {
        "adj" => 0.5.into(),
        "ann" => true.into(),
        "ask" | "xpd" => false.into(),
        "bg" => "transparent".into(),
        "bty" => "o".into(),
        "cex.axis" | "cex.lab" | "cex.sub" | "lheight" | "lwd" | "smo" => 1.0.into(),
        "cex.main" => 1.2.into(),
        "col" | "col.axis" | "col.lab" | "col.main" | "col.sub" | "fg" => "black".into(),
        "crt" | "srt" => 0.0.into(),
        "err" | "las" => 0.into(),
        "family" => "".into(),
        "font" | "font.axis" | "font.lab" | "font.sub" | "pch" => 1.into(),
        "font.main" => 2.into(),
        "lab" => vec![5, 5, 7].into(),
        "lend" | "ljoin" => "round".into(),
        "lmitre" => 10.0.into(),
        "lty" => "solid".into(),
        "mgp" => vec![3.0, 1.0, 0.0].into(),
        "mkh" => 0.001.into(),
        "tck" => NA_REAL.into(),
        "tcl" => (-0.5).into(),
        "xaxs" | "yaxs" => "r".into(),
        "xaxt" | "yaxt" => "s".into(),
        "ylbias" => 0.2.into(),
        _ => return None,
    })
}

/// A parameter that the canvas does not hold, or NULL.
pub fn stored(device: &Device, name: &str) -> Value {
    device.parameters.borrow().get(name).cloned().or_else(|| initial(name)).unwrap_or_default()
}

fn get(device: &Device, name: &str) -> Value {
    let canvas = device.canvas.borrow();
    let Canvas { geometry, frame, scales, .. } = &*canvas;
    let (now, character) = (geometry.frame(), CHARACTER.map(|share| share * geometry.point_size));
    let inches =
        |points: &[f64]| points.iter().map(|length| length / POINTS_PER_INCH).collect::<Value>();
    let flat = |region: Region| Value::from(region.concat());
    let [rows, columns] = geometry.panels.shape().map(|count| count as i32);
    match name {
        "xlog" | "ylog" => scales[direction(name)].log.into(),
        "xaxp" | "yaxp" => scales[direction(name)].ticks.to_vec().into(),
        "usr" => flat(scales.map(|scale| scale.edges)),
        "cex" => geometry.cex.into(),
        "mex" => geometry.mex.into(),
        "ps" => (geometry.point_size as i32).into(),
        "cin" => inches(&character),
        "cra" => {
            character.iter().map(|side| side * device.output.borrow().pixels_per_point()).collect()
        }
        "csi" => inches(&[character[1] * geometry.cex]),
        "cxy" => (0..2).map(|d| character[d] * canvas.units_per_point()[d].abs()).collect(),
        "din" => inches(&geometry.size),
        "fin" => inches(&extent(now.figure)),
        "pin" => inches(&extent(frame.plot)),
        "omd" => flat(fractions(now.page, now.inner)),
        "fig" => flat(fractions(now.inner, now.figure)),
        "plt" => flat(fractions(frame.figure, frame.plot)),
        "mar" => geometry.margins.in_lines(now.line).to_vec().into(),
        "oma" => geometry.outer_margins.in_lines(now.line).to_vec().into(),
        "mai" => inches(&geometry.margins.in_points(now.line)),
        "omi" => inches(&geometry.outer_margins.in_points(now.line)),
        "mfrow" | "mfcol" => vec![rows, columns].into(),
        "mfg" => {
            let [[column, _], [row, _]] = geometry.panels.cells[geometry.panel];
            vec![row as i32 + 1, column as i32 + 1, rows, columns].into()
        }
        "new" => device.overlays.get().into(),
        "page" => (canvas.page.is_none() || canvas.is_full() && !device.overlays.get()).into(),
        "pty" => if geometry.square { "s" } else { "m" }.into(),
        _ => stored(device, name),
    }
}

/// 0 for a name that begins with x, and 1 for one that begins with y.
fn direction(name: &str) -> usize {
    usize::from(name.starts_with('y'))
}

/// A value on its way to a parameter.
struct Request<'a> {
    name: &'a str,
    value: &'a Value,
}

impl Request<'_> {
    fn invalid(&self) -> Error {
        error!("invalid value specified for graphical parameter \"{}\"", self.name)
    }

    fn check_length(&self, length: usize) -> Result<()> {
        if self.value.len() != length {
            return Err(error!("graphical parameter \"{}\" has the wrong length", self.name)
                .hint(format!("it takes {length}, and was given {}", self.value.len())));
        }
        Ok(())
    }

    /// Finite numbers, none less than `least`.
    fn numbers<const N: usize>(&self, least: f64) -> Result<[f64; N]> {
        self.check_length(N)?;
        let numbers = self
            .value
            .coerce::<f64>()
            .ok()
            .filter(|numbers| numbers.iter().all(|x| x.is_finite() && *x >= least));
        numbers.and_then(|numbers| numbers[..].try_into().ok()).ok_or_else(|| self.invalid())
    }

    fn positive(&self) -> Result<f64> {
        Ok(self.numbers::<1>(f64::MIN_POSITIVE)?[0])
    }

    fn flag(&self) -> Result<bool> {
        self.check_length(1).map(|()| self.value.is_true())
    }

    fn region(&self) -> Result<Region> {
        let [left, right, bottom, top] = self.numbers(-1e-9)?;
        (left < right && bottom < top)
            .then_some([[left, right], [bottom, top]])
            .ok_or_else(|| self.invalid())
    }

    fn points<const N: usize>(&self) -> Result<[f64; N]> {
        Ok(self.numbers(0.0)?.map(|inches| inches * POINTS_PER_INCH))
    }

    /// Sets a parameter that the canvas holds.
    fn reshape(&self, canvas: &mut Canvas, device: &Device) -> Result<()> {
        let Canvas { geometry, scales, page, .. } = canvas;
        let now = geometry.frame();
        match self.name {
            "xlog" | "ylog" => scales[direction(self.name)].log = self.flag()?,
            "xaxp" | "yaxp" => scales[direction(self.name)].ticks = self.numbers(f64::MIN)?,
            "usr" => {
                let [left, right, bottom, top] = self.numbers(f64::MIN)?;
                if left == right || bottom == top {
                    return Err(self.invalid());
                }
                *scales = [0, 1]
                    .map(|d| Scale::between([[left, right], [bottom, top]][d], scales[d].log, 5));
            }
            "cex" => geometry.cex = self.positive()?,
            "mex" => geometry.mex = self.positive()?,
            "ps" => geometry.point_size = self.positive()?,
            "new" => device.overlays.set(self.flag()? && page.is_some()),
            "mar" => geometry.margins = Margins::Lines(self.numbers(0.0)?),
            "mai" => geometry.margins = Margins::Points(self.points()?),
            "oma" => geometry.outer_margins = Margins::Lines(self.numbers(0.0)?),
            "omi" => geometry.outer_margins = Margins::Points(self.points()?),
            "omd" => {
                let [[left, right], [bottom, top]] = self.region()?;
                let [width, height] = geometry.size;
                geometry.outer_margins = Margins::Points([
                    bottom * height,
                    left * width,
                    (1.0 - top) * height,
                    (1.0 - right) * width,
                ]);
            }
            "pty" => {
                geometry.square =
                    self.value.as_str().ok_or_else(|| self.invalid())?.starts_with('s')
            }
            "plt" => geometry.placed_plot = Some(self.region()?),
            "pin" => {
                geometry.placed_plot =
                    Some(fractions(now.figure, centred(now.figure, self.points()?)))
            }
            "fig" | "fin" => {
                let figure = if self.name == "fig" {
                    self.region()?
                } else {
                    fractions(now.inner, centred(now.inner, self.points()?))
                };
                (geometry.placed_figure, geometry.panels, geometry.panel) =
                    (Some(figure), Panels::grid(1, 1, true), 0);
            }
            "mfrow" | "mfcol" => match self.numbers(1.0)? {
                [rows, columns] if rows * columns > MOST_PANELS as f64 => {
                    return Err(self.invalid());
                }
                [rows, columns] => geometry.divide(Panels::grid(
                    rows as usize,
                    columns as usize,
                    self.name == "mfrow",
                )),
            },
            _ => {
                let place = self.value.coerce::<f64>()?;
                let [row, column] =
                    [0, 1].map(|i| (place.at(i).unwrap_or(0.0) as usize).wrapping_sub(1));
                let covers = |[across, down]: &[[usize; 2]; 2]| {
                    (across[0]..=across[1]).contains(&column) && (down[0]..=down[1]).contains(&row)
                };
                geometry.panel =
                    geometry.panels.cells.iter().position(covers).ok_or_else(|| self.invalid())?;
                device.overlays.set(true);
            }
        }
        if matches!(self.name, "mar" | "mai" | "pty") {
            geometry.placed_plot = None;
        }
        if matches!(self.name, "oma" | "omi" | "omd") {
            geometry.panel = geometry.panels.cells.len() - 1;
        }
        if !matches!(self.name, "cex" | "ps" | "usr" | "new" | "xlog" | "ylog" | "xaxp" | "yaxp") {
            canvas.refit();
        }
        Ok(())
    }

    /// The value as `par` gives it back, for a parameter that starts as `initial`.
    fn normalised(&self, initial: &Value, palette: &Palette) -> Result<Value> {
        self.check_length(initial.len())?;
        Ok(match self.name {
            name if name.starts_with("col") || matches!(name, "fg" | "bg") => {
                palette.colours(self.value)?[0].to_string().into()
            }
            "lty" => line_type_name(line_types(self.value)?[0]).into(),
            "lend" | "ljoin" | "pch" if self.value.kind() == Kind::Text => {
                self.value.clone().bare()
            }
            "lend" => ["round", "butt", "square"][self.numbers::<1>(0.0)?[0] as usize % 3].into(),
            "ljoin" => ["round", "mitre", "bevel"][self.numbers::<1>(0.0)?[0] as usize % 3].into(),
            _ if (initial.kind() == Kind::Text) != (self.value.kind() == Kind::Text) => {
                return Err(self.invalid());
            }
            _ => self.value.clone().bare().coerce_to(initial.kind())?,
        })
    }
}

pub fn set(call: &mut Call, device: &Device, name: &str, value: &Value) -> Result<()> {
    let Some(name) = names().find(|known| *known == name) else { return Ok(()) };
    if READ_ONLY.contains(&name) {
        return call.warn(format!("graphical parameter \"{name}\" cannot be set"));
    }
    let request = Request { name, value };
    let Some(initial) = initial(name) else {
        return request.reshape(&mut device.canvas.borrow_mut(), device);
    };
    let value = request.normalised(&initial, call.session.state())?;
    if IGNORED.contains(&name) && !value.identical(&initial) {
        call.warn(format!("betahat ignores the graphical parameter \"{name}\""))?;
    }
    let mut parameters = device.parameters.borrow_mut();
    match name {
        "fg" => _ = parameters.insert("col", value.clone()),
        "tcl" if !value.any_missing() => _ = parameters.remove("tck"),
        _ => {}
    }
    parameters.insert(name, value);
    Ok(())
}

fn par(call: &mut Call) -> Result<Value> {
    let device = device::current(call.session)?;
    let mut requests = Argument::from_list(&call.dots_list()?)?;
    let is_list = matches!(&requests[..], [Argument { value, .. }] if value.kind() == Kind::List);
    if is_list {
        requests = Argument::from_list(&requests[0].value)?;
    } else if requests.is_empty() {
        let all = !call.arg::<bool>("no.readonly")?;
        let listed = names().filter(|name| all || !READ_ONLY.contains(name));
        return Ok(Value::record(listed.map(|name| (name, get(&device, name)))));
    }
    let mut before: Vec<(Text, Value)> = Vec::new();
    for (position, Argument { name, value }) in (1..).zip(&requests) {
        if name.is_none() && value.kind() != Kind::Text && !value.is_null() {
            call.warn(format!("argument {position} does not name a graphical parameter"))?;
            before.push((Text::default(), Value::Null));
            continue;
        }
        let asked: Vector<Text> =
            name.map_or_else(|| value.coerce(), |name| Ok(vec![name.into()].into()))?;
        before.extend(asked.iter().map(|name| (name.clone(), get(&device, name.as_str()))));
        if let Some(name) = name {
            if !names().any(|known| known == name.name()) {
                call.warn(format!("\"{name}\" is not a graphical parameter"))?;
            }
            set(call, &device, name.name(), value)?;
        }
    }
    match &before[..] {
        _ if requests.iter().any(|request| request.name.is_some()) => {
            call.invisibly(Value::record(before))
        }
        [(_, only)] if !is_list => Ok(only.clone()),
        _ => Ok(Value::record(before)),
    }
}
