//! Citations by author and year, and the list of works, from `.bib` files.

use super::Writer;
use super::references::Kind;
use crate::front::html::escaped;
use crate::front::notes::options::texts;
use crate::front::notes::render::Warnings;
use crate::front::notes::render::target::Target;
use crate::front::script::Input;
use crate::front::tags;
use crate::library::io::expanded;
use biblatex::{Bibliography, ChunksExt, Entry, Person};
use carta_ast::{Citation, CitationMode, Inline};
use std::collections::BTreeMap;

/// With more authors than this, a citation names only the first.
const MOST_NAMED: usize = 3;

/// By key.
#[derive(Default)]
pub struct Works(BTreeMap<String, Entry>);

impl Works {
    pub fn read(target: &Target, warnings: &mut Warnings) -> Self {
        let mut works = Self::default();
        for file in texts(&target.option("bibliography")) {
            let Ok(source) = Input::File(expanded(&file)).read() else {
                warnings.add(format!("cannot open the bibliography '{file}'"));
                continue;
            };
            match Bibliography::parse(&source.text) {
                Ok(all) => works.0.extend(all.into_iter().map(|work| (work.key.clone(), work))),
                Err(cause) => {
                    let line = source
                        .text
                        .bytes()
                        .take(cause.span.start)
                        .filter(|&it| it == b'\n')
                        .count()
                        + 1;
                    warnings.add(format!(
                        "cannot read '{file}' as BibTeX, at line {line}: {}",
                        cause.kind
                    ));
                }
            }
        }
        works
    }
}

fn text_of(work: &Entry, names: &[&str]) -> Option<String> {
    let chunks = names.iter().find_map(|name| work.get(name))?;
    Some(escaped(&chunks.format_verbatim())).filter(|text| !text.is_empty())
}

fn people(work: &Entry) -> Vec<Person> {
    work.get_as("author").or_else(|_| work.get_as("editor")).unwrap_or_default()
}

fn family_name(person: &Person) -> String {
    escaped(format!("{} {}", person.prefix, person.name).trim())
}

