//! Which combinations of the parameters the data determine, and their estimates.

use super::combination::{parsed, spelled, unknown};
use super::geometry::Geometry;
use super::page::{MOST_LISTED, Page, figure, figures, labels};
use crate::eval::{Builtin, Call};
use crate::library::matrix::solve::numeric_matrix;
use crate::library::models::summary::{confidence_level, interval_headers};
use crate::linalg::{norm, sum};
use crate::print::text::{counted, widest};
use crate::stats::distributions::{Distribution, StudentT, Tail};
use crate::value::{Logical, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[Builtin::new("estimable(fit, combination, level = 0.95)", estimable)
    .help("Whether a combination of the coefficients is estimable, with its estimate and interval. With none, a basis of all that are.")
    .example("estimable(lm(weight ~ group, PlantGrowth), \"grouptrt2 - grouptrt1\")")];

/// The combinations that were asked about, each under the label that it is shown by.
fn requested(call: &mut Call, given: &Value, names: &[Text]) -> Result<Vec<(String, Vec<f64>)>> {
    if let Some(texts) = given.elements::<Text>() {
        return texts
            .iter()
            .map(|text| Ok((text.to_string(), parsed(text.as_str(), names)?)))
            .collect();
    }
    let matrix = numeric_matrix(call, "combination")?;
    // Each row is a combination, but one column is a vector.
    let is_vector = matrix.columns == 1 && (names.len() != 1 || given.dim().is_none());
    let (rows, own_names, labels) = match is_vector {
        true => (matrix.view().transpose(), matrix.row_names(), None),
        false => (matrix.view().into_owned(), matrix.column_names(), matrix.row_names()),
    };
    let positions = positions(rows.ncols(), own_names, names)?;
    let combination = |i: usize| {
        let mut multiples = vec![0.0; names.len()];
        positions.iter().enumerate().for_each(|(k, &j)| multiples[j] += rows[(i, k)]);
        let label = labels.as_ref().map(|labels| labels[i].to_string()).filter(|l| !l.is_empty());
        (label.unwrap_or_else(|| spelled(&multiples, names)), multiples)
    };
    Ok((0..rows.nrows()).map(combination).collect())
}

/// The coefficient that each of `count` multiples is for: by name if they have those names.
fn positions(count: usize, given: Option<Vector<Text>>, names: &[Text]) -> Result<Vec<usize>> {
    let is_by_name = |given: &Vector<Text>| {
        given[..] != *names
            && given.iter().all(|name| !name.is_empty())
            && (count != names.len() || given.iter().any(|name| names.contains(name)))
    };
    if let Some(given) = given.filter(is_by_name) {
        let position = |name: &Text| {
            names.iter().position(|own| own == name).ok_or_else(|| unknown(name.as_str(), names))
        };
        return given.iter().map(position).collect();
    } else if count != names.len() {
        let (numbers, wanted) = (counted(count, "number"), counted(names.len(), "coefficient"));
        return Err(error!("the combination has {numbers}, and the fit has {wanted}").hint(
            "give a number for each coefficient, those that are NA too, or use their names",
        ));
    }
    Ok((0..count).collect())
}

fn introduce_basis(page: &mut Page, geometry: &Geometry) {
    let (columns, rank) = (counted(geometry.names.len(), "column"), geometry.fit.rank);
    page.say(match (rank, geometry.null_space.ncols()) {
        (0, _) => "X has rank 0, so nothing is estimable.".into(),
        (_, 0) => format!("X has {columns} and rank {rank}, so every coefficient is estimable, and so is every combination of them."),
        _ => format!("X has {columns} and rank {rank}. What is estimable is exactly the combinations of the rows of X, and this is a basis of them."),
    });
}

/// Says which combinations are estimable, and shows why each other one is not.
fn give_verdicts(page: &mut Page, geometry: &Geometry, asked: &[(String, Vec<f64>)]) {
    let drifts = asked.iter().filter_map(|(label, l)| Some((label, geometry.drift(l)?)));
    let (count, dependencies) = (drifts.clone().count(), geometry.dependencies());
    match (asked, count) {
        ([(label, _)], 0) => page.say(format!(
            "{label} is estimable: every least squares solution gives it the same value."
        )),
        ([_], _) => {}
        _ => page.say(format!(
            "Estimable: {} of {}.",
            asked.len() - count,
            counted(asked.len(), "combination")
        )),
    }
    for (label, (k, change)) in drifts.take(MOST_LISTED) {
        page.say(format!(
            "{label} is not estimable. Among the columns of X, {}. So a step along n{} of solutions() fits equally well, and changes it by {}.",
            dependencies[k],
            k + 1,
            figure(change)
        ));
    }
}

/// The first column of the table. Labels that would crowd out the numbers are listed above it.
fn row_labels<'a>(page: &mut Page, all: impl Iterator<Item = &'a String>) -> (String, Vec<String>) {
    const WIDEST_LABEL: usize = 24;
    let (header, cells) = labels("", all);
    if widest(&cells) <= WIDEST_LABEL {
        return (header, cells);
    }
    (1..).zip(&cells).for_each(|(number, label)| page.item(format!("[{number}] {label}")));
    labels("", (1..=cells.len()).map(|number| format!("[{number}]")))
}

