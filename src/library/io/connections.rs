//! Connections: files, addresses and text that stay open between calls.

use super::compression::Compression;
use super::disk::{cannot_write, expanded, without_scheme};
use super::input::{Input, failed_to_open};
use super::output::{Output, written_encoding};
use super::web;
use crate::eval::{Builtin, Call, Session, describe};
use crate::value::{Dimnames, Env, Result, Symbol, Text, Value, Vector};
use crate::{bail, error};
use std::fs::{File, OpenOptions};
use std::io::Write;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "file(description = \"\", open = \"\", blocking = TRUE, encoding = \"native.enc\", \
         raw = FALSE, method = \"default\")",
        |call| connect(call, Compression::None),
    )
    .unsupported(&["blocking"])
    .inert(&["raw", "method"])
    .help("A connection to a file, for reading or writing it a piece at a time.")
    .example("out <- file(\"a.txt\", \"w\"); writeLines(\"one\", out); close(out)"),
    Builtin::new(
        "gzfile(description, open = \"\", encoding = \"native.enc\", compression = 6)",
        |call| connect(call, Compression::Gzip),
    )
    .unsupported(&["compression"])
    .help("A connection to a file that is compressed with gzip.")
    .example("writeLines(\"one\", gzfile(\"a.gz\")); readLines(\"a.gz\")"),
    Builtin::new(
        "bzfile(description, open = \"\", encoding = \"native.enc\", compression = 9)",
        |call| connect(call, Compression::Bzip2),
    )
    .unsupported(&["compression"])
    .help("A connection to a file that is compressed with bzip2.")
    .example("writeLines(\"one\", bzfile(\"a.bz2\")); readLines(\"a.bz2\")"),
    Builtin::new(
        "xzfile(description, open = \"\", encoding = \"native.enc\", compression = 6)",
        |call| connect(call, Compression::Xz),
    )
    .unsupported(&["compression"])
    .help("A connection to a file that is compressed with xz.")
    .example("writeLines(\"one\", xzfile(\"a.xz\")); readLines(\"a.xz\")"),
    Builtin::new(
        "url(description, open = \"\", blocking = TRUE, encoding = \"native.enc\", \
         method = \"default\", headers = NULL)",
        connect_to_address,
    )
    .unsupported(&["blocking", "headers"])
    .inert(&["method"])
    .help("A connection to a web address.")
    .example("writeLines(\"one\", \"a.txt\"); readLines(url(\"file://a.txt\"))"),
    Builtin::new("gzcon(con, level = 6, allowNonCompressed = TRUE, text = FALSE)", unpacking)
        .inert(&["level", "allowNonCompressed", "text"])
        .help("A connection that unpacks what it reads, as every connection here does.")
        .example("writeLines(\"one\", gzfile(\"a.gz\")); readLines(gzcon(file(\"a.gz\", \"rb\")))"),
    Builtin::new(
        "textConnection(object, open = \"r\", local = FALSE, name, encoding)",
        text_connection,
    )
    .inert(&["local", "encoding"])
    .help("A connection that reads strings as lines, or writes lines to a variable.")
    .example("readLines(textConnection(\"a\\nb\"))"),
    Builtin::new("textConnectionValue(con)", text_connection_value)
        .help("The lines that a text connection has been given.")
        .example(
            "out <- textConnection(NULL, \"w\"); writeLines(\"a\", out); \
             textConnectionValue(out)",
        ),
    Builtin::new("stdin()", |_| Ok(handle(STDIN, "terminal")))
        .help("The connection to standard input.")
        .example("class(stdin())"),
    Builtin::new("stdout()", |_| Ok(handle(STDOUT, "terminal")))
        .help("The connection to standard output.")
        .example("writeLines(\"result\", stdout())"),
    Builtin::new("stderr()", |_| Ok(handle(STDERR, "terminal")))
        .help("The connection to standard error.")
        .example("writeLines(\"remark\", stderr())"),
    Builtin::generic("open(con, ...)")
        .help("Opens a connection: \"r\" to read, \"w\" to write, \"a\" to append.")
        .example("out <- file(\"a.txt\"); open(out, \"w\"); close(out)"),
    Builtin::new("open.connection(con, open = \"r\", blocking = TRUE, ...)", open_connection)
        .unsupported(&["blocking"])
        .invisible(),
    Builtin::generic("close(con, ...)")
        .help("Finishes with a connection.")
        .example("close(textConnection(\"a\"))"),
    Builtin::new("close.connection(con, type = \"rw\", ...)", close).invisible().inert(&["type"]),
    Builtin::new("closeAllConnections()", |call| close_all(call.session).map(|()| Value::Null))
        .invisible()
        .help("Ends every sink and closes every connection.")
        .example("closeAllConnections()"),
    Builtin::new("isOpen(con, rw = \"\")", is_open)
        .help("Whether a connection is open.")
        .example("isOpen(stdout())"),
    Builtin::new("flush(con)", flush)
        .invisible()
        .dispatching()
        .help("Writes out what a connection holds back.")
        .example("flush(stdout())"),
    Builtin::new("flush.console()", |call| call.session.console.flush().map(|()| Value::Null))
        .invisible()
        .help("Shows any output that is held back.")
        .example("flush.console()"),
    Builtin::new("print.connection(x, ...)", print).invisible(),
];

