//! A model for `gls` or `lme`, and the list that holds it once it is fitted.

use super::correlations::Correlated;
use super::parts::{Effects, add_effects};
use super::random::Level;
use super::weights::{Weighted, as_one};
use crate::eval::Call;
use crate::formula::{ModelFrame, ModelMatrix, contrast_matrix};
use crate::library::models::components::{as_list, entries};
use crate::stats::mixed::{Estimates, Method};
use crate::value::{DataFrame, Factor, Language, Matrix, Result, Text, Value, Vector};
use nalgebra::DMatrix;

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
            matrices.push((name, contrast_matrix(call, &factor, &coding)?.into()));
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
