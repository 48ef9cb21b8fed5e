//! The numbers of figures, tables, equations and theorems, and references to them.

use super::Writer;
use super::divisions::has_class;
use crate::front::html::escaped;
use carta_ast::Attr;
use std::collections::{BTreeSet, HashMap};

/// Something that is counted. Its labels begin with `prefix`, and with none it has no number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kind {
    pub prefix: &'static str,
    pub name: &'static str,
}

const fn kind(prefix: &'static str, name: &'static str) -> Kind {
    Kind { prefix, name }
}

const THEOREMS: [Kind; 11] = [
    kind("thm", "Theorem"),
    kind("lem", "Lemma"),
    kind("cor", "Corollary"),
    kind("prp", "Proposition"),
    kind("cnj", "Conjecture"),
    kind("def", "Definition"),
    kind("exm", "Example"),
    kind("exr", "Exercise"),
    kind("", "Proof"),
    kind("", "Remark"),
    kind("", "Solution"),
];

pub fn is_theorem(name: &str) -> bool {
    THEOREMS.iter().any(|kind| kind.name.eq_ignore_ascii_case(name))
}

impl Kind {
    pub const FIGURE: Self = kind("fig", "Figure");
    pub const TABLE: Self = kind("tbl", "Table");

    /// The kind of a label such as Quarto's `fig-cars`.
    pub fn of_label(label: &str) -> Option<Self> {
        let prefix = label.split_once('-')?.0.to_lowercase();
        let others = [Self::FIGURE, Self::TABLE, kind("eq", "Equation"), kind("sec", "Section")];
        others.into_iter().chain(THEOREMS).find(|kind| !prefix.is_empty() && kind.prefix == prefix)
    }

    pub fn of_division(attr: &Attr) -> Option<Self> {
        let by_class = THEOREMS.into_iter().find(|kind| has_class(attr, &kind.name.to_lowercase()));
        let by_label =
            Self::of_label(&attr.id).filter(|kind| !["eq", "sec"].contains(&kind.prefix));
        by_class.or(by_label).or(has_class(attr, "figure").then_some(Self::FIGURE))
    }

    pub fn is_theorem(self) -> bool {
        THEOREMS.contains(&self)
    }
}

#[derive(Default)]
pub struct References {
    counts: HashMap<Kind, usize>,
    /// The number that was given last, which a label takes.
    latest: String,
    /// What stands for each label, as HTML.
    labels: HashMap<String, String>,
    /// The labels that are referred to.
    wanted: BTreeSet<String>,
    /// The keys of the works that are cited.
    pub cited: BTreeSet<String>,
}

impl References {
    pub fn need_another_pass(&self) -> bool {
        !self.wanted.is_empty() || !self.cited.is_empty()
    }

    pub fn for_another_pass(self) -> Self {
        Self { counts: HashMap::new(), latest: String::new(), ..self }
    }

    pub fn next(&mut self, kind: Kind) -> usize {
        let count = self.counts.entry(kind).or_default();
        *count += 1;
        self.latest = count.to_string();
        *count
    }

    /// Gives a label the latest number, and gives the anchor for it.
    pub fn label(&mut self, label: &str) -> String {
        self.labels.insert(label.into(), self.latest.clone());
        anchor(label)
    }

    pub fn label_as(&mut self, label: &str, html: &str) {
        self.latest = html.into();
        self.labels.insert(label.into(), html.into());
    }
}

pub fn anchor(label: &str) -> String {
    if label.is_empty() {
        String::new()
    } else {
        format!("<span id=\"{}\"></span>", escaped(label))
    }
}

impl Writer<'_> {
    pub(super) fn number_of(&mut self, label: &str) -> String {
        self.references.wanted.insert(label.into());
        self.references.labels.get(label).cloned().unwrap_or_else(|| {
            self.warn(format!("nothing has the label '{label}', which a reference names"));
            "??".into()
        })
    }

    /// A link to a label, with its number between two texts.
    pub(super) fn reference(&mut self, label: &str, before: &str, after: &str) -> String {
        format!("<a href=\"#{}\">{before}{}{after}</a>", escaped(label), self.number_of(label))
    }

    /// "Figure 2: ", if such captions are numbered.
    pub(super) fn caption_number(&mut self, kind: Kind, label: &str) -> String {
        let is_referred_to = self
            .references
            .wanted
            .iter()
            .any(|it| it.starts_with("fig:") || it.starts_with("tab:"));
        let is_labelled = Kind::of_label(label).is_some();
        if self.target.is_quarto && !is_labelled && !is_referred_to {
            return String::new();
        }
        let number = self.references.next(kind);
        self.references.label(label);
        if self.target.numbers_captions || is_labelled || is_referred_to {
            format!("{}\u{a0}{number}: ", kind.name)
        } else {
            String::new()
        }
    }
}
