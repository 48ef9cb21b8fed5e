//! The stem-and-leaf display.

use crate::eval::{Builtin, Call};
use crate::value::{Result, Value, Vector};
use crate::{bail, error};
use std::fmt::Write;

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("stem(x, scale = 1, width = 80, atom = 1e-08)", stem)
        .invisible()
        .help("Prints a stem-and-leaf display.")
        .example("stem(cars$dist)")];

/// The power of ten that a leaf stands for, and how many leaf values share a line.
fn resolution(range: f64, count: usize) -> (i32, i64) {
    // With the range scaled to lie between 10 and 100, wider ranges and smaller samples each climb
    // one rung: a line then spans 1, 2, 5, 10 or 20.
    const LADDER: [(i32, i64); 5] = [(-1, 10), (-1, 20), (0, 5), (0, 10), (0, 20)];
    let power = range.log10().floor() as i32 - 1;
    let scaled = range / 10f64.powi(power);
    let rung = [scaled >= 25.0, scaled >= 50.0, count <= 100, count <= 25]
        .into_iter()
        .filter(|&climbs| climbs)
        .count();
    (power + LADDER[rung].0, LADDER[rung].1)
}

fn stem(call: &mut Call) -> Result<Value> {
    const MOST_LINES: i64 = 100_000;
    let mut x = call.arg::<Vector<f64>>("x").map_err(|_| error!("'x' must be numeric"))?.into_vec();
    x.retain(|x| x.is_finite());
    x.sort_unstable_by(f64::total_cmp);
    let scale: f64 = call.arg("scale")?;
    let width: usize = call.arg("width")?;
    let atom: f64 = call.arg("atom")?;
    let Some((&low, &high)) = x.first().zip(x.last()) else {
        bail!("no finite and non-missing values")
    };
    if scale.is_nan() || scale <= 0.0 {
        bail!("'scale' must be positive");
    }
    let (power, span) = match high > low {
        true => resolution(atom + (high - low) / scale, x.len()),
        false => ((atom + low.abs() / scale).log10().floor() as i32 - 1, 10),
    };
    // Lines are numbered outwards from zero, and -1 is the line of negative numbers nearest to it.
    let per_unit = 10f64.powi(-power);
    let units = |x: f64| (x.abs() * per_unit + 0.5).min(1e17) as i64;
    let line_of = |x: f64| if x < 0.0 { -1 - units(x) / span } else { units(x) / span };
    let stem_of = |line: i64| {
        if line < 0 {
            format!("-{}", (-1 - line) * span / 10)
        } else {
            (line * span / 10).to_string()
        }
    };
    // As in R, the first line and the width of the stems go by the unrounded extremes.
    let below = |x: f64| (x * per_unit / span as f64).floor().clamp(-1e15, 1e15) as i64 * span;
    let first = if low > 0.0 && units(low) % span == 0 { below(low) / span } else { line_of(low) };
    let last = line_of(high);
    if last - first > MOST_LINES {
        bail!("'scale' is too large");
    }

    let mut out = match power + 1 {
        0 => "\n  The decimal point is at the |\n\n".to_string(),
        digits => format!(
            "\n  The decimal point is {} digit(s) to the {} of the |\n\n",
            digits.abs(),
            if digits > 0 { "right" } else { "left" }
        ),
    };
    let digits = [below(low).min(0), below(high).max(0)]
        .map(|end| end.to_string().len() - 1)
        .into_iter()
        .max()
        .unwrap_or(0);
    let mut rest = &x[..];
    for line in first..=last {
        let (leaves, later) = rest.split_at(rest.partition_point(|&x| line_of(x) <= line));
        let shown: String = leaves
            .iter()
            .take(width.saturating_sub(12))
            .map(|&x| char::from(b'0' + (units(x) % 10) as u8))
            .collect();
        _ = write!(out, "  {:>digits$} | {shown}", stem_of(line));
        if leaves.len() > width {
            _ = write!(out, "+{}", leaves.len() - width);
        }
        out.push('\n');
        rest = later;
    }
    call.write(&(out + "\n")).map(|()| Value::Null)
}
