//! Checks of what a model assumes of its errors: independence, normality and dispersion.

use super::finding::{Finding, rough};
use crate::library::models::lm::anova::chi_squared_test;
use crate::linalg::sum::{dot, mean};
use crate::packages::teach::page::{TIE, p_value};
use crate::stats::distributions::{Distribution, Normal, Tail};
use crate::stats::hypothesis::normality::shapiro_wilk;
use crate::stats::hypothesis::{Alternative, durbin_watson};
use nalgebra::DMatrix;

/// From this many rows, the Durbin-Watson statistic is taken to be normal.
const MANY_ROWS: usize = 100;
const MOST_FOR_SHAPIRO_WILK: usize = 5000;

/// Durbin and Watson's test of each residual against the next. `basis` is orthonormal and spans
/// the design. Without it the null distribution is that of large samples, and only positive
/// correlation counts, because fitting an effect for each group makes some that is negative.
pub fn independence(residuals: &[f64], basis: Option<&DMatrix<f64>>, remedy: &str) -> Finding {
    let statistic = durbin_watson::statistic(residuals);
    let p = match basis {
        Some(basis) if residuals.len() < MANY_ROWS => {
            let values = durbin_watson::eigenvalues(basis.as_view());
            Alternative::TwoSided
                .p_value(|tail| durbin_watson::exact_tail(&values, statistic, tail))
        }
        Some(basis) => Alternative::TwoSided
            .p_value_in(&durbin_watson::approximation(basis.as_view()), statistic),
        None => {
            let null = Normal { mean: 2.0, sd: 2.0 / (residuals.len() as f64).sqrt() };
            null.probability(statistic, Tail::LOWER)
        }
    };
    let evidence = format!("Durbin-Watson{TIE}{}, {}", rough(statistic), p_value(p));
    let pattern = if statistic < 2.0 { "are alike" } else { "alternate" };
    Finding::of_test(
        ("Durbin-Watson", statistic),
        p,
        format!(
            "residuals of neighbouring rows {pattern} ({evidence}). If the rows are in order of \
             time or place, the standard errors are wrong: {remedy}."
        ),
        format!("no sign that a residual follows the one before ({evidence})."),
    )
}

/// Shapiro and Wilk's test or, for more rows than it takes, Jarque and Bera's.
pub fn normality(residuals: &[f64]) -> Finding {
    let (centre, count) = (mean(residuals), residuals.len() as f64);
    let moment = |power| residuals.iter().map(|e| (e - centre).powi(power)).sum::<f64>() / count;
    let (skewness, excess) = (moment(3) / moment(2).powf(1.5), moment(4) / moment(2).powi(2) - 3.0);
    if residuals.len() < 3 || !skewness.is_finite() {
        return Finding::untested("the residuals are too few or all equal");
    }
    let (asymmetry, tails) = (skewness.powi(2) / 6.0, excess.powi(2) / 24.0);
    let (test, (statistic, p)) = if residuals.len() <= MOST_FOR_SHAPIRO_WILK {
        let mut sorted = residuals.to_vec();
        sorted.sort_by(f64::total_cmp);
        ("Shapiro-Wilk", shapiro_wilk(&sorted))
    } else {
        let statistic = count * (asymmetry + tails);
        ("Jarque-Bera", (statistic, chi_squared_test(statistic, 2.0)))
    };
    let (shape, remedy) = match (asymmetry > tails || skewness.abs() > 1.0, skewness > 0.0) {
        (true, true) => ("are skewed to the right", "Try the logarithm or root of the response"),
        (true, false) => ("are skewed to the left", "Try a power of the response"),
        _ if excess > 0.0 => ("have heavy tails", "Look for outliers, or try MASS::rlm()"),
        _ => ("have short tails or several peaks", "Look for a grouping that the model lacks"),
    };
    let evidence = format!("{test}, {}", p_value(p));
    Finding::of_test(
        (test, statistic),
        p,
        format!(
            "the residuals {shape} ({evidence}); qqnorm(resid(fit)) shows it. {remedy}. With \
             many rows this harms only prediction intervals."
        ),
        format!("no sign against it ({evidence})."),
    )
}

/// Pearson's test, for a family that fixes the variance. `residuals` are Pearson's, in its units.
pub fn dispersion(residuals: &[f64], df: f64, remedy: &str) -> Finding {
    let squares = dot(residuals, residuals);
    let (ratio, p) = (squares / df, chi_squared_test(squares, df));
    let measure =
        format!("the variance is {} times what the family allows ({})", rough(ratio), p_value(p));
    Finding::of_test(
        ("ratio", ratio),
        p,
        format!("{measure}, so the standard errors are too small. {remedy}"),
        format!("{measure}."),
    )
}
