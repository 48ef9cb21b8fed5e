//! Where patterns match, in characters.

use super::{Groups, Pattern};
use crate::eval::{Builtin, Call};
use crate::library::text::ruler::{Place, Ruler};
use crate::library::text::texts;
use crate::system::interrupt;
use crate::value::{Dimnames, Element, NA_INTEGER, Result, Text, Value, Vector};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "regexpr(pattern, text, ignore.case = FALSE, perl = FALSE, fixed = FALSE, \
         useBytes = FALSE)",
        regexpr,
    )
    .inert(&["useBytes"])
    .help("Where the first match in each string starts, or -1.")
    .example("regexpr(\"[0-9]+\", \"ab123\")"),
    Builtin::new(
        "gregexpr(pattern, text, ignore.case = FALSE, perl = FALSE, fixed = FALSE, \
         useBytes = FALSE)",
        gregexpr,
    )
    .inert(&["useBytes"])
    .help("A list with where all the matches in each string start.")
    .example("gregexpr(\"a\", \"banana\")"),
    Builtin::new(
        "regexec(pattern, text, ignore.case = FALSE, perl = FALSE, fixed = FALSE, \
         useBytes = FALSE)",
        regexec,
    )
    .inert(&["useBytes"])
    .help("A list with where the first match in each string, and each of its groups, start.")
    .example("regexec(\"(\\\\d+)(mg|g)\", \"25mg\")"),
    Builtin::new(
        "gregexec(pattern, text, ignore.case = FALSE, perl = FALSE, fixed = FALSE, \
         useBytes = FALSE)",
        gregexec,
    )
    .inert(&["useBytes"])
    .help("Like regexec, with a column for every match.")
    .example("gregexec(\"([a-z])([0-9])\", \"a1 b2\")"),
];

pub(super) const LENGTHS: &str = "match.length";

const NOWHERE: Place = (-1, -1);

/// One call's search, whose matches are gathered in rows: the whole match, then any groups.
struct Search {
    texts: Vector<Text>,
    pattern: Option<std::rc::Rc<Pattern>>,
    /// The groups that each row has.
    groups: Vec<Text>,
    /// R notes when characters and bytes are the same thing.
    is_ascii: bool,
}

impl Search {
    fn of(call: &mut Call, with_groups: bool) -> Result<Self> {
        let (texts, pattern) = (texts(call, "text")?, Pattern::of(call)?);
        let is_ascii =
            texts.iter().chain([&call.arg("pattern")?]).all(|text: &Text| text.as_str().is_ascii());
        if !is_ascii {
            call.refuse("useBytes")?;
        }
        let groups = pattern
            .as_ref()
            .filter(|_| with_groups)
            .map(|pattern| pattern.group_names())
            .unwrap_or_default();
        Ok(Self { texts, pattern, groups, is_ascii })
    }

    /// Appends a row for each match, or one row that says there is none.
    fn push_rows(&self, rows: &mut Vec<Place>, text: &Text, all: bool) -> Result<()> {
        interrupt::poll()?;
        let before = rows.len();
        let (Some(text), Some(pattern)) = (text.get(), &self.pattern) else {
            rows.resize(before + 1 + self.groups.len(), (NA_INTEGER, NA_INTEGER));
            return Ok(());
        };
        let mut ruler = Ruler::new(text);
        pattern.each_match(text, all, |found| {
            if rows.len() == before || found.start < text.len() {
                let groups = if self.groups.is_empty() {
                    Groups::from_iter([Some(found)])
                } else {
                    pattern.groups(text, found)?
                };
                rows.extend(
                    groups
                        .into_iter()
                        .map(|group| group.map_or((0, 0), |group| ruler.place(group))),
                );
            }
            Ok(())
        })?;
        rows.resize(rows.len().max(before + 1 + self.groups.len()), NOWHERE);
        Ok(())
    }

    fn starts<'a>(&self, places: impl Iterator<Item = &'a Place>, is_missing: bool) -> Value {
        let (starts, lengths): (Vec<i32>, Vec<i32>) = places.copied().unzip();
        let starts = Value::from(starts).with_attribute(LENGTHS, lengths);
        if self.is_ascii && !is_missing {
            return starts.with_attribute("index.type", "chars").with_attribute("useBytes", true);
        }
        starts
    }

    /// The whole matches, with the groups as attributes.
    fn tabulated(&self, rows: &[Place], is_missing: bool) -> Value {
        let step = 1 + self.groups.len();
        let starts = self.starts(rows.iter().step_by(step), is_missing);
        if self.groups.is_empty() || is_missing {
            return starts;
        }
        let table = |part: fn(&Place) -> i32| {
            let columns: Value = (1..step)
                .flat_map(|group| rows.iter().skip(group).step_by(step))
                .map(part)
                .collect();
            columns
                .with_dim(&[rows.len() / step, step - 1])
                .with_dimnames(Dimnames::of_matrix(None, Some(self.groups.clone().into())))
        };
        starts
            .with_attribute("capture.start", table(|place| place.0))
            .with_attribute("capture.length", table(|place| place.1))
            .with_attribute("capture.names", self.groups.clone())
    }

    /// A list with what `build` makes of each string's rows.
    fn listed(&self, all: bool, build: impl Fn(&[Place], bool) -> Value) -> Result<Value> {
        let mut rows = Vec::new();
        let entry = |text: &Text| {
            rows.clear();
            self.push_rows(&mut rows, text, all)?;
            Ok(build(&rows, text.is_na()))
        };
        self.texts.iter().map(entry).collect()
    }
}

fn regexpr(call: &mut Call) -> Result<Value> {
    let search = call.arg("perl").and_then(|perl| Search::of(call, perl))?;
    let mut rows = Vec::new();
    search.texts.iter().try_for_each(|text| search.push_rows(&mut rows, text, false))?;
    Ok(search.tabulated(&rows, false))
}

fn gregexpr(call: &mut Call) -> Result<Value> {
    let search = call.arg("perl").and_then(|perl| Search::of(call, perl))?;
    search.listed(true, |rows, is_missing| search.tabulated(rows, is_missing))
}

fn gregexec(call: &mut Call) -> Result<Value> {
    let search = Search::of(call, true)?;
    let is_named = search.groups.iter().any(|name| !name.is_empty());
    let names =
        is_named.then(|| Vector::from([&[Text::default()][..], &search.groups[..]].concat()));
    let step = 1 + search.groups.len();
    search.listed(true, |rows, is_missing| {
        if is_missing || rows[0] == NOWHERE {
            return search.starts(rows.iter().take(1), is_missing);
        }
        let table = |part: fn(&Place) -> i32| {
            let cells =
                rows.iter().map(part).collect::<Value>().with_dim(&[step, rows.len() / step]);
            cells.with_dimnames(Dimnames::of_matrix(names.clone(), None))
        };
        let starts = table(|place| place.0).with_attribute(LENGTHS, table(|place| place.1));
        if search.is_ascii {
            return starts.with_attribute("useBytes", true).with_attribute("index.type", "chars");
        }
        starts
    })
}

fn regexec(call: &mut Call) -> Result<Value> {
    let search = Search::of(call, true)?;
    let is_named = search.groups.iter().any(|name| !name.is_empty());
    let names = is_named
        .then(|| [Text::default()].iter().chain(&search.groups).cloned().collect::<Vector<Text>>());
    search.listed(false, |row, is_missing| match row {
        [(1.., _), ..] => search.starts(row.iter(), is_missing).with_names(names.clone()),
        _ => search.starts(row.iter().take(1), is_missing),
    })
}
