//! Several fits side by side, and how their column spaces are related.

use super::geometry::{formula_of, least_squares};
use super::mixed;
use super::page::{Page, TIE, figure, labels, listed, p_value};
use crate::eval::{Builtin, Call, converted};
use crate::formula::ModelMatrix;
use crate::library::models::lm::anova::f_test;
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::regression::explained;
use crate::linalg::least_squares::{Problem, TOLERANCE};
use crate::print::deparse::one_line;
use crate::print::text::counted;
use crate::value::{DataFrame, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, error};
use nalgebra::DMatrix;
use rustc_hash::FxHashSet;

pub const BUILTINS: &[Builtin] = &[Builtin::new("compare(...)", compare)
    .help("Fits side by side, and whether they are nested, span the same space or used different rows.")
    .example("compare(line = lm(dist ~ speed, cars), curve = lm(dist ~ poly(speed, 2), cars))")];

const MEASURES: [&str; 9] =
    ["rows", "rank", "residual df", "RSS", "sigma", "R-squared", "adj. R-squared", "AIC", "BIC"];
/// With more fits than this, each is related only to the next.
const MOST_PAIRED: usize = 4;

struct Model {
    label: String,
    fit: LinearFit,
    matrix: ModelMatrix,
}

/// The fits to compare, each with its label.
fn labelled_fits(call: &mut Call) -> Result<Vec<(String, Value)>> {
    let mut fits = Vec::new();
    for (number, arg) in (1..).zip(call.dots()?) {
        let label = match (arg.name, arg.expr()) {
            (Some(name), _) => name.to_string(),
            (None, name @ Value::Symbol(_)) => one_line(name),
            _ => format!("fit{number}"),
        };
        fits.push((label, arg.value));
    }
    if fits.len() < 2 {
        return Err(
            error!("compare() needs two fits or more").hint("for one, use summary() or explain()")
        );
    }
    Ok(fits)
}

fn models(call: &mut Call, fits: Vec<(String, Value)>) -> Result<Vec<Model>> {
    let mut models = Vec::new();
    for (label, value) in fits {
        let fit = least_squares(call, converted(value, &label)?)?;
        models.push(Model { label, matrix: fit.model_matrix(call)?, fit });
    }
    Ok(models)
}

fn measures(call: &mut Call, fit: &LinearFit) -> Result<[f64; MEASURES.len()]> {
    let mut ask = |function: &str| call.invoke(function, args![&fit.value]);
    let (summary, aic, bic) = (ask("summary.lm")?, ask("AIC")?, ask("BIC")?);
    let number = |value: Option<&Value>| value.and_then(Value::first).unwrap_or(NA_REAL);
    Ok([
        fit.rows_used().len() as f64,
        fit.rank as f64,
        fit.residual_df,
        fit.residual_sum_of_squares(0),
        number(summary.field("sigma")),
        number(summary.field("r.squared")),
        number(summary.field("adj.r.squared")),
        number(Some(&aic)),
        number(Some(&bic)),
    ])
}

