//! Predictions from a linear model, with their standard errors and intervals.

use super::fit::{LinearFit, by_response};
use super::summary::confidence_level;
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::formula::Formula;
use crate::library::models::components::labels;
use crate::library::models::new_data::NewData;
use crate::linalg::design::Design;
use crate::linalg::least_squares::linear_combination;
use crate::linalg::sum::mean;
use crate::stats::distributions::{Distribution, StudentT, Tail};
use crate::value::{Matrix, NA_REAL, Result, Value, Vector, subscript};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("predict(object, ...)")
        .help("Predictions from a fit, for its own rows or for newdata.")
        .example(
            "predict(lm(dist ~ speed, cars), data.frame(speed = 21), interval = \"prediction\")",
        ),
    Builtin::new(
        "predict.lm(object, newdata, se.fit = FALSE, scale = NULL, df = Inf, \
         interval = c(\"none\", \"confidence\", \"prediction\"), level = 0.95, \
         type = c(\"response\", \"terms\"), terms = NULL, na.action = na.pass, \
         pred.var = res.var/weights, weights = 1, rankdeficient = c(\"warnif\", \"simple\", \
         \"non-estim\", \"NA\", \"NAwarn\"), tol = 1e-06, verbose = FALSE, ...)",
        predict,
    )
    .watching_dots()
    .inert(&[
        "scale",
        "df",
        "level",
        "terms",
        "na.action",
        "pred.var",
        "weights",
        "rankdeficient",
        "tol",
        "verbose",
    ])
    .help("Predictions from a linear model, with standard errors or intervals.")
    .example("predict.lm(lm(dist ~ speed, cars), data.frame(speed = 21), se.fit = TRUE)"),
];

/// Predictions, and if they were wanted their variances in units of σ².
pub struct Prediction {
    pub values: Matrix,
    pub variances: Option<Vec<f64>>,
    /// For predictions by term: what they are measured from.
    constant: Option<f64>,
}

impl Prediction {
    /// Xb for each response, with NA where the fit cannot say.
    pub fn of_response(
        call: &mut Call,
        fit: &LinearFit,
        new: &NewData,
        with_variances: bool,
    ) -> Result<Self> {
        let (rows, triangle) = (new.matrix.rows(), fit.triangle()?);
        let mut values: Vec<f64> =
            fit.coefficients.each_column().flat_map(|b| new.linear_predictor(b)).collect();
        let mut variances = with_variances.then(|| triangle.quadratic_forms(&new.matrix.design()));
        let policy = if call.has_parameter("rankdeficient") {
            call.choice("rankdeficient")?
        } else {
            "warnif"
        };
        let tolerance = if call.has_parameter("tol") { call.arg("tol")? } else { 1e-6 };
        let doubtful =
            if policy == "simple" { Vec::new() } else { new.not_estimable(&triangle, tolerance) };
        for column in values.chunks_mut(rows.max(1)).chain(variances.as_deref_mut()) {
            doubtful.iter().for_each(|&i| column[i] = NA_REAL);
        }
        if !doubtful.is_empty() && policy != "NA" {
            let named: Vec<String> = doubtful
                .iter()
                .take(10)
                .map(|&i| new.matrix.row_names.at(i).unwrap_or_default().to_string())
                .collect();
            let (rows, more) =
                (named.join(", "), if doubtful.len() > named.len() { ", ..." } else { "" });
            call.warn(format!(
                "prediction from a rank-deficient fit is NA where it is not estimable: rows \
                 {rows}{more}"
            ))?;
        }
        let values = Matrix::new(values, rows, fit.coefficients.columns)
            .labelled(Some(new.matrix.row_names.clone()), fit.coefficients.column_names());
        Ok(Self { values, variances, constant: None })
    }

