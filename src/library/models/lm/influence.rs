//! What each row does to a fit: leverage, scaled residuals, and the effect of leaving it out.

use super::decomposition::Decomposition;
use super::fit::{LinearFit, padded};
use super::regression::factorised;
use crate::eval::{Builtin, Call, FromValue, component};
use crate::formula::ModelMatrix;
use crate::library::matrix::qr::QrView;
use crate::library::matrix::solve::numeric_matrix;
use crate::library::models::components::as_list;
use crate::linalg::least_squares::{Triangle, linear_combination};
use crate::linalg::sum::dot;
use crate::system::memory::{allocate, filled};
use crate::system::threads::for_each_piece;
use crate::value::elementwise::map_reusing;
use crate::value::subscript::Positions;
use crate::value::{Arg, Matrix, Result, Text, Value, Vector, is_na_real, subset};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("hatvalues(model, ...)")
        .help("Each row's leverage: the diagonal of the hat matrix.")
        .example("head(hatvalues(lm(dist ~ speed, cars)))"),
    Builtin::new("hatvalues.lm(model, infl, ...)", leverages),
    Builtin::new("hat(x, intercept = TRUE)", hat)
        .inert(&["intercept"])
        .help("The leverages of the rows of a design matrix.")
        .example("hat(1:5)"),
    Builtin::generic("rstandard(model, ...)")
        .help("Residuals over their standard errors.")
        .example("head(rstandard(lm(dist ~ speed, cars)))"),
    Builtin::new(
        "rstandard.lm(model, infl, sd, type = c(\"sd.1\", \"predictive\"), ...)",
        standardized,
    ),
    Builtin::generic("rstudent(model, ...)")
        .help("Residuals over standard errors from the fit without that row.")
        .example("head(rstudent(lm(dist ~ speed, cars)))"),
    Builtin::new("rstudent.lm(model, infl, res, ...)", |call| {
        measure(call, Residuals::OfInfl, Row::studentized)
    }),
    Builtin::generic("cooks.distance(model, ...)")
        .help("How far the fitted values move when each row is left out.")
        .example("head(cooks.distance(lm(dist ~ speed, cars)))"),
    Builtin::new("cooks.distance.lm(model, infl, res, sd, hat, ...)", |call| {
        measure(call, Residuals::OfModel, Row::cooks_distance)
    }),
    Builtin::new("dffits(model, infl, res)", |call| measure(call, Residuals::OfModel, Row::dffits))
        .help("How far each row's own fitted value moves when it is left out, in standard errors.")
        .example("head(dffits(lm(dist ~ speed, cars)))"),
    Builtin::new("covratio(model, infl, res)", |call| {
        measure(call, Residuals::OfModel, Row::covariance_ratio)
    })
    .help("How leaving each row out changes the volume of the confidence region.")
    .example("head(covratio(lm(dist ~ speed, cars)))"),
    Builtin::generic("dfbeta(model, ...)")
        .help("How much each row adds to each coefficient.")
        .example("head(dfbeta(lm(dist ~ speed, cars)))"),
    Builtin::new("dfbeta.lm(model, infl, ...)", |call| shifts(call, false)),
    Builtin::generic("dfbetas(model, ...)")
        .help("How much each row adds to each coefficient, in standard errors.")
        .example("head(dfbetas(lm(dist ~ speed, cars)))"),
    Builtin::new("dfbetas.lm(model, infl, ...)", |call| shifts(call, true)),
    Builtin::new("lm.influence(model, do.coef = TRUE)", basics)
        .help("Leverages, and the coefficients and σ without each row.")
        .example("names(lm.influence(lm(dist ~ speed, cars)))"),
    Builtin::generic("influence(model, ...)")
        .help("The same as lm.influence.")
        .example("names(influence(lm(dist ~ speed, cars)))"),
    Builtin::new("influence.lm(model, do.coef = TRUE, ...)", basics),
];

/// Whose residuals a measure uses, if it is given `infl` and no `res`.
#[derive(Clone, Copy, PartialEq)]
pub enum Residuals {
    OfModel,
    OfInfl,
}

