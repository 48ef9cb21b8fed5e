//! Which alternative `switch` takes. The compiler's jump and the built-in both ask here.

use crate::bail;
use crate::value::{Factor, Result, Symbol, Text, Value, Warnings};

#[derive(Clone, Copy)]
pub struct Alternative {
    pub name: Option<&'static str>,
    pub is_empty: bool,
}

impl Alternative {
    pub fn new(name: Option<Symbol>, code: &Value) -> Self {
        Self { name: name.map(Symbol::name), is_empty: code.is_missing() }
    }
}

/// The position of the alternative for `key`, if there is one.
pub fn chosen(
    key: &Value,
    among: &[Alternative],
    warnings: &mut Warnings,
) -> Result<Option<usize>> {
    if !key.is_atomic() || key.len() != 1 {
        bail!("EXPR must be a length 1 vector");
    } else if Factor::is(key) {
        warnings.push(
            "EXPR is a \"factor\", treated as integer.\n Consider using \
             'switch(as.character(*), ...)' instead."
                .into(),
        );
    }
    let first_named = |name| among.iter().position(|alternative| alternative.name == name);
    let position = match key.elements::<Text>() {
        Some([name]) => match first_named(Some(name.as_str())) {
            // An alternative with no value falls through to the next.
            Some(named) => (named..among.len()).find(|&i| !among[i].is_empty),
            None => first_named(None),
        },
        _ => key.first::<i32>().and_then(|n| usize::try_from(n).ok()?.checked_sub(1)),
    };
    match position.and_then(|i| among.get(i)) {
        Some(Alternative { is_empty: true, .. }) => bail!("empty alternative in numeric switch"),
        found => Ok(found.and(position)),
    }
}

pub struct SwitchTable {
    pub alternatives: Vec<Alternative>,
    /// Where each alternative starts, and last where to go if none is chosen.
    pub targets: Vec<usize>,
}

impl SwitchTable {
    pub fn target(&self, key: &Value, warnings: &mut Warnings) -> Result<usize> {
        Ok(self.targets
            [chosen(key, &self.alternatives, warnings)?.unwrap_or(self.alternatives.len())])
    }
}
