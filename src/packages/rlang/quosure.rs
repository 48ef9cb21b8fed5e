//! Code together with the environment in which it was written.

use super::inject::injected;
use super::mask::pronoun_column;
use crate::eval::{Call, Session};
use crate::print::deparse::{Deparser, one_line};
use crate::syntax::operators::Precedence;
use crate::system::with_stack;
use crate::value::{Arg, Env, Language, Result, Symbol, Value, sym};

#[derive(Clone)]
pub struct Quosure {
    /// It may hold other quosures, which `{{` and `!!` put there.
    pub expr: Value,
    pub env: Env,
}

impl Quosure {
    /// `expr` written in `env`, or the quosure that `expr` is.
    pub fn new(expr: Value, env: &Env) -> Self {
        Self::view(&expr).unwrap_or(Self { expr, env: env.clone() })
    }

    /// What R code holds as a quosure: a one-sided formula with that class.
    pub fn view(value: &Value) -> Option<Self> {
        Self::of_formula(value).filter(|_| value.inherits("quosure"))
    }

    /// The right side of a formula.
    pub fn of_formula(value: &Value) -> Option<Self> {
        let Value::Environment(env) = value.attribute(sym::ENVIRONMENT)? else { return None };
        Some(Self { expr: value.as_call_to(sym::TILDE)?.operands().last()?.clone(), env })
    }

    /// The code of a lazy built-in's argument, or of its default, with injections carried out.
    pub fn of(call: &mut Call, name: &str) -> Result<Self> {
        match call.raw(name).cloned() {
            Some(arg) => Self::of_arg(call, &arg),
            None => Ok(Self::new(call.expr(name), &call.namespace())),
        }
    }

    /// Like [`Self::of`], but `None` for an argument that is absent or NULL.
    pub fn given(call: &mut Call, name: &str) -> Result<Option<Self>> {
        if call.raw(name).is_none() {
            return Ok(None);
        }
        Ok(Some(Self::of(call, name)?).filter(|it| !it.expr.is_null() && !it.expr.is_missing()))
    }

    pub fn of_arg(call: &mut Call, arg: &Arg) -> Result<Self> {
        Self::as_written(call.session, &arg.value).with_injections(call)
    }

    /// R's `enquo`: what the caller wrote for the parameter `name` of the function that has `env`.
    pub fn of_parameter(call: &mut Call, name: Symbol, env: &Env) -> Result<Self> {
        let binding = match env.find(name) {
            Some(binding) => binding,
            None => call.session.variable(name, env)?,
        };
        Self::as_written(call.session, &binding).with_injections(call)
    }

    /// A promise that has been kept has only its value left.
    pub(super) fn as_written(session: &Session, binding: &Value) -> Self {
        if let Value::Promise(promise) = binding
            && let Some(env) = promise.env.borrow().clone()
        {
            return Self { expr: promise.expr.clone(), env };
        }
        Self { expr: binding.at_hand().cloned().unwrap_or(Value::Missing), env: empty_env(session) }
    }

    pub(super) fn with_injections(self, call: &mut Call) -> Result<Self> {
        Ok(Self::new(injected(call, &self.expr, &self.env)?, &self.env))
    }

    /// Other code in the same environment.
    pub fn with(&self, expr: &Value) -> Self {
        Self::new(expr.clone(), &self.env)
    }

    /// The code with each quosure in it replaced by its own code.
    pub fn squashed(&self) -> Value {
        squashed(&self.expr)
    }

    /// R's `as_label`.
    pub fn label(&self) -> String {
        label(&self.expr)
    }
}

impl From<Quosure> for Value {
    fn from(Quosure { expr, env }: Quosure) -> Self {
        Language::call(sym::TILDE, [expr])
            .with_class(&["quosure", "formula"])
            .with_attribute(sym::ENVIRONMENT, env)
    }
}

pub(super) fn empty_env(session: &Session) -> Env {
    session.base.ancestry().last().unwrap_or(session.base.clone())
}

pub(super) fn holds_quosure(code: &Value) -> bool {
    let Value::Language(call) = code else { return false };
    code.inherits("quosure")
        || with_stack(|| holds_quosure(&call.function) || call.operands().any(holds_quosure))
}

pub(super) fn squashed(code: &Value) -> Value {
    match (Quosure::view(code), code) {
        (Some(inner), _) => with_stack(|| inner.squashed()),
        (None, Value::Language(call)) if holds_quosure(code) => {
            call.map_parts(|part| Ok(squashed(part))).unwrap_or_default()
        }
        _ => code.clone(),
    }
}

/// One short line for some code or a value, fit to name a column or an axis.
pub fn label(code: &Value) -> String {
    let code = squashed(code);
    if let Some(column) = pronoun_column(&code) {
        return column.name().into();
    }
    match &code {
        Value::Missing => "<empty>".into(),
        Value::Symbol(name) => name.name().into(),
        Value::Language(call) => match &Deparser::with_cutoff(60).lines(&code)[..] {
            [only] => only.clone(),
            _ if let (Some(operator), [_, right]) = (call.name(), &call.arguments[..])
                && Precedence::of_binary(operator.name()).is_some() =>
            {
                format!("... {operator} {}", with_stack(|| label(&right.value)))
            }
            _ if call.name() == Some(sym::BRACE) => "{ ... }".into(),
            _ => one_line(&Language::new(&call.function, Vec::new()).into()).replace("()", "(...)"),
        },
        Value::Null => "NULL".into(),
        _ if code.is_atomic() && code.len() == 1 && !code.is_object() => one_line(&code.bare()),
        _ if code.is_object() => format!("<{}>", code.class()[0]),
        _ => format!("<{}>", short_type(&code)),
    }
}

/// The abbreviation that the tidyverse has for a value's `typeof`.
pub fn short_type(value: &Value) -> &'static str {
    match value.type_name() {
        "logical" => "lgl",
        "integer" => "int",
        "double" => "dbl",
        "complex" => "cpl",
        "character" => "chr",
        "closure" | "builtin" => "fn",
        "environment" => "env",
        "symbol" => "sym",
        other => other,
    }
}
