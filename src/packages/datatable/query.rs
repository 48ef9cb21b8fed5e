//! `table[i, j, by]`: choose the rows `i`, and work out `j` in each group.

use super::assigning::{Assignment, JustAssigned, assigned, change_in_place};
use super::combining::one_above_another;
use super::groups::{Grouping, listed, names_in, surroundings};
use super::joining::Join;
use super::ordering::{KEY, key_of, keyed_by};
use super::rows::Subscript;
use super::tables::{
    CLASS, as_frame, as_table, as_table_like, columns_at, flat, numbered_name, other_columns,
    recycled, side_by_side,
};
use crate::eval::{Builtin, Call};
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{
    Argument, DataFrame, Env, Kind, Language, NA_INTEGER, Result, Text, Value, as_args,
};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    // Only a method that is a closure gets its subscripts unevaluated.
    Builtin::new(".onLoad()", |call| {
        for (name, body) in [("[.data.table", ".query"), ("[<-.data.table", ".replace")] {
            let body = call.session.builtin_named(&format!("data.table::{body}"))?;
            let method =
                call.session.closure("function(x, ...) query(x, ...)", [("query", body)])?;
            call.session.packages.register_method(name.into(), method);
        }
        Ok(Value::Null)
    }),
    Builtin::new(
        ".query(x, i, j, by, keyby, with = TRUE, nomatch = NA, mult = \"all\", roll = FALSE, \
         which = FALSE, .SDcols, allow.cartesian = FALSE, drop = NULL, on = NULL, env = NULL)",
        query,
    )
    .lazy()
    .unsupported(&["env", "roll"])
    .inert(&["i", "j", "by", "with", "nomatch", "allow.cartesian", "drop"]),
    Builtin::new(".replace(x, i, j, value, on = NULL, mult = \"all\")", replace).lazy(),
];

/// Where the brackets stand, unless they are in code that knows only of data frames: a built-in,
/// or a package that does not import this one.
fn aware_caller(call: &Call) -> Option<Env> {
    let frame = call.session.frames.last()?;
    let is_built_in = frame.call.as_language()?.operand(0).is_some_and(DataFrame::is);
    let package = frame.caller.ancestry().find(|env| env.namespace_name().is_some());
    let imports = package.and_then(|namespace| namespace.parent());
    let is_aware = imports.is_none_or(|imports| imports.get(CLASS.into()).is_some());
    (is_aware && !is_built_in).then(|| frame.caller.clone())
}

fn query(call: &mut Call) -> Result<Value> {
    let frame: DataFrame = call.arg("x")?;
    *call.session.state::<JustAssigned>() = JustAssigned::default();
    let Some(caller) = aware_caller(call) else {
        let args = call.all_args().to_vec();
        let part = call.invoke("[.data.frame", args)?;
        return Ok(DataFrame::view(&part).map_or(part, |part| as_table_like(&part, &frame)));
    };
    let env = surroundings(call, &caller)?;
    let j = call.expr("j");
    let assignment = Assignment::written_in(call, &j, &env)?;
    let (rows, join) = if call.supplied("i") {
        let keeps_unmatched = assignment.is_none() && call.value("nomatch")?.any_missing();
        Subscript::evaluate(call, &frame, &env)?.rows(call, &frame, keeps_unmatched, &env)?
    } else {
        (Positions::all(frame.rows()), None)
    };
    let is_keyed = call.supplied("keyby");
    let by = if is_keyed || call.supplied("by") {
        call.expr(if is_keyed { "keyby" } else { "by" })
    } else {
        Value::Null
    };
    if call.arg("which")? {
        let number = |row| if row == NOWHERE { NA_INTEGER } else { row as i32 + 1 };
        return Ok(rows.iter().map(number).collect());
    } else if !call.supplied("j") && !call.supplied("i") {
        return Ok(frame.into());
    } else if !call.supplied("j") {
        let part = join.map_or_else(|| frame.select_rows(&rows), |join| join.table())?;
        return Ok(as_table_like(&part, &frame));
    }
    let picks = !call.arg::<bool>("with")? || by.is_null() && is_selection(call, &j, &frame)?;
    if picks && assignment.is_none() {
        let (source, rows) = source(&frame, &rows, join.as_ref().map(Join::table))?;
        // To leave some out is to keep the other columns of `x` alone.
        let candidates = if excluded(&j).is_some() { &frame } else { &source };
        let columns = selected(call, &j, candidates, &env)?;
        let part = source.select_columns(&columns.into()).select_rows(&rows)?;
        return Ok(as_table_like(&part, &frame));
    }
    // Groups see only the columns of `x`.
    let join = join.filter(|_| by.is_null());
    let (source, source_rows) = source(&frame, &rows, join.as_ref().map(Join::variables))?;
    let mut grouping = Grouping::new(call, &source, &source_rows, &by, &env)?;
    grouping.subset.retain(|&j| j < frame.columns().len());
    if call.supplied(".SDcols") {
        grouping.subset = selected(call, &call.expr(".SDcols"), &source, &env)?;
    }
    if is_keyed {
        grouping.sort()?;
    }
    let keys = grouping.keys.names();
    if let Some(assignment) = assignment {
        let values = grouping.evaluate(call, &assignment.code, &source, &env)?;
        let groups = if join.is_some() { vec![rows] } else { grouping.members };
        let mut table = assigned(call, &frame, &assignment.targets, &values, &groups)?;
        if is_keyed {
            table = keyed_by(&as_frame(&table)?, &keys)?;
        }
        call.session.state::<JustAssigned>().0 = table.clone();
        return change_in_place(call, &frame.into(), table);
    }
    let result = computed(call, &j, &source, &grouping, &env)?;
    let is_column = |term: &Argument| term.name.is_none() && matches!(term.value, Value::Symbol(_));
    if grouping.is_grouped() && (is_keyed || key_of(&frame)?.starts_with(&keys)) {
        Ok(result.with_attribute(KEY, keys))
    } else if by.is_null() && listed(&j).is_some_and(|terms| terms.iter().all(is_column)) {
        Ok(as_table_like(&as_frame(&result)?, &frame))
    } else {
        Ok(result)
    }
}

