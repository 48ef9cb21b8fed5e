//! Least-squares means: predictions at the levels of some factors, averaged evenly over the others,
//! with each covariate at its mean.

use super::inference::{Inference, method};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::formula::{ModelFrame, ModelMatrix};
use crate::library::models::estimates::{EstimateLayout, report_digits};
use crate::library::models::lm::summary::confidence_level;
use crate::packages::lme4::fit::{Fit, slot};
use crate::packages::nlme::parts::crossed;
use crate::packages::nlme::tables::{figure, matrix_of};
use crate::system::memory::room_for;
use crate::value::rounding::round;
use crate::value::{DataFrame, Factor, Matrix, Result, Text, Value, Vector};
use nalgebra::{DMatrix, RowDVector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "ls_means(model, which = NULL, level = 0.95, ddf, pairwise = FALSE, ...)",
        of_call,
    )
    .help("The least-squares means of a mixed model's factors, or their differences.")
    .example("ls_means(lmer(angle ~ recipe + temp + (1 | recipe:replicate), cake))"),
    Builtin::new(
        "lsmeansLT(model, which = NULL, level = 0.95, ddf, pairwise = FALSE, ...)",
        of_call,
    )
    .help("The same as ls_means().")
    .example("lsmeansLT(lmer(angle ~ recipe + (1 | recipe:replicate), cake))"),
    Builtin::new("difflsmeans(model, which = NULL, level = 0.95, ddf, ...)", |call| {
        means(call, true)
    })
    .help("The differences between a mixed model's least-squares means.")
    .example("difflsmeans(lmer(angle ~ recipe + (1 | recipe:replicate), cake))"),
    Builtin::new("print.ls_means(x, digits, signif.stars, ...)", print),
];

/// The fixed effects' frame at every combination of levels, and each variable that is a factor.
fn grid(frame: &ModelFrame) -> Result<(ModelFrame, Vec<Option<Factor>>)> {
    let is_factor = |(variable, column): (usize, &Value)| variable > 0 && !column.is_numeric();
    let columns = frame.frame.columns().iter().enumerate();
    let factors: Vec<Option<Factor>> = columns
        .map(|it| is_factor(it).then(|| Factor::of(it.1)).transpose())
        .collect::<Result<_>>()?;
    let rows = factors
        .iter()
        .flatten()
        .fold(1, |rows: usize, factor| rows.saturating_mul(factor.levels().len()));
    room_for::<f64>(rows)?;
    let (mut columns, mut run) = (Vec::new(), 1);
    for (column, factor) in frame.frame.columns().iter().zip(&factors) {
        columns.push(if let Some(factor) = factor {
            let examples: Vec<usize> = factor.first_members().iter().collect();
            let picks: Vec<usize> =
                (0..rows).map(|row| examples[row / run % examples.len()]).collect();
            run *= examples.len();
            column.select_rows(&picks.into())?
        } else {
            let numbers = Matrix::of(column)?;
            let means: Vec<f64> = numbers
                .each_column()
                .flat_map(|it| vec![crate::linalg::sum::mean(it); rows])
                .collect();
            if column.dim().is_some() {
                Matrix::new(means, rows, numbers.columns).into()
            } else {
                means.into()
            }
        });
    }
    let on_grid = columns
        .iter()
        .zip(&factors)
        .map(|(column, factor)| factor.as_ref().map(|_| Factor::of(column)).transpose());
    let on_grid = on_grid.collect::<Result<_>>()?;
    Ok((
        ModelFrame {
            terms: frame.terms.clone(),
            frame: DataFrame::new(frame.frame.names(), columns, rows),
        },
        on_grid,
    ))
}

/// The label and the contrast of each mean of a term, if all its variables are factors.
fn cells(
    grid: &ModelFrame,
    factors: &[Option<Factor>],
    x: &DMatrix<f64>,
    term: usize,
) -> Option<Vec<(String, RowDVector<f64>)>> {
    let variables: Vec<usize> =
        grid.terms.terms[term].parts.iter().map(|&(variable, _)| variable).collect();
    let own: Vec<Factor> =
        variables.iter().map(|&variable| factors[variable].clone()).collect::<Option<_>>()?;
    let labels: Vec<_> = own.iter().map(Factor::labels).collect();
    let slowest_first: Vec<Factor> = own.into_iter().rev().collect();
    let cell = |rows: Vec<usize>| {
        let part = |(&variable, labels): (&usize, &Vector<Text>)| {
            format!("{}{}", grid.terms.variable_labels[variable], labels[rows[0]])
        };
        (
            variables.iter().zip(&labels).map(part).collect::<Vec<_>>().join(":"),
            x.select_rows(&rows).row_mean(),
        )
    };
    Some(
        crossed(&slowest_first, ":")
            .members()
            .into_iter()
            .filter(|rows| !rows.is_empty())
            .map(cell)
            .collect(),
    )
}

