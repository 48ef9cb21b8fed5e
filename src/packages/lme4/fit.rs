//! A fitted mixed model, and the object with lme4's slots that holds it.

use super::bars::Bar;
use super::model::{Criterion, Fixed, Model, Outcome};
use crate::eval::{Call, FromValue, component, describe};
use crate::formula::Formula;
use crate::library::models::components::as_list;
use crate::library::models::formulas::with_arguments;
use crate::library::models::lm::fit::padded;
use crate::linalg::penalised::ByTerm;
use crate::packages::nlme::parts::Effects;
use crate::stats::mixed::{
    Estimates, Method, SINGULAR, Shape, is_singular, lower_positions, lower_triangle,
};
use crate::value::{Argument, Error, Factor, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, error};
use nalgebra::{DMatrix, DVector};

const SINGULAR_FIT: &str = "boundary (singular) fit: see help('isSingular')";
const TOO_SMALL: &str = ". The standard errors of a singular glmer can be too small; confint() \
    gives intervals that do not rest on them";
const UNCONVERGED: &str = "Model failed to converge";

#[derive(Clone)]
pub struct Fit {
    pub model: Model,
    pub estimates: Estimates,
    /// What its reports say of the search.
    pub remarks: Vec<Text>,
}

pub fn slot<T: FromValue>(object: &Value, name: &str) -> Result<T> {
    let found = object.attribute(name).as_ref().and_then(T::from_value);
    found.ok_or_else(|| error!("the slot '{name}' is missing, or is not {}", T::EXPECTED))
}

fn damaged() -> Error {
    error!("the parts of this mixed model do not fit together")
}

/// The factors whose lower triangles are `theta`, if that has the right length.
pub fn factors_of(model: &Model, mut theta: &[f64]) -> Result<ByTerm> {
    if theta.len() != model.variance_parameters() {
        return Err(error!("theta must have {} elements", model.variance_parameters()));
    }
    let factor = |effects: &Effects| {
        let own;
        (own, theta) = theta.split_at(Shape::General.parameters(effects.width()));
        lower_triangle(effects.width(), own)
    };
    Ok(model.effects().map(factor).collect())
}

fn read_model(object: &Value, call: &Call) -> Result<Model> {
    let (pp, resp): (Value, Value) = (slot(object, "pp")?, slot(object, "resp")?);
    let (frame, flist): (Value, Value) = (slot(object, "frame")?, slot(object, "flist")?);
    let x: Value = component(&pp, "X")?;
    let fixed = Fixed {
        columns: component(&pp, "X")?,
        assign: slot::<Vector<i32>>(&x, "assign")?.iter().map(|&term| term as usize).collect(),
        contrasts: x.attribute("contrasts").into(),
        dropped: x.attribute("col.dropped").into(),
    };
    let names = slot::<Value>(object, "cnms")?.names().unwrap_or_default();
    let (bars, columns): (Vector<Value>, Vector<Value>) =
        (component(&pp, "bars")?, component(&pp, "mmList")?);
    let mut terms = Vec::new();
    for ((name, bar), columns) in names.iter().zip(&bars).zip(&columns) {
        let groups: Factor = component(&flist, name.as_str())?;
        let effects = Effects {
            name: name.clone(),
            groups,
            columns: Matrix::of(columns)?,
            shape: Shape::General,
        };
        terms.push((Bar::of(bar).ok_or_else(damaged)?, effects));
    }
    let outcome = Outcome {
        y: component(&resp, "y")?,
        weights: component(&resp, "weights").ok(),
        trials: component(&resp, "n").ok(),
        offset: component(&resp, "offset")?,
    };
    let criterion = match resp.field("family") {
        Some(family) => {
            Criterion::Generalised(family.clone(), component::<usize>(&resp, "nAGQ")?.min(100))
        }
        None if component::<usize>(&resp, "REML")? > 0 => Criterion::Linear(Method::Restricted),
        None => Criterion::Linear(Method::MaximumLikelihood),
    };
    let mut lengths = vec![fixed.columns.rows, outcome.offset.len()];
    lengths.extend(outcome.weights.iter().chain(&outcome.trials).map(Vector::len));
    lengths
        .extend(terms.iter().flat_map(|(_, effects)| [effects.groups.len(), effects.columns.rows]));
    let has_effects = terms.iter().all(|(_, effects)| effects.width() > 0);
    if lengths.iter().any(|&rows| rows != outcome.y.len())
        || fixed.assign.len() != fixed.columns.columns
        || !has_effects
    {
        return Err(damaged());
    }
    let formula = Formula::of(&slot(&frame, "formula")?, call.env)?;
    let control = pp.field("control").into();
    Ok(Model {
        call: slot(object, "call")?,
        formula,
        frame,
        fixed,
        terms,
        outcome,
        criterion,
        control,
    })
}

