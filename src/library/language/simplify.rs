//! Turning a list of results into a vector, matrix or array, where they are alike.

use crate::args;
use crate::eval::{Builtin, Call, FromValue};
use crate::value::combine::{combine, concatenate};
use crate::value::{Dimnames, Factor, Kind, Result, Text, Value, Vector, join_factors};

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("simplify2array(x, higher = TRUE, except = c(0L, 1L))", simplify_to_array)
        .unsupported(&["except"])
        .help("Binds a list of values of one length into a vector, matrix or array.")
        .example("simplify2array(list(1:2, 3:4))")];

/// How far to simplify: what `simplify = FALSE`, `TRUE` and `"array"` ask for.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    List,
    Matrix,
    Array,
}

impl FromValue for Shape {
    const EXPECTED: &'static str = "TRUE, FALSE or \"array\"";

    fn from_value(value: &Value) -> Option<Self> {
        match value.as_str() {
            Some("array") => Some(Self::Array),
            Some(_) => Some(Self::Matrix),
            None => bool::from_value(value).map(|yes| if yes { Self::Matrix } else { Self::List }),
        }
    }
}

fn simplify_to_array(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let list = if x.is_atomic() { call.invoke("as.list", args![x])? } else { x };
    simplified(list, if call.arg("higher")? { Shape::Array } else { Shape::Matrix })
}

/// What `sapply` makes of the list of its results.
pub fn simplified(list: Value, shape: Shape) -> Result<Value> {
    let Some(parts @ [first, ..]) = list.elements::<Value>() else { return Ok(list) };
    let length = first.len();
    if shape == Shape::List || length == 0 || parts.iter().any(|part| part.len() != length) {
        return Ok(list);
    }
    if length == 1 {
        let joined = combine(parts, list.names().as_deref(), false, true)?;
        return Ok(match parts.iter().map(Factor::view).collect::<Option<Vec<_>>>() {
            Some(factors) => join_factors(&factors).with_names(joined.names()).into(),
            None => joined,
        });
    }
    if parts.iter().any(|part| part.kind() == Kind::Other) {
        return Ok(list);
    }
    let elements = if parts.iter().all(Factor::is) {
        concatenate(&parts.iter().cloned().map(Factor::spelled_out).collect::<Vec<_>>())?
    } else {
        concatenate(parts)?
    };
    let same_dim = parts.iter().all(|part| part.dim() == first.dim());
    let shape = if same_dim { shape } else { Shape::Matrix };
    Ok(stacked(elements, first, parts.len(), list.names(), shape))
}

/// Gives `elements` the shape of `count` values like `layer`, one after another.
pub fn stacked(
    elements: Value,
    layer: &Value,
    count: usize,
    names: Option<Vector<Text>>,
    shape: Shape,
) -> Value {
    let (mut extents, mut labels) = match layer.extents() {
        Some(extents) if shape == Shape::Array => (extents, layer.dimnames()),
        _ => (vec![layer.len()], Dimnames { labels: vec![layer.names()], titles: None }),
    };
    labels.labels.resize(extents.len(), None);
    labels.labels.push(names);
    labels.titles.iter_mut().for_each(|titles| titles.make_mut().push(Text::default()));
    extents.push(count);
    elements.with_dim(&extents).with_dimnames(labels)
}
