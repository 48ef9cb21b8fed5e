//! Tests on counts in ordered groups, or in strata.

use super::HypothesisTest;
use super::inputs::{alternative, confidence_level};
use crate::eval::{Builtin, Call};
use crate::linalg::sum::{dot, sum};
use crate::stats::distributions::{Distribution, Normal};
use crate::stats::hypothesis::fisher::TwoByTwo;
use crate::stats::hypothesis::{Alternative, chi_squared_p_value};
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::{Result, Text, Value, Vector};
use crate::{args, bail};
use nalgebra::{DMatrix, DMatrixView, DVector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("prop.trend.test(x, n, score = seq_along(x))", trend)
        .help("Tests for a linear trend in proportions.")
        .example("prop.trend.test(c(15, 10, 5), c(30, 30, 30))"),
    Builtin::new(
        "mantelhaen.test(x, y = NULL, z = NULL, alternative = c(\"two.sided\", \"less\", \
         \"greater\"), correct = TRUE, exact = FALSE, conf.level = 0.95)",
        mantel_haenszel,
    )
    .inert(&["y", "z", "alternative", "correct", "exact", "conf.level"])
    .help("Tests that two variables are independent within each stratum of a third.")
    .example("mantelhaen.test(UCBAdmissions)"),
];

fn trend(call: &mut Call) -> Result<Value> {
    let [x, n, score]: [Vector<f64>; 3] = [call.arg("x")?, call.arg("n")?, call.arg("score")?];
    if x.len() != n.len() || x.len() != score.len() {
        bail!("'x', 'n' and 'score' must have the same length");
    }
    let (p, centre) = (sum(&x) / sum(&n), dot(&n, &score) / sum(&n));
    let offsets: Vec<f64> = score.iter().map(|score| score - centre).collect();
    let spread: f64 = offsets.iter().zip(&n).map(|(offset, n)| n * offset * offset).sum();
    let statistic = dot(&x, &offsets).powi(2) / (p * (1.0 - p) * spread);
    let scores = Value::from(score).coerce::<Text>()?;
    let scores = scores.iter().map(Text::as_str).collect::<Vec<_>>().join(" ");
    let name =
        format!("{} out of {} ,\n using scores: {scores}", call.deparsed("x"), call.deparsed("n"));
    Ok(HypothesisTest::chi_squared("X-squared", statistic, 1.0)
        .described("Chi-squared Test for Trend in Proportions", name)
        .into())
}

/// Over all strata, observed less expected counts without the last row and column, and their
/// covariance given the margins.
fn departures(strata: &[DMatrixView<f64>]) -> (DVector<f64>, DMatrix<f64>) {
    let (rows, columns) = (strata[0].nrows() - 1, strata[0].ncols() - 1);
    let mut excess = DVector::zeros(rows * columns);
    let mut covariance = DMatrix::zeros(rows * columns, rows * columns);
    for table in strata {
        let n = table.sum();
        let across = table.column_sum().rows(0, rows).into_owned();
        let down = table.row_sum_tr().rows(0, columns).into_owned();
        let beyond = table.view((0, 0), (rows, columns)) - &across * down.transpose() / n;
        excess += DVector::from_column_slice(beyond.as_slice());
        let spread = |m: &DVector<f64>| DMatrix::from_diagonal(m) * n - m * m.transpose();
        covariance += spread(&down).kronecker(&spread(&across)) / (n * n * (n - 1.0));
    }
    (excess, covariance)
}

/// The common odds ratio, and Robins, Breslow and Greenland's standard error of its logarithm.
fn common_odds_ratio(strata: &[DMatrixView<f64>]) -> (f64, f64) {
    let total = |term: &dyn Fn(f64, f64, f64) -> f64| -> f64 {
        let of = |t: &DMatrixView<f64>| {
            let ([a, d], [b, c], n) = ([t[(0, 0)], t[(1, 1)]], [t[(0, 1)], t[(1, 0)]], t.sum());
            term(a * d / n, b * c / n, (a + d) / n)
        };
        strata.iter().map(of).sum()
    };
    let (pro, contra) = (total(&|r, _, _| r), total(&|_, s, _| s));
    let variance = total(&|r, s, p| (p / pro + (1.0 - p) / contra) * (r / pro + s / contra) / 2.0);
    (pro / contra, variance.sqrt())
}

