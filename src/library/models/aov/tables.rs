//! Tables of an experiment's effects and means, and the replication of its cells.

use super::projections::Projections;
use crate::eval::{Builtin, Call, converted};
use crate::formula::{FrameRequest, ModelFrame, Term};
use crate::library::factors::crossing::Crossing;
use crate::library::models::components::entries;
use crate::library::models::estimates::zapped;
use crate::library::models::lm::fit::LinearFit;
use crate::linalg::sum::Sum;
use crate::print::Style;
use crate::print::format::format_reals;
use crate::print::table::{Column, Table};
use crate::value::{Factor, Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail, error};
use nalgebra::DVector;

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("model.tables(x, ...)").help("The effects or, with type = \"means\", the means of each term of an aov fit.").example("model.tables(aov(weight ~ group, PlantGrowth), \"means\")"),
    Builtin::new("model.tables.aov(x, type = \"effects\", se = FALSE, cterms, ...)", model_tables),
    Builtin::new("model.tables.aovlist(x, type = \"effects\", se = FALSE, cterms, ...)", model_tables),
    Builtin::new("print.tables_aov(x, digits = 4L, ...)", print_tables).invisible(),
    Builtin::new("print.mtable(x, ..., digits = 7L)", |call| {
        let (x, digits) = (call.value("x")?, call.arg("digits")?);
        print_table(call, &x, digits).map(|()| x)
    }).invisible(),
    Builtin::new("replications(formula, data = NULL, na.action)", replications)
        .lazy().help("How many rows each cell of each term has: one number for a term if the design is balanced.").example("replications(~ wool * tension, warpbreaks)"),
];

/// The combinations of the values of a term's variables.
pub struct Cells {
    pub crossing: Crossing,
    of_row: Factor,
    weights: Option<Vector<f64>>,
    counts: Vec<usize>,
    /// The total weight of each cell's rows.
    pub masses: Vec<f64>,
    /// None of the variables is a number.
    pub categorical: bool,
}

impl Cells {
    fn of(call: &mut Call, frame: &ModelFrame, term: &Term) -> Result<Self> {
        let column = |(variable, _): &(usize, _)| {
            let name = frame.terms.column_name(*variable);
            let column =
                frame.frame.column(name.as_str()).filter(|column| column.len() == frame.rows());
            column
                .map(|column| (name.clone(), column.clone()))
                .ok_or_else(|| error!("cannot tabulate by the matrix '{name}'"))
        };
        let columns = term.parts.iter().map(column).collect::<Result<Vec<_>>>()?;
        let categorical = columns.iter().all(|(_, column)| !column.is_numeric());
        let crossing = Crossing::of(call, &Value::record(columns))?;
        let of_row = crossing.cells()?;
        let (counts, weights) =
            (of_row.counts(), frame.weights().map(Value::coerce::<f64>).transpose()?);
        let mut cells = Self { masses: Vec::new(), counts, crossing, of_row, weights, categorical };
        cells.masses = cells.totals(|_| 1.0);
        Ok(cells)
    }

    /// The weighted sum in each cell of a number for each row.
    fn totals(&self, of_row: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut totals = vec![Sum::default(); self.counts.len()];
        for (row, cell) in self.of_row.indices().enumerate() {
            let weight = self.weights.as_ref().and_then(|weights| weights.at(row)).unwrap_or(1.0);
            cell.into_iter().for_each(|cell| totals[cell].add_product(weight, of_row(row)));
        }
        totals.into_iter().map(Sum::value).collect()
    }

    /// The one count that every cell has, if there is one.
    fn replication(&self) -> Option<usize> {
        self.counts.first().filter(|&first| self.counts.iter().all(|count| count == first)).copied()
    }
}

fn is_categorical(frame: &ModelFrame, term: &Term) -> bool {
    let column = |variable: usize| frame.frame.column(frame.terms.column_name(variable).as_str());
    term.parts
        .iter()
        .all(|(variable, _)| column(*variable).is_some_and(|column| !column.is_numeric()))
}

/// A fit as the effects of its terms.
pub struct Experiment {
    frame: ModelFrame,
    /// For each term that was estimated, counted from 1: its effect on each row, and the error
    /// variance of its stratum.
    effects: Vec<(usize, DVector<f64>, f64)>,
}

