//! Arguments and results that several of tidyr's verbs have in common.

use crate::args;
use crate::eval::Call;
use crate::packages::dplyr::data::Data;
use crate::packages::rlang::{Quosure, as_function};
use crate::packages::tibble::Tibble;
use crate::packages::tibble::combining::cast;
use crate::packages::tibble::vectors::recycled;
use crate::value::{Kind, Result, Symbol, Text, Value};

/// What an argument says about one column: it is one value for all, or a list by name.
pub fn for_column(setting: &Value, name: &Text) -> Option<Value> {
    match setting.kind() {
        Kind::List if !setting.is_object() => setting.field(name.as_str()).cloned(),
        _ => setting.clone().non_null(),
    }
}

/// A column after the arguments that give it a function and a type.
pub fn transformed(
    call: &mut Call,
    [transform, prototype]: [&str; 2],
    name: &Text,
    mut column: Value,
) -> Result<Value> {
    if let Some(function) = for_column(&call.value(transform)?, name) {
        let function = as_function(call, &function)?;
        let rows = column.row_count();
        column = recycled(call.apply(&function, args![column])?, rows, name.as_str())?;
    }
    for_column(&call.value(prototype)?, name)
        .map_or(Ok(column.clone()), |model| cast(&column, &model))
}

/// The name of a new column, which may be written with quotes or without.
pub fn new_name(call: &mut Call, parameter: &str) -> Result<Text> {
    crate::eval::converted::<Symbol>(Quosure::of(call, parameter)?.squashed(), parameter)
        .map(Text::from)
}

/// Text as numbers or truth values, if all of it reads as such.
pub fn converted(call: &mut Call, column: Value) -> Result<Value> {
    call.invoke("type.convert", args![column, "as.is" => true])
}

/// A result as a tibble, grouped by those of the data's keys that it still has.
pub fn as_tibble_like(data: &Data, table: Tibble) -> Result<Value> {
    data.fresh_grouped(table, &data.keys.names)
}
