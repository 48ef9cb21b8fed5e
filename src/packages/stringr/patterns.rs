//! The kinds of pattern, and strings paired with their patterns.

use super::icu;
use super::recycling::Strings;
use crate::bail;
use crate::eval::{Builtin, Call, describe};
use crate::library::text::regex::{Dialect, Groups, Pattern};
use crate::library::text::texts;
use crate::value::{Element, Logical, Result, Text, Value};
use smallvec::smallvec;
use std::ops::Range;
use std::rc::Rc;
use unicode_segmentation::UnicodeSegmentation;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "regex(pattern, ignore_case = FALSE, multiline = FALSE, comments = FALSE, dotall = FALSE)",
        |call| {
            let options = Value::record([
                ("case_insensitive", call.arg::<bool>("ignore_case")?.into()),
                ("comments", call.arg::<bool>("comments")?.into()),
                ("dotall", call.arg::<bool>("dotall")?.into()),
                ("multiline", call.arg::<bool>("multiline")?.into()),
            ]);
            Ok(marked(texts(call, "pattern")?.into(), options, "stringr_regex"))
        },
    )
    .help("A regular expression with options.")
    .example("str_detect(\"Apple\", regex(\"^a\", ignore_case = TRUE))"),
    Builtin::new("fixed(pattern, ignore_case = FALSE)", |call| {
        let options =
            Value::record([("case_insensitive", call.arg::<bool>("ignore_case")?.into())]);
        Ok(marked(texts(call, "pattern")?.into(), options, "stringr_fixed"))
    })
    .help("A pattern whose characters all stand for themselves.")
    .example("str_count(\"a.b.c\", fixed(\".\"))"),
    Builtin::new("coll(pattern, ignore_case = FALSE, locale = \"en\")", |call| {
        let strength = if call.arg("ignore_case")? { CASELESS_STRENGTH } else { 3 };
        let options = Value::record([("locale", "en".into()), ("strength", strength.into())]);
        Ok(marked(texts(call, "pattern")?.into(), options, "stringr_coll"))
    })
    .unsupported(&["locale"])
    .help("A pattern of plain letters, to be compared with or without their case.")
    .example("str_detect(\"Apple\", coll(\"a\", ignore_case = TRUE))"),
    Builtin::new(
        "boundary(type = c(\"character\", \"line_break\", \"sentence\", \"word\"), \
         skip_word_none = NA)",
        boundary,
    )
    .help("A pattern that matches each character, word or sentence.")
    .example("str_count(\"Two words.\", boundary(\"word\"))"),
    Builtin::new("[.stringr_pattern(x, i)", |call| {
        let x = call.value("x")?;
        let picked = call.next_method()?.with_attribute("options", x.attribute("options"));
        Ok(picked.with_attribute("class", x.attribute("class")))
    }),
];

/// The strength of a collation that tells accents apart, but not cases.
const CASELESS_STRENGTH: i32 = 2;

fn marked(pattern: Value, options: Value, class: &str) -> Value {
    pattern.with_attribute("options", options).with_class(&[class, "stringr_pattern", "character"])
}

fn boundary(call: &mut Call) -> Result<Value> {
    let unit = call.choice("type")?;
    let skips = call.arg::<Logical>("skip_word_none")?.get().unwrap_or(unit == "word");
    let options = Value::record([("type", unit.into()), ("skip_word_none", skips.into())]);
    Ok(marked(vec![Text::NA].into(), options, "stringr_boundary"))
}

#[derive(Clone, Copy)]
pub enum Unit {
    Character,
    /// With `skips`, spaces and punctuation are no words.
    Word {
        skips: bool,
    },
    /// Up to where a line may be broken.
    Stretch,
    Sentence,
}

impl Unit {
    pub fn places(self, text: &str) -> Vec<Range<usize>> {
        let place = |(start, piece): (usize, &str)| start..start + piece.len();
        match self {
            Self::Character => text.grapheme_indices(true).map(place).collect(),
            Self::Word { skips: true } => text.unicode_word_indices().map(place).collect(),
            Self::Word { skips: false } => text.split_word_bound_indices().map(place).collect(),
            Self::Sentence => text.split_sentence_bound_indices().map(place).collect(),
            Self::Stretch => {
                let mut places: Vec<Range<usize>> = Vec::new();
                for (start, piece) in text.split_word_bound_indices() {
                    let may_break = text[..start].ends_with([' ', '\t', '\n', '-', '/'])
                        && !piece.trim().is_empty();
                    match places.last_mut() {
                        Some(last) if !may_break => last.end += piece.len(),
                        _ => places.push(place((start, piece))),
                    }
                }
                places
            }
        }
    }
}

#[derive(Clone)]
pub enum Matcher {
    Pattern(Rc<Pattern>),
    Boundary(Unit),
}

