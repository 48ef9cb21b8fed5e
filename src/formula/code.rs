//! Reading the code of a term: which functions it really calls, and what a user's own are made of.

use crate::eval::{Session, match_arguments};
use crate::system::with_stack;
use crate::value::{Arg, Argument, Closure, Env, Language, Result, Symbol, Value, sym};

/// How deep one user's function may call another and still be written out.
const DEEPEST: usize = 8;
/// Writing out a variable that is used twice doubles the code, so its size needs a limit.
const MOST_PARTS: usize = 2000;

/// The function that `call` would reach from `env`, if finding it runs none of the user's code.
fn callee(session: &mut Session, call: &Language, env: &Env) -> Result<Option<Value>> {
    match &call.function {
        Value::Symbol(name) => session.find_function(*name, env),
        qualified if call.unqualified_name().is_some() => session.eval(qualified, env).map(Some),
        other => Ok(other.is_function().then(|| other.clone())),
    }
}

/// The name of the built-in that `call` reaches, under whatever name. It is empty for anything else.
pub fn builtin_called(session: &mut Session, call: &Language, env: &Env) -> Result<&'static str> {
    Ok(match callee(session, call, env)? {
        Some(Value::Builtin(id)) => id.name.name(),
        _ => "",
    })
}

/// Whether names inside this call may mean something else than they do around it.
pub fn is_opaque(call: &Language) -> bool {
    let name = call.unqualified_name().map_or("", Symbol::name);
    [
        "function",
        "with",
        "local",
        "quote",
        "substitute",
        "~",
        "$",
        "@",
        "::",
        "<-",
        "<<-",
        "=",
        "for",
    ]
    .contains(&name)
}

/// `call` with `change` applied to each of its arguments.
pub fn map_operands(
    call: &Language,
    change: &mut dyn FnMut(&Value) -> Result<Value>,
) -> Result<Value> {
    let mut arguments = Vec::with_capacity(call.arguments.len());
    for Argument { name, value } in &call.arguments {
        arguments.push(Argument { name: *name, value: with_stack(|| change(value))? });
    }
    Ok(Language::new(&call.function, arguments).into())
}

/// `code` with the variables that `meaning` knows replaced.
pub fn substituted(code: &Value, meaning: &dyn Fn(Symbol) -> Option<Value>) -> Result<Value> {
    match code {
        Value::Symbol(name) => Ok(meaning(*name).unwrap_or_else(|| code.clone())),
        Value::Language(call) => match (call.name(), call.operand(0), call.operand(1)) {
            (Some(sym::DOLLAR), Some(whole), Some(part)) => {
                Ok(Language::call(sym::DOLLAR, [substituted(whole, meaning)?, part.clone()]))
            }
            _ if is_opaque(call) => Ok(code.clone()),
            _ => map_operands(call, &mut |part| substituted(part, meaning)),
        },
        _ => Ok(code.clone()),
    }
}

/// `code` with each call to a user's function replaced by that function's body, where the body is
/// a run of assignments and a result.
pub fn written_out(session: &mut Session, code: &Value, env: &Env) -> Result<Value> {
    written_out_at(session, code, env, 0)
}

fn written_out_at(session: &mut Session, code: &Value, env: &Env, depth: usize) -> Result<Value> {
    let Some(call) = code.as_language().filter(|call| !is_opaque(call)) else {
        return Ok(code.clone());
    };
    if depth < DEEPEST
        && let Some(Value::Closure(closure)) = callee(session, call, env)?
        && let Some(mut body) = Body::new(session, &closure, call, env)
        && let Some(result) = body.run(&closure.definition.body)?
    {
        return written_out_at(session, &result, env, depth + 1);
    }
    map_operands(call, &mut |part| written_out_at(session, part, env, depth))
}

/// A function that is being read as if it ran, with code for the value of each variable. Its
/// methods give `None` for anything that cannot be read so.
struct Body<'a> {
    session: &'a mut Session,
    home: &'a Env,
    caller: &'a Env,
    /// The latest value of a name comes last.
    variables: Vec<(Symbol, Value)>,
    unused_defaults: Vec<(Symbol, Value)>,
    dots: Vec<Argument>,
}

impl<'a> Body<'a> {
    fn new(
        session: &'a mut Session,
        closure: &'a Closure,
        call: &Language,
        caller: &'a Env,
    ) -> Option<Self> {
        let formals = &closure.definition.formals;
        let args: Vec<Arg> = call.arguments.iter().map(|it| Arg::new(it.name, &it.value)).collect();
        let plan = match_arguments(formals, &args).ok()?;
        let (mut variables, mut dots) = (Vec::new(), Vec::new());
        for (&formal, argument) in plan.iter().zip(&call.arguments) {
            match formals.names[formal as usize] {
                sym::DOTS => dots.push(argument.clone()),
                name => variables.push((name, argument.value.clone())),
            }
        }
        let defaults = formals.names.iter().copied().zip(formals.defaults.iter().cloned());
        let unused_defaults = defaults.collect();
        Some(Self { session, home: &closure.env, caller, variables, unused_defaults, dots })
    }

