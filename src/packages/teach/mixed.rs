//! One view of mixed models and of models with correlated errors, from lme4 or nlme.

use crate::eval::{Call, component};
use crate::formula::Formula;
use crate::packages::{lme4, nlme};
use crate::print::deparse::one_line;
use crate::stats::mixed::{SINGULAR, triangular_root};
use crate::value::{Result, Text, Value, Vector};
use nalgebra::DMatrix;

pub fn is_mixed(fit: &Value) -> bool {
    lme4::fit::Fit::is(fit) || nlme::fit::Fit::is(fit)
}

/// One term of random effects.
pub struct Term {
    pub grouping: Text,
    pub levels: Vector<Text>,
    pub names: Vector<Text>,
    pub variance: DMatrix<f64>,
    /// A column for each level.
    pub effects: DMatrix<f64>,
}

/// What the lessons need of a fit from either package.
pub struct Lesson {
    pub formula: String,
    pub terms: Vec<Term>,
    pub coefficients: Value,
    pub errors: Vec<f64>,
    /// `None` for a family that has no σ.
    pub sigma: Option<f64>,
    /// The link, if the model is not linear.
    pub link: Option<String>,
    /// What the errors are like, if not independent and of one variance.
    pub structures: Vec<&'static str>,
    pub is_restricted: bool,
    pub fitted: Vec<f64>,
    /// Residuals that would be independent, with variance 1, if the model were known.
    pub residuals: Vec<f64>,
    pub rows: Vector<Text>,
}

impl Term {
    pub fn is_singular(&self, scale: f64) -> bool {
        let mut spectrum = self.variance.clone().symmetric_eigen();
        spectrum.eigenvalues.apply(|x| *x = x.max(0.0).sqrt());
        triangular_root(&spectrum.recompose()).diagonal().min() < SINGULAR * scale
    }
}

impl Lesson {
    fn of_lme4(fit: &lme4::fit::Fit) -> Result<Self> {
        let (model, sigma) = (&fit.model, fit.estimates.sigma);
        let term = |((own, variance), effects): ((&nlme::parts::Effects, _), _)| Term {
            grouping: own.name.clone(),
            levels: own.groups.levels().clone(),
            names: own.names(),
            variance,
            effects,
        };
        let link = match &model.criterion {
            lme4::model::Criterion::Generalised(family, _) => Some(component(family, "link")?),
            lme4::model::Criterion::Linear(_) => None,
        };
        let is_weighted = model.is_linear() && model.outcome.weights.is_some();
        Ok(Self {
            formula: one_line(&model.formula.call()),
            terms: model.effects().zip(fit.variances(sigma)).zip(fit.effects()).map(term).collect(),
            coefficients: fit.coefficients(),
            errors: fit.estimates.covariance.diagonal().iter().map(|x| x.sqrt()).collect(),
            sigma: model.has_dispersion().then_some(sigma),
            link,
            structures: Vec::from_iter(is_weighted.then_some("have unequal variances")),
            is_restricted: model.is_restricted(),
            fitted: fit.means()?,
            residuals: fit.residuals("pearson")?.iter().map(|r| r / sigma).collect(),
            rows: model.fixed.columns.row_names().unwrap_or_else(|| Vector::counting(model.rows())),
        })
    }

    fn of_nlme(call: &mut Call, fit: &nlme::fit::Fit) -> Result<Self> {
        let term = |stratum: &nlme::fit::Stratum| Term {
            grouping: stratum.level.name().into(),
            levels: stratum.groups.levels().clone(),
            names: stratum.variance.row_names().unwrap_or_default(),
            variance: stratum.variance.view().into_owned(),
            effects: stratum.effects.view().transpose(),
        };
        let mut structures = Vec::from_iter(fit.correlation.as_ref().map(|_| "are correlated"));
        structures.extend(fit.weights.first().map(|_| "have unequal variances"));
        Ok(Self {
            formula: one_line(&Formula::of(&fit.value, call.env)?.call()),
            terms: fit.strata.iter().map(term).collect(),
            coefficients: fit.fixed(),
            errors: fit.tested_covariance(true).diagonal().iter().map(|x| x.sqrt()).collect(),
            sigma: Some(fit.sigma),
            link: None,
            structures,
            is_restricted: fit.is_restricted,
            fitted: fit.at_level("fitted", fit.strata.len())?,
            residuals: fit.residuals("normalized", fit.strata.len())?,
            rows: fit.whole(call)?.frame.row_labels(),
        })
    }

    pub fn of(call: &mut Call, fit: &Value) -> Result<Self> {
        if lme4::fit::Fit::is(fit) {
            return Self::of_lme4(&lme4::fit::Fit::read(call, fit)?);
        }
        let fit = nlme::fit::Fit::read(call, fit.clone())?;
        Self::of_nlme(call, &fit)
    }
}
