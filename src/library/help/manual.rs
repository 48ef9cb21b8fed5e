//! The declarations and the long texts together, which is all that the help knows.

use super::index::{Entry, Index};
use super::text::{HelpText, Label};
use crate::eval::{Builtin, Package, Session};
use crate::library::BUILTINS;
use rustc_hash::FxHashMap;

/// A guide to a topic, with the package that its examples need.
pub type Guide = (Option<&'static Package>, HelpText);

pub struct Manual {
    pub index: Index,
    /// By the name of the package, if it is not a default one, and of the built-in.
    texts: FxHashMap<(Option<&'static str>, &'static str), HelpText>,
    pub guides: Vec<Guide>,
}

/// One result of a search.
pub struct Found {
    pub name: &'static str,
    pub summary: &'static str,
}

impl Manual {
    pub fn of(session: &Session) -> Self {
        let packages = session.packages.built_in.iter().map(|&it| (Some(it), &it.builtins));
        let (mut texts, mut guides) = (FxHashMap::default(), Vec::new());
        for (package, folder) in [(None, &BUILTINS)].into_iter().chain(packages) {
            for text in HelpText::all_in(folder) {
                if text.is_guide() {
                    guides.push((package, text));
                } else {
                    let home = package.map(|package| package.name);
                    texts.extend(text.names().map(|name| ((home, name), text)));
                }
            }
        }
        Self { index: Index::of(session), texts, guides }
    }

    pub fn text(&self, (package, builtin): Entry) -> Option<HelpText> {
        self.texts.get(&(package.map(|package| package.name), builtin.name())).copied()
    }

    pub fn guide(&self, name: &str) -> Option<Guide> {
        self.guides.iter().copied().find(|(_, guide)| guide.names().any(|own| own == name))
    }

    /// The built-in whose page describes `entry`: its generic, if it is a method with no text.
    pub fn page_for(&self, entry: Entry) -> Entry {
        if self.text(entry).is_some() { entry } else { self.index.page_for(entry) }
    }

    /// A line on a built-in. That of a method is the first paragraph of its text.
    pub fn summary(&self, entry: Entry) -> &'static str {
        match entry.1.help {
            "" => self.text(entry).and_then(|text| text.paragraphs().next()).unwrap_or_default(),
            help => help,
        }
    }

    /// The example of the declaration, and then those of the text.
    pub fn example(&self, entry: Entry) -> String {
        format!("{}\n{}", entry.1.example, self.text(entry).unwrap_or_default().code())
    }

    /// Its methods for the usual fits, if they are built-ins with pages of their own, and then
    /// all its others.
    pub fn methods(&self, function: &Builtin) -> Vec<&'static Builtin> {
        let for_fit = |class| self.index.find(&format!("{}.{class}", function.name()), None);
        let for_fits = ["lm", "glm", "aov"].into_iter().filter_map(for_fit).map(|(_, it)| it);
        for_fits.filter(|it| it.is_documented()).chain(self.index.methods(function)).collect()
    }

    /// The parameters of a function and of its methods.
    pub fn parameters(&self, function: &'static Builtin) -> Vec<&'static str> {
        let forms = self.methods(function).into_iter().chain([function]);
        let formals = forms.flat_map(Builtin::parse_formals);
        formals.flat_map(|formals| formals.names).map(|name| name.name()).collect()
    }

    /// The pages that have all the words, the best matches first. Among equals, guides come first,
    /// and then the built-ins that have long texts.
    pub fn search(&self, words: &str) -> Vec<Found> {
        let words = plain(words);
        let words: Vec<&str> = words.split_whitespace().map(stem).collect();
        let guides = self.guides.iter().map(|&(_, guide)| {
            (guide.name(), guide.labelled(Label::Title).unwrap_or_default(), guide)
        });
        let builtins = self.index.entries().map(|entry| {
            (entry.1.name(), self.summary(entry), self.text(entry).unwrap_or_default())
        });
        let mut found = Vec::new();
        for (name, summary, text) in guides.chain(builtins) {
            let key_words = text.labelled(Label::Words).unwrap_or_default();
            let heading = plain(&[name, summary, key_words].join(" "));
            let whole = format!("{heading} {}", plain(text.body));
            if !summary.is_empty() && words.iter().all(|word| has_word(&whole, word)) {
                let is_in_passing = !has_phrase(&heading, &words);
                let is_scattered = !has_phrase(&whole, &words);
                let kind = (!text.is_guide(), text.body.is_empty());
                found.push(((is_in_passing, is_scattered, kind, name), Found { name, summary }));
            }
        }
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, found)| found).collect()
    }
}

/// Without capitals and hyphens, and with one spelling for "centred" and "studentized" alike.
fn plain(text: &str) -> String {
    text.to_lowercase().replace(['-', '–'], " ").replace("iz", "is").replace("center", "centre")
}

/// "outliers" also finds "outlier".
fn stem(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 3).unwrap_or(word)
}

/// A word of one or two letters, such as the p of "p-value", is not looked for inside others.
fn has_word(text: &str, word: &str) -> bool {
    if word.len() > 2 || !word.chars().all(char::is_alphanumeric) {
        return text.contains(word);
    }
    text.split(|it: char| !it.is_alphanumeric()).any(|own| own == word)
}

fn has_phrase(text: &str, words: &[&str]) -> bool {
    let own: Vec<&str> = text.split_whitespace().collect();
    let is_phrase = |run: &[&str]| run.iter().zip(words).all(|(own, word)| has_word(own, word));
    own.windows(words.len().max(1)).any(is_phrase)
}
