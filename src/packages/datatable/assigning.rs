//! Changing a table in place: `:=`, and the functions whose names start with `set`.

use super::ordering::{KEY, key_of};
use super::tables::{
    as_table, columns_at, converted_like, flat, keyed_as_asked, other_columns, plain,
    with_kept_row_names,
};
use crate::eval::{Builtin, Call};
use crate::library::frames::bind::stacked;
use crate::value::subscript::{NOWHERE, Positions};
use crate::value::{DataFrame, Env, Factor, Kind, Language, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("setDT(x, keep.rownames = FALSE, key = NULL)", |call| {
        let (x, columns) = (call.value("x")?, with_kept_row_names(call)?);
        let table = keyed_as_asked(call, columns)?;
        change_in_place(call, &x, table)
    })
    .invisible()
    .help("Makes a data frame or a list a data table, in place.")
    .example("d <- data.frame(x = 1:2); setDT(d); d"),
    Builtin::new("setDF(x)", |call| {
        let frame: DataFrame = call.arg("x")?;
        change_in_place(call, &frame.clone().into(), plain(&frame).into())
    })
    .invisible()
    .help("Makes a data table a plain data frame, in place.")
    .example("d <- data.table(x = 1:2); setDF(d); d"),
    Builtin::new("setnames(x, old, new)", set_names)
        .invisible()
        .help("Renames columns in place.")
        .example("d <- data.table(x = 1:2); setnames(d, \"x\", \"y\"); d"),
    Builtin::new("setcolorder(x, neworder)", |call| {
        let frame: DataFrame = call.arg("x")?;
        let first = columns_at(&frame, &call.value("neworder")?)?;
        let order = [first.clone(), other_columns(&frame, &first)].concat();
        change_in_place(call, &frame.clone().into(), frame.select_columns(&order.into()).into())
    })
    .invisible()
    .help("Moves columns to the front, in place.")
    .example("d <- as.data.table(BOD); setcolorder(d, \"demand\"); d"),
    Builtin::new("copy(x)", |call| {
        let x = call.value("x")?;
        Ok(DataFrame::view(&x)
            .map_or(x, |frame| frame.with_columns(frame.columns().to_vec()).into()))
    })
    .help("A table that is not changed when the original is changed in place.")
    .example("d <- data.table(x = 1:2); e <- copy(d); d[, x := 0L]; e"),
];

/// The table that `:=` last gave, which the prompt does not print.
#[derive(Default)]
pub struct JustAssigned(pub Value);

/// Puts `new` wherever the variables in reach hold `old`, itself or as an element of a list. Values
/// here never change, so this is how all the names of one table come to see a change to it.
pub fn change_in_place(call: &mut Call, old: &Value, new: Value) -> Result<Value> {
    let callers = call.session.frames.iter().map(|frame| &frame.env);
    let starts = callers.chain([call.env, &call.session.global]);
    let is_users =
        |env: &Env| env.label().is_none() || env.address() == call.session.global.address();
    let swapped = |part: &Value| if part.is_same_vector(old) { new.clone() } else { part.clone() };
    for env in starts.flat_map(|env| env.ancestry().take_while(is_users)) {
        for name in env.names() {
            let binding = env.get(name).unwrap_or_default();
            let Some(value) = binding.at_hand() else { continue };
            if value.is_same_vector(old) {
                env.set(name, new.clone());
            } else if let Value::List(list) = value
                && list.iter().any(|part| part.is_same_vector(old))
            {
                let changed = Value::list(list.iter().map(swapped));
                env.set(name, changed.with_attributes(list.attributes().clone()));
            }
        }
    }
    Ok(new)
}

fn set_names(call: &mut Call) -> Result<Value> {
    let frame: DataFrame = call.arg("x")?;
    let mut names = frame.names().into_vec();
    let positions = if call.supplied("old") && call.supplied("new") {
        columns_at(&frame, &call.value("old")?)?
    } else {
        other_columns(&frame, &[])
    };
    let mut new = if call.supplied("new") { call.value("new")? } else { call.value("old")? };
    if new.is_function() {
        new = call.apply(&new, args![Value::texts(positions.iter().map(|&j| names[j].clone()))])?;
    }
    let new: Vector<Text> = new.into_vector()?;
    if new.len() != positions.len() {
        bail!("{} names were given for {} columns", new.len(), positions.len());
    }
    for (&j, name) in positions.iter().zip(&new) {
        names[j] = name.clone();
    }
    let key = Value::texts(
        columns_at(&frame, &key_of(&frame)?.into())?.iter().map(|&j| names[j].clone()),
    );
    let renamed = Value::from(frame.clone().with_names(names.into()));
    change_in_place(
        call,
        &frame.into(),
        renamed.with_attribute(KEY, (!key.is_empty()).then_some(key)),
    )
}

/// `name := value`, `c("a", "b") := list(..)`, or `` `:=`(a = .., b = ..) ``.
pub struct Assignment {
    pub targets: Value,
    pub code: Value,
}

