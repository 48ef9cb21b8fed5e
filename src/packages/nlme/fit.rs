//! Reading a fit from `gls` or `lme`.

use super::correlations::Correlated;
use super::random::Level;
use super::weights::Weighted;
use crate::eval::{Call, component, converted};
use crate::formula::ModelFrame;
use crate::library::models::components::entries;
use crate::library::models::likelihood::log_likelihood;
use crate::stats::mixed::structured::Structure;
use crate::value::{Error, Factor, Matrix, Result, Text, Value, Vector};
use crate::{args, bail, error};
use nalgebra::{DMatrix, DVector};

/// One level of a fitted mixed model.
pub struct Stratum {
    pub level: Level,
    pub groups: Factor,
    /// The variance of a group's effects, and the effects, a row for each group.
    pub variance: Matrix,
    pub effects: Matrix,
}

/// A fit from `gls` or `lme`.
pub struct Fit {
    pub value: Value,
    pub names: Vector<Text>,
    pub coefficients: DVector<f64>,
    pub covariance: DMatrix<f64>,
    pub sigma: f64,
    pub rows: usize,
    pub is_restricted: bool,
    /// From the outermost.
    pub strata: Vec<Stratum>,
    pub correlation: Option<Correlated>,
    pub weights: Vec<Weighted>,
}

fn damaged() -> Error {
    error!("the parts of this fit do not belong together")
}

impl Fit {
    pub fn is(value: &Value) -> bool {
        value.inherits("lme") || value.inherits("gls")
    }

    pub fn of(call: &mut Call, parameter: &str) -> Result<Self> {
        let value = call.value(parameter)?;
        Self::read(call, value)
    }

    pub fn read(call: &Call, value: Value) -> Result<Self> {
        if !Self::is(&value) {
            bail!("this needs a fit from gls() or lme()");
        }
        let (structures, all): (Value, Value) =
            (component(&value, "modelStruct")?, component(&value, "coefficients")?);
        let (sigma, rows): (f64, usize) =
            (component(&value, "sigma")?, component(&component(&value, "dims")?, "N")?);
        let mut strata = Vec::new();
        for (name, form) in entries(&structures.field("reStruct").into()).into_iter().rev() {
            let mut variance = Matrix::of(&form.attribute("variance").ok_or_else(damaged)?)?;
            variance.elements_mut().iter_mut().for_each(|x| *x *= sigma * sigma);
            let groups: Factor = component(&component(&value, "groups")?, name.as_str())?;
            let effects: Matrix = component(&component(&all, "random")?, name.as_str())?;
            if [variance.rows, variance.columns, groups.levels().len(), groups.len()]
                != [effects.columns, effects.columns, effects.rows, rows]
                || variance.row_names().is_none()
            {
                return Err(damaged());
            }
            strata.push(Stratum { level: Level::read(&form, call)?, groups, variance, effects });
        }
        let fixed = if strata.is_empty() { all } else { component(&all, "fixed")? };
        let covariance: Matrix =
            component(&value, if strata.is_empty() { "varBeta" } else { "varFix" })?;
        let names = fixed.names().ok_or_else(damaged)?;
        let correlation = structures.field("corStruct").map(Correlated::read).transpose()?;
        let weights = Weighted::all_in(call, &structures.field("varStruct").into())?;
        let mut lengths = weights
            .iter()
            .map(|part| part.spread.as_ref().map_or(0, |it| it.strata.len()))
            .chain(correlation.as_ref().map(Correlated::rows));
        if [covariance.rows, covariance.columns] != [names.len(); 2]
            || rows <= names.len()
            || lengths.any(|length| length != rows)
        {
            return Err(damaged());
        }
        Ok(Self {
            coefficients: DVector::from_column_slice(&fixed.coerce::<f64>()?),
            covariance: covariance.view().into_owned(),
            is_restricted: component::<String>(&value, "method")? == "REML",
            value,
            names,
            sigma,
            rows,
            strata,
            correlation,
            weights,
        })
    }

    pub fn is_mixed(&self) -> bool {
        !self.strata.is_empty()
    }

    pub fn fixed(&self) -> Value {
        Value::from(self.coefficients.as_slice().to_vec()).with_names(Some(self.names.clone()))
    }

