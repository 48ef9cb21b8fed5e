//! The adjusted variance of a mixed model's coefficients, and the F tests that use it.

use crate::eval::{Builtin, Call, component};
use crate::library::models::estimates::{EstimateLayout, report_digits};
use crate::library::models::lm::anova::f_test;
use crate::packages::lme4::accessors::variance_matrix;
use crate::packages::lme4::fit::{Fit, slot};
use crate::packages::lme4::model::{Criterion, Model};
use crate::packages::nlme::tables::matrix_of;
use crate::print::deparse::one_line;
use crate::stats::mixed::{KenwardRoger, Method};
use crate::value::{DataFrame, Matrix, NA_REAL, Result, Value, Vector};
use crate::{bail, error};
use nalgebra::{DMatrix, DVector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("vcovAdj(object, details = 0)", adjusted)
        .unsupported(&["details"])
        .help(
            "The variance of a linear mixed model's coefficients, \
             with Kenward and Roger's adjustment.",
        )
        .example("vcovAdj(lmer(Reaction ~ Days + (1 | Subject), sleepstudy[-1, ]))"),
    Builtin::new("vcovAdj.lmerMod(object, details = 0)", adjusted)
        .unsupported(&["details"])
        .help("The same as vcovAdj().")
        .example("vcovAdj.lmerMod(lmer(Yield ~ (1 | Batch), Dyestuff))"),
    Builtin::new("Lb_ddf(L, V0, Vadj)", degrees_of_freedom)
        .help(
            "Kenward and Roger's degrees of freedom for contrasts, \
             from the usual and the adjusted variance.",
        )
        .example("fit <- lmer(Yield ~ (1 | Batch), Dyestuff); Lb_ddf(1, vcov(fit), vcovAdj(fit))"),
    Builtin::new("KRmodcomp(largeModel, smallModel, betaH = 0, details = 0)", compare)
        .unsupported(&["details"])
        .help("Kenward and Roger's F test of a smaller model, or of a matrix of restrictions.")
        .example(
            "fit <- lmer(Reaction ~ Days + (1 | Subject), sleepstudy); KRmodcomp(fit, \
             update(fit, . ~ . - Days))",
        ),
    Builtin::new("print.KRmodcomp(x, digits, ...)", print),
];

pub fn approximation(fit: &Fit) -> Result<KenwardRoger> {
    if !fit.model.is_restricted() {
        return Err(error!("Kenward-Roger's method is only available for REML model fits")
            .hint("fit the model with lmer(), and leave out REML = FALSE"));
    }
    let design = fit.model.design()?;
    let found = KenwardRoger::new(
        &fit.model.linear(&design)?,
        &fit.estimates.factors,
        fit.estimates.sigma,
    )?;
    found.ok_or_else(|| error!("Kenward-Roger's adjustment cannot be found for this fit"))
}

/// The fit in an argument, fitted again by REML if it was not.
fn restricted(call: &mut Call, parameter: &str) -> Result<Fit> {
    let fit = Fit::of(call, parameter)?;
    if fit.model.is_restricted() || !fit.model.is_linear() {
        return Ok(fit);
    }
    Model { criterion: Criterion::Linear(Method::Restricted), ..fit.model }.fit(None)
}

/// Contrasts of `count` coefficients, a row for each. A vector is one contrast.
pub fn contrasts_in(given: &Value, count: usize) -> Result<DMatrix<f64>> {
    let matrix = Matrix::of(given)?.view().into_owned();
    let rows = if matrix.ncols() == count { matrix } else { matrix.transpose() };
    if rows.ncols() != count || rows.nrows() == 0 || !rows.iter().all(|x| x.is_finite()) {
        bail!("a contrast must have {count} numbers, one for each fixed effect");
    }
    Ok(rows)
}

fn adjusted(call: &mut Call) -> Result<Value> {
    let fit = restricted(call, "object")?;
    let found = approximation(&fit)?;
    Ok(variance_matrix(&fit, &found.adjusted)
        .with_attribute(
            "P",
            Value::list(found.slopes.iter().map(|slope| Matrix::from(-slope).into())),
        )
        .with_attribute("W", Matrix::from(found.spread)))
}

