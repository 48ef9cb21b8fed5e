//! The table of an analysis of variance, in which a term may be split into contrasts.

use super::fitting::source_labels;
use crate::eval::{Builtin, Call};
use crate::formula::{Term, Terms};
use crate::library::factors::crossing::coordinates;
use crate::library::models::components::entries;
use crate::library::models::estimates::report_digits;
use crate::library::models::lm::anova::{anova_layout, anova_table, f_test, sequential_sources};
use crate::library::models::lm::fit::LinearFit;
use crate::library::models::lm::summary_printing::omission_note;
use crate::print::text::{Align, justified};
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "summary.aov(object, intercept = FALSE, split, expand.split = TRUE, \
         keep.zero.df = TRUE, ...)",
        summary,
    )
    .inert(&["intercept", "expand.split", "keep.zero.df"])
    .help(
        "The analysis of variance table. split breaks a factor's row into those of its \
         contrasts.",
    )
    .example(
        "summary(aov(breaks ~ tension, warpbreaks), split = list(tension = list(M = 1, H = 2)))",
    ),
    Builtin::new("print.summary.aov(x, digits, symbolic.cor = FALSE, signif.stars, ...)", print)
        .invisible()
        .inert(&["symbolic.cor", "signif.stars"]),
];

struct Row {
    label: String,
    df: f64,
    sum_of_squares: f64,
}

/// Named sets of a term's columns, which count from 0.
type Pieces = Vec<(String, Vec<usize>)>;

struct Split {
    given: Value,
    /// Whether an interaction is split as its factors are.
    expand: bool,
}

impl Split {
    fn of_label(&self, label: &Text) -> Result<Option<Pieces>> {
        let piece = |(k, (name, columns)): (usize, (Text, Value))| {
            let name = if name.is_empty() { format!("C{}", k + 1) } else { name.to_string() };
            Ok((
                name,
                columns.coerce::<i32>()?.iter().map(|&j| (j as usize).wrapping_sub(1)).collect(),
            ))
        };
        let pieces = |list: &Value| {
            entries(&list.coerce::<Value>()?.into()).into_iter().enumerate().map(piece).collect()
        };
        self.given.field(label.as_str()).map(pieces).transpose()
    }

    /// `widths` are the numbers of columns that code the term's variables.
    fn of_term(&self, terms: &Terms, term: &Term, widths: &[usize]) -> Result<Pieces> {
        let own = self.of_label(&term.label)?;
        if own.is_some() || !self.expand {
            return Ok(own.unwrap_or_default());
        }
        let mut pieces = vec![(String::new(), Vec::from_iter(0..widths.iter().product()))];
        for (d, (variable, _)) in term.parts.iter().enumerate() {
            let Some(cuts) = self.of_label(&terms.variable_labels[*variable])? else { continue };
            let cut = |(name, wanted): &(String, Vec<usize>),
                       (earlier, columns): &(String, Vec<usize>)| {
                let is_wanted =
                    |j: &usize| coordinates(*j, widths).nth(d).is_some_and(|k| wanted.contains(&k));
                let name =
                    if earlier.is_empty() { name.clone() } else { format!("{earlier}.{name}") };
                (name, columns.iter().copied().filter(is_wanted).collect())
            };
            pieces = cuts.iter().flat_map(|by| pieces.iter().map(|piece| cut(by, piece))).collect();
        }
        pieces.retain(|(name, _)| !name.is_empty());
        Ok(pieces)
    }
}

/// How many columns code each variable of a term. They are read from the names of its
/// coefficients, since a stratum keeps no levels and may lack the main effects.
fn widths<'a>(terms: &Terms, term: &Term, names: impl Iterator<Item = &'a Text>) -> Vec<usize> {
    let mut seen = vec![std::collections::HashSet::new(); term.parts.len()];
    for name in names {
        let mut rest = name.as_str();
        for (d, (variable, _)) in term.parts.iter().enumerate().rev() {
            let start =
                rest.rfind(&format!(":{}", terms.variable_labels[*variable])).filter(|_| d > 0);
            let (before, own) = rest.split_at(start.unwrap_or(0));
            seen[d].insert(own);
            rest = before;
        }
    }
    seen.iter().map(|distinct| distinct.len()).collect()
}

