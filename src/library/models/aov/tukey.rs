//! Tukey's simultaneous intervals for all differences between the means of a factor.

use super::adjusted::note_adjustment;
use super::experiment::{Effect, Experiment};
use crate::eval::{Builtin, Call};
use crate::library::models::components::{entries, labels};
use crate::print::deparse::Deparser;
use crate::print::format::format_reals;
use crate::stats::distributions::{StudentizedRange, Tail};
use crate::system::interrupt;
use crate::system::memory::room_for;
use crate::value::rounding::round;
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector, subscript};
use crate::{bail, error};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("TukeyHSD(x, which, ordered = FALSE, conf.level = 0.95, ...)")
        .help("Simultaneous intervals for all differences between a factor's means in an aov fit.")
        .example("TukeyHSD(aov(weight ~ group, PlantGrowth))"),
    Builtin::new("TukeyHSD.lm(x, which, ordered = FALSE, conf.level = 0.95, ...)", tukey),
    Builtin::new("TukeyHSD.aovlist(x, which, ordered = FALSE, conf.level = 0.95, ...)", tukey),
    Builtin::new("print.TukeyHSD(x, digits, ...)", print).invisible(),
];

/// The second of two cells' means less the first, and its variance over that of the errors.
type Difference<'a> = &'a dyn Fn(usize, usize) -> Option<(f64, f64)>;

fn comparisons(
    names: &[String],
    means: &[f64],
    difference: Difference,
    effect: &Effect,
    (ordered, level): (bool, f64),
) -> Result<Value> {
    let mut order: Vec<usize> = (0..means.len()).collect();
    if ordered {
        order.sort_by(|&a, &b| means[a].total_cmp(&means[b]));
    }
    let count = means.len() * means.len().saturating_sub(1) / 2;
    room_for::<[Value; 8]>(count)?;
    let range = StudentizedRange { means: means.len() as f64, df: effect.residual_df, ranges: 1.0 };
    let critical = range.quantile(level, Tail::LOWER);
    let (mut table, mut pairs) = (DMatrix::from_element(count, 4, NA_REAL), Vec::<Text>::new());
    for (a, b) in (0..order.len()).flat_map(|a| (a + 1..order.len()).map(move |b| (a, b))) {
        interrupt::poll()?;
        let (a, b) = (order[a], order[b]);
        if let Some((difference, variance)) = difference(a, b) {
            let error = (effect.variance / 2.0 * variance).sqrt();
            let p = range.probability(difference.abs() / error, Tail::UPPER);
            // R subtracts from 1, and so has no smaller p-value than this but 0.
            let p = if p < f64::EPSILON / 2.0 { 0.0 } else { p };
            table.row_mut(pairs.len()).copy_from_slice(&[
                difference,
                difference - critical * error,
                difference + critical * error,
                p,
            ]);
        }
        pairs.push(format!("{}-{}", names[b], names[a]).into());
    }
    let headers = labels(&["diff", "lwr", "upr", "p adj"]);
    Ok(Matrix::from(table).labelled(Some(pairs.into()), headers).into())
}

fn tukey(call: &mut Call) -> Result<Value> {
    let fit = call.value("x")?;
    let (ordered, level): (bool, f64) = (call.arg("ordered")?, call.arg("conf.level")?);
    if fit.inherits("glm") {
        bail!("Tukey's intervals need a fit from aov() or lm(), and this is from glm()");
    } else if !(0.0..1.0).contains(&level) {
        bail!("'conf.level' must be between 0 and 1");
    }
    let experiment = Experiment::of(call, &fit)?;
    let mut terms: Vec<_> = experiment.terms().collect();
    if !terms.iter().any(|(term, _)| experiment.is_categorical(term)) {
        return Err(error!("no factors in the fitted model")
            .hint("groups that are coded as numbers need factor()"));
    }
    if let Some(which) = call.optional::<Value>("which")? {
        let labels: Vector<Text> = terms.iter().map(|(term, _)| term.label.clone()).collect();
        terms = subscript::resolve(&which, terms.len(), Some(&labels))?
            .iter()
            .filter_map(|i| terms.get(i).copied())
            .collect();
    }
    let (mut tables, mut adjusted) = (Vec::new(), Vec::new());
    for (term, effect) in terms {
        let has_other_error = |(part, own): (_, &Effect)| {
            term.contains(part)
                && (own.stratum != effect.stratum || own.variance != effect.variance)
        };
        if !experiment.is_categorical(term) {
            call.warn(format!("non-factors ignored: {}", term.label))?;
            continue;
        } else if fit.inherits("aovlist") && experiment.terms().any(has_other_error) {
            call.warn(format!("{} is left out: its cells differ in several strata", term.label))?;
            continue;
        }
        let (cells, settings) = (experiment.cells(call, term)?, (ordered, level));
        let table = if experiment.needs_adjusting(call, term)? {
            adjusted.push(term.label.as_str());
            let model = experiment.adjusted(call, term, &cells)?;
            let difference = |a: usize, b: usize| model.difference(a, b);
            comparisons(&cells.names(), &model.means(), &difference, effect, settings)?
        } else {
            let means = experiment.means_in(&cells, term);
            let difference = |a: usize, b: usize| {
                let variance = 1.0 / cells.masses[a] + 1.0 / cells.masses[b];
                variance.is_finite().then_some((means[b] - means[a], variance))
            };
            comparisons(&cells.names(), &means, &difference, effect, settings)?
        };
        tables.push((term.label.clone(), table));
    }
    if tables.is_empty() {
        bail!("'which' specified no factors");
    }
    note_adjustment(call, &adjusted, "differences");
    Ok(Value::record(tables)
        .with_class(&["TukeyHSD", "multicomp"])
        .with_attribute("orig.call", fit.attribute("call").or(fit.field("call").cloned()))
        .with_attribute("conf.level", level)
        .with_attribute("ordered", ordered))
}

fn confidence(x: &Value) -> String {
    let level = x.attribute("conf.level").and_then(|level| level.first()).unwrap_or(NA_REAL);
    format!("{}% family-wise confidence level", format_reals(&[100.0 * level], 7, 0).concat())
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let digits = call.given::<usize>("digits")?.unwrap_or(call.style().digits).clamp(1, 22);
    let ordered = if Value::from(x.attribute("ordered")).is_true() {
        "    factor levels have been ordered\n"
    } else {
        ""
    };
    let made_by = Deparser::with_cutoff(500).lines(&x.attribute("orig.call").into()).join("\n");
    call.write(&format!(
        "  Tukey multiple comparisons of means\n    {}\n{ordered}\nFit: {made_by}\n\n",
        confidence(&x)
    ))?;
    let mut tables = Vec::new();
    for (label, table) in entries(&x) {
        let mut table = Matrix::of(&table)?;
        let rows = table.rows;
        table.elements_mut().iter_mut().skip(3 * rows).for_each(|p| *p = round(*p, digits as f64));
        tables.push((label, table.into()));
    }
    call.print_styled(&Value::record(tables), &call.style().with_digits(digits)).map(|()| x)
}
