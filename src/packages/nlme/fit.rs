//! The lists that `gls` and `lme` return: making them, and reading them back.

use super::correlations::Correlated;
use super::parts::{Effects, add_effects};
use super::random::Level;
use super::weights::{Weighted, as_one};
use crate::eval::{Call, component};
use crate::formula::{ModelFrame, ModelMatrix};
use crate::library::models::components::{as_list, entries};
use crate::stats::mixed::structured::Structure;
use crate::stats::mixed::{Estimates, Method};
use crate::value::{DataFrame, Factor, Language, Matrix, Result, Text, Value, Vector};
use crate::{args, bail, error};
use nalgebra::{DMatrix, DVector};

/// One level of grouping, with its columns.
pub struct Tier {
    pub level: Level,
    pub effects: Effects,
}

/// A model before it is fitted.
pub struct Model {
    /// The frame of every variable, and that of the response and the fixed effects.
    pub whole: ModelFrame,
    pub frame: ModelFrame,
    pub matrix: ModelMatrix,
    pub y: Vector<f64>,
    /// From the outermost.
    pub tiers: Vec<Tier>,
    pub correlation: Option<Correlated>,
    pub weights: Vec<Weighted>,
    pub method: Method,
    pub data: Value,
}

impl Model {
    /// Each term's name and columns, counted from 1.
    fn columns_by_term(&self) -> Vec<(Text, Vec<usize>)> {
        let labels = ["(Intercept)".into()].into_iter().chain(self.frame.terms.labels().to_vec());
        let columns = |term: usize| {
            (1..=self.matrix.assign.len())
                .filter(|j| self.matrix.assign[j - 1] == term)
                .collect::<Vec<_>>()
        };
        labels
            .enumerate()
            .map(|(term, label)| (label, columns(term)))
            .filter(|(_, own)| !own.is_empty())
            .collect()
    }

    fn assignment(&self) -> Value {
        Value::record(
            self.columns_by_term()
                .into_iter()
                .map(|(label, own)| (label, own.iter().map(|&j| j as i32).collect())),
        )
    }

    /// A column is tested at the first level within whose groups it is constant (Pinheiro and
    /// Bates, 2000, section 2.4.2). The intercept has the degrees of freedom of the rows.
    fn degrees_of_freedom(&self, x: &DMatrix<f64>) -> Value {
        let stage = |column: &[f64]| {
            let is_constant =
                |rows: &[usize]| rows.iter().all(|&row| column[row] == column[rows[0]]);
            let within =
                |tier: &Tier| tier.effects.groups.members().iter().all(|rows| is_constant(rows));
            let is_intercept = column.iter().all(|x| *x == column[0]);
            (!is_intercept).then(|| self.tiers.iter().position(within).unwrap_or(self.tiers.len()))
        };
        let stages: Vec<Option<usize>> = x.as_slice().chunks(x.nrows()).map(stage).collect();
        let count =
            |stage: Option<usize>| stages.iter().filter(|&&own| own == stage).count() as f64;
        let mut sizes = vec![1.0];
        sizes.extend(
            self.tiers
                .iter()
                .map(|tier| tier.effects.groups.levels().len() as f64)
                .chain([x.nrows() as f64]),
        );
        let at =
            |stage: usize| sizes[stage + 1] - sizes[stage] - count(Some(stage)) + 1.0 - count(None);
        let by_column: Vec<f64> =
            stages.iter().map(|stage| at(stage.unwrap_or(self.tiers.len()))).collect();
        let least =
            |own: &[usize]| own.iter().map(|j| by_column[j - 1]).fold(f64::INFINITY, f64::min);
        let by_term = Value::named(
            self.columns_by_term().into_iter().map(|(label, own)| (label, least(&own))),
        );
        Value::record([
            ("X", Value::from(by_column.clone()).with_names(Some(self.matrix.names.clone()))),
            ("terms", by_term),
        ])
        .with_attribute("assign", self.assignment())
    }

