//! Tables of an experiment's effects and means, and the replication of its cells.

use super::adjusted::{note_adjustment, places_in_margin};
use super::cells::{Cells, is_categorical, variables_of};
use super::experiment::Experiment;
use crate::eval::{Builtin, Call};
use crate::formula::{FrameRequest, ModelFrame, Term, Terms};
use crate::library::models::components::entries;
use crate::library::models::estimates::zapped;
use crate::print::Style;
use crate::print::format::format_reals;
use crate::print::table::{Column, Table};
use crate::value::{Matrix, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("model.tables(x, ...)")
        .help("The effects or, with type = \"means\", the means of each term of an aov fit.")
        .example("model.tables(aov(weight ~ group, PlantGrowth), \"means\")"),
    Builtin::new("model.tables.aov(x, type = \"effects\", se = FALSE, cterms, ...)", model_tables),
    Builtin::new(
        "model.tables.aovlist(x, type = \"effects\", se = FALSE, cterms, ...)",
        model_tables,
    ),
    Builtin::new("print.tables_aov(x, digits = 4L, ...)", print_tables).invisible(),
    Builtin::new("print.mtable(x, ..., digits = 7L)", |call| {
        let (x, digits) = (call.value("x")?, call.arg("digits")?);
        print_table(call, &x, digits).map(|()| x)
    })
    .invisible(),
    Builtin::new("replications(formula, data = NULL, na.action)", replications)
        .lazy()
        .help(
            "How many rows each cell of each term has: one number for a term if the design is \
             balanced.",
        )
        .example("replications(~ wool * tension, warpbreaks)"),
];

/// One number for each term if all are balanced, and otherwise a list with `uneven` of the others.
fn replication_of(terms: &[(Text, Cells)], uneven: &dyn Fn(&Cells) -> Value) -> Value {
    let each = terms.iter().map(|(label, cells)| {
        (label.clone(), cells.replication().map(|count| count as i32), cells)
    });
    match each.clone().map(|(label, count, _)| Some((label, count?))).collect::<Option<Vec<_>>>() {
        Some(counts) => Value::named(counts),
        None => Value::record(each.map(|(label, count, cells)| {
            (label, count.map_or_else(|| uneven(cells), Value::from))
        })),
    }
}

fn replications(call: &mut Call) -> Result<Value> {
    let (mut request, mut formula) = (FrameRequest::from_call(call)?, call.value("formula")?);
    if formula.inherits("data.frame") && request.data.is_null() {
        request.data = std::mem::replace(&mut formula, Value::parse("~ .")?);
    }
    let (frame, mut terms) =
        (ModelFrame::new(call, request.terms(&formula, call.env)?, &request)?, Vec::new());
    for term in &frame.terms.terms {
        if is_categorical(&frame, term) {
            terms.push((term.label.clone(), Cells::of(call, &frame, &variables_of(term))?));
        } else {
            call.warn(format!("non-factors ignored: {}", term.label))?;
        }
    }
    let table = |cells: &Cells| {
        cells
            .crossing
            .shaped(cells.counts.iter().map(|&count| count as i32).collect())
            .with_class(&["table"])
    };
    Ok(replication_of(&terms, &table))
}

/// Takes out of a table of means their grand mean, and then each margin that is a term.
fn swept(mut table: Vec<f64>, cells: &Cells, term: &Term, model: &Terms) -> Vec<f64> {
    let margins = model.terms.iter().filter(|&other| other != term && term.contains(other));
    let grand = model.intercept.then(Vec::new);
    for margin in grand.into_iter().chain(margins.map(variables_of)) {
        let places = places_in_margin(&variables_of(term), &cells.crossing.extents(), &margin);
        let mut totals = vec![(0.0, 0.0); table.len()];
        for (x, &place) in table.iter().zip(&places).filter(|(x, _)| !x.is_nan()) {
            totals[place] = (totals[place].0 + x, totals[place].1 + 1.0);
        }
        for (x, &place) in table.iter_mut().zip(&places) {
            *x -= totals[place].0 / totals[place].1;
        }
    }
    table
}

