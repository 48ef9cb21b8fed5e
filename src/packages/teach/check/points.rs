//! Checks of single rows: leverage, outliers and influence.

use super::finding::{Finding, LEVEL, beyond, rough, rows};
use crate::library::models::lm::influence::{Influence, Row};
use crate::stats::distributions::{Distribution, Normal, StudentT, Tail};
use crate::value::Text;

/// A leverage is high at this many times the mean.
const LEVERAGE_RATIO: f64 = 3.0;
const LARGE_COOKS_DISTANCE: f64 = 0.5;

pub fn row_name(influence: &Influence, i: usize) -> Text {
    let name = influence.names.as_ref().and_then(|names| names.at(i));
    name.unwrap_or_else(|| (i + 1).to_string().into())
}

pub fn leverage(influence: &Influence) -> Finding {
    let mean = influence.fit.rank as f64 / influence.leverages.len() as f64;
    // A row of leverage 1 is fitted exactly, however small the data.
    let limit = (LEVERAGE_RATIO * mean).min(1.0 - 1e-9);
    let (flagged, largest) = beyond(limit, &influence.leverages, |i| row_name(influence, i));
    let mean = rough(mean);
    let fault = |flagged: &[_]| {
        format!(
            "high at {}, against a mean of {mean}. The fit is drawn towards such rows. See that \
             their predictors are right, and try the logarithm of one with a long tail.",
            rows(flagged)
        )
    };
    Finding::new(flagged, fault, format!("the largest is {largest}, against a mean of {mean}."))
}

/// `dispersion` is given if the family fixes it.
pub fn outliers(influence: &Influence, dispersion: Option<f64>) -> Finding {
    let mut residuals = influence.map(|row: Row| match (dispersion, row.studentized()) {
        (Some(known), _) => row.residual / (known * (1.0 - row.leverage)).sqrt(),
        // A row that alone keeps the fit from being exact is infinitely far out.
        (None, t) if !t.is_finite() && row.leverage < 1.0 => f64::MAX.copysign(row.residual),
        (None, t) => t,
    });
    residuals.iter_mut().filter(|t| t.abs() == f64::MAX).for_each(|t| *t *= f64::INFINITY);
    let (limit, kind) = match dispersion {
        Some(_) => (normal_limit(residuals.len()), "standardized"),
        None => {
            let null = StudentT { df: influence.fit.residual_df - 1.0 };
            (null.quantile(LEVEL / 2.0 / residuals.len() as f64, Tail::UPPER), "studentized")
        }
    };
    let (flagged, largest) = beyond(limit, &residuals, |i| row_name(influence, i));
    let limit = rough(limit);
    let fault = |flagged: &[_]| {
        format!(
            "the {kind} residual is beyond ±{limit} at {}. Look for a slip in the data; \
             if there is none, report the fit with and without.",
            rows(flagged)
        )
    };
    let fine = format!("the largest {kind} residual is {largest}; chance allows {limit}.");
    Finding::new(flagged, fault, fine)
}

/// The size that the largest of `count` standard normal values seldom passes.
pub fn normal_limit(count: usize) -> f64 {
    Normal { mean: 0.0, sd: 1.0 }.quantile(LEVEL / 2.0 / count as f64, Tail::UPPER)
}

/// `residuals` are Pearson's, of the rows that were used.
pub fn influential(influence: &Influence, residuals: &[f64], dispersion: f64) -> Finding {
    let scale = dispersion * influence.fit.rank as f64;
    let distance = |(e, &h): (&f64, &f64)| match h < 1.0 {
        true => (e / (1.0 - h)).powi(2) * h / scale,
        false => f64::NAN,
    };
    let distances: Vec<f64> = residuals.iter().zip(&influence.leverages).map(distance).collect();
    let (flagged, largest) = beyond(LARGE_COOKS_DISTANCE, &distances, |i| row_name(influence, i));
    let fault = |flagged: &[_]| {
        format!(
            "Cook's distance is over {LARGE_COOKS_DISTANCE} at {}. Fit again without, \
             and see what changes.",
            rows(flagged)
        )
    };
    Finding::new(flagged, fault, format!("the largest Cook's distance is {largest}."))
}
