//! `HoltWinters`, and forecasts from it.

use super::clock::{Clock, single_series};
use super::forecasts::steps_ahead;
use crate::eval::{Builtin, Call, component};
use crate::library::models::components::{figures, labels};
use crate::library::models::lm::summary::confidence_level;
use crate::print::deparse::Deparser;
use crate::stats::distributions::{Distribution, Normal, Tail};
use crate::stats::missing::present;
use crate::stats::serial::holt_winters::{Smoothing, State};
use crate::stats::serial::straight_line;
use crate::value::number::spell;
use crate::value::{Kind, Matrix, Result, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "HoltWinters(x, alpha = NULL, beta = NULL, gamma = NULL, \
         seasonal = c(\"additive\", \"multiplicative\"), start.periods = 2, l.start = NULL, \
         b.start = NULL, s.start = NULL, optim.start = c(alpha = 0.3, beta = 0.1, gamma = 0.1), \
         optim.control = list())",
        holt_winters,
    )
    .unsupported(&["optim.control"])
    .inert(&["start.periods", "b.start", "s.start"])
    .help("Exponential smoothing. beta = FALSE leaves out the trend, and gamma = FALSE the season.")
    .example("predict(HoltWinters(co2), n.ahead = 3)"),
    Builtin::new("print.HoltWinters(x, ...)", print).invisible(),
    Builtin::new("residuals.HoltWinters(object, ...)", residuals),
    Builtin::new(
        "predict.HoltWinters(object, n.ahead = 1L, prediction.interval = FALSE, level = 0.95, ...)",
        predict,
    )
    .inert(&["level"]),
    Builtin::new(
        "plot.HoltWinters(x, predicted.values = NULL, main = \"Holt-Winters filtering\", \
         ylab = \"Observed / Fitted\", ...)",
        plot,
    )
    .invisible(),
];

const RATES: [&str; 3] = ["alpha", "beta", "gamma"];

fn is_left_out(rate: &Value) -> bool {
    rate.kind() == Kind::Logical && !rate.is_true()
}

/// The state before the first prediction, and how many observations that uses up.
fn starting_state(call: &mut Call, y: &[f64], clock: Clock, kind: &str) -> Result<(State, usize)> {
    let has_trend = !is_left_out(&call.value("beta")?);
    let (mut state, used) = if is_left_out(&call.value("gamma")?) {
        let seasons = vec![f64::from(kind != "additive")];
        match *y {
            [first, second, _, ..] if has_trend => {
                (State { level: second, trend: second - first, seasons }, 2)
            }
            [first, _, ..] if !has_trend => (State { level: first, trend: 0.0, seasons }, 1),
            _ => bail!("the series is too short"),
        }
    } else {
        let period = clock.frequency.round() as usize;
        let Some(early) = y.get(..period.saturating_mul(call.arg("start.periods")?)) else {
            bail!("time series has no or less than 2 periods")
        };
        let early = clock.part(0, early.len()).stamp(early.to_vec());
        let parts = call.invoke("decompose", args![early, kind])?;
        let (level, trend) = straight_line(&present(&component::<Vector<f64>>(&parts, "trend")?));
        let seasons: Vector<f64> =
            call.optional("s.start")?.unwrap_or(component(&parts, "figure")?);
        if seasons.len() != period {
            bail!("'s.start' must have {period} values");
        }
        (State { level, trend, seasons: seasons.to_vec() }, period)
    };
    state.level = call.optional("l.start")?.unwrap_or(state.level);
    state.trend = if has_trend { call.optional("b.start")?.unwrap_or(state.trend) } else { 0.0 };
    Ok((state, used))
}

fn holt_winters(call: &mut Call) -> Result<Value> {
    let (y, clock) = single_series(call, "x")?;
    let kind = call.choice("seasonal")?;
    let given = [call.value("alpha")?, call.value("beta")?, call.value("gamma")?];
    let rates = [call.optional("alpha")?, call.optional("beta")?, call.optional("gamma")?];
    if !y.iter().all(|y| y.is_finite()) {
        bail!("the series has missing or infinite values");
    } else if rates.iter().flatten().any(|rate| !(0.0..=1.0).contains(rate)) {
        bail!("'alpha', 'beta' and 'gamma' must be within the unit interval");
    } else if rates[0] == Some(0.0) {
        bail!("cannot fit models without level ('alpha' must not be 0 or FALSE)");
    } else if kind != "additive" && y.contains(&0.0) {
        bail!("data must be non-zero for multiplicative Holt-Winters");
    }
    let (start, used) = starting_state(call, &y, clock, kind)?;
    let mut smoothing = Smoothing { y: &y[used..], start, multiplies: kind != "additive", rates };
    let guesses = call.value("optim.start")?;
    let numbers = guesses.coerce::<f64>()?;
    let guess = |name| guesses.position_of(name).map_or(0.1, |k| numbers[k]);
    let best = smoothing.best_rates(RATES.map(guess))?;
    let mut predictions = Vec::new();
    let (last, squares) = smoothing.run(best, &mut |prediction| predictions.push(prediction));

    let mut names = vec!["xhat", "level"];
    let mut columns: Vec<f64> = predictions.iter().map(|it| it.value).collect();
    columns.extend(predictions.iter().map(|it| it.level));
    let mut coefficients = vec![("a".to_string(), last.level)];
    if !is_left_out(&given[1]) {
        names.push("trend");
        columns.extend(predictions.iter().map(|it| it.trend));
        coefficients.push(("b".into(), last.trend));
    }
    if !is_left_out(&given[2]) {
        names.push("season");
        columns.extend(predictions.iter().map(|it| it.season));
        coefficients.extend((1..).zip(last.seasons).map(|(i, season)| (format!("s{i}"), season)));
    }
    let fitted =
        Matrix::new(columns, predictions.len(), names.len()).labelled(None, labels(&names));
    let mut fields = vec![
        ("fitted", clock.part(used, predictions.len()).stamp(fitted)),
        ("x", clock.stamp(y.clone())),
    ];
    let are_named = rates.iter().filter(|rate| rate.is_none()).count() > 1;
    for ((name, given), best) in RATES.into_iter().zip(given).zip(best) {
        let found = if are_named { Value::named([(name, best)]) } else { best.into() };
        fields.push((name, given.non_null().unwrap_or(found)));
    }
    fields.extend([
        ("coefficients", Value::named(coefficients)),
        ("seasonal", kind.into()),
        ("SSE", squares.into()),
        ("call", call.matched()?.into()),
    ]);
    Ok(Value::record(fields).with_class(&["HoltWinters"]))
}