impl Experiment {
    pub fn of(call: &mut Call, fit: &Value) -> Result<Self> {
        let (frame, strata) = if fit.inherits("aovlist") {
            let Some(frame) = ModelFrame::view(&fit.attribute("model").into(), call.env) else {
                bail!("invalid 'aovlist' object")
            };
            (
                frame,
                Projections::of_strata(call, fit, false)?.into_iter().map(|(_, own)| own).collect(),
            )
        } else {
            let fit: LinearFit = converted(fit.clone(), "x")?;
            (fit.frame(call)?, vec![Projections::of(call, &fit, false)?])
        };
        let mut effects: Vec<(usize, DVector<f64>, f64)> = Vec::new();
        for (number, stratum) in strata.iter().enumerate() {
            for (j, source) in stratum.sources.iter().enumerate() {
                if stratum.columns.nrows() != frame.rows() || source.term > frame.terms.terms.len()
                {
                    bail!("this fit no longer matches its data");
                } else if effects.iter().any(|(term, ..)| *term == source.term) {
                    bail!(
                        "design is unbalanced so cannot proceed: {} is estimated in stratum {number} and in another",
                        stratum.labels[j]
                    );
                }
                effects.push((
                    source.term,
                    stratum.columns.column(j).into_owned(),
                    stratum.residual_variance,
                ));
            }
        }
        effects.sort_by_key(|(term, ..)| *term);
        Ok(Self { frame, effects })
    }

    /// The terms that were estimated, each with its error variance.
    pub fn terms(&self) -> impl Iterator<Item = (&Term, f64)> {
        self.effects.iter().filter_map(|(term, _, variance)| {
            Some((self.frame.terms.terms.get(term.checked_sub(1)?)?, *variance))
        })
    }

    pub fn is_categorical(&self, term: &Term) -> bool {
        is_categorical(&self.frame, term)
    }

    /// A term's effect in each of its cells or, as `means`, that with the effects of its margins.
    pub fn table(&self, call: &mut Call, term: &Term, means: bool) -> Result<(Cells, Vec<f64>)> {
        let counts =
            |other: usize| match other.checked_sub(1).map(|other| &self.frame.terms.terms[other]) {
                Some(other) => other == term || means && term.contains(other),
                None => means,
            };
        let cells = Cells::of(call, &self.frame, term)?;
        let parts: Vec<_> = self
            .effects
            .iter()
            .filter(|(other, ..)| counts(*other))
            .map(|(_, effect, _)| effect)
            .collect();
        let totals = cells.totals(|row| parts.iter().map(|effect| effect[row]).sum());
        let mean = |(total, &mass): (f64, &f64)| if mass > 0.0 { total / mass } else { NA_REAL };
        let means = totals.into_iter().zip(&cells.masses).map(mean).collect();
        Ok((cells, means))
    }
}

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
            terms.push((term.label.clone(), Cells::of(call, &frame, term)?));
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

fn model_tables(call: &mut Call) -> Result<Value> {
    let (fit, kind) = (call.value("x")?, call.choice_among("type", &["effects", "means"])?);
    let (experiment, wanted) =
        (Experiment::of(call, &fit)?, call.optional::<Vector<Text>>("cterms")?);
    if wanted.iter().flatten().any(|label| experiment.terms().all(|(term, _)| term.label != *label))
    {
        bail!("'cterms' argument must match terms in model object");
    }
    let grand_mean = experiment.effects.first().filter(|(term, ..)| kind == "means" && *term == 0);
    let mut tables = Vec::from_iter(
        grand_mean.map(|(_, effect, _)| (Text::from("Grand mean"), Value::from(effect[0]))),
    );
    let (mut replicated, mut errors) = (Vec::new(), Vec::new());
    for (term, variance) in experiment
        .terms()
        .filter(|(term, _)| wanted.as_ref().is_none_or(|wanted| wanted.contains(&term.label)))
    {
        let (cells, numbers) = experiment.table(call, term, kind == "means")?;
        tables.push((
            term.label.clone(),
            cells.crossing.shaped(numbers.into()).with_class(&["mtable"]),
        ));
        if cells.categorical {
            let compared = if kind == "means" { 2.0 } else { 1.0 };
            errors.push(
                cells
                    .replication()
                    .map(|count| (term.label.clone(), (compared * variance / count as f64).sqrt())),
            );
            replicated.push((term.label.clone(), cells));
        }
    }
    let counts = |cells: &Cells| {
        cells.crossing.shaped(cells.counts.iter().map(|&count| count as f64).collect())
    };
    let mut components =
        vec![("tables", Value::record(tables)), ("n", replication_of(&replicated, &counts))];
    match errors.into_iter().collect::<Option<Vec<(Text, f64)>>>() {
        _ if !call.arg::<bool>("se")? => {}
        _ if kind == "means" && fit.inherits("aovlist") => {
            call.warn("SEs for type 'means' are not yet implemented")?
        }
        Some(errors) => components.push((
            "se",
            Value::named(errors).with_attribute("type", kind).with_class(&["mtable"]),
        )),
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
    call.print_styled(
        &cells.with_attributes(table.attributes().shape()),
        &Style { quote: false, ..style },
    )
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
