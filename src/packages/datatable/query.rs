//! `table[i, j, by]`: choose the rows `i`, and work out `j` in each group.

use super::assigning::{Assignment, JustAssigned};
use super::combining::one_above_another;
use super::groups::{Grouping, listed, names_in, surroundings};
use super::ordering::{KEY, key_of, keyed_by, order_by_terms};
use super::tables::{
    CLASS, as_table, as_table_like, columns_at, numbered_name, other_columns, recycled,
};
use crate::eval::{Builtin, Call};
use crate::value::subscript::{Positions, counted_from_one, resolve};
use crate::value::{Argument, DataFrame, Env, Kind, Language, Logical, Result, Text, Value};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    // Only a method that is a closure gets its subscripts unevaluated.
    Builtin::new(".onLoad()", |call| {
        let query = call.session.builtin_named("data.table::.query")?;
        let method = call.session.closure("function(x, ...) query(x, ...)", [("query", query)])?;
        call.session.packages.register_method("[.data.table".into(), method);
        Ok(Value::Null)
    }),
    Builtin::new(
        ".query(x, i, j, by, keyby, with = TRUE, nomatch = NA, mult = \"all\", roll = FALSE, \
         which = FALSE, .SDcols, drop = NULL, on = NULL, env = NULL)",
        query,
    )
    .lazy()
    .unsupported(&["env"])
    .inert(&["i", "j", "by", "with", "drop"]),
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
    let rows = chosen_rows(call, &frame, &env)?;
    if call.arg("which")? {
        return Ok(counted_from_one(rows.iter()));
    } else if !call.supplied("j") {
        let is_whole = !call.supplied("i");
        return Ok(if is_whole {
            frame.into()
        } else {
            as_table_like(&frame.select_rows(&rows)?, &frame)
        });
    }
    let j = call.expr("j");
    let assignment = Assignment::written_in(call, &j, &env)?;
    if assignment.is_none() && (!call.arg::<bool>("with")? || is_selection(call, &j, &frame)?) {
        let columns = selected(call, &j, &frame, &env)?;
        let part = frame.select_columns(&columns.into()).select_rows(&rows)?;
        return Ok(as_table_like(&part, &frame));
    }
    let is_keyed = call.supplied("keyby");
    let by = if is_keyed || call.supplied("by") {
        call.expr(if is_keyed { "keyby" } else { "by" })
    } else {
        Value::Null
    };
    let mut grouping = Grouping::new(call, &frame, &rows, &by, &env)?;
    if call.supplied(".SDcols") {
        grouping.subset = selected(call, &call.expr(".SDcols"), &frame, &env)?;
    }
    if let Some(assignment) = assignment {
        return assignment.apply(call, &frame, &grouping, &env);
    }
    let result = computed(call, &j, &frame, &grouping, &env)?;
    let keys = grouping.keys.names();
    match DataFrame::view(&result) {
        Some(result) if is_keyed => keyed_by(&result, &keys),
        Some(_) if grouping.is_grouped() && key_of(&frame)?.starts_with(&keys) => {
            Ok(result.with_attribute(KEY, keys))
        }
        _ => Ok(result),
    }
}

fn chosen_rows(call: &mut Call, frame: &DataFrame, env: &Env) -> Result<Positions> {
    let rows = frame.rows();
    let no_joins = || {
        error!("betahat does not support joins in a data table's brackets")
            .hint("use merge(), or a condition such as name == \"a\"")
    };
    if call.supplied("on") {
        return Err(no_joins());
    } else if !call.supplied("i") {
        return Ok(Positions::all(rows));
    }
    let code = call.expr("i");
    let negated = code.as_call_to("!").and_then(|not| not.operand(0));
    let subscript = negated.unwrap_or(&code);
    // A lone name is the caller's variable, even if a column has it too.
    let scope = match subscript {
        Value::Symbol(_) => Env::new(env),
        _ => call.data_env(&frame.clone().into(), env)?,
    };
    scope.set(".N", rows.into());
    if let Some(order) = code.as_call_to("order")
        && order.arguments.iter().all(|term| term.name.is_none())
    {
        let terms = Vec::from_iter(order.operands().cloned());
        return order_by_terms(call, &terms, &scope, rows, false);
    }
    let subscript = call.session.eval(subscript, &scope)?;
    if let Some(truths) = subscript.elements::<Logical>() {
        if truths.len() != rows && truths.len() != 1 {
            bail!("i is a logical vector of length {}, and there are {rows} rows", truths.len());
        }
        let wanted = Some(negated.is_none());
        Ok(Positions::of_true(truths.iter().cycle().take(rows).map(|it| it.get() == wanted)))
    } else if subscript.is_numeric() || subscript.is_null() {
        let subscript =
            if negated.is_some() { call.invoke("-", args![subscript])? } else { subscript };
        resolve(&subscript.bare(), rows, None)
    } else {
        Err(no_joins())
    }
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

/// A value of `j` as columns. `lone_name` is for one that is not a list.
fn as_columns(value: &Value, lone_name: &Text) -> Result<DataFrame> {
    let Some(columns) = value.elements::<Value>() else {
        return recycled(vec![(lone_name.clone(), value.clone())]);
    };
    let names = value.names().unwrap_or_default();
    let name = |j: usize| {
        names
            .get(j)
            .filter(|it| !it.as_str().is_empty())
            .cloned()
            .unwrap_or_else(|| numbered_name(j))
    };
    recycled(columns.iter().enumerate().map(|(j, column)| (name(j), column.clone())).collect())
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
        return Ok(if is_columns {
            as_table(&as_columns(value, &lone_name)?)
        } else {
            value.clone()
        });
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