fn of_call(call: &mut Call) -> Result<Value> {
    let are_differences = call.arg("pairwise")?;
    means(call, are_differences)
}

fn means(call: &mut Call, are_differences: bool) -> Result<Value> {
    let (fit, level, wanted) =
        (Fit::of(call, "model")?, confidence_level(call)?, call.optional::<Vector<Text>>("which")?);
    if !fit.model.fixed.dropped.is_null() {
        bail!(
            "least-squares means need every fixed effect to be estimable; \
             emmeans() shows those that can be found"
        );
    }
    let (grid, factors) = grid(&fit.model.fixed_frame()?)?;
    let x = fit.model.fixed.kept_of(&ModelMatrix::new(call, &grid, &fit.model.fixed.contrasts)?)?;
    let labels = grid.terms.labels();
    if let Some(stray) = wanted.iter().flatten().find(|label| !labels.contains(label)) {
        bail!("the model has no term {stray}");
    }
    let mut all = Vec::new();
    for term in (0..labels.len())
        .filter(|&term| wanted.as_ref().is_none_or(|it| it.contains(&labels[term])))
    {
        let cells = cells(&grid, &factors, &x, term).unwrap_or_default();
        if !are_differences {
            all.extend(cells.into_iter().map(|(name, row)| (labels[term].clone(), name, row)));
            continue;
        }
        for (i, (name, row)) in cells.iter().enumerate() {
            all.extend(cells[i + 1..].iter().map(|(other, its)| {
                (labels[term].clone(), format!("{name} - {other}"), row - its)
            }));
        }
    }
    let contrasts = DMatrix::from_fn(all.len(), x.ncols(), |i, j| all[i].2[j]);
    let inference = Inference::new(&fit, method(call)?)?;
    let names = Value::texts(all.iter().map(|(_, name, _)| name.as_str()));
    let mut columns = vec![
        ("term", all.iter().map(|(term, ..)| term.clone()).collect()),
        ("levels", names.clone()),
    ];
    columns.extend(
        inference
            .t_columns(&contrasts, 0.0, Some(level))
            .into_iter()
            .map(|(header, it)| (header, it.into())),
    );
    Ok(Value::from(DataFrame::from_columns(columns).with_row_names(names))
        .with_class(&["ls_means", "data.frame"])
        .with_attribute("confidence_level", level)
        .with_attribute("ddf", inference.name))
}

fn print(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, report_digits(call, 2)?);
    let (frame, level, method) = (
        call.arg::<DataFrame>("x")?,
        slot::<f64>(&x, "confidence_level"),
        slot::<String>(&x, "ddf"),
    );
    let (names, (Ok(level), Ok(method), 9)) =
        (frame.names(), (level, method, frame.columns().len()))
    else {
        return call.invoke("print.data.frame", crate::args![x]);
    };
    let mut columns = Vec::new();
    for (name, column) in names.iter().zip(frame.columns()).skip(2) {
        let numbers = column.coerce::<f64>()?;
        columns.push((
            name.as_str(),
            numbers.iter().map(|&x| if name == "df" { round(x, 1.0) } else { x }).collect(),
        ));
    }
    let layout = EstimateLayout {
        estimates: vec![0, 1, 4, 5],
        statistics: vec![3],
        ..EstimateLayout::new(call, digits)?
    };
    let table = layout.render(&matrix_of(Some(frame.row_labels()), columns), &call.style());
    let percent = figure(call, 100.0 * level);
    call.write(&format!(
        "Least Squares Means table:\n\n{table}\n  Confidence level: {percent}%\n  Degrees of \
         freedom method: {method} \n"
    ))?;
    call.invisibly(x)
}
