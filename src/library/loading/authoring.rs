//! What the authors of packages call, and users seldom do.

use super::description::Description;
use super::inventory::table_of;
use super::libraries::own_library;
use crate::eval::conditions::condition;
use crate::eval::{Builtin, Call};
use crate::library::io::disk::spelled;
use crate::library::language::code::file_source;
use crate::print::deparse::as_text;
use crate::system::folders_in;
use crate::value::{Dimnames, Logical, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(".Deprecated(new, package = NULL, msg, old)", |call| {
        let warning = farewell(call, "Deprecated", &["deprecatedWarning", "warning"])?;
        call.invoke("warning", args![warning])
    })
    .invisible()
    .inert(&["new", "package", "old"])
    .help("Warns that the running function is on its way out.")
    .example("old <- function() .Deprecated(\"new\"); old()"),
    Builtin::new(".Defunct(new, package = NULL, msg, old)", |call| {
        let error = farewell(call, "Defunct", &["defunctError", "error"])?;
        call.invoke("stop", args![error])
    })
    .help("Stops, and says that the running function is gone.")
    .example("old <- function() .Defunct(\"new\"); try(old())"),
    Builtin::new(".NotYetUsed(arg, error = TRUE)", |call| {
        let message = format!("argument '{}' is not used (yet)", call.arg::<String>("arg")?);
        if call.arg("error")? {
            bail!("{message}")
        } else {
            call.warn(message).map(|()| Value::Null)
        }
    })
    .invisible()
    .help("Says that an argument does nothing yet.")
    .example(".NotYetUsed(\"colour\", error = FALSE)"),
    Builtin::new(".NotYetImplemented()", |call| bail!("‘{}’ is not implemented yet", caller(call)))
        .help("Stops, and says that the running function is still to be written.")
        .example("later <- function() .NotYetImplemented(); try(later())"),
    Builtin::new("globalVariables(names, package, add = TRUE)", |call| call.value("names"))
        .invisible()
        .inert(&["package", "add"])
        .help("Names variables for R's checker of packages, and changes nothing that runs.")
        .example("globalVariables(\"weight\")"),
    Builtin::new("suppressForeignCheck(names, package, add = TRUE)", |call| call.value("names"))
        .invisible()
        .inert(&["package", "add"])
        .help("Like globalVariables, for compiled routines.")
        .example("suppressForeignCheck(\"routine\")"),
    Builtin::new("sys.source(file, envir = baseenv(), chdir = FALSE, keep.source)", |call| {
        let (file, env) = (call.value("file")?, call.value("envir")?);
        let how = args![file, "local" => env, "chdir" => call.value("chdir")?];
        call.invoke("source", how).map(|_| Value::Null)
    })
    .invisible()
    .inert(&["keep.source"])
    .help("Runs the code in a file in the given environment.")
    .example("writeLines(\"x <- 1\", \"a.R\"); sys.source(\"a.R\", new.env())"),
    Builtin::new("read.dcf(file, fields = NULL, all = FALSE, keep.white = NULL)", read_fields)
        .unsupported(&["all", "keep.white"])
        .help("Reads records of \"Name: text\" lines, as in a DESCRIPTION, into a matrix.")
        .example("read.dcf(textConnection(c(\"Package: tiny\", \"Version: 1.0\")))"),
    Builtin::new("R.home(component = \"home\")", |call| {
        let home = own_library().with_file_name(call.arg::<String>("component")?);
        let is_whole = home.ends_with("home");
        Ok(spelled(home.parent().filter(|_| is_whole).unwrap_or(&home)).into())
    })
    .help("betahat's own folder, which holds its library.")
    .example("R.home(\"library\")"),
    Builtin::new("Sys.which(names)", |call| {
        let folders = folders_in("PATH");
        let place = |name: &Text| {
            let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
            let found = folders.iter().map(|it| it.join(&file)).find(|it| it.is_file());
            (name.clone(), Text::from(found.as_deref().map(spelled).unwrap_or_default()))
        };
        Ok(Value::named(call.arg::<Vector<Text>>("names")?.iter().map(place)))
    })
    .help("Where programs are on the system's path, or \"\".")
    .example("Sys.which(\"pandoc\")"),
    Builtin::new("l10n_info()", |_| {
        let flags = [("MBCS", true), ("UTF-8", true), ("Latin-1", false)];
        let flags = flags.into_iter().map(|(name, is_so)| (name, is_so.into()));
        Ok(Value::record(flags.chain([("codeset", "UTF-8".into())])))
    })
    .help("The encoding of text, which is always UTF-8.")
    .example("l10n_info()$`UTF-8`"),
    Builtin::new("capabilities(what = NULL)", capabilities)
        .help("Which of R's optional features there are.")
        .example("capabilities(\"png\")"),
];

fn caller(call: &Call) -> Text {
    let running = call.session.innermost_call();
    running.as_language().map(|running| as_text(&running.function)).unwrap_or_default()
}

fn farewell(call: &mut Call, topic: &str, classes: &[&str]) -> Result<Value> {
    let state = topic.to_lowercase();
    let old = call.optional("old")?.unwrap_or_else(|| caller(call));
    let advice = call.optional::<Text>("new")?.map(|new| format!("Use '{new}' instead.\n"));
    let page = call.optional::<Text>("package")?.map(|it| format!(" and help(\"{it}-{state}\")."));
    let (advice, page) = (advice.unwrap_or_default(), page.unwrap_or_default());
    let message = match call.optional::<Vector<Text>>("msg")? {
        Some(parts) => parts.iter().map(Text::as_str).collect(),
        None => format!("'{old}' is {state}.\n{advice}See help(\"{topic}\"){page}"),
    };
    Ok(condition(&message, &call.session.innermost_call(), classes))
}

fn read_fields(call: &mut Call) -> Result<Value> {
    let records = Description::all_in(&file_source(call)?.text);
    let mut present: Vec<Text> = Vec::new();
    for (name, _) in records.iter().flat_map(|record| &record.0) {
        if !present.iter().any(|known| known == name.as_str()) {
            present.push(name.as_str().into());
        }
    }
    let fields: Vector<Text> = call.optional("fields")?.unwrap_or(present.into());
    let table = table_of(&records, fields.to_vec());
    Ok(table.with_dimnames(Dimnames::of_matrix(None, Some(fields.bare()))))
}

fn capabilities(call: &mut Call) -> Result<Value> {
    const PRESENT: [&str; 4] = ["jpeg", "png", "http/ftp", "iconv"];
    const ABSENT: [&str; 15] = [
        "tiff",
        "tcltk",
        "X11",
        "aqua",
        "sockets",
        "libxml",
        "fifo",
        "cledit",
        "NLS",
        "Rprof",
        "profmem",
        "cairo",
        "ICU",
        "long.double",
        "libcurl",
    ];
    let wanted: Option<Vector<Text>> = call.optional("what")?;
    let is_wanted =
        |name: &&str| wanted.as_ref().is_none_or(|all| all.iter().any(|it| it == *name));
    let names = PRESENT.into_iter().chain(ABSENT).filter(is_wanted);
    Ok(Value::named(names.map(|name| (name, Logical::from(PRESENT.contains(&name))))))
}