fn read_estimates(object: &Value, model: &Model) -> Result<Estimates> {
    let pp: Value = slot(object, "pp")?;
    let (beta, u): (Vector<f64>, Vector<f64>) = (slot(object, "beta")?, slot(object, "u")?);
    let (covariance, triangle): (Matrix, Matrix) = (component(&pp, "vcov")?, component(&pp, "RX")?);
    let predictor: Vector<f64> = component(&pp, "predictor")?;
    let (mut rest, mut spherical) = (&u[..], Vec::new());
    for effects in model.effects() {
        let (width, levels) = (effects.width(), effects.groups.levels().len());
        let own;
        (own, rest) = rest.split_at_checked(width * levels).ok_or_else(damaged)?;
        spherical.push(DMatrix::from_column_slice(width, levels, own));
    }
    let orders = [beta.len(), covariance.rows, covariance.columns, triangle.rows, triangle.columns];
    if orders != [model.fixed.columns.columns; 5] || predictor.len() != model.rows() {
        return Err(damaged());
    }
    Ok(Estimates {
        factors: factors_of(model, &slot::<Vector<f64>>(object, "theta")?)?,
        coefficients: DVector::from_column_slice(&beta),
        covariance: covariance.view().into_owned(),
        triangle: triangle.view().into_owned(),
        spherical,
        predictor: predictor.to_vec(),
        sigma: component(&pp, "sigma")?,
        criterion: component(&pp, "criterion")?,
        log_determinant: component(&pp, "ldL2")?,
        converged: true,
    })
}

impl Fit {
    pub fn is(object: &Value) -> bool {
        object.inherits("merMod")
    }

    pub fn read(call: &Call, object: &Value) -> Result<Self> {
        if !Self::is(object) {
            return Err(error!(
                "this needs a fit from lmer() or glmer(), and was given {}",
                describe(object)
            ));
        }
        let model = read_model(object, call)?;
        let estimates = read_estimates(object, &model)?;
        Ok(Self { model, estimates, remarks: remarks_in(&slot(object, "optinfo")?) })
    }

    pub fn of(call: &mut Call, parameter: &str) -> Result<Self> {
        let object = call.value(parameter)?;
        Self::read(call, &object)
    }

    /// Says if the fit is singular or has not converged, and what to try.
    pub fn review(mut self, call: &mut Call) -> Result<Self> {
        let control = self.model.control.clone();
        let is_ignored = |check: &str| {
            let given = control.field(check);
            given.map(|given| given.field("action").unwrap_or(given)).and_then(Value::as_str)
                == Some("ignore")
        };
        if self.is_singular(SINGULAR) && !is_ignored("check.conv.singular") {
            self.remarks.push(SINGULAR_FIT.into());
            call.invoke("message", args![SINGULAR_FIT])?;
            let errors = if self.model.is_linear() { "" } else { TOO_SMALL };
            call.advise(&format!("{}{errors}", self.remedy()));
        }
        if !self.estimates.converged && !is_ignored("check.conv.grad") {
            self.remarks.push(UNCONVERGED.into());
            call.warn(UNCONVERGED)?;
            call.advise(
                "the likelihood is still rising; try fewer random effects, \
                 and look for a predictor that separates the outcomes",
            );
        }
        Ok(self)
    }

