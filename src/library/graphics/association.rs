//! Pictures of how the rows and columns of a table go together.

use super::frame::Side;
use super::labels::{labels_of, plain_labels};
use super::pen::{Pen, nth};
use crate::eval::{Builtin, Call, component};
use crate::plot::geometry::Margins;
use crate::stats::distributions::standard_normal_quantile;
use crate::value::{Result, Text, Value, Vector};
use crate::{args, bail};
use std::f64::consts::FRAC_PI_2;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "assocplot(x, col = c(\"black\", \"red\"), space = 0.3, main = NULL, xlab = NULL, \
         ylab = NULL)",
        residual_bars,
    )
    .invisible()
    .help("Draws each cell's Pearson residual as a bar, whose area is its excess count.")
    .example("assocplot(table(mtcars$cyl, mtcars$am))"),
    Builtin::new(
        "fourfoldplot(x, color = c(\"#99CCFF\", \"#6699CC\"), conf.level = 0.95, \
         std = \"margins\", margin = c(1, 2), space = 0.2, main = NULL, mfrow = NULL, \
         mfcol = NULL)",
        fourfold,
    )
    .invisible()
    .unsupported(&["std", "margin", "mfcol"])
    .help("Draws the odds ratios of 2 by 2 tables as quarter circles, with confidence rings.")
    .example("fourfoldplot(table(mtcars$vs, mtcars$am))"),
];

fn counts(x: &Value) -> Result<Vector<f64>> {
    let counts: Vector<f64> = x.coerce()?;
    if counts.is_empty() || !counts.iter().all(|count| count.is_finite() && *count >= 0.0) {
        bail!("all entries of 'x' must be nonnegative and finite");
    }
    Ok(counts)
}

/// The name of one of a table's variables, and its levels.
fn variable(call: &mut Call, x: &Value, along: usize) -> Result<(Text, Vector<Text>)> {
    let names = call.invoke("dimnames", args![x])?;
    let levels = names.element(along).unwrap_or_default().into_vector()?;
    Ok((names.names().and_then(|names| names.at(along)).unwrap_or_default(), levels))
}

fn residual_bars(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let Some((rows, _)) = x.matrix_shape() else { bail!("'x' must be a 2-d contingency table") };
    let observed = counts(&x)?;
    let quietly = call.session.closure("function(x) suppressWarnings(chisq.test(x))", [])?;
    let expected: Vector<f64> = component(&call.apply(&quietly, args![&x])?, "expected")?;
    let widths: Vec<f64> = expected.iter().map(|count| count.sqrt()).collect();
    let heights: Vec<f64> =
        (0..widths.len()).map(|i| (observed[i] - expected[i]) / widths[i]).collect();
    // The table's rows go across, and its columns go down, each in a slot of the same size.
    let room = 1.0 + call.arg::<f64>("space")?;
    let across = room * widths.iter().copied().fold(0.0, f64::max);
    let down = room * 2.0 * heights.iter().fold(0.01, |most, height| height.abs().max(most));
    let centres: Vec<f64> = (0..rows).map(|i| i as f64 * across).collect();
    let baselines: Vec<f64> = (0..widths.len() / rows).map(|j| -(j as f64) * down).collect();
    let (first, second) = (variable(call, &x, 0)?, variable(call, &x, 1)?);
    let pen = Pen::new(call)?.or("xlab", first.0).or("ylab", second.0);
    pen.start([
        Some([-across / 2.0, (rows as f64 - 0.5) * across]),
        Some([(0.5 - baselines.len() as f64) * down, down / 2.0]),
    ])?;
    pen.plain().with("lty", 2).rules(1, &baselines)?;
    let colours = call.value("col")?;
    for (i, (width, height)) in widths.iter().zip(heights).enumerate() {
        let (x, y) = (centres[i % rows], baselines[i / rows]);
        pen.with("col", nth(&colours, usize::from(height < 0.0)))
            .rectangles([[[x - width / 2.0, x + width / 2.0], [y, y + height]]])?;
    }
    let pen = pen.plain().with("tick", false);
    let sides = [(Side::Bottom, centres, first.1), (Side::Left, baselines, second.1)];
    for (side, places, levels) in sides.into_iter().filter(|side| !side.2.is_empty()) {
        pen.labelled_axis(side, &places, Some(&plain_labels(&levels)))?;
    }
    pen.annotate().map(|()| Value::Null)
}

