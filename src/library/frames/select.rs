//! Taking rows and columns out of a data frame: `[`, `[[` and `subset`.

use crate::eval::{Builtin, Call, converted};
use crate::library::language::subscripts::subscripts;
use crate::print::text::counted;
use crate::value::group::make_unique;
use crate::value::subscript::{NOWHERE, Positions, resolve};
use crate::value::subset::{extract, partial_match, subset};
use crate::value::{DataFrame, Error, Kind, Logical, Result, Text, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("[.data.frame(x, ..., drop)", select).inert(&["drop"]),
    Builtin::new("[[.data.frame(x, ..., exact = TRUE)", select_one),
    Builtin::generic("subset(x, ...)")
        .help("The rows that meet a condition, written with the names of the columns.")
        .example("subset(data.frame(x = 1:4, y = 5:8), x > 2, select = y)"),
    Builtin::new("subset.default(x, subset, ...)", |call| {
        let args = args![call.value("x")?, certainly(call.value("subset")?)?];
        call.invoke("[", args)
    }),
    Builtin::new("subset.matrix(x, subset, select, drop = FALSE, ...)", subset_rows).lazy(),
    Builtin::new("subset.data.frame(x, subset, select, drop = FALSE, ...)", subset_rows).lazy(),
];

fn select(call: &mut Call) -> Result<Value> {
    let frame: DataFrame = call.arg("x")?;
    match &subscripts(call)[..] {
        [] | [Value::Missing] => Ok(frame.into()),
        [cells] if cells.matrix_shape().is_some() => {
            subset(&call.invoke("as.matrix", args![frame])?, std::slice::from_ref(cells), true)
        }
        [columns] => {
            if call.supplied("drop") {
                call.warn("'drop' argument will be ignored")?;
            }
            let chosen = columns_at(&frame, columns).map_err(|error| match columns.kind() {
                Kind::Logical => error.hint("to choose rows, put a comma after the condition"),
                _ => error,
            })?;
            Ok(chosen.reclassed().into())
        }
        [rows, columns] => select_block(frame, rows, columns, call.given("drop")?),
        [rows, columns, drop] if !call.supplied("drop") => {
            let drop = (!drop.is_missing()).then(|| converted(drop.clone(), "drop"));
            select_block(frame, rows, columns, drop.transpose()?)
        }
        _ => {
            Err(error!("incorrect number of dimensions").hint("a data frame takes [rows, columns]"))
        }
    }
}

fn select_block(
    frame: DataFrame,
    rows: &Value,
    columns: &Value,
    drop: Option<bool>,
) -> Result<Value> {
    let positions = (!rows.is_missing()).then(|| row_positions(&frame, rows)).transpose()?;
    let chosen = if columns.is_missing() { frame } else { columns_at(&frame, columns)? };
    let whole = match chosen.columns() {
        [only] if drop != Some(false) => only.clone(),
        _ => chosen.clone().into(),
    };
    let block = positions.map_or(Ok(whole.clone()), |rows| whole.select_rows(&rows))?;
    Ok(match DataFrame::view(&block) {
        Some(row) if drop == Some(true) && row.rows() == 1 && chosen.columns().len() > 1 => {
            Value::record(row.named_columns().map(|(name, column)| (name, column.clone())))
        }
        _ => block,
    })
}

/// A row may be called by the start of its name.
fn row_positions(frame: &DataFrame, subscript: &Value) -> Result<Positions> {
    let Some(wanted) = subscript.elements::<Text>() else {
        return resolve(subscript, frame.rows(), None);
    };
    let labels = frame.row_labels();
    let exact = resolve(subscript, frame.rows(), Some(&labels))?;
    let or_partly = |(position, name): (usize, &Text)| match (position, name.get()) {
        (NOWHERE, Some(start)) => partial_match(start, &labels).unwrap_or(NOWHERE),
        _ => position,
    };
    Ok(Vec::from_iter(exact.iter().zip(wanted).map(or_partly)).into())
}

fn columns_at(frame: &DataFrame, subscript: &Value) -> Result<DataFrame> {
    let (names, width) = (frame.names(), frame.columns().len());
    let positions = resolve(subscript, width, Some(&names))?;
    if let Some(k) = positions.iter().position(|j| j >= width) {
        return Err(undefined_column(
            subscript.elements::<Text>().map(|wanted| &wanted[k]),
            &names,
        ));
    }
    let chosen = frame.select_columns(&positions);
    Ok(match positions.len() {
        0 | 1 => chosen,
        _ => chosen.clone().with_names(make_unique(&chosen.names(), ".").into()),
    })
}

fn undefined_column(wanted: Option<&Text>, names: &[Text]) -> Error {
    const MOST_LISTED: usize = 12;
    let listed: Vec<&str> = names.iter().take(MOST_LISTED).map(Text::as_str).collect();
    let more = if names.len() > MOST_LISTED { ", ..." } else { "" };
    error!("undefined columns selected").hint(match wanted {
        Some(name) => {
            format!("no column is named \"{name}\"; there are {}{more}", listed.join(", "))
        }
        None => format!("the data frame has {}", counted(names.len(), "column")),
    })
}

fn select_one(call: &mut Call) -> Result<Value> {
    let (frame, exact): (DataFrame, _) = (call.arg("x")?, call.value("exact")?.is_true());
    match &subscripts(call)[..] {
        [row, column] => {
            let column = extract(&frame.clone().into(), std::slice::from_ref(column), exact)?;
            let row = match row.kind() {
                Kind::Text => row_positions(&frame, row)?.iter().map(|i| i as f64 + 1.0).collect(),
                _ => row.clone(),
            };
            call.invoke("[[", args![column, row])
        }
        others => extract(&frame.into(), others, exact),
    }
}

/// A condition with NA taken as FALSE.
fn certainly(condition: Value) -> Result<Value> {
    let Some(truths) = condition.elements::<Logical>() else { bail!("'subset' must be logical") };
    Ok(truths.iter().map(|truth| Logical::from(truth.is_true())).collect())
}

/// The value of the lazy argument `name`, with the columns of `data` as variables.
fn among_columns(call: &mut Call, name: &str, data: &Value) -> Result<Value> {
    let scope = call.data_env(data, &call.env_of(name))?;
    call.session.eval(&call.expr(name), &scope)
}

/// The subscript that `select` gives when each column's name stands for its number.
pub fn selected_columns(call: &mut Call, names: &Vector<Text>) -> Result<Value> {
    if !call.supplied("select") {
        return Ok(true.into());
    }
    let numbers = Value::record(names.iter().cloned().zip((1..).map(Value::Integer)));
    among_columns(call, "select", &numbers)
}

fn subset_rows(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let frame = DataFrame::view(&x);
    if let Some(name) = call.raw_dots().find_map(|arg| arg.name)
        && x.field(name.name()).is_some()
    {
        return Err(error!("'{name}' is a column, not an argument of subset()")
            .hint(format!("to compare, write {name} == ...")));
    }
    let rows = match (call.supplied("subset"), &frame) {
        (false, _) => vec![Logical::True; x.row_count()].into(),
        (true, Some(_)) => certainly(among_columns(call, "subset", &x)?)?,
        (true, None) => certainly(call.value("subset")?)?,
    };
    let names = frame.map(|frame| frame.names()).or_else(|| x.dimnames().along(1));
    let columns = if x.column_count() == 0 {
        Value::Missing
    } else {
        selected_columns(call, &names.unwrap_or_default())?
    };
    let drop = call.value("drop")?;
    call.invoke("[", args![x, rows, columns, "drop" => drop])
}
