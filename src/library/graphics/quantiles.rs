//! Q-Q plots: a sample's quantiles against a distribution's, or against another sample's.

use super::coordinates::{Coordinates, counting, numbers};
use super::draw::oriented;
use super::pen::Pen;
use crate::eval::{Builtin, Call};
use crate::library::descriptive::sample::curve as xy_list;
use crate::stats::distributions::standard_normal_quantile;
use crate::stats::interpolation::{evenly_spaced, linear};
use crate::stats::missing::present;
use crate::stats::quantile::{plotting_offset, plotting_positions};
use crate::value::order::{Direction, order};
use crate::value::{NA_REAL, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("qqnorm(y, ...)")
        .help("Plots a sample against the quantiles of the normal distribution.")
        .example("qqnorm(precip); qqline(precip)"),
    Builtin::new(
        "qqnorm.default(y, ylim, main = \"Normal Q-Q Plot\", xlab = \"Theoretical Quantiles\", \
         ylab = \"Sample Quantiles\", plot.it = TRUE, datax = FALSE, ...)",
        qqnorm,
    )
    .invisible()
    .inert(&["...", "ylim", "main", "xlab", "ylab"]),
    Builtin::new(
        "qqline(y, datax = FALSE, distribution = qnorm, probs = c(0.25, 0.75), qtype = 7, ...)",
        qqline,
    )
    .invisible()
    .help("Adds to a Q-Q plot the line through the quartiles.")
    .example("qqnorm(precip); qqline(precip)"),
    Builtin::new(
        "qqplot(x, y, plot.it = TRUE, xlab = deparse1(substitute(x)), \
         ylab = deparse1(substitute(y)), ..., conf.level = NULL, conf.args)",
        qqplot,
    )
    .invisible()
    .unsupported(&["conf.level", "conf.args"])
    .inert(&["...", "plot.it", "xlab", "ylab"])
    .help("Plots the quantiles of two samples against each other.")
    .example("qqplot(cars$speed, cars$dist)"),
];

/// For each value, the quantile that its rank stands for. NA stays NA.
pub fn scores(values: &Vector<f64>, quantile: impl Fn(f64) -> f64) -> Result<Vec<f64>> {
    let mut ranked = order(&values.clone().into(), Direction::default())?;
    ranked.retain(|&i| !values[i].is_nan());
    let mut scores = vec![NA_REAL; values.len()];
    for (&i, probability) in
        ranked.iter().zip(plotting_positions(ranked.len(), plotting_offset(ranked.len())))
    {
        scores[i] = quantile(probability);
    }
    Ok(scores)
}

fn qqnorm(call: &mut Call) -> Result<Value> {
    let (sample, values): (Value, Vector<f64>) = (call.value("y")?, call.arg("y")?);
    if values.iter().all(|value| value.is_nan()) {
        bail!("y is empty or has only NAs");
    }
    let scores = scores(&values, standard_normal_quantile)?;
    let turned = usize::from(call.arg::<bool>("datax")?);
    if call.arg("plot.it")? {
        let [x_title, y_title] = oriented(turned, [call.value("xlab")?, call.value("ylab")?]);
        let (pen, [x, y]) = (Pen::new(call)?, oriented(turned, [&scores[..], &values]));
        let [x_limits, y_limits] =
            oriented(turned, ["xlim", "ylim"].map(|name| pen.given(name).cloned()));
        pen.with("main", call.value("main")?)
            .with("xlab", x_title)
            .with("ylab", y_title)
            .with("xlim", x_limits)
            .with("ylim", y_limits)
            .plot(x, y)?;
    }
    let [x, y] = oriented(turned, [scores.into(), sample]);
    Ok(xy_list(x, y))
}

fn qqline(call: &mut Call) -> Result<Value> {
    let (probabilities, distribution) = (call.value("probs")?, call.function("distribution")?);
    let arguments =
        args![call.value("y")?, &probabilities, "type" => call.value("qtype")?, "na.rm" => true];
    let quantiles = [
        numbers(&call.apply(&distribution, args![probabilities])?)?,
        numbers(&call.invoke("quantile", arguments)?)?,
    ];
    let [x, y] = oriented(call.arg::<bool>("datax")?.into(), quantiles);
    let (&[x0, x1], &[y0, y1]) = (&x[..], &y[..]) else { bail!("length(probs) == 2 is not TRUE") };
    let slope = (y1 - y0) / (x1 - x0);
    Pen::new(call)?.line_of(y0 - slope * x0, slope).map(|()| Value::Null)
}

fn qqplot(call: &mut Call) -> Result<Value> {
    let [x, y] =
        ["x", "y"].map(|name| call.arg::<Vector<f64>>(name).map(|values| present(&values)));
    let samples = [x?, y?];
    let count = samples[0].len().min(samples[1].len());
    let [x, y] = samples.map(|mut sample| {
        sample.sort_unstable_by(f64::total_cmp);
        if sample.len() == count {
            return sample;
        }
        let ranks = counting(sample.len());
        evenly_spaced(1.0, sample.len() as f64, count)
            .into_iter()
            .map(|rank| linear(&ranks, &sample, rank))
            .collect()
    });
    if call.arg("plot.it")? {
        let points = Coordinates {
            x: x.clone().into(),
            y: y.clone().into(),
            titles: [call.title("x"), call.title("y")],
        };
        let pen = Pen::new(call)?;
        let pen = points.start(call, &pen)?;
        pen.data(&x, &y)?;
        pen.decorate()?;
    }
    Ok(xy_list(x, y))
}
