//! The usual diagnostics of a fit on one screen, naming the rows and terms at fault.

use super::geometry::{Geometry, formula_of};
use super::mixed;
use super::page::{Page, TIE, listed, p_value};
use super::trends::{Tests, Trends};
use crate::eval::{Builtin, Call};
use crate::library::models::lm::influence::{Influence, Row};
use crate::linalg::norm;
use crate::print::text::counted;
use crate::stats::distributions::{Distribution, StudentT, Tail};
use crate::value::{Result, Text, Value, number};

pub const BUILTINS: &[Builtin] = &[Builtin::new("check(fit)", check)
    .help("Leverage, outliers, influence, collinearity, curvature and unequal variance, naming the rows and terms.")
    .example("check(lm(mpg ~ wt + hp, mtcars))")];

/// A leverage is high at this many times the mean.
const LEVERAGE_RATIO: f64 = 3.0;
const LARGE_COOKS_DISTANCE: f64 = 0.5;
const LARGE_INFLATION: f64 = 10.0;
/// The chance of a false alarm in each group of tests, shared out by Bonferroni's rule.
const LEVEL: f64 = 0.05;

/// The outcome of one check.
struct Finding {
    mark: char,
    text: String,
    /// The rows or terms at fault, the worst first, with their measures.
    flagged: Vec<(Text, f64)>,
}

impl Finding {
    fn new(
        flagged: Vec<(Text, f64)>,
        fault: impl FnOnce(&[(Text, f64)]) -> String,
        otherwise: String,
    ) -> Self {
        match flagged.is_empty() {
            true => Self { mark: '✓', text: otherwise, flagged },
            false => Self { mark: '!', text: fault(&flagged), flagged },
        }
    }

    fn untested(reason: &str) -> Self {
        Self { mark: '-', text: format!("not checked, as {reason}."), flagged: Vec::new() }
    }
}

/// The entries larger in size than `limit`, the largest first, and the largest size of all.
fn beyond(
    limit: f64,
    measures: &[f64],
    name: impl Fn(usize) -> Text,
) -> (Vec<(Text, f64)>, String) {
    let mut found: Vec<usize> =
        (0..measures.len()).filter(|&i| measures[i].abs() > limit).collect();
    found.sort_by(|&a, &b| measures[b].abs().total_cmp(&measures[a].abs()));
    let largest = measures.iter().fold(0.0, |largest, x| x.abs().max(largest));
    (found.into_iter().map(|i| (name(i), measures[i])).collect(), rough(largest))
}

fn rough(x: f64) -> String {
    number::spell(x, 3)
}

fn with_measures(flagged: &[(Text, f64)]) -> String {
    listed(flagged.iter().map(|(name, x)| format!("{name}{TIE}({})", rough(*x))))
}

fn rows(flagged: &[(Text, f64)]) -> String {
    format!("{} {}", if flagged.len() == 1 { "row" } else { "rows" }, with_measures(flagged))
}

fn row_name(influence: &Influence, i: usize) -> Text {
    influence
        .names
        .as_ref()
        .and_then(|names| names.at(i))
        .unwrap_or_else(|| (i + 1).to_string().into())
}

fn leverage(influence: &Influence) -> Finding {
    let mean = influence.fit.rank as f64 / influence.leverages.len() as f64;
    // A row of leverage 1 is fitted exactly, however small the data.
    let limit = (LEVERAGE_RATIO * mean).min(1.0 - 1e-9);
    let (flagged, largest) = beyond(limit, &influence.leverages, |i| row_name(influence, i));
    let fault = |flagged: &[_]| {
        format!(
            "high at {}, against a mean of {}. The fit is drawn towards such rows.",
            rows(flagged),
            rough(mean)
        )
    };
    Finding::new(
        flagged,
        fault,
        format!("the largest is {largest}, against a mean of {}.", rough(mean)),
    )
}

fn outliers(influence: &Influence) -> Finding {
    // A row that alone keeps the fit from being exact is infinitely far out.
    let without = |row: Row| match row.studentized() {
        t if !t.is_finite() && row.leverage < 1.0 => f64::MAX.copysign(row.residual),
        t => t,
    };
    let mut residuals = influence.map(without);
    residuals.iter_mut().filter(|t| t.abs() == f64::MAX).for_each(|t| *t *= f64::INFINITY);
    let null = StudentT { df: influence.fit.residual_df - 1.0 };
    let limit = null.quantile(LEVEL / 2.0 / residuals.len() as f64, Tail::UPPER);
    let (flagged, largest) = beyond(limit, &residuals, |i| row_name(influence, i));
    let fault = |flagged: &[_]| {
        format!(
            "the studentized residual is beyond ±{} at {}. Look for a slip in the data.",
            rough(limit),
            rows(flagged)
        )
    };
    Finding::new(
        flagged,
        fault,
        format!("the largest studentized residual is {largest}; chance allows {}.", rough(limit)),
    )
}