    fn structures(&self, estimates: &Estimates) -> Value {
        let fitted = |(tier, factor): (&Tier, &DMatrix<f64>)| {
            let variance = tier.effects.square(factor * factor.transpose());
            (
                tier.effects.name.clone(),
                tier.level.fitted(factor).with_attribute("variance", variance),
            )
        };
        let random = Value::record(self.tiers.iter().zip(&estimates.factors).rev().map(fitted))
            .with_class(&["reStruct"]);
        let parts = vec![
            ("reStruct", (!self.tiers.is_empty()).then_some(random).into()),
            ("corStruct", self.correlation.as_ref().map(|it| &it.value).into()),
            ("varStruct", as_one(self.weights.iter().map(|part| part.value.clone()).collect())),
        ];
        as_list(parts).with_class(&[
            if self.tiers.is_empty() { "glsStruct" } else { "lmeStruct" },
            "modelStruct",
        ])
    }

    /// Each factor's contrasts, as a matrix.
    fn contrasts(&self, call: &mut Call) -> Result<Value> {
        let mut matrices = Vec::new();
        for (name, coding) in entries(&self.matrix.contrasts) {
            let factor = Factor::of(&self.frame.frame.column(name.as_str()).into())?;
            matrices.push((name, crate::formula::contrast_matrix(call, &factor, &coding)?.into()));
        }
        Ok(if matrices.is_empty() { Value::Null } else { Value::record(matrices) })
    }

    /// The components that only a mixed model has, or has in another form.
    fn mixed_parts(&self, estimates: &Estimates, fixed: Value, x: &DMatrix<f64>) -> [Value; 5] {
        let (rows, names) = (
            self.matrix.row_names.clone(),
            self.tiers.iter().map(|tier| tier.effects.name.clone()),
        );
        let mut sum = (x * &estimates.coefficients).as_slice().to_vec();
        let (mut fitted, mut random) = (sum.clone(), Vec::new());
        for ((Tier { effects, .. }, factor), u) in
            self.tiers.iter().zip(&estimates.factors).zip(&estimates.spherical)
        {
            let b = factor * u;
            add_effects(
                &mut sum,
                &effects.columns,
                &effects.groups.indices().collect::<Vec<_>>(),
                &b,
                0.0,
            );
            fitted.extend(&sum);
            let table = Matrix::from(b.transpose())
                .labelled(Some(effects.groups.levels().clone()), Some(effects.names()));
            random.push((effects.name.clone(), table.into()));
        }
        let headers: Vector<Text> = ["fixed".into()].into_iter().chain(names.clone()).collect();
        let by_level = |numbers: Vec<f64>| {
            Matrix::new(numbers, rows.len(), headers.len())
                .labelled(Some(rows.clone()), Some(headers.clone()))
        };
        let residuals =
            fitted.iter().zip(self.y.iter().cycle()).map(|(fitted, y)| y - fitted).collect();
        let groups = DataFrame::from_columns(
            names.zip(self.tiers.iter().map(|tier| tier.effects.groups.clone().into())),
        );
        let inwards = || self.tiers.iter().rev().map(|tier| &tier.effects);
        let counts = inwards()
            .map(|it| (it.name.clone(), it.groups.levels().len() as i32))
            .chain([("X".into(), 1), ("y".into(), 1)]);
        let widths = inwards()
            .map(|it| (it.name.clone(), it.width() as f64))
            .chain([("".into(), x.ncols() as f64), ("".into(), 1.0)]);
        [
            Value::record([
                ("N", rows.len().into()),
                ("Q", self.tiers.len().into()),
                ("ngrps", Value::named(counts)),
                ("ncol", Value::named(widths)),
            ]),
            Value::record([("fixed", fixed), ("random", Value::record(random))]),
            groups.with_row_names(rows.clone()).into(),
            by_level(fitted).into(),
            by_level(residuals).into(),
        ]
    }

