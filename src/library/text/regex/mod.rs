//! Patterns: compiled once, whichever of R's three dialects they are written in.

mod translate;

crate::builtin_modules! {
    files {
        mod capture;
        mod matches;
        mod positions;
        mod replace;
        mod search;
        mod split;
    }
}

use crate::eval::Call;
use crate::value::{Error, Result, Text, Vector};
use crate::{bail, error};
use memchr::memmem::Finder;
use regex_automata::{Anchored, Input, MatchKind, meta};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;
use std::rc::Rc;
use translate::Translation;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// POSIX extended expressions, R's default.
    Extended,
    Perl,
    Fixed,
    /// The engine's own syntax, for a package that translates its patterns itself.
    Native,
}

/// The bytes of a match, then those of each group that took part in it.
pub type Groups = SmallVec<[Option<Range<usize>>; 4]>;

pub enum Pattern {
    Literal(Box<Finder<'static>>),
    Regex {
        regex: fancy_regex::Regex,
        /// POSIX wants the longest of several alternatives, where `regex` takes the first. This
        /// one matches again from the same start, and goes as far as it can.
        longest: Option<meta::Regex>,
    },
}

/// Compiled patterns by their text, for each dialect with and without regard to case.
#[derive(Default)]
struct Cache([[FxHashMap<String, Rc<Pattern>>; 2]; 4]);

impl Dialect {
    fn of(call: &mut Call) -> Result<Self> {
        let (fixed, perl): (bool, bool) = (call.arg("fixed")?, call.arg("perl")?);
        if fixed && perl {
            call.warn("argument 'perl = TRUE' will be ignored")?;
        }
        Ok(if fixed {
            Self::Fixed
        } else if perl {
            Self::Perl
        } else {
            Self::Extended
        })
    }
}

/// An argument that should be one string, which may be NA.
fn single(call: &mut Call, name: &str) -> Result<Text> {
    let texts: Vector<Text> = super::texts(call, name)?;
    if texts.len() > 1 {
        call.warn(format!(
            "argument '{name}' has length > 1 and only the first element will be used"
        ))?;
    }
    texts.at(0).ok_or_else(|| error!("invalid '{name}' argument"))
}

impl Pattern {
    /// The pattern that `grep` and its relatives were given, unless it is NA.
    fn of(call: &mut Call) -> Result<Option<Rc<Self>>> {
        let source = single(call, "pattern")?;
        let dialect = Dialect::of(call)?;
        let ignores_case = call.arg("ignore.case")?;
        if ignores_case && dialect == Dialect::Fixed {
            call.warn("argument 'ignore.case = TRUE' will be ignored")?;
        }
        source.get().map(|source| Self::cached(call, source, dialect, ignores_case)).transpose()
    }

    pub fn cached(
        call: &mut Call,
        source: &str,
        dialect: Dialect,
        ignores_case: bool,
    ) -> Result<Rc<Self>> {
        const MOST_KEPT: usize = 256;
        let known =
            &mut call.session.state::<Cache>().0[dialect as usize][usize::from(ignores_case)];
        if let Some(pattern) = known.get(source) {
            return Ok(pattern.clone());
        }
        if known.len() == MOST_KEPT {
            known.clear();
        }
        let pattern = Rc::new(Self::compile(source, dialect, ignores_case)?);
        known.insert(source.into(), pattern.clone());
        Ok(pattern)
    }

