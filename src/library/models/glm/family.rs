//! The typed view of a family: native loops for R's own, and calls for one that a user wrote.

use super::families::{native_errors, native_link};
use super::response::Response;
use crate::eval::Call;
use crate::linalg::sum::sum;
use crate::stats::glm::scoring::{Observations, Point};
use crate::stats::glm::{Errors, Link};
use crate::stats::special::as_whole;
use crate::value::elementwise::map;
use crate::value::{Arg, NA_REAL, Result, Value, Vector};
use crate::{args, bail, error};

pub struct Family {
    pub value: Value,
    native: Option<(Link, Errors)>,
}

/// In a family that GNU R saved, some functions call its C code. They become our own.
fn without_compiled_parts(call: &mut Call, mut family: Value) -> Result<Value> {
    for part in ["linkfun", "linkinv", "mu.eta", "dev.resids"] {
        if let Some(Value::Closure(closure)) = family.field(part)
            && closure.definition.body.as_call_to(".Call").is_some()
        {
            let own = match part {
                "dev.resids" => call.invoke("binomial", Vec::new())?,
                _ => call.invoke("make.link", args![family.field("link")])?,
            };
            family.set_field(part, own.field(part))?;
        }
    }
    Ok(family)
}

impl Family {
    /// From a family object, the function that makes one, or its name.
    pub fn of(call: &mut Call, given: Value) -> Result<Self> {
        let given = match given.as_symbol() {
            Some(name) => call.session.function(name, call.env)?,
            None => given,
        };
        let value = if given.is_function() { call.apply(&given, Vec::new())? } else { given };
        if value.field("family").is_none() || value.field("linkinv").is_none() {
            let error = error!("'family' not recognized");
            return Err(match value.inherits("data.frame") {
                true => error.hint(
                    "glm's second argument is the family; write data = before the data frame",
                ),
                false => error.hint("the usual ones are binomial, poisson, Gamma and gaussian"),
            });
        }
        let value = without_compiled_parts(call, value)?;
        let errors = native_errors(&value, &["variance", "dev.resids", "aic", "validmu"]);
        Ok(Self { native: native_link(&value).zip(errors), value })
    }

    pub fn of_fit(call: &mut Call, fit: &Value) -> Result<Self> {
        Self::of(call, fit.field("family").into())
    }

    /// The name of the "family" or of its "link".
    pub fn name(&self, part: &str) -> &str {
        self.value.field(part).and_then(Value::as_str).unwrap_or_default()
    }

    /// The dispersion, if it is not to be estimated.
    pub fn fixed_dispersion(&self) -> Option<f64> {
        let stated = self.value.field("dispersion").and_then(Value::first::<f64>);
        (stated.filter(|dispersion| !dispersion.is_nan())).or(matches!(
            self.name("family"),
            "binomial" | "poisson"
        )
        .then_some(1.0))
    }

    /// One of the family's functions, which must give a number for each of the first argument's.
    pub fn apply(&self, call: &mut Call, part: &str, args: Vec<Arg>) -> Result<Vector<f64>> {
        let rows = args.first().map_or(0, |first| first.value.len());
        let numbers = call.apply(&self.value.field(part).into(), args)?.into_vector::<f64>()?;
        match numbers.len() {
            length if length == rows => Ok(numbers.bare()),
            1 => Ok(vec![numbers[0]; rows].into()),
            length => bail!("the family's '{part}' gave {length} values for {rows} rows"),
        }
    }

    pub fn predictors(&self, call: &mut Call, mu: &Vector<f64>) -> Result<Vec<f64>> {
        match self.native {
            Some((link, _)) => map(mu, |mu| link.predictor(mu)),
            None => Ok(self.apply(call, "linkfun", args![mu.clone()])?.into_vec()),
        }
    }

    pub fn deviance(&self, call: &mut Call, data: Observations, mu: &[f64]) -> Result<f64> {
        if let Some((_, errors)) = self.native {
            return Ok(errors.variance().deviance(data.y, mu, data.weights).value());
        }
        let arguments = args![data.y.to_vec(), mu.to_vec(), data.weights.to_vec()];
        Ok(sum(&self.apply(call, "dev.resids", arguments)?))
    }

    /// Works out the rest of a point from its linear predictor.
    pub fn complete(&self, call: &mut Call, point: &mut Point, data: Observations) -> Result<()> {
        if let Some((link, errors)) = self.native {
            point.complete(link, errors.variance(), data);
            return Ok(());
        }
        let eta = Vector::from(point.eta.clone());
        let mu = self.apply(call, "linkinv", args![eta.clone()])?;
        let slopes = self.apply(call, "mu.eta", args![eta.clone()])?;
        let variances = self.apply(call, "variance", args![mu.clone()])?;
        for i in 0..mu.len() {
            (point.residuals[i], point.weights[i]) =
                data.working(i, mu[i], slopes[i], variances[i]);
        }
        point.mu.copy_from_slice(&mu);
        point.deviance = self.deviance(call, data, &mu)?;
        point.valid = true;
        for (check, numbers) in [("valideta", eta), ("validmu", mu)] {
            if let Some(check) = self.value.field(check).filter(|check| check.is_function()) {
                point.valid &= call.apply(check, args![numbers])?.is_true();
            }
        }
        Ok(())
    }

    pub fn aic(
        &self,
        call: &mut Call,
        response: &Response,
        at: &Point,
        rank: usize,
    ) -> Result<f64> {
        let Response { y, weights, trials, .. } = response;
        let base = match self.native {
            Some((_, errors)) => {
                let fraction = || y.iter().find(|y| as_whole(**y).is_none());
                if let Some(y) = (errors == Errors::Poisson).then(fraction).flatten() {
                    call.warn(format!("non-integer x = {y:.6}"))?;
                }
                errors.aic(y, trials.as_deref(), &at.mu, weights, at.deviance)
            }
            None => {
                let trials = trials.clone().unwrap_or_else(|| vec![1.0; y.len()].into());
                let arguments =
                    args![y.clone(), trials, at.mu.clone(), weights.clone(), at.deviance];
                call.apply(&self.value.field("aic").into(), arguments)?.first()
            }
        };
        Ok(base.map_or(NA_REAL, |base: f64| base + 2.0 * rank as f64))
    }
}
