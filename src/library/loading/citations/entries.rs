//! Making bibliographic entries, and finding those of a package.

use super::people::{people_in, people_value};
use super::references::Entry;
use crate::args;
use crate::eval::{Builtin, Call, is_default_package};
use crate::library::language::code::statements;
use crate::library::loading::description::{Description, read_text};
use crate::library::loading::inventory::description_of;
use crate::library::loading::libraries::{installed_copy, with_given_libraries};
use crate::print::wrap::Paragraph;
use crate::value::{Arg, Env, Result, Source, Value, as_args};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("citation(package = \"base\", lib.loc = NULL, auto = NULL)", |call| {
        with_given_libraries(call, citation)
    })
    .help("How to cite R, or a package.")
    .example("citation()"),
    Builtin::new(
        "bibentry(bibtype, textVersion = NULL, header = NULL, footer = NULL, key = NULL, ..., \
         other = list(), mheader = NULL, mfooter = NULL)",
        |call| {
            let other = as_args(&call.value("other")?)?;
            let entries =
                entry(call, "bibtype", other)?.with_attribute("mheader", call.value("mheader")?);
            Ok(entries.with_attribute("mfooter", call.value("mfooter")?))
        },
    )
    .help("An entry of a bibliography, with the fields that BibTeX knows.")
    .example("bibentry(\"Book\", title = \"Lines\", author = \"Ann Lee\", year = 2020)"),
    Builtin::new(
        "citEntry(entry, textVersion = NULL, header = NULL, footer = NULL, key = NULL, ...)",
        |call| entry(call, "entry", Vec::new()),
    )
    .help("An older name for bibentry.")
    .example("citEntry(\"Book\", title = \"Lines\", author = \"Ann Lee\", year = 2020)"),
    Builtin::new("citHeader(...)", |call| remark(call, "citationHeader"))
        .help("In a file CITATION, the text before the entries.")
        .example("citHeader(\"Please cite:\")"),
    Builtin::new("citFooter(...)", |call| remark(call, "citationFooter"))
        .help("In a file CITATION, the text after the entries.")
        .example("citFooter(\"Thank you.\")"),
    Builtin::new("toBibtex(object, ...)", |call| {
        Ok(Value::texts(bibtex(&call.value("object")?)).with_class(&["Bibtex"]))
    })
    .dispatching()
    .help("A citation as BibTeX reads it.")
    .example("toBibtex(citation())"),
    Builtin::generic("toLatex(object, ...)")
        .help("Lines of LaTeX, by a method that a package such as xtable brings.")
        .example(
            "toLatex.numeric <- function(object, ...) paste0(\"$\", object, \"$\"); toLatex(1)",
        ),
    Builtin::new("print.Latex(x, ...)", |call| {
        let lines = call.value("x")?;
        call.invoke("writeLines", args![lines.clone().bare()]).and(Ok(lines))
    })
    .invisible(),
    Builtin::new("print.Bibtex(x, ...)", |call| {
        let x = call.value("x")?;
        call.invoke("writeLines", args![x.clone().bare()]).map(|_| x)
    })
    .invisible(),
    Builtin::new("$.bibentry(x, name)", |call| {
        let (x, name): (Value, String) = (call.value("x")?, call.arg("name")?);
        let mut fields: Vec<Value> = entries(&x).map(|entry| entry.0.field(&name).into()).collect();
        Ok(if fields.len() == 1 { fields.remove(0) } else { fields.into() })
    }),
    Builtin::new("print.bibentry(x, ...)", |call| {
        let x = call.value("x")?;
        let references: Vec<String> =
            entries(&x).map(|it| filled(call, &it.as_text(), 0)).collect();
        call.write(&(references.join("\n\n") + "\n")).map(|()| x)
    })
    .invisible(),
    Builtin::new("print.citation(x, bibtex = NULL, ...)", print_citation).invisible(),
];

fn entries(x: &Value) -> impl Iterator<Item = Entry<'_>> {
    x.elements::<Value>().unwrap_or_default().iter().map(Entry)
}

fn entry(call: &mut Call, kind: &str, other: Vec<Arg>) -> Result<Value> {
    let mut fields = Vec::new();
    for field in call.dots()?.into_iter().chain(other).filter(|field| !field.value.is_empty()) {
        let name = field.name.map(|name| name.name().to_lowercase()).unwrap_or_default();
        let value = match name.as_str() {
            "author" | "editor" => people_value(people_in(&field.value)),
            _ => call.as_texts(&field.value)?.into(),
        };
        fields.push((name, value));
    }
    let mut kind: String = call.arg(kind)?;
    if let Some(first) = kind.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    let mut entry = Value::record(fields).with_attribute("bibtype", kind);
    for name in ["textVersion", "header", "footer", "key"] {
        entry = entry.with_attribute(name, call.value(name)?);
    }
    Ok(Value::list([entry]).with_class(&["bibentry"]))
}

fn remark(call: &mut Call, class: &str) -> Result<Value> {
    let parts = call.dots()?;
    Ok(call.invoke("paste", parts)?.with_class(&[class]))
}

