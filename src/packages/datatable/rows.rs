//! The rows that `i` chooses.

use super::joining::Join;
use super::ordering::order_by_terms;
use crate::eval::Call;
use crate::value::subscript::{NOWHERE, Positions, counted_from_one, resolve};
use crate::value::{Argument, DataFrame, Env, Language, Logical, Result, Value};
use crate::{args, bail};

/// The value of `i`, apart from the `!` that may stand before it.
pub struct Subscript {
    pub value: Value,
    pub is_negated: bool,
}

impl Subscript {
    pub fn evaluate(call: &mut Call, frame: &DataFrame, env: &Env) -> Result<Self> {
        let written = call.expr("i");
        let negated = written.as_call_to("!").and_then(|not| not.operand(0));
        let code = negated.unwrap_or(&written);
        // A lone name is the caller's variable, even if a column has it too.
        let scope = match code {
            Value::Symbol(_) => Env::new(env),
            _ => call.data_env(&frame.clone().into(), env)?,
        };
        scope.set(".N", frame.rows().into());
        let value = if let Some(order) = code.as_call_to("order") {
            bytewise_order(call, order, &scope, frame.rows())?
        } else if let Some(list) = code.as_call_to("J") {
            let list = Language::new(Value::symbol("."), list.arguments.clone());
            call.session.eval(&list.into(), &scope)?
        } else {
            call.session.eval(code, &scope)?
        };
        Ok(Self { value, is_negated: negated.is_some() })
    }

    /// The rows, and the join that found them if `i` is neither truth values nor numbers.
    pub fn rows(
        self,
        call: &mut Call,
        frame: &DataFrame,
        keeps_unmatched: bool,
        env: &Env,
    ) -> Result<(Positions, Option<Join>)> {
        let (Self { value, is_negated }, rows) = (self, frame.rows());
        if let Some(truths) = value.elements::<Logical>() {
            if truths.len() != rows && truths.len() != 1 {
                bail!(
                    "i is a logical vector of length {}, and there are {rows} rows",
                    truths.len()
                );
            }
            let chosen = truths.iter().cycle().take(rows).map(|it| it.get() == Some(!is_negated));
            return Ok((Positions::of_true(chosen), None));
        } else if value.is_numeric() || value.is_null() {
            let numbers = if is_negated { call.invoke("-", args![value])? } else { value };
            return Ok((resolve(&numbers.bare(), rows, None)?, None));
        }
        let join = Join::new(call, frame, &value, keeps_unmatched, env)?;
        if !is_negated {
            return Ok((join.rows.clone(), Some(join)));
        }
        let mut is_unmatched = vec![true; rows];
        for row in join.rows.iter().filter(|&row| row != NOWHERE) {
            is_unmatched[row] = false;
        }
        Ok((Positions::of_true(is_unmatched), None))
    }
}

/// A call to `order` in which text goes by its bytes.
fn bytewise_order(call: &mut Call, order: &Language, scope: &Env, rows: usize) -> Result<Value> {
    if order.arguments.iter().all(|term| term.name.is_none()) {
        let terms = Vec::from_iter(order.operands().cloned());
        return Ok(counted_from_one(order_by_terms(call, &terms, scope, rows, false)?.iter()));
    }
    let mut arguments = order.arguments.clone();
    if order.argument_named("method").is_none() {
        arguments.push(Argument::named("method", "radix"));
    }
    call.session.eval(&Language::new(order.function.clone(), arguments).into(), scope)
}
