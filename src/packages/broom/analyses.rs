//! Tables of analysis of variance and of deviance.

use super::columns::{labelled, renamed, standard_errors, table, terms_table};
use crate::args;
use crate::eval::{Builtin, Call, component, converted};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::stacked;
use crate::value::names::make_names;
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Matrix, NA_REAL, Result, Text, Value, parse_real};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tidy.anova(x, ...)", |call| Ok(tidy_analysis(&call.value("x")?)?.into())),
    Builtin::new("glance.anova(x, ...)", |call| {
        let rows = by_term(&call.value("x")?)?;
        let kept = [
            ("rss", "deviance"),
            ("residual.deviance", "deviance"),
            ("df.residual", "df.residual"),
        ];
        let last = rows.rows_at(&Positions::only(rows.rows.saturating_sub(1)))?;
        Ok(renamed(&last, &kept)?.into())
    }),
    Builtin::new("tidy.aov(x, intercept = FALSE, ...)", |call| {
        let args = args![call.value("x")?, "intercept" => call.arg::<bool>("intercept")?];
        Ok(by_term(&call.invoke("summary", args)?.element(0).unwrap_or_default())?.into())
    }),
    Builtin::new("tidy.aovlist(x, ...)", tidy_strata),
    Builtin::new("tidy.manova(x, test = \"Pillai\", ...)", tidy_multivariate),
];

/// The name that broom has for a heading. Any other heading stays.
fn usual_name(heading: &str) -> Option<&'static str> {
    Some(match heading {
        "Df" | "Chi Df" => "df",
        "Sum Sq" | "Sum of Sq" => "sumsq",
        "Mean Sq" => "meansq",
        "F" | "F value" | "F values" | "Chisq" | "LR Chisq" => "statistic",
        "Res.Df" | "Resid. Df" => "df.residual",
        "RSS" => "rss",
        "Deviance" => "deviance",
        "Resid. Dev" => "residual.deviance",
        "-2*log(L)" => "minus2logL",
        "num Df" => "num.df",
        "den Df" => "den.df",
        _ if heading.starts_with("Pr(") => "p.value",
        _ => return None,
    })
}

fn by_term(analysis: &Value) -> Result<Tibble> {
    let frame: DataFrame = converted(analysis.clone(), "x")?;
    let labels = frame.row_labels();
    let mut rows =
        Tibble::new([("term", Value::texts(labels.iter().map(|it| it.as_str().trim())))]);
    let syntactic = make_names(&frame.names(), false);
    for ((heading, column), name) in frame.named_columns().zip(syntactic) {
        rows.push(usual_name(heading.as_str()).map_or(name, Text::from), column.clone().bare());
    }
    Ok(rows)
}

fn tidy_analysis(analysis: &Value) -> Result<Tibble> {
    let mut rows = by_term(analysis)?;
    let heading = analysis.attribute("heading").unwrap_or_default().coerce::<Text>()?;
    let heading = Vec::from_iter(heading.iter().map(Text::as_str)).join("\n");
    if heading.starts_with("Levene") {
        let test = [("statistic", "statistic"), ("p.value", "p.value"), ("df", "df")];
        let test = renamed(&rows.rows_at(&Positions::only(0))?, &test)?;
        let rest = renamed(&rows.rows_at(&Positions::only(1))?, &[("df", "df.residual")])?;
        return Ok(test.beside(rest));
    } else if analysis.attribute("vcov").is_some() {
        return tidy_hypotheses(analysis, &heading, &rows);
    }
    let models = compared_models(&heading);
    if models.len() == rows.rows {
        rows.columns[0] = Value::texts(models);
    }
    Ok(rows)
}

/// The formulas that a heading lists as "Model 1: ...". A long one goes on in indented lines.
fn compared_models(heading: &str) -> Vec<String> {
    let mut models: Vec<String> = Vec::new();
    for line in heading.lines() {
        match (line.strip_prefix("Model ").and_then(|it| it.split_once(": ")), models.last_mut()) {
            (Some((_, formula)), _) => models.push(formula.into()),
            (None, Some(last)) if line.starts_with(' ') => *last += line.trim_start(),
            _ => {}
        }
    }
    models
}

/// What `linearHypothesis` gives: a row for each equation, all with the joint test.
fn tidy_hypotheses(analysis: &Value, heading: &str, models: &Tibble) -> Result<Tibble> {
    let equations = heading.lines().take_while(|line| !line.starts_with("Model"));
    let equations = equations.filter_map(|line| line.rsplit_once(" = "));
    let covariance = Matrix::of(&analysis.attribute("vcov").unwrap_or_default())?;
    let tested = table([
        ("term", Value::texts(equations.clone().map(|(left, _)| left.trim()))),
        ("null.value", equations.map(|(_, right)| parse_real(right).unwrap_or(NA_REAL)).collect()),
        ("estimate", analysis.attribute("value").unwrap_or_default().bare()),
        ("std.error", standard_errors(&covariance)),
    ])?;
    let full = models.rows_at(&vec![1; tested.rows].into())?;
    let kept = ["statistic", "p.value", "df.residual", "rss", "df", "sumsq"].map(|it| (it, it));
    Ok(tested.beside(renamed(&full, &kept)?))
}

fn tidy_strata(call: &mut Call) -> Result<Value> {
    let fits = call.value("x")?;
    let strata = call.invoke("summary", args![fits])?;
    let mut tables = Vec::new();
    for (title, stratum) in strata.names().iter().flatten().zip(&strata.coerce::<Value>()?) {
        let rows = by_term(&stratum.element(0).unwrap_or_default())?;
        tables.push(labelled("stratum", title.as_str().trim_start_matches("Error: "), rows)?);
    }
    Ok(stacked(&tables)?.into())
}

fn tidy_multivariate(call: &mut Call) -> Result<Value> {
    let test = call.choice_among("test", &["Pillai", "Wilks", "Hotelling-Lawley", "Roy"])?;
    let fit = call.value("x")?;
    let tests = component(&call.invoke("summary", args![fit, "test" => test])?, "stats")?;
    let own = if test == "Hotelling-Lawley" { "hl".into() } else { test.to_lowercase() };
    let names = ["df", &own, "statistic", "num.df", "den.df", "p.value"];
    Ok(terms_table(&tests, &names)?.into())
}
