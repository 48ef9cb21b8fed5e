//! Putting together the lists that fits and their summaries are. A component is read with
//! [`crate::eval::component`], or with `Value::field` if a fit may lack it.

use crate::eval::component;
use crate::value::{Result, Text, Value, Vector};

/// The components of a fit, in order. Those that are NULL are left out.
pub type Components = Vec<(&'static str, Value)>;

pub fn as_list(components: Components) -> Value {
    Value::record(components.into_iter().filter(|(_, value)| !value.is_null()))
}

/// Components that are one number each.
pub fn figures<const N: usize>(of: &Value, names: [&str; N]) -> Result<[f64; N]> {
    let mut figures = [0.0; N];
    for (figure, name) in figures.iter_mut().zip(names) {
        *figure = component(of, name)?;
    }
    Ok(figures)
}

/// The elements of a list, by name.
pub fn entries(list: &Value) -> Vec<(Text, Value)> {
    let (names, elements) =
        (list.names().unwrap_or_default(), list.elements::<Value>().unwrap_or_default());
    elements
        .iter()
        .enumerate()
        .map(|(i, element)| (names.at(i).unwrap_or_default(), element.clone()))
        .collect()
}

/// The labels of a table's rows or columns.
pub fn labels(names: &[&str]) -> Option<Vector<Text>> {
    Some(names.iter().map(|&name| name.into()).collect())
}
