//! Putting together the lists that fits and their summaries are, and taking them apart.

use crate::value::{NA_REAL, Result, Text, Value, Vector};

/// The components of a fit, in order. Those that are NULL are left out.
pub type Components = Vec<(&'static str, Value)>;

pub fn as_list(components: Components) -> Value {
    Value::record(components.into_iter().filter(|(_, value)| !value.is_null()))
}

/// A component, or NULL.
pub fn part(of: &Value, name: &str) -> Value {
    of.field(name).into()
}

/// A component that is numbers. If it is absent, there are none.
pub fn numbers(of: &Value, name: &str) -> Result<Vector<f64>> {
    part(of, name).into_vector()
}

/// A component that is one number, or NA.
pub fn figure(of: &Value, name: &str) -> f64 {
    of.field(name).and_then(Value::first).unwrap_or(NA_REAL)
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
