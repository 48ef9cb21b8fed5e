//! Comparisons among means: R's own, and those of the packages multcomp and emmeans.

use super::columns::{interval_level, labelled, matrix_columns, part, table};
use crate::args;
use crate::eval::{Builtin, Call, component, converted};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::stacked;
use crate::value::{Factor, Logical, Matrix, Result, Text, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("tidy.TukeyHSD(x, ...)", tidy_tukey),
    Builtin::new("tidy.pairwise.htest(x, ...)", tidy_pairs),
    Builtin::new("tidy.glht(x, conf.int = FALSE, conf.level = 0.95, ...)", |call| {
        let hypotheses = call.value("x")?;
        let mut rows = tested_contrasts(&call.invoke("summary", args![&hypotheses])?)?;
        if let Some(level) = interval_level(call)? {
            let limits =
                contrast_limits(&call.invoke("confint", args![hypotheses, "level" => level])?)?;
            rows.insert(rows.find("statistic")?, limits.without(&[0]));
            rows.remove("std.error");
        }
        Ok(rows.into())
    }),
    Builtin::new("tidy.summary.glht(x, ...)", |call| {
        Ok(tested_contrasts(&call.value("x")?)?.into())
    }),
    Builtin::new("tidy.confint.glht(x, ...)", |call| {
        let hypotheses = call.value("x")?;
        Ok(contrast_labels(&hypotheses)?.beside(contrast_limits(&hypotheses)?).into())
    }),
    Builtin::new("tidy.emmGrid(x, conf.int = FALSE, conf.level = 0.95, ...)", tidy_grid),
    Builtin::new("tidy.summary_emm(x, ...)", |call| Ok(marginal_means(&call.value("x")?)?.into())),
];

fn tidy_tukey(call: &mut Call) -> Result<Value> {
    let terms = call.value("x")?;
    let mut tables = Vec::new();
    for (term, differences) in terms.names().iter().flatten().zip(&terms.coerce::<Value>()?) {
        let differences = Matrix::of(differences)?;
        let labels =
            table([("contrast", differences.row_names().into()), ("null.value", 0.0.into())])?;
        let names = ["estimate", "conf.low", "conf.high", "adj.p.value"];
        let rows = labels.beside(matrix_columns(&differences, &names)?);
        tables.push(labelled("term", term.clone(), rows)?);
    }
    Ok(stacked(&tables)?.into())
}

fn tidy_pairs(call: &mut Call) -> Result<Value> {
    let p: Matrix = component(&call.value("x")?, "p.value")?;
    let (firsts, seconds) =
        (p.row_names().unwrap_or_default(), p.column_names().unwrap_or_default());
    let cells = (0..firsts.len()).flat_map(|i| (0..seconds.len()).map(move |j| (i, j)));
    let cells = cells.filter(|&(i, j)| !p.at(i, j).is_nan());
    let rows = table([
        ("group1", cells.clone().map(|(i, _)| firsts[i].clone()).collect()),
        ("group2", cells.clone().map(|(_, j)| seconds[j].clone()).collect()),
        ("p.value", cells.map(|(i, j)| p.at(i, j)).collect()),
    ])?;
    Ok(rows.into())
}

/// Where several factors are compared, each label starts with the name of its own.
fn contrast_labels(hypotheses: &Value) -> Result<Tibble> {
    let labels = component::<Matrix>(hypotheses, "linfct")?.row_names().unwrap_or_default();
    let factors = part(hypotheses, "focus");
    if factors.len() < 2 {
        return table([("term", factors), ("contrast", labels.bare().into())]);
    }
    let halves = labels.iter().map(|it| it.as_str().split_once(": ").unwrap_or(("", it.as_str())));
    let (terms, contrasts): (Vec<_>, Vec<_>) = halves.unzip();
    table([("term", Value::texts(terms)), ("contrast", Value::texts(contrasts))])
}

fn contrast_limits(hypotheses: &Value) -> Result<Tibble> {
    matrix_columns(&component(hypotheses, "confint")?, &["estimate", "conf.low", "conf.high"])
}

fn p_value_heading(adjustment: Option<&str>) -> &'static str {
    if adjustment.is_none_or(|it| it == "none") { "p.value" } else { "adj.p.value" }
}

fn tested_contrasts(summary: &Value) -> Result<Tibble> {
    let test = part(summary, "test");
    let tests = table([
        ("null.value", part(summary, "rhs").bare()),
        ("estimate", part(&test, "coefficients")),
        ("std.error", part(&test, "sigma")),
        ("statistic", part(&test, "tstat")),
        (p_value_heading(part(&test, "type").as_str()), part(&test, "pvalues").bare()),
    ])?;
    Ok(contrast_labels(summary)?.beside(tests))
}

fn tidy_grid(call: &mut Call) -> Result<Value> {
    let (grid, level) = (call.value("x")?, interval_level(call)?);
    let wanted = Value::from(vec![level.is_some().into(), Logical::True]);
    let mut args = args![&grid, "infer" => wanted, "level" => level.unwrap_or(0.95)];
    args.extend(call.dots()?);
    let mut rows = marginal_means(&call.invoke("summary", args)?)?;
    if let Some(contrasts) = rows.remove("contrast") {
        let settings = grid.attribute("misc").unwrap_or_default();
        let compared = part(&settings, "orig.grid").names().unwrap_or_default();
        let compared = compared.iter().filter(|name| !rows.names.contains(name));
        let term = Vec::from_iter(compared.map(Text::as_str)).join("*");
        let labels = table([("term", term.into()), ("contrast", contrasts)])?;
        rows.insert(rows.position("null.value").unwrap_or(0), labels);
    }
    Ok(rows.into())
}

fn marginal_means(summary: &Value) -> Result<Tibble> {
    let source: Tibble = converted(summary.clone(), "x")?;
    let adjustment = summary.attribute("adjust").unwrap_or_default();
    let mut rows = Tibble::with_rows(source.rows);
    for (heading, column) in source.entries() {
        let name = match heading.as_str() {
            "emmean" | "lsmean" | "prediction" => "estimate",
            "model term" => "term",
            "df1" => "num.df",
            "df2" => "den.df",
            "SE" => "std.error",
            "lower.CL" | "asymp.LCL" => "conf.low",
            "upper.CL" | "asymp.UCL" => "conf.high",
            "t.ratio" | "z.ratio" | "F.ratio" => "statistic",
            "p.value" => p_value_heading(adjustment.as_str()),
            other => other,
        };
        rows.push(name, Factor::spelled_out(column.clone()));
    }
    if let (Some(_), Some(j)) = (rows.position("contrast"), rows.position("estimate")) {
        rows.insert(j, table([("null.value", vec![0.0; rows.rows].into())])?);
    }
    Ok(rows)
}
