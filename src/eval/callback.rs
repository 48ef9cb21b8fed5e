//! Calling one function many times, as `lapply` does.

use super::{Call, Session};
use crate::system::interrupt;
use crate::value::{Arg, Env, Language, Promise, Result, Symbol, Value};

impl Call<'_> {
    /// The function argument `name`, ready to be called with what `...` took after its own
    /// arguments.
    pub fn callback(&mut self, name: &str) -> Result<Callback> {
        Ok(Callback::new(self.function(name)?, self.raw_dots().cloned().collect(), self.env))
    }
}

pub struct Callback {
    function: Value,
    extra: Vec<Arg>,
    env: Env,
    expr: Value,
    /// What `substitute` sees for each leading argument.
    element: Value,
}

impl Callback {
    /// `extra` follow the arguments of each call.
    pub fn new(function: Value, extra: Vec<Arg>, env: &Env) -> Self {
        let element = Language::call("[[", [Value::symbol("X"), Value::symbol("i")]);
        Self { function, extra, env: env.clone(), expr: Self::call_on(&element), element }
    }

    /// Has the leading arguments stand as `element`, where R does not write `X[[i]]`.
    pub fn showing(self, element: Value) -> Self {
        Self { expr: Self::call_on(&element), element, ..self }
    }

    fn call_on(element: &Value) -> Value {
        Language::call("FUN", [element.clone(), Value::symbol("...")])
    }

    pub fn call(
        &self,
        session: &mut Session,
        values: impl IntoIterator<Item = Value>,
    ) -> Result<Value> {
        self.call_named(session, values.into_iter().map(|value| (None, value)))
    }

    pub fn call_named(
        &self,
        session: &mut Session,
        values: impl IntoIterator<Item = (Option<Symbol>, Value)>,
    ) -> Result<Value> {
        interrupt::poll()?;
        let mut args = session.spare_args();
        args.extend(values.into_iter().map(|(name, value)| match value {
            // Bare, the empty symbol would be an argument that was left out.
            Value::Missing => Arg::new(name, Promise::kept(self.element.clone(), value)),
            _ => Arg::new(name, value).written_as(self.element.clone()),
        }));
        args.extend(self.extra.iter().cloned());
        session.call_function(&self.function, args, &self.expr, &self.env)
    }
}