impl Matcher {
    /// One for each element of `pattern`, and `None` for NA.
    pub fn each_of(
        call: &mut Call,
        pattern: &Value,
        strings: &[Text],
    ) -> Result<Vec<Option<Self>>> {
        let Some(sources) = pattern.elements::<Text>() else {
            bail!("`pattern` must be a character vector, not {}.", describe(pattern))
        };
        let options = pattern.attribute("options").unwrap_or_default();
        let has = |option: &str| options.field(option).is_some_and(Value::is_true);
        if pattern.inherits("stringr_boundary") {
            let unit = match options.field("type").and_then(Value::as_str) {
                Some("word") => Unit::Word { skips: has("skip_word_none") },
                Some("sentence") => Unit::Sentence,
                Some("line_break") => Unit::Stretch,
                _ => Unit::Character,
            };
            return Ok(vec![Some(Self::Boundary(unit))]);
        }
        let has_loose_accent =
            |text: &Text| text.as_str().chars().any(|it| matches!(it, '\u{300}'..='\u{36f}'));
        if pattern.inherits("stringr_coll") && strings.iter().chain(sources).any(has_loose_accent) {
            bail!("betahat's coll() cannot compare letters whose accents are separate characters");
        }
        let strength = options.field("strength").and_then(Value::first::<i32>);
        let ignores_case = has("case_insensitive") || strength == Some(CASELESS_STRENGTH);
        let flags = [("multiline", "(?m)"), ("comments", "(?x)"), ("dotall", "(?s)")];
        let flags = String::from_iter(flags.iter().filter(|it| has(it.0)).map(|it| it.1));
        let final_newline = strings.iter().any(|text| text.as_str().ends_with('\n'));
        let mut matcher = |source: &str| {
            let native = match source {
                "" => return Ok(Self::Boundary(Unit::Character)),
                _ if is_literal(pattern) => icu::escaped(source),
                _ => flags.clone() + &icu::translated(source, final_newline),
            };
            Pattern::cached(call, &native, Dialect::Native, ignores_case)
                .map(Self::Pattern)
                .map_err(|error| {
                    let advice =
                        "to match special characters themselves, wrap the pattern in fixed()";
                    error.edit(|failure| failure.hints = vec![advice.into()])
                })
        };
        sources.iter().map(|source| source.get().map(&mut matcher).transpose()).collect()
    }

    pub fn first(&self, text: &str) -> Result<Option<Range<usize>>> {
        match self {
            Self::Pattern(pattern) => pattern.find(text, 0),
            Self::Boundary(unit) => Ok(unit.places(text).into_iter().next()),
        }
    }

    /// Unlike in base R, an empty match may adjoin the one before it.
    pub fn all(&self, text: &str) -> Result<Vec<Range<usize>>> {
        let pattern = match self {
            Self::Pattern(pattern) => pattern,
            Self::Boundary(unit) => return Ok(unit.places(text)),
        };
        let (mut places, mut from) = (Vec::new(), 0);
        while let Some(found) = pattern.find(text, from)? {
            places.push(found.clone());
            from = match found.is_empty() {
                true if found.end == text.len() => break,
                true => text.ceil_char_boundary(found.end + 1),
                false => found.end,
            };
        }
        Ok(places)
    }

    pub fn is_match(&self, text: &str) -> Result<bool> {
        match self {
            Self::Pattern(pattern) => pattern.is_match(text),
            Self::Boundary(_) => Ok(self.first(text)?.is_some()),
        }
    }

    pub fn groups(&self, text: &str, found: Range<usize>) -> Result<Groups> {
        match self {
            Self::Pattern(pattern) => pattern.groups(text, found),
            Self::Boundary(_) => Ok(smallvec![Some(found)]),
        }
    }

    pub fn group_names(&self) -> Vec<Text> {
        match self {
            Self::Pattern(pattern) => pattern.group_names(),
            Self::Boundary(_) => Vec::new(),
        }
    }
}

pub fn is_literal(pattern: &Value) -> bool {
    pattern.inherits("stringr_fixed") || pattern.inherits("stringr_coll")
}

/// The arguments `string` and `pattern`, side by side.
pub struct Search {
    pub strings: Strings,
    pub matchers: Vec<Option<Matcher>>,
}

impl Search {
    pub fn of(call: &mut Call) -> Result<Self> {
        let pattern = call.value("pattern")?;
        Self::with(call, &pattern, &[])
    }

    pub fn with(call: &mut Call, pattern: &Value, others: &[(&str, usize)]) -> Result<Self> {
        let strings = Strings::beside(call, &[&[("pattern", pattern.len())], others].concat())?;
        Ok(Self { matchers: Matcher::each_of(call, pattern, &strings.texts)?, strings })
    }

    /// For the functions to which an empty pattern or a boundary means nothing.
    pub fn without_boundaries(self) -> Result<Self> {
        if self.matchers.iter().flatten().any(|it| matches!(it, Matcher::Boundary(_))) {
            bail!("`pattern` can't be the empty string (`\"\"`) or a boundary.");
        }
        Ok(self)
    }

    /// Each string with its matcher, unless either is NA.
    pub fn pairs(&self) -> impl Iterator<Item = Option<(&str, &Matcher)>> {
        let matchers = self.matchers.iter().cycle().take(self.strings.size);
        matchers.enumerate().map(|(i, matcher)| self.strings.get(i).zip(matcher.as_ref()))
    }

    pub fn each<T: Clone>(
        &self,
        missing: T,
        mut work: impl FnMut(&str, &Matcher) -> Result<T>,
    ) -> Result<Vec<T>> {
        let result = |pair| match pair {
            Some((text, matcher)) => work(text, matcher),
            None => Ok(missing.clone()),
        };
        self.pairs().map(result).collect()
    }

    /// A vector with the names of the strings.
    pub fn map<T: Element>(&self, work: impl FnMut(&str, &Matcher) -> Result<T>) -> Result<Value> {
        Ok(Value::from(self.each(T::na(), work)?).with_names(self.strings.names()))
    }
}