    pub fn residual_df(&self) -> f64 {
        (self.rows - self.names.len()) as f64
    }

    /// The degrees of freedom of each coefficient, with "X", or of each term, with "terms".
    pub fn degrees_of_freedom(&self, of: &str, count: usize) -> Result<Vec<f64>> {
        if !self.is_mixed() {
            return Ok(vec![self.residual_df(); count]);
        }
        let df: Vector<f64> = component(&component(&self.value, "fixDF")?, of)?;
        if df.len() == count { Ok(df.to_vec()) } else { Err(damaged()) }
    }

    /// The variance of the coefficients as tests use it, which `adjusts` for maximum likelihood.
    pub fn tested_covariance(&self, adjusts: bool) -> DMatrix<f64> {
        let is_due = adjusts && self.is_mixed() && !self.is_restricted;
        &self.covariance * if is_due { self.rows as f64 / self.residual_df() } else { 1.0 }
    }

    pub fn parameters(&self) -> usize {
        let random = self.strata.iter().map(|it| it.level.shape.parameters(it.variance.rows));
        let serial = self.correlation.iter().filter(|it| !it.is_fixed()).map(|it| it.value.len());
        self.names.len()
            + 1
            + random
                .chain(serial)
                .chain(self.weights.iter().map(|it| it.value.len()))
                .sum::<usize>()
    }

    pub fn structure(&self) -> Result<Structure> {
        let serial = self.correlation.as_ref().map(Correlated::serial).transpose()?;
        Ok(Structure {
            serial,
            spreads: self.weights.iter().filter_map(|part| part.spread.clone()).collect(),
        })
    }

    /// The "fitted" values or the "residuals" with the effects of so many levels.
    pub fn at_level(&self, what: &str, level: usize) -> Result<Vec<f64>> {
        let all: Vector<f64> = component(&self.value, what)?;
        if level > self.strata.len() {
            bail!("nonexistent level {level}");
        }
        Ok(all.get(level * self.rows..(level + 1) * self.rows).ok_or_else(damaged)?.to_vec())
    }

    /// Each error's standard deviation.
    pub fn deviations(&self) -> Result<Vec<f64>> {
        let relative = self.structure()?.deviations().unwrap_or_else(|| vec![1.0; self.rows]);
        Ok(relative.iter().map(|x| x * self.sigma).collect())
    }

    /// Residuals of the kind that nlme's word names.
    pub fn residuals(&self, kind: &str, level: usize) -> Result<Vec<f64>> {
        let plain = self.at_level("residuals", level)?;
        Ok(match kind {
            "response" => plain,
            "pearson" => {
                plain.iter().zip(self.deviations()?).map(|(r, deviation)| r / deviation).collect()
            }
            _ => {
                let mut column = DMatrix::from_vec(self.rows, 1, plain) / self.sigma;
                self.structure()?.whitening()?.ok_or_else(damaged)?.apply(&mut column);
                column.as_slice().to_vec()
            }
        })
    }

    /// The frame of every variable.
    pub fn whole(&self, call: &Call) -> Result<ModelFrame> {
        let whole =
            self.value.attribute("frame").and_then(|frame| ModelFrame::view(&frame, call.env));
        whole.filter(|whole| whole.rows() == self.rows).ok_or_else(damaged)
    }

    /// A label for values of the response, with its units if the data gave them.
    pub fn label(&self, what: &str) -> String {
        let units = self.value.attribute("units");
        match units.as_ref().and_then(|units| units.field("y")?.as_str()) {
            Some(units) => format!("{what} {units}"),
            None => what.into(),
        }
    }

    pub fn likelihood(&self) -> Result<Value> {
        let count = if self.is_restricted { self.residual_df() } else { self.rows as f64 };
        let value =
            Value::from(component::<f64>(&self.value, "logLik")?).with_attribute("nall", self.rows);
        Ok(log_likelihood(value, count, self.parameters() as f64))
    }

    /// AIC, BIC and the log-likelihood.
    pub fn criteria(&self, call: &mut Call) -> Result<[f64; 3]> {
        let likelihood = self.likelihood()?;
        let mut figure = |generic| converted(call.invoke(generic, args![&likelihood])?, generic);
        Ok([figure("AIC")?, figure("BIC")?, component(&self.value, "logLik")?])
    }
}
