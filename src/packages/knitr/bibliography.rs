//! `write_bib`: entries that let notes cite the packages that they use.

use super::kable::strings;
use crate::args;
use crate::eval::{Builtin, Call};
use crate::library::io::write_file;
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "write_bib(x = .packages(), file = \"\", tweak = TRUE, width = NULL, prefix = \"R-\")",
    write,
)
.invisible()
.inert(&["tweak", "width"])
.help("Writes a BibTeX entry for each package, with a key such as R-base.")
.example("write_bib(\"base\", \"packages.bib\")")];

fn write(call: &mut Call) -> Result<Value> {
    let (mut packages, prefix) = (strings(&call.value("x")?)?, call.arg::<String>("prefix")?);
    packages.sort();
    packages.dedup();
    let (mut text, mut entries) = (String::new(), Vec::new());
    for package in packages {
        let name = package.as_str();
        if call.invoke("system.file", args!["package" => name])?.as_str() == Some("") {
            call.warn(format!("package(s) {name} not found"))?;
            continue;
        }
        let citation =
            call.invoke("citation", args![name, "auto" => (name != "base").then_some(true)])?;
        let mut lines = strings(&call.invoke("toBibtex", args![citation])?)?;
        if let Some(opening) = lines.first_mut() {
            *opening = opening.replacen("{,", &format!("{{{prefix}{name},"), 1);
        }
        text += &(lines.join("\n") + "\n\n");
        entries.push((package, Value::texts(lines).with_class(&["Bibtex"])));
    }
    match call.arg::<String>("file")?.as_str() {
        "" => call.write(&text)?,
        file => write_file(file, text.as_bytes())?,
    }
    Ok(Value::record(entries))
}