/// One row of a fit, with what its measures need of the whole.
#[derive(Clone, Copy)]
pub struct Row {
    /// Weighted; for a generalised linear model, the deviance residual.
    pub residual: f64,
    pub leverage: f64,
    pub sum_of_squares: f64,
    pub residual_df: f64,
    pub rank: f64,
    /// From the argument `infl`.
    pub given_sigma: Option<f64>,
    /// The argument `sd`.
    pub given_scale: Option<f64>,
}

impl Row {
    pub fn sigma(self) -> f64 {
        self.given_scale.unwrap_or((self.sum_of_squares / self.residual_df).sqrt())
    }

    /// The residual from the fit without this row: the PRESS residual.
    pub fn predictive(self) -> f64 {
        self.residual / (1.0 - self.leverage)
    }

    pub fn sigma_without(self) -> f64 {
        let share = if self.leverage < 1.0 { self.residual * self.predictive() } else { 0.0 };
        self.given_sigma
            .unwrap_or(((self.sum_of_squares - share) / (self.residual_df - 1.0)).sqrt())
    }

    pub fn standardized(self) -> f64 {
        self.residual / (self.sigma() * (1.0 - self.leverage).sqrt())
    }

    pub fn studentized(self) -> f64 {
        self.residual / (self.sigma_without() * (1.0 - self.leverage).sqrt())
    }

    pub fn cooks_distance(self) -> f64 {
        (self.predictive() / self.sigma()).powi(2) * self.leverage / self.rank
    }

    pub fn dffits(self) -> f64 {
        self.predictive() * self.leverage.sqrt() / self.sigma_without()
    }

    pub fn covariance_ratio(self) -> f64 {
        // The ratio of the two variances, written in the studentized residual.
        let ratio = self.residual_df / (self.residual_df - 1.0 + self.studentized().powi(2));
        ratio.powf(self.rank) / (1.0 - self.leverage)
    }
}

/// The rows that took part in a fit.
pub struct Influence {
    pub fit: LinearFit,
    pub leverages: Vector<f64>,
    pub residuals: Vector<f64>,
    pub names: Option<Vector<Text>>,
    sum_of_squares: f64,
    given_scale: Option<f64>,
    /// The argument `infl`, whose parts stand in for what the fit would give.
    given: Value,
    sigmas: Option<Vector<f64>>,
}

impl Influence {
    pub fn of(call: &mut Call, fit: LinearFit) -> Result<Self> {
        let used = fit.rows_used();
        let residuals = match fit.is_generalised() {
            true => call
                .invoke("residuals", args![without_padding(&fit.value)?, "type" => "deviance"])?
                .into_vector()?,
            false => fit.weighted_residuals()?.elements().clone(),
        };
        let leverages = match Decomposition::behind(&fit.field("qr")) {
            Some(decomposition) => decomposition.leverages(),
            None => {
                leverages_of(&fit.triangle()?, &fit.model_matrix(call)?, fit.weights.as_deref())
            }
        };
        if residuals.len() != leverages.len() {
            bail!("non-NA residual length does not match cases used in fitting");
        }
        let (leverages, mut residuals) = (used.gather(&leverages), used.gather(&residuals));
        // A row of leverage 1 is fitted exactly, whatever rounding left.
        for (i, _) in leverages.iter().enumerate().filter(|(_, leverage)| **leverage == 1.0) {
            residuals.make_mut()[i] = 0.0;
        }
        let (names, sum_of_squares) = (
            fit.residuals.row_names().map(|names| used.gather(&names)),
            dot(&residuals, &residuals),
        );
        Ok(Self {
            fit,
            leverages,
            residuals,
            names,
            sum_of_squares,
            given_scale: None,
            given: Value::Null,
            sigmas: None,
        })
    }

    pub fn argument(call: &mut Call) -> Result<Self> {
        let fit = LinearFit::single(call, "model")?;
        Self::of(call, fit)?.with_arguments(call, Residuals::OfInfl)
    }