fn influential(influence: &Influence) -> Finding {
    let distances = influence.map(Row::cooks_distance);
    let (flagged, largest) = beyond(LARGE_COOKS_DISTANCE, &distances, |i| row_name(influence, i));
    let fault = |flagged: &[_]| {
        format!(
            "Cook's distance is over {LARGE_COOKS_DISTANCE} at {}. Fit again without, and see what changes.",
            rows(flagged)
        )
    };
    Finding::new(flagged, fault, format!("the largest Cook's distance is {largest}."))
}

fn collinearity(geometry: &Geometry) -> Finding {
    let (triangle, base) = (&geometry.triangle, usize::from(geometry.fit.has_intercept()));
    let (r, inverse, rank) = (triangle.unshifted(), triangle.inverse(), triangle.rank());
    // Below the intercept's row, a column of R is as long as the centred column of X.
    let inflation =
        |k: usize| norm(&r.column(k).as_slice()[base..]).powi(2) * inverse.row(k).norm_squared();
    let inflations: Vec<f64> = (base..rank).map(inflation).collect();
    let (mut flagged, largest) = beyond(LARGE_INFLATION, &inflations, |k| {
        geometry.names[triangle.pivot()[base + k]].clone()
    });
    let mut faults = Vec::new();
    if !geometry.null_space.is_empty() {
        faults.push(format!(
            "exact, as {}. See estimable().",
            listed(geometry.dependencies().iter())
        ));
    }
    if !flagged.is_empty() {
        let measured = if base == 0 { ", measured from 0 as there is no intercept" } else { "" };
        let (other, inflated) =
            (if faults.is_empty() { "other" } else { "Other" }, with_measures(&flagged));
        faults.push(format!("{other} columns inflate the variance of {inflated}{measured}."));
    }
    flagged.splice(
        ..0,
        triangle.dependent().iter().map(|&j| (geometry.names[j].clone(), f64::INFINITY)),
    );
    if flagged.is_empty() && inflations.len() < 2 {
        return Finding::untested("there are not two predictors");
    }
    Finding::new(
        flagged,
        |_| faults.join(" "),
        format!("the largest variance inflation is {largest}."),
    )
}

fn trend(mut tests: Tests, fault: &str, remedy: &str) -> Finding {
    let count = tests.len() as f64;
    tests.iter_mut().for_each(|(_, p)| *p = (*p * count).min(1.0));
    tests.sort_by(|a, b| a.1.total_cmp(&b.1));
    let Some(&(_, least)) = tests.first() else {
        return Finding::untested("the model leaves nothing to test");
    };
    tests.retain(|(_, p)| *p < LEVEL);
    let along = |tests: &[(Text, f64)]| {
        listed(tests.iter().map(|(name, p)| format!("{name} ({})", p_value(*p))))
    };
    Finding::new(
        tests,
        |tests| format!("{fault} {}. {remedy}", along(tests)),
        format!("no sign of it ({}).", p_value(least)),
    )
}

fn check(call: &mut Call) -> Result<Value> {
    if let Some(fit) = Some(call.value("fit")?).filter(mixed::is_mixed) {
        return mixed::check(call, &fit);
    }
    let geometry = Geometry::of(call)?;
    let fit = &geometry.fit;
    let (influence, matrix, mut fitted) =
        (Influence::of(call, fit.clone())?, fit.model_matrix(call)?, fit.fitted()?);
    if let Some(offset) = fit.offset() {
        fitted.elements_mut().iter_mut().zip(&offset).for_each(|(y, offset)| *y -= offset);
    }
    let is_exact =
        fit.residual_sum_of_squares(0) <= 1e-28 * fit.weighted_sum(fitted.column(0), |y| y * y);
    let obstacle = match is_exact {
        true => Some("the fit is exact"),
        false => (fit.residual_df < 2.0).then_some("there is only 1 residual degree of freedom"),
    };
    let trends = Trends::new(fit, &matrix, &geometry.triangle, fitted.column(0));
    let [outliers, influential, curvature, variance] = match obstacle {
        Some(reason) => [reason; 4].map(Finding::untested),
        None => [
            outliers(&influence),
            influential(&influence),
            trend(
                trends.curvature()?,
                "the residuals bend with",
                "Try a squared term or a transformation.",
            ),
            trend(
                trends.spread(&influence.residuals),
                "the spread of the residuals changes with",
                "Try weights, or the logarithm of the response.",
            ),
        ],
    };
    let findings = [
        ("leverage", "Leverage", leverage(&influence)),
        ("outliers", "Outliers", outliers),
        ("influence", "Influence", influential),
        ("collinearity", "Collinearity", collinearity(&geometry)),
        ("curvature", "Curvature", curvature),
        ("variance", "Unequal variance", variance),
    ];
    let mut page = Page::default();
    page.heading(format!(
        "Checks of {}, on {}",
        formula_of(call, fit)?,
        counted(influence.leverages.len(), "row")
    ));
    for (_, title, finding) in &findings {
        page.item(format!("{} {title}: {}", finding.mark, finding.text));
    }
    Ok(page.on(findings.map(|(name, _, finding)| (name, Value::named(finding.flagged))).into()))
}