fn rows(call: &mut Call, fit: &LinearFit, response: usize) -> Result<Vec<Row>> {
    if fit.rank == 0 {
        return Ok(Vec::new());
    }
    let split =
        Split { given: call.optional::<Value>("split")?.into(), expand: call.arg("expand.split")? };
    let (terms, assign, triangle) = (fit.terms(call)?, fit.assign(call)?, fit.triangle()?);
    if let Some(unknown) =
        split.given.names().iter().flatten().find(|name| !terms.labels().contains(name))
    {
        return Err(error!("unknown name ‘{unknown}’ in the 'split' list")
            .hint("its names must be those of terms"));
    }
    let (sources, effects) =
        (sequential_sources(call, fit, response)?, triangle.spread(triangle.effects(response)));
    let (mut rows, names) = (Vec::new(), fit.names());
    for (source, label) in sources.iter().zip(source_labels(call, fit, &sources)?) {
        rows.push(Row {
            label: label.to_string(),
            df: source.df as f64,
            sum_of_squares: source.sum_of_squares,
        });
        let Some(term) =
            terms.terms.get(source.term.wrapping_sub(1)).filter(|_| !split.given.is_null())
        else {
            continue;
        };
        let own: Vec<usize> = (0..assign.len()).filter(|&j| assign[j] == source.term).collect();
        for (name, positions) in
            split.of_term(&terms, term, &widths(&terms, term, own.iter().map(|&j| &names[j])))?
        {
            let columns = positions
                .iter()
                .filter_map(|&k| own.get(k))
                .filter(|j| triangle.independent().contains(j));
            let (df, sum_of_squares) =
                columns.fold((0.0, 0.0), |(df, sum), &j| (df + 1.0, sum + effects[j].powi(2)));
            rows.push(Row { label: format!("  {label}: {name}"), df, sum_of_squares });
        }
    }
    Ok(rows)
}

fn table(call: &mut Call, fit: &LinearFit, response: usize) -> Result<Value> {
    let (mut rows, error) = (rows(call, fit, response)?, fit.residual_sum_of_squares(response));
    let has_error = fit.residual_df > 0.0;
    rows.extend(has_error.then(|| Row {
        label: "Residuals".into(),
        df: fit.residual_df,
        sum_of_squares: error,
    }));
    // The labels are as wide as they would be with every row shown.
    let labels = justified(&Vec::from_iter(rows.iter().map(|row| &row.label)), Align::Left);
    let (with_intercept, with_empty): (bool, bool) =
        (call.arg("intercept")?, call.arg("keep.zero.df")?);
    let is_shown = |(row, _): &(Row, String)| {
        (with_intercept || row.label != "(Intercept)") && (with_empty || row.df > 0.0)
    };
    let (rows, labels): (Vec<Row>, Vec<String>) =
        rows.into_iter().zip(labels).filter(is_shown).unzip();
    let mean_square = |row: &Row| if row.df > 0.0 { row.sum_of_squares / row.df } else { NA_REAL };
    let mut columns = vec![
        ("Df", rows.iter().map(|row| row.df).collect()),
        ("Sum Sq", rows.iter().map(|row| row.sum_of_squares).collect()),
        ("Mean Sq", rows.iter().map(mean_square).collect()),
    ];
    if has_error {
        let tested = rows[..rows.len() - 1]
            .iter()
            .map(|row| (mean_square(row) / (error / fit.residual_df), row.df));
        columns.push(("F value", tested.clone().map(|(f, _)| f).chain([NA_REAL]).collect()));
        columns.push((
            "Pr(>F)",
            tested.map(|(f, df)| f_test(f, df, fit.residual_df)).chain([NA_REAL]).collect(),
        ));
    }
    let labels: Vector<Text> = labels.into_iter().map(Text::from).collect();
    Ok(anova_table(columns, labels, Vec::new()).with_attribute("heading", Value::Null))
}

fn summary(call: &mut Call) -> Result<Value> {
    let fit: LinearFit = call.arg("object")?;
    if call.optional::<Value>("split")?.is_some_and(|split| split.elements::<Value>().is_none()) {
        bail!("the 'split' argument must be a list");
    }
    let (count, names) =
        (fit.residuals.columns, fit.coefficients.column_names().unwrap_or_default());
    let tables =
        (0..count).map(|response| table(call, &fit, response)).collect::<Result<Vec<_>>>()?;
    let title = |k: usize| {
        format!(
            " Response {}",
            names.at(k).filter(|name| !name.is_empty()).unwrap_or((k + 1).to_string().into())
        )
        .into()
    };
    Ok(Value::list(tables)
        .with_names((count > 1).then(|| (0..count).map(title).collect()))
        .with_class(&["summary.aov", "listof"])
        .with_attribute("na.action", fit.field("na.action")))
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let digits = report_digits(call, if x.len() > 1 { 2 } else { 3 })?;
    for (title, table) in entries(&x) {
        let table = Matrix::of(&table)?;
        let text = anova_layout(call, &table, digits)?.render(&table, &call.style());
        call.write(&if x.len() > 1 { format!("{title} :\n{text}\n") } else { text })?;
    }
    if let Some(note) = omission_note(x.attribute("na.action").as_ref()) {
        call.write(&format!("{note}\n"))?;
    }
    Ok(x)
}
