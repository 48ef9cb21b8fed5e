//! Autocorrelation of one sequence, such as a fit's residuals, and its tests.

use crate::eval::{Builtin, Call, FromValue, component};
use crate::library::tests::result::{HypothesisTest, text_of};
use crate::linalg::sum::mean;
use crate::stats::missing::present;
use crate::stats::serial::{lagged_product, partial_autocorrelations};
use crate::system::interrupt;
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("acf(x, lag.max = NULL, type = c(\"correlation\", \"covariance\", \"partial\"), plot = TRUE, na.action = na.fail, demean = TRUE, ...)", autocorrelations)
        .inert(&["...", "na.action"])
        .help("The correlation of a sequence with itself, at each lag.").example("acf(resid(lm(Employed ~ GNP, longley)), plot = FALSE)"),
    Builtin::new("pacf(x, lag.max = NULL, plot = TRUE, na.action = na.fail, ...)", autocorrelations)
        .dispatching().inert(&["...", "na.action"]).help("The correlation at each lag that shorter lags do not explain.").example("pacf(longley$Unemployed, plot = FALSE)"),
    Builtin::new("ccf(x, y, lag.max = NULL, type = c(\"correlation\", \"covariance\"), plot = TRUE, na.action = na.fail, ...)", cross_correlations)
        .inert(&["...", "na.action"])
        .help("The correlation of x[t + lag] with y[t].").example("ccf(longley$GNP, longley$Unemployed, 3, plot = FALSE)"),
    Builtin::new("[.acf(x, i, j)", select).unsupported(&["j"]),
    Builtin::new("print.acf(x, digits = 3L, ...)", print).invisible().unsupported(&["..."]),
    Builtin::new("Box.test(x, lag = 1, type = c(\"Box-Pierce\", \"Ljung-Box\"), fitdf = 0)", portmanteau)
        .help("Tests that the first autocorrelations are all zero.").example("Box.test(longley$Unemployed, 2, \"Ljung\")"),
];

fn sequence(call: &mut Call, name: &str) -> Result<Vec<f64>> {
    let mut x = call.value(name)?;
    if x.column_count() > 1 || x.inherits("ts") {
        bail!("betahat's {}() takes one plain vector, and no time series", call.name());
    } else if call.has_parameter("na.action") && x.any_missing() {
        let action = call.function("na.action")?;
        x = call.apply(&action, args![x])?;
    }
    let Some(x) = <Matrix as FromValue>::from_value(&x) else {
        bail!("'{name}' must be numeric");
    };
    if x.elements().is_empty() {
        bail!("'lag.max' must be at least 0");
    }
    let centred = !call.has_parameter("demean") || call.arg("demean")?;
    let centre = if centred { mean(&present(x.elements())) } else { 0.0 };
    Ok(x.elements().iter().map(|x| x - centre).collect())
}

/// The products of x[t + lag] and y[t] for lags from 0, as correlations if `scaled`.
fn by_lag(x: &[f64], y: &[f64], longest: usize, scaled: bool) -> Result<Vec<f64>> {
    let spread = |x: &[f64]| lagged_product(x, x, 0).unwrap_or(NA_REAL);
    let unit = if scaled { (spread(x) * spread(y)).sqrt() } else { 1.0 };
    let at = |lag| {
        interrupt::poll()?;
        Ok(lagged_product(x, y, lag).map_or(NA_REAL, |product| product / unit))
    };
    (0..=longest).map(at).collect()
}

fn longest_lag(call: &mut Call, length: usize, series: usize) -> Result<usize> {
    let usual = (10.0 * ((length as f64).log10() - (series as f64).log10())) as usize;
    Ok(call.optional("lag.max")?.unwrap_or(usual).min(length - 1))
}

fn column(values: Vec<f64>) -> Value {
    let length = values.len();
    Value::from(values).with_dim(&[length, 1, 1])
}