/// The table that `j` reads, and which of its rows.
fn source(
    frame: &DataFrame,
    rows: &Positions,
    joined: Option<Result<DataFrame>>,
) -> Result<(DataFrame, Positions)> {
    Ok(match joined.transpose()? {
        Some(joined) => (joined, Positions::all(rows.len())),
        None => (frame.clone(), rows.clone()),
    })
}

/// `table[i, j] <- value`, in which `i` means rows as it does in a query, unless it is a matrix.
fn replace(call: &mut Call) -> Result<Value> {
    let frame: DataFrame = call.arg("x")?;
    let Some(caller) = aware_caller(call).filter(|_| call.supplied("i")) else {
        let args = call.all_args().to_vec();
        return call.invoke("[<-.data.frame", args);
    };
    let env = surroundings(call, &caller)?;
    let subscript = Subscript::evaluate(call, &frame, &env)?;
    let value = call.value("value")?;
    if subscript.value.matrix_shape().is_some() && !call.supplied("j") {
        let mut cells = subscript.value;
        if subscript.is_negated {
            cells = call.invoke("!", args![cells])?;
        }
        return call.invoke("[<-.data.frame", args![frame, cells, "value" => value]);
    }
    let (rows, _) = subscript.rows(call, &frame, false, &env)?;
    let targets = call.optional("j")?.unwrap_or_else(|| frame.names().into());
    assigned(call, &frame, &targets, &[value], &[rows])
}

/// Whether `j` picks columns, as `2:3`, `!"x"`, `x:z` and `..names` do, and does not compute.
fn is_selection(call: &mut Call, j: &Value, frame: &DataFrame) -> Result<bool> {
    const PICKERS: [&str; 7] = ["c", ":", "-", "!", "(", "paste", "paste0"];
    let names = names_in(call, j)?;
    let is_plain =
        |name: &Text| PICKERS.contains(&name.as_str()) || name.as_str().starts_with("..");
    let is_range = |code: &Value| {
        code.as_call_to(":").is_some_and(|range| {
            range
                .operands()
                .all(|end| end.as_symbol().is_some_and(|it| frame.column(it.name()).is_some()))
        })
    };
    Ok(names.iter().all(is_plain) || is_range(excluded(j).unwrap_or(j)))
}

/// What stands after a `!` or a lone `-`, without its parentheses.
fn excluded(code: &Value) -> Option<&Value> {
    let sign = code.as_call_to("!").or_else(|| code.as_call_to("-"))?;
    let operand = sign.operand(0).filter(|_| sign.arguments.len() == 1)?;
    Some(operand.as_call_to("(").and_then(|inner| inner.operand(0)).unwrap_or(operand))
}

