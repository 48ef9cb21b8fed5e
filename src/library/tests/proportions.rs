//! Tests of proportions and of rates.

use super::HypothesisTest;
use super::inputs::{alternative, both_names, confidence_level};
use super::tables::warn_of_small_counts;
use crate::eval::{Builtin, Call};
use crate::linalg::sum::sum;
use crate::stats::distributions::{Binomial, Normal, Poisson};
use crate::stats::hypothesis::counts::{
    binomial_interval, difference_interval, exact_p_value, pearson, poisson_interval,
    score_interval,
};
use crate::stats::hypothesis::{Alternative, chi_squared_p_value};
use crate::stats::special::as_whole;
use crate::value::{Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "prop.test(x, n, p = NULL, alternative = c(\"two.sided\", \"less\", \"greater\"), \
         conf.level = 0.95, correct = TRUE)",
        proportion_test,
    )
    .inert(&["n", "alternative"])
    .help(
        "Tests that proportions have given values, or are equal, \
         by the chi-squared approximation.",
    )
    .example("prop.test(c(45, 30), c(120, 115))"),
    Builtin::new(
        "binom.test(x, n, p = 0.5, alternative = c(\"two.sided\", \"less\", \"greater\"), \
         conf.level = 0.95)",
        binomial_test,
    )
    .inert(&["n"])
    .help("The exact test of the chance of success, given x successes in n trials.")
    .example("binom.test(7, 25)"),
    Builtin::new(
        "poisson.test(x, T = 1, r = 1, alternative = c(\"two.sided\", \"less\", \"greater\"), \
         conf.level = 0.95)",
        poisson_test,
    )
    .help("The exact test of a rate, or of the ratio of two, given x events in time T.")
    .example("poisson.test(10, 2, r = 3)"),
];

/// Successes and trials in each group, from a table of successes and failures or from `x` and `n`.
pub fn successes_and_trials(call: &mut Call) -> Result<(Vec<f64>, Vec<f64>, String)> {
    let (given, x) = (call.value("x")?, call.arg::<Vector<f64>>("x")?);
    let columns = match given.dim() {
        Some([entries]) if given.inherits("table") && *entries != 2 => {
            bail!("table 'x' should have 2 entries")
        }
        Some([_, columns]) if *columns != 2 => bail!("'x' must have 2 columns"),
        Some([_]) if given.inherits("table") => x.split_at(1),
        Some([_, _]) => x.split_at(x.len() / 2),
        _ => {
            let n: Vector<f64> = call.arg("n")?;
            if n.len() != x.len() {
                bail!("'x' and 'n' must have the same length");
            }
            return Ok((
                x.to_vec(),
                n.to_vec(),
                format!("{} out of {}", call.deparsed("x"), call.deparsed("n")),
            ));
        }
    };
    let trials = columns.0.iter().zip(columns.1).map(|(successes, failures)| successes + failures);
    Ok((columns.0.to_vec(), trials.collect(), call.deparsed("x")))
}

fn proportion_test(call: &mut Call) -> Result<Value> {
    let (mut x, mut n, mut name) = successes_and_trials(call)?;
    let mut null = call.optional::<Vector<f64>>("p")?.map(Vector::into_vec);
    if null.as_ref().is_some_and(|p| p.len() != x.len()) {
        bail!("'p' must have the same length as 'x' and 'n'");
    }
    let is_complete: Vec<bool> = x.iter().zip(&n).map(|(x, n)| !(x + n).is_nan()).collect();
    for values in [&mut x, &mut n].into_iter().chain(&mut null) {
        let mut keep = is_complete.iter();
        values.retain(|_| keep.next() == Some(&true));
    }
    let k = x.len();
    if k == 0 {
        bail!("not enough data");
    } else if n.iter().any(|&n| n <= 0.0) {
        bail!("elements of 'n' must be positive");
    } else if x.iter().any(|&x| x < 0.0) {
        bail!("elements of 'x' must be nonnegative");
    } else if x.iter().zip(&n).any(|(x, n)| x > n) {
        bail!("elements of 'x' must not be greater than those of 'n'");
    } else if !null.iter().flatten().all(|&p| 0.0 < p && p < 1.0) {
        bail!("elements of 'p' must be in (0,1)");
    }
    if null.is_some() || k == 1 {
        let code = if null.is_some() { call.deparsed("p") } else { "0.5".into() };
        name += &format!(", null {} {code}", if k == 1 { "probability" } else { "probabilities" });
        null.get_or_insert(vec![0.5]);
    }
    let has_direction = k == 1 || k == 2 && null.is_none();
    let alternative = if has_direction { alternative(call)? } else { Alternative::TwoSided };
    let (level, chances) =
        (confidence_level(call)?, null.clone().unwrap_or_else(|| vec![sum(&x) / sum(&n); k]));
    let observed: Vec<f64> = x.iter().zip(&n).flat_map(|(&x, n)| [x, n - x]).collect();
    let expected: Vec<f64> =
        chances.iter().zip(&n).flat_map(|(p, n)| [n * p, n * (1.0 - p)]).collect();
    warn_of_small_counts(call, &expected)?;

    let proportions: Vec<f64> = x.iter().zip(&n).map(|(x, n)| x / n).collect();
    let excess = match proportions[..] {
        [first, second] if has_direction => (first - second) / (1.0 / n[0] + 1.0 / n[1]),
        _ => x[0] - expected[0],
    };
    let most = if call.arg("correct")? && k <= 2 { 0.5 } else { 0.0 };
    let correction = if has_direction { excess.abs().min(most) } else { most };
    let statistic = pearson(&observed, &expected, correction);
    let df = k - usize::from(null.is_none());
    let p = match alternative {
        Alternative::TwoSided => chi_squared_p_value(statistic, df as f64),
        _ => alternative.p_value_in(&Normal::STANDARD, statistic.sqrt().copysign(excess)),
    };
    let interval = has_direction.then(|| match k {
        1 => score_interval(x[0], n[0], correction, level, alternative),
        _ => difference_interval(&x, &n, correction, level, alternative),
    });
    let labels: Vector<Text> =
        (1..=k).map(|i| if k == 1 { "p".into() } else { format!("prop {i}").into() }).collect();
    let labelled = |values: Vec<f64>| Value::from(values).with_names(Some(labels.clone()));
    let kind = match null {
        _ if k == 1 => "proportions test",
        Some(_) => "test for given proportions",
        None => "test for equality of proportions",
    };
    let manner = if correction > 0.0 { "with" } else { "without" };
    let df = if null.is_some() { Value::from(df) } else { Value::from(df as f64) };
    Ok(HypothesisTest::new()
        .statistic("X-squared", statistic)
        .with("parameter", df.with_names(Some(vec!["df".into()].into())))
        .p_value(p)
        .with("estimate", labelled(proportions))
        .with("null.value", null.map(labelled))
        .interval(interval, level)
        .alternative(alternative)
        .described(&format!("{k}-sample {kind} {manner} continuity correction"), name)
        .into())
}