fn print(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let trend = if is_left_out(&component(&fit, "beta")?) { "without" } else { "with" };
    let season = match (is_left_out(&component(&fit, "gamma")?), trend) {
        (true, _) => "without".to_string(),
        (false, "with") => component(&fit, "seasonal")?,
        (false, _) => format!("with {}", component::<String>(&fit, "seasonal")?),
    };
    let made_by = Deparser::default().lines(&component(&fit, "call")?).concat();
    call.write(&format!(
        "Holt-Winters exponential smoothing {trend} trend and {season} seasonal component.\n\n\
         Call:\n{made_by}\n\nSmoothing parameters:\n"
    ))?;
    for name in RATES {
        let rate = match is_left_out(&component(&fit, name)?) {
            true => "FALSE".into(),
            false => spell(component(&fit, name)?, call.style().digits),
        };
        call.write(&format!(" {name:5}: {rate}\n"))?;
    }
    call.write("\nCoefficients:\n")?;
    let column = call.invoke("as.matrix", args![fit.field("coefficients")])?;
    call.print(&column).map(|()| fit)
}

fn one_step_predictions(call: &mut Call, fit: &Value) -> Result<Value> {
    call.invoke("[", args![fit.field("fitted"), Value::Missing, 1.0])
}

fn residuals(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let predictions = one_step_predictions(call, &fit)?;
    call.invoke("-", args![fit.field("x"), predictions])
}

fn predict(call: &mut Call) -> Result<Value> {
    let (fit, steps) = (call.value("object")?, steps_ahead(call)?);
    let clock = Clock::of(&component(&fit, "fitted")?)?.continued(steps);
    let multiplies = component::<String>(&fit, "seasonal")? != "additive";
    let coefficients: Vector<f64> = component(&fit, "coefficients")?;
    let (level, trend, seasons) = match (&coefficients[..], is_left_out(&component(&fit, "beta")?))
    {
        ([level, seasons @ ..], true) => (*level, 0.0, seasons),
        ([level, trend, seasons @ ..], false) => (*level, *trend, seasons),
        _ => bail!("invalid 'HoltWinters' object"),
    };
    let period = seasons.len().max(1);
    let season = |step: usize| seasons.get(step % period).copied().unwrap_or(f64::from(multiplies));
    let mean = |step: usize| {
        let base = level + (step + 1) as f64 * trend;
        if multiplies { base * season(step) } else { base + season(step) }
    };
    let means: Vec<f64> = (0..steps).map(mean).collect();
    if !call.arg("prediction.interval")? {
        return Ok(clock.stamp(Matrix::new(means, steps, 1).labelled(None, labels(&["fit"]))));
    }
    let errors = residuals(call)?;
    let deviation = call.invoke("sd", args![errors])?.first().unwrap_or(f64::NAN);
    let reach =
        deviation * Normal::STANDARD.quantile((1.0 + confidence_level(call)?) / 2.0, Tail::LOWER);
    let [alpha, beta, gamma] = figures(&fit, RATES)?;
    // How much of an error is left some steps later (Chatfield and Yar, 1991).
    let left = |lag: usize| {
        alpha * (1.0 + lag as f64 * beta)
            + f64::from(lag.is_multiple_of(period)) * gamma * (1.0 - alpha)
    };
    let mut squares = vec![0.0; period];
    let mut margins = Vec::new();
    for step in 0..steps {
        squares[step % period] += if step == 0 { 1.0 } else { left(step).powi(2) };
        let scale =
            |lag: usize| if multiplies { season(step) / season(step + period - lag) } else { 1.0 };
        let variance: f64 = (0..period).map(|lag| squares[lag] * scale(lag).powi(2)).sum();
        margins.push(reach * variance.sqrt());
    }
    let limits =
        |side: f64| means.iter().zip(&margins).map(|(mean, margin)| mean + side * margin).collect();
    let table = Matrix::new([means.clone(), limits(1.0), limits(-1.0)].concat(), steps, 3);
    Ok(clock.stamp(table.labelled(None, labels(&["fit", "upr", "lwr"]))))
}

fn plot(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let mut arguments = args![fit.field("x"), one_step_predictions(call, &fit)?];
    let mut colours = vec![1, 2];
    if let Some(forecasts) = call.optional::<Value>("predicted.values")? {
        colours.extend([2, 4, 4].into_iter().take(forecasts.column_count()));
        arguments.extend(args![forecasts]);
    }
    arguments.extend(
        args!["col" => colours, "main" => call.value("main")?, "ylab" => call.value("ylab")?],
    );
    arguments.extend(call.dots()?);
    call.invoke("ts.plot", arguments)
}