fn selected(call: &mut Call, code: &Value, frame: &DataFrame, env: &Env) -> Result<Vec<usize>> {
    if let Some(unwanted) = excluded(code) {
        return Ok(other_columns(frame, &selected(call, unwanted, frame, env)?));
    }
    if let Some(pattern) = code.as_call_to("patterns") {
        let [pattern] = &pattern.arguments[..] else {
            bail!("betahat supports only one pattern in patterns()")
        };
        let args = args![call.session.eval(&pattern.value, env)?, frame.names()];
        return columns_at(frame, &call.invoke("grep", args)?);
    }
    let scope = Env::new(env);
    for name in &names_in(call, code)? {
        if let Some(outer) = name.as_str().strip_prefix("..") {
            scope.set(name.as_str(), call.session.eval(&Value::symbol(outer), env)?);
        } else if let Some(j) = frame.names().position(name)
            && code.as_call_to(":").is_some()
        {
            scope.set(name.as_str(), (j + 1).into());
        }
    }
    let mut wanted = call.session.eval(code, &scope)?;
    if wanted.is_function() {
        wanted = call.invoke("sapply", args![frame.clone(), wanted])?;
    }
    columns_at(frame, &wanted)
}

/// `j` with names on the variables in its list, as `.(x, .N)` has `x` and `N`.
fn with_implied_names(j: &Value) -> Value {
    let Some(code) = j.as_language() else { return j.clone() };
    let (is_list, is_joined) = (listed(j).is_some(), j.as_call_to("c").is_some());
    let mut arguments = code.arguments.clone();
    for Argument { name, value } in &mut arguments {
        match *value {
            Value::Symbol(own)
                if name.is_none() && (is_list || is_joined && own.name() == ".N") =>
            {
                *name = Some(own.name().trim_start_matches('.').into());
            }
            _ if is_joined || j.as_call_to("{").is_some() => *value = with_implied_names(value),
            _ => {}
        }
    }
    Language::new(code.function.clone(), arguments).into()
}

/// One group's value of `j` as columns. `lone_name` is for one that is not a list.
fn as_columns(value: &Value, lone_name: &Text) -> Result<DataFrame> {
    let Some(columns) = value.elements::<Value>() else {
        return recycled(vec![(lone_name.clone(), flat(value))]);
    };
    let names = value.names().unwrap_or_default();
    let name = |j: usize| match names.get(j) {
        Some(name) if !name.as_str().is_empty() => name.clone(),
        _ => numbered_name(j),
    };
    recycled(columns.iter().enumerate().map(|(j, column)| (name(j), flat(column))).collect())
}

fn computed(
    call: &mut Call,
    j: &Value,
    frame: &DataFrame,
    grouping: &Grouping,
    env: &Env,
) -> Result<Value> {
    let lone_name = match j {
        Value::Symbol(name) if name.name().starts_with('.') => name.name()[1..].into(),
        Value::Symbol(name) if frame.column(name.name()).is_none() => {
            return Err(error!("the column '{name}' is not found")
                .hint(format!("for the columns that a variable names, write ..{name}")));
        }
        Value::Symbol(name) => Text::from(*name),
        _ => numbered_name(0),
    };
    let values = grouping.evaluate(call, &with_implied_names(j), frame, env)?;
    if !grouping.is_grouped() {
        let value = &values[0];
        let is_columns = value.kind() == Kind::List && (!value.is_object() || DataFrame::is(value));
        if !is_columns && call.supplied("by") {
            return Ok(as_table(&as_columns(value, &lone_name)?));
        } else if !is_columns {
            return Ok(value.clone());
        }
        let mut table = side_by_side(call, as_args(value)?)?;
        if call.supplied("i") && grouping.members[0].is_empty() {
            table = table.select_rows(&Positions::all(0))?;
        }
        return Ok(as_table(&table));
    }
    let pieces = values.iter().map(|value| as_columns(value, &lone_name));
    let pieces: Vec<DataFrame> = pieces.collect::<Result<_>>()?;
    let repeated = |(group, piece): (usize, &DataFrame)| std::iter::repeat_n(group, piece.rows());
    let groups = pieces.iter().enumerate().take(grouping.members.len()).flat_map(repeated);
    let keys = grouping.keys.select_rows(&Vec::from_iter(groups).into())?;
    let results = one_above_another(call, &pieces)?.select_rows(&Positions::all(keys.rows()))?;
    let columns = keys.named_columns().chain(results.named_columns());
    Ok(as_table(&DataFrame::from_columns(columns.map(|(name, column)| (name, column.clone())))))
}