fn listed(names: &[String]) -> String {
    match names {
        [first, second] if !first.contains(',') => format!("{first} and {second}"),
        [others @ .., last] if !others.is_empty() => format!("{}, and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

fn short_authors(work: &Entry) -> String {
    match people(work).iter().map(family_name).collect::<Vec<_>>().as_slice() {
        [] => text_of(work, &["title"]).unwrap_or_default(),
        names if names.len() > MOST_NAMED => format!("{} et al.", names[0]),
        names => listed(names),
    }
}

fn year(work: &Entry) -> String {
    let date = text_of(work, &["year", "date"]).unwrap_or("n.d.".into());
    date.split('-').next().unwrap_or_default().into()
}

/// An entry of the list, after the Chicago Manual of Style.
fn described(work: &Entry, year: &str) -> String {
    let name =
        |(at, person): (usize, &Person)| match (escaped(&person.given_name), family_name(person)) {
            (given, family) if given.is_empty() => family,
            (given, family) if at == 0 => format!("{family}, {given}"),
            (given, family) => format!("{given} {family}"),
        };
    let text = |names| text_of(work, names);
    let mut parts =
        vec![listed(&people(work).iter().enumerate().map(name).collect::<Vec<_>>()), year.into()];
    match (text(&["title"]), text(&["journal", "journaltitle", "booktitle"])) {
        (title, Some(container)) => {
            parts.extend(title.map(|title| format!("“{}”", sentence(&title))));
            let details = [
                text(&["volume"]).map(|volume| format!(" {volume}")),
                text(&["number"]).map(|issue| format!(" ({issue})")),
                text(&["pages"]).map(|pages| format!(": {pages}")),
            ];
            parts.push(format!(
                "<em>{container}</em>{}",
                details.into_iter().flatten().collect::<String>()
            ));
        }
        (title, None) => parts.extend(title.map(|title| format!("<em>{title}</em>"))),
    }
    let maker = [
        text(&["address", "location"]),
        text(&["publisher", "institution", "school", "organization"]),
    ];
    parts.push(maker.into_iter().flatten().collect::<Vec<_>>().join(": "));
    let doi = text(&["doi"])
        .map(|doi| format!("https://doi.org/{}", doi.trim_start_matches("https://doi.org/")));
    parts.extend(doi.or(text(&["url"])).map(|address| {
        format!("<a{}>{address}</a>", tags::attributes([("href", &*address)].into_iter()))
    }));
    parts
        .iter()
        .filter(|part| !part.is_empty())
        .map(|part| sentence(part))
        .collect::<Vec<_>>()
        .join(" ")
}

fn sentence(text: &str) -> String {
    if text.ends_with(['.', '?', '!', '”']) { text.into() } else { format!("{text}.") }
}

impl Writer<'_> {
    /// Quarto's `@fig-cars` is written as a citation is.
    pub(super) fn cite(&mut self, citations: &[Citation], written: &[Inline]) -> String {
        let is_work = |citation: &Citation| self.works.0.contains_key(citation.id.as_str());
        let has_works = citations.iter().any(is_work);
        if !has_works && citations.iter().all(|it| Kind::of_label(&it.id).is_none()) {
            for citation in citations {
                self.warn(format!("no bibliography has the key '{}'", citation.id));
            }
            return self.inlines(written);
        }
        let parts: Vec<String> = citations.iter().map(|citation| self.citation(citation)).collect();
        match citations.first().map(|first| &first.mode) {
            _ if !has_works => parts.join(", "),
            Some(CitationMode::AuthorInText) => parts.join("; "),
            _ => format!("({})", parts.join("; ")),
        }
    }

    fn citation(&mut self, citation: &Citation) -> String {
        let (key, works) = (citation.id.as_str(), self.works);
        let (prefix, suffix) = (self.inlines(&citation.prefix), self.inlines(&citation.suffix));
        let prefix =
            if prefix.trim().is_empty() { String::new() } else { format!("{} ", prefix.trim()) };
        let middle = match (works.0.get(key), Kind::of_label(key)) {
            (Some(work), _) => {
                self.references.cited.insert(key.into());
                let year =
                    format!("<a href=\"#ref-{}\">{}</a>", escaped(key), self.distinct_year(work));
                match citation.mode {
                    CitationMode::AuthorInText => {
                        let comma =
                            if suffix.is_empty() || suffix.starts_with(',') { "" } else { ", " };
                        return format!("{} ({year}{comma}{suffix})", short_authors(work));
                    }
                    CitationMode::SuppressAuthor => year,
                    CitationMode::NormalCitation => format!("{} {year}", short_authors(work)),
                }
            }
            (None, Some(kind)) => {
                let is_bare = citation.mode == CitationMode::SuppressAuthor || !prefix.is_empty();
                let name = if is_bare { String::new() } else { format!("{}\u{a0}", kind.name) };
                self.reference(
                    &format!("{}{}", kind.prefix, &key[key.find('-').unwrap_or(0)..]),
                    &name,
                    "",
                )
            }
            (None, None) => {
                self.warn(format!("no bibliography has the key '{key}'"));
                format!("<strong>{}?</strong>", escaped(key))
            }
        };
        prefix + &middle + &suffix
    }

    /// Those that are cited, or that `nocite` names.
    fn works_to_list(&self) -> impl Iterator<Item = &Entry> {
        let named = self.target.word("nocite").unwrap_or_default();
        self.works.0.values().filter(move |work| {
            let is_named = named
                .split([' ', ',', ';', '\n', '@', '[', ']'])
                .any(|key| key == "*" || key == work.key);
            is_named || self.references.cited.contains(&work.key)
        })
    }

    /// With a letter, if the same authors have another work of that year.
    fn distinct_year(&self, work: &Entry) -> String {
        let (own, authors) = (year(work), short_authors(work));
        let cited = self.references.cited.iter().filter_map(|key| self.works.0.get(key));
        let alike: Vec<_> =
            cited.filter(|other| year(other) == own && short_authors(other) == authors).collect();
        let letter =
            alike.iter().zip('a'..='z').find(|(other, _)| alike.len() > 1 && other.key == work.key);
        own + &letter.map(|(_, letter)| letter.to_string()).unwrap_or_default()
    }

    pub(super) fn listed_works(&mut self) -> String {
        self.has_listed_works = true;
        let mut entries: Vec<_> = self
            .works_to_list()
            .map(|work| (described(work, &self.distinct_year(work)), &work.key))
            .collect();
        entries.sort_by_key(|(text, _)| text.to_lowercase());
        let entry = |(text, key): &(String, &String)| {
            format!("<p class=\"work\" id=\"ref-{}\">{text}</p>\n", escaped(key))
        };
        entries.iter().map(entry).collect()
    }
}
