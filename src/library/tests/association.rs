//! Tests that a correlation is zero.

use super::HypothesisTest;
use super::inputs::{alternative, both_names, confidence_level, formula_columns};
use crate::eval::{Builtin, Call};
use crate::library::descriptive::covariance::method;
use crate::stats::covariance::{Method, Moments};
use crate::stats::distributions::{Normal, StudentT};
use crate::stats::hypothesis::Alternative;
use crate::stats::hypothesis::correlation::{
    concordant_pairs, interval, kendall_variance, spearman_upper_tail, t_statistic,
};
use crate::stats::missing::complete_pairs;
use crate::stats::ranks::Ranks;
use crate::value::{NA_REAL, Result, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("cor.test(x, ...)")
        .help("Tests that the correlation of two variables is zero.")
        .example("cor.test(1:5, c(2, 1, 4, 6, 5))"),
    Builtin::new(
        "cor.test.default(x, y, alternative = c(\"two.sided\", \"less\", \"greater\"), \
         method = c(\"pearson\", \"kendall\", \"spearman\"), exact = NULL, conf.level = 0.95, \
         continuity = FALSE, ...)",
        correlation_test,
    )
    .watching_dots()
    .inert(&["exact", "conf.level", "continuity"]),
    Builtin::new(
        "cor.test.formula(formula, data, subset, na.action, alternative = \"two.sided\", \
         method = \"pearson\", exact = NULL, conf.level = 0.95, continuity = FALSE, ...)",
        correlation_test,
    )
    .lazy()
    .inert(&["exact", "conf.level", "continuity"]),
];

fn variables(call: &mut Call) -> Result<(Vec<f64>, Vec<f64>, String)> {
    let (x, y, name) = if call.has_parameter("formula") {
        let (frame, names) = formula_columns(call)?;
        let (None, [x, y]) = (frame.response(), frame.predictors()) else {
            return Err(error!("'formula' missing or invalid").hint("write it as ~ x + y"));
        };
        (x.clone(), y.clone(), names.join(" and "))
    } else {
        (call.value("x")?, call.value("y")?, both_names(call, "x", "y"))
    };
    if let Some((name, _)) = [("x", &x), ("y", &y)].iter().find(|(_, value)| !value.is_numeric()) {
        bail!("'{name}' must be a numeric vector");
    } else if x.len() != y.len() {
        bail!("'x' and 'y' must have the same length");
    }
    let (x, y) = complete_pairs(&x.coerce::<f64>()?, &y.coerce::<f64>()?);
    Ok((x, y, name))
}

fn correlation_test(call: &mut Call) -> Result<Value> {
    let (alternative, method, (x, y, name)) = (alternative(call)?, method(call)?, variables(call)?);
    let n = x.len();
    if n < 2 + usize::from(method == Method::Pearson) {
        bail!("not enough finite observations");
    }
    let moments = Moments::of(&x, &y, method);
    if moments.correlation().is_none() {
        call.warn("the standard deviation is zero")?;
    }
    let r = moments.correlation().unwrap_or(NA_REAL);
    let (test, estimate, null, title) = match method {
        Method::Pearson => {
            let t = t_statistic(r, n);
            let p = if t.is_nan() {
                t
            } else {
                alternative.p_value_in(&StudentT { df: n as f64 - 2.0 }, t)
            };
            let test = HypothesisTest::new()
                .statistic("t", t)
                .parameters([("df", n as i32 - 2)])
                .p_value(p);
            (test, "cor", "correlation", "Pearson's product-moment correlation")
        }
        _ if r.is_nan() => {
            let (statistic, name, title) = rank_names(method);
            (rank_test(statistic, r, r), name, name, title)
        }
        _ => {
            let (ranks, (_, name, title)) = ([Ranks::of(&x), Ranks::of(&y)], rank_names(method));
            let test = match method {
                Method::Kendall => kendall(call, &ranks, moments.covariance / 2.0, alternative)?,
                _ => spearman(call, &ranks, r, alternative)?,
            };
            (test, name, name, title)
        }
    };
    let mut test = test
        .estimate(estimate, r)
        .null_value(null, 0.0)
        .alternative(alternative)
        .described(title, name);
    if method == Method::Pearson && n > 3 {
        let level = confidence_level(call)?;
        test = test.interval(interval(r, n, level, alternative), level);
    }
    Ok(test.into())
}

/// The names of the statistic, of the estimate and of the test.
fn rank_names(method: Method) -> (&'static str, &'static str, &'static str) {
    match method {
        Method::Kendall => ("T", "tau", "Kendall's rank correlation tau"),
        _ => ("S", "rho", "Spearman's rank correlation rho"),
    }
}

fn rank_test(name: &str, statistic: f64, p: f64) -> HypothesisTest {
    HypothesisTest::new().statistic(name, statistic).no_parameters().p_value(p)
}

/// Whether to use the null distribution of untied ranks.
fn is_exact(call: &mut Call, ranks: &[Ranks; 2], by_default: bool) -> Result<bool> {
    let wanted = call.optional("exact")?.unwrap_or(by_default);
    let has_ties = ranks.iter().any(|ranks| !ranks.ties.is_empty());
    if wanted && has_ties {
        call.warn("Cannot compute exact p-value with ties")?;
    }
    Ok(wanted && !has_ties)
}

fn kendall(
    call: &mut Call,
    ranks: &[Ranks; 2],
    score: f64,
    alternative: Alternative,
) -> Result<HypothesisTest> {
    const MOST_FOR_EXACT: usize = 1000;
    let n = ranks[0].ranks.len();
    if is_exact(call, ranks, n < 50)? {
        if n > MOST_FOR_EXACT {
            bail!("an exact p-value needs at most {MOST_FOR_EXACT} observations");
        }
        let (concordant, null) = ((score + (n * (n - 1) / 2) as f64) / 2.0, concordant_pairs(n));
        return Ok(rank_test(
            "T",
            concordant,
            alternative.p_value(|tail| null.tail(concordant, tail)),
        ));
    }
    let correction = if call.arg("continuity")? && score != 0.0 { score.signum() } else { 0.0 };
    let z = (score - correction) / kendall_variance(&ranks[0], &ranks[1]).sqrt();
    Ok(rank_test("z", z, alternative.p_value_in(&Normal::STANDARD, z)))
}

fn spearman(
    call: &mut Call,
    ranks: &[Ranks; 2],
    rho: f64,
    alternative: Alternative,
) -> Result<HypothesisTest> {
    let (n, size) = (ranks[0].ranks.len(), ranks[0].ranks.len() as f64);
    let mean = (size.powi(3) - size) / 6.0;
    let s = mean * (1.0 - rho);
    if is_exact(call, ranks, true)? && n < 1290 {
        // A low correlation is a high S, and the distribution is symmetric.
        let s = s.round();
        let p = alternative
            .p_value(|tail| spearman_upper_tail(if tail.lower { s } else { 2.0 * mean - s }, n));
        return Ok(rank_test("S", s, p));
    }
    let r = if call.arg("continuity")? { 1.0 - s / (mean + 1.0) } else { rho };
    Ok(rank_test("S", s, alternative.p_value_in(&StudentT { df: size - 2.0 }, t_statistic(r, n))))
}
