//! Writing values as the code that would make them.

use super::write_to;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::language::code::deparser;
use crate::print::deparse::Deparser;
use crate::print::text::backticked;
use crate::value::{Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("dput(x, file = \"\", control)", dput)
        .invisible()
        .help("Writes the code that would make a value.")
        .example("dput(c(a = 1, b = 2))"),
    Builtin::new(
        "dump(list, file = \"dumpdata.R\", append = FALSE, control = \"all\", \
         envir = parent.frame(), evaluate = TRUE)",
        dump,
    )
    .unsupported(&["evaluate"])
    .invisible()
    .inert(&["control"])
    .help("Writes the assignments that would make some variables again.")
    .example("n <- 3; dump(\"n\", \"\")"),
];

fn dput(call: &mut Call) -> Result<Value> {
    let (x, file) = (call.value("x")?, call.value("file")?);
    let lines = deparser(call, Deparser::default().cutoff)?.lines(&x);
    if file.as_str() == Some("") {
        call.write(&(lines.join("\n") + "\n"))?;
    } else {
        call.invoke("writeLines", args![Value::texts(lines), file])?;
    }
    Ok(x)
}

fn dump(call: &mut Call) -> Result<Value> {
    let (names, env): (Vector<Text>, _) = (call.arg("list")?, call.arg("envir")?);
    let mut text = String::new();
    for name in names.iter().map(Text::as_str) {
        let lines = deparser(call, 70)?.lines(&call.session.variable(name.into(), &env)?);
        text += &format!("{} <-\n{}\n", backticked(name), lines.join("\n"));
    }
    let (file, append) = (call.value("file")?, call.arg("append")?);
    write_to(call, &file, &text, append).map(|()| names.into())
}
