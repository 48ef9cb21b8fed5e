//! Correlation within and between series at each lag, and tests that there is none.

use super::clock::{Clock, complete, complete_series, series_names, single_series};
use crate::eval::{Builtin, Call, component};
use crate::library::tests::result::{HypothesisTest, text_of};
use crate::linalg::sum::mean;
use crate::print::format::format_reals;
use crate::stats::missing::present;
use crate::stats::serial::autoregression::partial_autocorrelations;
use crate::stats::serial::lagged_product;
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::rounding::{round, signif};
use crate::value::{Arg, Dimnames, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "acf(x, lag.max = NULL, type = c(\"correlation\", \"covariance\", \"partial\"), \
         plot = TRUE, na.action = na.fail, demean = TRUE, ...)",
        |call| match call.choice("type")? {
            "partial" => partials(call),
            kind => autocorrelations(call, kind),
        },
    )
    .inert(&["...", "na.action"])
    .help("The correlation of a sequence with itself, at each lag.")
    .example("acf(resid(lm(Employed ~ GNP, longley)), plot = FALSE)"),
    Builtin::new("pacf(x, lag.max = NULL, plot = TRUE, na.action = na.fail, ...)", partials)
        .dispatching()
        .inert(&["...", "na.action"])
        .help("The correlation at each lag that shorter lags do not explain.")
        .example("pacf(lh, plot = FALSE)"),
    Builtin::new(
        "ccf(x, y, lag.max = NULL, type = c(\"correlation\", \"covariance\"), plot = TRUE, \
         na.action = na.fail, ...)",
        cross_correlations,
    )
    .inert(&["...", "na.action"])
    .help("The correlation of x[t + lag] with y[t].")
    .example("ccf(mdeaths, fdeaths, 3, plot = FALSE)"),
    Builtin::new("[.acf(x, i, j)", select).unsupported(&["j"]),
    Builtin::new("print.acf(x, digits = 3L, ...)", print).invisible().unsupported(&["..."]),
    Builtin::new(
        "Box.test(x, lag = 1, type = c(\"Box-Pierce\", \"Ljung-Box\"), fitdf = 0)",
        portmanteau,
    )
    .help("Tests that the first autocorrelations are all zero.")
    .example("Box.test(lh, 2, \"Ljung\")"),
];

/// `x` less its mean, unless the call has `demean = FALSE`; and what was taken away.
pub fn centred(call: &mut Call, x: &[f64]) -> Result<(Vec<f64>, f64)> {
    let is_wanted = !call.has_parameter("demean") || call.arg("demean")?;
    let centre = if is_wanted { mean(&present(x)) } else { 0.0 };
    Ok((x.iter().map(|x| x - centre).collect(), centre))
}

/// The products of x[t + lag] and y[t] for lags from 0, as correlations if `scaled`.
pub fn by_lag(x: &[f64], y: &[f64], longest: usize, scaled: bool) -> Result<Vec<f64>> {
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

/// Values by lag, for each ordered pair of series.
struct Correlogram<'a> {
    values: Vec<f64>,
    lags: Vec<f64>,
    series: usize,
    kind: &'a str,
    length: usize,
    title: String,
    names: Value,
}

impl Correlogram<'_> {
    /// Builds the result, and plots it if that is wanted.
    fn finish(self, call: &mut Call) -> Result<Value> {
        let shape = [self.lags.len() / self.series.pow(2), self.series, self.series];
        let fields = [
            ("acf", Value::from(self.values).with_dim(&shape)),
            ("type", self.kind.into()),
            ("n.used", self.length.into()),
            ("lag", Value::from(self.lags).with_dim(&shape)),
            ("series", self.title.into()),
            ("snames", self.names),
        ];
        let result = Value::record(fields).with_class(&["acf"]);
        if !call.arg::<bool>("plot")? {
            return Ok(result);
        }
        let arguments = [args![&result], call.dots()?].concat();
        call.invoke("plot", arguments)?;
        call.invisibly(result)
    }
}

fn autocorrelations(call: &mut Call, kind: &str) -> Result<Value> {
    let x = complete_series(call, "x")?;
    let (clock, table) = (Clock::of(&x)?, Matrix::of(&x)?);
    let columns = table.each_column().map(|column| Ok(centred(call, column)?.0));
    let columns: Vec<Vec<f64>> = columns.collect::<Result<_>>()?;
    let longest = longest_lag(call, table.rows, table.columns)?;
    room_for::<[f64; 2]>(table.columns.pow(2).saturating_mul(longest + 1))?;
    let (mut values, mut lags) = (Vec::new(), Vec::new());
    for (j, earlier) in columns.iter().enumerate() {
        for (i, later) in columns.iter().enumerate() {
            values.extend(by_lag(later, earlier, longest, kind == "correlation")?);
            let step = if i > j { -1.0 } else { 1.0 } / clock.frequency;
            lags.extend((0..=longest).map(|lag| lag as f64 * step + 0.0));
        }
    }
    let (title, names) = (call.deparsed("x"), call.value("x")?.dimnames().along(1).into());
    Correlogram { values, lags, series: table.columns, kind, length: table.rows, title, names }
        .finish(call)
}

