//! Reading and writing whole lines, and diverting output.

use super::compression::Compression;
use super::connections::{self, Place, STDERR, STDIN, STDOUT, State};
use super::input::{Extent, Input, marked_encoding};
use super::output::{write_to, written_encoding};
use super::typed::{ScriptLines, terminal_lines};
use crate::eval::{Builtin, Call, Diversion, describe};
use crate::value::{Result, Text, Value, Vector};
use crate::{args, bail, error};
use std::io::Write;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("writeLines(text, con = stdout(), sep = \"\\n\", useBytes = FALSE)", write_lines)
        .invisible()
        .inert(&["useBytes"])
        .help("Writes strings, one to a line, to the console or a file.")
        .example("writeLines(c(\"one\", \"two\"))"),
    Builtin::new(
        "readLines(con = stdin(), n = -1L, ok = TRUE, warn = TRUE, encoding = \"unknown\", \
         skipNul = FALSE)",
        read_lines,
    )
    .inert(&["ok", "warn", "encoding", "skipNul"])
    .help("The lines of a file, as strings.")
    .example("writeLines(c(\"one\", \"two\"), \"a.txt\"); readLines(\"a.txt\")"),
    Builtin::new("pushBack(data, connection, newLine = TRUE)", push_back)
        .invisible()
        .help("Puts lines back on an open connection, to be read next.")
        .example("con <- textConnection(\"b\"); pushBack(\"a\", con); readLines(con)"),
    Builtin::new("readChar(con, nchars)", read_characters)
        .help("Reads strings of the given lengths.")
        .example("writeLines(\"abc\", \"a.txt\"); readChar(\"a.txt\", c(1, 2))"),
    Builtin::new("readline(prompt = \"\")", read_answer)
        .help("Asks for a line at the prompt. In a script the answer is \"\".")
        .example("readline(\"Name: \")"),
    Builtin::new(
        "sink(file = NULL, append = FALSE, type = c(\"output\", \"message\"), split = FALSE)",
        sink,
    )
    .invisible()
    .inert(&["append", "split"])
    .help("Sends output to a file until sink() is called with no file.")
    .example("sink(\"a.txt\"); print(1:3); sink()"),
    Builtin::new("sink.number(type = c(\"output\", \"message\"))", |call| {
        match call.choice("type")? {
            "output" => Ok(call.session.console.diversions.len().into()),
            _ => Ok(STDERR.into()),
        }
    })
    .help("How many diversions of output are in force.")
    .example("sink.number()"),
];

/// The first line of `text` without its line end, which may be of any system, and the rest.
pub fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    (line, rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or(rest))
}

/// Each line of `text`, without its end.
pub fn lines_of(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (line, rest) = (!text.is_empty()).then(|| split_line(text))?;
        text = rest;
        Some(line)
    })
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

fn read_lines(call: &mut Call) -> Result<Value> {
    let source = call.value("con")?;
    let wanted = Some(call.arg::<f64>("n")?).filter(|&n| n >= 0.0).map(|n| n as usize);
    let (encoding, skip_nul) = (marked_encoding(call)?, call.arg("skipNul")?);
    let is_console = connections::number(&source) == Some(STDIN);
    let in_script = is_console.then(|| call.session.state::<ScriptLines>().rest()).flatten();
    let lines = match (wanted, in_script) {
        (Some(most), None) if is_console => terminal_lines(call, most)?,
        (_, in_script) => {
            let extent = wanted.map_or(Extent::All, Extent::Lines);
            let open = || Input::open_part(call, &source, encoding.as_deref(), extent);
            let input = in_script.map_or_else(open, Ok)?;
            let (mut lines, mut rest) = (Vec::new(), input.rest());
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

fn push_back(call: &mut Call) -> Result<Value> {
    let (lines, source): (Vector<Text>, _) = (call.arg("data")?, call.value("connection")?);
    if !matches!(connections::find(call, &source)?.state, State::Reading(_)) {
        bail!("can only push back on open readable connections");
    }
    let end = if call.arg("newLine")? { "\n" } else { "" };
    let mut text =
        String::from_iter(lines.iter().flat_map(|line| [line.as_str(), end])).into_bytes();
    let input = Input::open_part(call, &source, None, Extent::Lines(1))?;
    text.extend(input.rest());
    input.replaced(call, &source, text);
    Ok(Value::Null)
}

fn read_characters(call: &mut Call) -> Result<Value> {
    let (source, counts): (_, Vector<i32>) = (call.value("con")?, call.arg("nchars")?);
    let input = Input::open(call, &source, None)?;
    let mut pieces = Vec::new();
    for &count in counts.iter().take_while(|_| !input.rest().is_empty()) {
        let Ok(count) = usize::try_from(count) else { bail!("invalid 'nchars' argument") };
        let rest = input.rest();
        // A UTF-8 character starts at any byte that is not 10xxxxxx.
        let end =
            (0..rest.len()).filter(|&i| rest[i] >> 6 != 0b10).nth(count).unwrap_or(rest.len());
        pieces.push(to_text(&rest[..end]));
        input.consume(end);
    }
    Ok(pieces.into())
}

fn read_answer(call: &mut Call) -> Result<Value> {
    let prompt: String = call.arg("prompt")?;
    call.write(&prompt)?;
    if !call.session.interactive {
        return call.write("\n").map(|()| "".into());
    }
    Ok(terminal_lines(call, 1)?.first().map_or("", |line| line.as_str().trim()).into())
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
            if written_encoding(connections::find(call, target)?.encoding.as_deref())?.is_some() {
                bail!("betahat does not support a sink in any encoding but UTF-8");
            } else if matches!(connections::find(call, target)?.state, State::Closed) {
                call.invoke("open", args![target, mode])?;
            }
            connections::find(call, target)?.state.clone()
        }
    };
    let State::Writing(output) = state else { bail!("cannot write to connection") };
    Ok(Box::new(output))
}
