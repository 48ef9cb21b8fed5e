//! The pipes. Each step runs in an environment of its own, where `.` is what came before.

use crate::eval::{Builtin, Call};
use crate::print::deparse::one_line;
use crate::value::{Argument, Definition, Env, Formals, Language, Result, Value, sym};
use crate::{bail, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("%>%(lhs, rhs)", |call| pipe(call, Pipe::Lazy))
        .lazy()
        .transparent()
        .help("Passes the left side to the call on the right: first, or where a dot stands.")
        .example("cars %>% lm(dist ~ speed, data = .) %>% coef()"),
    Builtin::new("%!>%(lhs, rhs)", |call| pipe(call, Pipe::Eager))
        .lazy()
        .transparent()
        .help("Like %>%, but evaluates the left side first.")
        .example("1:3 %!>% sum()"),
    Builtin::new("%T>%(lhs, rhs)", |call| pipe(call, Pipe::Tee))
        .lazy()
        .transparent()
        .help("Like %>%, but passes the left side on, and not the result.")
        .example("1:3 %T>% print() %>% sum()"),
    Builtin::new("%$%(lhs, rhs)", |call| pipe(call, Pipe::Exposing))
        .lazy()
        .transparent()
        .help("Evaluates the right side among the columns of the left.")
        .example("cars %$% cor(speed, dist)"),
    Builtin::new("%<>%(lhs, rhs)", |call| pipe(call, Pipe::Lazy))
        .lazy()
        .transparent()
        .help("Like %>%, and assigns the pipeline's result to its left side.")
        .example("x <- 1:3; x %<>% rev() %>% sqrt(); x"),
];

#[derive(Clone, Copy, PartialEq)]
enum Pipe {
    Lazy,
    Eager,
    Tee,
    Exposing,
}

const PIPES: [&str; 5] = ["%>%", "%!>%", "%T>%", "%$%", "%<>%"];

fn as_pipe(code: &Value) -> Option<&Language> {
    let call = code.as_language().filter(|call| call.arguments.len() == 2)?;
    PIPES.contains(&call.unqualified_name()?.name()).then_some(call)
}

fn is_dot(code: &Value) -> bool {
    matches!(code, Value::Symbol(name) if name.name() == ".")
}

/// The first pipe of a pipeline.
fn first_step(pipeline: &Value) -> Option<&Language> {
    std::iter::successors(as_pipe(pipeline), |step| as_pipe(step.operand(0)?)).last()
}

/// The pipeline with its first step changed.
fn with_first_step(pipeline: &Value, change: &dyn Fn(&mut Language)) -> Value {
    let steps = std::iter::successors(as_pipe(pipeline), |step| as_pipe(step.operand(0)?));
    let mut rebuilt = None;
    for step in Vec::from_iter(steps).into_iter().rev() {
        let mut step = step.clone();
        match rebuilt {
            Some(earlier) => step.arguments[0].value = earlier,
            None => change(&mut step),
        }
        rebuilt = Some(step.into());
    }
    rebuilt.unwrap_or_default()
}

fn pipe(call: &mut Call, kind: Pipe) -> Result<Value> {
    let (step, env) = (call.expr("rhs"), call.env_of("rhs"));
    let Some(input) = call.raw("lhs").map(|lhs| lhs.binding()) else {
        bail!("a pipe needs something on its left")
    };
    if let Some(first) = first_step(call.written) {
        let start = first.arguments[0].value.clone();
        if is_dot(&start) {
            return Ok(as_function(call));
        } else if first.name().is_some_and(|name| name.name() == "%<>%") {
            let plain = call.builtin_named("%>%")?;
            let pipeline = with_first_step(call.written, &|step| step.function = plain.clone());
            return call.eval(&Language::call(sym::ASSIGN, [start, pipeline]));
        }
    }
    let input = if kind == Pipe::Lazy { input } else { call.session.force(input)? };
    let scope = match kind {
        Pipe::Exposing => Env::new(&call.data_env(&input, &env)?),
        _ => Env::new(&env),
    };
    scope.set(".", input.clone());
    let code = if kind == Pipe::Exposing { step } else { with_dot(call, step, &env)? };
    let result = call.eval_in_frame(&code, &scope)?;
    if kind == Pipe::Tee {
        call.session.visible = true;
        return Ok(input);
    }
    Ok(result)
}

/// A pipeline that starts with a dot is a function of that dot.
fn as_function(call: &mut Call) -> Value {
    let input = Language::call(sym::PAREN, [Value::symbol(".")]);
    let body = with_first_step(call.written, &|step| step.arguments[0].value = input.clone());
    call.session.visible = true;
    Definition::new(Formals::new([(".".into(), Value::Missing)]), body)
        .close_over(call.env)
        .with_class(&["fseq", "function"])
}

/// The call that a step stands for.
fn with_dot(call: &mut Call, step: Value, env: &Env) -> Result<Value> {
    let dot = Argument::positional(Value::symbol("."));
    let step = match step.as_call_to(sym::PAREN) {
        Some(_) => call.session.eval(&step, env)?,
        None => step,
    };
    let code = match &step {
        Value::Language(code) => code,
        Value::Symbol(_) | Value::Closure(_) | Value::Builtin(_) => {
            return Ok(Language::new(step, vec![dot]).into());
        }
        _ => bail!("the right side of a pipe must be a call, and is {}", one_line(&step)),
    };
    match code.name() {
        Some(sym::BRACE) => Ok(step),
        Some(sym::NAMESPACE) => Ok(Language::new(step, vec![dot]).into()),
        Some(sym::FUNCTION) => Err(error!("Anonymous functions must be parenthesized.")),
        _ if code.operands().any(is_dot) => Ok(step),
        _ => {
            let mut longer = Language::clone(code);
            longer.arguments.insert(0, dot);
            if let Some(whole) = code.span() {
                let others = (0..code.arguments.len()).filter_map(|i| code.argument_span(i));
                let places = [whole.range.clone()].into_iter().chain(others.map(|it| it.range));
                longer.place(whole, places.collect());
            }
            Ok(longer.into())
        }
    }
}