    /// Each term's share of Xb, centred at the fitting data if there is an intercept.
    pub fn by_term(
        call: &mut Call,
        fit: &LinearFit,
        new: &NewData,
        with_variances: bool,
    ) -> Result<Self> {
        let (labels, triangle, own) =
            (fit.terms(call)?.labels(), fit.triangle()?, fit.model_matrix(call)?);
        let chosen = subscript::resolve(
            &call.optional("terms")?.unwrap_or(Value::Missing),
            labels.len(),
            Some(&labels),
        )?;
        if chosen.iter().any(|term| term >= labels.len()) {
            return Err(subscript::out_of_bounds());
        }
        let (rows, b, design) =
            (new.matrix.rows(), fit.coefficients.column(0), new.matrix.design());
        let centre = |j: usize| {
            if fit.has_intercept() {
                mean(own.design().read(j, 0..own.rows(), &mut vec![0.0; own.rows()]))
            } else {
                0.0
            }
        };
        let centres: Vec<f64> = (0..b.len()).map(centre).collect();
        let inverse = with_variances.then(|| triangle.inverse());
        let centred_combination = |columns: &[usize], multiples: Vec<f64>, design: &Design| {
            let mut sum = vec![
                -columns
                    .iter()
                    .zip(&multiples)
                    .map(|(&j, multiple)| centres[j] * multiple)
                    .sum::<f64>();
                rows
            ];
            linear_combination(&design.select(columns), &multiples, &mut sum);
            sum
        };
        let (mut values, mut variances) = (Vec::new(), Vec::new());
        for term in chosen.iter() {
            let (positions, columns): (Vec<usize>, Vec<usize>) = triangle
                .independent()
                .iter()
                .copied()
                .enumerate()
                .filter(|&(_, j)| own.assign[j] == term + 1)
                .unzip();
            values.extend(centred_combination(
                &columns,
                columns.iter().map(|&j| b[j]).collect(),
                &design,
            ));
            let mut variance = vec![0.0; rows];
            for direction in inverse.iter().flat_map(|inverse| inverse.column_iter()) {
                let along = centred_combination(
                    &columns,
                    positions.iter().map(|&k| direction[k]).collect(),
                    &design,
                );
                variance
                    .iter_mut()
                    .zip(along)
                    .for_each(|(variance, along)| *variance += along * along);
            }
            variances.extend(variance);
        }
        let constant = triangle.independent().iter().map(|&j| centres[j] * b[j]).sum();
        let values = Matrix::new(values, rows, chosen.len())
            .labelled(Some(new.matrix.row_names.clone()), Some(chosen.gather(&labels)));
        Ok(Self {
            values,
            variances: with_variances.then_some(variances),
            constant: Some(constant),
        })
    }

    /// Numbers laid out as the predictions are.
    pub fn shaped(&self, numbers: impl Into<Vector<f64>>) -> Value {
        let matrix = Matrix::new(numbers, self.values.rows, self.values.columns)
            .with_dimnames(self.values.dimnames.clone());
        if self.constant.is_some() { matrix.into() } else { by_response(matrix) }
    }

    pub fn to_value(&self) -> Value {
        self.shaped(self.values.elements().clone()).with_attribute("constant", self.constant)
    }

    /// Each prediction moved by `reach` standard errors, which count the `noise` of a new row too.
    fn ends(&self, reach: f64, variance: f64, noise: &[f64]) -> Vec<f64> {
        let spreads = self
            .variances
            .iter()
            .flatten()
            .zip(noise.iter().cycle())
            .map(|(unscaled, noise)| (unscaled * variance + noise).sqrt());
        self.values
            .elements()
            .iter()
            .zip(spreads)
            .map(|(value, spread)| value + reach * spread)
            .collect()
    }

    /// R leaves a lone standard error without its name.
    pub fn standard_errors(&self, variance: f64) -> Value {
        let errors = self.shaped(
            self.variances
                .iter()
                .flatten()
                .map(|unscaled| (unscaled * variance).sqrt())
                .collect::<Vec<_>>(),
        );
        if errors.len() == 1 && errors.dim().is_none() { errors.bare() } else { errors }
    }
}