/// The four quarters of a table that has this log odds ratio and equal margins, in R's order.
fn quarters([x, y]: [f64; 2], log_ratio: f64) -> [Vec<[f64; 2]>; 4] {
    let share = 1.0 / (1.0 + (-log_ratio / 2.0).exp());
    [(1.0, share), (2.0, 1.0 - share), (0.0, 1.0 - share), (3.0, share)].map(|(quadrant, area)| {
        let rim = |step: u8| {
            let angle = FRAC_PI_2 * (quadrant + f64::from(step) / 30.0);
            [x + f64::sqrt(area) * angle.cos(), y + f64::sqrt(area) * angle.sin()]
        };
        (0..=30).map(rim).chain([[x, y]]).collect()
    })
}

fn fourfold(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let sizes: Vector<i32> = call.invoke("dim", args![&x])?.into_vector()?;
    if !matches!(sizes[..], [2, 2] | [2, 2, _]) {
        bail!("table for each stratum must be 2 by 2");
    }
    let (counts, level) = (counts(&x)?, call.arg::<f64>("conf.level")?);
    if !(0.0..1.0).contains(&level) {
        bail!("'conf.level' must be a single number between 0 and 1");
    }
    let mut captions = Vec::new();
    for along in 0..3 {
        let (name, levels) = variable(call, &x, along)?;
        let caption =
            |level: &Text| format!("{name}: {level}").trim_start_matches(": ").to_string();
        captions.push(levels.iter().map(caption).collect::<Vec<_>>());
    }
    let strata = counts.len() / 4;
    let given = call.optional::<Vector<f64>>("mfrow")?.and_then(|shape| shape.at(1));
    let columns = (given.unwrap_or((strata as f64).sqrt().ceil()) as usize).clamp(1, strata);
    let (pitch, colours) = (2.6 + 2.0 * call.arg::<f64>("space")?, call.value("color")?);
    let pen = Pen::new(call)?.with("asp", 1).with("cex", 1.0 / (columns as f64).sqrt());
    let limits = [
        Some([-0.5 * pitch, (columns as f64 - 0.5) * pitch]),
        Some([(0.5 - strata.div_ceil(columns) as f64) * pitch, 0.5 * pitch]),
    ];
    pen.start_with(limits, |geometry| geometry.margins = Margins::Lines([0.0, 0.0, 2.5, 0.0]))?;
    for (k, cells) in counts.as_chunks::<4>().0.iter().enumerate() {
        let (x, y) = ((k % columns) as f64 * pitch, -((k / columns) as f64) * pitch);
        let [a, b, c, d] = cells.map(|count| count + if cells.contains(&0.0) { 0.5 } else { 0.0 });
        let log_ratio = (a * d / (b * c)).ln();
        let error = (1.0 / a + 1.0 / b + 1.0 / c + 1.0 / d).sqrt();
        let is_large = [true, false, false, true].map(|diagonal| diagonal == (log_ratio > 0.0));
        for (quarter, is_large) in quarters([x, y], log_ratio).into_iter().zip(is_large) {
            pen.with("col", nth(&colours, usize::from(is_large))).polygons([quarter])?;
        }
        let reach = standard_normal_quantile(0.5 + level / 2.0) * error;
        for end in [log_ratio - reach, log_ratio + reach] {
            pen.polygons(quarters([x, y], end))?;
        }
        pen.rectangles([[[x - 1.0, x + 1.0], [y - 1.0, y + 1.0]]])?;
        let (left, right, top, bottom) = (x - 0.8, x + 0.8, y + 0.88, y - 0.88);
        let shown = labels_of(&cells.to_vec().into())?;
        pen.text(&[left, left, right, right], &[top, bottom, top, bottom], &shown)?;
        let write = |pen: &Pen, caption: Option<&String>, [x, y]: [f64; 2]| {
            pen.text(&[x], &[y], &[caption.map(|caption| caption.as_str().into())])
        };
        for (i, sign) in [1.0, -1.0].into_iter().enumerate() {
            write(&pen, captions[0].get(i), [x, y + 1.12 * sign])?;
            write(&pen.with("srt", 90), captions[1].get(i), [x - 1.12 * sign, y])?;
        }
        write(&pen.with("font", 2), captions[2].get(k), [x, y + 1.36])?;
    }
    pen.annotate().map(|()| Value::Null)
}