    /// Takes what the call gives as `infl`, `res`, `hat` and `sd` in place of the fit's own.
    fn with_arguments(mut self, call: &mut Call, residuals: Residuals) -> Result<Self> {
        self.given = setting(call, "infl")?.unwrap_or_default();
        if !self.given.is_null() {
            self.leverages = self.of_used_rows(component(&self.given, "hat")?)?.into_vector()?;
            self.sigmas = self.given_part("sigma")?;
            if residuals == Residuals::OfInfl
                && let Some(given) = self.given_part("wt.res")?.or(self.given_part("dev.res")?)
            {
                self.residuals = given;
            }
        } else if call.has_parameter("res") && call.supplied("res") {
            // Other residuals leave each row's σ as the fit has it.
            self.sigmas = Some(self.map(Row::sigma_without).into());
        }
        if let Some(given) = setting(call, "res")? {
            self.residuals = self.of_used_rows(given)?.into_vector()?;
        }
        if let Some(given) = setting(call, "hat")? {
            self.leverages = self.of_used_rows(given)?.into_vector()?;
        }
        self.given_scale = setting(call, "sd")?;
        Ok(self)
    }

    /// A part of the argument `infl`.
    pub fn given_part(&self, name: &str) -> Result<Option<Vector<f64>>> {
        self.given
            .field(name)
            .map(|part| self.of_used_rows(part.clone())?.into_vector())
            .transpose()
    }

    /// Takes off any padding for `na.exclude`.
    fn of_used_rows(&self, by_row: Value) -> Result<Value> {
        let rows = self.leverages.len();
        if by_row.row_count() == rows {
            return Ok(by_row);
        }
        let absent = padded(&self.fit.value, vec![0.0; rows].into())?.missing_mask();
        if by_row.row_count() != absent.len() {
            bail!("'infl', 'res' and 'hat' must have a value for each of the fit's {rows} rows");
        }
        subset::rows_of(&by_row, &Positions::of_true(absent.iter().map(|is_absent| !is_absent)))
    }

    /// A measure of each row; NaN where it is not finite.
    pub fn map(&self, measure: impl Fn(Row) -> f64 + Sync) -> Vec<f64> {
        let (residuals, leverages) = (&self.residuals[..], &self.leverages[..]);
        let whole = Row {
            residual: 0.0,
            leverage: 0.0,
            sum_of_squares: self.sum_of_squares,
            given_scale: self.given_scale,
            residual_df: self.fit.residual_df,
            rank: self.fit.rank as f64,
            given_sigma: None,
        };
        let sigmas = self.sigmas.as_deref();
        let mut measures = vec![0.0; residuals.len()];
        for_each_piece(&mut measures, &|offset, piece| {
            for (i, out) in (offset..).zip(piece) {
                let given_sigma = sigmas.map(|sigmas| sigmas[i]);
                *out = Some(measure(Row {
                    residual: residuals[i],
                    leverage: leverages[i],
                    given_sigma,
                    ..whole
                }))
                .filter(|x| x.is_finite())
                .unwrap_or(f64::NAN);
            }
        });
        measures
    }

    /// Numbers for the rows under their names, padded for `na.exclude`.
    pub fn by_row(&self, numbers: impl Into<Vector<f64>>) -> Result<Value> {
        padded(&self.fit.value, Value::from(numbers.into()).with_names(self.names.clone()))
    }

