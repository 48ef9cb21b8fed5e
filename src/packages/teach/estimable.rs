//! Which combinations of the parameters the data determine, and their estimates.

use super::combination::{parsed, spelled, unknown};
use super::geometry::Geometry;
use super::page::{MOST_LISTED, Page, figure, figures, labels};
use crate::eval::{Builtin, Call};
use crate::library::matrix::solve::numeric_matrix;
use crate::library::models::lm::summary::{confidence_level, interval_headers};
use crate::linalg::{norm, sum};
use crate::print::text::{counted, widest};
use crate::stats::distributions::{Distribution, StudentT, Tail};
use crate::value::{Logical, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[Builtin::new("estimable(fit, combination, level = 0.95)", estimable)
    .help("Whether a combination of the coefficients is estimable, with its estimate and interval. With none, a basis of all that are.")
    .example("estimable(lm(weight ~ group, PlantGrowth), \"grouptrt2 - grouptrt1\")")];

/// The label that it is shown by, and its multiple of each coefficient.
type Combination = (String, Vec<f64>);

fn requested(call: &mut Call, given: &Value, names: &[Text]) -> Result<Vec<Combination>> {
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
fn give_verdicts(page: &mut Page, geometry: &Geometry, asked: &[Combination]) {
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

/// For each combination that was asked about. The numbers are NA if it is not estimable.
struct Estimates {
    verdicts: Vec<bool>,
    estimates: Vec<f64>,
    errors: Vec<f64>,
    lower: Vec<f64>,
    upper: Vec<f64>,
}

impl Estimates {
    fn of(geometry: &Geometry, asked: &[Combination], level: f64) -> Self {
        let Geometry { fit, triangle, .. } = geometry;
        let (solution, inverse, sigma) =
            (geometry.solution(), triangle.inverse(), fit.residual_variance().sqrt());
        let verdicts: Vec<bool> = asked.iter().map(|(_, l)| geometry.drift(l).is_none()).collect();
        let measure = |of: &dyn Fn(&[f64]) -> f64| -> Vec<f64> {
            asked
                .iter()
                .zip(&verdicts)
                .map(|((_, l), &is)| if is { of(l) } else { NA_REAL })
                .collect()
        };
        let estimates = measure(&|l| sum::dot(l, &solution));
        let errors = measure(&|l| {
            let l: Vec<f64> = triangle.independent().iter().map(|&j| l[j]).collect();
            sigma
                * norm(
                    &inverse.column_iter().map(|r| sum::dot(r.as_slice(), &l)).collect::<Vec<_>>(),
                )
        });
        let critical = if fit.residual_df > 0.0 {
            StudentT { df: fit.residual_df }.quantile((1.0 - level) / 2.0, Tail::UPPER)
        } else {
            f64::NAN
        };
        let end = |side: f64| {
            estimates.iter().zip(&errors).map(|(b, se)| b + side * critical * se).collect()
        };
        Self { lower: end(-1.0), upper: end(1.0), verdicts, estimates, errors }
    }

    fn tabulate(&self, page: &mut Page, asked: &[Combination], level: f64, df: f64) {
        let shown: Vec<usize> = (0..asked.len()).filter(|&i| self.verdicts[i]).collect();
        if shown.is_empty() {
            return;
        }
        let column = |header: &str, x: &[f64]| figures(header, shown.iter().map(|&i| x[i]));
        let labels = row_labels(page, shown.iter().map(|&i| &asked[i].0));
        let mut columns = vec![labels, column("Estimate", &self.estimates)];
        let remark = if df > 0.0 {
            let ends = interval_headers(level);
            columns.push(column("Std. Error", &self.errors));
            columns.push(column(ends[0].as_str(), &self.lower));
            columns.push(column(ends[1].as_str(), &self.upper));
            format!("Intervals use t with {} of freedom.", counted(df as usize, "degree"))
        } else {
            "The fit has no residual degrees of freedom, so there are no standard errors.".into()
        };
        page.table(columns, shown.len());
        page.say(remark);
    }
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

    let found = Estimates::of(&geometry, &asked, level);
    found.tabulate(&mut page, &asked, level, fit.residual_df);

    let labels: Vector<Text> = asked.iter().map(|(label, _)| label.as_str().into()).collect();
    let named = |x: Value| x.with_names(Some(labels.clone()));
    let rows = Matrix::from(DMatrix::from_fn(asked.len(), names.len(), |i, j| asked[i].1[j]));
    Ok(page.on(vec![
        ("estimable", named(found.verdicts.into_iter().map(Logical::from).collect())),
        ("estimate", named(found.estimates.into())),
        ("std.error", named(found.errors.into())),
        ("lower", named(found.lower.into())),
        ("upper", named(found.upper.into())),
        ("df", fit.residual_df.into()),
        ("combinations", rows.labelled(Some(labels.clone()), Some(names.clone())).into()),
    ]))
}