pub const STDIN: usize = 0;
pub const STDOUT: usize = 1;
pub const STDERR: usize = 2;
const FIRST_FREE: usize = 3;

pub struct Connection {
    /// A path or an address.
    pub description: String,
    pub place: Place,
    pub encoding: Option<String>,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// Written with this compression.
    File(Compression),
    Web,
    Text,
}

#[derive(Clone)]
pub enum State {
    /// Each use opens it, and closes it again.
    Closed,
    /// Its text is loaded on first use.
    Reading(Option<Input>),
    Writing(Output),
}

#[derive(Default)]
struct Connections(Vec<Option<Connection>>);

fn handle(number: usize, class: &str) -> Value {
    Value::from(number).with_class(&[class, "connection"])
}

/// A connection's number, if `value` is one.
pub fn number(value: &Value) -> Option<usize> {
    usize::try_from(value.first::<i32>().filter(|_| value.inherits("connection"))?).ok()
}

fn slot<'a>(call: &'a mut Call, value: &Value) -> Result<&'a mut Option<Connection>> {
    let Some(number) = number(value) else {
        return Err(error!("'file' must be a character string or connection")
            .hint(format!("it is {}", describe(value))));
    };
    let slots = &mut call.session.state::<Connections>().0;
    slots.get_mut(number.wrapping_sub(FIRST_FREE)).ok_or_else(|| error!("invalid connection"))
}

pub fn find<'a>(call: &'a mut Call, value: &Value) -> Result<&'a mut Connection> {
    let closed = || error!("invalid connection").hint("it has been closed");
    slot(call, value)?.as_mut().ok_or_else(closed)
}

fn register(call: &mut Call, connection: Connection, class: &str) -> Value {
    let slots = &mut call.session.state::<Connections>().0;
    let free = slots.iter().position(Option::is_none).unwrap_or_else(|| {
        slots.push(None);
        slots.len() - 1
    });
    slots[free] = Some(connection);
    handle(FIRST_FREE + free, class)
}

fn connect_to_address(call: &mut Call) -> Result<Value> {
    let address: String = call.arg("description")?;
    if !web::is_address(&address) && !address.starts_with("file://") {
        bail!("URL scheme unsupported by this method");
    }
    connect(call, Compression::None)
}

fn connect(call: &mut Call, compression: Compression) -> Result<Value> {
    let (description, mode): (String, String) = (call.arg("description")?, call.arg("open")?);
    let place = match &description[..] {
        "" => bail!("betahat does not support anonymous files: give file() a name from tempfile()"),
        address if web::is_address(address) => Place::Web,
        _ => Place::File(compression),
    };
    let encoding: Option<String> = call.given("encoding")?;
    if mode.starts_with(['w', 'a']) {
        written_encoding(encoding.as_deref())?;
    }
    let state = opened(call, &description, place, &mode)?;
    let connection = Connection { description, place, encoding, state };
    Ok(register(call, connection, call.name()))
}

pub fn opened(call: &mut Call, path: &str, place: Place, mode: &str) -> Result<State> {
    let file = expanded(without_scheme(path));
    let state = match (mode.trim_end_matches(['t', 'b']), place) {
        ("", _) => Ok(State::Closed),
        ("r", Place::File(_)) if path != "stdin" => File::open(file).map(|_| State::Reading(None)),
        ("r", _) => Ok(State::Reading(None)),
        (mode @ ("w" | "a"), Place::File(compression)) => OpenOptions::new()
            .create(true)
            .write(true)
            .append(mode == "a")
            .truncate(mode == "w")
            .open(file)
            .map(|file| State::Writing(Output::to_file(file, compression))),
        ("w" | "a", _) => bail!("can only open URLs for reading"),
        _ => bail!("betahat does not support the mode '{mode}' of a connection"),
    };
    state.map_err(|cause| failed_to_open(call, path, &cause))
}

fn open_connection(call: &mut Call) -> Result<Value> {
    let (con, mode): (Value, String) = (call.value("con")?, call.arg("open")?);
    match find(call, &con)? {
        Connection { state: State::Closed, description, place, .. } => {
            let (path, place) = (description.clone(), *place);
            find(call, &con)?.state = opened(call, &path, place, &mode)?;
        }
        _ => call.warn("connection is already open")?,
    }
    Ok(Value::Null)
}