    fn run(&mut self, body: &Value) -> Result<Option<Value>> {
        let statements: Vec<&Value> = match body.as_call_to(sym::BRACE) {
            Some(block) => block.operands().collect(),
            None => vec![body],
        };
        let Some((&last, earlier)) = statements.split_last() else { return Ok(None) };
        for statement in earlier {
            let Some((name, value)) = assignment(statement) else { return Ok(None) };
            let Some(value) = self.read(&value)? else { return Ok(None) };
            self.variables.push((name, value));
        }
        self.read(last.as_call_to("return").and_then(|exit| exit.operand(0)).unwrap_or(last))
    }

    fn read(&mut self, code: &Value) -> Result<Option<Value>> {
        let result = match code {
            Value::Symbol(name) => self.variable(*name)?,
            Value::Language(call) => with_stack(|| self.call(call))?,
            _ => Some(code.clone()),
        };
        Ok(result.filter(is_small))
    }

    fn variable(&mut self, name: Symbol) -> Result<Option<Value>> {
        if let Some((_, value)) = self.variables.iter().rfind(|(own, _)| *own == name) {
            return Ok(Some(value.clone()));
        }
        if let Some(place) = self.unused_defaults.iter().position(|(own, _)| *own == name) {
            let default = std::mem::replace(&mut self.unused_defaults[place].1, Value::Missing);
            let value = if default.is_missing() { None } else { self.read(&default)? };
            self.variables.extend(value.clone().map(|value| (name, value)));
            return Ok(value);
        }
        let Some(binding) = self.home.find(name) else { return Ok(None) };
        if binding.is_missing() {
            return Ok(None);
        }
        let value = self.session.variable(name, self.home)?;
        Ok(Some(value).filter(|value| !matches!(value, Value::Symbol(_) | Value::Language(_))))
    }

    fn call(&mut self, call: &Language) -> Result<Option<Value>> {
        if let (Some(sym::DOLLAR), Some(whole), Some(part)) =
            (call.name(), call.operand(0), call.operand(1))
        {
            let member = |whole| Language::call(sym::DOLLAR, [whole, part.clone()]);
            return Ok(self.read(whole)?.map(member));
        }
        let is_local = self.variables.iter().any(|(name, _)| Some(*name) == call.name());
        let needs_frame = |name: Symbol| ["return", "missing", "UseMethod"].contains(&name.name());
        if is_opaque(call) || is_local || call.name().is_some_and(needs_frame) {
            return Ok(None);
        }
        let Some(function) = callee(self.session, call, self.home)? else { return Ok(None) };
        let seen_by_caller = callee(self.session, call, self.caller)?;
        let keeps_name = seen_by_caller.is_some_and(|seen| seen.identical(&function));
        let mut arguments = Vec::new();
        for Argument { name, value } in &call.arguments {
            if matches!(value, Value::Symbol(sym::DOTS)) {
                arguments.extend(self.dots.iter().cloned());
                continue;
            }
            let Some(value) = self.read(value)? else { return Ok(None) };
            arguments.push(Argument { name: *name, value });
        }
        let function = if keeps_name { call.function.clone() } else { function };
        Ok(Some(Language::new(function, arguments).into()))
    }
}

/// The variable that `x <- value` or `x[chosen] <- value` sets, and code for its new value.
fn assignment(statement: &Value) -> Option<(Symbol, Value)> {
    let call = statement.as_call_to(sym::ASSIGN).or(statement.as_call_to(sym::ASSIGN_EQUALS))?;
    let (target, value) = (call.operand(0)?, call.operand(1)?.clone());
    match target.as_call_to("[").map(|part| &part.arguments[..]) {
        Some([whole, chosen]) if !chosen.value.is_missing() => {
            let operands = [whole.value.clone(), chosen.value.clone(), value];
            Some((whole.value.as_symbol()?, Language::call("replace", operands)))
        }
        _ => Some((target.as_symbol()?, value)),
    }
}

fn is_small(code: &Value) -> bool {
    let mut pending = vec![code];
    for _ in 0..MOST_PARTS {
        match pending.pop() {
            Some(part) => {
                pending.extend(part.as_language().into_iter().flat_map(|it| it.operands()))
            }
            None => return true,
        }
    }
    false
}