fn whole_counts(x: &[f64]) -> Option<Vec<f64>> {
    x.iter().map(|&x| as_whole(x).filter(|&count| count >= 0.0 && count.is_finite())).collect()
}

fn binomial_p_value(x: f64, n: f64, p: f64, alternative: Alternative) -> f64 {
    exact_p_value(&Binomial { size: n, p }, n * p, x, alternative)
}

fn binomial_test(call: &mut Call) -> Result<Value> {
    let counts = whole_counts(&call.arg::<Vector<f64>>("x")?)
        .ok_or_else(|| error!("'x' must be nonnegative and integer"))?;
    let (x, n, name) = match counts[..] {
        [successes, failures] => (successes, successes + failures, call.deparsed("x")),
        [x] => match whole_counts(&call.arg::<Vector<f64>>("n")?).as_deref() {
            Some(&[n]) if n >= x.max(1.0) => (x, n, both_names(call, "x", "n")),
            _ => bail!("'n' must be a positive integer >= 'x'"),
        },
        _ => bail!("incorrect length of 'x'"),
    };
    let (alternative, level) = (alternative(call)?, confidence_level(call)?);
    let Ok(p @ 0.0..=1.0) = call.arg("p") else {
        bail!("'p' must be a single number between 0 and 1")
    };
    Ok(HypothesisTest::new()
        .statistic("number of successes", x)
        .parameters([("number of trials", n)])
        .p_value(binomial_p_value(x, n, p, alternative))
        .interval(binomial_interval(x, n, level, alternative), level)
        .estimate("probability of success", x / n)
        .null_value("probability of success", p)
        .alternative(alternative)
        .described("Exact binomial test", name)
        .into())
}

fn poisson_test(call: &mut Call) -> Result<Value> {
    let counts = whole_counts(&call.arg::<Vector<f64>>("x")?)
        .ok_or_else(|| error!("'x' must be finite, nonnegative, and integer"))?;
    let (times, alternative, level) =
        (call.arg::<Vector<f64>>("T")?, alternative(call)?, confidence_level(call)?);
    let Ok(rate @ 0.0..) = call.arg("r") else { bail!("'r' must be a single positive number") };
    if times.len() != 1 && times.len() != counts.len() {
        bail!("'x' and 'T' have incompatible length");
    } else if !times.iter().all(|&time| time >= 0.0) {
        bail!("'T' must be nonnegative");
    }
    let (test, quantity, method) = match (&counts[..], &times[..]) {
        (&[x], &[time]) => {
            let mean = rate * time;
            let test = HypothesisTest::new()
                .statistic("number of events", x)
                .parameters([("time base", time)])
                .p_value(exact_p_value(&Poisson { mean }, mean, x, alternative))
                .interval(poisson_interval(x, level, alternative).map(|limit| limit / time), level);
            (test.estimate("event rate", x / time), "event rate", "Exact Poisson test")
        }
        // Given their total, the first count is binomial.
        (&[x, other], &[time, other_time] | &[time @ other_time]) => {
            let (n, share) = (x + other, rate * time / (rate * time + other_time));
            let ratio = |p: f64| p / (1.0 - p) * other_time / time;
            let test = HypothesisTest::new()
                .statistic("count1", x)
                .parameters([("expected count1", n * share)])
                .p_value(binomial_p_value(x, n, share, alternative))
                .interval(binomial_interval(x, n, level, alternative).map(ratio), level);
            (
                test.estimate("rate ratio", (x / time) / (other / other_time)),
                "rate ratio",
                "Comparison of Poisson rates",
            )
        }
        ([], _) => bail!("not enough data"),
        _ => bail!("the case k > 2 is unimplemented"),
    };
    let name = format!("{} time base: {}", call.deparsed("x"), call.deparsed("T"));
    Ok(test.null_value(quantity, rate).alternative(alternative).described(method, name).into())
}
