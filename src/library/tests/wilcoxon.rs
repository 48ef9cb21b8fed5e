//! Wilcoxon's signed rank and rank sum tests.

use super::HypothesisTest;
use super::inputs::{Samples, alternative, confidence_level, null_location};
use crate::eval::{Builtin, Call};
use crate::stats::distributions::Normal;
use crate::stats::hypothesis::wilcoxon::Wilcoxon;
use crate::value::rounding::signif;
use crate::value::{Result, Value};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("wilcox.test(x, ...)")
        .help("Tests a location, or a shift between two samples, by ranks.")
        .example("wilcox.test(c(1.1, 2.3, 4.2), c(3.5, 5.8, 6.1))"),
    Builtin::new(
        "wilcox.test.default(x, y = NULL, alternative = c(\"two.sided\", \"less\", \
         \"greater\"), mu = 0, paired = FALSE, exact = NULL, correct = TRUE, conf.int = FALSE, \
         conf.level = 0.95, tol.root = 1e-4, digits.rank = Inf, ...)",
        wilcoxon_test,
    )
    .inert(&["conf.level", "tol.root"]),
    Builtin::new(
        "wilcox.test.formula(formula, data, subset, na.action, alternative = \"two.sided\", \
         mu = 0, paired = FALSE, exact = NULL, correct = TRUE, conf.int = FALSE, \
         conf.level = 0.95, tol.root = 1e-4, digits.rank = Inf, ...)",
        wilcoxon_test,
    )
    .lazy()
    .inert(&["conf.level", "tol.root"]),
];

/// A multiple of 2⁻ⁿ such as 0.015625 is often a tie when printed to four digits. R breaks those
/// ties as though it had exp(-n ln 2) for 2⁻ⁿ, so the last bits here follow suit.
fn rounded_as_in_r(p: f64, n: usize) -> f64 {
    let n = n.min(64) as f64;
    p * n.exp2() * (-n * std::f64::consts::LN_2).exp()
}

fn wilcoxon_test(call: &mut Call) -> Result<Value> {
    let (alternative, mu) = (alternative(call)?, null_location(call)?);
    let Samples { mut x, y, paired, name, .. } = Samples::from_call(call)?;
    if x.is_empty() {
        bail!("not enough (non-missing) 'x' observations");
    } else if y.as_ref().is_some_and(Vec::is_empty) {
        bail!("not enough 'y' observations");
    }
    let (given, is_single) = (x.len(), y.is_none());
    x.retain(|&x| !is_single || x != mu);
    let digits: f64 = call.arg("digits.rank")?;
    let rounding = |x: f64| if digits.is_finite() { signif(x, digits) } else { x };
    let samples = Wilcoxon { x: &x, y: y.as_deref(), rounding: &rounding };
    let (statistic, correct, has_zeroes) =
        (samples.statistic(mu), call.arg::<bool>("correct")?, x.len() < given);

    let wants_exact =
        call.optional("exact")?.unwrap_or(x.len().max(y.as_ref().map_or(0, Vec::len)) < 50);
    let null =
        (wants_exact && !statistic.has_ties && !has_zeroes).then(|| samples.null_distribution());
    let null = null.as_deref();
    let (p, manner) = match null {
        Some(null) => {
            let p = alternative.p_value_of_count(null, statistic.value);
            (if is_single && p < 1.0 { rounded_as_in_r(p, x.len()) } else { p }, "exact test")
        }
        None => (
            alternative.p_value_in(&Normal::STANDARD, statistic.z(correct.then_some(alternative))),
            if correct { "test with continuity correction" } else { "test" },
        ),
    };
    if null.is_some() && p.is_nan() {
        return Err(
            error!("the samples are too large for an exact p-value").hint("use exact = FALSE")
        );
    }
    let (symbol, kind, estimate) = if is_single {
        ("V", "signed rank", "(pseudo)median")
    } else {
        ("W", "rank sum", "difference in location")
    };
    let mut test = HypothesisTest::new()
        .statistic(symbol, statistic.value)
        .no_parameters()
        .p_value(p)
        .null_value(if is_single && !paired { "location" } else { "location shift" }, mu)
        .alternative(alternative)
        .described(&format!("Wilcoxon {kind} {manner}"), name);

    let wants_interval = call.arg::<bool>("conf.int")?;
    if wants_interval {
        let level = confidence_level(call)?;
        let shift = match null {
            Some(null) => samples.exact_shift(null, level, alternative),
            None => samples.approximate_shift(level, alternative, correct, call.arg("tol.root")?),
        };
        let mut achieved = shift.lower_level;
        if shift.interval.iter().any(|limit| limit.is_nan()) {
            call.warn("cannot compute confidence interval when all observations are zero or tied")?;
            achieved = Some(0.0);
        } else if achieved.is_some() {
            call.warn(
                if is_single { "requested" } else { "Requested" }.to_owned()
                    + " conf.level not achievable",
            )?;
        }
        if is_single && null.is_some() {
            achieved = achieved.map(|level| 1.0 - signif(1.0 - level, 2.0));
        }
        test = test
            .interval(shift.interval, achieved.unwrap_or(level))
            .estimate(estimate, shift.estimate);
    }
    for (obstacle, is_there) in [("ties", statistic.has_ties), ("zeroes", has_zeroes)] {
        if wants_exact && is_there {
            call.warn(format!("cannot compute exact p-value with {obstacle}"))?;
            if wants_interval {
                let plural = if is_single { "" } else { "s" };
                call.warn(format!(
                    "cannot compute exact confidence interval{plural} with {obstacle}"
                ))?;
            }
        }
    }
    Ok(test.into())
}