    /// b - b₍ᵢ₎ for each row and estimated coefficient; if `scaled`, in standard errors.
    pub fn coefficient_shifts(&self, call: &mut Call, scaled: bool) -> Result<Matrix> {
        let (triangle, matrix, used) =
            (self.fit.triangle()?, self.fit.model_matrix(call)?, self.fit.rows_used());
        let (covariance, design) =
            (triangle.unscaled_covariance()?, matrix.design().select(triangle.independent()));
        if let Some(given) = self.given.field("coefficients") {
            let given = Matrix::of(&self.of_used_rows(given.clone())?)?;
            if given.columns != self.fit.rank {
                bail!("'infl' must have a column for each of the fit's coefficients");
            }
            let sigmas = self.map(Row::sigma_without);
            let unit = |i: usize, j: usize| {
                if scaled { sigmas[i] * covariance[(j, j)].sqrt() } else { 1.0 }
            };
            let shifts = given.view().map_with_location(|i, j, shift| shift / unit(i, j));
            let columns = self.fit.names_at(triangle.independent());
            return Ok(Matrix::from(shifts).labelled(given.row_names(), Some(columns)));
        }
        let pulls = self.map(|row| {
            if row.leverage < 1.0 {
                row.predictive() / if scaled { row.sigma_without() } else { 1.0 }
            } else {
                0.0
            }
        });
        let mut shifts = allocate(used.len() * self.fit.rank)?;
        for (j, column) in covariance.column_iter().enumerate() {
            let mut direction = filled(design.rows, 0.0)?;
            linear_combination(&design, column.as_slice(), &mut direction);
            let unit = if scaled { covariance[(j, j)].sqrt() } else { 1.0 };
            shifts.extend(
                used.iter()
                    .zip(&pulls)
                    .map(|(i, pull)| direction[i] * self.fit.weight(i).sqrt() * pull / unit),
            );
        }
        let columns = self.fit.names_at(triangle.independent());
        Ok(Matrix::new(shifts, used.len(), self.fit.rank)
            .labelled(self.names.clone(), Some(columns)))
    }

    /// Under `na.exclude`, a row that was left out has no influence, which `absent` stands for.
    fn padded_with(&self, by_row: Value, absent: f64) -> Result<Value> {
        let whole = padded(&self.fit.value, by_row.clone())?;
        if whole.len() == by_row.len() {
            return Ok(whole);
        }
        Ok(map_reusing(whole.into_vector::<f64>()?, |x| if is_na_real(x) { absent } else { x })?
            .into())
    }

    fn leverage_value(&self) -> Result<Value> {
        self.padded_with(Value::from(self.leverages.clone()).with_names(self.names.clone()), 0.0)
    }
}

/// An argument that only some of these functions have.
fn setting<T: FromValue>(call: &mut Call, name: &str) -> Result<Option<T>> {
    if call.has_parameter(name) { call.optional(name) } else { Ok(None) }
}

pub fn without_padding(fit: &Value) -> Result<Value> {
    let mut plain = fit.clone();
    plain.set_field("na.action", Value::Null).map(|()| plain)
}

/// The diagonal of the hat matrix, in which what rounding kept from 1 is 1.
pub fn leverages_of(
    triangle: &Triangle,
    matrix: &ModelMatrix,
    weights: Option<&[f64]>,
) -> Vector<f64> {
    let mut leverages = triangle.quadratic_forms(&matrix.design());
    leverages
        .iter_mut()
        .zip(weights.unwrap_or_default())
        .for_each(|(leverage, weight)| *leverage *= weight);
    leverages
        .iter_mut()
        .filter(|leverage| **leverage > 1.0 - 1e-13)
        .for_each(|leverage| *leverage = 1.0);
    leverages.into()
}

/// The fit to each response alone.
fn each_response(call: &mut Call) -> Result<Vec<LinearFit>> {
    let fit: LinearFit = call.arg("model")?;
    let alone = |k: usize| {
        let residuals = Matrix::new(fit.residuals.column(k).to_vec(), fit.residuals.rows, 1);
        LinearFit { residuals: residuals.labelled(fit.residuals.row_names(), None), ..fit.clone() }
    };
    Ok(if fit.residuals.columns == 1 {
        vec![fit]
    } else {
        (0..fit.residuals.columns).map(alone).collect()
    })
}

fn leverages(call: &mut Call) -> Result<Value> {
    let first = each_response(call)?.swap_remove(0);
    Influence::of(call, first)?.with_arguments(call, Residuals::OfModel)?.leverage_value()
}