fn partials(call: &mut Call) -> Result<Value> {
    let (x, clock) = single_series(call, "x")?;
    let (x, longest) = (centred(call, &x)?.0, longest_lag(call, x.len(), 1)?);
    if longest == 0 {
        bail!("'lag.max' must be at least 1");
    }
    let correlogram = Correlogram {
        values: partial_autocorrelations(&by_lag(&x, &x, longest, true)?),
        lags: (1..=longest).map(|lag| lag as f64 / clock.frequency).collect(),
        series: 1,
        kind: "partial",
        length: x.len(),
        title: call.deparsed("x"),
        names: Value::Null,
    };
    correlogram.finish(call)
}

fn cross_correlations(call: &mut Call) -> Result<Value> {
    let pair = [call.value("x")?, call.value("y")?];
    if pair.iter().any(|x| x.column_count() > 1) {
        bail!("univariate time series only");
    }
    let series = pair.iter().map(|x| call.invoke("as.ts", args![x]).map(Arg::positional));
    let series = series.collect::<Result<_>>()?;
    let both = call.invoke("ts.intersect", series)?;
    let both = complete(call, both, "x")?;
    let (clock, table, kind) = (Clock::of(&both)?, Matrix::of(&both)?, call.choice("type")?);
    if table.columns != 2 {
        bail!("univariate time series only");
    }
    let (x, y) = (centred(call, table.column(0))?.0, centred(call, table.column(1))?.0);
    let (longest, scaled) = (longest_lag(call, x.len(), 2)?, kind == "correlation");
    let before = by_lag(&y, &x, longest, scaled)?.into_iter().skip(1).rev();
    let correlogram = Correlogram {
        values: before.chain(by_lag(&x, &y, longest, scaled)?).collect(),
        lags: (0..=2 * longest).map(|i| (i as f64 - longest as f64) / clock.frequency).collect(),
        series: 1,
        kind,
        length: x.len(),
        title: "X".into(),
        names: format!("{} & {}", call.deparsed("x"), call.deparsed("y")).into(),
    };
    correlogram.finish(call)
}

/// Picks by lag, not by position.
fn select(call: &mut Call) -> Result<Value> {
    let (x, wanted) = (call.value("x")?, call.value("i")?);
    let lags = call.invoke("[", args![component::<Value>(&x, "lag")?, true, 1, 1])?;
    let positions = call.invoke("match", args![wanted, lags])?;
    ["acf", "lag"].into_iter().try_fold(x, |x, name| {
        let all = component::<Value>(&x, name)?;
        let picked = call.invoke("[", args![all, &positions, true, true, "drop" => false])?;
        call.invoke("[[<-", args![x, name, "value" => picked])
    })
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, call.digits()?.unwrap_or(3));
    let (values, lags): (Vector<f64>, Vector<f64>) = (component(&x, "acf")?, component(&x, "lag")?);
    let shape = Value::from(values.clone()).extents().unwrap_or_default();
    let (&[_, series, _], true) = (&shape[..], lags.len() == values.len()) else {
        bail!("'x' must be a result of acf()");
    };
    let kind = match text_of(&x, "type").as_str() {
        "covariance" => "Autocovariances",
        "partial" => "Partial autocorrelations",
        _ => "Autocorrelations",
    };
    call.write(&format!("\n{kind} of series ‘{}’, by lag\n\n", text_of(&x, "series")))?;
    let shorten = if kind == "Autocovariances" { signif } else { round };
    let shortened: Vec<f64> = values.iter().map(|&value| shorten(value, digits as f64)).collect();
    let lags = format_reals(&lags, 3, 0);
    if series == 1 {
        let shown = if kind == "Autocovariances" { values.to_vec() } else { shortened };
        let shown = Value::from(shown).with_names(Some(lags.into_iter().map(Text::from).collect()));
        return call.invoke("print", args![shown, "digits" => digits]).map(|_| x);
    }
    let cells = format_reals(&shortened, call.style().digits, 0).into_iter().zip(lags);
    let names = x.field("snames").and_then(|names| names.coerce::<Text>().ok());
    let names = names.filter(|names| names.len() == series).unwrap_or_else(|| series_names(series));
    let labels =
        vec![Some(vec![Text::default(); shape[0]].into()), Some(names.clone()), Some(names)];
    let cells = Value::texts(cells.map(|(value, lag)| format!("{value} ({lag})")))
        .with_dim(&shape)
        .with_dimnames(Dimnames { labels, titles: None });
    call.invoke("print", args![cells, "quote" => false]).map(|_| x)
}

fn portmanteau(call: &mut Call) -> Result<Value> {
    let (x, lags) = (single_series(call, "x")?.0, call.arg::<usize>("lag")?);
    if !(1..x.len()).contains(&lags) {
        bail!("'lag' must be at least 1, and less than the length of 'x'");
    }
    let x = centred(call, &x)?.0;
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
