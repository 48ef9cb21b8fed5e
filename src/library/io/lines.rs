//! Reading and writing whole lines, and diverting output.

use super::compression::Compression;
use super::connections::{self, Place, STDERR, STDIN, STDOUT, State};
use super::input::Input;
use super::output::write_to;
use crate::eval::{Builtin, Call, Diversion, describe};
use crate::value::{Result, Text, Value};
use crate::{args, bail, error};
use std::io::Write;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("writeLines(text, con = stdout(), sep = \"\\n\", useBytes = FALSE)", write_lines)
        .invisible()
        .help("Writes strings, one to a line, to the console or a file.")
        .example("writeLines(c(\"one\", \"two\"))"),
    Builtin::new("readLines(con = stdin(), n = -1L, ok = TRUE, warn = TRUE, encoding = \"unknown\", skipNul = FALSE)", read_lines)
        .help("The lines of a file, as strings.")
        .example("writeLines(c(\"one\", \"two\"), \"a.txt\"); readLines(\"a.txt\")"),
    Builtin::new("readline(prompt = \"\")", read_answer)
        .help("Asks for a line at the prompt. In a script the answer is \"\".")
        .example("readline(\"Name: \")"),
    Builtin::new("sink(file = NULL, append = FALSE, type = c(\"output\", \"message\"), split = FALSE)", sink)
        .invisible()
        .help("Sends output to a file until sink() is called with no file.")
        .example("sink(\"a.txt\"); print(1:3); sink()"),
    Builtin::new("sink.number(type = c(\"output\", \"message\"))", |call| match call.choice("type")? {
        "output" => Ok(call.session.console.diversions.len().into()),
        _ => Ok(STDERR.into()),
    })
    .help("How many diversions of output are in force.")
    .example("sink.number()"),
];

/// The first line of `text` without its line end, which may be of any system, and the rest.
pub fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    (line, rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or(rest))
}

pub fn to_text(utf8: &[u8]) -> Text {
    str::from_utf8(utf8).map_or_else(|_| String::from_utf8_lossy(utf8).as_ref().into(), Text::from)
}

fn write_lines(call: &mut Call) -> Result<Value> {
    let text = call.value("text")?;
    let Some(lines) = text.elements::<Text>() else {
        return Err(error!("can only write character objects")
            .hint(format!("text is {}; as.character() converts it", describe(&text))));
    };
    let end: String = call.arg("sep")?;
    let text: String = lines.iter().flat_map(|line| [line.as_str(), &end]).collect();
    let target = call.given("con")?.unwrap_or_else(|| "".into());
    write_to(call, &target, &text, false).map(|()| Value::Null)
}

/// Lines from standard input, each taken as soon as it is there.
fn typed_lines(call: &mut Call, most: usize) -> Result<Vec<Text>> {
    call.session.console.flush()?;
    let lines = std::io::stdin().lines().take(most).map(|line| line.map(Text::from));
    lines.collect::<std::io::Result<_>>().map_err(|cause| error!("cannot read the input: {cause}"))
}

fn read_lines(call: &mut Call) -> Result<Value> {
    let source = call.value("con")?;
    let wanted = Some(call.arg::<f64>("n")?).filter(|&n| n >= 0.0).map(|n| n as usize);
    let lines = match wanted {
        Some(most) if connections::number(&source) == Some(STDIN) => typed_lines(call, most)?,
        _ => {
            let input = Input::open(call, &source, None)?;
            let (mut lines, mut rest) = (Vec::new(), input.rest());
            let skip_nul = call.arg("skipNul")?;
            while !rest.is_empty() && wanted != Some(lines.len()) {
                let line;
                (line, rest) = split_line(rest);
                lines.push(match memchr::memchr(0, line) {
                    None => to_text(line),
                    Some(_) if skip_nul => to_text(line).as_str().replace('\0', "").into(),
                    Some(end) => {
                        call.warn(format!(
                            "line {} appears to contain an embedded nul",
                            lines.len() + 1
                        ))?;
                        to_text(&line[..end])
                    }
                });
            }
            input.consume(input.rest().len() - rest.len());
            lines
        }
    };
    if wanted.is_some_and(|wanted| lines.len() < wanted) && !call.arg::<bool>("ok")? {
        bail!("too few lines read in readLines");
    }
    Ok(lines.into())
}

fn read_answer(call: &mut Call) -> Result<Value> {
    let prompt: String = call.arg("prompt")?;
    call.write(&prompt)?;
    if !call.session.interactive {
        return call.write("\n").map(|()| "".into());
    }
    Ok(typed_lines(call, 1)?.first().map_or("", |line| line.as_str().trim()).into())
}

fn sink(call: &mut Call) -> Result<Value> {
    let target = call.value("file")?;
    if call.choice("type")? == "message" {
        let ends = target.is_null() || connections::number(&target) == Some(STDERR);
        call.session.console.message_sink =
            if ends { None } else { Some(opened_sink(call, &target)?) };
    } else if !target.is_null() {
        let diversion = if call.arg("split")? { Diversion::Split } else { Diversion::Sink };
        let sink = opened_sink(call, &target)?;
        call.session.console.diversions.push(diversion(sink));
    } else if call
        .session
        .console
        .diversions
        .pop_if(|last| !matches!(last, Diversion::Captured(_)))
        .is_none()
    {
        call.warn("no sink to remove")?;
    }
    Ok(Value::Null)
}

fn opened_sink(call: &mut Call, target: &Value) -> Result<Box<dyn Write>> {
    let mode = if call.arg("append")? { "a" } else { "w" };
    let state = match (target.as_str(), connections::number(target)) {
        (Some(path), _) => connections::opened(call, path, Place::File(Compression::None), mode)?,
        (_, Some(STDOUT | STDERR)) => {
            bail!("betahat does not support a sink to a standard connection")
        }
        _ => {
            if matches!(connections::find(call, target)?.state, State::Closed) {
                call.invoke("open", args![target, mode])?;
            }
            connections::find(call, target)?.state.clone()
        }
    };
    let State::Writing(output) = state else { bail!("cannot write to connection") };
    Ok(Box::new(output))
}
