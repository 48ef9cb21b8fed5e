//! `deriv`: code that computes a value with its gradient, and each shared part only once.

use super::calls::formals_of;
use super::code::each_name;
use super::derivative::{derivative, is_constant};
use crate::bail;
use crate::eval::{Builtin, Call};
use crate::system::{interrupt, with_stack};
use crate::value::{Definition, Formals, Language, Result, Symbol, Text, Value, Vector, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "deriv(expr, namevec, function.arg = NULL, tag = \".expr\", hessian = FALSE, ...)",
        deriv,
    )
    .dispatching()
    .help("Code, or a function, that computes a formula's value and its gradient.")
    .example("deriv(~ a * exp(b * x), c(\"a\", \"b\"))"),
    Builtin::new(
        "deriv3(expr, namevec, function.arg = NULL, tag = \".expr\", hessian = TRUE, ...)",
        deriv,
    )
    .dispatching()
    .help("Like deriv, with second derivatives too.")
    .example("deriv3(~ a * exp(b * x), c(\"a\", \"b\"))"),
];

/// The distinct calls met so far, each written in terms of earlier ones.
struct Parts {
    tag: String,
    parts: Vec<Part>,
}

struct Part {
    name: Symbol,
    code: Value,
    uses: usize,
}

impl Parts {
    /// What stands for `code`: the name of its part, or itself if it is no call.
    fn add(&mut self, code: &Value) -> Result<Value> {
        let Some(call) = code.as_language() else { return Ok(code.clone()) };
        if let (Some(sym::PAREN), Some(inner)) = (call.name(), call.operand(0)) {
            return with_stack(|| self.add(inner));
        }
        let code = call.map_parts(|part| self.add(part))?;
        interrupt::poll()?;
        if let Some(known) = self.parts.iter().find(|part| part.code.identical(&code)) {
            return Ok(known.name.into());
        }
        let name = Symbol::new(&format!("{}{}", self.tag, self.parts.len() + 1));
        self.count_uses(&code);
        self.parts.push(Part { name, code, uses: 0 });
        Ok(name.into())
    }

    fn count_uses(&mut self, code: &Value) {
        each_name(code, false, &mut |name| {
            self.parts.iter_mut().filter(|part| part.name == name).for_each(|part| part.uses += 1);
        });
    }

    /// Like [`Self::add`], for code whose value is stored.
    fn result(&mut self, code: &Value) -> Result<Value> {
        self.add(code).inspect(|stand_in| self.count_uses(stand_in))
    }

    /// `code` with the parts that are used only once written out.
    fn inlined(&self, code: &Value) -> Result<Value> {
        match code {
            Value::Language(call) => call.map_parts(|part| self.inlined(part)),
            Value::Symbol(name) => {
                match self.parts.iter().find(|part| part.name == *name && part.uses < 2) {
                    Some(part) => self.inlined(&part.code),
                    None => Ok(code.clone()),
                }
            }
            _ => Ok(code.clone()),
        }
    }
}

fn assignment(target: Value, value: Value) -> Value {
    Language::call(sym::ASSIGN, [target, value])
}

/// `array[, "a", "b"]`.
fn slice(array: &str, names: &[&Text]) -> Value {
    let names = names.iter().map(|&name| name.clone().into());
    Language::call(sym::INDEX, [Value::symbol(array), Value::Missing].into_iter().chain(names))
}

/// The statement that makes an array of zeros, with `order` dimensions for the variables.
fn zeros(array: &str, names: &[Text], order: usize) -> Value {
    let led_by = |first: Value, each: Value| std::iter::once(first).chain(vec![each; order]);
    let rows = Language::call("length", [Value::symbol(".value")]);
    let labels = Language::call("c", names.iter().cloned().map(Value::from));
    let extents = Language::call("c", led_by(rows, names.len().into()));
    let dimnames = Language::call("list", led_by(Value::Null, labels));
    assignment(Value::symbol(array), Language::call("array", [0.0.into(), extents, dimnames]))
}

fn program(code: &Value, names: &[Text], tag: String, with_hessian: bool) -> Result<Value> {
    let mut parts = Parts { tag, parts: Vec::new() };
    let mut steps = vec![assignment(Value::symbol(".value"), parts.result(code)?)];
    let arrays = &[(".grad", "gradient"), (".hessian", "hessian")][..=usize::from(with_hessian)];
    steps.extend(arrays.iter().zip(1..).map(|((array, _), order)| zeros(array, names, order)));
    for (i, a) in names.iter().enumerate() {
        let first = derivative(code, a.as_str().into())?;
        steps.push(assignment(slice(".grad", &[a]), parts.result(&first)?));
        for b in names[i..].iter().filter(|_| with_hessian) {
            interrupt::poll()?;
            let second = derivative(&first, b.as_str().into())?;
            if first.as_language().is_some() || !is_constant(&second, 0.0) {
                let second = parts.result(&second)?;
                let mirrored =
                    if a == b { second } else { assignment(slice(".hessian", &[b, a]), second) };
                steps.push(assignment(slice(".hessian", &[a, b]), mirrored));
            }
        }
    }
    steps.extend(arrays.iter().map(|&(array, attribute)| {
        let target = Language::call("attr", [Value::symbol(".value"), attribute.into()]);
        assignment(target, Value::symbol(array))
    }));
    steps.push(Value::symbol(".value"));
    let shared = parts.parts.iter().filter(|part| part.uses > 1);
    let shared = shared.map(|part| assignment(part.name.into(), part.code.clone()));
    parts.inlined(&Language::call(sym::BRACE, shared.chain(steps)))
}

fn deriv(call: &mut Call) -> Result<Value> {
    let expr = call.value("expr")?;
    let code = match (&expr, expr.as_call_to(sym::TILDE)) {
        (Value::Expressions(statements), _) => statements.cycled(0),
        (_, Some(formula)) => formula.operands().next_back().into(),
        _ => expr,
    };
    let names: Vector<Text> = call.arg("namevec")?;
    if names.is_empty() {
        bail!("invalid variable names");
    }
    let body = program(&code, &names, call.arg("tag")?, call.arg("hessian")?)?;
    let without_defaults = |names: &[Text]| {
        Formals::new(names.iter().map(|name| (name.as_str().into(), Value::Missing)))
    };
    let formals = match call.value("function.arg")? {
        Value::Texts(parameters) => without_defaults(&parameters),
        model if model.is_function() => formals_of(call, &model)?,
        wanted if wanted.is_true() => without_defaults(&names),
        _ => return Ok(Value::Expressions(vec![body].into())),
    };
    Ok(Definition::new(formals, body).close_over(&call.session.global))
}
