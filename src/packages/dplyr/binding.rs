//! `bind_rows` and `bind_cols`.

use super::data::Data;
use super::partition::Partition;
use crate::eval::{Builtin, Call, describe};
use crate::packages::rlang::dynamic_dots;
use crate::packages::tibble::combining::stacked;
use crate::packages::tibble::converting::of_list;
use crate::packages::tibble::vectors::{check_vector, is_list, leaves};
use crate::packages::tibble::{Tibble, repair};
use crate::value::{Argument, DataFrame, Kind, Result, Text, Value, sym};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("bind_rows(..., .id = NULL)", bind_rows)
        .lazy()
        .help("Puts data frames one below another, matching their columns by name.")
        .example("bind_rows(tibble(a = 1), tibble(a = 2, b = \"x\"), .id = \"from\")"),
    Builtin::new("bind_cols(..., .name_repair = \"unique\")", bind_cols)
        .lazy()
        .help("Puts data frames side by side.")
        .example("bind_cols(tibble(a = 1:2), b = 3:4)"),
];

fn is_fully_named(x: &Value) -> bool {
    x.names().is_some_and(|names| !names.iter().any(Text::is_empty))
}

/// The arguments with NULLs left out, and with the lists that `holds_parts` opened.
fn parts(
    arguments: Vec<Argument>,
    holds_parts: &dyn Fn(&Argument) -> bool,
) -> Result<Vec<Argument>> {
    let mut parts = Vec::new();
    for argument in arguments {
        match is_list(&argument.value) && holds_parts(&argument) {
            true => parts.extend(Argument::from_list(&argument.value)?),
            false => parts.push(argument),
        }
    }
    parts.retain(|part| !part.value.is_null());
    Ok(parts)
}

/// A table like the first part, if that is a data frame, and otherwise a tibble.
fn like_first(table: Tibble, first: Option<&Value>) -> Result<Value> {
    match first.filter(|first| DataFrame::is(first)) {
        Some(first) => Data::view(first)?.rebuilt(table),
        None => Ok(table.into()),
    }
}

fn as_rows(call: &mut Call, part: &Value) -> Result<Tibble> {
    match Tibble::view(part) {
        Some(table) => Ok(Tibble { names: repair::unique(&table.names), ..table }),
        None if part.is_empty() => Ok(Tibble::default()),
        None if is_fully_named(part) && part.kind() != Kind::Other => {
            let cells = call.as_list(part)?;
            of_list(call, &cells)
        }
        None => bail!(
            "Each argument must be a data frame or a named atomic vector, and one is {}.",
            describe(part)
        ),
    }
}

fn bind_rows(call: &mut Call) -> Result<Value> {
    let arguments = dynamic_dots(call)?;
    let is_only = arguments.len() == 1;
    let mut parts = parts(arguments, &|list| is_only || !is_fully_named(&list.value))?;
    // Named vectors that have no names of their own are the columns of one table.
    let is_column = |part: &Argument| {
        part.name.is_some() && !DataFrame::is(&part.value) && !is_fully_named(&part.value)
    };
    if parts.iter().all(|part| part.name.is_some()) && parts.iter().any(is_column) {
        parts = vec![Argument::positional(Argument::to_list(&parts))];
    }
    let tables = parts.iter().map(|part| as_rows(call, &part.value)).collect::<Result<Vec<_>>>()?;
    let mut table = stacked(&tables)?;
    // The cells of tables and summaries stay tables, which print with all their digits.
    if parts.iter().all(|part| part.value.inherits("table")) {
        for column in &mut table.columns {
            *column = column.clone().bare().with_dim(&[table.rows]).with_class(&["table"]);
        }
    }
    if let Some(id) = call.optional::<Text>(".id")? {
        let are_named = parts.iter().all(|part| part.name.is_some());
        let label = |(part, number): (&Argument, usize)| {
            part.name.filter(|_| are_named).map_or(number.to_string().into(), Text::from)
        };
        let owners = Partition::of_sizes(&Vec::from_iter(tables.iter().map(|table| table.rows)));
        table.remove(id.as_str());
        table.insert(
            0,
            Tibble::new([(id, owners.spread(&Value::texts(parts.iter().zip(1..).map(label)))?)]),
        );
    }
    let result = like_first(table, parts.first().map(|part| &part.value))?;
    let labels =
        |part: &Argument| part.value.attribute(sym::ROW_NAMES).filter(|it| it.kind() == Kind::Text);
    if Tibble::is(&result) || parts.iter().all(|part| labels(part).is_none()) {
        return Ok(result);
    }
    let mut all = Vec::new();
    for (part, table) in parts.iter().zip(&tables) {
        all.extend(
            labels(part)
                .unwrap_or("".into())
                .recycle(table.rows)?
                .into_vector::<Text>()?
                .into_vec(),
        );
    }
    Ok(result.with_attribute(sym::ROW_NAMES, repair::unique(&all)))
}

fn bind_cols(call: &mut Call) -> Result<Value> {
    let parts = parts(dynamic_dots(call)?, &|list| list.name.is_none())?;
    let (mut names, mut columns) = (Vec::new(), Vec::new());
    for Argument { name, value } in &parts {
        if let Some(table) = Tibble::view(value) {
            names.extend(table.names);
            columns.extend(table.columns);
        } else if let (Some((_, width)), None) = (value.matrix_shape(), name) {
            let given = value.dimnames().along(1).unwrap_or_default();
            names.extend((0..width).map(|j| given.at(j).unwrap_or_default()));
            columns.extend(leaves(std::slice::from_ref(value)));
        } else {
            check_vector(value, "...")?;
            names.push(name.map(Text::from).unwrap_or_default());
            columns.push(value.clone());
        }
    }
    if names.len() != columns.len() {
        return Err(error!("Can't bind a matrix that has no rows."));
    }
    let mut table = Tibble::recycling(names, columns)?;
    table.names = repair::repaired_as(call, ".name_repair", &table.names)?;
    let rows = table.rows;
    let frames = parts.iter().map(|part| &part.value).filter(|it| DataFrame::is(it));
    let result = like_first(table, frames.clone().next())?;
    let mut labels = frames.filter_map(|frame| frame.attribute(sym::ROW_NAMES));
    Ok(
        match labels.find(|it| it.kind() == Kind::Text && it.len() == rows && !Tibble::is(&result))
        {
            Some(labels) => result.with_attribute(sym::ROW_NAMES, labels),
            None => result,
        },
    )
}
