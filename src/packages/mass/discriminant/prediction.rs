//! Classifying rows by their posterior probabilities, and plotting their discriminants.

use super::fitting::{in_subset, measurements};
use crate::eval::{Builtin, Call};
use crate::formula::{ModelMatrix, Terms};
use crate::library::models::components::as_list;
use crate::library::models::new_data::NewData;
use crate::library::models::origin::{code_for, frame_of};
use crate::value::{Factor, Matrix, NA_INTEGER, Result, Text, Value, Vector};
use crate::{args, bail};
use nalgebra::{DMatrix, DMatrixView, RowDVector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "predict.lda(object, newdata, prior = object$prior, dimen, method = \"plug-in\", ...)",
        predict,
    )
    .unsupported(&["method"])
    .watching_dots(),
    Builtin::new(
        "predict.qda(object, newdata, prior = object$prior, method = \"plug-in\", ...)",
        predict,
    )
    .unsupported(&["method"])
    .watching_dots(),
    Builtin::new("plot.lda(x, ...)", plot).invisible(),
];

/// From minus twice the log-density of each row in each group.
pub fn posteriors(misfits: DMatrix<f64>, prior: &[f64]) -> Matrix {
    let mut chances = misfits.map_with_location(|_, k, misfit| prior[k].ln() - misfit / 2.0);
    for mut row in chances.row_iter_mut() {
        let best = row.max();
        row.apply(|log| *log = (*log - best).exp());
        row /= row.sum();
    }
    chances.into()
}

/// The level of each row's largest column.
pub fn likeliest(chances: &Matrix, levels: Vector<Text>) -> Result<Value> {
    if levels.len() != chances.columns || levels.is_empty() {
        bail!("the fit's levels do not match its probabilities");
    }
    let view = chances.view();
    let codes = view.row_iter().map(|row| match row.sum().is_nan() {
        true => NA_INTEGER,
        false => row.transpose().argmax().0 as i32 + 1,
    });
    Ok(Factor::new(codes.collect(), levels, false).into())
}

/// The rows that a fit was made from, and their groups.
fn training(call: &mut Call, fit: &Value) -> Result<(Matrix, Value)> {
    if Terms::held_by(fit).is_some() {
        let frame = frame_of(call, fit)?;
        let matrix = ModelMatrix::new(call, &frame, &fit.field("contrasts").into())?;
        return Ok((measurements(&matrix)?, frame.response().into()));
    }
    let mut again = |name| call.eval(&code_for(fit, name).unwrap_or_default());
    let (x, groups, rows) = (again("x")?, again("grouping")?, again("subset")?.non_null());
    in_subset(call, x, groups, rows)
}

/// The measurements in `newdata`, or else the fit's own.
fn rows_to_classify(call: &mut Call, fit: &Value, width: usize) -> Result<Matrix> {
    let new = match call.optional::<Value>("newdata")? {
        _ if Terms::held_by(fit).is_some() => {
            NewData::given(call, fit)?.map(|new| measurements(&new.matrix))
        }
        Some(row) if row.is_atomic() && row.dim().is_none() && width > 1 => {
            Some(Ok(Matrix::new(row.coerce::<f64>()?.bare(), 1, row.len())))
        }
        data => data.as_ref().map(Matrix::of),
    };
    new.unwrap_or_else(|| Ok(training(call, fit)?.0))
}

fn predict(call: &mut Call) -> Result<Value> {
    let fit = call.value("object")?;
    let part = |name| Value::from(fit.field(name));
    let (means, levels) = (Matrix::of(&part("means"))?, part("lev").into_vector::<Text>()?);
    let x = rows_to_classify(call, &fit, means.columns)?;
    let (prior, scaling): (Vector<f64>, Vector<f64>) =
        (call.arg("prior")?, part("scaling").into_vector()?);
    let (width, count) = (means.columns, means.rows);
    if x.columns != width || width == 0 {
        bail!("wrong number of variables");
    } else if prior.len() != count || levels.len() != count {
        bail!("'prior' is of incorrect length");
    } else if x
        .column_names()
        .zip(means.column_names())
        .is_some_and(|(new, old)| new[..] != old[..])
    {
        call.warn("variable names in 'newdata' do not match those in 'object'")?;
    }
    let from = |centre: RowDVector<f64>, rows: DMatrixView<f64>| {
        rows.map_with_location(|_, j, x| x - centre[j])
    };
    let mut misfits = DMatrix::zeros(x.rows, count);
    let mut scores = None;
    if call.has_parameter("dimen") {
        let kept = call.optional("dimen")?.unwrap_or(usize::MAX).min(scaling.len() / width);
        let axes = DMatrixView::from_slice(&scaling[..width * kept], width, kept);
        let centre = RowDVector::from_row_slice(&prior) * means.view();
        let (points, targets) =
            (from(centre.clone(), x.view()) * axes, from(centre, means.view()) * axes);
        misfits =
            misfits.map_with_location(|i, k, _| (points.row(i) - targets.row(k)).norm_squared());
        let headers = (1..=kept).map(|k| format!("LD{k}").into()).collect();
        scores = Some(Matrix::from(points).labelled(x.row_names(), Some(headers)));
    } else {
        let determinants = part("ldet").into_vector::<f64>()?;
        for (k, (own, determinant)) in
            scaling.chunks_exact(width * width).zip(&determinants).take(count).enumerate()
        {
            let sphered = from(means.view().row(k).into_owned(), x.view())
                * DMatrixView::from_slice(own, width, width);
            misfits.set_column(k, &sphered.map(|z| z * z).column_sum().add_scalar(*determinant));
        }
    }
    let chances = posteriors(misfits, &prior).labelled(x.row_names(), Some(levels.clone()));
    Ok(as_list(vec![
        ("class", likeliest(&chances, levels)?),
        ("posterior", chances.into()),
        ("x", scores.into()),
    ]))
}

/// The rows on the first two discriminants, by group; or each group's spread along the only one.
fn plot(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let (groups, settings) = (Factor::of(&training(call, &fit)?.1)?, call.dots()?);
    let scores = Matrix::of(&call.invoke("predict", args![&fit])?.field("x").into())?;
    let axes: Vec<Value> = scores.each_column().map(|axis| axis.to_vec().into()).collect();
    match &axes[..] {
        [first, second, ..] => {
            call.invoke(
                "plot",
                args![first, second, "type" => "n", "xlab" => "LD1", "ylab" => "LD2"],
            )?;
            call.invoke("text", [args![first, second, groups.labels()], settings].concat())?
        }
        _ => {
            let by_group = call.invoke("split", args![axes.first(), groups])?;
            call.invoke("boxplot", args![by_group, "horizontal" => true, "xlab" => "LD1"])?
        }
    };
    Ok(Value::Null)
}
