//! Saving values in R's own files, and loading them.

use super::compression::Compression;
use super::disk::cannot_write;
use super::input::{Input, read_bytes};
use super::output::write_with;
use super::rds::{self, Writer};
use crate::eval::{Builtin, Call};
use crate::print::deparse::as_text;
use crate::system::interrupt;
use crate::value::{Argument, Env, Result, Symbol, Text, Value, Vector};
use crate::{args, bail, error};
use std::io::{self, Write};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "serialize(object, connection, ascii = FALSE, xdr = TRUE, version = NULL, \
         refhook = NULL)",
        |call| Ok(Writer::one_value(&call.value("object")?, version(call)?, call.session)?.into()),
    )
    .unsupported(&["connection", "ascii", "xdr", "refhook"])
    .help("The bytes that saveRDS would write, before compression. The connection must be NULL.")
    .example("unserialize(serialize(1:3, NULL))"),
    Builtin::new("unserialize(connection, refhook = NULL)", |call| {
        match call.value("connection")? {
            Value::Raws(bytes) => rds::read(&bytes, call.session),
            connection => call.invoke("readRDS", args![connection]),
        }
    })
    .unsupported(&["refhook"])
    .help("The value that serialize turned into bytes.")
    .example("unserialize(serialize(1:3, NULL))"),
    Builtin::new(
        "saveRDS(object, file = \"\", ascii = FALSE, version = NULL, compress = TRUE, \
         refhook = NULL)",
        save_value,
    )
    .unsupported(&["ascii", "refhook"])
    .invisible()
    .help("Saves one value in a file that GNU R can read too.")
    .example("saveRDS(cars, \"cars.rds\")"),
    Builtin::new("readRDS(file, refhook = NULL)", read_value)
        .unsupported(&["refhook"])
        .help("The value that saveRDS saved.")
        .example("saveRDS(1:3, \"a.rds\"); readRDS(\"a.rds\")"),
    Builtin::new(
        "save(..., list = character(), file = stop(\"'file' must be specified\"), \
         ascii = FALSE, version = NULL, envir = parent.frame(), compress = TRUE, \
         compression_level, eval.promises = TRUE, precheck = TRUE)",
        save,
    )
    .lazy()
    .unsupported(&["ascii", "compression_level", "eval.promises"])
    .invisible()
    .inert(&["envir", "precheck"])
    .help("Saves variables, with their names, in a file that GNU R can load too.")
    .example("x <- 1:3; save(x, file = \"work.RData\")"),
    Builtin::new(
        "save.image(file = \".RData\", version = NULL, ascii = FALSE, compress = TRUE, \
         safe = TRUE)",
        |call| {
            let global = call.session.global.clone();
            save_variables(call, global.names(), &global)
        },
    )
    .unsupported(&["ascii"])
    .invisible()
    .inert(&["safe"])
    .help("Saves all your variables.")
    .example("x <- 1:3; save.image(\"work.RData\")"),
    Builtin::new("load(file, envir = parent.frame(), verbose = FALSE)", load)
        .invisible()
        .help("Brings back the variables that save saved, and gives their names.")
        .example("x <- 1:3; save(x, file = \"work.RData\"); print(load(\"work.RData\"))"),
];

fn version(call: &mut Call) -> Result<i32> {
    match call.optional("version")?.unwrap_or(3) {
        version @ (2 | 3) => Ok(version),
        other => bail!("version {other} not supported"),
    }
}

fn write(call: &mut Call, bytes: &[u8]) -> Result<Value> {
    let file = call.value("file")?;
    let compression = match (file.as_str(), call.value("compress")?.as_str()) {
        (Some(""), _) => bail!("'file' must be non-empty string"),
        // A connection does its own compressing.
        (None, _) => Compression::None,
        (_, Some("gzip")) => Compression::Gzip,
        (_, Some("bzip2")) => Compression::Bzip2,
        (_, Some("xz")) => Compression::Xz,
        _ if call.arg("compress")? => Compression::Gzip,
        _ => Compression::None,
    };
    write_with(call, &file, false, &mut |out| {
        let written = compression.write(bytes, &mut UntilInterrupted(out));
        interrupt::poll()?;
        written.map_err(cannot_write)
    })?;
    Ok(Value::Null)
}

