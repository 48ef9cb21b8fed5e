//! A mixed model before it is fitted: its columns, its response and its criterion.

use super::bars::{self, Bar};
use super::fit::Fit;
use crate::eval::{Call, FromValue};
use crate::formula::{Formula, ModelFrame, ModelMatrix};
use crate::library::models::arguments::{
    checked_weights, no_cases, required_response, weights_or_ones,
};
use crate::library::models::formulas::with_arguments;
use crate::library::models::glm::families::{native_errors, native_link};
use crate::library::models::glm::family::Family;
use crate::library::models::glm::response::Response;
use crate::library::models::lm::regression::factorised;
use crate::packages::nlme::parts::{
    Effects, chain, contrasts_for, crossed, dense, grouping_in, subframe,
};
use crate::print::deparse::one_line;
use crate::stats::glm::{Errors, Link};
use crate::stats::mixed::{Design, Effort, Generalised, Linear, Method, Observations, Shape};
use crate::value::{Argument, Error, Matrix, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

#[derive(Clone)]
pub enum Criterion {
    Linear(Method),
    /// A family, and the number of points of quadrature.
    Generalised(Value, usize),
}

/// The columns of the fixed effects that can be estimated.
#[derive(Clone)]
pub struct Fixed {
    pub columns: Matrix,
    /// The term of each column, counted from 1; the intercept's is 0.
    pub assign: Vec<usize>,
    pub contrasts: Value,
    /// The names and positions, counted from 1, of columns that depend on earlier ones. Or NULL.
    pub dropped: Value,
}

#[derive(Clone)]
pub struct Outcome {
    pub y: Vector<f64>,
    pub weights: Option<Vector<f64>>,
    pub trials: Option<Vector<f64>>,
    pub offset: Vector<f64>,
}

#[derive(Clone)]
pub struct Model {
    pub call: Value,
    /// With each `||` and `.` written out.
    pub formula: Formula,
    /// The model frame of all the variables.
    pub frame: Value,
    pub fixed: Fixed,
    /// From the most levels to the fewest.
    pub terms: Vec<(Bar, Effects)>,
    pub outcome: Outcome,
    pub criterion: Criterion,
    /// What `lmerControl` or `glmerControl` gave, or NULL.
    pub control: Value,
}

impl Fixed {
    fn new(call: &mut Call, frame: &ModelFrame, contrasts: &Value) -> Result<Self> {
        let matrix = ModelMatrix::new(call, frame, contrasts)?;
        let design = matrix.design();
        let triangle = factorised(&matrix)?;
        let mut kept = triangle.independent().to_vec();
        kept.sort_unstable();
        let names = kept.iter().map(|&j| matrix.names[j].clone()).collect();
        let dropped = triangle.dependent().iter().map(|&j| (matrix.names[j].clone(), j as i32 + 1));
        Ok(Self {
            columns: Matrix::from(design.select(&kept).to_matrix()?)
                .labelled(Some(matrix.row_names.clone()), Some(names)),
            assign: kept.iter().map(|&j| matrix.assign[j]).collect(),
            dropped: (kept.len() < design.width()).then(|| Value::named(dropped)).into(),
            contrasts: matrix.contrasts.clone(),
        })
    }

    pub fn names(&self) -> Vector<Text> {
        self.columns
            .column_names()
            .unwrap_or_else(|| vec![Text::default(); self.columns.columns].into())
    }

    /// Those columns of a matrix for the same terms that were kept.
    pub fn kept_of(&self, matrix: &ModelMatrix) -> Result<DMatrix<f64>> {
        let dropped = self.dropped.coerce::<i32>()?;
        let kept: Vec<usize> =
            (0..matrix.names.len()).filter(|&j| !dropped.contains(&(j as i32 + 1))).collect();
        if kept.len() != self.columns.columns {
            bail!(
                "the data give {} columns, and the fit has {} coefficients",
                kept.len(),
                self.columns.columns
            );
        }
        Ok(matrix.design().select(&kept).to_matrix()?)
    }

    /// What a fit says of dropped columns.
    pub fn note(&self) -> Option<String> {
        let what = match self.dropped.len() {
            0 => return None,
            1 => "1 column / coefficient".into(),
            count => format!("{count} columns / coefficients"),
        };
        Some(format!("fixed-effect model matrix is rank deficient so dropping {what}"))
    }
}

impl Outcome {
    pub fn new(
        call: &mut Call,
        frame: &ModelFrame,
        response: &Value,
        criterion: &Criterion,
    ) -> Result<Self> {
        let offset = frame.offset()?.unwrap_or_else(|| vec![0.0; frame.rows()].into());
        let outcome = if let Criterion::Generalised(family, _) = criterion {
            let family = Family::of(call, family.clone())?;
            let Response { y, weights, trials, .. } =
                Response::new(call, &family, response, weights_or_ones(frame)?)?;
            Self { y: y.bare(), weights: Some(weights), trials, offset }
        } else if !response.is_number_like() {
            return Err(error!("response must be numeric")
                .hint("for a binary response, use glmer() with family = binomial"));
        } else if response.column_count() > 1 {
            bail!("can't handle matrix-valued responses: consider using refit()");
        } else {
            let weights = frame.weights().map(checked_weights).transpose()?;
            Self { y: response.coerce()?.bare(), weights, trials: None, offset }
        };
        if outcome.y.len() != frame.rows() || outcome.offset.len() != frame.rows() {
            bail!("the response and any offset must have one number for each row");
        } else if !outcome.y.iter().chain(&outcome.offset).all(|y| y.is_finite()) {
            bail!("NA/NaN/Inf in 'y'");
        }
        Ok(outcome)
    }

    pub fn weights_or_ones(&self) -> Vector<f64> {
        self.weights.clone().unwrap_or_else(|| vec![1.0; self.y.len()].into())
    }
}

impl Criterion {
    /// The link and the errors. A linear model has the identity and normal errors.
    pub fn law(&self) -> Result<(Link, Errors)> {
        let Self::Generalised(family, _) = self else {
            return Ok((Link::Identity, Errors::Gaussian));
        };
        match native_link(family).zip(native_errors(family, &["variance", "dev.resids"])) {
            Some((_, Errors::QuasiBinomial | Errors::QuasiPoisson | Errors::Quasi(_))) => {
                Err(error!("\"quasi\" families cannot be used in glmer").hint(
                    "to allow for overdispersion, add a random effect with one level for each row",
                ))
            }
            Some(law) => Ok(law),
            None => bail!("betahat's glmer() does not support a family or link of your own"),
        }
    }
}

fn random_term(call: &mut Call, whole: &ModelFrame, bar: Bar) -> Result<(Bar, Effects)> {
    let factors: Vec<_> = chain(&bar.groups, ":")
        .iter()
        .map(|part| grouping_in(whole, part))
        .collect::<Result<_>>()?;
    let frame = subframe(whole, None, bar.effects.clone())?;
    let columns = dense(&ModelMatrix::new(call, &frame, &Value::Null)?)?;
    if columns.columns == 0 {
        bail!("the term ({}) has no effects", one_line(&bar.code()));
    }
    let name = one_line(&bar.groups).trim_matches('`').into();
    Ok((bar, Effects { name, groups: crossed(&factors, ":"), columns, shape: Shape::General }))
}

impl Model {
    pub fn new(
        call: &mut Call,
        made_by: Value,
        formula: Formula,
        whole: &ModelFrame,
        contrasts: &Value,
        criterion: Criterion,
    ) -> Result<Self> {
        if whole.rows() == 0 {
            return Err(no_cases());
        }
        let outcome = Outcome::new(call, whole, required_response(whole)?, &criterion)?;
        let (fixed, bars) = bars::split(&formula)?;
        let frame = subframe(whole, fixed.response, fixed.predictors)?;
        let fixed = Fixed::new(call, &frame, &contrasts_for(&frame, contrasts))?;
        let mut terms: Vec<_> =
            bars.into_iter().map(|bar| random_term(call, whole, bar)).collect::<Result<_>>()?;
        let levels = |(_, effects): &(Bar, Effects)| effects.groups.levels().len();
        if !terms.iter().rev().is_sorted_by_key(levels) {
            terms.sort_by_key(levels);
            terms.reverse();
        }
        let frame =
            whole.to_value(&whole.terms.to_value()).with_attribute("formula", formula.clone());
        Ok(Self {
            call: made_by,
            formula,
            frame,
            fixed,
            terms,
            outcome,
            criterion,
            control: Value::Null,
        })
    }

    /// The model of another formula, on the same rows.
    pub fn with_formula(&self, call: &mut Call, formula: Formula) -> Result<Self> {
        let change = vec![Argument::named("formula", formula.call())];
        let made_by = self.call.as_language().map(|it| with_arguments(it, change));
        let model = Self::new(
            call,
            made_by.into(),
            formula,
            &self.whole()?,
            &self.fixed.contrasts,
            self.criterion.clone(),
        )?;
        Ok(Self { outcome: self.outcome.clone(), control: self.control.clone(), ..model })
    }

    pub fn whole(&self) -> Result<ModelFrame> {
        ModelFrame::view(&self.frame, &self.formula.env)
            .ok_or_else(|| error!("the fit has no model frame"))
    }

    /// The frame of the response and the fixed effects.
    pub fn fixed_frame(&self) -> Result<ModelFrame> {
        let (fixed, _) = bars::split(&self.formula)?;
        subframe(&self.whole()?, fixed.response, fixed.predictors)
    }

    pub fn rows(&self) -> usize {
        self.outcome.y.len()
    }

    pub fn effects(&self) -> impl Iterator<Item = &Effects> + Clone {
        self.terms.iter().map(|(_, effects)| effects)
    }

    /// The first term of each grouping.
    pub fn groupings(&self) -> Vec<&Effects> {
        let is_first = |(i, own): &(usize, &Effects)| {
            !self.effects().take(*i).any(|other| other.name == own.name)
        };
        self.effects().enumerate().filter(is_first).map(|(_, effects)| effects).collect()
    }

    pub fn is_linear(&self) -> bool {
        matches!(self.criterion, Criterion::Linear(_))
    }

    pub fn is_restricted(&self) -> bool {
        matches!(self.criterion, Criterion::Linear(Method::Restricted))
    }

    pub fn has_dispersion(&self) -> bool {
        matches!(
            self.criterion.law(),
            Ok((_, Errors::Gaussian | Errors::Gamma | Errors::InverseGaussian))
        )
    }

    pub fn variance_parameters(&self) -> usize {
        self.effects().map(|effects| Shape::General.parameters(effects.width())).sum()
    }

    pub fn parameters(&self) -> usize {
        let has_shape = matches!(self.criterion.law(), Ok((_, Errors::NegativeBinomial(_))));
        self.fixed.columns.columns
            + self.variance_parameters()
            + usize::from(self.has_dispersion() || has_shape)
    }

    pub fn design(&self) -> Result<Design> {
        let terms: Vec<_> = self.effects().map(Effects::numbers).collect::<Result<_>>()?;
        Ok(Design::new(&self.fixed.columns.view().into_owned(), &terms)?)
    }

    pub fn linear<'a>(&'a self, design: &'a Design) -> Result<Linear<'a>> {
        let Outcome { y, offset, weights, .. } = &self.outcome;
        let net: Vec<f64> = y.iter().zip(offset).map(|(y, offset)| y - offset).collect();
        Ok(Linear::new(design, &net, weights.as_deref())?)
    }

    pub fn generalised<'a>(&'a self, design: &'a Design, points: usize) -> Result<Generalised<'a>> {
        let ((link, errors), Outcome { y, weights, trials, offset }) =
            (self.criterion.law()?, &self.outcome);
        let Some(weights) = weights else { bail!("the fit has no weights") };
        if points > 1 && self.variance_parameters() != 1 {
            bail!(
                "nAGQ > 1 is only available for models with a single, scalar random-effects term"
            );
        }
        let data = Observations { y, trials: trials.as_deref(), weights, offset, errors, link };
        Ok(Generalised::new(design, data, points))
    }

    /// The defaults are those of `glmerControl`.
    fn effort(&self) -> Effort {
        let option = |name: &str| self.control.field(name).and_then(f64::from_value);
        let is_small = (self.rows() as f64) < option("check.conv.nobsmax").unwrap_or(1e4)
            && ((self.fixed.columns.columns + self.variance_parameters()) as f64)
                < option("check.conv.nparmax").unwrap_or(20.0);
        let asked = self.control.field("calc.derivs").and_then(bool::from_value);
        Effort {
            tolerance: option("tolPwrss").unwrap_or(1e-7),
            uses_curvature: asked.unwrap_or(is_small),
        }
    }

    /// Fits it, with no word on how that went.
    pub fn fit(self, start: Option<&[DMatrix<f64>]>) -> Result<Fit> {
        let design = self.design()?;
        let estimates = match self.criterion {
            Criterion::Linear(method) => {
                self.linear(&design)?.fit(method, start)?.ok_or_else(exact_fit)?
            }
            Criterion::Generalised(_, points) => self
                .generalised(&design, points)?
                .fit(start, self.effort())?
                .ok_or_else(no_modes)?,
        };
        Ok(Fit { model: self, estimates, remarks: Vec::new() })
    }
}

fn exact_fit() -> Error {
    error!("the fixed effects fit the response exactly, which leaves no variance to estimate")
}

fn no_modes() -> Error {
    error!("PIRLS did not converge").hint(
        "a predictor may separate the outcomes, or the link may give impossible means; try fewer \
         terms or another link",
    )
}
