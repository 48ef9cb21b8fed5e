//! `vars()`: the variables at a glance.

use crate::args;
use crate::eval::{Builtin, Call};
use crate::print::deparse::one_line;
use crate::print::grid::Grid;
use crate::print::table::Column;
use crate::print::text::{Align, widest, width};
use crate::print::{Style, elements};
use crate::value::elementwise::describe_shape;
use crate::value::order::collate;
use crate::value::subscript::Positions;
use crate::value::{DataFrame, Env, Factor, Result, Value};

pub const BUILTINS: &[Builtin] = &[Builtin::new("vars(envir = parent.frame())", vars)
    .invisible()
    .help("Lists the variables with their type, shape and first values, and returns their names.")
    .example("x <- 1:10; fit <- lm(dist ~ speed, cars); vars()")];

const HEADERS: [&str; 4] = ["name", "type", "shape", "starts with"];
const MOST_VALUES: usize = 8;
const DIGITS: usize = 4;
/// Five rules, and a blank on either side of four cells.
const MARGINS: usize = 13;
/// The grid would cut a longer cell in the middle of a value.
const WIDEST_PREVIEW: usize = 32;

fn vars(call: &mut Call) -> Result<Value> {
    let env: Env = call.arg("envir")?;
    let mut names = env.names();
    names.retain(|name| !name.name().starts_with('.'));
    names.sort_by(|a, b| collate(a.name(), b.name()));
    let (mut types, mut shapes, mut previews) = (Vec::new(), Vec::new(), Vec::new());
    for &name in &names {
        let value = match env.get(name).unwrap_or_default() {
            Value::Promise(promise) => promise.value.get().unwrap_or(&promise.expr).clone(),
            value => value,
        };
        types.push(value.class().first().map(ToString::to_string).unwrap_or_default());
        shapes.push(shape(&value));
        previews.push(first_values(call, &value)?);
    }
    let names: Vec<String> = names.iter().map(ToString::to_string).collect();
    let columns = [names.clone(), types, shapes];
    let used = columns.iter().zip(HEADERS).map(|(cells, header)| widest(cells).max(header.len()));
    let line = call.style().width;
    let room = line.saturating_sub(used.sum::<usize>() + MARGINS).min(WIDEST_PREVIEW);
    let previews = previews.iter().map(|values| as_many_as_fit(values, room)).collect();
    let columns = columns.into_iter().chain([previews]).zip(HEADERS);
    let columns = columns
        .map(|(cells, header)| Column { align: Align::Left, ..Column::right(header, cells) });
    let grid = Grid { columns: columns.collect(), ..Grid::default() };
    call.write(&if names.is_empty() { "No variables yet.\n".into() } else { grid.render(line) })?;
    Ok(Value::texts(names))
}

fn shape(value: &Value) -> String {
    match DataFrame::view(value) {
        Some(frame) => format!("{} x {}", frame.rows(), frame.columns().len()),
        None if value.dim().is_some() => describe_shape(value),
        None if value.is_atomic() || matches!(value, Value::List(_)) => value.len().to_string(),
        None => String::new(),
    }
}

/// Elements, names of components or parameters, or a fit's formula. One more than is ever shown.
fn first_values(call: &mut Call, value: &Value) -> Result<Vec<String>> {
    let first = Positions::all(value.len().min(MOST_VALUES + 1));
    let formula =
        value.field("call").and_then(|call| call.as_language()?.argument_named("formula"));
    Ok(match (value, formula) {
        (_, Some(formula)) => vec![one_line(formula)],
        (Value::Language(_) | Value::Symbol(_), _) => vec![one_line(&value.clone().bare())],
        (Value::Closure(closure), _) => {
            closure.definition.formals.names.iter().map(ToString::to_string).collect()
        }
        (Value::List(_), _) => {
            value.names().iter().flat_map(|names| names.iter()).map(ToString::to_string).collect()
        }
        _ if !value.is_atomic() => Vec::new(),
        _ if Factor::is(value) || value.inherits("Date") => {
            let start = call.invoke("head", args![value, first.len()])?;
            call.as_texts(&start)?.iter().map(ToString::to_string).collect()
        }
        _ => {
            let style = Style { quote: true, ..call.style().with_digits(DIGITS) };
            elements::spell(&value.gather(&first), &style)
                .iter()
                .map(|cell| cell.trim().into())
                .collect()
        }
    })
}

fn as_many_as_fit(values: &[String], room: usize) -> String {
    let showing =
        |count: usize| values[..count].join(" ") + if count < values.len() { " …" } else { "" };
    let mut attempts = (1..=values.len().min(MOST_VALUES)).rev().map(showing);
    attempts.find(|text| width(text) <= room).unwrap_or_else(|| match values.first() {
        Some(long) => long.chars().take(room.saturating_sub(1)).chain(['…']).collect(),
        None => String::new(),
    })
}
