//! What a built-in can ask of the session: to warn, to write, and to call other functions.

use super::builtin::Visibility;
use super::{Call, Session};
use crate::print::{Style, deparse};
use crate::value::{
    Arg, Argument, Env, Factor, Kind, Language, Result, Text, Value, Vector, Warnings,
};
use crate::{args, bail, error};

impl Call<'_> {
    pub fn warn(&mut self, message: impl Into<String>) -> Result<()> {
        self.session.warn(message.into(), self.written)
    }

    /// Runs an operation of the `value` layer and signals the warnings that it leaves.
    pub fn with_warnings<T>(
        &mut self,
        operation: impl FnOnce(&mut Warnings) -> Result<T>,
    ) -> Result<T> {
        let mut warnings = Warnings::new();
        let result = operation(&mut warnings)?;
        warnings.into_iter().try_for_each(|message| self.warn(message))?;
        Ok(result)
    }

    /// Gives advice on standard error, once for this place in the source.
    pub fn advise(&mut self, advice: &str) {
        self.session.advise(advice, self.written);
    }

    /// Writes to standard output, or to where that is diverted.
    pub fn write(&mut self, text: &str) -> Result<()> {
        self.session.console.write(text)
    }

    /// Prints a value as the prompt would, by its method if it has one.
    pub fn print(&mut self, value: &Value) -> Result<()> {
        self.session.print(value, self.env)
    }

    /// Prints a value as `print.default` would.
    pub fn print_styled(&mut self, value: &Value, style: &Style) -> Result<()> {
        self.session.print_styled(value, style, &[], self.env)
    }

    /// The style of printing that the options give.
    pub fn style(&self) -> Style {
        self.session.style()
    }

    /// The argument `digits`, checked.
    pub fn digits(&mut self) -> Result<Option<usize>> {
        match self.optional::<usize>("digits")? {
            Some(digits @ 23..) => bail!("invalid printing digits {digits}"),
            digits => Ok(digits),
        }
    }

    /// The session's style, with the `digits` that the built-in was given.
    pub fn style_with_digits(&mut self) -> Result<Style> {
        let usual = self.style();
        Ok(Style { digits: self.digits()?.unwrap_or(usual.digits), ..usual })
    }

    #[inline]
    pub fn has_argument_of_kind(&self, kind: Kind) -> bool {
        self.args.iter().any(|arg| arg.value.kind() == kind)
    }

    /// R's `length`, with dispatch.
    pub fn length_of(&mut self, x: &Value) -> Result<usize> {
        if !x.is_object() {
            return Ok(x.len());
        }
        Ok(self.invoke("length", args![x])?.first::<f64>().unwrap_or_default() as usize)
    }

    /// Returns `value` so that the prompt does not print it.
    pub fn invisibly(&mut self, value: impl Into<Value>) -> Result<Value> {
        self.visibility = Visibility::Invisible;
        Ok(value.into())
    }

    /// Evaluates code where the call was made.
    pub fn eval(&mut self, expr: &Value) -> Result<Value> {
        self.session.eval(expr, self.env)
    }

    /// Calls a built-in by name, whatever the user has bound that name to. A generic still finds
    /// the user's methods. One of another package is named as in `"MASS::ginv"`.
    pub fn invoke(&mut self, name: &str, args: Vec<Arg>) -> Result<Value> {
        let function = self.builtin_named(name)?;
        self.session.invoke_as(name, &function, args, self.env)
    }

    /// Calls a function once. To call one many times, use a [`super::Callback`].
    pub fn apply(&mut self, function: &Value, args: Vec<Arg>) -> Result<Value> {
        let expr = call_showing(Value::symbol("FUN"), &args);
        self.session.call_function(function, args, &expr, self.env)
    }

    /// R's `match.fun`: an argument that is a function or the name of one.
    pub fn function(&mut self, name: &str) -> Result<Value> {
        let value = self.value(name)?;
        match value.as_symbol().or_else(|| self.expr(name).as_symbol()) {
            _ if value.is_function() => Ok(value),
            Some(named) => self
                .session
                .find_function(named, self.env)?
                .ok_or_else(|| error!("object '{named}' of mode 'function' was not found")),
            None => bail!("'{}' is not a function, character or symbol", self.deparsed(name)),
        }
    }

    /// R's `as.character`, with dispatch: what `paste` and `cat` need. Attributes are dropped.
    pub fn as_texts(&mut self, value: &Value) -> Result<Vector<Text>> {
        let plain = if value.is_object() {
            self.invoke("as.character", args![value])?
        } else {
            value.clone()
        };
        spelled(&plain)
    }

    /// R's `as.list`, with dispatch: what `lapply` goes through. Names are kept.
    pub fn as_list(&mut self, value: &Value) -> Result<Value> {
        if value.is_object() || value.kind() == Kind::Other {
            self.invoke("as.list", args![value])
        } else {
            Ok(value.clone())
        }
    }

    /// The environment in which `eval(expr, data, enclosure)` evaluates.
    pub fn data_env(&mut self, data: &Value, enclosure: &Env) -> Result<Env> {
        match data {
            Value::Environment(env) => Ok(env.clone()),
            Value::Null | Value::List(_) => {
                let env = Env::new(enclosure);
                // In reverse, so that of two columns with one name the first wins.
                for Argument { name, value } in Argument::from_list(data)?.into_iter().rev() {
                    if let Some(name) = name {
                        env.set(name, value);
                    }
                }
                Ok(env)
            }
            _ => bail!("invalid 'envir' argument of type '{}'", data.type_name()),
        }
    }
}

/// R's `as.character`, without dispatch.
pub fn spelled(value: &Value) -> Result<Vector<Text>> {
    match value {
        Value::Language(call) => spelled(&call.to_list()),
        Value::List(list) | Value::Expressions(list) => {
            Ok(list.iter().map(deparse::as_text).collect())
        }
        Value::Missing => Ok(vec![Text::default()].into()),
        _ => Ok(Factor::spelled_out(value.clone()).into_vector()?.bare()),
    }
}

fn call_showing(function: Value, args: &[Arg]) -> Value {
    Language::new(function, args.iter().map(Arg::as_written).collect()).into()
}

impl Session {
    pub fn invoke(&mut self, name: &str, args: Vec<Arg>, env: &Env) -> Result<Value> {
        let function = self.builtin_named(name)?;
        self.invoke_as(name, &function, args, env)
    }

    fn invoke_as(
        &mut self,
        name: &str,
        function: &Value,
        args: Vec<Arg>,
        env: &Env,
    ) -> Result<Value> {
        let expr = call_showing(Value::symbol(name), &args);
        self.nested(|session| session.call_function(function, args, &expr, env))
    }

    /// A closure for a built-in to return, such as that of `Negate`: `code` is a `function`
    /// expression, which sees `captured` and the built-ins.
    pub fn closure<'a>(
        &mut self,
        code: &str,
        captured: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<Value> {
        let env = Env::new(&self.packages.defaults);
        captured.into_iter().for_each(|(name, value)| env.set(name, value));
        self.eval(&Value::parse(code)?, &env)
    }
}
