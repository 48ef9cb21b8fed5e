//! The margins of a table: its totals and its proportions.

use crate::eval::{Builtin, Call, Callback};
use crate::library::matrix::transposing::permuted;
use crate::linalg::sum::Sum;
use crate::print::deparse::one_line;
use crate::value::combine::concatenate;
use crate::value::slices::{self, Slices};
use crate::value::subscript::Positions;
use crate::value::{Argument, Kind, Result, Text, Value, Vector, sym};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("marginSums(x, margin = NULL)", margin_sums)
        .help("The totals of a table along some of its dimensions.")
        .example("marginSums(matrix(1:4, 2), 1)"),
    Builtin::new("margin.table(x, margin = NULL)", margin_sums)
        .help("The totals of a table along some of its dimensions.")
        .example("margin.table(matrix(1:4, 2), 2)"),
    Builtin::new("proportions(x, margin = NULL)", proportions)
        .help("A table as shares of its total, or of each row's or column's.")
        .example("proportions(matrix(1:4, 2), 1)"),
    Builtin::new("prop.table(x, margin = NULL)", proportions)
        .help("A table as shares of its total, or of each row's or column's.")
        .example("prop.table(table(c(\"a\", \"b\", \"a\")))"),
    Builtin::new(
        "addmargins(A, margin = seq_along(dim(A)), FUN = sum, quiet = FALSE)",
        add_margins,
    )
    .inert(&["quiet"])
    .help("A table with its totals, or other summaries, along its edges.")
    .example("addmargins(table(c(1, 1, 2), c(\"a\", \"b\", \"a\")))"),
];

pub(super) fn slice_totals(slices: &Slices) -> Result<Vec<f64>> {
    let cells = slices.array().coerce::<f64>()?;
    Ok((0..slices.count())
        .map(|i| slices.offsets(i).map(|at| cells[at]).collect::<Sum>().value())
        .collect())
}

/// The table `x` cut along `margin`, unless that is empty.
fn slices(call: &mut Call) -> Result<Option<Slices>> {
    let (x, margin) = (call.value("x")?, call.value("margin")?);
    if margin.is_empty() {
        return Ok(None);
    } else if x.dim().is_none() {
        bail!("'x' is not an array");
    }
    Slices::new(call.arg::<Vector<f64>>("x")?.into(), &margin).map(Some)
}

fn margin_sums(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let Some(slices) = slices(call)? else { return call.invoke("sum", args![x]) };
    let totals = Value::from(slice_totals(&slices)?).coerce_to(x.kind().max(Kind::Integer))?;
    Ok(slices.as_array(totals).with_attribute(sym::CLASS, x.attribute(sym::CLASS)))
}

fn proportions(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let Some(slices) = slices(call)? else {
        let total = call.invoke("sum", args![&x])?;
        return call.invoke("/", args![x, total]);
    };
    let mut shares = x.into_vector::<f64>()?;
    let cells = shares.make_mut();
    for (i, total) in slice_totals(&slices)?.into_iter().enumerate() {
        slices.offsets(i).for_each(|at| cells[at] /= total);
    }
    Ok(shares.into())
}

/// The functions in `given`, which is one or a list, each called by its name or by its `code`.
fn labelled_functions(given: &Value, code: &Value) -> Result<Vec<(Text, Value, Value)>> {
    if given.kind() != Kind::List {
        let label = code.as_symbol().map_or_else(|| one_line(code).into(), Text::from);
        return Ok(vec![(label, given.clone(), code.clone())]);
    }
    let label = |(k, part): (usize, Argument)| {
        let code =
            code.as_call_to("list").and_then(|list| list.operand(k)).cloned().unwrap_or_default();
        (part.name.or(code.as_symbol()).map(Text::from).unwrap_or_default(), part.value, code)
    };
    Ok(Argument::from_list(given)?.into_iter().enumerate().map(label).collect())
}

