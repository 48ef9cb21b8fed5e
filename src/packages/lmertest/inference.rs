//! t and F tests of the fixed effects, by either approximation.

use crate::bail;
use crate::eval::Call;
use crate::library::models::lm::anova::f_test;
use crate::packages::lme4::fit::Fit;
use crate::packages::lme4::model::Criterion;
use crate::packages::pbkrtest::kenward_roger::approximation;
use crate::stats::distributions::{Distribution, StudentT, Tail};
use crate::stats::mixed::{FTest, KenwardRoger, Satterthwaite};
use crate::value::{Result, Value};
use nalgebra::{DMatrix, DVector};

pub const CLASS: [&str; 3] = ["lmerModLmerTest", "lmerMod", "merMod"];

enum Approximation {
    Satterthwaite(Satterthwaite),
    KenwardRoger(KenwardRoger),
}

pub struct Inference<'a> {
    fit: &'a Fit,
    approximation: Approximation,
    /// Whose method it is.
    pub name: &'static str,
}

/// The argument `ddf`.
pub fn method(call: &mut Call) -> Result<&'static str> {
    call.choice_among("ddf", &["Satterthwaite", "Kenward-Roger", "lme4"])
}

impl<'a> Inference<'a> {
    pub fn new(fit: &'a Fit, name: &'static str) -> Result<Self> {
        let Criterion::Linear(method) = fit.model.criterion else {
            bail!("these tests are for linear mixed models only")
        };
        let approximation = if name == "Kenward-Roger" {
            Approximation::KenwardRoger(approximation(fit)?)
        } else {
            let design = fit.model.design()?;
            let (factors, sigma) = (&fit.estimates.factors, fit.estimates.sigma);
            Approximation::Satterthwaite(Satterthwaite::new(
                &fit.model.linear(&design)?,
                factors,
                sigma,
                method,
            )?)
        };
        Ok(Self { fit, approximation, name })
    }

    pub fn covariance(&self) -> &DMatrix<f64> {
        match &self.approximation {
            Approximation::Satterthwaite(_) => &self.fit.estimates.covariance,
            Approximation::KenwardRoger(found) => &found.adjusted,
        }
    }

    /// The test that Lβ equals `supposed`, which is recycled.
    pub fn joint(&self, contrasts: &DMatrix<f64>, supposed: &[f64]) -> FTest {
        let mut departures: DVector<f64> = contrasts * &self.fit.estimates.coefficients;
        departures.iter_mut().zip(supposed.iter().cycle()).for_each(|(x, supposed)| *x -= supposed);
        match &self.approximation {
            Approximation::Satterthwaite(found) => found.test(contrasts, &departures),
            Approximation::KenwardRoger(found) => found.test(contrasts, &departures),
        }
    }

    /// The columns of an analysis of variance, with a row for each test.
    pub fn f_columns(&self, tests: &[FTest]) -> Vec<(&'static str, Value)> {
        let variance = self.fit.estimates.sigma.powi(2);
        let each = |figure: &dyn Fn(&FTest) -> f64| tests.iter().map(figure).collect();
        vec![
            ("Sum Sq", each(&|test| test.unscaled * variance * test.numerator_df)),
            ("Mean Sq", each(&|test| test.unscaled * variance)),
            ("NumDF", tests.iter().map(|test| test.numerator_df as i32).collect()),
            ("DenDF", each(&|test| test.denominator_df)),
            ("F value", each(&|test| test.statistic)),
            ("Pr(>F)", each(&p_value)),
        ]
    }

    /// The columns of a t test for each row of `contrasts`, with confidence limits at a `level`.
    pub fn t_columns(
        &self,
        contrasts: &DMatrix<f64>,
        supposed: f64,
        level: Option<f64>,
    ) -> Vec<(&'static str, Vec<f64>)> {
        let headers = ["Estimate", "Std. Error", "df", "t value", "lower", "upper", "Pr(>|t|)"];
        let mut columns = headers.map(|header| (header, Vec::new())).to_vec();
        for row in contrasts.row_iter() {
            let estimate = row.tr_dot(&self.fit.estimates.coefficients);
            let error = (row * self.covariance()).dot(&row).sqrt();
            let df = self.joint(&DMatrix::from_rows(&[row.into_owned()]), &[]).denominator_df;
            let t = (estimate - supposed) / error;
            let reach = level.map_or(0.0, |level| {
                error * StudentT { df }.quantile((1.0 + level) / 2.0, Tail::LOWER)
            });
            let cells = [
                estimate,
                error,
                df,
                t,
                estimate - reach,
                estimate + reach,
                f_test(t * t, 1.0, df),
            ];
            columns.iter_mut().zip(cells).for_each(|((_, column), cell)| column.push(cell));
        }
        columns.retain(|(header, _)| level.is_some() || !["lower", "upper"].contains(header));
        columns
    }
}

pub fn p_value(test: &FTest) -> f64 {
    f_test(test.statistic, test.numerator_df, test.denominator_df)
}
