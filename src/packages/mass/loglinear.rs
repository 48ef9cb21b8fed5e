//! MASS's `loglm`, which names the margins with a formula.

use crate::eval::{Builtin, Call, component};
use crate::formula::{Formula, ModelFrame, Terms, TermsOptions, are_alike, sum_of, update};
use crate::library::factors::crossing::Crossing;
use crate::library::models::arguments::{Specification, refuse_strays};
use crate::library::models::comparison::given_fits;
use crate::library::models::components::{as_list, figures, labels};
use crate::library::models::heading::heading;
use crate::library::models::lm::anova::{chi_squared_test, decreases};
use crate::library::models::loglin::Scaled;
use crate::library::models::own_rows::data_changed;
use crate::print::deparse::Deparser;
use crate::stats::glm::Variance;
use crate::system::with_stack;
use crate::value::elementwise::zip;
use crate::value::rounding::round;
use crate::value::{Factor, Language, Matrix, Result, Value};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "loglm(formula, data, subset, na.action, ..., fitted = FALSE, \
         keep.frequencies = fitted, param = TRUE, eps = 0.1, iter = 40)",
        fit,
    )
    .lazy()
    .inert(&["eps", "iter"])
    .help("A log-linear model for a table, or for counts in a data frame (from MASS).")
    .example("loglm(~ Hair * Eye + Sex, HairEyeColor)"),
    Builtin::new("print.loglm(x, ...)", print).invisible(),
    Builtin::new("coef.loglm(object, ...)", |call| Ok(call.value("object")?.field("param").into())),
    Builtin::new("fitted.loglm(object, ...)", |call| {
        Ok(with_cells(call, "fitted", "fitted values")?.field("fitted").into())
    }),
    Builtin::new(
        "residuals.loglm(object, type = c(\"deviance\", \"pearson\", \"response\"), ...)",
        residuals,
    ),
    Builtin::new("extractAIC.loglm(fit, scale, k = 2, ...)", |call| {
        let (fit, penalty): (_, f64) = (call.value("fit")?, call.arg("k")?);
        let count = component::<f64>(&fit, "nobs")? - component::<f64>(&fit, "df")?;
        Ok(vec![count, component::<f64>(&fit, "deviance")? + penalty * count].into())
    })
    .inert(&["scale"]),
    Builtin::new("anova.loglm(object, ..., test = c(\"Chisq\", \"chisq\", \"LR\"))", anova),
    Builtin::new("print.anova.loglm(x, ...)", print_anova).invisible(),
];

/// A model with its counts and their fitted values: as tables, unless cells of a data frame are
/// absent or repeated.
struct Fitted {
    terms: Terms,
    scaled: Scaled,
    counts: Value,
    means: Value,
}

fn of_frame(call: &mut Call, frame: ModelFrame) -> Result<Fitted> {
    if frame.offset()?.is_some() {
        bail!("betahat does not support an offset in loglm(); use glm(..., family = poisson)");
    }
    let Some(counts) =
        frame.response().filter(|counts| counts.is_numeric() && counts.len() == frame.rows())
    else {
        return Err(error!("formula specifies no response")
            .hint("for a data frame, put the counts on the left of the ~"));
    };
    let used = Vec::from_iter((1..frame.terms.variables.len()).filter(|&j| frame.terms.uses(j)));
    let factors = used
        .iter()
        .map(|&j| Ok((frame.terms.column_name(j), Factor::of(&frame.frame.columns()[j])?.into())));
    let crossing = Crossing::of(call, &Value::record(factors.collect::<Result<Vec<_>>>()?))?;
    let cells: Vec<usize> = crossing
        .cells()?
        .indices()
        .collect::<Option<_>>()
        .ok_or_else(|| error!("missing values in object"))?;
    let (counts, size) = (counts.coerce::<f64>()?, crossing.extents().iter().product());
    let (mut totals, mut rows) = (vec![0.0; size], vec![0.0; size]);
    for (&cell, count) in cells.iter().zip(&counts) {
        (totals[cell], rows[cell]) = (totals[cell] + count, rows[cell] + 1.0);
    }
    let table = crossing.shaped(totals.into());
    let scaled = Scaled::new(call, table.clone(), margins(&frame.terms, &table)?, Some(&rows))?;
    let (counts, means) = match rows.iter().all(|&count| count == 1.0) {
        true => (table, scaled.fitted_table()),
        false => {
            (counts.into(), cells.iter().map(|&cell| scaled.fitted[cell] / rows[cell]).collect())
        }
    };
    Ok(Fitted { terms: frame.terms, scaled, counts, means })
}