pub fn measure(
    call: &mut Call,
    residuals: Residuals,
    of_row: impl Fn(Row) -> f64 + Sync,
) -> Result<Value> {
    let mut columns = Vec::new();
    for fit in each_response(call)? {
        let influence = Influence::of(call, fit)?.with_arguments(call, residuals)?;
        columns.push(influence.by_row(influence.map(&of_row))?);
    }
    if columns.len() == 1 {
        return Ok(columns.swap_remove(0));
    }
    let names = call.arg::<LinearFit>("model")?.residuals.column_names();
    let all =
        Matrix::of(&call.invoke("cbind", columns.into_iter().map(Arg::positional).collect())?)?;
    Ok(all.clone().labelled(all.row_names(), names).into())
}

fn standardized(call: &mut Call) -> Result<Value> {
    let of_row =
        if call.choice("type")? == "predictive" { Row::predictive } else { Row::standardized };
    measure(call, Residuals::OfInfl, of_row)
}

/// `lm.influence` of a fit to several responses, with a layer or a column for each.
fn of_responses(call: &mut Call, has_coefficients: bool) -> Result<Value> {
    let whole: LinearFit = call.arg("model")?;
    let mut each = Vec::new();
    for fit in each_response(call)? {
        let influence = Influence::of(call, fit)?;
        each.push(basics_of(call, &influence, has_coefficients)?);
    }
    let mut stacked = |name: &str| {
        let parts = Value::list(each.iter().map(|it| it.field(name).cloned().unwrap_or_default()));
        call.invoke("simplify2array", args![parts.with_names(whole.residuals.column_names())])
    };
    Ok(as_list(vec![
        ("hat", component::<Value>(&each[0], "hat")?.with_names(None)),
        ("coefficients", has_coefficients.then(|| stacked("coefficients")).transpose()?.into()),
        ("sigma", stacked("sigma")?.with_attribute("dimnames", Value::Null)),
        ("wt.res", stacked("wt.res")?),
    ]))
}

fn has_several_responses(call: &mut Call) -> Result<bool> {
    Ok(call.arg::<LinearFit>("model")?.residuals.columns > 1)
}

fn shifts(call: &mut Call, scaled: bool) -> Result<Value> {
    if !scaled && has_several_responses(call)? {
        return component(&of_responses(call, true)?, "coefficients");
    }
    let influence = Influence::argument(call)?;
    influence.padded_with(influence.coefficient_shifts(call, scaled)?.into(), 0.0)
}

pub fn basics(call: &mut Call) -> Result<Value> {
    let has_coefficients = call.arg("do.coef")?;
    if has_several_responses(call)? {
        return of_responses(call, has_coefficients);
    }
    let influence = Influence::argument(call)?;
    basics_of(call, &influence, has_coefficients)
}

fn basics_of(call: &mut Call, influence: &Influence, has_coefficients: bool) -> Result<Value> {
    let coefficients = has_coefficients
        .then(|| influence.padded_with(influence.coefficient_shifts(call, false)?.into(), 0.0))
        .transpose()?;
    let sigmas = Value::from(influence.map(Row::sigma_without)).with_names(influence.names.clone());
    Ok(as_list(vec![
        ("hat", influence.leverage_value()?),
        ("coefficients", coefficients.into()),
        (
            "sigma",
            influence.padded_with(
                sigmas,
                (influence.sum_of_squares / influence.fit.residual_df).sqrt(),
            )?,
        ),
        ("wt.res", influence.by_row(influence.residuals.clone())?),
    ]))
}

fn hat(call: &mut Call) -> Result<Value> {
    if let Some(qr) = QrView::of(&call.value("x")?) {
        let q = qr.rotate(DMatrix::identity(qr.compact.rows, qr.rank), false);
        return Ok(q.row_iter().map(|row| row.norm_squared()).collect());
    }
    let x = numeric_matrix(call, "x")?;
    let matrix = ModelMatrix::plain(if call.arg("intercept")? {
        x.view().into_owned().insert_column(0, 1.0).into()
    } else {
        x
    });
    Ok(leverages_of(&factorised(&matrix)?, &matrix, None).into())
}
