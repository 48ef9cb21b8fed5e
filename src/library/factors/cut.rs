//! `cut`: numbers sorted into intervals.

use crate::eval::{Builtin, Call};
use crate::print::conversion::general;
use crate::stats::interpolation::evenly_spaced;
use crate::system::memory::room_for;
use crate::value::elementwise::map;
use crate::value::{Factor, Logical, NA_INTEGER, Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("cut(x, ...)")
        .help("A factor that says which interval each number is in.")
        .example("cut(c(3, 20, 70), c(0, 18, 65, Inf))"),
    Builtin::new(
        "cut.default(x, breaks, labels = NULL, include.lowest = FALSE, right = TRUE, \
         dig.lab = 3L, ordered_result = FALSE, ...)",
        cut,
    )
    .inert(&["dig.lab", "ordered_result"]),
];

/// Equal intervals over the range of `x`, with the outer ends moved out by a thousandth.
fn equal_intervals(x: &[f64], count: f64) -> Result<Vec<f64>> {
    if count.is_nan() || count < 2.0 {
        bail!("invalid number of intervals");
    }
    let count = count as usize;
    room_for::<Text>(count.saturating_add(1))?;
    let low = x.iter().copied().fold(f64::INFINITY, f64::min);
    let high = x.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if !(high - low).is_finite() {
        bail!("'from' must be a finite number");
    } else if low == high {
        let margin = if low == 0.0 { 1.0 } else { low.abs() } / 1000.0;
        return Ok(evenly_spaced(low - margin, high + margin, count + 1));
    }
    let (mut breaks, margin) = (evenly_spaced(low, high, count + 1), (high - low) / 1000.0);
    (breaks[0], breaks[count]) = (low - margin, high + margin);
    Ok(breaks)
}

/// "(0,18]" and so on, with as many more digits as it takes to tell the breaks apart.
fn interval_labels(breaks: &[f64], least_digits: usize, right: bool, closed: bool) -> Vector<Text> {
    const MOST_DIGITS: usize = 12;
    // R pads the infinite ends to one width.
    let infinity = if breaks[0] == f64::NEG_INFINITY { " Inf" } else { "Inf" };
    let spell = |x: f64, digits| match x {
        f64::INFINITY => infinity.into(),
        f64::NEG_INFINITY => "-Inf".into(),
        _ => general(x + 0.0, digits),
    };
    let mut spellings = (least_digits..=least_digits.max(MOST_DIGITS))
        .map(|digits| Vec::from_iter(breaks.iter().map(|&x| spell(x, digits))));
    let Some(ends) = spellings.find(|ends| ends.windows(2).all(|pair| pair[0] != pair[1])) else {
        return (1..breaks.len()).map(|k| format!("Range_{k}").into()).collect();
    };
    let label = |k: usize| {
        let open = if !right || closed && k == 1 { '[' } else { '(' };
        let close = if right || closed && k == ends.len() - 1 { ']' } else { ')' };
        Text::from(format!("{open}{},{}{close}", ends[k - 1], ends[k]))
    };
    (1..ends.len()).map(label).collect()
}

fn cut(call: &mut Call) -> Result<Value> {
    if !call.value("x")?.is_numeric() {
        bail!("'x' must be numeric");
    }
    let (x, given): (Vector<f64>, Vector<f64>) = (call.arg("x")?, call.arg("breaks")?);
    let mut breaks = match given[..] {
        [count] => equal_intervals(&x, count)?,
        _ => given.iter().copied().filter(|edge| !edge.is_nan()).collect(),
    };
    breaks.sort_by(f64::total_cmp);
    if breaks.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(
            error!("'breaks' are not unique").hint("unique(breaks) merges the empty intervals")
        );
    } else if breaks.len() < 2 {
        bail!("invalid 'breaks' argument");
    }
    let right: bool = call.arg("right")?;
    let closed: bool = call.arg("include.lowest")?;
    let count = breaks.len() - 1;
    let code = |x: f64| match breaks.partition_point(|&edge| edge < x || edge == x && !right) {
        k if (1..=count).contains(&k) => k as i32,
        _ if closed && x == breaks[0] => 1,
        _ if closed && x == breaks[count] => count as i32,
        _ => NA_INTEGER,
    };
    let codes = map(&x, code)?;
    let labels = match call.value("labels")? {
        Value::Null => {
            interval_labels(&breaks, call.arg::<usize>("dig.lab")?.clamp(1, 22), right, closed)
        }
        Value::Logical(Logical::False) => return Ok(codes.into()),
        labels if labels.len() == count => call.as_texts(&labels)?,
        labels => {
            return Err(error!("number of intervals and length of 'labels' differ").hint(format!(
                "the breaks make {count} intervals, and there are {} labels",
                labels.len()
            )));
        }
    };
    Ok(Factor::new(codes, Vector::counting(count), call.arg("ordered_result")?)
        .relabelled(&labels)
        .into())
}