fn unpacking(call: &mut Call) -> Result<Value> {
    let con = call.value("con")?;
    match find(call, &con)?.state {
        State::Writing(_) => {
            bail!("betahat does not support writing through gzcon(): use gzfile()")
        }
        _ => Ok(con),
    }
}

fn text_connection(call: &mut Call) -> Result<Value> {
    let mode: String = call.arg("open")?;
    let state = if mode.starts_with(['w', 'a']) {
        let (env, name) = match call.optional::<Symbol>("object")? {
            None => (Env::unwatched(), Symbol::new("lines")),
            Some(name) if call.arg("local")? => (call.env.clone(), name),
            Some(name) => (call.session.global.clone(), name),
        };
        if mode.starts_with('w') {
            env.set(name, Vector::<Text>::default().into());
        }
        State::Writing(Output::to_variable(env, name))
    } else {
        State::Reading(Some(Input::of_lines(&call.arg::<Vector<Text>>("object")?)))
    };
    let description = call.given("name")?.unwrap_or_else(|| call.deparsed("object"));
    let connection = Connection { description, place: Place::Text, encoding: None, state };
    Ok(register(call, connection, "textConnection"))
}

fn text_connection_value(call: &mut Call) -> Result<Value> {
    let con = call.value("con")?;
    let lines = match &find(call, &con)?.state {
        State::Writing(output) => output.lines(),
        _ => None,
    };
    lines.map(Value::from).ok_or_else(|| error!("'con' is not a textConnection open for writing"))
}

fn finish(connection: Option<Connection>) -> Result<()> {
    match connection.map(|connection| connection.state) {
        Some(State::Writing(mut output)) => output.finish().map_err(cannot_write),
        _ => Ok(()),
    }
}

fn close(call: &mut Call) -> Result<Value> {
    let con = call.value("con")?;
    if number(&con).is_some_and(|number| number < FIRST_FREE) {
        bail!("cannot close standard connections");
    }
    find(call, &con)?;
    finish(slot(call, &con)?.take()).map(|()| Value::Null)
}

pub fn close_all(session: &mut Session) -> Result<()> {
    session.console.diversions.clear();
    session.console.message_sink = None;
    let all = std::mem::take(&mut session.state::<Connections>().0);
    all.into_iter().map(finish).fold(Ok(()), Result::and)
}

/// Whether a connection is open for reading, and whether for writing.
fn access(call: &mut Call, con: &Value) -> Result<(bool, bool)> {
    Ok(match number(con) {
        Some(standard @ ..FIRST_FREE) => (standard == STDIN, standard != STDIN),
        _ => {
            let state = &find(call, con)?.state;
            (matches!(state, State::Reading(_)), matches!(state, State::Writing(_)))
        }
    })
}

fn is_open(call: &mut Call) -> Result<Value> {
    let (con, wanted): (Value, String) = (call.value("con")?, call.arg("rw")?);
    let (reading, writing) = access(call, &con)?;
    Ok((reading && !wanted.starts_with('w') || writing && !wanted.starts_with('r')).into())
}

fn flush(call: &mut Call) -> Result<Value> {
    let con = call.value("con")?;
    if number(&con).is_some_and(|number| number < FIRST_FREE) {
        call.session.console.flush()?;
    } else if let State::Writing(output) = &mut find(call, &con)?.state {
        output.flush().map_err(cannot_write)?;
    }
    Ok(Value::Null)
}

fn print(call: &mut Call) -> Result<Value> {
    let con = call.value("x")?;
    let description = match number(&con) {
        Some(standard @ ..FIRST_FREE) => ["stdin", "stdout", "stderr"][standard].into(),
        _ => match slot(call, &con)?.as_ref().map(|open| open.description.clone()) {
            Some(description) => description,
            None => {
                call.write(&format!(
                    "A connection, specifically, ‘{}’, but invalid.\n",
                    con.class()[0]
                ))?;
                return Ok(con);
            }
        },
    };
    let (reading, writing) = access(call, &con)?;
    let yes_or_no = |truth| if truth { "yes" } else { "no" };
    let facts = [
        ("description", &description[..]),
        ("class", con.class()[0].as_str()),
        ("mode", if writing { "w" } else { "r" }),
        ("text", "text"),
        ("opened", if reading || writing { "opened" } else { "closed" }),
        ("can read", yes_or_no(!writing)),
        ("can write", yes_or_no(!reading)),
    ]
    .map(|(name, fact)| (name, Text::from(fact)));
    let facts = Value::named(facts);
    let labels = Dimnames::of_matrix(facts.names(), Some(vec![Text::default()].into()));
    call.write("A connection with")?;
    call.print(&facts.clone().bare().with_dim(&[facts.len(), 1]).with_dimnames(labels))?;
    Ok(con)
}
