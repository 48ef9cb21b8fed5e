//! `aggregate`: a function of each variable in each group, as a data frame.

use super::bind::stacked;
use super::build::Assembly;
use super::split::parts_of;
use crate::eval::{Builtin, Call, Callback};
use crate::formula::{Formula, FrameRequest, ModelFrame};
use crate::library::factors::crossing::{Crossing, indices_along};
use crate::library::language::code::each_name;
use crate::library::matrix::transposing::transposed;
use crate::value::combine::concatenate;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{
    Arg, DataFrame, Dimnames, Factor, Kind, Language, Result, Text, Value, Vector, is_time, sym,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("aggregate(x, ...)")
        .help("A summary of each variable in each group, as a data frame.")
        .example("aggregate(y ~ g, data.frame(g = c(\"a\", \"b\", \"a\"), y = 1:3), mean)"),
    Builtin::new(
        "aggregate.default(x, by, FUN, ..., simplify = TRUE, drop = TRUE, subset, \
         na.action = na.omit)",
        by_list,
    )
    .lazy()
    .inert(&["simplify", "drop"]),
    Builtin::new(
        "aggregate.data.frame(x, by, FUN, ..., simplify = TRUE, drop = TRUE, subset, \
         na.action = na.omit)",
        by_list,
    )
    .lazy()
    .inert(&["simplify", "drop"]),
    Builtin::new(
        "aggregate.formula(x, data, FUN, ..., simplify = TRUE, drop = TRUE, subset, \
         na.action = na.omit)",
        |call| {
            let (formula, request) = (call.value("x")?, FrameRequest::from_call(call)?);
            by_formula(call, &formula, request)
        },
    )
    .lazy()
    .inert(&["simplify"]),
];

fn by_list(call: &mut Call) -> Result<Value> {
    let (x, by) = (call.value("x")?, call.value("by")?);
    if by.inherits("formula") {
        let request = FrameRequest { data: x, ..FrameRequest::from_call(call)? };
        return by_formula(call, &by, request);
    }
    ["subset", "na.action"].into_iter().try_for_each(|name| call.refuse(name))?;
    let Some(keys) = by.elements::<Value>() else {
        return Err(error!("'by' must be a list").hint("write by = list(group = ...)"));
    };
    let name = |k: usize| by.names().map(|names| names[k].clone()).filter(|name| !name.is_empty());
    let named = |(k, key): (usize, &Value)| {
        (name(k).unwrap_or_else(|| format!("Group.{}", k + 1).into()), key.clone())
    };
    let variables = variables_in(call, &x, "x".into())?;
    aggregate(call, &variables, keys.iter().enumerate().map(named).collect())
}

/// The columns of a data frame or a matrix, or else one variable called `name`.
fn variables_in(call: &mut Call, x: &Value, name: Text) -> Result<DataFrame> {
    if x.matrix_shape().is_some() || x.kind() == Kind::List {
        let frame = call.invoke("as.data.frame", args![x])?;
        return Assembly::VERBATIM.assemble(call, &[Arg::positional(frame)]);
    }
    Ok(DataFrame::from_columns([(name, x.clone())]))
}

fn by_formula(call: &mut Call, formula: &Value, mut request: FrameRequest) -> Result<Value> {
    request.extras.clear();
    request.na_action.get_or_insert_with(|| "na.omit".into());
    if request.data.dim().is_some() {
        request.data = call.invoke("as.data.frame", args![&request.data])?;
    }
    let mut formula = Formula::of(formula, call.env)?;
    match &formula.response {
        None => bail!("'formula' must have both left and right hand sides"),
        Some(Value::Symbol(dot)) if dot.name() == "." => {
            let mut others = request.data.names().unwrap_or_default().to_vec();
            each_name(&formula.predictors, false, &mut |used| {
                others.retain(|name| name != used.name())
            });
            let others = others.iter().map(|name| Value::symbol(name.as_str()));
            formula.response = Some(Language::call("cbind", others));
        }
        Some(_) => {}
    }
    let terms = request
        .terms(&formula.call().with_attribute(sym::ENVIRONMENT, formula.env.clone()), call.env)?;
    let frame = ModelFrame::new(call, terms, &request)?.frame;
    let mut columns = frame.named_columns().map(|(name, column)| (name, column.clone()));
    let (name, response) = columns.next().unwrap_or_default();
    let variables = variables_in(call, &response, name)?;
    aggregate(call, &variables, columns.collect())
}

