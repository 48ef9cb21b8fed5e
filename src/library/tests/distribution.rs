//! Tests of the distribution that a sample came from.

use super::HypothesisTest;
use super::inputs::{Samples, alternative, numeric};
use crate::eval::{Builtin, Call, describe};
use crate::stats::hypothesis::Alternative;
use crate::stats::hypothesis::kolmogorov::{
    Smirnov, asymptotic_p_value, exact_p_value, one_sample_distance,
};
use crate::stats::hypothesis::normality::shapiro_wilk;
use crate::stats::missing::present;
use crate::value::{Result, Value};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("shapiro.test(x)", shapiro_test)
        .help("Tests that a sample is from a normal distribution.")
        .example("shapiro.test(c(2.1, 3.4, 1.9, 5.6, 2.8))"),
    Builtin::generic("ks.test(x, ...)")
        .help("Tests that a sample is from a given distribution, or from that of another sample.")
        .example("ks.test(c(0.1, 0.4, 0.45, 0.9), \"punif\")"),
    Builtin::new(
        "ks.test.default(x, y, ..., alternative = c(\"two.sided\", \"less\", \"greater\"), \
         exact = NULL, simulate.p.value = FALSE, B = 2000)",
        kolmogorov_test,
    )
    .unsupported(&["simulate.p.value"])
    .inert(&["B"]),
    Builtin::new(
        "ks.test.formula(formula, data, subset, na.action, ..., alternative = \"two.sided\", \
         exact = NULL, simulate.p.value = FALSE)",
        kolmogorov_test,
    )
    .lazy()
    .unsupported(&["simulate.p.value"]),
];

fn sorted(x: &Value) -> Result<Vec<f64>> {
    let mut x = present(&numeric(x, "x")?);
    x.sort_unstable_by(f64::total_cmp);
    Ok(x)
}

fn shapiro_test(call: &mut Call) -> Result<Value> {
    let given = call.value("x")?;
    if !given.is_numeric() {
        return Err(error!("is.numeric(x) is not TRUE").hint(format!("x is {}", describe(&given))));
    }
    let x = sorted(&given)?;
    if !(3..=5000).contains(&x.len()) {
        bail!("sample size must be between 3 and 5000");
    } else if x.first() == x.last() {
        bail!("all 'x' values are identical");
    }
    let (w, p) = shapiro_wilk(&x);
    let test = HypothesisTest::new().statistic("W", w).p_value(p);
    Ok(test.described("Shapiro-Wilk normality test", call.deparsed("x")).into())
}

struct Distance {
    statistic: f64,
    p_value: f64,
    exact: bool,
    name: String,
}

fn kolmogorov_test(call: &mut Call) -> Result<Value> {
    let (alternative, exact) = (alternative(call)?, call.optional("exact")?);
    let is_pair = call.has_parameter("formula") || call.value("y")?.is_numeric();
    let (distance, count, reference) = match is_pair {
        true => (between_samples(call, alternative, exact)?, "two", "that of y"),
        false => (from_distribution(call, alternative, exact)?, "one", "the null hypothesis"),
    };
    let (symbol, claim) = match alternative {
        Alternative::TwoSided => ("D", "two-sided".into()),
        Alternative::Less => ("D^-", format!("the CDF of x lies below {reference}")),
        Alternative::Greater => ("D^+", format!("the CDF of x lies above {reference}")),
    };
    let manner = if distance.exact { "Exact" } else { "Asymptotic" };
    let test = HypothesisTest::new()
        .statistic(symbol, distance.statistic)
        .p_value(distance.p_value)
        .with("alternative", claim)
        .described(&format!("{manner} {count}-sample Kolmogorov-Smirnov test"), distance.name)
        .with("exact", distance.exact);
    Ok(Value::from(test).with_class(&["ks.test", "htest"]))
}

fn between_samples(
    call: &mut Call,
    alternative: Alternative,
    exact: Option<bool>,
) -> Result<Distance> {
    let Samples { x, y, name, .. } = Samples::from_call(call)?;
    let y = y.unwrap_or_default();
    if x.is_empty() || y.is_empty() {
        bail!("not enough '{}' data", if x.is_empty() { "x" } else { "y" });
    }
    let ignored: Vec<_> =
        call.raw_dots().map(|arg| arg.name.map_or("", |name| name.name())).collect();
    if !ignored.is_empty() {
        call.warn(format!("Parameter(s) {} ignored", ignored.join(", ")))?;
    }
    let (samples, m, n) = (Smirnov::new(&x, &y, alternative), x.len() as f64, y.len() as f64);
    let (statistic, exact) = (samples.distance(), exact.unwrap_or(m * n < 10_000.0));
    if !exact && samples.has_ties() {
        call.warn("p-value will be approximate in the presence of ties")?;
    }
    let p_value = match exact {
        true => samples.exact_p_value(statistic)?,
        false => asymptotic_p_value(statistic, m * n / (m + n), alternative),
    };
    Ok(Distance { statistic, p_value, exact, name })
}

fn from_distribution(
    call: &mut Call,
    alternative: Alternative,
    exact: Option<bool>,
) -> Result<Distance> {
    let x = sorted(&call.value("x")?)?;
    if x.is_empty() {
        bail!("not enough 'x' data");
    }
    let (n, has_ties) = (x.len(), x.windows(2).any(|pair| pair[0] == pair[1]));
    if has_ties {
        call.warn("ties should not be present for the one-sample Kolmogorov-Smirnov test")?;
    }
    let (function, arguments) = (call.function("y")?, [args![x], call.dots()?].concat());
    let null = call.apply(&function, arguments)?.into_vector::<f64>()?;
    if null.len() != n || !null.iter().all(|p| (0.0..=1.0).contains(p)) {
        return Err(error!("'y' must give a probability for each of 'x'")
            .hint("name a distribution function, such as \"pnorm\""));
    }
    let (statistic, exact) =
        (one_sample_distance(&null, alternative), exact.unwrap_or(n < 100 && !has_ties));
    let p_value = match exact {
        true => exact_p_value(statistic, n, alternative)?,
        false => asymptotic_p_value(statistic, n as f64, alternative),
    };
    Ok(Distance { statistic, p_value, exact, name: call.deparsed("x") })
}