fn citation(call: &mut Call) -> Result<Value> {
    let (package, auto): (String, Value) = (call.arg("package")?, call.value("auto")?);
    if let Some(name) = auto.field("Package").and_then(Value::as_str) {
        let description = description_of(call.session, name)?;
        return from_description(call, &description);
    } else if is_default_package(&package) {
        return of_r(call);
    }
    let Some(copy) = installed_copy(call.session, &package)? else {
        let description = description_of(call.session, &package)?;
        return from_description(call, &description);
    };
    let file = copy.folder.join("CITATION");
    if auto.is_true() || !file.exists() {
        return from_description(call, &copy.description);
    }
    let env = Env::new(&call.session.packages.defaults);
    let fields =
        copy.description.0.iter().map(|(name, text)| (name.as_str(), text.as_str().into()));
    env.set("meta", Value::record(fields));
    let code = statements(&Source::new("CITATION", &read_text(&file)?), usize::MAX)?;
    let mut found = Vec::new();
    let mut header = None;
    let mut footer = None;
    for statement in code.elements::<Value>().unwrap_or_default() {
        let value = call.session.eval(statement, &env)?;
        if value.inherits("bibentry") && call.session.visible {
            header = header.or(value.attribute("mheader"));
            footer = footer.or(value.attribute("mfooter"));
            found.extend(entries(&value).map(|entry| entry.0.clone()));
        } else if value.inherits("citationHeader") {
            header = Some(value);
        } else if value.inherits("citationFooter") {
            footer = Some(value);
        }
    }
    Ok(headed(found.into(), header.into()).with_attribute("mfooter", footer))
}

fn headed(entries: Value, header: Value) -> Value {
    entries.with_attribute("mheader", header).with_class(&["citation", "bibentry"])
}

fn of_r(call: &mut Call) -> Result<Value> {
    let fields = args![
        "Manual",
        "title" => "R: A Language and Environment for Statistical Computing",
        "author" => call.invoke("person", args!["R Core Team"])?,
        "organization" => "R Foundation for Statistical Computing",
        "address" => "Vienna, Austria",
        "year" => "2026",
        "url" => "https://www.R-project.org/",
    ];
    Ok(headed(call.invoke("bibentry", fields)?, "To cite R in publications use:".into()))
}

fn from_description(call: &mut Call, description: &Description) -> Result<Value> {
    let name = description.name();
    let listed = match description.field("Authors@R") {
        Some(code) => call.session.eval(&Value::parse(code)?, &call.namespace())?,
        None => description.field("Author").into(),
    };
    let mut authors = people_in(&listed);
    if authors.iter().any(|person| person.part("role").contains(&"aut")) {
        authors.retain(|person| person.part("role").contains(&"aut"));
    }
    let date = description.field("Date/Publication").or(description.field("Date"));
    let is_on_cran = description.field("Repository") == Some("CRAN");
    let title = description.field("Title").unwrap_or_default().replace('\n', " ");
    let url = is_on_cran.then(|| format!("https://CRAN.R-project.org/package={name}"));
    let fields = args![
        "Manual",
        "title" => format!("{name}: {title}"),
        "author" => people_value(authors),
        "year" => date.and_then(|date| date.get(..4)),
        "note" => format!("R package version {}", description.version()),
        "url" => url.as_deref().or(description.field("URL")),
        "doi" => is_on_cran.then(|| format!("10.32614/CRAN.package.{name}")),
    ];
    let header = format!("To cite package ‘{name}’ in publications use:");
    Ok(headed(call.invoke("bibentry", fields)?, header.into()))
}

fn bibtex(x: &Value) -> Vec<String> {
    entries(x).map(|entry| entry.as_bibtex()).collect::<Vec<_>>().join(&String::new())
}

fn filled(call: &Call, text: &str, indent: usize) -> String {
    Paragraph { width: call.style().width * 9 / 10, indent, exdent: indent }.lines(text).join("\n")
}

fn print_citation(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    let most = call.session.option("citation.bibtex.max").first().unwrap_or(1.0);
    let with_bibtex = call.optional("bibtex")?.unwrap_or(x.len() as f64 <= most);
    let remark = |text: Option<String>| text.map(|text| filled(call, &text, 0));
    let mut blocks = Vec::from_iter(remark(Entry(&x).about("mheader")));
    for entry in entries(&x) {
        blocks.extend(remark(entry.about("header")));
        blocks.push(filled(call, &entry.about("textVersion").unwrap_or(entry.as_text()), 2));
        if with_bibtex {
            blocks.push("A BibTeX entry for LaTeX users is".into());
            blocks.push(format!("  {}", entry.as_bibtex().join("\n  ")));
        }
        blocks.extend(remark(entry.about("footer")));
    }
    blocks.extend(remark(Entry(&x).about("mfooter")));
    if !with_bibtex && !call.supplied("bibtex") {
        let advice = "To see these entries in BibTeX format, use 'print(<citation>, bibtex=TRUE)', \
            'toBibtex(.)', or set 'options(citation.bibtex.max=999)'.";
        blocks.push(filled(call, advice, 0));
    }
    call.write(&(blocks.join("\n\n") + "\n")).map(|()| x)
}
