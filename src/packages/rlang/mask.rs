//! The data mask: columns in an environment that stands before that of the code.

use super::quosure::{Quosure, holds_quosure};
use crate::eval::{Builtin, Call, describe, nearest};
use crate::value::{Argument, Env, Result, Symbol, Value, sym};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("eval_tidy(expr, data = NULL, env = parent.frame())", eval_tidy)
        .transparent()
        .help("Evaluates code or a quosure among the columns of a data frame.")
        .example("eval_tidy(quo(mean(speed)), cars)"),
    Builtin::new("as_data_mask(data)", |call| {
        let data = call.value("data")?;
        Ok(Mask::new(call, &data)?.columns.into())
    })
    .help("An environment that holds the columns of a data frame, for eval_tidy.")
    .example("eval_tidy(quo(mean(speed)), as_data_mask(cars))"),
    Builtin::constant(".data", |_| Ok(Value::list([]).with_class(&[DATA_PRONOUN])))
        .help("In code that is evaluated among columns, .data$x is always the column x."),
    Builtin::constant(".env", |_| Ok(Value::list([]).with_class(&[ENV_PRONOUN])))
        .help("In code that is evaluated among columns, .env$x is never the column x."),
    Builtin::new("$.rlang_data_pronoun(x, name)", from_columns),
    Builtin::new("[[.rlang_data_pronoun(x, name, ...)", from_columns),
    Builtin::new("$.rlang_ctxt_pronoun(x, name)", from_environment),
    Builtin::new("[[.rlang_ctxt_pronoun(x, name, ...)", from_environment),
    Builtin::new(".tilde(...)", tilde).lazy().transparent(),
];

const DATA_PRONOUN: &str = "rlang_data_pronoun";
const ENV_PRONOUN: &str = "rlang_ctxt_pronoun";

/// The variable through which a quosure inside other code finds the mask.
const MASK: &str = ".__mask__";

#[derive(Clone)]
pub struct Mask {
    /// Its parent is the environment of whichever quosure is being evaluated.
    pub columns: Env,
}

impl Mask {
    /// A mask of a data frame, a named list, or NULL for one that starts empty.
    pub fn new(call: &mut Call, data: &Value) -> Result<Self> {
        // The pronouns need their methods.
        call.session.packages.namespace(super::PACKAGE.name);
        let columns = Env::new(&call.session.base);
        match data {
            Value::Environment(env) => columns.share_variables_of(env),
            _ => {
                for Argument { name, value } in Argument::from_list(data)?.into_iter().rev() {
                    if let Some(name) = name {
                        columns.set(name, value);
                    }
                }
            }
        }
        Ok(Self { columns })
    }

    pub fn set(&self, name: impl Into<Symbol>, column: Value) {
        self.columns.set(name, column);
    }

    pub fn eval(&self, call: &mut Call, code: &Quosure) -> Result<Value> {
        if !matches!(code.expr, Value::Symbol(_) | Value::Language(_)) {
            call.session.visible = true;
            return Ok(code.expr.clone());
        }
        let scope = self.scope(call, code)?;
        call.eval_in_frame(&code.expr, &scope)
    }

    /// An environment in which to evaluate the code, any number of times, until the next is made.
    pub fn scope(&self, call: &mut Call, code: &Quosure) -> Result<Env> {
        // Code that was written inside this mask sees it already.
        if code.env.ancestry().any(|env| env == self.columns) {
            return Self::understanding_quosures(call, code);
        }
        self.columns.set_parent(Some(code.env.clone()));
        let scope = Env::new(&self.columns);
        let pronoun = |env: &Env, class| Value::list([env.clone().into()]).with_class(&[class]);
        scope.set(".data", pronoun(&self.columns, DATA_PRONOUN));
        scope.set(".env", pronoun(&code.env, ENV_PRONOUN));
        scope.set(MASK, self.columns.clone().into());
        if holds_quosure(&code.expr) {
            scope.set(sym::TILDE, call.session.builtin_named("rlang::.tilde")?);
        }
        Ok(scope)
    }

    /// The code's own environment, extended if need be so that the quosures in it evaluate.
    pub fn understanding_quosures(call: &mut Call, code: &Quosure) -> Result<Env> {
        if !holds_quosure(&code.expr) {
            return Ok(code.env.clone());
        }
        let env = Env::new(&code.env);
        env.set(sym::TILDE, call.session.builtin_named("rlang::.tilde")?);
        Ok(env)
    }
}

impl Quosure {
    /// The value of the code, with no columns in sight.
    pub fn eval(&self, call: &mut Call) -> Result<Value> {
        let env = Mask::understanding_quosures(call, self)?;
        call.eval_in_frame(&self.expr, &env)
    }
}

/// `~` where quosures may stand in the code: those evaluate, and others are formulas as ever.
fn tilde(call: &mut Call) -> Result<Value> {
    let args = call.all_args().to_vec();
    let Some(inner) = Quosure::view(call.written) else {
        let formula = call.session.builtin_named("~")?;
        return call.session.call_function(&formula, args, call.written, call.env);
    };
    let Some(Value::Environment(columns)) = call.env.find(MASK.into()) else {
        return inner.eval(call);
    };
    let outer = columns.parent();
    let value = Mask { columns: columns.clone() }.eval(call, &inner);
    columns.set_parent(outer);
    value
}

fn eval_tidy(call: &mut Call) -> Result<Value> {
    let code = Quosure::new(call.value("expr")?, &call.arg("env")?);
    let data = call.value("data")?;
    if data.is_null() {
        return code.eval(call);
    }
    Mask::new(call, &data)?.eval(call, &code)
}

/// The `x` of `.data$x` or `.data[["x"]]`.
pub fn pronoun_column(code: &Value) -> Option<Symbol> {
    let call = code.as_call_to(sym::DOLLAR).or(code.as_call_to(sym::INDEX_ONE))?;
    let name = call.operand(1)?;
    let is_literal = call.name() == Some(sym::DOLLAR) || name.as_str().is_some();
    let is_pronoun = matches!(call.operand(0)?, Value::Symbol(it) if it.name() == ".data");
    name.as_symbol().filter(|_| is_literal && is_pronoun)
}

fn pronoun_parts(call: &mut Call) -> Result<(Env, Symbol)> {
    let name = call.value("name")?;
    let Some(Value::Environment(env)) = call.value("x")?.element(0) else {
        bail!("Can't subset `.data` or `.env` outside of a data mask context.")
    };
    match name.as_symbol() {
        Some(name) => Ok((env, name)),
        None => bail!("Must subset the data pronoun with a string, not {}.", describe(&name)),
    }
}

fn from_columns(call: &mut Call) -> Result<Value> {
    let (columns, name) = pronoun_parts(call)?;
    if let Some(column) = columns.get(name) {
        return call.session.force(column);
    }
    let error = error!("Column `{name}` not found in `.data`.");
    Err(match nearest(name, columns.names().into_iter()).first() {
        Some(near) => error.hint(format!("did you mean {near}?")),
        None => error,
    })
}

fn from_environment(call: &mut Call) -> Result<Value> {
    let (env, name) = pronoun_parts(call)?;
    call.session.variable(name, &env)
}