    pub fn to_value(
        &self,
        call: &mut Call,
        estimates: &Estimates,
        deviations: Option<Vec<f64>>,
        uncertainty: Value,
    ) -> Result<Value> {
        let (x, names, is_mixed) = (
            self.matrix.design().to_matrix()?,
            Some(self.matrix.names.clone()),
            !self.tiers.is_empty(),
        );
        let ((n, p), is_restricted) = (x.shape(), self.method == Method::Restricted);
        let coefficients =
            Value::from(estimates.coefficients.as_slice().to_vec()).with_names(names.clone());
        let by_row = |numbers: Vec<f64>| {
            Value::from(numbers).with_names(Some(self.matrix.row_names.clone()))
        };
        let [dims, coefficients, groups, fitted, residuals] = if is_mixed {
            self.mixed_parts(estimates, coefficients, &x)
        } else {
            [
                Value::record([
                    ("N", n.into()),
                    ("p", p.into()),
                    ("REML", usize::from(is_restricted).into()),
                ]),
                coefficients,
                self.correlation.as_ref().and_then(Correlated::groups).into(),
                by_row(estimates.predictor.clone()),
                by_row(
                    self.y.iter().zip(&estimates.predictor).map(|(y, fitted)| y - fitted).collect(),
                ),
            ]
        };
        let spread: Value = deviations
            .unwrap_or_else(|| vec![1.0; n])
            .iter()
            .map(|x| x * estimates.sigma)
            .collect();
        // gls corrects the variance from maximum likelihood here, and lme in its reports.
        let correction = if is_mixed || is_restricted { 1.0 } else { n as f64 / (n - p) as f64 };
        let mut made_by = call.matched()?;
        if is_mixed {
            made_by = Language::new(Value::symbol("lme.formula"), made_by.arguments.clone());
        }
        let mut components = vec![
            ("modelStruct", self.structures(estimates)),
            ("dims", dims),
            ("contrasts", self.contrasts(call)?),
            ("coefficients", coefficients),
            (
                if is_mixed { "varFix" } else { "varBeta" },
                Matrix::from(&estimates.covariance * correction)
                    .labelled(names.clone(), names)
                    .into(),
            ),
            ("sigma", estimates.sigma.into()),
            ("apVar", uncertainty),
            ("logLik", (-estimates.criterion / 2.0).into()),
            ("numIter", Value::Null),
            ("groups", groups),
            ("call", made_by.into()),
            ("terms", self.frame.terms.to_value()),
            ("method", if is_restricted { "REML" } else { "ML" }.into()),
            ("fitted", fitted),
            ("residuals", residuals.with_attribute("std", spread)),
            if is_mixed {
                ("fixDF", self.degrees_of_freedom(&x))
            } else {
                ("parAssign", self.assignment())
            },
            ("na.action", self.whole.omitted().into()),
        ];
        if is_mixed && call.arg("keep.data")? {
            components.push(("data", self.data.clone()));
        }
        Ok(Value::record(components)
            .with_class(&[if is_mixed { "lme" } else { "gls" }])
            .with_attribute("units", self.data.attribute("units"))
            .with_attribute("frame", self.whole.to_value(&self.whole.terms.to_value())))
    }
}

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

fn damaged() -> crate::value::Error {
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
        Ok(crate::library::models::likelihood::log_likelihood(
            value,
            count,
            self.parameters() as f64,
        ))
    }

    /// AIC, BIC and the log-likelihood.
    pub fn criteria(&self, call: &mut Call) -> Result<[f64; 3]> {
        let likelihood = self.likelihood()?;
        let mut figure =
            |generic| crate::eval::converted(call.invoke(generic, args![&likelihood])?, generic);
        Ok([figure("AIC")?, figure("BIC")?, component(&self.value, "logLik")?])
    }
}
