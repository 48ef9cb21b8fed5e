//! Several fits side by side, and how they are related.

mod likelihood;
mod spaces;
mod tables;

use super::geometry::{formula_of, least_squares};
use super::mixed::is_mixed;
use super::page::Page;
use crate::eval::{Builtin, Call, converted};
use crate::library::models::lm::fit::LinearFit;
use crate::print::deparse::one_line;
use crate::value::{DataFrame, Matrix, NA_REAL, Result, Value};
use crate::{args, error};
use spaces::Model;
use tables::Column;

pub const BUILTINS: &[Builtin] = &[Builtin::new("compare(...)", compare)
    .help(
        "Fits side by side with their standard errors, and whether they are nested, \
         span the same space or used different rows.",
    )
    .example("compare(line = lm(dist ~ speed, cars), curve = lm(dist ~ poly(speed, 2), cars))")];

const MEASURES: [&str; 9] =
    ["rows", "rank", "residual df", "RSS", "sigma", "R-squared", "adj. R-squared", "AIC", "BIC"];
/// With more fits than this, each is related only to the next.
const MOST_PAIRED: usize = 4;

/// A word for how two fits are related, and a sentence on what follows from that.
type Relation = (&'static str, String);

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

/// The coefficients of a fit from `lm` or `glm`, as yet with no measures.
fn linear_column(call: &mut Call, label: String, fit: &LinearFit) -> Result<Column> {
    let covariance = Matrix::of(&call.invoke("vcov", args![&fit.value, "complete" => true])?)?;
    Ok(Column {
        label,
        names: fit.names(),
        estimates: fit.coefficients.column(0).to_vec(),
        errors: (0..covariance.rows).map(|j| covariance.at(j, j).sqrt()).collect(),
        measures: Vec::new(),
    })
}

/// Adds what `relate` says of the fits at each two positions to the page, and gives the component.
fn relations(
    page: &mut Page,
    columns: &[&Column],
    relate: impl Fn(usize, usize) -> Result<Relation>,
) -> Result<(&'static str, Value)> {
    page.heading("How they are related");
    let count = columns.len();
    let pairs = (0..count).flat_map(|i| (i + 1..count).map(move |k| (i, k)));
    let (mut firsts, mut seconds, mut words) = (Vec::new(), Vec::new(), Vec::new());
    for (i, k) in pairs.filter(|(i, k)| count <= MOST_PAIRED || k - i == 1) {
        let (word, sentence) = relate(i, k)?;
        page.item(sentence);
        firsts.push(columns[i].label.as_str());
        seconds.push(columns[k].label.as_str());
        words.push(word);
    }
    let table = [("first", firsts), ("second", seconds), ("relation", words)];
    let table = table.map(|(name, texts)| (name, Value::texts(texts)));
    Ok(("relations", DataFrame::from_columns(table).into()))
}

fn compare(call: &mut Call) -> Result<Value> {
    let fits = labelled_fits(call)?;
    if fits.iter().any(|(_, fit)| is_mixed(fit) || fit.inherits("glm")) {
        return likelihood::compare(call, fits);
    }
    let (models, mut page, mut columns) = (models(call, fits)?, Page::default(), Vec::new());
    page.heading("The models");
    for Model { label, fit, .. } in &models {
        page.item(format!("{label}: {}", formula_of(call, fit)?));
        let column = linear_column(call, label.clone(), fit)?;
        columns.push(Column { measures: measures(call, fit)?.into(), ..column });
    }
    let columns: Vec<&Column> = columns.iter().collect();
    let mut components = tables::coefficients(&mut page, &columns);
    components.push(tables::measures(&mut page, &columns, &MEASURES, 4));
    if models.iter().any(|model| model.matrix.intercept != models[0].matrix.intercept) {
        page.say(
            "Without an intercept, R-squared is measured from 0 and not from the mean, \
             so the two kinds cannot be compared.",
        );
    }
    let relate = |i: usize, k: usize| spaces::relation(&models[i], &models[k]);
    components.push(relations(&mut page, &columns, relate)?);
    Ok(page.on(components))
}