fn predict(call: &mut Call) -> Result<Value> {
    let (fit, with_errors): (_, bool) = (LinearFit::of_object(call)?, call.arg("se.fit")?);
    let (interval, by_term) = (call.choice("interval")?, call.choice("type")? == "terms");
    let with_variances = with_errors || interval != "none";
    if fit.coefficients.columns > 1 && (with_variances || by_term) {
        bail!(
            "standard errors, intervals and terms are not available for a fit with several \
             responses"
        );
    }
    let new = NewData::for_call(call, &fit)?;
    let prediction = if by_term {
        Prediction::by_term(call, &fit, &new, with_variances)?
    } else {
        Prediction::of_response(call, &fit, &new, with_variances)?
    };
    let restore = |by_row| new.padded(&fit, by_row);
    if !with_variances {
        return restore(prediction.to_value());
    }
    let (variance, df) = match call.optional::<f64>("scale")? {
        Some(scale) => (scale * scale, call.value("df")?),
        None => (fit.residual_variance(), fit.field("df.residual")),
    };
    let mut errors = prediction.standard_errors(variance);
    // R takes these from the decomposition, which has no names for rows.
    if !by_term && (new.data.is_none() && fit.weights.is_none() || fit.rank == 1) {
        errors = errors.bare();
    }
    let mut predicted = restore(prediction.to_value())?;
    let mut parts = vec![("se.fit", restore(errors)?)];
    if interval != "none" {
        let noise = if interval == "prediction" {
            noise_variances(call, &fit, &new, variance)?
        } else {
            vec![0.0].into()
        };
        let critical = StudentT { df: df.first().unwrap_or(NA_REAL) }
            .quantile((1.0 - confidence_level(call)?) / 2.0, Tail::UPPER);
        let [lower, upper] =
            [-critical, critical].map(|reach| prediction.ends(reach, variance, &noise));
        if by_term {
            parts.extend([
                ("lwr", restore(prediction.shaped(lower))?),
                ("upr", restore(prediction.shaped(upper))?),
            ]);
        } else {
            let values = &prediction.values;
            let table =
                Matrix::new([&values.elements()[..], &lower, &upper].concat(), values.rows, 3)
                    .labelled(values.row_names(), labels(&["fit", "lwr", "upr"]));
            predicted = restore(table.into())?;
        }
    }
    if !with_errors && !by_term {
        return Ok(predicted);
    }
    parts.insert(0, ("fit", predicted));
    parts.extend([("df", df), ("residual.scale", variance.sqrt().into())]);
    Ok(Value::record(parts))
}

/// The variance of a new observation about its mean: one for all rows, or one for each.
fn noise_variances(
    call: &mut Call,
    fit: &LinearFit,
    new: &NewData,
    variance: f64,
) -> Result<Vector<f64>> {
    let weights = match (call.given::<Value>("weights")?, &new.data, &fit.weights) {
        (Some(formula), data, _) if formula.inherits("formula") => {
            let (formula, data) =
                (Formula::of(&formula, call.env)?, data.clone().unwrap_or(fit.field("model")));
            let env = call.data_env(&data, &formula.env)?;
            call.session.eval(&formula.predictors, &env)?.into_vector()?
        }
        (Some(_), _, _) => call.arg("weights")?,
        (None, None, Some(own)) => own.clone(),
        (None, _, own) => {
            if own.is_some() && !call.supplied("pred.var") {
                call.warn(
                    "Assuming constant prediction variance even though model fit is weighted\n",
                )?;
            }
            vec![1.0].into()
        }
    };
    let noise = call
        .given("pred.var")?
        .unwrap_or_else(|| weights.iter().map(|weight| variance / weight).collect::<Vector<f64>>());
    if noise.len() != 1 && noise.len() != new.matrix.rows() {
        bail!(
            "'weights' and 'pred.var' need one value, or one for each of the {} rows",
            new.matrix.rows()
        );
    }
    Ok(noise)
}