/// Builds the result, and plots it if that is wanted. `names` is `series` and `snames`.
fn finish(
    call: &mut Call,
    (values, first_lag): (Vec<f64>, f64),
    kind: &str,
    length: usize,
    [series, pair]: [Value; 2],
) -> Result<Value> {
    let lags = (0..values.len()).map(|i| first_lag + i as f64).collect();
    let fields = [
        ("acf", column(values)),
        ("type", kind.into()),
        ("n.used", length.into()),
        ("lag", column(lags)),
        ("series", series),
        ("snames", pair),
    ];
    let result = Value::record(fields).with_class(&["acf"]);
    if !call.arg::<bool>("plot")? {
        return Ok(result);
    }
    let arguments = [args![&result], call.dots()?].concat();
    call.invoke("plot", arguments)?;
    call.invisibly(result)
}

fn autocorrelations(call: &mut Call) -> Result<Value> {
    let x = sequence(call, "x")?;
    let kind = if call.has_parameter("type") { call.choice("type")? } else { "partial" };
    let values = by_lag(&x, &x, longest_lag(call, x.len(), 1)?, kind != "covariance")?;
    let values = match kind {
        "partial" if values.len() < 2 => bail!("'lag.max' must be at least 1"),
        "partial" => (partial_autocorrelations(&values), 1.0),
        _ => (values, 0.0),
    };
    let names = [call.deparsed("x").into(), Value::Null];
    finish(call, values, kind, x.len(), names)
}

fn cross_correlations(call: &mut Call) -> Result<Value> {
    let (x, y, kind) = (sequence(call, "x")?, sequence(call, "y")?, call.choice("type")?);
    if x.len() != y.len() {
        bail!("'x' and 'y' lengths differ");
    }
    let (longest, scaled) = (longest_lag(call, x.len(), 2)?, kind == "correlation");
    let before = by_lag(&y, &x, longest, scaled)?.into_iter().skip(1).rev();
    let values = before.chain(by_lag(&x, &y, longest, scaled)?).collect();
    let names = ["X".into(), format!("{} & {}", call.deparsed("x"), call.deparsed("y")).into()];
    finish(call, (values, 0.0 - longest as f64), kind, x.len(), names)
}

/// Picks by lag, not by position.
fn select(call: &mut Call) -> Result<Value> {
    let (x, wanted) = (call.value("x")?, call.value("i")?);
    let positions = call.invoke("match", args![wanted, component::<Value>(&x, "lag")?])?;
    ["acf", "lag"].into_iter().try_fold(x, |x, name| {
        let picked = call.invoke("[", args![component::<Value>(&x, name)?, &positions])?;
        call.invoke("[[<-", args![x, name, "value" => column(picked.into_vector()?.into_vec())])
    })
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, call.value("digits")?);
    let (mut values, lags) =
        (component::<Value>(&x, "acf")?.bare(), component::<Value>(&x, "lag")?);
    let kind = match text_of(&x, "type").as_str() {
        "covariance" => "Autocovariances",
        "partial" => "Partial autocorrelations",
        _ => "Autocorrelations",
    };
    call.write(&format!("\n{kind} of series ‘{}’, by lag\n\n", text_of(&x, "series")))?;
    if kind != "Autocovariances" {
        values = call.invoke("round", args![values, &digits])?;
    }
    let names: Vector<Text> = lags.bare().coerce()?;
    let names = Some(names).filter(|names| names.len() == values.len());
    call.invoke("print", args![values.with_names(names), "digits" => digits]).map(|_| x)
}

fn portmanteau(call: &mut Call) -> Result<Value> {
    let (x, lags) = (sequence(call, "x")?, call.arg::<usize>("lag")?);
    if !(1..x.len()).contains(&lags) {
        bail!("'lag' must be at least 1, and less than the length of 'x'");
    }
    let (n, is_pierce) = (present(&x).len() as f64, call.choice("type")? == "Box-Pierce");
    let weight = |lag: usize| if is_pierce { n } else { n * (n + 2.0) / (n - lag as f64) };
    let correlations = by_lag(&x, &x, lags, true)?;
    let statistic = (1..=lags).map(|lag| weight(lag) * correlations[lag].powi(2)).sum();
    let df = lags as f64 - call.arg::<f64>("fitdf")?;
    let method = if is_pierce { "Box-Pierce test" } else { "Box-Ljung test" };
    Ok(HypothesisTest::chi_squared("X-squared", statistic, df)
        .described(method, call.deparsed("x"))
        .into())
}