fn add_margins(call: &mut Call) -> Result<Value> {
    let original = call.value("A")?;
    if original.inherits("ftable") {
        return call
            .invoke("as.table", args![original])
            .and_then(|table| with_margins(call, table));
    } else if original.dim().is_none() {
        bail!("'A' must be an array or table");
    }
    with_margins(call, original)
}

fn with_margins(call: &mut Call, original: Value) -> Result<Value> {
    let margins = slices::margins(&original, &call.given("margin")?.unwrap_or(true.into()))?;
    let mut each = match call.given::<Value>("FUN")? {
        Some(given) => labelled_functions(&given, &call.expr("FUN"))?,
        None => vec![("Sum".into(), call.builtin_named("sum")?, Value::Null)],
    };
    if each.len() == 1 {
        each = vec![each[0].clone(); margins.len()];
    } else if each.len() != margins.len() {
        bail!(
            "length of FUN, {},\n does not match the length of the margins, {}",
            each.len(),
            margins.len()
        );
    }
    let mut table =
        original.clone().with_attributes(original.attributes().only(&[sym::DIM, sym::DIMNAMES]));
    table = table.coerce_to(original.kind().max(Kind::Real))?;
    for (&d, (label, functions, code)) in margins.iter().zip(each) {
        let functions = if functions.kind() == Kind::List {
            labelled_functions(&functions, &code)?
        } else {
            vec![(label, functions, code)]
        };
        table = extended(call, &table, d, functions)?;
    }
    if call.supplied("FUN") && margins.len() > 1 && !call.arg::<bool>("quiet")? {
        let titles = table.dimnames().titles.unwrap_or_default();
        let step =
            |(k, &d): (usize, &usize)| format!("{}: {}\n", k + 1, titles.at(d).unwrap_or_default());
        let steps: String = margins.iter().enumerate().map(step).collect();
        call.write(&format!("Margins computed over dimensions\nin the following order:\n{steps}"))?;
    }
    let class = concatenate([&"table".into(), &table.class().into()])?;
    Ok(table.with_attribute(sym::CLASS, original.inherits("table").then_some(class)))
}

/// The table with one more level along dimension `d` for each function.
fn extended(
    call: &mut Call,
    table: &Value,
    d: usize,
    functions: Vec<(Text, Value, Value)>,
) -> Result<Value> {
    let (mut extents, mut dimnames) = (table.extents().unwrap_or_default(), table.dimnames());
    let order: Vec<usize> =
        std::iter::once(d).chain((0..extents.len()).filter(|&other| other != d)).collect();
    let (turned, length) = (permuted(table, &order)?, extents[d]);
    let mut pieces = Vec::new();
    for line in 0..order[1..].iter().map(|&other| extents[other]).product() {
        let line = turned.gather(&Positions::column(line, length));
        pieces.push(line.clone());
        for (_, function, _) in &functions {
            let summary = Callback::new(function.clone(), Vec::new(), call.env)
                .call(call.session, [line.clone()])?;
            pieces.push(summary.recycle(1)?);
        }
    }
    extents[d] += functions.len();
    dimnames.labels.resize(extents.len(), None);
    for (labels, &extent) in dimnames.labels.iter_mut().zip(table.dim().unwrap_or_default()) {
        labels.get_or_insert_with(|| vec![Text::default(); extent as usize].into());
    }
    dimnames.labels[d]
        .get_or_insert_default()
        .make_mut()
        .extend(functions.into_iter().map(|(label, ..)| label));
    let longer = concatenate(pieces.iter().chain([&Vector::<f64>::default().into()]))?
        .with_dim(&Vec::from_iter(order.iter().map(|&k| extents[k])));
    let back: Vec<usize> =
        (0..order.len()).filter_map(|k| order.iter().position(|&other| other == k)).collect();
    Ok(permuted(&longer, &back)?.with_dimnames(dimnames))
}