/// A word for how two fits are related, and a sentence on what follows from that.
type Relation = (&'static str, String);

fn different_rows(a: &Model, b: &Model) -> Option<Relation> {
    let used = |model: &Model| model.fit.rows_used().gather(&model.matrix.row_names);
    let (first, second) = (used(a), used(b));
    if first[..] == second[..] {
        return None;
    }
    let lacks = |model: &Model, own: &[Text], other: &[Text]| {
        let own: FxHashSet<&str> = own.iter().map(Text::as_str).collect();
        let absent: Vec<&Text> = other.iter().filter(|row| !own.contains(row.as_str())).collect();
        let rows = if absent.len() == 1 { "row" } else { "rows" };
        (!absent.is_empty())
            .then(|| format!("{} lacks {rows} {}", model.label, listed(absent.iter())))
    };
    let gaps: Vec<String> =
        [lacks(a, &first, &second), lacks(b, &second, &first)].into_iter().flatten().collect();
    let (pair, has_missing) = (format!("{} and {}", a.label, b.label), |model: &Model| {
        !model.fit.field("na.action").is_null()
    });
    let cause = if has_missing(a) || has_missing(b) {
        " Each fit drops the rows with missing values in its own variables."
    } else {
        ""
    };
    Some((
        "different rows",
        match gaps.is_empty() {
            true => format!(
                "{pair} have their rows in different orders, so their columns cannot be matched."
            ),
            false => format!(
                "{pair} used different rows, so their measures cannot be compared: {}.{cause}",
                gaps.join("; ")
            ),
        },
    ))
}

/// What keeps two fits to the same rows from being fits to the same problem.
fn different_data(a: &Model, b: &Model) -> Result<Option<Relation>> {
    let (x, y, rows) = (&a.fit, &b.fit, a.matrix.rows());
    let (x_fitted, y_fitted) = (x.fitted()?, y.fitted()?);
    let response_differs = |i: usize| {
        let parts =
            [x_fitted.at(i, 0), x.residuals.at(i, 0), -y_fitted.at(i, 0), -y.residuals.at(i, 0)];
        parts.iter().sum::<f64>().abs() > 1e-12 * parts.iter().map(|part| part.abs()).sum::<f64>()
    };
    let (word, what) = if rows != b.matrix.rows() || (0..rows).any(|i| x.weight(i) != y.weight(i)) {
        ("different weights", "sums of squares")
    } else if (0..rows).any(response_differs) {
        ("different responses", "measures")
    } else if x.offset().as_deref() != y.offset().as_deref() {
        ("different offsets", "R-squared")
    } else {
        return Ok(None);
    };
    Ok(Some((
        word,
        format!("{} and {} have {word}, so their {what} cannot be compared.", a.label, b.label),
    )))
}

/// The dimension of the space that the columns of both span.
fn joint_rank(a: &Model, b: &Model) -> Result<usize> {
    let (first, second) = if a.matrix.intercept { (a, b) } else { (b, a) };
    let mut design = first.matrix.design().select(first.fit.triangle()?.independent());
    design
        .columns
        .extend(second.matrix.design().select(second.fit.triangle()?.independent()).columns);
    let problem = Problem {
        design: &design,
        intercept: first.matrix.intercept,
        responses: &[],
        weights: a.fit.weights.as_deref(),
        tolerance: TOLERANCE,
    };
    Ok(problem.factorise().map_err(|cause| explained(cause, &first.matrix))?.rank())
}

fn relation(a: &Model, b: &Model) -> Result<Relation> {
    if let Some(obstacle) =
        different_rows(a, b).map_or_else(|| different_data(a, b), |rows| Ok(Some(rows)))?
    {
        return Ok(obstacle);
    }
    let (small, large) = if a.fit.rank <= b.fit.rank { (a, b) } else { (b, a) };
    let pair = format!("{} and {}", a.label, b.label);
    if joint_rank(a, b)? > large.fit.rank {
        return Ok((
            "not nested",
            format!(
                "{pair} are not nested, so no F test compares them. AIC and BIC do: smaller is better."
            ),
        ));
    } else if small.fit.rank == large.fit.rank {
        return Ok((
            "same space",
            format!(
                "{pair} span the same space: they are one model in two forms, with the same fitted values."
            ),
        ));
    }
    let (extra, df) = (large.fit.rank - small.fit.rank, large.fit.residual_df);
    let gain =
        (small.fit.residual_sum_of_squares(0) - large.fit.residual_sum_of_squares(0)).max(0.0);
    let f = gain / extra as f64 / large.fit.residual_variance();
    let test = match f.is_nan() {
        true => " and fits exactly".into(),
        false => format!(
            ": F{TIE}={TIE}{} on {extra} and {df} df, {}",
            figure(f),
            p_value(f_test(f, extra as f64, df))
        ),
    };
    Ok((
        "nested",
        format!(
            "{} is nested in {}, which adds {}{test}.",
            small.label,
            large.label,
            counted(extra, "dimension")
        ),
    ))
}

fn compare(call: &mut Call) -> Result<Value> {
    let fits = labelled_fits(call)?;
    if fits.iter().any(|(_, fit)| mixed::is_mixed(fit)) {
        return mixed::compare(call, fits);
    }
    let (models, mut page) = (models(call, fits)?, Page::default());
    let count = models.len();
    page.heading("The models");
    for model in &models {
        page.item(format!("{}: {}", model.label, formula_of(call, &model.fit)?));
    }

    let mut seen = FxHashSet::default();
    let all_names = models.iter().flat_map(|model| model.matrix.names.iter());
    let names: Vector<Text> =
        all_names.filter(|name| seen.insert(name.as_str())).cloned().collect();
    let coefficient = |i: usize, model: &Model| {
        Some(
            model
                .fit
                .coefficients
                .at(model.matrix.names.iter().position(|name| *name == names[i])?, 0),
        )
    };
    let coefficients = DMatrix::from_fn(names.len(), count, |i, k| coefficient(i, &models[k]));
    let cells = |k: usize| {
        labels(
            &models[k].label,
            coefficients.column(k).iter().map(|b| b.map(figure).unwrap_or_default()),
        )
    };
    page.heading("Coefficients");
    page.table(
        [labels("", names.iter())].into_iter().chain((0..count).map(cells)).collect(),
        names.len(),
    );

    let measures =
        models.iter().map(|model| measures(call, &model.fit)).collect::<Result<Vec<_>>>()?;
    let cells = |k: usize| labels(&models[k].label, measures[k].map(figure));
    page.heading("Measures of fit");
    page.table(
        [labels("", MEASURES)].into_iter().chain((0..count).map(cells)).collect(),
        MEASURES.len(),
    );
    if models.iter().any(|model| model.matrix.intercept != models[0].matrix.intercept) {
        page.say("Without an intercept, R-squared is measured from 0 and not from the mean, so the two kinds cannot be compared.");
    }

    page.heading("How they are related");
    let pairs = (0..count).flat_map(|i| (i + 1..count).map(move |k| (i, k)));
    let (mut firsts, mut seconds, mut words) = (Vec::new(), Vec::new(), Vec::new());
    for (i, k) in pairs.filter(|(i, k)| count <= MOST_PAIRED || k - i == 1) {
        let (word, sentence) = relation(&models[i], &models[k])?;
        page.item(sentence);
        firsts.push(models[i].label.as_str());
        seconds.push(models[k].label.as_str());
        words.push(word);
    }

    let headers: Option<Vector<Text>> =
        Some(models.iter().map(|model| model.label.as_str().into()).collect());
    let coefficients = Matrix::from(coefficients.map(|b| b.unwrap_or(NA_REAL)));
    let measures = Matrix::new(measures.concat(), MEASURES.len(), count);
    let relations = [("first", firsts), ("second", seconds), ("relation", words)];
    Ok(page.on(vec![
        ("coefficients", coefficients.labelled(Some(names.clone()), headers.clone()).into()),
        (
            "measures",
            measures.labelled(Some(MEASURES.into_iter().map(Text::from).collect()), headers).into(),
        ),
        (
            "relations",
            DataFrame::from_columns(relations.map(|(name, texts)| (name, Value::texts(texts))))
                .into(),
        ),
    ]))
}