    fn compile(source: &str, dialect: Dialect, ignores_case: bool) -> Result<Self> {
        let literal = match dialect {
            Dialect::Fixed => Some(source.into()),
            _ => translate::as_literal(source).filter(|_| !ignores_case),
        };
        if let Some(literal) = literal {
            return Ok(Self::Literal(Box::new(Finder::new(&literal).into_owned())));
        }
        let invalid = |reason: &str| {
            let error = match dialect {
                Dialect::Perl => error!("invalid regular expression '{source}'").hint(reason),
                _ => error!("invalid regular expression '{source}', reason '{reason}'"),
            };
            error.hint(
                "to match a special character itself, put \\\\ before it, or use fixed = TRUE",
            )
        };
        let translation = match dialect {
            Dialect::Native => Translation { pattern: source.into(), wants_longest: false },
            _ => translate::translate(source, dialect == Dialect::Perl).map_err(invalid)?,
        };
        let flagged = format!("{}{}", if ignores_case { "(?i)" } else { "" }, translation.pattern);
        let regex = fancy_regex::Regex::new(&flagged).map_err(|why| invalid(&why.to_string()))?;
        // A pattern with back references does not build, and keeps the first alternative.
        let exhaustive = || {
            meta::Regex::builder()
                .configure(meta::Config::new().match_kind(MatchKind::All))
                .build(&flagged)
                .ok()
        };
        Ok(Self::Regex { regex, longest: translation.wants_longest.then(exhaustive).flatten() })
    }

    pub fn is_match(&self, text: &str) -> Result<bool> {
        match self {
            Self::Literal(_) => Ok(self.find(text, 0)?.is_some()),
            Self::Regex { regex, .. } => regex.is_match(text).map_err(gave_up),
        }
    }

    /// The first match at or after the byte `from`.
    #[inline]
    pub fn find(&self, text: &str, from: usize) -> Result<Option<Range<usize>>> {
        match self {
            Self::Literal(finder) => {
                let (rest, needle) = (&text.as_bytes()[from..], finder.needle());
                let start = match needle {
                    [byte] if rest.len() < 32 => rest.iter().position(|other| other == byte),
                    _ => finder.find(rest),
                };
                Ok(start.map(|start| from + start..from + start + needle.len()))
            }
            Self::Regex { regex, longest } => {
                let Some(first) = regex.find_from_pos(text, from).map_err(gave_up)? else {
                    return Ok(None);
                };
                let longer = longest
                    .as_ref()
                    .and_then(|longest| longest.search_half(&starting(text, first.start())));
                Ok(Some(first.start()..longer.map_or(first.end(), |end| end.offset())))
            }
        }
    }

    /// The groups of a match that [`Self::find`] gave.
    pub fn groups(&self, text: &str, found: Range<usize>) -> Result<Groups> {
        match self {
            Self::Regex { longest: Some(longest), .. } => {
                let mut groups = longest.create_captures();
                longest.search_captures(&starting(text, found.start), &mut groups);
                Ok(groups.iter().map(|group| group.map(|span| span.range())).collect())
            }
            Self::Regex { regex, .. } if regex.captures_len() > 1 => {
                match regex.captures_from_pos(text, found.start).map_err(gave_up)? {
                    Some(groups) => {
                        Ok(groups.iter().map(|group| group.map(|group| group.range())).collect())
                    }
                    None => bail!("betahat does not support groups in a pattern with \\K"),
                }
            }
            _ => Ok(smallvec![Some(found)]),
        }
    }

    /// The name of each group, empty for one that has none.
    pub fn group_names(&self) -> Vec<Text> {
        match self {
            Self::Literal(_) => Vec::new(),
            Self::Regex { regex, .. } => {
                regex.capture_names().skip(1).map(|name| name.unwrap_or_default().into()).collect()
            }
        }
    }

    /// Calls `visit` on the first match, or on all. An empty one never adjoins the one before.
    #[inline]
    pub fn each_match(
        &self,
        text: &str,
        all: bool,
        mut visit: impl FnMut(Range<usize>) -> Result<()>,
    ) -> Result<()> {
        let (mut from, mut last_end) = (0, None);
        while let Some(found) = self.find(text, from)? {
            if !found.is_empty() || last_end != Some(found.end) {
                visit(found.clone())?;
            }
            if !all || found.end == text.len() {
                break;
            }
            last_end = Some(found.end);
            from =
                if found.is_empty() { text.ceil_char_boundary(found.end + 1) } else { found.end };
        }
        Ok(())
    }
}

fn starting(text: &str, start: usize) -> Input<'_> {
    Input::new(text).range(start..).anchored(Anchored::Yes)
}

fn gave_up(why: fancy_regex::Error) -> Error {
    error!("the regular expression is too costly to match: {why}")
}