impl Assignment {
    pub fn written_in(call: &mut Call, j: &Value, env: &Env) -> Result<Option<Self>> {
        let Some(written) = j.as_call_to(":=").or_else(|| j.as_call_to("let")) else {
            return Ok(None);
        };
        let names = written.arguments.iter().map(|argument| argument.name.map(Text::from));
        if let Some(targets) = names.collect::<Option<Value>>() {
            let code = Language::new(Value::symbol("."), written.arguments.clone()).into();
            return Ok(Some(Self { targets, code }));
        }
        let [target, code] = &written.arguments[..] else {
            bail!("in `:=`(a = 1, b = 2), all arguments must have names")
        };
        let targets = match target.value {
            Value::Symbol(name) => name.name().into(),
            _ => call.session.eval(&target.value, env)?,
        };
        Ok(Some(Self { targets, code: code.value.clone() }))
    }
}

/// The table with each of `values` in the columns `targets` and the rows of its group.
pub fn assigned(
    call: &mut Call,
    frame: &DataFrame,
    targets: &Value,
    values: &[Value],
    groups: &[Positions],
) -> Result<Value> {
    let names = match targets.elements::<Text>() {
        Some(names) => names.to_vec().into(),
        None => Positions::from(columns_at(frame, targets)?).gather(&frame.names()),
    };
    if names.iter().any(|name| name == ".ROW") {
        bail!("betahat does not support removing rows in place: keep the others, with x <- x[i]");
    }
    let is_whole = !call.supplied("i") && !call.supplied("by") && !call.supplied("keyby");
    let mut columns = Vec::from_iter(frame.named_columns().map(|(name, it)| (name, it.clone())));
    for (k, name) in names.iter().enumerate() {
        let pieces = values.iter().map(|value| share_of(value, k, names.len()));
        let pieces: Vec<Value> = pieces.collect::<Result<_>>()?;
        // A whole new column brings its own type. Anything less takes that of the old one.
        let is_replaced = is_whole && pieces.iter().all(|piece| piece.len() == frame.rows());
        let old = frame.column(name.as_str()).filter(|_| !is_replaced);
        let new = written_over(call, old, &pieces, groups, frame.rows())?;
        match columns.iter_mut().find(|(own, _)| own == name) {
            Some((_, column)) => *column = new,
            None => columns.push((name.clone(), new)),
        }
    }
    columns.retain(|(_, column)| !column.is_null());
    let recorded = Value::from(frame.clone()).attribute(KEY).unwrap_or_default();
    let recorded = recorded.elements::<Text>().unwrap_or_default();
    let key = Value::texts(recorded.iter().take_while(|it| !names.contains(it)).cloned());
    let table = as_table(&DataFrame::from_columns(columns));
    Ok(table.with_attribute(KEY, (!key.is_empty()).then_some(key)))
}

/// What the `k`th of `count` columns gets of a value.
fn share_of(value: &Value, k: usize, count: usize) -> Result<Value> {
    match value.elements::<Value>() {
        Some([only]) => Ok(only.clone()),
        Some(each) if each.len() == count => Ok(each[k].clone()),
        Some(each) if count > 1 => bail!("{} values were given for {count} columns", each.len()),
        _ => Ok(value.clone()),
    }
}

/// A column with each of `pieces` in the rows of its group.
fn written_over(
    call: &mut Call,
    old: Option<&Value>,
    pieces: &[Value],
    groups: &[Positions],
    rows: usize,
) -> Result<Value> {
    if pieces.iter().all(Value::is_null) {
        return Ok(Value::Null);
    }
    let mut taken = if old.is_some() { rows } else { 0 };
    let mut sources = if old.is_some() { Vec::from_iter(0..rows) } else { vec![NOWHERE; rows] };
    for (piece, group) in pieces.iter().zip(groups).filter(|(piece, _)| !piece.is_null()) {
        if piece.len() != 1 && piece.len() != group.len() {
            bail!("Supplied {} items to be assigned to {} rows", piece.len(), group.len());
        }
        for (i, row) in group.iter().enumerate() {
            let Some(source) = sources.get_mut(row) else { bail!("i is past the last row") };
            *source = taken + i % piece.len();
        }
        taken += piece.len();
    }
    let mut new =
        stacked(call, &Vec::from_iter(pieces.iter().filter(|it| !it.is_null()).map(flat)))?;
    if let Some(old) = old {
        let fitted = in_type_of(call, old, new)?;
        new = stacked(call, &[flat(old), fitted])?;
    }
    Ok(new.select_rows(&sources.into())?.with_names(None))
}

/// Values as they go into a column. Numbers are the codes of a factor.
fn in_type_of(call: &mut Call, column: &Value, values: Value) -> Result<Value> {
    if Factor::is(column) && values.is_numeric() {
        let levels = column.attribute("levels").unwrap_or_default();
        return call.invoke("[", args![levels, values]);
    } else if column.is_object() || !column.is_atomic() || values.is_object() {
        return Ok(values);
    }
    let (converted, is_exact) = converted_like(column, &values)?;
    if !is_exact && column.kind() != Kind::Text {
        call.warn(format!(
            "values were changed to go into a column of type '{}'",
            column.type_name()
        ))?;
    }
    Ok(converted)
}
