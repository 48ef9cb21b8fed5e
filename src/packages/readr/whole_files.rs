//! Files as lines, as one string, or as a saved value.

use super::locale::Locale;
use super::records::{most_rows, open, sources};
use super::writing::write_text;
use crate::eval::{Builtin, Call};
use crate::library::io::input::Extent;
use crate::library::io::lines::{lines_of, to_text};
use crate::value::{Result, Text, Value, Vector};
use crate::{args, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "read_lines(file, skip = 0, skip_empty_rows = FALSE, n_max = Inf, \
         locale = default_locale(), na = character(), lazy, num_threads, progress)",
        read_lines,
    )
    .inert(&["lazy", "num_threads", "progress"])
    .help("The lines of a file, as strings.")
    .example("read_lines(I(\"a\\nb\"))"),
    Builtin::new("read_file(file, locale = default_locale())", |call| {
        let (file, locale) = (call.value("file")?, Locale::of(call)?);
        Ok(to_text(open(call, &file, &locale, Extent::All)?.rest()).into())
    })
    .help("A whole file as one string.")
    .example("read_file(I(\"a\\nb\"))"),
    Builtin::new(
        "write_lines(x, file, sep = \"\\n\", na = \"NA\", append = FALSE, num_threads)",
        |call| {
            let (x, end, na) =
                (call.value("x")?, call.arg::<String>("sep")?, call.arg::<String>("na")?);
            let lines = call.as_texts(&x)?;
            let text =
                String::from_iter(lines.iter().flat_map(|line| [line.get().unwrap_or(&na), &end]));
            write_text(call, &text).map(|()| x)
        },
    )
    .inert(&["num_threads"])
    .invisible()
    .help("Writes strings to a file, one to a line.")
    .example("write_lines(c(\"a\", \"b\"), \"a.txt\")"),
    Builtin::new("readr_example(file = NULL)", |call| {
        let file = call.optional::<Value>("file")?;
        let args = args!["extdata", file.clone().unwrap_or("".into()), "package" => "readr"];
        match call.invoke("system.file", args)? {
            path if path.as_str() == Some("") => Err(error!("no file found")
                .hint("the example files come with an installed copy of readr")),
            path if file.is_some() => Ok(path),
            folder => call.invoke("list.files", args![folder]),
        }
    })
    .help("The path of an example file of an installed readr, or the names of them all."),
    Builtin::new("write_file(x, file, append = FALSE)", |call| {
        let text: String = call.arg("x")?;
        write_text(call, &text).and(call.value("x"))
    })
    .invisible()
    .help("Writes one string to a file, as it stands.")
    .example("write_file(\"a\", \"a.txt\")"),
    Builtin::new("read_rds(file, refhook = NULL)", |call| {
        let file = call.value("file")?;
        call.invoke("readRDS", args![file])
    })
    .unsupported(&["refhook"])
    .help("The value that write_rds() or saveRDS() saved.")
    .example("write_rds(1:3, \"a.rds\"); read_rds(\"a.rds\")"),
    Builtin::new(
        "write_rds(x, file, compress = c(\"none\", \"gz\", \"bz2\", \"xz\"), version = 2, \
         refhook = NULL, text = FALSE)",
        write_rds,
    )
    .unsupported(&["refhook", "text"])
    .invisible()
    .help("Saves one value in a file.")
    .example("write_rds(cars, \"cars.rds\")"),
];

fn read_lines(call: &mut Call) -> Result<Value> {
    let (locale, missing) = (Locale::of(call)?, call.arg::<Vector<Text>>("na")?);
    let (skip, skips_empty): (usize, bool) = (call.arg("skip")?, call.arg("skip_empty_rows")?);
    let most = most_rows(call)?;
    let extent = most
        .filter(|_| !skips_empty)
        .map_or(Extent::All, |most| Extent::Lines(most.saturating_add(skip)));
    let mut lines = Vec::new();
    for source in sources(call)? {
        let input = open(call, &source, &locale, extent)?;
        let kept = lines_of(input.rest())
            .skip(skip)
            .filter(|line| !skips_empty || !line.trim_ascii().is_empty());
        let texts = kept.take(most.unwrap_or(usize::MAX)).map(to_text);
        lines.extend(texts.map(|line| if missing.contains(&line) { Text::NA } else { line }));
    }
    Ok(lines.into())
}

fn write_rds(call: &mut Call) -> Result<Value> {
    let (x, file, version) = (call.value("x")?, call.value("file")?, call.value("version")?);
    let compress: Value = match call.choice("compress")? {
        "none" => false.into(),
        "gz" => "gzip".into(),
        "bz2" => "bzip2".into(),
        other => other.into(),
    };
    call.invoke("saveRDS", args![&x, file, "version" => version, "compress" => compress])?;
    Ok(x)
}