fn of_table(call: &mut Call, table: Value, formula: Formula) -> Result<Fitted> {
    let titles = Value::from(table.dimnames()).names();
    let all = sum_of(titles.iter().flatten().map(|title| Value::symbol(title.as_str())));
    let everything = Formula { predictors: all.unwrap_or(1.0.into()), ..formula.clone() };
    let model = Formula { predictors: with_numbers_named(&formula.predictors)?, ..formula };
    let terms = Terms::new(update::update(&everything, &model)?, &TermsOptions::default())?;
    let scaled = Scaled::new(call, table.clone(), margins(&terms, &table)?, None)?;
    Ok(Fitted { terms, means: scaled.fitted_table(), scaled, counts: table })
}

/// The dimensions of each term that no other term contains.
fn margins(terms: &Terms, table: &Value) -> Result<Vec<Vec<usize>>> {
    let titles = Value::from(table.dimnames()).names().unwrap_or_default();
    let dimension = |&(variable, _): &(usize, _)| {
        let name = terms.column_name(variable);
        let numbered = name
            .as_str()
            .strip_prefix(".v")
            .and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
        let found = titles.iter().position(|title| *title == name).or(numbered);
        found.ok_or_else(|| error!("the table has no dimension named '{name}'"))
    };
    let is_highest = |k: &usize| {
        !terms
            .terms
            .iter()
            .enumerate()
            .any(|(j, other)| j != *k && other.contains(&terms.terms[*k]))
    };
    let highest = (0..terms.terms.len()).filter(is_highest);
    highest.map(|k| terms.terms[k].parts.iter().map(dimension).collect()).collect()
}

/// A formula in which a number that stands for a dimension has become a name.
fn with_numbers_named(code: &Value) -> Result<Value> {
    match code.as_language() {
        Some(power) if power.name() == Some("^".into()) && power.arguments.len() == 2 => {
            let base = with_numbers_named(&power.arguments[0].value)?;
            Ok(Language::call("^", [base, power.arguments[1].value.clone()]))
        }
        Some(call) => with_stack(|| call.map_parts(with_numbers_named)),
        None if code.is_numeric() => Ok(Value::symbol(&format!(".v{}", code.first().unwrap_or(0)))),
        None => Ok(code.clone()),
    }
}

fn fit(call: &mut Call) -> Result<Value> {
    refuse_strays(call, &[])?;
    let specification = Specification::read(call, "formula")?.keeping_unused_levels();
    let (given, request) = (specification.formula.clone(), &specification.request);
    let formula = Formula::of(&given, call.env)?;
    let table = match &formula.response {
        _ if request.data.dim().is_some() => Some(request.data.clone()),
        Some(code) if request.data.is_null() => {
            call.session.eval(code, &formula.env).ok().filter(|table| table.dim().is_some())
        }
        _ => None,
    };
    let Fitted { terms, scaled, counts, means: fitted } = match table {
        Some(_) if request.subset.is_some() => {
            bail!("loglm() takes 'subset' only with a data frame; index the table")
        }
        Some(table) => of_table(call, table, formula)?,
        None => {
            let frame = specification.frame(call)?;
            of_frame(call, frame)?
        }
    };
    let mut components = scaled.statistics(&counts, &fitted, &[])?;
    components.extend([
        (
            "fitted",
            call.arg::<bool>("fitted")?
                .then_some(fitted.unclassed().with_attribute("call", Value::Null))
                .into(),
        ),
        ("param", call.arg::<bool>("param")?.then(|| scaled.parameters()).into()),
        ("call", call.matched()?.into()),
        ("formula", given),
        ("deviance", components[0].1.clone()),
        ("nobs", counts.len().into()),
        ("frequencies", call.arg::<bool>("keep.frequencies")?.then_some(counts).into()),
        ("terms", terms.to_value()),
    ]);
    Ok(as_list(components).with_class(&["loglm"]))
}

