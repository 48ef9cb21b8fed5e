//! Names that are made from a template, such as `"{.col}_{.fn}"` or `"mean_{{ x }}"`.

use super::quosure::Quosure;
use crate::bail;
use crate::eval::Call;
use crate::value::{Env, Result, Text, Value, Vector};

/// The template with the code in braces evaluated in `env`, and recycled. Double braces give the
/// label of what was written for an argument.
pub fn filled_in(call: &mut Call, template: &str, env: &Env) -> Result<Vector<Text>> {
    let mut pieces: Vec<Vector<Text>> = Vec::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('{') {
        pieces.push(vec![before.into()].into());
        let embraced = after.strip_prefix('{').and_then(|inner| inner.split_once("}}"));
        let Some((code, after)) = embraced.or(after.split_once('}')) else {
            bail!("Expecting '}}' in \"{template}\".")
        };
        let value = match embraced {
            Some(_) => Quosure::of_parameter(call, code.trim().into(), env)?.label().into(),
            None => call.session.eval(&Value::parse(code)?, env)?,
        };
        pieces.push(call.as_texts(&value)?);
        rest = after;
    }
    pieces.push(vec![rest.into()].into());
    let count = match pieces.iter().any(|piece| piece.is_empty()) {
        true => 0,
        false => pieces.iter().map(Vector::len).max().unwrap_or(1),
    };
    let joined = |i| String::from_iter(pieces.iter().map(|piece| piece.cycled(i).to_string()));
    Ok((0..count).map(|i| joined(i).into()).collect())
}
