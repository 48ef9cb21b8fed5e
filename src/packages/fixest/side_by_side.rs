//! `etable`: several fits in one table. Its formats were fitted to the package's output.

use super::errors::{ROBUST, as_asked};
use super::reports::{LEGEND, Report, exponent, fixed};
use crate::eval::{Builtin, Call};
use crate::library::models::estimates::stars;
use crate::print::deparse::one_line;
use crate::print::text::{trimmed_to, widest, width};
use crate::value::group::distinct;
use crate::value::{DataFrame, Result, Text, Value};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("etable(..., vcov = NULL, cluster = NULL, se = NULL)", table)
        .help("Fits by feols side by side.")
        .example("etable(feols(mpg ~ wt, mtcars), feols(mpg ~ wt | cyl, mtcars))"),
    Builtin::new("print.etable_df(x, ...)", |call| {
        let table: DataFrame = call.arg("x")?;
        let Some(labels) = table.columns().first() else { bail!("the table has no columns") };
        let body = table.select_columns(&Vec::from_iter(1..table.columns().len()).into());
        let cells = call.invoke("as.matrix", args![body])?;
        let cells = call.invoke("rownames<-", args![cells, labels])?;
        call.invoke("print.default", args![cells, "quote" => false, "right" => true])?;
        call.write(&format!("---\nSignif. codes: {LEGEND}\n"))?;
        Ok(table.into())
    })
    .invisible(),
];

/// The fits among the arguments and in lists there, each with the heading of its column.
fn fits(call: &mut Call) -> Result<Vec<(String, Report)>> {
    let mut fits = Vec::new();
    for arg in call.dots()? {
        let listed = arg.value.elements::<Value>().filter(|_| !arg.value.is_object());
        let name = arg.name.map_or_else(|| one_line(arg.expr()), |name| name.to_string());
        if let Some(listed) = listed {
            let names = arg.value.names().unwrap_or_default();
            for (k, fit) in listed.iter().enumerate() {
                let name =
                    names.get(k).map_or(format!("model {}", fits.len() + 1), Text::to_string);
                fits.push((name, Report::of(&as_asked(call, fit.clone())?)?));
            }
        } else if arg.value.inherits("fixest") {
            fits.push((name, Report::of(&as_asked(call, arg.value)?)?));
        } else {
            bail!("betahat does not support the argument '{name}' of etable()");
        }
    }
    Ok(fits)
}

fn number(x: f64) -> String {
    match exponent(x) {
        power @ 0.. => fixed(x, (3 - power).max(1)),
        -4.. => fixed(x, 4),
        _ => format!("{x:.2e}"),
    }
}

fn estimate(report: &Report, term: &Text) -> String {
    let Some(i) = report.terms.position(term) else { return String::new() };
    let [estimate, error, _, p] = [0, 1, 2, 3].map(|j| report.table.at(i, j));
    format!("{}{} ({})", number(estimate), stars(p).trim(), number(error))
}

fn term_label(term: &Text) -> String {
    if term == "(Intercept)" {
        return "Constant".into();
    }
    let term = term.as_str().replace("::", " = ");
    let mut parts = Vec::from_iter(term.split(':'));
    // The level of an `i()` comes last.
    parts.sort_by_key(|part| part.contains(" = "));
    parts.join(" x ")
}

fn error_label(kind: &str, room: usize) -> String {
    const ENDING: &str = ".-rob.";
    match kind.strip_prefix("Clustered (").and_then(|rest| rest.strip_suffix(')')) {
        Some(clusters) => format!("by: {clusters}"),
        None if kind == ROBUST && room < ROBUST.len() => {
            format!("{}{ENDING}", &ROBUST[..room.saturating_sub(ENDING.len()).clamp(6, 17)])
        }
        None => kind.into(),
    }
}

fn table(call: &mut Call) -> Result<Value> {
    let fits = fits(call)?;
    let reports = || fits.iter().map(|(_, report)| report);
    let terms = distinct(&Vec::from_iter(reports().flat_map(|it| it.terms.iter().cloned())));
    let effects = reports().flat_map(|it| it.effects.iter().map(|(name, _)| name.clone()));
    let effects = distinct(&Vec::from_iter(effects));
    let has_effects = !effects.is_empty();

    let mut labels = vec!["Dependent Var.:".to_string(), " ".into()];
    labels.extend(terms.iter().map(term_label));
    labels.extend(has_effects.then(|| "Fixed-Effects:".into()));
    labels.extend(effects.iter().map(Text::to_string));
    labels.push("_".repeat(widest(&labels)));
    let last = if has_effects { "Within R2" } else { "Adj. R2" };
    let are_clustered = reports().all(|it| it.error_kind.starts_with("Clustered"));
    let errors = if are_clustered { "S.E.: Clustered" } else { "S.E. type" };
    labels.extend([errors, "Observations", "R2", last].map(String::from));

    let mut columns = vec![(String::new(), Value::texts(labels))];
    for (name, report) in &fits {
        let mut cells = vec![report.response.clone(), " ".into()];
        cells.extend(terms.iter().map(|term| estimate(report, term)));
        let room = widest(&cells);
        cells.extend(has_effects.then(|| "-".repeat(room)));
        let is_used = |effect| report.effects.iter().any(|(own, _)| own == effect);
        cells.extend(effects.iter().map(|it| if is_used(it) { "Yes" } else { "No" }.into()));
        cells.extend(["_".repeat(room), error_label(&report.error_kind, room)]);
        cells.extend([fixed(report.rows, 0), fixed(report.r_squared, 5)]);
        cells.push(match (has_effects, report.effects.is_empty()) {
            (false, _) => fixed(report.adjusted, 5),
            (true, false) => fixed(report.within, 5),
            (true, true) => "--".into(),
        });
        let shortened = || format!("{}..", trimmed_to(name, room.saturating_sub(2)));
        columns.push((
            if width(name) > room { shortened() } else { name.clone() },
            Value::texts(cells),
        ));
    }
    Ok(Value::from(DataFrame::from_columns(columns)).with_class(&["etable_df", "data.frame"]))
}