fn aggregate(call: &mut Call, variables: &DataFrame, keys: Vec<(Text, Value)>) -> Result<Value> {
    let (function, rows) = (call.callback("FUN")?, variables.rows());
    if rows == 0 {
        bail!("no rows to aggregate");
    }
    let crossing = Crossing::of(call, &Value::list(keys.iter().map(|(_, key)| key.clone())))?
        .of_length(rows)?;
    let groups = match keys[..] {
        [] => Factor::new(vec![1; rows], vec![Text::default()].into(), false),
        _ => crossing.occupied_cells()?,
    };
    let examples = groups.first_members();
    let mut columns = Vec::new();
    let result_rows = if call.arg("drop")? || keys.is_empty() {
        for (name, key) in keys {
            columns.push((name, key.select_rows(&examples)?.with_names(None)));
        }
        Positions::all(examples.len())
    } else {
        let extents = crossing.extents();
        for (d, ((name, key), factor)) in keys.into_iter().zip(&crossing.factors).enumerate() {
            let levels = Positions::from(Vec::from_iter(indices_along(&extents, d)));
            columns.push((name, value_of_each_level(&key, factor)?.select_rows(&levels)?));
        }
        group_of_each_cell(&crossing, &examples)?
    };
    for (name, variable) in variables.named_columns() {
        columns.push((
            name,
            summarised(call, variable, &groups, &function)?.select_rows(&result_rows)?,
        ));
    }
    Ok(Value::from(DataFrame::from_columns(columns).reclassed()))
}

fn value_of_each_level(key: &Value, factor: &Factor) -> Result<Value> {
    if !Factor::is(key) {
        return Ok(key.select_rows(&factor.first_members())?.with_names(None));
    }
    let codes = Vector::<i32>::counting(factor.levels().len()).into_vec();
    Ok(Factor::new(codes, factor.levels().clone(), factor.is_ordered()).into())
}

/// `examples` has a row of each group. A cell that has no rows has no group.
fn group_of_each_cell(crossing: &Crossing, examples: &Positions) -> Result<Positions> {
    let cells = crossing.cells()?;
    let mut groups = vec![NOWHERE; cells.levels().len()];
    for (group, row) in examples.iter().enumerate() {
        groups[cells.codes()[row] as usize - 1] = group;
    }
    Ok(groups.into())
}

/// The results for one variable: a vector, a matrix with a row for each group, or else a list.
fn summarised(
    call: &mut Call,
    variable: &Value,
    groups: &Factor,
    function: &Callback,
) -> Result<Value> {
    let parts = parts_of(call, variable, groups, variable.matrix_shape().is_some())?;
    let results: Vec<Value> =
        parts.into_iter().map(|part| function.call(call.session, [part])).collect::<Result<_>>()?;
    let Some(first) = results.first().cloned() else { return Ok(Value::list([])) };
    let is_regular =
        results.iter().all(|result| result.len() == first.len() && result.kind() != Kind::Other);
    match first.len() {
        _ if !is_regular || first.is_empty() || !call.arg::<bool>("simplify")? => {
            Ok(Value::list(results))
        }
        1 if Factor::is(&first) || is_time(&first) => stacked(call, &results),
        1 => concatenate(&results),
        width => {
            let by_group = concatenate(&results)?;
            let matrix = transposed(&by_group, width, results.len())?;
            Ok(matrix
                .with_dim(&[results.len(), width])
                .with_dimnames(Dimnames::of_matrix(None, first.names())))
        }
    }
}