    fn remedy(&self) -> &'static str {
        let has_zero = |factor: &DMatrix<f64>| factor.row_iter().any(|row| row.norm() < SINGULAR);
        if self.estimates.factors.iter().any(has_zero) {
            "a variance is estimated as zero: the groups differ no more than chance would make \
             them, so that effect could be left out"
        } else {
            "the random effects are estimated to be perfectly correlated; try (x || g), \
             which leaves their correlation out, or fewer of them"
        }
    }

    pub fn is_singular(&self, tolerance: f64) -> bool {
        is_singular(&self.estimates.factors, tolerance)
    }

    /// The same model by maximum likelihood.
    pub fn unrestricted(self) -> Result<Self> {
        if !self.model.is_restricted() {
            return Ok(self);
        }
        let change = vec![Argument::named("REML", false)];
        let made_by = self.model.call.as_language().map(|it| with_arguments(it, change));
        let criterion = Criterion::Linear(Method::MaximumLikelihood);
        Model { call: made_by.into(), criterion, ..self.model }.fit(Some(&self.estimates.factors))
    }

    pub fn theta(&self) -> Vec<f64> {
        let lower = |factor: &'_ DMatrix<f64>| {
            lower_positions(factor.nrows()).map(|at| factor[at]).collect::<Vec<_>>()
        };
        self.estimates.factors.iter().flat_map(lower).collect()
    }

    /// For each term, a column of effects for each level.
    pub fn effects(&self) -> ByTerm {
        self.estimates.factors.iter().zip(&self.estimates.spherical).map(|(f, u)| f * u).collect()
    }

    /// For each term, the variance of a level's effects.
    pub fn variances(&self, sigma: f64) -> ByTerm {
        self.estimates.factors.iter().map(|f| f * f.transpose() * (sigma * sigma)).collect()
    }

    pub fn coefficients(&self) -> Value {
        Value::from(self.estimates.coefficients.as_slice().to_vec())
            .with_names(Some(self.model.fixed.names()))
    }

    pub fn linear_predictor(&self) -> Vec<f64> {
        self.estimates
            .predictor
            .iter()
            .zip(&self.model.outcome.offset)
            .map(|(x, offset)| x + offset)
            .collect()
    }

    pub fn means(&self) -> Result<Vec<f64>> {
        let (link, _) = self.model.criterion.law()?;
        Ok(self.linear_predictor().iter().map(|&eta| link.mean_and_slope(eta).0).collect())
    }

    /// The weights of the linear model that this one is like, near its estimates.
    pub fn working_weights(&self) -> Result<Vec<f64>> {
        let (link, errors) = self.model.criterion.law()?;
        let weight = |(eta, weight): (f64, &f64)| {
            let (mu, slope) = link.mean_and_slope(eta);
            weight * slope * slope / errors.variance().at(mu)
        };
        Ok(self
            .linear_predictor()
            .into_iter()
            .zip(&self.model.outcome.weights_or_ones())
            .map(weight)
            .collect())
    }

    /// Residuals of the kind that R's word names.
    pub fn residuals(&self, kind: &str) -> Result<Vec<f64>> {
        let ((link, errors), outcome) = (self.model.criterion.law()?, &self.model.outcome);
        let (variance, weights) = (errors.variance(), outcome.weights_or_ones());
        let residual = |((eta, &y), weight): ((f64, &f64), &f64)| {
            let (mu, slope) = link.mean_and_slope(eta);
            match kind {
                "pearson" => (y - mu) * (weight / variance.at(mu)).sqrt(),
                "deviance" => {
                    (weight * variance.unit_deviance(y, mu)).max(0.0).sqrt().copysign(y - mu)
                }
                "working" => (y - mu) / slope,
                _ => y - mu,
            }
        };
        Ok(self
            .linear_predictor()
            .into_iter()
            .zip(&outcome.y)
            .zip(&weights)
            .map(residual)
            .collect())
    }

    /// A number for each row, named, with NA for the rows that `na.exclude` left out.
    pub fn by_row(&self, numbers: Vec<f64>) -> Result<Value> {
        self.padded(Value::from(numbers).with_names(self.model.fixed.columns.row_names()))
    }

    pub fn padded(&self, by_row: Value) -> Result<Value> {
        padded(
            &Value::record([("na.action", self.model.frame.attribute("na.action").into())]),
            by_row,
        )
    }

    pub fn fixed_matrix(&self) -> Value {
        let fixed = &self.model.fixed;
        Value::from(fixed.columns.clone())
            .with_attribute(
                "assign",
                fixed.assign.iter().map(|&term| term as i32).collect::<Value>(),
            )
            .with_attribute("contrasts", &fixed.contrasts)
            .with_attribute("msgRankdrop", fixed.note())
            .with_attribute("col.dropped", &fixed.dropped)
    }

    pub fn lower_bounds(&self) -> Value {
        let positions = self.model.effects().flat_map(|effects| lower_positions(effects.width()));
        positions.map(|(i, j)| if i == j { 0.0 } else { f64::NEG_INFINITY }).collect()
    }

    /// The parts of the deviance, and the sizes of the model.
    pub fn deviance_components(&self) -> Result<Value> {
        let (model, estimates) = (&self.model, &self.estimates);
        let squares = |kind| Ok::<f64, Error>(self.residuals(kind)?.iter().map(|r| r * r).sum());
        let (weighted, penalty): (f64, f64) =
            (squares("pearson")?, estimates.spherical.iter().map(|u| u.norm_squared()).sum());
        let (n, p) = (model.rows(), estimates.coefficients.len());
        let only_if = |holds: bool, x: f64| if holds { x } else { NA_REAL };
        let sigma =
            |df: usize| only_if(model.has_dispersion(), ((weighted + penalty) / df as f64).sqrt());
        let parts = [
            ("ldL2", estimates.log_determinant),
            ("ldRX2", estimates.triangle.diagonal().iter().map(|r| 2.0 * r.ln()).sum()),
            ("wrss", weighted),
            ("ussq", penalty),
            ("pwrss", weighted + penalty),
            ("drsum", if model.is_linear() { NA_REAL } else { squares("deviance")? }),
            ("REML", only_if(model.is_restricted(), estimates.criterion)),
            ("dev", only_if(!model.is_restricted(), estimates.criterion)),
            ("sigmaML", sigma(n)),
            ("sigmaREML", only_if(model.is_linear(), sigma(n - p))),
        ];
        let mut sizes = vec![
            ("N", n),
            ("n", n),
            ("p", p),
            ("nmp", n - p),
            ("q", estimates.spherical.iter().map(DMatrix::len).sum()),
            ("nth", model.variance_parameters()),
        ];
        if let Criterion::Generalised(_, points) = model.criterion {
            sizes.extend([("nAGQ", points), ("compDev", 1)]);
        }
        sizes.extend([
            ("useSc", model.has_dispersion().into()),
            ("reTrms", 1),
            ("spFe", 0),
            ("REML", if model.is_restricted() { p } else { 0 }),
            ("GLMM", (!model.is_linear()).into()),
            ("NLMM", 0),
            ("npar", model.variance_parameters()),
        ]);
        let sizes = sizes.into_iter().map(|(name, size)| (name, size as i32));
        Ok(Value::record([("cmp", Value::named(parts)), ("dims", Value::named(sizes))]))
    }

    fn response_slot(&self) -> Result<Value> {
        let Model { outcome, criterion, .. } = &self.model;
        let mut parts = vec![
            ("y", outcome.y.clone().into()),
            ("mu", self.means()?.into()),
            ("offset", outcome.offset.clone().into()),
            ("weights", outcome.weights.clone().into()),
            ("n", outcome.trials.clone().into()),
        ];
        match criterion {
            Criterion::Linear(_) => {
                parts.push(("REML", usize::from(self.model.is_restricted()).into()))
            }
            Criterion::Generalised(family, points) => {
                parts.extend([("family", family.clone()), ("nAGQ", (*points).into())]);
            }
        }
        Ok(as_list(parts))
    }

    fn predictor_slot(&self) -> Result<Value> {
        let (model, estimates) = (&self.model, &self.estimates);
        Ok(Value::record([
            ("X", self.fixed_matrix()),
            ("Xwts", self.working_weights()?.into_iter().map(f64::sqrt).collect()),
            ("bars", Value::list(model.terms.iter().map(|(bar, _)| bar.code()))),
            ("mmList", Value::list(model.effects().map(|effects| effects.columns.clone().into()))),
            ("RX", Matrix::from(estimates.triangle.clone()).into()),
            ("control", self.model.control.clone()),
            ("vcov", Matrix::from(estimates.covariance.clone()).into()),
            ("predictor", estimates.predictor.clone().into()),
            ("sigma", estimates.sigma.into()),
            ("criterion", estimates.criterion.into()),
            ("ldL2", estimates.log_determinant.into()),
        ]))
    }

    fn search_slot(&self) -> Value {
        let given = self.model.call.as_language().and_then(|call| call.argument_named("control"));
        let named = given
            .and_then(Value::as_language)
            .and_then(|control| control.argument_named("optimizer"));
        let usual = if self.model.is_linear() { "nloptwrap" } else { "Nelder_Mead" };
        let messages = (!self.remarks.is_empty()).then(|| Value::texts(self.remarks.clone()));
        let verdict = [("opt", 0.0.into()), ("lme4", as_list(vec![("messages", messages.into())]))];
        Value::record([
            ("optimizer", named.and_then(Value::as_str).unwrap_or(usual).into()),
            ("conv", Value::record(verdict)),
            ("warnings", Value::list([])),
            ("val", self.theta().into()),
        ])
    }

    /// The object. With `like`, it has the class of that one.
    pub fn to_value(&self, like: Option<&Value>) -> Result<Value> {
        let (model, estimates) = (&self.model, &self.estimates);
        let groupings = model.groupings();
        let position = |effects: &Effects| {
            groupings.iter().take_while(|first| first.name != effects.name).count() as i32 + 1
        };
        let flist = Value::record(
            groupings.iter().map(|first| (first.name.clone(), first.groups.clone().into())),
        )
        .with_attribute("assign", model.effects().map(position).collect::<Value>());
        let ends = estimates.spherical.iter().scan(0, |end, u| {
            *end += u.len() as i32;
            Some(*end)
        });
        let own_class =
            Value::texts([if model.is_linear() { "lmerMod" } else { "glmerMod" }, "merMod"])
                .with_attribute("package", "lme4");
        let slots = [
            ("resp", self.response_slot()?),
            ("Gp", [0].into_iter().chain(ends).collect()),
            ("call", model.call.clone()),
            ("frame", model.frame.clone()),
            ("flist", flist),
            ("cnms", Value::record(model.effects().map(|it| (it.name.clone(), it.names().into())))),
            ("lower", self.lower_bounds()),
            ("theta", self.theta().into()),
            ("beta", self.coefficients().bare()),
            ("u", estimates.spherical.iter().flatten().copied().collect()),
            ("devcomp", self.deviance_components()?),
            ("pp", self.predictor_slot()?),
            ("optinfo", self.search_slot()),
            ("class", like.and_then(|other| other.attribute("class")).unwrap_or(own_class)),
        ];
        Ok(slots
            .into_iter()
            .fold(Value::list([]), |object, (name, value)| object.with_attribute(name, value)))
    }
}

/// What an `optinfo` slot says of the search.
pub fn remarks_in(optinfo: &Value) -> Vec<Text> {
    let messages = ["conv", "lme4", "messages"].into_iter().try_fold(optinfo, Value::field);
    messages.and_then(Value::elements).unwrap_or_default().to_vec()
}
