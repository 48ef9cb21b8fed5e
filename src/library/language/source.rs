//! Running the code in a file.

use super::code::{file_source, statements};
use super::environments::as_environment;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::print::deparse::Deparser;
use crate::value::{Env, Result, Value, Vector, sym};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "source(file, local = FALSE, echo = FALSE, print.eval = echo, exprs, spaced, \
         verbose = FALSE, prompt.echo = \"> \", max.deparse.length = 150, width.cutoff = 60L, \
         deparseCtrl, chdir = FALSE, catch.aborts = FALSE, encoding, continue.echo = \"+ \", \
         skip.echo = 0, keep.source = FALSE)",
        source,
    )
    .invisible()
    .unsupported(&["verbose", "deparseCtrl", "catch.aborts", "skip.echo"])
    .inert(&["local", "echo", "print.eval", "spaced", "prompt.echo", "max.deparse.length", "width.cutoff", "chdir", "encoding", "continue.echo", "keep.source"])
    .help("Runs the code in a file. Values are printed only with echo or print.eval.")
    .example("source(exprs = expression(x <- 2, x^2), echo = TRUE)"),
    Builtin::new("withAutoprint(exprs)", |call| {
        let code = call.expr("exprs");
        let statements: Vec<Value> = match code.as_call_to(sym::BRACE) {
            Some(block) => block.operands().cloned().collect(),
            None => vec![code.clone()],
        };
        let env = Value::from(call.env.clone());
        call.invoke("source", args!["exprs" => statements, "local" => env, "echo" => true, "max.deparse.length" => f64::INFINITY])
    })
    .lazy()
    .invisible()
    .help("Runs a block as the prompt would, showing each statement and its value.")
    .example("withAutoprint({ x <- 2; x + 1 })"),
    Builtin::new("dget(file, keep.source = FALSE)", |call| {
        let code = statements(&file_source(call)?, usize::MAX)?;
        call.eval_in_frame(&code, &Env::new(&call.session.global))
    })
    .inert(&["keep.source"])
    .help("Reads a value that dput wrote.")
    .example("path <- tempfile(); dput(1:3, path); dget(path)"),
];

fn source(call: &mut Call) -> Result<Value> {
    let code: Vector<Value> = match call.optional("exprs")? {
        Some(code) => code,
        None => statements(&file_source(call)?, usize::MAX)?.into_vector()?,
    };
    let folder = match call.optional::<Value>("file")? {
        Some(file) if call.arg("chdir")? => call.invoke("dirname", args![file])?,
        _ => return run(call, &code),
    };
    let previous = call.invoke("setwd", args![folder])?;
    let result = run(call, &code);
    call.invoke("setwd", args![previous]).and(result)
}

fn run(call: &mut Call, code: &[Value]) -> Result<Value> {
    let env = match call.value("local")? {
        env @ Value::Environment(_) => as_environment(call, &env)?,
        _ if call.arg("local")? => call.env.clone(),
        _ => call.session.global.clone(),
    };
    let echoes: bool = call.arg("echo")?;
    let prints = call.given("print.eval")?.unwrap_or(echoes);
    let mut last = Value::Null;
    for statement in code {
        if echoes {
            echo(call, statement)?;
        }
        let value = call.eval_in_frame(statement, &env)?;
        let visible = call.session.visible;
        if prints && visible {
            call.print(&value)?;
        }
        last = Value::record([("value", value), ("visible", visible.into())]);
    }
    Ok(last)
}

fn echo(call: &mut Call, statement: &Value) -> Result<()> {
    let (prompt, continued): (String, String) =
        (call.arg("prompt.echo")?, call.arg("continue.echo")?);
    let lines = Deparser::with_cutoff(call.arg("width.cutoff")?).lines(statement);
    let mut text = prompt + &lines.join(&format!("\n{continued}"));
    if let Some((end, _)) = text.char_indices().nth(call.arg::<f64>("max.deparse.length")? as usize)
    {
        text.truncate(end);
        text += if text.matches('"').count() % 2 == 1 {
            " ...\" ... [TRUNCATED] "
        } else {
            " .... [TRUNCATED] "
        };
    }
    let spaced = call.optional("spaced")?.unwrap_or(call.supplied("file"));
    call.write(&format!("{}{text}\n", if spaced { "\n" } else { "" }))
}