fn estimable(call: &mut Call) -> Result<Value> {
    let (geometry, level, mut page) =
        (Geometry::of(call)?, confidence_level(call)?, Page::default());
    let (fit, triangle, names) = (&geometry.fit, &geometry.triangle, &geometry.names);
    let asked = if let Some(given) = call.optional("combination")? {
        let asked = requested(call, &given, names)?;
        if asked.iter().flat_map(|(_, l)| l).any(|x| !x.is_finite()) {
            bail!("the multiples in a combination must be finite numbers");
        }
        give_verdicts(&mut page, &geometry, &asked);
        asked
    } else {
        introduce_basis(&mut page, &geometry);
        let basis = triangle.independent().iter().map(|&j| geometry.estimated_by(j));
        basis.map(|l| (spelled(&l, names), l)).collect()
    };

    let (solution, inverse, sigma) =
        (geometry.solution(), triangle.inverse(), fit.residual_variance().sqrt());
    let verdicts: Vec<bool> = asked.iter().map(|(_, l)| geometry.drift(l).is_none()).collect();
    let measure = |of: &dyn Fn(&[f64]) -> f64| -> Vec<f64> {
        asked.iter().zip(&verdicts).map(|((_, l), &is)| if is { of(l) } else { NA_REAL }).collect()
    };
    let estimates = measure(&|l| sum::dot(l, &solution));
    let errors = measure(&|l| {
        let l: Vec<f64> = triangle.independent().iter().map(|&j| l[j]).collect();
        sigma * norm(&inverse.column_iter().map(|r| sum::dot(r.as_slice(), &l)).collect::<Vec<_>>())
    });
    let has_error = fit.residual_df > 0.0;
    let critical = match has_error {
        true => StudentT { df: fit.residual_df }.quantile((1.0 - level) / 2.0, Tail::UPPER),
        false => f64::NAN,
    };
    let end =
        |side: f64| estimates.iter().zip(&errors).map(|(b, se)| b + side * critical * se).collect();
    let (lower, upper): (Vec<f64>, Vec<f64>) = (end(-1.0), end(1.0));

    let shown: Vec<usize> = (0..asked.len()).filter(|&i| verdicts[i]).collect();
    if !shown.is_empty() {
        let column = |header: &str, x: &[f64]| figures(header, shown.iter().map(|&i| x[i]));
        let (ends, mut columns) = (
            interval_headers(level),
            vec![row_labels(&mut page, shown.iter().map(|&i| &asked[i].0))],
        );
        let all = [
            ("Estimate", &estimates),
            ("Std. Error", &errors),
            (ends[0].as_str(), &lower),
            (ends[1].as_str(), &upper),
        ];
        columns.extend(
            all.iter().take(if has_error { 4 } else { 1 }).map(|(header, x)| column(header, x)),
        );
        page.table(columns, shown.len());
        page.say(match has_error {
            true => format!(
                "Intervals use t with {} of freedom.",
                counted(fit.residual_df as usize, "degree")
            ),
            false => "The fit has no residual degrees of freedom, so there are no standard errors."
                .into(),
        });
    }
    let labels: Vector<Text> = asked.iter().map(|(label, _)| label.as_str().into()).collect();
    let named = |x: Value| x.with_names(Some(labels.clone()));
    let rows = Matrix::from(DMatrix::from_fn(asked.len(), names.len(), |i, j| asked[i].1[j]));
    Ok(page.on(vec![
        ("estimable", named(verdicts.into_iter().map(Logical::from).collect())),
        ("estimate", named(estimates.into())),
        ("std.error", named(errors.into())),
        ("lower", named(lower.into())),
        ("upper", named(upper.into())),
        ("df", fit.residual_df.into()),
        ("combinations", rows.labelled(Some(labels.clone()), Some(names.clone())).into()),
    ]))
}
