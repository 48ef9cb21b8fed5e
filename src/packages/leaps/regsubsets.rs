//! The best subsets of each size, as the package leaps presents them.

use super::replacement::by_replacement;
use crate::eval::{Builtin, Call, converted};
use crate::formula::ModelMatrix;
use crate::library::models::arguments::{Specification, checked_weights};
use crate::library::models::components::as_list;
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::regression::Regression;
use crate::linalg::least_squares::subsets::Search;
use crate::linalg::least_squares::{Submodels, TOLERANCE};
use crate::value::subscript::{self, Positions};
use crate::value::{Dimnames, Language, Logical, Matrix, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("regsubsets(x, ...)")
        .help("Finds the subsets of predictors of each size that fit best.")
        .example("summary(regsubsets(mpg ~ wt + hp + qsec, mtcars))"),
    Builtin::new(
        "regsubsets.formula(x, data, weights = NULL, nbest = 1, nvmax = 8, force.in = NULL, \
         force.out = NULL, intercept = TRUE, method = c(\"exhaustive\", \"backward\", \
         \"forward\", \"seqrep\"), really.big = FALSE, nested = (nbest == 1), ...)",
        of_formula,
    )
    .unsupported(&["nested"])
    .lazy()
    .inert(&["really.big"]),
    Builtin::new(
        "regsubsets.default(x, y, weights = NULL, nbest = 1, nvmax = 8, force.in = NULL, \
         force.out = NULL, intercept = TRUE, method = c(\"exhaustive\", \"backward\", \
         \"forward\", \"seqrep\"), really.big = FALSE, nested = (nbest == 1), ...)",
        of_matrix,
    )
    .unsupported(&["nested"])
    .inert(&["really.big"]),
];

/// Past this many predictors, a full search may run for days.
const MOST_UNASKED: usize = 50;

fn of_formula(call: &mut Call) -> Result<Value> {
    let specification = Specification::read(call, "x")?;
    let mut terms = specification.terms(call)?;
    terms.intercept &= call.arg::<bool>("intercept")?;
    let frame = specification.frame_for(call, terms)?;
    let regression = Regression::of_frame(call, &frame, &Value::Null)?;
    let written =
        call.written.as_language().map(|written| written.arguments.clone()).unwrap_or_default();
    search(call, regression, Language::new(Value::symbol("regsubsets.formula"), written).into())
}

fn of_matrix(call: &mut Call) -> Result<Value> {
    let (mut x, intercept): (Matrix, bool) = (call.arg("x")?, call.arg("intercept")?);
    if x.column_names().is_none() {
        let letters = (0..x.columns).map(|j| {
            char::from_u32(97 + j as u32)
                .filter(|_| x.columns <= 26)
                .map_or((j + 1).to_string(), String::from)
                .into()
        });
        x = x.clone().labelled(None, Some(letters.collect()));
    }
    if intercept {
        x = Matrix::of(&call.invoke("cbind", args!["(Intercept)" => 1.0, x])?)?;
    }
    let regression = Regression {
        matrix: ModelMatrix::plain(x),
        responses: call.arg("y")?,
        weights: call.optional("weights")?.as_ref().map(checked_weights).transpose()?,
        offset: None,
        tolerance: TOLERANCE,
        singular_ok: true,
    };
    search(call, regression, Value::Null)
}

/// The columns that `force.in` or `force.out` names, which count from the first predictor.
fn forced(call: &mut Call, name: &str, names: &Vector<Text>, first: usize) -> Result<Vec<usize>> {
    let Some(given) = call.optional::<Value>(name)? else { return Ok(Vec::new()) };
    let predictors: Vector<Text> = names[first..].to_vec().into();
    let positions = subscript::resolve(&given, predictors.len(), Some(&predictors))?;
    if !positions.are_distinct_within(predictors.len()) {
        bail!("'{name}' must give each of its predictors once, by name or number");
    }
    Ok(positions.iter().map(|j| j + first).collect())
}

fn search(call: &mut Call, regression: Regression, made_by: Value) -> Result<Value> {
    let (names, intercept) = (regression.matrix.names.clone(), regression.matrix.intercept);
    let fit: LinearFit = converted(as_list(regression.fit(call)?), "x")?;
    let (models, first) = (Submodels::new(&fit.triangle()?, intercept), usize::from(intercept));
    let (within, without) =
        (forced(call, "force.in", &names, first)?, forced(call, "force.out", &names, first)?);
    let fixed: Vec<usize> = (0..first).chain(within).collect();
    if without.iter().any(|j| fixed.contains(j)) {
        bail!("Can't force the same variable in and out");
    }
    let wanted = [fixed.clone(), models.all_but(&[&fixed[..], &without].concat())].concat();
    let triangle = models.fit(&wanted);
    if !triangle.dependent().is_empty() {
        call.warn(format!("{}  linear dependencies found", triangle.dependent().len()))?;
    }
    let columns: Vec<usize> = triangle.independent().iter().map(|&k| wanted[k]).collect();
    let always = columns.iter().filter(|j| fixed.contains(j)).count();
    let largest = call
        .optional::<usize>("nvmax")?
        .unwrap_or(usize::MAX)
        .min(columns.len().saturating_sub(first))
        + first;
    let (keep, method): (usize, _) = (call.arg("nbest")?, call.choice("method")?);
    let search = Search::new(&models, columns.clone(), always, largest, keep);
    let found = match method {
        "forward" => search.forward()?,
        "backward" => search.backward()?,
        "seqrep" => by_replacement(&models, &columns, always, largest)?,
        _ if columns.len() > MOST_UNASKED && !call.arg::<bool>("really.big")? => {
            bail!("Exhaustive search will be S L O W, must specify really.big=T")
        }
        _ => search.exhaustive()?,
    };
    let order = [wanted, without.clone()].concat();
    let (unexplained, labels) =
        (fit.residual_sum_of_squares(0), Positions::from(order.clone()).gather(&names));
    let flags = |chosen: &[usize]| {
        order
            .iter()
            .map(|j| Logical::from(chosen.contains(j)))
            .collect::<Value>()
            .with_names(Some(labels.clone()))
    };
    let which = order
        .iter()
        .flat_map(|j| found.iter().map(move |subset| Logical::from(subset.columns.contains(j))));
    let sizes = found.iter().map(|subset| (subset.columns.len() - first).to_string().into());
    let base: Vec<usize> = (0..first).collect();
    Ok(as_list(vec![
        ("np", names.len().into()),
        ("nvmax", largest.into()),
        ("nbest", keep.into()),
        ("xnames", labels.clone().into()),
        ("method", if method == "seqrep" { "'sequential replacement'" } else { method }.into()),
        ("force.in", flags(&fixed)),
        ("force.out", flags(&without)),
        ("sserr", unexplained.into()),
        ("intercept", intercept.into()),
        (
            "nullrss",
            (unexplained + models.gain(&base, &models.all_but(&base)).sum_of_squares).into(),
        ),
        ("nn", fit.rows_used().len().into()),
        (
            "which",
            which
                .collect::<Value>()
                .with_dim(&[found.len(), order.len()])
                .with_dimnames(Dimnames::of_matrix(Some(sizes.collect()), Some(labels.clone()))),
        ),
        ("ress", found.iter().map(|subset| unexplained + subset.excess).collect()),
        (
            "triangle",
            Matrix::from(models.rows.select_columns(&[&order[..], &[names.len()]].concat())).into(),
        ),
        ("call", made_by),
    ])
    .with_class(&["regsubsets"]))
}
