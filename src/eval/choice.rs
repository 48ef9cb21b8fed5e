//! Arguments that name one of several choices, in full or by its start.

use super::{Call, nearest};
use crate::value::subset::partial_match;
use crate::value::{Result, Symbol, Text, Value, Vector};
use crate::{bail, error};

impl Call<'_> {
    /// R's `match.arg`, for a parameter whose default lists its choices.
    pub fn choice(&mut self, name: &str) -> Result<&'static str> {
        let default = self.signature.formals.defaults[self.formal(name)].as_language();
        let listed = default.into_iter().flat_map(|call| call.operands());
        let choices: Vec<&'static str> =
            listed.filter_map(Value::as_symbol).map(Symbol::name).collect();
        self.choice_among(name, &choices)
    }

    /// The one of `choices` that an argument abbreviates; if it was not given, the first.
    pub fn choice_among(&mut self, name: &str, choices: &[&'static str]) -> Result<&'static str> {
        match self.given::<Vector<Text>>(name)?.as_deref() {
            Some([given]) => Ok(choices[choose(given.as_str(), choices)?]),
            Some(given) if given.len() != choices.len() => bail!("'arg' must be of length 1"),
            _ => Ok(choices[0]),
        }
    }
}

/// The position of the choice that `given` is, or is the start of.
pub fn choose(given: &str, choices: &[&str]) -> Result<usize> {
    partial_match(given, &choices.iter().map(|&choice| choice.into()).collect()).ok_or_else(|| {
        let listed: Vec<String> = choices.iter().map(|choice| format!("“{choice}”")).collect();
        let error = error!(
            "'arg' should be {}{}",
            if choices.len() > 1 { "one of " } else { "" },
            listed.join(", ")
        );
        let near = nearest(Symbol::new(given), choices.iter().copied().map(Symbol::new));
        near.iter().fold(error, |error, meant| error.hint(format!("did you mean \"{meant}\"?")))
    })
}
