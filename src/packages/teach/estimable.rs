//! Which combinations of the parameters the data determine, and their estimates.

use super::combination::{parsed, spelled, unknown};
use super::geometry::Geometry;
use super::inference::{Inference, Method};
use super::page::{MOST_LISTED, Page, figure, figures, labels};
use crate::eval::{Builtin, Call};
use crate::library::matrix::solve::numeric_matrix;
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::summary::interval_headers;
use crate::print::p_values::format_pval;
use crate::print::text::{counted, widest};
use crate::value::{Logical, Matrix, Result, Text, Value, Vector};
use crate::{bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "estimable(fit, combination, level = 0.95, adjust = c(\"holm\", \"bonferroni\", \
     \"scheffe\", \"tukey\", \"BH\", \"none\"), vcov = NULL)",
    estimable,
)
.lazy()
.help(
    "Whether combinations of the coefficients are estimable, with their estimates, \
     intervals and p-values. With none, a basis of all that are.",
)
.example("estimable(lm(weight ~ group, PlantGrowth), \"grouptrt2 - grouptrt1\")")];

/// The label that it is shown by, and its multiple of each coefficient.
type Combination = (String, Vec<f64>);

/// The argument `combination`. If it fails as code but would do as text, the error says so.
fn requested(call: &mut Call, names: &[Text]) -> Result<Option<Vec<Combination>>> {
    let given = call.optional::<Value>("combination");
    given.and_then(|given| given.map(|it| read(call, &it, names)).transpose()).map_err(|error| {
        let code = call.deparsed("combination").to_string();
        match parsed(&code, names) {
            Ok(_) => error.edit(|failure| {
                failure.hints = vec![format!("put the combination in quotes: \"{code}\"")];
            }),
            Err(_) => error,
        }
    })
}

fn read(call: &mut Call, given: &Value, names: &[Text]) -> Result<Vec<Combination>> {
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
        (_, 0) => format!(
            "X has {columns} and rank {rank}, so every coefficient is estimable, \
             and so is every combination of them."
        ),
        _ => format!(
            "X has {columns} and rank {rank}. What is estimable is exactly the combinations of \
             the rows of X, and this is a basis of them."
        ),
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
            "{label} is not estimable. Among the columns of X, \
             {}. So a step along n{} of solutions() fits equally well, and changes it by {}.",
            dependencies[k],
            k + 1,
            figure(change)
        ));
    }
}

/// The first column of the table. Labels that would crowd out the numbers are listed above it.
fn row_labels<'a>(
    page: &mut Page,
    all: impl Iterator<Item = &'a String>,
    room: usize,
) -> (String, Vec<String>) {
    let (header, cells) = labels("", all);
    if widest(&cells) <= room {
        return (header, cells);
    }
    (1..).zip(&cells).for_each(|(number, label)| page.item(format!("[{number}] {label}")));
    labels("", (1..=cells.len()).map(|number| format!("[{number}]")))
}

fn tabulate(page: &mut Page, asked: &[Combination], found: &Inference, method: &Method) {
    let shown: Vec<usize> = (0..asked.len()).filter(|&i| found.verdicts[i]).collect();
    if shown.is_empty() {
        return;
    }
    let column = |header: &str, x: &[f64]| figures(header, shown.iter().map(|&i| x[i]));
    let p_values = |header: &str, p: &[f64]| {
        labels(header, shown.iter().map(|&i| format_pval(&[p[i]], 2, 1e-16).concat()))
    };
    let adjustment = method.adjustment_of(shown.len());
    let room = if adjustment.is_some() { 13 } else { 22 };
    let first = row_labels(page, shown.iter().map(|&i| &asked[i].0), room);
    let mut columns = vec![first, column("Estimate", &found.estimates)];
    if method.df == 0.0 {
        page.table(columns, shown.len());
        page.say("The fit has no residual degrees of freedom, so there are no standard errors.");
        return;
    }
    let ends = interval_headers(method.level);
    columns.extend([
        column("Std. Error", &found.errors),
        column(ends[0].as_str(), &found.lower),
        column(ends[1].as_str(), &found.upper),
        p_values("p", &found.p_values),
    ]);
    columns.extend(adjustment.as_ref().map(|_| p_values("Adj. p", &found.adjusted)));
    page.table(columns, shown.len());
    let law = match method.df.is_finite() {
        true => format!("t with {} of freedom", counted(method.df as usize, "degree")),
        false => "the normal distribution".into(),
    };
    page.say(format!(
        "Intervals, and tests against 0, use {law}. {}",
        adjustment.unwrap_or_default()
    ));
}

fn estimable(call: &mut Call) -> Result<Value> {
    let geometry = Geometry::new(LinearFit::single(call, "fit")?)?;
    let method = Method::of(call, &geometry)?;
    let (triangle, names, mut page) = (&geometry.triangle, &geometry.names, Page::default());
    let asked = if let Some(asked) = requested(call, names)? {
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

    let multiples: Vec<&[f64]> = asked.iter().map(|(_, l)| l.as_slice()).collect();
    let found = method.apply(&geometry, &multiples)?;
    tabulate(&mut page, &asked, &found, &method);

    let labels: Vector<Text> = asked.iter().map(|(label, _)| label.as_str().into()).collect();
    let named = |x: Value| x.with_names(Some(labels.clone()));
    let rows = Matrix::from(DMatrix::from_fn(asked.len(), names.len(), |i, j| asked[i].1[j]));
    Ok(page.on(vec![
        ("estimable", named(found.verdicts.into_iter().map(Logical::from).collect())),
        ("estimate", named(found.estimates.into())),
        ("std.error", named(found.errors.into())),
        ("lower", named(found.lower.into())),
        ("upper", named(found.upper.into())),
        ("df", method.df.into()),
        ("combinations", rows.labelled(Some(labels.clone()), Some(names.clone())).into()),
        ("p.value", named(found.p_values.into())),
        ("p.adjusted", named(found.adjusted.into())),
    ]))
}
