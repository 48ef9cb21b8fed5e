//! What the functions of forcats share: a factor, its weighted counts, and unknown levels.

use crate::bail;
use crate::eval::{Call, describe};
use crate::value::{Factor, Kind, Result, Text, Value, Vector};

/// Text is made a factor. Numbers are not, because their levels would be a guess.
pub fn checked(x: &Value, name: &str) -> Result<Factor> {
    if !Factor::is(x) && x.kind() != Kind::Text {
        bail!("`{name}` must be a factor or character vector, not {}.", describe(x));
    }
    Factor::of(x)
}

/// The first argument, which is called `f` or `.f`.
pub fn factor(call: &mut Call) -> Result<Factor> {
    let name = if call.has_parameter(".f") { ".f" } else { "f" };
    checked(&call.value(name)?, name)
}

/// The sum of the weights `w` at each level.
pub fn weighted_counts(call: &mut Call, f: &Factor) -> Result<Vec<f64>> {
    let Some(weights) = call.optional::<Vector<f64>>("w")? else {
        return Ok(f.counts().into_iter().map(|count| count as f64).collect());
    };
    if weights.len() != f.len() {
        bail!("`w` must be the same length as `f` ({}), not length {}.", f.len(), weights.len());
    } else if weights.iter().any(|weight| weight.is_nan() || *weight < 0.0) {
        bail!("All `w` must be non-negative and non-missing.");
    }
    Ok(f.members().iter().map(|members| members.iter().map(|&i| weights[i]).sum()).collect())
}

/// Those of `names` that are not among `levels`, with commas between them.
pub fn unknown(names: &[Text], levels: &[Text]) -> Option<String> {
    let unknown = names.iter().filter(|name| !levels.contains(name)).map(Text::as_str);
    Some(Vec::from_iter(unknown)).filter(|it| !it.is_empty()).map(|it| it.join(", "))
}

pub fn warn_of_unknown(call: &mut Call, names: &[Text], f: &Factor) -> Result<()> {
    match unknown(names, f.levels()) {
        Some(unknown) => call.warn(format!("Unknown levels in `f`: {unknown}")),
        None => Ok(()),
    }
}
