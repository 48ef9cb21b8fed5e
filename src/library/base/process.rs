//! The running program and its surroundings.

use crate::eval::{Builtin, Call};
use crate::value::{Error, Jump, Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("commandArgs(trailingOnly = FALSE)", command_arguments)
        .help("The words of the command line; with trailingOnly, those after the script.")
        .example("commandArgs(trailingOnly = TRUE)"),
    Builtin::new("quit(save = \"default\", status = 0, runLast = TRUE)", quit)
        .help("Ends the session. Nothing is saved.")
        .example("quit()"),
    Builtin::new("q(save = \"default\", status = 0, runLast = TRUE)", quit)
        .help("The same as quit.")
        .example("q()"),
    Builtin::new("interactive()", |call| Ok(call.session.interactive.into()))
        .help("Whether someone is typing at the prompt.")
        .example("interactive()"),
];

fn command_arguments(call: &mut Call) -> Result<Value> {
    let trailing_only = call.arg("trailingOnly")?;
    let words = call.session.command_line.iter().map(String::as_str);
    Ok(if trailing_only {
        Value::texts(words.skip_while(|&word| word != "--args").skip(1))
    } else {
        Value::texts(words)
    })
}

fn quit(call: &mut Call) -> Result<Value> {
    if call.arg::<String>("save")? == "yes" {
        return Err(crate::error!("betahat does not save the workspace on quitting")
            .hint("keep what you need with save() or saveRDS(), then call q()"));
    }
    Err(Error::jump(Jump::Quit(call.arg::<i32>("status")? as u8), Value::Null))
}
