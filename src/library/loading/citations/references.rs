//! One bibliographic entry, as a reference in text and for BibTeX.

use super::people::{Person, people_in};
use crate::value::{Text, Value};

/// A list of fields, with the kind of work and the like as attributes.
pub struct Entry<'a>(pub &'a Value);

impl Entry<'_> {
    pub fn about(&self, attribute: &str) -> Option<String> {
        self.0.attribute(attribute)?.first::<Text>().map(|text| text.to_string())
    }

    fn field(&self, name: &str) -> Option<String> {
        Some(plain(self.0.field(name)?.first::<Text>()?.as_str()))
    }

    fn people(&self, name: &str) -> Option<String> {
        let people = people_in(self.0.field(name)?);
        Some(people.iter().map(with_initials).collect::<Vec<_>>().join(", "))
    }

    /// In the style of the Journal of Statistical Software.
    pub fn as_text(&self) -> String {
        let field = |name| self.field(name);
        let authors = self.people("author").or(self.people("editor")).unwrap_or_default();
        let title = field("title").unwrap_or_default();
        let quoted = format!("“{}”", sentence(&[Some(title.clone())]));
        let pages = field("pages").map(|pages| pages.replace("--", "-"));
        let kind = self.about("bibtype").unwrap_or_default().to_lowercase();
        let work = match kind.as_str() {
            "article" => {
                let number = field("number").map(|it| format!("({it})")).unwrap_or_default();
                let volume = field("volume").map(|volume| format!("*{volume}*{number}"));
                [quoted, sentence(&[field("journal").map(|it| format!("_{it}_")), volume, pages])]
            }
            "book" | "manual" => {
                let volume = field("volume").map(|volume| format!("volume {volume}"));
                let series = field("series").map(|series| format!("series {series}"));
                let edition = field("edition").map(|edition| format!("{edition} edition"));
                let issuer = field("publisher").or(field("organization"));
                let heading = sentence(&[Some(format!("_{title}_")), volume, series, edition]);
                [heading, sentence(&[issuer, field("address")])]
            }
            _ => {
                let book = field("booktitle").map(|book| format!("In _{book}_"));
                let issuer = ["publisher", "institution", "school", "howpublished"].map(field);
                [quoted, sentence(&[&[book, pages], &issuer[..], &[field("address")]].concat())]
            }
        };
        let extras = sentence(&[
            field("isbn").map(|isbn| format!("ISBN {isbn}")),
            field("doi").map(|doi| format!("doi:{doi} <https://doi.org/{doi}>")),
            field("note"),
            field("url").map(|url| format!("<{url}>")),
        ]);
        let opening = format!("{authors} ({}).", field("year").unwrap_or("????".into()));
        let sentences = [opening].into_iter().chain(work).chain([extras]);
        sentences.filter(|sentence| !sentence.is_empty()).collect::<Vec<_>>().join(" ")
    }

    pub fn as_bibtex(&self) -> Vec<String> {
        let (kind, key) = (self.about("bibtype"), self.about("key"));
        let mut lines =
            vec![format!("@{}{{{},", kind.unwrap_or_default(), key.unwrap_or_default())];
        let names = self.0.names().unwrap_or_default();
        for (name, value) in names.iter().zip(self.0.elements::<Value>().unwrap_or_default()) {
            let text = if value.inherits("person") {
                people_in(value).iter().map(for_bibtex).collect::<Vec<_>>().join(" and ")
            } else {
                value.first::<Text>().unwrap_or_default().to_string()
            };
            lines.push(format!("  {name} = {{{text}}},"));
        }
        lines.push("}".into());
        lines
    }
}

/// Text without the braces that keep BibTeX from changing its case, and with accents in place.
fn plain(latex: &str) -> String {
    const ACCENTS: [(char, &str, &str); 5] = [
        ('"', "aeiouAOU", "äëïöüÄÖÜ"),
        ('\'', "aeiouyE", "áéíóúýÉ"),
        ('`', "aeiou", "àèìòù"),
        ('^', "aeiou", "âêîôû"),
        ('~', "ano", "ãñõ"),
    ];
    let mut text = latex.replace(['{', '}'], "").replace("\\&", "&");
    for (accent, bare, accented) in ACCENTS {
        for (bare, accented) in bare.chars().zip(accented.chars()) {
            text = text.replace(&format!("\\{accent}{bare}"), &accented.to_string());
        }
    }
    text
}

fn sentence(clauses: &[Option<String>]) -> String {
    let text = clauses.iter().flatten().cloned().collect::<Vec<_>>().join(", ");
    if text.is_empty() || text.ends_with(['.', '?', '!']) { text } else { text + "." }
}

fn with_initials(person: &Person) -> String {
    let (given, family) = (person.part("given"), person.part("family").join(" "));
    if family.is_empty() {
        return person.full_name();
    }
    let initials: String = given.iter().filter_map(|name| name.chars().next()).collect();
    plain(format!("{family} {initials}").trim_end())
}

/// Braces keep an organisation's name, or a family name of several words, in one piece.
fn for_bibtex(person: &Person) -> String {
    match (person.part("given").join(" "), person.part("family").join(" ")) {
        (given, family) if given.is_empty() || family.is_empty() => format!("{{{given}{family}}}"),
        (given, family) if family.contains(' ') => format!("{given} {{{family}}}"),
        _ => person.full_name(),
    }
}