/// Fails once the user interrupts, which stops a compressor that writes to it.
struct UntilInterrupted<'a>(&'a mut dyn Write);

impl Write for UntilInterrupted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        interrupt::poll().map_err(|_| io::ErrorKind::Other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn save_value(call: &mut Call) -> Result<Value> {
    let bytes = Writer::one_value(&call.value("object")?, version(call)?, call.session)?;
    write(call, &bytes)
}

fn save(call: &mut Call) -> Result<Value> {
    let listed = call.given::<Vector<Text>>("list")?.unwrap_or_default();
    let names = listed.iter().cloned().chain(call.raw_dots().map(|arg| as_text(arg.expr())));
    let names: Vec<Symbol> = names.map(|name| Symbol::new(name.as_str())).collect();
    if names.is_empty() && !call.supplied("list") {
        call.warn("nothing specified to be save()d")?;
    }
    if !call.supplied("file") {
        return Err(
            error!("'file' must be specified").hint("name it, as in save(x, file = \"x.RData\")")
        );
    }
    let env = call.arg("envir")?;
    save_variables(call, names, &env)
}

fn save_variables(call: &mut Call, names: Vec<Symbol>, env: &Env) -> Result<Value> {
    let variable = |name| match env.find(name) {
        Some(value) => Ok((name, call.session.force(value)?)),
        None => bail!("object ‘{name}’ not found"),
    };
    let variables: Vec<_> = names.into_iter().map(variable).collect::<Result<_>>()?;
    let bytes = Writer::workspace(&variables, version(call)?, call.session)?;
    write(call, &bytes)
}

/// What follows the line that marks a file of variables.
fn workspace(bytes: &[u8]) -> Option<&[u8]> {
    match bytes {
        [b'R', b'D', _, b'2' | b'3', b'\n', rest @ ..]
        | [b'R', b'D', b'A', _, b'\r', b'\n', rest @ ..] => Some(rest),
        _ => None,
    }
}

fn read_value(call: &mut Call) -> Result<Value> {
    let file = call.value("file")?;
    let input = Input::undecoded(call, &file)?;
    if workspace(input.rest()).is_some() {
        return Err(
            error!("unknown input format").hint("save() wrote this file, so load() reads it")
        );
    }
    let (value, length) = rds::read_leading(input.rest(), call.session)?;
    input.consume(length);
    Ok(value)
}

fn load(call: &mut Call) -> Result<Value> {
    let (file, env): (Value, Env) = (call.value("file")?, call.arg("envir")?);
    let bytes = read_bytes(call, &file)?;
    let refusal = || {
        error!("bad restore file magic number (file may be corrupted) -- no data loaded").hint(
            "load() reads what save() wrote; readRDS(), read.csv() and source() read other files",
        )
    };
    let saved = rds::read(workspace(&bytes).ok_or_else(refusal)?, call.session)?;
    let named = |Argument { name, value }| Some((name?, value));
    let variables: Option<Vec<_>> = Argument::from_list(&saved)?.into_iter().map(named).collect();
    let variables = variables.ok_or_else(refusal)?;
    if call.arg("verbose")? {
        let lines: String = variables.iter().map(|(name, _)| format!("  {name}\n")).collect();
        call.write(&format!("Loading objects:\n{lines}"))?;
    }
    // One locked variable keeps all from being loaded, so that the file is never half there.
    variables.iter().try_for_each(|(name, _)| env.check_unlocked(*name))?;
    variables.iter().for_each(|(name, value)| env.set(*name, value.clone()));
    Ok(Value::texts(variables.iter().map(|(name, _)| *name)))
}