fn degrees_of_freedom(call: &mut Call) -> Result<Value> {
    let (usual, adjusted) = (call.arg::<Matrix>("V0")?, call.value("Vadj")?);
    let numbers = |value: &Value| Matrix::of(value).map(|matrix| matrix.view().into_owned());
    let found = KenwardRoger {
        covariance: usual.view().into_owned(),
        slopes: slot::<Vector<Value>>(&adjusted, "P")?
            .iter()
            .map(numbers)
            .collect::<Result<_>>()?,
        spread: numbers(&slot(&adjusted, "W")?)?,
        adjusted: numbers(&adjusted)?,
    };
    let (order, count) = (usual.rows, found.slopes.len());
    let mut squares = found.slopes.iter().chain([&found.covariance, &found.adjusted]);
    if !squares.all(|square| square.shape() == (order, order))
        || found.spread.shape() != (count, count)
    {
        bail!("'V0' and 'Vadj' are not from the same fit");
    }
    let contrasts = contrasts_in(&call.value("L")?, order)?;
    Ok(found.test(&contrasts, &DVector::zeros(contrasts.nrows())).denominator_df.into())
}

/// The restrictions that turn the larger model's fixed effects into the smaller's.
fn restrictions(large: &Fit, small: &Fit) -> Result<DMatrix<f64>> {
    let (x, within) = (large.model.fixed.columns.view(), small.model.fixed.columns.view());
    if x.nrows() != within.nrows() || x.ncols() <= within.ncols() {
        bail!("the models must be fitted to the same rows, and one must have more fixed effects");
    }
    let (q, r) = x.into_owned().qr().unpack();
    let parts = q.tr_mul(&within);
    if (&q * &parts - within).norm() > 1e-7 * within.norm() {
        bail!("the smaller model is not nested in the larger");
    }
    let mut basis = DMatrix::identity(x.ncols(), x.ncols());
    if within.ncols() > 0 {
        parts.qr().q_tr_mul(&mut basis);
    }
    Ok(basis.rows(within.ncols(), x.ncols() - within.ncols()) * r)
}

fn compare(call: &mut Call) -> Result<Value> {
    let (mut large, given) = (restricted(call, "largeModel")?, call.value("smallModel")?);
    let (contrasts, small) = if Fit::is(&given) {
        let mut small = restricted(call, "smallModel")?;
        if small.model.parameters() > large.model.parameters() {
            std::mem::swap(&mut small, &mut large);
        }
        (restrictions(&large, &small)?, small.model.formula.into())
    } else {
        (contrasts_in(&given, large.estimates.coefficients.len())?, given)
    };
    let supposed: Vector<f64> = call.arg("betaH")?;
    let departures = DVector::from_fn(contrasts.ncols(), |j, _| {
        large.estimates.coefficients[j] - supposed.get(j % supposed.len().max(1)).unwrap_or(&0.0)
    });
    let test = approximation(&large)?.test(&contrasts, &(&contrasts * departures));
    let (statistics, df) =
        ([test.statistic, test.unscaled], [test.numerator_df, test.denominator_df]);
    let columns = [
        ("stat", statistics.to_vec().into()),
        ("ndf", vec![df[0]; 2].into()),
        ("ddf", vec![df[1]; 2].into()),
        ("F.scaling", vec![test.statistic / test.unscaled, NA_REAL].into()),
        ("p.value", statistics.iter().map(|&f| f_test(f, df[0], df[1])).collect()),
    ];
    let table = DataFrame::from_columns(columns).with_row_names(Value::texts(["Ftest", "FtestU"]));
    let fields = [
        ("test", table.into()),
        ("formula.large", large.model.formula.into()),
        ("formula.small", small),
    ];
    Ok(Value::record(fields).with_class(&["KRmodcomp"]))
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, report_digits(call, 2)?);
    for size in ["large", "small"] {
        let model: Value = component(&x, &format!("formula.{size}"))?;
        if model.as_language().is_some() {
            call.write(&format!("{size} : {}\n", one_line(&model.bare())))?;
        }
    }
    let test: DataFrame = component(&x, "test")?;
    let names = test.names();
    let first_row = names
        .iter()
        .zip(test.columns())
        .map(|(name, column)| (name.as_str(), Vec::from_iter(column.first())));
    let table = matrix_of(
        Some(vec!["Ftest".into()].into()),
        first_row.filter(|(_, cell)| cell.len() == 1).collect(),
    );
    let layout = EstimateLayout {
        estimates: Vec::new(),
        statistics: vec![0, 1, 2],
        ..EstimateLayout::new(call, digits)?
    };
    call.write(&layout.render(&table, &call.style()))?;
    call.invisibly(x)
}
