//! The forms in which a map gives its results.

use super::mapper::at_index;
use crate::eval::{Call, describe};
use crate::packages::tibble::combining::{cast, combined};
use crate::packages::tibble::vectors::is_vector;
use crate::value::combine::concatenate;
use crate::value::{Factor, Kind, Logical, Result, Value};
use crate::{args, bail, error};

#[derive(Clone, Copy)]
pub enum Form {
    List,
    /// A plain vector, with one element from each result.
    Atoms(Kind),
    /// The same in the results' common type, classes included.
    Common,
    Rows,
    Columns,
    /// The input, unseen.
    Nothing,
}

impl Form {
    /// `results` is a list.
    pub fn of(self, call: &mut Call, results: Value) -> Result<Value> {
        match self {
            Self::List => Ok(results),
            Self::Atoms(kind) => atoms(&results, kind),
            Self::Common => simplified(&results, call.optional(".ptype")?),
            Self::Rows => {
                let id = call.value(".id")?;
                call.invoke("dplyr::bind_rows", args![results, ".id" => id])
            }
            Self::Columns => call.invoke("dplyr::bind_cols", args![results]),
            Self::Nothing => {
                let input = call.value(if call.has_parameter(".l") { ".l" } else { ".x" })?;
                call.invisibly(input)
            }
        }
    }
}

fn atom(result: &Value, kind: Kind) -> Result<Value> {
    if result.len() != 1 {
        let error = error!("Result must be length 1, not {}.", result.len());
        return Err(error.hint("map() gives a list, whose elements may have any length"));
    } else if result.kind() == kind {
        return Ok(result.clone());
    }
    let refusal =
        || error!("Can't coerce the result to {}: it is {}.", kind.name(), describe(result));
    let is_missing = result.kind() == Kind::Logical && result.any_missing();
    if !is_missing && (kind == Kind::Text || !(result.is_number_like() || Factor::is(result))) {
        return Err(refusal());
    }
    let converted = result.clone().bare().coerce_to(kind)?;
    let is_exact = converted.any_missing() && result.any_missing()
        || converted.first::<f64>() == result.clone().bare().first();
    if is_exact { Ok(converted) } else { Err(refusal()) }
}

fn atoms(results: &Value, kind: Kind) -> Result<Value> {
    let (names, each) = (results.names(), results.coerce::<Value>()?);
    let each = each.iter().enumerate().map(|(i, result)| at_index(atom(result, kind), i, &names));
    let all = concatenate(&each.collect::<Result<Vec<_>>>()?)?;
    Ok(all.coerce_to(kind)?.with_names(names))
}

/// A list of single values as one vector, of the type of `model` if there is one.
pub fn simplified(list: &Value, model: Option<Value>) -> Result<Value> {
    let each = list.coerce::<Value>()?;
    if let Some(i) = each.iter().position(|it| !is_vector(it) || it.row_count() != 1) {
        bail!("Element {} must have size 1, and is {}.", i + 1, describe(&each[i]));
    }
    let all = combined(&each)?;
    let all = model.map_or(Ok(all.clone()), |model| cast(&all, &model))?;
    Ok(if all.is_null() || all.inherits("data.frame") { all } else { all.with_names(list.names()) })
}

/// As the argument `parameter` says: TRUE to simplify, FALSE not to, and NA to if that can be done.
pub fn simplified_as(
    call: &mut Call,
    parameter: &str,
    list: Value,
    model: Option<Value>,
) -> Result<Value> {
    match call.arg::<Logical>(parameter)?.get() {
        Some(true) => simplified(&list, model),
        Some(false) => Ok(list),
        None => Ok(simplified(&list, model).ok().and_then(Value::non_null).unwrap_or(list)),
    }
}