fn print(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let [ratio, pearson, df] = figures(&fit, ["lrt", "pearson", "df"])?;
    // R takes these from 1, so a tiny chance shows as 0.
    let chance = |x| if df > 0.0 { 1.0 - (1.0 - chi_squared_test(x, df)) } else { 1.0 };
    let table = Matrix::new(vec![ratio, pearson, df, df, chance(ratio), chance(pearson)], 2, 3)
        .labelled(labels(&["Likelihood Ratio", "Pearson"]), labels(&["X^2", "df", "P(> X^2)"]));
    call.write(&format!("{}\nStatistics:\n", heading(&fit)))?;
    call.print(&table.into()).map(|()| fit)
}

/// The fit in `object`, made again if it did not keep its fitted values or this `part`.
fn with_cells(call: &mut Call, part: &str, description: &str) -> Result<Value> {
    let fit = call.value("object")?;
    if fit.field("fitted").and(fit.field(part)).is_some() {
        return Ok(fit);
    }
    call.write(&format!("Re-fitting to get {description}\n"))?;
    let refit = call.invoke("update", args![&fit, "fitted" => true, "keep.frequencies" => true])?;
    let is_same = are_alike(&component(&fit, "deviance")?, &component(&refit, "deviance")?);
    if is_same { Ok(refit) } else { Err(data_changed()) }
}

fn residuals(call: &mut Call) -> Result<Value> {
    let (fit, kind) =
        (with_cells(call, "frequencies", "frequencies and fitted values")?, call.choice("type")?);
    let [y, mu] =
        ["frequencies", "fitted"].map(|name| Value::from(fit.field(name)).into_vector::<f64>());
    let (y, mu) = (y?, mu?);
    let residual = |y: f64, mu: f64| match kind {
        _ if mu == 0.0 => 0.0,
        "deviance" => Variance::Mean.unit_deviance(y, mu).max(0.0).sqrt().copysign(y - mu),
        "pearson" => (y - mu) / mu.sqrt(),
        _ => y - mu,
    };
    let numbers = zip(&y, &mu, residual)?;
    let shape = if numbers.len() == y.len() { y.attributes().clone() } else { Default::default() };
    Ok(Value::from(numbers).with_attributes(shape))
}

fn anova(call: &mut Call) -> Result<Value> {
    // Each choice names the likelihood ratio test.
    call.choice("test")?;
    let mut fits = given_fits(call)?;
    if fits.len() == 1 {
        return Ok(fits.swap_remove(0));
    }
    let mut sized = Vec::new();
    for fit in fits {
        sized.push((figures(&fit, ["df", "deviance"])?, fit));
    }
    sized.sort_by(|([a, _], _), ([b, _], _)| b.total_cmp(a));
    let (statistics, fits): (Vec<[f64; 2]>, Vec<Value>) = sized.into_iter().unzip();
    let saturated = (0.0, 0.0);
    let (df, deviances): (Vec<f64>, Vec<f64>) =
        statistics.into_iter().map(Into::into).chain([saturated]).unzip();
    let (gains, freed) = (decreases(&deviances), decreases(&df));
    let chances = gains
        .iter()
        .zip(&freed)
        .map(|(&gain, &df)| round(chi_squared_test(gain, df), 5.0))
        .collect();
    let rows = (1..=fits.len()).map(|k| format!("Model {k}").into()).chain(["Saturated".into()]);
    let table = Matrix::new([deviances, df, gains, freed, chances].concat(), fits.len() + 1, 5)
        .labelled(
            Some(rows.collect()),
            labels(&["Deviance", "df", "Delta(Dev)", "Delta(df)", "P(> Delta(Dev)"]),
        );
    let models = Value::list(fits.iter().map(|fit| fit.field("formula").into()));
    Ok(Value::from(table).with_attribute("formulae", models).with_class(&["anova.loglm"]))
}

fn print_anova(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let mut text = "LR tests for hierarchical log-linear models\n\n".to_string();
    for (k, model) in (1..).zip(&Value::from(x.attribute("formulae")).into_vector::<Value>()?) {
        text += &format!("Model {k}:\n {} \n", Deparser::default().lines(model).join(" "));
    }
    call.write(&(text + "\n"))?;
    let table = x.clone().with_attributes(x.attributes().shape());
    call.invoke("print.default", args![table, "na.print" => ""]).map(|_| x)
}