fn model_tables(call: &mut Call) -> Result<Value> {
    let (fit, kind) = (call.value("x")?, call.choice_among("type", &["effects", "means"])?);
    let (experiment, wanted) =
        (Experiment::of(call, &fit)?, call.optional::<Vector<Text>>("cterms")?);
    if wanted.iter().flatten().any(|label| experiment.terms().all(|(term, _)| term.label != *label))
    {
        bail!("'cterms' argument must match terms in model object");
    }
    let grand_mean = experiment.effects.first().filter(|it| kind == "means" && it.term == 0);
    let mut tables = Vec::from_iter(
        grand_mean.map(|effect| (Text::from("Grand mean"), Value::from(effect.by_row[0]))),
    );
    let mut entangled = Vec::new();
    for (term, _) in experiment.terms() {
        if experiment.needs_adjusting(call, term)? {
            entangled.push(term);
        }
    }
    let (mut replicated, mut errors, mut adjusted) = (Vec::new(), Vec::new(), Vec::new());
    for (term, effect) in experiment.terms() {
        if wanted.as_ref().is_some_and(|wanted| !wanted.contains(&term.label)) {
            continue;
        }
        let cells = experiment.cells(call, term)?;
        // An effect is measured from those of its margins, and must be adjusted if they are.
        let is_adjusted = experiment.is_categorical(term)
            && entangled.iter().any(|&it| it == term || kind == "effects" && term.contains(it));
        let numbers = match (is_adjusted, kind) {
            (false, "means") => experiment.means_in(&cells, term),
            (false, _) => experiment.effects_in(&cells, effect),
            (true, "means") => experiment.adjusted(call, term, &cells)?.means(),
            (true, _) => {
                let means = experiment.adjusted(call, term, &cells)?.means();
                swept(means, &cells, term, &experiment.frame.terms)
            }
        };
        adjusted.extend(is_adjusted.then_some(term.label.as_str()));
        let table = cells.crossing.shaped(numbers.into()).with_class(&["mtable"]);
        tables.push((term.label.clone(), table));
        if experiment.is_categorical(term) {
            let compared = if kind == "means" { 2.0 } else { 1.0 };
            let error =
                |count: usize| Value::from((compared * effect.variance / count as f64).sqrt());
            let error = cells.replication().filter(|_| !is_adjusted).map(error);
            errors.push(error.map(|error| (term.label.clone(), error.with_class(&["mtable"]))));
            replicated.push((term.label.clone(), cells));
        }
    }
    note_adjustment(call, &adjusted, kind);
    let counts = |cells: &Cells| {
        cells.crossing.shaped(cells.counts.iter().map(|&count| count as f64).collect())
    };
    let mut components =
        vec![("tables", Value::record(tables)), ("n", replication_of(&replicated, &counts))];
    match errors.into_iter().collect::<Option<Vec<(Text, Value)>>>() {
        _ if !call.arg::<bool>("se")? => {}
        _ if kind == "means" && fit.inherits("aovlist") => {
            call.warn("SEs for type 'means' are not yet implemented")?
        }
        Some(errors) => components.push(("se", Value::record(errors).with_attribute("type", kind))),
        None => {
            _ =
                call.invoke("message", args!["Design is unbalanced - use se.contrast() for se's"])?
        }
    }
    Ok(Value::record(components)
        .with_attribute("type", kind)
        .with_class(&["tables_aov", "list.of"]))
}

fn print_table(call: &mut Call, table: &Value, digits: usize) -> Result<()> {
    let (numbers, style) = (zapped(&table.coerce::<f64>()?, digits), call.style());
    let spelled = format_reals(&numbers, style.digits, 0).into_iter().zip(&numbers);
    let cells =
        Value::texts(spelled.map(|(cell, x)| if x.is_nan() { String::new() } else { cell }));
    let cells = match table.dim() {
        Some(_) => cells.with_attributes(table.attributes().shape()),
        None => cells.with_names(table.names().or(Some(vec![Text::default(); table.len()].into()))),
    };
    call.print_styled(&cells, &Style { quote: false, ..style })
}

/// A table with a row "rep" of counts below each of its own.
fn print_with_counts(call: &mut Call, table: &Value, counts: &Value, digits: usize) -> Result<()> {
    let (numbers, counts) = (table.coerce::<f64>()?, counts.recycle(table.len())?.coerce::<f64>()?);
    let paired: Vec<f64> =
        numbers.iter().zip(&counts).flat_map(|(&x, &count)| [x, count]).collect();
    let (mut extents, mut dimnames) = (table.extents().unwrap_or_default(), table.dimnames());
    if extents.len() < 2 {
        let rows = ["", "rep"].into_iter().map(Text::from).collect();
        let matrix = Matrix::new(paired, 2, numbers.len()).labelled(Some(rows), dimnames.along(0));
        return call.print_styled(&matrix.into(), &call.style().with_digits(digits.clamp(1, 22)));
    }
    extents[0] *= 2;
    if let Some(Some(rows)) = dimnames.labels.first_mut() {
        *rows = rows.iter().flat_map(|row| [row.clone(), "rep".into()]).collect();
    }
    print_table(call, &Value::from(paired).with_dim(&extents).with_dimnames(dimnames), digits)
}

fn print_tables(call: &mut Call) -> Result<Value> {
    let (x, digits): (_, usize) = (call.value("x")?, call.arg("digits")?);
    let (kind, counts) = (Value::from(x.attribute("type")), Value::from(x.field("n")));
    let kind = kind.as_str().unwrap_or_default();
    call.write(&format!("Tables of {kind}\n"))?;
    for (label, table) in entries(&x.field("tables").into()) {
        if label == *"Grand mean" {
            call.write("Grand mean\n")?;
            call.print(&table.with_names(Some(vec![Text::default()].into())))?;
            continue;
        }
        call.write(&format!("\n {label} \n"))?;
        match counts.field(label.as_str()) {
            Some(own) => print_with_counts(call, &table, own, digits)?,
            None => print_table(call, &table, digits)?,
        }
    }
    if let Some(errors) = x.field("se") {
        let (labels, errors) = (errors.names().unwrap_or_default(), errors.coerce::<f64>()?);
        let cells = labels
            .iter()
            .zip(format_reals(&errors, digits.clamp(1, 22), 0))
            .zip(counts.coerce::<Text>()?.into_vec());
        let columns = cells.map(|((label, error), count)| {
            Column::right(label.as_str(), vec![error, count.to_string()])
        });
        let table = Table::new(vec![String::new(), "replic.".into()], columns.collect())
            .render(&call.style());
        call.write(&format!(
            "\nStandard errors {}\n{table}",
            if kind == "means" { "for differences of means" } else { "of effects" }
        ))?;
    }
    Ok(x)
}
