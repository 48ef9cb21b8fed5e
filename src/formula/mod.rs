//! From a formula to a design matrix, in three stages that prediction goes through again:
//! [`Terms`], [`ModelFrame`], [`ModelMatrix`].

mod bases;
mod by_row;
pub mod code;
mod contrasts;
mod expand;
mod frame;
mod matrix;
mod memory;
mod spoiled;
mod terms;
pub mod update;

pub use bases::with_learned;
pub use by_row::{RowCheck, Shape};
pub use contrasts::{contrast_matrix, contrasts_in_options, default_contrasts};
pub use expand::is_operator;
pub use frame::{FrameRequest, ModelFrame, data_class, scope};
pub use matrix::ModelMatrix;
pub use memory::{are_alike, is_by_row, recalled, remembering};
pub use spoiled::NumbersInText;
pub use terms::{Coding, Term, Terms, TermsOptions};

use crate::error;
use crate::eval::describe;
use crate::system::with_stack;
use crate::value::{DataFrame, Env, Language, Result, Text, Value, sym};

/// A call to `~`, with the environment in which its variables are found.
#[derive(Clone)]
pub struct Formula {
    pub response: Option<Value>,
    pub predictors: Value,
    pub env: Env,
}

impl Formula {
    /// R's `as.formula`. One that has no environment of its own gets `env`.
    pub fn of(value: &Value, env: &Env) -> Result<Self> {
        if let Some(call) = value.as_call_to(sym::TILDE)
            && let Some(predictors) = call.operands().last()
        {
            let env = match value.attribute(sym::ENVIRONMENT) {
                Some(Value::Environment(own)) => own,
                _ => env.clone(),
            };
            let response = call.operand(0).filter(|_| call.arguments.len() > 1).cloned();
            return Ok(Self { response, predictors: predictors.clone(), env });
        }
        let inner = match (value.as_str(), DataFrame::view(value)) {
            (Some(text), _) => {
                Some(Value::parse(text)?).filter(|parsed| parsed.as_call_to(sym::TILDE).is_some())
            }
            (_, Some(frame)) => {
                value.attribute("terms").or_else(|| first_against_rest(&frame.names()))
            }
            _ => value.field("terms").or(value.field("formula")).cloned(),
        };
        match inner {
            Some(inner) => with_stack(|| Self::of(&inner, env)),
            None => Err(error!("invalid formula")
                .hint(format!("a formula looks like y ~ x, and this is {}", describe(value)))),
        }
    }

    /// The call alone, with no class.
    pub fn call(&self) -> Value {
        Language::call(sym::TILDE, self.response.iter().chain([&self.predictors]).cloned())
    }
}

impl From<Formula> for Value {
    fn from(formula: Formula) -> Self {
        formula.call().with_class(&["formula"]).with_attribute(sym::ENVIRONMENT, formula.env)
    }
}

/// `a + b + c`, if there are any parts.
pub fn sum_of(parts: impl IntoIterator<Item = Value>) -> Option<Value> {
    parts.into_iter().reduce(|sum, part| Language::call(sym::PLUS, [sum, part]))
}

fn first_against_rest(names: &[Text]) -> Option<Value> {
    let mut variables = names.iter().map(|name| Value::symbol(name.as_str()));
    let first = variables.next()?;
    Some(Language::call(sym::TILDE, [first].into_iter().chain(sum_of(variables))))
}