fn exact(
    strata: &[DMatrixView<f64>],
    alternative: Alternative,
    level: f64,
) -> Result<HypothesisTest> {
    let mut total = TwoByTwo::new([0.0; 4]);
    for table in strata {
        interrupt::poll()?;
        if !table.iter().all(|&count| count >= 0.0 && count.fract() == 0.0) {
            bail!("the exact test needs counts that are whole numbers");
        }
        room_for::<[f64; 3]>(table.sum() as usize)?;
        total = total.plus(&TwoByTwo::new([table[0], table[1], table[2], table[3]]));
    }
    Ok(HypothesisTest::new()
        .statistic("S", strata.iter().map(|table| table[0]).sum::<f64>())
        .p_value(total.p_value(1.0, alternative))
        .interval(total.interval(level, alternative), level)
        .estimate("common odds ratio", total.estimate())
        .null_value("common odds ratio", 1.0)
        .alternative(alternative))
}

fn mantel_haenszel(call: &mut Call) -> Result<Value> {
    let (mut table, mut name) = (call.value("x")?, call.deparsed("x"));
    if table.dim().is_none() && call.supplied("y") && call.supplied("z") {
        let mut factors = Vec::new();
        for part in ["x", "y", "z"] {
            let given = call.value(part)?;
            factors.extend(args![call.invoke("factor", args![given])?]);
        }
        table = call.invoke("table", factors)?;
        name = ["x", "y", "z"].map(|part| call.deparsed(part)).join(" and ");
    }
    let Some(&[rows @ 2..=usize::MAX, columns @ 2..=usize::MAX, 2..=usize::MAX]) =
        table.extents().as_deref()
    else {
        bail!("'x' must be a 3-dimensional array, with each dimension at least 2");
    };
    let counts = table.coerce::<f64>()?;
    let strata: Vec<_> =
        counts.chunks(rows * columns).map(|t| DMatrixView::from_slice(t, rows, columns)).collect();
    if !strata.iter().all(|stratum| stratum.sum() >= 2.0) {
        bail!("sample size in each stratum must be > 1");
    }
    room_for::<f64>((rows * columns).saturating_pow(2))?;
    let (excess, covariance) = departures(&strata);
    if excess.len() > 1 {
        let Some(solved) = covariance.lu().solve(&excess) else {
            bail!("a row or a column of the table is empty");
        };
        let df = excess.len() as f64;
        return Ok(HypothesisTest::chi_squared(
            "Cochran-Mantel-Haenszel M^2",
            excess.dot(&solved),
            df,
        )
        .described("Cochran-Mantel-Haenszel test", name)
        .into());
    }
    let (alternative, level) = (alternative(call)?, confidence_level(call)?);
    if call.arg("exact")? {
        let method = "Exact conditional test of independence in 2 x 2 x k tables";
        return Ok(exact(&strata, alternative, level)?.described(method, name).into());
    }
    let corrected = call.arg::<bool>("correct")? && excess[0].abs() >= 0.5;
    let statistic = (excess[0].abs() - f64::from(corrected) / 2.0).powi(2) / covariance[0];
    let p = match alternative {
        Alternative::TwoSided => chi_squared_p_value(statistic, 1.0),
        _ => alternative.p_value_in(&Normal::STANDARD, statistic.sqrt().copysign(excess[0])),
    };
    let (ratio, error) = common_odds_ratio(&strata);
    let limits = alternative.interval([0.0, f64::INFINITY], |side| {
        ratio * (error * Normal::STANDARD.quantile(alternative.tail_area(level), side)).exp()
    });
    let manner = if corrected { "with" } else { "without" };
    Ok(HypothesisTest::new()
        .statistic("Mantel-Haenszel X-squared", statistic)
        .parameters([("df", 1.0)])
        .p_value(p)
        .interval(limits, level)
        .estimate("common odds ratio", ratio)
        .null_value("common odds ratio", 1.0)
        .alternative(alternative)
        .described(
            &format!("Mantel-Haenszel chi-squared test {manner} continuity correction"),
            name,
        )
        .into())
}
